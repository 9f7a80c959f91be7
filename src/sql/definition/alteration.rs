//! The changes that ALTER TABLE lists.

use super::{DefaultDefinition, PlacementClause, SequenceOptions, TableElements, TextOptions};
use crate::sql::Name;
use crate::sql::constraint::Deferral;
use crate::sql::partitioning::PartitionBy;
use sqlparser::ast::{self, Ident};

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
