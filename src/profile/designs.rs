//! What a design can use in each system. Any clause is accepted in any profile, but advice keeps to these.

use super::ProfileName;

pub struct DesignRules {
    pub composite_keys: bool,
    pub replicated_tables: bool,
    pub keyless_tables: bool,
    pub global_indexes: bool,
    /// Whether a row has to be on the node of the row that its foreign key refers to.
    pub local_foreign_keys: bool,
}

const EVERYTHING: DesignRules = DesignRules {
    composite_keys: true,
    replicated_tables: true,
    keyless_tables: true,
    global_indexes: true,
    local_foreign_keys: false,
};

impl ProfileName {
    pub(crate) fn designs(self) -> &'static DesignRules {
        match self {
            Self::Native => &EVERYTHING,
            Self::Polardbx => &DesignRules { keyless_tables: false, ..EVERYTHING },
            Self::Citus | Self::Citus6 => &DesignRules {
                composite_keys: false,
                keyless_tables: false,
                global_indexes: false,
                local_foreign_keys: true,
                ..EVERYTHING
            },
            Self::Teradata => &DesignRules { replicated_tables: false, global_indexes: false, ..EVERYTHING },
        }
    }
}
