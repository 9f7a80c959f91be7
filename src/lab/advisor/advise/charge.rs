//! Charges on a design's cost, for what the time or the work of one run does not show.

use super::rank::TIME_TIE;
use crate::lab::advisor::footprint::Footprint;
use crate::lab::advisor::words::brief;

/// For each further copy of all the data.
const STORAGE: f64 = 0.02;
/// For each even share that the fullest node holds beyond its own.
const SKEW: f64 = 0.1;
/// On a write, for each further copy of a row. Nodes write their copies at once, so the time model sees little.
const COPY: f64 = 0.25;
/// For each change, so that none is advised for nothing.
const CHANGE: f64 = 0.0025;
/// So many changes count for a foreign key that is dropped, or a unique key that no longer checks anything.
pub const DROPPED_KEY: usize = 4;

/// Failures are very few up to this share of the workload. Those that run today count double.
pub const RARE: f64 = 0.02;

/// Less is better. The fields count in their order.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Score {
    /// What it does that it was told not to. Such a design is only a stepping stone.
    pub breaches: usize,
    /// Of the statements that fail, unless they are very few.
    pub failed_weight: f64,
    pub faults: usize,
    /// If they are. A rare report across tenants is no reason to leave every table on the coordinator.
    pub rarely_failed_weight: f64,
    /// The tables that leave the tenant which it is built round. The search lets one go only for the sake of the above.
    pub strays: usize,
    pub charged_ms: f64,
}

impl Score {
    /// What counts before any figure does.
    pub fn soundness(self) -> (usize, f64, usize, f64) {
        (self.breaches, self.failed_weight, self.faults, self.rarely_failed_weight)
    }
}

/// `ms` is the weighted sum of each [`statement_ms`].
pub fn charged_ms(ms: f64, footprint: Footprint, changes: usize) -> f64 {
    let [copies, shares] =
        [footprint.bytes, footprint.skew].map(|ratio| (ratio.value().unwrap_or(1.0) - 1.0).max(0.0));
    ms * (1.0 + STORAGE * copies + SKEW * shares + CHANGE * changes as f64)
}

pub fn statement_ms(modelled_ms: f64, write_amplification: f64) -> f64 {
    modelled_ms * (1.0 + COPY * (write_amplification - 1.0).max(0.0))
}

pub fn statement() -> String {
    let [storage, skew, copy, change, tie] =
        [STORAGE, SKEW, COPY, CHANGE, TIME_TIE].map(|share| brief(100.0 * share));
    format!(
        "by modelled time, plus {storage}% for each further copy of the data, {skew}% for each even share that the \
         fullest node holds beyond its own, {copy}% on a write for each further copy of its rows, and {change}% for \
         each change. Among those within {tie}%, one that moves clearly fewer rows comes first"
    )
}
