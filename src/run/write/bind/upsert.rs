//! What an INSERT says about keys that are taken.

use super::insert::may_hold_subquery;
use super::joined::called;
use super::{WritePlanner, WrittenTable};
use crate::base::error::{Error, Result};
use crate::base::expr::Expr;
use crate::base::expr::typing::{self, Coercion};
use crate::base::types::DataType;
use crate::planner::bind::{RowChoice, WriteTarget};
use crate::planner::distribution::Destination;
use crate::run::write::plan::{Conflict, InsertSource, Resolution, Term, Upsert};
use crate::run::write::rules::{assign, named_fields};
use crate::sql::{Name, name_of};
use sqlparser::ast;

impl WritePlanner<'_> {
    /// `columns` are those that the INSERT's `source` gives.
    pub(super) fn conflict(
        &mut self,
        target: &WrittenTable,
        insert: &ast::Insert,
        columns: &[usize],
        source: &InsertSource,
    ) -> Result<Option<Conflict>> {
        let (key, resolution) = match &insert.on {
            None if insert.replace_into => (None, Resolution::Replace),
            None if insert.ignore => (None, Resolution::Ignore),
            None => return Ok(None),
            Some(ast::OnInsert::DuplicateKeyUpdate(assignments)) => {
                let alias = insert.insert_alias.as_ref();
                let names = source_names(insert, source).into_iter().zip(columns.iter().copied());
                let names: Vec<_> = names.filter_map(|(name, column)| Some((name?, column))).collect();
                let alias =
                    alias.map_or_else(|| "excluded".into(), |alias| Name::from(&alias.row_alias).name);
                (
                    None,
                    Resolution::Update(Box::new(Upsert {
                        mysql: true,
                        ..self.upsert(target, &alias, &names, assignments, None)?
                    })),
                )
            }
            Some(ast::OnInsert::OnConflict(ast::OnConflict { conflict_target, action })) => {
                let key = self.arbiters(target, conflict_target.as_ref())?;
                match action {
                    ast::OnConflictAction::DoNothing => (key, Resolution::Ignore),
                    ast::OnConflictAction::DoUpdate(_) if key.is_none() => {
                        return Err(Error::syntax_error(
                            "ON CONFLICT DO UPDATE requires inference specification or constraint name",
                        )
                        .with_hint("For example, ON CONFLICT (column_name)."));
                    }
                    ast::OnConflictAction::DoUpdate(update) if has_subquery(update) => {
                        (key, Resolution::Update(Box::new(self.upsert_by_query(target, update)?)))
                    }
                    ast::OnConflictAction::DoUpdate(ast::DoUpdate { assignments, selection }) => (
                        key,
                        Resolution::Update(Box::new(self.upsert(
                            target,
                            "excluded",
                            &[],
                            assignments,
                            selection.as_ref(),
                        )?)),
                    ),
                }
            }
            Some(other) => return Err(Error::unsupported(other)),
        };
        Ok(Some(Conflict { arbiters: key, resolution }))
    }

    fn upsert(
        &mut self,
        target: &WrittenTable,
        proposed_alias: &str,
        other_names: &[(SourceName, usize)],
        assignments: &[ast::Assignment],
        condition: Option<&ast::Expr>,
    ) -> Result<Upsert> {
        let table = target.table();
        let proposed = table
            .columns
            .iter()
            .map(|column| self.fields.create(format!("excluded.{}", column.name), column.ty));
        let fields: Vec<_> = target.rules.fields.iter().cloned().chain(proposed).collect();
        let (stored, proposed) = (target.columns(), named_fields(table, &fields[table.columns.len()..]));
        let others: Vec<_> = other_names
            .iter()
            .filter(|((table, name), _)| {
                *table != target.alias
                    && (table != proposed_alias || proposed.iter().all(|(_, own)| own != name))
            })
            .map(|((table, name), column)| (table.as_str(), [(proposed[*column].0.clone(), name.clone())]))
            .collect();
        let mut scope = vec![(target.alias.as_str(), stored.as_slice())];
        scope.extend(others.iter().map(|(table, column)| (*table, column.as_slice())));
        scope.push((proposed_alias, &proposed));
        let (mut terms, mut relocates) = (Vec::new(), false);
        for (column, value) in target.assignments(assignments)? {
            let term = match self.drawn_term(value)? {
                Some(term) => term,
                None => Term::Expr(assign(
                    self.binder.scalar_in(value, &scope)?,
                    &table.columns[column],
                    self.binder.dialect(),
                )?),
            };
            let is_same = matches!(&term, Term::Expr(expr)
                if expr.as_column().is_some_and(|field| *field == stored[column].0 || *field == proposed[column].0));
            relocates |= table.placement.key().contains(&column) && !is_same;
            terms.push((column, term));
        }
        let condition = condition.map(|condition| self.binder.scalar_in(condition, &scope)).transpose()?;
        let condition =
            condition.map(|expr| typing::cast(expr, DataType::Boolean, Coercion::Implicit)).transpose()?;
        Ok(Upsert { fields, assignments: terms, condition, query: None, mysql: false, relocates })
    }

    fn upsert_by_query(&mut self, target: &WrittenTable, update: &ast::DoUpdate) -> Result<Upsert> {
        let table = target.table();
        let written = WriteTarget { table, alias: &target.alias, named: table };
        let mut rows = self.binder.enter_upsert(&written)?;
        let set = self.bind_assignments(target, &update.assignments)?;
        let relocates = set.may_change(table, table.placement.key(), &|_, _| false);
        let choice = RowChoice { selection: update.selection.as_ref(), order_by: &[], limit: None };
        self.binder.choose_rows(&mut rows, &choice)?;

        let types = table.columns.iter().chain(&table.columns).map(|column| column.ty);
        let mut fields: Vec<_> = types.map(|ty| self.fields.create("", ty)).collect();
        let (mut assignments, mut outputs) = (set.drawn, vec![Expr::from(&rows.locator)]);
        for (column, value) in set.computed {
            let field = self.fields.create(table.columns[column].name.as_str(), value.ty);
            assignments.push((column, Term::Expr(Expr::from(&field))));
            fields.push(field);
            outputs.push(value);
        }
        let query = self.binder.leave_write(rows, outputs)?;
        let query = Some(self.plan(query, &Destination::Coordinator, None)?);
        Ok(Upsert { fields, assignments, condition: None, query, mysql: false, relocates })
    }
}

fn has_subquery(update: &ast::DoUpdate) -> bool {
    update
        .assignments
        .iter()
        .map(|assignment| &assignment.value)
        .chain(&update.selection)
        .any(may_hold_subquery)
}

/// A table and a column.
type SourceName = (String, String);

/// For each inserted value, what else ON DUPLICATE KEY UPDATE may call it: by the list after the row's alias, or
/// as the column that was selected.
fn source_names(insert: &ast::Insert, source: &InsertSource) -> Vec<Option<SourceName>> {
    if let Some(ast::InsertAliases { row_alias, col_aliases: Some(names) }) = &insert.insert_alias {
        return names.iter().map(|name| Some((Name::from(row_alias).name, name_of(name)))).collect();
    }
    let (Some(ast::SetExpr::Select(select)), InsertSource::Query { plan, .. }) =
        (insert.source.as_ref().map(|query| &*query.body), source)
    else {
        return Vec::new();
    };
    let only_table = match select.from.as_slice() {
        [only] if only.joins.is_empty() => called(&only.relation),
        _ => None,
    };
    if let [ast::SelectItem::Wildcard(_)] = select.projection.as_slice() {
        return plan.columns.iter().map(|(_, name)| Some((only_table.clone()?, name.clone()))).collect();
    }
    let name = |expr: &ast::Expr| match expr {
        ast::Expr::Identifier(column) => Some((only_table.clone().unwrap_or_default(), name_of(column))),
        ast::Expr::CompoundIdentifier(parts) if let [.., table, column] = parts.as_slice() => {
            Some((name_of(table), name_of(column)))
        }
        _ => None,
    };
    // After a star, the positions of the items are not those of the values.
    let mut names: Vec<_> = select
        .projection
        .iter()
        .map_while(|item| match item {
            ast::SelectItem::UnnamedExpr(expr) | ast::SelectItem::ExprWithAlias { expr, .. } => {
                Some(name(expr))
            }
            _ => None,
        })
        .collect();
    for at in 0..names.len() {
        if names[..at].contains(&names[at]) {
            names[at] = None;
        }
    }
    names
}
