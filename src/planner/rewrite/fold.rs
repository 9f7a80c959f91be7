//! Constant folding: computes what does not depend on rows, and simplifies logic.
//!
//! ```text
//! SELECT * FROM a WHERE NOT (id <> 2 + 5 OR false)
//!
//! Filter: NOT (a.id <> 2 + 5 OR false)    →    Filter: a.id = 7
//!   Scan a                                       Scan a
//! ```
//!
//! The plain equality that results is what shard pruning looks for.

use super::RuleContext;
use crate::base::error::Result;
use crate::base::expr::{EvalContext, Expr, ExprKind, Function, evaluate_constant};
use crate::base::types::Value;
use crate::planner::logical::{Plan, disjunction, is_null, negation};
use std::mem::take;

/// Longer text stays a call, since plans are copied, cached and shown.
const MAX_FOLDED_BYTES: usize = 4096;

pub fn fold_constants(plan: &mut Plan, context: &RuleContext) -> Result<()> {
    plan.rewrite(&mut |plan| match plan {
        Plan::Filter { input, predicates } => {
            *plan = input.take().filter(fold_condition(take(predicates), context.evaluation));
        }
        Plan::Join { condition, .. } => *condition = fold_condition(take(condition), context.evaluation),
        _ => plan.exprs_mut().into_iter().for_each(|expr| fold(expr, context.evaluation)),
    });
    Ok(())
}

/// Simplifies the terms of a filter or of a join's condition.
pub fn fold_condition(terms: Vec<Expr>, context: &EvalContext) -> Vec<Expr> {
    let mut condition = Expr::all(terms);
    fold(&mut condition, context);
    for_selection(condition).into_conjuncts()
}

pub fn fold(expr: &mut Expr, context: &EvalContext) {
    expr.rewrite(&mut |expr| {
        if let Some(value) = constant_value(expr, context) {
            *expr = Expr::literal(value, expr.ty);
        } else if let ExprKind::Call(function, arguments) = &mut expr.kind {
            match function {
                Function::And | Function::Or => {
                    *expr = connective(*function == Function::And, take(arguments))
                }
                Function::Not => *expr = negated(Expr::all(take(arguments))),
                Function::Case => drop_decided_branches(expr),
                _ => {}
            }
        }
    });
}

/// A call that fails is left alone: it may stand in a branch that no row takes.
fn constant_value(expr: &Expr, context: &EvalContext) -> Option<Value> {
    let is_call = matches!(expr.kind, ExprKind::Call(..));
    if !(is_call
        && expr.arguments().iter().all(|argument| argument.as_literal().is_some())
        && expr.is_constant())
    {
        return None;
    }
    let value = evaluate_constant(expr, context).ok()?;
    (!matches!(&value, Value::Text(text) if text.len() > MAX_FOLDED_BYTES)).then_some(value)
}

/// A flat AND or OR without the literals true and false.
fn connective(is_and: bool, terms: Vec<Expr>) -> Expr {
    let own = if is_and { Function::And } else { Function::Or };
    let mut kept = Vec::new();
    for term in terms {
        match term.kind {
            ExprKind::Literal(Value::Bool(value)) if value == is_and => {}
            ExprKind::Literal(Value::Bool(_)) => return term,
            ExprKind::Call(function, inner) if function == own => kept.extend(inner),
            _ => kept.push(term),
        }
    }
    if is_and { Expr::all(kept) } else { disjunction(kept) }
}

/// The negation of `expr`, moved as far inward as it goes.
fn negated(expr: Expr) -> Expr {
    match expr.kind {
        ExprKind::Literal(Value::Bool(value)) => Expr::boolean(!value),
        ExprKind::Literal(Value::Null) => expr,
        ExprKind::Call(Function::Not, inner) => Expr::all(inner),
        ExprKind::Call(Function::And, terms) => connective(false, terms.into_iter().map(negated).collect()),
        ExprKind::Call(Function::Or, terms) => connective(true, terms.into_iter().map(negated).collect()),
        ExprKind::Call(Function::Compare(operator), operands) => {
            Expr::predicate(Function::Compare(operator.negated()), operands)
        }
        _ => negation(expr),
    }
}

/// Removes the branches whose condition is false or NULL. One whose condition is true becomes the ELSE.
fn drop_decided_branches(case: &mut Expr) {
    let ExprKind::Call(_, arguments) = &mut case.kind else { return };
    let mut remaining = take(arguments).into_iter();
    while let Some(first) = remaining.next() {
        let Some(result) = remaining.next() else {
            // The ELSE has no condition before it.
            arguments.push(first);
            break;
        };
        match first.as_literal() {
            None => arguments.extend([first, result]),
            Some(Value::Bool(true)) => {
                arguments.push(result);
                break;
            }
            Some(_) => {}
        }
    }
    if matches!(arguments.as_slice(), [only] if only.ty == case.ty) {
        *case = arguments.remove(0);
    }
}

/// Simplifies a condition that only selects rows, for which NULL is the same as false.
fn for_selection(expr: Expr) -> Expr {
    match expr.kind {
        ExprKind::Call(function @ (Function::And | Function::Or), terms) => {
            connective(function == Function::And, terms.into_iter().map(for_selection).collect())
        }
        _ if expr.is_null_when(&|_| false) => Expr::boolean(false),
        _ => match expr.as_equality() {
            // `x = x` holds unless x is NULL.
            Some((left, right)) if left == right => negation(is_null(left.clone())),
            _ => expr,
        },
    }
}
