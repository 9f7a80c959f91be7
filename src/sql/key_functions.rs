//! The functions of a key that PolarDB-X's placement clauses can name. The router computes them.

use super::call::Call;
use sqlparser::ast;

/// A number that PolarDB-X takes from a date before it routes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DatePart {
    Year,
    Month,
    DayOfMonth,
    /// From Sunday, 1, to Saturday, 7.
    DayOfWeek,
    DayOfYear,
    /// As ISO 8601 counts them.
    WeekOfYear,
    ToDays,
    ToWeeks,
    ToSeconds,
    UnixTimestamp,
    YearMonth,
    YearDay,
    YearWeek,
}

impl DatePart {
    /// As the AUTO mode's partition clauses name them.
    pub const MYSQL_NAMES: [(&str, Self); 11] = [
        ("year", Self::Year),
        ("month", Self::Month),
        ("dayofmonth", Self::DayOfMonth),
        ("dayofweek", Self::DayOfWeek),
        ("dayofyear", Self::DayOfYear),
        ("weekofyear", Self::WeekOfYear),
        ("to_days", Self::ToDays),
        ("to_weeks", Self::ToWeeks),
        ("to_seconds", Self::ToSeconds),
        ("to_months", Self::YearMonth),
        ("unix_timestamp", Self::UnixTimestamp),
    ];

    pub fn mysql_name(self) -> &'static str {
        Self::MYSQL_NAMES.iter().find(|(_, part)| *part == self).map_or("", |(name, _)| name)
    }
}

/// Some characters of a text, or some digits of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextPart {
    Left(i64),
    Right(i64),
    /// `start` counts from 1, or back from the end if it is negative.
    Substring {
        start: i64,
        count: Option<i64>,
    },
}

/// What the AUTO mode's partition clauses can take of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyFunction {
    Date(DatePart),
    Text(TextPart),
}

impl KeyFunction {
    /// The function that `expr` calls, with what it is taken of.
    pub fn called_by(expr: &ast::Expr) -> Option<(Self, ast::Expr)> {
        let (name, arguments) = match expr {
            ast::Expr::Substring { expr, substring_from, substring_for, .. } => {
                let numbers = substring_from.iter().chain(substring_for);
                ("substr".to_owned(), std::iter::once(expr).chain(numbers).map(|it| (**it).clone()).collect())
            }
            _ => {
                let Call { name, arguments, .. } = Call::of(expr)?;
                (name, arguments.into_iter().map(|(_, argument)| argument).collect::<Vec<_>>())
            }
        };
        let (subject, numbers) = arguments.split_first()?;
        let numbers =
            numbers.iter().map(|number| number.to_string().parse().ok()).collect::<Option<Vec<_>>>()?;
        let function = match (name.as_str(), &numbers[..]) {
            ("left", &[count]) => Self::Text(TextPart::Left(count)),
            ("right", &[count]) => Self::Text(TextPart::Right(count)),
            ("substr" | "substring", &[start] | &[start, _]) => {
                Self::Text(TextPart::Substring { start, count: numbers.get(1).copied() })
            }
            (name, []) => Self::Date(DatePart::MYSQL_NAMES.iter().find(|(known, _)| *known == name)?.1),
            _ => return None,
        };
        Some((function, subject.clone()))
    }

    /// The call as a partition clause writes it.
    pub fn call(self, column: &str) -> String {
        match self {
            Self::Date(part) => format!("{}({column})", part.mysql_name().to_uppercase()),
            Self::Text(TextPart::Left(count)) => format!("LEFT({column}, {count})"),
            Self::Text(TextPart::Right(count)) => format!("RIGHT({column}, {count})"),
            Self::Text(TextPart::Substring { start, count: None }) => format!("SUBSTR({column}, {start})"),
            Self::Text(TextPart::Substring { start, count: Some(count) }) => {
                format!("SUBSTR({column}, {start}, {count})")
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DrdsFunction {
    Hash,
    /// It folds the halves of a 64-bit column, but not of a narrower one.
    UniHash {
        wide: bool,
    },
    RightShift(u32),
    /// By so many last digits or characters.
    RangeHash(u32),
    /// By the characters from `start` to `end`, where -1 leaves one open; read as an integer if `numeric`.
    StrHash {
        start: i32,
        end: i32,
        numeric: bool,
    },
    Date(DatePart),
}

impl DrdsFunction {
    pub const DATE_NAMES: [(&str, DatePart); 7] = [
        ("yyyymm", DatePart::YearMonth),
        ("yyyydd", DatePart::YearDay),
        ("yyyyweek", DatePart::YearWeek),
        ("mm", DatePart::Month),
        ("dd", DatePart::DayOfMonth),
        ("week", DatePart::DayOfWeek),
        ("mmdd", DatePart::DayOfYear),
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Hash => "hash",
            Self::UniHash { .. } => "uni_hash",
            Self::RightShift(_) => "right_shift",
            Self::RangeHash(_) => "range_hash",
            Self::StrHash { .. } => "str_hash",
            Self::Date(part) => {
                Self::DATE_NAMES.iter().find(|(_, known)| *known == part).map_or("", |(name, _)| name)
            }
        }
    }

    /// The call as a partition clause writes it.
    pub fn call(self, columns: &[String]) -> String {
        let numbers = match self {
            Self::RightShift(number) | Self::RangeHash(number) => format!(", {number}"),
            Self::StrHash { start, end, numeric } => format!(", {start}, {end}, {}", u8::from(numeric)),
            _ => String::new(),
        };
        format!("{}({}{numbers})", self.name(), columns.join(", "))
    }
}
