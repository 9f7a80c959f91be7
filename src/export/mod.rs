//! Writes a design as DDL for a real system, and says what that system cannot express.

mod definition;
mod native;
mod polardbx;
mod postgres;
mod teradata;

pub use native::create_table;

use crate::catalog::Table;
use crate::database::Database;
use crate::error::{Error, Result};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// A system to write DDL for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename = "ExportTarget", rename_all = "lowercase")]
pub enum Target {
    Citus,
    Teradata,
    Polardbx,
    Greenplum,
}

impl std::str::FromStr for Target {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = [
            ("citus", Self::Citus),
            ("teradata", Self::Teradata),
            ("polardbx", Self::Polardbx),
            ("greenplum", Self::Greenplum),
        ];
        let found = known.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found
            .map(|(_, target)| target)
            .ok_or_else(|| Error::new("the systems are citus, teradata, polardbx and greenplum"))
    }
}

/// A design in one system's words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Tsify)]
pub struct Export {
    /// A script, in which each note also stands as a comment.
    pub sql: String,
    /// What the system cannot express, and what was written instead.
    pub notes: Vec<String>,
}

pub fn export(database: &Database, target: Target) -> Export {
    let tables: Vec<&Table> = database.catalog.tables_by_age().into_iter().map(AsRef::as_ref).collect();
    let mut script = Export::default();
    match target {
        Target::Citus => postgres::citus(&mut script, &tables),
        Target::Greenplum => postgres::greenplum(&mut script, &tables),
        Target::Teradata => teradata::write(&mut script, &tables),
        Target::Polardbx => polardbx::write(&mut script, &tables),
    }
    for view in database.catalog.views() {
        script.note(&view.name, "a view is no part of the placement, and is left out");
    }
    script
}

impl Export {
    fn statement(&mut self, sql: &str) {
        self.sql += &format!("{sql};\n\n");
    }

    fn comment(&mut self, text: &str) {
        // A line break in a name would end the comment.
        self.sql += &format!("-- {}\n", text.replace(char::is_control, " "));
    }

    fn note(&mut self, subject: &str, text: &str) {
        let note = format!("{subject}: {text}.");
        self.comment(&note);
        self.notes.push(note);
    }
}
