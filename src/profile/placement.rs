//! How each system places tables.

use super::ProfileName;

pub struct PlacementRules {
    /// The workers of a new cluster.
    pub nodes: usize,
}

impl ProfileName {
    pub(crate) fn placement(self) -> &'static PlacementRules {
        match self {
            Self::Citus | Self::Citus6 => &PlacementRules { nodes: 2 },
            _ => &PlacementRules { nodes: 4 },
        }
    }
}
