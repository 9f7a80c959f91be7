//! Follows the journal from its start, to learn which statements still hold.

use super::heading::{DefinitionVerb, Heading};
use super::session::MysqlSession;
use super::{FailedStatement, KeptStatement, NamedChange, WrittenSchema};
use crate::sql::definition::{Call, Ddl};
use crate::sql::{
    self, DEFAULT_SCHEMA, EditableSql, Lexing, Name, Source, Statement, qualified_name, split_name,
    string_literal,
};
use crate::store::catalog::JournalEntry;
use crate::store::database::Database;
use crate::store::export::Export;
use crate::store::export::family::SqlFamily;
use crate::store::export::words::{has_phrase, name_at, names_in, with_tokens_replaced, with_word_renamed};
use sqlparser::tokenizer::{Location, Token, TokenWithSpan};
use std::collections::HashMap;

pub(super) const RELATIONS: &[&str] = &["foreign table", "materialized view", "sequence", "table", "view"];
const TYPES: &[&str] = &["domain", "type"];
const ROUTINES: &[&str] = &["aggregate", "function", "procedure", "routine"];

const ONLY_IN_POSTGRES: &[&str] =
    &["aggregate", "domain", "extension", "materialized view", "policy", "rule", "type"];
const ONLY_IN_TERADATA: &[&str] = &["hash index", "join index", "macro"];

/// The words after which a name is that of a constraint or an index.
const BEFORE_PART: &[&str] =
    &["concurrently", "constraint", "exists", "fulltext", "index", "key", "rename", "to", "unique"];

/// One entry of the journal, while it is read.
pub(super) struct JournalLine<'e> {
    pub entry: &'e JournalEntry,
    pub position: usize,
    pub tokens: Vec<TokenWithSpan>,
}

impl<'e> JournalLine<'e> {
    pub fn new(entry: &'e JournalEntry, position: usize) -> Option<Self> {
        let (length, start) = (entry.sql.len(), Location::new(1, 1));
        let source = Source {
            range: 0..length,
            comments: 0..0,
            data: None,
            end: length,
            start,
            terminated: true,
            lexing: entry.lexing,
        };
        Some(Self { entry, position, tokens: source.tokens(&entry.sql).ok()? })
    }

    pub fn ddl(&self) -> Option<Ddl> {
        match sql::parse(self.tokens.clone(), |name| name == Call::ISOLATES_TENANT) {
            Ok(Statement::Ddl(ddl)) => Some(*ddl),
            _ => None,
        }
    }
}

impl<'a> WrittenSchema<'a> {
    pub fn new(database: &'a Database, failed: &[FailedStatement]) -> Self {
        let mut schema = Self {
            database,
            statements: Vec::new(),
            remarks: Export::default(),
            creations: HashMap::new(),
            attached: HashMap::new(),
            index_parents: HashMap::new(),
            primary_keys: HashMap::new(),
            spellings: HashMap::new(),
            searched_schemas: Vec::new(),
            isolated_keys: Vec::new(),
            changes: Vec::new(),
            default_storage: [None, None],
            implied_storage: HashMap::new(),
            session: MysqlSession::default(),
        };
        for (position, entry) in database.catalog.journal().enumerate() {
            JournalLine::new(entry, position).iter().for_each(|line| schema.follow(line));
        }
        schema.forget_what_is_gone();
        schema.follow_changes_in_views();
        failed.iter().for_each(|statement| schema.take_failed(statement));
        schema.note_what_no_statement_describes();
        let usual = schema.family();
        schema.statements.iter_mut().for_each(|kept| kept.family = family_of(kept, usual));
        schema
    }

    /// The catalog's name for a relation or a type, also for one that is gone by now.
    pub(super) fn locate(&self, name: &Name, line: &JournalLine) -> String {
        let (path, settings) = (&line.entry.search_path, &self.database.settings);
        let schema = name
            .schema
            .as_deref()
            .map(|own| if settings.home_database.as_deref() == Some(own) { DEFAULT_SCHEMA } else { own });
        let expected =
            qualified_name(schema.or(path.first().map(String::as_str)).unwrap_or(DEFAULT_SCHEMA), &name.name);
        if self.creations.contains_key(&expected) {
            return expected;
        }
        // A namesake off the search path may be this very relation, after a later SET SCHEMA.
        let was_in_sight = |found: &String| {
            let own = split_name(found).0;
            self.creations.contains_key(found)
                || own == DEFAULT_SCHEMA
                || path.iter().any(|searched| searched == own)
        };
        self.database.catalog.resolve(schema, &name.name, path).filter(was_in_sight).unwrap_or(expected)
    }

    fn follow(&mut self, line: &JournalLine) {
        for schema in line.entry.search_path.iter().filter(|schema| *schema != DEFAULT_SCHEMA) {
            if !self.searched_schemas.contains(schema) {
                self.searched_schemas.push(schema.clone());
            }
        }
        let Some(heading) = Heading::read(line.tokens.clone()) else { return self.follow_other(line) };
        let kept = self.kept(&heading, line);
        if heading.verb == DefinitionVerb::Create
            && RELATIONS.contains(&kept.kind)
            && kept.kind != "foreign table"
        {
            self.creations.entry(kept.name.clone()).or_insert((line.position, line.entry.lexing));
        }
        let catalog = &self.database.catalog;
        match (heading.verb, heading.kind) {
            // The catalog has all that these do.
            (_, "tablegroup") | (DefinitionVerb::Drop, "database") => {}
            (DefinitionVerb::Drop, _) => {
                heading.names.iter().for_each(|name| self.follow_drop(name, &heading, line))
            }
            (DefinitionVerb::Create, "index")
                if kept
                    .relation
                    .as_ref()
                    .is_some_and(|table| !catalog.is_partition(table) && catalog.view(table).is_none()) =>
            {
                self.note_spellings(&kept, line);
                if let Some(tablespace) = &self.default_storage[0] {
                    self.remarks.note(
                        &kept.describe(),
                        &format!("it is written without the {tablespace} that a setting gave it"),
                    );
                }
            }
            (DefinitionVerb::Create | DefinitionVerb::Alter, "table") => {
                self.note_spellings(&kept, line);
                self.follow_table(kept, line);
            }
            (DefinitionVerb::Alter, "view" | "materialized view" | "sequence")
                if matches!(line.ddl(), Some(Ddl::AlterTable { .. })) =>
            {
                self.follow_table(kept, line)
            }
            (DefinitionVerb::Create, "join index" | "hash index")
                if self.database.join_index(&Name::bare(&kept.name)).is_some() => {}
            (DefinitionVerb::Alter, "index") if names_in(&kept.sql).contains(&"attach".to_owned()) => {
                self.index_parents.extend(names_in(&kept.sql).pop().zip(Some(kept.name)));
            }
            (DefinitionVerb::Alter, "index")
                if let Some(Ddl::RenameIndex { name, new_name }) = line.ddl() =>
            {
                let tables = catalog.tables().map(|table| (table.name.clone(), new_name.to_lowercase()));
                self.spellings.extend(tables.map(|key| (key, new_name.clone())));
                for other in self
                    .statements
                    .iter_mut()
                    .filter(|other| other.kind == "index" && other.name == name.name)
                {
                    (other.sql, other.name) =
                        (with_word_renamed(&other.sql, &name.name, &new_name), new_name.clone());
                }
            }
            (DefinitionVerb::Alter, "policy" | "rule" | "trigger") if has_phrase(&kept.sql, "rename to") => {
                let new_name = names_in(&kept.sql).pop().unwrap_or_default();
                let is_it = |other: &KeptStatement| {
                    (other.kind, &other.name, &other.relation) == (kept.kind, &kept.name, &kept.relation)
                };
                for other in self.statements.iter_mut().filter(|other| is_it(other)) {
                    // Its function may be called as it is.
                    let renamed = |sql: &EditableSql, at: usize| {
                        let follows_kind = at > 0 && sql.sees(at - 1, kept.kind);
                        (follows_kind && name_at(sql, at)? == kept.name)
                            .then(|| sql::quote_identifier(&new_name))
                    };
                    (other.sql, other.name) = (with_tokens_replaced(&other.sql, renamed), new_name.clone());
                }
            }
            _ => self.statements.push(kept),
        }
    }

    pub(super) fn kept(&self, heading: &Heading, line: &JournalLine) -> KeptStatement {
        let is_relation = RELATIONS.contains(&heading.kind);
        let name =
            heading.names.first().map(|name| self.name_of(name, heading.kind, line)).unwrap_or_default();
        let table = heading.table.as_ref().map(|table| self.locate(table, line));
        KeptStatement {
            sql: line.entry.sql.clone(),
            search_path: line.entry.search_path.clone(),
            family: SqlFamily::reading(line.entry.lexing),
            verb: heading.verb,
            kind: heading.kind,
            relation: table.or_else(|| is_relation.then(|| name.clone())),
            name,
            arguments: heading.arguments.clone(),
            has_renamed_columns: false,
            settings: self.session.kept_by(heading.kind),
            position: line.position,
        }
    }

    fn name_of(&self, name: &Name, kind: &str, line: &JournalLine) -> String {
        let has_schema = [RELATIONS, TYPES, ROUTINES].iter().any(|kinds| kinds.contains(&kind));
        if has_schema { self.locate(name, line) } else { name.name.clone() }
    }

    fn note_spellings(&mut self, kept: &KeptStatement, line: &JournalLine) {
        for pair in line.tokens.windows(2) {
            if let (Token::Word(before), Token::Word(name), Some(table)) =
                (&pair[0].token, &pair[1].token, &kept.relation)
                && BEFORE_PART.contains(&before.value.to_lowercase().as_str())
            {
                self.spellings.insert((table.clone(), name.value.to_lowercase()), name.value.clone());
            }
        }
    }

    fn follow_other(&mut self, line: &JournalLine) {
        if line.tokens.first().is_some_and(|first| first.token.to_string().eq_ignore_ascii_case("set")) {
            let entry = JournalEntry { lexing: Lexing::MYSQL, ..line.entry.clone() };
            JournalLine::new(&entry, line.position)
                .into_iter()
                .for_each(|plain| self.session.follow(plain.tokens));
        }
        let calls = match line.ddl() {
            Some(Ddl::Call { calls, .. }) => calls,
            Some(Ddl::Set { name, value, .. }) if name.starts_with("default_table") => {
                let (at, word) = if name == "default_tablespace" { (0, "TABLESPACE") } else { (1, "USING") };
                let value = value.filter(|value| !["", "heap"].contains(&value.as_str()));
                self.default_storage[at] =
                    value.map(|value| format!("{word} {}", sql::quote_identifier(&value)));
                return;
            }
            _ => return,
        };
        for call in calls {
            if let [(_, table), (_, key), ..] = &call.arguments[..]
                && let Some(table) = string_literal(table)
            {
                self.isolated_keys.push((self.locate(&sql::parse_name(table), line), key.to_string()));
            }
        }
    }

    fn follow_drop(&mut self, name: &Name, heading: &Heading, line: &JournalLine) {
        let (name, kind) = (self.name_of(name, heading.kind, line), heading.kind);
        let table = heading.table.as_ref().map(|table| self.locate(table, line));
        let kinds = [RELATIONS, TYPES, ROUTINES].into_iter().find(|kinds| kinds.contains(&kind));
        let cascades = ROUTINES.contains(&kind) && has_phrase(&line.entry.sql, "cascade");
        let is_dropped = |kept: &KeptStatement| {
            let is_it = kinds.map_or(kept.kind == kind, |kinds| kinds.contains(&kept.kind))
                && kept.name == name
                && heading
                    .arguments
                    .as_ref()
                    .zip(kept.arguments.as_ref())
                    .is_none_or(|(one, other)| one == other)
                && table.as_ref().is_none_or(|table| kept.relation.as_ref() == Some(table));
            let is_within =
                kind == "schema" && split_name(kept.relation.as_ref().unwrap_or(&kept.name)).0 == name;
            let is_dependent = cascades
                && ["trigger", "event trigger", "policy"].contains(&kept.kind)
                && has_phrase(&kept.sql, &format!("{} (", split_name(&name).1));
            is_it
                || is_within
                || is_dependent
                || RELATIONS.contains(&kind) && kept.relation.as_ref() == Some(&name)
        };
        self.statements.retain(|kept| !is_dropped(kept));
        if kind == "index" {
            self.drop_part(None, &name);
        } else if RELATIONS.contains(&kind) {
            self.primary_keys.remove(&name);
            self.isolated_keys.retain(|(own, _)| *own != name);
            if self.creations.remove(&name).is_some() && kind == "table" {
                self.changes.push((line.position, NamedChange::DropTable(name)));
            }
        }
    }

    /// Forgets what was said of an index or a constraint, and the partitions' own parts of it.
    pub(super) fn drop_part(&mut self, table: Option<&str>, name: &str) {
        let parts: Vec<_> =
            self.index_parents.extract_if(|_, parent| parent == name).map(|(part, _)| part).collect();
        self.statements.retain(|kept| {
            let is_it = kept.name == name
                && table.zip(kept.relation.as_deref()).is_none_or(|(one, other)| one == other);
            !(is_it && ["index", "constraint"].contains(&kept.kind))
        });
        parts.iter().for_each(|part| self.drop_part(None, part));
    }

    /// CASCADE drops objects that no statement names.
    fn forget_what_is_gone(&mut self) {
        let (catalog, creations) = (&self.database.catalog, &self.creations);
        self.statements.retain(|kept| {
            let Some(relation) = kept.relation.as_ref().filter(|name| creations.contains_key(*name)) else {
                return true;
            };
            let lacks_column = kept.kind == "column"
                && catalog.table(relation).is_ok_and(|table| table.find_column(&kept.name).is_none());
            catalog.contains(relation) && !lacks_column
        });
    }
}

/// `kept.family` so far only tells how the statement was read.
fn family_of(kept: &KeptStatement, usual: SqlFamily) -> SqlFamily {
    if ONLY_IN_POSTGRES.contains(&kept.kind) {
        SqlFamily::Postgres
    } else if ONLY_IN_TERADATA.contains(&kept.kind) {
        SqlFamily::Teradata
    } else if kept.family == SqlFamily::MySql && kept.sql.contains('`') {
        SqlFamily::MySql
    } else {
        usual
    }
}
