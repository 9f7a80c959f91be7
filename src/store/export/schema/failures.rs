//! The statements that failed here. Each is passed on, or named as lost.

use super::heading::{DefinitionVerb, Heading};
use super::replay::{JournalLine, RELATIONS};
use super::{FailedStatement, WrittenSchema};
use crate::base::error::ErrorKind;
use crate::base::words::excerpt;
use crate::sql::{EditableSql, Splitter, split_name};
use crate::store::catalog::JournalEntry;
use crate::store::export::words::{first_word, has_phrase, name_at, names_in};

impl WrittenSchema<'_> {
    /// One that only uses what the engine lacks is carried along, and so is one that needs such an object.
    pub(super) fn take_failed(&mut self, FailedStatement { sql, error }: &FailedStatement) {
        let settings = &self.database.settings;
        let lexing = Splitter::default()
            .next(sql, settings.lexing())
            .map_or(settings.lexing(), |source| source.lexing);
        let entry = JournalEntry { sql: sql.clone(), lexing, search_path: settings.search_path.clone() };
        let line = JournalLine::new(&entry, usize::MAX);
        let heading = |line: &JournalLine| match self.is_preparing_block(sql) {
            true => Some(Heading::unnamed(DefinitionVerb::Create, "")),
            false => Heading::read(line.tokens.clone()),
        };
        let kept = line.as_ref().and_then(|line| Some(self.kept(&heading(line)?, line)));
        let is_lacking = matches!(
            error.kind,
            ErrorKind::Unimplemented | ErrorKind::UndefinedFunction | ErrorKind::UndefinedObject
        );
        let is_rolled_back = error.kind == ErrorKind::InFailedSqlTransaction;
        if is_rolled_back && self.database.catalog.journal().any(|standing| standing.sql == *sql) {
            return;
        }
        let why = match is_rolled_back {
            true => "another statement of its transaction failed, so it was rolled back".into(),
            false => format!("it did not run here ({})", error.message),
        };
        let Some(kept) = kept else {
            // A routine that is called may define things too.
            let verb = first_word(sql);
            if ["alter", "call", "create", "do"].contains(&verb.as_str())
                || verb == "select" && (is_lacking || self.may_define(sql))
            {
                self.remarks.note(&excerpt(sql), &format!("{why}, and is left out"));
            }
            return;
        };
        let is_carried = |name: &String| {
            self.statements
                .iter()
                .any(|other| other.position == usize::MAX && split_name(&other.name).1 == name)
        };
        let is_mended = kept.creates(RELATIONS)
            && self.database.catalog.contains(&kept.name)
            && !names_in(sql).contains(&"replace".to_owned());
        if kept.verb == DefinitionVerb::Drop || is_mended {
            return;
        }
        let is_about_names = matches!(error.kind, ErrorKind::UndefinedTable | ErrorKind::UndefinedColumn);
        // The export lacks what such a statement drops, as the design does.
        let drops_unknown =
            error.kind == ErrorKind::UndefinedObject && kept.kind == "table" && has_phrase(sql, "drop");
        if kept.is_view() && !is_about_names && !is_rolled_back
            || is_lacking && !drops_unknown
            || error.kind == ErrorKind::UndefinedTable && names_in(sql).iter().any(is_carried)
        {
            self.remarks.note(
                &kept.describe(),
                &format!("{why}, so it is no part of the design, and is passed on unchecked"),
            );
            self.statements.push(kept);
        } else {
            self.remarks.note(&kept.describe(), &format!("{why}, and is left out"));
        }
    }

    /// Whether a query calls a routine of the script's own, or one such as `create_distributed_table`.
    fn may_define(&self, query: &str) -> bool {
        let Some(sql) = EditableSql::new(query) else { return false };
        let mut called = sql.all().filter(|&at| sql.sees(at, "_ (")).filter_map(|at| name_at(&sql, at));
        called.any(|name| name.starts_with("create_") || self.database.catalog.routine_hint(&name).is_some())
    }

    /// Whether it is a DO block that creates what tables may need, such as a type or an extension. One that names a
    /// table was written for that table as it was then, and may fail on the design's.
    fn is_preparing_block(&self, sql: &str) -> bool {
        let text = sql.to_lowercase();
        let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let is_named = |name: &String| words.contains(&&*split_name(name).1.to_lowercase());
        first_word(sql) == "do" && words.contains(&"create") && !self.creations.keys().any(is_named)
    }
}
