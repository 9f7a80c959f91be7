//! Builds typed expressions: picks each operator's and function's form, and casts its arguments.

mod aggregates;
mod calls;
mod coercion;
mod collations;
mod elements;
mod operators;
mod type_names;

pub use aggregates::{aggregate, is_aggregate, range_offset, window_function};
pub use calls::{builtin, function, is_niladic, rows_as_array};
pub use coercion::{Coercion, cast, common_type, condition, interval, number};
pub use collations::{collated, collation_of};
pub use elements::ElementLimit;
pub use operators::{any_as_list, arithmetic, case, compare, equals_any, in_list, not_distinct, quantified};
pub use type_names::{apply_precision, column_type, data_type, round_seconds, second_decimals};
