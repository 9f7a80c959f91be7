//! Resolves a write's names and types, and plans the query inside it.

mod arbiters;
mod assignments;
mod implication;
mod insert;
mod joined;
mod merge;
mod modify;
mod syntax;
mod upsert;
mod with;

use super::plan::{Returning, Term, WriteAction, WritePlan};
use super::rules::{RowRules, assign, named_fields};
use super::strategy::choose;
use crate::base::error::{Error, Result};
use crate::base::expr::{Expr, Field, FieldFactory};
use crate::base::types::Value;
use crate::planner::QueryPlan;
use crate::planner::bind::{Binder, BoundQuery, BoundReturning};
use crate::planner::distribution::Destination;
use crate::planner::written::WrittenWrite;
use crate::run::execution::Execution;
use crate::sql::definition::SequenceUse;
use crate::sql::{Name, name_of, sequence_attribute, sequence_call};
use crate::store::catalog::{ColumnDefault, Placement, Table};
use sqlparser::ast;
use std::sync::Arc;

pub struct WritePlanner<'a> {
    execution: &'a Execution,
    fields: &'a FieldFactory,
    binder: Binder<'a>,
    /// The parameters' values, for estimates.
    values: &'a [Value],
    watcher: Option<Watcher<'a>>,
}

/// Sees a bound query whose rows go into a table. Each pair is a column of the query and the table's column
/// that takes it.
pub type Watcher<'a> = &'a dyn Fn(&BoundQuery, &[(usize, usize)], &Table);

/// The table that is written, with the name that the statement calls it.
struct WrittenTable {
    rules: RowRules,
    alias: String,
}

impl WrittenTable {
    fn table(&self) -> &Arc<Table> {
        &self.rules.table
    }

    fn columns(&self) -> Vec<(Field, String)> {
        named_fields(self.table(), &self.rules.fields)
    }

    /// The position of a column that is written to.
    fn column(&self, name: &ast::ObjectName) -> Result<usize> {
        let Name { schema: qualifier, name: column, span } = Name::from(name);
        if let Some(other) = qualifier.filter(|qualifier| *qualifier != self.alias) {
            return Err(
                Error::unsupported(format!("writing to \"{other}\" as well as \"{}\"", self.alias)).at(span)
            );
        }
        self.table().column(&column).map_err(|error| error.at(span))
    }

    fn alias_for(table: &Table, alias: Option<&ast::Ident>) -> String {
        alias.map_or_else(|| table.name_in_statement().to_owned(), name_of)
    }

    fn refuse_if_computed(&self, column: usize) -> Result<()> {
        let column = &self.table().columns[column];
        let why = match column.default {
            Some(ColumnDefault::Sequence { kind: SequenceUse::Always, .. }) => {
                "an identity column defined as GENERATED ALWAYS"
            }
            _ if column.is_generated() => "a generated column",
            _ => return Ok(()),
        };
        Err(Error::generated_always(format!(
            "cannot insert a non-DEFAULT value into column \"{}\"",
            column.name
        ))
        .with_detail(format!("Column \"{}\" is {why}.", column.name))
        .with_hint("Leave the column out, or write DEFAULT."))
    }
}

fn is_default(expr: &ast::Expr) -> bool {
    matches!(expr, ast::Expr::Identifier(word) if word.quote_style.is_none() && word.value.eq_ignore_ascii_case("default"))
}

/// Fails with the name of the first clause that is present.
fn refuse_clauses(clauses: &[(bool, &str)]) -> Result<()> {
    clauses.iter().find(|(present, _)| *present).map_or(Ok(()), |(_, name)| Err(Error::unsupported(name)))
}

/// Where rows have to be for `table` to store them. `key` has the result columns that hold its shard key.
fn destination(table: &Table, key: Vec<usize>) -> Destination {
    match &table.placement {
        Placement::Local => Destination::Coordinator,
        Placement::Replicated => Destination::EveryNode { table: table.name.clone() },
        Placement::Sharded { map, .. } => {
            Destination::Shards { table: table.name.clone(), map: map.clone(), key }
        }
    }
}

impl<'a> WritePlanner<'a> {
    pub fn new(
        execution: &'a Execution,
        fields: &'a FieldFactory,
        parameters: &'a [Expr],
        values: &'a [Value],
    ) -> Self {
        Self {
            execution,
            fields,
            values,
            watcher: None,
            binder: Binder::new(&execution.database, fields, &execution.context, parameters),
        }
    }

    /// Shows `watcher` each query inside the write, before that query is planned.
    pub fn watched_by(self, watcher: Watcher<'a>) -> Self {
        Self { watcher: Some(watcher), ..self }
    }

    fn target(&mut self, table: &Arc<Table>, alias: Option<&ast::Ident>) -> Result<WrittenTable> {
        let alias = WrittenTable::alias_for(table, alias);
        Ok(WrittenTable { rules: RowRules::new(table, &mut self.binder, self.fields)?, alias })
    }

    /// DEFAULT or `nextval`, which the coordinator supplies rather than evaluates.
    fn drawn_term(&self, expr: &ast::Expr) -> Result<Option<Term>> {
        let database = &self.execution.database;
        let is_sequence =
            |name: &Name| database.resolve(name).is_some_and(|it| database.catalog.sequence(&it).is_some());
        let Some(name) = sequence_call(expr).or_else(|| sequence_attribute(expr).filter(is_sequence)) else {
            return Ok(is_default(expr).then_some(Term::Default));
        };
        database.settings.fail_again_if(sequence_call(expr).is_none())?;
        let found = database
            .resolve(&name)
            .ok_or_else(|| database.catalog.missing(&name.to_string()).at(name.span))?;
        Ok(Some(Term::Next(found)))
    }

    /// Shows the watcher a query whose columns from `first` on are for the table's `columns`.
    fn show(&self, query: &BoundQuery, table: &Table, (first, columns): (usize, &[usize])) {
        if let Some(watcher) = self.watcher {
            let targets: Vec<_> = (first..query.columns.len()).zip(columns.iter().copied()).collect();
            watcher(query, &targets, table);
        }
    }

    /// `query` with its columns from `first` on converted for the table's `columns`.
    fn converted(
        &self,
        query: BoundQuery,
        table: &Table,
        (first, columns): (usize, &[usize]),
    ) -> Result<BoundQuery> {
        self.show(&query, table, (first, columns));
        let (mut outputs, mut projection) = (Vec::new(), Vec::<(Field, Expr)>::new());
        for (at, (field, name)) in query.columns.into_iter().enumerate() {
            let expr = match at.checked_sub(first).and_then(|at| columns.get(at)) {
                Some(&column) => assign(Expr::from(&field), &table.columns[column], self.binder.dialect())?,
                None => Expr::from(&field),
            };
            let field = expr.as_column().cloned().unwrap_or_else(|| self.fields.create(field.label, expr.ty));
            if !projection.iter().any(|(earlier, _)| *earlier == field) {
                projection.push((field.clone(), expr));
            }
            outputs.push((field, name));
        }
        Ok(BoundQuery { plan: query.plan.project(projection), columns: outputs })
    }

    fn plan(&self, query: BoundQuery, to: &Destination, write: Option<WrittenWrite>) -> Result<QueryPlan> {
        let mut plan = self.execution.plan_query(query, (to, write), self.fields, self.values)?;
        plan.notices.extend_from_slice(self.binder.notices());
        Ok(plan)
    }

    /// RETURNING within the write that the binder has entered, whose table has the `written` columns.
    fn returning(
        &mut self,
        items: Option<&[ast::SelectItem]>,
        written: &[Field],
    ) -> Result<Option<Returning>> {
        let bound = items.map(|items| self.binder.returning(items, written)).transpose()?;
        bound.map(|bound| self.planned_returning(bound)).transpose()
    }

    fn planned_returning(
        &self,
        BoundReturning { columns, fields, versions, query }: BoundReturning,
    ) -> Result<Returning> {
        let query = query.map(|query| self.plan(query, &Destination::Coordinator, None)).transpose()?;
        Ok(Returning { columns, fields, versions, query })
    }

    fn finish(&self, target: WrittenTable, action: WriteAction, returning: Option<Returning>) -> WritePlan {
        let choice = choose(&self.execution.database, target.table(), &action);
        WritePlan { rules: Arc::new(target.rules), action, returning, choice, further: Vec::new() }
    }
}
