//! A table for PostgreSQL, fitted to what a system that distributes it can enforce.

use super::column::PostgresColumn;
use super::parts::{constraint_sql, index_sql};
use crate::base::words::listed;
use crate::sql::partitioning::PartitionStyle;
use crate::sql::{quote_identifier, quote_table, split_name};
use crate::store::catalog::{ForeignKey, Table};
use crate::store::export::Export;
use crate::store::export::definition::{note_no_join_indexes, note_no_set_table};
use crate::store::export::family::SqlFamily;
use crate::store::export::partitions::ExportedPartitions;
use crate::store::export::parts::{PartItem, PartRole, TablePart};
use crate::store::export::portable::Crossing;
use crate::store::export::schema::WrittenSchema;
use crate::store::export::words::{LONGEST_NAME, claim_name, first_word, names_in, spaced};
use std::collections::HashSet;

/// What a system makes of one table.
#[derive(Clone)]
pub struct TableFit {
    pub system: &'static str,
    /// What it will be distributed by; `None` if each copy has every row.
    pub key: Option<Vec<usize>>,
    /// What places it, after a space.
    pub clause: String,
    pub keeps_inheritance: bool,
    /// The kinds of partitions that it may have.
    pub partition_styles: &'static [PartitionStyle],
    /// Whether the system reads Greenplum's options for storage.
    pub has_append_only_storage: bool,
}

pub struct PostgresTable<'a> {
    pub table: &'a Table,
    pub fit: TableFit,
    pub columns: Vec<PostgresColumn>,
    pub parts: Vec<TablePart>,
    /// The parts whose names the engine made up, and PostgreSQL would too.
    unnamed: Vec<String>,
    pub partitions: ExportedPartitions,
    storage: String,
    pub notes: Export,
}

#[derive(Clone)]
pub struct PostgresForeignKey {
    pub key: ForeignKey,
    /// From FOREIGN KEY on.
    pub sql: String,
}

impl TableFit {
    /// For PostgreSQL itself.
    pub fn whole(system: &'static str) -> Self {
        Self {
            system,
            key: None,
            clause: String::new(),
            keeps_inheritance: true,
            partition_styles: &[PartitionStyle::Postgres],
            has_append_only_storage: false,
        }
    }

    /// Whether a shard can check the part from its own rows.
    pub fn can_enforce(&self, part: &TablePart) -> bool {
        let equal = part.equal_columns();
        !part.forbids_duplicates()
            || self
                .key
                .as_ref()
                .is_none_or(|key| !key.is_empty() && key.iter().all(|column| equal.contains(column)))
    }

    fn reads_clause(&self, clause: &str) -> bool {
        const APPEND_ONLY: [&str; 5] =
            ["appendonly", "appendoptimized", "compresstype", "encoding", "orientation"];
        match names_in(clause).iter().any(|name| APPEND_ONLY.contains(&name.as_str())) {
            true => self.has_append_only_storage,
            false => ["collate", "compression", "storage", "tablespace", "using", "with", "without"]
                .contains(&&*first_word(clause)),
        }
    }
}

impl<'a> PostgresTable<'a> {
    /// `taken` has the names of relations, which PostgreSQL's indexes share.
    pub fn new(schema: &WrittenSchema, table: &'a Table, fit: TableFit, taken: &mut HashSet<String>) -> Self {
        let (mut notes, from) = (Export::default(), schema.family_of(table));
        let crossing =
            Crossing { table, from, to: SqlFamily::Postgres, system: fit.system, quote: quote_identifier };
        let reads = |clause: &str| from == SqlFamily::Postgres && fit.reads_clause(clause);
        let columns = (0..table.columns.len())
            .map(|at| PostgresColumn::new(&mut notes, schema, &crossing, at, &reads))
            .collect();
        crossing.note_table_clauses(&mut notes, |clause| {
            reads(clause) || ["UNLOGGED", "TEMPORARY"].contains(&clause)
        });
        let folded = crossing.columns_ignoring_case();
        if !folded.is_empty() {
            let text = format!(
                "in {}, comparisons and keys on {} heed case, where they did not",
                fit.system,
                listed(&folded)
            );
            notes.note(&table.name, &text);
        }
        if !fit.keeps_inheritance {
            crossing.note_inheritance(&mut notes);
        }
        note_no_set_table(&mut notes, table, fit.system);
        note_no_join_indexes(&mut notes, table, fit.system);
        let own = table.attributes.storage.iter().filter(|clause| reads(clause));
        let is_unsaid = |clause: &&String| own.clone().all(|said| first_word(said) != first_word(clause));
        let implied = schema
            .implied_storage
            .get(&table.name)
            .into_iter()
            .flatten()
            .filter(is_unsaid)
            .filter(|clause| fit.reads_clause(clause));
        let mut storage: Vec<_> = own.clone().chain(implied).map(String::as_str).collect();
        storage.sort_by_key(|clause| {
            ["using", "with", "without", "tablespace"].iter().position(|word| first_word(clause) == *word)
        });
        let mut built = Self {
            table,
            columns,
            parts: Vec::new(),
            unnamed: Vec::new(),
            partitions: ExportedPartitions::of(&mut notes, table, fit.system, fit.partition_styles),
            storage: spaced(storage),
            fit,
            notes,
        };
        for part in TablePart::all_of(table) {
            let check = table.checks.iter().find(|check| check.name == part.name);
            let is_of_domain =
                from == SqlFamily::Postgres && check.is_some_and(|check| check.domain.is_some());
            if !is_of_domain && !built.inherits_check(schema, &part) {
                built.add(schema, &crossing, part, taken);
            }
        }
        if from == SqlFamily::MySql {
            table.foreign_keys.iter().for_each(|key| built.index_foreign_key(&key.name, &key.columns));
            for index in &table.mysql_names.key_indexes {
                built.index_foreign_key(&index.name, &index.positions(table));
            }
        }
        built
    }

    /// MySQL does so unasked, and PostgreSQL does not.
    fn index_foreign_key(&mut self, key: &str, columns: &[usize]) {
        let serves = |part: &TablePart| part.columns().is_some_and(|own| own.starts_with(columns));
        if !self.parts.iter().any(serves) {
            let name = format!("{key}_idx");
            self.parts.push(TablePart::on_columns(
                self.table,
                &name,
                PartRole::Index { unique: false },
                columns,
            ));
            self.unnamed.push(name);
        }
    }

    fn inherits_check(&self, schema: &WrittenSchema, part: &TablePart) -> bool {
        let mut parents =
            self.table.inherits.iter().filter_map(|name| schema.database.catalog.table(name).ok());
        self.fit.keeps_inheritance
            && schema.spelling(self.table, &part.name).is_none()
            && parents.any(|parent| parent.checks.iter().any(|check| check.name == part.name))
    }

    fn add(
        &mut self,
        schema: &WrittenSchema,
        crossing: &Crossing,
        part: TablePart,
        taken: &mut HashSet<String>,
    ) {
        let (table, system) = (self.table, self.fit.system);
        let has_length = |item: &PartItem| item.details.starts_with('(');
        let is_at_home = crossing.from == SqlFamily::Postgres
            && !matches!(part.method.as_deref(), Some("fulltext" | "spatial" | "columnar"))
            && !part.items.iter().any(has_length);
        let carried = if is_at_home { Some(part) } else { crossing.part(&mut self.notes, &part) };
        let Some(mut part) = carried.and_then(|part| weakened(&mut self.notes, &table.name, &self.fit, part))
        else {
            return;
        };
        if part.is_global && !part.forbids_duplicates() {
            let text = format!(
                "{system} has no global index, so {} is local, and a lookup by it asks every node",
                part.name
            );
            self.notes.note(&table.name, &text);
        }
        // A name that PostgreSQL made up outlasts the names that it was made of.
        let is_outdated = crossing.from == SqlFamily::Postgres
            && (!part.name.starts_with(&format!("{}_", table.short_name()))
                || schema.has_renamed_column(table))
            && (part.role == PartRole::Check || part.columns().is_some())
            && part.name.len() <= LONGEST_NAME;
        if schema.spelling(table, &part.name).is_none() && !is_outdated {
            self.unnamed.push(part.name.clone());
        } else if part.role != PartRole::Check {
            let (home, short) = split_name(&table.name);
            if !taken.insert(format!("{home}.{}", part.name)) {
                let name =
                    claim_name(&format!("{home}.{short}_{}", part.name), taken).split_off(home.len() + 1);
                self.notes.note(
                    &table.name,
                    &format!("the name {} is taken in its schema, so that index is called {name}", part.name),
                );
                part.name = name;
            }
        }
        self.parts.push(part);
    }

    pub fn name(&self) -> String {
        quote_table(&self.table.name)
    }

    /// The columns of its primary key; none if the system cannot enforce that.
    pub fn primary_key(&self) -> Vec<usize> {
        self.parts
            .iter()
            .filter(|part| part.role == PartRole::PrimaryKey)
            .flat_map(TablePart::equal_columns)
            .collect()
    }

    pub fn is_partitioned(&self) -> bool {
        !self.partitions.clause.is_empty()
    }

    /// Its name as SQL, unless PostgreSQL is to make one up.
    fn name_of(&self, part: &TablePart) -> String {
        if self.unnamed.contains(&part.name) { String::new() } else { quote_identifier(&part.name) }
    }

    /// CREATE TABLE would validate a check, and give the partitions keys with names of its own.
    fn is_inline(&self, part: &TablePart) -> bool {
        match part.role {
            PartRole::Index { .. } => false,
            PartRole::Check => !part.not_valid,
            _ => self.partitions.statements.is_empty(),
        }
    }

    /// CREATE TABLE, and what sets an inherited column apart from its parent's.
    pub fn create(&self, schema: &WrittenSchema) -> Vec<String> {
        let (table, attributes) = (self.table, &self.table.attributes);
        let parents = if self.fit.keeps_inheritance { &table.inherits[..] } else { &[] };
        let (inherited, own): (Vec<_>, Vec<_>) = self
            .columns
            .iter()
            .zip(&table.columns)
            .partition(|(_, column)| column.is_only_inherited && !parents.is_empty());
        let constraints = self
            .parts
            .iter()
            .filter(|part| self.is_inline(part))
            .map(|part| constraint_sql(part, &self.name_of(part)));
        let lines: Vec<_> = own.iter().map(|(column, _)| column.sql()).chain(constraints).collect();
        let kind = match (attributes.is_temporary, attributes.is_unlogged) {
            (true, _) => "TEMPORARY ",
            (_, true) => "UNLOGGED ",
            _ => "",
        };
        let mut sql = format!("CREATE {kind}TABLE {} (\n    {}\n)", self.name(), lines.join(",\n    "));
        if !parents.is_empty() {
            sql += &format!(
                " INHERITS ({})",
                parents.iter().map(|name| quote_table(name)).collect::<Vec<_>>().join(", ")
            );
        }
        let (partitions, placement) = (self.partitions.clause.trim_start(), self.fit.clause.trim_start());
        // Greenplum's own form follows the placement, and PostgreSQL's comes before it.
        let is_late =
            table.local_partitions.as_ref().is_some_and(|tree| tree.style == PartitionStyle::Greenplum)
                && self.partitions.statements.is_empty();
        let clauses = if is_late {
            [&sql, &self.storage, placement, partitions]
        } else {
            [&sql, partitions, &self.storage, placement]
        };
        let mut statements = vec![spaced(clauses)];
        statements.extend(own.iter().filter_map(|(column, _)| column.renaming.clone()));
        for (column, stored) in inherited {
            let parents = parents.iter().filter_map(|name| schema.database.catalog.table(name).ok());
            let Some(original) =
                parents.flat_map(|parent| &parent.columns).find(|own| own.name == column.name)
            else {
                continue;
            };
            let start =
                format!("ALTER TABLE ONLY {} ALTER COLUMN {}", self.name(), quote_identifier(&column.name));
            if column.value.starts_with("DEFAULT") {
                statements.push(format!("{start} SET {}", column.value));
            } else if stored.default.is_none() && column.value.is_empty() && original.default.is_some() {
                statements.push(format!("{start} DROP DEFAULT"));
            }
            statements
                .extend((stored.not_null && !original.not_null).then(|| format!("{start} SET NOT NULL")));
        }
        statements
    }

    /// The indexes, and the constraints that CREATE TABLE does not have.
    pub fn add_parts(&self) -> Vec<String> {
        let statement = |part: &TablePart| match part.role {
            PartRole::Index { .. } => index_sql(part, &self.name_of(part), &self.name()),
            _ => format!("ALTER TABLE {} ADD {}", self.name(), constraint_sql(part, &self.name_of(part))),
        };
        self.parts.iter().filter(|part| !self.is_inline(part)).map(statement).collect()
    }

    /// `key` of this table, if what it leads to is still a key of `parent`. Otherwise a note says why it is lost.
    pub fn foreign_key(
        &self,
        notes: &mut Export,
        key: &ForeignKey,
        parent: Option<&Self>,
    ) -> Option<PostgresForeignKey> {
        let is_key = |parent: &Self| {
            key.referenced_columns(parent.table)
                .is_ok_and(|columns| parent.parts.iter().any(|part| part.is_key_on(&columns)))
        };
        let built = PostgresForeignKey::new(self.table, key);
        let obstacle = match parent {
            Some(parent) if is_key(parent) => return Some(built),
            Some(_) => "leads to columns that are no unique key there",
            None => "leads to a table that the design lacks",
        };
        notes.note(&self.table.name, &format!("{} {obstacle}, so it is left out", built.describe()));
        None
    }
}

impl PostgresForeignKey {
    pub fn new(table: &Table, key: &ForeignKey) -> Self {
        let named: Vec<_> = key.parent_columns.iter().map(|name| quote_identifier(name)).collect();
        let named = if named.is_empty() { String::new() } else { format!(" ({})", named.join(", ")) };
        let (columns, parent) = (table.column_list(&key.columns), quote_table(&key.parent));
        Self {
            key: key.clone(),
            sql: format!("FOREIGN KEY ({columns}) REFERENCES {parent}{named}{}", key.rules_sql(table)),
        }
    }

    pub fn describe(&self) -> String {
        format!("{}, {},", self.key.name, self.sql)
    }

    pub fn add_to(&self, table: &str) -> String {
        format!(
            "ALTER TABLE {} ADD CONSTRAINT {} {}",
            quote_table(table),
            quote_identifier(&self.key.name),
            self.sql
        )
    }
}

/// What is left of a part that the system may be unable to enforce.
pub(super) fn weakened(
    notes: &mut Export,
    table: &str,
    fit: &TableFit,
    part: TablePart,
) -> Option<TablePart> {
    if fit.can_enforce(&part) {
        return Some(part);
    }
    let is_lost = part.role == PartRole::Exclusion;
    let fate = if is_lost { "it is left out" } else { "it is a plain index" };
    notes.note(
        table,
        &format!(
            "{} lacks the distribution key, so {} cannot enforce it; {fate}",
            part.describe(),
            fit.system
        ),
    );
    let options =
        if matches!(part.role, PartRole::Index { .. }) { part.options.clone() } else { String::new() };
    (!is_lost).then_some(TablePart {
        role: PartRole::Index { unique: false },
        nulls_not_distinct: false,
        options,
        ..part
    })
}
