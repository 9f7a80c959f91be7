//! `min` and `max`, for a column of any kind.

use super::{Accumulator, for_each};
use crate::base::column::{Column, Data, NO_ROW, order_of_bytes};
use crate::base::error::Result;
use crate::base::types::{CommonScale, DataType, SmallDecimal, compare_floats};
use std::cmp::Ordering;
use std::sync::Arc;

pub struct Extreme {
    wanted: Ordering,
    /// Each value that was some group's best at the end of a batch.
    candidates: Column,
    /// Each group's row of `candidates`.
    best: Vec<u32>,
}

impl Extreme {
    pub fn new(wanted: Ordering, ty: DataType) -> Self {
        Self { wanted, candidates: Column::empty(ty), best: Vec::new() }
    }
}

impl Accumulator for Extreme {
    fn update(&mut self, groups: &[u32], group_count: usize, arguments: &[Arc<Column>]) -> Result<()> {
        self.best.resize(group_count, NO_ROW);
        if group_count == 1
            && let Some(row) = best_row(&arguments[0], self.wanted)
        {
            return self.update(&[0], 1, &[Arc::new(arguments[0].take(&[row as u32]))]);
        }
        let (column, start) = (&*arguments[0], self.candidates.len());
        // For the length of this call, the whole batch stands among the candidates.
        self.candidates.append(column);
        let (contest, all) =
            (Contest { best: &mut self.best, groups, column, start, wanted: self.wanted }, &self.candidates);
        let improved = match &all.data {
            Data::I32(values) => contest.run(|row, best| values[row].cmp(&values[best])),
            Data::I64(values) => contest.run(|row, best| values[row].cmp(&values[best])),
            Data::F64(values) => contest.run(|row, best| compare_floats(values[row], values[best])),
            Data::Decimal(values) => contest.run(|row, best| values[row].cmp(&values[best])),
            Data::Text(texts) if all.ty.sorts_by_bytes() => {
                contest.run(|row, best| order_of_bytes(texts.get_bytes(row), texts.get_bytes(best)))
            }
            _ => contest.run(|row, best| all.compare_values(row, all, best)),
        };
        let places = improved.iter().zip(start as u32..);
        let winners: Vec<u32> = places
            .map(|(&group, place)| std::mem::replace(&mut self.best[group], place) - start as u32)
            .collect();
        self.candidates.truncate(start);
        self.candidates.append_rows(column, &winners);
        if self.candidates.len() > 2 * group_count {
            self.candidates = self.candidates.take_or_null(&self.best);
            self.best
                .iter_mut()
                .zip(0..)
                .filter(|(best, _)| **best != NO_ROW)
                .for_each(|(best, group)| *best = group);
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, group_count: usize) -> Result<Column> {
        self.best.resize(group_count, NO_ROW);
        Ok(self.candidates.take_or_null(&self.best))
    }

    fn bytes(&self) -> usize {
        let candidates = match &self.candidates.data {
            Data::WideDecimal(values) => 80 * values.len(),
            _ => self.candidates.bytes(),
        };
        candidates + size_of_val(self.best.as_slice())
    }
}

/// The row that wins among several, where bare integers decide that.
fn best_row(column: &Column, wanted: Ordering) -> Option<usize> {
    #[inline(never)]
    fn first_best<T: Copy, W: Ord + Copy>(
        values: &[T],
        wanted: Ordering,
        word: impl Fn(T) -> W,
    ) -> Option<usize> {
        let (words, first) = (values.iter().map(|&value| word(value)), word(*values.first()?));
        let best = if wanted.is_lt() { words.fold(first, W::min) } else { words.fold(first, W::max) };
        values.iter().position(|&value| word(value) == best)
    }
    match &column.data {
        _ if column.len() < 2 || column.nulls.is_some() => None,
        Data::I32(values) => first_best(values, wanted, |value| value),
        Data::I64(values) => first_best(values, wanted, |value| value),
        Data::Decimal(values) => {
            CommonScale::of(values, None).and_then(|_| first_best(values, wanted, SmallDecimal::word))
        }
        _ => None,
    }
}

/// One batch's rows, which are the candidates from `start` on, against their groups' best.
struct Contest<'a> {
    best: &'a mut [u32],
    groups: &'a [u32],
    column: &'a Column,
    start: usize,
    wanted: Ordering,
}

impl Contest<'_> {
    /// The groups whose best is now a row of this batch.
    fn run(self, compare: impl Fn(usize, usize) -> Ordering) -> Vec<usize> {
        let mut improved = Vec::new();
        for_each(self.groups, self.column, self.start.., |group, row| {
            let best = self.best[group];
            if best == NO_ROW || compare(row, best as usize) == self.wanted {
                improved.extend((best == NO_ROW || (best as usize) < self.start).then_some(group));
                self.best[group] = row as u32;
            }
        });
        improved
    }
}
