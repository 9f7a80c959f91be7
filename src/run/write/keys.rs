//! Keeps unique keys unique: within a shard, and where that is not enough, across all of them.

use super::route::{Delivery, count_rows};
use super::rules::texts;
use crate::base::column::Batch;
use crate::base::error::{Error, Result};
use crate::run::execution::Execution;
use crate::store::catalog::{Table, UniqueKey};
use crate::store::database::Database;
use crate::store::profile::writes::Duplicate;
use crate::store::shard::{IndexKey, RowId, ShardStore};
use crate::trace::KeyCheck;
use std::sync::Arc;

/// Whether rows that agree on `columns` are sure to be in one shard.
pub fn is_shard_local(table: &Table, columns: &[usize]) -> bool {
    let key = table.placement.key();
    table.placement.shard_count() == 1 || (!key.is_empty() && key.iter().all(|part| columns.contains(part)))
}

pub fn same_columns(left: &[usize], right: &[usize]) -> bool {
    left.iter().all(|column| right.contains(column)) && right.iter().all(|column| left.contains(column))
}

/// Whether a key that lacks the shard key is unique in the whole table, and not just within each shard.
pub fn checks_across_shards(database: &Database, table: &Table) -> bool {
    // Without a shard key a row has no shard of its own to be unique in.
    database.settings.profile.writes.cluster_wide_keys || table.placement.key().is_empty()
}

/// The keys that every shard has to be asked about before a write. A unique global index answers for its own columns.
pub fn cluster_wide_keys<'a>(
    database: &Database,
    table: &'a Table,
) -> impl Iterator<Item = &'a UniqueKey> + use<'a> {
    let enforced = checks_across_shards(database, table);
    table.enforced_keys().filter(move |key| {
        let mut unique = table
            .global_indexes
            .iter()
            .filter(|index| index.unique && (index.nulls_not_distinct || !key.nulls_not_distinct));
        enforced
            && !key.is_deferrable()
            && !is_shard_local(table, &key.equal_columns())
            && (key.formula.is_some()
                || !unique.any(|index| same_columns(&index.columns[..index.key_length], &key.columns)))
    })
}

/// The key's columns, or the items of its index.
pub(super) fn part_names(table: &Table, key: &UniqueKey) -> Vec<String> {
    match &key.formula {
        Some(formula) => formula.written.items.iter().map(ToString::to_string).collect(),
        None => table.column_names(&key.columns),
    }
}

/// The error for row `row` of `keys`, which has the key's columns.
pub(super) fn duplicate(
    database: &Database,
    table: &Table,
    shard: Option<usize>,
    key: &UniqueKey,
    keys: &Batch,
    row: usize,
) -> Error {
    let indexes =
        |indexed: &&Arc<Table>| indexed.global_indexes.iter().any(|index| index.table.id == table.id);
    let indexed = database.catalog.tables().find(indexes);
    let values = match key.formula.as_ref().map(|formula| formula.checked_keys(&keys.take(&[row as u32])).1) {
        Some(computed) if computed.rows == 1 => texts(&computed, 0),
        _ => texts(keys, row),
    };
    let is_plain = key.formula.is_none();
    (database.settings.profile.writes.duplicate_key)(&Duplicate {
        table: indexed.map_or(&table.name, |indexed| &indexed.name),
        constraint: &key.name,
        shard_id: shard.and_then(|shard| table.shard_ids.get(shard).copied()),
        is_primary_key: is_plain && key.columns == table.primary_key,
        is_shard_key: is_plain && indexed.is_none() && same_columns(&key.columns, table.placement.key()),
        columns: part_names(table, key),
        values,
    })
}

/// Checks the rows from `start` on against the shard's others. With `drop_identical`, it returns those that
/// repeat a whole row of a SET table instead of refusing them. It leaves deferrable keys to [`super::deferrable`].
pub fn check_shard(
    database: &Database,
    table: &Table,
    shard: usize,
    start: RowId,
    drop_identical: bool,
) -> Result<Vec<RowId>> {
    let store = database.storage.store(table, shard)?;
    let whole_row = IndexKey::new((0..table.columns.len()).collect(), true);
    let may_drop = drop_identical && table.distinct_rows;
    let mut identical = Vec::new();
    for key in table.enforced_keys().filter(|key| !key.is_deferrable()) {
        for (id, older) in store.duplicates(store.index_for(&key.into())?, start) {
            if may_drop && store.same_key(id, older, &whole_row) {
                identical.push(id);
            } else if let Some((rows, row)) = store.row(id) {
                return Err(duplicate(database, table, Some(shard), key, &rows.select(&key.columns), row));
            }
        }
    }
    if table.distinct_rows
        && let Ok(index) = store.index_for(&whole_row)
    {
        identical.extend(store.duplicates(index, start).map(|(id, _)| id));
    }
    if identical.is_empty() || may_drop { Ok(identical) } else { Err(duplicate_row(database, table)) }
}

/// Checks rows that are about to be stored against each other and against every shard.
pub async fn check_cluster(
    execution: &mut Execution,
    table: &Table,
    key: &UniqueKey,
    added: &Delivery,
) -> Result<()> {
    let mut added: Vec<_> = added.values().flatten().map(|rows| rows.select(&key.columns)).collect();
    if let Some(formula) = &key.formula {
        // No shard is asked about a row that a partial index leaves out.
        added.iter_mut().for_each(|rows| *rows = rows.filter(&formula.checked_keys(rows).0));
        if count_rows(&added) == 0 {
            return Ok(());
        }
    }
    let (database, runtime) = (&execution.database, &execution.context.runtime);
    let (count, shards) = (count_rows(&added), table.placement.shard_count());
    let index_key = IndexKey::from(key).alone();
    let types = key.columns.iter().map(|&column| table.columns[column].ty).collect();
    let mut seen = ShardStore::new(types, [index_key.clone()].into());

    // Past some size it is less work to index every stored key once than to look for each new one everywhere.
    let stored = database.storage.table_rows(table);
    let probes = count.saturating_mul(shards) <= stored;
    runtime.ensure_room(seen.index_bytes_for(if probes { count } else { count + stored }) as u64)?;
    let hashes: Vec<Vec<_>> =
        added.iter().filter(|_| probes).map(|keys| index_key.hashes(keys).collect()).collect();
    for store in database.storage.stores(table) {
        runtime.checkpoint(if probes { count } else { store.len() }).await?;
        if !probes {
            seen.append(store.batches().map(|rows| rows.select(&key.columns)).collect());
            continue;
        }
        let index = store.index_for(&key.into())?;
        for (keys, hashes) in added.iter().zip(&hashes) {
            let mut hashes = hashes.iter().copied().enumerate();
            let is_taken = |row, hash| store.find(index, hash, keys, row).next().is_some();
            if let Some((row, _)) = hashes.find(|&(row, hash)| hash.is_some_and(|hash| is_taken(row, hash))) {
                return Err(duplicate(database, table, None, key, keys, row));
            }
        }
    }
    let start = seen.end();
    seen.append(added);
    if let Some((keys, row)) = seen.duplicates(0, start).next().and_then(|(id, _)| seen.row(id)) {
        return Err(duplicate(database, table, None, key, keys, row));
    }
    record_check(execution, table, key, count);
    Ok(())
}

/// Counts `keys` look-ups in every shard.
pub fn record_check(execution: &mut Execution, table: &Table, key: &UniqueKey, keys: usize) {
    if execution.recorder.trace.key_checks.iter().any(|check| check.constraint == key.name) {
        return;
    }
    let shards = table.placement.shard_count();
    for shard in 0..shards {
        execution.recorder.read(table, shard, execution.copies(table, shard).start, keys);
    }
    let columns = part_names(table, key);
    let check = KeyCheck { constraint: key.name.clone(), columns, keys: keys as u64, shards };
    execution.recorder.trace.key_checks.push(check);
}

fn duplicate_row(database: &Database, table: &Table) -> Error {
    Error::unique_violation((database.settings.profile.messages.duplicate_row)(&table.name))
        .with_detail("A SET table holds no two rows that are the same in every column.")
        .with_hint("Create it as a MULTISET table to allow them.")
}
