//! Keeps a subquery from failing on outer rows that it would never have run for.
//!
//! `CASE WHEN kind = 'n' THEN (SELECT … WHERE u.id = s::int) END` casts `s` only where the kind is `'n'`. A hash
//! join would compute its key for every row, so the key becomes `CASE WHEN kind = 'n' THEN s::int END`.

use crate::base::expr::{Expr, ExprKind, Field, Function};
use crate::planner::logical::{JoinKind, Plan, null};

/// Tests of the outer row. For a row that fails one, what the subquery yields makes no difference.
#[derive(Default)]
pub struct Guards {
    pub tests: Vec<Expr>,
}

impl Guards {
    /// The guards of a join: the filters above it, and the first terms of its condition, that read only `left`.
    pub fn of(
        kind: &JoinKind,
        left: &Plan,
        right: &Plan,
        condition: &[Expr],
        later_filters: &[&Expr],
    ) -> Self {
        if !right.can_fail() && !condition.iter().any(Expr::can_fail) {
            return Self::default();
        }
        let outer = left.fields();
        let is_subquery =
            matches!(kind, JoinKind::Single | JoinKind::Mark(_)) || !right.reads_of(&outer).is_empty();
        if !is_subquery {
            return Self::default();
        }
        let leading = condition.iter().take_while(|test| test.reads_only(&outer));
        // Nearly any call can fail somehow. Unless it is partial, it gets only the guards written around it.
        let is_partial = right.has_partial_expr() || condition.iter().any(Expr::is_partial);
        let filters = if is_partial { later_filters } else { &[] };
        let above = filters.iter().copied().filter(|test| test.reads_only(&outer) && !test.is_partial());
        Self { tests: above.chain(leading).cloned().collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.tests.is_empty()
    }

    /// Guards an expression that is computed after the join.
    pub fn protect(&self, expr: &mut Expr) {
        self.protect_calls(expr, &|_| true);
    }

    /// Guards a join's condition. What reads only the right side stays as it is, so that it can be a key.
    pub fn protect_condition(&self, condition: &mut [Expr], right: &[Field]) {
        for term in condition.iter_mut().filter(|term| !self.tests.contains(term)) {
            self.protect_calls(term, &|call| !call.reads_only(right));
        }
    }

    fn protect_calls(&self, expr: &mut Expr, is_wanted: &dyn Fn(&Expr) -> bool) {
        if self.is_empty() {
            return;
        }
        if expr.is_fallible_call() && !expr.columns().is_empty() && is_wanted(expr) {
            *expr = only_if(Expr::all(self.tests.clone()), expr.clone());
        } else if let ExprKind::Call(_, arguments) = &mut expr.kind {
            arguments.iter_mut().for_each(|argument| self.protect_calls(argument, is_wanted));
        }
    }
}

/// `CASE WHEN test THEN value END`.
pub fn only_if(test: Expr, value: Expr) -> Expr {
    let ty = value.ty;
    Expr::call(Function::Case, vec![test, value, null(ty)], ty)
}
