//! Finds its way in a bound plan, for the rules that rebuild one. A *level* is one SELECT without its subqueries.

use super::tables::is_distributed;
use crate::base::expr::ColumnId;
use crate::planner::logical::{JoinKind, Plan, Role, Scan, WindowUse};
use crate::store::catalog::Placement;
use crate::systems::citus::volatility::has_stable_constant;

pub fn role(plan: &Plan) -> Option<Role> {
    if let Plan::Subquery { role, .. } = plan { Some(*role) } else { None }
}

/// The operators of `plan`, parents first, without those below the ones that `is_leaf` picks.
pub fn operators<'p>(plan: &'p Plan, is_leaf: &dyn Fn(&Plan) -> bool) -> Vec<&'p Plan> {
    let (mut found, mut pending) = (Vec::new(), vec![plan]);
    while let Some(plan) = pending.pop() {
        found.push(plan);
        if !is_leaf(plan) {
            pending.extend(plan.inputs().into_iter().rev());
        }
    }
    found
}

/// The operators at every level, but for those inside subplans.
pub fn remaining(plan: &Plan) -> Vec<&Plan> {
    operators(plan, &|plan| role(plan) == Some(Role::Subplan))
}

pub fn as_scan(plan: &Plan) -> Option<&Scan> {
    if let Plan::Scan(scan) = plan { Some(scan) } else { None }
}

pub fn scans(plan: &Plan) -> Vec<&Scan> {
    remaining(plan).into_iter().filter_map(as_scan).collect()
}

pub fn distributed(plan: &Plan) -> Vec<&Scan> {
    scans(plan).into_iter().filter(|scan| is_distributed(scan)).collect()
}

/// Columns are numbered as the text is read, whereas a right join has its sides swapped.
pub fn written_order(scan: &Scan) -> Option<ColumnId> {
    scan.columns.first().map(|(field, _)| field.id)
}

/// A table or a view that only the coordinator has.
pub fn is_local(plan: &Plan) -> bool {
    matches!(plan, Plan::SystemView { .. })
        || as_scan(plan).is_some_and(|scan| scan.table.placement == Placement::Local)
}

pub fn reads_local(plan: &Plan) -> bool {
    remaining(plan).into_iter().any(is_local)
}

pub fn is_subquery(plan: &Plan) -> bool {
    role(plan).is_some_and(|role| role != Role::GroupingSet)
}

/// The operators of one level, with its subqueries as leaves.
pub fn level(plan: &Plan) -> Vec<&Plan> {
    operators(plan, &is_subquery)
}

/// The operators that a level's own clauses became, without those that only serve a subquery or `random()`.
pub fn clauses(plan: &Plan) -> Vec<&Plan> {
    let (mut found, mut pending) = (Vec::new(), vec![plan]);
    while let Some(plan) = pending.pop() {
        match plan {
            Plan::Join { kind: JoinKind::Single | JoinKind::Mark(_), left, .. } => pending.push(left),
            Plan::Window { input, .. } if is_window_for(plan, WindowUse::RowIdentity) => pending.push(input),
            _ if is_subquery(plan) => found.push(plan),
            _ => {
                found.push(plan);
                pending.extend(plan.inputs());
            }
        }
    }
    found
}

pub fn is_window_for(plan: &Plan, purpose: WindowUse) -> bool {
    matches!(plan, Plan::Window { window, .. } if window.used_for == purpose)
}

/// The tables and subqueries of one level, left to right.
pub fn items_mut(plan: &mut Plan) -> Vec<&mut Plan> {
    if is_subquery(plan) || plan.inputs().is_empty() {
        return vec![plan];
    }
    plan.inputs_mut().into_iter().flat_map(items_mut).collect()
}

pub fn is_outer_join(plan: &Plan) -> bool {
    matches!(plan, Plan::Join { kind: JoinKind::Left | JoinKind::Full, .. })
}

/// Whether PostgreSQL merges this subquery in FROM into the query around it.
pub fn is_simple(subquery: &Plan) -> bool {
    let Plan::Subquery { input, role: Role::Derived | Role::Cte { .. }, .. } = subquery else { return false };
    clauses(input).into_iter().all(|plan| {
        matches!(
            plan,
            Plan::Project { .. }
                | Plan::Filter { .. }
                | Plan::Join { .. }
                | Plan::Scan(_)
                | Plan::Subquery { .. }
        )
    })
}

/// Merges the simple subqueries into their level.
pub fn pull_up(plan: &mut Plan) {
    for item in items_mut(plan) {
        if is_simple(item)
            && let Plan::Subquery { input, .. } = item
        {
            *item = input.take();
            pull_up(item);
        }
    }
}

pub fn is_more_than_a_scan(plan: &Plan) -> bool {
    match plan {
        Plan::Aggregate { aggregates, .. } => {
            aggregates.is_empty() || aggregates.iter().any(|(_, call)| call.distinct)
        }
        _ => matches!(plan, Plan::Subquery { .. } | Plan::Window { .. } | Plan::Join { .. }),
    }
}

pub fn filters_by_stable_constant(plan: &Plan) -> bool {
    matches!(plan, Plan::Filter { predicates, .. } if predicates.iter().any(has_stable_constant))
}
