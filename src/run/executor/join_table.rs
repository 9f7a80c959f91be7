//! The hash table of a join. With no key all its rows are in one chain, which makes a nested loop.

use super::key_ranks::{KeyRanks, RankedRows};
use super::keys::{equal_keys, hash_is_exact};
use super::shared_values::{SharedValues, SharingCursor};
use crate::base::column::selection::{marked_rows, pick};
use crate::base::column::{BATCH_ROWS, Batch, Column, NO_ROW, hash_rows};
use crate::base::error::Result;
use crate::base::runtime::Reservation;
use crate::planner::physical::JoinKey;
use std::sync::Arc;

/// One of several keys can pick the bucket if it leaves no more rows than this to compare by the others.
const MAX_PARTIAL_CHAIN: u8 = 8;

pub struct JoinTable {
    pub rows: Batch,
    keys: Vec<Arc<Column>>,
    chains: Chains,
    needs_check: bool,
    /// With no key, what may spare it the comparison of every pair.
    pub shared_values: Option<SharedValues>,
    _memory: Reservation,
}

struct Chains {
    buckets: Buckets,
    /// The first row of each bucket's chain.
    heads: Vec<u32>,
    /// One for each row; none if every chain is known to be one row long.
    entries: Vec<BuildEntry>,
}

/// What picks a row's bucket.
enum Buckets {
    /// The bits of its hash that this shift leaves.
    ByHash(u32),
    /// The rank of the key at this position.
    ByRank(usize, KeyRanks),
}

#[derive(Clone, Copy, Default)]
struct BuildEntry {
    /// The low half of the row's hash.
    tag: u32,
    next: u32,
}

/// One batch's progress along its chains.
#[derive(Default)]
pub struct ProbeCursor {
    keys: Vec<Arc<Column>>,
    cursors: Vec<Cursor>,
    /// Pairs that were found without following a chain.
    ready: Pairs,
    /// In place of all these.
    sharing: Option<SharingCursor>,
}

#[derive(Clone, Copy, Default)]
struct Cursor {
    row: u32,
    tag: u32,
    entry: u32,
}

/// Matching rows, side by side.
#[derive(Default)]
pub struct Pairs {
    pub probe: Vec<u32>,
    pub build: Vec<u32>,
}

impl Chains {
    #[inline(never)]
    fn by_hash(keys: &[Arc<Column>], rows: usize, unmatchable: Option<&[bool]>) -> Self {
        let buckets = (rows * 2).next_power_of_two().max(2);
        let shift = 64 - buckets.ilog2();
        let (mut heads, mut entries) = (vec![NO_ROW; buckets], vec![BuildEntry::default(); rows]);
        // Inserting backwards leaves each chain in row order.
        for (row, (hash, entry)) in hash_rows(keys, rows).into_iter().zip(&mut entries).enumerate().rev() {
            if unmatchable.is_none_or(|rows| !rows[row]) {
                let next = std::mem::replace(&mut heads[(hash >> shift) as usize], row as u32);
                *entry = BuildEntry { tag: hash as u32, next };
            }
        }
        Self { buckets: Buckets::ByHash(shift), heads, entries }
    }

    #[inline(never)]
    fn by_rank(
        keys: &[Arc<Column>],
        at: usize,
        most_words: usize,
        unmatchable: Option<&[bool]>,
    ) -> Option<Self> {
        let (key_ranks, RankedRows { rows, ranks }) = KeyRanks::new(&keys[at], most_words)?;
        let (mut heads, mut entries) = (vec![NO_ROW; key_ranks.count], Vec::new());
        if key_ranks.count == rows.len() && (keys.len() == 1 || unmatchable.is_none()) {
            rows.iter().zip(&ranks).for_each(|(&row, &rank)| heads[rank as usize] = row);
            return Some(Self { buckets: Buckets::ByRank(at, key_ranks), heads, entries });
        }
        if keys.len() > 1 && longest_chain(&ranks, key_ranks.count) > MAX_PARTIAL_CHAIN {
            return None;
        }
        entries.resize(keys[at].len(), BuildEntry::default());
        for (&row, &rank) in rows.iter().zip(&ranks).rev() {
            if unmatchable.is_none_or(|rows| !rows[row as usize]) {
                entries[row as usize].next = std::mem::replace(&mut heads[rank as usize], row);
            }
        }
        Some(Self { buckets: Buckets::ByRank(at, key_ranks), heads, entries })
    }
}

fn longest_chain(ranks: &[u32], count: usize) -> u8 {
    let mut lengths = vec![0_u8; count];
    ranks.iter().for_each(|&rank| lengths[rank as usize] = lengths[rank as usize].saturating_add(1));
    lengths.into_iter().max().unwrap_or(0)
}

impl JoinTable {
    /// A key's bitmap may have `most_words` words.
    pub fn new(
        rows: Batch,
        keys: Vec<Arc<Column>>,
        join_keys: &[JoinKey],
        most_words: usize,
        mut memory: Reservation,
    ) -> Result<Self> {
        memory.grow(rows.rows.saturating_mul(32))?;
        let unmatchable = unmatchable_rows(&keys, join_keys);
        let chains = (0..keys.len())
            .filter(|&at| !join_keys[at].nulls_match)
            .find_map(|at| Chains::by_rank(&keys, at, most_words, unmatchable.as_deref()))
            .unwrap_or_else(|| Chains::by_hash(&keys, rows.rows, unmatchable.as_deref()));
        let needs_check = match &chains.buckets {
            Buckets::ByHash(_) => !hash_is_exact(&keys) || join_keys.iter().any(|key| key.nulls_match),
            Buckets::ByRank(_, ranks) => memory.grow(ranks.bytes()).map(|()| keys.len() > 1)?,
        };
        Ok(Self { rows, keys, chains, needs_check, shared_values: None, _memory: memory })
    }

    #[inline(never)]
    pub fn search(&self, keys: Vec<Arc<Column>>, join_keys: &[JoinKey], rows: usize) -> ProbeCursor {
        let Chains { buckets, heads, entries } = &self.chains;
        let (mut cursors, mut ready) = (Vec::new(), Pairs::default());
        match buckets {
            Buckets::ByRank(at, ranks) => {
                let RankedRows { rows, ranks } = ranks.find(&keys[*at]);
                let firsts = pick(heads, &ranks);
                if entries.is_empty() {
                    ready = Pairs { probe: rows, build: firsts };
                } else {
                    cursors.extend(rows.into_iter().zip(firsts).map(|(row, entry)| Cursor {
                        row,
                        tag: 0,
                        entry,
                    }));
                    cursors.retain(|cursor| cursor.entry != NO_ROW);
                }
            }
            Buckets::ByHash(shift) => {
                let (heads, mut live) = (heads.as_slice(), 0);
                cursors = vec![Cursor::default(); rows];
                for (row, hash) in hash_rows(&keys, rows).into_iter().enumerate() {
                    let entry = heads[(hash >> shift) as usize];
                    cursors[live] = Cursor { row: row as u32, tag: hash as u32, entry };
                    live += usize::from(entry != NO_ROW);
                }
                cursors.truncate(live);
                if let Some(unmatchable) = unmatchable_rows(&keys, join_keys) {
                    cursors.retain(|cursor| !unmatchable[cursor.row as usize]);
                }
            }
        }
        ProbeCursor { keys, cursors, ready, sharing: None }
    }

    /// About a batch of the next pairs with equal keys.
    pub fn advance(&self, search: &mut ProbeCursor) -> Pairs {
        if let Some((values, cursor)) = self.shared_values.as_ref().zip(search.sharing.as_mut()) {
            return values.advance(cursor);
        }
        let mut pairs = std::mem::take(&mut search.ready);
        if !search.cursors.is_empty() {
            pairs = follow_chains(&self.chains.entries, &mut search.cursors);
        }
        if self.needs_check {
            pairs.keep(&marked_rows(&equal_keys(&search.keys, &pairs.probe, &self.keys, &pairs.build)));
        }
        pairs
    }
}

/// All cursors take one step together, with no branch on what they find, so that their memory reads overlap.
#[inline(never)]
fn follow_chains(entries: &[BuildEntry], cursors: &mut Vec<Cursor>) -> Pairs {
    let capacity = cursors.len() + BATCH_ROWS.min(cursors.len().saturating_mul(entries.len()));
    let (mut probe, mut build, mut found) = (vec![0; capacity], vec![0; capacity], 0);
    while !cursors.is_empty() && found + cursors.len() <= capacity {
        let (open, mut live) = (cursors.as_mut_slice(), 0);
        for index in 0..open.len() {
            let cursor = open[index];
            let entry = entries[cursor.entry as usize];
            (probe[found], build[found]) = (cursor.row, cursor.entry);
            found += usize::from(entry.tag == cursor.tag);
            open[live] = Cursor { entry: entry.next, ..cursor };
            live += usize::from(entry.next != NO_ROW);
        }
        cursors.truncate(live);
    }
    probe.truncate(found);
    build.truncate(found);
    Pairs { probe, build }
}

impl ProbeCursor {
    pub fn by_shared_values(cursor: SharingCursor) -> Self {
        Self { sharing: Some(cursor), ..Self::default() }
    }

    pub fn skips_pairs(&self) -> bool {
        self.sharing.is_some()
    }

    pub fn is_done(&self) -> bool {
        self.cursors.is_empty()
            && self.ready.probe.is_empty()
            && self.sharing.as_ref().is_none_or(SharingCursor::is_done)
    }

    /// Stops looking for the rows that have found a match.
    pub fn drop_matched(&mut self, matched: &[bool]) {
        self.cursors.retain(|cursor| !matched[cursor.row as usize]);
        self.sharing.iter_mut().for_each(|cursor| cursor.drop_matched(matched));
    }
}

impl Pairs {
    /// Keeps the pairs at these places, which are ascending.
    pub fn keep(&mut self, places: &[u32]) {
        if places.len() < self.probe.len() {
            *self = Self { probe: pick(&self.probe, places), build: pick(&self.build, places) };
        }
    }
}

/// The rows with a NULL that `=` compares, if there may be any.
fn unmatchable_rows(keys: &[Arc<Column>], join_keys: &[JoinKey]) -> Option<Vec<bool>> {
    let strict = keys.iter().zip(join_keys).filter(|(_, key)| !key.nulls_match);
    strict
        .filter_map(|(column, _)| column.nulls.clone())
        .reduce(|left, right| left.into_iter().zip(right).map(|(left, right)| left | right).collect())
}
