//! Ordering rows, as PostgreSQL does under the C locale unless their type has a collation.

use super::{Column, Data};
use crate::base::types::{WideDecimal, compare_floats, compare_texts};
use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SortOrder {
    pub descending: bool,
    pub nulls_first: bool,
}

/// As `cmp`, which in wasm goes a byte at a time.
#[inline(always)]
pub fn order_of_bytes(mut left: &[u8], mut right: &[u8]) -> Ordering {
    while let (Some((word, rest)), Some((other, other_rest))) =
        (left.split_first_chunk(), right.split_first_chunk())
    {
        let (word, other) = (u64::from_le_bytes(*word), u64::from_le_bytes(*other));
        if word != other {
            let first_difference = (word ^ other).trailing_zeros() / 8 * 8;
            return ((word >> first_difference) as u8).cmp(&((other >> first_difference) as u8));
        }
        (left, right) = (rest, other_rest);
    }
    left.cmp(right)
}

impl Column {
    /// Compares two values of one type, neither of them NULL.
    #[inline]
    pub fn compare_values(&self, row: usize, other: &Self, other_row: usize) -> Ordering {
        match (&self.data, &other.data) {
            (Data::Bool(left), Data::Bool(right)) => left[row].cmp(&right[other_row]),
            (Data::I32(left), Data::I32(right)) => left[row].cmp(&right[other_row]),
            (Data::I64(left), Data::I64(right)) => left[row].cmp(&right[other_row]),
            (Data::F64(left), Data::F64(right)) => compare_floats(left[row], right[other_row]),
            (Data::Decimal(left), Data::Decimal(right)) => left[row].cmp(&right[other_row]),
            (Data::Decimal(left), Data::WideDecimal(right)) => {
                WideDecimal::from(left[row]).compare(&right[other_row])
            }
            (Data::WideDecimal(left), Data::Decimal(right)) => left[row].compare(&right[other_row].into()),
            (Data::WideDecimal(left), Data::WideDecimal(right)) => left[row].compare(&right[other_row]),
            (Data::Text(left), Data::Text(right)) if !self.ty.sorts_by_bytes() => {
                compare_texts(left.get(row), right.get(other_row), self.ty)
            }
            (Data::Text(left), Data::Text(right)) => {
                order_of_bytes(left.get_bytes(row), right.get_bytes(other_row))
            }
            (Data::Interval(left), Data::Interval(right)) => left[row].span().cmp(&right[other_row].span()),
            (Data::Uuid(left), Data::Uuid(right)) => left[row].cmp(&right[other_row]),
            _ => {
                debug_assert!(false, "cannot compare {} with {}", self.ty, other.ty);
                Ordering::Less
            }
        }
    }

    /// Compares two rows, with NULL equal to NULL.
    #[inline]
    pub fn compare_rows(&self, row: usize, other: &Self, other_row: usize, order: SortOrder) -> Ordering {
        match (self.is_null(row), other.is_null(other_row)) {
            (false, false) if order.descending => self.compare_values(row, other, other_row).reverse(),
            (false, false) => self.compare_values(row, other, other_row),
            (left, right) if order.nulls_first => right.cmp(&left),
            (left, right) => left.cmp(&right),
        }
    }

    /// `IS NOT DISTINCT FROM`, for two rows.
    #[inline]
    pub fn same_at(&self, row: usize, other: &Self, other_row: usize) -> bool {
        self.compare_rows(row, other, other_row, SortOrder::default()).is_eq()
    }

    /// Whether nothing can tell the two values apart. `'1 mon'` equals `'30 days'`, but is not identical to it.
    pub fn identical_at(&self, row: usize, other: &Self, other_row: usize) -> bool {
        if self.is_null(row) || other.is_null(other_row) {
            return self.is_null(row) == other.is_null(other_row);
        }
        match (&self.data, &other.data) {
            (Data::Text(left), Data::Text(right)) => left.get_bytes(row) == right.get_bytes(other_row),
            (Data::F64(left), Data::F64(right)) => {
                let (left, right) = (left[row], right[other_row]);
                left.to_bits() == right.to_bits() || left.is_nan() && right.is_nan()
            }
            (Data::Decimal(left), Data::Decimal(right)) => {
                let (left, right) = (left[row], right[other_row]);
                (left.units(), left.scale()) == (right.units(), right.scale())
            }
            (Data::Decimal(_) | Data::WideDecimal(_) | Data::Interval(_), _) => {
                self.value(row).to_text(self.ty) == other.value(other_row).to_text(other.ty)
            }
            _ => self.same_at(row, other, other_row),
        }
    }
}
