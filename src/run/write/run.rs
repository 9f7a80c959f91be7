//! Runs INSERT: makes whole rows of what it is given.

use super::apply::{Effects, Form, ShardChange, apply};
use super::conflict::{QueriedValues, resolve, stored_conflicts};
use super::plan::{Insert, InsertSource, RowFate, SelectMethod, Term, WriteAction, WritePlan};
use super::route::{RowsInTransit, home, shards_of, split};
use super::rules::{RowRules, first_null};
use super::writer::{Writer, Written};
use crate::base::column::{BATCH_ROWS, Batch, Column};
use crate::base::error::{Error, Result};
use crate::base::types::{DataType, Value};
use crate::run::execution::{Execution, VisitKind};
use crate::run::executor::QueryOutput;
use crate::sql::definition::SequenceUse;
use crate::sql::split_name;
use crate::store::catalog::{ColumnDefault, Table};
use crate::store::shard::locate;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub fn rows_added(effects: &Effects) -> u64 {
    effects.values().map(|effect| effect.added as u64).sum()
}

pub async fn run_insert(
    plan: &WritePlan,
    insert: &Insert,
    execution: &mut Execution,
    writer: &mut Writer,
) -> Result<Written> {
    let (rules, coordinator) = (&plan.rules, execution.database.catalog.coordinator());
    let (parcels, mut memory, arrival) = match &insert.source {
        InsertSource::Values(rows) => {
            let batches =
                rows.chunks(BATCH_ROWS).map(|rows| value_rows(execution, rules, &insert.columns, rows));
            let parcels = batches
                .map(|rows| Ok(RowsInTransit::from_node(rows?, coordinator)))
                .collect::<Result<Vec<_>>>()?;
            let mut memory = execution.context.runtime.reservation();
            memory.grow(parcels.iter().map(|parcel| parcel.rows.bytes()).sum())?;
            (parcels, memory, Arrival::Values)
        }
        InsertSource::Query { plan, placed } => {
            let QueryOutput { partitions, memory } = writer.read(plan, execution).await?;
            let parcels = partitions.into_iter().enumerate().flat_map(|(shard, batches)| {
                let parcel = move |rows| {
                    if *placed {
                        RowsInTransit::in_shard(rows, shard)
                    } else {
                        RowsInTransit::from_node(rows, coordinator)
                    }
                };
                batches.into_iter().map(parcel)
            });
            (parcels.collect(), memory, Arrival::Bulk)
        }
    };
    let mut added = Vec::with_capacity(parcels.len());
    for parcel in parcels {
        execution.context.runtime.checkpoint(parcel.rows.rows).await?;
        let given = parcel.rows.bytes();
        let parcel = admit(execution, rules, &insert.columns, parcel, arrival)?;
        memory.grow(parcel.rows.bytes().saturating_sub(given))?;
        added.push(parcel);
    }
    match plan.action.select_method() {
        Some(SelectMethod::Pushdown) => {}
        Some(SelectMethod::Coordinator) => note_visit(execution, &rules.table, VisitKind::Load, &added)?,
        None => note_visit(execution, &rules.table, VisitKind::Values, &added)?,
        _ => note_visit(execution, &rules.table, VisitKind::Write, &added)?,
    }
    let form = if arrival == Arrival::Values { Form::Values } else { Form::Bulk };
    let (change, affected) = match &insert.conflict {
        Some(conflict) => {
            let mut queried = None;
            if let Some(query) = plan.action.upsert_query() {
                let conflicts = stored_conflicts(execution, &rules.table, conflict, &added).await?;
                memory.grow(conflicts.iter().map(|parcel| parcel.rows.bytes()).sum())?;
                let stored = rules.table.columns.iter().map(|column| column.name.clone());
                let proposed = stored.clone().map(|name| format!("excluded.{name}"));
                let names = std::iter::once("conflict".into()).chain(stored).chain(proposed).collect();
                let rows = writer.read_over(query, plan, names, conflicts, execution).await?;
                queried = Some(QueriedValues::new(Batch::concat(rows)));
            }
            let (change, count) =
                resolve(execution, rules, conflict, added, queried, writer.before_earlier_writes()).await?;
            (change, Some(count))
        }
        None => (ShardChange { added, ..ShardChange::default() }, None),
    };
    let returned = returned_rows(plan, &change, execution)?;
    let effects =
        apply(execution, &rules.table, ShardChange { form, ..change }, &mut writer.aftermath).await?;
    Ok(Written { affected: affected.unwrap_or_else(|| rows_added(&effects)), returned })
}

/// What RETURNING reads of the rows that `change` is about to store.
fn returned_rows(
    plan: &WritePlan,
    change: &ShardChange,
    execution: &Execution,
) -> Result<Vec<RowsInTransit>> {
    if plan.returning.as_ref().is_none_or(|returning| returning.versions.is_empty()) {
        return Ok(change
            .added
            .iter()
            .filter_map(|parcel| plan.returned_rows(parcel, &[], RowFate::Inserted))
            .collect());
    }
    let origins: BTreeMap<_, _> =
        change.successors.iter().map(|&(locator, place)| (place, locator)).collect();
    let (table, mut places, mut returned) = (plan.table(), 0.., Vec::new());
    for parcel in &change.added {
        let mut old: Vec<_> = table.columns.iter().map(|column| Column::empty(column.ty)).collect();
        let mut marks = Column::empty(DataType::BigInt);
        for place in places.by_ref().take(parcel.rows.rows) {
            let stored = match origins.get(&place).map(|&locator| locate(locator)) {
                Some((shard, id)) => execution.database.storage.store(table, shard)?.row(id),
                None => None,
            };
            for (at, values) in old.iter_mut().enumerate() {
                values.push(&stored.map_or(Value::Null, |(rows, row)| rows.columns[at].value(row)));
            }
            marks.push(&stored.map_or(Value::Null, |_| Value::Int(1)));
        }
        let old = Batch::new(old.into_iter().chain([marks]), parcel.rows.rows);
        returned.extend(plan.returned_rows(parcel, &[], RowFate::Updated(&old)));
    }
    Ok(returned)
}

/// Notes the shards that `parcels` go to, even those that will then skip their rows as duplicates.
pub fn note_visit(
    execution: &mut Execution,
    table: &Arc<Table>,
    kind: VisitKind,
    parcels: &[RowsInTransit],
) -> Result<()> {
    let mut shards = BTreeSet::new();
    for parcel in parcels.iter().filter(|parcel| execution.notes_visits() && parcel.rows.rows > 0) {
        match parcel.shard {
            _ if shards.len() == table.placement.shard_count() => break,
            Some(shard) => _ = shards.insert(shard),
            None => shards.extend(shards_of(table, &parcel.rows, 0)?.into_iter().map(|shard| shard as usize)),
        }
    }
    execution.visit(table, kind, &Vec::from_iter(shards));
    Ok(())
}

/// The whole rows of an INSERT's VALUES, by shard. Nothing is written, but sequences are drawn from.
pub fn preview(plan: &WritePlan, execution: &mut Execution) -> Result<Vec<(usize, Batch)>> {
    let WriteAction::Insert(Insert { source: InsertSource::Values(rows), columns, .. }) = &plan.action else {
        return Ok(Vec::new());
    };
    let given = RowsInTransit::in_shard(value_rows(execution, &plan.rules, columns, rows)?, 0);
    let rows = admit(execution, &plan.rules, columns, given, Arrival::Values)?.rows;
    let turn = execution.database.storage.table_rows(plan.table());
    Ok(split(&rows, &shards_of(plan.table(), &rows, turn)?))
}

/// The columns that VALUES gives.
fn value_rows(
    execution: &mut Execution,
    rules: &RowRules,
    columns: &[usize],
    rows: &[Vec<Term>],
) -> Result<Batch> {
    let definitions = &rules.table.columns;
    let mut values: Vec<_> = columns.iter().map(|&column| Column::empty(definitions[column].ty)).collect();
    let one_row = Batch::new([], 1);
    for row in rows {
        for ((values, &column), term) in values.iter_mut().zip(columns).zip(row) {
            match (term, &definitions[column].default) {
                (Term::Expr(expr), _) if let Some(value) = expr.as_literal() => values.push(value),
                // It is drawn later, in its turn among the values that are given.
                (Term::Default, Some(ColumnDefault::Sequence { kind: SequenceUse::AutoIncrement, .. })) => {
                    values.push(&Value::Null);
                }
                _ => values.push(&rules.values(execution, (column, term), &[], &one_row)?.value(0)),
            }
        }
    }
    Ok(Batch::new(values, rows.len()))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    Values,
    Bulk,
    /// They were in the table before it got its key.
    Stored,
}

/// Makes whole, valid rows of a parcel that has only the table's `columns`.
pub fn admit(
    execution: &mut Execution,
    rules: &RowRules,
    columns: &[usize],
    mut parcel: RowsInTransit,
    arrival: Arrival,
) -> Result<RowsInTransit> {
    let table = &rules.table;
    if rules.auto_increment(execution, columns, &mut parcel.rows)?
        && let Some(shard) = parcel.shard.take()
    {
        // The rows were routed before they had their keys.
        parcel.from = home(execution, table, shard);
    }
    parcel.rows = rules.complete(execution, columns, &parcel.rows)?;
    refuse_null_key(execution, table, columns, &parcel.rows, arrival)?;
    rules.validate(&parcel.rows, &execution.context)?;
    Ok(parcel)
}

pub fn refuse_null_key(
    execution: &Execution,
    table: &Table,
    given: &[usize],
    rows: &Batch,
    arrival: Arrival,
) -> Result<()> {
    let Some(messages) = &execution.database.settings.profile.writes.null_key else { return Ok(()) };
    let Some(&column) =
        table.placement.key().iter().find(|&&column| first_null(&rows.columns[column]).is_some())
    else {
        return Ok(());
    };
    let message = match arrival {
        Arrival::Values if given.contains(&column) => messages.in_values.into(),
        Arrival::Values => messages.omitted.into(),
        Arrival::Bulk => messages.in_bulk.into(),
        Arrival::Stored => {
            let (schema, name) = split_name(&table.name);
            format!("the partition column of table {schema}.{name} cannot be NULL")
        }
    };
    let name = &table.columns[column].name;
    Err(Error::null_value_not_allowed(message)
        .with_hint(format!("A row's shard follows from \"{name}\", so give every row a value for it.")))
}
