//! What the optimizer knows about a table: a sample of its rows, taken when a plan first needs it.

use crate::base::column::{Batch, Column, hash_rows, mix};
use crate::base::error::Result;
use crate::base::expr::FieldFactory;
use crate::base::types::{DataType, Value};
use crate::store::catalog::{Table, TableId};
use crate::store::database::Database;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

const SAMPLE_ROWS: usize = 4096;
/// Fewer rows are sampled where they are wide, since a sample is not counted against the memory limit.
const SAMPLE_BYTES: usize = 4 << 20;
/// A sample is taken anew once this share of the table has changed.
const STALE_SHARE: f64 = 0.1;
const COMMON_VALUES: usize = 8;
/// A hot value has this many times the rows of an average one.
const HOT_RATIO: f64 = 2.0;
/// A column with this many distinct values for each row is taken to gain values as its table grows.
const GROWING_SHARE: f64 = 0.1;
/// The same for a part of a key, such as the number of an order among its lines.
const GROWING_SHARE_IN_KEY: f64 = 0.02;
/// Fewer values that repeat are a fixed set, such as states, however small the sample.
const FEW_VALUES: f64 = 50.0;
const UNIQUE_SHARE: f64 = 0.9;
const IDENTIFIERS: [&str; 7] = ["id", "key", "code", "email", "token", "number", "sku"];

#[derive(Clone, Default)]
pub struct Statistics {
    samples: RefCell<Arc<BTreeMap<TableId, Arc<Sample>>>>,
    frozen: bool,
}

pub struct Sample {
    /// The table's rows when it was sampled,
    pub stored_rows: u64,
    /// and those that plans reckon with, which are more if it is declared a sample of a larger table.
    pub table_rows: u64,
    pub rows: Batch,
    /// For each column, at the declared size and in the stored rows.
    summaries: Vec<[OnceLock<Arc<Summary>>; 2]>,
    /// In a sample of a larger table, how many times as many values each reference would have.
    reference_growths: Arc<[Option<f64>]>,
    /// And each column that numbers rows within the earlier parts of a key.
    part_growths: Arc<[f64]>,
    /// The sum of all declared sizes, on which those depend.
    declared_rows: u64,
    table: Arc<Table>,
    rows_changed: u64,
    version: u64,
    forgotten: bool,
}

/// One column's values, as estimated from a sample.
pub struct Summary {
    pub distinct: f64,
    pub null_share: f64,
    /// The most frequent values, each with its share of the rows.
    pub common: Vec<(Value, f64)>,
}

impl Statistics {
    /// Keeps the present samples whatever happens to their tables, to plan for placements that no rows have.
    pub fn freeze(&mut self) {
        self.frozen = true;
    }

    /// Makes the next plan sample the table anew: ANALYZE.
    pub fn forget(&mut self, table: &Table) {
        if let Some(sample) = Arc::make_mut(self.samples.get_mut()).get_mut(&table.id) {
            let (rows, summaries, table) = (Batch::default(), Vec::new(), sample.table.clone());
            *sample = Arc::new(Sample {
                rows,
                summaries,
                table,
                reference_growths: Arc::default(),
                part_growths: Arc::default(),
                forgotten: true,
                ..**sample
            });
        }
    }
}

/// Changes whenever the table's statistics do, which makes a cached plan stale.
pub fn statistics_version(database: &Database, table: &Table) -> u64 {
    let samples = database.statistics.samples.borrow();
    samples.get(&table.id).map_or(0, |sample| sample.version + u64::from(sample.is_stale(database)))
}

pub fn sample_of(database: &Database, table: &Arc<Table>) -> Result<Arc<Sample>> {
    // A write scans a copy of the table with an extra column, which no estimate needs.
    let table =
        database.catalog.find_table(&table.name).filter(|stored| stored.id == table.id).unwrap_or(table);
    let known = database.statistics.samples.borrow().get(&table.id).cloned();
    let is_current = |sample: &Sample| Arc::ptr_eq(&sample.table, table) && !sample.is_stale(database);
    if let Some(sample) = known.as_ref().filter(|sample| database.statistics.frozen || is_current(sample)) {
        return Ok(sample.clone());
    }
    let sample = Arc::new(Sample::take(database, table, known.map_or(1, |old| old.version + 1))?);
    let mut samples = database.statistics.samples.borrow_mut();
    let samples = Arc::make_mut(&mut samples);
    let is_stored =
        |id: &TableId| database.catalog.tables().flat_map(Table::with_indexes).any(|table| table.id == *id);
    if !samples.contains_key(&table.id) && samples.len().is_power_of_two() {
        samples.retain(|id, _| is_stored(id));
    }
    samples.insert(table.id, sample.clone());
    Ok(sample)
}

impl Database {
    /// How many times its stored rows a table, or the table of a global index, is declared to have.
    pub fn growth_of(&self, table: &Table) -> f64 {
        if table.sample_of.is_none() {
            return 1.0;
        }
        let mut samples = self.catalog.tables().filter(|owner| owner.sample_of.is_some());
        let owner = samples.find(|owner| owner.with_indexes().any(|part| part.id == table.id));
        match owner.and_then(|owner| Some((owner.sample_of?, self.storage.table_rows(owner)))) {
            Some((declared, stored)) if stored > 0 => (declared as f64 / stored as f64).max(1.0),
            _ => 1.0,
        }
    }
}

/// It is 0 for a table that is no sample, whose statistics depend on no other's size.
fn declared_rows(database: &Database, table: &Table) -> u64 {
    let sizes = || database.catalog.tables().filter_map(|other| other.sample_of);
    table.sample_of.map_or(0, |_| sizes().fold(0, u64::wrapping_add))
}

impl Sample {
    fn take(database: &Database, table: &Arc<Table>, version: u64) -> Result<Self> {
        let Database { storage, catalog, .. } = database;
        let shards = 0..table.placement.shard_count();
        let table_rows: usize = shards.clone().map(|shard| storage.shard_rows(table, shard)).sum();
        let fields = FieldFactory::default();
        let columns: Vec<_> =
            table.columns.iter().map(|column| fields.create("", column.ty)).zip(0..).collect();
        let mut rows = Batch::empty(table.columns.iter().map(|column| column.ty));
        let mut gaps = Gaps { share: SAMPLE_ROWS as f64 / table_rows as f64, drawn: 0 };
        let mut next = gaps.draw();
        for shard in shards {
            let node = table.placement.copies(shard, catalog.node_count()).start;
            for batch in storage.read(table, shard, node, &columns, &[])? {
                let expected_bytes = batch.bytes() as f64 / batch.rows as f64 * table_rows as f64;
                gaps.share = gaps.share.min(SAMPLE_BYTES as f64 / expected_bytes);
                let mut picked = Vec::new();
                while next < batch.rows {
                    picked.push(next as u32);
                    next += 1 + gaps.draw();
                }
                next -= batch.rows;
                rows.append_rows(&batch, &picked);
            }
        }
        let (summaries, rows_changed) =
            (vec![Default::default(); columns.len()], storage.rows_changed(table));
        let reference_growths = table.sample_of.map(|_| database.growth_of_references(table));
        let declared_columns = 0..table.sample_of.map_or(0, |_| table.columns.len());
        Ok(Self {
            part_growths: declared_columns.map(|at| database.growth_of_last_part(table, at)).collect(),
            stored_rows: table_rows as u64,
            table_rows: (table_rows as f64 * database.growth_of(table)).round() as u64,
            rows,
            summaries,
            reference_growths: reference_growths.unwrap_or_default().into(),
            declared_rows: declared_rows(database, table),
            table: table.clone(),
            rows_changed,
            version,
            forgotten: false,
        })
    }

    fn is_stale(&self, database: &Database) -> bool {
        let changed = database.storage.rows_changed(&self.table).abs_diff(self.rows_changed);
        self.forgotten
            || self.declared_rows != declared_rows(database, &self.table)
            || changed as f64 > STALE_SHARE * self.stored_rows as f64
    }

    pub fn summary(&self, position: usize) -> Option<Arc<Summary>> {
        let column = self.rows.columns.get(position)?;
        let at_declared_size = || {
            let mut summary = Summary::of(column, self.table_rows);
            let growth = self.value_growth(position);
            if growth > 1.0
                && let Some(stored) = self.stored_summary(position)
            {
                summary.distinct = stored.distinct * growth;
                // A hot key stays hot. The others were common only because there were so few.
                summary.common.retain(|(_, share)| share * stored.distinct > HOT_RATIO);
            }
            Arc::new(summary)
        };
        Some(self.summaries[position][0].get_or_init(at_declared_size).clone())
    }

    /// How many times as many distinct values a column would have at the declared size. It may also keep its
    /// values, and gain rows for each.
    pub fn value_growth(&self, position: usize) -> f64 {
        match self.reference_growths.get(position) {
            Some(Some(of_parent)) => *of_parent,
            Some(None) if self.gains_values(position) => self.table_rows as f64 / self.stored_rows as f64,
            _ => self.part_growths.get(position).copied().unwrap_or(1.0),
        }
    }

    /// Whether a column tells nearly all rows apart, and is no reference to another table.
    pub fn identifies_rows(&self, position: usize) -> bool {
        self.distinct_share(position) > UNIQUE_SHARE
            && !matches!(self.reference_growths.get(position), Some(Some(_)))
    }

    fn distinct_share(&self, position: usize) -> f64 {
        let present = |summary: &Summary| (self.stored_rows as f64 * (1.0 - summary.null_share)).max(1.0);
        self.stored_summary(position).map_or(0.0, |summary| summary.distinct / present(summary))
    }

    fn gains_values(&self, position: usize) -> bool {
        let Some(summary) = self.stored_summary(position).filter(|summary| summary.null_share < 1.0) else {
            return false;
        };
        let (table, column) = (&self.table, &self.table.columns[position]);
        let is_in_key = table.unique_keys.iter().any(|key| key.columns.contains(&position))
            || table.placement.key().contains(&position);
        let least_share = if is_in_key { GROWING_SHARE_IN_KEY } else { GROWING_SHARE };
        let is_varied = summary.distinct > FEW_VALUES && self.distinct_share(position) > least_share;
        // Other text that repeats, such as a city or a brand, is drawn from a fixed list.
        let may_identify =
            !column.ty.is_text() || is_in_key || IDENTIFIERS.iter().any(|end| column.name.ends_with(end));
        self.stored_rows > 0
            && column.ty != DataType::Date
            && (self.identifies_rows(position) || is_varied && may_identify)
    }

    /// As [`Self::summary`], for the stored rows alone, whatever size is declared.
    pub fn stored_summary(&self, position: usize) -> Option<&Summary> {
        let column = self.rows.columns.get(position)?;
        Some(self.summaries[position][1].get_or_init(|| Arc::new(Summary::of(column, self.stored_rows))))
    }
}

/// The numbers of rows to skip so that each row is picked with chance `share`, the same in every run.
struct Gaps {
    share: f64,
    drawn: u64,
}

impl Gaps {
    fn draw(&mut self) -> usize {
        if self.share >= 1.0 {
            return 0;
        }
        self.drawn += 1;
        let bits = (0..3).fold(self.drawn, mix);
        let uniform = ((bits >> 11) + 1) as f64 / (1_u64 << 53) as f64;
        (libm::log(uniform) / libm::log1p(-self.share)).min(1e9) as usize
    }
}

impl Summary {
    pub fn of(sampled: &Arc<Column>, table_rows: u64) -> Self {
        let size = sampled.len().max(1) as f64;
        let hashes = hash_rows(std::slice::from_ref(sampled), sampled.len());
        let mut present: Vec<_> =
            hashes.into_iter().zip(0..).filter(|(_, row)| !sampled.is_null(*row)).collect();
        present.sort_unstable();
        let runs = present.chunk_by(|left, right| left.0 == right.0);
        let mut counts: Vec<(u64, usize)> = runs.map(|run| (run.len() as u64, run[0].1)).collect();
        counts.sort_unstable();
        let (values, seen_once) =
            (present.len() as f64, counts.partition_point(|(count, _)| *count == 1) as f64);
        // Haas and Stokes's estimator: the more values were seen only once, the more were missed.
        let sampled_share = (size / table_rows.max(1) as f64).min(1.0);
        let distinct = values * counts.len() as f64 / (values - seen_once + seen_once * sampled_share);
        let common = counts.iter().rev().take(COMMON_VALUES).filter(|(count, _)| *count > 1);
        Self {
            distinct: distinct.max(1.0),
            null_share: (sampled.len() - present.len()) as f64 / size,
            common: common.map(|&(count, row)| (sampled.value(row), count as f64 / size)).collect(),
        }
    }
}
