//! A reference gains values as its parent gains rows, which the child's own sample cannot show.

use crate::store::catalog::{NamedTables, Table};
use crate::store::database::Database;

impl Database {
    /// For each column that refers to another table, by a foreign key or by its name, how many times as many values
    /// it would have at the declared sizes.
    pub fn growth_of_references(&self, table: &Table) -> Vec<Option<f64>> {
        let (named, own_growth) = (NamedTables::of(&self.catalog), self.growth_of(table));
        let growth = |position: usize| {
            let (origin, key) = self.origin_of(table, position);
            let parent = match table.foreign_keys.iter().find(|key| key.columns == [position]) {
                Some(key) => self.catalog.find_table(&key.parent)?,
                None if origin.id != table.id && origin.primary_key == [key] => origin,
                None => named.key_named_by(table, position)?.0,
            };
            (parent.id != table.id).then(|| self.growth_of(parent).min(own_growth))
        };
        (0..table.columns.len()).map(growth).collect()
    }

    /// The same for a column that ends a composite primary key, or refers to one that does, as an order's number
    /// within its warehouse. It gains the values that the earlier parts do not. Any other column gets 1.
    pub fn growth_of_last_part(&self, table: &Table, position: usize) -> f64 {
        let (origin, key) = self.origin_of(table, position);
        let [earlier @ .., last] = &origin.primary_key[..] else { return 1.0 };
        if *last != key || earlier.is_empty() || origin.columns[key].ty.is_moment() {
            return 1.0;
        }
        let owner = origin.foreign_keys.iter().find(|key| key.columns == earlier);
        let of_earlier = match owner.and_then(|key| self.catalog.find_table(&key.parent)) {
            Some(owner) => self.growth_of(owner),
            None => {
                let growths = self.growth_of_references(origin);
                earlier.iter().filter_map(|&part| growths[part]).product()
            }
        };
        (self.growth_of(origin) / of_earlier).clamp(1.0, self.growth_of(table))
    }

    /// The table and the column at which a column's foreign keys end.
    fn origin_of<'a>(&'a self, table: &'a Table, position: usize) -> (&'a Table, usize) {
        /// Foreign keys may go round in a circle.
        const LONGEST_CHAIN: usize = 16;
        let referenced = |&(table, position): &(&'a Table, usize)| {
            table.foreign_keys.iter().find_map(|key| {
                let part = key.columns.iter().position(|&column| column == position)?;
                let parent: &Table = self.catalog.find_table(&key.parent).filter(|it| it.id != table.id)?;
                Some((parent, *key.referenced_columns(parent).ok()?.get(part)?))
            })
        };
        let chain = std::iter::successors(Some((table, position)), referenced);
        chain.take(LONGEST_CHAIN).last().unwrap_or((table, position))
    }
}
