//! Keeps a view's text true after its tables have changed.

use super::{KeptStatement, WrittenSchema};
use crate::base::types::DataType;
use crate::sql::{EditableSql, quote_identifier, split_name};
use crate::store::catalog::{SourceColumn, Table, TableColumn, ViewSource};
use crate::store::export::words::{has_phrase, name_at, names_in};

/// A primary key that has gained columns, or is gone.
pub struct KeyWidening {
    table: String,
    old: Vec<String>,
    /// With no key left, these are all the columns, of which a view needs those that it reads.
    added: Vec<String>,
    is_gone: bool,
}

pub const WIDER_GROUPS: &str = "it groups by a primary key that changes, so its GROUP BY has more columns";

impl KeyWidening {
    /// The primary key gains `column`, which the table may have yet to be given.
    pub fn gaining(table: &Table, column: &str) -> Self {
        let old = table.column_names(&table.primary_key);
        Self { table: table.name.clone(), old, added: vec![column.into()], is_gone: false }
    }

    /// `new` has the columns of the key that `table` is left with.
    pub fn between(table: &Table, old: &[String], new: &[usize]) -> Option<Self> {
        let can_be_grouped = |&at: &usize| table.columns[at].ty != DataType::Json;
        let all: Vec<_> = (0..table.columns.len()).filter(can_be_grouped).collect();
        let mut added = table.column_names(if new.is_empty() { &all } else { new });
        added.retain(|column| !old.contains(column));
        let widening = Self { table: table.name.clone(), old: old.to_vec(), added, is_gone: new.is_empty() };
        (!old.is_empty() && !widening.added.is_empty()).then_some(widening)
    }
}

/// Whether the query has `alias.column` or `alias.*`, or the column's name alone.
fn reads(sql: &EditableSql, alias: &str, column: &str) -> bool {
    (2..sql.all().end).any(|at| {
        let is_named = name_at(sql, at).is_some_and(|name| name == column);
        match sql.sees(at - 1, ".") {
            true => (is_named || sql.sees(at, "*")) && name_at(sql, at - 2).is_some_and(|own| own == alias),
            false => is_named && !sql.sees(at - 1, "as"),
        }
    })
}

/// In PostgreSQL a query that groups by a primary key may read the table's other columns. Once the key is wider, so
/// must its GROUP BY be, which leaves the groups as they were. `None` if no GROUP BY has such a key.
pub fn with_wider_groups(view: &str, widenings: &[KeyWidening]) -> Option<String> {
    const ENDS: [&str; 12] = [
        ")",
        "having",
        "window",
        "order",
        "limit",
        "offset",
        "fetch",
        "on",
        "union",
        "intersect",
        "except",
        "with",
    ];
    let sql = EditableSql::new(view)?;
    let mut edits = Vec::new();
    for start in sql.all().filter(|&at| sql.sees(at, "group by")).map(|at| at + 2) {
        let mut end = start;
        while end < sql.all().end && !ENDS.iter().any(|word| sql.sees(end, word)) {
            end = sql.inside(end).map_or(end, |inner| inner.end) + 1;
        }
        // Each item that is a column, with what stands before its dot.
        let column = |item: std::ops::Range<usize>| match item.len() {
            1 => Some((None, name_at(&sql, item.start)?)),
            3 if sql.sees(item.start, "_ . _") => {
                Some((name_at(&sql, item.start), name_at(&sql, item.start + 2)?))
            }
            _ => None,
        };
        let grouped: Vec<_> = sql.split(start..end, ",").into_iter().filter_map(column).collect();
        let mut more = String::new();
        for widening in widenings {
            for alias in aliases(&sql, start, split_name(&widening.table).1) {
                let has = |name: &String| {
                    grouped
                        .iter()
                        .any(|(own, column)| column == name && own.as_ref().is_none_or(|own| *own == alias))
                };
                let lacking = widening.added.iter().filter(|name| widening.old.iter().all(has) && !has(name));
                let lacking = lacking.filter(|name| !widening.is_gone || reads(&sql, &alias, name));
                more.extend(
                    lacking.map(|name| format!(", {}.{}", quote_identifier(&alias), quote_identifier(name))),
                );
            }
        }
        if !more.is_empty() {
            edits.push((end - 1..end, format!("{}{more}", sql.text(end - 1..end))));
        }
    }
    edits.sort_by_key(|(range, _)| range.start);
    sql.edited(edits)
}

/// A CREATE VIEW with `names` as the list after the view's name.
fn with_column_names(view: &str, names: &[String]) -> Option<String> {
    let sql = EditableSql::new(view)?;
    let after = (0..sql.all().end).find(|&at| ["(", "with", "as"].iter().any(|word| sql.sees(at, word)))?;
    let list = format!("({})", Vec::from_iter(names.iter().map(|name| quote_identifier(name))).join(", "));
    sql.edited([match sql.inside(after) {
        Some(old) => (after..old.end + 1, list),
        None => (after..after + 1, format!("{list} {}", sql.text(after..after + 1))),
    }])
}

/// What `table` is called in the FROM of the query that has a GROUP BY at `group`.
fn aliases(sql: &EditableSql, group: usize, table: &str) -> Vec<String> {
    const NO_ALIAS: [&str; 10] =
        ["cross", "full", "group", "inner", "join", "left", "on", "right", "using", "where"];
    let is_own_from = |&at: &usize| {
        sql.sees(at, "from")
            && sql.find(at..group, "group by") == Some(group - 2)
            && !sql.sees(at - 1, "distinct")
    };
    let (mut at, mut found) = ((1..group).rev().find(is_own_from).unwrap_or(group), Vec::new());
    while at < group {
        if let Some(subquery) = sql.inside(at).filter(|_| sql.sees(at + 1, "select")) {
            at = subquery.end;
        } else if name_at(sql, at).is_some_and(|name| name == table) && !sql.sees(at + 1, ".") {
            let alias = name_at(sql, at + 1 + usize::from(sql.sees(at + 1, "as")));
            found.push(
                alias.filter(|word| !NO_ALIAS.contains(&word.as_str())).unwrap_or_else(|| table.to_owned()),
            );
        }
        at += 1;
    }
    found.dedup();
    found
}

impl WrittenSchema<'_> {
    /// Leaves each view with its last definition only, after all that this reads. Dumps define a stand-in first where
    /// a view needs something later, and Citus will not let a real one replace that.
    fn order_views(&mut self) {
        let mut ordered: Vec<KeptStatement> = Vec::new();
        for kept in std::mem::take(&mut self.statements) {
            match ordered
                .iter_mut()
                .find(|earlier| kept.is_view() && earlier.is_view() && earlier.name == kept.name)
            {
                Some(earlier) => *earlier = kept,
                None => ordered.push(kept),
            }
        }
        let (catalog, mut at) = (&self.database.catalog, 0);
        while at < ordered.len() {
            let sources = catalog
                .view(&ordered[at].name)
                .filter(|_| ordered[at].is_view())
                .map_or(&[][..], |view| &view.sources);
            let is_read = |other: &KeptStatement| {
                other.is_view() && sources.iter().any(|source| source.relation == other.name)
            };
            // No view reads itself, even by way of others, so this ends.
            match ordered[at + 1..].iter().rposition(is_read) {
                Some(ahead) => ordered[at..=at + 1 + ahead].rotate_left(1),
                None => at += 1,
            }
        }
        self.statements = ordered;
    }

    pub(super) fn follow_changes_in_views(&mut self) {
        self.order_views();
        let catalog = &self.database.catalog;
        let mut widenings = Vec::new();
        for table in catalog.tables() {
            let first = self.primary_keys.get(&table.name).and_then(|keys| keys.first());
            widenings.extend(first.and_then(|first| KeyWidening::between(table, first, &table.primary_key)));
        }
        let mut outdated = Vec::new();
        for kept in self.statements.iter_mut().filter(|kept| kept.is_view()) {
            if let Some(view) = catalog.view(&kept.name).filter(|_| kept.has_renamed_columns)
                && let Some(named) = with_column_names(&kept.sql, &view.column_names)
            {
                kept.sql = named;
            }
            if let Some(wider) = with_wider_groups(&kept.sql, &widenings) {
                kept.sql = wider;
                self.remarks.note(&kept.describe(), WIDER_GROUPS);
            }
            let names = names_in(&kept.sql);
            let is_renamed = |column: &&SourceColumn| {
                column.present_name.as_ref().is_some_and(|name| *name != column.name)
                    && names.contains(&column.name)
            };
            let sources = catalog.view(&kept.name).into_iter().flat_map(|view| &view.sources);
            let has_grown = |source: &&ViewSource| {
                let is_new = |column: &TableColumn| {
                    source.columns.iter().all(|old| old.present_name.as_ref() != Some(&column.name))
                };
                catalog.table(&source.relation).is_ok_and(|table| table.columns.iter().any(is_new))
            };
            if let Some(source) = sources.clone().find(has_grown)
                && ["select *", "distinct *", ", *", ". *"].iter().any(|star| has_phrase(&kept.sql, star))
            {
                let text =
                    format!("its * may now give the columns that {} has gained since", source.relation);
                self.remarks.note(&kept.describe(), &text);
            }
            let renamed = sources
                .clone()
                .flat_map(|source| &source.columns)
                .find(is_renamed)
                .map(|column| &column.name);
            let lost = sources.map(|source| &source.relation).find(|relation| outdated.contains(*relation));
            if let Some(cause) = renamed.or(lost) {
                self.remarks.note(
                    &kept.describe(),
                    &format!(
                        "its text reads {cause}, which is no longer there by that name, so it is left out"
                    ),
                );
                outdated.push(kept.name.clone());
            }
        }
        self.statements
            .retain(|kept| kept.relation.as_ref().is_none_or(|relation| !outdated.contains(relation)));
    }
}
