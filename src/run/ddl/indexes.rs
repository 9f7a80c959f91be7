//! Global indexes: tables of their own, whose columns follow from the indexed table's.

use super::draft::PendingTable;
use super::placement::retyped;
use crate::base::error::{Error, Result};
use crate::base::limits::MAX_GLOBAL_INDEXES;
use crate::base::types::DataType;
use crate::sql::attributes::JoinIndexKind;
use crate::sql::definition::IndexPlacement;
use crate::store::catalog::{GlobalIndex, Table, TableColumn, UniqueKey};
use crate::store::database::Colocation;
use std::sync::Arc;

/// The words around a global index's columns.
#[derive(Clone, Copy, Default)]
pub struct IndexTraits {
    pub unique: bool,
    pub nulls_not_distinct: bool,
    pub clustered: bool,
}

impl PendingTable<'_> {
    pub fn add_global_index(
        &mut self,
        name: String,
        columns: Vec<usize>,
        covering: Vec<usize>,
        IndexTraits { unique, nulls_not_distinct, clustered }: IndexTraits,
        placement: Option<&IndexPlacement>,
    ) -> Result<()> {
        if self.table.global_indexes.len() == MAX_GLOBAL_INDEXES {
            return Err(Error::program_limit_exceeded(format!(
                "a table can have at most {MAX_GLOBAL_INDEXES} global indexes"
            )));
        }
        let table = Arc::new(self.index_table(name, &columns, placement)?);
        let key_length = columns.len();
        self.table.global_indexes.push(GlobalIndex {
            table,
            columns,
            key_length,
            covering,
            unique,
            nulls_not_distinct,
            clustered,
            join_index: None,
        });
        Ok(())
    }

    /// The index's own table, placed. Until the indexes are settled it has every column, the indexed ones first.
    fn index_table(
        &mut self,
        name: String,
        indexed: &[usize],
        placement: Option<&IndexPlacement>,
    ) -> Result<Table> {
        let others = (0..self.table.columns.len()).filter(|at| !indexed.contains(at));
        let columns = stored_columns(&self.table, &indexed.iter().copied().chain(others).collect::<Vec<_>>());
        let alike = Table { columns, placement: self.table.placement.clone(), ..Table::default() };
        let mut index = PendingTable::new(self.execution, name);
        index.table.columns.clone_from(&alike.columns);
        match placement {
            Some(IndexPlacement::Clause(clause)) => index.place_by(clause)?,
            Some(IndexPlacement::Partitioning(by)) if index.is_placed_by(by) => {
                _ = index.partition(by, true)?
            }
            _ => {
                let database = &index.execution.database;
                let parts = if database.settings.profile.placement.hashes_whole_index_key {
                    indexed.len()
                } else {
                    1
                };
                index.place(database.placement_for(&alike, &Vec::from_iter(0..parts))?, Colocation::Default);
            }
        }
        let key = index.table.placement.key();
        if key.is_empty() || key.iter().any(|&part| part >= indexed.len()) {
            return Err(Error::invalid_table_definition(
                index.execution.database.settings.profile.messages.index_placed_by_other_column,
            )
            .with_hint("Place the index by one or more of its own columns."));
        }
        let spare_columns = &mut Arc::make_mut(&mut index.table.partition_names).key_columns;
        spare_columns.iter_mut().for_each(|key| key.retain(|&part| part < indexed.len()));
        Ok(index.table)
    }

    /// Brings each global index in line with the table's present columns, keys and placement.
    pub fn settle_indexes(&mut self) -> Result<()> {
        let settings = &self.execution.database.settings;
        let are_global = settings.profile.placement.unique_keys_are_global;
        let is_dealt_out = self.table.placement.key().is_empty() && self.table.placement.shard_count() > 1;
        let entries_name_shards = are_global && is_dealt_out && !settings.keeps_first_release();
        if are_global {
            self.make_unique_keys_global()?;
        }
        let mut indexes = std::mem::take(&mut self.table.global_indexes);
        for index in &mut indexes {
            index.columns = held_columns(&self.table, index);
            let stored = Arc::make_mut(&mut index.table);
            stored.columns = stored_columns(&self.table, &index.columns);
            if index.unique && entries_name_shards {
                stored.columns.push(TableColumn::new("shard", DataType::Int));
            }
            stored.sample_of = self.table.sample_of;
            let key = UniqueKey::new(
                stored.name.clone(),
                (0..index.key_length).collect(),
                index.nulls_not_distinct,
            );
            stored.unique_keys = index.unique.then_some(key).into_iter().collect();
            if let Some(placement) = retyped(stored)? {
                stored.placement = placement;
            }
        }
        self.table.global_indexes = indexes;
        Ok(())
    }

    fn add_index_for(
        &mut self,
        UniqueKey { name, columns, nulls_not_distinct, .. }: UniqueKey,
    ) -> Result<()> {
        let traits = IndexTraits { unique: true, nulls_not_distinct, clustered: false };
        self.add_global_index(name, columns, Vec::new(), traits, None)
    }

    /// The primary key stays the table's own, and gets an index of the same name for lookups.
    fn make_unique_keys_global(&mut self) -> Result<()> {
        let primary = self.table.primary_unique_key().cloned();
        let first_secondary = usize::from(primary.is_some());
        if let Some(key) = primary {
            let indexed = self.table.global_indexes.iter().position(|index| index.table.name == key.name);
            match (indexed, self.table.is_local_to(&key.columns)) {
                (Some(at), true) => _ = self.table.global_indexes.remove(at),
                (None, false) => self.add_index_for(key)?,
                _ => {}
            }
        }
        for key in self.table.unique_keys.split_off(first_secondary) {
            if self.table.is_local_to(&key.columns) || self.table.global_indexes.len() == MAX_GLOBAL_INDEXES {
                self.table.unique_keys.push(key);
            } else {
                self.add_index_for(key)?;
            }
        }
        Ok(())
    }
}

/// The indexed columns, then those that lead back to the row, then the covered ones. If nothing
/// identifies a row, the index holds all of it.
fn held_columns(table: &Table, index: &GlobalIndex) -> Vec<usize> {
    let mut columns = index.columns[..index.key_length].to_vec();
    let way_back = [&table.primary_key, table.placement.key()].concat();
    let (way_back, holds_all) = match index.join_index {
        Some(JoinIndexKind::Plain) => (Vec::new(), false),
        Some(_) if table.row_key_among(&way_back).is_some() => (way_back, false),
        _ => (way_back, index.clustered || (table.primary_key.is_empty() && !index.unique)),
    };
    let rest = (0..table.columns.len()).filter(|_| holds_all);
    for column in way_back.into_iter().chain(index.covering.iter().copied()).chain(rest) {
        if !columns.contains(&column) {
            columns.push(column);
        }
    }
    columns
}

fn stored_columns(table: &Table, positions: &[usize]) -> Vec<TableColumn> {
    positions.iter().map(|&at| TableColumn { default: None, ..table.columns[at].clone() }).collect()
}
