//! A shard's rows: immutable chunks, and a bitmap of the rows that are deleted.

use super::paged::Paged;
use crate::base::column::{BATCH_ROWS, Batch};
use std::sync::Arc;

/// A row's position among all that were appended to its shard. It holds until the shard is compacted.
pub type RowId = u32;

#[derive(Clone)]
struct Chunk {
    first: RowId,
    batch: Arc<Batch>,
    deleted: usize,
}

#[derive(Clone, Default)]
pub struct StoredRows {
    chunks: Paged<Chunk>,
    /// A bit for each row, as far as the last deleted one.
    deleted: Paged<u64>,
    end: RowId,
    live: usize,
    bytes: u64,
}

/// Some rows of one chunk.
pub struct Slice<'a> {
    pub batch: &'a Batch,
    pub first: RowId,
    /// Ascending positions in `batch`; `None` for all of them.
    pub picked: Option<Vec<u32>>,
}

impl Slice<'_> {
    pub fn len(&self) -> usize {
        self.picked.as_ref().map_or(self.batch.rows, Vec::len)
    }

    pub fn ids(&self) -> impl Iterator<Item = RowId> {
        (0..self.len()).map(|at| self.first + self.picked.as_ref().map_or(at as u32, |picked| picked[at]))
    }

    pub fn rows(&self) -> Batch {
        self.picked.as_ref().map_or_else(|| self.batch.clone(), |picked| self.batch.filter(picked))
    }
}

impl StoredRows {
    pub fn live(&self) -> usize {
        self.live
    }

    /// The id that the next row will get.
    pub fn end(&self) -> RowId {
        self.end
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Small chunks merge as digits carry in a binary counter. So a one-row write copies few rows even
    /// when a snapshot shares the last chunk, and scans still see long batches.
    pub fn append(&mut self, batch: Batch) {
        let mut chunk = Chunk { first: self.end, batch: Arc::new(batch), deleted: 0 };
        self.end += chunk.batch.rows as RowId;
        self.live += chunk.batch.rows;
        while let Some(mut previous) = self.pop_if_mergeable(chunk.batch.rows) {
            Arc::make_mut(&mut previous.batch).append(&chunk.batch);
            previous.deleted += chunk.deleted;
            chunk = previous;
        }
        let columns = Arc::make_mut(&mut chunk.batch).columns.iter_mut();
        columns.filter_map(Arc::get_mut).for_each(|column| column.shrink_to_fit());
        self.bytes += chunk.batch.size();
        self.chunks.push(chunk);
    }

    fn pop_if_mergeable(&mut self, rows: usize) -> Option<Chunk> {
        let last = &self.chunks.last()?.batch;
        if last.rows >= 2 * rows || last.rows + rows > BATCH_ROWS {
            return None;
        }
        self.bytes -= last.size();
        self.chunks.pop()
    }

    #[inline]
    pub fn is_live(&self, id: RowId) -> bool {
        self.deleted.get(id as usize / 64).is_none_or(|word| word >> (id % 64) & 1 == 0)
    }

    pub fn delete(&mut self, id: RowId) {
        if id >= self.end || !self.is_live(id) {
            return;
        }
        while self.deleted.len() <= id as usize / 64 {
            self.deleted.push(0);
        }
        let chunk = self.chunk_of(id);
        if let (Some(word), Some(chunk)) =
            (self.deleted.get_mut(id as usize / 64), self.chunks.get_mut(chunk))
        {
            *word |= 1 << (id % 64);
            chunk.deleted += 1;
            self.live -= 1;
        }
    }

    fn chunk_of(&self, id: RowId) -> usize {
        let (mut low, mut high) = (0, self.chunks.len());
        while high - low > 1 {
            let middle = low.midpoint(high);
            if self.chunks.get(middle).is_some_and(|chunk| chunk.first <= id) {
                low = middle;
            } else {
                high = middle;
            }
        }
        low
    }

    /// The batch that holds a row, and the row's position in it.
    pub fn find(&self, id: RowId) -> Option<(&Batch, usize)> {
        let chunk = self.chunks.get(self.chunk_of(id)).filter(|_| id < self.end)?;
        Some((&chunk.batch, (id - chunk.first) as usize))
    }

    /// Every live row.
    pub fn scan(&self) -> impl Iterator<Item = Slice<'_>> {
        self.chunks.iter().filter(|chunk| chunk.deleted < chunk.batch.rows).map(|chunk| {
            let picked = (chunk.deleted > 0).then(|| self.live_in(chunk));
            Slice { batch: &chunk.batch, first: chunk.first, picked }
        })
    }

    /// The positions of a chunk's live rows, found a word of the bitmap at a time.
    fn live_in(&self, chunk: &Chunk) -> Vec<u32> {
        let (first, end) = (chunk.first, chunk.first + chunk.batch.rows as RowId);
        let mut positions = Vec::with_capacity(chunk.batch.rows - chunk.deleted);
        for word in first / 64..end.div_ceil(64) {
            let mut live = !self.deleted.get(word as usize).copied().unwrap_or(0);
            while live != 0 {
                let id = 64 * word + live.trailing_zeros();
                if (first..end).contains(&id) {
                    positions.push(id - first);
                }
                live &= live - 1;
            }
        }
        positions
    }

    /// The rows with the given ids, which are ascending and distinct.
    pub fn fetch(&self, mut ids: &[RowId]) -> Vec<Slice<'_>> {
        let mut slices = Vec::new();
        while let Some((batch, at)) = ids.first().and_then(|&id| self.find(id)) {
            let first = ids[0] - at as RowId;
            let (inside, rest) = ids.split_at(ids.partition_point(|&id| id < first + batch.rows as RowId));
            slices.push(Slice { batch, first, picked: Some(inside.iter().map(|id| id - first).collect()) });
            ids = rest;
        }
        slices
    }
}
