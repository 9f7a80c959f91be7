//! MySQL 8.4's meaning.
//!
//! MySQL converts any value to the type that its place calls for. So each construct here picks that type, has
//! `convert` make the conversions explicit, and leaves the rest to PostgreSQL's rules. Types that MySQL lacks,
//! such as arrays, keep PostgreSQL's meaning.

mod adjusting;
mod aggregates;
mod alternatives;
mod arithmetic;
mod calls;
mod casts;
mod columns;
mod comparisons;
mod convert;
mod dates;
mod mode;
mod storing;

pub use mode::SqlMode;

use super::{ClauseRules, Dialect, Register, RowIdentity};
use crate::base::error::Result;
use crate::base::expr::{Arithmetic, CompareOperator, Expr, typing};
use crate::base::types::{Collation, DataType, Value, WrittenType};
use convert::Kind;
use sqlparser::ast;

pub struct MySql {
    is_strict: bool,
    allows_zero_dates: bool,
}

/// Under [`SqlMode::DEFAULT`].
pub const MYSQL: MySql = MySql { is_strict: true, allows_zero_dates: true };
const WITHOUT_ZERO_DATES: MySql = MySql { allows_zero_dates: false, ..MYSQL };
const FORGIVING: MySql = MySql { is_strict: false, ..MYSQL };

impl Dialect for MySql {
    fn clauses(&self) -> ClauseRules {
        ClauseRules {
            nulls_sort_low: true,
            quoted_literals_are_text: true,
            double_quotes_make_text: true,
            loose_grouping: true,
            joins_need_conditions: false,
            assigns_in_order: true,
            sets_any_joined_table: true,
            recursion_converts: true,
            using_follows_first_table: true,
            subqueries_read_aliases: true,
            ..ClauseRules::POSTGRESQL
        }
    }

    fn under_mode(&self, mode: SqlMode) -> Option<&'static dyn Dialect> {
        Some(match (mode.is_strict(), mode.allows_zero_dates()) {
            (false, _) => &FORGIVING,
            (true, false) => &WITHOUT_ZERO_DATES,
            (true, true) => &MYSQL,
        })
    }

    fn forgiving(&self) -> Option<&'static dyn Dialect> {
        Some(&FORGIVING)
    }

    fn is_strict(&self) -> bool {
        self.is_strict
    }

    fn implicit_default(&self, ty: DataType) -> Option<Value> {
        adjusting::implicit_default(ty).filter(|_| self.allows_zero_dates || Kind::of(ty) != Kind::Moment)
    }

    fn column_type(&self, name: &ast::DataType, ty: DataType) -> DataType {
        match name {
            ast::DataType::Set(labels) => DataType::set_of(labels.clone(), columns::DEFAULT_COLLATION),
            _ => columns::column_type(&WrittenType::new(name.to_string()), ty),
        }
    }

    fn default_collation(&self) -> Option<Collation> {
        Some(columns::DEFAULT_COLLATION)
    }

    fn collation(&self, name: &str) -> Option<Collation> {
        columns::collation(name)
    }

    fn departure_in_order(&self, name: &str) -> Option<&'static str> {
        columns::departure_in_order(name)
    }

    fn comparable(&self, operands: Vec<Expr>, comparison: CompareOperator) -> Result<Vec<Expr>> {
        comparisons::comparable(operands, comparison)
    }

    fn common_type(&self, types: &[DataType], construct: &str) -> Result<DataType> {
        alternatives::common_type(types, construct)
    }

    fn convert(&self, value: Expr, ty: DataType) -> Result<Expr> {
        convert::to_type(value, ty)
    }

    fn assign(&self, value: Expr, ty: DataType) -> Result<Expr> {
        if !self.is_strict {
            return adjusting::assign(value, ty);
        }
        let stored = storing::convert(storing::strictly(value), ty)?;
        if self.allows_zero_dates { Ok(stored) } else { storing::without_zero_date(stored) }
    }

    fn fit(&self, value: Expr, written: &WrittenType) -> Result<Expr> {
        storing::fit(value, written)
    }

    fn cast(&self, value: Expr, name: &ast::DataType, ty: DataType) -> Result<Expr> {
        casts::cast(value, name, ty)
    }

    fn condition(&self, value: Expr, construct: &str) -> Result<Expr> {
        convert::to_boolean(value, construct)
    }

    fn write_condition(&self, condition: Expr) -> Expr {
        if self.is_strict { storing::strict_condition(condition) } else { condition }
    }

    fn case(&self, branches: Vec<(Expr, Expr)>, otherwise: Option<Expr>) -> Result<Expr> {
        alternatives::case(branches, otherwise)
    }

    fn arithmetic(&self, operator: Arithmetic, left: Expr, right: Expr) -> Result<Expr> {
        arithmetic::arithmetic(operator, left, right)
    }

    fn function(&self, name: &str, arguments: Vec<Expr>, row_identity: RowIdentity) -> Result<Expr> {
        match calls::function(name, &arguments) {
            Some(call) => call,
            None => calls::postgresql_function(name, arguments, row_identity),
        }
    }

    fn interval(&self, count: Expr, unit: Option<&str>) -> Result<Expr> {
        match unit {
            Some(unit) => dates::interval(&count, unit),
            None => typing::interval(count, None),
        }
    }

    fn is_aggregate(&self, name: &str) -> bool {
        aggregates::OWN_NAMES.contains(&name) || typing::is_aggregate(name)
    }

    fn aggregate(&self, name: &str, arguments: Vec<Expr>, register: Register) -> Result<Expr> {
        aggregates::aggregate(name, arguments, register)
    }

    fn window_arguments(&self, name: &str, arguments: Vec<Expr>) -> Result<Vec<Expr>> {
        match (name, arguments.as_slice()) {
            ("lag" | "lead", [value, offset, default]) => {
                let mut alike = alternatives::alike(vec![value.clone(), default.clone()], name)?;
                alike.insert(1, offset.clone());
                Ok(alike)
            }
            _ => Ok(arguments),
        }
    }

    fn sort_value(&self, value: Expr) -> Result<Expr> {
        match value.ty {
            DataType::Jsonb => calls::call("json_ranked", vec![value]),
            ty if ty.set_labels().is_some() => convert::to_number(value),
            _ => Ok(dates::without_decimals(value)),
        }
    }

    fn shown(&self, value: &Expr) -> Option<Result<Expr>> {
        let function = match value.ty {
            // A binary string is mostly text, and clients show it so.
            DataType::Bytea => "readable",
            DataType::Real => "six_digits",
            _ => return None,
        };
        Some(calls::call(function, vec![value.clone()]))
    }

    fn departure(&self, operator: &str, left: &Expr, right: &Expr) -> Option<&'static str> {
        let is_text = |operand: &Expr| Kind::of(operand.ty) == Kind::Text && !convert::is_null(operand);
        match operator {
            "||" if [left, right].into_iter().any(is_text) => {
                Some("|| joins text here, where MySQL reads it as OR. CONCAT() does so in both.")
            }
            "+" | "-" if dates::counts_days(operator, left, right) => Some(
                "arithmetic on dates follows the calendar here, where MySQL reads a date as the number YYYYMMDD. \
                 INTERVAL and DATEDIFF() mean the same in both.",
            ),
            _ => None,
        }
    }
}
