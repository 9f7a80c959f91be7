//! Subqueries and set-returning functions that have been bound, but have no place in the plan yet.
//!
//! An expression cannot hold a plan. So `x > (SELECT max(y) FROM b)` is bound as `x > m`, where the new column `m`
//! is *pending*. Just before the operator that reads it is built, [`Binder::attach`] joins the subquery to that
//! operator's input.

use super::{Binder, within_depth};
use crate::base::error::Result;
use crate::base::expr::{Expr, Field};
use crate::planner::logical::{JoinKind, Plan, Series};
use std::collections::BTreeSet;

pub enum Pending {
    /// A subquery, to be joined to the rows that ask for it. It may read their columns.
    Subquery {
        kind: JoinKind,
        plan: Plan,
        condition: Vec<Expr>,
    },
    /// The `b` of `(x, y) = (SELECT a, b …)`. It holds `a`, since a subquery is pending under its first column.
    Beside(Expr),
    Series(Series),
}

impl Pending {
    /// Calls `edit` on every expression in it, and says whether that stands inside a subquery.
    pub fn edit(&mut self, edit: &mut dyn FnMut(&mut Expr, bool) -> Result<()>) -> Result<()> {
        match self {
            Self::Subquery { plan, condition, .. } => {
                plan.try_rewrite(&mut |plan| {
                    plan.exprs_mut().into_iter().try_for_each(|expr| edit(expr, true))
                })?;
                condition.iter_mut().try_for_each(|expr| edit(expr, false))
            }
            Self::Beside(first) => edit(first, false),
            Self::Series(series) => bounds(series).into_iter().try_for_each(|expr| edit(expr, false)),
        }
    }
}

fn bounds(series: &mut Series) -> Vec<&mut Expr> {
    vec![&mut series.start, &mut series.stop, &mut series.step]
}

impl Binder<'_> {
    /// Whether `expr` needs [`Self::attach`] for a subquery or a series.
    pub(super) fn is_pending(&self, expr: &Expr) -> bool {
        expr.columns().iter().any(|column| self.pending.contains_key(&column.id))
    }

    pub(super) fn has_series(&self, expr: &Expr) -> bool {
        expr.columns().iter().any(|column| matches!(self.pending.get(&column.id), Some(Pending::Series(_))))
    }

    /// Whether the subquery behind `column`, or the column itself, reads any of `fields`.
    pub(super) fn depends_on(&self, column: &Field, fields: &[Field]) -> bool {
        // A subquery's guard may read earlier subqueries, which have guards too. Each is looked at once.
        let mut seen = BTreeSet::new();
        let mut unvisited = vec![column];
        while let Some(column) = unvisited.pop() {
            match self.pending.get(&column.id) {
                _ if !seen.insert(column.id) => {}
                Some(Pending::Subquery { plan, .. }) if !plan.reads_of(fields).is_empty() => return true,
                Some(Pending::Subquery { condition, .. }) => {
                    unvisited.extend(condition.iter().flat_map(Expr::columns))
                }
                Some(Pending::Beside(first)) => unvisited.extend(first.columns()),
                Some(Pending::Series(_)) | None if fields.contains(column) => return true,
                Some(Pending::Series(_)) | None => {}
            }
        }
        false
    }

    /// Joins to `plan` the pending subqueries and series that `exprs` read.
    pub(super) fn attach(&mut self, mut plan: Plan, mut exprs: Vec<&mut Expr>) -> Result<Plan> {
        self.guard_subqueries(exprs.iter().map(|expr| (&**expr, None)))?;
        let columns: Vec<Field> = exprs.iter().flat_map(|expr| expr.columns()).cloned().collect();
        let mut all_series = Vec::new();
        for column in &columns {
            match self.pending.remove(&column.id) {
                Some(Pending::Subquery { kind, plan: mut subquery, mut condition }) => {
                    plan = self.attach(plan, condition.iter_mut().collect())?;
                    self.draw_for_each_outer_row(&mut plan, &mut subquery);
                    plan = within_depth(plan.join(kind, subquery, condition))?;
                }
                Some(Pending::Beside(mut first)) => plan = self.attach(plan, vec![&mut first])?,
                Some(Pending::Series(mut series)) if self.context.keeps_first_release => {
                    plan = self.attach(plan, bounds(&mut series))?;
                    all_series.push(series);
                }
                Some(Pending::Series(series)) => self.take_with_inner_series(series, &mut all_series),
                None => {}
            }
        }
        // As in PostgreSQL, the innermost series advance together, and then those that read them.
        let context = self.context;
        while !all_series.is_empty() {
            let waiting: Vec<_> = all_series.iter().map(|series| series.field.clone()).collect();
            let is_ready = |series: &mut Series| {
                bounds(series).iter().all(|bound| bound.columns().iter().all(|read| !waiting.contains(read)))
            };
            let mut ready: Vec<_> = all_series.extract_if(.., is_ready).collect();
            for series in ready.iter_mut().filter(|_| !context.keeps_first_release) {
                plan = self.attach(plan, bounds(series))?;
            }
            plan = self.expand_series(plan, ready)?;
        }
        self.identify_rows(&mut [&mut plan], &mut exprs);
        Ok(plan)
    }

    /// Adds `series` to `all`, with the pending ones that its bounds read.
    fn take_with_inner_series(&mut self, mut series: Series, all: &mut Vec<Series>) {
        for column in bounds(&mut series).iter().flat_map(|bound| bound.columns()) {
            if let Some(Pending::Series(_)) = self.pending.get(&column.id)
                && let Some(Pending::Series(inner)) = self.pending.remove(&column.id)
            {
                self.take_with_inner_series(inner, all);
            }
        }
        all.push(series);
    }

    /// Keeps the rows that meet `condition`. Its plain terms go first, so subqueries see fewer rows.
    pub(super) fn filter(&mut self, plan: Plan, condition: Expr) -> Result<Plan> {
        let (with_subquery, mut plain): (Vec<_>, Vec<_>) =
            condition.into_conjuncts().into_iter().partition(|term| self.is_pending(term));
        let mut plan = self.attach(plan, plain.iter_mut().collect())?.filter(plain);
        for mut term in with_subquery {
            plan = within_depth(self.attach(plan, vec![&mut term])?.filter(vec![term]))?;
        }
        Ok(plan)
    }
}
