//! The rows that a write looks at, and the expressions over them.
//!
//! The write's planner enters a block, binds the statement's parts in it one by one, and leaves it with the
//! query that finds the rows.

use super::from::BoundFrom;
use super::identity::ROW_NUMBER;
use super::names::output_name;
use super::query::RowRange;
use super::row_versions::VersionedColumn;
use super::scope::{Block, Clause, Scope, ScopeColumn};
use super::{Binder, BoundQuery, within_depth};
use crate::base::column::Batch;
use crate::base::error::{Error, Result};
use crate::base::expr::{Expr, Field, SortKey};
use crate::base::limits::MAX_CHAIN;
use crate::base::types::DataType;
use crate::planner::logical::{Plan, ScanUse, fields_of};
use crate::sql::{name_of, span_of};
use crate::store::catalog::{Relation, Table, TableColumn};
use sqlparser::ast::{self, SelectItem};
use std::sync::Arc;

/// What the block calls the written table, which has one more column here than in a subquery: its locator.
const TARGET: &str = "shardlab.target";

/// The name under which a plan reads the rows that its own statement wrote, which the coordinator holds.
pub const RETURNED_ROWS: &str = "written rows";

/// The same for the rows that the write called `cte` returned.
pub fn returned_rows_of(cte: &str) -> String {
    format!("{RETURNED_ROWS} of {cte}")
}

pub struct WriteTarget<'t> {
    pub table: &'t Arc<Table>,
    pub alias: &'t str,
    /// The table whose columns the statement can read: `table`, or one that it inherits from.
    pub named: &'t Table,
}

pub struct WriteRows<'s> {
    pub(super) plan: Plan,
    /// One for each column of the written table.
    pub columns: Vec<Field>,
    /// Tells where the row is stored.
    pub locator: Field,
    order_by: Vec<SortKey>,
    limit: Option<&'s ast::Expr>,
    /// How many common table expressions were in sight before the write's own.
    outer_ctes: usize,
}

/// The clauses of UPDATE or DELETE that say which rows it is for.
pub struct RowChoice<'s> {
    pub selection: Option<&'s ast::Expr>,
    pub order_by: &'s [ast::OrderByExpr],
    pub limit: Option<&'s ast::Expr>,
}

pub struct BoundReturning {
    pub columns: Vec<(Expr, String)>,
    /// What they read: the written table's columns, those of other tables, and then `versions`.
    pub fields: Vec<Field>,
    pub versions: Vec<VersionedColumn>,
    /// Computes them from [`RETURNED_ROWS`], if that takes more than expressions over one row.
    pub query: Option<BoundQuery>,
}

impl Binder<'_> {
    /// Starts a write's block, and returns how many common table expressions were in sight before it.
    pub(super) fn enter_write(&mut self, with: Option<&ast::With>, target: &WriteTarget) -> Result<usize> {
        let outer_ctes = self.ctes.len();
        with.iter().try_for_each(|with| self.define_ctes(with))?;
        let mut table = Table::clone(target.table);
        // Only Teradata's unique secondary indexes lead a write to its row.
        table
            .global_indexes
            .retain(|index| index.unique && self.database.settings.profile.placement.unique_keys_are_global);
        table.columns.push(TableColumn { not_null: true, ..TableColumn::new(ROW_NUMBER, DataType::BigInt) });
        self.relations.push((TARGET.to_owned(), Relation::Table(Arc::new(table))));
        let block =
            Block { clause: Clause::From, first_reference: self.references.len(), ..Block::default() };
        self.outer.push(std::mem::replace(&mut self.block, block));
        Ok(outer_ctes)
    }

    /// `item`, made to name the written table as the block has it.
    pub(super) fn target_item(item: &ast::TableFactor, target: &WriteTarget) -> ast::TableFactor {
        let exact = |name: &str| ast::Ident::with_quote('"', name);
        let mut item = item.clone();
        if let ast::TableFactor::Table { name, alias, .. } = &mut item {
            *name = exact(TARGET).into();
            *alias = Some(ast::TableAlias {
                explicit: true,
                name: exact(target.alias),
                columns: Vec::new(),
                at: None,
            });
        }
        item
    }

    /// Takes the locator out of `scope`, with the columns that the named table lacks.
    pub(super) fn rows_of<'s>(
        mut plan: Plan,
        scope: &mut Scope,
        target: &WriteTarget,
        outer_ctes: usize,
    ) -> Result<WriteRows<'s>> {
        let missing = || Error::internal("the written table is not in scope");
        let last = scope.columns.iter().position(|column| column.name == ROW_NUMBER).ok_or_else(missing)?;
        let first = last.checked_sub(target.table.columns.len()).ok_or_else(missing)?;
        let own: Vec<ScopeColumn> = scope.columns.drain(first..=last).collect();
        let named =
            target.named.columns.iter().filter_map(|column| own.iter().find(|own| own.name == column.name));
        scope.columns.splice(first..first, named.cloned());
        let mut columns: Vec<_> = own.iter().filter_map(|column| column.expr.as_column().cloned()).collect();
        let locator = columns.pop().ok_or_else(missing)?;
        plan.rewrite(&mut |plan| match plan {
            Plan::Scan(scan) if scan.columns.iter().any(|(field, _)| *field == locator) => {
                scan.used_for = ScanUse::Writing
            }
            _ => {}
        });
        Ok(WriteRows { plan, columns, locator, order_by: Vec::new(), limit: None, outer_ctes })
    }

    /// Enters an UPDATE or a DELETE, whose table is `item` of `from`.
    pub fn enter_modify<'s>(
        &mut self,
        with: Option<&ast::With>,
        target: &WriteTarget,
        item: &ast::TableFactor,
        from: &[ast::TableWithJoins],
    ) -> Result<WriteRows<'s>> {
        let outer_ctes = self.enter_write(with, target)?;
        let mut from = from.to_vec();
        if let Some(found) = from.iter_mut().find_map(|joined| find_item(joined, item)) {
            *found = Self::target_item(item, target);
        }
        let BoundFrom { plan, mut scope } = self.sources(&from)?;
        let rows = Self::rows_of(plan, &mut scope, target, outer_ctes);
        self.block.scope = scope;
        rows
    }

    /// Enters ON CONFLICT DO UPDATE. Its rows are [`RETURNED_ROWS`]: a number in place of a locator, the stored
    /// row and the proposed one.
    pub fn enter_upsert<'s>(&mut self, target: &WriteTarget) -> Result<WriteRows<'s>> {
        let outer_ctes = self.enter_write(None, target)?;
        let row_of = |alias: &str| -> Vec<_> {
            let field =
                |column: &TableColumn| self.fields.create(format!("{alias}.{}", column.name), column.ty);
            target.table.columns.iter().map(|column| (field(column), column.name.clone())).collect()
        };
        let (stored, proposed) = (row_of(target.alias), row_of("excluded"));
        let mut excluded = Scope::of(Some("excluded"), &proposed).columns;
        excluded.iter_mut().for_each(|column| column.needs_qualifier = true);
        self.block.scope =
            Scope { columns: [Scope::of(Some(target.alias), &stored).columns, excluded].concat() };
        let (locator, columns) = (self.fields.create("conflict", DataType::BigInt), fields_of(&stored));
        let fields = [vec![locator.clone()], columns.clone(), fields_of(&proposed)].concat();
        let plan = Plan::SystemView { name: RETURNED_ROWS.into(), fields, rows: Batch::new([], 1) };
        Ok(WriteRows { plan, columns, locator, order_by: Vec::new(), limit: None, outer_ctes })
    }

    /// Makes a column of the written table stand for `value` in what is bound next.
    pub fn let_column_be(&mut self, name: &str, value: Expr) -> Result<()> {
        // Values that read each other nest, though none of them does as it is written.
        if depth_of(&value) > MAX_CHAIN {
            return Err(Error::statement_too_complex(format!(
                "the values of the SET list build on each other beyond the limit of {MAX_CHAIN} operators"
            )));
        }
        let value = self.repeat(&value)?;
        if let Some(column) = self.block.scope.columns.iter_mut().find(|column| column.name == name) {
            column.expr = value;
        }
        Ok(())
    }

    /// A value that a column is set to.
    pub fn written_value(&mut self, value: &ast::Expr) -> Result<Expr> {
        self.block.clause = Clause::Set;
        let value = self.expr(value)?;
        self.refuse_series(&value).map(|()| value)
    }

    /// The values of `SET (a, b) = (query)`, which are NULL if it yields no row.
    pub fn written_row(&mut self, query: &ast::Query) -> Result<Vec<Expr>> {
        self.block.clause = Clause::Set;
        self.row_subquery(query)
    }

    fn refuse_series(&self, expr: &Expr) -> Result<()> {
        if self.has_series(expr) { Err(self.block.clause.forbids_series()) } else { Ok(()) }
    }

    pub fn choose_rows<'s>(&mut self, rows: &mut WriteRows<'s>, choice: &RowChoice<'s>) -> Result<()> {
        if let Some(selection) = choice.selection {
            self.block.clause = Clause::Where;
            self.block.not_null = rows.plan.not_null_fields();
            let condition = self.dialect.write_condition(self.condition(selection, Clause::Where.name())?);
            self.block.not_null.clear();
            rows.plan = self.filter(rows.plan.take(), condition)?;
        }
        self.block.clause = Clause::Set;
        rows.order_by = self.sort_keys(choice.order_by)?;
        rows.limit = choice.limit;
        Ok(())
    }

    /// Ends the block with a query for `outputs`.
    pub fn leave_write(&mut self, rows: WriteRows, mut outputs: Vec<Expr>) -> Result<BoundQuery> {
        let WriteRows { plan, mut order_by, limit, outer_ctes, .. } = rows;
        let exprs = outputs.iter_mut().chain(order_by.iter_mut().map(|key| &mut key.expr));
        let plan = self.attach(plan, exprs.collect())?;
        let width = outputs.len();
        let exprs = outputs.into_iter().chain(order_by.iter().map(|key| key.expr.clone()));
        let (plan, mut fields) = self.project(plan, exprs.map(|expr| (expr, None)).collect());
        let keys = fields.split_off(width).into_iter().zip(order_by);
        let plan = plan.sort(keys.map(|(field, key)| SortKey { expr: (&field).into(), ..key }).collect());
        self.block = self.outer.pop().unwrap_or_default();
        let plan = within_depth(self.slice(plan, &RowRange { limit, ..RowRange::default() })?)?;
        self.relations.pop();
        self.ctes.truncate(outer_ctes);
        let named = |field: Field| (field.clone(), field.label.to_string());
        Ok(BoundQuery { plan, columns: fields.into_iter().map(named).collect() })
    }

    /// RETURNING of an INSERT, which sees nothing but the new row.
    pub fn returning_inserted(
        &mut self,
        items: &[SelectItem],
        (table, alias): (&Table, &str),
        columns: &[(Field, String)],
    ) -> Result<BoundReturning> {
        let fields: Vec<_> = columns.iter().map(|(field, _)| field.clone()).collect();
        self.in_block(Scope::of(Some(alias), columns), Clause::Returning, |binder| {
            binder.offer_partition_column(table, alias, &fields);
            binder.returning_with_versions(items, &fields, true)
        })
    }

    /// RETURNING within a write's block. The `written` table's columns stand for the row as the write leaves it.
    pub fn returning(&mut self, items: &[SelectItem], written: &[Field]) -> Result<BoundReturning> {
        if !self.database.settings.keeps_first_release() {
            return self.returning_with_versions(items, written, false);
        }
        // The first release saw only the written table, so no other makes a name ambiguous or adds to `*`.
        let whole = self.block.scope.clone();
        for column in self.block.scope.columns.iter_mut().filter(|column| column.table.is_some()) {
            column.needs_qualifier |= !column.expr.as_column().is_some_and(|field| written.contains(field));
        }
        let bound = self.returning_with_versions(items, written, false);
        self.block.scope = whole;
        bound
    }

    fn returning_with_versions(
        &mut self,
        items: &[SelectItem],
        written: &[Field],
        inserts: bool,
    ) -> Result<BoundReturning> {
        let (around, versions) = self.row_versions(written, inserts);
        self.outer.push(around);
        let bound = self.returned_items(items, written, versions);
        self.outer.pop();
        bound
    }

    fn returned_items(
        &mut self,
        items: &[SelectItem],
        written: &[Field],
        mut versions: Vec<(Field, VersionedColumn)>,
    ) -> Result<BoundReturning> {
        self.block.clause = Clause::Returning;
        let first_reference = self.references.len();
        let mut columns = Vec::new();
        for item in items {
            columns.extend(self.returned_item(item)?);
        }
        columns.iter().try_for_each(|(expr, _)| self.refuse_series(expr))?;
        let mut fields = written.to_vec();
        for reference in &self.references[first_reference..] {
            if reference.level == self.outer.len() && !fields.contains(&reference.field) {
                fields.push(reference.field.clone());
            }
        }
        versions
            .retain(|(field, _)| self.references[first_reference..].iter().any(|used| used.field == *field));
        let (version_fields, versions): (Vec<_>, Vec<_>) = versions.into_iter().unzip();
        fields.extend(version_fields);
        let held =
            Plan::SystemView { name: RETURNED_ROWS.into(), fields: fields.clone(), rows: Batch::new([], 1) };
        let plan = self.attach(held, columns.iter_mut().map(|(expr, _)| expr).collect())?;
        if matches!(plan, Plan::SystemView { .. }) {
            return Ok(BoundReturning { columns, fields, versions, query: None });
        }
        let (plan, outputs) =
            self.project(plan, columns.iter().map(|(expr, _)| (expr.clone(), None)).collect());
        let named = outputs.into_iter().zip(&columns).map(|(field, (_, name))| (field, name.clone()));
        let query = Some(BoundQuery { plan, columns: named.collect() });
        Ok(BoundReturning { columns, fields, versions, query })
    }

    fn returned_item(&mut self, item: &SelectItem) -> Result<Vec<(Expr, String)>> {
        match item {
            SelectItem::UnnamedExpr(expr) => Ok(vec![(self.expr(expr)?, output_name(expr))]),
            SelectItem::ExprWithAlias { expr, alias } => Ok(vec![(self.expr(expr)?, name_of(alias))]),
            SelectItem::Wildcard(options) if options.to_string().is_empty() => {
                self.wildcard(None, options.wildcard_token.0.span)
            }
            SelectItem::QualifiedWildcard(
                ast::SelectItemQualifiedWildcardKind::ObjectName(table),
                options,
            ) if options.to_string().is_empty() => self.wildcard(Some(&table.into()), span_of(table)),
            _ => Err(Error::unsupported(format!("RETURNING {item}"))),
        }
    }
}

fn depth_of(expr: &Expr) -> usize {
    expr.arguments().iter().map(|argument| 1 + depth_of(argument)).max().unwrap_or(0)
}

fn find_item<'j>(
    joined: &'j mut ast::TableWithJoins,
    wanted: &ast::TableFactor,
) -> Option<&'j mut ast::TableFactor> {
    let mut items =
        std::iter::once(&mut joined.relation).chain(joined.joins.iter_mut().map(|join| &mut join.relation));
    items.find_map(|item| match item {
        ast::TableFactor::NestedJoin { table_with_joins, .. } => find_item(table_with_joins, wanted),
        _ => (item == wanted).then_some(item),
    })
}
