//! SQL's types and single values, with PostgreSQL's meaning.

pub mod array;
pub mod bytea;
pub mod calendar;
mod collation;
mod data_type;
mod datetime_text;
mod decimal;
pub mod input;
mod interval;
mod interval_text;
pub mod json;
pub mod json_containment;
mod letters;
mod named;
mod network;
pub mod numeric;
mod output;
mod short_numeric;
mod value;
mod wide_decimal;
mod written;
mod zone;

pub use collation::{Collation, Folding};
pub use data_type::{DataType, RangedInt, TextType};
pub use datetime_text::{as_first_release_read, relative_moment};
pub use decimal::{CommonScale, SmallDecimal, multiply};
pub use interval::Interval;
pub use network::Network;
pub use output::append;
pub use short_numeric::ShortNumeric;
pub use value::{Value, compare_floats, compare_texts, write_comparison_key};
pub use wide_decimal::WideDecimal;
pub use written::WrittenType;
pub use zone::Zone;
