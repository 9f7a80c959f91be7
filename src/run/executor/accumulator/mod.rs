//! The running state of one aggregate, for many groups at once.

mod exact_sum;
mod extreme;
mod percentile;

use crate::base::column::{Column, Data, Strings};
use crate::base::error::{Error, Result};
use crate::base::expr::{AggregateCall, AggregateFunction};
use crate::base::types::{DataType, Interval, Value, array, input};
use exact_sum::ExactSum;
use extreme::Extreme;
use percentile::Percentile;
use std::cmp::Ordering;
use std::sync::Arc;

/// The caller has already applied FILTER, DISTINCT and ORDER BY.
pub trait Accumulator {
    /// Adds row `i` of `arguments` to group `groups[i]`, which is below `group_count`.
    fn update(&mut self, groups: &[u32], group_count: usize, arguments: &[Arc<Column>]) -> Result<()>;

    /// The result for each of `group_count` groups, some of which may have had no row.
    fn finish(self: Box<Self>, group_count: usize) -> Result<Column>;

    /// The memory that it holds. This is called for every batch.
    fn bytes(&self) -> usize;
}

pub fn accumulator(call: &AggregateCall) -> Result<Box<dyn Accumulator>> {
    let ty = call.ty;
    let extreme = |wanted| Box::new(Extreme::new(wanted, ty));
    Ok(match call.function {
        AggregateFunction::Count => Box::new(Count(Vec::new())),
        AggregateFunction::Sum if ty.is_float() => {
            Box::new(FloatSum { ty, sums: Vec::new(), seen: Vec::new() })
        }
        AggregateFunction::Sum if ty == DataType::Interval => Box::new(IntervalSum(Vec::new())),
        AggregateFunction::Sum => Box::new(ExactSum::new(ty)),
        AggregateFunction::Min => extreme(Ordering::Less),
        AggregateFunction::Max => extreme(Ordering::Greater),
        AggregateFunction::Percentile => Box::new(Percentile::default()),
        AggregateFunction::StringAgg | AggregateFunction::ArrayAgg => {
            Box::new(JoinedText { ty, texts: Vec::new(), text_bytes: 0 })
        }
    })
}

/// Calls `add` with each group and item, except where `column` is NULL.
#[inline(never)]
fn for_each<T>(
    groups: &[u32],
    column: &Column,
    items: impl Iterator<Item = T>,
    mut add: impl FnMut(usize, T),
) {
    let pairs = groups.iter().zip(items);
    match &column.nulls {
        None => pairs.for_each(|(&group, item)| add(group as usize, item)),
        Some(nulls) => pairs
            .zip(nulls)
            .filter(|(_, null)| !**null)
            .for_each(|((&group, item), _)| add(group as usize, item)),
    }
}

fn wrong_input(column: &Column) -> Error {
    Error::internal(format_args!("an aggregate cannot take {}", column.ty))
}

fn nulls_among(nulls: impl Iterator<Item = bool>) -> Option<Vec<bool>> {
    Some(nulls.collect::<Vec<_>>()).filter(|nulls| nulls.contains(&true))
}

struct Count(Vec<i64>);

impl Accumulator for Count {
    fn update(&mut self, groups: &[u32], group_count: usize, arguments: &[Arc<Column>]) -> Result<()> {
        self.0.resize(group_count, 0);
        match (arguments.first().and_then(|column| column.nulls.as_ref()), self.0.as_mut_slice()) {
            (None, [only]) => *only += groups.len() as i64,
            (None, counts) => groups.iter().for_each(|&group| counts[group as usize] += 1),
            (Some(nulls), counts) => {
                groups.iter().zip(nulls).for_each(|(&group, null)| counts[group as usize] += i64::from(!null))
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, group_count: usize) -> Result<Column> {
        self.0.resize(group_count, 0);
        Ok(Column::new(DataType::BigInt, Data::I64(self.0)))
    }

    fn bytes(&self) -> usize {
        size_of_val(self.0.as_slice())
    }
}

struct FloatSum {
    ty: DataType,
    sums: Vec<f64>,
    seen: Vec<bool>,
}

impl Accumulator for FloatSum {
    fn update(&mut self, groups: &[u32], group_count: usize, arguments: &[Arc<Column>]) -> Result<()> {
        self.sums.resize(group_count, 0.0);
        self.seen.resize(group_count, false);
        let Data::F64(values) = &arguments[0].data else { return Err(wrong_input(&arguments[0])) };
        let mut overflowed = false;
        for_each(groups, &arguments[0], values.iter(), |group, &value| {
            let before = self.sums[group];
            (self.sums[group], self.seen[group]) = (before + value, true);
            overflowed |= (before + value).is_infinite() && before.is_finite() && value.is_finite();
        });
        input::fit_float(f64::INFINITY, self.ty, !overflowed, true).map(drop)
    }

    fn finish(mut self: Box<Self>, group_count: usize) -> Result<Column> {
        self.sums.resize(group_count, 0.0);
        self.seen.resize(group_count, false);
        let sums = self.sums.iter().map(|&sum| input::fit_float(sum, self.ty, sum.is_infinite(), true));
        let nulls = nulls_among(self.seen.iter().map(|seen| !seen));
        Ok(Column { ty: self.ty, data: Data::F64(sums.collect::<Result<_>>()?), nulls })
    }

    fn bytes(&self) -> usize {
        9 * self.sums.len()
    }
}

struct IntervalSum(Vec<Option<Interval>>);

impl Accumulator for IntervalSum {
    fn update(&mut self, groups: &[u32], group_count: usize, arguments: &[Arc<Column>]) -> Result<()> {
        self.0.resize(group_count, None);
        let Data::Interval(values) = &arguments[0].data else { return Err(wrong_input(&arguments[0])) };
        let mut overflowed = false;
        for_each(groups, &arguments[0], values.iter(), |group, &value| {
            self.0[group] = self.0[group].unwrap_or_default().plus(value);
            overflowed |= self.0[group].is_none();
        });
        if overflowed { Err(input::out_of_range(DataType::Interval)) } else { Ok(()) }
    }

    fn finish(mut self: Box<Self>, group_count: usize) -> Result<Column> {
        self.0.resize(group_count, None);
        let sums: Vec<_> = self.0.iter().map(|sum| sum.map_or(Value::Null, Value::Interval)).collect();
        Ok(Column::from_values(DataType::Interval, &sums))
    }

    fn bytes(&self) -> usize {
        size_of_val(self.0.as_slice())
    }
}

/// `string_agg`, and `array_agg`, whose result is text too.
struct JoinedText {
    ty: DataType,
    texts: Vec<Option<String>>,
    text_bytes: usize,
}

impl Accumulator for JoinedText {
    fn update(&mut self, groups: &[u32], group_count: usize, arguments: &[Arc<Column>]) -> Result<()> {
        self.texts.resize(group_count, None);
        let mut add = |group: usize, separator: &str, item: &str| {
            self.text_bytes += separator.len() + item.len();
            match &mut self.texts[group] {
                Some(text) => text.extend([separator, item]),
                first => *first = Some(item.into()),
            }
        };
        let (column, separator) = (&arguments[0], arguments.get(1));
        match (&column.data, separator.map(|separator| (separator, &separator.data))) {
            (Data::Text(items), Some((separator, Data::Text(separators)))) => {
                for_each(groups, column, 0.., |group, row| {
                    add(group, if separator.is_null(row) { "" } else { separators.get(row) }, items.get(row));
                })
            }
            (Data::I32(_) | Data::I64(_), _) if column.ty.is_integer() => {
                let mut item = String::new();
                for (row, &group) in groups.iter().enumerate() {
                    item.clear();
                    column.write_text(row, &mut item);
                    add(group as usize, ",", &item);
                }
            }
            _ => groups.iter().enumerate().for_each(|(row, &group)| {
                add(group as usize, ",", &array::element_text(&column.value(row), column.ty));
            }),
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, group_count: usize) -> Result<Column> {
        self.texts.resize(group_count, None);
        let nulls = nulls_among(self.texts.iter().map(Option::is_none));
        let (open, close) = if self.ty == DataType::Text { ("", "") } else { ("{", "}") };
        let mut texts = Strings::with_capacity(group_count, self.text_bytes);
        for text in self.texts {
            texts.push_with(|out| out.extend([open, &text.unwrap_or_default(), close]));
        }
        Ok(Column { ty: self.ty, data: Data::Text(texts), nulls })
    }

    fn bytes(&self) -> usize {
        // The result is a second copy.
        2 * self.text_bytes + 24 * self.texts.len()
    }
}
