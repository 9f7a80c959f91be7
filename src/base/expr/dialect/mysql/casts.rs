//! CAST, which forgives a bad value.

use super::arithmetic::unrounded;
use super::calls::call;
use super::columns::{DEFAULT_COLLATION, column_type};
use super::convert::{self, Kind, to_document, to_integer, to_text, to_type};
use super::dates::{self, to_precision};
use crate::base::error::Result;
use crate::base::expr::Expr;
use crate::base::expr::typing::{self, Coercion};
use crate::base::types::{Collation, DataType, WrittenType};
use sqlparser::ast;

/// `ty` is what PostgreSQL would take `name` for. The names that MySQL's CAST lacks keep that meaning.
pub fn cast(value: Expr, name: &ast::DataType, ty: DataType) -> Result<Expr> {
    let written = WrittenType::new(name.to_string());
    let explicit = |value, ty| typing::cast(value, ty, Coercion::Explicit);
    let (word, length) = (written.first_word(), written.length);
    let as_text = |value, collation| {
        explicit(to_text(value)?, DataType::Varchar(length).with_collation(Some(collation)))
    };
    match word {
        _ if Kind::of(ty) == Kind::Foreign => explicit(value, ty),
        "signed" => call("as_signed", vec![to_integer(value)?]),
        "unsigned" => call("as_unsigned", vec![to_integer(value)?]),
        "binary" => as_text(value, Collation::BINARY),
        // The conversion is made implicit again, so that the result does not pass for one of COLLATE.
        "char" | "nchar" => convert::cast(
            as_text(value, DEFAULT_COLLATION)?,
            DataType::Text.with_collation(Some(DEFAULT_COLLATION)),
        ),
        "decimal" | "double" | "float" | "real" => {
            let ty = column_type(&written, ty);
            explicit(to_type(unrounded(value), ty.unconstrained())?, ty)
        }
        "date" => to_type(value, ty),
        "datetime" => convert::cast(to_type(value, ty)?, column_type(&written, ty)),
        "time" => {
            dates::show_decimals(to_precision(to_type(value, ty)?, length)?, length.unwrap_or(0).min(6) as u8)
        }
        "year" if Kind::of(value.ty) == Kind::Moment => call("year", vec![value]),
        "json" if !matches!(Kind::of(value.ty), Kind::Text | Kind::Json) => call("as_json", vec![value]),
        "json" if Kind::of(value.ty) == Kind::Text => to_document(value),
        "json" => explicit(value, DataType::Jsonb),
        _ if ty.is_text() => typing::collated(explicit(value, ty)?, Some(DEFAULT_COLLATION)),
        _ => typing::apply_precision(explicit(value, ty)?, name),
    }
}
