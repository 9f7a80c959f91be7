//! Short cuts for decimals of up to 38 digits, such as most quotients. Each gives `None` where it would overflow.

use super::SmallDecimal;
use super::numeric::quotient_scale;
use bigdecimal::{BigDecimal, RoundingMode, ToPrimitive};
use std::cmp::Ordering;

const POWERS_OF_TEN: [i128; 39] = {
    let mut powers = [1; 39];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

#[inline(always)]
fn power_of_ten(exponent: i64) -> Option<i128> {
    POWERS_OF_TEN.get(usize::try_from(exponent).ok()?).copied()
}

/// `None` a little before the product would overflow. In wasm, `checked_mul` takes several times as long.
#[inline(always)]
fn product(left: i128, right: i128) -> Option<i128> {
    let spare_bits = left.unsigned_abs().leading_zeros() + right.unsigned_abs().leading_zeros();
    (spare_bits > 128).then(|| left.wrapping_mul(right))
}

/// The divisor is not zero. Wasm has an instruction only for 64 bits.
#[inline(always)]
fn quotient(dividend: u128, divisor: u128) -> u128 {
    if (dividend | divisor) >> 64 == 0 {
        (dividend as u64 / divisor as u64).into()
    } else {
        dividend / divisor
    }
}

/// `units / 10^scale`
#[derive(Clone, Copy)]
pub struct ShortNumeric {
    pub units: i128,
    pub scale: i64,
}

impl From<SmallDecimal> for ShortNumeric {
    #[inline(always)]
    fn from(value: SmallDecimal) -> Self {
        Self { units: value.units().into(), scale: value.scale().into() }
    }
}

impl ShortNumeric {
    pub const ZERO: Self = Self { units: 0, scale: 0 };

    pub fn of(value: &BigDecimal) -> Option<Self> {
        let (units, scale) = value.as_bigint_and_scale();
        Some(Self { units: units.to_i128().filter(|&units| units != i128::MIN)?, scale })
    }

    /// The float's shortest decimal, if that has at most 15 digits and 4 places, as prices and measures do.
    #[inline(always)]
    pub fn of_round_float(value: f64) -> Option<Self> {
        let units = (value * 1e4).round_ties_even();
        (units.abs() < 1e15 && units / 1e4 == value).then(|| Self::without_last_zeros(units as i64, 4))
    }

    #[inline(always)]
    fn without_last_zeros(mut units: i64, mut scale: i64) -> Self {
        while scale > 0 && units % 10 == 0 {
            (units, scale) = (units / 10, scale - 1);
        }
        Self { units: units.into(), scale }
    }

    /// Reads the text of a finite float, and leaves out the zeros at the end of its fraction.
    pub fn of_float_text(text: &str) -> Option<Self> {
        let (mut size, mut scale, mut is_in_fraction) = (0_i64, 0, false);
        for (at, byte) in text.bytes().enumerate() {
            match byte {
                b'0'..=b'9' if size < i64::MAX / 10 => {
                    (size, scale) = (size * 10 + i64::from(byte - b'0'), scale + i64::from(is_in_fraction));
                }
                b'.' => is_in_fraction = true,
                b'-' => {}
                b'e' => {
                    scale -= text[at + 1..].parse::<i64>().ok()?;
                    break;
                }
                _ => return None,
            }
        }
        let value = Self::without_last_zeros(if text.starts_with('-') { -size } else { size }, scale);
        value.widened(value.scale.max(0))
    }

    pub fn to_big(self) -> BigDecimal {
        BigDecimal::new(self.units.into(), self.scale)
    }

    #[inline(always)]
    pub fn to_small(self) -> Option<SmallDecimal> {
        SmallDecimal::new(self.units.try_into().ok()?, self.scale.try_into().ok()?)
    }

    #[inline(always)]
    pub fn digits(self) -> u64 {
        let size = self.units.unsigned_abs() | 1;
        // 1233 / 4096 is just below the logarithm of 2, so this is the count or one less.
        let least = (128 - size.leading_zeros()) * 1233 / 4096;
        u64::from(least) + u64::from(size >= POWERS_OF_TEN[least as usize].unsigned_abs())
    }

    /// As `numeric::leading_group`.
    #[inline(always)]
    pub(super) fn leading_group(self) -> Option<(i64, i64)> {
        if self.units == 0 {
            return Some((0, 0));
        }
        let weight = (self.digits() as i64 - self.scale - 1).div_euclid(4);
        let group = match self.scale + 4 * weight {
            shift @ 0.. => quotient(self.units.unsigned_abs(), power_of_ten(shift)?.unsigned_abs()) as i64,
            shift => self.units.unsigned_abs() as i64 * power_of_ten(-shift)? as i64,
        };
        Some((weight, group))
    }

    #[inline(always)]
    fn widened(self, scale: i64) -> Option<Self> {
        if scale == self.scale {
            return Some(self);
        }
        Some(Self { units: product(self.units, power_of_ten(scale - self.scale)?)?, scale })
    }

    pub fn compare(self, other: Self) -> Option<Ordering> {
        let scale = self.scale.max(other.scale);
        Some(self.widened(scale)?.units.cmp(&other.widened(scale)?.units))
    }

    pub fn plus(self, other: Self) -> Option<Self> {
        let scale = self.scale.max(other.scale);
        let units = self.widened(scale)?.units.checked_add(other.widened(scale)?.units)?;
        (units != i128::MIN).then_some(Self { units, scale })
    }

    pub fn minus(self, other: Self) -> Option<Self> {
        self.plus(Self { units: -other.units, ..other })
    }

    pub fn times(self, other: Self) -> Option<Self> {
        Some(Self { units: product(self.units, other.units)?, scale: self.scale + other.scale })
    }

    /// At the scale that PostgreSQL gives a quotient.
    pub fn divided_by(self, divisor: Self) -> Option<Self> {
        let groups = (self.leading_group()?, divisor.leading_group()?);
        self.over(divisor, quotient_scale(groups, self.scale.max(divisor.scale)))
    }

    /// Rounded to `scale`, with halves away from zero.
    pub fn over(self, divisor: Self, scale: i64) -> Option<Self> {
        let dividend = self.widened(scale + divisor.scale)?.units;
        let by = Some(divisor.units.unsigned_abs()).filter(|&by| by > 0)?;
        let size = quotient(dividend.unsigned_abs() + by / 2, by) as i128;
        Some(Self { units: if (dividend < 0) == (divisor.units < 0) { size } else { -size }, scale })
    }

    pub fn rounded(self, scale: i64, mode: RoundingMode) -> Option<Self> {
        if scale >= self.scale {
            return self.widened(scale);
        }
        let divisor = power_of_ten(self.scale - scale)?.unsigned_abs();
        let nudge = match mode {
            RoundingMode::HalfUp => divisor / 2,
            RoundingMode::Down => 0,
            _ => return None,
        };
        let size = quotient(self.units.unsigned_abs() + nudge, divisor) as i128;
        Some(Self { units: if self.units < 0 { -size } else { size }, scale })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples() -> Vec<BigDecimal> {
        let sizes = [0, 1, 5, 9, 10, 15, 4999, 5000, 123_456_789_012_345_678, 10_i128.pow(37), i128::MAX];
        let with_scales =
            |units: i128| [-2, 0, 1, 4, 20, 45].map(|scale| BigDecimal::new(units.into(), scale));
        sizes.into_iter().flat_map(|size| [size, -size]).flat_map(with_scales).collect()
    }

    fn assert_same(short: Option<ShortNumeric>, long: impl FnOnce() -> BigDecimal) -> usize {
        let Some(short) = short else { return 0 };
        assert_eq!(short.to_big().into_bigint_and_scale(), long().into_bigint_and_scale());
        1
    }

    #[test]
    fn each_short_cut_agrees_with_the_long_way() {
        let mut taken = [0; 5];
        for left in samples() {
            let short = ShortNumeric::of(&left).unwrap();
            assert_eq!(short.digits(), left.digits());
            for (scale, mode) in
                [(0, RoundingMode::HalfUp), (3, RoundingMode::HalfUp), (3, RoundingMode::Down)]
            {
                taken[0] += assert_same(short.rounded(scale, mode), || left.with_scale_round(scale, mode));
            }
            for right in samples() {
                let other = ShortNumeric::of(&right).unwrap();
                let scale = short.scale.max(other.scale);
                taken[1] += assert_same(short.plus(other), || (&left + &right).with_scale(scale));
                let product = || (&left * &right).with_scale(short.scale + other.scale);
                taken[3] += assert_same(short.times(other), product);
                taken[4] += assert_same(short.minus(other), || (&left - &right).with_scale(scale));
                assert!(short.compare(other).is_none_or(|order| order == left.cmp(&right)));
                let quotient = || (&left / &right).with_scale_round(16, RoundingMode::HalfUp);
                taken[2] += assert_same(short.over(other, 16), quotient);
            }
        }
        assert!(taken.iter().all(|&count| count > 200), "{taken:?}");
    }

    #[test]
    fn digits_are_counted_on_both_sides_of_each_power_of_ten_and_of_two() {
        let edges = POWERS_OF_TEN.into_iter().chain((0..127).map(|bits| 1 << bits));
        for units in edges.flat_map(|edge| [edge - 1, edge, -edge - 1]).chain([i128::MAX]) {
            assert_eq!(ShortNumeric { units, scale: 0 }.digits() as usize, units.abs().to_string().len());
        }
    }

    #[test]
    fn a_round_float_has_the_digits_that_it_prints() {
        let floats = (-3000..3000)
            .flat_map(|n| [0.01, 0.0007, 1.0 / 3.0, 123_456_789.1].map(|step| f64::from(n) * step));
        let printed = |value: f64| move || value.to_string().parse().unwrap();
        let taken: usize =
            floats.map(|value| assert_same(ShortNumeric::of_round_float(value), printed(value))).sum();
        assert!(taken > 9000, "{taken}");
    }

    #[test]
    fn a_float_keeps_no_zeros_after_its_last_digit() {
        let read = |value: f64| {
            Some(ShortNumeric::of_float_text(&format!("{value:.14e}"))?.to_big().to_plain_string())
        };
        let texts = [0.0, -0.0, -0.25, 1200.0, 1.0 / 3.0, 1e300, f64::NAN].map(read);
        let expected =
            [Some("0"), Some("0"), Some("-0.25"), Some("1200"), Some("0.333333333333333"), None, None];
        assert_eq!(texts.each_ref().map(Option::as_deref), expected);
    }
}
