//! Reads the terms of a statement's conditions that equate a column with something.

use super::scopes::{ColumnMention, StatementScopes};
use std::ops::Range;

/// A term of a condition that starts with a column.
pub struct ReadTerm {
    pub left: ColumnMention,
    pub right: TermSide,
    /// Its last token.
    pub last: usize,
    /// The ON or WHERE that it is in.
    pub condition: usize,
}

pub enum TermSide {
    Column(ColumnMention),
    Values(Vec<usize>),
    /// `= ANY ($1)`.
    Array(usize),
    /// `IN (SELECT column …)`.
    Subquery(ColumnMention),
    /// A column of a CTE or of a subquery in FROM.
    Derived,
}

impl ReadTerm {
    /// The two columns of a join.
    pub fn sides(&self) -> Option<[&ColumnMention; 2]> {
        if let TermSide::Column(other) = &self.right { Some([&self.left, other]) } else { None }
    }
}

impl StatementScopes<'_> {
    /// Those that have to hold.
    pub fn terms(&self) -> Vec<ReadTerm> {
        let starts = self.sql.all().filter(|&at| self.follows(at, &["on", "where", "and", "("]));
        let whole = |start: usize| {
            let (left, right, end) = self.term_at(start)?;
            Some(ReadTerm { left, right, last: end - 1, condition: self.condition_of(start..end)? })
        };
        starts.filter_map(whole).collect()
    }

    /// The end of the placeholder or literal at `at`, with its cast.
    pub fn value_end(&self, at: usize) -> Option<usize> {
        let is_value = self.token(at).starts_with(|c: char| c.is_ascii_digit() || "$'".contains(c));
        is_value.then(|| at + if self.sql.sees(at + 1, ":: _") { 3 } else { 1 })
    }

    pub fn lone_value(&self, tokens: &Range<usize>) -> Option<usize> {
        (self.value_end(tokens.start) == Some(tokens.end)).then_some(tokens.start)
    }

    /// With the end of its tokens.
    fn term_at(&self, start: usize) -> Option<(ColumnMention, TermSide, usize)> {
        if let Some(sign) = self.value_end(start).filter(|&end| self.sql.sees(end, "=")) {
            let left = self.column_at(sign + 1)?;
            let end = left.tokens.end;
            return Some((left, TermSide::Values(vec![start]), end));
        }
        if self.is_derived(start) && self.sql.sees(start + 3, "=") {
            let left = self.column_at(start + 4)?;
            let end = left.tokens.end;
            return Some((left, TermSide::Derived, end));
        }
        let left = self.column_at(start)?;
        let (sign, operand) = (left.tokens.end, left.tokens.end + 1);
        let (right, end) = if self.is_any(sign, &["in", "="]) && self.sql.sees(operand, "( select") {
            let inner = self.column_at(operand + 2 + usize::from(self.sql.sees(operand + 2, "distinct")))?;
            (TermSide::Subquery(inner), self.sql.inside(operand)?.end + 1)
        } else if self.sql.sees(sign, "in (") {
            let list = self.sql.inside(operand)?;
            let values = self.sql.split(list.clone(), ",").into_iter().map(|item| self.lone_value(&item));
            (TermSide::Values(values.collect::<Option<_>>()?), list.end + 1)
        } else if self.sql.sees(sign, "= any (") {
            let array = self.sql.inside(operand + 1).filter(|array| {
                self.token(array.start).starts_with('$')
                    && (array.len() == 1 || self.sql.sees(array.start + 1, "::"))
            })?;
            (TermSide::Array(array.start), array.end + 1)
        } else if !self.sql.sees(sign, "=") {
            return None;
        } else if let Some(end) = self.value_end(operand) {
            (TermSide::Values(vec![operand]), end)
        } else if self.is_derived(operand) {
            (TermSide::Derived, operand + 3)
        } else {
            let other = self.column_at(operand)?;
            let end = other.tokens.end;
            (TermSide::Column(other), end)
        };
        Some((left, right, end))
    }
}
