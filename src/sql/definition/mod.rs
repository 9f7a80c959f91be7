//! The statements that define, set or show something, with every vendor's spelling reduced to one form.

mod alteration;
mod constraint;
mod placement;
mod sequence;
mod table;

pub use super::call::Call;
pub use alteration::Alteration;
pub use constraint::{Constraint, ConstraintKind, IndexPlacement, IndexTerms};
pub use placement::{DrdsCall, PlacementClause, PlacementRule};
pub use sequence::{SequenceKind, SequenceOptions, SequenceUse};
pub use table::{ColumnDefinition, CreateTable, DefaultDefinition, Like, TableElements, TextOptions};

use crate::sql::attributes::JoinIndexDefinition;
use crate::sql::partitioning::{AlterPartitions, BoundClause, PartitionBy, TableGroupChange};
use crate::sql::{Name, SYSTEM_VARIABLE};
use sqlparser::ast;
use sqlparser::tokenizer::Span;

/// The settings that leave their mark on what is created under them.
const SETTINGS_IN_DEFINITIONS: &[&str] = &[
    "character_set_connection",
    "collation_connection",
    "default_storage_engine",
    "default_table_access_method",
    "default_tablespace",
    "sql_mode",
    "time_zone",
];

#[derive(Clone, Debug)]
pub enum Ddl {
    CreateTable(Box<CreateTable>),
    /// CREATE INDEX and COLLECT STATISTICS are alterations too; `command` tells which it was.
    AlterTable {
        command: &'static str,
        table: Name,
        if_exists: bool,
        /// Whether the tables that inherit from it are left as they are.
        only: bool,
        alterations: Vec<Alteration>,
    },
    /// `PARTITION OF`, with the clause by which the partition is partitioned in turn.
    CreatePartition {
        name: Name,
        existing: IfExists,
        parent: Name,
        bound: BoundClause,
        by: Option<PartitionBy>,
        /// Whether it lists constraints or defaults of its own.
        has_elements: bool,
    },
    AttachPartition {
        table: Name,
        parent: Name,
        bound: BoundClause,
    },
    RenameIndex {
        name: Name,
        new_name: String,
    },
    AlterPartitions(Box<AlterPartitions>),
    TableGroup(TableGroupChange),
    /// PolarDB-X's `CREATE DATABASE … MODE = 'auto'`. With `DEFAULT_SINGLE`, a plain table is not partitioned.
    CreateAutoDatabase {
        name: String,
        partitions_tables: bool,
    },
    MoveShard {
        table: Name,
        shard: i64,
        node: i64,
    },
    /// Gives one key a shard to itself.
    Isolate {
        table: Name,
        key: Vec<ast::Expr>,
    },
    /// A schema is only a prefix of names, so there is nothing to create.
    CreateSchema,
    CreateView {
        name: Name,
        columns: Vec<String>,
        query: Box<ast::Query>,
        existing: IfExists,
        materialized: bool,
    },
    /// `has_more` says whether clauses follow the primary index.
    CreateJoinIndex {
        index: Box<JoinIndexDefinition>,
        has_more: bool,
    },
    DropJoinIndex {
        command: &'static str,
        name: Name,
    },
    /// Teradata's DATABASE.
    DefaultDatabase(String),
    CreateSequence {
        name: Name,
        existing: IfExists,
        options: SequenceOptions,
    },
    AlterSequence {
        name: Name,
        options: SequenceOptions,
    },
    CreateEnum {
        name: Name,
        labels: Vec<String>,
    },
    /// ALTER TYPE … ADD VALUE. Without a `neighbour` the label comes last.
    AddEnumLabel {
        name: Name,
        label: String,
        existing: IfExists,
        /// Whether it goes after the other label, rather than before it.
        neighbour: Option<(bool, String)>,
    },
    /// The definition is of one column, called `value`.
    CreateDomain {
        name: Name,
        definition: TableElements,
    },
    /// The alteration is worded as one of a table with the column `value`.
    AlterDomain {
        name: Name,
        alteration: Box<Alteration>,
    },
    /// It is skipped, but its SQL is kept to suggest when it is called.
    CreateRoutine {
        kind: &'static str,
        name: Name,
        body: Option<String>,
    },
    /// CREATE TRIGGER with its text, or DROP TRIGGER with none.
    Trigger {
        name: Name,
        table: Option<Name>,
        sql: Option<String>,
    },
    Drop {
        kind: ObjectKind,
        names: Vec<Name>,
        if_exists: bool,
        cascade: bool,
    },
    Truncate {
        /// Each with whether ONLY spares the tables that inherit from it.
        tables: Vec<(Name, bool)>,
        restart_identity: bool,
        cascade: bool,
    },
    /// Of every table, if none is named.
    Analyze(Vec<Name>),
    /// No value stands for DEFAULT.
    Set {
        name: String,
        value: Option<String>,
        /// SET LOCAL, which lasts until the transaction ends.
        local: bool,
        span: Span,
    },
    ResetAll,
    Show(Show),
    /// CALL, or a SELECT of nothing but functions that change something, such as `create_distributed_table`.
    /// They are called once for each row of `source`, whose select list is left for their arguments.
    Call {
        calls: Vec<Call>,
        source: Box<ast::Query>,
    },
    /// A query over a function that changes something. `call` makes the change, and leaves the function's rows.
    CallThenQuery {
        call: Call,
        query: Box<ast::Query>,
    },
    /// MySQL's `SET @name = …`. `values` selects at most one row, with a column for each variable.
    SetVariables {
        variables: Vec<SessionVariable>,
        values: Box<ast::Query>,
    },
    /// MySQL's USE, with the database's name.
    Use(String),
    /// What a dump holds and the engine has no use for, such as "GRANT".
    Skip(String),
}

impl Ddl {
    /// Whether the catalog's journal keeps its text, for an export.
    pub fn is_journaled(&self) -> bool {
        match self {
            // A query may be long, and the catalog has the columns that it gives.
            Self::CreateTable(table) => table.query.is_none(),
            Self::Call { calls, .. } => calls.iter().any(|call| call.name == Call::ISOLATES_TENANT),
            Self::Set { name, .. } => SETTINGS_IN_DEFINITIONS.contains(&name.as_str()),
            // A dump saves those settings in variables, and restores them from there.
            Self::SetVariables { variables, values } => {
                let is_system = |variable: &SessionVariable| matches!(variable, SessionVariable::System(_));
                variables.iter().any(is_system) || values.to_string().contains(SYSTEM_VARIABLE)
            }
            Self::Skip(_) => true,
            Self::Truncate { .. } => false,
            other => !other.only_reads(),
        }
    }

    /// Whether a READ ONLY transaction may run it.
    pub fn only_reads(&self) -> bool {
        match self {
            Self::Set { .. }
            | Self::ResetAll
            | Self::SetVariables { .. }
            | Self::Use(_)
            | Self::Show(_)
            | Self::Analyze(_)
            | Self::Skip(_) => true,
            Self::Call { calls, .. } => {
                calls.iter().all(|call| ["set_config", "currval"].contains(&call.name.as_str()))
            }
            _ => false,
        }
    }
}

/// What to do if the name is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfExists {
    Fail,
    Keep,
    Replace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    Table,
    View,
    Index,
    Sequence,
    Type,
    Schema,
}

#[derive(Clone, Debug)]
pub enum Show {
    Setting(String, Span),
    AllSettings,
    /// These two have the pattern of LIKE.
    Tables(String),
    Variables(String),
    Columns(Name),
    Indexes(Name),
    CreateTable(Name),
    Topology(Name),
    TableGroups,
    Sequences,
    Rule(Option<Name>),
}

#[derive(Clone, Debug)]
pub enum SessionVariable {
    /// `@name`.
    User(String),
    /// `@@name`.
    System(String),
}
