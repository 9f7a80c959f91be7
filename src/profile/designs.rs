//! What a design can use in each system. Any clause is accepted in any profile, but advice keeps to these.

use super::ProfileName;

pub struct DesignRules {
    pub composite_keys: bool,
    pub replicated_tables: bool,
    pub keyless_tables: bool,
    pub global_indexes: bool,
}

const EVERYTHING: DesignRules =
    DesignRules { composite_keys: true, replicated_tables: true, keyless_tables: true, global_indexes: true };

impl ProfileName {
    pub(crate) fn designs(self) -> &'static DesignRules {
        match self {
            Self::Native => &EVERYTHING,
            Self::Polardbx => &DesignRules { keyless_tables: false, ..EVERYTHING },
            Self::Citus | Self::Citus6 => &DesignRules {
                composite_keys: false,
                keyless_tables: false,
                global_indexes: false,
                ..EVERYTHING
            },
            Self::Teradata => &DesignRules { replicated_tables: false, global_indexes: false, ..EVERYTHING },
        }
    }
}
