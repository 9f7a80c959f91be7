//! The values that a column's definition lists or bounds, which can therefore be counted and numbered.
//!
//! `weekday int CHECK (weekday BETWEEN 0 AND 6)` has seven, so a key on it has room for seven rows. For any other
//! kind of check, [values are tried](super::checks).

use super::{cast, fits, quoted_list, text_array};
use crate::base::types::DataType;
use crate::sql::name_of;
use crate::store::catalog::{Table, TableColumn};
use sqlparser::ast::{BinaryOperator, Expr, InTarget, UnaryOperator, Value};

/// Of a wide range, so many numbers are drawn.
const DRAWN_NUMBERS: i64 = 1000;

pub enum StatedValues {
    Listed(Vec<String>),
    /// Integers, with both ends.
    Between(i64, i64),
}

impl StatedValues {
    pub fn of(table: &Table, column: &TableColumn) -> Option<Self> {
        let by_checks = table.checks.iter().filter_map(|check| Self::by_condition(&check.expr, column));
        match Self::by_type(column).into_iter().chain(by_checks).reduce(Self::and)? {
            Self::Listed(mut values) => {
                values.retain(|value| fits(value, column.ty));
                (!values.is_empty()).then_some(Self::Listed(values))
            }
            Self::Between(low, high) => {
                let (least, greatest) = column.ty.integer_range()?;
                let (low, high) = (least.max(low.into()) as i64, greatest.min(high.into()) as i64);
                // A wide range is used from 1, or from as near to that as it comes.
                let is_wide = high.saturating_sub(low) >= DRAWN_NUMBERS;
                let low = if is_wide { low.max(high.saturating_sub(DRAWN_NUMBERS - 1).min(1)) } else { low };
                (low <= high).then_some(Self::Between(low, high))
            }
        }
    }

    pub fn count(&self) -> u64 {
        match self {
            Self::Listed(values) => values.len() as u64,
            Self::Between(low, high) => high.abs_diff(*low).saturating_add(1),
        }
    }

    /// Value number `n`, counted from 1.
    pub fn nth(&self, ty: DataType, n: &str) -> String {
        match self {
            Self::Listed(values) => {
                cast(&format!("({})[1 + ({n} - 1) % {}]", text_array(values), values.len()), ty)
            }
            Self::Between(1, _) => n.into(),
            Self::Between(low, _) => format!("({n} - 1 + {low})"),
        }
    }

    pub fn drawn(&self, ty: DataType) -> String {
        match self {
            Self::Listed(values) => cast(&format!("random_choice({})", quoted_list(values)), ty),
            Self::Between(low, high) => {
                format!("random({low}, {})", low.saturating_add(DRAWN_NUMBERS - 1).min(*high))
            }
        }
    }

    /// Some of MySQL's types hold less than the type that they are stored as.
    fn by_type(column: &TableColumn) -> Option<Self> {
        if let Some(members) = column.ty.set_labels() {
            return Some(Self::Listed(members.to_vec()));
        }
        let written = column.attributes.type_as_written();
        match written.name.as_str() {
            "year" => Some(Self::Between(1901, 2155)),
            "bit" => Some(Self::Between(0, i64::MAX >> (63 - written.length.unwrap_or(1).min(63)))),
            _ => None,
        }
    }

    fn by_condition(condition: &Expr, column: &TableColumn) -> Option<Self> {
        let is_column = |expr: &Expr| match bare(expr) {
            Expr::Identifier(name) => name_of(name).eq_ignore_ascii_case(&column.name),
            _ => false,
        };
        let is_null_test = |expr: &Expr| matches!(bare(expr), Expr::IsNull(operand) if is_column(operand));
        let listed = |items: &[Expr]| items.iter().map(literal).collect::<Option<_>>().map(Self::Listed);
        let of = |part: &Expr| Self::by_condition(part, column);
        match bare(condition) {
            whole if is_column(whole) => Some(Self::Listed(vec!["true".into()])),
            Expr::In { expr, target: InTarget::List(list), negated: false, .. } if is_column(expr) => {
                listed(list)
            }
            Expr::AnyOp { left, compare_op: BinaryOperator::Eq, right, .. } if is_column(left) => {
                if let Expr::Array(array) = bare(right) {
                    listed(&array.elem)
                } else {
                    None
                }
            }
            Expr::Between { expr, negated: false, low, high } if is_column(expr) => {
                Some(Self::Between(literal(low)?.parse().ok()?, literal(high)?.parse().ok()?))
            }
            Expr::BinaryOp { left, op, right } => match op {
                BinaryOperator::And => of(left).into_iter().chain(of(right)).reduce(Self::and),
                BinaryOperator::Or if is_null_test(left) => of(right),
                BinaryOperator::Or if is_null_test(right) => of(left),
                BinaryOperator::Or => match (of(left)?, of(right)?) {
                    (Self::Listed(some), Self::Listed(more)) => Some(Self::Listed([some, more].concat())),
                    _ => None,
                },
                _ if is_column(left) => Self::by_comparison(op, literal(right)?, false),
                _ if is_column(right) => Self::by_comparison(op, literal(left)?, true),
                _ => None,
            },
            _ => None,
        }
    }

    /// `is_mirrored` if the literal is on the left.
    fn by_comparison(operator: &BinaryOperator, literal: String, is_mirrored: bool) -> Option<Self> {
        let (is_greater, gap) = match operator {
            BinaryOperator::Eq => return Some(Self::Listed(vec![literal])),
            BinaryOperator::Gt => (true, 1),
            BinaryOperator::GtEq => (true, 0),
            BinaryOperator::Lt => (false, 1),
            BinaryOperator::LtEq => (false, 0),
            _ => return None,
        };
        let bound: i64 = literal.parse().ok()?;
        Some(match is_greater != is_mirrored {
            true => Self::Between(bound.saturating_add(gap), i64::MAX),
            false => Self::Between(i64::MIN, bound.saturating_sub(gap)),
        })
    }

    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Between(low, high), Self::Between(least, most)) => {
                Self::Between(low.max(least), high.min(most))
            }
            (Self::Listed(mut values), other) | (other, Self::Listed(mut values)) => {
                values.retain(|value| match &other {
                    Self::Listed(others) => others.contains(value),
                    Self::Between(low, high) => {
                        value.parse().is_ok_and(|number: i64| (*low..=*high).contains(&number))
                    }
                });
                Self::Listed(values)
            }
        }
    }
}

/// Without the brackets and casts that pg_dump adds, and the character set that mysqldump does.
pub fn bare(mut expr: &Expr) -> &Expr {
    while let Expr::Cast { expr: inner, .. } | Expr::Nested(inner) | Expr::Prefixed { value: inner, .. } =
        expr
    {
        expr = inner;
    }
    expr
}

fn literal(expr: &Expr) -> Option<String> {
    match bare(expr) {
        Expr::UnaryOp { op: UnaryOperator::Minus, expr } => Some(format!("-{}", literal(expr)?)),
        Expr::Value(literal) => match &literal.value {
            Value::SingleQuotedString(text) | Value::Number(text, _) => Some(text.clone()),
            Value::Boolean(truth) => Some(truth.to_string()),
            _ => None,
        },
        _ => None,
    }
}
