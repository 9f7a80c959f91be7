//! SQL's types and single values, with PostgreSQL's meaning.

mod data_type;
mod decimal;
mod interval;
mod named;
mod value;

pub use data_type::{DataType, RangedInt};
pub use decimal::SmallDecimal;
pub use interval::Interval;
pub use value::Value;
