//! Runs UPDATE and DELETE: the query finds the rows, and each is then fetched from its shard.

use super::apply::{Form, MAX_GLUESQL_ROWS, ShardChange, apply};
use super::conflict::update_unless_taken;
use super::plan::{Modify, RowFate, Term, WritePlan};
use super::route::{RowsInTransit, home};
use super::rules::RowRules;
use super::shard_statements::{ShardWork, record};
use super::writer::{Writer, Written};
use crate::base::column::Batch;
use crate::base::error::{Error, Result};
use crate::base::runtime::Reservation;
use crate::base::types::Value;
use crate::run::execution::Execution;
use crate::run::executor::QueryOutput;
use crate::store::catalog::Table;
use crate::store::shard::{by_shard, locate};
use crate::trace::Strategy;

pub async fn run_modify(
    plan: &WritePlan,
    modify: &Modify,
    execution: &mut Execution,
    writer: &mut Writer,
) -> Result<Written> {
    let table = plan.table();
    let QueryOutput { partitions, mut memory } = writer.read(&modify.query, execution).await?;
    memory.grow(partitions.iter().flatten().map(Batch::bytes).sum())?;
    let found = Batch::concat(partitions.into_iter().flatten());
    let mut targets = targets(&found, 0..found.rows as u32);
    // A join may find a row several times; as in PostgreSQL, one of its matches counts.
    targets.dedup_by_key(|(locator, _)| *locator);
    let settings = &execution.database.settings;
    if let Some(message) =
        settings.profile.writes.ambiguous_update.filter(|_| !modify.deletes && targets.len() < found.rows)
    {
        let refusal = Error::cardinality_violation(message)
            .with_hint("Group the other table by the columns of the join.");
        execution.notices.push(settings.refuse_since_first_release(refusal)?);
    }
    targets.retain(|&(locator, _)| execution.database.storage.holds(table, locator));
    let (removed, positions): (Vec<_>, Vec<_>) = targets.into_iter().unzip();

    let (mut parcels, mut returned) = (Vec::new(), Vec::new());
    if !modify.deletes || plan.returning.is_some() {
        parcels = stored_parcels(execution, table, &removed, modify.relocates, &mut memory).await?;
    }
    let mut positions = positions.as_slice();
    for parcel in &mut parcels {
        execution.context.runtime.checkpoint(parcel.rows.rows).await?;
        let own;
        (own, positions) = positions.split_at(parcel.rows.rows);
        let mut values = found.take(own);
        let carried = values.columns.split_off(1 + modify.computed.len());
        let old = parcel.rows.clone();
        if !modify.deletes {
            for (&column, values) in modify.computed.iter().zip(&values.columns[1..]) {
                parcel.rows.columns[column] = values.clone();
            }
            parcel.rows =
                revised(execution, &plan.rules, parcel.rows.clone(), &modify.computed, &modify.drawn)?;
            execution.rows_unchanged +=
                plan.rules.stamp(&old, &mut parcel.rows, &modify.assigned(), &execution.context)? as u64;
        }
        let fate = if modify.deletes { RowFate::Deleted } else { RowFate::Updated(&old) };
        returned.extend(plan.returned_rows(parcel, &carried, fate));
    }

    let form = form_of(plan, removed.len());
    if form == Form::Pushed {
        let work = ShardWork::Pushed { deletes: modify.deletes, clauses: &modify.clauses };
        let before = |shard| removed.partition_point(|&locator| locate(locator).0 < shard);
        let mut shards = modify.shards_scanned();
        if shards.is_empty() {
            // An index has led to the rows.
            shards.extend(by_shard(&removed).map(|(shard, _)| shard));
        }
        for shard in shards {
            record(execution, table, shard, before(shard + 1) - before(shard), &work);
        }
    }
    let change = match plan.assigned() {
        assigned if modify.skips_duplicates => {
            ShardChange { assigned, ..update_unless_taken(execution, table, &removed, parcels).await? }
        }
        Some(assigned) => ShardChange::update(removed, parcels, assigned),
        None => ShardChange { removed, ..ShardChange::default() },
    };
    let affected = change.removed.len() as u64;
    apply(execution, table, ShardChange { form, ..change }, &mut writer.aftermath).await?;
    Ok(Written { affected, returned })
}

/// How the shards are told of a change to `rows` rows that a query has found.
pub fn form_of(plan: &WritePlan, rows: usize) -> Form {
    match plan.choice.strategy {
        Strategy::Logical if rows <= MAX_GLUESQL_ROWS => Form::Values,
        Strategy::Logical => Form::Rewrite,
        _ => Form::Pushed,
    }
}

/// The locator in the first column of each of the given rows of `found`, with that row, by ascending locator.
pub fn targets(found: &Batch, rows: impl Iterator<Item = u32>) -> Vec<(i64, u32)> {
    let target = |row: u32| match found.columns[0].value(row as usize) {
        Value::Int(locator) => Some((locator, row)),
        _ => None,
    };
    let mut targets: Vec<_> = rows.filter_map(target).collect();
    targets.sort_unstable();
    targets
}

/// The rows at `locators`, in their order. With `relocates` they will be routed anew.
pub async fn stored_parcels(
    execution: &Execution,
    table: &Table,
    locators: &[i64],
    relocates: bool,
    memory: &mut Reservation,
) -> Result<Vec<RowsInTransit>> {
    let mut parcels = Vec::new();
    for (shard, ids) in by_shard(locators) {
        for slice in execution.database.storage.store(table, shard)?.fetch(&ids) {
            execution.context.runtime.checkpoint(slice.len()).await?;
            let rows = slice.rows();
            memory.grow(rows.bytes())?;
            let from = home(execution, table, shard).filter(|_| relocates);
            parcels.push(RowsInTransit { rows, from, shard: Some(shard).filter(|_| !relocates) });
        }
    }
    Ok(parcels)
}

/// Finishes rows that have their computed values: draws the others, and holds them to the table's rules.
pub fn revised(
    execution: &mut Execution,
    rules: &RowRules,
    mut rows: Batch,
    computed: &[usize],
    drawn: &[(usize, Term)],
) -> Result<Batch> {
    for (column, term) in drawn {
        rows.columns[*column] = rules.values(execution, (*column, term), &[], &rows)?;
    }
    let rows = rules.generate(rows, &execution.context)?;
    let assigned: Vec<_> = computed.iter().copied().chain(drawn.iter().map(|(column, _)| *column)).collect();
    rules.validate_changed(&rows, &assigned, &execution.context)?;
    Ok(rows)
}
