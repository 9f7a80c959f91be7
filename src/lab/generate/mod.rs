//! Writes the SQL that defines tables and fills them. It is plain SQL, for people to read and edit.

mod actions;
pub(in crate::lab) mod checks;
mod data;
mod literals;
mod nouns;
mod opaque;
mod order;
mod placement;
mod relationships;
mod source;
mod stated;
mod table;
mod values;
mod wire;

pub use actions::*;
pub use data::{next_number, suggest_data};
pub use literals::{cast, fits, position, quoted_list, text_array, typed};
pub use nouns::{LIST_NOUNS, PERSON_NOUNS, TENANT_NOUNS};
pub use order::parents_first;
pub use placement::{keys_sql, placement_options};
pub use relationships::{are_comparable, references, relationships};
pub use source::{JoinType, RowSource, row_count, zipf};
pub use stated::bare;
pub use values::{
    capacity, fills_itself, has_few_values, is_category, max_length, nth, numbered, plausible,
    polymorphic_owner, shortened, value_count,
};
pub use wire::*;

use crate::sql::{quote_identifier, quote_table};

pub fn column_list<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    names.into_iter().map(|name| quote_identifier(name.as_ref())).collect::<Vec<_>>().join(", ")
}

/// `INSERT … SELECT`, with each value on a line of its own under its column's name.
pub fn insert_select(table: &str, values: &[(&str, String)], from: &str) -> String {
    let select: Vec<String> =
        values.iter().map(|(name, value)| format!("{value} AS {}", quote_identifier(name))).collect();
    format!(
        "INSERT INTO {} ({})\nSELECT {}\nFROM {from};",
        quote_table(table),
        column_list(values.iter().map(|(name, _)| name)),
        select.join(",\n       ")
    )
}
