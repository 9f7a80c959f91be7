//! Runs the statements that define, set or show something.
//!
//! They work on the statement's own copy of the database, so one that fails halfway leaves nothing behind.

mod alter;
mod attributes;
mod auto;
pub mod balance;
mod character_sets;
mod columns;
mod commands;
mod computed_keys;
mod constraints;
mod create;
mod domains;
pub mod draft;
mod drop;
mod dropped_columns;
mod enum_labels;
mod foreign_keys;
mod indexes;
mod inheritance;
mod join_indexes;
mod like;
mod mysql_indexes;
mod objects;
mod own_commands;
mod partitions;
mod placement;
mod scale_out;
mod set;
pub mod shards;
mod show;
pub mod topology;
pub mod tpcc;
mod tpch;
mod triggers;
mod using_index;
mod variables;
mod views;

pub use attributes::empty_temporary_tables;
pub use own_commands::COMMANDS;
pub use set::end_local_settings;

use crate::base::column::Batch;
use crate::base::error::{Error, Result};
use crate::base::expr::typing::{self, Coercion};
use crate::base::expr::{FieldFactory, evaluate_constant};
use crate::base::types::{DataType, Value};
use crate::planner::bind::Binder;
use crate::run::execution::Execution;
use crate::run::write::{self, WritePlanner};
use crate::sql::{self, Ddl, Statement};
use crate::store::database::views::Listing;
use sqlparser::ast;

/// What such a statement returns. Its notices go to the [`Execution`].
#[derive(Default)]
pub struct DdlOutcome {
    /// Such as `CREATE TABLE`. It is `SKIP` for what a dump holds and the engine has no use for.
    pub command: &'static str,
    /// The columns' names, and the rows.
    pub rows: Option<(Vec<String>, Batch)>,
    pub affected: Option<u64>,
}

impl DdlOutcome {
    fn done(command: &'static str) -> Self {
        Self { command, ..Self::default() }
    }

    fn listing(command: &'static str, listing: Listing) -> Self {
        Self { rows: Some((listing.columns, listing.rows)), ..Self::done(command) }
    }

    fn skipped(execution: &mut Execution, what: &str) -> Self {
        execution.notices.push(format!("skipped {what}"));
        Self::done("SKIP")
    }
}

pub async fn execute(ddl: &Ddl, execution: &mut Execution) -> Result<DdlOutcome> {
    execution.shared_object = objects::shared_object(ddl, &execution.database);
    match ddl {
        Ddl::CreateTable(definition) => create::table(execution, definition).await,
        Ddl::AlterTable { command, table, if_exists, only, alterations } => {
            alter::table(execution, command, table, (*if_exists, *only), alterations).await
        }
        Ddl::CreatePartition { name, existing, parent, bound, by, has_elements } => {
            execution
                .notices
                .extend(has_elements.then(|| partitions::postgres::only_those_of_its_table(name)));
            Box::pin(partitions::postgres::create(execution, (name, *existing), parent, bound, by.as_ref()))
                .await
        }
        Ddl::AttachPartition { table, parent, bound } => {
            Box::pin(partitions::postgres::attach(execution, table, parent, bound)).await
        }
        Ddl::AlterPartitions(statement) => {
            Box::pin(partitions::alter(execution, statement)).await.map_err(|error| error.at(statement.span))
        }
        Ddl::RenameIndex { name, new_name } => using_index::rename(execution, name, new_name).await,
        Ddl::TableGroup(change) => Box::pin(auto::groups::change(execution, change)).await,
        Ddl::CreateAutoDatabase { name, partitions_tables } => {
            execution.database.catalog.create_auto_database(name.clone(), *partitions_tables);
            Ok(DdlOutcome::done("CREATE DATABASE"))
        }
        Ddl::MoveShard { table, shard, node } => shards::move_by_index(execution, table, *shard, *node).await,
        Ddl::Isolate { table, key } => shards::isolate_key(execution, table, key).await,
        Ddl::CreateSchema => Ok(DdlOutcome::done("CREATE SCHEMA")),
        Ddl::CreateView { name, columns, query, existing, materialized } => {
            views::create_view(execution, name, columns, query, *existing, *materialized)
        }
        Ddl::CreateJoinIndex { index, has_more } => join_indexes::create(execution, index, *has_more).await,
        Ddl::DropJoinIndex { command, name } => join_indexes::drop(execution, command, name).await,
        Ddl::DefaultDatabase(_) if execution.database.settings.keeps_first_release() => {
            Ok(DdlOutcome::skipped(execution, "DATABASE"))
        }
        Ddl::DefaultDatabase(name) => {
            execution.database.settings.search_path = [name.clone()].into();
            Ok(DdlOutcome::done("DATABASE"))
        }
        Ddl::CreateSequence { name, existing, options } => {
            objects::create_sequence(execution, name, *existing, options)
        }
        Ddl::AlterSequence { name, options } => objects::alter_sequence(execution, name, options),
        Ddl::CreateEnum { name, labels } => objects::create_enum(execution, name, labels),
        Ddl::AddEnumLabel { name, label, existing, neighbour } => {
            let added =
                Box::pin(enum_labels::add(execution, name, (label, *existing), neighbour.as_ref())).await;
            added.map(|()| DdlOutcome::done("ALTER TYPE")).map_err(|error| error.at(name.span))
        }
        Ddl::CreateDomain { name, definition } => domains::create(execution, name, definition),
        Ddl::AlterDomain { name, alteration } => domains::alter(execution, name, alteration).await,
        Ddl::CreateRoutine { kind, name, body } => {
            Ok(objects::skip_routine(execution, kind, name, body.as_deref()))
        }
        Ddl::Trigger { name, table, sql } => {
            triggers::change(execution, name, table.as_ref(), sql.as_deref())
        }
        Ddl::Drop { kind, names, if_exists, cascade } => {
            drop::objects(execution, *kind, names, *if_exists, *cascade).await
        }
        Ddl::Truncate { tables, restart_identity, cascade } => {
            drop::truncate(execution, tables, *restart_identity, *cascade).await
        }
        Ddl::Analyze(tables) => objects::analyze(execution, tables),
        Ddl::Set { name, value, local, span } => {
            set::set_for(execution, name, value.as_deref(), *local).await.map_err(|error| error.at(*span))
        }
        Ddl::ResetAll => set::reset_all(execution),
        Ddl::Show(what) => {
            show::show(&execution.database, what).map(|listing| DdlOutcome::listing("SHOW", listing))
        }
        Ddl::Call { calls, source } => commands::call(execution, calls, source).await,
        Ddl::CallThenQuery { call, query } => {
            Box::pin(commands::call_then_query(execution, call, query)).await
        }
        Ddl::SetVariables { variables, values } => variables::set(execution, variables, values).await,
        Ddl::Use(_) if execution.database.settings.keeps_first_release() => {
            Ok(DdlOutcome::skipped(execution, "USE"))
        }
        Ddl::Use(name) => {
            execution.database.use_database(name);
            Ok(DdlOutcome::done("USE"))
        }
        Ddl::Skip(what) => Ok(DdlOutcome::skipped(execution, what)),
    }
}

/// Runs a definition, an INSERT or a DELETE that the engine wrote itself, as a part of this statement.
pub async fn run_text(execution: &mut Execution, text: &str) -> Result<()> {
    let fields = FieldFactory::default();
    let mut planner = WritePlanner::new(execution, &fields, &[], &[]);
    let plan = match sql::parse_text(text)? {
        Statement::Ddl(ddl) => return Box::pin(execute(&ddl, execution)).await.map(|_| ()),
        Statement::Insert(insert) => planner.insert(&insert, None)?,
        Statement::Delete(delete) => planner.delete(&delete, None)?,
        _ => return Err(Error::internal(format!("cannot run {text}"))),
    };
    write::run(&plan, execution).await.map(|_| ())
}

/// The value of an expression that reads no table, converted as for a column of type `ty`.
fn constant(execution: &Execution, expr: &ast::Expr, ty: DataType) -> Result<Value> {
    let bound = binder(execution, &FieldFactory::default()).scalar(expr, &[])?;
    evaluate_constant(&typing::cast(bound, ty.unconstrained(), Coercion::Assignment)?, &execution.context)
}

fn binder<'a>(execution: &'a Execution, fields: &'a FieldFactory) -> Binder<'a> {
    Binder::new(&execution.database, fields, &execution.context, &execution.parameters)
}
