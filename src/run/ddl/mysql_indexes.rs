//! MySQL's rules for keys and indexes: what it calls them, which it adds, and what a dropped column leaves of them.

use super::draft::PendingTable;
use crate::base::error::Result;
use crate::sql::attributes::as_typed;
use crate::sql::definition::{Alteration, Constraint, ConstraintKind, Ddl};
use crate::sql::{self, Statement, quote_identifier};
use crate::store::catalog::{ForeignKeyIndex, MysqlName, MysqlNames, Table};
use crate::store::export::parts::{PartItem, PartRole, TablePart};
use std::sync::Arc;

impl PendingTable<'_> {
    pub(super) fn means_mysql(&self) -> bool {
        self.execution.database.settings.lexing().mysql_meaning
    }

    pub(super) fn mysql_names(&mut self) -> &mut MysqlNames {
        Arc::make_mut(&mut self.table.mysql_names)
    }

    /// Call it for a constraint that was just added as `own`. Every profile reads MySQL's dumps, so this is done in all.
    pub(super) fn name_as_mysql(&mut self, constraint: &Constraint, own: &str) -> Result<()> {
        let (columns, is_named) = (self.positions(&constraint.columns)?, constraint.name.is_some());
        let mut parts = std::mem::take(&mut self.mysql_names().of_parts);
        parts.retain(|(part, _)| part != own && self.has_constraint(part));
        self.mysql_names().of_parts = parts;
        let name = match &constraint.kind {
            // MySQL has no such foreign keys before version 9.
            ConstraintKind::ForeignKey { rules, .. } if rules.is_in_column => None,
            ConstraintKind::ForeignKey { .. } => {
                self.index_foreign_key(constraint.name.as_ref().or(constraint.index_name.as_ref()), &columns);
                (!is_named).then(|| self.next_numbered("ibfk"))
            }
            ConstraintKind::Check(_) => (!is_named).then(|| self.next_numbered("chk")),
            ConstraintKind::NotNull | ConstraintKind::Exclusion => None,
            kind => {
                let names = self.table.column_names(&columns);
                self.mysql_names().key_indexes.retain(|index| !names.starts_with(&index.columns));
                let may_be_named =
                    !is_named && matches!(kind, ConstraintKind::Unique | ConstraintKind::Index { .. });
                let first = columns.first().filter(|_| may_be_named);
                let made_up = first.map(|&first| self.vacant_index_name(first, own));
                constraint.index_name.clone().or(made_up).map(MysqlName::Index)
            }
        };
        self.mysql_names().of_parts.extend(name.map(|name| (own.to_owned(), name)));
        Ok(())
    }

    fn index_foreign_key(&mut self, name: Option<&String>, columns: &[usize]) {
        let (table, names) = (&self.table, self.table.column_names(columns));
        let mut indexes = (table.unique_keys.iter().map(|key| &key.columns[..]))
            .chain(table.indexes.iter().map(|index| &index.columns[..]))
            .chain(table.global_indexes.iter().map(|index| &index.columns[..index.key_length]));
        let is_longer =
            |index: &ForeignKeyIndex| index.columns.len() > names.len() && index.columns.starts_with(&names);
        if indexes.any(|own| own.starts_with(columns)) || table.mysql_names.key_indexes.iter().any(is_longer)
        {
            return;
        }
        self.mysql_names().key_indexes.retain(|index| !names.starts_with(&index.columns));
        let name = name.cloned().or_else(|| Some(self.vacant_index_name(*columns.first()?, "")));
        self.mysql_names().key_indexes.extend(name.map(|name| ForeignKeyIndex { name, columns: names }));
    }

    /// `email`, `email_2` and so on. `own` is the index that is to have it.
    fn vacant_index_name(&self, column: usize, own: &str) -> String {
        let (table, column) = (&self.table, &self.table.columns[column]);
        let parts = (table.unique_keys.iter().map(|key| &key.name))
            .chain(table.indexes.iter().map(|index| &index.name))
            .chain(table.global_indexes.iter().map(|index| &index.table.name));
        let taken: Vec<_> = parts
            .filter(|part| *part != own)
            .map(|part| table.mysql_name(part).unwrap_or_else(|| part.clone()))
            .chain(table.mysql_names.key_indexes.iter().map(|index| index.name.clone()))
            .chain(["PRIMARY".into()])
            .collect();
        let stem = as_typed(&column.name, [&column.attributes.spelling]);
        let mut names =
            std::iter::once(stem.to_owned()).chain((2_u32..).map(|number| format!("{stem}_{number}")));
        names.find(|name| !taken.iter().any(|other| other.eq_ignore_ascii_case(name))).unwrap_or_default()
    }

    /// It counts on from those that the table had before this statement, and those that the statement has made up.
    fn next_numbered(&self, kind: &'static str) -> MysqlName {
        let start = format!("{}_{kind}_", self.table.short_name()).to_lowercase();
        let stored = self.stored.iter().flat_map(|stored| {
            stored.constraint_names().map(|part| stored.mysql_name(part).unwrap_or_else(|| part.clone()))
        });
        let made_up =
            self.table.mysql_names.of_parts.iter().filter_map(|(part, _)| self.table.mysql_name(part));
        let numbers = stored
            .chain(made_up)
            .filter_map(|name| name.to_lowercase().strip_prefix(&start)?.parse::<u32>().ok());
        MysqlName::Numbered(kind, numbers.max().unwrap_or(0).saturating_add(1))
    }

    /// The engine's name for the part that a statement calls `name`.
    pub(super) fn part_called(&self, name: &str) -> String {
        let table = &self.table;
        let is_it = |part: &&String| {
            self.has_constraint(part)
                && table.mysql_name(part).is_some_and(|own| own.eq_ignore_ascii_case(name))
        };
        let primary =
            table.primary_unique_key().filter(|_| name.eq_ignore_ascii_case("primary")).map(|key| &key.name);
        let found = table.mysql_names.of_parts.iter().map(|(part, _)| part).find(is_it).or(primary);
        found.filter(|_| self.means_mysql()).map_or(name, String::as_str).to_owned()
    }

    /// Renames the index that MySQL made for a foreign key, or with no `new_name` drops it. Tells if there was one.
    pub(super) fn change_foreign_key_index(&mut self, name: &str, new_name: Option<&str>) -> bool {
        let indexes = &self.table.mysql_names.key_indexes;
        let found = indexes.iter().position(|index| index.name.eq_ignore_ascii_case(name));
        let Some(at) = found.filter(|_| self.means_mysql()) else { return false };
        match new_name {
            Some(new_name) => new_name.clone_into(&mut self.mysql_names().key_indexes[at].name),
            None => _ = self.mysql_names().key_indexes.remove(at),
        }
        true
    }

    /// In MySQL an index goes on with its other columns.
    pub(super) fn drop_column_from_indexes(&mut self, at: usize) -> Result<()> {
        let (names, parts) = (self.table.mysql_names.of_parts.clone(), TablePart::all_of(&self.table));
        let narrowed: Vec<_> =
            parts.iter().filter_map(|part| without_column(&self.table, part, at)).collect();
        self.drop_column(at)?;
        for clause in narrowed {
            if let Statement::Ddl(ddl) = sql::parse_text(&format!("ALTER TABLE t ADD {clause}"))?
                && let Ddl::AlterTable { alterations, .. } = *ddl
                && let [addition @ Alteration::Add { .. }] = &alterations[..]
            {
                self.alter(addition)?;
            }
        }
        self.mysql_names().of_parts = names;
        Ok(())
    }
}

/// What defines the part anew, if it has the column and others.
fn without_column(table: &Table, part: &TablePart, at: usize) -> Option<String> {
    part.columns().filter(|columns| columns.len() > 1 && columns.contains(&at) && !part.is_global)?;
    let name = quote_identifier(&part.name);
    let head = match (part.role, part.method.as_deref()) {
        (PartRole::PrimaryKey, _) => format!("CONSTRAINT {name} PRIMARY KEY"),
        (_, Some("fulltext")) => format!("FULLTEXT KEY {name}"),
        _ if part.forbids_duplicates() => format!("UNIQUE KEY {name}"),
        _ => format!("KEY {name}"),
    };
    let is_kept = |item: &&PartItem| item.column != Some(at);
    let spelt = |item: &PartItem| Some(format!("{} {}", table.column_list(&[item.column?]), item.details));
    let items: Vec<_> = part.items.iter().filter(is_kept).filter_map(spelt).collect();
    part.predicate.is_empty().then(|| format!("{head} ({}) {}", items.join(", "), part.options))
}
