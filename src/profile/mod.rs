//! Each imitated system, as data.

pub mod citus;
pub mod costs;
mod designs;
pub mod placement;
pub mod planning;
pub mod syntax;
pub mod writes;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// The system that a cluster imitates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ProfileName {
    #[default]
    Native,
    Citus,
    Citus6,
    Teradata,
    Polardbx,
}
