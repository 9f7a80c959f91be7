//! What Citus makes of a query, in version 13 and in version 6.1.
//!
//! Citus decides on the query as it is written, by rules and without statistics. A review applies those
//! rules: it refuses the query, or marks in its plan the parts that run as subplans and as jobs of their own, and
//! the shards that tasks go to. The one planner then distributes the marked plan, with the joins that [`joins`]
//! leaves it. Version 13's rules start in [`select`] and [`writes`], and those of 6.1 are in [`legacy`].

mod combining;
mod ctes;
mod decisions;
mod first_release;
mod inference;
mod join_order;
mod joins;
mod keys;
mod legacy;
mod local_joins;
mod merge;
mod outer_joins;
mod pushdown;
mod refusal;
mod router;
mod select;
mod shape;
mod subplans;
mod tables;
mod worker_settings;
mod write_functions;
mod write_refusal;
mod writes;
mod wrong_answers;

use crate::base::error::{Error, Result};
use crate::base::expr::Field;
use crate::planner::bind::{BoundQuery, RETURNED_ROWS};
use crate::planner::distribute::hooks::{NATIVE, Planning, Request, Review, SelectMethod};
use crate::planner::distribute::worker_for;
use crate::planner::fill_parameters;
use crate::planner::logical::{Plan, Role, Scan, ScanUse};
use crate::planner::rewrite::rewrite;
use crate::planner::written::{WrittenQuery, WrittenWrite};
use crate::store::catalog::Placement;
use crate::store::router::Scheme;
use crate::store::settings::failed_in_first_release;
use decisions::Decisions;
use refusal::Verdict;
use select::{CitusPlanner, Tasks};
use std::cell::{Cell, RefCell};
use write_refusal::WriteRefusal;

pub use write_refusal::mutable_in_merge;
pub use writes::numbers_rows;

/// A repartition that follows no table makes this many buckets for each node.
const BUCKETS_PER_NODE: usize = 4;

pub const CITUS: Planning = Planning {
    review: |query, request| review(query, request, review_current),
    restrict_join: joins::restrict,
    buckets: |database| {
        let has_coordinator = database.catalog.coordinator_address.is_some();
        BUCKETS_PER_NODE * (database.catalog.node_count() + usize::from(has_coordinator))
    },
    regroups_on_workers: false,
    spreads_hot_keys: false,
    ..NATIVE
};

pub const CITUS_6: Planning = Planning {
    review: |query, request| {
        review(query, request, |reviewer, query| {
            if !shape::scans(&query.plan).into_iter().all(tables::is_local) {
                legacy::review(reviewer, &mut query.plan)?;
            }
            Ok(Decisions::default())
        })
    },
    restrict_join: joins::restrict_legacy,
    buckets: |database| BUCKETS_PER_NODE * database.catalog.node_count(),
    ..CITUS
};

/// The state of one statement's review.
struct Reviewer<'a> {
    request: &'a Request<'a>,
    notices: RefCell<Vec<String>>,
    /// The last id of a marker.
    markers: Cell<usize>,
}

type VersionRules = fn(&Reviewer, &mut BoundQuery) -> Result<Decisions>;

fn review(query: &mut BoundQuery, request: &Request, version: VersionRules) -> Result<Review> {
    let scans = shape::scans(&query.plan);
    if let Some(scan) = scans.iter().find(|scan| is_foreign(scan)) {
        let name = &scan.table.name;
        let notice =
            format!("Citus cannot place a table the way {name} is placed, so its verdict is not predicted");
        return Ok(Review { notices: vec![notice], ..Review::ACCEPTED });
    }
    let writes_remotely = match request.write {
        Some(WrittenWrite::InsertSelect { table, .. } | WrittenWrite::InsertValues { table }) => {
            table.placement != Placement::Local
        }
        _ => false,
    };
    let reads_written = |plan: &Plan| matches!(shape::role(plan), Some(Role::Cte { writes: true, .. }));
    if !writes_remotely && scans.iter().all(|scan| tables::is_local(scan)) && !query.plan.any(&reads_written)
    {
        return Ok(Review::ACCEPTED);
    }
    // With other values, a query of several parts may go to one worker whole.
    let reusable = scans.len() <= 1
        && scans.iter().all(|scan| scan.used_for != ScanUse::Locking)
        && !query.plan.any(&shape::is_more_than_a_scan)
        && !query.plan.any(&shape::filters_by_stable_constant);
    let mut last = 0;
    query.plan.visit(&mut |plan| {
        if let Plan::Subquery { id, .. } = plan {
            last = last.max(*id);
        }
    });
    let reviewer = Reviewer { request, notices: RefCell::default(), markers: Cell::new(last) };
    let mut decisions = version(&reviewer, query)?;
    if reusable {
        // Such a plan prunes its one table as it runs, by each run's values.
        (decisions.shards, decisions.is_routed) = Default::default();
    }
    decisions.apply(&reviewer, &mut query.plan);
    let Decisions { is_routed, method, warnings, .. } = decisions;
    reviewer.notices.borrow_mut().extend(warnings);
    Ok(Review { notices: reviewer.notices.take(), reusable, is_routed, method })
}

fn is_foreign(scan: &Scan) -> bool {
    matches!(&scan.table.placement, Placement::Sharded { map, key }
        if !matches!((&map.scheme, key.len()), (Scheme::Hash | Scheme::HashRanges(_), 1) | (Scheme::Single, _)))
}

fn review_current(reviewer: &Reviewer, query: &mut BoundQuery) -> Result<Decisions> {
    let Request { database, write, .. } = reviewer.request;
    if database.settings.replays_first_release
        && write.is_some()
        && (!first_release::accepts(reviewer, &query.plan)
            || first_release::repartitions_write(reviewer, &query.plan))
    {
        let refusal =
            Error::feature_not_supported("the first release took this for a write that Citus refuses");
        return Err(failed_in_first_release(refusal));
    }
    ctes::tell_copies_apart(&mut query.plan, reviewer);
    // Citus reads the set operation of an INSERT as a subquery.
    if matches!(reviewer.request.write, Some(WrittenWrite::InsertSelect { .. }))
        && let Plan::Project { input, .. } = &mut query.plan
        && WrittenQuery::of(input).set_kind().is_some()
    {
        **input = reviewer.marked(input.take(), Role::Derived);
    }
    let (mut written, outputs) = (WrittenQuery::of(&query.plan), query.fields());
    if looks_up_reference_rows(&query.plan, &written) {
        return Ok(Decisions::default());
    }
    let mut planner = CitusPlanner::new(reviewer.request);
    ctes::take_written_rows(&mut written, &mut planner);
    if let Some(inlined) = ctes::inlined(&written, &|cte| ctes::may_inline(cte, reviewer.request))
        && let Ok(decisions) = decide(planner.clone(), inlined, &outputs)
    {
        return Ok(decisions);
    }
    decide(planner, written, &outputs).or_else(|refusal| {
        if !first_release::accepts(reviewer, &query.plan) {
            return Err(refusal);
        }
        let notice = reviewer.request.database.settings.refuse_since_first_release(refusal)?;
        reviewer.notices.borrow_mut().push(notice);
        Ok(Decisions::default())
    })
}

/// Whether it is the RETURNING of a write, with subqueries that each shard can answer from reference tables.
fn looks_up_reference_rows(plan: &Plan, query: &WrittenQuery) -> bool {
    plan.any(&|plan| matches!(plan, Plan::SystemView { name, .. } if name == RETURNED_ROWS))
        && query.scans().into_iter().all(tables::is_reference)
        && query.levels().into_iter().skip(1).all(|level| pushdown::obstacle_in(level).is_none())
}

fn decide(mut planner: CitusPlanner, mut query: WrittenQuery, outputs: &[Field]) -> Verdict<Decisions> {
    pushdown::refuse_locks_on_groups(&query)?;
    let settings_on_workers = worker_settings::check(&query, planner.request);
    match planner.request.write {
        None => planner.decisions.is_routed = planner.select(&mut query, outputs)? == Tasks::One,
        Some(WrittenWrite::InsertValues { .. }) => {
            if !query.sublinks.is_empty() {
                return Err(WriteRefusal::SubqueryInValues.into());
            }
            planner.select(&mut query, outputs)?;
        }
        Some(WrittenWrite::InsertSelect { table, columns }) => {
            planner.insert_select(&mut query, outputs, table, columns)?
        }
        Some(WrittenWrite::Modify { values }) => planner.modify(&mut query, outputs, values)?,
        Some(WrittenWrite::Merge { on, inserted_keys }) => {
            planner.merge(&mut query, outputs, on, inserted_keys)?
        }
    }
    // The coordinator works out the functions of a write that runs within the shards.
    if planner.request.write.is_none()
        || planner.decisions.method.is_some_and(|method| method != SelectMethod::Pushdown)
    {
        planner.decisions.warnings.extend(settings_on_workers?);
    }
    Ok(planner.decisions)
}

impl Reviewer<'_> {
    fn next_marker(&self) -> usize {
        self.markers.set(self.markers.get() + 1);
        self.markers.get()
    }

    fn marked(&self, plan: Plan, role: Role) -> Plan {
        Plan::Subquery { input: Box::new(plan), id: self.next_marker(), role }
    }

    /// As the planner will see it, with this run's parameters.
    fn rewritten(&self, plan: &Plan) -> Result<Plan> {
        let Request { fields, context, parameters, .. } = self.request;
        let mut trial = plan.clone();
        trial.rewrite(&mut |plan| {
            plan.exprs_mut().into_iter().for_each(|expr| fill_parameters(expr, parameters, context));
        });
        let columns = trial.fields().into_iter().map(|field| (field, String::new())).collect();
        let (BoundQuery { plan, .. }, _) =
            rewrite(BoundQuery { plan: trial, columns }, fields, context, false)?;
        Ok(plan)
    }

    /// Whether one worker has the one shard that the query reads of each table.
    fn is_on_one_worker(&self, plan: &Plan) -> Result<bool> {
        if shape::reads_local(plan) {
            return Ok(false);
        }
        let plan = self.rewritten(plan)?;
        let mut scans = Vec::new();
        let mut pending = vec![(&plan, &[][..])];
        while let Some((plan, predicates)) = pending.pop() {
            match plan {
                Plan::Scan(scan) if tables::is_distributed(scan) => scans.push((scan, predicates.to_vec())),
                Plan::Filter { input, predicates } => pending.push((input, predicates)),
                Plan::Subquery { role: Role::Subplan, .. } => {}
                _ => pending.extend(plan.inputs().into_iter().map(|input| (input, &[][..]))),
            }
        }
        Ok(worker_for(scans).is_some())
    }
}
