//! Keeps count of what decorrelation copies. A copy of the outer query holds the earlier copies, so they can multiply.

use crate::base::error::{Error, Result};
use crate::base::expr::{Field, FieldFactory};
use crate::base::limits::MAX_EXPANSION;
use crate::planner::logical::Plan;
use std::cell::Cell;

/// Past this size, the outer query is not copied merely to keep a subquery from failing. A chain of such subqueries,
/// each of which reads the last one's value, would otherwise be refused as too large.
const MAX_GUARDING_SOURCE: usize = 1000;
/// Nor is it if all copies together would pass this size,
const MAX_GUARDING_TOTAL: usize = 20_000;
/// unless its own come to no more than this.
const SLIGHT_GUARD: usize = 100;

pub struct Copies {
    size: Cell<usize>,
    max_guarding_total: usize,
}

impl Default for Copies {
    fn default() -> Self {
        Self { size: Cell::new(0), max_guarding_total: MAX_GUARDING_TOTAL }
    }
}

impl Copies {
    pub fn for_slight_guards() -> Self {
        Self { size: Cell::new(0), max_guarding_total: 0 }
    }

    /// A copy of `source`, and its names for `columns`.
    pub fn make(
        &self,
        source: &Plan,
        columns: &[Field],
        fields: &FieldFactory,
    ) -> Result<(Plan, Vec<Field>)> {
        self.size.update(|copied| copied + source.size());
        if self.size.get() > MAX_EXPANSION {
            return Err(Error::statement_too_complex(format!(
                "correlated subqueries expand beyond the limit of {MAX_EXPANSION} operators and terms"
            )));
        }
        let (copy, renaming) = source.copy(fields);
        Ok((copy, renaming.of_all(columns)))
    }

    /// Whether `source` may be copied for a subquery that would be right without it, but might fail.
    /// Each of the subquery's leaves may need a copy.
    pub fn can_guard(&self, subquery: &Plan, source: &Plan) -> bool {
        let size = source.size();
        let cost = size.saturating_mul(leaves(subquery));
        size <= MAX_GUARDING_SOURCE
            && (cost <= SLIGHT_GUARD || self.size.get() + cost <= self.max_guarding_total)
    }
}

fn leaves(plan: &Plan) -> usize {
    plan.inputs().into_iter().map(leaves).sum::<usize>().max(1)
}
