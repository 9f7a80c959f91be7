//! PolarDB-X. One database is in DRDS mode or in AUTO mode, and takes only that mode's clauses.

mod column;
mod lengths;
mod spelling;
mod table;

use crate::sql::DEFAULT_SCHEMA;
use crate::sql::partitioning::PartitionStyle;
use crate::store::catalog::{Placement, Table};
use crate::store::export::Export;
use crate::store::export::definition::some_key;
use crate::store::export::family::SqlFamily;
use crate::store::export::partitions::ExportedPartitions;
use crate::store::export::schema::{KeptStatement, WrittenSchema};
use crate::store::router::Scheme;
use spelling::{quote, without_database};
use std::collections::HashSet;
use table::MysqlTable;

const POLARDBX: &str = "PolarDB-X";
/// MySQL 5.7 and MariaDB have it by default, so their dumps do.
const OBSOLETE_MODE: &str = "NO_AUTO_CREATE_USER";

pub fn write(script: &mut Export, schema: &WrittenSchema) {
    let (catalog, tables) = (&schema.database.catalog, schema.tables());
    let all = tables
        .iter()
        .flat_map(|table| table.global_indexes.iter().map(|index| &*index.table).chain([*table]));
    let keyed: Vec<_> =
        all.filter_map(|table| table.placement.map()).filter(|map| map.scheme != Scheme::Single).collect();
    let is_drds = !keyed.is_empty() && keyed.iter().all(|map| matches!(map.scheme, Scheme::Drds(_)));
    script.comment(&format!(
        "For a PolarDB-X database created with MODE = '{}'.",
        if is_drds { "drds" } else { "auto" }
    ));
    script.append(&schema.remarks);
    schema.note_other_families(script, SqlFamily::MySql);
    let kept = schema.statements.iter().filter(|kept| kept.family == SqlFamily::MySql);
    let (databases, objects): (Vec<_>, Vec<_>) =
        kept.partition(|kept| ["database", "schema"].contains(&kept.kind));
    for database in databases.iter().filter(|kept| {
        ["character", "charset", "collate"].iter().any(|word| kept.sql.to_lowercase().contains(word))
    }) {
        script.note(
            &database.describe(),
            &format!("create it yourself, with the character set of {}", database.sql),
        );
    }
    for name in schema.schemas_of_tables().into_iter().filter(|name| *name != DEFAULT_SCHEMA) {
        script.statement(&format!("CREATE DATABASE IF NOT EXISTS {}", quote(name)));
    }
    let groups = catalog.named_table_groups().filter(|&group| catalog.group_members(group).next().is_some());
    groups.for_each(|group| {
        script.statement(&format!("CREATE TABLEGROUP {}", quote(&catalog.table_group_name(group))))
    });
    let (sequences, mut objects): (Vec<_>, Vec<_>) =
        objects.into_iter().partition(|kept| kept.kind == "sequence");
    sequences.iter().for_each(|kept| write_kept(script, schema, kept));
    let definitions: Vec<_> = tables.iter().map(|table| MysqlTable::new(schema, table)).collect();
    let has_foreign_keys = tables.iter().any(|table| !table.foreign_keys.is_empty());
    if has_foreign_keys {
        script
            .note("foreign keys", "PolarDB-X enforces them only after SET GLOBAL ENABLE_FOREIGN_KEY = true");
        script.statement("SET FOREIGN_KEY_CHECKS = 0");
    }
    // These finish the tables, whose defaults MySQL checks again at each of them.
    let alterations: Vec<_> =
        objects.extract_if(.., |kept| kept.kind == "table" && kept.position != usize::MAX).collect();
    let is_lax = definitions.iter().any(MysqlTable::has_lax_default);
    under_settings(
        script,
        is_lax.then(|| ("sql_mode", "'NO_ENGINE_SUBSTITUTION'".into())).as_slice(),
        |script| {
            let mut taken = HashSet::new();
            for definition in &definitions {
                let placement = placement(script, schema, definition.table, is_drds);
                let sql =
                    definition.create(script, &definitions, &|index| clause(index, is_drds), &mut taken);
                script.statement(&format!("{sql} {placement}"));
            }
            alterations.iter().for_each(|kept| write_kept(script, schema, kept));
        },
    );
    if has_foreign_keys {
        script.statement("SET FOREIGN_KEY_CHECKS = 1");
    }
    objects.sort_by_key(|kept| kept.creates(&["event", "trigger"]));
    objects.iter().for_each(|kept| write_kept(script, schema, kept));
}

fn write_kept(script: &mut Export, schema: &WrittenSchema, kept: &KeptStatement) {
    if kept.creates(&["event", "trigger"]) {
        script.note(&kept.describe(), "it is written as it was, at the end, but PolarDB-X has none of its kind; the application has to do its work");
    }
    let mut settings = kept.settings.clone();
    for (_, value) in settings.iter_mut().filter(|(_, value)| value.contains(OBSOLETE_MODE)) {
        // MySQL passes over an empty item of the list.
        *value = value.replace(&format!("{OBSOLETE_MODE},"), "").replace(OBSOLETE_MODE, "");
        script.note(
            &kept.describe(),
            &format!("its sql_mode is written without {OBSOLETE_MODE}, which MySQL 8 refuses"),
        );
    }
    let home = schema.database.settings.home_database.as_deref();
    let sql = home.map_or_else(|| kept.sql.clone(), |home| without_database(&kept.sql, home));
    // The client would end a routine at the first semicolon in its body.
    under_settings(script, &settings, |script| match sql.contains(';') {
        true => script.sql += &format!("DELIMITER ;;\n{sql} ;;\nDELIMITER ;\n\n"),
        false => script.statement(&sql),
    });
}

/// Gives each setting its value for what `write` adds, and then the one that it had.
fn under_settings(script: &mut Export, settings: &[(&str, String)], write: impl FnOnce(&mut Export)) {
    for (name, value) in settings {
        script.sql += &format!("SET @saved_{name} = @@{name}, {name} = {value};\n");
    }
    write(script);
    let restored: Vec<_> = settings.iter().map(|(name, _)| format!("{name} = @saved_{name}")).collect();
    if !restored.is_empty() {
        script.statement(&format!("SET {}", restored.join(", ")));
    }
}

/// All that follows the table's options.
fn placement(script: &mut Export, schema: &WrittenSchema, table: &Table, is_drds: bool) -> String {
    // MySQL's own partitions are PolarDB-X's too, where they are the shards.
    let is_mysql = table.local_partitions.as_ref().is_some_and(|tree| tree.style == PartitionStyle::MySql);
    if let Some(clause) =
        table.local_partition_clause().filter(|_| is_mysql && table.placement == Placement::Local)
    {
        script.note(&table.name, "in PolarDB-X its partitions are spread over the nodes");
        return spelling::respelt(&clause, &|_| true);
    }
    note_placement(script, table, is_drds);
    ExportedPartitions::of(script, table, POLARDBX, &[]);
    let catalog = &schema.database.catalog;
    let group = catalog.named_table_groups().find(|&group| group == table.colocation_group);
    clause(table, is_drds)
        + &group
            .map(|group| format!(" TABLEGROUP = {}", quote(&catalog.table_group_name(group))))
            .unwrap_or_default()
}

fn clause(table: &Table, is_drds: bool) -> String {
    match &table.placement {
        Placement::Replicated => "BROADCAST".into(),
        Placement::Sharded { map, .. } if map.scheme != Scheme::Single => match is_drds {
            true => table.placement_clause_with(&quote),
            false => table.partition_clause(&some_key(table), &quote),
        },
        _ => "SINGLE".into(),
    }
}

fn note_placement(script: &mut Export, table: &Table, is_drds: bool) {
    let key = table.column_list(&some_key(table));
    let text = match table.placement.map().map(|map| (&map.scheme, map.family())) {
        Some((Scheme::Random, _)) => format!("PolarDB-X cannot deal rows out in turn, so it hashes ({key})"),
        Some((Scheme::Modulo | Scheme::Ring(_), family)) => {
            format!("PolarDB-X cannot place rows by {family}, so it hashes ({key})")
        }
        Some((Scheme::Murmur(murmur), _)) if murmur.cuts.is_some() => {
            "its hash partitions were split or merged, and CREATE TABLE makes them equal again".into()
        }
        Some((Scheme::Drds(_), _)) if !is_drds => {
            format!("other tables need AUTO mode, which has no dbpartition, so it hashes ({key})")
        }
        _ => return,
    };
    script.note(&table.name, &text);
}
