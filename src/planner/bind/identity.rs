//! A row's *identity*: columns that tell it from all other rows, for `random()` and its kin.
//!
//! A generated value is a hash of its call site and its source row's identity. `SELECT random() FROM t` is bound as
//! a draw from `(call site 1, t.id)` if `id` is the primary key. Without a key, the identity is all the columns and
//! a number among duplicates. It never says where a row is stored or when it is read, so every layout draws the
//! same values.

use super::Binder;
use crate::base::expr::{Expr, ExprKind, Field, Function, WindowFunction};
use crate::base::types::DataType;
use crate::planner::logical::{JoinKind, Plan, Role, WindowUse, fields_of, integer, pass_along};

/// The column that a write supplies to identify the rows that a standalone expression is computed for.
pub const ROW_NUMBER: &str = "shardlab.row";

impl Binder<'_> {
    /// The hidden arguments of a generating function, until [`Self::identify_rows`] completes them.
    pub(super) fn new_call_site(&mut self) -> Vec<Expr> {
        self.call_sites += 1;
        vec![integer(self.call_sites), (&self.source_row).into()]
    }

    /// Gives the generating functions in `exprs` the identity of a row from each of `sources`.
    pub(super) fn identify_rows(&self, sources: &mut [&mut Plan], exprs: &mut [&mut Expr]) {
        if !exprs.iter().any(|expr| expr.columns().contains(&&self.source_row)) {
            return;
        }
        let mut fields: Vec<_> = sources.iter_mut().flat_map(|source| self.identity(source)).collect();
        // Reading the outer values marks the call as correlated, for `draw_for_each_outer_row`.
        for reference in &self.references[self.block.first_reference..] {
            let Some(owner) = self.outer.get(reference.level) else { continue };
            let is_aggregated = owner.clause.allows_aggregates() && !reference.after_grouping;
            if !is_aggregated && !fields.contains(&reference.field) {
                fields.push(reference.field.clone());
            }
        }
        let identity: Vec<_> = fields.iter().map(Expr::from).collect();
        exprs.iter_mut().for_each(|expr| self.fill_identity(expr, &identity));
    }

    /// A correlated subquery runs anew for each outer row, also for two with the same values. So its generating
    /// functions get the identity of that row.
    pub(super) fn draw_for_each_outer_row(&self, outer: &mut Plan, subquery: &mut Plan) {
        let has_draw = |plan: &Plan| plan.exprs().into_iter().any(Expr::draws);
        // The first release drew once for each set of outer values.
        if !subquery.any(&has_draw) || self.database.settings.keeps_first_release() {
            return;
        }
        let outer_columns = outer.fields();
        let mut draws = 0;
        for_each_repeated_draw(subquery, &outer_columns, false, &mut |_| draws += 1);
        if draws > 0 {
            let identity = self.identity(outer);
            let mut add_identity =
                |arguments: &mut Vec<Expr>| arguments.extend(identity.iter().map(Expr::from));
            for_each_repeated_draw(subquery, &outer_columns, false, &mut add_identity);
        }
    }

    pub(super) fn fill_identity(&self, expr: &mut Expr, identity: &[Expr]) {
        expr.rewrite(&mut |expr| {
            if let ExprKind::Call(Function::Draw, arguments) = &mut expr.kind
                && let Some(at) =
                    arguments.iter().position(|value| value.as_column() == Some(&self.source_row))
            {
                arguments.splice(at..=at, identity.iter().cloned());
            }
        });
    }

    /// Columns in which no two rows of `plan` agree. The plan is made to yield them.
    fn identity(&self, plan: &mut Plan) -> Vec<Field> {
        match plan {
            Plan::Scan(scan) if !scan.table.identifying_key().is_empty() => {
                let key =
                    scan.columns.iter().filter(|(_, position)| scan.table.primary_key.contains(position));
                key.map(|(field, _)| field.clone()).collect()
            }
            Plan::Values { rows, .. } if rows.len() <= 1 => Vec::new(),
            Plan::Values { fields, rows } => {
                let number = self.fields.create("row number", DataType::BigInt);
                (0..).zip(rows).for_each(|(position, row)| row.push(integer(position)));
                fields.push(number.clone());
                vec![number]
            }
            Plan::Series { input, series } => [self.identity(input), vec![series.field.clone()]].concat(),
            Plan::Project { input, columns } => {
                let identity = self.identity(input);
                pass_along(columns, identity.iter());
                identity
            }
            Plan::Join { kind: JoinKind::Inner | JoinKind::Left | JoinKind::Full, left, right, .. } => {
                [self.identity(left), self.identity(right)].concat()
            }
            Plan::Aggregate { groups, .. } => fields_of(groups),
            Plan::Window { input, window } if window.used_for == WindowUse::RowIdentity => {
                [input.fields(), fields_of(&window.calls)].concat()
            }
            Plan::Join { left: input, .. }
            | Plan::Filter { input, .. }
            | Plan::Window { input, .. }
            | Plan::Sort { input, .. }
            | Plan::Limit { input, .. }
            | Plan::Subquery { input, .. } => self.identity(input),
            // Equal rows are interchangeable, so it does not matter which of them gets which number.
            _ => {
                let number = self.fields.create("duplicate number", DataType::BigInt);
                let columns = plan.fields().iter().map(Expr::from).collect();
                *plan = plan.take().ranked(
                    WindowUse::RowIdentity,
                    columns,
                    Vec::new(),
                    &[(&number, WindowFunction::RowNumber)],
                );
                plan.fields()
            }
        }
    }
}

/// Hands `edit` the arguments of each draw in `plan` that is made anew for every row of the `outer` columns. Those are
/// the draws that read one, and all in the FROM or the operands of a query that does and that PostgreSQL runs as a
/// whole, rather than merging it into the outer one. `is_rerun` says whether `plan` is part of such a query.
fn for_each_repeated_draw(
    plan: &mut Plan,
    outer: &[Field],
    is_rerun: bool,
    edit: &mut dyn FnMut(&mut Vec<Expr>),
) {
    let is_correlated = || !plan.reads_of(outer).is_empty();
    let is_rerun = match &*plan {
        Plan::UnionAll { .. } | Plan::Limit { .. } | Plan::Aggregate { .. } => is_rerun || is_correlated(),
        Plan::Subquery { role: Role::Expression | Role::OnExpression, .. } => is_correlated(),
        Plan::Subquery {
            role: Role::Derived | Role::UnionOperand | Role::IntersectOperand | Role::ExceptOperand,
            ..
        } => is_rerun,
        // A CTE runs once, unless it is correlated itself. The rows of VALUES can read no column.
        Plan::Subquery { .. } | Plan::Values { .. } => false,
        _ => is_rerun,
    };
    for expr in plan.exprs_mut() {
        expr.rewrite(&mut |expr| {
            if let ExprKind::Call(Function::Draw, arguments) = &mut expr.kind
                && (is_rerun || arguments.iter().flat_map(Expr::columns).any(|column| outer.contains(column)))
            {
                edit(arguments);
            }
        });
    }
    plan.inputs_mut().into_iter().for_each(|input| for_each_repeated_draw(input, outer, is_rerun, edit));
}
