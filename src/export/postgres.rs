//! Citus and Greenplum, which are both PostgreSQL with a way to distribute a table.

use super::Export;
use super::definition::{Dialect, Key};
use crate::catalog::{ColumnDefault, DEFAULT_SCHEMA, ForeignKey, Placement, Table, split_name};
use crate::router::Scheme;
use crate::sql::{quote_identifier, quote_literal, quote_table};
use crate::types::DataType;

const CITUS: Dialect =
    Dialect { name: "Citus", quote: quote_identifier, column_type, counter: |_| "", reads_postgres: true };
const GREENPLUM: Dialect = Dialect { name: "Greenplum", ..CITUS };

fn column_type(table: &Table, at: usize) -> (String, bool) {
    let column = &table.columns[at];
    let counts = matches!(column.default, Some(ColumnDefault::Sequence { .. }));
    let name = match column.ty.base() {
        DataType::SmallInt if counts => "smallserial".into(),
        DataType::Int if counts => "serial".into(),
        _ if counts => "bigserial".into(),
        DataType::Enum(definition) => quote_table(&enum_name(table, at, &definition.name)),
        DataType::Array(DataType::Enum(definition)) => {
            quote_table(&enum_name(table, at, &definition.name)) + "[]"
        }
        DataType::Opaque("set") => return ("text".into(), false),
        ty => ty.to_string(),
    };
    (name, true)
}

/// MySQL's enums have no name, so one is made from the column's.
fn enum_name(table: &Table, at: usize, name: &str) -> String {
    if name.starts_with("enum(") { format!("{}_{}", table.name, table.columns[at].name) } else { name.into() }
}

fn create_schemas_and_types(script: &mut Export, tables: &[&Table]) {
    let mut written = Vec::new();
    let mut create = |name: &str, definition: Option<String>| {
        let schema = Some(split_name(name).0).filter(|schema| *schema != DEFAULT_SCHEMA);
        let schema = schema.map(|schema| format!("CREATE SCHEMA IF NOT EXISTS {}", quote_identifier(schema)));
        for statement in schema.into_iter().chain(definition) {
            if !written.contains(&statement) {
                script.statement(&statement);
                written.push(statement);
            }
        }
    };
    for table in tables {
        create(&table.name, None);
        for (at, column) in table.columns.iter().enumerate() {
            if let DataType::Enum(definition) | DataType::Array(&DataType::Enum(definition)) = column.ty {
                let labels: Vec<_> = definition.labels.iter().map(|label| quote_literal(label)).collect();
                let name = enum_name(table, at, &definition.name);
                create(
                    &name,
                    Some(format!("CREATE TYPE {} AS ENUM ({})", quote_table(&name), labels.join(", "))),
                );
            }
        }
    }
}

/// `key` is what the table will be distributed by; `None` if each copy has every row.
fn create_table(script: &mut Export, dialect: &Dialect, table: &Table, key: Option<&[usize]>, clause: &str) {
    let can_check = |unique: &Key| {
        key.is_none_or(|key| !key.is_empty() && key.iter().all(|part| unique.columns.contains(part)))
    };
    let (kept, lost): (Vec<_>, Vec<_>) = table.exported_keys(true).into_iter().partition(can_check);
    for unique in &lost {
        let text = format!(
            "{} lacks the distribution key, so {} cannot enforce it; it is a plain index",
            dialect.key(table, unique),
            dialect.name
        );
        script.note(&table.name, &text);
    }
    dialect.note_no_global_indexes(script, table);
    dialect.note_no_set_table(script, table);
    let body = dialect.body(script, table, kept.iter().map(|unique| dialect.key(table, unique)));
    script.statement(&format!("CREATE TABLE {body}{clause}"));
    for columns in lost.iter().map(|unique| unique.columns).chain(table.exported_indexes()) {
        script.statement(&format!(
            "CREATE INDEX ON {} ({})",
            quote_table(&table.name),
            table.column_list(columns)
        ));
    }
}

pub(super) fn greenplum(script: &mut Export, tables: &[&Table]) {
    script.comment("For Greenplum, which has one shard for each segment.");
    create_schemas_and_types(script, tables);
    for table in tables {
        let (key, clause) = match &table.placement {
            Placement::Replicated => (None, "REPLICATED".into()),
            Placement::Sharded { map, .. } if map.scheme == Scheme::Random => {
                (Some(Vec::new()), "RANDOMLY".into())
            }
            placement => {
                let key = table.some_key();
                if placement.key().is_empty() {
                    script.note(
                        &table.name,
                        &format!(
                            "Greenplum keeps no table on one node, so it hashes ({})",
                            table.column_list(&key)
                        ),
                    );
                }
                GREENPLUM.note_hashing(script, table, &key);
                let clause = format!("BY ({})", table.column_list(&key));
                (Some(key), clause)
            }
        };
        if !table.foreign_keys.is_empty() {
            script.note(&table.name, "Greenplum does not enforce foreign keys, so they are left out");
        }
        create_table(script, &GREENPLUM, table, key.as_deref(), &format!(" DISTRIBUTED {clause}"));
    }
}

/// The one column that Citus hashes; `None` for a table that is not cut into shards.
fn distribution_column(table: &Table) -> Option<usize> {
    table.placement.map().filter(|map| map.scheme != Scheme::Single).map(|_| table.some_key()[0])
}

/// Tables with the same answer are co-located in Citus.
fn citus_group(table: &Table) -> Option<(usize, DataType, Option<u32>)> {
    let ty = table.columns[distribution_column(table)?].ty.unconstrained();
    Some((table.placement.shard_count(), ty, table.stands_apart.then_some(table.colocation_group)))
}

pub(super) fn citus(script: &mut Export, tables: &[&Table]) {
    script.comment("For Citus 13.");
    create_schemas_and_types(script, tables);
    for (position, table) in tables.iter().enumerate() {
        let key = distribution_column(table).map(|column| [column]);
        if let Some(key) = &key {
            note_citus_key(script, table, key);
        }
        create_table(script, &CITUS, table, key.as_ref().map(|key| key.as_slice()), "");
        let name = quote_literal(&quote_table(&table.name));
        let call = match (&table.placement, key) {
            (Placement::Local, _) => continue,
            (Placement::Replicated, _) => format!("create_reference_table({name})"),
            (_, None) => format!("create_distributed_table({name}, NULL)"),
            (placement, Some([column])) => {
                let shards = match tables[..position]
                    .iter()
                    .find(|earlier| citus_group(earlier) == citus_group(table))
                {
                    Some(leader) => format!("colocate_with => {}", quote_literal(&quote_table(&leader.name))),
                    None if table.stands_apart => {
                        format!("colocate_with => 'none', shard_count => {}", placement.shard_count())
                    }
                    None => format!("shard_count => {}", placement.shard_count()),
                };
                format!(
                    "create_distributed_table({name}, {}, {shards})",
                    quote_literal(&table.columns[column].name)
                )
            }
        };
        script.statement(&format!("SELECT {call}"));
    }
    for table in tables {
        for key in &table.foreign_keys {
            let definition = CITUS.foreign_key(table, key);
            if tables.iter().any(|parent| parent.name == key.parent && citus_enforces(table, key, parent)) {
                script.statement(&format!("ALTER TABLE {} ADD {definition}", quote_table(&table.name)));
            } else {
                script
                    .note(&table.name, &format!("{definition} may lead to another node, so it is left out"));
            }
        }
    }
}

fn note_citus_key(script: &mut Export, table: &Table, key: &[usize]) {
    let column = table.column_list(key);
    match table.placement.key() {
        [] => {
            script.note(&table.name, &format!("Citus cannot deal rows out in turn, so it hashes ({column})"))
        }
        [_] => CITUS.note_hashing(script, table, key),
        whole => {
            let text = format!(
                "Citus distributes by one column, so it hashes ({column}) rather than ({})",
                table.column_list(whole)
            );
            script.note(&table.name, &text);
        }
    }
}

fn citus_enforces(child: &Table, key: &ForeignKey, parent: &Table) -> bool {
    match (distribution_column(child), distribution_column(parent)) {
        (Some(from), Some(to)) => citus_group(child) == citus_group(parent) && key.pairs(parent, (from, to)),
        (_, None) => {
            parent.placement == Placement::Replicated
                || (parent.placement == Placement::Local && child.placement.map().is_none())
        }
        (None, Some(_)) => false,
    }
}
