//! Tells a statement's story in plain sentences, from the typed records and their counts.

mod computation;
mod movement;
mod skew;
mod words;

pub use computation::{computation, key_lookup, write};
pub use movement::{cause_of, movement, why};
pub use skew::{out_of_spool, warn_of_skew};
pub use words::{counted, key_name, listed, number, subject, subjects};

use super::{Step, StepKind};

impl Step {
    fn new(kind: StepKind, stage: usize, title: String, sentence: String) -> Self {
        Self { kind, stage, exchange: None, title, sentence, cause: None, warning: None, fix: None }
    }
}
