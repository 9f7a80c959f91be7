//! The front door: a cluster takes SQL and returns results.

use crate::error::{Error, Result};
use crate::profile::ProfileName;
use crate::result::StatementResult;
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
}
