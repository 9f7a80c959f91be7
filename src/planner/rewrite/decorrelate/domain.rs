//! Gives a subquery columns of its own for the outer values that it reads.
//!
//! A column that the subquery equates with an outer one will do. Otherwise the subquery is joined with the
//! *domain*, the distinct outer values, and so runs for all of them at once.
//!
//! ```text
//! Aggregate: count(*)                 Aggregate: count(*) by d.x
//!   Filter: b.x < a.x                   Inner Join: b.x < d.x
//!     Scan b                    →         Distinct: d.x
//!                                           Scan a d
//!                                         Scan b
//!                                     and d.x IS NOT DISTINCT FROM a.x is left for the join with a
//! ```

use super::lift::{Lifted, Lifter};
use crate::base::error::{Error, Result};
use crate::base::expr::{Expr, Field, Function};
use crate::planner::logical::{JoinKind, Plan, substitute};

/// A domain is a copy of the outer query. If each copy held the earlier subqueries, and their domains, the plan
/// would double with every subquery. So a larger outer query gives a domain with some values too many.
const MAX_EXACT_DOMAIN_SIZE: usize = 300;

/// The substitution that puts each of `local` in place of its `outer` column.
pub fn stand_ins(outer: &[Field], local: &[Field]) -> Vec<(Field, Expr)> {
    outer.iter().cloned().zip(local.iter().map(Expr::from)).collect()
}

pub fn not_distinct(left: &[Field], right: &[Field]) -> Vec<Expr> {
    let test = |(left, right): (&Field, &Field)| {
        Expr::predicate(Function::NotDistinct, vec![left.into(), right.into()])
    };
    left.iter().zip(right).map(test).collect()
}

/// A cheaper part of `plan` that has all its values of `columns`. Unless it must be `exact`, it may have more.
fn source_of_values(plan: &Plan, columns: &[Field], exact: bool) -> Plan {
    let has_all = |input: &Plan| {
        let fields = input.fields();
        columns.iter().all(|column| fields.contains(column))
    };
    let below = |input: &Plan| source_of_values(input, columns, exact);
    match plan {
        Plan::Filter { input, predicates } => {
            let part = below(input);
            let (before, after) = (input.fields(), part.fields());
            let is_lost = |column: &Field| before.contains(column) && !after.contains(column);
            let kept: Vec<_> =
                predicates.iter().filter(|term| !term.columns().into_iter().any(is_lost)).cloned().collect();
            if exact && kept.len() < predicates.len() { plan.clone() } else { part.filter(kept) }
        }
        Plan::Join { kind: JoinKind::Left | JoinKind::Single | JoinKind::Mark(_), left, .. }
            if has_all(left) =>
        {
            below(left)
        }
        Plan::Join { kind: JoinKind::Semi | JoinKind::Anti, left, .. } if !exact => below(left),
        Plan::Project { input, .. } | Plan::Sort { input, .. } if has_all(input) => below(input),
        Plan::Limit { input, .. } if keeps_arbitrary_rows(plan) => below(input),
        _ => plan.clone(),
    }
}

/// Two copies of a join may yield their rows in different orders, so that a limit keeps different ones.
fn keeps_arbitrary_rows(plan: &Plan) -> bool {
    matches!(plan, Plan::Limit { input, .. } if input.any(&|plan| matches!(plan, Plan::Join { .. })))
}

impl Lifter<'_> {
    pub fn outer_columns<'e>(&self, exprs: impl Iterator<Item = &'e Expr>) -> Vec<Field> {
        let read: Vec<_> = exprs.flat_map(Expr::columns).collect();
        self.outer.iter().filter(|column| read.contains(column)).cloned().collect()
    }

    /// At least the distinct values that `columns` take, under new names.
    pub fn domain(&self, columns: &[Field]) -> Result<(Plan, Vec<Field>)> {
        let (copy, local) = self.copy_of_outer_rows(columns)?;
        Ok((copy.distinct(&local), local))
    }

    /// At least the outer rows that pass the guards, and their names for `columns`.
    fn copy_of_outer_rows(&self, columns: &[Field]) -> Result<(Plan, Vec<Field>)> {
        let exact = (self.is_partial || self.can_overflow)
            && self.source.size() <= MAX_EXACT_DOMAIN_SIZE
            && !self.source.any(&keeps_arbitrary_rows);
        let guards = &self.guards.tests;
        let needed: Vec<_> = columns.iter().chain(guards.iter().flat_map(Expr::columns)).cloned().collect();
        let source = source_of_values(self.source, &needed, exact).filter(guards.clone());
        self.copies.make(&source, columns, self.fields)
    }

    /// Makes the scans of an uncorrelated subquery yield nothing unless some outer row passes the guards.
    pub fn only_if_needed(&self, mut subquery: Plan) -> Result<Plan> {
        if self.is_partial {
            subquery.try_rewrite(&mut |plan| {
                if matches!(plan, Plan::Scan(_)) {
                    let (outer_rows, _) = self.copy_of_outer_rows(&[])?;
                    *plan = plan.take().join(JoinKind::Semi, outer_rows, Vec::new());
                }
                Ok(())
            })?;
        }
        Ok(subquery)
    }

    /// Drops the rows that belong to no outer row, before a partial expression can fail on them.
    pub fn without_unmatched_rows(&self, lifted: Lifted) -> Result<Lifted> {
        let Lifted { plan, predicates } = lifted;
        if predicates.is_empty() || !self.is_partial {
            return Ok(Lifted { plan, predicates });
        }
        let columns = self.outer_columns(predicates.iter());
        let (domain, local) = self.domain(&columns)?;
        let mut condition = predicates.clone();
        condition.iter_mut().for_each(|term| substitute(term, &stand_ins(&columns, &local)));
        Ok(Lifted { plan: plan.join(JoinKind::Semi, domain, condition), predicates })
    }

    /// Applies all the predicates of `lifted`, which read only `columns` of the outer row. Each row then
    /// says, in the returned columns, which outer values it belongs to.
    fn apply_predicates(&self, lifted: Lifted, columns: &[Field]) -> Result<(Plan, Vec<Field>)> {
        let Lifted { mut plan, mut predicates } = lifted;
        let own = plan.fields();
        let equal_column = |column: &Field| {
            let mut keys = predicates.iter().filter_map(|term| self.key(term));
            let (inner, _) = keys.find(|(_, outer)| outer.as_column() == Some(column))?;
            let can_stand_in = |inner: &&Field| {
                own.contains(inner) && inner.ty == column.ty && column.ty.equal_means_identical()
            };
            inner.as_column().filter(can_stand_in).cloned()
        };
        let local = match columns.iter().map(equal_column).collect() {
            // An inner column also has values that no outer row does.
            Some(local) if !self.is_partial || columns.is_empty() => local,
            _ => {
                let (domain, local) = self.domain(columns)?;
                plan = domain.join(JoinKind::Inner, plan, Vec::new());
                local
            }
        };
        predicates.iter_mut().for_each(|term| substitute(term, &stand_ins(columns, &local)));
        Ok((plan.filter(predicates), local))
    }

    /// Makes `exprs` read the subquery's own columns in place of outer ones.
    pub fn with_outer_values(&self, lifted: Lifted, exprs: Vec<&mut Expr>) -> Result<Lifted> {
        let columns = self.outer_columns(exprs.iter().map(|expr| &**expr).chain(&lifted.predicates));
        let (plan, local) = self.apply_predicates(lifted, &columns)?;
        exprs.into_iter().for_each(|expr| substitute(expr, &stand_ins(&columns, &local)));
        Ok(Lifted { plan, predicates: not_distinct(&local, &columns) })
    }

    fn new_columns_like(&self, columns: &[Field]) -> Vec<Field> {
        columns.iter().map(|column| self.fields.create(column.label.clone(), column.ty)).collect()
    }

    /// Either side of a full join may be null-extended, so both carry the outer values.
    pub fn lift_full_join(&self, left: Plan, right: Plan, mut condition: Vec<Expr>) -> Result<Lifted> {
        // A union above it gives its rows only the outer values that it reads.
        let read =
            [left.reads_of(&self.outer), right.reads_of(&self.outer), self.outer_columns(condition.iter())]
                .concat();
        let outer: Vec<_> = self.outer.iter().filter(|column| read.contains(column)).cloned().collect();
        let (left, left_values) = self.apply_predicates(self.lift(left)?, &outer)?;
        let (right, right_values) = self.apply_predicates(self.lift(right)?, &outer)?;
        condition.iter_mut().for_each(|term| substitute(term, &stand_ins(&outer, &left_values)));
        condition.extend(not_distinct(&left_values, &right_values));
        let merged = self.new_columns_like(&outer);
        let either = |(left, right): (&Field, &Field)| {
            Expr::call(Function::Coalesce, vec![left.into(), right.into()], left.ty)
        };
        let columns = merged.iter().cloned().zip(left_values.iter().zip(&right_values).map(either)).collect();
        let plan = left.join(JoinKind::Full, right, condition).extend(columns);
        Ok(Lifted { plan, predicates: not_distinct(&merged, &outer) })
    }

    /// Every input of a union, recursive or not, says which outer values each of its rows belongs to.
    pub fn lift_union(&self, mut union: Plan) -> Result<Lifted> {
        let columns = union.reads_of(&self.outer);
        let (fields, inputs): (_, Vec<_>) = match &mut union {
            Plan::UnionAll { fields, inputs } => (fields, inputs.iter_mut().collect()),
            Plan::Recursive { id, fields, seed, step, .. } => {
                self.correlate_rounds(&mut step.0, *id, &columns);
                (fields, vec![&mut **seed, &mut **step])
            }
            _ => return Err(Error::internal("not a union")),
        };
        for (input, feed) in inputs {
            let (plan, local) = self.apply_predicates(self.lift(input.take())?, &columns)?;
            *input = plan;
            feed.extend(local);
        }
        let values = self.new_columns_like(&columns);
        fields.extend(values.iter().cloned());
        Ok(Lifted { plan: union, predicates: not_distinct(&values, &columns) })
    }

    /// A round reads only the last round's rows for its own outer values.
    fn correlate_rounds(&self, step: &mut Plan, recursion: usize, columns: &[Field]) {
        step.rewrite(&mut |plan| {
            if let Plan::WorkingTable { id, fields } = plan
                && *id == recursion
            {
                let values = self.new_columns_like(columns);
                fields.extend(values.iter().cloned());
                *plan = plan.take().filter(not_distinct(&values, columns));
            }
        });
    }
}
