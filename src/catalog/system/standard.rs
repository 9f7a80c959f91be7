//! Teradata's DBC views, and the part of the information schema that lists tables and columns.

use super::{Listing, number, text};
use crate::catalog::{Table, split_name};
use crate::database::Database;
use crate::types::Value;

pub(super) fn view(database: &Database, schema: &str, name: &str) -> Option<Listing> {
    Some(match (schema, name) {
        ("dbc", "tablesizev" | "tablesize") => table_sizes(database),
        ("dbc", "indicesv" | "indices") => indices(database),
        ("dbc", "tablesv" | "tables") => {
            Listing::new(["databasename", "tablename", "tablekind"], relations(database, "T", "V"))
        }
        ("information_schema", "tables") => Listing::new(
            ["table_schema", "table_name", "table_type"],
            relations(database, "BASE TABLE", "VIEW"),
        ),
        ("information_schema", "columns") => columns(database),
        _ => return None,
    })
}

fn name_parts(name: &str) -> [Value; 2] {
    <[&str; 2]>::from(split_name(name)).map(text)
}

fn relations(database: &Database, table_kind: &str, view_kind: &str) -> Vec<[Value; 3]> {
    let tables = database.catalog.tables().map(|table| (&table.name, table_kind));
    let all = tables.chain(database.catalog.views().map(|view| (&view.name, view_kind)));
    all.map(|(name, kind)| (name_parts(name), kind))
        .map(|([schema, name], kind)| [schema, name, text(kind)])
        .collect()
}

/// As in Teradata, a table's size on an AMP includes its secondary indexes there.
fn table_sizes(database: &Database) -> Listing {
    let bytes = |table: &Table| database.by_node(table, |shard| database.storage.shard_bytes(table, shard));
    let rows = database.catalog.tables().flat_map(|table| {
        let indexes: Vec<_> = table.global_indexes.iter().flat_map(|index| bytes(&index.table)).collect();
        bytes(table).into_iter().map(move |(node, own)| {
            let total =
                own + indexes.iter().filter(|(at, _)| *at == node).map(|(_, bytes)| bytes).sum::<u64>();
            let [schema, name] = name_parts(&table.name);
            [number(node), schema, name, Value::Float(total as f64), Value::Float(total as f64)]
        })
    });
    Listing::new(["vproc:int", "databasename", "tablename", "currentperm:float", "peakperm:float"], rows)
}

/// The primary index is number 1, and the secondary ones count in fours.
fn indices(database: &Database) -> Listing {
    let mut rows = Vec::new();
    for table in database.catalog.tables() {
        let key = table.placement.key();
        let primary = (key, table.unique_keys.iter().any(|unique| unique.columns == key));
        let unique = table
            .unique_keys
            .iter()
            .filter(|unique| {
                unique.columns != key
                    && table.global_indexes.iter().all(|index| index.table.name != unique.name)
            })
            .map(|unique| (&*unique.columns, true));
        let global =
            table.global_indexes.iter().map(|index| (&index.columns[..index.key_length], index.unique));
        let local = table.indexes.iter().map(|index| (&*index.columns, false));
        for (nth, (columns, unique)) in
            [primary].into_iter().chain(unique).chain(global).chain(local).enumerate()
        {
            for (position, column) in table.column_names(columns).into_iter().enumerate() {
                let [schema, name] = name_parts(&table.name);
                let (kind, flag) = (if nth == 0 { "P" } else { "S" }, if unique { "Y" } else { "N" });
                rows.push([
                    schema,
                    name,
                    number((nth * 4).max(1)),
                    text(kind),
                    text(flag),
                    text(column),
                    number(position + 1),
                ]);
            }
        }
    }
    let columns = [
        "databasename",
        "tablename",
        "indexnumber:int",
        "indextype",
        "uniqueflag",
        "columnname",
        "columnposition:int",
    ];
    Listing::new(columns, rows)
}

fn columns(database: &Database) -> Listing {
    let rows = database.catalog.tables().flat_map(|table| {
        table.columns.iter().enumerate().map(|(at, column)| {
            let [schema, name] = name_parts(&table.name);
            let nullable = if column.not_null { "NO" } else { "YES" };
            [schema, name, text(&column.name), number(at + 1), text(column.ty.to_string()), text(nullable)]
        })
    });
    Listing::new(
        ["table_schema", "table_name", "column_name", "ordinal_position:int", "data_type", "is_nullable"],
        rows,
    )
}
