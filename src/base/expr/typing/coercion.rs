//! Which types convert to which, and when that happens unasked.

use crate::base::error::{Error, Result};
use crate::base::expr::evaluate::cast_value;
use crate::base::expr::{Arithmetic, Expr, ExprKind, Function};
use crate::base::types::{Collation, DataType, Interval, Value, as_first_release_read, calendar, numeric};

/// How far a value may be bent to fit a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coercion {
    Implicit,
    Assignment,
    Explicit,
}

/// A numeric literal, as the narrowest of integer, bigint and numeric that holds it.
pub fn number(text: &str) -> Result<Expr> {
    Ok(match text.parse::<i64>() {
        Ok(value) if i32::try_from(value).is_ok() => Expr::literal(Value::Int(value), DataType::Int),
        Ok(value) => Expr::literal(Value::Int(value), DataType::BigInt),

        Err(_) => Expr::literal(Value::Decimal(numeric::parse(text)?), DataType::NUMERIC),
    })
}

/// Within each of these families, a type converts unasked to any later one.
fn rank(ty: DataType) -> Option<(usize, usize)> {
    use DataType::{BigInt, Cidr, Date, Double, Inet, Int, Real, SmallInt, Timestamp, TimestampTz};
    let families: [&[DataType]; 4] = [
        &[SmallInt, Int, BigInt, DataType::NUMERIC, Real, Double],
        &[Date, Timestamp, TimestampTz],
        &[DataType::Char(0), DataType::Varchar(None), DataType::Text],
        &[Cidr, Inet],
    ];
    let place = |family: &[DataType]| family.iter().position(|member| *member == ty.base().unconstrained());
    families.iter().enumerate().find_map(|(index, family)| Some((index, place(family)?)))
}

/// The mildest coercion that turns `from` into `to`, if any does.
pub(super) fn coercion_needed(from: DataType, to: DataType) -> Option<Coercion> {
    use DataType::{Array, Boolean, Bytea, Enum, Interval, Json, Jsonb, Opaque, Ranged, Time, Unknown};
    if from == Unknown || from.unconstrained() == to.unconstrained() || from.is_text() && to.is_text() {
        return Some(Coercion::Implicit);
    }
    if let (Some(source), Some(target)) = (rank(from), rank(to))
        && source.0 == target.0
    {
        return Some(if source.1 <= target.1 { Coercion::Implicit } else { Coercion::Assignment });
    }
    Some(match (from, to) {
        (Array(from), Array(to)) => return coercion_needed(*from, *to),
        (Time, Interval) => Coercion::Implicit,
        (Interval | DataType::Timestamp | DataType::TimestampTz | DataType::Datetime(_), Time)
        | (Json, Jsonb)
        | (Jsonb, Json) => Coercion::Assignment,
        // MySQL's booleans are tinyints, its enums take text, and its bits take numbers.
        (Boolean, Ranged(_)) | (Enum(_), Enum(_)) | (Bytea, Opaque(_)) => Coercion::Assignment,
        (_, Enum(_)) if from.is_text() => Coercion::Assignment,
        (_, Opaque(_)) if from.is_text() || from.is_number() => Coercion::Assignment,
        _ if to.is_text() => Coercion::Assignment,
        _ if from.is_text() => Coercion::Explicit,
        (Boolean, other) | (other, Boolean) if other.is_integer() => Coercion::Explicit,
        (Jsonb, _) if to == Boolean || to.is_number() => Coercion::Explicit,
        _ => return None,
    })
}

/// Converts `expr` to `ty`. A literal is converted on the spot.
pub fn cast(expr: Expr, ty: DataType, coercion: Coercion) -> Result<Expr> {
    let from = expr.ty;
    if from == ty {
        return Ok(expr);
    }
    match coercion_needed(from, ty) {
        None if coercion == Coercion::Explicit => {
            return Err(Error::cannot_coerce(format!("cannot cast type {from} to {ty}")));
        }
        Some(needed) if needed <= coercion => {}
        _ => {
            return Err(Error::datatype_mismatch(format!(
                "expected type {ty}, but the expression is of type {from}"
            ))
            .with_hint("You will need to rewrite or cast the expression."));
        }
    }
    let explicit = coercion == Coercion::Explicit;
    if let ExprKind::Literal(value) = &expr.kind
        && !expr.names_a_moment(ty)
        // Only the evaluator knows which release's reading is wanted.
        && !matches!(value, Value::Text(text) if as_first_release_read(text, ty).is_some())
        // A result is padded to the length that the literal has now.
        && !(ty == DataType::Char(0) && matches!(from, DataType::Char(_)))
        // In PostgreSQL this one depends on the time zone, which a profile has to be able to see.
        && !(!explicit && from.is_moment() && ty == DataType::TimestampTz)
    {
        match cast_value(value, from, ty, explicit) {
            Ok(value) => return Ok(Expr::literal(value, ty)),
            Err(error) if from == DataType::Unknown => return Err(error),
            // It may stand in a branch that no row takes.
            Err(_) => {}
        }
    }
    Ok(Expr::call(Function::Cast { explicit }, vec![expr], ty))
}

pub(super) fn implicit(expr: Expr, ty: DataType) -> Result<Expr> {
    cast(expr, ty, Coercion::Implicit)
}

/// The type that both convert to unasked. It stays unknown if both are.
pub(super) fn wider(left: DataType, right: DataType) -> Option<DataType> {
    let converts = |from, to| coercion_needed(from, to) == Some(Coercion::Implicit);
    let later = if rank(left) < rank(right) { right } else { left };
    match (converts(left, right), converts(right, left)) {
        _ if left == right => Some(left),
        (true, true) => {
            let collation =
                [left, right].into_iter().filter_map(DataType::collation).reduce(Collation::prevailing);
            Some(later.unconstrained().with_collation(collation))
        }
        (true, false) => Some(right.unconstrained()),
        (false, true) => Some(left.unconstrained()),
        (false, false) => None,
    }
}

/// The type that all of `types` convert to. `construct` names the place in errors: CASE, UNION, VALUES.
pub fn common_type(types: &[DataType], construct: &str) -> Result<DataType> {
    let Some((&first, rest)) = types.split_first() else { return Ok(DataType::Text) };
    let common = rest.iter().try_fold(first, |common, &next| {
        // Each kind of text converts to the others, so the first one stands. A `char` ignores trailing spaces.
        if common != next && is_plain_text(common) && is_plain_text(next) {
            return Ok(common.unconstrained());
        }
        wider(common, next).ok_or_else(|| {
            let (common, next) = (common.unconstrained(), next.unconstrained());
            Error::datatype_mismatch(format!("{construct} types {common} and {next} cannot be matched"))
        })
    })?;
    Ok(if common == DataType::Unknown { DataType::Text } else { common })
}

fn is_plain_text(ty: DataType) -> bool {
    matches!(ty, DataType::Char(_) | DataType::Varchar(_) | DataType::Text)
}

/// Casts each of `exprs` to their common type.
pub fn unify(exprs: Vec<Expr>, construct: &str) -> Result<Vec<Expr>> {
    // A bare NULL fits any length, so it need not make the type lose its own.
    let typed =
        exprs.iter().filter(|expr| expr.ty != DataType::Unknown || expr.as_literal() != Some(&Value::Null));
    let ty = common_type(&typed.map(|expr| expr.ty).collect::<Vec<_>>(), construct)?;
    exprs.into_iter().map(|expr| implicit(expr, ty)).collect()
}

pub(super) fn types_of(exprs: &[Expr]) -> Vec<DataType> {
    exprs.iter().map(|expr| expr.ty).collect()
}

/// `expr` as the boolean that `construct`, such as WHERE or AND, needs.
pub fn condition(expr: Expr, construct: &str) -> Result<Expr> {
    match expr.ty {
        DataType::Boolean | DataType::Unknown => implicit(expr, DataType::Boolean),
        DataType::Ranged(ranged) if ranged.bytes == 1 => cast(expr, DataType::Boolean, Coercion::Explicit),
        ty => Err(Error::datatype_mismatch(format!(
            "argument of {construct} must be type boolean, not type {}",
            ty.unconstrained()
        ))),
    }
}

/// `INTERVAL '3 days'`, `INTERVAL '3' DAY`, or MySQL's `INTERVAL n DAY`.
pub fn interval(value: Expr, unit: Option<&str>) -> Result<Expr> {
    let Some(name) = unit else { return cast(value, DataType::Interval, Coercion::Explicit) };
    let unit = Interval::unit(&name.to_lowercase());
    let unit = unit.ok_or_else(|| Error::unsupported(format_args!("the interval unit {name}")))?;
    let literal = |interval| Expr::literal(Value::Interval(interval), DataType::Interval);
    match value.as_literal().and_then(|count| Interval::parse(&count.to_text(value.ty), unit)) {
        // The unit is also the finest field that is kept, though seconds keep their fraction.
        Some(interval) if !(1..=calendar::SECOND).contains(&unit.micros) => {
            Ok(literal(interval.truncated(unit)))
        }
        Some(interval) => Ok(literal(interval)),
        None => super::arithmetic(Arithmetic::Multiply, literal(unit), value),
    }
}
