//! Lifts the predicates that read outer columns out of a subquery, one operator at a time.
//!
//! An operator that looks at several rows is made to do so separately for each outer value: an aggregate groups
//! by it, and a window or a limit partitions by it.
//!
//! ```text
//! Limit: 1                            Filter: row number <= 1
//!   Sort: b.at                          Window: row_number() partition by b.k order by b.at
//!     Filter: b.k = a.id        →         Scan b
//!       Scan b                        and b.k = a.id is left for the join with a
//! ```

use super::copies::Copies;
use super::domain::{not_distinct, stand_ins};
use super::guards::Guards;
use super::peel::Peeler;
use crate::base::error::{Error, Result};
use crate::base::expr::{
    AggregateCall, AggregateFunction, CompareOperator, Expr, ExprKind, Field, FieldFactory, Function,
    WindowFunction,
};
use crate::base::types::DataType;
use crate::planner::logical::{
    JoinKind, Plan, WindowUse, comparison, integer, pass_along, passed_through, substitute,
};
use crate::planner::rewrite::flatten::take_order;

/// A plan that reads no outer column. For one outer row, the subquery is its rows that pass `predicates`.
pub struct Lifted {
    pub plan: Plan,
    pub predicates: Vec<Expr>,
}

impl Lifted {
    fn map(self, wrap: impl FnOnce(Plan) -> Plan) -> Self {
        Self { plan: wrap(self.plan), predicates: self.predicates }
    }
}

pub struct Lifter<'a> {
    /// The rows that the subquery runs for.
    pub source: &'a Plan,
    /// The columns of `source` that the subquery reads.
    pub outer: Vec<Field>,
    pub guards: &'a Guards,
    /// Whether the subquery may fail for outer values that it is not asked about, and is to be kept from them.
    pub is_partial: bool,
    pub can_overflow: bool,
    pub fields: &'a FieldFactory,
    pub copies: &'a Copies,
}

/// The two sides of an equality between inner columns and the rest, in that order.
pub fn key_sides<'e>(term: &'e Expr, is_outer: &dyn Fn(&Field) -> bool) -> Option<(&'e Expr, &'e Expr)> {
    let (ExprKind::Call(Function::Compare(CompareOperator::Equal) | Function::NotDistinct, _), [left, right]) =
        (&term.kind, term.arguments())
    else {
        return None;
    };
    [(left, right), (right, left)].into_iter().find(|(inner, outer)| {
        !inner.columns().into_iter().any(is_outer) && outer.columns().into_iter().all(is_outer)
    })
}

/// Whether a projection in `plan`, such as a view's, computes a partial column for rows that no semi join has
/// thinned out. Once there is one above it, projection merging lifts the column past that join.
fn has_unguarded_column(plan: &Plan) -> bool {
    let is_semi_join = |plan: &Plan| matches!(plan, Plan::Join { kind: JoinKind::Semi, .. });
    match plan {
        _ if is_semi_join(plan) => false,
        Plan::Project { input, columns } if columns.iter().any(|(_, expr)| expr.is_partial()) => {
            !input.any(&is_semi_join)
        }
        Plan::Project { .. } | Plan::Filter { .. } | Plan::Join { .. } => {
            plan.inputs().into_iter().any(has_unguarded_column)
        }
        _ => false,
    }
}

/// Whether `plan` is the join of a scalar subquery that is not known to have at most one row.
fn may_find_two_rows(plan: &Plan) -> bool {
    matches!(plan, Plan::Join { kind: JoinKind::Single, right, .. } if !right.has_exactly_one_row())
}

impl<'a> Lifter<'a> {
    pub fn new(source: &'a Plan, subquery: &Plan, peeler: &'a Peeler) -> Self {
        let &Peeler { ref guards, fields, copies, .. } = peeler;
        let outer = subquery.reads_of(&source.fields());
        let is_risky = subquery.has_partial_expr() || subquery.any(&may_find_two_rows) || !guards.is_empty();
        let is_partial = is_risky && copies.can_guard(subquery, source);
        let can_overflow = subquery.any(&|plan| plan.exprs().into_iter().any(Expr::can_overflow));
        Self { source, outer, guards, is_partial, can_overflow, fields, copies }
    }

    fn is_correlated(&self, expr: &Expr) -> bool {
        expr.columns().into_iter().any(|column| self.outer.contains(column))
    }

    pub fn key<'e>(&self, term: &'e Expr) -> Option<(&'e Expr, &'e Expr)> {
        key_sides(term, &|column| self.outer.contains(column))
    }

    pub fn lift(&self, plan: Plan) -> Result<Lifted> {
        if plan.reads_of(&self.outer).is_empty() {
            return Ok(Lifted { plan, predicates: Vec::new() });
        }
        match plan {
            Plan::Filter { input, predicates } => self.lift_filter(self.lift(*input)?, predicates),
            Plan::Sort { input, .. } => self.lift(*input),
            Plan::Project { input, mut columns } => {
                let lifted =
                    self.lift_for_rows(*input, columns.iter_mut().map(|(_, expr)| expr).collect())?;
                let own = lifted.plan.fields();
                let read = lifted.predicates.iter().flat_map(Expr::columns);
                pass_along(&mut columns, read.filter(|column| own.contains(column)));
                Ok(lifted.map(|plan| plan.project(columns)))
            }
            Plan::Series { input, mut series } => {
                let lifted =
                    self.lift_for_rows(*input, vec![&mut series.start, &mut series.stop, &mut series.step])?;
                Ok(lifted.map(|plan| Plan::Series { input: Box::new(plan), series }))
            }
            Plan::Aggregate { ref groups, .. } if groups.is_empty() => self.totals_for_every_value(plan),
            Plan::Aggregate { input, groups, aggregates } => self.lift_aggregate(*input, groups, aggregates),
            Plan::Window { input, mut window } => {
                let lifted = self.lift_for_groups(*input, window.exprs_mut())?;
                window.partition_by.extend(self.inner_keys(&lifted));
                Ok(lifted.map(|plan| Plan::Window { input: Box::new(plan), window }))
            }
            Plan::Limit { input, limit, offset } => self.lift_limit(*input, limit, offset),
            Plan::Join { kind, left, right, condition } => self.lift_join(kind, *left, *right, condition),
            Plan::UnionAll { .. } | Plan::Recursive { .. } => self.lift_union(plan),
            _ => Err(Error::internal("a leaf of a plan reads an outer column")),
        }
    }

    fn lift_filter(&self, input: Lifted, predicates: Vec<Expr>) -> Result<Lifted> {
        let fails_on_inner_rows = |term: &Expr| term.has_partial_call(&|call| !call.reads_only(&self.outer));
        let (partial, total): (Vec<_>, _) = predicates.into_iter().partition(fails_on_inner_rows);
        let lifted = self.add_predicates(input, total);
        if partial.is_empty() {
            return Ok(lifted);
        }
        Ok(self.add_predicates(self.without_unmatched_rows(lifted)?, partial))
    }

    fn add_predicates(&self, mut lifted: Lifted, predicates: Vec<Expr>) -> Lifted {
        let (correlated, local): (Vec<_>, _) =
            predicates.into_iter().partition(|term| self.is_correlated(term));
        lifted.predicates.extend(correlated);
        lifted.map(|plan| plan.filter(local))
    }

    /// Lifts the input of an operator that computes `exprs` for each row.
    fn lift_for_rows(&self, input: Plan, exprs: Vec<&mut Expr>) -> Result<Lifted> {
        self.ready_for(self.lift(input)?, exprs)
    }

    /// Lifts the input of an operator that works on groups of rows. The predicates that remain keep or drop a
    /// group as a whole: they are equalities, or tests of the outer row alone.
    fn lift_for_groups(&self, input: Plan, exprs: Vec<&mut Expr>) -> Result<Lifted> {
        let lifted = self.lift(input)?;
        let keeps_groups_whole = |term: &Expr| self.key(term).is_some() || term.reads_only(&self.outer);
        if lifted.predicates.iter().all(keeps_groups_whole) {
            self.ready_for(lifted, exprs)
        } else {
            self.with_outer_values(lifted, exprs)
        }
    }

    /// Sees to it that `exprs` can be computed for every row of `lifted`.
    fn ready_for(&self, lifted: Lifted, exprs: Vec<&mut Expr>) -> Result<Lifted> {
        if exprs.iter().any(|expr| self.is_correlated(expr)) {
            self.with_outer_values(lifted, exprs)
        } else if exprs.iter().any(|expr| expr.is_partial()) || has_unguarded_column(&lifted.plan) {
            self.without_unmatched_rows(lifted)
        } else {
            Ok(lifted)
        }
    }

    /// The inner sides of the lifted equalities. Rows that agree in them belong to the same outer rows.
    fn inner_keys(&self, lifted: &Lifted) -> Vec<Expr> {
        let inner = lifted.predicates.iter().filter_map(|term| self.key(term)).map(|(inner, _)| inner);
        inner
            .filter(|inner| !inner.columns().is_empty())
            .map(|inner| inner.without_widening().clone())
            .collect()
    }

    fn lift_aggregate(
        &self,
        input: Plan,
        mut groups: Vec<(Field, Expr)>,
        mut aggregates: Vec<(Field, AggregateCall)>,
    ) -> Result<Lifted> {
        let arguments = aggregates.iter_mut().flat_map(|(_, call)| call.exprs_mut());
        let mut lifted =
            self.lift_for_groups(input, groups.iter_mut().map(|(_, key)| key).chain(arguments).collect())?;
        let own = lifted.plan.fields();
        // The inner side of each lifted equality becomes one more group key.
        for term in &mut lifted.predicates {
            let Some((inner, outer)) = self.key(term).filter(|(inner, _)| !inner.columns().is_empty()) else {
                continue;
            };
            if let Some(column) = inner.without_widening().as_column().filter(|column| own.contains(column)) {
                pass_along(&mut groups, [column].into_iter());
                continue;
            }
            let field = self.fields.create("key", inner.ty);
            groups.push((field.clone(), inner.clone()));
            let operands = vec![(&field).into(), outer.clone()];
            if let ExprKind::Call(_, arguments) = &mut term.kind {
                *arguments = operands;
            }
        }
        Ok(lifted.map(|plan| plan.aggregate(groups, aggregates)))
    }

    /// Lifts an aggregate without GROUP BY. The result lacks the outer values that have no rows, so it is to be
    /// left-joined. It comes with the outputs that then turn a null-extended count into 0.
    pub fn totals(&self, aggregate: Plan) -> Result<(Lifted, Vec<(Field, Expr)>)> {
        let Plan::Aggregate { input, mut aggregates, .. } = aggregate else {
            return Err(Error::internal("not an aggregate"));
        };
        let mut outputs = Vec::new();
        for (field, call) in &mut aggregates {
            let result = field.clone();
            let mut value = Expr::from(&result);
            if call.function == AggregateFunction::Count {
                *field = self.fields.create(result.label.clone(), result.ty);
                value = Expr::call(Function::Coalesce, vec![(&*field).into(), integer(0)], result.ty);
            }
            outputs.push((result, value));
        }
        Ok((self.lift_aggregate(*input, Vec::new(), aggregates)?, outputs))
    }

    /// Like [`Self::totals`], for an aggregate below other operators, which need its row for every outer value.
    fn totals_for_every_value(&self, aggregate: Plan) -> Result<Lifted> {
        let (Lifted { plan, mut predicates }, outputs) = self.totals(aggregate)?;
        let columns = self.outer_columns(predicates.iter());
        let (domain, local) = self.domain(&columns)?;
        predicates.iter_mut().for_each(|term| substitute(term, &stand_ins(&columns, &local)));
        let plan =
            domain.join(JoinKind::Left, plan, predicates).project([passed_through(&local), outputs].concat());
        Ok(Lifted { plan, predicates: not_distinct(&local, &columns) })
    }

    fn lift_limit(&self, mut input: Plan, limit: Option<u64>, offset: u64) -> Result<Lifted> {
        let mut order = take_order(&mut input);
        let lifted = self.lift_for_groups(input, order.iter_mut().map(|key| &mut key.expr).collect())?;
        let partition = self.inner_keys(&lifted);
        let number = self.fields.create("row number", DataType::BigInt);
        let bound = |operator, count: u64| {
            comparison(operator, (&number).into(), integer(count.try_into().unwrap_or(i64::MAX)))
        };
        let mut wanted = Vec::new();
        if offset > 0 {
            wanted.push(bound(CompareOperator::Greater, offset));
        }
        if let Some(limit) = limit {
            wanted.push(bound(CompareOperator::LessOrEqual, limit.saturating_add(offset)));
        }
        Ok(lifted.map(|plan| {
            plan.ranked(WindowUse::Limit, partition, order, &[(&number, WindowFunction::RowNumber)])
                .filter(wanted)
        }))
    }

    fn lift_join(&self, kind: JoinKind, left: Plan, right: Plan, condition: Vec<Expr>) -> Result<Lifted> {
        if kind == JoinKind::Full {
            return self.lift_full_join(left, right, condition);
        }
        let right = self.lift(right)?;
        let mut condition = [right.predicates, condition].concat();
        if kind == JoinKind::Inner {
            let pairs = self.lift(left)?.map(|left| left.join(kind, right.plan, Vec::new()));
            return self.lift_filter(pairs, condition);
        }
        let mut left = self.lift_for_rows(left, condition.iter_mut().collect())?;
        // A scalar subquery within this one must not find two rows for a row that no outer row asks about.
        if kind == JoinKind::Single && !right.plan.has_exactly_one_row() {
            left = self.without_unmatched_rows(left)?;
        }
        Ok(left.map(|left| left.join(kind, right.plan, condition)))
    }
}
