//! The ordered steps that turn an existing PostgreSQL database into a design on Citus.
//!
//! They come from comparing two catalogs, so it does not matter how the design was written. All that can be done
//! while the application runs comes first, so that writes stop only for swapping keys and copying rows.

mod backfill;
mod columns;
mod foreign_keys;
mod keys;
mod objects;
mod placing;
mod step;
mod wire;
mod writers;

pub use wire::*;

use super::export::{CitusDesign, CitusPlacement, CitusTable, note_settings};
use crate::base::error::{Error, Result};
use crate::sql::{quote_identifier, quote_table, split_name};
use crate::store::catalog::Table;
use crate::store::database::Database;
use crate::store::export::Export;
use crate::store::export::family::SqlFamily;
use crate::store::export::postgres::{PostgresScript, PostgresTable, TableFit};
use crate::store::export::schema::{FailedStatement, NamedChange, WrittenSchema};
use std::collections::{BTreeMap, HashSet};
use step::{MigrationStage, PlannedStep};

pub struct MigrationInputs<'a> {
    /// With the `renames` done.
    pub existing: &'a Database,
    /// The statements of its schema that did not run here.
    pub failed: &'a [FailedStatement],
    /// Whether Citus already has the tables that its functions have placed in `existing`.
    pub is_on_citus: bool,
    pub design: &'a Database,
    /// Where in the design's journal its own statements start, if they ran on top of the existing schema.
    pub first_change: Option<usize>,
    /// Each with the table that it locks.
    pub renames: Vec<(String, String)>,
    /// The design's UPDATEs, which may say how to fill a new column.
    pub updates: Vec<String>,
    /// The real tables' rows, by name, where statistics tell.
    pub sizes: BTreeMap<String, u64>,
}

/// The statements by which a design renames what the existing schema has, each with its table.
pub fn renames(design: &Database, first_change: usize) -> Vec<(String, String)> {
    let changes =
        WrittenSchema::new(design, &[]).changes.into_iter().filter(|(position, _)| *position >= first_change);
    let renames = changes.filter_map(|(_, change)| match change {
        NamedChange::RenameTable { old, new } => {
            let sql = format!(
                "ALTER TABLE {} RENAME TO {}",
                quote_table(&old),
                quote_identifier(split_name(&new).1)
            );
            Some((old, sql))
        }
        NamedChange::RenameColumn { table, old, new } => {
            let (old, new) = (quote_identifier(&old), quote_identifier(&new));
            let sql = format!("ALTER TABLE {} RENAME COLUMN {old} TO {new}", quote_table(&table));
            Some((table, sql))
        }
        NamedChange::DropTable(_) | NamedChange::DropColumn { .. } => None,
    });
    renames.collect()
}

/// A table that both the database and the design have.
struct TablePair<'a> {
    old: &'a PostgresTable<'a>,
    new: &'a CitusTable<'a>,
}

struct MigrationPlanner<'a> {
    inputs: &'a MigrationInputs<'a>,
    existing: &'a WrittenSchema<'a>,
    wanted: &'a WrittenSchema<'a>,
    design: &'a CitusDesign<'a>,
    old_tables: &'a [PostgresTable<'a>],
    /// Parents first.
    pairs: &'a [TablePair<'a>],
    /// The names of the indexes that it builds for a while.
    temporary_names: HashSet<String>,
    steps: Vec<PlannedStep>,
    notes: Export,
}

pub fn plan(inputs: &MigrationInputs) -> Result<Migration> {
    let (existing, wanted) =
        (WrittenSchema::new(inputs.existing, inputs.failed), WrittenSchema::new(inputs.design, &[]));
    if existing.family() != SqlFamily::Postgres {
        let message = format!(
            "the existing schema is {}'s, and only PostgreSQL turns into Citus in place",
            existing.family().name()
        );
        return Err(Error::feature_not_supported(message)
            .with_hint("Create the tables anew from an export for Citus, and copy the rows."));
    }
    let design = CitusDesign::new(&wanted);
    let mut taken = PostgresScript::names_of_relations(&existing);
    let whole = |table| PostgresTable::new(&existing, table, TableFit::whole("PostgreSQL"), &mut taken);
    let old_tables: Vec<_> = existing.tables().into_iter().map(whole).collect();
    let pair = |new| {
        Some(TablePair { old: old_tables.iter().find(|old| old.table.name == CitusTable::name(new))?, new })
    };
    let pairs: Vec<_> = design.parents_first().into_iter().filter_map(pair).collect();
    if pairs.is_empty() {
        return Err(Error::undefined_table("the design has none of the existing database's tables")
            .with_hint("Give the schema's dump as the existing database, and a design of the same tables."));
    }
    let mut planner = MigrationPlanner {
        inputs,
        existing: &existing,
        wanted: &wanted,
        design: &design,
        old_tables: &old_tables,
        pairs: &pairs,
        temporary_names: HashSet::new(),
        steps: Vec::new(),
        notes: Export::default(),
    };
    planner.prepare();
    planner.drop_foreign_keys();
    planner.gather();
    let views = planner.drop_views();
    planner.drop_objects(&views);
    pairs.iter().for_each(|pair| planner.change_columns(pair));
    planner.backfill();
    pairs.iter().for_each(|pair| planner.verify_foreign_keys(pair));
    pairs.iter().for_each(|pair| planner.rebuild_keys(pair));
    planner.drop_columns_and_tables();
    planner.create_objects(&views);
    planner.distribute();
    planner.add_foreign_keys();
    planner.isolate();
    note_settings(&mut planner.notes, &inputs.design.settings);
    let sizes = planner.source_of_sizes();
    Ok(Migration::of(planner.steps, planner.notes.notes, sizes))
}

impl<'a> MigrationPlanner<'a> {
    fn pair(&self, name: &str) -> Option<&'a TablePair<'a>> {
        self.pairs.iter().find(|pair| pair.new.name() == name)
    }

    /// Whether the design is the existing schema with changes, so that what it lacks was dropped on purpose.
    fn is_derived(&self) -> bool {
        self.inputs.first_change.is_some()
    }

    /// The size of the real table. An empty table tells none, unless others have rows.
    fn rows(&self, name: &str) -> Option<u64> {
        let in_database = |database: &Database| {
            let size = |table: &Table| table.sample_of.unwrap_or(database.storage.table_rows(table) as u64);
            let table = database.catalog.table(name).ok()?;
            database.catalog.tables().any(|table| size(table) > 0).then(|| size(table))
        };
        if self.inputs.existing.catalog.table(name).is_err() {
            return Some(0);
        }
        match self.inputs.sizes.is_empty() {
            true => in_database(self.inputs.existing).or_else(|| in_database(self.inputs.design)),
            false => self.inputs.sizes.get(name).copied(),
        }
    }

    fn source_of_sizes(&self) -> &'static str {
        let is_declared =
            |pair: &TablePair| pair.old.table.sample_of.or(pair.new.definition.table.sample_of).is_some();
        if self.pairs.iter().all(|pair| self.rows(pair.new.name()).is_none()) {
            "The tables' sizes are not known: give statistics, or declare them with SAMPLE OF."
        } else if !self.inputs.sizes.is_empty() {
            "The sizes are those of the statistics."
        } else if self.pairs.iter().any(is_declared) {
            "The sizes are those declared with SAMPLE OF, or else the rows that are loaded."
        } else {
            "The sizes are the rows that are loaded."
        }
    }

    fn step(&mut self, step: PlannedStep) {
        self.steps.push(step);
    }
}

impl TablePair<'_> {
    /// The start of a statement that alters it.
    fn alter(&self) -> String {
        format!("ALTER TABLE {}", self.old.name())
    }

    /// A step that only changes the catalog, and so has the table to itself for a moment.
    fn brief_step(&self, stage: MigrationStage, title: String, statements: Vec<String>) -> PlannedStep {
        PlannedStep::new(stage, title, statements)
            .locking(self.new.name(), LockMode::AccessExclusive)
            .in_transaction()
    }

    fn distribution_column(&self) -> Option<&str> {
        let CitusPlacement::Hashed { column, .. } = self.new.placement else { return None };
        Some(&self.new.definition.columns[column].name)
    }
}
