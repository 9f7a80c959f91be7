//! Set-returning functions: `generate_series`, and `unnest` as a series of subscripts.

use super::pending::Pending;
use super::scope::Clause;
use super::{Binder, within_depth};
use crate::base::error::{Error, Result};
use crate::base::expr::typing::{self, Coercion};
use crate::base::expr::{Arithmetic, CompareOperator, Expr};
use crate::base::types::DataType;
use crate::planner::logical::{Plan, Series, integer};

impl Binder<'_> {
    /// The series behind a set-returning function, and the function's value at each of its elements.
    pub(super) fn set_function(&mut self, name: &str, arguments: &[Expr]) -> Result<Option<(Series, Expr)>> {
        if let Some(array) = typing::rows_as_array(name, arguments) {
            return self.set_function("unnest", &[array?]);
        }
        let series = match (name, arguments) {
            ("generate_series", _) => self.series(name, arguments)?,
            ("generate_subscripts", [array, dimension]) => {
                let length = self.function("array_length", vec![array.clone(), dimension.clone()])?;
                self.series(name, &[typing::number("1")?, length])?
            }
            ("unnest", [array]) => {
                let length = self.function("cardinality", vec![array.clone()])?;
                self.series("position", &[typing::number("1")?, length])?
            }
            _ => return Ok(None),
        };
        let mut value = Expr::from(&series.field);
        if name == "unnest" {
            let array = self.repeat(&arguments[0])?;
            value = self.function("subscript", vec![array, value])?;
        }
        Ok(Some((series, value)))
    }

    /// The `json_` and `jsonb_` functions that return sets share their code, which would read a quoted literal as `jsonb`.
    pub(super) fn with_json_literal(&self, name: &str, mut arguments: Vec<Expr>) -> Result<Vec<Expr>> {
        if name.starts_with("json_")
            && !self.context.keeps_first_release
            && arguments.first().is_some_and(|document| document.ty == DataType::Unknown)
            && typing::rows_as_array(name, &arguments).is_some()
        {
            arguments[0] = typing::cast(arguments[0].clone(), DataType::Json, Coercion::Implicit)?;
        }
        Ok(arguments)
    }

    /// `unnest(a, b)` has a column for each array, and the shorter ones end in NULLs.
    pub(super) fn unnest_together(&mut self, arrays: &[Expr]) -> Result<(Series, Vec<Expr>)> {
        let lengths = arrays.iter().map(|array| self.function("cardinality", vec![array.clone()]));
        let longest = typing::builtin("greatest", lengths.collect::<Result<_>>()?)?;
        let series = self.series("position", &[typing::number("1")?, longest])?;
        let mut elements = Vec::new();
        for array in arrays {
            let array = self.repeat(array)?;
            elements.push(self.function("subscript", vec![array, (&series.field).into()])?);
        }
        Ok((series, elements))
    }

    pub(super) fn series(&self, label: &str, arguments: &[Expr]) -> Result<Series> {
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty).collect();
        let Some((ty, step_type)) = series_types(&types) else {
            let types: Vec<_> = types.iter().map(ToString::to_string).collect();
            return Err(Error::undefined_function(format!(
                "function generate_series({}) does not exist",
                types.join(", ")
            ))
            .with_hint("It takes two or three numbers, or two timestamps and an interval."));
        };
        let step = arguments.get(2).cloned().map_or_else(|| typing::number("1"), Ok)?;
        Ok(Series {
            field: self.fields.create(label, ty),
            start: typing::cast(arguments[0].clone(), ty, Coercion::Implicit)?,
            stop: typing::cast(arguments[1].clone(), ty, Coercion::Implicit)?,
            step: typing::cast(step, step_type, Coercion::Implicit)?,
        })
    }

    /// A set-returning function in an expression; `None` for any other function.
    pub(super) fn set_returning_call(&mut self, name: &str, arguments: &[Expr]) -> Result<Option<Expr>> {
        let Some((series, value)) = self.set_function(name, arguments)? else { return Ok(None) };
        if has_key_column(name) {
            return Err(Error::unsupported(format!("{name} outside FROM")));
        }
        if !matches!(self.block.clause, Clause::SelectList | Clause::OrderBy) {
            return Err(self.block.clause.forbids_series());
        }
        self.pending.insert(series.field.id, Pending::Series(series));
        Ok(Some(value))
    }

    /// Several series in one select list advance together, and the shorter ones end in NULLs.
    pub(super) fn expand_series(&mut self, plan: Plan, mut all: Vec<Series>) -> Result<Plan> {
        if all.len() <= 1 {
            return match all.pop() {
                Some(only) => within_depth(with_series(plan, only)),
                None => Ok(plan),
            };
        }
        // One series counts from 0 to the end of the longest, and each element is `start + index * step`.
        let lasts = all.iter().map(|series| self.last_index(series)).collect::<Result<Vec<_>>>()?;
        let longest = typing::builtin("greatest", lasts.clone())?;
        let indexes = self.series("index", &[integer(0), longest])?;
        let index = Expr::from(&indexes.field);
        let mut columns = Vec::new();
        for (series, last) in all.into_iter().zip(lasts) {
            let distance = typing::arithmetic(Arithmetic::Multiply, index.clone(), series.step)?;
            let value = typing::arithmetic(Arithmetic::Add, series.start, distance)?;
            let value = typing::cast(value, series.field.ty, Coercion::Assignment)?;
            let running = typing::compare(CompareOperator::LessOrEqual, index.clone(), last)?;
            columns.push((series.field, typing::case(vec![(running, value)], None)?));
        }
        Ok(with_series(plan, indexes).extend(columns))
    }

    /// The position of a series' last element, counted from 0. It is negative if there is none.
    fn last_index(&mut self, series: &Series) -> Result<Expr> {
        let steps = steps_to(series, series.stop.clone())?;
        typing::cast(self.function("floor", vec![steps])?, DataType::BigInt, Coercion::Assignment)
    }
}

/// Whether a function's rows have an object's key before each value.
pub fn has_key_column(name: &str) -> bool {
    matches!(name, "json_each" | "json_each_text" | "jsonb_each" | "jsonb_each_text")
}

pub fn with_series(plan: Plan, series: Series) -> Plan {
    Plan::Series { input: Box::new(plan), series: Box::new(series) }
}

/// The position of each element of `series`, counted from 1.
pub fn ordinality(series: &Series) -> Result<Expr> {
    let steps =
        typing::cast(steps_to(series, (&series.field).into())?, DataType::BigInt, Coercion::Assignment)?;
    typing::arithmetic(Arithmetic::Add, steps, integer(1))
}

/// How many steps lie between the start of `series` and `value`, as a numeric.
fn steps_to(series: &Series, value: Expr) -> Result<Expr> {
    if series.field.ty.is_timestamp() {
        return Err(Error::unsupported("a series of timestamps beside another series or WITH ORDINALITY")
            .with_hint("Generate integers, and multiply the interval by them."));
    }
    let value = typing::cast(value, DataType::NUMERIC, Coercion::Implicit)?;
    let distance = typing::arithmetic(Arithmetic::Subtract, value, series.start.clone())?;
    typing::arithmetic(Arithmetic::Divide, distance, series.step.clone())
}

/// The types of the elements and of the step, for arguments of the given types.
fn series_types(arguments: &[DataType]) -> Option<(DataType, DataType)> {
    let bounds: Vec<_> =
        arguments.get(..2).filter(|_| arguments.len() <= 3)?.iter().map(|ty| ty.base()).collect();
    if bounds.iter().any(|ty| ty.is_timestamp() || *ty == DataType::Date) {
        let is_local = bounds.contains(&DataType::Timestamp) && !bounds.contains(&DataType::TimestampTz);
        let ty = if is_local { DataType::Timestamp } else { DataType::TimestampTz };
        return (arguments.len() == 3).then_some((ty, DataType::Interval));
    }
    if bounds == [DataType::Unknown; 2] && arguments.last() == Some(&DataType::Interval) {
        return Some((DataType::TimestampTz, DataType::Interval));
    }
    match typing::common_type(arguments, "generate_series").ok()?.unconstrained() {
        DataType::SmallInt => Some((DataType::Int, DataType::Int)),
        ty @ (DataType::Int | DataType::BigInt | DataType::Decimal(_)) => Some((ty, ty)),
        _ => None,
    }
}
