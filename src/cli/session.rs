//! Steps a cluster's statements, with a progress line for those that take a while.

use super::input::Script;
use super::output::print_error;
use super::{Common, Failure, Outcome};
use crate::base::words::{counted, excerpt};
use crate::cluster::{Cluster, Invocation};
use crate::lab::monitor::{Monitor, unix_ms};
use crate::sql::{Source, Splitter};
use crate::store::database::Database;
use crate::trace::result::StatementResult;
use indicatif::ProgressBar;
use std::path::PathBuf;
use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const STEP_ROWS: u64 = 100_000;
const QUIET_START: Duration = Duration::from_millis(300);

/// Set by Ctrl-C in the shell, to cancel the running statement.
pub static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Runs a job to its end. The progress line is drawn only on a terminal.
pub fn drive<T>(job: impl AsyncFnOnce(&Monitor) -> T) -> T {
    let (monitor, started) = (Monitor::default(), Instant::now());
    monitor.runtime.cancel_on(&INTERRUPTED);
    let mut job = pin!(job(&monitor));
    let mut spinner = None;
    let output = loop {
        if let Some(output) = monitor.runtime.step(job.as_mut(), STEP_ROWS) {
            break output;
        }
        if started.elapsed() > QUIET_START {
            let progress = monitor.progress();
            let label: String = progress.label.chars().take(50).collect();
            let spinner = spinner.get_or_insert_with(ProgressBar::new_spinner);
            spinner.set_message(format!("{}  {label}", counted(progress.rows, "row")));
            spinner.tick();
        }
    };
    INTERRUPTED.store(false, Ordering::Relaxed);
    spinner.inspect(ProgressBar::finish_and_clear);
    output
}

pub struct ScriptRunner {
    pub cluster: Cluster,
    pub common: Common,
    /// Whether any statement has failed.
    pub failed: bool,
    /// A fixed time for every statement, in milliseconds since 1970.
    pub clock: Option<i64>,
    /// Whether a transaction goes on after a statement that fails, as under psql's ON_ERROR_ROLLBACK.
    pub spares_transactions: bool,
}

impl ScriptRunner {
    pub fn new(common: &Common) -> Outcome<Self> {
        Ok(Self {
            cluster: Cluster::start(&common.options())?,
            common: common.clone(),
            failed: false,
            clock: None,
            spares_transactions: false,
        })
    }

    /// A cluster on which the scripts have run, with nothing printed but their errors.
    pub fn set_up(common: &Common, paths: &[PathBuf]) -> Outcome<Self> {
        let mut session = Self::new(common)?;
        for script in Script::read_all(paths, &common.encoding)? {
            session.run_quietly(&script)?;
        }
        Ok(session)
    }

    pub fn run_quietly(&mut self, script: &Script) -> Outcome {
        self.run_script(script, |_, result, _| {
            Ok(result.error.iter().try_for_each(|error| print_error(error, script))?)
        })
    }

    /// Shows each statement, its result and the database that it left to `observe`. Without `--keep-going` a failure ends it.
    pub fn run_script(
        &mut self,
        script: &Script,
        mut observe: impl FnMut(&Source, &StatementResult, &Database) -> Outcome,
    ) -> Outcome {
        let mut splitter = Splitter::default();
        while let Some(source) = self.next_statement(&mut splitter, script) {
            let before = self.spares_transactions.then(|| self.cluster.clone());
            let result = self.run(script, &source);
            if let Some(before) = before.filter(|_| result.error.is_some() && result.command != "COMMIT") {
                self.cluster = before;
            }
            observe(&source, &result, self.cluster.database())?;
            if result.error.is_some() && !self.common.keep_going {
                return Err(Failure::Reported);
            }
        }
        Ok(())
    }

    pub fn next_statement(&self, splitter: &mut Splitter, script: &Script) -> Option<Source> {
        splitter.next(&script.text, self.cluster.database().settings.lexing())
    }

    pub fn run(&mut self, script: &Script, source: &Source) -> StatementResult {
        let usual = self.common.encoding.as_str();
        let read_file = |path: &str, encoding: Option<&str>| {
            Ok(script.data_file(path, encoding.unwrap_or(usual))?.into())
        };
        let result = drive(async |monitor| {
            monitor.set_label(&excerpt(&script.text[source.range.clone()]));
            self.cluster
                .run(
                    &script.text,
                    source,
                    Invocation {
                        unix_ms: self.clock.unwrap_or_else(unix_ms),
                        read_file: &read_file,
                        ..monitor.invocation()
                    },
                )
                .await
        });
        self.failed |= result.error.is_some();
        result
    }
}
