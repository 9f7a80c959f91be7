//! Writes whose drawn values repeat, and so sooner or later break a key. pgbench gives a client up at its first error.

use crate::lab::generate::checks::{columns_in, tokens};
use crate::lab::workload::analysis::Intent;
use crate::lab::workload::script::ScriptStatement;
use crate::sql::EditableSql;
use crate::store::catalog::{ColumnRef, Table};
use crate::store::export::parts::{PartRole, TablePart};
use crate::store::export::words::has_phrase;

/// The columns that a statement's drawn values go into.
#[derive(Default)]
pub struct DrawnColumns {
    /// Whether it draws any, within expressions too.
    pub is_any: bool,
    pub repeating: Vec<ColumnRef>,
    pub new: Vec<ColumnRef>,
}

impl DrawnColumns {
    /// Keeps `sql` from ending the run where it can, and returns a note if the statement may break a key.
    pub fn guard(&self, statement: &ScriptStatement, sql: &mut String, captures: bool) -> Option<String> {
        let (table, intent, key) = statement.analysis.uses.iter().find_map(|used| {
            let table = statement.analysis.tables.iter().find(|table| table.name == used.table)?;
            let key =
                TablePart::all_of(table).into_iter().find(|key| self.may_break(table, key, &used.intent))?;
            Some((table, &used.intent, key))
        })?;
        let risk = format!("repeats its drawn values, which may break {} of {}", key.describe(), table.name);
        // PostgreSQL refuses ON CONFLICT beside a deferrable key, and \gset needs the row.
        let is_deferrable = TablePart::all_of(table).iter().any(|part| {
            has_phrase(&part.options, "deferrable") && !has_phrase(&part.options, "not deferrable")
                || has_phrase(&part.options, "initially deferred")
        });
        match skipping_conflicts(sql).filter(|_| *intent == Intent::Insert && !captures && !is_deferrable) {
            Some(guarded) => {
                *sql = guarded;
                Some(format!(
                    "{risk}. Its INSERT got ON CONFLICT DO NOTHING, so a repeat adds no row and costs less than predicted. To measure real inserts, give it values of your own."
                ))
            }
            None => Some(format!("{risk}. pgbench then aborts the run, so give it values of your own.")),
        }
    }

    fn may_break(&self, table: &Table, key: &TablePart, intent: &Intent) -> bool {
        let is_among = |list: &[ColumnRef], column: usize| {
            list.iter().any(|drawn| (drawn.table.id, drawn.column) == (table.id, column))
        };
        let columns = columns_in(&tokens(&key.item_list()), table);
        let is_written = match intent {
            Intent::Insert => true,
            Intent::Update(names) => columns.iter().any(|&at| names.contains(&table.columns[at].name)),
            _ => false,
        };
        let repeats = match key.role {
            PartRole::Exclusion => {
                self.is_any && !key.equal_columns().iter().any(|&at| is_among(&self.new, at))
            }
            _ => key.forbids_duplicates() && columns.iter().all(|&at| is_among(&self.repeating, at)),
        };
        is_written && repeats
    }
}

fn skipping_conflicts(insert: &str) -> Option<String> {
    let sql = EditableSql::new(insert).filter(|sql| sql.sees(0, "insert into"))?;
    let end = sql.find(sql.all(), "returning").unwrap_or(sql.all().end);
    sql.edited([(end - 1..end, format!("{} ON CONFLICT DO NOTHING", sql.text(end - 1..end)))])
}
