//! Runs MERGE. Its query has picked a WHEN clause for each row, and all clauses together make one change.

use super::apply::{Form, ShardChange, apply};
use super::modify::{form_of, revised, stored_parcels, targets};
use super::plan::{Merge, MergeClause, MergeVerb, RowFate, WritePlan};
use super::route::{RowsInTransit, count_rows};
use super::run::{Arrival, admit};
use super::shard_statements::{ShardWork, record};
use super::writer::{Writer, Written};
use crate::base::column::Batch;
use crate::base::error::{Error, Result};
use crate::base::runtime::Reservation;
use crate::base::types::Value;
use crate::run::execution::{Execution, VisitKind};
use crate::run::executor::QueryOutput;
use crate::store::shard::by_shard;
use std::collections::BTreeMap;

/// The query's columns before the computed values: the locator and the clause's number.
const LEADING_COLUMNS: usize = 2;

struct Merging<'a> {
    plan: &'a WritePlan,
    merge: &'a Merge,
    change: ShardChange,
    /// The number of rows in the change's parcels.
    rows_added: u32,
    written: Written,
    /// The rows that each shard inserts, updates or deletes.
    by_shard: BTreeMap<usize, usize>,
    memory: Reservation,
}

pub async fn run_merge(
    plan: &WritePlan,
    merge: &Merge,
    execution: &mut Execution,
    writer: &mut Writer,
) -> Result<Written> {
    let QueryOutput { partitions, mut memory } = writer.read(&merge.query, execution).await?;
    memory.grow(partitions.iter().flatten().map(Batch::bytes).sum())?;
    let mut merging = Merging {
        plan,
        merge,
        change: ShardChange::default(),
        rows_added: 0,
        written: Written::default(),
        by_shard: BTreeMap::new(),
        memory,
    };
    for (partition, batches) in partitions.into_iter().enumerate().filter(|(_, rows)| count_rows(rows) > 0) {
        let found = Batch::concat(batches);
        for (number, clause) in (0..).zip(&merge.clauses) {
            execution.context.runtime.checkpoint(found.rows).await?;
            let is_picked = |&row: &u32| found.columns[1].value(row as usize) == Value::Int(number);
            let picked = found.filter(&Vec::from_iter((0..found.rows as u32).filter(is_picked)));
            match clause.verb {
                _ if picked.rows == 0 => {}
                MergeVerb::Insert => merging.insert(execution, clause, &picked, partition)?,
                MergeVerb::Update | MergeVerb::Delete => merging.modify(execution, clause, &picked).await?,
            }
        }
    }
    merging.change.removed.sort_unstable();
    if merging.change.removed.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(second_time());
    }
    if plan.shards_sent().is_none() {
        execution.visit(plan.table(), VisitKind::Load, &Vec::from_iter(merging.by_shard.keys().copied()));
    }
    let form = form_of(plan, merging.written.affected as usize);
    if form == Form::Pushed {
        merge.shards_scanned().into_iter().for_each(|shard| _ = merging.by_shard.entry(shard).or_default());
        for (&shard, &rows) in &merging.by_shard {
            record(execution, plan.table(), shard, rows, &ShardWork::Merge(&merge.text));
        }
    }
    apply(execution, plan.table(), ShardChange { form, ..merging.change }, &mut writer.aftermath).await?;
    Ok(merging.written)
}

fn second_time() -> Error {
    Error::cardinality_violation("MERGE command cannot affect row a second time")
        .with_hint("Ensure that not more than one source row matches any one target row.")
}

impl Merging<'_> {
    /// The query's values for the columns that `clause` computes.
    fn computed(&self, clause: &MergeClause, found: &Batch) -> Batch {
        let place = |column| self.merge.computed.iter().position(|computed| computed == column);
        let places = clause.computed.iter().filter_map(place).map(|place| LEADING_COLUMNS + place);
        found.select(&Vec::from_iter(places))
    }

    fn note_written(&mut self, parcel: &RowsInTransit, found: &Batch, fate: RowFate) {
        let carried = &found.columns[LEADING_COLUMNS + self.merge.computed.len()..];
        self.written.returned.extend(self.plan.returned_rows(parcel, carried, fate));
        self.written.affected += parcel.rows.rows as u64;
    }

    fn add(&mut self, parcel: RowsInTransit) {
        self.rows_added += parcel.rows.rows as u32;
        self.change.added.push(parcel);
    }

    fn insert(
        &mut self,
        execution: &mut Execution,
        clause: &MergeClause,
        found: &Batch,
        partition: usize,
    ) -> Result<()> {
        let (mut given, mut columns) = (self.computed(clause, found), clause.computed.clone());
        for (column, term) in &clause.drawn {
            given.columns.push(self.plan.rules.values(execution, (*column, term), &[], &given)?);
            columns.push(*column);
        }
        let parcel = if self.merge.placed {
            *self.by_shard.entry(partition).or_default() += given.rows;
            RowsInTransit::in_shard(given, partition)
        } else {
            RowsInTransit::from_node(given, execution.database.catalog.coordinator())
        };
        let parcel = admit(execution, &self.plan.rules, &columns, parcel, Arrival::Bulk)?;
        self.memory.grow(parcel.rows.bytes())?;
        self.note_written(&parcel, found, RowFate::Inserted);
        self.add(parcel);
        Ok(())
    }

    async fn modify(&mut self, execution: &mut Execution, clause: &MergeClause, found: &Batch) -> Result<()> {
        let table = self.plan.table();
        let (locators, positions): (Vec<_>, Vec<_>) =
            targets(found, 0..found.rows as u32).into_iter().unzip();
        let is_repeated = locators.windows(2).any(|pair| pair[0] == pair[1]);
        if is_repeated || !locators.iter().all(|&locator| execution.database.storage.holds(table, locator)) {
            return Err(second_time());
        }
        by_shard(&locators).for_each(|(shard, ids)| *self.by_shard.entry(shard).or_default() += ids.len());
        if clause.verb == MergeVerb::Update {
            self.change.successors.extend(locators.iter().copied().zip(self.rows_added..));
        }
        let mut positions = positions.as_slice();
        for mut parcel in
            stored_parcels(execution, table, &locators, clause.relocates, &mut self.memory).await?
        {
            let own;
            (own, positions) = positions.split_at(parcel.rows.rows);
            let found = found.take(own);
            if clause.verb == MergeVerb::Delete {
                self.note_written(&parcel, &found, RowFate::Deleted);
                continue;
            }
            let old = parcel.rows.clone();
            for (&column, values) in clause.computed.iter().zip(self.computed(clause, &found).columns) {
                parcel.rows.columns[column] = values;
            }
            parcel.rows = revised(execution, &self.plan.rules, parcel.rows, &clause.computed, &clause.drawn)?;
            if !self.merge.placed {
                parcel.from = Some(execution.database.catalog.coordinator());
            }
            self.note_written(&parcel, &found, RowFate::Updated(&old));
            self.add(parcel);
        }
        self.change.removed.extend(locators);
        Ok(())
    }
}
