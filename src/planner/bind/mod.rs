//! Resolves a query's names and types, and turns it into a logical plan.

use super::logical::Plan;
use crate::database::Database;
use crate::error::{Error, Result};
use crate::expr::{EvalContext, Expr, Field, FieldFactory};
use sqlparser::ast;

pub struct BoundQuery {
    pub plan: Plan,
    /// The result's columns in order, each with its name. A field may stand twice.
    pub columns: Vec<(Field, String)>,
}

pub struct Binder<'a> {
    database: &'a Database,
    fields: &'a FieldFactory,
    context: &'a EvalContext,
    /// What `$1`, `$2` and so on stand for.
    parameters: &'a [Expr],
}

impl<'a> Binder<'a> {
    pub fn new(
        database: &'a Database,
        fields: &'a FieldFactory,
        context: &'a EvalContext,
        parameters: &'a [Expr],
    ) -> Self {
        Self { database, fields, context, parameters }
    }

    /// Bare NULLs and quoted literals in the select list keep the unknown type, for INSERT to settle.
    pub fn query(&mut self, _query: &ast::Query) -> Result<BoundQuery> {
        Err(Error::unsupported("binding"))
    }

    /// An expression that may read `columns` by name and has no subquery: a default, a check, a value.
    pub fn scalar(&mut self, _expr: &ast::Expr, _columns: &[(Field, String)]) -> Result<Expr> {
        Err(Error::unsupported("binding"))
    }
}
