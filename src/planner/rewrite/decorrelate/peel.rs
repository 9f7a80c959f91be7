//! Peels operators off the top of a subquery: a filter becomes the join's condition, and a projection moves above
//! the join. For most subqueries, what then remains reads no outer column.

use super::copies::Copies;
use super::guards::{Guards, only_if};
use super::lift::{Lifted, Lifter};
use super::unique::matches_at_most_one;
use crate::base::error::Result;
use crate::base::expr::{AggregateCall, Expr, Field, FieldFactory, Function};
use crate::base::types::DataType;
use crate::planner::logical::{JoinKind, Plan, inlined, negation, passed_through};
use crate::planner::rewrite::equal_values::replace_unless_compared;

pub struct Peeler<'a> {
    pub fields: &'a FieldFactory,
    pub copies: &'a Copies,
    pub guards: Guards,
    /// Whether even an uncorrelated subquery that nothing guards is to wait for an outer row.
    pub is_cautious: bool,
}

impl Peeler<'_> {
    /// The join of `left` and `right`, as a plan in which no right side reads its left.
    pub fn join(&self, kind: JoinKind, left: Plan, right: Plan, condition: Vec<Expr>) -> Result<Plan> {
        if kind == JoinKind::Inner && right.is_one_row() {
            return Ok(left.filter(condition));
        }
        let outer = right.reads_of(&left.fields());
        let tests_existence = matches!(kind, JoinKind::Semi | JoinKind::Anti | JoinKind::Mark(_));
        // A guarded subquery depends on the outer row at least in whether it runs.
        let runs_conditionally = !self.guards.is_empty() && right.has_partial_expr();
        if outer.is_empty() && (tests_existence || !runs_conditionally) {
            let waits =
                runs_conditionally || self.is_cautious && (tests_existence || kind == JoinKind::Single);
            let right = if waits { Lifter::new(&left, &right, self).only_if_needed(right)? } else { right };
            return Ok(self.ordinary_join(kind, left, right, condition));
        }
        if kind != JoinKind::Inner && right.has_exactly_one_row() && (tests_existence || condition.is_empty())
        {
            let pairs = self.join(JoinKind::Inner, left, right, Vec::new())?;
            return Ok(test_each_pair(kind, pairs, condition));
        }
        // A term of a join's condition may be computed for inner rows that match no outer row. PostgreSQL does
        // the same for a LATERAL item and for EXISTS in WHERE, but runs any other subquery row by row.
        let is_join_in_postgres = matches!(kind, JoinKind::Inner | JoinKind::Left)
            || matches!(kind, JoinKind::Semi | JoinKind::Anti) && condition.is_empty();
        let can_join_on = |terms: &[Expr]| {
            is_join_in_postgres
                || !terms.iter().any(|term| term.has_partial_call(&|call| !call.reads_only(&outer)))
        };
        let condition_below = |outputs: &[(Field, Expr)]| {
            condition.iter().map(|term| inlined(term, outputs)).collect::<Option<Vec<_>>>()
        };
        match right {
            Plan::Filter { input, predicates } if can_join_on(&predicates) => {
                self.join(kind, left, *input, [predicates, condition].concat())
            }
            Plan::Limit { input, limit: Some(1..) | None, offset: 0 }
                if tests_existence && condition.is_empty() =>
            {
                self.join(kind, left, *input, condition)
            }
            Plan::Project { input, columns }
                if tests_existence
                    && let Some(condition) = condition_below(&columns)
                    && can_join_on(&condition) =>
            {
                self.join(kind, left, *input, condition)
            }
            Plan::Project { input, columns }
                if !tests_existence
                    && (kind == JoinKind::Inner || columns.iter().any(|(_, expr)| expr.can_fail()))
                    && let Some(condition) = condition_below(&columns) =>
            {
                self.project_after_join(kind, left, *input, condition, columns)
            }
            Plan::Series { input, mut series } if kind == JoinKind::Inner => {
                for bound in [&mut series.start, &mut series.stop, &mut series.step] {
                    self.guards.protect(bound);
                }
                let input = Box::new(self.join(kind, left, *input, Vec::new())?);
                Ok(Plan::Series { input, series }.filter(condition))
            }
            Plan::Aggregate { input, groups, aggregates } if kind == JoinKind::Inner && groups.is_empty() => {
                // The guards make even an uncorrelated aggregate wait for an outer row that needs it.
                let input = if outer.is_empty() { input.filter(self.guards.tests.clone()) } else { *input };
                Ok(self.join_totals(left, input, aggregates)?.filter(condition))
            }
            mut other => {
                let left = self.pass_exact_values(left, &mut other);
                let Lifted { plan, predicates } = Lifter::new(&left, &other, self).lift(other)?;
                Ok(self.ordinary_join(kind, left, plan, [predicates, condition].concat()))
            }
        }
    }

    /// Computes the subquery's `columns` after the join, and so only for the rows that have a match.
    fn project_after_join(
        &self,
        kind: JoinKind,
        left: Plan,
        mut right: Plan,
        condition: Vec<Expr>,
        mut columns: Vec<(Field, Expr)>,
    ) -> Result<Plan> {
        columns.iter_mut().for_each(|(_, expr)| self.guards.protect(expr));
        if kind != JoinKind::Inner {
            // In a null-extended row `matched` is NULL, and then so is each column.
            let matched = self.fields.create("matched", DataType::Boolean);
            for (_, expr) in columns.iter_mut().filter(|(field, expr)| expr.as_column() != Some(field)) {
                *expr = only_if((&matched).into(), expr.clone());
            }
            right = right.extend(vec![(matched, Expr::boolean(true))]);
        }
        let outputs = [passed_through(&left.fields()), columns].concat();
        Ok(self.join(kind, left, right, condition)?.project(outputs))
    }

    /// Gives each row of `left` its `aggregates` over `input`, also if it has no rows there.
    fn join_totals(&self, left: Plan, input: Plan, aggregates: Vec<(Field, AggregateCall)>) -> Result<Plan> {
        let outer_columns = passed_through(&left.fields());
        let mut subquery = input.aggregate(Vec::new(), aggregates);
        let left = self.pass_exact_values(left, &mut subquery);
        let (grouped, results) = Lifter::new(&left, &subquery, self).totals(subquery)?;
        let joined = self.ordinary_join(JoinKind::Left, left, grouped.plan, grouped.predicates);
        Ok(joined.project([outer_columns, results].concat()))
    }

    /// Lifting runs `subquery` once for outer values that are equal. Where it could tell them apart, as
    /// `day + outer.span` does `'1 mon'` and `'30 days'`, it gets the value as text, which differs too.
    fn pass_exact_values(&self, left: Plan, subquery: &mut Plan) -> Plan {
        let cast = |value: Expr, ty| Expr::call(Function::Cast { explicit: true }, vec![value], ty);
        let mut texts = Vec::new();
        for column in
            subquery.reads_of(&left.fields()).iter().filter(|column| !column.ty.equal_means_identical())
        {
            let text = self.fields.create(format!("{} as text", column.label), DataType::Text);
            let restored = cast((&text).into(), column.ty);
            subquery.rewrite(&mut |plan| {
                plan.exprs_mut()
                    .into_iter()
                    .for_each(|expr| replace_unless_compared(expr, column, &restored));
            });
            if !subquery.reads_of(std::slice::from_ref(&text)).is_empty() {
                texts.push((text, cast(column.into(), DataType::Text)));
            }
        }
        left.extend(texts)
    }

    fn ordinary_join(&self, mut kind: JoinKind, left: Plan, right: Plan, mut condition: Vec<Expr>) -> Plan {
        // A scalar subquery that cannot have two rows is a left join, which more rules apply to.
        if kind == JoinKind::Single && matches_at_most_one(&right, &condition) {
            kind = JoinKind::Left;
        }
        if !self.guards.is_empty() {
            self.guards.protect_condition(&mut condition, &right.fields());
        }
        left.join(kind, right, condition)
    }
}

/// Finishes a join of `kind`, given `pairs` in which each left row has its one right row.
fn test_each_pair(kind: JoinKind, pairs: Plan, condition: Vec<Expr>) -> Plan {
    let holds =
        || Expr::predicate(Function::NotDistinct, vec![Expr::all(condition.clone()), Expr::boolean(true)]);
    match kind {
        JoinKind::Mark(mark) => pairs.extend(vec![(mark, holds())]),
        JoinKind::Anti => pairs.filter(vec![negation(holds())]),
        _ => pairs.filter(condition),
    }
}
