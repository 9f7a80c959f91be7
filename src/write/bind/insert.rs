//! INSERT and REPLACE.

use super::{Target, WritePlanner, destination, is_default, refuse_clauses};
use crate::catalog::Table;
use crate::error::{Error, Result};
use crate::expr::typing::{self, Coercion};
use crate::planner::bind::BoundQuery;
use crate::planner::physical::Node;
use crate::planner::{Destination, QueryPlan};
use crate::sql::{Name, name_of, span_of};
use crate::types::DataType;
use crate::write::keys::same_columns;
use crate::write::plan::{Action, Conflict, Insert, Resolution, Source, Term, Upsert, WritePlan};
use crate::write::rules::{assign, is_generated, named_fields};
use sqlparser::ast::{self, Spanned};
use std::sync::Arc;

impl WritePlanner<'_> {
    /// `with` is a WITH clause that stood before the statement.
    pub fn insert(mut self, insert: &ast::Insert, with: Option<&ast::With>) -> Result<WritePlan> {
        let ast::TableObject::TableName(name) = &insert.table else {
            return Err(Error::unsupported("INSERT into anything but a table"));
        };
        refuse_clauses(&[
            (insert.or.is_some() && !insert.replace_into, "INSERT OR"),
            (insert.overwrite, "INSERT OVERWRITE"),
            (insert.by_name, "INSERT BY NAME"),
            (insert.partitioned.is_some() || !insert.after_columns.is_empty(), "INSERT … PARTITION"),
            (insert.output.is_some(), "OUTPUT"),
            (insert.settings.is_some() || insert.format_clause.is_some(), "SETTINGS or FORMAT"),
            (insert.multi_table_insert_type.is_some(), "INSERT into several tables"),
            (insert.replace_into && (insert.on.is_some() || insert.ignore), "REPLACE with a conflict clause"),
            (matches!(insert.overriding, Some(ast::InsertOverriding::User)), "OVERRIDING USER VALUE"),
        ])?;
        let table = self.execution.database.insert_target(name)?;
        let target = self.target(&table, insert.table_alias.as_ref().map(|alias| &alias.alias))?;
        let (columns, source) =
            self.source(&target, insert, with).map_err(|error| error.at(span_of(name)))?;
        let is_query = matches!(source, Source::Query { .. });
        refuse_clauses(&[(
            table.distinct_rows && is_query && insert.returning.is_some(),
            "RETURNING from a SET table",
        )])?;
        let conflict = self.conflict(&target, insert)?;
        self.finish(target, Action::Insert(Insert { columns, source, conflict }), insert.returning.as_deref())
    }

    /// An INSERT of all of a query's columns.
    pub fn insert_bound(mut self, table: &Arc<Table>, query: BoundQuery) -> Result<WritePlan> {
        let target = self.target(table, None)?;
        let columns: Vec<_> = (0..query.columns.len()).collect();
        let source = self.query_source(&target, &columns, query)?;
        self.finish(target, Action::Insert(Insert { columns, source, conflict: None }), None)
    }

    fn source(
        &mut self,
        target: &Target,
        insert: &ast::Insert,
        with: Option<&ast::With>,
    ) -> Result<(Vec<usize>, Source)> {
        let overrides = insert.overriding.is_some();
        let Some(query) = &insert.source else {
            // DEFAULT VALUES, or MySQL's INSERT … SET.
            let (columns, row): (Vec<_>, Vec<_>) =
                target.assignments(&insert.assignments)?.into_iter().unzip();
            let row = self.value_row(target, &columns, row.into_iter(), overrides)?;
            return Ok((columns, Source::Values(vec![row])));
        };
        if let Some(rows) = plain_values(query).filter(|_| with.is_none()) {
            let width = rows.first().map_or(0, |row| row.len());
            if rows.iter().any(|row| row.len() != width) {
                return Err(Error::new("VALUES lists must all be the same length"));
            }
            let columns = named_columns(target, &insert.columns, width)?;
            let bound = rows.iter().map(|row| self.value_row(target, &columns, row.iter(), overrides));
            match bound.collect() {
                Ok(rows) => return Ok((columns, Source::Values(rows))),
                // Only a query can hold a subquery.
                Err(_) if rows.iter().any(|row| row.iter().any(may_hold_subquery)) => {}
                Err(error) => return Err(error),
            }
        }
        let bound = match with {
            Some(with) => {
                self.binder.query(&super::modify::query_of(Some(with), ast::SetExpr::Query(query.clone())))
            }
            None => self.binder.query(query),
        }?;
        let columns = named_columns(target, &insert.columns, bound.columns.len())?;
        columns.iter().try_for_each(|&column| check_writable(target, column, overrides))?;
        let source = self.query_source(target, &columns, bound)?;
        Ok((columns, source))
    }

    fn value_row<'e>(
        &mut self,
        target: &Target,
        columns: &[usize],
        row: impl Iterator<Item = &'e ast::Expr>,
        overrides: bool,
    ) -> Result<Vec<Term>> {
        let term = |(&column, expr): (&usize, &ast::Expr)| {
            if !is_default(expr) {
                check_writable(target, column, overrides)?;
            }
            if let Some(term) = self.drawn_term(expr)? {
                return Ok(term);
            }
            let assigned = assign(self.binder.scalar(expr, &[])?, &target.table().columns[column]);
            assigned.map(Term::Expr).map_err(|error| error.at(expr.span()))
        };
        columns.iter().zip(row).map(term).collect()
    }

    /// Rows go straight to their shards, unless the coordinator has to number them or supply their key.
    fn query_source(&self, target: &Target, columns: &[usize], query: BoundQuery) -> Result<Source> {
        let table = target.table();
        let position = |part: &usize| columns.iter().position(|column| column == part);
        let key: Option<Vec<_>> = table.placement.key().iter().map(position).collect();
        let draws = (0..table.columns.len())
            .any(|column| !columns.contains(&column) && target.rules.is_drawn(column));
        if let Some(key) = key.filter(|_| !draws) {
            let copy = BoundQuery { plan: query.plan.clone(), columns: query.columns.clone() };
            let plan = self.plan_for(copy, table, (0, columns), &destination(table, key))?;
            if self.execution.database.settings.profile.writes().repartitions_any_select
                || runs_shard_by_shard(&plan, table)
            {
                return Ok(Source::Query { plan, placed: true });
            }
        }
        Ok(Source::Query {
            plan: self.plan_for(query, table, (0, columns), &Destination::Coordinator)?,
            placed: false,
        })
    }

    fn conflict(&mut self, target: &Target, insert: &ast::Insert) -> Result<Option<Conflict>> {
        let (key, resolution) = match &insert.on {
            None if insert.replace_into => (None, Resolution::Replace),
            None if insert.ignore => (None, Resolution::Ignore),
            None => return Ok(None),
            Some(ast::OnInsert::DuplicateKeyUpdate(assignments)) => {
                let alias = insert.insert_alias.as_ref();
                refuse_clauses(&[
                    (insert.ignore, "INSERT IGNORE with ON DUPLICATE KEY UPDATE"),
                    (
                        alias
                            .and_then(|alias| alias.col_aliases.as_ref())
                            .is_some_and(|names| !names.is_empty()),
                        "renaming the inserted columns",
                    ),
                ])?;
                let alias =
                    alias.map_or_else(|| "excluded".into(), |alias| Name::from(&alias.row_alias).name);
                (
                    None,
                    Resolution::Update(Upsert {
                        mysql: true,
                        ..self.upsert(target, &alias, assignments, None)?
                    }),
                )
            }
            Some(ast::OnInsert::OnConflict(ast::OnConflict { conflict_target, action })) => {
                let key = conflict_target.as_ref().map(|named| arbiter(target.table(), named)).transpose()?;
                match action {
                    ast::OnConflictAction::DoNothing => (key, Resolution::Ignore),
                    ast::OnConflictAction::DoUpdate(_) if key.is_none() => {
                        return Err(Error::new(
                            "ON CONFLICT DO UPDATE requires inference specification or constraint name",
                        )
                        .with_hint("For example, ON CONFLICT (column_name)."));
                    }
                    ast::OnConflictAction::DoUpdate(ast::DoUpdate { assignments, selection }) => (
                        key,
                        Resolution::Update(self.upsert(
                            target,
                            "excluded",
                            assignments,
                            selection.as_ref(),
                        )?),
                    ),
                }
            }
            Some(other) => return Err(Error::unsupported(other)),
        };
        Ok(Some(Conflict { key, resolution }))
    }

    fn upsert(
        &mut self,
        target: &Target,
        proposed_alias: &str,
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
        let scope = [(target.alias.as_str(), stored.as_slice()), (proposed_alias, &proposed)];
        let (mut terms, mut relocates) = (Vec::new(), false);
        for (column, value) in target.assignments(assignments)? {
            let term = match self.drawn_term(value)? {
                Some(term) => term,
                None => Term::Expr(assign(self.binder.scalar_in(value, &scope)?, &table.columns[column])?),
            };
            let is_same = matches!(&term, Term::Expr(expr)
                if expr.as_column().is_some_and(|field| *field == stored[column].0 || *field == proposed[column].0));
            relocates |= table.placement.key().contains(&column) && !is_same;
            terms.push((column, term));
        }
        let condition = condition.map(|condition| self.binder.scalar_in(condition, &scope)).transpose()?;
        let condition =
            condition.map(|expr| typing::cast(expr, DataType::Boolean, Coercion::Implicit)).transpose()?;
        Ok(Upsert { fields, assignments: terms, condition, mysql: false, relocates })
    }
}

/// Whether each shard makes its rows alone, and at most the last step sends them on to other shards.
fn runs_shard_by_shard(plan: &QueryPlan, target: &Table) -> bool {
    let is_sharded = target.placement.map().is_some();
    let below = plan.root.descendants().into_iter().skip(usize::from(is_sharded));
    // Rows that no table is read for start on the coordinator anyway.
    plan.tables().next().is_none()
        || (below.filter_map(Node::as_exchange).next().is_none()
            && is_sharded == plan.tables().any(|table| table.placement.map().is_some()))
}

/// The rows of a query that is nothing but VALUES.
fn plain_values(query: &ast::Query) -> Option<&[ast::Parens<Vec<ast::Expr>>]> {
    let is_plain = query.with.is_none()
        && query.order_by.is_none()
        && query.limit_clause.is_none()
        && query.fetch.is_none();
    match &*query.body {
        ast::SetExpr::Values(values) if is_plain => Some(&values.rows),
        _ => None,
    }
}

fn may_hold_subquery(expr: &ast::Expr) -> bool {
    !matches!(expr, ast::Expr::Value(_)) && expr.to_string().contains("SELECT")
}

/// OVERRIDING SYSTEM VALUE lets an identity column take a value, but not a generated one.
fn check_writable(target: &Target, column: usize, overrides: bool) -> Result<()> {
    if overrides && !is_generated(&target.table().columns[column]) {
        Ok(())
    } else {
        target.refuse_if_computed(column)
    }
}

/// The columns that `width` values are for.
fn named_columns(target: &Target, names: &[ast::ObjectName], width: usize) -> Result<Vec<usize>> {
    let mut columns = Vec::new();
    for name in names {
        let column = target.column(name)?;
        if columns.contains(&column) {
            let message =
                format!("column \"{}\" specified more than once", target.table().columns[column].name);
            return Err(Error::new(message).at(span_of(name)));
        }
        columns.push(column);
    }
    if names.is_empty() {
        columns.extend(0..width.min(target.table().columns.len()));
    }
    match width.cmp(&columns.len()) {
        std::cmp::Ordering::Equal => Ok(columns),
        std::cmp::Ordering::Greater => Err(Error::new("INSERT has more expressions than target columns")),
        std::cmp::Ordering::Less => Err(Error::new("INSERT has more target columns than expressions")),
    }
}

/// The columns of the unique key that ON CONFLICT names.
fn arbiter(table: &Table, named: &ast::ConflictTarget) -> Result<Vec<usize>> {
    let own = table.unique_keys.iter().map(|key| (&key.name, key.columns.as_slice()));
    let global = table.global_indexes.iter().filter(|index| index.unique);
    let keys: Vec<_> =
        own.chain(global.map(|index| (&index.table.name, &index.columns[..index.key_length]))).collect();
    let found = match named {
        ast::ConflictTarget::Columns { columns, .. } => {
            let column =
                |name: &ast::Ident| table.column(&name_of(name)).map_err(|error| error.at(name.span));
            let columns = columns.iter().map(column).collect::<Result<Vec<_>>>()?;
            keys.iter().find(|(_, key)| same_columns(key, &columns))
        }
        ast::ConflictTarget::OnConstraint(name) => {
            keys.iter().find(|(key, _)| **key == Name::from(name).name)
        }
    };
    found.map(|(_, columns)| columns.to_vec()).ok_or_else(|| {
        let keys: Vec<_> = keys
            .iter()
            .map(|(name, key)| format!("{name} ({})", table.column_names(key).join(", ")))
            .collect();
        let hint = if keys.is_empty() {
            "The table has no unique key.".into()
        } else {
            format!("Its keys are {}.", keys.join(", "))
        };
        Error::new("there is no unique or exclusion constraint matching the ON CONFLICT specification")
            .with_hint(hint)
    })
}
