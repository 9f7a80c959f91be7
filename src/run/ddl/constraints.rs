//! Keys, checks and local indexes.

use super::columns::{is_beyond_the_engine, vacant};
use super::draft::PendingTable;
use super::indexes::IndexTraits;
use crate::base::error::{Error, ErrorKind, Result};
use crate::run::execution::Definition;
use crate::sql::constraint::{ConstraintOptions, Deferral};
use crate::sql::definition::{Constraint, ConstraintKind};
use crate::sql::{name_of, parse_expression};
use crate::store::catalog::{Check, Index, PartKind, UniqueKey, WrittenPart};
use sqlparser::ast;
use std::collections::BTreeSet;
use std::sync::Arc;

impl PendingTable<'_> {
    pub fn add_constraint(&mut self, constraint: &Constraint) -> Result<()> {
        if let Some(index) = &constraint.using_index {
            let key = self.take_over_index(constraint, index).map_err(|error| error.at(constraint.span))?;
            return self.add_constraint(&key);
        }
        let global = self.made_global(constraint);
        let constraint = global.as_ref().unwrap_or(constraint);
        let known: BTreeSet<_> = self.table.constraint_names().cloned().collect();
        let written = self.table.written.len();
        let exists = constraint.name.as_ref().is_some_and(|name| self.is_taken(name, &constraint.kind));
        self.add_named_constraint(constraint).map_err(|error| error.at(constraint.span))?;
        if constraint.options.columnar {
            self.notice(
                "skipped COLUMNAR: the index is an ordinary one here, which every write has to keep up"
                    .into(),
            );
        }
        if !exists {
            self.keep_as_written(constraint, &known);
            self.keep_prefixes(&constraint.prefixes, &known);
            let written = self.table.written.iter().skip(written).map(|part| &part.name);
            let added = self.table.constraint_names().filter(|name| !known.contains(*name));
            let own = constraint.name.iter().chain(written).chain(added).next().cloned();
            if let Some(own) = own {
                self.name_as_mysql(constraint, &own)?;
            }
        }
        Ok(())
    }

    /// Gives them to the unique key that is not among the `known` ones. The first release had no prefixes.
    fn keep_prefixes(&mut self, prefixes: &[Option<usize>], known: &BTreeSet<String>) {
        if self.execution.database.settings.lexing().mysql_meaning
            && prefixes.iter().any(Option::is_some)
            && let Some(key) = self.table.unique_keys.iter_mut().find(|key| !known.contains(&key.name))
        {
            key.prefixes = prefixes.to_vec();
        }
    }

    /// In the first release, `1` and `1.0` in a `jsonb` or an array were two keys.
    pub(super) fn keep_keys_by_spelling(&mut self) {
        if !self.execution.database.settings.keeps_first_release() {
            return;
        }
        for key in &mut self.table.unique_keys {
            let types = key.columns.iter().map(|&at| self.table.columns[at].ty);
            let spelt =
                types.map(|ty| (ty.is_structured() && ty.has_several_spellings()).then_some(usize::MAX));
            let prefixes: Vec<_> = spelt.collect();
            if prefixes.iter().any(Option::is_some) {
                key.prefixes = prefixes;
            }
        }
    }

    /// `known` has the names that the table had before, so that one which was made up can be told.
    fn keep_as_written(&mut self, constraint: &Constraint, known: &BTreeSet<String>) {
        let (kind, suffix) = match constraint.kind {
            ConstraintKind::Index { unique, .. } => (PartKind::Index { unique }, "idx"),
            ConstraintKind::PrimaryKey | ConstraintKind::Unique => (PartKind::Constraint, "key"),
            ConstraintKind::Check(_) => (PartKind::Constraint, "check"),
            ConstraintKind::Exclusion => (PartKind::Exclusion, "excl"),
            // The catalog holds all that these say.
            ConstraintKind::ForeignKey { .. }
            | ConstraintKind::GlobalIndex { .. }
            | ConstraintKind::NotNull => return,
        };
        let Some(sql) = constraint.sql.clone() else { return };
        let made_up = self.table.constraint_names().find(|name| !known.contains(*name));
        let name = constraint.name.as_ref().or(made_up).cloned().unwrap_or_else(|| {
            self.vacant_constraint_name(&self.positions(&constraint.columns).unwrap_or_default(), suffix)
        });
        let mut part = WrittenPart { name, kind, sql, equal_columns: Vec::new() };
        if part.forbids_duplicates() {
            part.equal_columns = constraint.plain_columns.iter().map(name_of).collect();
        }
        self.table.written.push(part);
    }

    fn add_named_constraint(
        &mut self,
        constraint @ Constraint { name, columns, kind, options, if_not_exists, .. }: &Constraint,
    ) -> Result<()> {
        if let Some(name) = name.as_ref().filter(|name| self.is_taken(name, kind)) {
            let message =
                format!("constraint or index \"{name}\" of relation \"{}\" already exists", self.table.name);
            // In PostgreSQL a key's index is a relation, so its name clashes as a table's does.
            let clash = match kind {
                ConstraintKind::ForeignKey { .. } | ConstraintKind::Check(_) => ErrorKind::DuplicateObject,
                _ => ErrorKind::DuplicateTable,
            };
            return if_not_exists
                .then(|| self.notice(format!("{message}, skipping")))
                .ok_or(Error::new(clash, message));
        }
        let (name, columns) = (name.clone(), self.positions(columns)?);
        match kind {
            ConstraintKind::Exclusion => Ok(()),
            ConstraintKind::Check(expr) => self.add_check(name, &columns, expr, *options),
            ConstraintKind::NotNull => self.add_not_null(name, columns[0], *options),
            ConstraintKind::ForeignKey { parent, columns: named, rules } => {
                self.add_foreign_key(name, columns, (parent, named), rules, *options)
            }
            ConstraintKind::Index { unique, partial } if !unique || *partial || columns.is_empty() => {
                self.add_index(name, columns, unique.then_some(constraint))
            }
            ConstraintKind::Unique if columns.is_empty() => self.add_index(name, columns, Some(constraint)),
            _ if columns.is_empty() => Err(Error::unsupported("a key or a global index on an expression")),
            ConstraintKind::PrimaryKey => self.add_primary_key(name, columns, options.deferral),
            ConstraintKind::Unique => self.add_unique_key(name, columns, *options),
            ConstraintKind::Index { .. } => {
                self.review(&Definition::UniqueIndex { table: &self.table, columns: &columns })?;
                self.add_unique_key(name, columns, *options)
            }
            ConstraintKind::GlobalIndex { unique, clustered, covering, placement } => {
                let name = name.unwrap_or_else(|| self.vacant_constraint_name(&columns, "idx"));
                let covering = self.positions(covering)?;
                let nulls_not_distinct = options.nulls_not_distinct;
                let traits = IndexTraits { unique: *unique, nulls_not_distinct, clustered: *clustered };
                self.add_global_index(name, columns, covering, traits, placement.as_deref())
            }
        }
    }

    /// A foreign key and an index may have one name.
    fn is_taken(&self, name: &str, kind: &ConstraintKind) -> bool {
        match kind {
            ConstraintKind::ForeignKey { .. } => self.has_foreign_key(name),
            ConstraintKind::Index { .. } if self.has_foreign_key(name) => self.is_shared(name),
            _ => self.has_constraint(name),
        }
    }

    fn has_foreign_key(&self, name: &str) -> bool {
        self.table.foreign_keys.iter().any(|key| key.name == name)
    }

    fn is_shared(&self, name: &str) -> bool {
        self.table.constraint_names().filter(|known| *known == name).count() > 1
    }

    pub(super) fn has_constraint(&self, name: &str) -> bool {
        self.table.constraint_names().any(|known| known == name)
            || self.table.written_constraint(name).is_some()
    }

    /// A name as PostgreSQL makes one up: `orders_customer_id_key`.
    pub fn vacant_constraint_name(&self, columns: &[usize], suffix: &str) -> String {
        let parts = [
            vec![self.table.short_name().to_owned()],
            self.table.column_names(columns),
            vec![suffix.to_owned()],
        ];
        vacant(&parts.concat().join("_"), |name| self.has_constraint(name))
    }

    pub fn add_unique_key(
        &mut self,
        name: Option<String>,
        columns: Vec<usize>,
        options: ConstraintOptions,
    ) -> Result<()> {
        let name = name.unwrap_or_else(|| self.vacant_constraint_name(&columns, "key"));
        let settings = &self.execution.database.settings;
        let nulls_not_distinct = options.nulls_not_distinct
            || settings.profile.writes.nulls_not_distinct && !settings.keeps_first_release();
        let deferral = self.deferral_of_key(options.deferral);
        self.table
            .unique_keys
            .push(UniqueKey { deferral, ..UniqueKey::new(name, columns, nulls_not_distinct) });
        Ok(())
    }

    /// The first release checked every key at once, and so does a system whose keys are global indexes.
    fn deferral_of_key(&mut self, asked: Deferral) -> Deferral {
        let settings = &self.execution.database.settings;
        if settings.keeps_first_release() || settings.profile.placement.unique_keys_are_global {
            self.note_skipped(&Vec::from_iter(
                (asked != Deferral::NotDeferrable).then(|| "DEFERRABLE".into()),
            ));
            return Deferral::NotDeferrable;
        }
        asked
    }

    pub fn add_primary_key(
        &mut self,
        name: Option<String>,
        columns: Vec<usize>,
        deferral: Deferral,
    ) -> Result<()> {
        if !self.table.primary_key.is_empty() {
            return Err(Error::invalid_table_definition(format!(
                "multiple primary keys for table \"{}\" are not allowed",
                self.table.name
            )));
        }
        let name = name.unwrap_or_else(|| self.vacant_constraint_name(&[], "pkey"));
        columns.iter().for_each(|&at| self.table.columns[at].not_null = true);
        self.table.primary_key.clone_from(&columns);
        let deferral = self.deferral_of_key(deferral);
        self.table.unique_keys.insert(0, UniqueKey { deferral, ..UniqueKey::new(name, columns, false) });
        Ok(())
    }

    /// `unique` is the definition of one that is partial or on expressions, and has to be enforced.
    fn add_index(
        &mut self,
        name: Option<String>,
        columns: Vec<usize>,
        unique: Option<&Constraint>,
    ) -> Result<()> {
        let name = name.unwrap_or_else(|| self.vacant_constraint_name(&columns, "idx"));
        if let Some(Constraint { terms, options, .. }) = unique {
            self.add_computed_key(&name, terms.as_ref(), options.nulls_not_distinct)?;
        }
        self.table.indexes.push(Index { name, columns });
        Ok(())
    }

    pub fn add_check(
        &mut self,
        name: Option<String>,
        columns: &[usize],
        expr: &ast::Expr,
        options: ConstraintOptions,
    ) -> Result<()> {
        // The first release held the stored rows to every check.
        let not_valid = options.not_valid && !self.execution.database.settings.replays_first_release;
        let options = ConstraintOptions { not_valid, ..options };
        let bound = self
            .bind(expr)
            .and_then(|bound| self.execution.database.settings.dialect().condition(bound, "CHECK"));
        let mut read = bound.as_ref().map_or(columns.to_vec(), |bound| {
            bound.columns().iter().filter_map(|field| self.table.column(&field.label).ok()).collect()
        });
        read.dedup();
        let name = name.unwrap_or_else(|| {
            self.vacant_constraint_name(if read.len() == 1 { &read } else { &[] }, "check")
        });
        match bound {
            Ok(_) => {
                self.table.checks.push(Check { name, expr: Arc::new(expr.clone()), options, domain: None })
            }
            Err(error) if is_beyond_the_engine(&error) => {
                self.notice(format!("skipped check \"{name}\": {}", error.message))
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// NOT VALID and NO INHERIT have no place in the column's own flag, so a check stands in for it.
    fn add_not_null(&mut self, name: Option<String>, at: usize, options: ConstraintOptions) -> Result<()> {
        if options.no_inherit || options.not_valid && self.stored.is_some() {
            let name = name.unwrap_or_else(|| self.vacant_constraint_name(&[at], "not_null"));
            let check = parse_expression(&format!("{} IS NOT NULL", self.table.column_list(&[at])))?;
            return self.add_check(
                Some(name),
                &[at],
                &check,
                ConstraintOptions { stands_for_not_null: true, ..options },
            );
        }
        let column = &mut self.table.columns[at];
        (column.not_null, column.not_null_name) = (true, name);
        Ok(())
    }

    /// The column whose NOT NULL has this name, given or implied.
    fn not_null_named(&self, name: &str) -> Option<usize> {
        self.table.columns.iter().position(|column| {
            let implied = || format!("{}_{}_not_null", self.table.short_name(), column.name);
            column.not_null && column.not_null_name.clone().unwrap_or_else(implied) == name
        })
    }

    fn missing_constraint(&self, name: &str) -> Error {
        let message = format!("constraint \"{name}\" of relation \"{}\" does not exist", self.table.name);
        Error::undefined_object(message).suggesting(name, self.table.constraint_names())
    }

    /// The options of a foreign key or a check. Other constraints have none that could change.
    pub fn constraint_options(&mut self, name: &str) -> Result<Option<&mut ConstraintOptions>> {
        if !self.has_constraint(name) && self.not_null_named(name).is_none() {
            return Err(self.missing_constraint(name));
        }
        let keys = self.table.foreign_keys.iter_mut().map(|key| (&key.name, &mut key.options));
        let checks = self.table.checks.iter_mut().map(|check| (&check.name, &mut check.options));
        Ok(keys.chain(checks).find(|(own, _)| *own == name).map(|(_, options)| options))
    }

    pub fn rename_constraint(&mut self, name: &str, new_name: &str) -> Result<()> {
        if self.has_constraint(new_name) {
            let table = &self.table.name;
            return Err(Error::duplicate_object(format!(
                "constraint \"{new_name}\" for relation \"{table}\" already exists"
            )));
        }
        if let Some(at) = self.not_null_named(name) {
            self.table.columns[at].not_null_name = Some(new_name.to_owned());
        } else if !self.has_constraint(name) {
            return Err(self.missing_constraint(name));
        }
        let table = &mut self.table;
        let names = (table.unique_keys.iter_mut().chain(&mut table.computed_keys).map(|key| &mut key.name))
            .chain(table.foreign_keys.iter_mut().map(|key| &mut key.name))
            .chain(table.checks.iter_mut().map(|check| &mut check.name))
            .chain(
                table
                    .written
                    .iter_mut()
                    .filter(|part| part.kind != PartKind::Trigger)
                    .map(|part| &mut part.name),
            )
            .chain(table.indexes.iter_mut().map(|index| &mut index.name))
            .chain(table.global_indexes.iter_mut().map(|index| &mut Arc::make_mut(&mut index.table).name));
        names.filter(|own| *own == name).for_each(|own| new_name.clone_into(own));
        Ok(())
    }

    pub fn set_not_null(&mut self, at: usize, not_null: bool) -> Result<()> {
        let column = &mut self.table.columns[at];
        if !not_null && self.table.primary_key.contains(&at) {
            return Err(Error::invalid_table_definition(format!(
                "column \"{}\" is in a primary key",
                column.name
            )));
        }
        column.not_null = not_null;
        column.not_null_name.take_if(|_| !not_null);
        self.table.checks.retain(|check| check.not_null_column().is_none_or(|name| name != column.name));
        Ok(())
    }

    /// No name stands for the primary key.
    pub fn drop_constraint(&mut self, name: Option<&str>, is_index: bool, if_exists: bool) -> Result<()> {
        if let Some(at) = name.and_then(|name| self.not_null_named(name)) {
            return self.set_not_null(at, false);
        }
        let primary = self.table.primary_unique_key().map(|key| key.name.clone());
        let Some(name) = name.or(primary.as_deref()).filter(|name| self.has_constraint(name)) else {
            let message = format!(
                "constraint or index \"{}\" of relation \"{}\" does not exist",
                name.unwrap_or("PRIMARY"),
                self.table.name
            );
            let error = Error::undefined_object(&message)
                .suggesting(name.unwrap_or_default(), self.table.constraint_names());
            return if_exists.then(|| self.notice(format!("{message}, skipping"))).ok_or(error);
        };
        let is_shared = self.is_shared(name);
        let table = &mut self.table;
        table.foreign_keys.retain(|key| key.name != name || is_shared && is_index);
        if is_shared && !is_index {
            return Ok(());
        }
        if primary.as_deref() == Some(name) {
            table.primary_key.clear();
        }
        table.unique_keys.retain(|key| key.name != name);
        table.computed_keys.retain(|key| key.name != name);
        table.checks.retain(|check| check.name != name);
        table.written.retain(|part| part.name != name || part.kind == PartKind::Trigger);
        table.indexes.retain(|index| index.name != name);
        table.global_indexes.retain(|index| index.table.name != name);
        Ok(())
    }
}
