//! One shard's physical table: its rows and the indexes on them.

use super::index::{HashIndex, IndexKey};
use super::rows::{RowId, Slice, StoredRows};
use super::slices::SliceIndex;
use crate::base::column::{BATCH_ROWS, Batch};
use crate::base::error::{Error, Result};
use crate::base::types::DataType;
use gluesql::core::ast::ColumnDef;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct ShardStore {
    /// Set by GlueSQL's CREATE TABLE.
    pub(super) definitions: Option<Arc<[ColumnDef]>>,
    pub(super) types: Arc<[DataType]>,
    keys: Arc<[IndexKey]>,
    rows: StoredRows,
    /// One for each key.
    indexes: Vec<HashIndex>,
    /// If the table has partitions within its shards.
    pub(super) slices: Option<SliceIndex>,
}

impl ShardStore {
    pub fn new(types: Arc<[DataType]>, keys: Arc<[IndexKey]>) -> Self {
        Self { indexes: vec![HashIndex::default(); keys.len()], types, keys, ..Self::default() }
    }

    pub fn keys(&self) -> &[IndexKey] {
        &self.keys
    }

    /// The position of the index on exactly `columns`.
    pub fn index_on(&self, columns: &[usize], with_nulls: bool) -> Result<usize> {
        let found = self.keys.iter().position(|key| {
            key.columns == columns
                && key.with_nulls == with_nulls
                && key.prefixes.is_empty()
                && key.formula.is_none()
        });
        found.ok_or_else(|| Error::internal("a shard lacks an index"))
    }

    /// As [`Self::index_on`], for a key that may have prefixes or a formula.
    pub fn index_for(&self, key: &IndexKey) -> Result<usize> {
        self.keys.iter().position(|own| own == key).ok_or_else(|| Error::internal("a shard lacks an index"))
    }

    pub fn len(&self) -> usize {
        self.rows.live()
    }

    /// The id that the next row will get.
    pub fn end(&self) -> RowId {
        self.rows.end()
    }

    pub fn row_bytes(&self) -> u64 {
        self.rows.bytes()
    }

    pub fn bytes(&self) -> u64 {
        self.rows.bytes()
            + self.slices.as_ref().map_or(0, SliceIndex::bytes)
            + self.indexes.iter().map(HashIndex::bytes).sum::<u64>()
    }

    /// The most that indexing `rows` more rows can take.
    pub fn index_bytes_for(&self, rows: usize) -> usize {
        rows.saturating_mul((self.keys.len() + usize::from(self.slices.is_some())) * HashIndex::BYTES_PER_ROW)
    }

    /// Each slice that has rows, with their number.
    pub fn slice_rows(&self) -> Vec<(u64, usize)> {
        let slices = self.slices.iter().flat_map(SliceIndex::slices);
        let counts = slices.map(|(slice, ids)| (slice, ids.filter(|&id| self.rows.is_live(id)).count()));
        counts.filter(|(_, rows)| *rows > 0).collect()
    }

    pub fn scan(&self) -> impl Iterator<Item = Slice<'_>> {
        self.rows.scan()
    }

    /// Every row, in batches that share the store's memory.
    pub fn batches(&self) -> impl Iterator<Item = Batch> {
        self.scan().map(|slice| slice.rows())
    }

    /// The rows from id `start` on.
    pub fn batches_from(&self, start: RowId) -> Vec<Batch> {
        let ids: Vec<_> = (start..self.end()).filter(|&id| self.rows.is_live(id)).collect();
        self.fetch(&ids).iter().map(Slice::rows).collect()
    }

    /// The rows with the given ids, which are ascending and distinct.
    pub fn fetch(&self, ids: &[RowId]) -> Vec<Slice<'_>> {
        self.rows.fetch(ids)
    }

    /// The batch that holds a row, and the row's position in it.
    pub fn row(&self, id: RowId) -> Option<(&Batch, usize)> {
        self.rows.find(id)
    }

    /// Batches that are long enough become chunks as they are, without a copy.
    pub fn append(&mut self, batches: Vec<Batch>) {
        for (index, key) in self.indexes.iter_mut().zip(self.keys.iter()) {
            index.extend(key, &batches);
        }
        if let Some(slices) = &mut self.slices {
            batches.iter().for_each(|rows| slices.extend(rows));
        }
        let mut batches = batches.into_iter().filter(|batch| batch.rows > 0).peekable();
        while let Some(mut chunk) = batches.next() {
            while let Some(next) = batches.next_if(|next| chunk.rows + next.rows <= BATCH_ROWS) {
                chunk.append(&next);
            }
            self.rows.append(chunk);
        }
    }

    pub fn delete(&mut self, id: RowId) {
        self.rows.delete(id);
        self.indexes.iter_mut().for_each(|index| index.unlink(id));
    }

    /// Deletes one identical row for each of `rows`, and returns the positions of those that had none.
    pub fn delete_identical(&mut self, rows: &Batch) -> Result<Vec<u32>> {
        let (index, mut unmatched) = (self.index_on(&Vec::from_iter(0..self.types.len()), true)?, Vec::new());
        for (row, hash) in self.keys[index].hashes(rows).enumerate() {
            let is_identical = |&id: &RowId| {
                self.row(id).is_some_and(|(stored, at)| {
                    let mut pairs = stored.columns.iter().zip(&rows.columns);
                    pairs.all(|(stored, wanted)| stored.identical_at(at, wanted, row))
                })
            };
            match hash.and_then(|hash| self.find(index, hash, rows, row).find(is_identical)) {
                Some(id) => self.delete(id),
                None => unmatched.push(row as u32),
            }
        }
        Ok(unmatched)
    }

    /// Drops the deleted rows once they outnumber the others, which gives every row a new id.
    pub fn compact_if_sparse(&mut self) {
        if self.end() as usize - self.len() > self.len() {
            self.rebuild(self.keys.clone());
        }
    }

    /// Stores the live rows anew, indexed by `keys`.
    pub fn rebuild(&mut self, keys: Arc<[IndexKey]>) {
        let batches = self.batches().collect();
        self.rows = StoredRows::default();
        self.slices = self.slices.take().map(|slices| SliceIndex::new(slices.partitions));
        self.indexes = vec![HashIndex::default(); keys.len()];
        self.keys = keys;
        self.append(batches);
    }

    pub fn is_live(&self, id: RowId) -> bool {
        self.rows.is_live(id)
    }

    /// The rows whose key in `index` equals row `row` of `keys`, which hashes to `hash`.
    pub fn find(&self, index: usize, hash: u32, keys: &Batch, row: usize) -> impl Iterator<Item = RowId> {
        let key = &self.keys[index];
        self.indexes[index].candidates(hash).filter(move |&id| {
            self.rows.is_live(id)
                && self.row(id).is_some_and(|(stored, at)| {
                    key.same(
                        (|part| &*stored.columns[key.columns[part]], at),
                        (|part| &*keys.columns[part], row),
                    )
                })
        })
    }

    /// Each row from `start` on that has the key of an older row, with that row.
    pub fn duplicates(&self, index: usize, start: RowId) -> impl Iterator<Item = (RowId, RowId)> {
        let key = &self.keys[index];
        (start..self.end()).filter_map(move |id| {
            let mut older = self.indexes[index].older_candidates(id);
            let same = |&other: &RowId| {
                self.rows.is_live(id) && self.rows.is_live(other) && self.same_key(id, other, key)
            };
            Some((id, older.find(same)?))
        })
    }

    pub fn same_key(&self, left: RowId, right: RowId, key: &IndexKey) -> bool {
        self.row(left).zip(self.row(right)).is_some_and(|((left, at), (right, other))| {
            let column = |part: usize| key.columns[part];
            key.same((|part| &*left.columns[column(part)], at), (|part| &*right.columns[column(part)], other))
        })
    }
}
