//! What each system's planner may do, and how it prints a plan.

use super::ProfileName;
use super::citus::{CITUS, CITUS_6};
use crate::database::Database;
use crate::error::Result;
use crate::explain::{self, Renderer};
use crate::expr::{EvalContext, FieldFactory};
use crate::planner::Destination;
use crate::planner::bind::BoundQuery;
use crate::planner::distribute::{JoinCase, JoinOption};
use crate::types::Value;

pub struct Planning {
    /// Looks at the query as written. It may refuse it, or mark subplans and jobs in it.
    pub review: fn(&mut BoundQuery, &Request) -> Result<Review>,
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
    /// Whether the imitated workers keep the tables that are broadcast to them.
    pub caches_broadcasts: bool,
    pub explain: Renderer,
    pub out_of_spool: &'static str,
}

/// What a query is planned for.
pub struct Request<'a> {
    pub database: &'a Database,
    pub destination: &'a Destination,
    pub fields: &'a FieldFactory,
    pub context: &'a EvalContext,
    pub parameters: &'a [Value],
}

pub struct Review {
    pub notices: Vec<String>,
    /// False if other parameters might get another verdict.
    pub reusable: bool,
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
    review: |_, _| Ok(Review { notices: Vec::new(), reusable: true }),
    restrict_join: |_, _, _| Ok(()),
    buckets: |database| database.settings.shards.max(database.catalog.node_count()),
    regroups_on_workers: true,
    null_keys: NullKeys::Seen,
    spreads_hot_keys: true,
    caches_broadcasts: false,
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
            Self::Native => &NATIVE,
            Self::Citus => &CITUS,
            Self::Citus6 => &CITUS_6,
            Self::Teradata => &TERADATA,
            Self::Polardbx => &POLARDBX,
        }
    }
}
