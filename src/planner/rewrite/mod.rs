//! The rule phase: rewrites that are right whatever the data.
//!
//! Each rule's file opens with a query and its plan before and after the rule. In those plans rows flow upward,
//! and an operator's inputs are indented below it.
//!
//! No rule repeats until nothing changes, and each that copies has a cap. So the phase always ends.

mod decorrelate;
mod equal_values;
mod equivalence;
mod flatten;
mod fold;
mod limit;
mod outer_join;
mod padding;
mod predicate;
mod projection;
mod prune;
mod reduction;
mod semi_join;

pub use fold::fold;
pub use outer_join::reduce_outer_joins;
pub use padding::pad_result;

use super::bind::BoundQuery;
use super::logical::Plan;
use crate::base::error::Result;
use crate::base::expr::{EvalContext, Expr, Field, FieldFactory};
use crate::trace::RuleSnapshot;

/// What a rule may need besides the plan.
struct RuleContext<'a> {
    /// The columns that the query returns.
    output: &'a [Field],
    fields: &'a FieldFactory,
    evaluation: &'a EvalContext,
    /// Whether to keep every call that can fail from the rows that the query rules out, at any cost.
    is_cautious: bool,
}

type RewriteRule = fn(&mut Plan, &RuleContext) -> Result<()>;

/// Each runs once, and leaves the plan in the shape that the next ones look for.
const RULES: [(&str, RewriteRule); 12] = [
    ("subquery flattening", flatten::flatten_subqueries),
    ("constant folding", fold::fold_constants),
    ("subqueries to semi joins", semi_join::replace_mark_joins),
    ("decorrelation", decorrelate::decorrelate),
    ("outer to inner join", outer_join::to_inner_joins),
    ("predicate pushdown", predicate::push_predicates_down),
    ("column pruning", prune::prune_columns),
    ("projection merging", projection::merge_projections),
    ("semi join pushdown", semi_join::push_semi_joins_down),
    ("semi join reduction", reduction::reduce_aggregates),
    ("key equivalence", equivalence::spread_restrictions),
    ("limit pushdown", limit::push_limits_down),
];

/// Applies every rule, and records the plan as bound and after each rule that changed it.
pub fn rewrite(
    mut query: BoundQuery,
    fields: &FieldFactory,
    evaluation: &EvalContext,
    is_cautious: bool,
) -> Result<(BoundQuery, Vec<RuleSnapshot>)> {
    let context = RuleContext { output: &query.fields(), fields, evaluation, is_cautious };
    let mut snapshots = vec![RuleSnapshot { rule: "as written".into(), plan: query.plan.lines() }];
    if is_cautious {
        query.plan.rewrite(&mut |plan| plan.exprs_mut().into_iter().for_each(Expr::make_partial));
    }
    for (name, rule) in RULES {
        evaluation.runtime.check_without_pausing()?;
        rule(&mut query.plan, &context)?;
        let plan = query.plan.lines();
        if snapshots.last().is_none_or(|last| last.plan != plan) {
            snapshots.push(RuleSnapshot { rule: name.into(), plan });
        }
    }
    Ok((query, snapshots))
}
