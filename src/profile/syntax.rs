//! How each system reads text and resolves names.

use super::ProfileName;
use crate::sql::Lexing;

/// Where a system finds names that PostgreSQL would not.
#[derive(Clone, Copy)]
pub struct Naming {
    /// A name also matches a column that differs from it only in case.
    pub ignores_case: bool,
    /// HAVING may use the select list's aliases.
    pub aliases_in_having: bool,
    /// So may WHERE and the later items of the list.
    pub aliases_everywhere: bool,
}

impl ProfileName {
    pub(crate) fn lexing(self) -> Lexing {
        match self {
            Self::Polardbx => Lexing::MYSQL,
            Self::Native | Self::Citus | Self::Citus6 | Self::Teradata => Lexing::STANDARD,
        }
    }

    pub(crate) fn naming(self) -> Naming {
        let (ignores_case, aliases_in_having, aliases_everywhere) = match self {
            Self::Native | Self::Citus | Self::Citus6 => (false, false, false),
            Self::Polardbx => (true, true, false),
            Self::Teradata => (true, true, true),
        };
        Naming { ignores_case, aliases_in_having, aliases_everywhere }
    }
}
