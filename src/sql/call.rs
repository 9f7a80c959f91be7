//! A call with plain arguments: of a command, or of a function of a key.

use super::{Name, name_of};
use sqlparser::ast;
use sqlparser::tokenizer::Span;

#[derive(Clone, Debug)]
pub struct Call {
    /// Without its schema.
    pub name: String,
    pub arguments: Vec<(Option<String>, ast::Expr)>,
    pub alias: Option<String>,
    pub span: Span,
}

impl Call {
    pub const ISOLATES_TENANT: &str = "isolate_tenant_to_new_shard";

    /// `expr`, if it is a call with plain arguments.
    pub fn of(expr: &ast::Expr) -> Option<Self> {
        let ast::Expr::Function(function) = expr else { return None };
        let ast::FunctionArguments::List(list) = &function.args else { return None };
        let argument = |argument: &ast::FunctionArg| match argument {
            ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Expr(value)) => Some((None, value.clone())),
            ast::FunctionArg::Named { name, arg: ast::FunctionArgExpr::Expr(value), .. } => {
                Some((Some(name_of(name)), value.clone()))
            }
            _ => None,
        };
        let Name { name, span, .. } = Name::from(&function.name);
        Some(Self {
            name,
            arguments: list.args.iter().map(argument).collect::<Option<_>>()?,
            alias: None,
            span,
        })
    }
}
