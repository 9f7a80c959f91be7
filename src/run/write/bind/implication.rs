//! Whether the WHERE of ON CONFLICT implies that of a partial index. Like PostgreSQL's, the proof may miss a case.

use crate::base::expr::{CompareOperator, EvalContext, Expr, ExprKind, Function, evaluate_constant};
use crate::base::types::{DataType, Value};
use crate::planner::rewrite::fold;

/// One spelling for what a dump and an application write differently, such as `(state)::text = 'a'::text`.
pub fn canonical(mut expr: Expr, context: &EvalContext) -> Expr {
    fold(&mut expr, context);
    expr.rewrite(&mut |expr| {
        let ty = expr.ty;
        let ExprKind::Call(function, arguments) = &mut expr.kind else {
            if expr.as_literal().is_some() && ty.is_text() {
                expr.ty = DataType::Text;
            }
            return;
        };
        match (&mut *function, arguments.as_mut_slice()) {
            (Function::Cast { .. }, [inner]) if inner.ty.widens_to(ty) => *expr = inner.clone(),
            (Function::Cast { explicit }, _) => *explicit = true,
            (Function::Compare(operator), [left, right]) => {
                if left.as_literal().is_some() {
                    std::mem::swap(left, right);
                    *operator = operator.flipped();
                }
                if let (CompareOperator::Equal | CompareOperator::NotEqual, Some(Value::Bool(value))) =
                    (*operator, right.as_literal())
                {
                    let is_asserted = *value == (*operator == CompareOperator::Equal);
                    *expr = if is_asserted {
                        left.clone()
                    } else {
                        Expr::predicate(Function::Not, vec![left.clone()])
                    };
                }
            }
            _ => {}
        }
    });
    expr
}

/// Whether `wanted` is true of every row of which `given` is. Both are [`canonical`].
pub fn implies(given: &Expr, wanted: &Expr, context: &EvalContext) -> bool {
    let follows_from = |given: &Expr| implies(given, wanted, context);
    let follows = |wanted: &Expr| implies(given, wanted, context);
    match (function(given), function(wanted)) {
        _ if given == wanted => true,
        (_, Some(Function::And)) => wanted.arguments().iter().all(follows),
        (Some(Function::Or), _) => given.arguments().iter().all(follows_from),
        (_, Some(Function::Or)) if wanted.arguments().iter().any(follows) => true,
        (Some(Function::And), _) => given.arguments().iter().any(follows_from),
        (_, Some(Function::Not))
            if let [test] = wanted.arguments()
                && let (Some(Function::IsNull), [operand]) = (function(test), test.arguments())
                && let Some(column) = operand.as_column() =>
        {
            given.rejects_nulls(&|field| field == column)
        }
        _ => follows_from_values(given, wanted, context),
    }
}

/// For a `given` that lists the values of some operand, or bounds them.
fn follows_from_values(given: &Expr, wanted: &Expr, context: &EvalContext) -> bool {
    let [operand, values @ ..] = given.arguments() else { return false };
    let holds_at = |value: &Expr| {
        let mut wanted = wanted.clone();
        wanted.rewrite(&mut |expr| {
            if expr == operand {
                *expr = value.clone();
            }
        });
        wanted.is_constant()
            && evaluate_constant(&wanted, context).is_ok_and(|truth| truth == Value::Bool(true))
    };
    match (function(given), function(wanted), wanted.arguments()) {
        (Some(Function::Compare(CompareOperator::Equal) | Function::InList), ..) => {
            values.iter().all(holds_at)
        }
        (Some(Function::Compare(own)), Some(Function::Compare(other)), [bounded, bound])
            if bounded == operand =>
        {
            use std::cmp::Ordering::{Greater, Less};
            let is_wider = [Less, Greater].into_iter().any(|side| {
                own.accepts(side)
                    && other.accepts(side)
                    && !own.accepts(side.reverse())
                    && !other.accepts(side.reverse())
            });
            is_wider && bound.is_constant() && values.iter().all(holds_at)
        }
        _ => false,
    }
}

fn function(expr: &Expr) -> Option<&Function> {
    if let ExprKind::Call(function, _) = &expr.kind { Some(function) } else { None }
}
