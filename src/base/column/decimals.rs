//! Decimal columns of either form, read and built as [`ShortNumeric`]s, so that a loop over them allocates nothing.

use super::{Column, Data};
use crate::base::types::{ShortNumeric, WideDecimal};

impl Column {
    /// `None` if it is no decimal, or has more than 38 digits.
    #[inline(always)]
    pub fn short_decimal(&self, row: usize) -> Option<ShortNumeric> {
        match &self.data {
            Data::Decimal(values) => Some(values[row].into()),
            Data::WideDecimal(values) => values[row].short(),
            _ => None,
        }
    }
}

impl Data {
    /// The `value` of each row but the NULLs, in one word each if all fit. `None` if a row has none.
    #[inline(never)]
    pub fn of_decimals(
        rows: usize,
        nulls: Option<&[bool]>,
        value: &dyn Fn(usize) -> Option<ShortNumeric>,
    ) -> Option<Self> {
        let (mut small, mut wide) = (Vec::with_capacity(rows), Vec::new());
        for row in 0..rows {
            let value = if nulls.is_some_and(|nulls| nulls[row]) { ShortNumeric::ZERO } else { value(row)? };
            if wide.is_empty() {
                if let Some(value) = value.to_small() {
                    small.push(value);
                    continue;
                }
                wide.reserve_exact(rows);
                wide.extend(small.drain(..).map(WideDecimal::from));
            }
            wide.push(value.into());
        }
        Some(if wide.is_empty() { Self::Decimal(small) } else { Self::WideDecimal(wide) })
    }
}
