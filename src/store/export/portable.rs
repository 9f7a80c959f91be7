//! What carries over from one family of SQL to another, and the notes on what does not.

use super::Export;
use super::family::SqlFamily;
use super::parts::{PartItem, PartRole, TablePart};
use super::words::{first_word, name_at};
use crate::base::types::{DataType, Folding};
use crate::base::words::listed;
use crate::sql::{EditableSql, string_literal};
use crate::store::catalog::{ColumnDefault, Table, TableColumn};

/// The words, functions and signs that mean the same in all three families. Division does not.
const COMMON_WORDS: &str = "and between case else end in is like not null or then when";
const COMMON_FUNCTIONS: &str = "abs coalesce greatest least lower nullif trim upper";
const COMMON_SIGNS: &str = "( ) , + - * = <> < <= > >=";

/// One table on its way to a system of another family.
pub struct Crossing<'a> {
    pub table: &'a Table,
    pub from: SqlFamily,
    pub to: SqlFamily,
    /// The system's name, for the notes.
    pub system: &'static str,
    pub quote: fn(&str) -> String,
}

impl Crossing<'_> {
    fn subject(&self, column: &TableColumn) -> String {
        format!("{}.{}", self.table.name, column.name)
    }

    /// `text` in the other family, if it has only columns, plain values and the common operators.
    pub fn expression(&self, text: &str) -> Option<String> {
        let sql = EditableSql::new(text)?;
        let is_in = |list: &str, word: &str| list.split(' ').any(|known| known == word);
        let mut edits = Vec::new();
        for at in sql.all() {
            let token = sql.text(at..at + 1);
            let is_common = match name_at(&sql, at) {
                Some(_) if is_in(COMMON_WORDS, &token.to_lowercase()) => true,
                Some(name) if sql.sees(at + 1, "(") => is_in(COMMON_FUNCTIONS, &name),
                Some(name) => {
                    let column =
                        self.table.columns.iter().find(|own| own.name.eq_ignore_ascii_case(&name))?;
                    edits.push((at..at + 1, (self.quote)(&column.name)));
                    // Only in PostgreSQL is a truth value no number.
                    column.ty != DataType::Boolean
                }
                None if token.starts_with('\'') => !token.contains('\\'),
                None => is_in(COMMON_SIGNS, token) || token.parse::<f64>().is_ok(),
            };
            if !is_common {
                return None;
            }
        }
        Some(sql.edited(edits).unwrap_or_else(|| text.to_owned()))
    }

    /// What follows DEFAULT, if the column has a default that carries over. `now` is the clock's spelling.
    pub fn default(&self, script: &mut Export, column: &TableColumn, now: &str) -> Option<String> {
        let (text, literal) = match (&column.default, &column.skipped_default) {
            (Some(ColumnDefault::Expression(expr)), _) => (expr.to_string(), string_literal(expr)),
            (None, Some(skipped)) => (skipped.clone(), None),
            _ => return None,
        };
        let lower = text.to_lowercase();
        let is_structure = matches!(column.ty, DataType::Array(_) | DataType::Bytea | DataType::Opaque(_));
        let value = match (literal, first_word(&lower).as_str()) {
            (_, "null") => return None,
            _ if column.default.is_none() || is_structure => None,
            // Such as 'now', 'infinity' and MySQL's zero date.
            (Some(literal), _)
                if column.ty.is_moment()
                    && (!literal.starts_with(|c: char| c.is_ascii_digit()) || is_zero_date(literal)) =>
            {
                None
            }
            (Some(literal), _) if column.ty.is_number() && !is_number_for(column, literal) => None,
            (Some(literal), _) if !literal.contains('\\') && column.ty != DataType::Boolean => {
                Some(format!("'{}'", literal.replace('\'', "''")))
            }
            (_, "now" | "current_timestamp" | "localtimestamp")
                if column.ty.is_timestamp() && !lower.contains(' ') =>
            {
                Some(now.to_owned())
            }
            (_, "current_date") if self.to != SqlFamily::MySql && lower == "current_date" => {
                Some(text.clone())
            }
            (_, "true" | "false") if self.to == SqlFamily::Postgres && column.ty == DataType::Boolean => {
                Some(lower)
            }
            (_, truth @ ("true" | "false")) => Some(u8::from(truth == "true").to_string()),
            // To MySQL a number may be a date, or the place of an enum's label.
            _ if column.ty.is_moment() || matches!(column.ty, DataType::Enum(_) | DataType::Time) => None,
            _ => text.parse::<f64>().is_ok().then(|| text.clone()),
        };
        if value.is_none() {
            let note = format!("its default {text} has no counterpart in {}, and is left out", self.system);
            script.note(&self.subject(column), &note);
        }
        value
    }

    /// The expression of a generated column, if it is one and that carries over.
    pub fn generated(&self, script: &mut Export, column: &TableColumn) -> Option<String> {
        let Some(ColumnDefault::Generated(expr)) = &column.default else { return None };
        let carried = self.expression(&expr.to_string()).filter(|_| self.to != SqlFamily::Teradata);
        if carried.is_none() {
            let note =
                format!("it is computed as {expr} in {}, and is a plain column here", self.from.name());
            script.note(&self.subject(column), &note);
        }
        carried
    }

    pub fn note_type(&self, script: &mut Export, column: &TableColumn, new: &str) {
        let written = column
            .attributes
            .written_type
            .as_ref()
            .map_or_else(|| column.ty.to_string(), |own| own.text.clone());
        script.note(&self.subject(column), &format!("{written} is written as {new}"));
    }

    /// Names a column's clauses, apart from those that `is_kept` picks.
    pub fn note_clauses(&self, script: &mut Export, column: &TableColumn, is_kept: impl Fn(&str) -> bool) {
        let attributes = &column.attributes;
        let mut lost: Vec<_> = attributes.options.iter().chain(&attributes.storage).cloned().collect();
        lost.extend(column.on_update.iter().map(|value| format!("ON UPDATE {value}")));
        lost.extend(attributes.format.iter().map(|format| format!("FORMAT '{format}'")));
        lost.extend(attributes.title.iter().map(|title| format!("TITLE '{title}'")));
        lost.extend(attributes.uppercase.then(|| "UPPERCASE".to_owned()));
        lost.retain(|clause| !is_kept(clause));
        self.note_lacking(script, &self.subject(column), &lost);
    }

    /// The same for the table's own.
    pub fn note_table_clauses(&self, script: &mut Export, is_kept: impl Fn(&str) -> bool) {
        let attributes = &self.table.attributes;
        let mut lost: Vec<_> = attributes.options.iter().chain(&attributes.storage).cloned().collect();
        lost.extend(attributes.is_unlogged.then(|| "UNLOGGED".to_owned()));
        lost.extend(attributes.is_temporary.then(|| "TEMPORARY".to_owned()));
        lost.extend(
            attributes
                .empties_on_commit
                .filter(|&empties| empties)
                .map(|_| "ON COMMIT DELETE ROWS".to_owned()),
        );
        lost.retain(|clause| !is_kept(clause));
        self.note_lacking(script, &self.table.name, &lost);
    }

    fn note_lacking(&self, script: &mut Export, subject: &str, clauses: &[String]) {
        if !clauses.is_empty() {
            script.note(subject, &format!("for {} it is written without {}", self.system, listed(clauses)));
        }
    }

    /// The columns whose values are equal if they differ only in case.
    pub fn columns_ignoring_case(&self) -> Vec<String> {
        let ignores_case = |column: &&TableColumn| match column.ty.collation() {
            Some(collation) => collation.folding != Folding::Exact,
            None => column.ty.is_text() && self.from == SqlFamily::MySql && !column.binary_collation,
        };
        self.table.columns.iter().filter(ignores_case).map(|column| column.name.clone()).collect()
    }

    /// What is left of a key, an index or a check: plain columns, or a common condition.
    pub fn part(&self, script: &mut Export, part: &TablePart) -> Option<TablePart> {
        let mut note = |text: String| script.note(&self.table.name, &format!("{} {text}", part.describe()));
        let mut plain = TablePart {
            method: None,
            included: String::new(),
            options: String::new(),
            predicate: String::new(),
            nulls_not_distinct: part.nulls_not_distinct && self.to != SqlFamily::MySql,
            ..part.clone()
        };
        let method = part.method.as_deref().filter(|method| !["btree", "hash"].contains(method));
        let obstacle = match (part.role, method, part.columns()) {
            (PartRole::Check, ..) => match self.expression(&part.item_list()) {
                // MySQL takes no CASE for a condition.
                Some(sql)
                    if !part.options.to_lowercase().contains("not enforced")
                        && first_word(&sql) != "case" =>
                {
                    plain.items = vec![PartItem { sql, column: None, details: String::new() }];
                    return Some(plain);
                }
                _ => format!("is written in {}'s dialect, as {}", self.from.name(), part.item_list()),
            },
            (PartRole::Exclusion, ..) => format!("has no counterpart in {}", self.system),
            (_, Some(method), _) => {
                format!("is a {} index, which {} lacks", method.to_uppercase(), self.system)
            }
            (_, _, None) => format!("has an expression in {}'s dialect", self.from.name()),
            (_, _, Some(columns)) => {
                plain.items = columns.iter().map(|&at| PartItem::of_column(self.table, at)).collect();
                let details = part.items.iter().filter(|item| !item.details.is_empty());
                let mut lost: Vec<_> = details.map(|item| item.sql.clone()).collect();
                lost.extend([&part.included, &part.options, &part.predicate].into_iter().cloned());
                lost.extend(
                    (part.nulls_not_distinct != plain.nulls_not_distinct)
                        .then(|| "NULLS NOT DISTINCT".into()),
                );
                lost.retain(|clause| !clause.is_empty());
                // Without its predicate it would refuse rows that are allowed.
                if part.forbids_duplicates() && !part.predicate.is_empty() {
                    plain.role = PartRole::Index { unique: false };
                    note(format!(
                        "holds only {}, which {} cannot say, so it is a plain index and enforces nothing",
                        part.predicate, self.system
                    ));
                } else if !lost.is_empty() {
                    note(format!("is written with plain columns only, without {}", listed(&lost)));
                }
                return Some(plain);
            }
        };
        note(format!("{obstacle}, so it is left out"));
        None
    }

    /// For a system that has no INHERITS, or cannot use it here.
    pub fn note_inheritance(&self, script: &mut Export) {
        for parent in &self.table.inherits {
            let text = format!("it inherits from {parent} here, but is written as a table of its own");
            script.note(&self.table.name, &text);
        }
    }
}

/// MySQL also takes `'1.0'` and `''` for an integer.
fn is_number_for(column: &TableColumn, literal: &str) -> bool {
    if column.ty.is_integer() {
        literal.trim().parse::<i128>().is_ok()
    } else {
        literal.trim().parse::<f64>().is_ok()
    }
}

/// Whether the year, the month or the day is zero, which only MySQL allows.
pub fn is_zero_date(text: &str) -> bool {
    let date = text.split(' ').next().unwrap_or_default();
    date.split('-').take(3).any(|part| part.parse::<u64>() == Ok(0))
}
