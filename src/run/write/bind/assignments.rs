//! The SET list of UPDATE, of MERGE and of an upsert.

use super::{WritePlanner, WrittenTable, is_default};
use crate::base::error::{Error, Result};
use crate::base::expr::{Expr, Field};
use crate::planner::bind::{position, positional};
use crate::run::write::plan::Term;
use crate::run::write::rules::assign;
use crate::sql::definition::Call;
use crate::sql::{name_of, span_of};
use crate::store::catalog::Table;
use sqlparser::ast;

/// What a column is set to, as it was written.
#[derive(Clone, Copy)]
pub enum Assigned<'e> {
    Value(&'e ast::Expr),
    /// The column at `place` of the one row that `SET (a, b) = (SELECT …)` reads, which has to have `width`.
    Selected {
        query: &'e ast::Query,
        place: usize,
        width: usize,
    },
}

/// A bound SET list.
#[derive(Default)]
pub struct Assignments<'e> {
    /// The columns whose values the query computes, each converted to its column's type.
    pub computed: Vec<(usize, Expr)>,
    pub drawn: Vec<(usize, Term)>,
    written: Vec<(usize, Assigned<'e>)>,
}

impl Assignments<'_> {
    /// Whether any of `columns` may get another value. `is_kept` knows the values that are none.
    pub fn may_change(
        &self,
        table: &Table,
        columns: &[usize],
        is_kept: &dyn Fn(usize, &ast::Expr) -> bool,
    ) -> bool {
        let changes = |&(column, value): &(usize, Assigned)| {
            columns.contains(&column) && !matches!(value, Assigned::Value(value) if is_kept(column, value))
        };
        self.written.iter().any(changes)
            || columns.iter().any(|&column| table.columns[column].changes_unasked())
    }
}

fn wrong_width() -> Error {
    Error::syntax_error("number of columns does not match number of values")
}

/// What the right side of an assignment gives `width` columns in parentheses.
fn row_of(value: &ast::Expr, width: usize) -> Result<Vec<Assigned<'_>>> {
    let values: Vec<_> = match value {
        ast::Expr::Subquery(query) => {
            return Ok((0..width).map(|place| Assigned::Selected { query, place, width }).collect());
        }
        ast::Expr::Tuple(values) => values.iter().collect(),
        ast::Expr::Function(ast::Function { args: ast::FunctionArguments::List(list), .. })
            if Call::of(value).is_some_and(|call| call.name == "row") =>
        {
            positional(&list.args)?
        }
        _ => {
            return Err(Error::feature_not_supported(
                "source for a multiple-column UPDATE item must be a sub-SELECT or ROW() expression",
            ));
        }
    };
    if values.len() == width {
        Ok(values.into_iter().map(Assigned::Value).collect())
    } else {
        Err(wrong_width())
    }
}

impl WrittenTable {
    /// Each column with what it is set to.
    fn assigned<'e>(&self, assignments: &'e [ast::Assignment]) -> Result<Vec<(usize, Assigned<'e>)>> {
        let mut resolved: Vec<(usize, _)> = Vec::new();
        for ast::Assignment { target, value } in assignments {
            let (names, values) = match target {
                ast::AssignmentTarget::ColumnName(name) => {
                    (std::slice::from_ref(name), vec![Assigned::Value(value)])
                }
                ast::AssignmentTarget::Tuple(names) => {
                    (names.as_slice(), row_of(value, names.len()).map_err(|error| error.at(position(value)))?)
                }
            };
            for (name, value) in names.iter().zip(values) {
                let column = self.column(name)?;
                if resolved.iter().any(|(earlier, _)| *earlier == column) {
                    let message = format!(
                        "multiple assignments to same column \"{}\"",
                        self.table().columns[column].name
                    );
                    return Err(Error::syntax_error(message).at(span_of(name)));
                }
                if !matches!(value, Assigned::Value(value) if is_default(value)) {
                    self.refuse_if_computed(column).map_err(|error| error.at(span_of(name)))?;
                }
                resolved.push((column, value));
            }
        }
        Ok(resolved)
    }

    /// The same where values are worked out a row at a time, with no query to join a subquery to.
    pub(super) fn assignments<'e>(
        &self,
        assignments: &'e [ast::Assignment],
    ) -> Result<Vec<(usize, &'e ast::Expr)>> {
        let plain = |(column, value)| match value {
            Assigned::Value(value) => Ok((column, value)),
            Assigned::Selected { .. } => {
                Err(Error::unsupported("a subquery for several columns of this INSERT")
                    .with_hint("Select its values in the INSERT's query, or use MERGE."))
            }
        };
        self.assigned(assignments)?.into_iter().map(plain).collect()
    }
}

impl WritePlanner<'_> {
    /// Binds a SET list over the rows of the write that the binder has entered.
    pub(super) fn bind_assignments<'e>(
        &mut self,
        target: &WrittenTable,
        assignments: &'e [ast::Assignment],
    ) -> Result<Assignments<'e>> {
        self.bind_values(target, target.assigned(assignments)?)
    }

    /// The same where each item reads what those before it have set. `columns` are those of the stored row.
    pub(super) fn bind_in_order<'e>(
        &mut self,
        target: &WrittenTable,
        assignments: &'e [ast::Assignment],
        columns: &[Field],
    ) -> Result<Assignments<'e>> {
        let mut all = Assignments::default();
        for assignment in assignments {
            let item = self.bind_assignments(target, std::slice::from_ref(assignment))?;
            for (column, _) in &item.written {
                all.computed.retain(|(earlier, _)| earlier != column);
                all.drawn.retain(|(earlier, _)| earlier != column);
            }
            let defaults = item.drawn.iter().filter_map(|(column, term)| {
                let is_fixed = matches!(term, Term::Default) && !target.rules.is_drawn(*column);
                let default = target
                    .rules
                    .expression(*column)
                    .ok()
                    .filter(|value| is_fixed && value.columns().is_empty());
                Some((*column, default?.clone()))
            });
            for (column, value) in item.computed.iter().cloned().chain(defaults) {
                self.binder.let_column_be(&target.table().columns[column].name, value)?;
            }
            all.computed.extend(item.computed);
            all.drawn.extend(item.drawn);
            all.written.extend(item.written);
        }
        // WHERE and ORDER BY read the stored row.
        for (column, _) in &all.written {
            self.binder.let_column_be(&target.table().columns[*column].name, (&columns[*column]).into())?;
        }
        Ok(all)
    }

    pub(super) fn bind_values<'e>(
        &mut self,
        target: &WrittenTable,
        written: Vec<(usize, Assigned<'e>)>,
    ) -> Result<Assignments<'e>> {
        let (mut bound, mut row) = (Assignments::default(), Vec::new());
        for &(column, value) in &written {
            let value = match value {
                Assigned::Value(value) if let Some(term) = self.drawn_term(value)? => {
                    bound.drawn.push((column, term));
                    continue;
                }
                Assigned::Value(value) => self.binder.written_value(value)?,
                Assigned::Selected { query, place, width } => {
                    if place == 0 {
                        row = self.binder.written_row(query)?;
                    }
                    row.get(place).filter(|_| row.len() == width).cloned().ok_or_else(wrong_width)?
                }
            };
            bound
                .computed
                .push((column, assign(value, &target.table().columns[column], self.binder.dialect())?));
        }
        Ok(Assignments { written, ..bound })
    }
}

/// Whether `value` is the column itself, or a constant or column that `condition` says it already equals.
/// The first release saw only `column = constant`.
pub fn keeps_value(
    target: &WrittenTable,
    column: usize,
    value: &ast::Expr,
    condition: Option<&ast::Expr>,
    as_first_release: bool,
) -> bool {
    let name = &target.table().columns[column].name;
    let is_column = |expr: &ast::Expr| match expr {
        ast::Expr::Identifier(only) => name_of(only) == *name,
        ast::Expr::CompoundIdentifier(parts) => parts.iter().map(name_of).eq([target.alias.as_str(), name]),
        _ => false,
    };
    let is_steady = matches!(value, ast::Expr::Value(_))
        || matches!(value, ast::Expr::CompoundIdentifier(_)) && !as_first_release;
    let mut terms = Vec::from_iter(condition.filter(|_| is_steady));
    while let Some(term) = terms.pop() {
        match term {
            ast::Expr::Nested(inner) => terms.push(inner),
            ast::Expr::BinaryOp { left, op: ast::BinaryOperator::And, right } => {
                terms.extend([&**left, right])
            }
            ast::Expr::BinaryOp { left, op: ast::BinaryOperator::Eq, right }
                if is_column(left) && **right == *value
                    || is_column(right) && **left == *value && !as_first_release =>
            {
                return true;
            }
            _ => {}
        }
    }
    is_column(value)
}
