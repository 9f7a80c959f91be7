//! The clauses that say where a table's rows go.

use crate::sql::Name;
use crate::sql::key_functions::DrdsFunction;
use sqlparser::ast::{self, Ident};
use sqlparser::tokenizer::Span;

/// Any vendor's way to say where a table's rows go.
#[derive(Clone, Debug)]
pub struct PlacementClause {
    pub rule: PlacementRule,
    pub columns: Vec<Ident>,
    pub shards: Option<i64>,
    pub colocate_with: Option<Name>,
    pub span: Span,
}

impl PlacementClause {
    pub fn new(rule: PlacementRule, columns: Vec<Ident>, span: Span) -> Self {
        Self { rule, columns, shards: None, colocate_with: None, span }
    }
}

#[derive(Clone, Debug)]
pub enum PlacementRule {
    Local,
    Replicated,
    Single,
    Random,
    Hash,
    Modulo,
    Ring,
    /// The upper bound of each shard. No expression stands for MAXVALUE.
    Range(Vec<Vec<Option<ast::Expr>>>),
    /// The keys of each shard. No keys stand for DEFAULT.
    List(Vec<Vec<Vec<ast::Expr>>>),
    PrimaryIndex,
    NoPrimaryIndex,
    Drds {
        database: Option<DrdsCall>,
        table: Option<DrdsCall>,
        /// What DBPARTITIONS says.
        databases: Option<i64>,
    },
}

#[derive(Clone, Debug)]
pub struct DrdsCall {
    pub function: DrdsFunction,
    pub columns: Vec<Ident>,
}
