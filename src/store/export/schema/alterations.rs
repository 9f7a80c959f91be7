//! The clauses of CREATE TABLE and ALTER TABLE that leave nothing in the catalog.

use super::heading::DefinitionVerb;
use super::replay::JournalLine;
use super::{KeptStatement, NamedChange, WrittenSchema};
use crate::sql::definition::{Alteration, ConstraintKind, Ddl, Like, TableElements};
use crate::sql::{EditableSql, name_of, qualified_name, quote_identifier, quote_table, split_name};
use crate::store::catalog::JournalEntry;
use crate::store::export::words::{has_phrase, name_at, with_table_renamed, with_word_renamed};
use sqlparser::tokenizer::Token;
use std::collections::HashMap;

impl WrittenSchema<'_> {
    pub(super) fn follow_table(&mut self, kept: KeptStatement, line: &JournalLine) {
        let (table, catalog) = (kept.name.clone(), &self.database.catalog);
        match line.ddl() {
            Some(Ddl::CreateTable(definition)) => {
                self.note_primary_key(&table, &definition.elements);
                self.keep_temporal_keys(&kept);
                let engine =
                    self.session.value("default_storage_engine").filter(|name| name.starts_with('\''));
                let implied = self.default_storage.iter().flatten().cloned();
                self.implied_storage.insert(
                    table.clone(),
                    implied.chain(engine.map(|name| format!("ENGINE = {name}"))).collect(),
                );
                let includes_more = |like: &&Like| {
                    !like.placement
                        && like
                            .included
                            .iter()
                            .any(|what| ["comments", "statistics", "storage"].contains(what))
                };
                if let Some(like) = definition.elements.like.as_ref().filter(includes_more) {
                    let text = format!(
                        "it is a copy of {}, but lacks what COMMENT, CREATE STATISTICS and SET STORAGE have said of that",
                        like.table
                    );
                    self.remarks.note(&table, &text);
                }
                if catalog.is_partition(&table) {
                    self.attached.insert(table, *definition);
                }
            }
            Some(Ddl::CreatePartition { .. } | Ddl::Skip(_)) => self.statements.push(kept),
            Some(Ddl::Isolate { key, .. }) => {
                self.isolated_keys.extend(key.first().map(|key| (table, key.to_string())))
            }
            // A dump that starts by dropping all says so of tables that do not exist yet.
            Some(Ddl::AlterTable { if_exists: true, .. }) if !self.creations.contains_key(&table) => {}
            Some(Ddl::AlterTable { alterations, .. }) => {
                let read = |sql: String| {
                    let entry = JournalEntry { sql, ..line.entry.clone() };
                    let Ddl::AlterTable { alterations, .. } =
                        JournalLine::new(&entry, line.position)?.ddl()?
                    else {
                        return None;
                    };
                    Some((entry.sql, alterations))
                };
                let clauses =
                    Some(&kept.sql).filter(|_| alterations.len() > 1).and_then(|sql| clauses_of(sql));
                let clauses: Option<Vec<_>> =
                    clauses.and_then(|clauses| clauses.into_iter().map(read).collect());
                for (sql, alterations) in clauses.unwrap_or_else(|| vec![(kept.sql.clone(), alterations)]) {
                    let kept = KeptStatement { sql, ..kept.clone() };
                    alterations
                        .iter()
                        .for_each(|alteration| self.follow_alteration(kept.clone(), alteration, line));
                }
            }
            _ => {}
        }
    }

    fn note_primary_key(&mut self, table: &str, elements: &TableElements) {
        let keys = elements.constraints.iter().filter(|key| matches!(key.kind, ConstraintKind::PrimaryKey));
        let keys = keys.map(|key| key.columns.iter().map(name_of).collect());
        self.primary_keys.entry(table.to_owned()).or_default().extend(keys);
    }

    /// The engine skips PostgreSQL 18's keys over ranges.
    fn keep_temporal_keys(&mut self, kept: &KeptStatement) {
        let Some(sql) = EditableSql::new(&kept.sql).filter(|_| is_temporal_key(&kept.sql)) else { return };
        let Some(list) = sql.find(sql.all(), "(").and_then(|open| sql.inside(open)) else { return };
        for key in
            sql.split(list, ",").into_iter().map(|item| sql.text(item)).filter(|item| is_temporal_key(item))
        {
            let sql = format!("ALTER TABLE {} ADD {key}", quote_table(&kept.name));
            self.statements.push(KeptStatement { sql, verb: DefinitionVerb::Alter, ..kept.clone() });
        }
    }

    /// `kept` has a statement of just this alteration, wherever the text can be cut so.
    fn follow_alteration(&mut self, kept: KeptStatement, alteration: &Alteration, line: &JournalLine) {
        let table = kept.name.clone();
        let is_not_stored =
            self.database.catalog.is_partition(&table) || self.database.catalog.view(&table).is_some();
        let keep = |schema: &mut Self, kept: KeptStatement| {
            if schema
                .statements
                .last()
                .is_none_or(|last| (last.position, &last.sql) != (kept.position, &kept.sql))
            {
                schema.statements.push(kept);
            }
        };
        match alteration {
            Alteration::Rename(new) => {
                let new = qualified_name(new.schema.as_deref().unwrap_or(split_name(&table).0), &new.name);
                // In MySQL its case counts, where the catalog's name has none.
                let mut words = line.tokens.iter().rev().filter_map(|next| match &next.token {
                    Token::Word(word) if word.quote_style == Some('`') => Some((&word.value, true)),
                    Token::Word(word) => Some((&word.value, line.entry.lexing.mysql_comments)),
                    _ => None,
                });
                let typed =
                    words.find(|(word, is_mysql)| *is_mysql && word.eq_ignore_ascii_case(split_name(&new).1));
                self.rename_table(&table, &new, typed.map(|(word, _)| word.as_str()));
                self.changes.push((line.position, NamedChange::RenameTable { old: table, new }));
            }
            Alteration::RenameColumn { .. }
                if let Some(view) =
                    self.statements.iter_mut().rfind(|view| view.is_view() && view.name == table) =>
            {
                view.has_renamed_columns = true
            }
            Alteration::RenameColumn { name, new_name } if name_of(name) != *new_name => {
                let (old, new) = (name_of(name), new_name.clone());
                self.rename_within(&table, &old, &new);
                self.changes.push((line.position, NamedChange::RenameColumn { table, old, new }));
            }
            Alteration::RenameConstraint { name, new_name } => self.rename_within(&table, name, new_name),
            Alteration::DropColumn { name, .. } => {
                self.changes.push((line.position, NamedChange::DropColumn { table, column: name_of(name) }));
            }
            Alteration::DropConstraint { name: Some(name), .. } => self.drop_part(Some(&table), name),
            Alteration::Add { elements, .. } if is_not_stored => {
                let name =
                    elements.constraints.first().and_then(|part| part.name.clone()).unwrap_or_default();
                keep(self, KeptStatement { kind: "constraint", name, ..kept });
            }
            Alteration::Add { elements, .. } => {
                self.note_primary_key(&table, elements);
                if elements.constraints.is_empty() && is_temporal_key(&kept.sql) {
                    keep(self, kept);
                }
            }
            Alteration::SetType(..)
                if has_phrase(&kept.sql, "collate") && !has_phrase(&kept.sql, "using") =>
            {
                keep(self, kept)
            }
            Alteration::SetDefault(..) | Alteration::SetNotNull(..) | Alteration::ValidateConstraint(_)
                if is_not_stored =>
            {
                keep(self, kept)
            }
            // The catalog has followed it, but an earlier statement that is kept would undo a part.
            Alteration::Recollate(_) => {
                let sets_options = |other: &KeptStatement| {
                    other.relation == kept.relation
                        && other.kind == "table"
                        && ["character set", "charset", "collate"]
                            .iter()
                            .any(|words| has_phrase(&other.sql, words))
                };
                let as_default = |sql: EditableSql| {
                    let at = sql.find(sql.all(), "convert to")?;
                    sql.edited([(at..at + 2, "DEFAULT".into())])
                };
                if self.statements.iter().any(sets_options)
                    && let Some(sql) = EditableSql::new(&kept.sql).and_then(as_default)
                {
                    keep(self, KeptStatement { sql, ..kept });
                }
            }
            // These only say how to run the statement.
            Alteration::Skip(what) if ["ALGORITHM", "LOCK"].contains(&what.as_str()) => {}
            Alteration::Skip(_)
                if has_phrase(&kept.sql, "enable keys") || has_phrase(&kept.sql, "disable keys") => {}
            Alteration::Skip(_)
            | Alteration::SetReplicaIdentity(_)
            | Alteration::SetTriggers { .. }
            | Alteration::SetAutoIncrement(_)
            | Alteration::SetTextOptions(_) => match altered_column(&kept.sql) {
                Some(name) => keep(self, KeptStatement { kind: "column", name, ..kept }),
                None => keep(self, kept),
            },
            _ => {}
        }
    }

    fn rename_table(&mut self, old: &str, new: &str, typed: Option<&str>) {
        fn rekey<T>(map: &mut HashMap<String, T>, old: &str, new: &str) {
            let value = map.remove(old);
            map.extend(value.map(|value| (new.to_owned(), value)));
        }
        rekey(&mut self.creations, old, new);
        rekey(&mut self.primary_keys, old, new);
        rekey(&mut self.attached, old, new);
        rekey(&mut self.implied_storage, old, new);
        let spellings: Vec<_> = self.spellings.extract_if(|(table, _), _| table == old).collect();
        self.spellings
            .extend(spellings.into_iter().map(|((_, name), typed)| ((new.to_owned(), name), typed)));
        let spelt = typed.map_or_else(
            || quote_identifier(split_name(new).1),
            |typed| format!("`{}`", typed.replace('`', "``")),
        );
        let statements = self.statements.iter_mut().flat_map(|kept| {
            kept.sql = with_table_renamed(&kept.sql, (old, new), &spelt);
            kept.relation.iter_mut().chain([&mut kept.name])
        });
        let names = statements.chain(self.isolated_keys.iter_mut().map(|(table, _)| table));
        names.filter(|name| *name == old).for_each(|name| new.clone_into(name));
    }

    /// Of a column or a constraint.
    fn rename_within(&mut self, table: &str, old: &str, new: &str) {
        let owns = |kept: &KeptStatement| {
            kept.kind == "sequence" && has_phrase(&kept.sql, &format!("{} . {old}", split_name(table).1))
        };
        for kept in
            self.statements.iter_mut().filter(|kept| kept.relation.as_deref() == Some(table) || owns(kept))
        {
            kept.sql = with_word_renamed(&kept.sql, old, new);
            if kept.name == old && ["column", "constraint"].contains(&kept.kind) {
                new.clone_into(&mut kept.name);
            }
        }
        let keys = self.primary_keys.get_mut(table).into_iter().flatten().flatten();
        keys.filter(|column| *column == old).for_each(|column| new.clone_into(column));
    }
}

fn is_temporal_key(sql: &str) -> bool {
    let lower = sql.to_lowercase();
    lower.contains("without overlaps") || lower.contains("foreign key") && has_phrase(sql, ", period _ )")
}

/// Where the first clause of an ALTER TABLE starts.
fn after_table_name(sql: &EditableSql) -> usize {
    let mut at = 2;
    at += if sql.sees(at, "if exists") { 2 } else { 0 };
    at += usize::from(sql.sees(at, "only"));
    while sql.sees(at + 1, ".") {
        at += 2;
    }
    at + 1
}

/// A statement for each clause of an ALTER TABLE.
fn clauses_of(text: &str) -> Option<Vec<String>> {
    let sql = EditableSql::new(text).filter(|sql| sql.sees(0, "alter table"))?;
    let start = after_table_name(&sql);
    let clauses = sql.split(start..sql.all().end, ",").into_iter();
    Some(clauses.map(|clause| format!("{} {}", sql.text(0..start), sql.text(clause))).collect())
}

fn altered_column(text: &str) -> Option<String> {
    let sql = EditableSql::new(text)?;
    let at =
        Some(after_table_name(&sql)).filter(|&at| sql.sees(at, "alter") && !sql.sees(at, "alter sortkey"))?;
    name_at(&sql, at + 1 + usize::from(sql.sees(at + 1, "column")))
}
