//! ALTER TABLE.

use super::create::vacant_name;
use super::draft::{PendingTable, refuse_later};
use super::placement::retyped;
use super::views::{follow_alterations, release_primary_key, rename_in_view};
use super::{DdlOutcome, inheritance, objects, partitions};
use crate::base::error::{Error, Result};
use crate::run::execution::Definition;
use crate::run::execution::Execution;
use crate::sql::definition::{Alteration, IfExists, TableElements};
use crate::sql::{Name, name_of, qualified_name, split_name};
use crate::store::catalog::ColumnDefault;
use crate::store::database::Colocation;
use std::sync::Arc;

pub(super) async fn table(
    execution: &mut Execution,
    command: &'static str,
    name: &Name,
    (if_exists, only): (bool, bool),
    alterations: &[Alteration],
) -> Result<DdlOutcome> {
    let stored =
        execution.database.resolve(name).and_then(|found| execution.database.catalog.find_table(&found));
    if let Some(mut table) = stored.cloned() {
        refuse_later(execution, &Definition::Alterations { table: &table, alterations })
            .map_err(|error| error.at(name.span))?;
        if let [Alteration::SetReplicaIdentity(is_named)] = alterations {
            Arc::make_mut(&mut table).has_replica_identity = *is_named;
            execution.database.catalog.put_table(table);
        }
    }
    let found = execution.database.resolve(name);
    let catalog = &execution.database.catalog;
    // A dump says ALTER TABLE of views and sequences too, and repeats a table's keys for each of its partitions.
    if let [Alteration::Skip(what)] = alterations {
        return Ok(DdlOutcome::skipped(execution, &format!("ALTER TABLE … {what}")));
    }
    if let [Alteration::SetReplicaIdentity(_)] = alterations {
        return Ok(DdlOutcome::skipped(execution, "ALTER TABLE … REPLICA IDENTITY"));
    }
    let only_adds_keys = |alteration: &Alteration| match alteration {
        Alteration::Add { elements, .. } => elements.columns.is_empty(),
        other => matches!(
            other,
            Alteration::SetDefault(..)
                | Alteration::Skip(_)
                | Alteration::ValidateConstraint(_)
                | Alteration::SetTriggers { .. }
        ),
    };
    let is_about_constraints = |alteration: &Alteration| {
        only_adds_keys(alteration)
            || matches!(alteration, Alteration::DropConstraint { .. } | Alteration::SetNotNull(..))
    };
    if found.as_ref().is_some_and(|found| catalog.is_partition(found))
        && alterations.iter().all(is_about_constraints)
    {
        execution.notices.push(partitions::postgres::only_those_of_its_table(name));
        return Ok(DdlOutcome::done(command));
    }
    if found.as_ref().is_some_and(|found| catalog.view(found).is_some())
        && alterations.iter().all(only_adds_keys)
    {
        return Ok(DdlOutcome::skipped(
            execution,
            &format!("{command} on {name}, which stores no rows of its own"),
        ));
    }
    if let ([Alteration::CollectStatistics(_)], Some(_)) = (alterations, execution.database.join_index(name))
    {
        return Ok(DdlOutcome::skipped(
            execution,
            &format!("{command} on {name}, whose table's statistics serve for it"),
        ));
    }
    if let (Some(found), [Alteration::Rename(new_name)]) =
        (found.as_ref().filter(|it| catalog.is_partition(it)), alterations)
    {
        return Box::pin(partitions::postgres::rename(execution, found, new_name)).await;
    }
    if let (Some(view), [renaming @ (Alteration::Rename(_) | Alteration::RenameColumn { .. })]) =
        (found.as_ref().and_then(|found| catalog.view(found)).cloned(), alterations)
    {
        rename_in_view(execution, &view, renaming).map_err(|error| error.at(name.span))?;
        return Ok(DdlOutcome::done(command));
    }
    if let (Some(sequence), [Alteration::Rename(new_name)]) =
        (found.as_ref().filter(|it| catalog.sequence(it).is_some()), alterations)
    {
        execution.database.settings.fail_again_if(true)?;
        return objects::rename_sequence(execution, sequence, new_name).map(|()| DdlOutcome::done(command));
    }
    if found.is_some() && ["ALTER SEQUENCE", "ALTER VIEW"].contains(&command) {
        let kind = command.trim_start_matches("ALTER ").to_lowercase();
        return Err(Error::wrong_object_type(format!("\"{name}\" is not a {kind}")).at(name.span));
    }
    if found.is_none() && if_exists {
        execution.notices.push(format!("relation \"{name}\" does not exist, skipping"));
        return Ok(DdlOutcome::done(command));
    }
    let stored = execution.database.table_named(name)?;
    if only {
        partitions::postgres::refuse_columns_of_parent_alone(execution, &stored, alterations)?;
    }
    let at_name = |error: Error| error.at(name.span);
    release_primary_key(execution, &stored, alterations).map_err(at_name)?;
    let mut draft = PendingTable::of(execution, stored.clone());
    alterations.iter().try_for_each(|alteration| draft.alter(alteration)).map_err(at_name)?;
    draft.follow_key_types().map_err(at_name)?;
    let altered = draft.commit().await.map_err(at_name)?;
    inheritance::pass_on(execution, (&stored, &altered), alterations, only).await.map_err(at_name)?;
    follow_alterations(execution, &stored.name, alterations)?;
    Ok(DdlOutcome::done(command))
}

/// A relation stays in its schema unless the new name has one.
pub(super) fn name_after_renaming(execution: &mut Execution, old: &str, new: &Name) -> Result<String> {
    let schema = new.schema.as_deref().unwrap_or(split_name(old).0);
    vacant_name(execution, &Name { schema: Some(schema.to_owned()), ..new.clone() }, IfExists::Fail)?;
    Ok(qualified_name(schema, &new.name))
}

impl PendingTable<'_> {
    pub(super) fn alter(&mut self, alteration: &Alteration) -> Result<()> {
        match alteration {
            Alteration::Add { elements, if_not_exists } => self.add(elements, *if_not_exists)?,
            Alteration::DropColumn { name, if_exists, cascade } => match self.position(name) {
                Err(error) if *if_exists => self.notice(format!("{}, skipping", error.message)),
                at => {
                    let before = self.table.clone();
                    if self.means_mysql() {
                        self.drop_column_from_indexes(at?)?
                    } else {
                        self.drop_column(at?)?
                    }
                    self.release_generated_columns(&name_of(name), *cascade)?;
                    self.release_references(
                        &before,
                        &format!("drop column {name} of table {}", before.name),
                        *cascade,
                    )?;
                }
            },
            Alteration::RenameColumn { name, new_name } => {
                self.rename_column(self.position(name)?, new_name)?
            }
            Alteration::Redefine(elements) => {
                elements
                    .columns
                    .iter()
                    .try_for_each(|column| self.define_column(self.position(&column.name)?, column))?;
                elements.constraints.iter().try_for_each(|constraint| self.add_constraint(constraint))?;
            }
            Alteration::MoveColumn { name, after } => {
                let after = after.as_ref().map(|other| self.position(other)).transpose()?;
                self.move_column(self.position(name)?, after);
            }
            Alteration::Recollate(options) => self.recollate(options),
            Alteration::SetTextOptions(options) => self.set_text_options(options),
            Alteration::SetDefault(column, default) => {
                let at = self.position(column)?;
                self.beneath_domain(at, |draft| draft.set_default(at, default.as_ref()))?
            }
            Alteration::SetNotNull(column, not_null) => {
                let at = self.position(column)?;
                self.beneath_domain(at, |draft| draft.set_not_null(at, *not_null))?
            }
            Alteration::SetExpression(column, expr) => {
                self.set_expression(self.position(column)?, expr.as_deref())?
            }
            Alteration::AlterIdentity { column, always, options } => {
                self.alter_identity(self.position(column)?, *always, options)?
            }
            Alteration::SetType(column, ty, using) => {
                self.set_type(self.position(column)?, ty, using.as_deref())?
            }
            Alteration::Inherit(parent) => self.adopt_parent(parent)?,
            Alteration::NoInherit(parent) => self.leave_parent(parent)?,
            Alteration::DropConstraint { name: Some(name), is_index: true, .. }
                if self.change_foreign_key_index(name, None) => {}
            Alteration::DropConstraint { name, is_index, if_exists, cascade } => {
                let (before, own) = (self.table.clone(), name.as_ref().map(|name| self.part_called(name)));
                self.drop_constraint(own.as_deref(), *is_index, *if_exists)?;
                let action = format!(
                    "drop constraint {} on table {}",
                    name.as_deref().unwrap_or("PRIMARY"),
                    before.name
                );
                self.release_references(&before, &action, *cascade)?;
            }
            Alteration::ValidateConstraint(name) => match self.constraint_options(name) {
                Ok(options) => options.into_iter().for_each(|options| options.not_valid = false),
                // A check that the engine cannot evaluate was skipped when it was added.
                Err(error) => self.notice(format!("skipped VALIDATE CONSTRAINT: {}", error.message)),
            },
            Alteration::AlterConstraint { name, deferral, enforced } => {
                let options = self.constraint_options(name)?.ok_or_else(|| {
                    Error::wrong_object_type(format!("constraint \"{name}\" is not a foreign key constraint"))
                })?;
                options.deferral = deferral.unwrap_or(options.deferral);
                options.not_enforced = enforced.map_or(options.not_enforced, |enforced| !enforced);
            }
            Alteration::RenameConstraint { name, new_name } => {
                if !self.change_foreign_key_index(name, Some(new_name)) {
                    self.rename_constraint(&self.part_called(name), new_name)?
                }
            }
            Alteration::SetTriggers { disabled } => self.table.triggers_disabled = *disabled,
            Alteration::SetReplicaIdentity(is_named) => self.table.has_replica_identity = *is_named,
            Alteration::DropIndexOn(columns) => {
                self.drop_constraint(Some(&self.index_on(columns)?), true, false)?
            }
            Alteration::Rename(name) => self.rename(name)?,
            Alteration::Place(clause) => self.place_by(clause)?,
            Alteration::Partition(by)
                if by.levels.is_empty() && !by.by_column && self.table.partition_name(0).is_some() =>
            {
                self.place_by_primary_key()?
            }
            Alteration::Partition(partitioning) => _ = self.partition(partitioning, true)?,
            Alteration::SetShards(shards) => self.set_shards(*shards)?,
            Alteration::SetSample(rows) => self.table.sample_of = *rows,
            Alteration::SetAutoIncrement(next) => {
                for column in &self.table.columns {
                    if let Some(ColumnDefault::Sequence { name, .. }) = &column.default {
                        self.execution.database.catalog.advance_past(name, next.saturating_sub(1))?;
                    }
                }
            }
            Alteration::CollectStatistics(lists) => {
                for list in lists {
                    let columns = self.positions(list)?;
                    self.table.collected_statistics.retain(|known| *known != columns);
                    self.table.collected_statistics.push(columns);
                }
            }
            Alteration::Skip(what) => self.note_skipped(std::slice::from_ref(what)),
        }
        Ok(())
    }

    fn add(&mut self, elements: &TableElements, if_not_exists: bool) -> Result<()> {
        for column in &elements.columns {
            if if_not_exists && self.position(&column.name).is_ok() {
                let (column, table) = (name_of(&column.name), &self.table.name);
                self.notice(format!("column \"{column}\" of relation \"{table}\" already exists, skipping"));
                return Ok(());
            }
            self.add_column(column, false)?;
            self.fill_last_column()?;
        }
        self.note_skipped(&elements.skipped);
        elements.constraints.iter().try_for_each(|constraint| self.add_constraint(constraint))
    }

    fn rename(&mut self, name: &Name) -> Result<()> {
        let old = self.table.name.clone();
        let new = name_after_renaming(self.execution, &old, name)?;
        self.edit_references(&old, &|key| key.parent.clone_from(&new));
        let catalog = &mut self.execution.database.catalog;
        for mut heir in catalog.direct_heirs_of(&old) {
            let parents = Arc::make_mut(&mut heir).inherits.iter_mut();
            parents.filter(|parent| **parent == old).for_each(|parent| parent.clone_from(&new));
            catalog.put_table(heir);
        }
        catalog.remove(&old);
        if let Some(tree) = self.table.local_partitions.as_mut().filter(|tree| tree.has_tables()) {
            Arc::make_mut(tree).follow_table_name(&old, &new);
        }
        self.table.name = new;
        Ok(())
    }

    pub(super) fn follow_key_types(&mut self) -> Result<()> {
        let Some(placement) = retyped(&self.table)? else { return Ok(()) };
        self.review(&Definition::ChangeOfKeyColumn { table: &self.table })?;
        let (naming, names) = (self.table.shard_naming, self.table.partition_names.clone());
        self.place(placement, Colocation::Default);
        (self.table.shard_naming, self.table.partition_names) = (naming, names);
        Ok(())
    }
}
