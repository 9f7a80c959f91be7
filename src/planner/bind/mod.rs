//! Resolves a query's names and types, and turns it into a logical plan.
//!
//! Expressions hold no plans. A subquery or a set-returning function in one is bound to a new column,
//! and stays [pending](pending::Pending) until the operator that reads the column is built.

mod aggregate;
mod alternatives;
mod call;
mod cte;
mod domain;
mod expr;
mod from;
mod grouping;
mod guard;
mod heirs;
mod hints;
mod identity;
mod join;
mod json_table;
mod later_alias;
mod listings;
mod loose;
mod merge;
mod names;
mod operator;
mod partitions;
mod pending;
mod phrases;
mod query;
mod ranges;
mod row_versions;
mod sample;
mod scope;
mod segment;
mod select;
mod series;
mod sets;
mod subquery;
mod view;
mod whole_row;
mod window;
mod write;

pub use call::positional;
pub use identity::ROW_NUMBER;
pub use merge::{MergeMatch, MergeRows, by_clause};
pub use names::position;
pub use phrases::with_titles;
pub use row_versions::VersionedColumn;
pub use write::{BoundReturning, RETURNED_ROWS, RowChoice, WriteTarget, returned_rows_of};

use super::logical::{Plan, Renaming, Role, node_count};
use crate::base::error::{Error, Result};
use crate::base::expr::dialect::Dialect;
use crate::base::expr::{ColumnId, EvalContext, Expr, Field, FieldFactory};
use crate::base::limits::{MAX_EXPANSION, MAX_PLAN_DEPTH, MAX_QUERY_NESTING};
use crate::base::types::DataType;
use crate::store::catalog::Relation;
use crate::store::catalog::TableColumn;
use crate::store::database::Database;
use cte::Cte;
use pending::Pending;
use scope::{Block, Clause, ColumnUse, Scope};
use sqlparser::ast;
use std::collections::{BTreeMap, BTreeSet};
use view::ViewState;

#[derive(Clone)]
pub struct BoundQuery {
    pub plan: Plan,
    /// The result's columns in order, each with its name. A field may stand twice.
    pub columns: Vec<(Field, String)>,
}

impl BoundQuery {
    pub fn fields(&self) -> Vec<Field> {
        self.columns.iter().map(|(field, _)| field.clone()).collect()
    }
}

pub struct Binder<'a> {
    database: &'a Database,
    dialect: &'static dyn Dialect,
    fields: &'a FieldFactory,
    context: &'a EvalContext,
    /// What `$1`, `$2` and so on stand for.
    parameters: &'a [Expr],
    /// Relations that the statement itself provides. They hide the catalog's.
    relations: Vec<(String, Relation)>,
    /// The common table expressions in sight, innermost last.
    ctes: Vec<Cte>,
    block: Block,
    /// The blocks around the current one, outermost first.
    outer: Vec<Block>,
    /// Every use of a column so far.
    references: Vec<ColumnUse>,
    pending: BTreeMap<ColumnId, Pending>,
    /// The pending subqueries that have their [guard](guard), or are never to get one.
    guarded: BTreeSet<ColumnId>,
    view: ViewState,
    /// The one column of each function in FROM that has only one. The function's alias is a name for it too.
    function_values: BTreeSet<ColumnId>,
    /// Stands in a generating function's arguments until its source rows are known.
    source_row: Field,
    call_sites: i64,
    subqueries: usize,
    nesting: usize,
    expansion: usize,
    notices: Vec<String>,
    /// The tables' columns that have a FORMAT.
    formats: BTreeMap<ColumnId, TableColumn>,
    segment_ids: segment::SegmentIds,
}

impl<'a> Binder<'a> {
    pub fn new(
        database: &'a Database,
        fields: &'a FieldFactory,
        context: &'a EvalContext,
        parameters: &'a [Expr],
    ) -> Self {
        Self {
            database,
            dialect: database.settings.dialect(),
            fields,
            context,
            parameters,
            relations: Vec::new(),
            ctes: Vec::new(),
            block: Block::default(),
            outer: Vec::new(),
            references: Vec::new(),
            pending: BTreeMap::new(),
            guarded: BTreeSet::new(),
            view: ViewState::None,
            function_values: BTreeSet::new(),
            source_row: fields.create("row", DataType::BigInt),
            call_sites: 0,
            subqueries: 0,
            nesting: 0,
            expansion: 0,
            notices: Vec::new(),
            formats: BTreeMap::new(),
            segment_ids: segment::SegmentIds::Unused,
        }
    }

    /// Lets the statement read `relation` as `name`.
    pub fn with_relation(mut self, name: &str, relation: Relation) -> Self {
        self.relations.push((name.to_owned(), relation));
        self
    }

    pub fn dialect(&self) -> &'static dyn Dialect {
        self.dialect
    }

    /// What the user should hear about how the statement was read.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    fn notice(&mut self, notice: String) {
        if !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }

    /// An expression that may read `columns` by name and has no subquery: a default, a check, a value.
    pub fn scalar(&mut self, expr: &ast::Expr, columns: &[(Field, String)]) -> Result<Expr> {
        self.scalar_in(expr, &[("", columns)])
    }

    /// Like [`Self::scalar`], over named relations. A bare name is a column of the first that has it, and MySQL's
    /// `VALUES(c)` one of the last.
    pub fn scalar_in(&mut self, expr: &ast::Expr, relations: &[(&str, &[(Field, String)])]) -> Result<Expr> {
        let mut scope = Scope::default();
        for (alias, columns) in relations {
            let mut relation = Scope::of(Some(alias), columns);
            for column in &mut relation.columns {
                column.needs_qualifier = scope.columns.iter().any(|earlier| earlier.name == column.name);
            }
            scope.columns.extend(relation.columns);
        }
        let rows = scope.columns.iter().find(|column| column.name == ROW_NUMBER);
        let identity: Vec<_> = rows.map(|column| column.expr.clone()).into_iter().collect();
        let mut expr = self.in_block(scope, Clause::Standalone, |binder| binder.expr(expr))?;
        self.fill_identity(&mut expr, &identity);
        Ok(expr)
    }

    /// Like [`Self::scalar`], for a condition such as a check.
    pub fn scalar_condition(&mut self, expr: &ast::Expr, columns: &[(Field, String)]) -> Result<Expr> {
        self.dialect.condition(self.scalar(expr, columns)?, "CHECK")
    }

    /// Runs `bind` one level deeper, and keeps the stack from overflowing.
    fn nested<T>(&mut self, bind: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting >= MAX_QUERY_NESTING {
            return Err(Error::statement_too_complex(format!(
                "expressions, queries and views nest deeper than the limit of {MAX_QUERY_NESTING} levels"
            )));
        }
        self.context.runtime.check_without_pausing()?;
        self.nesting += 1;
        let result = bind(self);
        self.nesting -= 1;
        result
    }

    /// Accounts for a part of the query that is written once and used again.
    fn expand(&mut self, size: usize) -> Result<()> {
        self.context.runtime.check_without_pausing()?;
        self.expansion += size;
        if self.expansion <= MAX_EXPANSION {
            return Ok(());
        }
        Err(Error::statement_too_complex(format!(
            "the query expands beyond the limit of {MAX_EXPANSION} operators and terms"
        ))
        .with_detail("Views, common table expressions and grouping sets are copied for each use, and a write's subqueries for each heir.")
        .with_hint("Store an intermediate result with CREATE TABLE AS."))
    }

    fn repeat(&mut self, expr: &Expr) -> Result<Expr> {
        self.expand(node_count(expr) - 1)?;
        Ok(expr.clone())
    }

    fn copy_plan(&mut self, plan: &Plan) -> Result<(Plan, Renaming)> {
        self.expand(plan.size())?;
        Ok(plan.copy(self.fields))
    }

    fn copy_query(&mut self, query: &BoundQuery) -> Result<BoundQuery> {
        let (plan, renaming) = self.copy_plan(&query.plan)?;
        let columns = query.columns.iter().map(|(field, name)| (renaming.of(field), name.clone()));
        Ok(BoundQuery { plan, columns: columns.collect() })
    }

    fn next_id(&mut self) -> usize {
        self.subqueries += 1;
        self.subqueries
    }

    fn marked(&mut self, plan: Plan, role: Role) -> Plan {
        Plan::Subquery { input: Box::new(plan), id: self.next_id(), role }
    }

    /// A column to hold `expr`, which plans show as the expression itself.
    fn field_for(&self, expr: &Expr) -> Field {
        self.fields.create(names::label(expr), expr.ty)
    }

    /// Computes `exprs` over `plan`, and gives the column of each. A plain column keeps its field.
    fn project(&self, plan: Plan, exprs: Vec<(Expr, Option<&str>)>) -> (Plan, Vec<Field>) {
        let available = plan.fields();
        let (mut columns, mut fields) = (Vec::new(), Vec::new());
        for (expr, label) in exprs {
            let field = match (expr.as_column(), label) {
                (Some(column), _) if available.contains(column) => column.clone(),
                (_, Some(label)) => self.fields.create(label, expr.ty),
                (_, None) => self.field_for(&expr),
            };
            if !fields.contains(&field) {
                columns.push((field.clone(), expr));
            }
            fields.push(field);
        }
        (plan.project(columns), fields)
    }
}

/// Every later phase recurses over the plan, on the browser's small stack.
fn within_depth(plan: Plan) -> Result<Plan> {
    if plan.depth() <= MAX_PLAN_DEPTH {
        return Ok(plan);
    }
    Err(Error::statement_too_complex(format!(
        "the query stacks more than the limit of {MAX_PLAN_DEPTH} joins and other steps"
    ))
    .with_hint("Store an intermediate result with CREATE TABLE AS."))
}

/// Fails on the first of `clauses` that is present.
fn refuse(clauses: &[(bool, &str)]) -> Result<()> {
    clauses.iter().find(|(present, _)| *present).map_or(Ok(()), |(_, name)| Err(Error::unsupported(name)))
}
