//! A column for MySQL: as it was written, or rebuilt from another family's.

use super::spelling::{literal, quote, respelt};
use crate::base::types::{DataType, Folding};
use crate::sql::attributes::as_typed;
use crate::store::catalog::{ColumnDefault, TableColumn};
use crate::store::export::Export;
use crate::store::export::definition::decimal;
use crate::store::export::family::SqlFamily;
use crate::store::export::portable::{Crossing, is_zero_date};
use crate::store::export::words::{first_word, spaced};

/// The clauses that belong to the type, and those that follow the default.
const OF_TYPE: &[&str] = &["binary", "character", "charset", "collate", "zerofill"];
const OF_COLUMN: &[&str] = &["column_format", "comment", "invisible", "srid", "storage", "visible"];

pub struct MysqlColumn {
    pub ty: String,
    pub sql: String,
    /// Whether it is AUTO_INCREMENT.
    pub counts: bool,
    /// Whether it was declared SERIAL, which in MySQL includes a unique key.
    pub is_serial: bool,
}

pub fn column_name(column: &TableColumn) -> String {
    quote(as_typed(&column.name, [&column.attributes.spelling]))
}

impl MysqlColumn {
    /// `room` is how many characters it may have. Without one it may be a TEXT, which no key can have whole.
    pub fn new(script: &mut Export, crossing: &Crossing, column: &TableColumn, room: Option<u32>) -> Self {
        let (attributes, is_at_home) = (&column.attributes, crossing.from == SqlFamily::MySql);
        let is_text = |_: &str| false;
        let is_serial = is_at_home && attributes.type_as_written().name == "serial";
        let written =
            attributes.written_type.as_ref().filter(|_| is_at_home && SqlFamily::MySql.has_type_of(column));
        let ty = written
            .map(|own| if is_serial { "bigint unsigned".into() } else { respelt(&own.text, &is_text) })
            .unwrap_or_else(|| {
                let (ty, is_exact) = rebuilt_type(column, room, crossing.from);
                if !is_exact {
                    crossing.note_type(script, column, &ty);
                }
                ty
            });
        let is_kept = |clause: &str| {
            is_at_home && [OF_TYPE, OF_COLUMN, &["on"]].concat().contains(&&*first_word(clause))
        };
        crossing.note_clauses(script, column, is_kept);
        let clauses = |kinds: &[&str]| {
            let own = attributes
                .options
                .iter()
                .filter(|clause| is_at_home && kinds.contains(&&*first_word(clause)));
            respelt(&spaced(own.map(String::as_str)), &is_text)
        };
        let counts = column.has_sequence() && (is_at_home || column.ty.is_integer());
        let (generated, default) = match &column.default {
            Some(ColumnDefault::Sequence { name, .. }) if !counts => {
                let text = format!("AUTO_INCREMENT needs an integer, so it no longer draws from {name}");
                script.note(&format!("{}.{}", crossing.table.name, column.name), &text);
                (None, None)
            }
            Some(ColumnDefault::Sequence { .. }) => (None, Some(counter(column))),
            Some(ColumnDefault::Generated(value)) if is_at_home => {
                let written = attributes
                    .written_value
                    .clone()
                    .unwrap_or_else(|| format!("GENERATED ALWAYS AS ({value}) STORED"));
                (
                    Some(respelt(&written, &|name| {
                        crossing.table.columns.iter().any(|own| own.name.eq_ignore_ascii_case(name))
                    })),
                    None,
                )
            }
            _ => match written_default(column, &ty).filter(|_| written.is_some()) {
                Some(default) => (None, Some(default)),
                None => (
                    crossing
                        .generated(script, column)
                        .map(|value| format!("GENERATED ALWAYS AS ({value}) STORED")),
                    crossing.default(script, column, &now(&ty)).map(|value| match is_large(&ty) {
                        true => format!("DEFAULT ({value})"),
                        false => format!("DEFAULT {value}"),
                    }),
                ),
            },
        };
        let nullability = match first_word(&ty).as_str() {
            _ if column.not_null => "NOT NULL",
            // Where explicit_defaults_for_timestamp is off, it would be NOT NULL unasked.
            "timestamp" => "NULL",
            _ => "",
        };
        let on_update = column
            .on_update
            .iter()
            .filter(|_| is_at_home)
            .map(|value| format!("ON UPDATE {value}"))
            .collect::<String>();
        let (generated, default) = (generated.unwrap_or_default(), default.unwrap_or_default());
        let sql = spaced([
            &column_name(column),
            &ty,
            &clauses(OF_TYPE),
            &generated,
            nullability,
            &default,
            &on_update,
            &clauses(OF_COLUMN),
        ]);
        Self { ty, sql, counts, is_serial }
    }

    /// Whether MySQL refuses its default in strict mode.
    pub fn has_lax_default(&self) -> bool {
        let sql = self.sql.to_uppercase();
        let Some((_, default)) = sql.split_once(" DEFAULT ") else { return false };
        match first_word(&self.ty).as_str() {
            "date" | "datetime" | "timestamp" => is_zero_date(&default.replace('\'', "")),
            _ => is_large(&self.ty) && default.starts_with("''"),
        }
    }
}

/// With PolarDB-X's `BY GROUP` or the like, if it had that.
fn counter(column: &TableColumn) -> String {
    let written =
        column.attributes.written_value.clone().filter(|written| first_word(written) == "auto_increment");
    written.unwrap_or_else(|| "AUTO_INCREMENT".into())
}

/// Whether MySQL takes only an expression for a default of this type.
fn is_large(ty: &str) -> bool {
    let name = first_word(ty);
    name.ends_with("text") || name.ends_with("blob") || name == "json"
}

/// The clock, with as many decimals as the type has.
fn now(ty: &str) -> String {
    format!("CURRENT_TIMESTAMP{}", ty.find('(').map_or("", |open| &ty[open..]))
}

/// `None` where there is none, or it has a cast of PostgreSQL's.
fn written_default(column: &TableColumn, ty: &str) -> Option<String> {
    let written = match (column.written_value(), &column.default) {
        (Some(written), _) => written.clone(),
        (_, Some(ColumnDefault::Expression(value))) => format!("DEFAULT {value}"),
        _ => format!("DEFAULT {}", column.skipped_default.as_ref()?),
    };
    // Outside MySQL's dialect, bits and bytes were read as the text that PostgreSQL has for them.
    let value = written.get("DEFAULT ".len()..)?;
    let quoted = |start: &str| value.strip_prefix(start).and_then(|rest| rest.strip_suffix('\''));
    Some(match (quoted("E'\\\\x"), quoted("'")) {
        (Some(digits), _) => format!("DEFAULT x'{digits}'"),
        (_, Some(bits)) if first_word(ty) == "bit" => format!("DEFAULT b'{bits}'"),
        // MariaDB takes it bare. MySQL refuses that, or else drops it.
        (_, Some(text)) if is_large(ty) && !text.is_empty() => {
            format!("DEFAULT ({})", respelt(value, &|_| false))
        }
        (_, None) if value.contains("::") => return None,
        _ => respelt(&written, &|_| false),
    })
}

/// The type that holds the column's values, and whether it holds them all and no others.
fn rebuilt_type(column: &TableColumn, room: Option<u32>, from: SqlFamily) -> (String, bool) {
    let heeds_case = column
        .ty
        .collation()
        .map_or(column.binary_collation, |collation| collation.folding == Folding::Exact);
    let collation = if heeds_case && from == SqlFamily::MySql { " COLLATE utf8mb4_bin" } else { "" };
    let decimals = column.attributes.type_as_written().length.unwrap_or(6);
    let exact = |name: &str| (name.to_owned(), column.domain.is_none());
    match (column.ty.with_collation(None), room) {
        (ty @ (DataType::SmallInt | DataType::Int | DataType::BigInt | DataType::Ranged(_)), _) => {
            exact(&ty.to_string().to_uppercase())
        }
        (ty @ DataType::Decimal(_), _) => decimal(ty, 65),
        (DataType::Boolean, _) => exact("BOOLEAN"),
        (DataType::Real, _) => exact("FLOAT"),
        (DataType::Double, _) => exact("DOUBLE"),
        (DataType::Char(length @ 1..=255), _) if room.is_some_and(|room| length <= room) => {
            exact(&format!("CHAR({length}){collation}"))
        }
        (DataType::Varchar(Some(length)), Some(room)) if length <= room => {
            exact(&format!("VARCHAR({length}){collation}"))
        }
        (DataType::Date, _) => exact("DATE"),
        (DataType::Time, _) => exact(&format!("TIME({decimals})")),
        (DataType::Datetime(decimals), _) => exact(&format!("DATETIME({decimals})")),
        (DataType::Timestamp, _) => exact(&format!("DATETIME({decimals})")),
        (DataType::TimestampTz, _) => (format!("DATETIME({decimals})"), false),
        (DataType::Uuid, _) => ("CHAR(36)".into(), false),
        (DataType::Enum(definition), _) => exact(&format!(
            "ENUM({})",
            definition.labels.iter().map(|label| literal(label)).collect::<Vec<_>>().join(", ")
        )),
        (DataType::Json | DataType::Jsonb, None) => exact("JSON"),
        (DataType::Array(_), None) => ("JSON".into(), false),
        (DataType::Bytea, None) => exact("LONGBLOB"),
        (DataType::Bytea, Some(room)) => (format!("VARBINARY({room})"), false),
        (_, Some(room)) => (format!("VARCHAR({room}){collation}"), false),
        (ty, None) => (
            "LONGTEXT".into(),
            matches!(ty, DataType::Text | DataType::Varchar(None)) && column.domain.is_none(),
        ),
    }
}
