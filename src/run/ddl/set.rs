//! SET and RESET.

use super::draft::refuse_later;
use super::{DdlOutcome, topology};
use crate::base::error::Result;
use crate::run::execution::{Definition, Execution};
use crate::store::database::Database;
use crate::store::database::settings::{SETTINGS, values};
use crate::store::settings::Settings;
use std::sync::Arc;

/// Settings of the real systems that scripts and dumps set, and that change nothing here.
const WITHOUT_EFFECT: &str = "application_name autocommit bytea_output character_set_client character_set_results \
    check_function_bodies client_encoding client_min_messages collation_connection constraint_exclusion datestyle \
    default_table_access_method default_tablespace default_transaction_isolation \
    default_with_oids escape_string_warning extra_float_digits gp_default_storage_options \
    idle_in_transaction_session_timeout intervalstyle jit lock_timeout maintenance_work_mem \
    max_parallel_workers_per_gather optimizer random_page_cost row_security sql_log_bin \
    sql_mode sql_notes statement_timeout synchronous_commit time_zone timezone transaction_isolation \
    transaction_timeout unique_checks work_mem xmloption";

/// With `local` the value lasts until the transaction ends. In the first release it lasted like any other.
pub(super) async fn set_for(
    execution: &mut Execution,
    name: &str,
    value: Option<&str>,
    local: bool,
) -> Result<DdlOutcome> {
    let Database { settings, transaction, .. } = &mut execution.database;
    if name == "transaction_read_only" {
        transaction.modes.read_only = value.map(|text| values::switch(name, text)).transpose()?;
        return Ok(DdlOutcome::done("SET"));
    }
    // The profile and the nodes have moved rows by then, which the end of a transaction does not take back.
    if local && !settings.keeps_first_release() && !["shardlab.profile", "shardlab.nodes"].contains(&name) {
        transaction.local_settings.entry(name.to_owned()).or_insert_with(|| Arc::new(settings.clone()));
    } else {
        transaction.local_settings.remove(name);
    }
    let outcome = set(execution, name, value).await?;
    execution.database.index_foreign_keys().map(|()| outcome)
}

/// Takes back what SET LOCAL has done.
pub fn end_local_settings(database: &mut Database) -> Result<()> {
    for (name, before) in std::mem::take(&mut database.transaction.local_settings) {
        if let Some(setting) = SETTINGS.iter().find(|setting| setting.name == name) {
            (setting.reset)(&mut database.settings, &before);
        } else if let Some(setting) = database.system_settings().find(|setting| setting.name == name) {
            database.settings.of_systems.set(setting, before.of_systems.get(setting).to_owned());
        } else {
            note(&mut database.settings, &name, before.noted.get(&name).map(String::as_str));
        }
    }
    database.index_foreign_keys()
}

/// As in PostgreSQL, an application's setting stays known once it has been set, and is then empty by default.
fn note(settings: &mut Settings, name: &str, value: Option<&str>) {
    let noted = Arc::make_mut(&mut settings.noted);
    match value.or(name.contains('.').then_some("")) {
        Some(value) => noted.insert(name.to_owned(), value.to_owned()),
        None => noted.remove(name),
    };
}

/// No value stands for the one that the cluster started with.
async fn set(execution: &mut Execution, name: &str, value: Option<&str>) -> Result<DdlOutcome> {
    let database = &mut execution.database;
    let profile = database.settings.profile;
    if let Some(setting) = SETTINGS.iter().find(|setting| setting.name == name) {
        match value {
            Some(text) => (setting.set)(database, name, text)?,
            None => (setting.reset)(&mut database.settings, &database.initial_settings),
        }
    } else if let Some(setting) = database.system_settings().find(|setting| setting.name == name) {
        let text = values::of_system(setting, value.unwrap_or(setting.default))?;
        database.settings.of_systems.set(setting, text);
    } else if database.has_system_variable(name) && ["group_concat_max_len", "sql_mode"].contains(&name) {
        note(&mut database.settings, name, value);
        let ignored = database.settings.sql_mode().ignored_words();
        if name == "sql_mode" && !ignored.is_empty() {
            execution.notices.push(format!("{} in sql_mode has no effect here", ignored.join(" or ")));
        }
        return Ok(DdlOutcome::done("SET"));
    } else if has_no_effect(database, name) || database.has_system_variable(name) {
        value.map_or(Ok(()), |value| refuse_later(execution, &Definition::Setting { name, value }))?;
        note(&mut execution.database.settings, name, value);
        return Ok(DdlOutcome::skipped(execution, &format!("SET {name}, which has no effect here")));
    } else {
        return Err(database.unrecognized_setting(name));
    }
    let nodes = database.settings.nodes.unwrap_or(database.settings.profile.placement.nodes);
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
    Ok(DdlOutcome::done(if value.is_some() { "SET" } else { "RESET" }))
}

/// The profile, the nodes and the compatibility are what the cluster is, rather than how a session uses it, so they stay.
pub(super) fn reset_all(execution: &mut Execution) -> Result<DdlOutcome> {
    let Database { settings, initial_settings, .. } = &mut execution.database;
    let own_names: Vec<_> = settings.noted.keys().filter(|name| name.contains('.')).cloned().collect();
    *settings = Settings {
        profile: settings.profile,
        nodes: settings.nodes,
        compatibility: settings.compatibility,
        ..Settings::clone(initial_settings)
    };
    own_names.iter().for_each(|name| note(settings, name, None));
    execution.database.index_foreign_keys().map(|()| DdlOutcome::done("RESET"))
}

/// Any extension's setting may be set, as in PostgreSQL, but not a misspelling of one that counts.
fn has_no_effect(database: &Database, name: &str) -> bool {
    match name.split_once('.') {
        Some(("shardlab", _)) => false,
        Some(_) => !database.setting_names().any(|known| strsim::osa_distance(known, name) <= 2),
        None => {
            name.starts_with("enable_") && !name.contains("repartition")
                || name.starts_with("innodb_")
                || WITHOUT_EFFECT.split(' ').any(|known| known == name)
        }
    }
}
