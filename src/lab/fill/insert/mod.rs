//! One table's INSERT within a fill. It numbers its rows with `generate_series`, and then decides the columns in
//! three rounds: references copy the key of a parent's row, unique keys are numbered, and the rest are drawn.

mod keys;
mod partial;
mod picks;
mod references;
mod tenancy;
mod wanted;

pub use keys::room_in;
pub use tenancy::Tenancy;

use super::values::usual_value;
use super::{FROM_PRODUCTION, FillPlan, TableFill};
use crate::base::error::Result;
use crate::cluster::Cluster;
use crate::lab::generate::checks::{CheckTrial, CheckedValues, DecidedValue, ValueRole};
use crate::lab::generate::{RowSource, fills_itself, insert_select, value_count};
use crate::lab::monitor::Monitor;
use crate::sql::definition::SequenceUse;
use crate::sql::{quote_identifier, quote_literal, quote_table};
use crate::store::catalog::{ColumnDefault, Table, UniqueKey};
use crate::store::database::Database;
use std::collections::HashSet;
use wanted::key_value;

/// What the INSERTs so far have done.
pub struct Progression<'a> {
    plan: &'a FillPlan,
    database: &'a Database,
    tenancy: Tenancy<'a>,
    /// Whether some rows have parents that must agree on a column, such as their tenant.
    has_agreeing_parents: bool,
    filled: HashSet<&'a str>,
    /// The tables in which every tenant has a row, so that a child in any tenant finds a parent there.
    with_every_tenant: HashSet<&'a str>,
}

impl<'a> Progression<'a> {
    pub fn new(plan: &'a FillPlan, database: &'a Database) -> Self {
        let stored = database.catalog.tables().filter(|table| database.storage.table_rows(table) > 0);
        let filled = stored.map(|table| table.name.as_str()).collect();
        let tenancy = Tenancy::of(plan, database);
        let has_agreeing_parents = plan.relationships.iter().any(|link| link.child_columns.len() > 1)
            || tenancy.has_indirect_references(plan);
        Self { plan, database, tenancy, has_agreeing_parents, filled, with_every_tenant: HashSet::new() }
    }

    pub fn add(&mut self, table: &'a Table, has_every_tenant: bool) {
        self.filled.insert(&table.name);
        if has_every_tenant {
            self.with_every_tenant.insert(&table.name);
        }
    }

    fn is_filled(&self, table: &str) -> bool {
        self.filled.contains(table)
    }

    fn rows_after(&self, table: &str) -> u64 {
        self.plan.rows_after(table, self.database)
    }
}

pub struct WrittenInsert {
    pub sql: String,
    pub has_every_tenant: bool,
    /// Whether it refers to rows that only a later INSERT makes.
    pub refers_ahead: bool,
}

pub struct TableInsert<'a> {
    progression: &'a Progression<'a>,
    table: &'a Table,
    fill: &'a TableFill,
    /// For each column, once it is decided.
    values: Vec<Option<DecidedValue>>,
    source: RowSource,
    /// The row's tenant, once a parent has settled it.
    tenant: Option<String>,
    /// Whether two rows might get the same unique key, of which the second is then left out.
    may_conflict: bool,
    has_every_tenant: bool,
    refers_ahead: bool,
}

impl<'a> TableInsert<'a> {
    pub fn new(progression: &'a Progression<'a>, table: &'a Table, fill: &'a TableFill) -> Self {
        Self {
            progression,
            table,
            fill,
            values: vec![None; table.columns.len()],
            source: RowSource::default(),
            tenant: None,
            may_conflict: false,
            has_every_tenant: true,
            refers_ahead: false,
        }
    }

    pub async fn write(mut self, cluster: &Cluster, monitor: &Monitor) -> Result<WrittenInsert> {
        self.refer_to_parents()?;
        let unnumbered = self.number_keys();
        for (at, column) in self.table.columns.iter().enumerate() {
            if self.values[at].is_none() && !fills_itself(column) {
                self.set(at, self.usual_value(at), ValueRole::Free);
            }
        }
        // A SELECT needs something to select.
        if self.values.iter().all(Option::is_none)
            && let Some(at) = self.table.columns.iter().position(|column| !column.is_generated())
        {
            let value = key_value(self.progression, &self.table.name, &self.table.columns[at].name, "i")?;
            self.set(at, value, ValueRole::Key);
        }
        let (trial, usual) = (CheckTrial { table: self.table, cluster, monitor }, self.values.clone());
        let checked = trial.satisfy(&mut self.values, &mut self.source).await?;
        self.may_conflict |= checked.changed_a_key;
        if !self.may_conflict && checked.guards.is_empty() {
            self.refer_to_earlier_rows()?;
        }
        self.put_repeats_outside(&unnumbered, &trial, &usual).await?;
        // Different values may be one key to an expression, and a repeat may have no way out of a condition.
        let is_computed = |key: &UniqueKey| key.formula.as_ref().is_some_and(|it| it.has_expression());
        let keys = &self.table.computed_keys;
        self.may_conflict |= !keys.is_empty() && !unnumbered.is_empty() || keys.iter().any(is_computed);
        let sql = [checked.remarks.as_str(), &self.statement(&checked), &self.advanced_sequences()].concat();
        Ok(WrittenInsert { sql, has_every_tenant: self.has_every_tenant, refers_ahead: self.refers_ahead })
    }

    fn set(&mut self, column: usize, sql: String, role: ValueRole) {
        self.values[column] = Some(DecidedValue { sql, role });
    }

    fn sql_of(&self, column: usize) -> &str {
        self.values[column].as_ref().map_or("NULL", |value| &value.sql)
    }

    fn usual_value(&self, column: usize) -> String {
        usual_value(self.progression.plan, self.fill, self.table, &self.table.columns[column])
    }

    /// A row that fails one of the guards is left out, where it would otherwise fail the whole statement.
    fn statement(&self, checked: &CheckedValues) -> String {
        let values: Vec<(&str, String)> = (self.table.columns.iter().zip(&self.values))
            .filter(|(column, _)| !column.is_generated())
            .filter_map(|(column, value)| Some((column.name.as_str(), value.as_ref()?.sql.clone())))
            .collect();
        let is_overriding = self.overridden_sequences().any(|(.., kind)| kind == SequenceUse::Always);
        let spare = if checked.compares_references { self.spare_rows() } else { 0 };
        let mut from = self.source.sql(self.fill.rows + spare);
        if !checked.guards.is_empty() {
            from += &format!("\nWHERE {}", checked.guards.join("\n  AND "));
        }
        if spare > 0 {
            from += &format!("\nORDER BY i LIMIT {}", self.fill.rows);
        }
        if self.may_conflict || spare > 0 {
            from += "\nON CONFLICT DO NOTHING";
        }
        let overriding = if is_overriding { " OVERRIDING SYSTEM VALUE" } else { "" };
        let mark = if self.progression.plan.is_from_production() {
            format!(" {FROM_PRODUCTION}")
        } else {
            String::new()
        };
        insert_select(&self.table.name, &values, &from).replacen(
            "\nSELECT",
            &format!("{overriding}{mark}\nSELECT"),
            1,
        )
    }

    /// The rows to draw beyond those that are wanted, as far as the keys can number them.
    fn spare_rows(&self) -> u64 {
        let is_key = |at: &usize| self.values[*at].as_ref().is_some_and(|value| value.role == ValueRole::Key);
        let counts =
            (0..self.values.len()).filter(is_key).map(|at| value_count(self.table, &self.table.columns[at]));
        let rows = self.fill.rows;
        // A key column with fewer values than there are rows takes turns, and does not run out.
        counts.filter_map(|count| count.checked_sub(rows)).fold(rows.min(u64::MAX - rows), u64::min)
    }

    /// The columns that have a sequence and are given values all the same, each with that sequence.
    fn overridden_sequences(&self) -> impl Iterator<Item = (&str, &str, SequenceUse)> {
        self.table.columns.iter().zip(&self.values).filter_map(|(column, value)| match &column.default {
            Some(ColumnDefault::Sequence { name, kind }) if value.is_some() => {
                Some((column.name.as_str(), name.as_str(), *kind))
            }
            _ => None,
        })
    }

    /// So that the workload's own INSERTs do not draw a key that is taken. MySQL's sequences advance by themselves.
    fn advanced_sequences(&self) -> String {
        let advance = |(column, sequence, _): (&str, &str, SequenceUse)| {
            let (sequence, column) = (quote_literal(&quote_table(sequence)), quote_identifier(column));
            format!("\nSELECT setval({sequence}, max({column})) FROM {};", quote_table(&self.table.name))
        };
        self.overridden_sequences()
            .filter(|(.., kind)| *kind != SequenceUse::AutoIncrement)
            .map(advance)
            .collect()
    }
}
