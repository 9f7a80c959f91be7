//! SET and RESET, and the settings' values as SHOW gives them.

use super::{Outcome, topology};
use crate::cluster::Execution;
use crate::database::Database;
use crate::error::{Error, Result};
use crate::limits::{MAX_NODES, MAX_SHARDS};
use crate::profile::ProfileName;
use crate::settings::{DefaultPlacement, JoinStrategy, Settings, TaskExecutor, parse_switch, within};

const PROFILES: &[(&str, ProfileName)] = &[
    ("native", ProfileName::Native),
    ("citus", ProfileName::Citus),
    ("citus6", ProfileName::Citus6),
    ("teradata", ProfileName::Teradata),
    ("polardbx", ProfileName::Polardbx),
];
const PLACEMENTS: &[(&str, DefaultPlacement)] = &[
    ("local", DefaultPlacement::Local),
    ("first_column", DefaultPlacement::FirstColumn),
    ("random", DefaultPlacement::Random),
    ("replicated", DefaultPlacement::Replicated),
    ("primary_key", DefaultPlacement::PrimaryKey),
    ("single", DefaultPlacement::Single),
];
const STRATEGIES: &[(&str, JoinStrategy)] = &[
    ("auto", JoinStrategy::Auto),
    ("repartition", JoinStrategy::Repartition),
    ("broadcast", JoinStrategy::Broadcast),
];
const EXECUTORS: &[(&str, TaskExecutor)] = &[
    ("real-time", TaskExecutor::RealTime),
    ("task-tracker", TaskExecutor::TaskTracker),
    ("adaptive", TaskExecutor::RealTime),
];
const UNITS: [(&str, u32); 5] = [("TB", 40), ("GB", 30), ("MB", 20), ("kB", 10), ("B", 0)];

/// Settings of the real systems that scripts and dumps set, and that change nothing here.
const WITHOUT_EFFECT: &str = "application_name autocommit bytea_output character_set_client character_set_results \
    check_function_bodies client_encoding client_min_messages collation_connection constraint_exclusion datestyle \
    default_table_access_method default_tablespace default_transaction_isolation default_transaction_read_only \
    default_with_oids escape_string_warning extra_float_digits foreign_key_checks gp_default_storage_options \
    idle_in_transaction_session_timeout intervalstyle jit lock_timeout maintenance_work_mem \
    max_parallel_workers_per_gather optimizer random_page_cost row_security session_replication_role sql_log_bin \
    sql_mode sql_notes statement_timeout synchronous_commit time_zone timezone transaction_isolation \
    transaction_timeout unique_checks work_mem xmloption";

/// One setting: how its value is read from text, copied from another set of settings, and shown.
struct Setting {
    name: &'static str,
    set: fn(&mut Settings, &str, &str) -> Result<()>,
    copy: fn(&mut Settings, &Settings),
    show: fn(&Database) -> String,
}

macro_rules! setting {
    ($name:literal, $field:ident, $parse:expr, $show:expr) => {
        Setting {
            name: $name,
            set: |settings, name, text| {
                let parse: fn(&str, &str) -> Result<_> = $parse;
                parse(name, text).map(|value| settings.$field = value)
            },
            copy: |settings, from| settings.$field.clone_from(&from.$field),
            show: $show,
        }
    };
    ($name:literal, $field:ident) => {
        setting!($name, $field, switch, |database| on_or_off(database.settings.$field))
    };
}

const SETTINGS: &[Setting] = &[
    setting!("shardlab.profile", profile, |name, text| choice(name, text, PROFILES), |db| label(
        db.settings.profile,
        PROFILES
    )),
    setting!("shardlab.nodes", nodes, |name, text| count(name, text, MAX_NODES).map(Some), |db| db
        .catalog
        .node_count()
        .to_string()),
    setting!("shardlab.shards", shards, |name, text| count(name, text, MAX_SHARDS), |db| db
        .default_shards()
        .to_string()),
    setting!(
        "shardlab.default_placement",
        default_placement,
        |name, text| choice(name, text, PLACEMENTS).map(Some),
        |db| { label(db.settings.default_placement(), PLACEMENTS) }
    ),
    setting!("shardlab.join_strategy", join_strategy, |name, text| choice(name, text, STRATEGIES), |db| {
        label(db.settings.join_strategy, STRATEGIES)
    }),
    setting!("shardlab.skew_join", skew_join),
    setting!("shardlab.plan_cache", plan_cache),
    setting!(
        "shardlab.fail_shard",
        fail_shard,
        |_, text| Ok((!text.is_empty()).then(|| text.into())),
        |db| { db.settings.fail_shard.as_deref().unwrap_or_default().into() }
    ),
    setting!("shardlab.memory_limit", memory_limit, memory_limit, |db| show_size(db.settings.memory_limit)),
    setting!("shardlab.spool_limit", spool_limit, spool_limit, |db| db
        .settings
        .spool_limit
        .map_or("off".into(), show_size)),
    setting!("shardlab.seed", seed, |name, text| integer(name, text).map(|seed| seed as u64), |db| (db
        .settings
        .seed
        as i64)
        .to_string()),
    setting!("citus.shard_count", shards, |name, text| count(name, text, MAX_SHARDS), |db| db
        .settings
        .shards
        .to_string()),
    setting!("citus.enable_repartition_joins", repartition_joins),
    setting!("citus.enable_single_hash_repartition_joins", single_hash_repartition_joins),
    setting!("citus.enable_recurring_outer_join_pushdown", recurring_outer_join_pushdown),
    setting!("citus.log_multi_join_order", log_join_order),
    setting!("citus.task_executor_type", task_executor, |name, text| choice(name, text, EXECUTORS), |db| {
        label(db.settings.task_executor, EXECUTORS)
    }),
    setting!(
        "citus.large_table_shard_count",
        large_table_shard_count,
        |name, text| count(name, text, 10_000),
        |db| { db.settings.large_table_shard_count.to_string() }
    ),
    setting!("search_path", search_path, |_, text| Ok(schemas(text).into()), |db| match db
        .settings
        .search_path
        .join(", ")
    {
        path if path.is_empty() => "public".into(),
        path => path,
    }),
    setting!(
        "standard_conforming_strings",
        standard_conforming_strings,
        |name, text| switch(name, text).map(Some),
        |db| { on_or_off(!db.settings.lexing().backslash_escapes) }
    ),
];

/// No value stands for the one that the cluster started with.
pub(super) async fn set(execution: &mut Execution, name: &str, value: Option<&str>) -> Result<Outcome> {
    let Some(setting) = SETTINGS.iter().find(|setting| setting.name == name) else {
        return if has_no_effect(name) {
            Ok(Outcome::skipped(execution, &format!("SET {name}, which has no effect here")))
        } else {
            Err(unrecognized(name))
        };
    };
    let database = &mut execution.database;
    let profile = database.settings.profile;
    match value {
        Some(text) => (setting.set)(&mut database.settings, name, text)?,
        None => (setting.copy)(&mut database.settings, &database.initial_settings),
    }
    let nodes = database.settings.nodes.unwrap_or(database.settings.profile.placement().nodes);
    if name == "shardlab.nodes" {
        topology::resize(execution, nodes).await?;
    } else if database.settings.profile != profile && topology::has_shards(database) {
        execution.notices.push(
            "existing tables keep their placement and nodes; the profile applies to plans and to new tables"
                .into(),
        );
    } else if database.settings.profile != profile && !database.catalog.nodes_named {
        topology::resize(execution, nodes).await?;
    }
    Ok(Outcome::done(if value.is_some() { "SET" } else { "RESET" }))
}

/// The profile and the nodes are what the cluster is, rather than how a session uses it, so they stay.
pub(super) fn reset_all(execution: &mut Execution) -> Outcome {
    let Database { settings, initial_settings, .. } = &mut execution.database;
    *settings =
        Settings { profile: settings.profile, nodes: settings.nodes, ..Settings::clone(initial_settings) };
    Outcome::done("RESET")
}

pub(super) fn value_of(database: &Database, name: &str) -> Result<String> {
    match SETTINGS.iter().find(|setting| setting.name == name) {
        Some(setting) => Ok((setting.show)(database)),
        None if name == "timezone" => Ok("UTC".into()),
        None => Err(unrecognized(name)),
    }
}

pub(super) fn all_values(database: &Database) -> impl Iterator<Item = (&'static str, String)> {
    SETTINGS.iter().map(|setting| (setting.name, (setting.show)(database)))
}

/// Any extension's setting may be set, as in PostgreSQL, but not a misspelling of one that counts.
fn has_no_effect(name: &str) -> bool {
    match name.split_once('.') {
        Some(("shardlab", _)) => false,
        Some(_) => !SETTINGS.iter().any(|setting| strsim::osa_distance(setting.name, name) <= 2),
        None => {
            name.starts_with("enable_") && !name.contains("repartition")
                || WITHOUT_EFFECT.split(' ').any(|known| known == name)
        }
    }
}

fn unrecognized(name: &str) -> Error {
    let error = Error::new(format!("unrecognized configuration parameter \"{name}\""))
        .with_hint("SHOW ALL lists the settings.");
    match SETTINGS.iter().find(|setting| setting.name.split_once('.').is_some_and(|(_, short)| short == name))
    {
        Some(setting) => error.with_hint(format!("Did you mean \"{}\"?", setting.name)),
        None => error.suggesting(name, SETTINGS.iter().map(|setting| setting.name)),
    }
}

fn invalid(name: &str, text: &str, hint: impl Into<String>) -> Error {
    Error::new(format!("invalid value for parameter \"{name}\": \"{text}\"")).with_hint(hint)
}

fn choice<T: Copy>(name: &str, text: &str, choices: &[(&str, T)]) -> Result<T> {
    choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(text)).map(|(_, value)| *value).ok_or_else(
        || {
            let known: Vec<_> = choices.iter().map(|(known, _)| *known).collect();
            invalid(name, text, format!("Available values: {}.", known.join(", ")))
        },
    )
}

fn label<T: PartialEq>(value: T, choices: &[(&str, T)]) -> String {
    choices.iter().find(|(_, known)| *known == value).map_or("", |(label, _)| label).to_owned()
}

fn switch(name: &str, text: &str) -> Result<bool> {
    parse_switch(text).ok_or_else(|| invalid(name, text, "Available values: on, off."))
}

fn on_or_off(value: bool) -> String {
    if value { "on" } else { "off" }.into()
}

fn integer(name: &str, text: &str) -> Result<i128> {
    text.trim().parse().map_err(|_| invalid(name, text, "It takes a whole number."))
}

fn count(name: &str, text: &str, max: usize) -> Result<usize> {
    within(name, integer(name, text)?, max)
}

/// Bytes, unless a unit follows the number.
fn size(name: &str, text: &str) -> Result<u64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let bits = UNITS.iter().find(|(known, _)| known.eq_ignore_ascii_case(unit.trim())).map(|(_, bits)| *bits);
    let bytes = number.trim().parse::<f64>().ok().zip(bits.or(unit.is_empty().then_some(0)));
    let bytes = bytes
        .map(|(number, bits)| (number * (1_u64 << bits) as f64) as u64)
        .filter(|bytes| (1..1 << 60).contains(bytes));
    bytes.ok_or_else(|| invalid(name, text, "It takes a size such as '512MB' or '1GB'."))
}

/// A browser's engine cannot address more than 2 GB of rows, whatever it is told.
fn memory_limit(name: &str, text: &str) -> Result<u64> {
    size(name, text).map(|bytes| bytes.min(1 << (usize::BITS - 1)))
}

fn spool_limit(name: &str, text: &str) -> Result<Option<u64>> {
    if parse_switch(text) == Some(false) { Ok(None) } else { size(name, text).map(Some) }
}

fn show_size(bytes: u64) -> String {
    let (unit, bits) =
        UNITS.into_iter().find(|(_, bits)| bytes.trailing_zeros() >= *bits).unwrap_or(("B", 0));
    format!("{}{unit}", bytes >> bits)
}

fn schemas(path: &str) -> Vec<String> {
    let names = path.split(',').map(|name| name.trim().trim_matches('"'));
    names.filter(|name| !["", "$user", "pg_catalog", "pg_temp"].contains(name)).map(str::to_owned).collect()
}
