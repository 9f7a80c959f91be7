//! A migration, as the command line prints it and the page draws it.

use serde::Serialize;
use tsify::Tsify;

#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct Migration {
    pub summary: String,
    /// All steps as one script for psql, in which the rest stands as comments.
    pub sql: String,
    /// Those that have steps, in order.
    pub phases: Vec<MigrationPhase>,
    pub steps: Vec<MigrationStep>,
    /// What the database loses, and what has to be seen to by hand.
    pub notes: Vec<String>,
    /// By all steps together; null if a table's size is not known.
    pub rows_moved: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct MigrationPhase {
    pub title: &'static str,
    /// Why it is there, and what to do meanwhile.
    pub advice: &'static str,
    /// What the application has to go without, if it cannot simply run on.
    pub outage: Option<&'static str>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct MigrationStep {
    /// Its place among the phases.
    pub phase: usize,
    pub title: String,
    /// Without semicolons.
    pub statements: Vec<String>,
    /// The strongest that it takes on each table or view.
    pub locks: Vec<TableLock>,
    /// The locks in words, with what they block and for how long.
    pub locking: String,
    /// The rows that it checks or indexes, writes anew, and sends to a worker. Null if a table's size is not known.
    pub rows_read: Option<u64>,
    pub rows_written: Option<u64>,
    pub rows_moved: Option<u64>,
    /// The same in words.
    pub work: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct TableLock {
    pub table: String,
    pub mode: LockMode,
}

/// PostgreSQL's, from the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
pub enum LockMode {
    #[serde(rename = "ACCESS SHARE")]
    AccessShare,
    #[serde(rename = "ROW SHARE")]
    RowShare,
    #[serde(rename = "ROW EXCLUSIVE")]
    RowExclusive,
    #[serde(rename = "SHARE UPDATE EXCLUSIVE")]
    ShareUpdateExclusive,
    #[serde(rename = "SHARE")]
    Share,
    #[serde(rename = "SHARE ROW EXCLUSIVE")]
    ShareRowExclusive,
    #[serde(rename = "EXCLUSIVE")]
    Exclusive,
    #[serde(rename = "ACCESS EXCLUSIVE")]
    AccessExclusive,
}
