//! Runs a built-in function over columns, and shows it one row's arguments at a time.

use super::{Builtin, Kernel};
use crate::base::column::{Column, Data, Strings};
use crate::base::error::Result;
use crate::base::expr::EvalContext;
use crate::base::expr::evaluate::{merged_nulls, result_length, row_mask};
use crate::base::expr::random::Stream;
use crate::base::types::array::OpenArray;
use crate::base::types::{DataType, Interval, Value, array, calendar};
use bigdecimal::BigDecimal;
use chrono::NaiveDate;
use std::rc::Rc;
use std::sync::Arc;

/// How much a result's text may grow between two looks at the memory limit.
const UNCHECKED_TEXT_BYTES: u64 = 1 << 14;

/// A row can take milliseconds, so a batch does not wait for its end to hear of a cancel.
const ROWS_BETWEEN_CHECKS: usize = 64;

/// Typing has cast each argument to its parameter's type, so an accessor's fallback is never used.
pub(super) struct Row<'a> {
    /// Each column with its [`row_mask`].
    arguments: Vec<(&'a Column, usize)>,
    index: usize,
    /// The result's type.
    pub ty: DataType,
    pub context: &'a EvalContext,
}

impl Builtin {
    pub(in crate::base::expr) fn run(
        &self,
        arguments: &[Arc<Column>],
        ty: DataType,
        context: &EvalContext,
    ) -> Result<Column> {
        let rows = result_length(arguments);
        let nulls = self.strict.then(|| merged_nulls(arguments.iter().map(Arc::as_ref), rows)).flatten();
        if let Some(data) = self.in_bulk.filter(|_| self.strict).and_then(|kernel| kernel(arguments, ty)) {
            return Ok(Column { ty, data, nulls });
        }
        let mut checked_bytes = 0;
        let mut check_growth = |texts: &Strings| {
            if texts.text_bytes() < checked_bytes + UNCHECKED_TEXT_BYTES {
                return Ok(());
            }
            checked_bytes = texts.text_bytes();
            context.ensure_text_fits(checked_bytes)
        };
        let skipped = |index: usize| nulls.as_ref().is_some_and(|nulls| nulls[index]);
        let arguments = arguments.iter().map(|column| (&**column, row_mask(column))).collect();
        let mut row = Row { arguments, index: 0, ty, context };
        match self.kernel {
            Kernel::Value(code) => {
                let mut result = Column::empty(ty);
                for index in 0..rows {
                    row.move_to(index, self.variadic)?;
                    result.push(&if skipped(index) { Value::Null } else { code(&row)? });
                    if let Data::Text(texts) = &result.data {
                        check_growth(texts)?;
                    }
                }
                Ok(result)
            }
            Kernel::Text(code) => {
                let mut texts = Strings::with_capacity(rows, 0);
                for index in 0..rows {
                    row.move_to(index, self.variadic)?;
                    texts.push_with(|out| if skipped(index) { Ok(()) } else { code(&row, out) })?;
                    check_growth(&texts)?;
                }
                Ok(Column { ty, data: Data::Text(texts), nulls })
            }
        }
    }
}

impl<'a> Row<'a> {
    /// A function that `gathers` its arguments may be given one long text many times.
    #[inline]
    fn move_to(&mut self, index: usize, gathers: bool) -> Result<()> {
        self.index = index;
        if index % ROWS_BETWEEN_CHECKS == ROWS_BETWEEN_CHECKS - 1 {
            self.context.runtime.check_without_pausing()?;
        }
        if gathers {
            let lengths = (0..self.count()).filter_map(|at| self.long_text(at)).map(|text| text.len() as u64);
            if let bytes @ UNCHECKED_TEXT_BYTES.. = lengths.sum() {
                self.context.ensure_text_fits(bytes)?;
            }
        }
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.arguments.len()
    }

    /// An argument's column, and this row's place in it.
    #[inline(always)]
    pub fn cell(&self, argument: usize) -> (&'a Column, usize) {
        let (column, mask) = self.arguments[argument];
        (column, self.index & mask)
    }

    pub fn type_of(&self, argument: usize) -> DataType {
        self.arguments[argument].0.ty
    }

    pub fn is_null(&self, argument: usize) -> bool {
        let (column, at) = self.cell(argument);
        column.is_null(at)
    }

    pub fn value(&self, argument: usize) -> Value {
        let (column, at) = self.cell(argument);
        column.value(at)
    }

    /// An argument of any type, as PostgreSQL's output function prints it.
    pub fn print(&self, argument: usize, out: &mut String) {
        let (column, at) = self.cell(argument);
        match &column.data {
            Data::Bool(values) => out.push(if values[at] { 't' } else { 'f' }),
            _ => column.write_text(at, out),
        }
    }

    /// An integer, or the number that holds a date, a time or a timestamp.
    #[inline]
    pub fn int(&self, argument: usize) -> i64 {
        let (column, at) = self.cell(argument);
        match &column.data {
            Data::I32(values) => values[at].into(),
            Data::I64(values) => values[at],
            _ => 0,
        }
    }

    pub fn int_or(&self, argument: usize, default: i64) -> i64 {
        if argument < self.count() { self.int(argument) } else { default }
    }

    #[inline]
    pub fn float(&self, argument: usize) -> f64 {
        let (column, at) = self.cell(argument);
        if let Data::F64(values) = &column.data { values[at] } else { 0.0 }
    }

    #[inline]
    pub fn text(&self, argument: usize) -> &'a str {
        let (column, at) = self.cell(argument);
        if let Data::Text(texts) = &column.data { texts.get(at) } else { "" }
    }

    pub fn text_or(&self, argument: usize, default: &'a str) -> &'a str {
        if argument < self.count() { self.text(argument) } else { default }
    }

    pub fn decimal(&self, argument: usize) -> BigDecimal {
        if let Value::Decimal(number) = self.value(argument) { number } else { BigDecimal::default() }
    }

    /// The calendar day of a timestamp.
    pub fn date(&self, argument: usize) -> Result<NaiveDate> {
        calendar::civil(calendar::date_of(self.int(argument)))
    }

    pub fn interval(&self, argument: usize) -> Interval {
        if let Value::Interval(interval) = self.value(argument) { interval } else { Interval::default() }
    }

    /// The elements of an array, of which a NULL has none.
    pub fn elements(&self, argument: usize) -> Result<Vec<Value>> {
        Ok(self.open_array(argument)?.elements.clone())
    }

    /// The same without a copy. A long array is parsed once, however many rows and batches look into it.
    pub fn open_array(&self, argument: usize) -> Result<Rc<OpenArray>> {
        let element = self.type_of(argument).element();
        if self.is_null(argument) || !matches!(self.type_of(argument), DataType::Array(_)) {
            return Ok(Rc::new(OpenArray::new(Vec::new(), element)));
        }
        let open = || {
            let text = self.text(argument);
            self.reserve("", text.len() as u64 / 2, array::BYTES_PER_ELEMENT)?;
            Ok(OpenArray::new(array::parse(text, element)?, element))
        };
        match self.long_text(argument) {
            Some(text) => {
                self.context.runtime.memo().recall(text, |known: &OpenArray| known.ty == element, open)
            }
            None => open().map(Rc::new),
        }
    }

    pub fn long_text(&self, argument: usize) -> Option<&'a Arc<str>> {
        let (column, at) = self.cell(argument);
        if let Data::Text(texts) = &column.data { texts.shared(at) } else { None }
    }

    /// The random values of a function that draws.
    pub fn stream(&self) -> Stream {
        Stream(self.int(self.count() - 1) as u64)
    }

    /// `number` as the result, if the result's integer type holds it.
    pub fn integer(&self, number: impl Into<i128>) -> Result<Value> {
        Value::integer(number.into(), self.ty)
    }

    /// `elements` as the result, which is an array.
    pub fn array(&self, elements: &[Value]) -> Result<Value> {
        Ok(Value::Text(array::to_text(elements, self.ty.element())))
    }

    /// Fails unless `out` has room for `copies` more stretches of `bytes` bytes.
    pub fn reserve(&self, out: &str, copies: u64, bytes: usize) -> Result<()> {
        self.context.ensure_text_fits(copies.saturating_mul(bytes as u64).saturating_add(out.len() as u64))
    }
}
