//! What a table asks of each row: defaults, sequences, generated columns, NOT NULL and CHECK.

use super::plan::Term;
use crate::base::column::{Batch, Column, Data};
use crate::base::error::{Error, Result};
use crate::base::expr::dialect::Dialect;
use crate::base::expr::typing::{self, Coercion};
use crate::base::expr::{
    EvalContext, Expr, Field, FieldFactory, Function, evaluate, evaluate_constant, select_rows,
};
use crate::base::types::{DataType, Value};
use crate::planner::bind::Binder;
use crate::run::execution::Execution;
use crate::sql::constraint::ConstraintOptions;
use crate::sql::definition::SequenceUse;
use crate::store::catalog::{Check, ColumnDefault, Table, TableColumn, domain_violation};
use std::sync::Arc;

/// The hidden column that tells one row from another.
pub const ROW_COLUMN: &str = "shardlab.row";

pub struct RowRules {
    pub table: Arc<Table>,
    /// One for each column.
    pub fields: Vec<Field>,
    /// Numbers the rows for a default such as `random()`.
    row_number: Field,
    /// Each column's default or generating expression.
    expressions: Vec<Result<Expr>>,
    /// For each check, what is true of a row that breaks it.
    violations: Vec<Expr>,
    /// For each array of a domain, what fails if one of its elements is outside that domain.
    element_guards: Vec<Expr>,
    /// The columns that have ON UPDATE, each with its value.
    stamps: Vec<(usize, Expr)>,
    /// The columns for which the query of an INSERT calls `nextval`. It yields NULLs in their place.
    pub numbered: Vec<(usize, Term)>,
}

/// Converts `expr` for storing in `column`.
pub fn assign(expr: Expr, column: &TableColumn, dialect: &dyn Dialect) -> Result<Expr> {
    let ty = expr.ty;
    let assigned = dialect.assign(under_attributes(expr, column, dialect)?, column.ty).map_err(|error| {
        if dialect.assign(Expr::literal(Value::Null, ty), column.ty).is_ok() {
            return error;
        }
        Error::datatype_mismatch(format!(
            "column \"{}\" is of type {} but expression is of type {ty}",
            column.name, column.ty
        ))
        .with_hint("You will need to rewrite or cast the expression.")
    })?;
    let assigned = narrowed(assigned, column)?;
    let fitted = match &column.attributes.written_type {
        Some(written) => dialect.fit(assigned, written)?,
        None => assigned,
    };
    if dialect.is_strict() {
        return Ok(fitted);
    }
    Ok(match (implicit_default(column, dialect), fitted.as_literal()) {
        (Some(default), Some(Value::Null)) => default,
        (Some(default), None) => Expr::call(Function::Coalesce, vec![fitted, default], column.ty),
        _ => fitted,
    })
}

/// `value`, which has the column's type, held to the precision that the type does not keep.
fn narrowed(value: Expr, column: &TableColumn) -> Result<Expr> {
    match column.attributes.element_limit {
        Some(limit) => limit.apply(value, Coercion::Assignment),
        None => typing::round_seconds(value, column.attributes.second_decimals),
    }
}

/// What MySQL puts in a NOT NULL column that needs a value and has none.
pub fn implicit_default(column: &TableColumn, dialect: &dyn Dialect) -> Option<Expr> {
    let value = dialect.implicit_default(column.ty).filter(|_| column.not_null && !column.has_sequence());
    value.map(|value| Expr::literal(value, column.ty))
}

/// Text for an UPPERCASE column is put in capitals, and text for a date is read by the column's FORMAT.
fn under_attributes(value: Expr, column: &TableColumn, dialect: &dyn Dialect) -> Result<Expr> {
    let is_text =
        value.ty.is_text() || value.ty == DataType::Unknown && value.as_literal() != Some(&Value::Null);
    match column.unusual_date_format() {
        _ if !is_text || !dialect.clauses().has_data_phrases => Ok(value),
        _ if column.attributes.uppercase && column.ty.is_text() => typing::builtin("upper", vec![value]),
        Some(format) => dialect.with_format(value, format),
        None => Ok(value),
    }
}

/// Converts values that are already in a column.
pub fn convert(
    values: Arc<Column>,
    to: DataType,
    coercion: Coercion,
    context: &EvalContext,
) -> Result<Arc<Column>> {
    let field = FieldFactory::default().create("", values.ty);
    let batch = Batch { rows: values.len(), columns: vec![values] };
    evaluate(&typing::cast(Expr::from(&field), to, coercion)?, &[field], &batch, context)
}

/// A field for each of the table's columns, with its name.
pub fn named_fields(table: &Table, fields: &[Field]) -> Vec<(Field, String)> {
    fields.iter().zip(&table.columns).map(|(field, column)| (field.clone(), column.name.clone())).collect()
}

impl RowRules {
    pub fn new(table: &Arc<Table>, binder: &mut Binder, factory: &FieldFactory) -> Result<Self> {
        let fields: Vec<_> =
            table.columns.iter().map(|column| factory.create(&*column.name, column.ty)).collect();
        let row_number = factory.create(ROW_COLUMN, DataType::BigInt);
        let named = named_fields(table, &fields);
        let mut expressions = Vec::new();
        for column in &table.columns {
            let bound = match &column.default {
                Some(ColumnDefault::Expression(expr)) => {
                    binder.scalar(expr, &[(row_number.clone(), ROW_COLUMN.into())])
                }
                Some(ColumnDefault::Generated(expr)) => binder.scalar(expr, &named),
                // Even in a strict mode, an ENUM's first label is its default.
                None if let (DataType::Enum(_), Some(first)) =
                    (column.ty, implicit_default(column, binder.dialect())) =>
                {
                    Ok(first)
                }
                _ => Ok(Expr::literal(Value::Null, column.ty)),
            };
            expressions.push(bound.and_then(|expr| assign(expr, column, binder.dialect())));
        }
        let mut violations = Vec::new();
        for check in &table.checks {
            let holds = binder.scalar_condition(&check.expr, &named)?;
            violations.push(Expr::predicate(Function::Not, vec![holds]));
        }
        let mut element_guards = Vec::new();
        for (column, field) in table.columns.iter().zip(&fields) {
            if let Some(domain) = &column.element_domain {
                element_guards.push(binder.elements_within_domain(field.into(), domain)?);
            }
        }
        let mut stamps = Vec::new();
        for (at, column) in table.columns.iter().enumerate() {
            if let Some(value) = &column.on_update {
                stamps.push((at, assign(binder.scalar(value, &[])?, column, binder.dialect())?));
            }
        }
        Ok(Self {
            table: table.clone(),
            fields,
            row_number,
            expressions,
            violations,
            element_guards,
            stamps,
            numbered: Vec::new(),
        })
    }

    /// The rules for a write that has no SQL of its own.
    pub fn of(table: &Arc<Table>, execution: &Execution) -> Result<Self> {
        let factory = FieldFactory::default();
        Self::new(table, &mut Binder::new(&execution.database, &factory, &execution.context, &[]), &factory)
    }

    /// Whether the column's default differs from row to row, so that one place has to hand it out.
    pub fn is_drawn(&self, column: usize) -> bool {
        matches!(self.table.columns[column].default, Some(ColumnDefault::Sequence { .. }))
            || self.expressions[column].as_ref().is_ok_and(|expr| expr.columns().contains(&&self.row_number))
    }

    /// A default that cannot be bound, as a dump may have, only fails the writes that need it.
    pub fn expression(&self, column: usize) -> Result<&Expr> {
        self.expressions[column].as_ref().map_err(|error| {
            let name = &self.table.columns[column].name;
            Error::new(error.kind, format!("the default of column \"{name}\" cannot be computed: {error}"))
                .with_hint("Give the column a value, or change its default with ALTER TABLE.")
        })
    }

    /// What `term` gives `column` in each row of `batch`, whose columns are `fields`.
    pub fn values(
        &self,
        execution: &mut Execution,
        (column, term): (usize, &Term),
        fields: &[Field],
        batch: &Batch,
    ) -> Result<Arc<Column>> {
        let definition = &self.table.columns[column];
        match (term, &definition.default) {
            (Term::Expr(expr), _) => evaluate(expr, fields, batch, &execution.context),
            (Term::Next(name), _) | (_, Some(ColumnDefault::Sequence { name, .. })) => {
                let kind = match (term, &definition.default) {
                    (Term::Default, Some(ColumnDefault::Sequence { kind, .. })) => *kind,
                    _ => SequenceUse::Default,
                };
                let drawn = Data::I64(execution.draw(name, kind, batch.rows)?);
                let drawn = Arc::new(Column::new(DataType::BigInt, drawn));
                convert(drawn, definition.ty, Coercion::Assignment, &execution.context)
            }
            (_, Some(ColumnDefault::Expression(_))) => {
                let first = execution.rows_numbered;
                execution.rows_numbered += batch.rows as i64;
                let numbers =
                    Column::new(DataType::BigInt, Data::I64((first..execution.rows_numbered).collect()));
                let (fields, numbers) =
                    (std::slice::from_ref(&self.row_number), Batch::new([numbers], batch.rows));
                evaluate(self.expression(column)?, fields, &numbers, &execution.context)
            }
            _ => {
                let implicit = self.expressions[column].as_ref().ok().and_then(Expr::as_literal);
                Ok(Arc::new(Column::repeat(definition.ty, implicit.unwrap_or(&Value::Null), batch.rows)))
            }
        }
    }

    /// Narrows the values in `given`, which has the columns at `positions` and has not come through [`assign`].
    pub fn narrow(&self, positions: &[usize], given: &mut Batch, context: &EvalContext) -> Result<()> {
        for (values, &at) in given.columns.iter_mut().zip(positions) {
            let (column, field) = (&self.table.columns[at], &self.fields[at..=at]);
            if column.attributes.narrows_type() {
                let alone = Batch { columns: vec![values.clone()], rows: given.rows };
                *values = evaluate(&narrowed(Expr::from(&field[0]), column)?, field, &alone, context)?;
            }
        }
        Ok(())
    }

    /// Whole rows, from `given`, which has the columns at `positions`.
    pub fn complete(&self, execution: &mut Execution, positions: &[usize], given: &Batch) -> Result<Batch> {
        let mut columns = Vec::with_capacity(self.fields.len());
        for column in 0..self.fields.len() {
            let drawn = self.numbered.iter().find(|(at, _)| *at == column).map(|(_, term)| term);
            columns.push(match (positions.iter().position(|&at| at == column), drawn) {
                (Some(at), None) => given.columns[at].clone(),
                _ => self.values(execution, (column, drawn.unwrap_or(&Term::Default)), &[], given)?,
            });
        }
        self.generate(Batch { columns, rows: given.rows }, &execution.context)
    }

    /// Gives AUTO_INCREMENT columns a value where they have NULL or 0, and says whether any row needed one.
    pub fn auto_increment(
        &self,
        execution: &mut Execution,
        positions: &[usize],
        given: &mut Batch,
    ) -> Result<bool> {
        let mut any_drawn = false;
        for (values, &column) in given.columns.iter_mut().zip(positions) {
            let definition = &self.table.columns[column];
            let Some(ColumnDefault::Sequence { name, kind: SequenceUse::AutoIncrement }) =
                &definition.default
            else {
                continue;
            };
            let wide = convert(values.clone(), DataType::BigInt, Coercion::Assignment, &execution.context)?;
            let (mut filled, mut drawn) = (Vec::new(), false);
            for row in 0..given.rows {
                if let Value::Int(value) = wide.value(row)
                    && (value != 0 || execution.database.settings.sql_mode().stores_zero_ids())
                {
                    execution.database.catalog.advance_past(name, value)?;
                    filled.push(value);
                } else {
                    filled.extend(execution.draw(name, SequenceUse::AutoIncrement, 1)?);
                    drawn = true;
                }
            }
            if drawn {
                let filled = Arc::new(Column::new(DataType::BigInt, Data::I64(filled)));
                *values = convert(filled, definition.ty, Coercion::Assignment, &execution.context)?;
                any_drawn = true;
            }
        }
        Ok(any_drawn)
    }

    /// Applies ON UPDATE to those of the `new` rows that differ from the `old` ones, and counts the others.
    pub fn stamp(
        &self,
        old: &Batch,
        new: &mut Batch,
        assigned: &[usize],
        context: &EvalContext,
    ) -> Result<usize> {
        let is_same =
            |row| assigned.iter().all(|&at| old.columns[at].identical_at(row, &new.columns[at], row));
        let same: Vec<_> = (0..new.rows).map(is_same).collect();
        for (column, value) in self.stamps.iter().filter(|(column, _)| !assigned.contains(column)) {
            let (value, mut stamped) = (evaluate_constant(value, context)?, Column::empty(value.ty));
            for (row, &is_same) in same.iter().enumerate() {
                stamped.push(&if is_same { old.columns[*column].value(row) } else { value.clone() });
            }
            new.columns[*column] = Arc::new(stamped);
            *new = self.generate(new.clone(), context)?;
        }
        Ok(same.into_iter().filter(|is_same| *is_same).count())
    }

    /// Computes the generated columns from the others.
    pub fn generate(&self, mut rows: Batch, context: &EvalContext) -> Result<Batch> {
        for column in (0..self.fields.len()).filter(|&column| self.table.columns[column].is_generated()) {
            rows.columns[column] = evaluate(self.expression(column)?, &self.fields, &rows, context)?;
        }
        Ok(rows)
    }

    pub fn validate(&self, rows: &Batch, context: &EvalContext) -> Result<()> {
        self.hold_to(|options| !options.not_enforced, &|_| true, rows, context)
    }

    /// The same for rows of which only the `assigned` columns are new.
    pub fn validate_changed(&self, rows: &Batch, assigned: &[usize], context: &EvalContext) -> Result<()> {
        self.hold_to(|options| !options.not_enforced, &|column| assigned.contains(&column), rows, context)
    }

    /// The same for rows that the table already had, which its NOT VALID checks let be. The `converted` columns are new.
    pub fn validate_stored(&self, rows: &Batch, converted: &[usize], context: &EvalContext) -> Result<()> {
        self.hold_to(
            ConstraintOptions::holds_for_stored_rows,
            &|column| converted.contains(&column),
            rows,
            context,
        )
    }

    /// A table's check is about rows, and a domain's about values. So one of those that is NOT VALID holds for just
    /// the columns that are new.
    fn hold_to(
        &self,
        applies: fn(ConstraintOptions) -> bool,
        is_new: &dyn Fn(usize) -> bool,
        rows: &Batch,
        context: &EvalContext,
    ) -> Result<()> {
        let reads_new_value = |violation: &Expr| {
            let read = violation.columns();
            self.fields.iter().enumerate().any(|(column, field)| is_new(column) && read.contains(&field))
        };
        let holds = |check: &Check, violation: &Expr| match check.domain {
            Some(_) if check.options.not_valid => reads_new_value(violation),
            _ => applies(check.options),
        };
        for guard in &self.element_guards {
            evaluate(guard, &self.fields, rows, context)?;
        }
        for key in &self.table.computed_keys {
            key.formula
                .as_ref()
                .map(|formula| formula.keys(&rows.select(&key.columns), context))
                .transpose()?;
        }
        let name = self.table.short_name();
        let null_in = |column: &str| {
            Error::not_null_violation(format!(
                "null value in column \"{column}\" of relation \"{name}\" violates not-null constraint"
            ))
        };
        let failing = |error: Error, row: usize| {
            Err(error.with_detail(format!("Failing row contains ({}).", texts(rows, row).join(", "))))
        };
        for (column, values) in
            self.table.columns.iter().zip(&rows.columns).filter(|(column, _)| column.not_null)
        {
            if let Some(row) = first_null(values) {
                return failing(null_in(&column.name), row);
            }
        }
        let checks = self.table.checks.iter().zip(&self.violations);
        for (check, violation) in checks.filter(|(check, violation)| holds(check, violation)) {
            if let Some(&row) =
                select_rows(std::slice::from_ref(violation), &self.fields, rows, context)?.first()
            {
                let message =
                    format!("new row for relation \"{name}\" violates check constraint \"{}\"", check.name);
                let of_domain = check.domain.as_ref().map(|(domain, name)| domain_violation(domain, name));
                let error = of_domain.or_else(|| check.not_null_column().map(|column| null_in(&column)));
                return failing(error.unwrap_or_else(|| Error::check_violation(message)), row as usize);
            }
        }
        Ok(())
    }
}

pub fn first_null(values: &Column) -> Option<usize> {
    values.nulls.as_ref()?.iter().position(|&null| null)
}

/// A row's values as an error shows them: cut short if they are long.
pub fn texts(rows: &Batch, row: usize) -> Vec<String> {
    const SHOWN: usize = 64;
    let text = |column: &Arc<Column>| {
        let text = if column.is_null(row) { "null".into() } else { column.value(row).to_text(column.ty) };
        text.char_indices().nth(SHOWN).map(|(end, _)| format!("{}...", &text[..end])).unwrap_or(text)
    };
    rows.columns.iter().map(text).collect()
}
