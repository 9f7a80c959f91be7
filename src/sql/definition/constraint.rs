//! Keys, checks and indexes, as a definition lists them.

use super::PlacementClause;
use crate::sql::Name;
use crate::sql::constraint::{ConstraintOptions, ReferenceRules};
use crate::sql::partitioning::PartitionBy;
use sqlparser::ast::{self, Ident};
use sqlparser::tokenizer::Span;

#[derive(Clone, Debug)]
pub struct Constraint {
    pub name: Option<String>,
    /// Empty for a check, and for an index on expressions.
    pub columns: Vec<Ident>,
    pub kind: ConstraintKind,
    pub options: ConstraintOptions,
    pub if_not_exists: bool,
    /// What follows its name, or for CREATE INDEX the table's. Its other fields may say less.
    pub sql: Option<String>,
    /// The items of an index that are plain columns, also where others are expressions.
    pub plain_columns: Vec<Ident>,
    /// The items and the WHERE of an index. `None` if one of them cannot be read.
    pub terms: Option<IndexTerms>,
    /// MySQL's `KEY (url(100))`: for each item, how many of its first characters count, if not all.
    pub prefixes: Vec<Option<usize>>,
    /// `USING INDEX`: the unique index that becomes this key, and gives it its columns.
    pub using_index: Option<String>,
    /// In MySQL, its index may have a name beside the constraint's: `FOREIGN KEY name (…)`. It is as it was typed.
    pub index_name: Option<String>,
    pub span: Span,
}

impl Constraint {
    pub fn new(name: Option<String>, columns: Vec<Ident>, kind: ConstraintKind, span: Span) -> Self {
        let (options, plain_columns) = (ConstraintOptions::default(), columns.clone());
        Self {
            name,
            columns,
            kind,
            options,
            if_not_exists: false,
            sql: None,
            plain_columns,
            terms: None,
            prefixes: Vec::new(),
            using_index: None,
            index_name: None,
            span,
        }
    }
}

/// What an index is on. It reads the columns by name.
#[derive(Clone, Debug, PartialEq)]
pub struct IndexTerms {
    pub items: Vec<ast::Expr>,
    pub predicate: Option<ast::Expr>,
}

#[derive(Clone, Debug)]
pub enum ConstraintKind {
    PrimaryKey,
    Unique,
    /// A partial index has a WHERE.
    Index {
        unique: bool,
        partial: bool,
    },
    GlobalIndex {
        unique: bool,
        clustered: bool,
        covering: Vec<Ident>,
        placement: Option<Box<IndexPlacement>>,
    },
    Check(Box<ast::Expr>),
    ForeignKey {
        parent: Name,
        columns: Vec<Ident>,
        rules: ReferenceRules,
    },
    /// EXCLUDE, whose columns are those that it compares with `=`.
    Exclusion,
    /// PostgreSQL 18 lists these among a table's constraints.
    NotNull,
}

#[derive(Clone, Debug)]
pub enum IndexPlacement {
    Clause(PlacementClause),
    Partitioning(PartitionBy),
}
