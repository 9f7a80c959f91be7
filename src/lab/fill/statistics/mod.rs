//! Reads production's statistics into a plan. Each kind of file is first cut into records of named fields.

mod collect;
mod dump;
mod record;
mod sheet;

pub use collect::{Server, collect_script};

use super::{FillPlan, StatisticsFile};
use crate::base::error::{Error, Result};
use crate::base::words::{counted, listed};
use crate::sql::{DEFAULT_SCHEMA, split_name};
use crate::store::database::Database;
use record::StatisticsRecord;
use std::collections::{BTreeMap, BTreeSet};

/// A note names only so many things.
const MOST_NAMED: usize = 5;

pub fn read_statistics(files: &[StatisticsFile], database: &Database, plan: &mut FillPlan) -> Result<()> {
    let mut reading =
        StatisticsReading { database, plan, sizes: BTreeMap::new(), strangers: BTreeSet::new() };
    for file in files {
        let in_file = |error: Error| Error { message: format!("{}: {}", file.name, error.message), ..error };
        let records = records(&file.text, database).map_err(in_file)?;
        let mut used = 0;
        for record in &records {
            used += usize::from(reading.take(record).map_err(|error| in_file(record.placed(error)))?);
        }
        if records.is_empty() {
            let note =
                format!("{} has a header and no statistics. Run ANALYZE before collecting them.", file.name);
            reading.plan.notes.push(note);
        } else if used == 0 {
            let error = Error::undefined_table("none of its tables is in the schema");
            return Err(in_file(error.with_hint("Load the dump of the same database first.")));
        }
    }
    reading.finish();
    Ok(())
}

fn records(text: &str, database: &Database) -> Result<Vec<StatisticsRecord>> {
    if text.starts_with("PGDMP") {
        return Err(Error::invalid_parameter_value("this is an archive of pg_dump's, and no text")
            .with_hint("Turn it into SQL with pg_restore --statistics-only --file=statistics.sql ARCHIVE."));
    }
    if dump::has_statistics(text) { dump::records(text, database) } else { sheet::records(text) }
}

struct StatisticsReading<'a> {
    database: &'a Database,
    plan: &'a mut FillPlan,
    /// By the name of a table or a partition. A file that is given twice counts once.
    sizes: BTreeMap<String, u64>,
    /// The tables and columns that the schema lacks.
    strangers: BTreeSet<String>,
}

impl StatisticsReading<'_> {
    /// Says whether the record is about a table of the schema.
    fn take(&mut self, record: &StatisticsRecord) -> Result<bool> {
        let catalog = &self.database.catalog;
        let Some(relation) = self.relation(record) else {
            // Such a query usually lists views and the server's own catalog too, and a dump lists the indexes.
            if record.table().is_empty() {
                self.plan.notes.push(format!(
                    "Line {} of the statistics names no table, and was left out.",
                    record.line
                ));
            } else if !record.is_of_the_server() && !self.is_index(record.table()) && !record.says_nothing() {
                self.strangers.insert(record.table().to_owned());
            }
            return Ok(false);
        };
        if let Some(rows) = record.rows()? {
            self.sizes.insert(relation.clone(), rows);
        }
        let Some(mut statistics) = record.column_statistics()? else { return Ok(true) };
        let table = catalog.table(catalog.root(&relation))?;
        let named =
            || table.columns.iter().position(|column| column.name.eq_ignore_ascii_case(&statistics.column));
        let Some(column) = table.find_column(&statistics.column).or_else(named) else {
            self.strangers.insert(format!("{}.{}", table.name, statistics.column));
            return Ok(true);
        };
        statistics.column.clone_from(&table.columns[column].name);
        if let Some(fill) = self.plan.tables.iter_mut().find(|fill| fill.name == table.name) {
            // One partition's statistics serve only while there are none of the whole table.
            if relation == table.name {
                fill.statistics.retain(|known| known.column != statistics.column);
            }
            if fill.statistics_of(&statistics.column).is_none() {
                fill.statistics.push(statistics);
            }
        }
        Ok(true)
    }

    /// The table or partition that a record is about. MySQL's schema is the database, which a dump leaves out.
    fn relation(&self, record: &StatisticsRecord) -> Option<String> {
        let catalog = &self.database.catalog;
        let (schema, table) = match record.schema() {
            Some(schema) => (schema, record.table()),
            None => split_name(record.table()),
        };
        let has_schema = schema != DEFAULT_SCHEMA && catalog.names().any(|name| split_name(name).0 == schema);
        let named = catalog.names().filter(|name| split_name(name).1.eq_ignore_ascii_case(table));
        // An application's own table may be called `pg_search_documents`.
        let is_foreign = record.schema().is_some() && record.is_of_the_server();
        let named = named.filter(|name| !is_foreign && catalog.table(catalog.root(name)).is_ok());
        let named = named.filter(|name| !has_schema || split_name(name).0 == schema);
        named.max_by_key(|name| (split_name(name).0 == schema, split_name(name).1 == table)).cloned()
    }

    fn is_index(&self, name: &str) -> bool {
        self.database.catalog.tables().any(|table| {
            let written = table.written.iter().map(|part| &part.name);
            table.constraint_names().chain(written).any(|known| known == name)
        })
    }

    fn finish(self) {
        let catalog = &self.database.catalog;
        for fill in &mut self.plan.tables {
            let parts =
                self.sizes.iter().filter(|(name, _)| **name != fill.name && catalog.root(name) == fill.name);
            let of_parts = parts.map(|(_, rows)| *rows).reduce(u64::saturating_add);
            fill.real_rows = self.sizes.get(&fill.name).copied().max(of_parts);
            // Only a table with rows has statistics of its columns, so its size was never measured.
            if fill.real_rows == Some(0) && !fill.statistics.is_empty() {
                fill.real_rows = None;
            }
        }
        let unsized_tables = self.plan.tables.iter().filter(|fill| fill.real_rows.is_none());
        let unsized_tables: Vec<String> = unsized_tables.map(|fill| fill.name.clone()).collect();
        if !self.sizes.is_empty() && !unsized_tables.is_empty() {
            let note = format!(
                "The statistics have no size for {}. Run ANALYZE before collecting them.",
                some(&unsized_tables)
            );
            self.plan.notes.push(note);
        } else if self.sizes.is_empty() && self.plan.tables.iter().any(|fill| !fill.statistics.is_empty()) {
            self.plan
                .notes
                .push("The statistics have no table sizes. Add a file of relname,reltuples.".into());
        }
        if !self.strangers.is_empty() {
            let names: Vec<String> = self.strangers.into_iter().collect();
            self.plan
                .notes
                .push(format!("The schema lacks {}, whose statistics were left out.", some(&names)));
        }
    }
}

fn some(names: &[String]) -> String {
    match names.split_at_checked(MOST_NAMED) {
        Some((first, rest @ [_, ..])) => {
            format!("{} and {}", first.join(", "), counted(rest.len() as u64, "other"))
        }
        _ => listed(names),
    }
}
