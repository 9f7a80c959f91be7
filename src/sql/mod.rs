//! From text to syntax trees: sqlparser for queries and writes, and our own grammar for definitions.
//!
//! A [`Splitter`] finds one statement at a time, [`Source::tokens`] cuts it into tokens, and [`parse`]
//! makes a [`Statement`] of them. sqlparser reads queries, writes, expressions and types. Definitions
//! differ too much among vendors for any one of its dialects, so `grammar` reads those.

pub mod attributes;
mod call;
mod conflict_target;
pub mod constraint;
pub mod copy;
pub mod definition;
mod depth;
mod dialect;
mod editable;
mod grammar;
pub mod key_functions;
mod mysql;
mod name;
pub mod partitioning;
mod reader;
mod script;
mod shorthand;
mod spelling;
mod statement;
mod teradata;
mod tokens;
mod written;

pub use conflict_target::unpack_conflict_term;
pub use definition::Ddl;
pub use dialect::{Lexing, SYMMETRIC};
pub use editable::EditableSql;
pub use grammar::REMOTE_CHANGE;
pub use grammar::plain_sql_hint;
pub use mysql::{SYSTEM_VARIABLE, USER_VARIABLE};
pub use name::{
    DEFAULT_SCHEMA, Name, name_of, qualified_name, quote_identifier, quote_literal, quote_table,
    quoted_length, span_of, split_name,
};
pub use reader::Reader;
pub use script::{Source, Splitter};
pub use statement::{
    BalanceGoal, ExplainKind, ExplainOptions, Grow, NodeAddress, OnlineStep, Statement, TransactionCommand,
    TransactionModes,
};
pub use teradata::{SAMPLE, STRATUM, phrases};
#[cfg(feature = "cli")]
pub use tokens::archive_of_pg_dump;
pub use written::with_name_replaced;

use crate::base::error::Result;
use sqlparser::ast;
use sqlparser::tokenizer::{Location, Token, TokenWithSpan};

/// Tells the functions that change something, such as `nextval`. A SELECT of one is a call, and no query.
pub type IsCommand = fn(&str) -> bool;

pub fn parse(tokens: Vec<TokenWithSpan>, is_command: IsCommand) -> Result<Statement> {
    Reader::read_all(tokens, |reader| reader.statement(is_command))
}

/// Reads a statement that the engine wrote itself. Its errors have no place in the user's script.
pub fn parse_text(text: &str) -> Result<Statement> {
    parse(unplaced_tokens(text)?, |_| false)
}

pub fn parse_expression(text: &str) -> Result<ast::Expr> {
    Reader::read_all(unplaced_tokens(text)?, Reader::expr)
}

/// Reads a name that was given as a string, as `'public.orders'` is to `shard_of`.
pub fn parse_name(text: &str) -> Name {
    let parsed = unplaced_tokens(text).and_then(|tokens| Reader::read_all(tokens, Reader::name));
    parsed.unwrap_or_else(|_| Name::bare(text))
}

fn unplaced_tokens(text: &str) -> Result<Vec<TokenWithSpan>> {
    let tokens = tokens::tokenize(text, Lexing::STANDARD, Location::new(1, 1))?;
    Ok(tokens.into_iter().map(|token| TokenWithSpan::wrap(token.token)).collect())
}

/// `expr` with the column `old` called `new`; `None` if it does not read that column.
pub fn with_column_renamed(expr: &ast::Expr, old: &str, new: &str) -> Result<Option<ast::Expr>> {
    let mut tokens = unplaced_tokens(&expr.to_string())?;
    let found = written::mentions(&tokens, old, false);
    found.iter().for_each(|&at| tokens[at].token = Token::make_word(new, Some('"')));
    (!found.is_empty()).then(|| Reader::read_all(tokens, Reader::expr)).transpose()
}

/// Whether `query` is really an INSERT, UPDATE, DELETE or MERGE, as one after WITH or inside it may be.
pub fn is_write(query: &ast::Query) -> bool {
    use ast::SetExpr::{Delete, Insert, Merge, Update};
    matches!(*query.body, Insert(_) | Update(_) | Delete(_) | Merge(_))
}

/// The WITH clause of `query`, if any of its parts writes.
pub fn writing_with(query: &ast::Query) -> Option<&ast::With> {
    query.with.as_ref().filter(|with| with.cte_tables.iter().any(|cte| is_write(&cte.query)))
}

/// The sequence, if `expr` is just `nextval('sequence')`.
pub fn sequence_call(expr: &ast::Expr) -> Option<Name> {
    let call = definition::Call::of(without_casts(expr)).filter(|call| call.name == "nextval")?;
    let [(None, argument)] = call.arguments.as_slice() else { return None };
    string_literal(argument).map(parse_name)
}

/// The sequence, if `expr` may be PolarDB-X's `sequence.NEXTVAL`.
pub fn sequence_attribute(expr: &ast::Expr) -> Option<Name> {
    let ast::Expr::CompoundIdentifier(parts) = without_casts(expr) else { return None };
    let (attribute, sequence) = parts.split_last()?;
    attribute
        .value
        .eq_ignore_ascii_case("nextval")
        .then(|| Name::from(&ast::ObjectName::from(sequence.to_vec())))
}

/// The text of a quoted literal, also of one written `'t'::regclass`.
pub fn string_literal(expr: &ast::Expr) -> Option<&str> {
    let ast::Expr::Value(literal) = without_casts(expr) else { return None };
    if let ast::Value::SingleQuotedString(text) = &literal.value { Some(text) } else { None }
}

pub fn without_casts(mut expr: &ast::Expr) -> &ast::Expr {
    while let ast::Expr::Cast { expr: inner, .. } | ast::Expr::Nested(inner) = expr {
        expr = inner;
    }
    expr
}

/// A truth value as an option or a setting spells it.
pub fn parse_switch(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "on" | "true" | "yes" | "t" | "1" => Some(true),
        "off" | "false" | "no" | "f" | "0" => Some(false),
        _ => None,
    }
}
