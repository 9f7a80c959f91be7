//! The cost phase: decides where each operator runs, and adds the exchanges that this takes.
//!
//! It builds the physical plan from the leaves up. Each operator says what it requires of its inputs, and
//! `enforce` adds an exchange where an input provides less. Where there are several ways, as for a join, each
//! is costed and the cheapest is kept.

mod aggregate;
mod cost;
mod enforce;
pub mod hooks;
mod index;
mod join;
mod join_index;
mod one_worker;
mod operators;
mod ordering;
mod shared;
mod trim;
mod union;
#[cfg(debug_assertions)]
mod validate;
mod withhold;

pub use join::{JoinCase, JoinOption, Move};
pub use one_worker::worker_for;

use super::distribution::{Destination, Distribution, Required};
use super::estimate::Estimator;
use super::logical::{JoinKind, Plan, Role, SharedCte};
use super::physical::{Operator, PhysicalNode};
use super::written::WrittenWrite;
use crate::base::error::Result;
use crate::base::expr::{EvalContext, Field, FieldFactory};
use crate::base::runtime::Runtime;
use crate::base::types::Value;
use crate::planner::distribute::hooks::{Planning, Review, SelectMethod};
use crate::store::database::Database;
use crate::store::profile::costs::Costs;
use crate::trace::Purpose;
use one_worker::Spread;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A recursion's rounds are taken to be small, so that they travel to the tables and not the reverse.
const WORKING_TABLE_ROWS: f64 = 10.0;

pub struct Distributor<'a> {
    database: &'a Database,
    fields: &'a FieldFactory,
    runtime: &'a Runtime,
    estimator: Estimator<'a>,
    planning: &'static Planning,
    costs: &'static Costs,
    workers: usize,
    /// Whether one worker has every shard that the query reads.
    on_one_worker: Cell<bool>,
    /// Whether the result is rows of the written table, which are changed where they are stored.
    changes_stored_rows: bool,
    /// Whether each shard runs the whole statement on its own rows, so that ORDER BY holds only within a shard.
    sorts_each_shard: bool,
    wanted_keys: join_index::WantedKeys,
    /// The estimated rows of each shared common table expression that has been planned.
    shared_rows: RefCell<BTreeMap<usize, f64>>,
}

impl<'a> Distributor<'a> {
    pub fn new(
        planning: &'static Planning,
        database: &'a Database,
        fields: &'a FieldFactory,
        context: &'a EvalContext,
        parameters: &'a [Value],
    ) -> Self {
        Self {
            database,
            fields,
            runtime: &context.runtime,
            estimator: Estimator::new(database, context, parameters),
            planning,
            costs: &database.settings.profile.costs,
            workers: database.catalog.node_count(),
            on_one_worker: Cell::new(false),
            changes_stored_rows: false,
            sorts_each_shard: false,
            wanted_keys: join_index::WantedKeys::default(),
            shared_rows: RefCell::default(),
        }
    }

    /// A routed query whose shards are all on one worker runs there whole, with no exchange inside it.
    /// That holds even if its rows then go to other workers, as those of INSERT … SELECT may.
    pub fn following(mut self, review: &Review, write: Option<WrittenWrite>) -> Self {
        self.changes_stored_rows = matches!(write, Some(WrittenWrite::Modify { .. }));
        self.on_one_worker.set(review.is_routed);
        self.sorts_each_shard = review.method == Some(SelectMethod::Pushdown);
        self
    }

    /// The finished plan, and whether it would be chosen for other parameters too.
    pub fn distribute(
        mut self,
        shared: Vec<SharedCte>,
        plan: Plan,
        result: &[Field],
        destination: &Destination,
    ) -> Result<(Arc<PhysicalNode>, bool)> {
        self.wanted_keys = join_index::WantedKeys::of(&plan);
        let spread = self.spread(&plan);
        let is_for_client = matches!(destination, Destination::Coordinator);
        self.on_one_worker.set(spread == Spread::OneWorker && (is_for_client || self.on_one_worker.get()));
        let purpose = match destination {
            Destination::Coordinator => Purpose::Result,
            Destination::Shards { table, .. } | Destination::EveryNode { table } => {
                Purpose::Write { table: table.clone() }
            }
        };
        let planned =
            if shared.is_empty() { self.plan(plan)? } else { self.after_shared_ctes(shared, plan, result)? };
        // The worker that has found the rows of a routed UPDATE or DELETE also has their shard.
        let is_in_place = self.changes_stored_rows
            && self.on_one_worker.get()
            && matches!(planned.distribution, Distribution::OneWorker)
            && matches!(destination, Destination::Shards { .. });
        let required = || if is_in_place { Required::OnWorkers } else { destination.required(result) };
        let mut delivered = self.enforce(planned, required(), purpose);
        self.withhold_risky_remedies(&mut delivered);
        let finished = trim::finish(&delivered, result);
        // Every plan of every test is checked. A release build trusts the planner, and saves the time.
        #[cfg(debug_assertions)]
        validate::check(&finished, &required(), self.sorts_each_shard)?;
        Ok((finished, spread != Spread::OneShardEach))
    }

    fn plan(&self, plan: Plan) -> Result<Arc<PhysicalNode>> {
        self.runtime.check_without_pausing()?;
        Ok(match plan {
            Plan::Scan(scan) => self.scan(scan, Vec::new())?,
            Plan::Filter { input, predicates } => match *input {
                Plan::Scan(scan) => self.scan(scan, predicates)?,
                input => self.filter(self.plan(input)?, predicates),
            },
            Plan::Values { fields, rows } => {
                let count = rows.len() as f64;
                self.leaf(Operator::Values(rows), fields, Distribution::Anywhere, count)
            }
            Plan::SystemView { name, fields, rows } => {
                let count = rows.rows as f64;
                self.leaf(Operator::SystemView { name, rows }, fields, Distribution::Coordinator, count)
            }
            Plan::WorkingTable { id, fields } => self.leaf(
                Operator::WorkingTable { id },
                fields,
                Distribution::Coordinator,
                WORKING_TABLE_ROWS,
            ),
            Plan::SharedRows { cte, fields } => self.read_shared_cte(cte.id, fields),
            Plan::Series { input, series } => self.series(self.plan(*input)?, series),
            Plan::Project { input, columns } => self.project(self.plan(*input)?, columns),
            Plan::Join { kind: JoinKind::Inner, .. } => self.inner_joins(plan)?,
            Plan::Join { kind, left, right, condition } => {
                self.join(kind, self.plan(*left)?, self.plan(*right)?, condition)?
            }
            Plan::Aggregate { input, groups, aggregates } => {
                self.aggregate(self.plan(*input)?, groups, aggregates)?
            }
            Plan::Window { input, window } => self.window(self.plan(*input)?, window),
            Plan::Sort { input, keys } => self.sort(self.plan(*input)?, keys, None),
            Plan::Limit { input, limit, offset } => self.limit(*input, limit, offset)?,
            Plan::UnionAll { fields, inputs } => self.union_all(fields, inputs)?,
            Plan::Recursive { id, fields, seed, step, distinct } => {
                self.recursive(id, fields, [*seed, *step], distinct)?
            }
            Plan::Subquery { input, id, role: Role::Subplan } => self.subplan(*input, id)?,
            Plan::Subquery { input, role: Role::Job { keyed: false }, .. } => {
                let input = self.plan(*input)?;
                Arc::new(PhysicalNode {
                    distribution: input.distribution.project(&[]),
                    ..PhysicalNode::clone(&input)
                })
            }
            Plan::Subquery { input, .. } => self.plan(*input)?,
        })
    }

    /// A subplan runs first, and the coordinator hands its rows to every worker. It is a query of its own, so
    /// one worker may be able to answer it alone.
    fn subplan(&self, plan: Plan, number: usize) -> Result<Arc<PhysicalNode>> {
        let outer = self.on_one_worker.replace(self.spread(&plan) == Spread::OneWorker);
        let result = self.plan(plan);
        self.on_one_worker.set(outer);
        let gathered = self.enforce(result?, Required::OnCoordinator, Purpose::Subplan { number });
        Ok(self.enforce(gathered, Required::OnEveryWorker, Purpose::Subplan { number }))
    }
}
