//! A value of a decimal column in which some value has outgrown one word, as most quotients do.

use super::{ShortNumeric, SmallDecimal};
use bigdecimal::BigDecimal;
use std::cmp::Ordering;

#[derive(Clone, Debug)]
pub enum WideDecimal {
    /// The parts of a [`ShortNumeric`], packed closer.
    Short {
        units: i128,
        scale: u8,
    },
    Long(Box<BigDecimal>),
}

impl Default for WideDecimal {
    fn default() -> Self {
        Self::Short { units: 0, scale: 0 }
    }
}

impl From<ShortNumeric> for WideDecimal {
    #[inline(always)]
    fn from(value: ShortNumeric) -> Self {
        match value.scale.try_into() {
            Ok(scale) => Self::Short { units: value.units, scale },
            Err(_) => Self::Long(Box::new(value.to_big())),
        }
    }
}

impl From<SmallDecimal> for WideDecimal {
    fn from(value: SmallDecimal) -> Self {
        ShortNumeric::from(value).into()
    }
}

impl From<&BigDecimal> for WideDecimal {
    fn from(value: &BigDecimal) -> Self {
        ShortNumeric::of(value).map_or_else(|| Self::Long(Box::new(value.clone())), Self::from)
    }
}

impl WideDecimal {
    #[inline(always)]
    pub fn short(&self) -> Option<ShortNumeric> {
        match *self {
            Self::Short { units, scale } => Some(ShortNumeric { units, scale: scale.into() }),
            Self::Long(_) => None,
        }
    }

    pub fn to_big(&self) -> BigDecimal {
        match self {
            Self::Short { units, scale } => BigDecimal::new((*units).into(), (*scale).into()),
            Self::Long(value) => (**value).clone(),
        }
    }

    pub fn digits(&self) -> u64 {
        self.short().map_or_else(|| self.to_big().digits(), ShortNumeric::digits)
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        let short = self.short().zip(other.short()).and_then(|(left, right)| left.compare(right));
        short.unwrap_or_else(|| self.to_big().cmp(&other.to_big()))
    }
}
