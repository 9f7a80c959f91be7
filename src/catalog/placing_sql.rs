//! A placement as a statement.

use super::Table;
use crate::sql::quote_table;

impl Table {
    /// The ALTER TABLE that places a table of this name as this one is.
    pub fn placing_statement(&self) -> String {
        let clause = self.placement_clause();
        let verb = match clause.split(' ').next() {
            Some("DISTRIBUTED") => "SET ",
            Some("PRIMARY" | "NO") => "MODIFY ",
            _ => "",
        };
        format!("ALTER TABLE {} {verb}{clause}", quote_table(&self.name))
    }
}
