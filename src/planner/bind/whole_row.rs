//! A whole row as an argument, as in `count(o.*)`, `json_agg(t)` and `count(DISTINCT (a, b))`.
//!
//! The engine has no row type. These calls get a value that stands for the row: JSON, or a key to count by.

use super::Binder;
use super::call::CallSyntax;
use super::names::{last_name, without_parentheses};
use super::operator::is_row;
use crate::base::error::{Error, Result};
use crate::base::expr::{Arithmetic, Expr, Field, typing};
use crate::base::types::DataType;
use crate::planner::logical::{Plan, equated, integer, is_null, negation};
use crate::sql::{Name, name_of, span_of};
use sqlparser::ast;
use sqlparser::tokenizer::Span;

const MAKERS_OF_JSON: [&str; 11] = [
    "row_to_json",
    "to_json",
    "to_jsonb",
    "json_agg",
    "jsonb_agg",
    "json_object_agg",
    "jsonb_object_agg",
    "json_build_array",
    "jsonb_build_array",
    "json_build_object",
    "jsonb_build_object",
];

/// A side of an outer join, which is null-extended where it had no match.
pub struct NullableSide {
    pub(super) fields: Vec<Field>,
    /// A column that is NULL only in the null-extended rows.
    pub(super) witness: Option<Field>,
}

impl NullableSide {
    /// `matching` is a condition that holds in every row where the side is not null-extended.
    pub fn new(side: &Plan, matching: &Expr) -> Self {
        let fields = side.fields();
        let terms = matching.clone().into_conjuncts();
        // A column that is declared NOT NULL will do, and so will one that the join compares with `=`.
        let compared = terms.iter().filter_map(equated).flat_map(|(left, right)| [left, right]).cloned();
        let witness = side.not_null_fields().into_iter().chain(compared).find(|field| fields.contains(field));
        Self { fields, witness }
    }
}

impl Binder<'_> {
    pub(super) fn arguments(&mut self, call: &CallSyntax) -> Result<Vec<Expr>> {
        let takes_rows = call.name == "count" || MAKERS_OF_JSON.contains(&call.name.as_str());
        match (call.columns_of, call.arguments.as_slice()) {
            (Some(table), _) if takes_rows => {
                Ok(vec![self.table_row(call, &last_name(table), span_of(table))?])
            }
            (Some(table), _) => Err(Error::unsupported(format!("{table}.* as an argument of {}", call.name))),
            (_, [row]) if call.name == "count" && is_row(row) => {
                let values = self.row(row)?;
                Ok(vec![self.row_key(values)?])
            }
            // MySQL's form leaves out the rows with a NULL.
            (_, [_, _, ..]) if call.name == "count" && call.distinct => {
                let values = self.exprs(call.arguments.iter().copied())?;
                let known = values.iter().map(|value| Ok(negation(is_null(self.repeat(value)?))));
                let known = Expr::all(known.collect::<Result<_>>()?);
                Ok(vec![typing::case(vec![(known, self.row_key(values)?)], None)?])
            }
            (_, arguments) => {
                let bind = |argument: &&ast::Expr| match argument {
                    ast::Expr::Identifier(name) if takes_rows && self.names_a_row(&name_of(name)) => {
                        self.table_row(call, &name_of(name), name.span)
                    }
                    other => self.expr(other),
                };
                arguments.iter().map(bind).collect()
            }
        }
    }

    /// Whether a bare name means a table, there being no such column.
    pub(super) fn names_a_row(&self, name: &str) -> bool {
        let columns = || self.blocks().flat_map(|(_, block)| &block.scope.columns);
        columns().any(|column| column.table.as_deref() == Some(name))
            && !columns().any(|column| self.same_name(&column.name, name))
            && self.blocks().all(|(_, block)| self.function_value(&block.scope, name).is_none())
    }

    /// The columns of the table that `expr` names, unless an outer join may have left it without a row.
    pub(super) fn whole_row(&mut self, expr: &ast::Expr) -> Result<Option<Vec<Expr>>> {
        let columns = match without_parentheses(expr) {
            ast::Expr::Identifier(name) if self.names_a_row(&name_of(name)) => {
                self.wildcard(Some(&Name::bare(&name_of(name))), name.span)?
            }
            _ if self.database.settings.replays_first_release => return Ok(None),
            ast::Expr::QualifiedWildcard(table, _) => self.wildcard(Some(&table.into()), span_of(table))?,
            ast::Expr::Function(row)
                if is_row(expr)
                    && let Some(table) = CallSyntax::new(row)?.columns_of =>
            {
                self.wildcard(Some(&table.into()), span_of(table))?
            }
            _ => return Ok(None),
        };
        let values: Vec<_> = columns.into_iter().map(|(value, _)| value).collect();
        let read: Vec<_> = values.iter().flat_map(Expr::columns).collect();
        let is_nullable = |side: &NullableSide| read.iter().any(|field| side.fields.contains(field));
        let may_be_missing = self.blocks().any(|(_, block)| block.nullable_sides.iter().any(is_nullable));
        Ok((!may_be_missing).then_some(values))
    }

    /// What stands for a row of `table` in `call`. It is NULL where an outer join found no such row.
    fn table_row(&mut self, call: &CallSyntax, table: &str, span: Span) -> Result<Expr> {
        let columns = self.wildcard(Some(&Name::bare(table)), span)?;
        let read: Vec<Field> = columns.iter().flat_map(|(value, _)| value.columns()).cloned().collect();
        let value = match (call.name.as_str(), call.distinct) {
            ("count", false) => Expr::boolean(true),
            ("count", true) => self.row_key(columns.into_iter().map(|(value, _)| value).collect())?,
            _ => {
                let members = columns.into_iter().flat_map(|(value, name)| [Expr::text(name), value]);
                self.function("json_row", members.collect())?
            }
        };
        let mut witnesses = Vec::new();
        for (level, block) in self.blocks() {
            let sides = block
                .nullable_sides
                .iter()
                .filter(|side| read.iter().any(|field| side.fields.contains(field)));
            witnesses.extend(sides.map(|side| (level, side.witness.as_ref().map(Expr::from))));
        }
        let mut present = Vec::new();
        for (level, witness) in witnesses {
            let witness = witness.ok_or_else(|| {
                Error::unsupported(format!("the whole row of \"{table}\" after this outer join"))
                    .with_detail("None of its columns tells a missing row from a row of NULLs.")
                    .with_hint("Name its columns, or declare one of them NOT NULL.")
            })?;
            self.record(&witness, level, span);
            present.push(negation(is_null(witness)));
        }
        if present.is_empty() { Ok(value) } else { typing::case(vec![(Expr::all(present), value)], None) }
    }

    /// A value that is equal for two rows just when DISTINCT takes them for equal.
    fn row_key(&mut self, values: Vec<Expr>) -> Result<Expr> {
        let has_containers =
            values.iter().any(|value| matches!(value.ty, DataType::Jsonb | DataType::Array(_)));
        let one_spelling = |value: Expr| match value.ty {
            DataType::Decimal(_) => self.function("trim_scale", vec![value]),
            DataType::Collated(..) => self.function("collation_key", vec![value]),
            DataType::Interval => self.function("justify_interval", vec![value]),
            // This turns −0 into 0.
            ty if ty.is_float() => typing::arithmetic(Arithmetic::Add, value, integer(0)),
            _ => Ok(value),
        };
        let values = values.into_iter().map(one_spelling).collect::<Result<_>>()?;
        // `jsonb` takes the 1.0 and the 1 inside two containers for equal, but text is quicker.
        if has_containers {
            return self.function("jsonb_build_array", values);
        }
        let array = self.function("json_build_array", values)?;
        typing::cast(array, DataType::Text, typing::Coercion::Explicit)
    }
}
