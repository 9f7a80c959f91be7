//! The statements that define, set or show something, with every vendor's spelling reduced to one form.

use super::attributes::{ColumnAttributes, JoinIndexDefinition, TableAttributes};
use super::constraint::{ConstraintOptions, Deferral, ReferenceRules};
use super::{Name, SYSTEM_VARIABLE, name_of};
use crate::base::types::DataType;
use crate::sql::key_functions::DrdsFunction;
use crate::sql::partitioning::{AlterPartitions, BoundClause, PartitionBy, TableGroupChange};
use sqlparser::ast::{self, Ident};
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
pub struct CreateTable {
    pub name: Name,
    pub existing: IfExists,
    pub elements: TableElements,
    pub inherits: Vec<Name>,
    /// `AS query`, whose columns may be renamed by `column_names`.
    pub query: Option<Box<ast::Query>>,
    pub column_names: Vec<String>,
    pub with_data: bool,
    /// Teradata's SET.
    pub distinct_rows: bool,
    pub attributes: TableAttributes,
    /// Redshift's DISTSTYLE AUTO.
    pub spreads_unasked: bool,
    pub partitioning: Option<PartitionBy>,
    /// PolarDB-X's CREATE PARTITION TABLE, which needs no clause to be partitioned.
    pub is_automatic: bool,
    pub table_group: Option<String>,
    pub auto_increment: Option<i64>,
    /// For the text columns that say nothing themselves.
    pub text_options: TextOptions,
    pub sample_of: Option<u64>,
}

/// Columns and what is said about them, in the parentheses or after.
#[derive(Clone, Debug, Default)]
pub struct TableElements {
    /// The table whose columns come first.
    pub like: Option<Like>,
    pub columns: Vec<ColumnDefinition>,
    pub constraints: Vec<Constraint>,
    pub placement: Option<PlacementClause>,
    /// The storage options that were read and have no effect.
    pub skipped: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Like {
    pub table: Name,
    /// Those of [`Self::OPTIONS`] that it includes.
    pub included: Vec<&'static str>,
    /// MySQL's and Teradata's forms copy the placement as well.
    pub placement: bool,
    /// How many of the table's own columns stand before it.
    pub columns_before: usize,
}

impl Like {
    pub const OPTIONS: &'static [&'static str] = &[
        "comments",
        "compression",
        "constraints",
        "defaults",
        "generated",
        "identity",
        "indexes",
        "statistics",
        "storage",
    ];

    /// MySQL's and Teradata's form.
    pub fn in_everything(table: Name) -> Self {
        Self { table, included: Self::OPTIONS.to_vec(), placement: true, columns_before: 0 }
    }
}

#[derive(Clone, Debug)]
pub struct ColumnDefinition {
    pub name: Ident,
    pub ty: ast::DataType,
    pub not_null: bool,
    pub default: Option<DefaultDefinition>,
    pub attributes: ColumnAttributes,
    pub on_update: Option<ast::Expr>,
    pub text_options: TextOptions,
}

/// What a definition says about comparing text. The dialect decides what the names mean.
#[derive(Clone, Debug, Default)]
pub struct TextOptions {
    pub character_set: Option<String>,
    pub collation: Option<String>,
}

impl TextOptions {
    /// The collation, or else the character set, which stands for its usual one.
    pub fn name(&self) -> Option<&str> {
        self.collation.as_deref().or(self.character_set.as_deref())
    }

    /// Whether its collation, if it names one, is a `_bin` one.
    pub fn is_binary(&self) -> Option<bool> {
        self.collation.as_ref().map(|name| name.ends_with("_bin") || name == "binary")
    }
}

#[derive(Clone, Debug)]
pub enum DefaultDefinition {
    Expression(ast::Expr),
    Generated(ast::Expr),
    /// A sequence of the column's own.
    Identity(SequenceUse, SequenceOptions),
}

/// PolarDB-X's kinds of sequence. With one session they differ only in where they start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SequenceKind {
    #[default]
    New,
    Group,
    Simple,
    Time,
}

#[derive(Clone, Debug, Default)]
pub struct SequenceOptions {
    pub kind: Option<SequenceKind>,
    pub name: Option<Name>,
    pub start: Option<i64>,
    pub increment: Option<i64>,
    pub min: Option<i64>,
    pub max: Option<i64>,
    pub cycles: Option<bool>,
    pub cache: Option<i64>,
    /// `RESTART`, perhaps with a value.
    pub restart: Option<Option<i64>>,
    /// The table of `OWNED BY table.column`.
    pub owner: Option<Name>,
}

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

#[derive(Clone, Debug)]
pub enum Alteration {
    Add {
        elements: TableElements,
        if_not_exists: bool,
    },
    DropColumn {
        name: Ident,
        if_exists: bool,
        cascade: bool,
    },
    RenameColumn {
        name: Ident,
        new_name: String,
    },
    /// MySQL's MODIFY, which gives a column's whole definition anew.
    Redefine(TableElements),
    /// MySQL's `AFTER other`. Without another column, FIRST.
    MoveColumn {
        name: Ident,
        after: Option<Ident>,
    },
    /// MySQL's CONVERT TO CHARACTER SET.
    Recollate(TextOptions),
    /// MySQL's DEFAULT CHARACTER SET and COLLATE, which leave the present columns as they are.
    SetTextOptions(TextOptions),
    SetDefault(Ident, Option<DefaultDefinition>),
    SetNotNull(Ident, bool),
    /// Gives a generated column another expression. With none, it keeps its values and becomes a plain one.
    SetExpression(Ident, Option<Box<ast::Expr>>),
    /// RESTART, and `SET GENERATED …` with whether that is ALWAYS, of an identity column.
    AlterIdentity {
        column: Ident,
        always: Option<bool>,
        options: Box<SequenceOptions>,
    },
    /// With the expression of USING, if there is one.
    SetType(Ident, ast::DataType, Option<Box<ast::Expr>>),
    Inherit(Name),
    NoInherit(Name),
    /// Of a constraint or an index. No name stands for the primary key.
    DropConstraint {
        name: Option<String>,
        /// Which is meant, where a foreign key and an index have one name.
        is_index: bool,
        if_exists: bool,
        cascade: bool,
    },
    /// Holds the stored rows to a constraint that was added NOT VALID.
    ValidateConstraint(String),
    /// Gives a foreign key other options.
    AlterConstraint {
        name: String,
        deferral: Option<Deferral>,
        enforced: Option<bool>,
    },
    RenameConstraint {
        name: String,
        new_name: String,
    },
    /// `DISABLE TRIGGER ALL` or its reverse. In PostgreSQL, triggers are what checks foreign keys.
    SetTriggers {
        disabled: bool,
    },
    /// Whether it is FULL or USING INDEX. Nothing is replicated here, but Citus asks before it moves a shard.
    SetReplicaIdentity(bool),
    /// Teradata drops an index that has no name by its columns.
    DropIndexOn(Vec<Ident>),
    Rename(Name),
    Place(PlacementClause),
    Partition(PartitionBy),
    SetShards(i64),
    SetSample(Option<u64>),
    SetAutoIncrement(i64),
    CollectStatistics(Vec<Vec<Ident>>),
    Skip(String),
}

/// Any vendor's way to say where a table's rows go.
#[derive(Clone, Debug)]
pub struct PlacementClause {
    pub rule: PlacementRule,
    pub columns: Vec<Ident>,
    pub shards: Option<i64>,
    pub colocate_with: Option<Name>,
    pub span: Span,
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

#[derive(Clone, Debug)]
pub struct Call {
    /// Without its schema.
    pub name: String,
    pub arguments: Vec<(Option<String>, ast::Expr)>,
    pub alias: Option<String>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum SessionVariable {
    /// `@name`.
    User(String),
    /// `@@name`.
    System(String),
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

impl ColumnDefinition {
    /// The integer type, if the column is declared `serial` or one of its kin.
    pub fn serial_type(&self) -> Option<DataType> {
        let ast::DataType::Custom(name, _) = &self.ty else { return None };
        match name.to_string().to_lowercase().as_str() {
            "smallserial" | "serial2" => Some(DataType::SmallInt),
            "serial" | "serial4" => Some(DataType::Int),
            "bigserial" | "serial8" => Some(DataType::BigInt),
            _ => None,
        }
    }
}

impl PlacementClause {
    pub fn new(rule: PlacementRule, columns: Vec<Ident>, span: Span) -> Self {
        Self { rule, columns, shards: None, colocate_with: None, span }
    }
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SequenceUse {
    /// serial, `DEFAULT nextval(…)` and `GENERATED BY DEFAULT AS IDENTITY`.
    Default,
    /// `GENERATED ALWAYS AS IDENTITY`, to which only COPY may give a value.
    Always,
    /// MySQL's: NULL and 0 draw a value too, and a larger value advances the sequence.
    AutoIncrement,
}
