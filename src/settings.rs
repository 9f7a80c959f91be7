//! What `SET` changes.

use crate::error::{Error, Result};
use crate::profile::ProfileName;
use crate::sql::Lexing;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Settings {
    pub profile: ProfileName,
    /// The number of workers that was asked for; `None` follows the profile.
    pub nodes: Option<usize>,
    /// For new tables.
    pub shards: usize,
    /// For a table with no clause; `None` follows the profile.
    pub default_placement: Option<DefaultPlacement>,
    pub join_strategy: JoinStrategy,
    /// `shardlab.skew_join`: whether a join leaves the rows of a hot key in place.
    pub skew_join: bool,
    pub plan_cache: bool,
    /// `shardlab.fail_shard`: a physical table to which every write fails, to show that statements are atomic.
    pub fail_shard: Option<Arc<str>>,
    pub memory_limit: u64,
    /// The bytes of intermediate results that one node may hold, if that is limited.
    pub spool_limit: Option<u64>,
    pub seed: u64,
    /// `citus.enable_repartition_joins`.
    pub repartition_joins: bool,
    /// `citus.enable_single_hash_repartition_joins`.
    pub single_hash_repartition_joins: bool,
    /// `citus.enable_recurring_outer_join_pushdown`.
    pub recurring_outer_join_pushdown: bool,
    /// `citus.log_multi_join_order`.
    pub log_join_order: bool,
    pub task_executor: TaskExecutor,
    pub large_table_shard_count: usize,
    pub search_path: Arc<[String]>,
    /// Whether a backslash in a string is an ordinary character; `None` follows the profile.
    pub standard_conforming_strings: Option<bool>,
}

/// How a join that is not co-located moves rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum JoinStrategy {
    Auto,
    Repartition,
    Broadcast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DefaultPlacement {
    Local,
    FirstColumn,
    Random,
    Replicated,
    /// By the primary key, else by the first unique key, else by the first column.
    PrimaryKey,
    /// One shard on the first worker.
    Single,
}

/// `citus.task_executor_type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TaskExecutor {
    /// Also called `adaptive`, as its successor is.
    RealTime,
    TaskTracker,
}

impl Settings {
    pub fn new(profile: ProfileName) -> Self {
        Self {
            profile,
            nodes: None,
            shards: 32,
            default_placement: None,
            join_strategy: JoinStrategy::Auto,
            skew_join: true,
            plan_cache: true,
            fail_shard: None,
            memory_limit: 1 << 30,
            spool_limit: None,
            seed: 0,
            repartition_joins: false,
            single_hash_repartition_joins: false,
            recurring_outer_join_pushdown: true,
            log_join_order: false,
            task_executor: TaskExecutor::RealTime,
            large_table_shard_count: 4,
            search_path: Arc::default(),
            standard_conforming_strings: None,
        }
    }

    pub fn default_placement(&self) -> DefaultPlacement {
        self.default_placement.unwrap_or(self.profile.placement().default_placement)
    }

    /// How the next statement's text is cut into tokens.
    pub fn lexing(&self) -> Lexing {
        match self.standard_conforming_strings {
            Some(true) => Lexing::STANDARD,
            Some(false) => Lexing { backslash_escapes: true, ..self.profile.lexing() },
            None => self.profile.lexing(),
        }
    }
}

/// `value` as a count from 1 to `max`.
pub fn within(name: &str, value: i128, max: usize) -> Result<usize> {
    usize::try_from(value)
        .ok()
        .filter(|value| (1..=max).contains(value))
        .ok_or_else(|| Error::new(format!("{value} is outside the valid range for {name} (1 .. {max})")))
}

/// A truth value as an option or a setting spells it.
pub fn parse_switch(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "on" | "true" | "yes" | "t" | "1" => Some(true),
        "off" | "false" | "no" | "f" | "0" => Some(false),
        _ => None,
    }
}
