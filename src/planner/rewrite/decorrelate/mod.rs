//! Decorrelation: turns a dependent join, whose right side reads the left, into ordinary joins.
//!
//! ```text
//! SELECT id, (SELECT sum(n) FROM b WHERE b.k = a.id) FROM a
//!
//! Single Join                         Left Join: b.k = a.id
//!   Scan a                              Scan a
//!   Aggregate: sum(b.n)         →       Aggregate: sum(b.n) by b.k
//!     Filter: b.k = a.id                  Scan b
//!       Scan b
//! ```
//!
//! As written, the subquery runs once for each outer row, and each run would visit every shard. Afterwards it runs
//! once for all of them. [`peel`] moves the subquery's top operators above the join or into its condition.
//! What is left goes to [`lift`], which can deal with any operator.

mod caution;
mod copies;
mod domain;
mod guards;
mod lift;
mod peel;
mod postpone;
mod unique;

use super::RuleContext;
use crate::base::error::Result;
use crate::base::expr::Expr;
use crate::planner::logical::{JoinKind, Plan};
use copies::Copies;
use guards::Guards;
use peel::Peeler;
use std::mem::take;

pub fn decorrelate(plan: &mut Plan, context: &RuleContext) -> Result<()> {
    postpone::postpone_risky_subqueries(plan, context.is_cautious);
    if !context.is_cautious {
        return decorrelate_below(plan, &[], context, &Copies::default());
    }
    caution::guard_by_later_use(plan, context.output);
    // Guards add to the outer query, which each later subquery may have to copy.
    let correlated = plan.clone();
    decorrelate_below(plan, &[], context, &Copies::default()).or_else(|_| {
        *plan = correlated;
        decorrelate_below(plan, &[], context, &Copies::for_slight_guards())
    })
}

/// Works from the leaves up. A row of `plan` that fails one of `later_filters` is going to be dropped.
fn decorrelate_below(
    plan: &mut Plan,
    later_filters: &[&Expr],
    context: &RuleContext,
    copies: &Copies,
) -> Result<()> {
    context.evaluation.runtime.check_without_pausing()?;
    match plan {
        Plan::Filter { input, predicates } => {
            let all: Vec<_> = predicates.iter().chain(later_filters.iter().copied()).collect();
            decorrelate_below(input, &all, context, copies)
        }
        Plan::Project { input, .. } | Plan::Sort { input, .. } => {
            decorrelate_below(input, later_filters, context, copies)
        }
        Plan::Join { kind, left, right, condition } => {
            decorrelate_below(
                left,
                if *kind == JoinKind::Full { &[] } else { later_filters },
                context,
                copies,
            )?;
            decorrelate_below(right, &[], context, copies)?;
            let guards = Guards::of(kind, left, right, condition, later_filters);
            // A scalar subquery's condition only says which rows need its value. With one row, all can have it.
            if *kind == JoinKind::Single && right.has_exactly_one_row() {
                condition.clear();
            }
            let peeler = Peeler { fields: context.fields, copies, guards, is_cautious: context.is_cautious };
            *plan = peeler.join(kind.clone(), left.take(), right.take(), take(condition))?;
            Ok(())
        }
        _ => {
            plan.inputs_mut().into_iter().try_for_each(|input| decorrelate_below(input, &[], context, copies))
        }
    }
}
