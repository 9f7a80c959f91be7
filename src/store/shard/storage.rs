//! Every table's shards.

use super::paged::Paged;
use super::rows::Slice;
use super::slices::SliceIndex;
use super::{IndexKey, RowId, ScaleOut, Shard, ShardStore};
use crate::base::column::{Batch, Column, Data};
use crate::base::error::{Error, Result};
use crate::base::expr::{Expr, Field};
use crate::base::types::DataType;
use crate::store::catalog::{GlobalIndex, Table};
use crate::store::partitions::PartitionChoice;
use crate::store::router::NodeId;
use std::sync::Arc;

/// Cloning it copies no rows. The copies of a replicated table are one store, which every node reads.
#[derive(Clone, Default)]
pub struct Storage {
    /// By table id, so that changing one table among thousands copies one page of them.
    tables: Paged<Option<Arc<TableShards>>>,
    bytes: u64,
    bytes_discarded: u64,
    /// Rows that no table has any more, and that savepoints still hold; and the keys whose checks are deferred.
    pub bytes_in_savepoints: u64,
    pub scale_out: Option<Arc<ScaleOut>>,
    pub indexes_foreign_keys: bool,
}

#[derive(Clone)]
struct TableShards {
    shards: Paged<Arc<Shard>>,
    rows: usize,
    bytes: u64,
    rows_changed: u64,
}

/// A row's place in its table, as the bigint that a scan yields for the column after the last.
pub fn row_locator(shard: usize, id: RowId) -> i64 {
    (shard as i64) << 32 | i64::from(id)
}

/// The reverse of [`row_locator`].
pub fn locate(locator: i64) -> (usize, RowId) {
    ((locator >> 32) as usize, locator as RowId)
}

/// Ascending locators, as each shard with its rows.
pub fn by_shard(locators: &[i64]) -> impl Iterator<Item = (usize, Vec<RowId>)> {
    let runs = locators.chunk_by(|left, right| locate(*left).0 == locate(*right).0);
    runs.map(|run| (locate(run[0]).0, run.iter().map(|&locator| locate(locator).1).collect()))
}

fn on_columns(columns: &[usize]) -> IndexKey {
    IndexKey::new(columns.to_vec(), false)
}

fn on_whole_row(table: &Table) -> IndexKey {
    IndexKey::new((0..table.columns.len()).collect(), true)
}

/// What a table's shards index, the unique keys first, and then `extra`.
fn index_keys(table: &Table, extra: &[IndexKey]) -> Vec<IndexKey> {
    // A look-up goes by whole values, also where only their prefixes are unique.
    let unique = table
        .unique_keys
        .iter()
        .flat_map(|key| [IndexKey::new(key.columns.clone(), key.nulls_not_distinct), key.into()]);
    let unique_elsewhere = table.global_indexes.iter().filter(|index| index.unique).map(IndexKey::from);
    let declared =
        unique.chain(unique_elsewhere).chain(table.indexes.iter().map(|index| on_columns(&index.columns)));
    // A key without NULLs already keeps a SET table's rows apart.
    let mut unique_columns = table.unique_keys.iter().map(|key| &key.columns);
    let has_key = unique_columns.any(|key| key.iter().all(|&column| table.columns[column].not_null));
    let whole_row = (table.distinct_rows && !has_key).then(|| on_whole_row(table));
    let mut keys = Vec::new();
    for key in declared.chain(whole_row).chain(extra.iter().cloned()) {
        if !key.columns.is_empty() && !keys.contains(&key) {
            keys.push(key);
        }
    }
    for key in table.computed_keys.iter().map(IndexKey::from) {
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
    keys
}

impl Storage {
    pub fn new(indexes_foreign_keys: bool) -> Self {
        Self { indexes_foreign_keys, ..Self::default() }
    }

    /// Makes empty stores for a table and its global indexes, in place of any that they have: CREATE TABLE
    /// and TRUNCATE.
    pub fn create(&mut self, table: &Table) -> Result<()> {
        self.create_table(table)?;
        table.global_indexes.iter().try_for_each(|index| self.create_index(index))
    }

    /// The same for the table alone.
    pub fn create_table(&mut self, table: &Table) -> Result<()> {
        self.create_shards(table, self.keys_of(table))
    }

    fn keys_of(&self, table: &Table) -> Vec<IndexKey> {
        let foreign_keys = table.foreign_keys.iter().filter(|_| self.indexes_foreign_keys);
        index_keys(table, &Vec::from_iter(foreign_keys.map(|key| on_columns(&key.columns))))
    }

    /// Gives a table's shards the indexes that it calls for. Their rows get new ids.
    pub fn reindex(&mut self, table: &Table) -> Result<()> {
        let keys: Arc<[IndexKey]> = self.keys_of(table).into();
        let mut shards = 0..table.placement.shard_count();
        shards
            .try_for_each(|shard| self.change(table, shard, |shard| shard.store_mut().rebuild(keys.clone())))
    }

    /// An index's entries are read by the indexed columns, and deleted by all their values.
    pub fn create_index(&mut self, index: &GlobalIndex) -> Result<()> {
        let extra = [on_columns(&Vec::from_iter(0..index.key_length)), on_whole_row(&index.table)];
        self.create_shards(&index.table, index_keys(&index.table, &extra))
    }

    /// A moving table's new copy is only ever searched for whole rows.
    pub fn create_copy(&mut self, copy: &Table) -> Result<()> {
        self.create_shards(copy, vec![on_whole_row(copy)])
    }

    /// The second copy of a table that is being moved.
    pub fn new_copy(&self, table: &Table) -> Option<&Arc<Table>> {
        self.scale_out.as_ref()?.copies.get(&table.id)
    }

    fn create_shards(&mut self, table: &Table, keys: Vec<IndexKey>) -> Result<()> {
        let mut blank = ShardStore::new(table.columns.iter().map(|column| column.ty).collect(), keys.into());
        blank.slices = table.local_partitions.clone().map(SliceIndex::new);
        // The shards start as one empty store, and each gets its own copy when it is first written.
        let empty = Arc::new(Shard::create(blank)?);
        let shards = vec![empty; table.placement.shard_count()];
        let rows_changed = self.rows_changed(table) + self.table_rows(table) as u64;
        let shards = TableShards { shards: shards.as_slice().into(), rows: 0, bytes: 0, rows_changed };
        self.replace(table, Some(Arc::new(shards)));
        self.new_copy(table).cloned().map_or(Ok(()), |copy| self.create_copy(&copy))
    }

    fn shards_of(&self, table: &Table) -> Option<&TableShards> {
        self.tables.get(table.id.0 as usize)?.as_deref()
    }

    /// Puts empty stores, or none, in place of those that the table has.
    fn replace(&mut self, table: &Table, empty: Option<Arc<TableShards>>) {
        let freed = self.shards_of(table).map_or(0, |stored| stored.bytes);
        self.bytes -= freed;
        self.bytes_discarded += freed;
        while self.tables.len() <= table.id.0 as usize {
            self.tables.push(None);
        }
        self.tables.set(table.id.0 as usize, empty);
    }

    /// Drops the stores of a table and its global indexes.
    pub fn remove(&mut self, table: &Table) {
        self.replace(table, None);
        if let Some(copy) =
            self.scale_out.as_mut().and_then(|moving| Arc::make_mut(moving).copies.remove(&table.id))
        {
            self.remove(&copy);
        }
        table.global_indexes.iter().for_each(|index| self.remove(&index.table));
    }

    /// Whether the table's stores exist, and have the indexes and partitions that it declares.
    pub fn is_indexed_as(&self, table: &Table) -> bool {
        self.store(table, 0).is_ok_and(|store| {
            let partitions = store.slices.as_ref().map(|slices| Arc::as_ptr(&slices.partitions));
            store.keys() == self.keys_of(table)
                && partitions == table.local_partitions.as_ref().map(Arc::as_ptr)
        })
    }

    pub fn shard(&self, table: &Table, shard: usize) -> Result<&Shard> {
        let found = self.shards_of(table).and_then(|stored| stored.shards.get(shard));
        found.map(Arc::as_ref).ok_or_else(|| missing(table, shard))
    }

    pub fn store(&self, table: &Table, shard: usize) -> Result<&ShardStore> {
        self.shard(table, shard).map(Shard::store)
    }

    /// Whether the row at `locator` is still there.
    pub fn holds(&self, table: &Table, locator: i64) -> bool {
        let (shard, id) = locate(locator);
        self.store(table, shard).is_ok_and(|store| store.is_live(id))
    }

    /// The table's stores, in the order of its shards.
    pub fn stores(&self, table: &Table) -> impl Iterator<Item = &ShardStore> {
        self.shards_of(table).into_iter().flat_map(|stored| stored.shards.iter()).map(|shard| shard.store())
    }

    /// Lets `change` work on a shard, and keeps the table's totals.
    pub fn change<T>(
        &mut self,
        table: &Table,
        shard: usize,
        change: impl FnOnce(&mut Shard) -> T,
    ) -> Result<T> {
        let stored = self.tables.get_mut(table.id.0 as usize).and_then(Option::as_mut);
        let stored = Arc::make_mut(stored.ok_or_else(|| missing(table, shard))?);
        let shard = Arc::make_mut(stored.shards.get_mut(shard).ok_or_else(|| missing(table, shard))?);
        let (rows, bytes) = (shard.store().len(), shard.store().bytes());
        let end = shard.store().end();
        let outcome = change(shard);
        self.bytes = self.bytes - bytes + shard.store().bytes();
        // Row ids go back only when the shard is compacted, which copies the rows that stay.
        if shard.store().end() < end {
            self.bytes_discarded += bytes;
        }
        stored.rows = stored.rows - rows + shard.store().len();
        stored.bytes = stored.bytes - bytes + shard.store().bytes();
        stored.rows_changed += rows.abs_diff(shard.store().len()) as u64;
        Ok(outcome)
    }

    /// The given columns of a shard's copy on a node, in batches that share the store's memory. The
    /// position after the table's last column stands for the [`row_locator`].
    ///
    /// It may use an index or the partitions to leave out rows that fail `predicates`; the caller still applies them.
    pub fn read<'a>(
        &'a self,
        table: &Table,
        shard: usize,
        _node: NodeId,
        columns: &[(Field, usize)],
        predicates: &[Expr],
    ) -> Result<Box<dyn Iterator<Item = Batch> + 'a>> {
        let store = self.store(table, shard)?;
        let positions: Vec<_> = columns.iter().map(|(_, position)| *position).collect();
        let project = move |slice| project(&slice, shard, &positions);
        let mut ids = store.look_up(columns, predicates);
        if let Some((slices, read)) = store.slices.as_ref().zip(table.slices_read(columns, predicates)) {
            // Rows that are in no partition belong to the table as a whole.
            let is_whole =
                !matches!(table.chosen_partitions.as_deref(), Some(PartitionChoice::Slices { .. }));
            let is_wanted =
                |slice| read.contains(slice) || is_whole && slice >= slices.partitions.top.leaf_count();
            ids = slices.rows_in(&is_wanted, ids);
            ids.iter_mut().for_each(|ids| ids.retain(|&id| store.is_live(id)));
        }
        Ok(match ids {
            Some(ids) => Box::new(store.fetch(&ids).into_iter().map(project)),
            None => Box::new(store.scan().map(project)),
        })
    }

    /// A page of a shard's rows, as its GlueSQL selects them.
    pub fn browse(&self, table: &Table, shard: usize, offset: usize, limit: usize) -> Result<Batch> {
        self.shard(table, shard)?.browse(offset, limit)
    }

    /// The rows in a shard, or in one copy of it.
    pub fn shard_rows(&self, table: &Table, shard: usize) -> usize {
        self.store(table, shard).map_or(0, ShardStore::len)
    }

    /// The size of a shard's rows and indexes.
    pub fn shard_bytes(&self, table: &Table, shard: usize) -> u64 {
        self.store(table, shard).map_or(0, ShardStore::bytes)
    }

    /// The size of a shard's rows alone.
    pub fn shard_row_bytes(&self, table: &Table, shard: usize) -> u64 {
        self.store(table, shard).map_or(0, ShardStore::row_bytes)
    }

    pub fn table_rows(&self, table: &Table) -> usize {
        self.shards_of(table).map_or(0, |stored| stored.rows)
    }

    /// The memory that all tables take, with their rows in savepoints.
    pub fn bytes(&self) -> u64 {
        self.bytes + self.bytes_in_savepoints
    }

    /// How much of this snapshot's memory a `later` one no longer shares.
    pub fn bytes_not_in(&self, later: &Self) -> u64 {
        self.bytes.min(later.bytes_discarded.saturating_sub(self.bytes_discarded))
    }

    /// How many rows have ever been written to the table or removed from it, for statistics to age by.
    pub fn rows_changed(&self, table: &Table) -> u64 {
        self.shards_of(table).map_or(0, |stored| stored.rows_changed)
    }
}

fn missing(table: &Table, shard: usize) -> Error {
    Error::undefined_object(format!("table \"{}\" has no shard {shard}", table.name))
}

fn project(slice: &Slice, shard: usize, positions: &[usize]) -> Batch {
    let column = |&position: &usize| match (slice.batch.columns.get(position), &slice.picked) {
        (Some(column), Some(picked)) => Arc::new(column.take(picked)),
        (Some(column), None) => column.clone(),
        (None, _) => {
            let locators = slice.ids().map(|id| row_locator(shard, id)).collect();
            Arc::new(Column::new(DataType::BigInt, Data::I64(locators)))
        }
    };
    Batch { columns: positions.iter().map(column).collect(), rows: slice.len() }
}
