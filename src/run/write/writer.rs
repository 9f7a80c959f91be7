//! The writes of one statement. There are several if it has some in WITH, or if tables inherit from its target.
//!
//! All of them read the database as it was when the statement began, and foreign keys wait for the last.

use super::apply::Aftermath;
use super::merge::run_merge;
use super::modify::run_modify;
use super::plan::{Returning, WriteAction, WritePlan};
use super::references::settle;
use super::route::{RowsInTransit, home};
use super::run::run_insert;
use crate::base::column::Batch;
use crate::base::error::Result;
use crate::base::expr::evaluate;
use crate::base::runtime::Reservation;
use crate::planner::QueryPlan;
use crate::planner::bind::RETURNED_ROWS;
use crate::planner::physical::{Operator, PhysicalNode};
use crate::run::execution::{Execution, VisitKind};
use crate::run::executor::{QueryOutput, run_query};
use crate::store::database::Database;
use std::borrow::Cow;

pub struct Writer {
    snapshot: Database,
    pub(super) aftermath: Aftermath,
    /// What the writes so far have returned, by the name under which plans read it.
    results: Vec<(String, Batch)>,
    memory: Reservation,
}

#[derive(Default)]
pub struct Written {
    pub affected: u64,
    /// The rows of RETURNING, where they were written.
    pub returned: Vec<RowsInTransit>,
}

/// Runs a statement that is one write.
pub async fn run(plan: &WritePlan, execution: &mut Execution) -> Result<Written> {
    let mut writer = Writer::new(execution);
    let written = writer.write(plan, execution).await?;
    writer.finish(execution).await.map(|()| written)
}

impl Writer {
    pub fn new(execution: &Execution) -> Self {
        Self {
            snapshot: execution.database.clone(),
            aftermath: Aftermath::default(),
            results: Vec::new(),
            memory: execution.context.runtime.reservation(),
        }
    }

    /// The tables as the statement sees them, if it has already written to some.
    pub(super) fn before_earlier_writes(&self) -> Option<&Database> {
        (!self.results.is_empty()).then_some(&self.snapshot)
    }

    /// Lets the rest of the statement see what it has written so far.
    pub fn look_again(&mut self, execution: &Execution) {
        self.snapshot = execution.database.clone();
    }

    pub async fn read(&self, plan: &QueryPlan, execution: &mut Execution) -> Result<QueryOutput> {
        execution.visit_reads(&plan.root);
        let mut plan = Cow::Borrowed(plan);
        if !self.results.is_empty() {
            PhysicalNode::rewrite(&mut plan.to_mut().root, &mut |node| {
                if let Operator::SystemView { name, rows } = &mut node.operator
                    && let Some((_, result)) = self.results.iter().rfind(|(known, _)| known == name)
                {
                    let types = node.fields.iter().map(|field| field.ty);
                    *rows = if result.rows == 0 { Batch::empty(types) } else { result.clone() };
                }
            });
        }
        run_query(&plan, &self.snapshot, &execution.context, &mut execution.recorder).await
    }

    pub async fn write(&mut self, plan: &WritePlan, execution: &mut Execution) -> Result<Written> {
        plan.choice.record(&mut execution.recorder.trace);
        execution.notices.extend(plan.choice.notice.clone());
        let mut total = Written::default();
        for plan in plan.with_further() {
            let written = match &plan.action {
                WriteAction::Insert(insert) => run_insert(plan, insert, execution, self).await,
                WriteAction::Modify(modify) => run_modify(plan, modify, execution, self).await,
                WriteAction::Merge(merge) => run_merge(plan, merge, execution, self).await,
            }?;
            if execution.notes_visits()
                && let Some(shards) = plan.shards_sent()
            {
                execution.visit(plan.table(), VisitKind::Write, &shards);
            }
            execution.count_stored_memory();
            total.affected += written.affected;
            if let Some(returning) = &plan.returning {
                total.returned.extend(self.returning(plan, returning, written.returned, execution).await?);
            }
        }
        Ok(total)
    }

    /// Runs a write in WITH. The coordinator collects what it returns, which later plans read as `name`.
    pub async fn write_as(&mut self, name: &str, plan: &WritePlan, execution: &mut Execution) -> Result<u64> {
        let written = self.write(plan, execution).await?;
        let names = plan.returned_columns().into_iter().map(|(name, _)| name).collect();
        self.collect(name, plan, names, written.returned, execution);
        Ok(written.affected)
    }

    /// Meets the foreign keys' obligations, and tidies the shards up.
    pub async fn finish(mut self, execution: &mut Execution) -> Result<()> {
        settle(execution, &mut self.aftermath).await?;
        self.aftermath.compact(execution)?;
        execution.count_stored_memory();
        Ok(())
    }

    /// Makes RETURNING's columns of the rows that were written.
    async fn returning(
        &mut self,
        plan: &WritePlan,
        returning: &Returning,
        mut parcels: Vec<RowsInTransit>,
        execution: &mut Execution,
    ) -> Result<Vec<RowsInTransit>> {
        if let Some(query) = &returning.query {
            let names = returning.fields.iter().map(|field| field.label.to_string()).collect();
            let batches = self.read_over(query, plan, names, parcels, execution).await?;
            let coordinator = execution.database.catalog.coordinator();
            parcels = batches.into_iter().map(|rows| RowsInTransit::from_node(rows, coordinator)).collect();
        } else {
            for RowsInTransit { rows, .. } in &mut parcels {
                let exprs = returning.columns.iter().map(|(expr, _)| expr);
                let columns = exprs.map(|expr| evaluate(expr, &returning.fields, rows, &execution.context));
                rows.columns = columns.collect::<Result<_>>()?;
            }
        }
        self.memory.grow(parcels.iter().map(|parcel| parcel.rows.bytes()).sum())?;
        Ok(parcels)
    }

    /// Runs a `query` that reads `parcels`, which the write of `plan` has left in its shards.
    pub(super) async fn read_over(
        &mut self,
        query: &QueryPlan,
        plan: &WritePlan,
        columns: Vec<String>,
        parcels: Vec<RowsInTransit>,
        execution: &mut Execution,
    ) -> Result<Vec<Batch>> {
        self.collect(RETURNED_ROWS, plan, columns, parcels, execution);
        Ok(self.read(query, execution).await?.partitions.concat())
    }

    /// Brings a write's rows to the coordinator, and ends its stages, since what follows waits for them.
    fn collect(
        &mut self,
        name: &str,
        plan: &WritePlan,
        columns: Vec<String>,
        parcels: Vec<RowsInTransit>,
        execution: &mut Execution,
    ) {
        let table = plan.table();
        let sender = |parcel: &RowsInTransit| {
            let shard = parcel.shard.filter(|&shard| shard < table.placement.shard_count());
            parcel.from.or_else(|| home(execution, table, shard?)).unwrap_or(0)
        };
        let senders: Vec<_> = parcels.iter().map(|parcel| (sender(parcel), &parcel.rows)).collect();
        execution.recorder.end_write(table, columns, &senders);
        self.results.push((name.to_owned(), Batch::concat(parcels.into_iter().map(|parcel| parcel.rows))));
    }
}
