//! Brings files in. The engine does no I/O, so whoever drives it hands over their text.

mod locale;
mod records;
mod statement;
mod wire;

pub(crate) use statement::CopyStatement;
pub use wire::*;

pub(crate) async fn copy(
    _statement: &CopyStatement,
    _execution: &mut crate::cluster::Execution,
    _read_file: crate::cluster::ReadFile<'_>,
) -> crate::error::Result<u64> {
    Err(crate::error::Error::unsupported("COPY"))
}

fn excerpt(text: &str) -> &str {
    text
}
