//! Brings a table's stores in line with a new definition of it.

use super::apply::{Effects, Form, finish, store};
use super::deferrable::{check_stored_keys, deferrable_keys};
use super::keys::{check_cluster, check_shard, cluster_wide_keys};
use super::mirror::rebuild_index;
use super::moving::{explain_movement, same_shards, stored_rows};
use super::route::{RowsInTransit, deliver, home, shards_of};
use super::rules::{ROW_COLUMN, RowRules, assign};
use super::run::{Arrival, refuse_null_key};
use super::shard_statements::{ShardWork, record};
use crate::base::column::{Batch, Column, Data};
use crate::base::error::{Error, Result};
use crate::base::expr::{Expr, Field, FieldFactory, evaluate};
use crate::base::types::DataType;
use crate::planner::bind::Binder;
use crate::run::execution::Execution;
use crate::store::catalog::{ColumnDefault, GlobalIndex, Placement, Table, TableColumn};
use sqlparser::ast;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Where the values of a column of an altered table come from.
#[derive(Clone, Debug, PartialEq)]
pub enum ColumnOrigin {
    /// Its default.
    New,
    /// The old table's column at this position, converted if its type has changed.
    Kept(usize),
    /// USING: an expression over the old table's columns.
    Computed(Arc<ast::Expr>),
}

impl ColumnOrigin {
    /// The origins of a table whose columns all stay as they are.
    pub fn all_kept(table: &Table) -> Vec<Self> {
        (0..table.columns.len()).map(Self::Kept).collect()
    }
}

/// Brings the stores of `old` in line with `new`, which the catalog already holds: its placement,
/// columns, constraints and indexes. `origins` has one entry for each column of `new`.
pub async fn reshape(
    execution: &mut Execution,
    old: &Arc<Table>,
    new: &Arc<Table>,
    origins: &[ColumnOrigin],
) -> Result<()> {
    if old.with_indexes().any(|table| execution.database.storage.new_copy(table).is_some()) {
        return Err(Error::object_in_use(format!(
            "table \"{}\" cannot be altered while its rows are moving",
            old.name
        ))
        .with_hint("Run ALTER CLUSTER REBALANCE FINISH or CANCEL first."));
    }
    let rules = RowRules::of(new, execution)?;
    // Two columns added in a row must not draw the same random defaults.
    execution.rows_numbered = (execution.database.catalog.version() as i64) << 32;
    let same_rows = same_values(old, new, origins);
    let stays_put = same_rows && same_shard_tables(old, new);
    if stays_put && execution.database.storage.is_indexed_as(new) {
        recheck(execution, old, &rules).await?;
    } else {
        if same_rows {
            explain_movement(execution, old, new).await?;
        }
        rewrite(execution, old, &rules, origins, None).await?;
    }
    if deferrable_keys(new).next().is_some() {
        let rows = stored_rows(execution, new);
        check_stored_keys(execution, new, &rows).await?;
    }
    for index in &old.global_indexes {
        if !new.global_indexes.iter().any(|kept| kept.table.id == index.table.id) {
            execution.database.storage.remove(&index.table);
        }
    }
    for index in &new.global_indexes {
        let before = old.global_indexes.iter().find(|before| before.table.id == index.table.id);
        // A generated column is computed anew from columns that the index may not have.
        let is_recomputed = !same_rows && index.columns.iter().any(|&at| new.columns[at].is_generated());
        let held = before.filter(|_| !is_recomputed).and_then(|before| origins_in(before, index, origins));
        match before.zip(held) {
            Some((before, mut held))
                if before.shard_column().is_some() == index.shard_column().is_some()
                    && (stays_put || index.shard_column().is_none()) =>
            {
                held.extend(before.shard_column().map(ColumnOrigin::Kept));
                reshape_index(execution, &before.table, index, &held).await?;
            }
            _ => rebuild_index(execution, new, index).await?,
        }
    }
    execution.count_stored_memory();
    Ok(())
}

/// For each column of `index`, where it was in the index as it was `before`; `None` unless all were there.
fn origins_in(
    before: &GlobalIndex,
    index: &GlobalIndex,
    origins: &[ColumnOrigin],
) -> Option<Vec<ColumnOrigin>> {
    let origin = |&column: &usize| {
        let mut held = before.columns.iter();
        held.position(|&held| origins[column] == ColumnOrigin::Kept(held)).map(ColumnOrigin::Kept)
    };
    index.columns.iter().map(origin).collect()
}

/// An index that has all the values that it needs is altered like a table: its entries leave from its own shards.
async fn reshape_index(
    execution: &mut Execution,
    old: &Table,
    index: &GlobalIndex,
    origins: &[ColumnOrigin],
) -> Result<()> {
    if same_values(old, &index.table, origins) {
        if same_shard_tables(old, &index.table) {
            return Ok(());
        }
        explain_movement(execution, old, &index.table).await?;
    }
    let rules = RowRules::of(&index.table, execution)?;
    rewrite(execution, old, &rules, origins, Some(index)).await
}

/// Whether every row stays exactly as it is.
fn same_values(old: &Table, new: &Table, origins: &[ColumnOrigin]) -> bool {
    let generator = |column: &TableColumn| match &column.default {
        Some(ColumnDefault::Generated(expr)) => Some(expr.clone()),
        _ => None,
    };
    let is_alike = |(old, new): (&TableColumn, &TableColumn)| {
        old.ty == new.ty && (!new.is_generated() || generator(old) == generator(new))
    };
    origins == ColumnOrigin::all_kept(old) && old.columns.iter().zip(&new.columns).all(is_alike)
}

fn same_shard_tables(old: &Table, new: &Table) -> bool {
    old.placement == new.placement && old.shard_ids == new.shard_ids
}

/// Holds rows that stay as they are against constraints that may be new.
async fn recheck(execution: &mut Execution, old: &Table, rules: &RowRules) -> Result<()> {
    let (table, stored) = (&rules.table, stored_rows(execution, &rules.table));
    for (&shard, batches) in &stored {
        for rows in batches {
            execution.context.runtime.checkpoint(rows.rows).await?;
            rules.validate_stored(rows, &[], &execution.context)?;
        }
        check_shard(&execution.database, table, shard, 0, false)?;
    }
    let checked: Vec<_> = cluster_wide_keys(&execution.database, old).collect();
    for key in cluster_wide_keys(&execution.database, table).filter(|key| !checked.contains(key)) {
        // The check is of rows that are about to be stored, so it has to find the table empty.
        let storage = execution.database.storage.clone();
        execution.database.storage.create_table(table)?;
        check_cluster(execution, table, key, &stored).await?;
        execution.database.storage = storage;
    }
    Ok(())
}

/// For each column of `new` that is not new, its values as an expression over `fields`: the columns of `old`,
/// and then a number for each row.
fn conversions(
    execution: &Execution,
    (old, new): (&Table, &Table),
    origins: &[ColumnOrigin],
) -> Result<(Vec<Field>, Vec<Expr>)> {
    let factory = FieldFactory::default();
    let named = old.columns.iter().map(|column| (column.name.as_str(), column.ty));
    let named = named.chain([(ROW_COLUMN, DataType::BigInt)]);
    let columns: Vec<_> = named.map(|(name, ty)| (factory.create(name, ty), name.to_owned())).collect();
    let mut binder = Binder::new(&execution.database, &factory, &execution.context, &[]);
    let mut exprs = Vec::new();
    for (column, origin) in new.columns.iter().zip(origins) {
        exprs.push(match origin {
            ColumnOrigin::New => continue,
            ColumnOrigin::Kept(at) => binder.dialect().assign(Expr::from(&columns[*at].0), column.ty)?,
            ColumnOrigin::Computed(expr) => {
                assign(binder.scalar_in(expr, &[(old.short_name(), &columns)])?, column, binder.dialect())?
            }
        });
    }
    Ok((columns.into_iter().map(|(field, _)| field).collect(), exprs))
}

/// Stores every row anew, of a table or of the `index` whose table it is. Columns that stay in their shard are
/// shared with the old store, not copied.
async fn rewrite(
    execution: &mut Execution,
    old: &Table,
    rules: &RowRules,
    origins: &[ColumnOrigin],
    index: Option<&GlobalIndex>,
) -> Result<()> {
    let new = &rules.table;
    let kept: Vec<_> = (0..origins.len()).filter(|&at| origins[at] != ColumnOrigin::New).collect();
    let converted: Vec<_> =
        (0..origins.len()).filter(|&at| !matches!(origins[at], ColumnOrigin::Kept(_))).collect();
    let (successors, mut written) = (successors(old, new, origins), BTreeSet::new());
    let is_empty = execution.database.storage.table_rows(old) == 0;
    let is_computed = origins.iter().any(|origin| matches!(origin, ColumnOrigin::Computed(_)));
    let (fields, conversions) = match conversions(execution, (old, new), origins) {
        // MySQL's MODIFY gives an empty table's column any type.
        Err(_) if is_empty && !is_computed => Default::default(),
        bound => bound?,
    };
    let mut rows_seen = execution.rows_numbered;
    let mut memory = execution.context.runtime.reservation();
    let mut parcels = Vec::new();
    for (shard, batches) in stored_rows(execution, old) {
        let from = home(execution, old, shard);
        let successor = successors[shard];
        let from = from.filter(|_| successor.is_none_or(|successor| home(execution, new, successor) != from));
        written.extend(successor.filter(|_| from.is_some() || kept.len() < origins.len() || is_computed));
        for rows in batches {
            execution.context.runtime.checkpoint(rows.rows).await?;
            let numbers = Data::I64((rows_seen..).take(rows.rows).collect());
            rows_seen += rows.rows as i64;
            let numbers = Batch::new([Column::new(DataType::BigInt, numbers)], rows.rows);
            let rows = rows.beside(&numbers);
            let columns = conversions.iter().map(|expr| evaluate(expr, &fields, &rows, &execution.context));
            let given = Batch { columns: columns.collect::<Result<_>>()?, rows: rows.rows };
            let rows = rules.complete(execution, &kept, &given)?;
            if successor.is_none() && index.is_none() {
                refuse_null_key(execution, new, &kept, &rows, Arrival::Stored)?;
            }
            rules.validate_stored(&rows, &converted, &execution.context)?;
            memory.grow(rows.bytes().saturating_sub(if successor.is_some() && !is_computed {
                given.bytes()
            } else {
                0
            }))?;
            if successor.is_none() && successors.iter().any(Option::is_some) {
                written.extend(shards_of(new, &rows, 0)?.into_iter().map(|shard| shard as usize));
            }
            parcels.push(RowsInTransit { rows, from, shard: successor });
        }
    }
    match index {
        Some(index) => execution.database.storage.create_index(index)?,
        None => execution.database.storage.create_table(new)?,
    }
    let delivery = deliver(execution, new, parcels, false).await?;
    if !delivery.is_empty() {
        for key in cluster_wide_keys(&execution.database, new) {
            check_cluster(execution, new, key, &delivery).await?;
        }
    }
    let mut effects = Effects::new();
    store(execution, new, delivery, Form::Pushed, &mut effects).await?;
    if successors.iter().any(Option::is_some) {
        effects.retain(|shard, _| written.contains(shard));
    }
    effects
        .iter()
        .for_each(|(&shard, effect)| record(execution, new, shard, effect.added, &ShardWork::Append));
    finish(execution, new, &effects)
}

/// For each old shard, the new one that takes its rows as they are, if one does. A change to some of PolarDB-X's
/// partitions leaves the others their numbers.
fn successors(old: &Table, new: &Table, origins: &[ColumnOrigin]) -> Vec<Option<usize>> {
    let shards = 0..old.placement.shard_count();
    if keeps_shards(old, new, origins) {
        return shards.map(Some).collect();
    }
    let is_edit = !new.partition_names.shards.is_empty() && same_values(old, new, origins);
    let places: BTreeMap<_, _> = new.shard_ids.iter().copied().zip(0..).filter(|_| is_edit).collect();
    shards.map(|shard| places.get(&old.shard_id(shard)).copied()).collect()
}

/// Whether every row keeps its shard, though the shard may change node.
fn keeps_shards(old: &Table, new: &Table, origins: &[ColumnOrigin]) -> bool {
    match (&old.placement, &new.placement) {
        (Placement::Sharded { map: before, key: old_key }, Placement::Sharded { map: after, key }) => {
            same_shards(before, after)
                && key
                    .iter()
                    .map(|&at| origins[at].clone())
                    .eq(old_key.iter().copied().map(ColumnOrigin::Kept))
                && (same_values(old, new, origins) || !key.iter().any(|&at| new.columns[at].is_generated()))
        }
        (before, after) => before == after,
    }
}
