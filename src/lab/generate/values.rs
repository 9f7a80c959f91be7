//! Expressions that give a column values of its type.

use super::opaque::opaque_value;
use super::stated::StatedValues;
use super::{cast, quoted_list, text_array};
use crate::base::types::{DataType, Value};
use crate::sql::quote_literal;
use crate::store::catalog::{ColumnDefault, Table, TableColumn};

/// The digits that a row's number may take within a text.
const NUMBER_WIDTH: usize = 10;
/// 2025-01-01, from which dates are numbered, in days since 2000-01-01.
const FIRST_DAY: i64 = 9_132;

/// Whether the table gives the column its value better than a generator could.
pub fn fills_itself(column: &TableColumn) -> bool {
    matches!(column.default, Some(ColumnDefault::Sequence { .. } | ColumnDefault::Generated(_)))
}

pub fn max_length(ty: DataType) -> usize {
    match ty.base() {
        DataType::Char(length @ 1..) | DataType::Varchar(Some(length)) => length as usize,
        _ => usize::MAX,
    }
}

/// How many distinct values [`numbered`] can give.
pub fn capacity(ty: DataType) -> u64 {
    match ty {
        DataType::Boolean => 2,
        DataType::Time => 86_399,
        DataType::Enum(definition) => definition.labels.len() as u64,
        DataType::Decimal(Some((precision, scale))) => {
            10_u64.saturating_pow(precision.saturating_sub(scale).into()) - 1
        }
        _ if ty.is_text() => 10_u64.saturating_pow(max_length(ty).min(19) as u32) - 1,
        _ => ty.integer_range().map_or(u64::MAX, |(_, max)| max as u64),
    }
}

/// How many distinct values [`nth`] can give.
pub fn value_count(table: &Table, column: &TableColumn) -> u64 {
    match (StatedValues::of(table, column), column.attributes.type_as_written().length) {
        (Some(stated), _) => stated.count(),
        (None, Some(bytes)) if column.ty == DataType::Bytea => capacity(DataType::Varchar(Some(bytes))),
        _ => capacity(column.ty),
    }
}

/// As [`numbered`], but among the values that the column's definition states. Dates count back from now.
pub fn nth(table: &Table, column: &TableColumn, n: &str) -> String {
    let is_key_by_prefix = table.unique_keys.iter().any(|key| {
        let mut parts = key.columns.iter().zip(&key.prefixes);
        parts.any(|(&at, prefix)| {
            table.columns[at].name == column.name
                && prefix.is_some_and(|length| length < column.name.len() + 2 * NUMBER_WIDTH)
        })
    });
    let is_in_expression = table.computed_keys.iter().any(|key| {
        let mut read = key.indexed_columns().into_iter().filter(|at| !key.equal_columns().contains(at));
        read.any(|at| table.columns[at].name == column.name)
    });
    match (StatedValues::of(table, column), column.ty) {
        (Some(stated), ty) => stated.nth(ty, n),
        (None, ty) if ty.is_text() && is_key_by_prefix => format!("{n}::text"),
        (None, DataType::Date) => format!("current_date + 1 - {n}::int"),
        // The key may be its date.
        (None, ty) if ty.is_timestamp() && is_in_expression => {
            format!("localtimestamp - {n} % 3650 * INTERVAL '1 day' - div({n}, 3650) * INTERVAL '1 second'")
        }
        (None, ty) if ty.is_timestamp() => format!("localtimestamp - {n} * INTERVAL '1 minute'"),
        _ => numbered(column, n),
    }
}

/// The column's value number `n`, which is SQL for an integer that needs no parentheses.
pub fn numbered(column: &TableColumn, n: &str) -> String {
    of_type(column, column.ty, n)
}

/// The `n` for which [`numbered`] gives `value` or the last value below it, for the types where that shows.
pub fn number_in(value: &Value, ty: DataType) -> Option<i64> {
    match value {
        Value::Int(number) if ty.is_number() => Some(*number),
        Value::Float(_) | Value::Decimal(_) => {
            value.to_text(ty).parse::<f64>().ok().map(|number| number as i64)
        }
        Value::Date(days) => Some(i64::from(*days) - FIRST_DAY),
        Value::Text(text) if ty.is_text() => {
            let digits = text.rsplit(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?;
            digits.parse::<i32>().ok().map(i64::from)
        }
        _ => None,
    }
}

/// `ty` is the column's type, or that of its elements.
fn of_type(column: &TableColumn, ty: DataType, n: &str) -> String {
    let name = &column.name;
    let fits = |text: &str| text.chars().count() + NUMBER_WIDTH <= max_length(ty);
    match ty {
        DataType::Decimal(Some((precision, scale))) if precision <= scale => {
            format!("{n} % 10 * 1e-{}", scale - precision + 1)
        }
        _ if ty.is_number() => n.into(),
        _ if ty.is_text() && name.contains("email") && fits("user@example.com") => {
            format!("'user' || {n} || '@example.com'")
        }
        _ if ty.is_text() && name.contains("url") && fits("https://example.com/") => {
            format!("'https://example.com/' || {n}")
        }
        _ if ty.is_text() && fits(&format!("{name}-")) => {
            format!("{} || {n}", quote_literal(&format!("{name}-")))
        }
        _ if ty.is_text() => format!("{n}::text"),
        DataType::Boolean => format!("{n} % 2 = 0"),
        DataType::Date => format!("DATE '2025-01-01' + {n}::int"),
        _ if ty.is_timestamp() => {
            format!("TIMESTAMP '2025-01-01' + {n} * INTERVAL '1 second'")
        }
        DataType::Time => format!("TIME '00:00' + {n} * INTERVAL '1 second'"),
        DataType::Interval => format!("{n} * INTERVAL '1 second'"),
        DataType::Uuid => format!("md5({n}::text)::uuid"),
        DataType::Json | DataType::Jsonb => format!("('{{\"id\": ' || {n} || '}}')::{ty}"),
        DataType::Inet | DataType::Cidr => {
            format!(
                "('10.' || div({n}, 65536) % 256 || '.' || div({n}, 256) % 256 || '.' || {n} % 256)::{ty}"
            )
        }
        // An array's type does not keep the length of its elements.
        DataType::Array(element)
            if element.is_text()
                && let Some(length) = column.attributes.type_as_written().length =>
        {
            format!("ARRAY[right({n}::text, {length})]")
        }
        DataType::Array(element)
            if element.is_number()
                && let Some(limit) = column.attributes.element_limit =>
        {
            let within = format!("({n} % {})", capacity(limit.ty).clamp(9, 1 << 30) + 1);
            format!("ARRAY[{}]", of_type(column, limit.ty, &within))
        }
        DataType::Array(element) => format!("ARRAY[{}]", of_type(column, *element, n)),
        DataType::Enum(definition) => {
            cast(&format!("({})[1 + {n} % {}]", text_array(&definition.labels), definition.labels.len()), ty)
        }
        DataType::Opaque(type_name) => {
            let length = column.attributes.type_as_written().length;
            let unknown = || if column.not_null { format!("{n}::text") } else { "NULL".into() };
            opaque_value(type_name, length, n).unwrap_or_else(unknown)
        }
        _ => format!("{n}::text::{ty}"),
    }
}

/// Whether its name suggests a text with a few values, such as `status`.
pub fn is_category(column: &TableColumn) -> bool {
    let name = column.name.to_lowercase();
    column.ty.is_text()
        && ["status", "state", "type", "kind", "category", "queue"].iter().any(|word| name.ends_with(word))
}

/// The numbers that a column's name suggests, where they are far fewer than usual.
fn small_range(column: &TableColumn) -> Option<(u32, u32)> {
    let name = column.name.to_lowercase();
    let words = name.trim_end_matches("_no").trim_end_matches("_num").trim_end_matches("_of_year");
    let range = match words.rsplit('_').next()? {
        _ if words.ends_with("of_week") => (1, 7),
        _ if words.ends_with("of_month") => (1, 28),
        _ if words.contains("per_") => return None,
        "year" => (2016, 2025),
        "quarter" | "qtr" => (1, 4),
        "month" | "moy" => (1, 12),
        "week" => (1, 52),
        "weekday" | "dow" => (1, 7),
        "hour" => (0, 23),
        "status" | "state" | "type" | "kind" | "category" | "segment" | "tier" | "priority" | "rating" => {
            (1, 5)
        }
        _ => return None,
    };
    Some(range)
        .filter(|&(_, most)| column.ty.integer_range().is_some() && capacity(column.ty) >= u64::from(most))
}

/// Whether its name suggests a kind, a state or a part of a date.
pub fn has_few_values(column: &TableColumn) -> bool {
    is_category(column) || small_range(column).is_some()
}

/// The two columns by which a row names its owner in any of several tables, as `record_type` and `record_id` do.
pub fn polymorphic_owner(table: &Table) -> Option<[usize; 2]> {
    table.columns.iter().enumerate().find_map(|(at, kind)| {
        Some([at, table.find_column(&format!("{}_id", kind.name.strip_suffix("_type")?))?])
    })
}

/// Random values that look right for the column's type and name. Dates are in the year up to now.
pub fn plausible(table: &Table, column: &TableColumn) -> String {
    let (name, ty) = (column.name.to_lowercase(), column.ty);
    if let Some(stated) = StatedValues::of(table, column) {
        return stated.drawn(ty);
    }
    match ty {
        DataType::Boolean => "random() < 0.5".into(),
        _ if capacity(ty) == 0 && ty.is_number() => numbered(column, "random(0, 9)"),
        _ if let Some((least, most)) = small_range(column) => format!("random({least}, {most})"),
        _ if ty.integer_range().is_some() || capacity(ty) < 1000 && ty.is_number() => {
            format!("random(1, {})", capacity(ty).min(1000))
        }
        _ if ty.is_number() => "random(1.00, 999.00)".into(),
        _ if is_category(column) => numbered(column, "random(1, 5)"),
        _ if ty.is_text() && name.contains("name") => shortened("random_name()", ty),
        _ if ty.is_text() && name.contains("city") => shortened("random_city()", ty),
        _ if ty.is_text() && !name.contains("email") && !name.contains("url") => {
            shortened("random_words(3)", ty)
        }
        DataType::Date => "current_date - random(0, 364)".into(),
        _ if ty.is_timestamp() => "localtimestamp - random(0, 31535999) * INTERVAL '1 second'".into(),
        DataType::Uuid => "gen_random_uuid()".into(),
        DataType::Inet | DataType::Cidr => {
            format!("('10.0.' || random(0, 255) || '.' || random(1, 254))::{ty}")
        }
        DataType::Enum(definition) => {
            cast(&format!("random_choice({})", quoted_list(&definition.labels)), ty)
        }
        // The number may be written twice, as in a range.
        DataType::Opaque(_) | DataType::Array(DataType::Opaque(_)) => numbered(column, "i"),
        _ => numbered(column, &format!("random(1, {})", value_count(table, column).min(50_000))),
    }
}

/// Text cut to what the type holds.
pub fn shortened(text: &str, ty: DataType) -> String {
    match max_length(ty) {
        length @ ..60 => format!("left({text}, {length})"),
        _ => text.into(),
    }
}
