//! Puts a whole schema in an order in which PostgreSQL can load it.

use super::column::enum_name;
use super::table::PostgresTable;
use crate::base::types::DataType;
use crate::sql::{DEFAULT_SCHEMA, EditableSql, quote_identifier, quote_literal, quote_table, split_name};
use crate::store::export::Export;
use crate::store::export::family::SqlFamily;
use crate::store::export::parts::PartRole;
use crate::store::export::schema::{
    DefinitionVerb, KeptStatement, KeyWidening, WIDER_GROUPS, WrittenSchema, with_wider_groups,
};
use crate::store::export::words::{has_phrase, names_in};
use std::collections::{HashMap, HashSet};

/// When a statement can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ScriptStage {
    /// Extensions, types, sequences and functions, which tables may need.
    BeforeTables,
    /// The indexes and keys of single partitions, which those of the whole table then take for their own.
    OnPartitions,
    /// Views, and the functions that name a table.
    AfterTables,
    /// Triggers, policies, owners and grants.
    Attached,
    /// Comments, which may be on foreign keys.
    Last,
    /// What concerns the server, and no one database.
    Never,
}

/// The statements of PostgreSQL's family, each with its stage.
pub fn stages<'s>(schema: &'s WrittenSchema) -> Vec<(ScriptStage, &'s KeptStatement)> {
    let catalog = &schema.database.catalog;
    let by_short_name: HashMap<_, _> = catalog
        .names()
        .filter(|name| catalog.sequence(name).is_none())
        .map(|name| (split_name(name).1, name))
        .collect();
    let texts = catalog.tables().flat_map(|table| {
        let columns = table.columns.iter().flat_map(|column| {
            [
                Some(&column.attributes.type_as_written().text),
                column.attributes.written_value.as_ref(),
                column.skipped_default.as_ref(),
            ]
        });
        columns.flatten()
    });
    let checks = catalog
        .tables()
        .flat_map(|table| &table.written)
        .map(|part| &part.sql)
        .filter(|sql| sql.to_lowercase().starts_with("check"));
    let used_by_tables: HashSet<_> = texts.chain(checks).flat_map(|text| names_in(text)).collect();
    let parts = catalog.tables().flat_map(|table| &table.written).map(|part| &part.sql);
    let views = schema.statements.iter().filter(|kept| kept.is_view()).map(|kept| &kept.sql);
    let used_by_indexes_or_views: HashSet<_> = parts.chain(views).flat_map(|text| names_in(text)).collect();
    let mut late = HashSet::new();
    let mut stage_of = |kept: &KeptStatement| {
        let is_on_partition = kept.relation.as_ref().is_some_and(|name| catalog.is_partition(name));
        let short = split_name(&kept.name).1;
        let needs_tables = |late: &HashSet<String>| {
            let is_needed = |name: &String| {
                late.contains(name)
                    || by_short_name
                        .get(name.as_str())
                        .is_some_and(|table| schema.is_older(table, kept.position))
            };
            !used_by_tables.contains(short) && names_in(&kept.sql).iter().any(is_needed)
        };
        match (kept.verb, kept.kind) {
            (_, "database" | "system") => ScriptStage::Never,
            (DefinitionVerb::Comment, _) => ScriptStage::Last,
            (DefinitionVerb::Alter, "constraint") if has_phrase(&kept.sql, "foreign key") => {
                ScriptStage::Last
            }
            (_, "index" | "constraint") if is_on_partition => ScriptStage::OnPartitions,
            (DefinitionVerb::Create, "schema" | "extension" | "role" | "sequence" | "user") => {
                ScriptStage::BeforeTables
            }
            (DefinitionVerb::Create, "view" | "materialized view" | "foreign table" | "table") => {
                ScriptStage::AfterTables
            }
            (DefinitionVerb::Grant, _)
            | (_, "event trigger" | "publication" | "subscription" | "default privileges") => {
                ScriptStage::Attached
            }
            (DefinitionVerb::Alter, "type" | "domain")
                if !(has_phrase(&kept.sql, "owner to")
                    || late.contains(short)
                    // The engine has not followed it, so the tables have the old name.
                    || has_phrase(&kept.sql, "rename") && used_by_tables.contains(short)) =>
            {
                ScriptStage::BeforeTables
            }
            // It comes as late as it can, since what was attached before it has the old name.
            (DefinitionVerb::Alter, "function") if has_phrase(&kept.sql, "rename to") => {
                match names_in(&kept.sql).pop().unwrap_or_default() {
                    new if used_by_tables.contains(&new) && !late.contains(short) => {
                        ScriptStage::BeforeTables
                    }
                    new if used_by_indexes_or_views.contains(&new) => ScriptStage::AfterTables,
                    _ => ScriptStage::Attached,
                }
            }
            _ if kept.verb == DefinitionVerb::Alter || kept.relation.is_some() => ScriptStage::Attached,
            _ if needs_tables(&late) => {
                late.insert(short.to_owned());
                ScriptStage::AfterTables
            }
            _ => ScriptStage::BeforeTables,
        }
    };
    // A partition's CREATE TABLE goes with its table.
    let is_wanted = |kept: &&KeptStatement| {
        kept.family == SqlFamily::Postgres && !(kept.creates(&["table"]) && catalog.contains(&kept.name))
    };
    schema.statements.iter().filter(is_wanted).map(|kept| (stage_of(kept), kept)).collect()
}

/// The statement, between changes of the search path if it names an object of another schema than `public` without that.
pub fn in_its_schema(schema: &WrittenSchema, kept: &KeptStatement, sql: &str) -> String {
    match kept.search_path.first().filter(|first| !["", DEFAULT_SCHEMA, "$user"].contains(&first.as_str())) {
        Some(_) => format!("{};\n{sql};\n{}", set_search_path(&kept.search_path), usual_search_path(schema)),
        None => sql.to_owned(),
    }
}

fn set_search_path(schemas: &[String]) -> String {
    format!(
        "SET search_path = {}",
        schemas.iter().map(|name| quote_identifier(name)).collect::<Vec<_>>().join(", ")
    )
}

fn usual_search_path(schema: &WrittenSchema) -> String {
    set_search_path(&[&[DEFAULT_SCHEMA.to_owned()][..], &schema.searched_schemas].concat())
}

pub struct PostgresScript<'a> {
    schema: &'a WrittenSchema<'a>,
    tables: Vec<&'a PostgresTable<'a>>,
    /// A system may take out what it cannot have.
    pub statements: Vec<(ScriptStage, &'a KeptStatement)>,
}

impl<'a> PostgresScript<'a> {
    pub fn new(schema: &'a WrittenSchema<'a>, tables: Vec<&'a PostgresTable<'a>>) -> Self {
        Self { schema, tables, statements: stages(schema) }
    }

    /// The names that indexes cannot take, each with its schema.
    pub fn names_of_relations(schema: &WrittenSchema) -> HashSet<String> {
        schema
            .database
            .catalog
            .names()
            .map(|name| split_name(name))
            .map(|(home, short)| format!("{home}.{short}"))
            .collect()
    }

    /// All that comes before the tables are distributed and their foreign keys are added.
    pub fn write_definitions(&self, script: &mut Export) {
        let schema = self.schema;
        script.append(&schema.remarks);
        schema.note_other_families(script, SqlFamily::Postgres);
        for (_, kept) in self.statements.iter().filter(|(stage, _)| *stage == ScriptStage::Never) {
            script.note(&kept.describe(), "it is about the server or the database itself, and is left out");
        }
        if self.statements.iter().any(|(_, kept)| kept.creates(&["function", "procedure"])) {
            script.statement("SET check_function_bodies = false");
        }
        for name in schema.schemas_of_tables().into_iter().filter(|name| *name != DEFAULT_SCHEMA) {
            if !self.statements.iter().any(|(_, kept)| kept.creates(&["schema"]) && kept.name == name) {
                script.statement(&format!("CREATE SCHEMA IF NOT EXISTS {}", quote_identifier(name)));
            }
        }
        if schema.searched_schemas.iter().any(|name| !["", "$user", "pg_catalog"].contains(&name.as_str())) {
            script.statement(&usual_search_path(schema));
        }
        self.write_stage(script, ScriptStage::BeforeTables);
        for table in &self.tables {
            script.append(&table.notes);
            let statements = [table.create_enums(), table.create(schema), table.create_partitions(schema)];
            statements.iter().flatten().for_each(|sql| script.statement(sql));
        }
        self.write_stage(script, ScriptStage::OnPartitions);
        // A view may rely on a primary key, and an index on a function that comes after the tables.
        let (keys, indexes): (Vec<_>, Vec<_>) =
            self.tables.iter().flat_map(|table| table.add_parts()).partition(|sql| sql.starts_with("ALTER"));
        keys.iter().for_each(|sql| script.statement(sql));
        self.write_stage(script, ScriptStage::AfterTables);
        indexes.iter().for_each(|sql| script.statement(sql));
        for (_, kept) in self.statements.iter().filter(|(_, kept)| kept.creates(&["sequence"])) {
            if let Some(owner) = cut_owner(&kept.sql).1 {
                script.statement(&in_its_schema(
                    schema,
                    kept,
                    &format!("ALTER SEQUENCE {} {owner}", quote_table(&kept.name)),
                ));
            }
        }
        self.write_stage(script, ScriptStage::Attached);
    }

    /// `foreign_keys` has the names of those that were written.
    pub fn write_comments(&mut self, script: &mut Export, foreign_keys: &[&String]) {
        let tables = &self.tables;
        self.statements.retain(|(stage, kept)| {
            let table = tables.iter().find(|table| Some(&table.table.name) == kept.relation.as_ref());
            let is_constraint = |table: &&PostgresTable| {
                foreign_keys.contains(&&kept.name)
                    || table
                        .parts
                        .iter()
                        .any(|part| part.name == kept.name && !matches!(part.role, PartRole::Index { .. }))
            };
            let is_lost = *stage == ScriptStage::Last
                && kept.kind == "constraint"
                && table.is_some_and(|table| !is_constraint(table));
            if is_lost {
                script.note(&kept.describe(), "its constraint is none here, so it is left out");
            }
            !is_lost
        });
        self.write_stage(script, ScriptStage::Last);
    }

    /// The primary keys that the design has and the system cannot.
    fn lost_keys(&self) -> Vec<KeyWidening> {
        let tables = self.tables.iter().filter(|own| own.primary_key().is_empty()).map(|own| own.table);
        tables
            .filter_map(|table| KeyWidening::between(table, &table.column_names(&table.primary_key), &[]))
            .collect()
    }

    fn write_stage(&self, script: &mut Export, wanted: ScriptStage) {
        let catalog = &self.schema.database.catalog;
        for (_, kept) in self.statements.iter().filter(|(stage, _)| *stage == wanted) {
            let partition = kept.relation.as_ref().filter(|name| catalog.is_partition(name));
            let table = partition
                .and_then(|name| self.tables.iter().find(|table| table.table.name == catalog.root(name)));
            let sql = match table {
                // Its partitions are left out, as a note says.
                Some(table) if !table.is_partitioned() => None,
                Some(table) if wanted == ScriptStage::OnPartitions => {
                    table.part_of_partition(script, self.schema, kept)
                }
                _ if kept.creates(&["sequence"]) => Some(cut_owner(&kept.sql).0),
                _ if kept.is_view() => {
                    let wider = with_wider_groups(&kept.sql, &self.lost_keys());
                    wider
                        .inspect(|_| script.note(&kept.describe(), WIDER_GROUPS))
                        .or_else(|| Some(kept.sql.clone()))
                }
                _ => Some(kept.sql.clone()),
            };
            sql.iter().for_each(|sql| script.statement(&in_its_schema(self.schema, kept, sql)));
        }
    }
}

/// A CREATE SEQUENCE without its OWNED BY, which has to wait for the table; and that clause.
fn cut_owner(text: &str) -> (String, Option<String>) {
    let cut = EditableSql::new(text).and_then(|sql| {
        let start = sql.find(sql.all(), "owned by")?;
        let end = (start + 2..).step_by(2).find(|&at| !sql.sees(at + 1, "."))? + 1;
        Some((sql.edited([(start..end, String::new())])?, Some(sql.text(start..end).to_owned())))
    });
    cut.unwrap_or_else(|| (text.to_owned(), None))
}

impl PostgresTable<'_> {
    /// The types for MySQL's enums, which stand in their columns.
    pub fn create_enums(&self) -> Vec<String> {
        let definitions = self.table.columns.iter().filter_map(|column| match column.ty {
            DataType::Enum(definition) if definition.name.starts_with("enum(") => Some((column, definition)),
            _ => None,
        });
        let statements = definitions.map(|(column, definition)| {
            let labels: Vec<_> = definition.labels.iter().map(|label| quote_literal(label)).collect();
            let name = quote_table(&enum_name(self.table, column, &definition.name));
            format!("CREATE TYPE {name} AS ENUM ({})", labels.join(", "))
        });
        statements.collect()
    }
}
