//! The key of a unique index that is partial or on expressions.

use crate::base::column::Batch;
use crate::base::error::Result;
use crate::base::expr::{EvalContext, Expr, Field, evaluate, select_rows};
use crate::sql::definition::IndexTerms;

#[derive(Clone, Debug)]
pub struct KeyFormula {
    pub written: IndexTerms,
    /// One for each column that it reads.
    pub fields: Vec<Field>,
    pub parts: Vec<Expr>,
    /// True of the rows that the index covers.
    pub predicate: Option<Expr>,
}

/// Renaming a column changes no key.
impl PartialEq for KeyFormula {
    fn eq(&self, other: &Self) -> bool {
        self.parts == other.parts && self.predicate == other.predicate
    }
}

impl KeyFormula {
    /// Those of `rows` that the index covers, and their keys. `rows` has the columns that it reads.
    pub fn keys(&self, rows: &Batch, context: &EvalContext) -> Result<(Vec<u32>, Batch)> {
        let covered = select_rows(self.predicate.as_slice(), &self.fields, rows, context)?;
        let rows = rows.filter(&covered);
        let parts = self.parts.iter().map(|part| evaluate(part, &self.fields, &rows, context));
        Ok((covered, Batch { columns: parts.collect::<Result<_>>()?, rows: rows.rows }))
    }

    /// The same for rows of a write, which has already failed if their keys cannot be computed. A formula reads no
    /// clock and draws no random number, so any context will do.
    pub fn checked_keys(&self, rows: &Batch) -> (Vec<u32>, Batch) {
        let none = || (Vec::new(), Batch::empty(self.parts.iter().map(|part| part.ty)));
        self.keys(rows, &EvalContext::apart(0)).unwrap_or_else(|_| none())
    }

    pub fn has_expression(&self) -> bool {
        self.plain_parts().count() < self.parts.len()
    }

    /// The places among `fields` of the columns that are parts of the key as they stand.
    pub fn plain_parts(&self) -> impl Iterator<Item = usize> {
        let columns = self.parts.iter().filter_map(|part| part.without_widening().as_column());
        columns.filter_map(|column| self.fields.iter().position(|field| field == column))
    }
}
