//! The items of a FROM clause.

use super::call::positional;
use super::cte::{column_names, rename};
use super::hints::add_index_hints;
use super::listings::in_order;
use super::names::{label, last_name};
use super::partitions::choose_partitions;
use super::scope::{Clause, Scope};
use super::series::{has_key_column, ordinality, with_series};
use super::{Binder, BoundQuery, refuse};
use crate::base::error::{Error, Result};
use crate::base::expr::{Expr, Field, typing};
use crate::planner::logical::{IndexHints, Plan, Pruning, Role, Scan, ScanUse, fields_of, integer};
use crate::sql::{name_of, span_of, split_name};
use crate::store::catalog::{Relation, Table, TableColumn};
use crate::store::profile::Profile;
use sqlparser::ast::{self, TableFactor};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Rows, and the names by which a query reads them.
pub struct BoundFrom {
    pub plan: Plan,
    pub scope: Scope,
}

impl Binder<'_> {
    pub(super) fn item(&mut self, item: &TableFactor) -> Result<BoundFrom> {
        match item {
            TableFactor::Table {
                name,
                alias,
                args,
                with_ordinality,
                index_directives,
                inheritance,
                partitions,
                ..
            } => {
                let only = matches!(inheritance, Some(ast::TableInheritance::Only { .. }));
                refuse_table_options(item).map_err(|error| error.at(span_of(name)))?;
                let alias = alias.as_ref();
                let source = match args {
                    Some(args) => {
                        let arguments =
                            in_order(&args.args, self.database.parameter_names(&last_name(name)))?;
                        self.function_item(&last_name(name), positional(&arguments)?, *with_ordinality, alias)
                    }
                    None => self.table_item(name, alias, only).and_then(|mut source| {
                        add_index_hints(&mut source.plan, index_directives)?;
                        choose_partitions(&mut source.plan, partitions).map(|()| source)
                    }),
                };
                source.map_err(|error| error.at(span_of(name)))
            }
            TableFactor::Function { name, args, with_ordinality, alias, .. } => self
                .function_item(&last_name(name), positional(args)?, *with_ordinality, alias.as_ref())
                .map_err(|error| error.at(span_of(name))),
            TableFactor::UNNEST { alias, array_exprs, with_offset: false, with_ordinality, .. } => {
                self.function_item("unnest", array_exprs.iter().collect(), *with_ordinality, alias.as_ref())
            }
            TableFactor::Derived { lateral, subquery, alias, sample } => {
                refuse(&[(sample.is_some(), "TABLESAMPLE")])?;
                let scope = if *lateral { self.block.lateral.clone() } else { Scope::default() };
                let rows =
                    self.seeing(scope, Clause::From, |binder| binder.nested_query(subquery, Role::Derived))?;
                self.aliased(rows, alias.as_ref(), None)
            }
            TableFactor::NestedJoin { table_with_joins, alias } => {
                let joined = self.nested(|binder| binder.joined(table_with_joins))?;
                if alias.is_none() {
                    return Ok(joined);
                }
                let exprs = joined.scope.unqualified().map(|column| (column.expr.clone(), None));
                let (plan, fields) = self.project(joined.plan, exprs.collect());
                let names = joined.scope.unqualified().map(|column| column.name.clone());
                self.aliased(
                    BoundQuery { plan, columns: fields.into_iter().zip(names).collect() },
                    alias.as_ref(),
                    None,
                )
            }
            TableFactor::JsonTable { json_expr, json_path, columns, alias } => {
                self.json_table(json_expr, &json_path.value, columns, alias.as_ref())
            }
            other => Err(Error::unsupported(format!("{} in FROM", label(other)))),
        }
    }

    fn table_item(
        &mut self,
        name: &ast::ObjectName,
        alias: Option<&ast::TableAlias>,
        only: bool,
    ) -> Result<BoundFrom> {
        let rows = self.relation(name, alias)?;
        let rows = self.with_heirs(rows, only)?;
        let is_cte = matches!(rows.plan, Plan::Subquery { role: Role::Cte { .. }, .. });
        let mut item = self.aliased(rows, alias, Some(&last_name(name)))?;
        if only {
            self.leave_out_partitions(&mut item.plan);
        }
        if alias.is_none() && !is_cte {
            let in_view = self.view_source(name).map(|source| source.relation.clone());
            let in_catalog = in_view.or_else(|| self.database.resolve(&name.into()));
            let schema = in_catalog.map(|name| split_name(&name).0.into());
            item.scope.columns.iter_mut().for_each(|column| column.schema.clone_from(&schema));
        }
        Ok(item)
    }

    /// Runs `bind` with `scope` as the current block's columns, for a part of its FROM clause.
    pub(super) fn seeing<T>(
        &mut self,
        scope: Scope,
        clause: Clause,
        bind: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        (self.block.scope, self.block.clause) = (scope, clause);
        let result = bind(self);
        (self.block.scope, self.block.clause) = (Scope::default(), Clause::From);
        result
    }

    /// A common table expression, a table or a view.
    pub(super) fn relation(
        &mut self,
        name: &ast::ObjectName,
        alias: Option<&ast::TableAlias>,
    ) -> Result<BoundQuery> {
        let own_name = last_name(name);
        let shown = alias.map_or_else(|| own_name.clone(), |alias| name_of(&alias.name));
        if shown != own_name {
            self.block.aliased_tables.push((own_name.clone(), shown.clone()));
        }
        let is_bare = name.0.len() == 1;
        if is_bare && let Some(cte) = self.cte(&own_name)? {
            return Ok(cte);
        }
        if let Some(source) = self.view_source(name).cloned() {
            return self.read_view_source(&source, &shown);
        }
        match self.relations.iter().rfind(|(provided, _)| is_bare && *provided == own_name) {
            Some((_, provided)) => self.read(provided.clone(), &shown),
            None => match self.database.relation(name) {
                Ok(relation) => {
                    let rows = self.read(relation, &shown)?;
                    self.note_view_source(name, &rows);
                    Ok(rows)
                }
                // MySQL's name for no table at all.
                Err(_) if is_bare && own_name == "dual" => {
                    Ok(BoundQuery { plan: Plan::one_row(), columns: Vec::new() })
                }
                Err(error) => Err(error.suggesting(&own_name, self.cte_names())),
            },
        }
    }

    pub(super) fn read(&mut self, relation: Relation, alias: &str) -> Result<BoundQuery> {
        match relation {
            Relation::Table(table) => self.scan(table, alias),
            Relation::View(view) => self.view(&view),
            Relation::SystemView { name, column_names, rows } => {
                let typed = column_names.iter().zip(&rows.columns);
                let fields: Vec<_> = typed
                    .map(|(name, column)| self.fields.create(format!("{alias}.{name}"), column.ty))
                    .collect();
                let columns = fields.iter().cloned().zip(column_names).collect();
                Ok(BoundQuery { plan: Plan::SystemView { name, fields, rows }, columns })
            }
        }
    }

    fn scan(&mut self, table: Arc<Table>, alias: &str) -> Result<BoundQuery> {
        let field = |column: &TableColumn| self.fields.create(format!("{alias}.{}", column.name), column.ty);
        let positioned: Vec<(Field, usize)> = table.columns.iter().map(field).zip(0..).collect();
        let fields = fields_of(&positioned);
        if self.dialect.clauses().has_data_phrases {
            let formatted =
                fields.iter().zip(&table.columns).filter(|(_, column)| column.attributes.format.is_some());
            self.formats.extend(formatted.map(|(field, column)| (field.id, column.clone())));
        }
        self.offer_partition_column(&table, alias, &fields);
        if !table.identifying_key().is_empty() {
            let key = table.primary_key.iter().map(|position| fields[*position].clone()).collect();
            self.block.primary_keys.push((key, fields.clone()));
        }
        let columns =
            fields.into_iter().zip(table.columns.iter().map(|column| column.name.clone())).collect();
        // In the first release, what a write was pruned to could decide whether it ran.
        let settings = &self.database.settings;
        let profile = if settings.keeps_first_release() { &Profile::NATIVE } else { settings.profile };
        let pruning = Pruning::ByFilters(profile.placement.pruning);
        let scan = Scan {
            table,
            alias: alias.to_owned(),
            columns: positioned,
            hints: IndexHints::default(),
            used_for: ScanUse::Reading,
            pruning,
        };
        Ok(BoundQuery { plan: self.with_segment_id(scan)?, columns })
    }

    /// A function in FROM, which may read the items before it.
    fn function_item(
        &mut self,
        name: &str,
        arguments: Vec<&ast::Expr>,
        with_ordinality: bool,
        alias: Option<&ast::TableAlias>,
    ) -> Result<BoundFrom> {
        let shown = alias.map_or_else(|| name.to_owned(), |alias| name_of(&alias.name));
        let bind = |binder: &mut Self| {
            let mut arguments = binder.exprs(arguments)?;
            let plan = binder.attach(Plan::one_row(), arguments.iter_mut().collect())?;
            binder.function_rows(name, arguments, plan, with_ordinality, &shown)
        };
        let lateral = self.block.lateral.clone();
        let rows = self
            .seeing(lateral, Clause::From, |binder| binder.in_block(Scope::default(), Clause::From, bind));
        let rows = rows?;
        if let [(value, _)] = rows.columns.as_slice() {
            self.function_values.insert(value.id);
        }
        self.aliased(rows, alias, Some(name))
    }

    fn function_rows(
        &mut self,
        name: &str,
        arguments: Vec<Expr>,
        plan: Plan,
        with_ordinality: bool,
        alias: &str,
    ) -> Result<BoundQuery> {
        if let Some(relation) = self.database.table_function(self.context, name, &arguments) {
            refuse(&[(with_ordinality, "WITH ORDINALITY on this function")])?;
            return self.read(relation?, alias);
        }
        let (mut outputs, arguments) = (Vec::new(), self.with_json_literal(name, arguments)?);
        let series = match arguments.as_slice() {
            [earlier @ .., _] if name == "unnest" && !earlier.is_empty() => {
                self.database.settings.fail_again_if(true)?;
                let (series, mut elements) = self.unnest_together(&arguments)?;
                let last = elements.pop();
                outputs.extend(elements.into_iter().map(|element| (element, name)));
                last.map(|last| (series, last))
            }
            _ => self.set_function(name, &arguments)?,
        };
        let (plan, value, number) = match series {
            Some((mut series, value)) if value.as_column().is_some() && !with_ordinality => {
                series.field.label = alias.into();
                let columns = vec![(series.field.clone(), alias.to_owned())];
                return Ok(BoundQuery { plan: with_series(plan, series), columns });
            }
            Some((series, value)) => {
                if has_key_column(name) {
                    let keys = typing::builtin("json_keys", arguments)?;
                    outputs.push((self.function("subscript", vec![keys, (&series.field).into()])?, "key"));
                }
                let number = ordinality(&series)?;
                (with_series(plan, series), value, number)
            }
            None => {
                let mut value = self.function(name, arguments)?;
                (self.attach(plan, vec![&mut value])?, value, integer(1))
            }
        };
        let column = if has_key_column(name) || name.contains("_array_elements") { "value" } else { alias };
        outputs.push((value, column));
        outputs.extend(with_ordinality.then_some((number, "ordinality")));
        let names: Vec<_> = outputs.iter().map(|(_, name)| *name).collect();
        let (plan, fields) =
            self.project(plan, outputs.into_iter().map(|(value, name)| (value, Some(name))).collect());
        Ok(BoundQuery {
            plan,
            columns: fields.into_iter().zip(names.iter().map(ToString::to_string)).collect(),
        })
    }

    pub(super) fn aliased(
        &self,
        rows: BoundQuery,
        alias: Option<&ast::TableAlias>,
        own_name: Option<&str>,
    ) -> Result<BoundFrom> {
        let BoundQuery { mut plan, mut columns } = rows;
        // `SELECT x, x` has two columns, and a grouping set may have one without the other.
        let (mut seen, mut copies) = (BTreeSet::new(), Vec::new());
        for (field, name) in columns.iter_mut().filter(|(field, _)| !seen.insert(field.id)) {
            let original = std::mem::replace(field, self.fields.create(name.as_str(), field.ty));
            copies.push((field.clone(), (&original).into()));
        }
        if !copies.is_empty() {
            plan = plan.extend(copies);
        }
        let Some(alias) = alias else { return Ok(BoundFrom { plan, scope: Scope::of(own_name, &columns) }) };
        let name = name_of(&alias.name);
        column_names(alias)
            .and_then(|names| rename(&mut columns, &names, &format!("table \"{name}\"")))
            .map_err(|error| error.at(alias.name.span))?;
        Ok(BoundFrom { plan, scope: Scope::of(Some(&name), &columns) })
    }
}

fn refuse_table_options(item: &TableFactor) -> Result<()> {
    let TableFactor::Table {
        args,
        with_hints,
        version,
        with_ordinality,
        json_path,
        sample,
        index_directives,
        ..
    } = item
    else {
        return Ok(());
    };
    refuse(&[
        (args.as_ref().is_some_and(|args| args.settings.is_some()), "SETTINGS"),
        (args.is_none() && *with_ordinality, "WITH ORDINALITY on a table"),
        (!with_hints.is_empty(), "a table hint"),
        (version.is_some(), "reading a table as of a version"),
        (json_path.is_some(), "a JSON path in FROM"),
        (sample.is_some(), "TABLESAMPLE"),
        (args.is_some() && !index_directives.is_empty(), "an index hint on a function"),
    ])
}
