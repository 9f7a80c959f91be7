//! Function calls, and which kind of function each names.

use super::names::last_name;
use super::scope::Clause;
use super::{Binder, refuse};
use crate::base::error::{Error, Result};
use crate::base::expr::dialect::{Dialect, MYSQL};
use crate::base::expr::{Expr, typing};
use crate::base::types::DataType;
use crate::sql::{name_of, span_of};
use sqlparser::ast::{self, FunctionArgumentClause};

/// A call's syntax, with each part that the engine reads in one place.
pub struct CallSyntax<'s> {
    pub name: String,
    pub arguments: Vec<&'s ast::Expr>,
    pub distinct: bool,
    /// `count(*)`.
    pub star: bool,
    /// The table of `count(t.*)`.
    pub columns_of: Option<&'s ast::ObjectName>,
    pub order_by: &'s [ast::OrderByExpr],
    pub within_group: &'s [ast::OrderByExpr],
    /// MySQL's SEPARATOR, which stands for a last argument.
    pub separator: Option<&'s ast::Value>,
    pub filter: Option<&'s ast::Expr>,
    /// The type that JSON_VALUE's RETURNING names.
    returning: Option<&'s ast::DataType>,
}

impl<'s> CallSyntax<'s> {
    pub(super) fn new(function: &'s ast::Function) -> Result<Self> {
        let ast::Function {
            name,
            uses_odbc_syntax: _,
            parameters,
            args,
            within_group,
            filter,
            null_treatment,
            over: _,
        } = function;
        refuse(&[
            (!matches!(parameters, ast::FunctionArguments::None), "a second list of arguments"),
            (matches!(null_treatment, Some(ast::NullTreatment::IgnoreNulls)), "IGNORE NULLS"),
            (matches!(args, ast::FunctionArguments::Subquery(_)), "a bare subquery as a function's argument"),
        ])?;
        let mut call = Self {
            name: last_name(name),
            arguments: Vec::new(),
            distinct: false,
            star: false,
            columns_of: None,
            order_by: &[],
            within_group,
            separator: None,
            returning: None,
            filter: filter.as_deref(),
        };
        let ast::FunctionArguments::List(list) = args else { return Ok(call) };
        call.distinct = matches!(list.duplicate_treatment, Some(ast::DuplicateTreatment::Distinct));
        match list.args.as_slice() {
            [ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Wildcard)] => call.star = true,
            [ast::FunctionArg::Unnamed(ast::FunctionArgExpr::QualifiedWildcard(table))] => {
                call.columns_of = Some(table)
            }
            arguments => call.arguments = positional(arguments)?,
        }
        for clause in &list.clauses {
            match clause {
                FunctionArgumentClause::OrderBy(keys) => call.order_by = keys,
                FunctionArgumentClause::Separator(separator) => call.separator = Some(&separator.value),
                FunctionArgumentClause::JsonReturningClause(clause) if call.name == "json_value" => {
                    call.returning = Some(&clause.data_type);
                }
                other => return Err(Error::unsupported(format!("{other} in a function call"))),
            }
        }
        Ok(call)
    }

    /// Fails on the parts that only an aggregate's call may have.
    pub fn require_plain(&self) -> Result<()> {
        let name = &self.name;
        let parts = [
            (self.star, "*"),
            (self.distinct, "DISTINCT"),
            (!self.order_by.is_empty(), "ORDER BY"),
            (!self.within_group.is_empty(), "WITHIN GROUP"),
            (self.separator.is_some(), "SEPARATOR"),
            (self.filter.is_some(), "FILTER"),
        ];
        parts.iter().find(|(present, _)| *present).map_or(Ok(()), |(_, part)| {
            Err(Error::wrong_object_type(format!(
                "{part} specified, but {name} is not an aggregate function"
            )))
        })
    }
}

pub fn positional(arguments: &[ast::FunctionArg]) -> Result<Vec<&ast::Expr>> {
    let exprs = arguments.iter().map(|argument| match argument {
        ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Expr(expr)) => Ok(expr),
        ast::FunctionArg::Unnamed(whole) => Err(Error::unsupported(format!("{whole} as an argument"))),
        named => Err(Error::unsupported(format!("the named argument {named}"))
            .with_hint("Pass the arguments by position.")),
    });
    exprs.collect()
}

impl Binder<'_> {
    pub(super) fn call(&mut self, function: &ast::Function) -> Result<Expr> {
        if let ast::FunctionArguments::Subquery(query) = &function.args
            && last_name(&function.name) == "array"
        {
            return self.array_subquery(query);
        }
        let call = CallSyntax::new(function)?;
        if let Some(value) = self.phrase(function, &call)? {
            return Ok(value);
        }
        if let Some(window) = &function.over {
            return self.window_call(&call, window);
        }
        if !call.within_group.is_empty() {
            return self.ordered_set_call(&call);
        }
        if self.dialect.is_aggregate(&call.name) {
            return self.aggregate_call(&call);
        }
        if let ("values", Clause::Standalone, [ast::Expr::Identifier(column)]) =
            (call.name.as_str(), self.block.clause, call.arguments.as_slice())
        {
            return self.proposed_value(column);
        }
        self.database.settings.require_function_in_replay(&call.name)?;
        if let (
            "timestampdiff" | "timestampadd" | "dateadd" | "datediff",
            [ast::Expr::Identifier(unit), start, end],
        ) = (call.name.as_str(), call.arguments.as_slice())
        {
            call.require_plain()?;
            let arguments = vec![Expr::text(name_of(unit)), self.expr(start)?, self.expr(end)?];
            return self.function(&call.name, arguments);
        }
        let (name, arguments) = (call.name.as_str(), self.plain_arguments(function)?);
        if name == "merge_action" && arguments.is_empty() {
            return self.merge_action(span_of(&function.name));
        }
        if let Some(ty) = call.returning {
            let mut value = self.function(name, arguments)?;
            if self.database.data_type(ty)?.is_integer() {
                // It rounds a number, where a cast of text would cut it.
                value = self.dialect.convert(value, DataType::NUMERIC)?;
            }
            return self.cast(value, ty);
        }
        if name == "grouping" {
            return self.grouping_call(arguments);
        }
        let arguments = self.with_json_literal(name, arguments)?;
        if let Some(value) = self.set_returning_call(name, &arguments)? {
            return Ok(value);
        }
        if let Some(value) = self.listing_call(name, &arguments)? {
            return Ok(value);
        }
        match self.function(name, arguments.clone()) {
            Err(_) if matches!(typing::window_function(name, arguments), Ok(Some(_))) => {
                Err(Error::wrong_object_type(format!("window function {name} requires an OVER clause")))
            }
            result => result,
        }
    }

    pub(super) fn plain_arguments(&mut self, function: &ast::Function) -> Result<Vec<Expr>> {
        let call = CallSyntax::new(function)?;
        call.require_plain()?;
        self.arguments(&call)
    }

    /// A scalar function or an operator, by name.
    pub(super) fn function(&mut self, name: &str, arguments: Vec<Expr>) -> Result<Expr> {
        let arguments = self.with_declared_formats(name, arguments)?;
        self.warn_of_rival_alternatives(name, &arguments);
        match self.database.placement_function(name, &arguments) {
            Some(result) => result,
            // mysqldump writes a generated column's `->>` with these, and a dump loads in every profile.
            None if matches!(name, "json_extract" | "json_unquote") => {
                MYSQL.function(name, arguments, &mut || Ok(Vec::new()))
            }
            None => self.dialect.function(name, arguments, &mut || Ok(self.new_call_site())),
        }
    }

    /// MySQL's `VALUES(c)`: the column of the row that could not be inserted.
    fn proposed_value(&self, column: &ast::Ident) -> Result<Expr> {
        let (scope, name) = (&self.block.scope, name_of(column));
        let proposed = self.columns_of(scope, scope.tables().last().copied());
        let found = proposed.into_iter().find(|column| self.same_name(&column.name, &name));
        found
            .map(|column| column.expr.clone())
            .ok_or_else(|| Error::undefined_column(format!("column \"{name}\" does not exist")))
    }
}
