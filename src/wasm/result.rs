//! A result on its way to `createCluster`, whose callers read few of their traces.
//!
//! Building a trace's hundreds of JavaScript values one call at a time costs more than a small statement does, so it
//! crosses as JSON. That of a small statement stays in the engine, without its text, until it is read or collected.

use super::job::to_js;
use crate::base::error::{Error, Result};
use crate::run::record::Narration;
use crate::trace::Trace;
use crate::trace::result::{Cell, ResultColumn, StatementResult};
use serde::Serialize;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use wasm_bindgen::prelude::*;

/// A trace may wait if its statement has left no more than this allocated,
const MAX_WAITING_BYTES: u64 = 64 << 10;
/// while those of earlier calls take no more than this. JavaScript does not know of that memory, and collects them late.
const MAX_EARLIER_BYTES: u64 = 64 << 20;
/// A script's own results are all still in use, and as JSON their traces would take more.
const MAX_TOTAL_BYTES: u64 = 512 << 20;
/// A statement that frees memory shows less than its trace takes.
const LEAST_BYTES: u64 = 2 << 10;

static TOTAL_BYTES: AtomicU64 = AtomicU64::new(0);

#[wasm_bindgen]
pub struct WaitingTrace {
    trace: Trace,
    narration: Narration,
    bytes: u64,
}

#[wasm_bindgen]
impl WaitingTrace {
    /// Frees it.
    #[wasm_bindgen(js_name = intoJson)]
    pub fn into_json(mut self) -> Result<String, Error> {
        self.narration.tell(&mut self.trace);
        let mut json = Vec::new();
        let mut serializer = serde_json::Serializer::with_formatter(&mut json, MarkingBigInts);
        self.trace.serialize(&mut serializer).map_err(Error::internal)?;
        String::from_utf8(json).map_err(Error::internal)
    }
}

impl Drop for WaitingTrace {
    fn drop(&mut self) {
        TOTAL_BYTES.fetch_sub(self.bytes, Relaxed);
    }
}

#[derive(Serialize)]
struct ResultWithLazyTrace<'a> {
    columns: &'a [ResultColumn],
    rows: &'a [Vec<Cell>],
    row_count: u64,
    affected: Option<u64>,
    notices: &'a [String],
    error: &'a Option<Error>,
    /// JSON, or a [`WaitingTrace`].
    #[serde(with = "serde_wasm_bindgen::preserve")]
    trace: JsValue,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    command: JsValue,
}

/// Decoding a string costs JavaScript much more than finding it here, and there are few commands.
fn command_in_js(command: &str) -> JsValue {
    thread_local! {
        static DECODED: RefCell<BTreeMap<String, JsValue>> = const { RefCell::new(BTreeMap::new()) };
    }
    DECODED.with_borrow_mut(|decoded| match decoded.get(command) {
        Some(known) => known.clone(),
        None => decoded.entry(command.into()).or_insert(command.into()).clone(),
    })
}

/// A cell is written as an `i128` only where a JavaScript number would lose digits.
struct MarkingBigInts;

impl serde_json::ser::Formatter for MarkingBigInts {
    fn write_i128<W: io::Write + ?Sized>(&mut self, writer: &mut W, value: i128) -> io::Result<()> {
        write!(writer, r#"{{"bigint":"{value}"}}"#)
    }
}

/// The most that all waiting traces may take during a call that starts now.
pub(super) fn room_for_traces() -> u64 {
    if TOTAL_BYTES.load(Relaxed) < MAX_EARLIER_BYTES { MAX_TOTAL_BYTES } else { 0 }
}

/// `allocated` is what the statement has added to the heap.
pub(super) fn with_lazy_trace(
    result: StatementResult,
    narration: Narration,
    allocated: u64,
    room: u64,
) -> Result<JsValue> {
    let StatementResult {
        ref columns,
        ref rows,
        row_count,
        affected,
        ref notices,
        ref error,
        trace,
        ref command,
    } = result;
    let bytes = allocated.max(LEAST_BYTES);
    let total = TOTAL_BYTES.fetch_add(bytes, Relaxed) + bytes;
    let may_wait = bytes <= MAX_WAITING_BYTES && total <= room;
    let waiting = WaitingTrace { trace, narration, bytes };
    let trace = if may_wait { waiting.into() } else { waiting.into_json()?.into() };
    let command = command_in_js(command);
    to_js(&ResultWithLazyTrace { columns, rows, row_count, affected, notices, error, trace, command })
}
