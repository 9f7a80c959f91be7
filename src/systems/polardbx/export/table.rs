//! CREATE TABLE for PolarDB-X, up to its placement.

use super::POLARDBX;
use super::column::{MysqlColumn, column_name};
use super::lengths::{characters, rooms, share_of_key};
use super::spelling::{quote, respelt};
use crate::base::words::listed;
use crate::sql::constraint::{Deferral, ReferentialAction};
use crate::store::catalog::{ForeignKey, GlobalIndex, Table};
use crate::store::export::Export;
use crate::store::export::definition::{note_no_join_indexes, note_no_set_table, table_name};
use crate::store::export::family::SqlFamily;
use crate::store::export::parts::{PartRole, TablePart};
use crate::store::export::portable::Crossing;
use crate::store::export::postgres::PostgresForeignKey;
use crate::store::export::schema::WrittenSchema;
use crate::store::export::words::{claim_name, first_word, names_in, spaced};
use std::collections::HashSet;

/// The table options of the other families.
const FOREIGN_OPTIONS: &[&str] =
    &["backup", "compound", "encode", "interleaved", "sortkey", "using", "with", "without"];

pub struct MysqlTable<'a> {
    schema: &'a WrittenSchema<'a>,
    pub table: &'a Table,
    family: SqlFamily,
    columns: Vec<MysqlColumn>,
    parts: Vec<TablePart>,
    notes: Export,
}

impl<'a> MysqlTable<'a> {
    pub fn new(schema: &'a WrittenSchema<'a>, table: &'a Table) -> Self {
        let (mut notes, family) = (Export::default(), schema.family_of(table));
        let crossing = Crossing { table, from: family, to: SqlFamily::MySql, system: POLARDBX, quote };
        let is_at_home = |part: &TablePart| {
            let has_method = part
                .method
                .as_deref()
                .is_none_or(|method| ["btree", "columnar", "fulltext", "hash", "spatial"].contains(&method));
            family == SqlFamily::MySql
                && has_method
                && part.role != PartRole::Exclusion
                && part.predicate.is_empty()
                && part.included.is_empty()
                && !part.item_list().contains("::")
        };
        let carry =
            |part: TablePart| if is_at_home(&part) { Some(part) } else { crossing.part(&mut notes, &part) };
        let mut parts: Vec<_> = TablePart::all_of(table).into_iter().filter_map(carry).collect();
        let rooms = rooms(table, &parts);
        let columns: Vec<_> = table
            .columns
            .iter()
            .zip(rooms)
            .map(|(column, room)| MysqlColumn::new(&mut notes, &crossing, column, room))
            .collect();
        for at in (0..columns.len()).filter(|&at| columns[at].is_serial) {
            if !parts.iter().any(|part| part.role != PartRole::PrimaryKey && part.is_key_on(&[at])) {
                parts.push(TablePart::on_columns(table, "", PartRole::Unique, &[at]));
            }
        }
        crossing.note_table_clauses(&mut notes, |clause| {
            clause == "TEMPORARY"
                || family == SqlFamily::MySql && !FOREIGN_OPTIONS.contains(&&*first_word(clause))
        });
        if table.columns.iter().any(|column| column.attributes.written_type.is_none())
            && schema.family() == SqlFamily::MySql
        {
            notes.note(&table.name, "the columns that a query gave it lack the NOT NULL, defaults and collations of those that it read");
        }
        crossing.note_inheritance(&mut notes);
        note_no_set_table(&mut notes, table, POLARDBX);
        note_no_join_indexes(&mut notes, table, POLARDBX);
        let folded = crossing.columns_ignoring_case();
        let exact: Vec<_> = table
            .columns
            .iter()
            .filter(|column| column.ty.is_text() && !folded.contains(&column.name))
            .map(|column| column.name.clone())
            .collect();
        if family != SqlFamily::MySql && !exact.is_empty() {
            notes.note(
                &table.name,
                &format!(
                    "under MySQL's usual collation, comparisons and keys on {} ignore case and accents",
                    listed(&exact)
                ),
            );
        }
        Self { schema, table, family, columns, parts, notes }
    }

    pub fn has_lax_default(&self) -> bool {
        self.columns.iter().any(MysqlColumn::has_lax_default)
    }

    fn name(&self) -> String {
        table_name(&self.table.name, |part| quote(self.schema.typed_name(self.table, part)))
    }

    /// As MySQL knows the part; `None` if it has yet to make a name up.
    fn name_of(&self, part: &str) -> Option<String> {
        let table = self.schema.typed_name(self.table, self.table.short_name());
        let made_up = self.table.mysql_name_under(table, part).filter(|_| self.family == SqlFamily::MySql);
        made_up.or_else(|| self.schema.spelling(self.table, part).map(str::to_owned))
    }

    fn list(&self, columns: &[usize]) -> String {
        columns.iter().map(|&at| column_name(&self.table.columns[at])).collect::<Vec<_>>().join(", ")
    }

    /// `CONSTRAINT name`, unless MySQL is to make one up. No two of a database are alike there.
    fn constraint(&self, script: &mut Export, name: &str, taken: &mut HashSet<String>) -> String {
        let Some(mut name) = self.name_of(name) else { return String::new() };
        if !taken.insert(name.clone()) {
            let free = claim_name(&name, taken);
            script.note(
                &self.table.name,
                &format!("the name {name} is taken in its database, so that constraint is called {free}"),
            );
            name = free;
        }
        format!("CONSTRAINT {}", quote(&name))
    }

    /// `place` gives a global index its clause.
    pub fn create(
        &self,
        script: &mut Export,
        all: &[Self],
        place: &dyn Fn(&Table) -> String,
        taken: &mut HashSet<String>,
    ) -> String {
        script.append(&self.notes);
        let (table, mut lines) =
            (self.table, self.columns.iter().map(|column| column.sql.clone()).collect::<Vec<_>>());
        for part in &self.parts {
            let global = table.global_indexes.iter().find(|index| index.table.name == part.name);
            match global.filter(|_| part.role != PartRole::PrimaryKey) {
                Some(index) => lines.push(self.global_index(index, place)),
                None if part.role == PartRole::Check => lines.extend(self.check(script, part, taken)),
                None => lines.extend(self.key(script, part)),
            }
        }
        for index in table.mysql_names.key_indexes.iter().filter(|_| self.family == SqlFamily::MySql) {
            let name = self.schema.spelling(table, &index.name).unwrap_or(&index.name);
            lines.push(format!("KEY {} ({})", quote(name), self.list(&index.positions(table))));
        }
        let counted = self.columns.iter().position(|column| column.counts);
        if let Some(at) = counted.filter(|&at| {
            !self
                .parts
                .iter()
                .any(|part| !part.is_global && part.items.first().is_some_and(|item| item.column == Some(at)))
        }) {
            script.note(
                &table.name,
                &format!(
                    "AUTO_INCREMENT needs an index that starts with {}, so one is added",
                    table.columns[at].name
                ),
            );
            lines.push(format!("KEY ({})", self.list(&[at])));
        }
        // MySQL counts in one column of a table.
        for (at, column) in table
            .columns
            .iter()
            .enumerate()
            .filter(|(at, _)| self.columns[*at].counts && Some(*at) != counted)
        {
            script.note(
                &table.name,
                &format!("only one column can be AUTO_INCREMENT, so {} no longer counts", column.name),
            );
            lines[at] = lines[at].replacen(" AUTO_INCREMENT", "", 1);
        }
        for key in &table.foreign_keys {
            let sql =
                self.foreign_key(script, key, all.iter().find(|parent| parent.table.name == key.parent));
            let is_in_column = self.family == SqlFamily::MySql && self.name_of(&key.name).is_none();
            match (sql, &key.columns[..]) {
                (None, _) => {}
                // Only there does MySQL 8 pass over it, as it did in the original.
                (Some(sql), &[at]) if is_in_column => lines[at] += &format!(" {sql}"),
                (Some(sql), columns) => {
                    let head = format!("FOREIGN KEY ({})", self.list(columns));
                    lines.push(spaced([&*self.constraint(script, &key.name, taken), &head, &sql]));
                }
            }
        }
        let is_engine = |clause: &&String| first_word(clause) == "engine";
        let implied = self.schema.implied_storage.get(&table.name).and_then(|all| all.iter().find(is_engine));
        let implied = implied.filter(|_| !table.attributes.storage.iter().any(|clause| is_engine(&clause)));
        let options = table.attributes.storage.iter().chain(implied).filter(|clause| {
            self.family == SqlFamily::MySql && !FOREIGN_OPTIONS.contains(&&*first_word(clause))
        });
        let temporary = if table.attributes.is_temporary { "TEMPORARY " } else { "" };
        let head = format!("CREATE {temporary}TABLE {} (\n    {}\n)", self.name(), lines.join(",\n    "));
        spaced([&*head, &respelt(&spaced(options.map(String::as_str)), &|_| false)])
    }

    fn is_column(&self, name: &str) -> bool {
        self.table.columns.iter().any(|column| column.name.eq_ignore_ascii_case(name))
    }

    fn check(&self, script: &mut Export, part: &TablePart, taken: &mut HashSet<String>) -> Option<String> {
        let (table, names) = (self.table, names_in(&part.item_list()));
        let changes = |action: Option<ReferentialAction>| {
            !matches!(action.unwrap_or_default(), ReferentialAction::NoAction | ReferentialAction::Restrict)
        };
        let is_set_by_key = |at: usize| {
            table.foreign_keys.iter().any(|key| {
                key.columns.contains(&at)
                    && (changes(key.on_update) || key.on_delete == Some(ReferentialAction::SetNull))
            })
        };
        let is_barred = |at: usize| {
            (table.columns[at].has_sequence() || is_set_by_key(at)) && names.contains(&table.columns[at].name)
        };
        if self.family != SqlFamily::MySql && (0..table.columns.len()).any(is_barred) {
            script.note(&table.name, &format!("{} reads a column that counts or that a foreign key sets, which MySQL refuses, so it is left out", part.describe()));
            return None;
        }
        let condition = respelt(&part.item_list(), &|name| self.is_column(name));
        Some(spaced([
            &*self.constraint(script, &part.name, taken),
            &format!("CHECK ({condition})"),
            &part.options,
        ]))
    }

    fn key(&self, script: &mut Export, part: &TablePart) -> Option<String> {
        let table = self.table;
        let (columns, mut items) = (part.items.iter().filter_map(|item| item.column), Vec::new());
        if self.family != SqlFamily::MySql && columns.clone().any(|at| self.columns[at].ty == "JSON") {
            script.note(
                &table.name,
                &format!(
                    "{} has a JSON column, which MySQL cannot index, so it is left out",
                    part.describe()
                ),
            );
            return None;
        }
        let prefix = share_of_key(table, &part.equal_columns());
        for item in &part.items {
            items.push(match item.column {
                None => respelt(&item.sql, &|name| self.is_column(name)),
                Some(at)
                    if self.family != SqlFamily::MySql
                        && !part.forbids_duplicates()
                        && characters(&self.columns[at].ty).is_some_and(|length| length > prefix) =>
                {
                    script.note(
                        &table.name,
                        &format!(
                            "{} has only the first {prefix} characters of {}",
                            part.describe(),
                            table.columns[at].name
                        ),
                    );
                    format!("{}({prefix})", self.list(&[at]))
                }
                Some(at) if item.details.starts_with('(') => self.list(&[at]) + &item.details,
                Some(at) => spaced([&*self.list(&[at]), &item.details]),
            });
        }
        if part.forbids_duplicates()
            && table.placement.map().is_some()
            && !table.is_local_to(&part.equal_columns())
        {
            let text = format!(
                "{} lacks the shard key, so it holds only within a shard; a UNIQUE GLOBAL INDEX would enforce it",
                part.name
            );
            script.note(&table.name, &text);
        }
        let (kind, method) = match (part.role, part.method.as_deref()) {
            (_, Some("columnar")) => ("CLUSTERED COLUMNAR INDEX".into(), None),
            (_, Some(kind @ ("fulltext" | "spatial"))) => {
                script.note(
                    &table.name,
                    &format!(
                        "{} is written as it was, but check that your PolarDB-X has {} indexes",
                        part.describe(),
                        kind.to_uppercase()
                    ),
                );
                (format!("{} KEY", kind.to_uppercase()), None)
            }
            (PartRole::PrimaryKey, method) => ("PRIMARY KEY".to_owned(), method),
            (_, method) if part.forbids_duplicates() => ("UNIQUE KEY".into(), method),
            (_, method) => ("KEY".into(), method),
        };
        let name = self
            .name_of(&part.name)
            .filter(|_| part.role != PartRole::PrimaryKey)
            .map(|name| quote(&name))
            .unwrap_or_default();
        let method = method.map(|method| format!("USING {}", method.to_uppercase())).unwrap_or_default();
        let options = respelt(&part.options, &|name| self.is_column(name) || name == "ngram");
        Some(spaced([&*kind, &name, &format!("({})", items.join(", ")), &method, &options]))
    }

    fn global_index(&self, index: &GlobalIndex, place: &dyn Fn(&Table) -> String) -> String {
        let unique = if index.unique { "UNIQUE" } else { "" };
        let kind = if index.clustered { "CLUSTERED INDEX" } else { "GLOBAL INDEX" };
        let name = quote(self.schema.spelling(self.table, &index.table.name).unwrap_or(&index.table.name));
        let covering = if index.covering.is_empty() {
            String::new()
        } else {
            format!("COVERING ({})", self.list(&index.covering))
        };
        spaced([
            unique,
            kind,
            &name,
            &format!("({})", self.list(&index.columns[..index.key_length])),
            &covering,
            &place(&index.table),
        ])
    }

    /// From REFERENCES on.
    fn foreign_key(&self, script: &mut Export, key: &ForeignKey, parent: Option<&Self>) -> Option<String> {
        let table = self.table;
        let mut note = |text: &str| {
            script.note(&table.name, &format!("{} {text}", PostgresForeignKey::new(table, key).describe()))
        };
        // With its checks off MySQL takes a key to a table that is gone, and its dumps have such keys.
        if parent.is_none() && self.family == SqlFamily::MySql && !key.parent_columns.is_empty() {
            let columns: Vec<_> = key.parent_columns.iter().map(|name| quote(name)).collect();
            let actions = key.rules_sql(table);
            return Some(format!(
                "REFERENCES {} ({}){actions}",
                table_name(&key.parent, quote),
                columns.join(", ")
            ));
        }
        let Some((parent, referenced)) =
            parent.and_then(|parent| Some((parent, key.referenced_columns(parent.table).ok()?)))
        else {
            note("leads to a table that the design lacks, so it is left out");
            return None;
        };
        let is_alike = |(&from, &to): (&usize, &usize)| {
            let (from, to) = (&self.columns[from].ty, &parent.columns[to].ty);
            from == to || from.contains("CHAR(") && to.contains("CHAR(")
        };
        let leads_to_key = parent.parts.iter().any(|part| {
            part.columns().is_some_and(|columns| columns == referenced) && part.forbids_duplicates()
        });
        if self.family != SqlFamily::MySql
            && !(leads_to_key && key.columns.iter().zip(&referenced).all(is_alike))
        {
            note("needs in MySQL a key of the same types in the same order, so it is left out");
            return None;
        } else if key.options.not_enforced {
            note("is not enforced, which MySQL cannot say, so it is left out");
            return None;
        }
        let can_be_null =
            key.set_on_delete.is_empty() && key.columns.iter().all(|&at| !table.columns[at].not_null);
        let mut sql = format!("REFERENCES {} ({})", parent.name(), parent.list(&referenced));
        let mut lost = Vec::new();
        for (event, action) in [("DELETE", key.on_delete), ("UPDATE", key.on_update)] {
            match action {
                Some(action)
                    if action == ReferentialAction::SetDefault
                        || action == ReferentialAction::SetNull && !can_be_null =>
                {
                    lost.push(format!("ON {event} {action}"))
                }
                Some(action) => sql += &format!(" ON {event} {action}"),
                None => {}
            }
        }
        lost.extend(key.match_full.then(|| "MATCH FULL".to_owned()));
        lost.extend((key.options.deferral != Deferral::NotDeferrable).then(|| "DEFERRABLE".to_owned()));
        if !lost.is_empty() {
            note(&format!("is written without its {}", listed(&lost)));
        }
        Some(sql)
    }
}
