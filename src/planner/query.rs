//! Plans a whole query.

use super::bind::BoundQuery;
use super::distribute::hooks::{Planning, Review, SelectMethod};
use super::distribute::{Distributor, worker_for};
use super::distribution::{Destination, Distribution};
use super::logical::{Pruning, SharedCte, fields_of};
use super::parameters::{check_conversions, conversions_in, fill_clock, fill_parameters};
use super::physical::{Operator, PhysicalNode};
use super::rewrite::{pad_result, rewrite};
use super::tasks::shards_read;
use crate::base::error::Result;
use crate::base::expr::{EvalContext, Expr, ExprKind, Field, Function};
use crate::base::types::Value;
use crate::planner::distribute::hooks::Request;
use crate::store::catalog::Table;
use crate::trace::{Purpose, RuleSnapshot};
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
pub struct QueryPlan {
    /// The result's columns in order, each with its name.
    pub columns: Vec<(Field, String)>,
    /// Its fields are the result's columns.
    pub root: Arc<PhysicalNode>,
    pub rules: Arc<[RuleSnapshot]>,
    pub notices: Vec<String>,
    /// False if other parameters might call for another plan.
    pub reusable: bool,
    /// Whether it holds something that the next write puts out of date, such as a table's size.
    pub is_snapshot: bool,
    /// The casts of quoted parameters, as bound. A rewrite may drop one, but a bad value is still an error.
    pub conversions: Vec<Expr>,
    /// The positions of the only rows to return, if the others are computed just to be counted.
    pub kept_rows: Option<Range<u64>>,
    /// How the imitated system takes its rows to the table being written, if it has a rule for that.
    pub method: Option<SelectMethod>,
}

/// Rewrites `query`, then distributes it. `parameters` inform its choices, but stay out of the plan.
pub fn plan_query(query: BoundQuery, request: &Request, planning: &'static Planning) -> Result<QueryPlan> {
    let &Request { database, destination, fields, context, parameters, .. } = request;
    let mut findings =
        QueryFindings { conversions: Vec::new(), is_snapshot: false, review: Review::ACCEPTED };
    let mut query = findings.reviewed(query, request, planning)?;
    if request.is_result {
        pad_result(&mut query, fields)?;
    }
    let rewrite = |query| rewrite(query, fields, context, database.settings.plans_cautiously);
    let (BoundQuery { plan, columns }, rules) = rewrite(query)?;
    let distributor = Distributor::new(planning, database, fields, context, parameters)
        .following(&findings.review, request.write);
    let method = findings.review.method;
    let mut shared = Vec::new();
    for cte in plan.shared_ctes() {
        let SharedCte { id, name, plan, columns } = cte.as_ref();
        let named = columns.iter().map(|field| (field.clone(), field.label.to_string())).collect();
        let query = BoundQuery { plan: plan.clone(), columns: named };
        let request = Request { destination: &Destination::Coordinator, write: None, ..*request };
        let (query, _) = rewrite(findings.reviewed(query, &request, planning)?)?;
        shared.push(SharedCte { id: *id, name: name.clone(), columns: query.fields(), plan: query.plan });
    }
    let (root, fits_other_values) =
        distributor.distribute(shared, plan, &fields_of(&columns), destination)?;
    let QueryFindings { conversions, is_snapshot, review: Review { notices, reusable, .. } } = findings;
    let reusable = reusable && fits_other_values || parameters.is_empty();
    Ok(QueryPlan {
        columns,
        root,
        rules: rules.into(),
        notices,
        conversions,
        reusable,
        is_snapshot,
        kept_rows: None,
        method,
    })
}

/// What a [`QueryPlan`] says of a query and its shared common table expressions together.
struct QueryFindings {
    conversions: Vec<Expr>,
    is_snapshot: bool,
    review: Review,
}

impl QueryFindings {
    fn reviewed(
        &mut self,
        mut query: BoundQuery,
        request: &Request<'_>,
        planning: &Planning,
    ) -> Result<BoundQuery> {
        query.plan.visit(&mut |plan| {
            for expr in plan.exprs() {
                self.conversions.extend(conversions_in(expr));
                expr.visit(&mut |part| {
                    self.is_snapshot |= matches!(&part.kind, ExprKind::Call(Function::External(function), _) if function.is_snapshot());
                });
            }
        });
        let review = (planning.review)(&mut query, request)?;
        let notices = [std::mem::take(&mut self.review.notices), review.notices].concat();
        self.review = Review { notices, reusable: self.review.reusable && review.reusable, ..review };
        Ok(query)
    }
}

impl QueryPlan {
    /// The tables that it reads, repeats included.
    pub fn tables(&self) -> impl Iterator<Item = &Arc<Table>> {
        self.root.scans().map(|scan| &scan.table)
    }

    /// The input of the exchange that takes its rows to the table being written, if there is one.
    pub fn before_delivery(&self) -> Option<&Arc<PhysicalNode>> {
        let mut node = &self.root;
        // A column that is selected twice travels once, and is doubled on arrival.
        while let Operator::Project(_) = node.operator {
            node = node.inputs.first()?;
        }
        matches!(node.as_exchange()?.purpose, Purpose::Write { .. }).then(|| node.inputs.first())?
    }

    /// A cached plan with this run's values in place of its parameters. Shards are pruned when it runs.
    pub fn with_parameters(&self, values: &[Value], context: &EvalContext) -> Result<Self> {
        check_conversions(&self.conversions, values, context)?;
        let mut plan = self.clone();
        if !values.is_empty() {
            PhysicalNode::rewrite(&mut plan.root, &mut |node| {
                node.operator.exprs_mut().into_iter().for_each(|expr| fill_parameters(expr, values, context));
                // Running it and telling its story each ask for the shards several times.
                if !prunes_by_the_clock(node)
                    && let Operator::Scan { scan, predicates } = &mut node.operator
                {
                    scan.pruning = Pruning::To(shards_read(scan, predicates).into());
                }
            });
        }
        if plan.root.descendants().into_iter().any(prunes_by_the_clock) {
            PhysicalNode::rewrite(&mut plan.root, &mut |node| {
                if prunes_by_the_clock(node) {
                    node.operator.exprs_mut().into_iter().for_each(|expr| fill_clock(expr, context));
                }
            });
        }
        Ok(plan)
    }

    /// False if it was planned for one worker, and its present values lead to several.
    pub fn fits_its_values(&self) -> bool {
        let fits = |stage: &Arc<PhysicalNode>| {
            worker_for(stage.stage_operators().into_iter().filter_map(|node| match &node.operator {
                Operator::Scan { scan, predicates } => Some((scan, predicates.clone())),
                _ => None,
            }))
            .is_some()
        };
        let stages = self
            .root
            .descendants()
            .into_iter()
            .filter(|node| node.starts_stage())
            .flat_map(|node| &node.inputs);
        stages.filter(|stage| matches!(stage.distribution, Distribution::OneWorker)).all(fits)
    }
}

/// Whether it is a scan whose partitions a filter such as `day > current_date - 7` may rule out.
fn prunes_by_the_clock(node: &PhysicalNode) -> bool {
    let Operator::Scan { scan, predicates } = &node.operator else { return false };
    predicates.iter().any(Expr::is_volatile)
        && (scan.table.local_partitions.is_some() || scan.table.partition_name(0).is_some())
}
