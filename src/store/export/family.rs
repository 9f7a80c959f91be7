//! The families of SQL, and how to tell which one a table was written in.

use super::words::first_word;
use crate::base::types::DataType;
use crate::sql::Lexing;
use crate::sql::definition::SequenceUse;
use crate::store::catalog::{ColumnDefault, Table, TableColumn};

/// Citus, Greenplum and Redshift are of PostgreSQL's family, and PolarDB-X is of MySQL's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SqlFamily {
    Postgres,
    MySql,
    Teradata,
}

/// The first word of each type.
const COMMON_TYPES: &str = "bigint char character date dec decimal double float int integer interval json numeric real \
    smallint time timestamp varchar";
const POSTGRES_TYPES: &str = "bigserial bit bool boolean bpchar bytea cidr float4 float8 geometry inet int2 int4 int8 jsonb \
    national nchar point polygon serial smallserial text timestamptz timetz tsvector uuid xml";
const MYSQL_TYPES: &str = "binary bit blob bool boolean datetime enum fixed geometry geometrycollection int1 linestring long \
    longblob longtext mediumblob mediumint mediumtext multilinestring multipoint multipolygon national nchar nvarchar point \
    polygon serial set text tinyblob tinyint tinytext varbinary year";
const TERADATA_TYPES: &str =
    "blob byte byteint clob graphic long number period st_geometry varbyte vargraphic xml";
/// The engine reads these too, though none of the three has them.
const OTHER_TYPES: &str = "string varchar2";

impl SqlFamily {
    const ALL: [Self; 3] = [Self::MySql, Self::Teradata, Self::Postgres];

    pub fn name(self) -> &'static str {
        match self {
            Self::Postgres => "PostgreSQL",
            Self::MySql => "MySQL",
            Self::Teradata => "Teradata",
        }
    }

    /// What the table's own words show, or else how its statement was read.
    pub fn of(table: &Table, lexing: Lexing) -> Self {
        let is_shown = |family: &Self| {
            let is_only_its_own = |column: &TableColumn| {
                Self::ALL.iter().all(|other| other.has_type_of(column) == (other == family))
            };
            family.marks(table) || table.columns.iter().any(is_only_its_own)
        };
        Self::ALL.into_iter().find(is_shown).unwrap_or_else(|| Self::reading(lexing))
    }

    pub fn reading(lexing: Lexing) -> Self {
        match lexing {
            Lexing { mysql_comments: true, .. } => Self::MySql,
            Lexing { teradata_meaning: true, .. } => Self::Teradata,
            _ => Self::Postgres,
        }
    }

    /// Whether the table has a clause that no other family has.
    fn marks(self, table: &Table) -> bool {
        match self {
            Self::MySql => {
                let counts = |column: &TableColumn| {
                    matches!(
                        column.default,
                        Some(ColumnDefault::Sequence { kind: SequenceUse::AutoIncrement, .. })
                    )
                };
                let is_its_option =
                    |option: &String| ["engine", "default", "charset"].contains(&&*first_word(option));
                table.columns.iter().any(|column| counts(column) || column.on_update.is_some())
                    || table.attributes.storage.iter().any(is_its_option)
            }
            Self::Teradata => table.attributes.names_its_kind || !table.attributes.options.is_empty(),
            Self::Postgres => !table.inherits.is_empty(),
        }
    }

    /// Whether it reads the column's type as that was written. A name that no family has is one of PostgreSQL's
    /// many, or of an extension's.
    pub fn has_type_of(self, column: &TableColumn) -> bool {
        let Some(written) = &column.attributes.written_type else { return false };
        let (word, is_sized) = (written.first_word(), written.has_parentheses);
        let is_in = |list: &str| list.split(' ').any(|known| known == word);
        let is_integer = ["int", "integer", "smallint", "bigint"].contains(&word);
        let is_only_mysql = written.says("unsigned")
            || is_integer && is_sized
            || word == "double" && (is_sized || !written.says("precision"));
        let is_only_postgres = written.is_array
            || written.has_schema
            || written.says("without")
            || (word == "varchar" || written.says("varying")) && !is_sized
            || column.domain.is_some()
            || word != "enum" && matches!(column.ty, DataType::Enum(_));
        match self {
            Self::Postgres if is_only_postgres => true,
            _ if is_only_postgres => false,
            Self::Postgres => {
                !is_only_mysql
                    && !written.has_greatest_length
                    && (is_in(POSTGRES_TYPES)
                        || ![MYSQL_TYPES, TERADATA_TYPES, OTHER_TYPES].into_iter().any(is_in))
            }
            Self::MySql => {
                (is_in(COMMON_TYPES) || is_in(MYSQL_TYPES)) && word != "interval" && !written.says("zone")
            }
            Self::Teradata => !is_only_mysql && (is_in(COMMON_TYPES) || is_in(TERADATA_TYPES)),
        }
    }
}
