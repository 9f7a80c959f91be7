//! Which columns hold the same key, such as `companies.id` and every `company_id`.

use crate::lab::generate::{Relationship, relationships};
use crate::store::catalog::{ColumnRef, Table, TableId};
use crate::store::database::Database;
use std::collections::HashMap;

pub struct Kinship {
    links: Vec<Relationship>,
    /// For each column of each table, a number that its kin share. One that is no key has none.
    families: HashMap<TableId, Vec<Option<usize>>>,
}

impl Kinship {
    pub fn new(database: &Database, joins: &[[ColumnRef; 2]]) -> Self {
        let mut kinship = Self { links: relationships(database, joins), families: HashMap::new() };
        let mut numbers = HashMap::new();
        for table in database.catalog.tables() {
            let family = |column| {
                let next = numbers.len();
                Some(*numbers.entry(kinship.family_name(table, column)?).or_insert(next))
            };
            let families = (0..table.columns.len()).map(family).collect();
            kinship.families.insert(table.id, families);
        }
        kinship
    }

    /// The family of each of a table's columns.
    pub fn of_table(&self, table: &Table) -> &[Option<usize>] {
        self.families.get(&table.id).map_or(&[], Vec::as_slice)
    }

    pub fn of_column(&self, ColumnRef { table, column }: &ColumnRef) -> Option<usize> {
        *self.of_table(table).get(*column)?
    }

    /// The column that a key finally refers to. Keys with a telling name, such as `tenant_id`, go by that name
    /// alone, since there may be no table of tenants.
    fn family_name(&self, table: &Table, column: usize) -> Option<String> {
        let start = (table.name.clone(), table.columns[column].name.clone());
        let parent = |(table, column): &(String, String)| {
            self.links.iter().filter(|link| link.child == *table && link.parent != *table).find_map(|link| {
                let part = link.child_columns.iter().position(|name| name == column)?;
                Some((link.parent.clone(), link.parent_columns.get(part)?.clone()))
            })
        };
        // Relationships may form a cycle.
        let origin = std::iter::successors(Some(start.clone()), parent).take(self.links.len() + 1).last()?;
        let is_referred_to =
            |link: &Relationship| link.parent == origin.0 && link.parent_columns.contains(&origin.1);
        let keys = || table.unique_keys.iter().map(|key| &key.columns);
        let is_linked = origin != start || self.links.iter().any(is_referred_to);
        let leads_a_key = keys().any(|key| key.len() > 1 && key[0] == column);
        if origin.1.ends_with("_id") || (!is_linked && leads_a_key && origin.1 != "id") {
            Some(origin.1)
        } else {
            (is_linked || keys().any(|key| key.contains(&column)))
                .then(|| format!("{}.{}", origin.0, origin.1))
        }
    }

    /// Whether a new row needs a new value here.
    pub fn must_be_new(&self, ColumnRef { table, column }: &ColumnRef) -> bool {
        table.enforced_keys().any(|key| self.new_part(table, &key.indexed_columns()) == Some(*column))
    }

    /// The last column of a unique key that refers to nothing, or else its last.
    pub fn new_part(&self, table: &Table, key: &[usize]) -> Option<usize> {
        let is_own = |at: &&usize| {
            !self.links.iter().any(|link| {
                link.child == table.name && link.child_columns.contains(&table.columns[**at].name)
            })
        };
        key.iter().rfind(is_own).or(key.last()).copied()
    }
}
