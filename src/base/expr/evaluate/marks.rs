//! Tests of a whole column in loops that compile to SIMD. Each marks the rows for which it has the wanted outcome.

use super::predicate::matching;
use crate::base::column::selection::first_rows;
use crate::base::column::{Column, Data, SmallIntegers};
use crate::base::expr::{CompareOperator, Function};
use crate::base::types::{CommonScale, SmallDecimal};
use std::sync::Arc;

/// For a longer list, a search beats a pass for each item.
const MAX_LIST_PASSES: usize = 8;
const MAX_FLAGS: u32 = 1 << 17;

/// `None` if there is no such loop for this test and these operands.
pub(super) fn marks(function: &Function, operands: &[Arc<Column>], wanted: bool) -> Option<Vec<bool>> {
    match (function, operands) {
        (Function::Compare(comparison), [left, right]) if left.len() == 1 && right.len() > 1 => {
            marks(&Function::Compare(comparison.flipped()), &[right.clone(), left.clone()], wanted)
        }
        (_, [first, ..]) if first.len() <= 1 => None,
        (Function::IsNull, [value]) => Some(match &value.nulls {
            Some(nulls) => nulls.iter().map(|&null| null == wanted).collect(),
            None => vec![!wanted; value.len()],
        }),
        (Function::Not, [value]) if let Data::Bool(values) = &value.data => {
            Some(without_nulls(values.iter().map(|&value| value != wanted).collect(), value))
        }
        (Function::Compare(_) | Function::InList | Function::Like { .. }, [text, constants @ ..])
            if constants.iter().all(|constant| constant.len() == 1)
                && let Some((coded, words)) = text.fewer_words() =>
        {
            let mut by_word = vec![false; words.len()];
            let operands = [&[Arc::new(words)], constants].concat();
            let passing = matching(function, &operands, first_rows(by_word.len()), wanted).ok()?;
            passing.into_iter().for_each(|word| by_word[word as usize] = true);
            Some(without_nulls(coded.spread(&by_word), text))
        }
        (Function::Compare(comparison), [left, right]) => {
            compare(if wanted { *comparison } else { comparison.negated() }, left, right)
        }
        (Function::InList, [needle, list @ ..]) if list.len() <= MAX_LIST_PASSES => {
            let comparison = if wanted { CompareOperator::Equal } else { CompareOperator::NotEqual };
            combined(list.iter().map(|item| compare(comparison, needle, item)), wanted)
        }
        (Function::InList, [needle, list @ ..])
            if matches!(needle.data, Data::I32(_) | Data::I64(_))
                && list.iter().all(|item| item.len() == 1 && !item.is_null(0)) =>
        {
            let mut items = Column::empty(needle.ty);
            list.iter().for_each(|item| items.append(item));
            among_integers(needle, &items, wanted)
        }
        _ => None,
    }
}

/// For integers, none of them NULL, that lie close enough together to have a flag for each value between them.
pub(super) fn among_integers(needle: &Column, items: &Column, wanted: bool) -> Option<Vec<bool>> {
    if !matches!(needle.data, Data::I32(_) | Data::I64(_)) {
        return None;
    }
    let items = SmallIntegers::of(items)?;
    let span = items.span().filter(|span| span.count <= MAX_FLAGS)?;
    let mut flags = vec![!wanted; span.count as usize + 1];
    items.places_in(span).into_iter().for_each(|place| flags[place as usize] = wanted);
    let places = SmallIntegers::of(needle)?.places_in(span);
    Some(without_nulls(places.into_iter().map(|place| flags[place as usize]).collect(), needle))
}

/// The rows that `any` of the `parts` marks, or else those that all do.
pub(super) fn combined(mut parts: impl Iterator<Item = Option<Vec<bool>>>, any: bool) -> Option<Vec<bool>> {
    let mut marks = parts.next()??;
    for part in parts {
        combine(&mut marks, &part?, any);
    }
    Some(marks)
}

#[inline(never)]
pub(super) fn combine(marks: &mut [bool], others: &[bool], any: bool) {
    let pairs = marks.iter_mut().zip(others);
    if any {
        pairs.for_each(|(mark, other)| *mark |= other);
    } else {
        pairs.for_each(|(mark, other)| *mark &= other);
    }
}

fn without_nulls(mut marks: Vec<bool>, column: &Column) -> Vec<bool> {
    match column.nulls.as_deref() {
        None | Some([false]) => {}
        Some([true]) => marks.fill(false),
        Some(nulls) => marks.iter_mut().zip(nulls).for_each(|(mark, null)| *mark &= !null),
    }
    marks
}

fn compare(comparison: CompareOperator, left: &Column, right: &Column) -> Option<Vec<bool>> {
    let marks = match (&left.data, &right.data) {
        (Data::I32(left), Data::I32(right)) => compare_words(comparison, left, right, |value| value),
        (Data::I64(left), Data::I64(right)) => compare_words(comparison, left, right, |value| value),
        (Data::Decimal(values), Data::Decimal(others)) => {
            let scale = CommonScale::of(values, left.nulls.as_deref())?.scale;
            match others[..] {
                [constant] => {
                    let rescaled = constant.rescaled(scale).filter(|rescaled| *rescaled == constant)?;
                    compare_words(comparison, values, &[rescaled], SmallDecimal::word)
                }
                _ if CommonScale::of(others, right.nulls.as_deref())?.scale != scale => return None,
                _ => compare_words(comparison, values, others, SmallDecimal::word),
            }
        }
        _ => return None,
    };
    Some(without_nulls(without_nulls(marks, left), right))
}

/// Each of the six comparisons is one of three, or its negation.
fn compare_words<T: Copy, W: Ord>(
    comparison: CompareOperator,
    left: &[T],
    right: &[T],
    word: impl Fn(T) -> W,
) -> Vec<bool> {
    use CompareOperator::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    let negated = matches!(comparison, NotEqual | GreaterOrEqual | LessOrEqual);
    match comparison {
        Equal | NotEqual => test_pairs(left, right, |left, right| (word(left) == word(right)) != negated),
        Less | GreaterOrEqual => test_pairs(left, right, |left, right| (word(left) < word(right)) != negated),
        Greater | LessOrEqual => test_pairs(left, right, |left, right| (word(left) > word(right)) != negated),
    }
}

#[inline(never)]
fn test_pairs<T: Copy>(left: &[T], right: &[T], test: impl Fn(T, T) -> bool) -> Vec<bool> {
    match *right {
        [constant] => left.iter().map(|&value| test(value, constant)).collect(),
        _ => left.iter().zip(right).map(|(&left, &right)| test(left, right)).collect(),
    }
}
