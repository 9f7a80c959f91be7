//! Brings files in. The engine does no I/O, so whoever drives it hands over their text.

mod files;
mod wire;

pub use files::Files;
pub use wire::*;
