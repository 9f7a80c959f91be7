//! Views. A view's query is bound at each use, but its table names keep the meaning that they had at CREATE VIEW.

use super::cte::rename;
use super::{Binder, BoundQuery};
use crate::base::error::{Error, Result};
use crate::base::expr::Field;
use crate::planner::logical::Role;
use crate::sql::{Name, split_name};
use crate::store::catalog::{SourceColumn, View, ViewSource};
use sqlparser::ast;
use std::mem::{replace, take};

/// What the query at hand has to do with a view.
#[derive(Default)]
pub enum ViewState {
    #[default]
    None,
    /// It is about to become one, and these are the relations that it has read so far.
    Defining(Vec<ViewSource>),
    /// It is one. `lost` stand in for the columns that its sources no longer have.
    Reading { sources: Vec<ViewSource>, lost: Vec<Field>, type_schema: Option<String> },
}

impl Binder<'_> {
    /// Binds the query of a new view, and tells what it reads.
    pub fn view_definition(mut self, query: &ast::Query) -> Result<(BoundQuery, Vec<ViewSource>)> {
        self.view = ViewState::Defining(Vec::new());
        let rows = self.query(query)?;
        let sources = if let ViewState::Defining(sources) = self.view { sources } else { Vec::new() };
        Ok((rows, sources))
    }

    /// A view's query sees the catalog alone, whatever stands around its use.
    pub fn view(&mut self, view: &View) -> Result<BoundQuery> {
        let around =
            (take(&mut self.ctes), take(&mut self.relations), take(&mut self.block), take(&mut self.outer));
        let reading = ViewState::Reading {
            sources: view.sources.clone(),
            lost: Vec::new(),
            type_schema: view.type_schema.clone(),
        };
        let state_around = replace(&mut self.view, reading);
        let dialect_around = self.dialect;
        self.dialect = view.dialect.unwrap_or(dialect_around);
        let first_reference = self.references.len();
        let rows = self.nested_query(&view.query, Role::Derived);
        self.references.truncate(first_reference);
        self.dialect = dialect_around;
        let state = replace(&mut self.view, state_around);
        (self.ctes, self.relations, self.block, self.outer) = around;

        // A position in the view's definition would mean nothing in this script.
        let mut rows = rows.map_err(|error| Error { line: None, column: None, ..error })?;
        if let ViewState::Reading { lost, .. } = state
            && let Some(column) =
                rows.plan.reads_of(&lost).iter().chain(&rows.fields()).find(|read| lost.contains(read))
        {
            let message =
                format!("view \"{}\" reads column \"{}\", which no longer exists", view.name, column.label);
            return Err(Error::undefined_column(message));
        }
        self.expand(rows.plan.size())?;
        rename(&mut rows.columns, &view.column_names, &format!("view \"{}\"", view.name))?;
        Ok(rows)
    }

    /// What `name` meant to the view that is being read.
    pub(super) fn view_source(&self, name: &ast::ObjectName) -> Option<&ViewSource> {
        let ViewState::Reading { sources, .. } = &self.view else { return None };
        let written = Name::from(name).to_string();
        sources.iter().find(|source| source.written == written)
    }

    /// `ty` with the schema that it had for the view that is being read, if it is an enum or a domain of that one.
    pub(super) fn type_in_view(&self, ty: &ast::DataType) -> Option<ast::DataType> {
        use ast::{ArrayElemTypeDef::SquareBracket, DataType};
        let ViewState::Reading { type_schema: Some(schema), .. } = &self.view else { return None };
        match ty {
            DataType::Custom(name, modifiers) if name.0.len() == 1 && !self.context.keeps_first_release => {
                let parts =
                    [schema.clone(), Name::from(name).name].map(|part| ast::Ident::with_quote('"', part));
                let name = ast::ObjectName::from(parts.to_vec());
                self.database.user_type(&(&name).into()).map(|_| DataType::Custom(name, modifiers.clone()))
            }
            DataType::Array(SquareBracket(element, size)) => {
                Some(DataType::Array(SquareBracket(Box::new(self.type_in_view(element)?), *size)))
            }
            _ => None,
        }
    }

    /// The present rows of `source`, with the columns and the names that it had at CREATE VIEW.
    pub(super) fn read_view_source(&mut self, source: &ViewSource, alias: &str) -> Result<BoundQuery> {
        let (schema, name) = split_name(&source.relation);
        let name =
            ast::ObjectName::from([schema, name].map(|part| ast::Ident::with_quote('"', part)).to_vec());
        let present = self.read(self.database.relation(&name)?, alias)?;
        let mut columns = Vec::new();
        for column in &source.columns {
            let field =
                match present.columns.iter().find(|(_, name)| Some(name) == column.present_name.as_ref()) {
                    Some((field, _)) => field.clone(),
                    None => self.stand_in_for_lost(column),
                };
            columns.push((field, column.name.clone()));
        }
        Ok(BoundQuery { plan: present.plan, columns })
    }

    /// A lost column stays in scope, so that its name cannot come to mean another table's column.
    fn stand_in_for_lost(&mut self, column: &SourceColumn) -> Field {
        let field = self.fields.create(column.name.as_str(), column.ty);
        if let ViewState::Reading { lost, .. } = &mut self.view {
            lost.push(field.clone());
        }
        field
    }

    /// Notes what `name` has just meant, if a view is being defined.
    pub(super) fn note_view_source(&mut self, name: &ast::ObjectName, rows: &BoundQuery) {
        let ViewState::Defining(sources) = &mut self.view else { return };
        let name = Name::from(name);
        let Some(relation) = self.database.resolve(&name) else { return };
        let column = |(field, name): &(Field, String)| SourceColumn {
            name: name.clone(),
            ty: field.ty,
            present_name: Some(name.clone()),
        };
        sources.push(ViewSource {
            written: name.to_string(),
            relation,
            columns: rows.columns.iter().map(column).collect(),
        });
    }
}
