//! INSERT IGNORE, REPLACE and both kinds of upsert: decides, row by row, what happens to a key that is taken.
//!
//! Each row meets the stored rows and those that the statement has already accepted. Nothing is written
//! until all are decided.

mod queried;

pub use queried::{QueriedValues, stored_conflicts};

use super::apply::ShardChange;
use super::keys::{cluster_wide_keys, is_shard_local, record_check};
use super::plan::{Conflict, Resolution, Upsert};
use super::route::{RowsInTransit, home, shards_of};
use super::rules::RowRules;
use crate::base::column::{Batch, mix};
use crate::base::error::{Error, Result};
use crate::base::expr::select_rows;
use crate::base::types::Value;
use crate::run::execution::Execution;
use crate::store::catalog::{GlobalIndex, Table};
use crate::store::database::Database;
use crate::store::shard::{IndexKey, locate, row_locator};
use hashbrown::{HashMap, HashSet, HashTable};
use std::collections::BTreeMap;
use std::ops::Range;

/// A unique key that can decide a conflict.
struct Arbiter<'a> {
    key: IndexKey,
    reach: ConflictScope<'a>,
    /// The accepted rows, each with the hash of its key.
    accepted: HashTable<(u32, usize)>,
}

/// Where a row with the same key could be.
#[derive(Clone, Copy)]
enum ConflictScope<'a> {
    OwnShard,
    EveryShard,
    Through(&'a GlobalIndex),
}

/// Proposed rows, then the updated ones that they led to, with what is needed to look their keys up.
struct Candidates {
    parcel: RowsInTransit,
    shards: Vec<u32>,
    /// For each arbiter, the key's columns and their hashes.
    keys: Vec<(Batch, Vec<Option<u32>>)>,
}

/// A position in the candidates, and a row there.
type CandidateRow = (usize, usize);

#[derive(Clone, Copy)]
enum Holder {
    Stored(i64),
    Accepted(usize),
}

struct Resolver<'a> {
    table: &'a Table,
    /// The tables before the statement, if a write in its WITH may have changed them since.
    before: Option<&'a Database>,
    arbiters: Vec<Arbiter<'a>>,
    candidates: Vec<Candidates>,
    /// `None` once a later row has taken its place.
    accepted: Vec<Option<CandidateRow>>,
    removed: HashSet<i64>,
    queried: Option<QueriedValues>,
    /// For each updated row, the locator of the stored row that it stems from.
    origins: HashMap<CandidateRow, i64>,
    /// The look-ups in each shard of the table (`None`) and of its indexes.
    probes: BTreeMap<(Option<usize>, usize), usize>,
}

/// The change that `proposed` comes to, and the count that the statement reports.
pub async fn resolve(
    execution: &mut Execution,
    rules: &RowRules,
    conflict: &Conflict,
    proposed: Vec<RowsInTransit>,
    queried: Option<QueriedValues>,
    before: Option<&Database>,
) -> Result<(ShardChange, u64)> {
    const BYTES_PER_ROW: usize = 64;
    let mut resolver =
        Resolver { queried, before, ..Resolver::new(&execution.database, &rules.table, conflict) };
    let mut memory = execution.context.runtime.reservation();
    let (mut affected, mut seen) = (0, 0);
    for parcel in proposed {
        let rows = parcel.rows.rows;
        execution.context.runtime.checkpoint(rows).await?;
        memory.grow(parcel.rows.bytes() + rows * BYTES_PER_ROW)?;
        // A row outside the partition that the statement names fails, whether or not it has a conflict.
        if rules.table.chosen_partitions.is_some() {
            super::partitions::admit(execution, &rules.table, &parcel.rows)?;
        }
        let at = resolver.add_candidates(parcel)?;
        for row in 0..rows {
            affected += resolver.decide(execution, rules, &conflict.resolution, (at, row))?;
        }
        seen += rows;
    }
    resolver.record(execution, seen);
    Ok((resolver.into_change(), affected))
}

/// UPDATE IGNORE: replaces each row at `locators` by its new version in `parcels`, unless that one's key is taken.
pub async fn update_unless_taken(
    execution: &mut Execution,
    table: &Table,
    locators: &[i64],
    parcels: Vec<RowsInTransit>,
) -> Result<ShardChange> {
    let conflict = Conflict { arbiters: None, resolution: Resolution::Ignore };
    let (mut resolver, mut remaining) =
        (Resolver::new(&execution.database, table, &conflict), locators.iter());
    for parcel in parcels {
        let rows = parcel.rows.rows;
        execution.context.runtime.checkpoint(rows).await?;
        let at = resolver.add_candidates(parcel)?;
        for (row, &locator) in (0..rows).zip(&mut remaining) {
            resolver.removed.insert(locator);
            if resolver.holder(&execution.database, (at, row))?.is_some() {
                resolver.removed.remove(&locator);
            } else {
                resolver.origins.insert((at, row), locator);
                resolver.accept((at, row));
            }
        }
    }
    resolver.record(execution, locators.len());
    Ok(resolver.into_change())
}

impl<'a> Resolver<'a> {
    fn new(database: &Database, table: &'a Table, conflict: &Conflict) -> Self {
        let cluster_wide: Vec<_> = cluster_wide_keys(database, table).collect();
        let own = table.enforced_keys().filter(|key| conflict.is_about(&key.name)).map(|key| {
            (
                IndexKey::from(key),
                if cluster_wide.contains(&key) { ConflictScope::EveryShard } else { ConflictScope::OwnShard },
            )
        });
        let unique = table.global_indexes.iter().filter(|index| index.unique);
        let global = unique.filter(|index| conflict.is_about(&index.table.name)).map(|index| {
            let key = IndexKey::from(index);
            let reach = if is_shard_local(table, &key.columns) {
                ConflictScope::OwnShard
            } else {
                ConflictScope::Through(index)
            };
            (key, reach)
        });
        let arbiter = |(key, reach)| Arbiter { key, reach, accepted: HashTable::new() };
        let arbiters = own.chain(global).map(arbiter).collect();
        let (candidates, accepted, removed, origins, probes) = Default::default();
        Self { table, before: None, arbiters, queried: None, candidates, accepted, removed, origins, probes }
    }

    fn add_candidates(&mut self, parcel: RowsInTransit) -> Result<usize> {
        let key = |arbiter: &Arbiter| {
            let keys = parcel.rows.select(&arbiter.key.columns);
            let hashes = arbiter.key.hashes(&keys).collect();
            (keys, hashes)
        };
        let keys = self.arbiters.iter().map(key).collect();
        self.candidates.push(Candidates { shards: shards_of(self.table, &parcel.rows, 0)?, keys, parcel });
        Ok(self.candidates.len() - 1)
    }

    /// Returns what the row adds to the count of affected rows.
    fn decide(
        &mut self,
        execution: &mut Execution,
        rules: &RowRules,
        resolution: &Resolution,
        place: CandidateRow,
    ) -> Result<u64> {
        let mut replaced = 0;
        while let Some(holder) = self.holder(&execution.database, place)? {
            match resolution {
                Resolution::Ignore => return Ok(0),
                Resolution::Update(upsert) => return self.update(execution, rules, upsert, holder, place),
                Resolution::Replace => self.evict(holder),
            }
            replaced += 1;
        }
        self.accept(place);
        Ok(1 + replaced)
    }

    /// A row that has one of the keys of the row at `place`.
    fn holder(&mut self, database: &Database, (at, row): CandidateRow) -> Result<Option<Holder>> {
        let own = &self.candidates[at];
        for (number, arbiter) in self.arbiters.iter().enumerate() {
            let (keys, hashes) = &own.keys[number];
            let Some(hash) = hashes[row] else { continue };
            let is_same = |&(_, accepted): &(u32, usize)| {
                self.accepted[accepted].is_some_and(|(other, other_row)| {
                    let other = &self.candidates[other];
                    let others = &other.keys[number].0;
                    arbiter
                        .key
                        .same((|part| &*keys.columns[part], row), (|part| &*others.columns[part], other_row))
                        && (!matches!(arbiter.reach, ConflictScope::OwnShard)
                            || own.shards[row] == other.shards[other_row])
                })
            };
            if let Some(&(_, accepted)) = arbiter.accepted.find(mix(0, hash.into()), is_same) {
                return Ok(Some(Holder::Accepted(accepted)));
            }
            let shards = match arbiter.reach {
                ConflictScope::OwnShard => own.shards[row] as usize..own.shards[row] as usize + 1,
                ConflictScope::EveryShard => 0..self.table.placement.shard_count(),
                ConflictScope::Through(index) => {
                    let entry = own.parcel.rows.select(&index.columns).take(&[row as u32]);
                    let (index_shard, shards) = ask_index(database, self.table, index, &entry, hash)?;
                    *self.probes.entry((Some(number), index_shard)).or_default() += 1;
                    shards
                }
            };
            if shards.len() == 1 {
                *self.probes.entry((None, shards.start)).or_default() += 1;
            }
            for shard in shards {
                let store = database.storage.store(self.table, shard)?;
                let found = store.find(store.index_for(&arbiter.key)?, hash, keys, row);
                if let Some(locator) =
                    found.map(|id| row_locator(shard, id)).find(|at| !self.removed.contains(at))
                {
                    return Ok(Some(Holder::Stored(locator)));
                }
            }
        }
        Ok(None)
    }

    fn accept(&mut self, (at, row): CandidateRow) {
        for (arbiter, (_, hashes)) in self.arbiters.iter_mut().zip(&self.candidates[at].keys) {
            if let Some(hash) = hashes[row] {
                let entry = (hash, self.accepted.len());
                arbiter.accepted.insert_unique(mix(0, hash.into()), entry, |&(hash, _)| mix(0, hash.into()));
            }
        }
        self.accepted.push(Some((at, row)));
    }

    fn evict(&mut self, holder: Holder) {
        let accepted = match holder {
            Holder::Stored(locator) => {
                self.removed.insert(locator);
                return;
            }
            Holder::Accepted(accepted) => accepted,
        };
        let Some((at, row)) = self.accepted[accepted].take() else { return };
        for (arbiter, (_, hashes)) in self.arbiters.iter_mut().zip(&self.candidates[at].keys) {
            let Some(hash) = hashes[row] else { continue };
            if let Ok(entry) = arbiter.accepted.find_entry(mix(0, hash.into()), |entry| entry.1 == accepted) {
                entry.remove();
            }
        }
    }

    fn row_of(&self, database: &Database, holder: Holder) -> Result<Batch> {
        let found = match holder {
            Holder::Stored(locator) => {
                let (shard, id) = locate(locator);
                database.storage.store(self.table, shard)?.row(id)
            }
            Holder::Accepted(accepted) => {
                self.accepted[accepted].map(|(at, row)| (&self.candidates[at].parcel.rows, row))
            }
        };
        found
            .map(|(rows, row)| rows.take(&[row as u32]))
            .ok_or_else(|| Error::internal("a conflicting row is gone"))
    }

    fn update(
        &mut self,
        execution: &mut Execution,
        rules: &RowRules,
        upsert: &Upsert,
        holder: Holder,
        (at, row): CandidateRow,
    ) -> Result<u64> {
        // A written row gets a new locator, which the tables did not have before.
        let is_own_row = match holder {
            Holder::Accepted(_) => true,
            Holder::Stored(_) => self.before.is_some_and(|before| self.row_of(before, holder).is_err()),
        };
        if is_own_row && !upsert.mysql {
            return Err(Error::cardinality_violation("ON CONFLICT DO UPDATE command cannot affect row a second time").with_hint(
                "Ensure that no rows proposed for insertion within the same command have duplicate constrained values.",
            ));
        }
        let old = self.row_of(&execution.database, holder)?;
        let mut proposed = self.candidates[at].parcel.rows.take(&[row as u32]);
        if let Some(queried) = &self.queried {
            let Some(values) = queried.of((at, row)) else { return Ok(0) };
            proposed = proposed.beside(&values);
        }
        let Some(new) = upsert.updated(execution, rules, &old, &proposed)? else { return Ok(0) };
        if upsert.mysql && old.columns.iter().zip(&new.columns).all(|(old, new)| old.value(0) == new.value(0))
        {
            return Ok(0);
        }
        let origin = match holder {
            Holder::Stored(locator) => Some(locator),
            Holder::Accepted(accepted) => {
                self.accepted[accepted].and_then(|place| self.origins.remove(&place))
            }
        };
        self.origins.extend(origin.map(|origin| ((at, self.candidates[at].shards.len()), origin)));
        self.evict(holder);
        let shard = shards_of(self.table, &new, 0)?[0];
        let candidates = &mut self.candidates[at];
        if let Some(before) = candidates.parcel.shard.take_if(|before| *before != shard as usize) {
            candidates.parcel.from = home(execution, self.table, before);
        }
        for (arbiter, (keys, hashes)) in self.arbiters.iter().zip(&mut candidates.keys) {
            let key = new.select(&arbiter.key.columns);
            hashes.extend(arbiter.key.hashes(&key));
            keys.append(&key);
        }
        candidates.parcel.rows.append(&new);
        candidates.shards.push(shard);
        self.accept((at, self.candidates[at].shards.len() - 1));
        Ok(if upsert.mysql { 2 } else { 1 })
    }

    /// Counts the look-ups for `rows` proposed rows.
    fn record(&self, execution: &mut Execution, rows: usize) {
        for (&(arbiter, shard), &probes) in &self.probes {
            let table = match arbiter.map(|arbiter| self.arbiters[arbiter].reach) {
                Some(ConflictScope::Through(index)) => &index.table,
                _ => self.table,
            };
            execution.recorder.read(table, shard, execution.copies(table, shard).start, probes);
        }
        for key in cluster_wide_keys(&execution.database, self.table) {
            if self.arbiters.iter().any(|arbiter| arbiter.key == key.into()) {
                record_check(execution, self.table, key, rows);
            }
        }
    }

    fn into_change(self) -> ShardChange {
        let mut kept = vec![Vec::new(); self.candidates.len()];
        self.accepted.into_iter().flatten().for_each(|(at, row)| kept[at].push(row as u32));
        let places =
            kept.iter().enumerate().flat_map(|(at, rows)| rows.iter().map(move |&row| (at, row as usize)));
        let successors =
            places.zip(0..).filter_map(|(place, at)| Some((*self.origins.get(&place)?, at))).collect();
        let parcel = |(Candidates { parcel, .. }, rows): (_, Vec<u32>)| RowsInTransit {
            rows: parcel.rows.take(&rows),
            ..parcel
        };
        let mut removed: Vec<_> = self.removed.into_iter().collect();
        removed.sort_unstable();
        ShardChange {
            removed,
            successors,
            added: self.candidates.into_iter().zip(kept).map(parcel).collect(),
            ..ShardChange::default()
        }
    }
}

/// Looks for `entry`'s key in a unique global index. Returns the index's shard that was asked, and the
/// table's shards that may hold the row.
fn ask_index(
    database: &Database,
    table: &Table,
    index: &GlobalIndex,
    entry: &Batch,
    hash: u32,
) -> Result<(usize, Range<usize>)> {
    let asked = shards_of(&index.table, entry, 0)?[0] as usize;
    let (store, key) = (database.storage.store(&index.table, asked)?, Vec::from_iter(0..index.key_length));
    let found =
        store.find(store.index_on(&key, index.nulls_not_distinct)?, hash, &entry.select(&key), 0).next();
    let Some((entries, at)) = found.and_then(|id| store.row(id)) else { return Ok((asked, 0..0)) };
    if let Some(Value::Int(shard)) = index.shard_column().map(|column| entries.columns[column].value(at)) {
        return Ok((asked, shard as usize..shard as usize + 1));
    }
    let in_entry = |column: &usize| index.columns.iter().position(|held| held == column);
    let shard_key: Option<Vec<_>> = table.placement.key().iter().map(in_entry).collect();
    Ok(match (table.placement.map(), shard_key) {
        (Some(map), Some(shard_key)) if !shard_key.is_empty() => {
            let shard = map.route(&entries.select(&shard_key).take(&[at as u32]).columns, 1, 0)[0] as usize;
            (asked, shard..shard + 1)
        }
        _ => (asked, 0..table.placement.shard_count()),
    })
}

impl Upsert {
    /// What becomes of the row `old`; `None` if the condition leaves it alone.
    fn updated(
        &self,
        execution: &mut Execution,
        rules: &RowRules,
        old: &Batch,
        proposed: &Batch,
    ) -> Result<Option<Batch>> {
        let mut both = Batch { columns: [old.columns.as_slice(), &proposed.columns].concat(), rows: 1 };
        if select_rows(self.condition.as_slice(), &self.fields, &both, &execution.context)?.is_empty() {
            return Ok(None);
        }
        let mut new = old.clone();
        for (column, term) in &self.assignments {
            new.columns[*column] = rules.values(execution, (*column, term), &self.fields, &both)?;
            if self.mysql {
                both.columns[*column] = new.columns[*column].clone();
            }
        }
        let assigned: Vec<_> = self.assignments.iter().map(|(column, _)| *column).collect();
        rules.stamp(old, &mut new, &assigned, &execution.context)?;
        let new = rules.generate(new, &execution.context)?;
        rules.validate_changed(&new, &assigned, &execution.context)?;
        Ok(Some(new))
    }
}
