//! Makes up one row that a table would take.
//!
//! It starts from a row that the table has, which meets its checks and names real parents, and gives that new keys.

use super::starters::sample;
use super::{ColumnValue, TextRow, if_blank, insert, try_out};
use crate::base::error::Result;
use crate::cluster::Cluster;
use crate::lab::generate::checks::{CheckTrial, DecidedValue, ValueRole};
use crate::lab::generate::data::next_number;
use crate::lab::generate::relationships::relationships;
use crate::lab::generate::values::{fills_itself, numbered, plausible};
use crate::lab::generate::{Relationship, RowSource};
use crate::lab::monitor::Monitor;
use crate::store::catalog::{Table, TableColumn};
use crate::store::router::Scheme;

/// How many rows are tried before one that fails is offered, for the visitor to correct.
const ATTEMPTS: usize = 8;

pub async fn suggest(
    cluster: &Cluster,
    table: &Table,
    own_rows: &[TextRow],
    monitor: &Monitor,
) -> Result<Vec<ColumnValue>> {
    let mut links = relationships(cluster.database(), &[]);
    links.retain(|link| link.child == table.name);
    let maker = Maker { cluster, table, links, monitor };
    let mut values = Vec::new();
    for attempt in 0..ATTEMPTS {
        let mut row = match own_rows.get(attempt % own_rows.len().max(1)) {
            Some(row) => row.clone(),
            None => maker.invented_row().await?,
        };
        // A copied row may repeat a unique key that consists of references, so later attempts take other parents.
        if own_rows.is_empty() || attempt > 0 {
            maker.choose_parents(&mut row, attempt).await?;
        }
        maker.renew_keys(&mut row, attempt).await;
        if attempt % 2 == 1 {
            maker.take_stated_key(&mut row, attempt / 2);
        }
        values = maker.fields(row);
        let Ok(sql) = insert(table, &values) else { continue };
        if try_out(cluster, &sql, monitor).await.is_ok() {
            break;
        }
    }
    Ok(values)
}

struct Maker<'a> {
    cluster: &'a Cluster,
    table: &'a Table,
    /// Those in which the table is the child.
    links: Vec<Relationship>,
    monitor: &'a Monitor,
}

impl Maker<'_> {
    /// `None` where the expression fails, which leaves the field blank.
    async fn evaluate(&self, expression: &str) -> Option<String> {
        let rows = try_out(self.cluster, &format!("SELECT {expression}"), self.monitor).await.ok()?;
        rows.into_iter().next()?.pop()?
    }

    async fn new_value(&self, column: usize) -> Option<String> {
        let number = next_number(self.cluster.database(), self.table, column);
        self.evaluate(&numbered(&self.table.columns[column], &number.to_string())).await
    }

    /// A column that has a default is left blank.
    async fn invented_row(&self) -> Result<TextRow> {
        let Self { table, cluster, monitor, .. } = *self;
        let usual = |column: &TableColumn| {
            column
                .default
                .is_none()
                .then(|| DecidedValue { sql: plausible(table, column), role: ValueRole::Free })
        };
        let (mut values, mut source) =
            (table.columns.iter().map(usual).collect::<Vec<_>>(), RowSource::default());
        CheckTrial { table, cluster, monitor }.satisfy(&mut values, &mut source).await?;
        let selected: Vec<&str> =
            values.iter().map(|value| value.as_ref().map_or("NULL", |value| &value.sql)).collect();
        let rows =
            try_out(cluster, &format!("SELECT {} FROM {}", selected.join(", "), source.sql(1)), monitor)
                .await;
        Ok(rows.ok().and_then(|mut rows| rows.pop()).unwrap_or_else(|| vec![None; values.len()]))
    }

    /// Counts from the end of each parent's sample, since its first rows are the likeliest to have children.
    async fn choose_parents(&self, row: &mut TextRow, attempt: usize) -> Result<()> {
        for (number, link) in (1..).zip(&self.links) {
            let parent = self.cluster.database().catalog.table(&link.parent)?;
            let rows = sample(self.cluster, parent, self.monitor).await?;
            let chosen = rows.iter().rev().cycle().nth(attempt * number);
            for (own, key) in link.child_columns.iter().zip(&link.parent_columns) {
                let at = self.table.column(own)?;
                match chosen {
                    Some(chosen) => row[at] = chosen[parent.column(key)?].clone(),
                    // An empty parent has no key to offer, and a new value at least repeats none.
                    None if attempt > 0 => row[at] = self.new_value(at).await,
                    None => {}
                }
            }
        }
        Ok(())
    }

    async fn renew_keys(&self, row: &mut TextRow, attempt: usize) {
        for (at, column) in self.table.columns.iter().enumerate() {
            // A sequence that rows were loaded past gives values that are taken, so later attempts go without it.
            if fills_itself(column) && (attempt.is_multiple_of(2) || !self.must_be_new(at)) {
                row[at] = None;
            } else if self.must_be_new(at) {
                row[at] = self.new_value(at).await;
            }
        }
    }

    /// Lists and ranges may have no shard for a made-up key, so this takes one that the placement itself states.
    fn take_stated_key(&self, row: &mut TextRow, choice: usize) {
        let Some(map) = self.table.placement.map() else { return };
        let shards = map.nodes.len();
        let key = match &map.scheme {
            Scheme::List(lists) if lists.function().is_none() => {
                lists.lists(shards).into_iter().flatten().nth(choice)
            }
            // A shard's upper bound is the first key of the next.
            Scheme::Range(ranges) if ranges.function().is_none() && choice + 1 < shards => {
                Some(ranges.bound_values(choice).to_vec())
            }
            _ => None,
        };
        for (&at, value) in self.table.placement.key().iter().zip(key.unwrap_or_default()) {
            row[at] = (!value.is_null()).then(|| value.to_text(self.table.columns[at].ty));
        }
    }

    /// Whether it is called `id`, or is the last column of a unique key that refers to no other table.
    fn must_be_new(&self, at: usize) -> bool {
        let columns = &self.table.columns;
        let is_own =
            |at: &&usize| !self.links.iter().any(|link| link.child_columns.contains(&columns[**at].name));
        let global = self.table.global_indexes.iter().filter(|index| index.unique);
        let mut keys = (self.table.enforced_keys().map(|key| key.indexed_columns()))
            .chain(global.map(|index| index.columns[..index.key_length].to_vec()));
        columns[at].name == "id" && is_own(&&at) || keys.any(|key| key.iter().rfind(is_own) == Some(&at))
    }

    fn fields(&self, row: TextRow) -> Vec<ColumnValue> {
        let writable = self.table.columns.iter().zip(row).filter(|(column, _)| !column.is_generated());
        writable
            .map(|(column, value)| ColumnValue {
                column: column.name.clone(),
                value: value.unwrap_or_default(),
                if_blank: if_blank(column),
            })
            .collect()
    }
}
