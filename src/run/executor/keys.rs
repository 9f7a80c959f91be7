//! Checks that rows whose hashes agree really have equal keys.

use crate::base::column::{Column, Data, Strings, same_bytes};
use hashbrown::HashMap;
use std::cell::RefCell;
use std::sync::Arc;

/// Whether the low half of a key's hash already tells it from every other value: true of one 32-bit
/// integer, which the hash only multiplies by an odd number.
pub fn hash_is_exact(keys: &[Arc<Column>]) -> bool {
    match keys {
        [] => true,
        [key] => matches!(key.data, Data::I32(_) | Data::Bool(_)),
        _ => false,
    }
}

/// For each pair of a left and a right row, whether their keys are not distinct.
pub fn equal_keys(
    left: &[Arc<Column>],
    left_rows: &[u32],
    right: &[Arc<Column>],
    right_rows: &[u32],
) -> Vec<bool> {
    #[inline(never)]
    fn compare(equal: &mut [bool], left: &[u32], right: &[u32], same: impl Fn(usize, usize) -> bool) {
        for ((equal, &left), &right) in equal.iter_mut().zip(left).zip(right) {
            *equal &= same(left as usize, right as usize);
        }
    }
    let mut equal = vec![true; left_rows.len()];
    for (left, right) in left.iter().zip(right) {
        let (equal, no_nulls) = (equal.as_mut_slice(), left.nulls.is_none() && right.nulls.is_none());
        match (&left.data, &right.data) {
            (Data::I32(a), Data::I32(b)) if no_nulls => {
                compare(equal, left_rows, right_rows, |i, j| a[i] == b[j])
            }
            (Data::I64(a), Data::I64(b)) if no_nulls => {
                compare(equal, left_rows, right_rows, |i, j| a[i] == b[j])
            }
            (Data::Text(Strings::Coded(a)), Data::Text(Strings::Coded(b)))
                if no_nulls && a.shares_dictionary(b) =>
            {
                let (a, b) = (a.codes(), b.codes());
                compare(equal, left_rows, right_rows, |i, j| a[i] == b[j] || left.same_at(i, right, j));
            }
            (Data::Text(Strings::Plain(a)), Data::Text(Strings::Plain(b))) if a.has_long() => {
                // Two long texts are compared once, however many rows repeat them.
                let known = RefCell::new(HashMap::new());
                compare(equal, left_rows, right_rows, |i, j| match a.shared(i).zip(b.shared(j)) {
                    Some((a, b)) if !left.is_null(i) && !right.is_null(j) => {
                        let mut known = known.borrow_mut();
                        *known.entry((a.as_ptr(), b.as_ptr())).or_insert_with(|| left.same_at(i, right, j))
                    }
                    _ => left.same_at(i, right, j),
                });
            }
            (Data::Decimal(a), Data::Decimal(b)) if no_nulls => {
                compare(equal, left_rows, right_rows, |i, j| a[i] == b[j])
            }
            (Data::Text(a), Data::Text(b)) if no_nulls && !left.ty.has_several_spellings() => {
                compare(equal, left_rows, right_rows, |i, j| same_bytes(a.get_bytes(i), b.get_bytes(j)));
            }
            _ => compare(equal, left_rows, right_rows, |i, j| left.same_at(i, right, j)),
        }
    }
    equal
}
