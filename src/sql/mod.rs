//! From text to syntax trees: sqlparser, and the placement clauses that it lacks.
//!
//! A [`Splitter`] finds one statement at a time, [`Source::tokens`] cuts it into tokens, and [`parse`]
//! makes a [`Statement`] of them.

mod dialect;
mod name;
mod script;
mod statement;
mod tokens;

pub use dialect::Lexing;
pub use name::{Name, name_of, quote_identifier, quote_literal, quote_table, span_of};
pub use script::{Source, Splitter};
pub use statement::*;

use crate::error::{Error, Result};
use sqlparser::tokenizer::TokenWithSpan;

pub fn parse(_tokens: Vec<TokenWithSpan>) -> Result<Statement> {
    Err(Error::unsupported("parsing"))
}

#[derive(Clone, Debug)]
pub enum Ddl {}
