//! Typed loops for comparisons, IN, LIKE and the tests for NULL.

use super::like::Pattern;
use super::marks::{self, marks};
use super::select::ROWS_PER_LISTED_ROW;
use super::{booleans, result_length, row_mask};
use crate::base::column::selection::{first_rows, keep, keep_marked, marked_rows, without};
use crate::base::column::{Column, Data, StringList, Strings, hash_rows, order_of_bytes, same_bytes};
use crate::base::error::{Error, Result};
use crate::base::expr::{CompareOperator, Function};
use crate::base::types::{SmallDecimal, Value, compare_floats};
use std::cmp::Ordering;
use std::sync::Arc;

/// Up to this many items, going through a list beats sorting it.
const SHORT_LIST: usize = 8;

pub(super) fn is_test(function: &Function) -> bool {
    use Function::{Compare, InList, IsNull, Like, NotDistinct};
    matches!(function, Compare(_) | InList | IsNull | Like { .. } | NotDistinct)
}

pub(super) fn truth_values(function: &Function, operands: &[Arc<Column>]) -> Result<Column> {
    let length = result_length(operands);
    let mark = |wanted: bool| match marks(function, operands, wanted) {
        Some(marks) => Ok::<_, Error>(marks),
        None => {
            let (rows, mut marks) =
                (matching(function, operands, first_rows(length), wanted)?, vec![false; length]);
            rows.into_iter().for_each(|row| marks[row as usize] = true);
            Ok(marks)
        }
    };
    let values = mark(true)?;
    if operands.iter().all(|operand| operand.nulls.is_none()) {
        return Ok(booleans(values, None));
    }
    let nulls = values.iter().zip(mark(false)?).map(|(is_true, is_false)| !is_true && !is_false).collect();
    Ok(booleans(values, Some(nulls)))
}

/// The `rows` for which `function` of `operands` is `wanted`.
pub(super) fn matching(
    function: &Function,
    operands: &[Arc<Column>],
    rows: Vec<u32>,
    wanted: bool,
) -> Result<Vec<u32>> {
    Ok(match (function, operands) {
        (Function::Compare(comparison), [left, right]) => {
            compare(if wanted { *comparison } else { comparison.negated() }, left, right, rows)
        }
        (Function::InList, [needle, list @ ..]) => in_list(needle, list, rows, wanted),
        (Function::Like { case_insensitive }, [text, pattern]) => {
            like(text, pattern, *case_insensitive, rows, wanted)?
        }
        (Function::IsNull, [value]) => {
            let mask = row_mask(value);
            keep(rows, |row| value.is_null(row & mask) == wanted)
        }
        (Function::NotDistinct, [left, right]) => {
            let masks = (row_mask(left), row_mask(right));
            keep(rows, |row| left.same_at(row & masks.0, right, row & masks.1) == wanted)
        }
        (Function::Not, [value]) if let Data::Bool(values) = &value.data => {
            let mask = row_mask(value);
            keep(not_null(value, rows), |row| values[row & mask] != wanted)
        }
        _ => return Err(Error::internal(format_args!("{function:?} has the wrong arguments"))),
    })
}

fn not_null(column: &Column, rows: Vec<u32>) -> Vec<u32> {
    match column.nulls.as_deref() {
        None | Some([false]) => rows,
        Some([true]) => Vec::new(),
        Some(nulls) => keep(rows, |row| !nulls[row]),
    }
}

fn compare(comparison: CompareOperator, left: &Column, right: &Column, rows: Vec<u32>) -> Vec<u32> {
    if left.len() == 1 && right.len() > 1 {
        return compare(comparison.flipped(), right, left, rows);
    }
    let rows = not_null(right, not_null(left, rows));
    let (masks, accepted) = ((row_mask(left), row_mask(right)), Accepted::by(comparison));
    match (&left.data, &right.data) {
        (Data::I32(left), Data::I32(right)) if left.len() > 1 => {
            compare_fixed(left, right, rows, accepted, |a, b| a.cmp(&b))
        }
        (Data::I64(left), Data::I64(right)) if left.len() > 1 => {
            compare_fixed(left, right, rows, accepted, |a, b| a.cmp(&b))
        }
        (Data::F64(left), Data::F64(right)) if left.len() > 1 => {
            compare_fixed(left, right, rows, accepted, compare_floats)
        }
        (Data::Decimal(left), Data::Decimal(right)) if left.len() > 1 => {
            let constant = at_scale_of(right, left[0]);
            compare_fixed(
                left,
                constant.as_ref().map_or(right, std::slice::from_ref),
                rows,
                accepted,
                |a, b| a.cmp(&b),
            )
        }
        (Data::Text(texts), Data::Text(others))
            if matches!(comparison, CompareOperator::Equal | CompareOperator::NotEqual)
                && !left.ty.has_several_spellings() =>
        {
            let wanted = comparison == CompareOperator::Equal;
            keep(rows, |row| {
                same_bytes(texts.get_bytes(row & masks.0), others.get_bytes(row & masks.1)) == wanted
            })
        }
        (Data::Text(texts), Data::Text(others)) if left.ty.sorts_by_bytes() => keep(rows, |row| {
            accepted.has(order_of_bytes(texts.get_bytes(row & masks.0), others.get_bytes(row & masks.1)))
        }),
        _ => keep(rows, |row| accepted.has(left.compare_values(row & masks.0, right, row & masks.1))),
    }
}

/// The orderings that a comparison accepts, as bits, so that one loop serves all six.
#[derive(Clone, Copy)]
struct Accepted(u32);

impl Accepted {
    fn by(comparison: CompareOperator) -> Self {
        let orderings = [Ordering::Greater, Ordering::Equal, Ordering::Less];
        Self(
            orderings
                .into_iter()
                .fold(0, |bits, ordering| bits << 1 | u32::from(comparison.accepts(ordering))),
        )
    }

    #[inline(always)]
    fn has(self, ordering: Ordering) -> bool {
        self.0 >> (ordering as i32 + 1) & 1 == 1
    }
}

fn compare_fixed<T: Copy>(
    left: &[T],
    right: &[T],
    rows: Vec<u32>,
    accepted: Accepted,
    order: impl Fn(T, T) -> Ordering,
) -> Vec<u32> {
    match *right {
        [constant] => keep(rows, |row| accepted.has(order(left[row], constant))),
        _ => keep(rows, |row| accepted.has(order(left[row], right[row]))),
    }
}

/// A constant in the scale of `model`, since decimals of one scale compare as integers.
fn at_scale_of(constant: &[SmallDecimal], model: SmallDecimal) -> Option<SmallDecimal> {
    let [constant] = constant else { return None };
    constant.rescaled(model.scale()).filter(|rescaled| rescaled == constant)
}

fn in_list(needle: &Column, list: &[Arc<Column>], rows: Vec<u32>, wanted: bool) -> Vec<u32> {
    let (constants, varying): (Vec<_>, Vec<_>) = list.iter().partition(|item| item.len() == 1);
    let mut items = Column::empty(needle.ty);
    constants.iter().filter(|item| !item.is_null(0)).for_each(|item| items.append(item));
    let rows = not_null(needle, rows);
    if !wanted {
        // Against a NULL, nothing is known to be absent.
        let rows =
            if items.len() < constants.len() { Vec::new() } else { among(needle, &items, rows, false) };
        return varying
            .iter()
            .fold(rows, |rows, item| compare(CompareOperator::NotEqual, needle, item, rows));
    }
    if varying.is_empty() {
        return among(needle, &items, rows, true);
    }
    let missing = varying.iter().fold(among(needle, &items, rows.clone(), false), |open, item| {
        without(&open, &compare(CompareOperator::Equal, needle, item, open.clone()))
    });
    without(&rows, &missing)
}

/// The rows of `needle` for which being in `list` is `wanted`.
pub(super) fn in_literals(needle: &Arc<Column>, list: &[&Value], wanted: bool) -> Vec<u32> {
    let items = Arc::new(Column::from_values(needle.ty, list.iter().copied().filter(|item| !item.is_null())));
    if !wanted && items.len() < list.len() {
        return Vec::new();
    }
    if let Some(marks) = marks::among_integers(needle, &items, wanted) {
        return marked_rows(&marks);
    }
    let mut by_hash: Vec<_> =
        hash_rows(std::slice::from_ref(&items), items.len()).into_iter().zip(0_u32..).collect();
    by_hash.sort_unstable();
    let hashes = hash_rows(std::slice::from_ref(needle), needle.len());
    keep(not_null(needle, first_rows(needle.len())), |row| {
        let from = by_hash.partition_point(|&(hash, _)| hash < hashes[row]);
        let mut alike = by_hash[from..].iter().take_while(|&&(hash, _)| hash == hashes[row]);
        alike.any(|&(_, item)| items.same_at(item as usize, needle, row)) == wanted
    })
}

/// Neither `items` nor the `rows` of `needle` hold a NULL.
fn among(needle: &Column, items: &Column, rows: Vec<u32>, wanted: bool) -> Vec<u32> {
    let mask = row_mask(needle);
    match (&needle.data, &items.data) {
        (Data::I32(values), Data::I32(items)) => {
            found_by_bisection(|row| values[row & mask], items, rows, wanted)
        }
        (Data::I64(values), Data::I64(items)) => {
            found_by_bisection(|row| values[row & mask], items, rows, wanted)
        }
        (Data::Text(texts), Data::Text(items))
            if items.len() <= SHORT_LIST && !needle.ty.has_several_spellings() =>
        {
            let items: Vec<&[u8]> = items.iter().map(str::as_bytes).collect();
            keep(rows, |row| {
                let text = texts.get_bytes(row & mask);
                items.iter().any(|item| same_bytes(text, item)) == wanted
            })
        }
        _ => {
            let mut order: Vec<usize> = (0..items.len()).collect();
            order.sort_unstable_by(|&left, &right| items.compare_values(left, items, right));
            keep(rows, |row| {
                order.binary_search_by(|&item| items.compare_values(item, needle, row & mask)).is_ok()
                    == wanted
            })
        }
    }
}

fn found_by_bisection<T: Copy + Ord>(
    value: impl Fn(usize) -> T,
    items: &[T],
    rows: Vec<u32>,
    wanted: bool,
) -> Vec<u32> {
    let mut items = items.to_vec();
    items.sort_unstable();
    keep(rows, |row| items.binary_search(&value(row)).is_ok() == wanted)
}

fn like(text: &Column, pattern: &Column, fold_case: bool, rows: Vec<u32>, wanted: bool) -> Result<Vec<u32>> {
    let (Data::Text(texts), Data::Text(patterns)) = (&text.data, &pattern.data) else {
        return Err(Error::internal("LIKE needs text"));
    };
    let (rows, mask) = (not_null(pattern, not_null(text, rows)), row_mask(text));
    let collation = text.ty.collation();
    if patterns.len() == 1 && !rows.is_empty() {
        let pattern = Pattern::new(patterns.get(0), fold_case, collation)?;
        if let Strings::Plain(list) = texts
            && list.len() > 1
            && rows.len() * ROWS_PER_LISTED_ROW >= list.len()
        {
            if pattern.is_exact() {
                return Ok(like_in_bulk(list, &pattern, rows, wanted));
            }
            if collation.is_none() && list.is_short_ascii() {
                return Ok(like_in_bulk(&list.changed(str::make_ascii_lowercase), &pattern, rows, wanted));
            }
        }
        return Ok(keep(rows, |row| pattern.matches(texts.get(row & mask)) == wanted));
    }
    let mut kept = Vec::new();
    for row in rows {
        if Pattern::new(patterns.get(row as usize), fold_case, collation)?
            .matches(texts.get(row as usize & mask))
            == wanted
        {
            kept.push(row);
        }
    }
    Ok(kept)
}

#[inline(never)]
fn like_in_bulk(folded: &StringList, pattern: &Pattern, rows: Vec<u32>, wanted: bool) -> Vec<u32> {
    let candidates = match pattern.needle() {
        Some(needle) => keep_marked(rows.clone(), &folded.may_contain(needle)),
        None => rows.clone(),
    };
    let found = keep(candidates, |row| pattern.matches_folded(folded.get_bytes(row)));
    if wanted { found } else { without(&rows, &found) }
}
