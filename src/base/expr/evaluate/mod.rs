//! Evaluates an expression over a whole batch.
//!
//! Each part is computed only for the rows that reach it, so an untaken branch raises no error.
//! Within this module a column of one value stands for that value in every row.

mod arithmetic;
mod bulk_arithmetic;
mod cast;
mod like;
mod marks;
mod predicate;
mod repeats;
mod select;

pub use arithmetic::arithmetic;
pub use cast::cast_value;
pub use like::Pattern;

use super::{Expr, ExprKind, Field, Function, random};
use crate::base::column::selection::{first_rows, pick, without};
use crate::base::column::{Batch, Column, Data};
use crate::base::error::{Error, Result};
use crate::base::runtime::Runtime;
use crate::base::types::{DataType, Value};
use std::sync::Arc;

/// Strings are found by 32-bit offsets, and wasm has little more room than this anyway.
const MAX_TEXT_BYTES: u64 = 1 << 30;

/// What a value may depend on besides its row.
#[derive(Clone)]
pub struct EvalContext {
    /// When the statement began, as a timestamp. A workspace records it, so that a replay agrees.
    pub statement_start: i64,
    /// What `now()` gives. In PostgreSQL that is when the transaction began.
    pub now: i64,
    pub seed: u64,
    /// Tells this statement's generated values from another's.
    pub statement: u64,
    pub runtime: Runtime,
    /// Whether a function that has been corrected since the first release gives the answer that it gave there.
    pub keeps_first_release: bool,
}

impl EvalContext {
    /// For an expression that is evaluated apart from any statement, and draws no random number.
    pub fn apart(now: i64) -> Self {
        const MEMORY_LIMIT: u64 = 1 << 30;
        let runtime = Runtime::default();
        runtime.limit_memory(MEMORY_LIMIT, 0);
        runtime.start_afresh();
        Self { statement_start: now, now, seed: 0, statement: 0, runtime, keeps_first_release: false }
    }

    /// Fails unless a column with `bytes` of text would fit.
    pub fn ensure_text_fits(&self, bytes: u64) -> Result<()> {
        self.runtime.ensure_room(bytes)?;
        if bytes > MAX_TEXT_BYTES {
            Err(Error::program_limit_exceeded("requested length too large"))
        } else {
            Ok(())
        }
    }
}

/// The value of `expr` for each row of `batch`, whose columns are `fields`.
pub fn evaluate(expr: &Expr, fields: &[Field], batch: &Batch, context: &EvalContext) -> Result<Arc<Column>> {
    let evaluator = Evaluator { fields, batch, context };
    match expr.as_column() {
        Some(field) => evaluator.column(field).cloned(),
        None => evaluator.expand(evaluator.values(expr, &first_rows(batch.rows))?, batch.rows),
    }
}

/// The same for only some `rows`, which are ascending.
pub fn evaluate_rows(
    expr: &Expr,
    fields: &[Field],
    batch: &Batch,
    rows: &[u32],
    context: &EvalContext,
) -> Result<Arc<Column>> {
    let evaluator = Evaluator { fields, batch, context };
    evaluator.expand(evaluator.values(expr, rows)?, rows.len())
}

/// The rows of `batch`, ascending, for which all of `predicates` are true.
pub fn select_rows(
    predicates: &[Expr],
    fields: &[Field],
    batch: &Batch,
    context: &EvalContext,
) -> Result<Vec<u32>> {
    Evaluator { fields, batch, context }.select_all(predicates, first_rows(batch.rows), true)
}

/// The value of an expression that reads no column.
pub fn evaluate_constant(expr: &Expr, context: &EvalContext) -> Result<Value> {
    match expr.as_literal() {
        Some(value) => Ok(value.clone()),
        None => Ok(evaluate(expr, &[], &Batch::new([], 1), context)?.value(0)),
    }
}

/// Masks a row number down to 0 for a column that stands for a constant.
#[inline]
pub(super) fn row_mask(column: &Column) -> usize {
    if column.len() == 1 { 0 } else { usize::MAX }
}

/// How many values a result has: one if all of its arguments are constant.
pub(super) fn result_length(arguments: &[Arc<Column>]) -> usize {
    arguments.iter().map(|argument| argument.len()).max().unwrap_or(1)
}

/// Where any of `arguments` is NULL.
pub(super) fn merged_nulls<'a>(
    arguments: impl IntoIterator<Item = &'a Column>,
    rows: usize,
) -> Option<Vec<bool>> {
    let mut merged: Option<Vec<bool>> = None;
    for nulls in arguments.into_iter().filter_map(|argument| argument.nulls.as_deref()) {
        match (nulls, &mut merged) {
            ([false], _) => {}
            ([true], _) => return Some(vec![true; rows]),
            (_, None) => merged = Some(nulls.to_vec()),
            (_, Some(merged)) => merged.iter_mut().zip(nulls).for_each(|(merged, null)| *merged |= null),
        }
    }
    merged
}

fn booleans(values: Vec<bool>, nulls: Option<Vec<bool>>) -> Column {
    Column { ty: DataType::Boolean, data: Data::Bool(values), nulls }
}

struct Evaluator<'a> {
    fields: &'a [Field],
    batch: &'a Batch,
    context: &'a EvalContext,
}

impl Evaluator<'_> {
    fn column(&self, field: &Field) -> Result<&Arc<Column>> {
        let position = self.fields.iter().position(|known| known == field);
        let column = position.and_then(|position| self.batch.columns.get(position));
        column.ok_or_else(|| Error::internal(format_args!("column {} is out of reach", field.label)))
    }

    /// Writes a constant out for each of `rows` rows.
    fn expand(&self, column: Arc<Column>, rows: usize) -> Result<Arc<Column>> {
        if column.len() == rows {
            return Ok(column);
        }
        if let Data::Text(texts) = &column.data
            && texts.shared(0).is_none()
        {
            self.context.ensure_text_fits(column.size() * rows as u64)?;
        }
        Ok(Arc::new(column.repeat_first(rows)))
    }

    /// One value for each of `rows`, which are ascending, or one for them all.
    fn values(&self, expr: &Expr, rows: &[u32]) -> Result<Arc<Column>> {
        let column = match &expr.kind {
            _ if rows.is_empty() => Column::empty(expr.ty),
            ExprKind::Column(field) if rows.len() == self.batch.rows => return self.column(field).cloned(),
            ExprKind::Column(field) => self.column(field)?.take(rows),
            ExprKind::Literal(value) => Column::from_values(expr.ty, [value]),
            ExprKind::Parameter(_) => return Err(Error::internal("a parameter has no value")),
            ExprKind::Call(function, arguments) => self.call(function, arguments, expr.ty, rows)?,
        };
        Ok(Arc::new(column))
    }

    fn all_values(&self, exprs: &[Expr], rows: &[u32]) -> Result<Vec<Arc<Column>>> {
        exprs.iter().map(|expr| self.values(expr, rows)).collect()
    }

    /// For loops that read only the data, and so need no copy that merely bears another type.
    fn operands(&self, exprs: &[Expr], rows: &[u32]) -> Result<Vec<Arc<Column>>> {
        exprs.iter().map(|expr| self.values(cast::without_relabeling(expr), rows)).collect()
    }

    fn call(&self, function: &Function, arguments: &[Expr], ty: DataType, rows: &[u32]) -> Result<Column> {
        match (function, arguments) {
            (Function::And, _) => self.connect(arguments, rows, false),
            (Function::Or, _) => self.connect(arguments, rows, true),
            (Function::Case, _) => self.case(arguments, ty, rows),
            (Function::Coalesce, _) => self.coalesce(arguments, ty, rows),
            (Function::Arithmetic(_), [end, start])
                if self.context.keeps_first_release && [end.ty, start.ty] == [DataType::Date; 2] =>
            {
                arithmetic::days_between_any_dates(&*self.values(end, rows)?, &*self.values(start, rows)?)
            }
            // A variance squares what can take long to compute.
            (Function::Arithmetic(operator), [left, right]) if left == right => {
                let operand = self.values(cast::without_relabeling(left), rows)?;
                arithmetic(*operator, &operand, &operand, ty)
            }
            (Function::Arithmetic(operator), [_, _]) => {
                let operands = self.operands(arguments, rows)?;
                arithmetic(*operator, &operands[0], &operands[1], ty)
            }
            (Function::Cast { explicit }, [inner]) => {
                self.once_for_each_text(function, vec![self.values(inner, rows)?], ty, &|mut operands| {
                    cast::cast(operands.swap_remove(0), ty, *explicit, self.context)
                })
            }
            (Function::Draw, _) => Ok(random::draw(&self.all_values(arguments, rows)?, self.context)),
            (Function::Builtin(builtin), _) => {
                self.once_for_each_text(function, self.all_values(arguments, rows)?, ty, &|operands| {
                    builtin.run(&operands, ty, self.context)
                })
            }
            (Function::External(external), _) => {
                let columns = self.all_values(arguments, rows)?;
                let length = result_length(&columns);
                let columns = columns.into_iter().map(|column| self.expand(column, length));
                external.evaluate(&columns.collect::<Result<Vec<_>>>()?, length)
            }
            _ => self.once_for_each_text(function, self.operands(arguments, rows)?, ty, &|operands| {
                predicate::truth_values(function, &operands)
            }),
        }
    }

    /// AND and OR. A row is settled by the first term that is `decisive` for it.
    fn connect(&self, terms: &[Expr], rows: &[u32], decisive: bool) -> Result<Column> {
        let (mut values, mut nulls) = (vec![!decisive; rows.len()], vec![false; rows.len()]);
        let mut open = first_rows(rows.len());
        for term in terms {
            let column = self.values(term, &pick(rows, &open))?;
            let Data::Bool(outcomes) = &column.data else {
                return Err(Error::internal("a condition is no boolean"));
            };
            let mask = row_mask(&column);
            for (index, &at) in open.iter().enumerate() {
                if column.is_null(index & mask) {
                    nulls[at as usize] = true;
                } else if outcomes[index & mask] == decisive {
                    (values[at as usize], nulls[at as usize]) = (decisive, false);
                }
            }
            open.retain(|&at| values[at as usize] != decisive);
        }
        Ok(booleans(values, nulls.contains(&true).then_some(nulls)))
    }

    fn case(&self, arguments: &[Expr], ty: DataType, rows: &[u32]) -> Result<Column> {
        let (mut pieces, mut open) = (Pieces::new(self.batch, ty), rows.to_vec());
        for branch in arguments.chunks(2) {
            let taken = self.select_all(&branch[..branch.len() - 1], open.clone(), true)?;
            pieces.add(&*self.values(&branch[branch.len() - 1], &taken)?, &taken);
            open = without(&open, &taken);
        }
        Ok(pieces.assemble(rows))
    }

    fn coalesce(&self, arguments: &[Expr], ty: DataType, rows: &[u32]) -> Result<Column> {
        let (mut pieces, mut open) = (Pieces::new(self.batch, ty), rows.to_vec());
        for argument in arguments {
            let column = self.values(argument, &open)?;
            pieces.add(&column, &open);
            let mask = row_mask(&column);
            open = (0..open.len())
                .filter(|index| column.is_null(index & mask))
                .map(|index| open[index])
                .collect();
        }
        Ok(pieces.assemble(rows))
    }
}

/// A result put together from values that were computed for different rows.
struct Pieces {
    values: Column,
    /// For each row of the batch, where its value lies in `values`.
    places: Vec<u32>,
}

impl Pieces {
    fn new(batch: &Batch, ty: DataType) -> Self {
        Self { values: Column::empty(ty), places: vec![0; batch.rows] }
    }

    fn add(&mut self, piece: &Column, rows: &[u32]) {
        let (start, mask) = (self.values.len(), row_mask(piece));
        self.values.append(piece);
        for (index, &row) in rows.iter().enumerate() {
            self.places[row as usize] = (start + (index & mask)) as u32;
        }
    }

    fn assemble(self, rows: &[u32]) -> Column {
        if self.values.len() == 1 {
            return self.values;
        }
        let places = if rows.len() == self.places.len() { self.places } else { pick(&self.places, rows) };
        if 2 * self.values.len() < rows.len() {
            self.values.take_repeating(&places)
        } else {
            self.values.take(&places)
        }
    }
}
