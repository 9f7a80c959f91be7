//! A write, with its names resolved and its strategy chosen.

use super::apply::touches;
use super::route::RowsInTransit;
use super::rules::RowRules;
use super::strategy::StrategyChoice;
use crate::base::column::{Batch, Column};
use crate::base::error::{Error, Result};
use crate::base::expr::{EvalContext, Expr, ExprKind, Field, evaluate_constant};
use crate::base::types::{DataType, Value};
use crate::planner::bind::VersionedColumn;
use crate::planner::distribution::Distribution;
use crate::planner::logical::ScanUse;
use crate::planner::physical::{Operator, PhysicalNode, PlannedExchange};
use crate::planner::tasks::{shards_read, tasks_of};
use crate::planner::{QueryPlan, check_conversions, conversions_in, fill_parameters};
use crate::store::catalog::{GlobalIndex, Table};
use crate::trace::Strategy;
use std::sync::Arc;

pub use crate::planner::distribute::hooks::SelectMethod;

#[derive(Clone)]
pub struct WritePlan {
    pub rules: Arc<RowRules>,
    pub action: WriteAction,
    pub returning: Option<Returning>,
    pub choice: StrategyChoice,
    /// The statement's part for each further table: one that inherits from this one, or that it names as well.
    pub further: Vec<WritePlan>,
}

/// A write inside WITH.
#[derive(Clone)]
pub struct WithWrite {
    pub name: String,
    /// What the plans that read its rows call them.
    pub result: String,
    pub plan: WritePlan,
}

#[derive(Clone)]
pub struct Returning {
    /// Expressions over `fields`, each with its name.
    pub columns: Vec<(Expr, String)>,
    /// The written table's columns, those of joined tables, which the write's query carries along, and `versions`.
    pub fields: Vec<Field>,
    pub versions: Vec<VersionedColumn>,
    /// Computes the columns on the coordinator instead, if they hold a subquery or draw random values.
    pub query: Option<QueryPlan>,
}

impl Returning {
    pub fn carried(&self, table: &Table) -> &[Field] {
        &self.fields[table.columns.len()..self.fields.len() - self.versions.len()]
    }
}

/// What a write has done to some rows.
#[derive(Clone, Copy)]
pub enum RowFate<'a> {
    Inserted,
    /// With the rows as they were. If only some were there before, a last column is NULL for the others.
    Updated(&'a Batch),
    Deleted,
}

impl RowFate<'_> {
    /// The values of a column of `old` or `new`, for the `written` rows.
    fn values(self, column: VersionedColumn, written: &Batch) -> Arc<Column> {
        let version = match (self, column.is_new) {
            (Self::Inserted, false) | (Self::Deleted, true) => None,
            (Self::Updated(old), false) => Some(old),
            _ => Some(written),
        };
        let ty = written.columns.get(column.position).map_or(DataType::BigInt, |values| values.ty);
        match version.map(|rows| rows.columns.get(column.position)) {
            Some(Some(values)) => values.clone(),
            Some(None) => Arc::new(Column::repeat(ty, &Value::Int(1), written.rows)),
            None => Arc::new(Column::repeat(ty, &Value::Null, written.rows)),
        }
    }
}

#[derive(Clone)]
pub enum WriteAction {
    Insert(Insert),
    Modify(Modify),
    Merge(Merge),
}

#[derive(Clone)]
pub struct Insert {
    /// The positions of the columns that the source gives.
    pub columns: Vec<usize>,
    pub source: InsertSource,
    pub conflict: Option<Conflict>,
    /// Whether the statement gives its table another name.
    pub has_alias: bool,
}

#[derive(Clone)]
pub enum InsertSource {
    Values(Vec<Vec<Term>>),
    /// If `placed`, its rows arrive at their shards; otherwise at the coordinator.
    Query {
        plan: QueryPlan,
        placed: bool,
    },
}

/// What VALUES or SET gives a column.
#[derive(Clone)]
pub enum Term {
    Expr(Expr),
    Default,
    /// `nextval` of this sequence.
    Next(String),
}

/// What to do with a row whose unique key is taken.
#[derive(Clone)]
pub struct Conflict {
    /// The names of the keys and unique indexes that this is about; `None` for all.
    pub arbiters: Option<Vec<String>>,
    pub resolution: Resolution,
}

impl Conflict {
    pub fn is_about(&self, key: &str) -> bool {
        self.arbiters.as_ref().is_none_or(|names| names.iter().any(|name| name == key))
    }
}

#[derive(Clone)]
pub enum Resolution {
    Ignore,
    Replace,
    Update(Box<Upsert>),
}

#[derive(Clone)]
pub struct Upsert {
    /// The stored row's columns, then the proposed row's.
    pub fields: Vec<Field>,
    pub assignments: Vec<(usize, Term)>,
    pub condition: Option<Expr>,
    /// If SET or WHERE has a subquery, this works both out for all conflicts at once. For each proposed row that
    /// updates, it yields that row's number and then the last of `fields`, which the assignments read.
    pub query: Option<QueryPlan>,
    /// ON DUPLICATE KEY UPDATE: assignments see earlier ones, a row may change twice, and a change counts 2.
    pub mysql: bool,
    /// Whether a row's shard key may change.
    pub relocates: bool,
}

/// An UPDATE or a DELETE.
#[derive(Clone)]
pub struct Modify {
    /// Yields each row's locator, then a value for each of `computed`, what RETURNING carries, and the shard key.
    pub query: QueryPlan,
    pub computed: Vec<usize>,
    /// The columns that are set to DEFAULT or from a sequence.
    pub drawn: Vec<(usize, Term)>,
    pub deletes: bool,
    /// Whether a row's shard key may change.
    pub relocates: bool,
    /// UPDATE IGNORE: a row stays as it is if its new key is taken.
    pub skips_duplicates: bool,
    /// The statement after its table's name, as a shard gets it.
    pub clauses: Arc<str>,
}

#[derive(Clone)]
pub struct Merge {
    /// For each row that a clause acts on, yields the locator, the clause's position in `clauses`, a value for
    /// each of `computed`, what RETURNING carries, and the shard key. A row to insert has no locator.
    pub query: QueryPlan,
    pub computed: Vec<usize>,
    /// The WHEN clauses, but for those that do nothing.
    pub clauses: Vec<MergeClause>,
    /// Whether the query's rows arrive at their shards, and not at the coordinator.
    pub placed: bool,
    /// The statement after its table's name, as a shard gets it.
    pub text: Arc<str>,
}

#[derive(Clone)]
pub struct MergeClause {
    pub verb: MergeVerb,
    /// The columns that it takes from the query.
    pub computed: Vec<usize>,
    /// The columns that it sets to DEFAULT or from a sequence.
    pub drawn: Vec<(usize, Term)>,
    /// Whether a stored row's shard key may change.
    pub relocates: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MergeVerb {
    Insert,
    Update,
    Delete,
}

impl MergeVerb {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Insert => "INSERT",
            Self::Update => "UPDATE",
            Self::Delete => "DELETE",
        }
    }
}

impl Merge {
    pub fn shards_scanned(&self) -> Vec<usize> {
        target_shards(&self.query)
    }
}

/// The shards of the written table that pruning leaves.
fn target_shards(query: &QueryPlan) -> Vec<usize> {
    let shards = |node: &PhysicalNode| match &node.operator {
        Operator::Scan { scan, predicates } if scan.used_for == ScanUse::Writing => {
            Some(shards_read(scan, predicates))
        }
        _ => None,
    };
    query.root.descendants().into_iter().find_map(shards).unwrap_or_default()
}

impl Modify {
    pub fn assigned(&self) -> Vec<usize> {
        self.computed.iter().copied().chain(self.drawn.iter().map(|(column, _)| *column)).collect()
    }

    pub fn shards_scanned(&self) -> Vec<usize> {
        target_shards(&self.query)
    }

    pub fn command(&self) -> &'static str {
        if self.deletes { "DELETE" } else { "UPDATE" }
    }
}

impl WriteAction {
    /// Whether it may change a shard key, so that rows have to leave their shards.
    pub fn relocates(&self) -> bool {
        match self {
            Self::Insert(Insert {
                conflict: Some(Conflict { resolution: Resolution::Update(upsert), .. }),
                ..
            }) => upsert.relocates,
            Self::Insert(_) => false,
            Self::Modify(modify) => modify.relocates,
            Self::Merge(merge) => merge.clauses.iter().any(|clause| clause.relocates),
        }
    }

    pub fn upsert_query(&self) -> Option<&QueryPlan> {
        let Self::Insert(Insert { conflict: Some(conflict), .. }) = self else { return None };
        if let Resolution::Update(upsert) = &conflict.resolution { upsert.query.as_ref() } else { None }
    }

    /// The query that finds or makes the rows.
    pub fn query(&self) -> Option<&QueryPlan> {
        match self {
            Self::Insert(Insert { source: InsertSource::Query { plan, .. }, .. }) => Some(plan),
            Self::Insert(_) => None,
            Self::Modify(modify) => Some(&modify.query),
            Self::Merge(merge) => Some(&merge.query),
        }
    }

    pub fn select_method(&self) -> Option<SelectMethod> {
        let (plan, placed) = match self {
            Self::Insert(Insert { source: InsertSource::Query { plan, placed }, .. }) => (plan, placed),
            Self::Merge(merge) => return merge.query.method,
            _ => return None,
        };
        let is_on_coordinator = |node: &PhysicalNode| {
            matches!(node.distribution, Distribution::Coordinator | Distribution::Anywhere)
        };
        Some(match plan.before_delivery() {
            _ if !placed || is_on_coordinator(&plan.root) => SelectMethod::Coordinator,
            _ if let Some(method) = plan.method => method,
            Some(sender) if is_on_coordinator(sender) => SelectMethod::Coordinator,
            _ if self.exchanges().is_empty() => SelectMethod::Pushdown,
            _ => SelectMethod::Repartition,
        })
    }

    /// The query's exchanges, the last to run first.
    pub fn exchanges(&self) -> Vec<&PlannedExchange> {
        let nodes = self.query().map(|query| query.root.descendants()).unwrap_or_default();
        nodes.into_iter().filter_map(PhysicalNode::as_exchange).collect()
    }
}

impl WritePlan {
    pub fn table(&self) -> &Arc<Table> {
        &self.rules.table
    }

    pub fn command(&self) -> &'static str {
        match &self.action {
            WriteAction::Insert(Insert {
                conflict: Some(Conflict { resolution: Resolution::Replace, .. }),
                ..
            }) => "REPLACE",
            WriteAction::Insert(_) => "INSERT",
            WriteAction::Modify(modify) => modify.command(),
            WriteAction::Merge(_) => "MERGE",
        }
    }

    /// The shards that are sent the statement whether or not they have rows for it. `None` if only rows are sent.
    pub fn shards_sent(&self) -> Option<Vec<usize>> {
        let is_pushed = self.action.select_method().is_none_or(|method| method == SelectMethod::Pushdown);
        let query = self.action.query().filter(|_| is_pushed)?;
        Some(match (&self.action, self.table().placement.map()) {
            (_, None) => vec![0],
            (WriteAction::Insert(_), _) => {
                let stage = query.before_delivery().unwrap_or(&query.root);
                let mut shards: Vec<_> =
                    tasks_of(stage, 0, &|_, _| true).into_iter().map(|(_, shard)| shard).collect();
                shards.sort_unstable();
                shards
            }
            _ => target_shards(query),
        })
    }

    /// The global indexes that hold a column which it may change.
    pub fn indexes_written(&self) -> impl Iterator<Item = &GlobalIndex> {
        let assigned = self.assigned();
        self.table().global_indexes.iter().filter(move |index| touches(assigned.as_deref(), &index.columns))
    }

    /// For an UPDATE, the only columns that it can change.
    pub fn assigned(&self) -> Option<Vec<usize>> {
        let WriteAction::Modify(modify @ Modify { deletes: false, .. }) = &self.action else { return None };
        Some(self.table().with_generated(&modify.assigned()))
    }

    /// The plan for the first table, then those for the further ones.
    pub fn with_further(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.further)
    }

    /// Every query that it runs.
    pub fn queries(&self) -> Vec<&QueryPlan> {
        let own = self.with_further().flat_map(|plan| {
            [
                plan.action.query(),
                plan.action.upsert_query(),
                plan.returning.as_ref().and_then(|returning| returning.query.as_ref()),
            ]
        });
        own.flatten().collect()
    }

    pub fn returned_columns(&self) -> Vec<(String, DataType)> {
        let columns = self.returning.iter().flat_map(|returning| &returning.columns);
        columns.map(|(expr, name)| (name.clone(), expr.ty)).collect()
    }

    /// What RETURNING reads of the `written` rows, if there is one. `rest` starts with the columns that it carries.
    pub(super) fn returned_rows(
        &self,
        written: &RowsInTransit,
        rest: &[Arc<Column>],
        fate: RowFate,
    ) -> Option<RowsInTransit> {
        let returning = self.returning.as_ref()?;
        let carried = returning.carried(self.table()).len();
        let mut columns = [written.rows.columns.as_slice(), &rest[..carried]].concat();
        columns.extend(returning.versions.iter().map(|&column| fate.values(column, &written.rows)));
        Some(RowsInTransit { rows: Batch { columns, rows: written.rows.rows }, ..*written })
    }

    /// Whether it is for one physical table, with nothing left for the coordinator to arrange.
    pub fn is_single_table_operation(&self) -> bool {
        let is_simple = match &self.action {
            WriteAction::Insert(Insert { source: InsertSource::Values(rows), .. }) => rows.len() == 1,
            WriteAction::Insert(_) | WriteAction::Merge(_) => false,
            WriteAction::Modify(modify) => {
                modify.query.tables().count() == 1 && modify.shards_scanned().len() == 1
            }
        };
        is_simple
            && self.further.is_empty()
            && self.choice.strategy == Strategy::Pushdown
            && self.table().placement.map().is_some()
    }

    /// The plan with this run's values in place of its parameters, and VALUES worked out.
    pub fn with_parameters(&self, values: &[Value], context: &EvalContext) -> Result<Self> {
        let fill = |expr: &mut Expr| {
            check_conversions(&conversions_in(expr), values, context)?;
            fill_parameters(expr, values, context);
            Ok::<_, Error>(())
        };
        let mut plan = self.clone();
        plan.further =
            self.further.iter().map(|part| part.with_parameters(values, context)).collect::<Result<_>>()?;
        if let Some(Returning { columns, query, .. }) = &mut plan.returning {
            columns.iter_mut().try_for_each(|(expr, _)| fill(expr))?;
            *query = query.as_ref().map(|query| query.with_parameters(values, context)).transpose()?;
        }
        let insert = match &mut plan.action {
            WriteAction::Insert(insert) => insert,
            WriteAction::Modify(Modify { query, .. }) | WriteAction::Merge(Merge { query, .. }) => {
                *query = query.with_parameters(values, context)?;
                return Ok(plan);
            }
        };
        match &mut insert.source {
            InsertSource::Query { plan, .. } => *plan = plan.with_parameters(values, context)?,
            InsertSource::Values(rows) => {
                for expr in rows.iter_mut().flatten().filter_map(Term::expr_mut) {
                    fill_parameters(expr, values, context);
                    if expr.as_literal().is_none() {
                        expr.kind = ExprKind::Literal(evaluate_constant(expr, context)?);
                    }
                }
            }
        }
        if let Some(Conflict { resolution: Resolution::Update(upsert), .. }) = &mut insert.conflict {
            let Upsert { assignments, condition, query, .. } = &mut **upsert;
            *query = query.as_ref().map(|query| query.with_parameters(values, context)).transpose()?;
            assignments
                .iter_mut()
                .filter_map(|(_, term)| term.expr_mut())
                .chain(condition)
                .try_for_each(fill)?;
        }
        Ok(plan)
    }
}

impl Term {
    fn expr_mut(&mut self) -> Option<&mut Expr> {
        if let Self::Expr(expr) = self { Some(expr) } else { None }
    }
}
