//! A cluster without a history, for `createCluster`.

use super::job::{Job, argument, from_js};
use super::result::{room_for_traces, with_lazy_trace};
use crate::base::error::{Error, Result};
use crate::base::runtime::heap;
use crate::cluster::{Cluster, Invocation};
use crate::lab::advisor::{self, AdviceOptions, ReportedAdvice};
use crate::lab::load::{LoadOptions, LoadStudy, run_workload};
use crate::lab::monitor::Monitor;
use crate::lab::workspace::{File, Files, STATEMENT_COST};
use crate::sql::Splitter;
use crate::store::settings::StartOptions;
use crate::trace::result::Cell;
use serde::Serialize;
use std::cell::RefCell;
use std::rc::Rc;
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct BareCluster {
    cluster: Rc<RefCell<Cluster>>,
    files: Files,
}

#[wasm_bindgen]
impl BareCluster {
    #[wasm_bindgen(constructor)]
    pub fn new(options: Ts<StartOptions>) -> Result<BareCluster, Error> {
        let cluster = Cluster::start(&argument(options)?)?;
        Ok(Self { cluster: Rc::new(RefCell::new(cluster)), files: Files::default() })
    }

    /// Ends with a result for each statement, up to the first that fails. Each has a lazy trace.
    pub fn execute(
        &self,
        script: String,
        #[wasm_bindgen(unchecked_param_type = "Cell[]")] parameters: JsValue,
    ) -> Job {
        let (shared, files) = (self.cluster.clone(), self.files.clone());
        Job::converting(async move |monitor| {
            let parameters: Vec<Cell> = from_js(parameters)?;
            let read_file = |path: &str, _encoding: Option<&str>| Ok(files.get(path)?.text.clone());
            let (mut cluster, mut splitter) = (shared.borrow().clone(), Splitter::default());
            // Each result is handed over at once, or a long script's would fill the engine's memory.
            let (results, room) = (js_sys::Array::new(), room_for_traces());
            while let Some(source) = splitter.next(&script, cluster.database().settings.lexing()) {
                monitor.runtime.checkpoint(STATEMENT_COST).await?;
                let invocation =
                    Invocation { parameters: &parameters, read_file: &read_file, ..monitor.invocation() };
                let heap_before = heap::allocated();
                let (result, narration) = cluster.run_untold(&script, &source, invocation).await;
                let has_failed = result.error.is_some();
                let allocated = heap::allocated().saturating_sub(heap_before);
                results.push(&with_lazy_trace(result, narration, allocated, room)?);
                if has_failed {
                    break;
                }
            }
            shared.replace(cluster);
            Ok(results.into())
        })
    }

    pub fn workload(&self, workload: String, options: Ts<LoadOptions>) -> Job {
        self.study(options, async move |cluster, options, monitor| {
            run_workload(cluster, &workload, &options.model, monitor).await
        })
    }

    pub fn load(&self, workload: String, options: Ts<LoadOptions>) -> Job {
        self.study(options, async move |cluster, options, monitor| {
            Ok(LoadStudy::new(cluster, &workload, options, monitor).await?.report)
        })
    }

    pub fn compare(
        &self,
        #[wasm_bindgen(unchecked_param_type = "DesignDraft[]")] designs: JsValue,
        workload: String,
        options: Ts<LoadOptions>,
    ) -> Job {
        self.study(options, async move |cluster, options, monitor| {
            let drafts: Vec<_> = from_js(designs)?;
            advisor::compare_drafts(cluster, &drafts, &workload, &options.model, monitor).await
        })
    }

    pub fn advise(&self, workload: String, options: Ts<AdviceOptions>) -> Job {
        let cluster = self.copy();
        Job::new(async move |monitor| {
            let advice = advisor::advise(&cluster, &workload, &argument(options)?, monitor).await?;
            Ok(ReportedAdvice { report: advice.report(), advice })
        })
    }

    pub fn scale(&self, workload: String, options: Ts<LoadOptions>) -> Job {
        self.study(options, async move |cluster, options, monitor| {
            advisor::scale(cluster, &workload, options, monitor).await
        })
    }

    #[wasm_bindgen(js_name = addFile)]
    pub fn add_file(&mut self, name: &str, text: &str) {
        self.files.insert(name, File::new(text));
    }
}

impl BareCluster {
    pub(super) fn copy(&self) -> Cluster {
        self.cluster.borrow().clone()
    }

    /// A job on a copy of the cluster.
    pub(super) fn study<T: Serialize>(
        &self,
        options: Ts<LoadOptions>,
        work: impl AsyncFnOnce(&Cluster, &LoadOptions, &Monitor) -> Result<T> + 'static,
    ) -> Job {
        let cluster = self.copy();
        Job::new(async move |monitor| work(&cluster, &argument(options)?, monitor).await)
    }
}
