//! What is wrong with a placement however fast it is, judged at the declared sizes.

use super::blueprint::{Site, is_ranged};
use super::schema::{Belonging, SchemaMap};
use crate::base::error::Result;
use crate::base::types::DataType;
use crate::base::words::{counted, grouped, percent};
use crate::lab::advisor::footprint::is_unique_in;
use crate::lab::advisor::words;
use crate::lab::inspect::skew_report;
use crate::lab::monitor::Monitor;
use crate::store::catalog::TableColumn;
use crate::store::database::Database;
use crate::store::database::statistics::sample_of;

/// A table with fewer rows does no harm on any key.
pub const SMALL_ROWS: f64 = 100.0;
/// A key needs this many distinct values, and this many for each node.
const LEAST_VALUES: f64 = 32.0;
const VALUES_PER_NODE: f64 = 4.0;
/// A value is hot if it has more rows than one node should, within these bounds on its share.
const HOT_SHARE: (f64, f64) = (0.1, 0.25);
/// In a sample with few values, one is hot only if it also has this many times an average one's rows.
const HOT_RATIO: f64 = 2.0;
/// No table with more rows is replicated, or left on the coordinator for want of statements that use it.
pub const HUGE_ROWS: f64 = 10_000_000.0;
/// Where no tenant says how a table grows, it is large with this many rows if it also has this share of the largest
/// table's, or the smaller share if it records events.
const LARGE_ROWS: f64 = 2000.0;
const LARGE_SHARE: f64 = 0.5;
const LARGE_SHARE_OF_EVENTS: f64 = 0.2;

#[derive(Clone)]
pub struct SiteVerdict {
    /// Why nobody should want it.
    pub fault: Option<String>,
    /// What its figures do not show.
    pub warning: Option<String>,
    /// The fullest node's rows over an even share.
    pub imbalance: f64,
}

pub const SOUND: SiteVerdict = SiteVerdict { fault: None, warning: None, imbalance: 1.0 };

pub struct SiteJudge<'a> {
    pub schema: &'a SchemaMap,
    pub database: &'a Database,
    pub monitor: &'a Monitor,
}

impl SiteJudge<'_> {
    /// Fails for a key that cannot be hashed.
    pub async fn verdict(&self, at: usize, site: &Site) -> Result<SiteVerdict> {
        let table = self.schema.table(at);
        let by_ranges = matches!(site, Site::Ranges(..)) || (*site == Site::Kept && is_ranged(table));
        Ok(match &if *site == Site::Kept { Site::of(table) } else { site.clone() } {
            Site::Local => SiteVerdict {
                fault: Some(format!("{} is on the coordinator, which no added node can help.", table.name)),
                imbalance: self.database.catalog.node_count() as f64,
                ..SOUND
            },
            Site::Replicated => SiteVerdict { fault: replication_fault(self.schema, at), ..SOUND },
            Site::OneNode => {
                let nodes = self.database.catalog.node_count();
                let fault = format!("{} is whole on one node, which no added node can help.", table.name);
                let is_large = self.schema.tables[at].rows > LARGE_ROWS && nodes > 1;
                SiteVerdict { fault: is_large.then_some(fault), imbalance: nodes as f64, ..SOUND }
            }
            Site::Kept | Site::Spread => SOUND,
            keyed => self.of_key(at, keyed.key(), by_ranges).await?,
        })
    }

    async fn of_key(&self, at: usize, names: &[String], by_ranges: bool) -> Result<SiteVerdict> {
        let (mapped, database) = (&self.schema.tables[at], self.database);
        let table = &mapped.table;
        let key = names.iter().map(|name| table.column(name)).collect::<Result<Vec<_>>>()?;
        let report = skew_report(database, &table.name, names, &self.monitor.runtime).await?;
        let subject =
            format!("{} by {}{}", table.name, if by_ranges { "ranges of " } else { "" }, words::key(names));
        let (is_unique, seen) = (is_unique_in(table, &key), report.distinct_keys as f64);
        // How many times as many values the real table has.
        let sample = sample_of(database, table)?;
        let growth = match is_unique {
            true => database.growth_of(table),
            false => key
                .iter()
                .map(|&part| sample.value_growth(part))
                .product::<f64>()
                .min(database.growth_of(table)),
        };
        let (nodes, values) = (report.node_rows.len() as f64, seen * growth);
        let share = report.heaviest.first().map_or(0.0, |heavy| heavy.rows as f64 / report.rows as f64);
        let is_hot = share > (1.0 / nodes).clamp(HOT_SHARE.0, HOT_SHARE.1)
            && (growth == 1.0 || share * seen > HOT_RATIO);
        let mut fault = if is_unique || mapped.rows < SMALL_ROWS || nodes < 2.0 {
            None
        } else if values < least_values(database).min((mapped.rows / 2.0).floor()) {
            Some(format!(
                "{subject} has only {}, too few to spread evenly.",
                counted(values as u64, "distinct key")
            ))
        } else {
            is_hot.then(|| format!("{subject} has a hot key, with {} of the rows.", percent(share)))
        };
        let first = key.first().map(|&part| &table.columns[part]);
        let rises = first.is_some_and(|column| match by_ranges {
            true => is_dated(column) || column.has_sequence() || table.primary_key == key,
            // A calendar has one row for each day, and so no day's load.
            false => {
                key.len() == 1 && is_dated(column) && !column.ty.is_timestamp() && seen < report.rows as f64
            }
        });
        // The workload's new rows take their dates from the stored ones, so no figure shows this.
        let load = if first.is_some_and(is_dated) { "each day's load" } else { "all new rows" };
        let mut warning = rises.then(|| format!("{subject} sends {load} to one node."));
        if mapped.inserts > 0.0 && fault.is_none() {
            fault = warning.take();
        }
        let chance = if is_hot { 1.0 } else { 1.0 / growth.sqrt() };
        Ok(SiteVerdict {
            fault,
            warning,
            imbalance: 1.0 + chance * (100.0 / (100.0 - report.skew_factor) - 1.0),
        })
    }
}

/// The distinct values that a key needs.
pub fn least_values(database: &Database) -> f64 {
    (VALUES_PER_NODE * database.catalog.node_count() as f64).max(LEAST_VALUES)
}

/// Whether it holds a time, or stands for a day as `sold_date_sk` does.
pub fn is_dated(column: &TableColumn) -> bool {
    let name = column.name.to_lowercase();
    let names_a_day = name.split('_').any(|word| ["date", "datekey", "day", "month"].contains(&word));
    column.ty == DataType::Date
        || column.ty.is_timestamp()
        || names_a_day
        || name.ends_with("date") && column.ty.is_integer()
}

/// Whether it is too large for every node to have a copy of.
pub fn is_large(schema: &SchemaMap, at: usize) -> bool {
    let mapped = &schema.tables[at];
    let most = schema.subjects().map(|other| schema.tables[other].rows).fold(0.0, f64::max);
    let records_events = !mapped.parents.is_empty() && mapped.table.columns.iter().any(is_dated);
    let share = if records_events { LARGE_SHARE_OF_EVENTS } else { LARGE_SHARE };
    // A table that has a parent and no child is no list, however few rows it has been given.
    let is_detail = !mapped.parents.is_empty() && schema.links.iter().all(|link| link.parent != at);
    // Nor is one that another table extends row by row, as balances do accounts.
    let is_extended = schema.links.iter().any(|link| {
        link.parent == at
            && schema.is_subject(link.child)
            && schema.table(link.child).primary_key == link.from
    });
    let least = if is_detail || is_extended { SMALL_ROWS } else { LARGE_ROWS };
    // The tenants' tables outgrow a shared one, however they compare in a sample.
    let is_among_the_largest =
        mapped.belonging != Belonging::Shared && mapped.rows >= least && mapped.rows >= share * most;
    mapped.rows > HUGE_ROWS || is_among_the_largest
}

pub fn replication_fault(schema: &SchemaMap, at: usize) -> Option<String> {
    let (mapped, name) = (&schema.tables[at], schema.tables[at].name());
    if is_large(schema, at) {
        Some(format!("{name} is too large to replicate, with {} rows.", grouped(mapped.rows.round() as u64)))
    } else {
        mapped
            .grows_with_tenants()
            .then(|| format!("{name} grows with the tenants, so it is no table to replicate."))
    }
}
