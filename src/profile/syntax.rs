//! How each system reads text.

use super::ProfileName;
use crate::sql::Lexing;

impl ProfileName {
    pub(crate) fn lexing(self) -> Lexing {
        match self {
            Self::Polardbx => Lexing::MYSQL,
            Self::Native | Self::Citus | Self::Citus6 | Self::Teradata => Lexing::STANDARD,
        }
    }
}
