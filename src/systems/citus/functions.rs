//! Citus's functions that tell where rows are and how large they are, and PostgreSQL's that they rest on.

use super::commands::rebalance;
use super::remote_commands::{RemoteCommand, by_node, by_placement, by_shard, by_worker};
use crate::base::column::Column;
use crate::base::error::{Error, Result};
use crate::base::expr::{EvalContext, Expr, evaluate_constant};
use crate::base::types::{DataType, Value};
use crate::run::execution::Arguments;
use crate::sql::{parse_name, qualified_name};
use crate::store::catalog::{Placement, Table};
use crate::store::database::Database;
use crate::store::database::functions::{as_hashed, as_snapshot, external_call, integers_like};
use crate::store::database::views::{Listing, number, text};
use crate::store::router::postgres;
use std::collections::BTreeMap;

const PLAN_PARAMETERS: [&str; 7] = [
    "relation",
    "threshold",
    "max_shard_moves",
    "excluded_shard_list",
    "drain_only",
    "rebalance_strategy",
    "improvement_threshold",
];

pub const NAMED_PARAMETERS: &[(&str, &[&str])] = &[("get_rebalance_table_shards_plan", &PLAN_PARAMETERS)];

pub fn function(database: &Database, name: &str, arguments: &[Expr]) -> Option<Result<Expr>> {
    let takes = match (name, arguments) {
        ("get_shard_id_for_distribution_column", _) => {
            return Some(database.shard_call(name, arguments, Table::shard_id));
        }
        ("citus_table_size" | "citus_relation_size" | "citus_total_relation_size", [table] | [table, _])
        | ("pg_table_size" | "pg_relation_size" | "pg_total_relation_size", [table]) => {
            return Some(size_call(database, name, table));
        }
        ("citus_is_coordinator", []) => return Some(Ok(Expr::boolean(true))),
        ("citus_version", []) => return Some(Ok(Expr::text("Citus 13.2.2, as Shardlab imitates it"))),
        // Our `partkey` is the column's name already.
        ("column_to_column_name", [_, key]) => return Some(Ok(key.clone())),
        ("hashtextextended", [text, seed]) => return Some(long_hash_call(name, text, seed)),
        ("worker_hash", [_]) => None,
        ("hashint2" | "hashint4", [_]) => Some(DataType::Int),
        ("hashint8", [_]) => Some(DataType::BigInt),
        ("hashtext", [_]) => Some(DataType::Text),
        _ => return None,
    };
    Some(as_hashed(database, arguments).and_then(|key| {
        external_call(name, &key, takes, DataType::Int, |keys, rows| {
            Ok(integers_like(&keys[0], postgres::tokens(keys, rows)))
        })
    }))
}

/// Applications make the keys of advisory locks with it.
fn long_hash_call(function: &str, text: &Expr, seed: &Expr) -> Result<Expr> {
    if seed.as_literal() != Some(&Value::Int(0)) {
        return Err(Error::unsupported(format!("{function} with a seed other than 0")));
    }
    external_call(
        function,
        std::slice::from_ref(text),
        Some(DataType::Text),
        DataType::BigInt,
        |texts, rows| {
            let hash = |row| match texts[0].value(row) {
                Value::Text(text) => Value::Int(postgres::long_hash(&text) as i64),
                _ => Value::Null,
            };
            Ok(Column::from_values(DataType::BigInt, &(0..rows).map(hash).collect::<Vec<_>>()))
        },
    )
}

/// The bytes that the engine stores. Citus's functions add up all copies of a table's shards. PostgreSQL's know a
/// local table or a single shard, and see nothing of a distributed table.
fn size_call(database: &Database, function: &str, table: &Expr) -> Result<Expr> {
    let (is_of_cluster, storage) = (function.starts_with("citus_"), &database.storage);
    let bytes = |table: &Table, shard| match function.contains("total") {
        true => storage.shard_bytes(table, shard),
        false => storage.shard_row_bytes(table, shard),
    };
    let mut sizes = BTreeMap::new();
    for table in database.stored_tables() {
        let is_local = table.placement == Placement::Local;
        let total: u64 = database.copies(table).map(|copy| bytes(table, copy.shard)).sum();
        let size = match (is_of_cluster, is_local) {
            (true, true) => None,
            (false, false) => Some(0),
            _ => Some(total),
        };
        sizes.insert(table.name.clone(), size);
        if !is_of_cluster && !is_local {
            let shards = 0..table.placement.shard_count();
            sizes.extend(shards.map(|shard| (table.shard_name(shard), Some(bytes(table, shard)))));
        }
    }
    let schemas = database.settings.search_path.clone();
    let size_of = move |name: &str| {
        let parsed = parse_name(name);
        let searched = parsed.schema.iter().chain(schemas.iter().filter(|_| parsed.schema.is_none()));
        let mut names = searched.map(|schema| qualified_name(schema, &parsed.name));
        match names.find_map(|name| sizes.get(&name)).or_else(|| sizes.get(name)) {
            Some(Some(bytes)) => Ok(number(*bytes)),
            Some(None) => Err(Error::invalid_table_definition(format!(
                "cannot calculate the size because relation '{name}' is not distributed"
            ))
            .with_hint("Use pg_total_relation_size for a local table.")),
            None => Err(Error::undefined_table(format!("relation \"{name}\" does not exist"))),
        }
    };
    let call = external_call(
        function,
        std::slice::from_ref(table),
        Some(DataType::Text),
        DataType::BigInt,
        move |names, rows| {
            let size = |row| {
                if let Value::Text(name) = names[0].value(row) { size_of(&name) } else { Ok(Value::Null) }
            };
            Ok(Column::from_values(DataType::BigInt, &(0..rows).map(size).collect::<Result<Vec<_>>>()?))
        },
    );
    call.map(as_snapshot)
}

pub fn table_function(
    database: &Database,
    context: &EvalContext,
    name: &str,
    arguments: &[Expr],
) -> Option<Result<Listing>> {
    Some(Ok(match (name, arguments) {
        ("citus_get_active_worker_nodes" | "master_get_active_worker_nodes", []) => {
            let workers = database.catalog.nodes().iter().map(|node| [text(&node.host), number(node.port)]);
            Listing::new(["node_name", "node_port:bigint"], workers)
        }
        ("citus_shard_sizes", []) => {
            let tables = database.stored_tables().filter(|table| table.placement != Placement::Local);
            let rows = tables.flat_map(|table| database.copies(table)).map(|copy| {
                [
                    number(copy.table.shard_id(copy.shard)),
                    number(database.storage.shard_bytes(copy.table, copy.shard)),
                ]
            });
            Listing::new(["shard_id:int", "size:bigint"], rows)
        }
        // A rebalance has ended by the time that the call which starts it returns.
        ("citus_rebalance_status", _) => {
            Listing::new(["job_id:bigint", "state", "job_type", "description"], [])
        }
        _ => return computed_function(database, context, name, arguments),
    }))
}

/// The functions in FROM whose arguments have to be worked out first.
fn computed_function(
    database: &Database,
    context: &EvalContext,
    name: &str,
    arguments: &[Expr],
) -> Option<Result<Listing>> {
    let as_text = |argument: &Expr| {
        if !argument.columns().is_empty() {
            return Err(Error::unsupported(format!("a column as an argument of {name}")));
        }
        evaluate_constant(argument, context)
            .map(|value| (!value.is_null()).then(|| value.to_text(argument.ty)))
    };
    let send = |command: &Expr, to: &dyn Fn(&RemoteCommand) -> Result<Listing>| {
        to(&RemoteCommand::new(database, context, &as_text(command)?.unwrap_or_default())?)
    };
    Some(match (name, arguments) {
        ("run_command_on_shards" | "run_command_on_placements", [table, command] | [table, command, _]) => {
            send(command, &|command| {
                let table = database.table_argument(name, table)?;
                let answers = command.on_shards(&table)?;
                Ok(if name.ends_with("shards") {
                    by_shard(&table, &answers)
                } else {
                    by_placement(database, &table, &answers)
                })
            })
        }
        ("run_command_on_workers", [command] | [command, _]) => {
            send(command, &|command| Ok(by_worker(database, &command.on_any_node()?)))
        }
        ("run_command_on_all_nodes", [command, ..]) => {
            send(command, &|command| Ok(by_node(database, &command.on_any_node()?)))
        }
        ("get_rebalance_table_shards_plan", _) if arguments.len() <= PLAN_PARAMETERS.len() => {
            let named = |(name, argument)| {
                as_text(argument).map(|value| value.map(|value| (name, value))).transpose()
            };
            let given = PLAN_PARAMETERS.into_iter().zip(arguments).filter_map(named).collect::<Result<_>>();
            given.and_then(|given| rebalance_plan(database, &Arguments(given)))
        }
        _ => return None,
    })
}

/// A row for each table that a move takes a shard of.
fn rebalance_plan(database: &Database, arguments: &Arguments) -> Result<Listing> {
    let (mut rows, nodes) = (Vec::new(), database.catalog.nodes());
    for step in rebalance::plan(database, arguments)? {
        let [from, to] = [step.from, step.to].map(|node| &nodes[node]);
        for table in database.stored_tables().filter(|table| table.colocation_group == step.group) {
            let (id, bytes) = (table.shard_id(step.shard), database.storage.shard_bytes(table, step.shard));
            rows.push([
                text(&table.name),
                number(id),
                number(bytes),
                text(&from.host),
                number(from.port),
                text(&to.host),
                number(to.port),
            ]);
        }
    }
    let columns = [
        "table_name",
        "shardid:bigint",
        "shard_size:bigint",
        "sourcename",
        "sourceport:int",
        "targetname",
        "targetport:int",
    ];
    Ok(Listing::new(columns, rows))
}
