//! The first release's verdict on a query. It knew fewer of version 13's rules, and some of them wrongly, but what
//! its workspaces store depends on them. So these rules are frozen: they follow that release, and not Citus.

use super::join_order::Version;
use super::keys::EqualKeys;
use super::{Reviewer, shape, tables};
use crate::base::expr::{Expr, Field};
use crate::planner::logical::{JoinKind, Plan, Role, Scan, equated};
use crate::systems::citus::settings::CitusSettings;

pub(super) fn accepts(reviewer: &Reviewer, plan: &Plan) -> bool {
    let mut plan = plan.clone();
    plan.rewrite(&mut |plan| match plan {
        Plan::Subquery { role: role @ Role::OnExpression, .. } => *role = Role::Expression,
        Plan::Subquery { role: role @ Role::ExceptOperand, .. } => *role = Role::IntersectOperand,
        _ => {}
    });
    // It marks subplans as it goes, and must leave no notice.
    let apart = Reviewer { notices: Default::default(), markers: reviewer.markers.clone(), ..*reviewer };
    FirstRules(&apart).review(&mut plan).is_some()
}

/// Whether it is an UPDATE or DELETE for one worker that joins on other columns than the keys. That release did not
/// send a write to a worker whole, so it planned to repartition, which it then refused.
pub(super) fn repartitions_write(reviewer: &Reviewer, plan: &Plan) -> bool {
    let has_key = |scan: &Scan| tables::is_target(scan) && tables::key(scan).is_some();
    let is_apart = shape::scans(plan).into_iter().any(has_key)
        && FirstRules(reviewer).is_on_one_worker(plan)
        && EqualKeys::of(plan).apart(plan).is_some();
    let moves_rows = |join: &Plan| {
        let Plan::Join { left, right, condition, .. } = join else { return false };
        let keys: Vec<_> = shape::scans(join).into_iter().filter_map(tables::key).collect();
        let own = left.fields();
        let is_across = |(one, other): &(&Field, &Field)| own.contains(one) != own.contains(other);
        let pairs: Vec<_> = condition.iter().filter_map(equated).filter(is_across).collect();
        modifies(left) != modifies(right)
            && reads_distributed(left)
            && reads_distributed(right)
            && !pairs.is_empty()
            && !pairs.iter().any(|(one, other)| keys.contains(one) && keys.contains(other))
    };
    is_apart && reviewer.rewritten(plan).is_ok_and(|plan| plan.any(&moves_rows))
}

/// Each rule gives `None` for a query that it refuses.
struct FirstRules<'a>(&'a Reviewer<'a>);

impl FirstRules<'_> {
    fn review(&self, plan: &mut Plan) -> Option<()> {
        if shape::scans(plan).into_iter().all(tables::is_local) || self.is_on_one_worker(plan) {
            return Some(());
        }
        let before = shape::remaining(plan).len();
        self.plan_ctes(plan)?;
        self.plan_level(plan, true)?;
        let has_subplans = shape::remaining(plan).len() != before;
        if !reads_distributed(plan) || has_subplans && self.is_on_one_worker(plan) {
            return Some(());
        }
        self.can_push_down(plan).then_some(())
    }

    fn is_on_one_worker(&self, plan: &Plan) -> bool {
        self.0.is_on_one_worker(plan).unwrap_or(false)
    }

    /// Makes a table or a subquery a subplan, unless it reads the query around it.
    fn plan_apart(&self, item: &mut Plan) -> Option<()> {
        match item {
            Plan::Subquery { role: Role::Subplan, .. } => {}
            _ if !item.outer_columns().is_empty() => {}
            Plan::Subquery { input, role, .. } => {
                self.review(input)?;
                *role = Role::Subplan;
            }
            _ => *item = self.0.marked(item.take(), Role::Subplan),
        }
        Some(())
    }

    fn plan_items(&self, level: &mut Plan, wanted: &dyn Fn(&Plan) -> bool) -> Option<()> {
        shape::items_mut(level)
            .into_iter()
            .filter(|item| wanted(item))
            .try_for_each(|item| self.plan_apart(item))
    }

    fn plan_ctes(&self, plan: &mut Plan) -> Option<()> {
        let operators = shape::remaining(plan);
        if operators.iter().any(|plan| matches!(plan, Plan::Recursive { .. })) {
            return None;
        }
        let id_of = |plan: &&Plan| if let Plan::Subquery { id, .. } = plan { Some(*id) } else { None };
        let uses: Vec<_> = operators.iter().filter_map(id_of).collect();
        self.plan_shared_ctes(plan, &uses)
    }

    fn plan_shared_ctes(&self, plan: &mut Plan, uses: &[usize]) -> Option<()> {
        let is_shared = |id: &usize| uses.iter().filter(|used| *used == id).count() > 1;
        match plan {
            Plan::Subquery { role: Role::Subplan, .. } => Some(()),
            Plan::Subquery { input, id, role: Role::Cte { materialized, .. } }
                if materialized.unwrap_or_else(|| is_shared(id))
                    || input.any(&|plan| plan.exprs().into_iter().any(Expr::draws)) =>
            {
                self.plan_apart(plan)
            }
            // The copies of one subquery, as NOT IN makes them, are one use of what they read.
            Plan::Subquery { input, id, .. } if is_shared(id) => self.plan_ctes(input),
            _ => plan.inputs_mut().into_iter().try_for_each(|input| self.plan_shared_ctes(input, uses)),
        }
    }

    fn plan_level(&self, level: &mut Plan, is_top: bool) -> Option<()> {
        for item in shape::items_mut(level) {
            let Plan::Subquery { input, role, .. } = item else { continue };
            if *role == Role::Subplan {
                continue;
            }
            self.plan_level(input, false)?;
            if shape::reads_local(input)
                || needs_merging(input)
                || EqualKeys::of(input).apart(input).is_some()
            {
                self.plan_apart(item)?;
            }
        }
        self.plan_set_operands(level, is_top)?;
        self.plan_unjoined_subqueries(level)?;
        if !shape::scans(level).into_iter().all(tables::is_local)
            && shape::level(level).into_iter().any(|item| !shape::is_local(item) && is_source(item))
        {
            self.plan_items(level, &|item| shape::is_local(item) && !modifies(item))?;
        }
        let outer_joins = shape::level(level).into_iter().filter(|plan| shape::is_outer_join(plan)).count();
        let settings = CitusSettings::of(&self.0.request.database.settings);
        self.plan_outer_joins(level, outer_joins == 1 && settings.recurring_outer_join_pushdown)?;
        if distributed_in_from(level).is_empty() {
            self.plan_items(level, &reads_distributed)?;
        }
        Some(())
    }

    /// Only a UNION inside another query is pushed down, and only if it lines up the distribution columns.
    fn plan_set_operands(&self, level: &mut Plan, is_top: bool) -> Option<()> {
        let keys = EqualKeys::of(level);
        let is_operand =
            |plan: &Plan| matches!(shape::role(plan), Some(Role::UnionOperand | Role::IntersectOperand));
        let stays_sharded = |plan: &Plan| match plan {
            Plan::UnionAll { fields, .. } => {
                keys.among(fields.iter().map(Expr::from).collect::<Vec<_>>().iter())
            }
            _ => shape::role(plan) != Some(Role::IntersectOperand),
        };
        if is_top || !shape::level(level).into_iter().all(stays_sharded) {
            self.plan_items(level, &|item| is_operand(item) && reads_distributed(item))?;
        }
        Some(())
    }

    /// The first distributed table is the anchor. A subquery that is not joined to it by key runs apart.
    fn plan_unjoined_subqueries(&self, level: &mut Plan) -> Option<()> {
        let (keys, own) = (EqualKeys::of(level), shape::level(level));
        let is_own =
            |scan: &&_| own.iter().any(|plan| matches!(plan, Plan::Scan(own) if std::ptr::eq(own, *scan)));
        let tables = distributed_in_from(level);
        let Some(anchor) = tables.iter().copied().find(is_own).or(tables.first().copied()).cloned() else {
            return Some(());
        };
        self.plan_items(level, &|item| {
            matches!(shape::role(item), Some(Role::Derived | Role::Cte { .. } | Role::Expression))
                && shape::distributed(item).iter().any(|scan| !keys.are_joined(&anchor, scan))
        })
    }

    /// If the preserved side of an outer join is whole on every worker, each would report its unmatched rows.
    fn plan_outer_joins(&self, plan: &mut Plan, may_push_down: bool) -> Option<()> {
        if shape::is_subquery(plan) {
            return Some(());
        }
        plan.inputs_mut().into_iter().try_for_each(|input| self.plan_outer_joins(input, may_push_down))?;
        let Plan::Join { kind: kind @ (JoinKind::Left | JoinKind::Full), left, right, condition } = plan
        else {
            return Some(());
        };
        let recurs = |side: &Plan| distributed_in_from(side).is_empty();
        let sharded = match (recurs(left), recurs(right), &*kind) {
            (true, false, JoinKind::Left) if may_push_down && splits_by_key(left, right, condition) => {
                return Some(());
            }
            (true, false, _) => right,
            (false, true, JoinKind::Full) => left,
            _ => return Some(()),
        };
        self.plan_items(sharded, &reads_distributed)?;
        recurs(sharded).then_some(())
    }

    /// Plain inner joins may be repartitioned. All else goes to the shards whole.
    fn can_push_down(&self, plan: &Plan) -> bool {
        if has_grouping_sets(shape::remaining(plan)) {
            return false;
        }
        let mut merged = plan.clone();
        shape::pull_up(&mut merged);
        if !modifies(plan) && !is_beyond_joins(&merged) {
            return self.0.order_joins(&mut merged, Version::Current).is_ok();
        }
        EqualKeys::of(plan).apart(plan).is_none()
            && !shape::reads_local(plan)
            && !distributed_in_from(plan).is_empty()
            && tables::not_colocated(&shape::scans(plan)).is_none()
    }
}

/// A single grouping, which `grouping()` asks about, did not count.
fn has_grouping_sets(operators: Vec<&Plan>) -> bool {
    let is_set = |plan: &&Plan| shape::role(plan) == Some(Role::GroupingSet);
    operators.into_iter().filter(is_set).count() > 1
}

/// Whether the shards' results for a subquery cannot simply be laid end to end.
fn needs_merging(level: &Plan) -> bool {
    let (keys, is_sharded) = (EqualKeys::of(level), reads_distributed(level));
    has_grouping_sets(shape::clauses(level))
        || shape::clauses(level).into_iter().any(|plan| match plan {
            Plan::Limit { .. } | Plan::Subquery { role: Role::IntersectOperand, .. } => true,
            Plan::Aggregate { groups, .. } => {
                groups.is_empty() || is_sharded && !keys.among(groups.iter().map(|(_, key)| key))
            }
            Plan::Window { window, .. } => {
                window.partition_by.is_empty() || is_sharded && !keys.among(window.partition_by.iter())
            }
            _ => false,
        })
}

fn is_beyond_joins(level: &Plan) -> bool {
    let keys = EqualKeys::of(level);
    let is_no_table = |plan: &Plan| {
        shape::is_subquery(plan)
            || shape::is_outer_join(plan)
            || matches!(plan, Plan::Values { .. } | Plan::UnionAll { .. })
    };
    let is_keyed_window =
        |plan: &Plan| matches!(plan, Plan::Window { window, .. } if keys.among(window.partition_by.iter()));
    shape::level(level).into_iter().any(is_no_table) || shape::clauses(level).into_iter().any(is_keyed_window)
}

/// The distributed tables in FROM, at any depth, in the order in which they are written.
fn distributed_in_from(plan: &Plan) -> Vec<&Scan> {
    let is_outside = |plan: &Plan| matches!(shape::role(plan), Some(Role::Subplan | Role::Expression));
    let scans: Vec<_> = shape::operators(plan, &is_outside).into_iter().filter_map(shape::as_scan).collect();
    let mut found = tables::distributed(&scans);
    found.sort_by_key(|scan| shape::written_order(scan));
    found
}

fn modifies(plan: &Plan) -> bool {
    shape::scans(plan).into_iter().any(tables::is_target)
}

fn is_source(item: &Plan) -> bool {
    matches!(item, Plan::Scan(_)) || matches!(shape::role(item), Some(Role::Derived | Role::Cte { .. }))
}

fn reads_distributed(item: &Plan) -> bool {
    !shape::distributed(item).is_empty()
}

/// Whether each shard of `right` can be joined with just the reference rows that hash to it.
fn splits_by_key(left: &Plan, right: &Plan, condition: &[Expr]) -> bool {
    let (Plan::Scan(_), Plan::Scan(table)) = (left, right) else { return false };
    let (outer, key) = (left.fields(), tables::key(table));
    let is_pair = |own, other| key == Some(own) && outer.contains(other) && own.ty == other.ty;
    condition
        .iter()
        .filter_map(equated)
        .any(|(first, second)| is_pair(first, second) || is_pair(second, first))
}
