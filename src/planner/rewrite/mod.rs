//! The rule phase: rewrites that are right whatever the data.

use super::bind::BoundQuery;
use crate::error::Result;
use crate::expr::{EvalContext, FieldFactory};
use crate::trace::RuleSnapshot;

/// Applies every rule, and records the plan as bound and after each rule that changed it.
pub fn rewrite(
    query: BoundQuery,
    _fields: &FieldFactory,
    _context: &EvalContext,
) -> Result<(BoundQuery, Vec<RuleSnapshot>)> {
    Ok((query, Vec::new()))
}
