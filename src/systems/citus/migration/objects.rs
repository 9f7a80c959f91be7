//! What the design adds or drops besides its tables' parts, and the views that are in the way of a change.

use super::step::{MigrationStage, PlannedStep};
use super::{CitusPlacement, LockMode, MigrationPlanner, TablePair};
use crate::sql::{DEFAULT_SCHEMA, quote_identifier, quote_table, split_name};
use crate::store::export::parts::PartRole;
use crate::store::export::postgres::{ScriptStage, in_its_schema, stages};
use crate::store::export::schema::{
    DefinitionVerb, KeptStatement, KeyWidening, WIDER_GROUPS, WrittenSchema, with_wider_groups,
};
use crate::store::export::words::names_in;

/// Whether both are about one object.
fn is_namesake(one: &KeptStatement, other: &KeptStatement) -> bool {
    (one.verb, one.kind, &one.name, &one.relation) == (other.verb, other.kind, &other.name, &other.relation)
}

impl<'a> MigrationPlanner<'a> {
    /// The design's statements that the database has not seen.
    fn new_statements(&self) -> Vec<(ScriptStage, &'a KeptStatement)> {
        let is_new = |kept: &KeptStatement| match self.inputs.first_change {
            Some(first) => kept.position >= first,
            // The sequence of a table that is there already may go by another name.
            None => {
                !self.existing.statements.iter().any(|old| is_namesake(old, kept))
                    && !self.inputs.existing.catalog.contains(&kept.name)
            }
        };
        let mut statements = stages(self.wanted);
        statements.retain(|(stage, kept)| *stage != ScriptStage::Never && is_new(kept));
        statements
    }

    pub(super) fn prepare(&mut self) {
        let mut steps = Vec::new();
        let mut add = |title: String, statements: Vec<String>| {
            steps.push(PlannedStep::new(MigrationStage::Prepare, title, statements))
        };
        let places_any = self.design.tables.iter().any(|table| {
            table.placement != CitusPlacement::Local
                && self.pair(table.name()).is_none_or(|pair| self.is_placed_anew(pair))
        });
        if places_any {
            add("install Citus".into(), vec!["CREATE EXTENSION IF NOT EXISTS citus".into()]);
        }
        for (_, kept) in
            self.new_statements().into_iter().filter(|(stage, _)| *stage == ScriptStage::BeforeTables)
        {
            add(kept.describe(), vec![in_its_schema(self.wanted, kept, &kept.sql)]);
        }
        let new_tables: Vec<_> =
            self.design.tables.iter().filter(|table| self.pair(table.name()).is_none()).collect();
        for table in new_tables.into_iter().map(|table| &table.definition) {
            let home = Some(split_name(&table.table.name).0)
                .filter(|home| *home != DEFAULT_SCHEMA && !self.inputs.existing.catalog.has_schema(home));
            let schema = home
                .map(|home| format!("CREATE SCHEMA IF NOT EXISTS {}", quote_identifier(home)))
                .into_iter()
                .collect();
            let statements = [
                schema,
                table.create_enums(),
                table.create(self.wanted),
                table.create_partitions(self.wanted),
                table.add_parts(),
            ];
            add(format!("create {}", table.table.name), statements.concat());
            self.notes.append(&table.notes);
        }
        for (table, sql) in &self.inputs.renames {
            let step = PlannedStep::new(
                MigrationStage::Prepare,
                format!("rename in {table}, together with the application"),
                vec![sql.clone()],
            );
            steps.push(step.locking(table, LockMode::AccessExclusive));
        }
        self.steps.extend(steps);
    }

    fn widenings(&self) -> Vec<KeyWidening> {
        let of_pair = |pair: &TablePair| {
            let (old, new) = (pair.old.table, &pair.new.definition);
            let is_replaced =
                pair.dropped_parts(self.is_derived()).iter().any(|part| part.role == PartRole::PrimaryKey);
            KeyWidening::between(new.table, &old.column_names(&old.primary_key), &new.primary_key())
                .filter(|_| is_replaced)
        };
        self.pairs.iter().filter_map(of_pair).collect()
    }

    /// Drops the views that the design has dropped, that rely on a primary key which is replaced, or that read a
    /// column whose type changes. Returns those that come back, oldest first.
    pub(super) fn drop_views(&mut self) -> Vec<&'a str> {
        let (widenings, views) =
            (self.widenings(), self.existing.statements.iter().filter(|kept| kept.is_view()));
        let is_gone = |name: &str| {
            self.is_derived()
                && self.inputs.existing.catalog.contains(name)
                && !self.inputs.design.catalog.contains(name)
        };
        let is_created_anew = |name: &str| {
            let first = self.wanted.statements.iter().find(|kept| kept.is_view() && kept.name == name);
            first
                .zip(self.inputs.first_change)
                .is_some_and(|(kept, first_change)| kept.position >= first_change)
        };
        let mut dropped: Vec<&KeptStatement> = Vec::new();
        while let Some(view) = views.clone().find(|view| {
            if dropped.iter().any(|known| known.name == view.name) {
                return false;
            }
            let names = names_in(&view.sql);
            let reads = |name: &str| names.iter().any(|word| word == split_name(name).1);
            is_gone(&view.name)
                || is_created_anew(&view.name)
                || dropped.iter().any(|known| reads(&known.name))
                || self.pairs.iter().any(|pair| {
                    reads(pair.new.name())
                        && pair.retyped_columns().iter().any(|column| reads(column) || view.sql.contains('*'))
                })
                || with_wider_groups(&view.sql, &widenings).is_some()
        }) {
            dropped.push(view);
        }
        let kind_of = |view: &KeptStatement| view.kind.to_uppercase();
        let statements = dropped
            .iter()
            .map(|view| format!("DROP {} IF EXISTS {} CASCADE", kind_of(view), quote_table(&view.name)))
            .collect();
        let step = PlannedStep::new(
            MigrationStage::Release,
            "drop the views that rely on what changes".into(),
            statements,
        );
        let step = step.locking_all(dropped.iter().map(|view| view.name.as_str()), LockMode::AccessExclusive);
        let returning = dropped.iter().map(|view| view.name.as_str()).filter(|name| !is_gone(name)).collect();
        self.step(step);
        returning
    }

    /// The triggers, policies and rules that the design has dropped. Those of the returning `views` come back with them.
    pub(super) fn drop_objects(&mut self, views: &[&str]) {
        let Some(first) = self.inputs.first_change else { return };
        for old in
            self.existing.statements.iter().filter(|kept| {
                kept.verb == DefinitionVerb::Create && kept.position < first && !kept.is_view()
            })
        {
            let stays = |new: &KeptStatement| is_namesake(old, new) && new.position < first;
            if self.wanted.statements.iter().any(stays)
                || old.relation.as_deref().is_some_and(|name| views.contains(&name))
            {
                continue;
            }
            match old.relation.as_ref().filter(|_| ["policy", "rule", "trigger"].contains(&old.kind)) {
                Some(table) if self.inputs.design.catalog.contains(table) => {
                    let sql = format!(
                        "DROP {} {} ON {}",
                        old.kind.to_uppercase(),
                        quote_identifier(&old.name),
                        quote_table(table)
                    );
                    let step = PlannedStep::new(
                        MigrationStage::Release,
                        format!("drop {}", old.describe()),
                        vec![sql],
                    );
                    self.step(step.locking(table, LockMode::AccessExclusive));
                    self.notes.note(
                        table,
                        &format!("{} is dropped, so the application has to do its work", old.describe()),
                    );
                }
                Some(_) => {}
                None => self.notes.note(
                    &old.describe(),
                    "the design drops it, which is left for you to do once nothing needs it",
                ),
            }
        }
    }

    /// Brings `views` back with all that was said of them, and then adds what the design has made.
    pub(super) fn create_objects(&mut self, views: &[&str]) {
        let (widenings, mut statements) = (self.widenings(), Vec::new());
        let schema = if self.is_derived() { self.wanted } else { self.existing };
        let is_returning =
            |kept: &KeptStatement| kept.relation.as_deref().is_some_and(|name| views.contains(&name));
        for kept in schema.statements.iter().filter(|kept| is_returning(kept)) {
            let wider = with_wider_groups(&kept.sql, &widenings).filter(|_| kept.is_view());
            let mut originals =
                self.existing.statements.iter().filter(|old| old.is_view() && is_namesake(old, kept));
            if originals.any(|old| with_wider_groups(&old.sql, &widenings).is_some()) {
                self.notes.note(&kept.describe(), WIDER_GROUPS);
            }
            if kept.creates(&["materialized view"]) {
                self.notes.note(&kept.describe(), "it is created anew, so refresh it afterwards");
            }
            statements.push((schema, kept, wider.unwrap_or_else(|| kept.sql.clone())));
        }
        let unsaid = self.unsaid_of_views(schema, views);
        statements.extend(unsaid.into_iter().map(|kept| (self.existing, kept, kept.sql.clone())));
        let step = self.running(&statements, "create those views again".into());
        self.step(step);
        for (_, kept) in self
            .new_statements()
            .into_iter()
            .filter(|(stage, kept)| *stage != ScriptStage::BeforeTables && !is_returning(kept))
        {
            let step = self.running(&[(self.wanted, kept, kept.sql.clone())], kept.describe());
            self.step(step);
        }
    }

    /// The grants, comments, indexes and the like that `views` had, and that `schema` has lost by creating them anew.
    fn unsaid_of_views(&mut self, schema: &WrittenSchema, views: &[&str]) -> Vec<&'a KeptStatement> {
        let (existing, mut unsaid) = (self.existing, Vec::new());
        for old in
            existing.statements.iter().filter(|old| old.is_view() && views.contains(&old.name.as_str()))
        {
            let Some(new) = schema.statements.iter().find(|new| new.is_view() && new.name == old.name) else {
                continue;
            };
            if new.kind != old.kind {
                let text = format!(
                    "the design makes it a {}, which has none of its indexes, grants or comments",
                    new.kind
                );
                self.notes.note(&old.describe(), &text);
                continue;
            }
            let is_unsaid = |kept: &&KeptStatement| {
                kept.relation == old.relation
                    && !schema.statements.iter().any(|other| is_namesake(kept, other))
            };
            unsaid.extend(existing.statements.iter().filter(is_unsaid));
        }
        unsaid
    }

    /// A step of statements that were kept as text, with the strongest lock that each kind may take.
    fn running(&self, statements: &[(&WrittenSchema, &KeptStatement, String)], title: String) -> PlannedStep {
        let texts = statements.iter().map(|(schema, kept, sql)| in_its_schema(schema, kept, sql)).collect();
        statements.iter().fold(
            PlannedStep::new(MigrationStage::SwapKeys, title, texts),
            |step, (_, kept, sql)| {
                let names = if kept.is_view() { names_in(sql) } else { Vec::new() };
                let read = self
                    .pairs
                    .iter()
                    .map(|pair| pair.new.name())
                    .filter(|name| names.iter().any(|word| word == split_name(name).1));
                let mode = match (kept.verb, kept.kind) {
                    (DefinitionVerb::Grant, _) => LockMode::AccessShare,
                    (DefinitionVerb::Comment, _) => LockMode::ShareUpdateExclusive,
                    (DefinitionVerb::Create, "trigger") => LockMode::ShareRowExclusive,
                    _ => LockMode::AccessExclusive,
                };
                step.locking_all(kept.relation.as_deref(), mode).locking_all(read, LockMode::AccessShare)
            },
        )
    }
}
