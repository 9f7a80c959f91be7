//! The time model's constants. The planner estimates with the same ones that a trace is timed by.

use super::ProfileName;

/// Modelled milliseconds.
pub struct Costs {
    /// To start a stage and wait for it.
    pub stage: f64,
    /// To start one task on its node.
    pub task: f64,
    /// The others are for one row.
    pub read: f64,
    /// Through a join, an aggregate, a sort or a window.
    pub process: f64,
    /// Into or out of an exchange, whether or not the row leaves its node.
    pub spool: f64,
    /// Paid by sender and receiver each, as is `network_byte`.
    pub network: f64,
    pub network_byte: f64,
    pub write: f64,
}

const MICROSECOND: f64 = 0.001;

/// Round figures for a row store on a fast network. They are fitted to nothing.
const NATIVE: Costs = Costs {
    stage: 1.0,
    task: 0.05,
    read: 0.2 * MICROSECOND,
    process: 0.3 * MICROSECOND,
    spool: 0.3 * MICROSECOND,
    network: 1.0 * MICROSECOND,
    network_byte: 0.008 * MICROSECOND,
    write: 2.0 * MICROSECOND,
};

/// Fitted to published times for joining two tables of a million rows on two workers: 1.9 s co-located
/// and 16.3 s repartitioned. A repartition writes files and loads them into tables, hence `spool`.
const CITUS: Costs = Costs {
    stage: 2.0,
    task: 4.0,
    read: 0.6 * MICROSECOND,
    process: 0.62 * MICROSECOND,
    spool: 5.6 * MICROSECOND,
    network: 3.0 * MICROSECOND,
    network_byte: 0.008 * MICROSECOND,
    write: 4.0 * MICROSECOND,
};

/// Fitted to published estimates for joining 100,000 rows with 2,000,000, taken to be on 40 AMPs:
/// 3.78 s on the primary index and 7.60 s with a redistribution.
const TERADATA: Costs = Costs {
    stage: 10.0,
    task: 10.0,
    read: 24.5 * MICROSECOND,
    process: 16.0 * MICROSECOND,
    spool: 14.0 * MICROSECOND,
    network: 23.0 * MICROSECOND,
    network_byte: 0.05 * MICROSECOND,
    write: 60.0 * MICROSECOND,
};

impl ProfileName {
    pub(crate) fn costs(self) -> &'static Costs {
        match self {
            Self::Native | Self::Polardbx => &NATIVE,
            Self::Citus | Self::Citus6 => &CITUS,
            Self::Teradata => &TERADATA,
        }
    }
}
