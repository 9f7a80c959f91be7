//! UPDATE and DELETE. Each becomes a query for the rows that change, so it can join and filter as any query does.

use super::assignments::keeps_value;
use super::joined::deleted_tables;
use super::{WritePlanner, WrittenTable, destination, refuse_clauses};
use crate::base::error::{Error, Result};
use crate::base::expr::Expr;
use crate::planner::bind::{RowChoice, WriteTarget};
use crate::planner::written::WrittenWrite;
use crate::run::write::plan::{Modify, WriteAction, WritePlan};
use crate::sql::span_of;
use crate::store::catalog::Table;
use sqlparser::ast::{self, Ident};
use std::fmt::Display;
use std::sync::Arc;

/// What UPDATE and DELETE have in common, for one of the tables that they write to.
struct ModifyParts<'a> {
    with: Option<&'a ast::With>,
    /// The table that is written, which is one of `from`.
    target: &'a ast::TableFactor,
    from: &'a [ast::TableWithJoins],
    /// `None` for a DELETE.
    assignments: Option<&'a [ast::Assignment]>,
    choice: RowChoice<'a>,
    returning: Option<&'a [ast::SelectItem]>,
    skips_duplicates: bool,
}

/// How a write names its table.
pub(super) struct TargetName<'a> {
    pub name: &'a ast::ObjectName,
    pub alias: Option<&'a Ident>,
    /// Whether ONLY leaves out the tables that inherit from it.
    pub only: bool,
}

impl WritePlanner<'_> {
    pub fn update(&mut self, update: &ast::Update, with: Option<&ast::With>) -> Result<WritePlan> {
        let ignores =
            update.or == Some(ast::SqliteOnConflict::Ignore) && self.binder.dialect().forgiving().is_some();
        if ignores {
            self.binder.forgive();
        }
        refuse_clauses(&[
            (update.or.is_some() && !ignores, "UPDATE OR"),
            (ignores && update.returning.is_some(), "RETURNING from UPDATE IGNORE"),
            (update.output.is_some(), "OUTPUT"),
            (update.on_cluster.is_some() || update.settings.is_some(), "ON CLUSTER or SETTINGS"),
        ])?;
        let others = match &update.from {
            Some(
                ast::UpdateTableFromKind::BeforeSet(others) | ast::UpdateTableFromKind::AfterSet(others),
            ) => others,
            None => &[][..],
        };
        let from = [std::slice::from_ref(&update.table), others].concat();
        let tables = self.updated_tables(update)?;
        let parts = tables.iter().map(|(target, assignments)| ModifyParts {
            with,
            target,
            from: &from,
            assignments: Some(assignments),
            choice: RowChoice {
                selection: update.selection.as_ref(),
                order_by: &update.order_by,
                limit: update.limit.as_ref(),
            },
            returning: update.returning.as_deref(),
            skips_duplicates: ignores,
        });
        self.modify_each(&parts.collect::<Vec<_>>())
    }

    pub fn delete(&mut self, delete: &ast::Delete, with: Option<&ast::With>) -> Result<WritePlan> {
        refuse_clauses(&[
            (delete.output.is_some(), "OUTPUT"),
            (delete.on_cluster.is_some() || delete.settings.is_some(), "ON CLUSTER or SETTINGS"),
        ])?;
        let (tables, from) = deleted_tables(delete)?;
        let parts = tables.into_iter().map(|target| ModifyParts {
            with,
            target,
            from: &from,
            assignments: None,
            choice: RowChoice {
                selection: delete.selection.as_ref(),
                order_by: &delete.order_by,
                limit: delete.limit.as_ref(),
            },
            returning: delete.returning.as_deref(),
            skips_duplicates: false,
        });
        self.modify_each(&parts.collect::<Vec<_>>())
    }

    /// Each table's rows are found by a run of the whole join, over the rows as they were when the statement began.
    fn modify_each(&mut self, all: &[ModifyParts]) -> Result<WritePlan> {
        let mut plans: Vec<WritePlan> = Vec::new();
        for parts in all {
            let own = self.modify(parts)?;
            let is_planned = |new: &WritePlan| plans.iter().any(|plan| plan.table().id == new.table().id);
            refuse_clauses(&[
                (all.len() > 1 && parts.choice.limit.is_some(), "LIMIT in a write to several tables"),
                (all.len() > 1 && parts.returning.is_some(), "RETURNING from several tables"),
                (
                    parts.assignments.is_some() && own.iter().any(is_planned),
                    "updating one table under two names",
                ),
            ])?;
            plans.extend(own);
        }
        let mut plans = plans.into_iter();
        let first =
            plans.next().ok_or_else(|| Error::syntax_error("the statement names no table to write to"))?;
        Ok(WritePlan { further: plans.collect(), ..first })
    }

    /// The plans for a table and for those that inherit from it.
    fn modify(&mut self, parts: &ModifyParts) -> Result<Vec<WritePlan>> {
        let TargetName { name, alias, only } = TargetName::of(parts.target)?;
        let database = &self.execution.database;
        let mut named = database.table(name)?;
        if only && !database.settings.keeps_first_release() {
            named = named.without_partitions(false);
        }
        let heirs = if only { Vec::new() } else { database.catalog.heirs_of(&named.name) };
        refuse_clauses(&[(
            !heirs.is_empty() && parts.choice.limit.is_some(),
            "LIMIT in a write to a table that others inherit from",
        )])?;
        let plan_for = |table: &Arc<Table>| {
            let target =
                WrittenTable { alias: WrittenTable::alias_for(&named, alias), ..self.target(table, None)? };
            self.modify_table(parts, target, &named, alias).map_err(|error| error.at(span_of(name)))
        };
        std::iter::once(&named).chain(&heirs).map(plan_for).collect()
    }

    /// The statement's part for `target`, which is the table that it has `named` or inherits from that.
    fn modify_table(
        &mut self,
        parts: &ModifyParts,
        target: WrittenTable,
        named: &Table,
        alias: Option<&Ident>,
    ) -> Result<WritePlan> {
        let table = target.table();
        let written = WriteTarget { table, alias: &target.alias, named };
        let mut rows = self.binder.enter_modify(parts.with, &written, parts.target, parts.from)?;
        let assignments = parts.assignments.unwrap_or_default();
        // With a join, MySQL promises no order.
        let is_alone = matches!(parts.from, [only] if only.joins.is_empty());
        let set = if is_alone && self.binder.dialect().clauses().assigns_in_order {
            self.bind_in_order(&target, assignments, &rows.columns)?
        } else {
            self.bind_assignments(&target, assignments)?
        };
        let key = table.placement.key();
        let is_replay = self.execution.database.settings.replays_first_release;
        let is_kept =
            |column, value: &_| keeps_value(&target, column, value, parts.choice.selection, is_replay);
        let relocates = parts.assignments.is_some() && set.may_change(table, key, &is_kept);
        self.binder.choose_rows(&mut rows, &parts.choice)?;
        let returning = self.returning(parts.returning, &rows.columns)?;

        let (computed, values): (Vec<_>, Vec<_>) = set.computed.into_iter().unzip();
        let mut outputs = vec![Expr::from(&rows.locator)];
        outputs.extend_from_slice(&values);
        outputs.extend(returning.iter().flat_map(|returning| returning.carried(table)).map(Expr::from));
        let to = destination(table, (outputs.len()..outputs.len() + key.len()).collect());
        outputs.extend(key.iter().map(|&part| Expr::from(&rows.columns[part])));
        let query = self.binder.leave_write(rows, outputs)?;
        self.show(&query, table, (1, &computed));
        let action = WriteAction::Modify(Modify {
            query: self.plan(query, &to, Some(WrittenWrite::Modify { values: &values }))?,
            computed,
            drawn: set.drawn,
            deletes: parts.assignments.is_none(),
            relocates,
            skips_duplicates: parts.skips_duplicates,
            clauses: parts.clauses(alias).into(),
        });
        Ok(self.finish(target, action, returning))
    }
}

impl<'a> TargetName<'a> {
    pub fn of(target: &'a ast::TableFactor) -> Result<Self> {
        let ast::TableFactor::Table { name, alias, args: None, inheritance, .. } = target else {
            return Err(Error::unsupported("writing to anything but a table"));
        };
        let only = matches!(inheritance, Some(ast::TableInheritance::Only { .. }));
        Ok(Self { name, alias: alias.as_ref().map(|alias| &alias.name), only })
    }
}

/// The keyword and the items after a space, or nothing if there are no items.
pub(super) fn clause(
    keyword: &str,
    items: impl IntoIterator<Item = impl Display>,
    separator: &str,
) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() { String::new() } else { format!(" {keyword}{}", items.join(separator)) }
}

impl ModifyParts<'_> {
    /// The text after the table's name.
    fn clauses(&self, alias: Option<&Ident>) -> String {
        let (joins, others) = match self.from.split_first() {
            Some((first, others)) if first.relation == *self.target => (first.joins.as_slice(), others),
            _ => (&[][..], self.from),
        };
        [
            clause("AS ", alias, ""),
            clause("", joins, " "),
            clause("SET ", self.assignments.unwrap_or_default(), ", "),
            clause(if self.assignments.is_some() { "FROM " } else { "USING " }, others, ", "),
            clause("WHERE ", self.choice.selection, ""),
            clause("ORDER BY ", self.choice.order_by, ", "),
            clause("LIMIT ", self.choice.limit, ""),
        ]
        .concat()
    }
}
