//! Brings files in. The engine does no I/O, so whoever drives it hands over their text.

mod copy;
mod infer;
mod locale;
mod preview;
mod records;
mod report;
mod statement;
mod wire;

pub(crate) use copy::copy;
pub(crate) use preview::{likeliest_delimiter, preview};
pub(crate) use records::{Format, Records};
pub(crate) use report::report;
pub(crate) use statement::CopyStatement;
pub use wire::*;

/// The last part of a path.
pub(crate) fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A heading such as "Order ID" as the name `order_id`.
fn column_name(heading: &str) -> String {
    let heading = heading.to_lowercase();
    heading
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_")
}

/// The start of a text that may be of any length, on one line.
pub(crate) fn excerpt(text: &str) -> String {
    const LENGTH: usize = 160;
    let end = text.char_indices().nth(LENGTH).map_or(text.len(), |(at, _)| at);
    let start = text[..end].split_whitespace().collect::<Vec<_>>().join(" ");
    if end < text.len() { start + "…" } else { start }
}
