//! A table's keys, indexes and checks in one form, with all that their text says.

use super::words::{name_at, normalized, spaced};
use crate::sql::{EditableSql, quote_identifier};
use crate::store::catalog::{PartKind, Table, WrittenPart};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartRole {
    PrimaryKey,
    /// A constraint, where a unique index is none.
    Unique,
    Index {
        unique: bool,
    },
    Exclusion,
    Check,
}

/// Its texts have PostgreSQL's quotes, whichever family they are of.
#[derive(Clone, Debug)]
pub struct TablePart {
    pub name: String,
    pub role: PartRole,
    /// In lower case, such as `gin` or `fulltext`.
    pub method: Option<String>,
    /// What its parentheses list. A check has one item, its condition.
    pub items: Vec<PartItem>,
    /// `INCLUDE (…)`, or nothing.
    pub included: String,
    pub nulls_not_distinct: bool,
    /// Such as `WITH (fillfactor = 70)`, `DEFERRABLE` or `COMMENT '…'`.
    pub options: String,
    /// `WHERE …`, or nothing.
    pub predicate: String,
    pub not_valid: bool,
    /// Whether it has shards of its own.
    pub is_global: bool,
}

#[derive(Clone, Debug)]
pub struct PartItem {
    pub sql: String,
    /// `None` for an expression.
    pub column: Option<usize>,
    /// What follows the column, such as `DESC`, `(20)` or an operator class.
    pub details: String,
}

impl PartItem {
    pub fn of_column(table: &Table, column: usize) -> Self {
        Self {
            sql: quote_identifier(&table.columns[column].name),
            column: Some(column),
            details: String::new(),
        }
    }

    fn of_expression(sql: &str) -> Self {
        Self { sql: sql.to_owned(), column: None, details: String::new() }
    }

    fn read(table: &Table, sql: &EditableSql, item: Range<usize>) -> Self {
        let second = item.start + 1;
        let has_length = sql.sees(second, "(") && sql.text(second + 1..second + 2).parse::<u32>().is_ok();
        let is_column = item.len() == 1 || sql.sees(second, "_") || has_length;
        let column = name_at(sql, item.start).filter(|_| is_column).and_then(|name| {
            let ignoring_case = || table.columns.iter().position(|own| own.name.eq_ignore_ascii_case(&name));
            table.find_column(&name).or_else(ignoring_case)
        });
        let details = column.map_or("", |_| sql.text(second..item.end)).to_owned();
        Self { sql: sql.text(item).to_owned(), column, details }
    }
}

impl TablePart {
    fn new(name: &str, role: PartRole, items: Vec<PartItem>) -> Self {
        Self {
            name: name.to_owned(),
            role,
            method: None,
            items,
            included: String::new(),
            nulls_not_distinct: false,
            options: String::new(),
            predicate: String::new(),
            not_valid: false,
            is_global: false,
        }
    }

    pub fn on_columns(table: &Table, name: &str, role: PartRole, columns: &[usize]) -> Self {
        Self::new(name, role, columns.iter().map(|&at| PartItem::of_column(table, at)).collect())
    }

    /// All of a table's, the primary key first. Teradata's join indexes are not among them.
    pub fn all_of(table: &Table) -> Vec<Self> {
        let mut parts: Vec<_> =
            table.written.iter().filter_map(|written| Self::read(table, written)).collect();
        for known in Self::known_to_engine(table) {
            match parts.iter_mut().find(|part| part.name == known.name) {
                Some(part) => (part.not_valid, part.is_global) = (known.not_valid, known.is_global),
                None => parts.push(known),
            }
        }
        parts.sort_by_key(|part| part.role != PartRole::PrimaryKey);
        parts
    }

    fn known_to_engine(table: &Table) -> Vec<Self> {
        let on = |name: &str, role: PartRole, columns: &[usize]| Self::on_columns(table, name, role, columns);
        let keys = table.unique_keys.iter().map(|key| {
            let role =
                if table.primary_unique_key() == Some(key) { PartRole::PrimaryKey } else { PartRole::Unique };
            Self { nulls_not_distinct: key.nulls_not_distinct, ..on(&key.name, role, &key.columns) }
        });
        let indexes = table.indexes.iter().filter(|index| !index.columns.is_empty());
        let indexes = indexes.map(|index| on(&index.name, PartRole::Index { unique: false }, &index.columns));
        let global = table.global_indexes.iter().filter(|index| index.join_index.is_none()).map(|index| {
            let role = if index.unique { PartRole::Unique } else { PartRole::Index { unique: false } };
            let part = on(&index.table.name, role, &index.columns[..index.key_length]);
            Self { is_global: true, nulls_not_distinct: index.nulls_not_distinct, ..part }
        });
        let checks = table.checks.iter().map(|check| Self {
            not_valid: check.options.not_valid,
            ..Self::new(&check.name, PartRole::Check, vec![PartItem::of_expression(&check.expr.to_string())])
        });
        keys.chain(indexes).chain(global).chain(checks).collect()
    }

    pub fn read(table: &Table, written: &WrittenPart) -> Option<Self> {
        let sql = EditableSql::new(&written.sql)?;
        let role = match written.kind {
            PartKind::Trigger => return None,
            PartKind::Index { unique } => PartRole::Index { unique },
            PartKind::Exclusion => PartRole::Exclusion,
            PartKind::Constraint if sql.sees(0, "check") => PartRole::Check,
            PartKind::Constraint if sql.sees(0, "unique") => PartRole::Unique,
            PartKind::Constraint => PartRole::PrimaryKey,
        };
        let list = sql.inside(sql.find(sql.all(), "(")?)?;
        let items = match role {
            PartRole::Check => vec![PartItem::of_expression(sql.text(list.clone()))],
            _ => sql
                .split(list.clone(), ",")
                .into_iter()
                .map(|item| PartItem::read(table, &sql, item))
                .collect(),
        };
        let mut part = Self::new(&written.name, role, items);
        part.method = ["fulltext", "spatial", "columnar"]
            .into_iter()
            .find(|kind| sql.sees(0, kind) || sql.sees(0, "clustered") && sql.sees(1, kind))
            .map(str::to_owned);
        part.read_clauses(&sql, 0..list.start - 1);
        part.options = part.read_clauses(&sql, list.end + 1..sql.all().end);
        Some(part)
    }

    /// Takes the clauses that have a field of their own, and returns the rest.
    fn read_clauses(&mut self, sql: &EditableSql, range: Range<usize>) -> String {
        let (mut at, mut rest, mut unread) = (range.start, Vec::new(), range.start);
        while at < range.end {
            let length = if sql.sees(at, "where") {
                self.predicate = sql.text(at..range.end).to_owned();
                range.end - at
            } else if let Some(list) = sql.inside(at + 1).filter(|_| sql.sees(at, "include")) {
                self.included = sql.text(at..list.end + 1).to_owned();
                list.end + 1 - at
            } else if sql.sees(at, "using _") && !sql.sees(at, "using index") {
                self.method = name_at(sql, at + 1);
                2
            } else if sql.sees(at, "nulls not distinct") {
                self.nulls_not_distinct = true;
                3
            } else if sql.sees(at, "not valid") || sql.sees(at, "nulls distinct") {
                self.not_valid |= sql.sees(at, "not");
                2
            } else {
                at += 1;
                continue;
            };
            rest.push(sql.text(unread..at));
            at += length;
            unread = at;
        }
        spaced(rest.into_iter().chain([sql.text(unread..range.end)]))
    }

    pub fn forbids_duplicates(&self) -> bool {
        !matches!(self.role, PartRole::Check | PartRole::Index { unique: false })
    }

    /// The columns in which two rows have to be equal to clash.
    pub fn equal_columns(&self) -> Vec<usize> {
        let is_equal = |item: &&PartItem| self.role != PartRole::Exclusion || item.details.ends_with(" =");
        self.items.iter().filter(is_equal).filter_map(|item| item.column).collect()
    }

    /// Its columns, unless it has an expression.
    pub fn columns(&self) -> Option<Vec<usize>> {
        self.items.iter().map(|item| item.column).collect()
    }

    /// Whether a foreign key may lead to it, and names just these columns.
    pub fn is_key_on(&self, columns: &[usize]) -> bool {
        let is_key =
            self.forbids_duplicates() && self.role != PartRole::Exclusion && self.predicate.is_empty();
        is_key
            && self
                .columns()
                .is_some_and(|own| own.len() == columns.len() && own.iter().all(|at| columns.contains(at)))
    }

    pub fn item_list(&self) -> String {
        self.items.iter().map(|item| item.sql.as_str()).collect::<Vec<_>>().join(", ")
    }

    /// Such as "unique index by_email (lower(email))".
    pub fn describe(&self) -> String {
        let kind = match self.role {
            PartRole::PrimaryKey => "primary key",
            PartRole::Unique => "unique key",
            PartRole::Index { unique: true } => "unique index",
            PartRole::Index { unique: false } => "index",
            PartRole::Exclusion => "exclusion constraint",
            PartRole::Check => return format!("check {}", self.name),
        };
        format!("{kind} {} ({})", self.name, self.item_list())
    }

    /// Whether both do the same, whatever their names.
    pub fn means_same_as(&self, other: &Self) -> bool {
        let meaning = |part: &Self| {
            let role =
                if part.role == PartRole::Unique { PartRole::Index { unique: true } } else { part.role };
            let method = part.method.clone().filter(|method| method != "btree");
            let texts = [&part.item_list(), &part.included, &part.predicate].map(|text| normalized(text));
            (role, method, texts, part.nulls_not_distinct)
        };
        meaning(self) == meaning(other)
    }
}
