//! What a constraint says besides its columns: when it is checked, and what a foreign key does.

use sqlparser::ast::Ident;
use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ConstraintOptions {
    /// PolarDB-X's LOCAL, which keeps an index within each shard even in a table that is partitioned automatically.
    pub local: bool,
    /// PolarDB-X's COLUMNAR, a copy that nodes of their own keep up to date after each commit.
    pub columnar: bool,
    pub deferral: Deferral,
    /// The rows that the table already had were not held to it.
    pub not_valid: bool,
    pub not_enforced: bool,
    /// Tables that inherit from this one do without it.
    pub no_inherit: bool,
    /// In a unique key, NULL counts as a value like any other.
    pub nulls_not_distinct: bool,
    /// It is the check `column IS NOT NULL`, in place of a NOT NULL that is NOT VALID or NO INHERIT.
    pub stands_for_not_null: bool,
}

/// Whether a check may wait for the end of the transaction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Deferral {
    #[default]
    NotDeferrable,
    InitiallyImmediate,
    InitiallyDeferred,
}

/// What becomes of the rows that reference a key which is deleted or changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ReferentialAction {
    /// They fail the statement, unless another row has the key by the time of the check.
    #[default]
    NoAction,
    /// They fail it at once.
    Restrict,
    Cascade,
    SetNull,
    SetDefault,
}

/// What follows `REFERENCES parent (columns)`. An action is `None` where none was written.
#[derive(Clone, Debug, Default)]
pub struct ReferenceRules {
    /// Whether a key has to be NULL in all of its columns or in none.
    pub match_full: bool,
    /// Teradata's `WITH NO CHECK OPTION`, which means NOT ENFORCED.
    pub unchecked: bool,
    /// Whether it stands in a column's definition, with no FOREIGN KEY before it.
    pub is_in_column: bool,
    pub on_update: Option<ReferentialAction>,
    pub on_delete: Option<ReferentialAction>,
    /// The columns of `ON DELETE SET NULL (columns)`.
    pub set_on_delete: Vec<Ident>,
}

impl ConstraintOptions {
    /// Whether every stored row is known to meet the constraint.
    pub fn holds_for_stored_rows(self) -> bool {
        !self.not_valid && !self.not_enforced
    }
}

/// As they follow a constraint, each after a space.
impl fmt::Display for ConstraintOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options = [
            (self.no_inherit, " NO INHERIT"),
            (self.deferral != Deferral::NotDeferrable, " DEFERRABLE"),
            (self.deferral == Deferral::InitiallyDeferred, " INITIALLY DEFERRED"),
            (self.not_enforced, " NOT ENFORCED"),
            (self.not_valid, " NOT VALID"),
        ];
        options.iter().filter(|(is_set, _)| *is_set).try_for_each(|(_, words)| f.write_str(words))
    }
}

impl fmt::Display for ReferentialAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoAction => "NO ACTION",
            Self::Restrict => "RESTRICT",
            Self::Cascade => "CASCADE",
            Self::SetNull => "SET NULL",
            Self::SetDefault => "SET DEFAULT",
        })
    }
}
