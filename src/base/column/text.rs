//! Rows to and from text, without a [`Value`] on the heap for the common types.

use super::{Column, Data};
use crate::base::error::Result;
use crate::base::types::{DataType, SmallDecimal, Value, append, input};

impl Column {
    /// Appends `text`, read as [`Value::parse`] does. On an error the column stays as it was.
    pub fn push_text(&mut self, text: &str) -> Result<()> {
        match (&mut self.data, self.ty) {
            (Data::Text(strings), ty) if ty.is_text() => strings.push(input::fit_text(text, ty, false)?),
            (Data::Decimal(values), DataType::Decimal(limits))
                if let Some(value) = SmallDecimal::parse(text)
                    .and_then(|value| limits.map_or(Some(value), |limits| value.constrained(limits))) =>
            {
                values.push(value);
            }
            _ => return Value::parse(text, self.ty).map(|value| self.push(&value)),
        }
        if let Some(nulls) = &mut self.nulls {
            nulls.push(false);
        }
        Ok(())
    }

    /// Appends a row's value to `out`, as [`Value::to_text`] gives it.
    pub fn write_text(&self, row: usize, out: &mut String) {
        match &self.data {
            Data::Text(strings) if !self.is_null(row) && self.ty.padded_length().is_none() => {
                out.push_str(strings.get(row));
            }
            Data::I32(values) if !self.is_null(row) && self.ty.is_integer() => {
                out.push_str(itoa::Buffer::new().format(i64::from(values[row])));
            }
            Data::I64(values) if !self.is_null(row) && self.ty.is_integer() => {
                out.push_str(itoa::Buffer::new().format(values[row]));
            }
            Data::Decimal(values) if !self.is_null(row) => append(out, values[row]),
            _ => self.value(row).write_text(self.ty, out),
        }
    }
}
