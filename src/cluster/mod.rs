//! The front door: a cluster takes SQL and returns results.

mod execution;

pub(crate) use execution::Execution;

use crate::database::Database;
use crate::error::{Error, Result};
use crate::profile::ProfileName;
use crate::result::{Cell, StatementResult};
use crate::runtime::Runtime;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// What a new cluster starts with. Whatever is left out follows the profile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default)]
pub struct Options {
    #[tsify(optional)]
    pub profile: Option<ProfileName>,
    #[tsify(optional)]
    pub nodes: Option<usize>,
    #[tsify(optional)]
    pub shards: Option<usize>,
}

/// The text of the file that COPY names.
pub(crate) type ReadFile<'a> = &'a dyn Fn(&str) -> Result<std::sync::Arc<str>>;

/// What a statement depends on besides its text and the cluster.
#[derive(Clone)]
pub(crate) struct Invocation<'a> {
    /// The statement's clock, in milliseconds since 1970.
    pub unix_ms: i64,
    /// Tells its generated values from another statement's. `None` counts the statements that changed the cluster.
    pub number: Option<u64>,
    pub parameters: &'a [Cell],
    pub read_file: ReadFile<'a>,
    /// Rows past this many are counted in `row_count` but not returned.
    pub max_rows: usize,
    pub runtime: Runtime,
}

/// A coordinator and its workers. Cloning one is a cheap snapshot.
#[derive(Clone)]
pub struct Cluster;

impl Cluster {
    pub fn new(_options: Options) -> Result<Self> {
        Err(Error::unsupported("a cluster"))
    }

    /// Runs a script, and returns a result for each statement. It stops after one that fails.
    pub fn execute(&mut self, _sql: &str) -> Vec<StatementResult> {
        Vec::new()
    }

    pub(crate) fn database(&self) -> &Database {
        todo!()
    }
}
