//! A schema with all that its scripts said of it: the catalog's tables, and the statements about everything else.

mod alterations;
mod failures;
mod heading;
mod replay;
mod session;
mod undescribed;
mod views;

pub use heading::DefinitionVerb;
pub use views::{KeyWidening, WIDER_GROUPS, with_wider_groups};

use super::Export;
use super::family::SqlFamily;
use crate::base::error::Error;
use crate::base::words::excerpt;
use crate::sql::attributes::as_typed;
use crate::sql::definition::CreateTable;
use crate::sql::{Lexing, split_name};
use crate::store::catalog::{ColumnDefault, Table};
use crate::store::database::Database;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// A statement that is carried along as it was written.
#[derive(Clone, Debug)]
pub struct KeptStatement {
    pub sql: String,
    pub search_path: Arc<[String]>,
    pub family: SqlFamily,
    pub verb: DefinitionVerb,
    /// The kind of object, such as `function`, and its name. That of a relation or a type is the catalog's.
    pub kind: &'static str,
    pub name: String,
    /// The table or view that it is about, or that its object hangs on.
    pub relation: Option<String>,
    arguments: Option<Vec<String>>,
    /// Whether it creates a view whose columns have other names by now.
    has_renamed_columns: bool,
    /// The settings that its object keeps in MySQL, such as `sql_mode`, each with its value as SQL.
    pub settings: Vec<(&'static str, String)>,
    /// Its place in the journal.
    pub position: usize,
}

/// A statement that failed here, or that a failure rolled back. A real system may well take it.
pub struct FailedStatement {
    pub sql: String,
    pub error: Error,
}

pub struct WrittenSchema<'a> {
    pub database: &'a Database,
    /// In the order in which they ran, without those whose object has been dropped since.
    pub statements: Vec<KeptStatement>,
    /// On what could not be followed.
    pub remarks: Export,
    /// For each table, the place of its CREATE TABLE in the journal and how that was read.
    creations: HashMap<String, (usize, Lexing)>,
    /// The tables that were created whole and then attached, as pg_dump writes partitions.
    pub attached: HashMap<String, CreateTable>,
    /// For each index of a partition, the index of the whole table that it is a part of.
    pub index_parents: HashMap<String, String>,
    /// The columns of each primary key that a table has had.
    primary_keys: HashMap<String, Vec<Vec<String>>>,
    /// By table and name, how constraints and indexes were typed.
    spellings: HashMap<(String, String), String>,
    /// The clauses that `default_tablespace` and `default_table_access_method` stand for, as those settings are now.
    default_storage: [Option<String>; 2],
    /// The same for each table, as they were when it was created.
    pub implied_storage: HashMap<String, Vec<String>>,
    session: session::MysqlSession,
    /// The schemas that have been on the search path.
    pub searched_schemas: Vec<String>,
    /// The tables whose rows with one key were given a shard, each with that key as SQL.
    pub isolated_keys: Vec<(String, String)>,
    /// What a migration cannot tell from two catalogs, each with its place in the journal.
    pub changes: Vec<(usize, NamedChange)>,
}

#[derive(Clone, Debug)]
pub enum NamedChange {
    RenameTable { old: String, new: String },
    RenameColumn { table: String, old: String, new: String },
    DropTable(String),
    DropColumn { table: String, column: String },
}

impl KeptStatement {
    pub fn creates(&self, kinds: &[&str]) -> bool {
        self.verb == DefinitionVerb::Create && kinds.contains(&self.kind)
    }

    pub fn is_view(&self) -> bool {
        self.creates(&["view", "materialized view"])
    }

    /// For a note.
    pub fn describe(&self) -> String {
        match self.verb {
            DefinitionVerb::Create if !self.name.is_empty() => format!("{} {}", self.kind, self.name),
            _ => excerpt(&self.sql),
        }
    }
}

impl<'a> WrittenSchema<'a> {
    /// In the order in which they were created, except that a table follows those that it inherits from.
    pub fn tables(&self) -> Vec<&'a Table> {
        let catalog = &self.database.catalog;
        let mut tables: Vec<&Table> = catalog.tables_by_age().into_iter().map(AsRef::as_ref).collect();
        let ancestors = |table: &Table| {
            let heirs = catalog
                .tables()
                .filter(|_| !table.inherits.is_empty())
                .flat_map(|other| catalog.heirs_of(&other.name));
            heirs.filter(|heir| heir.id == table.id).count()
        };
        tables.sort_by_cached_key(|table| ancestors(table));
        tables
    }

    pub fn family_of(&self, table: &Table) -> SqlFamily {
        SqlFamily::of(table, self.creations.get(&table.name).map_or(Lexing::STANDARD, |(_, lexing)| *lexing))
    }

    /// That of most tables.
    pub fn family(&self) -> SqlFamily {
        let families: Vec<_> = self.database.catalog.tables().map(|table| self.family_of(table)).collect();
        let usual = SqlFamily::reading(self.database.settings.lexing());
        let count = |family: &SqlFamily| families.iter().filter(|own| *own == family).count();
        [SqlFamily::Teradata, SqlFamily::MySql, SqlFamily::Postgres, usual]
            .into_iter()
            .max_by_key(count)
            .unwrap_or(usual)
    }

    /// How the name of a constraint or an index was typed; `None` if the engine made it up.
    pub fn spelling(&self, table: &Table, name: &str) -> Option<&str> {
        self.spellings.get(&(table.name.clone(), name.to_lowercase())).map(String::as_str)
    }

    /// A part of the table's name, in the case in which CREATE TABLE or a later renaming typed it.
    pub fn typed_name<'n>(&'n self, table: &'n Table, part: &'n str) -> &'n str {
        let renamed = self.spellings.get(&(table.name.clone(), part.to_lowercase()));
        as_typed(part, table.attributes.spelling.iter().chain(renamed))
    }

    pub fn has_renamed_column(&self, table: &Table) -> bool {
        let is_its = |change: &NamedChange| matches!(change, NamedChange::RenameColumn { table: own, .. } if *own == table.name);
        self.changes.iter().any(|(_, change)| is_its(change))
    }

    /// Whether a statement of its own creates the sequence, in `family`'s words.
    pub fn creates_sequence(&self, name: &str, family: SqlFamily) -> bool {
        self.statements
            .iter()
            .any(|kept| kept.creates(&["sequence"]) && kept.name == name && kept.family == family)
    }

    /// Whether the relation was there when the statement at `position` ran.
    pub fn is_older(&self, table: &str, position: usize) -> bool {
        self.creations.get(table).is_some_and(|(created, _)| *created < position)
    }

    /// The schemas that hold tables or partitions, `public` too.
    pub fn schemas_of_tables(&self) -> Vec<&'a str> {
        let catalog = &self.database.catalog;
        let tables = catalog.names().filter(|name| catalog.table(catalog.root(name)).is_ok());
        let mut seen = HashSet::new();
        tables.map(|name| split_name(name).0).filter(|schema| seen.insert(*schema)).collect()
    }

    /// Names each statement that is not of `family`. What is said about an object that is lost goes with it.
    pub fn note_other_families(&self, script: &mut Export, family: SqlFamily) {
        let columns = || self.database.catalog.tables().flat_map(|table| &table.columns);
        let mut named = HashSet::new();
        for kept in self.statements.iter().filter(|kept| kept.family != family) {
            // These live on in the columns that use them, whose own notes say what changes.
            let is_in_columns = kept.creates(&["sequence"])
                && columns().any(|column| matches!(&column.default, Some(ColumnDefault::Sequence { name, .. }) if *name == kept.name))
                || kept.creates(&["type"]) && columns().any(|column| column.ty.to_string() == kept.name)
                || kept.creates(&["schema", "database"]);
            let is_known = match kept.verb {
                DefinitionVerb::Create => {
                    !named.insert(&kept.name) && kept.relation.as_ref().is_none_or(|own| *own == kept.name)
                }
                _ => named.contains(&kept.name),
            };
            if !is_in_columns && !is_known {
                let text = format!("it is written for {}, and is left out", kept.family.name());
                script.note(&kept.describe(), &text);
            }
        }
    }
}
