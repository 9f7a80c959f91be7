//! What SQL means where vendors disagree. A profile picks a dialect, and the binder asks it to lower each
//! construct to the one typed expression tree. Nothing below the binder knows of dialects.

mod clauses;
mod mysql;
mod teradata;

pub use clauses::ClauseRules;
pub use mysql::{MYSQL, SqlMode};
pub use teradata::Teradata;

use super::typing::{self, Coercion};
use super::{AggregateCall, Arithmetic, CompareOperator, Expr, Function};
use crate::base::error::{Error, Result};
use crate::base::types::{Collation, DataType, Value, WrittenType};
use sqlparser::ast;

/// Gives a generating function the values that tell its call site and source row from all others.
pub type RowIdentity<'a> = &'a mut dyn FnMut() -> Result<Vec<Expr>>;

/// Adds an aggregate to the query, and returns the column that will hold its result.
pub type Register<'a> = &'a mut dyn FnMut(AggregateCall) -> Result<Expr>;

/// Each method has PostgreSQL's meaning until a dialect says otherwise.
pub trait Dialect: Sync {
    fn clauses(&self) -> ClauseRules {
        ClauseRules::POSTGRESQL
    }

    /// The dialect as MySQL's `sql_mode` changes it; `None` if it has no such modes.
    fn under_mode(&self, _mode: SqlMode) -> Option<&'static dyn Dialect> {
        None
    }

    /// The dialect of a write with IGNORE, if it has one.
    fn forgiving(&self) -> Option<&'static dyn Dialect> {
        None
    }

    /// Whether a value that its column cannot hold is an error, rather than replaced by the nearest that it can.
    fn is_strict(&self) -> bool {
        true
    }

    /// What a NOT NULL column of type `ty` gets where it needs a value and has no default.
    fn implicit_default(&self, _ty: DataType) -> Option<Value> {
        None
    }

    /// The type of a column that is declared as `name`, which in PostgreSQL would be `ty`.
    fn column_type(&self, _name: &ast::DataType, ty: DataType) -> DataType {
        ty
    }

    /// The collation of text that nobody has named one for. With `None` it stays plain.
    fn default_collation(&self) -> Option<Collation> {
        None
    }

    /// The collation, or the usual one of the character set, that has this lower-case name.
    fn collation(&self, _name: &str) -> Option<Collation> {
        None
    }

    /// How the order of the collation or character set with this lower-case name departs from the vendor's.
    fn departure_in_order(&self, _name: &str) -> Option<&'static str> {
        None
    }

    /// Brings the operands of a comparison or of IN to types that PostgreSQL's rules can compare.
    fn comparable(&self, operands: Vec<Expr>, _comparison: CompareOperator) -> Result<Vec<Expr>> {
        Ok(operands)
    }

    /// The one type of the branches of a CASE, or of a column of a UNION. `construct` names the place in errors.
    fn common_type(&self, types: &[DataType], construct: &str) -> Result<DataType> {
        typing::common_type(types, construct)
    }

    /// `value` as the [common type](Self::common_type) that was found for it.
    fn convert(&self, value: Expr, ty: DataType) -> Result<Expr> {
        typing::cast(value, ty, Coercion::Implicit)
    }

    /// `value` as it is stored in a column of type `ty`.
    fn assign(&self, value: Expr, ty: DataType) -> Result<Expr> {
        typing::cast(value, ty, Coercion::Assignment)
    }

    /// Holds an [assigned](Self::assign) value to what its column's type, as it was written, says beyond the engine's.
    fn fit(&self, value: Expr, _written: &WrittenType) -> Result<Expr> {
        Ok(value)
    }

    /// `CAST(value AS name)`, where PostgreSQL takes `name` for `ty`.
    fn cast(&self, value: Expr, name: &ast::DataType, ty: DataType) -> Result<Expr> {
        typing::apply_precision(typing::cast(value, ty, Coercion::Explicit)?, name)
    }

    /// A numeric literal.
    fn number(&self, digits: &str) -> Result<Expr> {
        typing::number(digits)
    }

    /// `value` with the FORMAT by which a later conversion writes it as text, or reads it.
    fn with_format(&self, _value: Expr, _format: &str) -> Result<Expr> {
        Err(Error::unsupported("FORMAT in this profile").with_hint("Use to_char() or to_date()."))
    }

    /// `value` as the boolean that `construct`, such as WHERE, needs.
    fn condition(&self, value: Expr, construct: &str) -> Result<Expr> {
        typing::condition(value, construct)
    }

    /// The WHERE of an UPDATE or a DELETE, which may forgive less than a query's.
    fn write_condition(&self, condition: Expr) -> Expr {
        condition
    }

    fn case(&self, branches: Vec<(Expr, Expr)>, otherwise: Option<Expr>) -> Result<Expr> {
        typing::case(branches, otherwise)
    }

    fn arithmetic(&self, operator: Arithmetic, left: Expr, right: Expr) -> Result<Expr> {
        typing::arithmetic(operator, left, right)
    }

    /// A scalar function by its lower-case name, or an operator by its symbol.
    fn function(&self, name: &str, arguments: Vec<Expr>, row_identity: RowIdentity) -> Result<Expr> {
        typing::function(name, arguments, row_identity)
    }

    /// The function that a bare word calls if no column has that name, beside those that PostgreSQL has.
    fn bare_word_function(&self, _word: &str) -> Option<&'static str> {
        None
    }

    /// `INTERVAL count unit`.
    fn interval(&self, count: Expr, unit: Option<&str>) -> Result<Expr> {
        typing::interval(count, unit)
    }

    fn is_aggregate(&self, name: &str) -> bool {
        typing::is_aggregate(name)
    }

    fn aggregate(&self, name: &str, arguments: Vec<Expr>, register: Register) -> Result<Expr> {
        typing::aggregate(name, arguments, register)
    }

    /// Brings a window function's arguments to types that PostgreSQL's rules accept.
    fn window_arguments(&self, _name: &str, arguments: Vec<Expr>) -> Result<Vec<Expr>> {
        Ok(arguments)
    }

    /// What ORDER BY compares in place of `value`.
    fn sort_value(&self, value: Expr) -> Result<Expr> {
        Ok(value)
    }

    /// How a query's result shows `value`, if not as it is.
    fn shown(&self, _value: &Expr) -> Option<Result<Expr>> {
        None
    }

    /// The notice to give where an operator, or a set operation, keeps PostgreSQL's meaning, though the vendor has another.
    fn departure(&self, _operator: &str, _left: &Expr, _right: &Expr) -> Option<&'static str> {
        None
    }
}

impl dyn Dialect {
    pub fn compare(&self, comparison: CompareOperator, left: Expr, right: Expr) -> Result<Expr> {
        let (left, right) = self.comparable_pair(left, right, comparison)?;
        typing::compare(comparison, left, right)
    }

    pub fn not_distinct(&self, left: Expr, right: Expr) -> Result<Expr> {
        let (left, right) = self.comparable_pair(left, right, CompareOperator::Equal)?;
        typing::not_distinct(left, right)
    }

    pub fn in_list(&self, needle: Expr, mut list: Vec<Expr>) -> Result<Expr> {
        // Text is compared with text as text, even in a list that has numbers too.
        let is_number = |item: &Expr| item.ty.is_number();
        if needle.ty.is_text() && list.iter().any(is_number) && !list.iter().all(is_number) {
            let (numbers, others) = list.into_iter().partition(is_number);
            let tests = vec![self.in_list(needle.clone(), numbers)?, self.in_list(needle, others)?];
            return Ok(Expr::predicate(Function::Or, tests));
        }
        list.insert(0, needle);
        let mut list = self.comparable(list, CompareOperator::Equal)?;
        typing::in_list(list.remove(0), list)
    }

    /// A column's type with the collation of that name, or else with the default one.
    pub fn collated(&self, ty: DataType, name: Option<&str>) -> DataType {
        let named = name.and_then(|name| self.collation(&name.to_lowercase()));
        ty.with_collation(named.or(ty.collation()).or(self.default_collation()))
    }

    fn comparable_pair(&self, left: Expr, right: Expr, comparison: CompareOperator) -> Result<(Expr, Expr)> {
        let mut operands = self.comparable(vec![left, right], comparison)?;
        Ok((operands.remove(0), operands.remove(0)))
    }
}

pub struct PostgreSql;

impl Dialect for PostgreSql {}

/// PostgreSQL's meaning as the first release had it.
pub struct FirstRelease;

impl Dialect for FirstRelease {
    fn aggregate(&self, name: &str, arguments: Vec<Expr>, register: Register) -> Result<Expr> {
        if name != "json_agg" {
            return typing::aggregate(name, arguments, register);
        }
        // It printed as `jsonb_agg` does, with sorted keys and on one line.
        let sorted = typing::aggregate("jsonb_agg", arguments, register)?;
        typing::cast(sorted, DataType::Json, Coercion::Assignment)
    }
}
