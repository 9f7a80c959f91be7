//! What `SET` changes.

mod compatibility;
mod foreign_keys;
mod of_systems;

pub use compatibility::{failed_in_first_release, known_release, unknown_to_first_release};
pub use of_systems::{SettingKind, SystemSetting, SystemValues};

use crate::base::error::{Error, Result};
use crate::base::expr::dialect::{Dialect, FirstRelease, SqlMode};
use crate::sql::Lexing;
use crate::store::profile::Profile;
use crate::store::profile::ProfileName;
use crate::store::profile::placement::DefaultPlacement;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;
use tsify::Tsify;

/// What a new cluster starts with. Whatever is left out follows the profile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default)]
pub struct StartOptions {
    #[tsify(optional)]
    pub profile: Option<ProfileName>,
    #[tsify(optional)]
    pub nodes: Option<usize>,
    #[tsify(optional)]
    pub shards: Option<usize>,
    /// 1 keeps the first release's behaviour where a later one has changed it.
    #[tsify(optional)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compatibility: Option<u32>,
}

/// JavaScript knows them by the shorter name.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen(typescript_custom_section)]
const OPTIONS: &str = "export type Options = StartOptions;";

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub profile: &'static Profile,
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
    /// Set only while a statement runs for the second time: no cost is spared to keep a call from rows that are ruled out.
    pub plans_cautiously: bool,
    /// Set only while a statement that the first release saved is replayed: what failed there has to fail again.
    pub replays_first_release: bool,
    /// `shardlab.foreign_keys`; `None` follows the profile.
    pub foreign_keys: Option<bool>,
    /// MySQL's `foreign_key_checks` and PostgreSQL's `session_replication_role`, with which loads skip the checks.
    pub foreign_key_checks: bool,
    pub acts_as_replica: bool,
    pub default_read_only: bool,
    /// The values of settings that are kept as text: MySQL's variables, and an application's `app.tenant_id`.
    pub noted: Arc<BTreeMap<String, String>>,
    /// `shardlab.fail_shard`: a physical table to which every write fails, to show that statements are atomic.
    pub fail_shard: Option<Arc<str>>,
    pub memory_limit: u64,
    /// The bytes of intermediate results that one node may hold, if that is limited.
    pub spool_limit: Option<u64>,
    pub seed: u64,
    /// `shardlab.compatibility`: the release whose behaviour is kept, for work that was stored with it.
    pub compatibility: Option<u32>,
    /// Those of the imitated systems' own settings that have been set.
    pub of_systems: SystemValues,
    pub search_path: Arc<[String]>,
    /// The database that USE has made another name for the default schema.
    pub home_database: Option<Arc<str>>,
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

impl Settings {
    pub fn new(profile: &'static Profile) -> Self {
        Self {
            profile,
            nodes: None,
            shards: 32,
            default_placement: None,
            join_strategy: JoinStrategy::Auto,
            skew_join: true,
            plan_cache: true,
            plans_cautiously: false,
            replays_first_release: false,
            foreign_keys: None,
            foreign_key_checks: true,
            acts_as_replica: false,
            default_read_only: false,
            noted: Arc::default(),
            fail_shard: None,
            memory_limit: 1 << 30,
            spool_limit: None,
            seed: 0,
            compatibility: None,
            of_systems: SystemValues::default(),
            search_path: Arc::default(),
            home_database: None,
            standard_conforming_strings: None,
        }
    }

    pub fn default_placement(&self) -> DefaultPlacement {
        self.default_placement.unwrap_or(self.profile.placement.default_placement)
    }

    /// What SQL means. In the first release that was PostgreSQL's meaning, in every profile.
    pub fn dialect(&self) -> &'static dyn Dialect {
        let own = if self.keeps_first_release() { &FirstRelease } else { self.profile.dialect };
        self.noted.get("sql_mode").and_then(|mode| own.under_mode(SqlMode(mode))).unwrap_or(own)
    }

    /// MySQL's `sql_mode`, which no other dialect follows.
    pub fn sql_mode(&self) -> SqlMode<'_> {
        let set = self.noted.get("sql_mode").filter(|_| self.lexing().mysql_meaning);
        set.map_or(SqlMode::DEFAULT, |mode| SqlMode(mode))
    }

    /// Whether names that differ only in case are one name, even in double quotes.
    pub fn names_ignore_case(&self) -> bool {
        self.profile.naming.ignores_case && !self.keeps_first_release()
    }

    /// How the next statement's text is cut into tokens.
    pub fn lexing(&self) -> Lexing {
        let mysql_meaning = self.profile.lexing.mysql_meaning && !self.keeps_first_release();
        let teradata_meaning = self.profile.lexing.teradata_meaning && !self.keeps_first_release();
        let usual = Lexing { mysql_meaning, teradata_meaning, ..self.profile.lexing };
        let lexing = match self.standard_conforming_strings {
            Some(true) => Lexing { teradata_meaning, ..Lexing::STANDARD },
            Some(false) => Lexing { backslash_escapes: true, ..usual },
            None => usual,
        };
        Lexing { replays_first_release: self.replays_first_release, ..lexing }
    }
}

/// `value` as a count from 1 to `max`.
pub fn within(name: &str, value: i128, max: usize) -> Result<usize> {
    usize::try_from(value).ok().filter(|value| (1..=max).contains(value)).ok_or_else(|| {
        Error::invalid_parameter_value(format!("{value} is outside the valid range for {name} (1 .. {max})"))
    })
}
