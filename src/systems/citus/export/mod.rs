//! A design as PostgreSQL's DDL, with the calls that distribute it in Citus.

mod design;
mod foreign_keys;

pub use design::{CitusDesign, CitusPlacement, CitusTable};

use super::settings::changed_for_queries;
use crate::sql::quote_literal;
use crate::store::export::Export;
use crate::store::export::postgres::PostgresScript;
use crate::store::export::schema::WrittenSchema;
use crate::store::settings::Settings;

pub const ALLOW_TRIGGERS: &str = "SET citus.enable_unsafe_triggers = on";

/// Citus needs this to take on local tables whose views read distributed ones.
pub const ONE_CONNECTION: &str = "citus.multi_shard_modify_mode = 'sequential'";

pub const TRIGGER_ON_SHARDS: &str = "Citus allows it only with citus.enable_unsafe_triggers, which every session that \
    alters the table needs. It then fires on the workers, where it can reach only shards of the same key";

pub fn write(script: &mut Export, schema: &WrittenSchema) {
    script.comment("For Citus 13.");
    let design = CitusDesign::new(schema);
    let mut whole =
        PostgresScript::new(schema, design.tables.iter().map(|table| &table.definition).collect());
    whole.write_definitions(script);
    let triggers = design.triggers_on_shards(schema);
    triggers.iter().for_each(|trigger| script.note(&trigger.describe(), TRIGGER_ON_SHARDS));
    if !triggers.is_empty() {
        script.statement(ALLOW_TRIGGERS);
    }
    let order = design.parents_first();
    for (at, table) in order.iter().enumerate() {
        script.append(&table.placement_notes);
        table.placing_call(&order[..at]).iter().for_each(|call| script.statement(call));
    }
    script.append(&design.notes);
    if !design.managed_groups().is_empty() {
        script.statement(&format!("SET {ONE_CONNECTION}"));
    }
    let mut written = Vec::new();
    for table in &design.tables {
        for key in &table.foreign_keys {
            script.statement(&key.add_to(table.name()));
            written.push(&key.key.name);
        }
    }
    design.isolations.iter().for_each(|(_, call)| script.statement(call));
    whole.write_comments(script, &written);
    note_settings(script, &schema.database.settings);
}

/// A SET in a script would end with its session, and the application's sessions need these.
pub fn note_settings(script: &mut Export, settings: &Settings) {
    for (name, value) in changed_for_queries(settings) {
        let command = format!("ALTER DATABASE your_database SET {name} = {}", quote_literal(value));
        script.note(name, &format!("the design sets it, so give it to every session with {command}"));
    }
}
