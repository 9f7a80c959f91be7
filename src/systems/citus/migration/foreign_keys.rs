//! Foreign keys are dropped before their tables change, and added again once all are placed. That also works for
//! tables that refer to each other, which no order of distributing would.

use super::step::{MigrationStage, PlannedStep, StepWork};
use super::{CitusPlacement, CitusTable, LockMode, MigrationPlanner, TablePair};
use crate::base::words::counted;
use crate::sql::{quote_identifier, quote_literal, quote_table};
use crate::store::catalog::{ForeignKey, Table};
use crate::store::export::postgres::PostgresForeignKey;
use crate::systems::citus::export::ONE_CONNECTION;

impl<'a> MigrationPlanner<'a> {
    /// Whether two keys, each with its table, do the same.
    fn is_same(
        &self,
        (old_table, old): (&Table, &ForeignKey),
        (new_table, new): (&Table, &ForeignKey),
    ) -> bool {
        let referenced = |key: &ForeignKey, parent: &Table| {
            key.referenced_columns(parent).map(|columns| parent.column_names(&columns)).ok()
        };
        let rules = |key: &ForeignKey| {
            (
                key.on_delete.unwrap_or_default(),
                key.on_update.unwrap_or_default(),
                key.match_full,
                key.options.deferral,
            )
        };
        old.parent == new.parent
            && old_table.column_names(&old.columns) == new_table.column_names(&new.columns)
            && rules(old) == rules(new)
            && self.pair(&old.parent).is_some_and(|parent| {
                referenced(old, parent.old.table) == referenced(new, parent.new.definition.table)
            })
    }

    /// Whether a key of the database can stay through the whole migration.
    fn stays(&self, table: &Table, key: &ForeignKey) -> bool {
        let (child, parent) = (self.pair(&table.name), self.pair(&key.parent));
        let is_disturbed = [child, parent]
            .into_iter()
            .flatten()
            .any(|pair| self.is_placed_anew(pair) || !pair.retyped_columns().is_empty());
        let loses_its_key = parent.is_some_and(|parent| {
            let columns = key.referenced_columns(parent.old.table).unwrap_or_default();
            parent.dropped_parts(self.is_derived()).iter().any(|part| part.is_key_on(&columns))
        });
        let is_wanted = match (child, parent) {
            (Some(child), Some(_)) => child
                .new
                .foreign_keys
                .iter()
                .any(|new| self.is_same((table, key), (child.new.definition.table, &new.key))),
            _ => true,
        };
        is_wanted && !is_disturbed && !loses_its_key
    }

    pub(super) fn drop_foreign_keys(&mut self) {
        for old in self.old_tables {
            let table = old.table;
            let dropped: Vec<_> = table.foreign_keys.iter().filter(|key| !self.stays(table, key)).collect();
            let drop = |key: &&ForeignKey| {
                format!("ALTER TABLE {} DROP CONSTRAINT {}", old.name(), quote_identifier(&key.name))
            };
            let is_gathered = |name: &String| self.pair(name).is_some_and(|pair| self.must_be_gathered(pair));
            let is_early = is_gathered(&table.name) || dropped.iter().any(|key| is_gathered(&key.parent));
            let stage = if is_early { MigrationStage::Gather } else { MigrationStage::Release };
            let step = PlannedStep::new(
                stage,
                format!("drop the foreign keys of {}", table.name),
                dropped.iter().map(drop).collect(),
            );
            let locked =
                [&table.name].into_iter().chain(dropped.iter().map(|key| &key.parent)).map(String::as_str);
            self.step(step.locking_all(locked, LockMode::AccessExclusive));
            dropped.into_iter().for_each(|key| self.note_if_lost(table, key));
        }
    }

    /// The design's own notes name those that it has and Citus cannot.
    fn note_if_lost(&mut self, table: &Table, key: &ForeignKey) {
        let columns = table.column_names(&key.columns);
        let has_successor = self.pair(&table.name).is_some_and(|pair| {
            let new = pair.new.definition.table;
            let follows = |other: &&ForeignKey| {
                other.parent == key.parent
                    && columns.iter().all(|name| new.column_names(&other.columns).contains(name))
            };
            let successor = new.foreign_keys.iter().find(follows);
            for (event, was, is) in successor.into_iter().flat_map(|new| {
                [("DELETE", key.on_delete, new.on_delete), ("UPDATE", key.on_update, new.on_update)]
            }) {
                let (was, is) = (was.unwrap_or_default(), is.unwrap_or_default());
                if was != is {
                    self.notes.note(
                        &table.name,
                        &format!("{} had ON {event} {was}, and in the design has {is}", key.name),
                    );
                }
            }
            successor.is_some()
        });
        if !has_successor {
            let described = PostgresForeignKey::new(table, key).describe();
            self.notes.note(
                &table.name,
                &format!("{described} is dropped for good, so the application has to see to it"),
            );
        }
    }

    /// Looks for rows that break a new key while the database can still be left as it is.
    pub(super) fn verify_foreign_keys(&mut self, pair: &TablePair) {
        let (old, new, name) = (pair.old.table, pair.new.definition.table, pair.new.name());
        let (mut queries, mut parents) = (Vec::new(), Vec::new());
        for key in pair.new.foreign_keys.iter().map(|own| &own.key) {
            let is_new = !old.foreign_keys.iter().any(|own| self.is_same((old, own), (new, key)));
            // Columns whose types are yet to change may not compare.
            let is_ready =
                |own: &&TablePair| own.retyped_columns().is_empty() && pair.retyped_columns().is_empty();
            if let Some(parent) = self.pair(&key.parent).filter(is_ready)
                && is_new
                && key.options.holds_for_stored_rows()
            {
                queries.push(orphans_query(new, key, parent.new.definition.table));
                parents.push(key.parent.as_str());
            }
        }
        let step = PlannedStep::new(MigrationStage::Verify, format!("check the parents of {name}"), queries);
        let step = step.locking(name, LockMode::AccessShare).locking_all(parents, LockMode::AccessShare);
        self.step(step.doing(StepWork::Reads(self.rows(name))));
    }

    /// The first foreign key to a reference table would do this unasked, and lock tables that it does not name.
    /// Returns the tables that Citus manages afterwards.
    fn manage_local_tables(&mut self) -> Vec<&'a str> {
        let mut managed = Vec::new();
        for group in self.design.managed_groups() {
            let names: Vec<_> = group.into_iter().map(CitusTable::name).collect();
            let calls = names.iter().map(|name| {
                let name = quote_literal(&quote_table(name));
                format!("SELECT citus_add_local_table_to_metadata({name}, cascade_via_foreign_keys => true)")
            });
            let step = PlannedStep::new(
                MigrationStage::Restore,
                format!(
                    "let Citus manage {} on the coordinator, for foreign keys with reference tables",
                    counted(names.len() as u64, "table")
                ),
                std::iter::once(format!("SET LOCAL {ONE_CONNECTION}")).chain(calls).collect(),
            );
            self.step(step.locking_all(names.iter().copied(), LockMode::AccessExclusive).in_transaction());
            managed.extend(names);
        }
        managed
    }

    pub(super) fn add_foreign_keys(&mut self) {
        self.notes.append(&self.design.notes);
        let managed = self.manage_local_tables();
        let mut validations = Vec::new();
        for table in self.design.parents_first() {
            let (name, new) = (table.name(), table.definition.table);
            let is_there = |key: &&PostgresForeignKey| {
                self.pair(name).is_some_and(|pair| {
                    let old = pair.old.table;
                    old.foreign_keys
                        .iter()
                        .any(|own| self.stays(old, own) && self.is_same((old, own), (new, &key.key)))
                })
            };
            let added: Vec<_> = table.foreign_keys.iter().filter(|key| !is_there(key)).collect();
            // Before version 18, PostgreSQL checks a partitioned table's rows at once.
            let can_wait = !table.definition.is_partitioned();
            let waits = |key: &&&PostgresForeignKey| can_wait && !key.key.options.not_valid;
            let add =
                |key: &&PostgresForeignKey| key.add_to(name) + if waits(&key) { " NOT VALID" } else { "" };
            let step = PlannedStep::new(
                MigrationStage::Restore,
                format!("add the foreign keys of {name}"),
                added.iter().map(add).collect(),
            );
            let step = added
                .iter()
                .filter_map(|key| self.design.table(&key.key.parent))
                .fold(step, |step, parent| with_locks_of_adding(step, table, parent, &managed));
            let rows = StepWork::Reads(self.rows(name));
            self.step(step.doing(if can_wait { StepWork::None } else { rows }));
            let unchecked: Vec<_> = added.iter().filter(waits).map(|key| &key.key).collect();
            let validate = |key: &&ForeignKey| {
                format!(
                    "ALTER TABLE {} VALIDATE CONSTRAINT {}",
                    quote_table(name),
                    quote_identifier(&key.name)
                )
            };
            let step = PlannedStep::new(
                MigrationStage::Restore,
                format!("validate the foreign keys of {name}"),
                unchecked.iter().map(validate).collect(),
            );
            let parents = unchecked.iter().map(|key| key.parent.as_str());
            validations.push(
                step.locking(name, LockMode::ShareUpdateExclusive)
                    .locking_all(parents, LockMode::RowShare)
                    .doing(rows),
            );
        }
        self.steps.extend(validations);
    }
}

/// Citus takes a stronger lock on the child than PostgreSQL does, also on a local one that it has `managed`.
fn with_locks_of_adding(
    step: PlannedStep,
    child: &CitusTable,
    parent: &CitusTable,
    managed: &[&str],
) -> PlannedStep {
    let is_plain = child.placement == CitusPlacement::Local && !managed.contains(&child.name());
    let own = if is_plain { LockMode::ShareRowExclusive } else { LockMode::Exclusive };
    step.locking(child.name(), own).locking(parent.name(), LockMode::ShareRowExclusive)
}

/// Plain SQL has no way to raise an error, so the cast of its message to a number does.
fn orphans_query(child: &Table, key: &ForeignKey, parent: &Table) -> String {
    let (mut known, mut equal) = (Vec::new(), Vec::new());
    for (&from, to) in key.columns.iter().zip(key.referenced_columns(parent).unwrap_or_default()) {
        known.push(format!("child.{} IS NOT NULL", child.column_list(&[from])));
        equal.push(format!("parent.{} = child.{}", parent.column_list(&[to]), child.column_list(&[from])));
    }
    format!(
        "SELECT (count(*) || {})::int FROM {} AS child\nWHERE {} AND NOT EXISTS (SELECT 1 FROM {} AS parent WHERE {})\nHAVING count(*) > 0",
        quote_literal(&format!(" rows of {} break {}", child.name, key.name)),
        quote_table(&child.name),
        known.join(" AND "),
        quote_table(&parent.name),
        equal.join(" AND ")
    )
}
