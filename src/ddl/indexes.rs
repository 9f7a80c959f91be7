//! Global indexes: tables of their own, whose columns follow from the indexed table's.

use super::draft::Draft;
use super::placement::retyped;
use crate::catalog::{GlobalIndex, Table, TableColumn, UniqueKey};
use crate::error::{Error, Result};
use crate::limits::MAX_GLOBAL_INDEXES;
use crate::sql::definition::IndexPlacement;
use std::sync::Arc;

impl Draft<'_> {
    pub fn add_global_index(
        &mut self,
        name: String,
        columns: Vec<usize>,
        covering: Vec<usize>,
        (unique, clustered): (bool, bool),
        placement: Option<&IndexPlacement>,
    ) -> Result<()> {
        if self.table.global_indexes.len() == MAX_GLOBAL_INDEXES {
            return Err(Error::new(format!("a table can have at most {MAX_GLOBAL_INDEXES} global indexes")));
        }
        // It is placed while it has every column, so that a key outside the index can be told from a misspelt one.
        let others = (0..self.table.columns.len()).filter(|at| !columns.contains(at));
        let all_columns =
            stored_columns(&self.table, &columns.iter().copied().chain(others).collect::<Vec<_>>());
        let family = self.table.placement.clone();
        let mut index = Draft::new(self.execution, name);
        index.table.columns = all_columns;
        let is_placed = match placement {
            Some(IndexPlacement::Clause(clause)) => index.place_by(clause).map(|()| true)?,
            Some(IndexPlacement::Partitioning(partitioning)) => index.partition(partitioning, true)?,
            None => false,
        };
        if !is_placed {
            let key: Vec<_> = (0..if index.execution.database.settings.profile.placement().row_hash {
                columns.len()
            } else {
                1
            })
                .collect();
            let alike = Table { placement: family, ..index.table.clone() };
            let placement = index.execution.database.placement_for(&alike, &key)?;
            index.place(placement, crate::catalog::Colocation::Default);
        }
        let key = index.table.placement.key();
        if key.is_empty() || key.iter().any(|&part| part >= columns.len()) {
            return Err(Error::new(
                "The index columns of global secondary index must contains all the sharding columns of index table.",
            )
            .with_hint("Place the index by one or more of its own columns."));
        }
        let (table, key_length) = (Arc::new(index.table), columns.len());
        self.table.global_indexes.push(GlobalIndex {
            table,
            columns,
            key_length,
            covering,
            unique,
            clustered,
        });
        Ok(())
    }

    /// Brings each global index in line with the table's present columns, keys and placement.
    pub fn settle_indexes(&mut self) -> Result<()> {
        if self.execution.database.settings.profile.placement().unique_keys_are_global {
            self.make_unique_keys_global()?;
        }
        let mut indexes = std::mem::take(&mut self.table.global_indexes);
        for index in &mut indexes {
            index.columns = held_columns(&self.table, index);
            let stored = Arc::make_mut(&mut index.table);
            stored.columns = stored_columns(&self.table, &index.columns);
            stored.sample_of = self.table.sample_of;
            let key = UniqueKey { name: stored.name.clone(), columns: (0..index.key_length).collect() };
            stored.unique_keys = index.unique.then_some(key).into_iter().collect();
            if let Some(placement) = retyped(stored)? {
                stored.placement = placement;
            }
        }
        self.table.global_indexes = indexes;
        Ok(())
    }

    fn make_unique_keys_global(&mut self) -> Result<()> {
        let first_secondary = usize::from(!self.table.primary_key.is_empty());
        for key in self.table.unique_keys.split_off(first_secondary) {
            if self.table.is_local_to(&key.columns) || self.table.global_indexes.len() == MAX_GLOBAL_INDEXES {
                self.table.unique_keys.push(key);
            } else {
                self.add_global_index(key.name, key.columns, Vec::new(), (true, false), None)?;
            }
        }
        Ok(())
    }
}

/// The indexed columns, then those that lead back to the row, then the covered ones. If nothing
/// identifies a row, the index holds all of it.
fn held_columns(table: &Table, index: &GlobalIndex) -> Vec<usize> {
    let mut columns = index.columns[..index.key_length].to_vec();
    let holds_all = index.clustered || (table.primary_key.is_empty() && !index.unique);
    let rest = (0..table.columns.len()).filter(|_| holds_all);
    for column in
        [&table.primary_key, table.placement.key(), &index.covering].concat().into_iter().chain(rest)
    {
        if !columns.contains(&column) {
            columns.push(column);
        }
    }
    columns
}

fn stored_columns(table: &Table, positions: &[usize]) -> Vec<TableColumn> {
    positions.iter().map(|&at| TableColumn { default: None, ..table.columns[at].clone() }).collect()
}
