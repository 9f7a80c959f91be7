//! How each system writes: what it refuses, how it reports a duplicate, and how it spells a shard's statement.

use super::ProfileName;
use crate::error::Error;
use crate::explain;

pub struct WriteRules {
    /// Whether a unique key that lacks the shard key is checked on every shard, or only on the row's own.
    pub cluster_wide_keys: bool,
    /// Whether a write to a table with a global index, or one that is moving, reads first even when it
    /// could be sent to every copy as it is.
    pub extra_copies_are_logical: bool,
    /// Whether an error leaves a transaction fit only to be rolled back.
    pub error_aborts_transaction: bool,
    /// The messages that refuse a NULL shard key, if one is refused.
    pub null_key: Option<NullKeyMessages>,
    pub key_update: KeyUpdate,
    /// Whether UPDATE and DELETE may move the rows of the tables that they are joined to.
    pub joins_may_move_rows: bool,
    /// If not, INSERT … SELECT goes through the coordinator unless the query runs shard by shard, and the
    /// target is sharded too.
    pub repartitions_any_select: bool,
    /// Whether UPDATE and DELETE have to name one shard, and INSERT one row or co-located ones.
    pub single_shard_only: bool,
    pub duplicates: DuplicateStyle,
    pub spelling: Spelling,
    pub explain: explain::write::Renderer,
    /// The name of EXPLAIN's column, for queries too.
    pub explain_heading: &'static str,
    /// Whether EXPLAIN ends with what the plan cache did.
    pub explain_names_template: bool,
}

pub struct NullKeyMessages {
    pub in_values: &'static str,
    pub omitted: &'static str,
    pub in_bulk: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeyUpdate {
    Relocates,
    /// The row is found again by its primary key, so the table must have one.
    NeedsPrimaryKey,
    Refused,
}

#[derive(Clone, Copy)]
pub enum DuplicateStyle {
    Postgres,
    /// A worker reports it, and there the constraint's name ends in the shard's number.
    Citus,
    Mysql,
    Teradata,
}

/// The form of a statement that is sent to a shard.
#[derive(Clone, Copy)]
pub struct Spelling {
    pub table: TableSpelling,
    /// What stands on both sides of a column's name.
    pub quote: &'static str,
    /// `$1` rather than `?`.
    pub numbered_parameters: bool,
    pub before_values: &'static str,
}

#[derive(Clone, Copy)]
pub enum TableSpelling {
    Physical,
    Logical,
    /// One template serves every shard.
    Parameter,
}

const NATIVE: WriteRules = WriteRules {
    cluster_wide_keys: true,
    extra_copies_are_logical: true,
    error_aborts_transaction: true,
    null_key: None,
    key_update: KeyUpdate::Relocates,
    joins_may_move_rows: true,
    repartitions_any_select: true,
    single_shard_only: false,
    duplicates: DuplicateStyle::Postgres,
    spelling: Spelling {
        table: TableSpelling::Physical,
        quote: "",
        numbered_parameters: true,
        before_values: " ",
    },
    explain: explain::write::native,
    explain_heading: "QUERY PLAN",
    explain_names_template: false,
};

const CITUS: WriteRules = WriteRules {
    null_key: Some(NullKeyMessages {
        in_values: "cannot perform an INSERT with NULL in the partition column",
        omitted: "cannot perform an INSERT without a partition column value",
        in_bulk: "the partition column value cannot be NULL",
    }),
    key_update: KeyUpdate::Refused,
    joins_may_move_rows: false,
    duplicates: DuplicateStyle::Citus,
    repartitions_any_select: false,
    explain: explain::write::citus::version_13,
    ..NATIVE
};

const CITUS_6: WriteRules = WriteRules {
    null_key: Some(NullKeyMessages {
        in_values: "cannot plan INSERT using row with NULL value in partition column",
        omitted: "cannot plan INSERT using row with NULL value in partition column",
        in_bulk: "cannot copy row with NULL value in partition column",
    }),
    single_shard_only: true,
    explain: explain::write::citus::version_6,
    ..CITUS
};

const TERADATA: WriteRules = WriteRules {
    duplicates: DuplicateStyle::Teradata,
    explain: explain::write::teradata::explain,
    explain_heading: "Explanation",
    spelling: Spelling { table: TableSpelling::Logical, numbered_parameters: false, ..NATIVE.spelling },
    ..NATIVE
};

const POLARDBX: WriteRules = WriteRules {
    cluster_wide_keys: false,
    extra_copies_are_logical: false,
    error_aborts_transaction: false,
    key_update: KeyUpdate::NeedsPrimaryKey,
    duplicates: DuplicateStyle::Mysql,
    spelling: Spelling {
        table: TableSpelling::Parameter,
        quote: "`",
        numbered_parameters: false,
        before_values: "",
    },
    explain: explain::polardbx::write,
    explain_heading: "Logical ExecutionPlan",
    explain_names_template: true,
    ..NATIVE
};

impl ProfileName {
    pub(crate) fn writes(self) -> &'static WriteRules {
        match self {
            Self::Native => &NATIVE,
            Self::Citus => &CITUS,
            Self::Citus6 => &CITUS_6,
            Self::Teradata => &TERADATA,
            Self::Polardbx => &POLARDBX,
        }
    }
}

/// A value that a unique key already has.
pub struct Duplicate<'a> {
    pub table: &'a str,
    pub constraint: &'a str,
    pub shard_id: Option<u64>,
    pub is_primary_key: bool,
    pub is_shard_key: bool,
    pub columns: Vec<String>,
    pub values: Vec<String>,
}

impl DuplicateStyle {
    pub fn error(self, duplicate: &Duplicate) -> Error {
        let Duplicate { table, constraint, columns, values, .. } = duplicate;
        let postgres = |name: &str| format!("duplicate key value violates unique constraint \"{name}\"");
        let message = match (self, duplicate.shard_id) {
            (Self::Citus, Some(id)) => postgres(&format!("{constraint}_{id}")),
            (Self::Postgres | Self::Citus, _) => postgres(constraint),
            (Self::Mysql, _) => {
                let key = if duplicate.is_primary_key { "PRIMARY" } else { constraint };
                format!("Duplicate entry '{}' for key '{key}'", values.join("-"))
            }
            (Self::Teradata, _) if duplicate.is_shard_key => {
                format!("2801 Duplicate unique prime key error in {table}.")
            }
            (Self::Teradata, _) => format!("2803 Secondary index uniqueness violation in {table}."),
        };
        Error::new(message).with_detail(format!(
            "Key ({})=({}) already exists.",
            columns.join(", "),
            values.join(", ")
        ))
    }
}

/// Only Teradata has SET tables, so its message stands in every profile.
pub fn duplicate_row(table: &str) -> Error {
    Error::new(format!("2802 Duplicate row error in {table}."))
        .with_detail("A SET table holds no two rows that are the same in every column.")
        .with_hint("Create it as a MULTISET table to allow them.")
}

/// A write that the imitated system would not run.
pub enum Refusal<'a> {
    KeyUpdate { column: &'a str },
    KeyUpdateWithoutPrimaryKey { table: &'a str },
    JoinMovesRows,
    JoinInModification,
    SeveralShards { column: &'a str },
    SeveralRows,
    SelectMovesRows,
}

impl From<Refusal<'_>> for Error {
    fn from(refusal: Refusal) -> Self {
        let unplannable = Self::new("cannot perform distributed planning for the given modification");
        match refusal {
            Refusal::KeyUpdate { column } => {
                Self::new("modifying the partition value of rows is not allowed")
                    .with_detail(format!("A new \"{column}\" could put the row in another shard."))
                    .with_hint("DELETE the row and INSERT it with the new value, in one transaction.")
            }
            Refusal::KeyUpdateWithoutPrimaryKey { table } => {
                Self::new(format!("Cannot update sharding key on table '{table}' which has no primary key."))
                    .with_detail("The row has to be deleted from its old shard by its primary key.")
                    .with_hint("Add a primary key, or DELETE the row and INSERT it again.")
            }
            Refusal::JoinMovesRows => Self::new(
                "complex joins are only supported when all distributed tables are co-located and joined on \
                 their distribution columns",
            )
            .with_detail("UPDATE and DELETE run inside each shard, and rows that match are in other shards.")
            .with_hint("Join on the distribution columns, or make the other table a reference table."),
            Refusal::JoinInModification => unplannable
                .with_detail("Joins are not supported in distributed modifications.")
                .with_hint("Read the values first, then change one shard at a time."),
            Refusal::SeveralShards { column } => {
                Self::new("distributed modifications must target exactly one shard")
                    .with_detail("This command modifies all shards.")
                    .with_hint(format!(
                        "Consider using an equality filter on partition column \"{column}\". You can use \
                     master_modify_multiple_shards() to perform multi-shard delete or update operations."
                    ))
            }
            Refusal::SeveralRows => {
                unplannable.with_detail("Multi-row INSERTs to distributed tables are not supported.")
            }
            Refusal::SelectMovesRows => Self::new(
                "INSERT INTO ... SELECT partition columns in the source table and subquery do not match",
            ),
        }
    }
}
