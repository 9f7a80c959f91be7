//! A hash index over a shard's rows. It finds candidates by hash; the store compares their values.

use super::RowId;
use super::paged::Paged;
use crate::base::column::{Batch, Column, hash_rows};
use crate::base::types::{DataType, Value};
use crate::store::catalog::{GlobalIndex, KeyFormula, UniqueKey};
use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

/// Ends a chain.
const END: RowId = RowId::MAX;
/// In place of a link, marks a row that is in no chain.
const ABSENT: RowId = RowId::MAX - 1;
/// How far along a chain a delete looks for its row. One that it misses is skipped by its bit instead.
const UNLINK_STEPS: usize = 16;

/// What an index is on.
#[derive(Clone, Debug, PartialEq)]
pub struct IndexKey {
    pub columns: Vec<usize>,
    /// Whether rows with a NULL are indexed too, with NULL equal to NULL.
    pub with_nulls: bool,
    /// As in a [`UniqueKey`].
    pub prefixes: Vec<Option<usize>>,
    pub formula: Option<Arc<KeyFormula>>,
}

impl From<&UniqueKey> for IndexKey {
    fn from(key: &UniqueKey) -> Self {
        Self {
            columns: key.columns.clone(),
            with_nulls: key.nulls_not_distinct,
            prefixes: key.prefixes.clone(),
            formula: key.formula.clone(),
        }
    }
}

/// The key of a global index, among the columns of the indexed table.
impl From<&GlobalIndex> for IndexKey {
    fn from(index: &GlobalIndex) -> Self {
        Self::new(index.columns[..index.key_length].to_vec(), index.nulls_not_distinct)
    }
}

impl IndexKey {
    pub fn new(columns: Vec<usize>, with_nulls: bool) -> Self {
        Self { columns, with_nulls, prefixes: Vec::new(), formula: None }
    }

    /// The same key, for rows that have only its columns.
    pub fn alone(self) -> Self {
        Self { columns: (0..self.columns.len()).collect(), ..self }
    }

    /// Whether two indexed rows have the same key. Each is given as the column for each part, and a place in that.
    #[inline]
    pub fn same<'a>(
        &self,
        (left, at): (impl Fn(usize) -> &'a Column, usize),
        (right, other): (impl Fn(usize) -> &'a Column, usize),
    ) -> bool {
        let mut parts = 0..self.columns.len();
        let Some(formula) = &self.formula else {
            return parts.all(|part| self.same_part(part, (left(part), at), (right(part), other)));
        };
        let pair = |part| {
            let mut pair = left(part).take(&[at as u32]);
            pair.append_rows(right(part), &[other as u32]);
            pair
        };
        let (covered, keys) = formula.checked_keys(&Batch::new(parts.map(pair), 2));
        covered.len() == 2 && keys.columns.iter().all(|part| part.same_at(0, part, 1))
    }

    #[inline]
    fn same_part(&self, part: usize, (left, at): (&Column, usize), (right, other): (&Column, usize)) -> bool {
        match self.prefixes.get(part) {
            Some(&Some(length)) => {
                prefixes(left, at..at + 1, length).same_at(0, &prefixes(right, other..other + 1, length), 0)
            }
            _ => left.same_at(at, right, other),
        }
    }

    /// The hash of each row of `keys`, which has the key's columns; `None` for a row that is not indexed.
    pub fn hashes(&self, keys: &Batch) -> impl Iterator<Item = Option<u32>> + use<> {
        let Some(formula) = &self.formula else { return self.hashes_of_values(keys).into_iter() };
        let ((covered, values), mut hashes) = (formula.checked_keys(keys), vec![None; keys.rows]);
        for (row, hash) in covered.into_iter().zip(self.hashes_of_values(&values)) {
            hashes[row as usize] = hash;
        }
        hashes.into_iter()
    }

    fn hashes_of_values(&self, keys: &Batch) -> Vec<Option<u32>> {
        let may_skip = !self.with_nulls && keys.columns.iter().any(|column| column.nulls.is_some());
        let mut counted = Cow::Borrowed(keys.columns.as_slice());
        for (part, length) in
            self.prefixes.iter().enumerate().filter_map(|(part, length)| Some((part, (*length)?)))
        {
            counted.to_mut()[part] = Arc::new(prefixes(&keys.columns[part], 0..keys.rows, length));
        }
        let shortened = |(row, hash): (usize, u64)| {
            let skipped = may_skip && keys.columns.iter().any(|column| column.is_null(row));
            (!skipped).then_some((hash >> 32) as u32)
        };
        hash_rows(&counted, keys.rows).into_iter().enumerate().map(shortened).collect()
    }
}

/// The first `length` characters, or bytes, of each of some rows. Those of a `jsonb` or an array are its text's.
fn prefixes(values: &Column, rows: Range<usize>, length: usize) -> Column {
    // Bytes are held as `\x` and two digits for each.
    let kept = if values.ty == DataType::Bytea { length.saturating_add(1).saturating_mul(2) } else { length };
    let ty =
        if matches!(values.ty, DataType::Jsonb | DataType::Array(_)) { DataType::Text } else { values.ty };
    let mut prefixes = Column::empty(ty);
    for row in rows {
        prefixes.push(&match values.value(row) {
            Value::Text(text) if ty.is_text() || ty == DataType::Bytea => {
                Value::Text(text.chars().take(kept).collect())
            }
            other => other,
        });
    }
    prefixes
}

#[derive(Clone, Copy)]
struct IndexEntry {
    hash: u32,
    /// The next older row of the same bucket.
    next: RowId,
}

/// Chaining keeps a frequent key from crowding out others, and growing never reads the rows again.
#[derive(Clone, Default)]
pub struct HashIndex {
    /// The newest row of each bucket.
    heads: Paged<RowId>,
    /// By row id.
    entries: Paged<IndexEntry>,
}

/// Scaling uses the hash's high bits, which are the well-mixed ones.
fn bucket_of(hash: u32, buckets: usize) -> usize {
    ((u64::from(hash) * buckets as u64) >> 32) as usize
}

impl HashIndex {
    /// What a row costs at most, for reserving memory.
    pub const BYTES_PER_ROW: usize = size_of::<IndexEntry>() + size_of::<RowId>();

    pub fn bytes(&self) -> u64 {
        (self.entries.len() * size_of::<IndexEntry>() + self.heads.len() * size_of::<RowId>()) as u64
    }

    /// Indexes the rows that are being appended to the shard.
    pub fn extend(&mut self, key: &IndexKey, batches: &[Batch]) {
        let rows = self.entries.len() + batches.iter().map(|batch| batch.rows).sum::<usize>();
        let mut added = Vec::with_capacity(rows - self.entries.len());
        for batch in batches {
            added.extend(key.hashes(&batch.select(&key.columns)).map(|hash| match hash {
                Some(hash) => IndexEntry { hash, next: END },
                None => IndexEntry { hash: 0, next: ABSENT },
            }));
        }
        if rows > 2 * self.heads.len() {
            added.splice(0..0, self.entries.iter().copied());
            self.rebuild(added);
        } else {
            added.into_iter().for_each(|entry| self.link(entry));
        }
    }

    fn link(&mut self, mut entry: IndexEntry) {
        let (id, bucket) = (self.entries.len() as RowId, bucket_of(entry.hash, self.heads.len()));
        if entry.next != ABSENT
            && let Some(head) = self.heads.get_mut(bucket)
        {
            entry.next = std::mem::replace(head, id);
        }
        self.entries.push(entry);
    }

    fn rebuild(&mut self, mut entries: Vec<IndexEntry>) {
        let buckets = entries.len();
        let mut heads = vec![END; buckets];
        for (id, entry) in entries.iter_mut().enumerate().filter(|(_, entry)| entry.next != ABSENT) {
            entry.next = std::mem::replace(&mut heads[bucket_of(entry.hash, buckets)], id as RowId);
        }
        *self = Self { heads: heads.as_slice().into(), entries: entries.as_slice().into() };
    }

    /// Takes a deleted row out of its chain, so that updating one row again and again stays quick.
    pub fn unlink(&mut self, id: RowId) {
        let Some(&IndexEntry { hash, next }) =
            self.entries.get(id as usize).filter(|entry| entry.next != ABSENT)
        else {
            return;
        };
        let (bucket, head) = (bucket_of(hash, self.heads.len()), self.head(hash));
        let newer = self.chain(head).take(UNLINK_STEPS).find(|(_, entry)| entry.next == id);
        match newer {
            _ if head == id => self.heads.set(bucket, next),
            Some((newer, entry)) => self.entries.set(newer as usize, IndexEntry { next, ..entry }),
            None => return,
        }
        self.entries.set(id as usize, IndexEntry { hash, next: ABSENT });
    }

    fn head(&self, hash: u32) -> RowId {
        self.heads.get(bucket_of(hash, self.heads.len())).copied().unwrap_or(END)
    }

    fn chain(&self, mut id: RowId) -> impl Iterator<Item = (RowId, IndexEntry)> {
        std::iter::from_fn(move || {
            let entry = *self.entries.get(id as usize)?;
            Some((std::mem::replace(&mut id, entry.next), entry))
        })
    }

    /// The rows with this hash, newest first.
    pub fn candidates(&self, hash: u32) -> impl Iterator<Item = RowId> {
        self.chain(self.head(hash)).filter(move |(_, entry)| entry.hash == hash).map(|(id, _)| id)
    }

    /// The older rows with the same hash as row `id`.
    pub fn older_candidates(&self, id: RowId) -> impl Iterator<Item = RowId> {
        let own = self.entries.get(id as usize).copied().unwrap_or(IndexEntry { hash: 0, next: END });
        self.chain(own.next).filter(move |(_, entry)| entry.hash == own.hash).map(|(id, _)| id)
    }
}
