//! What a running statement works with.

use crate::database::Database;
use crate::expr::{EvalContext, Expr};
use crate::trace::Recorder;

/// One statement's state. `database` is its own copy, which the cluster takes over only on success.
pub struct Execution {
    pub database: Database,
    pub context: EvalContext,
    pub recorder: Recorder,
    pub notices: Vec<String>,
    /// What `$1`, `$2` and so on stand for.
    pub parameters: Vec<Expr>,
}
