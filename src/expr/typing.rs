//! Builds typed expressions: picks each operator's and function's form, and casts its arguments.

use super::{AggregateCall, Arithmetic, Comparison, Expr, WindowFunction};
use crate::error::{Error, Result};
use crate::types::DataType;
use sqlparser::ast;

/// How far a value may be bent to fit a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coercion {
    Implicit,
    Assignment,
    Explicit,
}

/// The engine's type for a type name.
pub fn data_type(_name: &ast::DataType) -> Result<DataType> {
    Err(Error::unsupported("typing"))
}

/// A numeric literal, as the narrowest of integer, bigint and numeric that holds it.
pub fn number(_text: &str) -> Result<Expr> {
    Err(Error::unsupported("typing"))
}

/// Converts `expr` to `ty`. A quoted literal is parsed on the spot.
pub fn cast(_expr: Expr, _ty: DataType, _coercion: Coercion) -> Result<Expr> {
    Err(Error::unsupported("typing"))
}

/// The type that all of `types` convert to. `construct` names the place in errors: CASE, UNION, VALUES.
pub fn common_type(_types: &[DataType], _construct: &str) -> Result<DataType> {
    Err(Error::unsupported("typing"))
}

/// The result compares two arguments of one type.
pub fn compare(_comparison: Comparison, _left: Expr, _right: Expr) -> Result<Expr> {
    Err(Error::unsupported("typing"))
}

pub fn arithmetic(_operator: Arithmetic, _left: Expr, _right: Expr) -> Result<Expr> {
    Err(Error::unsupported("typing"))
}

/// A scalar function, by its lower-case name.
///
/// A generating function such as `random()` calls `row_identity` for the values that tell this call
/// site and source row from all others, and keeps them as hidden arguments. That makes it a pure
/// function, which the planner may move or repeat.
pub fn function(
    _name: &str,
    _arguments: Vec<Expr>,
    _row_identity: &mut dyn FnMut() -> Result<Vec<Expr>>,
) -> Result<Expr> {
    Err(Error::unsupported("typing"))
}

pub fn is_aggregate(_name: &str) -> bool {
    false
}

/// An aggregate, as an expression over the calls that compute it. `register` adds DISTINCT, FILTER,
/// ORDER BY or OVER to each call, and returns the column that will hold its result.
pub fn aggregate(
    _name: &str,
    _arguments: Vec<Expr>,
    _register: &mut dyn FnMut(AggregateCall) -> Result<Expr>,
) -> Result<Expr> {
    Err(Error::unsupported("typing"))
}

/// A window function that is no aggregate, with its full arguments and its type; `None` for other names.
pub fn window_function(
    _name: &str,
    _arguments: Vec<Expr>,
) -> Result<Option<(WindowFunction, Vec<Expr>, DataType)>> {
    Err(Error::unsupported("typing"))
}

pub fn column_type(_name: &ast::DataType) -> Result<DataType> {
    Err(Error::unsupported("typing"))
}

pub fn condition(_expr: Expr, _construct: &str) -> Result<Expr> {
    Err(Error::unsupported("typing"))
}

pub fn case(_branches: Vec<(Expr, Expr)>, _otherwise: Option<Expr>) -> Result<Expr> {
    Err(Error::unsupported("typing"))
}

pub fn in_list(_needle: Expr, _list: Vec<Expr>) -> Result<Expr> {
    Err(Error::unsupported("typing"))
}

pub fn not_distinct(_left: Expr, _right: Expr) -> Result<Expr> {
    Err(Error::unsupported("typing"))
}

pub fn unify(_exprs: Vec<Expr>, _construct: &str) -> Result<Vec<Expr>> {
    Err(Error::unsupported("typing"))
}

pub fn quantified(_comparison: Comparison, _left: Expr, _array: Expr, _all: bool) -> Result<Expr> {
    Err(Error::unsupported("typing"))
}

pub fn interval(_value: Expr, _unit: Option<&str>) -> Result<Expr> {
    Err(Error::unsupported("typing"))
}

pub fn range_offset(_key: DataType, _offset: Expr) -> Result<Expr> {
    Err(Error::unsupported("typing"))
}

pub fn is_niladic(_name: &str) -> bool {
    false
}
