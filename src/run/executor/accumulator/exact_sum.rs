//! Sums of integers and decimals.

use super::{Accumulator, for_each, nulls_among, wrong_input};
use crate::base::column::{Column, Data};
use crate::base::error::Result;
use crate::base::types::{CommonScale, DataType, ShortNumeric, SmallDecimal, Value, input, numeric};
use bigdecimal::BigDecimal;
use hashbrown::HashMap;
use std::sync::Arc;

/// Most addends have at most 64 bits, and the others leave room for those, so `units` cannot overflow.
pub struct ExactSum {
    ty: DataType,
    units: Vec<i128>,
    /// The scale of a group's `units`, or [`NO_SCALE`] while it has had no row.
    scales: Vec<u8>,
    /// What a group has had that does not fit into `units`.
    large: HashMap<usize, BigDecimal>,
    /// The scale that every addend so far has had, if that is so.
    only_scale: Option<u8>,
}

const NO_SCALE: u8 = u8::MAX;
const MOST_UNITS: u128 = 1 << 126;

impl ExactSum {
    pub fn new(ty: DataType) -> Self {
        Self { ty, units: Vec::new(), scales: Vec::new(), large: HashMap::new(), only_scale: Some(NO_SCALE) }
    }

    /// Adds values that all have `scale`, and at most `bits` bits.
    fn add_all<T: Copy>(
        &mut self,
        groups: &[u32],
        column: &Column,
        values: &[T],
        CommonScale { scale, bits }: CommonScale,
        units: impl Fn(T) -> i64,
    ) {
        self.only_scale =
            self.only_scale.filter(|&only| only == NO_SCALE || only == scale as u8).and(Some(scale as u8));
        let fits_a_word = values.len().checked_ilog2().is_some_and(|count_bits| bits + count_bits < 62);
        if self.units.len() == 1 && column.nulls.is_none() && fits_a_word {
            self.add(0, values.iter().map(|&value| units(value)).sum(), scale);
        } else if self.only_scale.is_some() {
            let sums = self.units.as_mut_slice();
            let scales = &mut self.scales[..sums.len()];
            for_each(groups, column, values.iter(), move |group, &value| {
                sums[group] += i128::from(units(value));
                scales[group] = scale as u8;
            });
        } else {
            for_each(groups, column, values.iter(), |group, &value| self.add(group, units(value), scale));
        }
    }

    fn resize(&mut self, group_count: usize) {
        self.units.resize(group_count, 0);
        self.scales.resize(group_count, NO_SCALE);
    }

    #[inline(always)]
    fn add(&mut self, group: usize, units: i64, scale: u32) {
        if u32::from(self.scales[group]) == scale {
            self.units[group] += i128::from(units);
        } else {
            self.add_wide(group, ShortNumeric { units: units.into(), scale: scale.into() });
        }
    }

    /// When `units` can take no more, what it has goes into `large`, and it starts again.
    #[inline(never)]
    fn add_wide(&mut self, group: usize, value: ShortNumeric) {
        let fits =
            |sum: &ShortNumeric| sum.units.unsigned_abs() < MOST_UNITS && sum.scale < i64::from(NO_SCALE);
        if !fits(&value) {
            return self.add_large(group, &value.to_big());
        }
        let held = self.held(group);
        let sum = held.plus(value).filter(fits).unwrap_or_else(|| {
            self.add_large(group, &held.to_big());
            value
        });
        (self.units[group], self.scales[group]) = (sum.units, sum.scale as u8);
    }

    #[inline(always)]
    fn held(&self, group: usize) -> ShortNumeric {
        ShortNumeric { units: self.units[group], scale: (self.scales[group] % NO_SCALE).into() }
    }

    fn add_large(&mut self, group: usize, value: &BigDecimal) {
        let sum = self.large.entry(group).or_default();
        *sum = numeric::exact_sum(sum, value);
        if self.scales[group] == NO_SCALE {
            self.scales[group] = 0;
        }
    }

    fn result(&self, group: usize) -> Result<Value> {
        let sum = self.held(group).to_big();
        Ok(match self.large.get(&group) {
            _ if self.scales[group] == NO_SCALE => Value::Null,
            Some(large) => Value::Decimal(numeric::add(&sum, large)?),
            None => Value::Decimal(sum),
        })
    }
}

impl Accumulator for ExactSum {
    fn update(&mut self, groups: &[u32], group_count: usize, arguments: &[Arc<Column>]) -> Result<()> {
        self.resize(group_count);
        let column = &arguments[0];
        match &column.data {
            Data::I32(values) => {
                self.add_all(groups, column, values, CommonScale { scale: 0, bits: 31 }, i64::from)
            }
            Data::I64(values) => {
                let bits =
                    64 - values.iter().fold(0, |bits, value| bits | value.unsigned_abs()).leading_zeros();
                self.add_all(groups, column, values, CommonScale { scale: 0, bits }, i64::from)
            }
            Data::Decimal(values) if let Some(common) = CommonScale::of(values, column.nulls.as_deref()) => {
                self.add_all(groups, column, values, common, SmallDecimal::units);
            }
            Data::Decimal(values) => {
                self.only_scale = None;
                for_each(groups, column, values.iter(), |group, value| {
                    self.add(group, value.units(), value.scale())
                });
            }
            Data::WideDecimal(values) => {
                self.only_scale = None;
                for_each(groups, column, values.iter(), |group, value| match value.short() {
                    Some(value) => self.add_wide(group, value),
                    None => self.add_large(group, &value.to_big()),
                });
            }
            _ => return Err(wrong_input(column)),
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, group_count: usize) -> Result<Column> {
        self.resize(group_count);
        let (ty, nulls) = (self.ty, nulls_among(self.scales.iter().map(|&scale| scale == NO_SCALE)));
        if ty == DataType::BigInt {
            let sums = self.units.iter().map(|&sum| i64::try_from(sum).ok()).collect::<Option<_>>();
            return Ok(Column { ty, data: Data::I64(sums.ok_or_else(|| input::out_of_range(ty))?), nulls });
        }
        if self.large.is_empty()
            && let Some(data) = Data::of_decimals(group_count, None, &|group| Some(self.held(group)))
        {
            return Ok(Column { ty, data, nulls });
        }
        Ok(Column::from_values(
            ty,
            &(0..group_count).map(|group| self.result(group)).collect::<Result<Vec<_>>>()?,
        ))
    }

    fn bytes(&self) -> usize {
        17 * self.units.len() + 80 * self.large.len()
    }
}
