//! CREATE TABLE.

use super::DdlOutcome;
use super::draft::PendingTable;
use super::objects::first_value;
use crate::base::error::{Error, Result};
use crate::base::expr::FieldFactory;
use crate::base::types::DataType;
use crate::planner::bind::BoundQuery;
use crate::run::execution::Execution;
use crate::run::write::TableQuery;
use crate::sql::Name;
use crate::sql::definition::{
    ColumnDefinition, Constraint, ConstraintKind, CreateTable, IfExists, PlacementRule, SequenceKind,
    SequenceUse,
};
use crate::sql::partitioning::PartitionStyle;
use crate::store::catalog::{Check, ColumnDefault, Placement, Table, TableColumn};
use crate::store::database::Colocation;
use crate::store::export::words::first_word;
use crate::store::partitions::LocalPartitions;
use crate::store::router::{HashCombining, Scheme};
use std::sync::Arc;

pub(super) async fn table(execution: &mut Execution, definition: &CreateTable) -> Result<DdlOutcome> {
    let fields = FieldFactory::default();
    let query =
        definition.query.as_ref().map(|query| TableQuery::bind(execution, query, &fields)).transpose()?;
    if definition.existing == IfExists::Replace {
        return Err(
            Error::unsupported("CREATE OR REPLACE TABLE").with_hint("Run DROP TABLE IF EXISTS first.")
        );
    }
    let Some(name) = vacant_name(execution, &definition.name, definition.existing)? else {
        return Ok(DdlOutcome::done("CREATE TABLE"));
    };
    let mut draft = PendingTable::new(execution, name);
    let at_name = |error: Error| error.at(definition.name.span);
    draft.define(definition, query.as_ref().map(|query| &query.rows)).map_err(at_name)?;
    let table = draft.commit().await.map_err(at_name)?;
    let affected = match query {
        Some(query) if definition.with_data => Some(query.insert(execution, &table, &fields).await?),
        _ => None,
    };
    Ok(DdlOutcome { affected, ..DdlOutcome::done("CREATE TABLE") })
}

/// The catalog's name for a new relation; `None` if it is taken and the statement allows for that.
pub(super) fn vacant_name(
    execution: &mut Execution,
    name: &Name,
    existing: IfExists,
) -> Result<Option<String>> {
    let new_name = execution.database.new_name(name);
    if !execution.database.catalog.contains(&new_name) {
        return Ok(Some(new_name));
    }
    let message = format!("relation \"{new_name}\" already exists");
    if existing != IfExists::Keep {
        return Err(Error::duplicate_table(message).at(name.span));
    }
    execution.notices.push(format!("{message}, skipping"));
    Ok(None)
}

impl PendingTable<'_> {
    /// Keys come before the placement, whose default depends on them, and global indexes after it.
    fn define(&mut self, definition: &CreateTable, query: Option<&BoundQuery>) -> Result<()> {
        let elements = &definition.elements;
        (self.table.distinct_rows, self.table.sample_of) = (definition.distinct_rows, definition.sample_of);
        self.table.text_options = definition.text_options.clone();
        definition.inherits.iter().try_for_each(|parent| self.inherit(parent))?;
        // The first release put the copied columns first.
        let like = elements.like.as_ref().filter(|_| !self.execution.database.settings.keeps_first_release());
        let (before, after) = elements.columns.split_at(like.map_or(0, |like| like.columns_before));
        self.add_own_columns(definition, before)?;
        let model = elements.like.as_ref().map(|like| self.copy_from_model(like)).transpose()?;
        if let Some(model) = model.as_ref().filter(|_| query.is_some()) {
            self.follow_model(model, &definition.attributes);
        }
        self.add_own_columns(definition, after)?;
        match query {
            Some(query) if self.table.columns.is_empty() => {
                self.add_result_columns(query, &definition.column_names)?
            }
            Some(query) if self.execution.database.settings.lexing().mysql_meaning => {
                self.merge_result_columns(query)?
            }
            _ => {}
        }
        self.table.is_automatic = self.is_automatic(definition);
        let is_global = |it: &&Constraint| {
            matches!(it.kind, ConstraintKind::GlobalIndex { .. }) || self.may_become_global(it)
        };
        let (global, local): (Vec<_>, Vec<_>) = elements.constraints.iter().partition(is_global);
        for constraint in local {
            // A dump repeats an inherited check where the heir had declared it too.
            let is_inherited = |check: &Check| Some(&check.name) == constraint.name.as_ref();
            if definition.inherits.is_empty() || !self.table.checks.iter().any(is_inherited) {
                self.add_constraint(constraint)?;
            }
        }
        let model = model.filter(|_| elements.like.as_ref().is_some_and(|like| like.placement));
        self.place_new_table(definition, model.clone())?;
        definition.table_group.iter().try_for_each(|name| self.start_in_group(name))?;
        global.into_iter().try_for_each(|constraint| self.add_constraint(constraint))?;
        self.start_auto_increment(definition.auto_increment)?;
        self.set_attributes(&definition.attributes, elements.like.is_some());
        Arc::make_mut(&mut self.table.attributes).is_made_by_query = query.is_some();
        if let Some(model) = model.filter(|_| query.is_none()) {
            let options =
                model.attributes.storage.iter().filter(|clause| first_word(clause) != "auto_increment");
            Arc::make_mut(&mut self.table.attributes).storage.extend(options.cloned());
        }
        self.note_skipped(&elements.skipped);
        self.note_keys_within_shards();
        Ok(())
    }

    /// Such a key lets in duplicates that one server would refuse. One that a sequence fills has none anyway.
    fn note_keys_within_shards(&mut self) {
        if self.execution.database.settings.profile.writes.cluster_wide_keys {
            return;
        }
        let table = &self.table;
        let is_counted =
            |&at: &usize| matches!(table.columns[at].default, Some(ColumnDefault::Sequence { .. }));
        let any_part_decides = table.placement.map().is_some_and(
            |map| matches!(&map.scheme, Scheme::Murmur(hash) if hash.combining == HashCombining::Agreeing),
        );
        let is_at_risk = |columns: &[usize]| {
            let mut parts = table.placement.key().iter().map(|part| columns.contains(part));
            let decides_shard = if any_part_decides { parts.any(|has| has) } else { parts.all(|has| has) };
            !decides_shard
                && !columns.iter().any(is_counted)
                && !table
                    .global_indexes
                    .iter()
                    .any(|index| index.unique && index.columns[..index.key_length] == *columns)
        };
        if let Some(key) = table.unique_keys.iter().find(|key| is_at_risk(&key.columns)) {
            self.notice(format!(
                "({}) is unique only within each shard of \"{}\", since it lacks the shard key. \
                 A UNIQUE GLOBAL INDEX would check all shards",
                table.column_list(&key.columns),
                table.name
            ));
        }
    }

    fn place_new_table(&mut self, definition: &CreateTable, model: Option<Arc<Table>>) -> Result<()> {
        let clause = definition.elements.placement.as_ref();
        if definition.distinct_rows
            && clause.is_some_and(|clause| matches!(clause.rule, PlacementRule::NoPrimaryIndex))
        {
            return Err(Error::invalid_table_definition(
                "a table with NO PRIMARY INDEX cannot be a SET table",
            )
            .with_hint("Make it MULTISET."));
        }
        let partitioned = match &definition.partitioning {
            Some(partitioning) => self.partition(partitioning, clause.is_none())?,
            None => false,
        };
        match (clause, model) {
            _ if partitioned => {}
            (Some(clause), _) => {
                self.place_by(clause)?;
                let is_its_key = |key: &Constraint| key.span == clause.span && key.columns == clause.columns;
                if matches!(clause.rule, PlacementRule::PrimaryIndex)
                    && definition.elements.constraints.iter().any(is_its_key)
                {
                    self.check_unique_primary_index().map_err(|error| error.at(clause.span))?;
                }
            }
            _ if self.table.is_automatic => self.place_by_primary_key()?,
            (None, Some(model)) => self.place_like(&model),
            (None, None)
                if definition.spreads_unasked && !self.execution.database.settings.keeps_first_release() =>
            {
                self.spread_as_large_table();
            }
            (None, None) => {
                if !self.place_as_parent()? {
                    self.place_by_default();
                }
            }
        }
        Ok(())
    }

    /// DISTSTYLE AUTO. Redshift replicates such a table while it is small, and then spreads it like this.
    fn spread_as_large_table(&mut self) {
        let (database, key) = (&self.execution.database, self.table.primary_key.clone());
        let scheme = if key.is_empty() { Scheme::Random } else { Scheme::Hash };
        self.place(
            database.sharded(&self.table, scheme, key, database.default_shards()),
            Colocation::Default,
        );
        self.notice(format!(
            "with DISTSTYLE AUTO, \"{}\" is {}, as Redshift would have it once it is large",
            self.table.name,
            self.table.describe_placement()
        ));
    }

    /// Partitions that are tables to SQL are not copied, since their names are taken.
    fn place_like(&mut self, model: &Table) {
        self.place(model.placement.clone(), Colocation::With(model));
        if !model.partition_names.shards.is_empty() {
            (self.table.shard_naming, self.table.partition_names) =
                (model.shard_naming, model.partition_names.clone());
        }
        let has_no_tables = |tree: &Arc<LocalPartitions>| {
            matches!(tree.style, PartitionStyle::Teradata | PartitionStyle::MySql)
        };
        self.table.local_partitions =
            self.table.local_partitions.take().or(model.local_partitions.clone().filter(has_no_tables));
    }

    fn add_own_columns(&mut self, definition: &CreateTable, columns: &[ColumnDefinition]) -> Result<()> {
        for column in columns {
            if !self.merge_with_inherited(column)? {
                self.add_column(column, definition.text_options.is_binary().unwrap_or(false))?;
            }
        }
        Ok(())
    }

    fn add_result_columns(&mut self, query: &BoundQuery, names: &[String]) -> Result<()> {
        if names.len() > query.columns.len() {
            return Err(Error::syntax_error("too many column names were specified"));
        }
        if query.columns.is_empty() {
            return Err(Error::unsupported("a table with no columns"));
        }
        for (at, (field, name)) in query.columns.iter().enumerate() {
            self.push_result_column(names.get(at).unwrap_or(name), field.ty)?;
        }
        Ok(())
    }

    fn push_result_column(&mut self, name: &str, ty: DataType) -> Result<()> {
        let ty = if ty == DataType::Unknown { DataType::Text } else { ty };
        self.push_column(TableColumn::new(
            name,
            self.execution.database.settings.dialect().collated(ty, None),
        ))
    }

    /// In MySQL a query's columns come last, in its order, and one that is declared too keeps its definition.
    fn merge_result_columns(&mut self, query: &BoundQuery) -> Result<()> {
        let mut declared = self.table.columns.len();
        for (field, name) in &query.columns {
            match self.table.find_column(name).filter(|&at| at < declared) {
                Some(at) => {
                    let last = self.table.columns.len() - 1;
                    self.move_column(at, Some(last).filter(|&last| last != at).or(at.checked_sub(1)));
                    declared -= 1;
                }
                None => self.push_result_column(name, field.ty)?,
            }
        }
        Ok(())
    }

    fn start_auto_increment(&mut self, given: Option<i64>) -> Result<()> {
        let in_every_database = self.table.placement == Placement::Replicated
            || self.table.placement.map().is_some_and(|map| matches!(map.scheme, Scheme::Drds(_)));
        let in_every_database = in_every_database && self.auto_database().is_none();
        let keeps_first_release = self.execution.database.settings.keeps_first_release();
        let first = self.execution.database.settings.profile.placement.first_group_sequence_value;
        let counted = self.table.columns.iter().find_map(|column| match &column.default {
            Some(ColumnDefault::Sequence { name, kind: SequenceUse::AutoIncrement }) => Some(name),
            _ => None,
        });
        let Some(name) = counted else { return Ok(()) };
        let sequence = self.execution.database.catalog.sequence_mut(name)?;
        // A sequence whose kind was named has been given its least value.
        if keeps_first_release || sequence.kind == SequenceKind::New {
            let is_group = in_every_database && sequence.min < 1 && (2..=sequence.max).contains(&first);
            sequence.kind = if is_group { SequenceKind::Group } else { SequenceKind::New };
        }
        let usual = first_value(sequence.kind, self.execution.context.now);
        if usual > sequence.max {
            return Err(Error::datatype_mismatch(
                "the column's type is too narrow for that kind of sequence",
            ));
        }
        sequence.start = given.unwrap_or(usual).max(1);
        Ok(())
    }
}
