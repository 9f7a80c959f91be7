//! Each imitated system, as data.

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
