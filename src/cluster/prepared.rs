//! PREPARE, EXECUTE and DEALLOCATE.

use super::dispatch::Running;
use super::output::Output;
use super::planning::Parsed;
use super::template::keyword;
use crate::base::error::{Error, Result};
use crate::base::expr::typing::{self, Coercion};
use crate::base::expr::{Expr, ExprKind, FieldFactory, evaluate_constant};
use crate::base::limits::MAX_PARAMETERS;
use crate::base::types::DataType;
use crate::planner::bind::Binder;
use crate::run::statement::Planned;
use crate::sql::{self, Statement};
use crate::systems;
use sqlparser::ast;
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Span, Token, TokenWithSpan};
use std::sync::Arc;

/// The plan cache holds its plan, as it does any statement's.
pub struct Prepared {
    /// Each parameter's type, as declared or as its use implies. Without one, an argument keeps its own.
    types: Vec<Option<DataType>>,
    /// The types as they were declared, since one may be a domain.
    declared: Vec<ast::DataType>,
    body: Vec<TokenWithSpan>,
}

fn missing(name: &str) -> Error {
    Error::invalid_sql_statement_name(format!("prepared statement \"{name}\" does not exist"))
}

fn not_plannable() -> Error {
    Error::unsupported("PREPARE of anything but a query or a write")
}

/// `body` with a number for the parameter of each LIMIT and OFFSET, without which it has no plan.
fn with_constant_limits(body: &[TokenWithSpan]) -> Vec<TokenWithSpan> {
    let mut tokens = body.to_vec();
    for (before, token) in body.iter().zip(tokens.iter_mut().skip(1)) {
        if matches!(keyword(&before.token), Keyword::LIMIT | Keyword::OFFSET)
            && matches!(token.token, Token::Placeholder(_))
        {
            token.token = Token::Number("1".into(), false);
        }
    }
    tokens
}

impl Running<'_> {
    pub(super) fn prepare(
        &mut self,
        name: String,
        types: &[ast::DataType],
        mut body: Vec<TokenWithSpan>,
    ) -> Result<Output> {
        if self.session.prepared.contains_key(&name) {
            return Err(Error::duplicate_prepared_statement(format!(
                "prepared statement \"{name}\" already exists"
            )));
        }
        if !matches!(
            sql::parse(body.clone(), systems::is_command)?,
            Statement::Query(_) | Statement::Insert(_) | Statement::Update(_) | Statement::Delete(_)
        ) {
            return Err(not_plannable());
        }
        // An error is shown at the EXECUTE, since the body may have stood in another script.
        body.iter_mut().for_each(|token| token.span = Span::empty());
        let number = |token: &TokenWithSpan| match &token.token {
            Token::Placeholder(name) => name.strip_prefix('$')?.parse().ok(),
            _ => None,
        };
        let parameters = body.iter().filter_map(number).fold(types.len(), usize::max);
        if parameters > MAX_PARAMETERS {
            return Err(Error::too_many_arguments(format!(
                "a statement can have at most {MAX_PARAMETERS} parameters"
            )));
        }
        let (database, declared) = (&self.execution.database, types.to_vec());
        let mut types =
            types.iter().map(|ty| database.data_type(ty).map(Some)).collect::<Result<Vec<_>>>()?;
        types.resize(parameters, None);
        // The first release let each argument keep its own type.
        if types.contains(&None) && !self.execution.database.settings.keeps_first_release() {
            self.infer_types(&body, &mut types);
        }
        Arc::make_mut(&mut self.session.prepared).insert(name, Arc::new(Prepared { types, declared, body }));
        Ok(Output::done("PREPARE"))
    }

    /// A parameter without a declared type is like a quoted literal: in `id / $1` it becomes an integer.
    /// If the statement cannot be planned yet, EXECUTE will say why.
    fn infer_types(&self, body: &[TokenWithSpan], types: &mut [Option<DataType>]) {
        let parameter = |(at, ty): (usize, &Option<DataType>)| Expr {
            kind: ExprKind::Parameter(at),
            ty: ty.unwrap_or(DataType::Unknown),
        };
        let parameters: Vec<_> = types.iter().enumerate().map(parameter).collect();
        let statement = sql::parse(with_constant_limits(body), systems::is_command);
        let Ok(Some(plan)) = statement.and_then(|statement| self.bind(&statement, &parameters, &[])) else {
            return;
        };
        for conversion in plan.query().into_iter().flat_map(|query| &query.conversions) {
            if let [Expr { kind: ExprKind::Parameter(at), .. }] = conversion.arguments()
                && let Some(ty) = types.get_mut(*at)
            {
                ty.get_or_insert(conversion.ty.unconstrained());
            }
        }
    }

    pub(super) fn deallocate(&mut self, name: Option<&str>) -> Result<Output> {
        let prepared = Arc::make_mut(&mut self.session.prepared);
        match name {
            Some(name) => drop(prepared.remove(name).ok_or_else(|| missing(name))?),
            None => prepared.clear(),
        }
        Ok(Output::done("DEALLOCATE"))
    }

    pub(super) fn plan_prepared(&mut self, name: &str, arguments: &[ast::Expr]) -> Result<Planned> {
        let known = &self.session.prepared;
        let prepared =
            known.get(name).cloned().ok_or_else(|| missing(name).suggesting(name, known.keys()))?;
        if arguments.len() != prepared.types.len() {
            return Err(Error::syntax_error(format!(
                "wrong number of parameters for prepared statement \"{name}\""
            ))
            .with_detail(format!(
                "Expected {} parameters but got {}.",
                prepared.types.len(),
                arguments.len()
            )));
        }
        let (execution, fields) = (&self.execution, FieldFactory::default());
        let mut binder = Binder::new(&execution.database, &fields, &execution.context, &execution.parameters);
        let mut values = Vec::new();
        for (at, argument) in arguments.iter().enumerate() {
            let mut value = binder.scalar(argument, &[])?;
            if let Some(&Some(ty)) = prepared.types.get(at) {
                value = typing::cast(value, ty, Coercion::Assignment)?;
            }
            if let Some(declared) = prepared.declared.get(at) {
                value = binder.held_to_domain(value, declared)?;
            }
            values.push(Expr::literal(evaluate_constant(&value, &execution.context)?, value.ty));
        }
        self.execution.parameters = values;
        match self.parse_and_plan(prepared.body.clone(), None)? {
            Parsed::Planned(planned) => Ok(planned),
            Parsed::Other(_) => Err(not_plannable()),
        }
    }
}
