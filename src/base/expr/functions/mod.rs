//! The built-in scalar functions and operators, as tables of signatures with their code.

mod arrays;
mod date_fields;
mod date_fields_in_bulk;
mod datetime;
mod formatting;
mod general;
mod generators;
mod json;
mod long_document;
mod math;
mod math_in_bulk;
pub mod mysql;
mod patterns;
mod powers;
mod redshift;
mod row;
mod statistics;
pub mod teradata;
#[cfg(test)]
mod tests;
mod text;
mod text_in_bulk;

use crate::base::column::{Column, Data};
use crate::base::error::Result;
use crate::base::types::{DataType, Value};
use row::Row;
use std::fmt;
use std::sync::Arc;

/// As a parameter, takes a value of any type as it is.
pub const ANY: DataType = DataType::Opaque("any");
/// All arguments of this type, and the elements of those of type [`ARRAY`], are cast to one type.
pub const ELEMENT: DataType = DataType::Opaque("anyelement");
pub const ARRAY: DataType = DataType::Array(&ELEMENT);
const TEXT_ARRAY: DataType = DataType::Array(&DataType::Text);
const NUMERIC: DataType = DataType::NUMERIC;

const TABLES: [&[Builtin]; 13] = [
    date_fields::FUNCTIONS,
    text::FUNCTIONS,
    patterns::FUNCTIONS,
    math::FUNCTIONS,
    powers::FUNCTIONS,
    datetime::FUNCTIONS,
    formatting::FUNCTIONS,
    json::FUNCTIONS,
    arrays::FUNCTIONS,
    general::FUNCTIONS,
    generators::FUNCTIONS,
    statistics::FUNCTIONS,
    redshift::FUNCTIONS,
];

/// Each name with its other spellings, many of them MySQL's or Teradata's.
const ALIASES: &[(&str, &[&str])] = &[
    ("abs", &["@"]),
    ("btrim", &["trim"]),
    ("ceil", &["ceiling"]),
    ("coalesce", &["ifnull", "nvl"]),
    ("current_date", &["curdate"]),
    ("current_user", &["session_user"]),
    ("gen_random_uuid", &["uuid", "uuidv4", "uuid_generate_v4"]),
    ("length", &["char_length", "character_length", "characters", "len"]),
    ("localtime", &["current_time", "curtime"]),
    ("localtimestamp", &["utc_timestamp", "sysdate", "getdate"]),
    ("log", &["log10"]),
    ("array_length", &["array_upper"]),
    ("locate", &["charindex"]),
    ("lower", &["lcase"]),
    ("now", &["current_timestamp", "transaction_timestamp"]),
    ("power", &["pow", "^"]),
    ("random", &["rand"]),
    ("starts_with", &["^@"]),
    ("~*", &["rlike"]),
    ("strpos", &["instr", "index"]),
    ("substring", &["substr", "mid"]),
    ("trunc", &["truncate"]),
    ("upper", &["ucase"]),
    ("replace", &["oreplace"]),
    ("day", &["dayofmonth"]),
    ("to_json", &["array_to_json", "row_to_json"]),
];

/// One form of a function. Of two that fit a call equally well, the earlier in its table is taken.
pub struct Builtin {
    pub name: &'static str,
    parameters: &'static [DataType],
    pub result: DataType,
    kernel: Kernel,
    /// A quicker way for whole columns, which may decline them.
    in_bulk: Option<BulkKernel>,
    /// How many of the last parameters may be left out.
    optional: usize,
    /// Whether the last parameter repeats.
    variadic: bool,
    /// Whether a NULL argument gives NULL without a call.
    pub strict: bool,
    pub reads_clock: bool,
    /// Whether it takes a row's random bits as a hidden last argument.
    pub draws: bool,
}

/// From the arguments and the result's type.
type BulkKernel = fn(&[Arc<Column>], DataType) -> Option<Data>;

enum Kernel {
    Value(fn(&Row) -> Result<Value>),
    /// Appends to the column's one buffer, which saves a string for each row.
    Text(fn(&Row, &mut String) -> Result<()>),
}

const fn returning(
    name: &'static str,
    parameters: &'static [DataType],
    result: DataType,
    code: fn(&Row) -> Result<Value>,
) -> Builtin {
    let kernel = Kernel::Value(code);
    Builtin {
        name,
        parameters,
        result,
        kernel,
        in_bulk: None,
        optional: 0,
        variadic: false,
        strict: true,
        reads_clock: false,
        draws: false,
    }
}

const fn writing(
    name: &'static str,
    parameters: &'static [DataType],
    code: fn(&Row, &mut String) -> Result<()>,
) -> Builtin {
    Builtin { kernel: Kernel::Text(code), ..returning(name, parameters, DataType::Text, |_| Ok(Value::Null)) }
}

impl Builtin {
    const fn optional(self, optional: usize) -> Self {
        Self { optional, ..self }
    }

    const fn in_bulk(self, kernel: BulkKernel) -> Self {
        Self { in_bulk: Some(kernel), ..self }
    }

    const fn variadic(self) -> Self {
        Self { variadic: true, ..self }
    }

    const fn seeing_nulls(self) -> Self {
        Self { strict: false, ..self }
    }

    const fn reading_clock(self) -> Self {
        Self { reads_clock: true, ..self }
    }

    const fn drawing(self) -> Self {
        Self { draws: true, ..self }
    }

    pub fn takes(&self, count: usize) -> bool {
        count + self.optional >= self.parameters.len() && (self.variadic || count <= self.parameters.len())
    }

    pub fn parameter(&self, index: usize) -> DataType {
        self.parameters.get(index).or(self.parameters.last()).copied().unwrap_or(ANY)
    }
}

impl PartialEq for Builtin {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.parameters == other.parameters
    }
}

/// The parameters, as a hint shows them.
impl fmt::Display for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let required = self.parameters.len() - self.optional;
        let shown = |(index, ty): (usize, &DataType)| {
            if index < required { ty.to_string() } else { format!("[{ty}]") }
        };
        let parameters: Vec<_> = self.parameters.iter().enumerate().map(shown).collect();
        write!(f, "({}{})", parameters.join(", "), if self.variadic { ", …" } else { "" })
    }
}

impl fmt::Debug for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{self}", self.name)
    }
}

pub fn all() -> impl Iterator<Item = &'static Builtin> {
    TABLES.into_iter().flatten()
}

pub fn names() -> impl Iterator<Item = &'static str> {
    all().map(|builtin| builtin.name).chain(ALIASES.iter().flat_map(|(_, aliases)| aliases.iter().copied()))
}

pub fn canonical_name(name: &str) -> &str {
    ALIASES.iter().find(|(_, aliases)| aliases.contains(&name)).map_or(name, |(canonical, _)| canonical)
}

pub fn is_operator(name: &str) -> bool {
    !name.contains(char::is_alphanumeric)
}
