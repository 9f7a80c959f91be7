//! Typed vectors, and batches of them: the form in which rows are stored, computed on and moved.

mod batch;
mod collated;
mod compare;
mod decimals;
mod dictionary;
mod hash;
pub mod selection;
mod small_integers;
mod sort;
mod string_list;
mod strings;
mod text;
mod vector;

pub use batch::{BATCH_ROWS, Batch};
pub use compare::{SortOrder, order_of_bytes};
pub use dictionary::{Dictionary, DictionaryBuilder, RepeatedRows};
pub use hash::{hash_rows, mix};
pub use small_integers::{IntegerSpan, SmallIntegers};
pub use sort::sorted_rows;
pub use string_list::{StringList, same_bytes};
pub use strings::{CodedStrings, Strings};
pub use vector::{Column, Data, NO_ROW};
