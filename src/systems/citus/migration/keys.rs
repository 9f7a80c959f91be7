//! Keys, indexes and checks: each new one is built beside the old, and then takes its place.

use super::step::{MigrationStage, PlannedStep, StepWork};
use super::{LockMode, MigrationPlanner, TablePair};
use crate::base::words::listed;
use crate::sql::{qualified_name, quote_identifier, quote_table, split_name};
use crate::store::export::parts::{PartRole, TablePart};
use crate::store::export::postgres::{constraint_sql, index_sql};
use crate::store::export::schema::{DefinitionVerb, KeptStatement};
use crate::store::export::words::{claim_name, names_in, normalized};

impl<'a> TablePair<'a> {
    /// Whether the database has a part that does the same.
    fn has(&self, wanted: &TablePart) -> bool {
        self.old.parts.iter().any(|part| part.means_same_as(wanted))
    }

    /// A design that was written anew may leave out what it has no view on, so only what is in its way goes.
    pub(super) fn dropped_parts(&self, is_derived: bool) -> Vec<&'a TablePart> {
        let new = &self.new.definition;
        let is_in_the_way = |part: &TablePart| {
            let lacks_key = self.distribution_column().is_some_and(|key| {
                !self.old.table.column_names(&part.equal_columns()).iter().any(|name| name == key)
            });
            let is_replaced = |wanted: &TablePart| {
                !self.has(wanted)
                    && (wanted.name == part.name
                        || wanted.role == PartRole::PrimaryKey && part.role == wanted.role)
            };
            part.forbids_duplicates() && lacks_key || new.parts.iter().any(is_replaced)
        };
        let unwanted =
            self.old.parts.iter().filter(|part| !new.parts.iter().any(|wanted| wanted.means_same_as(part)));
        unwanted.filter(|part| is_derived || is_in_the_way(part)).collect()
    }

    fn index_name(&self, name: &str) -> String {
        quote_table(&qualified_name(split_name(self.new.name()).0, name))
    }

    fn drop_sql(&self, part: &TablePart) -> String {
        match part.role {
            PartRole::Index { .. } => format!("DROP INDEX {}", self.index_name(&part.name)),
            _ => format!("{} DROP CONSTRAINT {}", self.alter(), quote_identifier(&part.name)),
        }
    }
}

impl MigrationPlanner<'_> {
    pub(super) fn rebuild_keys(&mut self, pair: &TablePair) {
        let (table, dropped) = (pair.new.name(), pair.dropped_parts(self.is_derived()));
        let mut swap: Vec<_> = dropped.iter().map(|part| pair.drop_sql(part)).collect();
        let mut work = StepWork::None;
        for part in pair.new.definition.parts.iter().filter(|part| !pair.has(part)) {
            let name = quote_identifier(&part.name);
            let has_details = !part.options.is_empty() || part.nulls_not_distinct;
            match part.role {
                PartRole::Check => {
                    swap.push(format!(
                        "{} ADD {}",
                        pair.alter(),
                        constraint_sql(&TablePart { not_valid: true, ..part.clone() }, &name)
                    ));
                    if !part.not_valid {
                        self.validate(
                            MigrationStage::Restore,
                            pair,
                            &format!("validate {} of {table}", part.describe()),
                            &name,
                        );
                    }
                }
                PartRole::Index { .. } if !dropped.iter().any(|old| old.name == part.name) => {
                    self.build(pair, part, &part.name)
                }
                PartRole::Index { .. } => {
                    let temporary = self.build_beside(pair, part);
                    swap.push(format!("ALTER INDEX {} RENAME TO {name}", pair.index_name(&temporary)));
                }
                // PostgreSQL cannot make these of an index that is there already.
                _ if part.role == PartRole::Exclusion || pair.old.is_partitioned() || has_details => {
                    swap.push(format!("{} ADD {}", pair.alter(), constraint_sql(part, &name)));
                    work = StepWork::Reads(self.rows(table));
                }
                role => {
                    let kind = if role == PartRole::PrimaryKey { "PRIMARY KEY" } else { "UNIQUE" };
                    let temporary = quote_identifier(&self.build_beside(pair, part));
                    swap.push(format!(
                        "{} ADD CONSTRAINT {name} {kind} USING INDEX {temporary}",
                        pair.alter()
                    ));
                }
            }
        }
        dropped
            .iter()
            .filter(|part| part.forbids_duplicates())
            .for_each(|part| self.note_weakening(pair, part));
        swap.extend(self.drop_keys_of_partitions(pair));
        swap.extend(self.restatements(pair, &dropped));
        self.step(
            pair.brief_step(MigrationStage::SwapKeys, format!("swap the keys and indexes of {table}"), swap)
                .doing(work),
        );
    }

    /// Returns the name that it has meanwhile.
    fn build_beside(&mut self, pair: &TablePair, part: &TablePart) -> String {
        let temporary = claim_name(&format!("new_{}", part.name), &mut self.temporary_names);
        self.build(pair, part, &temporary);
        temporary
    }

    fn build(&mut self, pair: &TablePair, part: &TablePart, name: &str) {
        let (table, name) = (pair.new.name(), quote_identifier(name));
        // PostgreSQL builds no index of a partitioned table concurrently.
        let (name, mode) = match pair.old.is_partitioned() {
            true => (name, LockMode::Share),
            false => (format!("CONCURRENTLY {name}"), LockMode::ShareUpdateExclusive),
        };
        let step = PlannedStep::new(
            MigrationStage::BuildIndexes,
            format!("build {} of {table}", part.describe()),
            vec![index_sql(part, &name, &pair.old.name())],
        );
        self.step(step.locking(table, mode).doing(StepWork::Reads(self.rows(table))));
    }

    fn note_weakening(&mut self, pair: &TablePair, old: &TablePart) {
        let columns =
            |part: &TablePart| part.items.iter().map(|item| normalized(&item.sql)).collect::<Vec<_>>();
        let is_wider = |new: &&TablePart| {
            new.forbids_duplicates() && columns(old).iter().all(|item| columns(new).contains(item))
        };
        let text = match pair.new.definition.parts.iter().filter(is_wider).min_by_key(|new| new.items.len()) {
            Some(new) if new.items.len() == old.items.len() => return,
            Some(new) => {
                let added = new.items.iter().filter(|item| !columns(old).contains(&normalized(&item.sql)));
                let added: Vec<_> =
                    added.map(|item| item.sql.trim_end_matches(" WITH =").to_owned()).collect();
                let (old, new) = (old.describe(), new.item_list());
                format!("{old} becomes ({new}), so it holds only among rows with the same {}", listed(&added))
            }
            None => format!("{} is no longer enforced", old.describe()),
        };
        self.notes.note(pair.new.name(), &text);
    }

    /// The unique keys that single partitions have of their own, and that lack the distribution column.
    fn drop_keys_of_partitions(&mut self, pair: &TablePair) -> Vec<String> {
        let (partitions, mut statements) = (pair.old.partition_names(), Vec::new());
        for kept in self.existing.statements.iter().filter(|kept| {
            ["index", "constraint"].contains(&kept.kind) && kept.verb != DefinitionVerb::Comment
        }) {
            let Some(partition) = kept.relation.as_ref().filter(|name| partitions.contains(name)) else {
                continue;
            };
            let part =
                pair.new.definition.read_part(kept).filter(|part| !pair.new.definition.fit.can_enforce(part));
            if let Some(part) = part.filter(|_| !self.existing.index_parents.contains_key(&kept.name)) {
                self.notes.note(
                    partition,
                    &format!("{} lacks the distribution column, and is no longer enforced", part.describe()),
                );
                statements.push(match part.role {
                    PartRole::Index { .. } => format!(
                        "DROP INDEX {}",
                        quote_table(&qualified_name(split_name(partition).0, &part.name))
                    ),
                    _ => format!(
                        "ALTER TABLE {} DROP CONSTRAINT {}",
                        quote_table(partition),
                        quote_identifier(&part.name)
                    ),
                });
            }
        }
        statements
    }

    /// What was said of an index that is built anew: its comment, CLUSTER ON or REPLICA IDENTITY.
    fn restatements(&self, pair: &TablePair, dropped: &[&TablePart]) -> Vec<String> {
        let rebuilt = dropped.iter().filter(|old| {
            pair.new.definition.parts.iter().any(|new| new.name == old.name && new.role == old.role)
        });
        let names: Vec<_> = rebuilt.map(|part| &part.name).collect();
        let is_about_one = |kept: &&KeptStatement| match kept.verb {
            DefinitionVerb::Comment => {
                ["index", "constraint"].contains(&kept.kind) && names.contains(&&kept.name)
            }
            DefinitionVerb::Alter => {
                kept.name == pair.new.name()
                    && names_in(&kept.sql).last().is_some_and(|last| names.contains(&last))
            }
            _ => false,
        };
        self.existing.statements.iter().filter(is_about_one).map(|kept| kept.sql.clone()).collect()
    }
}
