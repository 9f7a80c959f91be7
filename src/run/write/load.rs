//! Writes that other statements make: COPY, CALL tpch and CREATE TABLE AS.

use super::apply::{ShardChange, apply};
use super::bind::WritePlanner;
use super::plan::WithWrite;
use super::route::RowsInTransit;
use super::rules::RowRules;
use super::run::{Arrival, admit, note_visit, rows_added};
use super::writer::Writer;
use crate::base::column::Batch;
use crate::base::error::Result;
use crate::base::expr::FieldFactory;
use crate::planner::bind::BoundQuery;
use crate::run::execution::{Execution, VisitKind};
use crate::sql::writing_with;
use crate::store::catalog::Table;
use sqlparser::ast;
use std::sync::Arc;

/// Stores rows that the coordinator holds, and returns their number. The batches have the table's
/// columns at the positions in `columns`, already of those types; the others get their defaults.
pub async fn load(
    execution: &mut Execution,
    table: &Arc<Table>,
    columns: &[usize],
    batches: &mut dyn Iterator<Item = Result<Batch>>,
) -> Result<u64> {
    let rules = RowRules::of(table, execution)?;
    let mut memory = execution.context.runtime.reservation();
    let mut added = Vec::new();
    for rows in batches {
        let mut parcel = RowsInTransit::from_node(rows?, execution.database.catalog.coordinator());
        rules.narrow(columns, &mut parcel.rows, &execution.context)?;
        execution.context.runtime.checkpoint(parcel.rows.rows).await?;
        let parcel = admit(execution, &rules, columns, parcel, Arrival::Bulk)?;
        memory.grow(parcel.rows.bytes())?;
        added.push(parcel);
    }
    note_visit(execution, table, VisitKind::Load, &added)?;
    let mut writer = Writer::new(execution);
    let effects =
        apply(execution, table, ShardChange { added, ..ShardChange::default() }, &mut writer.aftermath)
            .await?;
    writer.finish(execution).await?;
    Ok(rows_added(&effects))
}

/// The query of CREATE TABLE AS.
pub struct TableQuery {
    pub rows: BoundQuery,
    /// The writes in its WITH clause.
    writes: Vec<WithWrite>,
}

impl TableQuery {
    pub fn bind(execution: &Execution, query: &ast::Query, fields: &FieldFactory) -> Result<Self> {
        let mut planner = WritePlanner::new(execution, fields, &execution.parameters, &[]);
        let Some(with) = writing_with(query) else {
            return Ok(Self { rows: planner.bound_query(query)?, writes: Vec::new() });
        };
        let writes = planner.writes_in(with)?;
        Ok(Self { rows: planner.bound_query(&ast::Query { with: None, ..query.clone() })?, writes })
    }

    /// Stores its rows, and returns their number.
    pub async fn insert(
        self,
        execution: &mut Execution,
        table: &Arc<Table>,
        fields: &FieldFactory,
    ) -> Result<u64> {
        let plan = WritePlanner::new(execution, fields, &[], &[]).insert_bound(table, self.rows)?;
        let mut writer = Writer::new(execution);
        for write in &self.writes {
            let plan = write.plan.with_parameters(&[], &execution.context)?;
            writer.write_as(&write.result, &plan, execution).await?;
        }
        let written = writer.write(&plan, execution).await?;
        writer.finish(execution).await.map(|()| written.affected)
    }
}
