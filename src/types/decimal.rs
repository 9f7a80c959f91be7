//! Exact decimals: a scaled integer in one word where that fits, a `BigDecimal` where not.

use bigdecimal::{BigDecimal, ToPrimitive};
use std::cmp::Ordering;

/// `units / 10^scale`, with 59 bits of units above 5 bits of scale.
#[derive(Clone, Copy, Debug, Default)]
pub struct SmallDecimal(i64);

impl SmallDecimal {
    const SCALE_BITS: u32 = 5;
    /// Two values can always be brought to one scale within an `i128`.
    pub const MAX_SCALE: u32 = 18;

    #[inline]
    pub fn new(units: i64, scale: u32) -> Option<Self> {
        let shifted = units << Self::SCALE_BITS;
        (shifted >> Self::SCALE_BITS == units && scale <= Self::MAX_SCALE)
            .then_some(Self(shifted | i64::from(scale)))
    }

    pub fn from_big(value: &BigDecimal) -> Option<Self> {
        let (units, scale) = value.as_bigint_and_scale();
        match u32::try_from(scale) {
            Ok(scale) => Self::new(units.to_i64()?, scale),
            Err(_) => Self::new(value.to_i64()?, 0),
        }
    }

    #[inline]
    pub fn units(self) -> i64 {
        self.0 >> Self::SCALE_BITS
    }

    #[inline]
    pub fn scale(self) -> u32 {
        (self.0 & ((1 << Self::SCALE_BITS) - 1)) as u32
    }

    pub fn to_big(self) -> BigDecimal {
        BigDecimal::new(self.units().into(), self.scale().into())
    }

    /// Units and scale without trailing zeros, which equal values share.
    #[inline]
    pub fn normalized(self) -> (i64, u32) {
        let (mut units, mut scale) = (self.units(), self.scale());
        while scale > 0 && units % 10 == 0 {
            (units, scale) = (units / 10, scale - 1);
        }
        (units, scale)
    }
}

impl Ord for SmallDecimal {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if self.scale() == other.scale() {
            return self.0.cmp(&other.0);
        }
        let scale = self.scale().max(other.scale());
        let widen = |value: &Self| i128::from(value.units()) * i128::from(10_i64.pow(scale - value.scale()));
        widen(self).cmp(&widen(other))
    }
}

impl PartialOrd for SmallDecimal {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for SmallDecimal {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for SmallDecimal {}
