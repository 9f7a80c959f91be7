//! What each system's planner may do, and how it prints a plan.

use super::ProfileName;
use crate::database::Database;
use crate::error::Result;
use crate::explain::{self, Renderer};
use crate::planner::bind::BoundQuery;
use crate::planner::distribute::{JoinCase, JoinOption};

pub struct Planning {
    /// Looks at the query as written. It may refuse it, mark subplans in it, and return notices.
    pub review: fn(&mut BoundQuery, &Database) -> Result<Vec<String>>,
    /// Removes the ways to join that the system lacks and raises the cost of those that it ranks low.
    /// It refuses if none is left; the planner then tries other join orders.
    pub restrict_join: fn(&JoinCase, &mut Vec<JoinOption>, &Database) -> Result<()>,
    /// The partitions of an exchange that follows no table.
    pub buckets: fn(&Database) -> usize,
    /// Whether workers regroup rows among themselves for an aggregate or a window, or leave that to
    /// the coordinator.
    pub regroups_on_workers: bool,
    pub null_keys: NullKeys,
    /// Whether the rows of a hot join key can stay in place.
    pub spreads_hot_keys: bool,
    pub explain: Renderer,
    pub out_of_spool: &'static str,
}

/// When rows whose NULL key cannot match are dropped before they would move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NullKeys {
    /// If statistics have seen some.
    Seen,
    /// If the column allows them.
    Allowed,
}

pub const NATIVE: Planning = Planning {
    review: |_, _| Ok(Vec::new()),
    restrict_join: |_, _, _| Ok(()),
    buckets: |database| database.settings.shards.max(database.catalog.node_count()),
    regroups_on_workers: true,
    null_keys: NullKeys::Seen,
    spreads_hot_keys: true,
    explain: explain::NATIVE,
    out_of_spool: "a node has run out of spool space",
};

const TERADATA: Planning = Planning {
    buckets: |database| database.catalog.node_count(),
    null_keys: NullKeys::Allowed,
    explain: explain::teradata::explain,
    out_of_spool: "2646 No more spool space in shardlab.",
    ..NATIVE
};

const POLARDBX: Planning = Planning { explain: explain::polardbx::explain, ..NATIVE };

impl ProfileName {
    pub(crate) fn planning(self) -> &'static Planning {
        match self {
            Self::Native | Self::Citus | Self::Citus6 => &NATIVE,
            Self::Teradata => &TERADATA,
            Self::Polardbx => &POLARDBX,
        }
    }
}
