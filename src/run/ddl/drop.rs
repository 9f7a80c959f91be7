//! DROP and TRUNCATE.

use super::domains::is_of_domain;
use super::draft::PendingTable;
use super::views::{drop_broken_views, refuse_broken_views, suspects_among};
use super::{DdlOutcome, foreign_keys, inheritance, partitions, run_text};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::types::DataType;
use crate::run::execution::{Execution, VisitKind};
use crate::sql::definition::{ObjectKind, SequenceUse};
use crate::sql::{Name, quote_identifier, quote_table, split_name};
use crate::store::catalog::{ColumnDefault, Table, TableColumn};
use crate::store::database::Database;
use std::sync::Arc;

fn missing_kind(object: ObjectKind) -> ErrorKind {
    match object {
        ObjectKind::Table | ObjectKind::View | ObjectKind::Sequence => ErrorKind::UndefinedTable,
        ObjectKind::Index | ObjectKind::Type => ErrorKind::UndefinedObject,
        ObjectKind::Schema => ErrorKind::InvalidSchemaName,
    }
}

pub(super) async fn objects(
    execution: &mut Execution,
    kind: ObjectKind,
    names: &[Name],
    if_exists: bool,
    cascade: bool,
) -> Result<DdlOutcome> {
    let (noun, command) = match kind {
        ObjectKind::Table => ("table", "DROP TABLE"),
        ObjectKind::View => ("view", "DROP VIEW"),
        ObjectKind::Index => ("index", "DROP INDEX"),
        ObjectKind::Sequence => ("sequence", "DROP SEQUENCE"),
        ObjectKind::Type => ("type", "DROP TYPE"),
        ObjectKind::Schema => ("schema", "DROP SCHEMA"),
    };
    // Looking for a name that no relation has takes a pass over all of them.
    let relations = if matches!(kind, ObjectKind::Table | ObjectKind::View) { names } else { &[] };
    let found: Vec<_> = relations.iter().filter_map(|name| execution.database.resolve(name)).collect();
    let is_known = |name: &&Name| {
        let found = (kind == ObjectKind::Table).then(|| execution.database.resolve(name)).flatten();
        found.is_some_and(|found| cascade || execution.database.catalog.is_partition(&found))
    };
    let known_before: Vec<_> = names.iter().filter(is_known).map(Name::to_string).collect();
    let suspects = suspects_among(execution, &found).filter(|_| !relations.is_empty());
    for name in names {
        let existed = match kind {
            ObjectKind::Index => drop_index(execution, name, cascade).await,
            ObjectKind::Type => Box::pin(drop_type(execution, name, cascade)).await,
            ObjectKind::Schema => {
                if cascade {
                    Box::pin(partitions::postgres::drop_those_in_schema(execution, &name.name)).await?;
                }
                drop_schema(&mut execution.database, &name.name, cascade)
            }
            _ => drop_relation(execution, name, noun, cascade).await,
        };
        let message = format!("{noun} \"{name}\" does not exist");
        match existed.map_err(|error| error.at(name.span))? {
            true => {}
            // It went along with an earlier one, as a partition or by CASCADE.
            false if known_before.contains(&name.to_string()) => {}
            false if if_exists => execution.notices.push(format!("{message}, skipping")),
            false => {
                return Err(Error::new(missing_kind(kind), message)
                    .suggesting(&name.name, execution.database.catalog.names())
                    .at(name.span));
            }
        }
    }
    if kind == ObjectKind::Table {
        foreign_keys::refuse_dangling(&execution.database, &found)?;
        inheritance::refuse_orphans(&execution.database, &found)?;
    }
    // No view depends on an index, and binding them all takes long.
    if !cascade && kind != ObjectKind::Index {
        let listed = names.iter().map(Name::to_string).collect::<Vec<_>>().join(", ");
        refuse_broken_views(
            execution,
            suspects.as_deref(),
            &format!("drop {noun} {listed}"),
            "Use DROP ... CASCADE to drop the dependent objects too.",
        )?;
    }
    if cascade {
        drop_broken_views(execution, suspects.as_deref());
    }
    execution.count_stored_memory();
    Ok(DdlOutcome::done(command))
}

/// Each of these tells whether there was anything to drop.
async fn drop_relation(execution: &mut Execution, name: &Name, noun: &str, cascade: bool) -> Result<bool> {
    let Some(found) = execution.database.resolve(name) else { return Ok(false) };
    let catalog = &execution.database.catalog;
    let actual = match (catalog.view(&found), catalog.sequence(&found)) {
        (Some(_), _) => "view",
        (_, Some(_)) => "sequence",
        _ => "table",
    };
    if actual != noun {
        return Err(Error::wrong_object_type(format!("\"{name}\" is not a {noun}"))
            .with_hint(format!("Use DROP {} to remove a {actual}.", actual.to_uppercase())));
    }
    if catalog.is_partition(&found) {
        partitions::postgres::refuse_if_referenced(execution, &found, cascade)?;
        if cascade && !execution.database.settings.keeps_first_release() {
            release_references_to_root(execution, &found)?;
        }
        return Box::pin(partitions::postgres::drop_partition(execution, &found)).await.map(|()| true);
    }
    for heir in execution.database.catalog.heirs_of(&found).iter().filter(|_| cascade) {
        execution.notices.push(format!("drop cascades to table {}", heir.name));
    }
    remove(&mut execution.database, &found, cascade).map(|()| true)
}

/// A foreign key that leads to a partitioned table depends on each of its partitions.
fn release_references_to_root(execution: &mut Execution, partition: &str) -> Result<()> {
    let root = execution.database.catalog.root(partition).to_owned();
    for (child, key) in execution.database.catalog.references_to(&root) {
        execution.notices.push(format!("drop cascades to constraint {} on table {}", key.name, child.name));
    }
    release_dependents(&mut execution.database, &root, true)
}

/// Removes a relation with what belongs to it.
fn remove(database: &mut Database, name: &str, cascade: bool) -> Result<()> {
    let mut doomed = vec![name.to_owned()];
    while let Some(name) = doomed.pop() {
        let heirs = database.catalog.direct_heirs_of(&name);
        doomed.extend(heirs.iter().filter(|_| cascade).map(|heir| heir.name.clone()));
        let table = database.catalog.find_table(&name).cloned();
        database.catalog.remove(&name);
        if let Some(table) = table {
            database.storage.remove(&table);
            database.statistics.forget(&table);
            let owned = database.catalog.sequences().filter(|(_, sequence)| sequence.owner == Some(table.id));
            doomed.extend(owned.map(|(sequence, _)| sequence.clone()));
        }
        release_dependents(database, &name, cascade)?;
    }
    Ok(())
}

/// Takes away the defaults that draw from `name`, and with CASCADE the foreign keys that lead to it.
fn release_dependents(database: &mut Database, name: &str, cascade: bool) -> Result<()> {
    let draws = |column: &TableColumn| matches!(&column.default, Some(ColumnDefault::Sequence { name: from, .. }) if from == name);
    let users = database.catalog.tables().filter(|table| table.columns.iter().any(draws));
    let mut dependents: Vec<_> = users.cloned().collect();
    match dependents.first() {
        Some(user) if !cascade => {
            return Err(Error::dependent_objects_still_exist(format!(
                "cannot drop sequence {name} because other objects depend on it"
            ))
            .with_detail(format!("A default of table {} draws from it.", user.name))
            .with_hint("Use DROP ... CASCADE to drop the dependent objects too."));
        }
        _ if cascade => dependents.extend(database.catalog.children_of(name)),
        _ => {}
    }
    for mut table in dependents {
        let changed = Arc::make_mut(&mut table);
        changed.foreign_keys.retain(|key| key.parent != name);
        changed.columns.iter_mut().filter(|column| draws(column)).for_each(|column| column.default = None);
        database.catalog.put_table(table);
    }
    Ok(())
}

async fn drop_index(execution: &mut Execution, name: &Name, cascade: bool) -> Result<bool> {
    let has_it = |table: &&Arc<Table>| {
        name.schema.as_deref().is_none_or(|schema| split_name(&table.name).0 == schema)
            && table.constraint_names().any(|known| *known == name.name)
    };
    let owners: Vec<_> = execution.database.catalog.tables().filter(has_it).cloned().collect();
    match owners.as_slice() {
        [] => Ok(false),
        [owner] => {
            let mut draft = PendingTable::of(execution, owner.clone());
            draft.drop_constraint(Some(&name.name), true, false)?;
            draft.release_references(owner, &format!("drop index {name}"), cascade)?;
            draft.commit().await.map(|_| true)
        }
        [owner, ..] => Err(Error::ambiguous_alias(format!("several tables have an index \"{name}\""))
            .with_hint(format!("Name the table: DROP INDEX {name} ON {}.", owner.name))),
    }
}

async fn drop_type(execution: &mut Execution, name: &Name, cascade: bool) -> Result<bool> {
    let database = &execution.database;
    let Some((found, defined)) = database.user_type(name) else { return Ok(false) };
    let is_of_it = |column: &TableColumn| match defined.domain {
        // The first release let a domain go, and left its constraints with the columns.
        Some(_) => !database.settings.keeps_first_release() && is_of_domain(&database.catalog, column, found),
        None => [defined.ty, DataType::array_of(defined.ty)].contains(&column.ty),
    };
    let mut users = Vec::new();
    for table in database.catalog.tables() {
        let columns = table.columns.iter().filter(|column| is_of_it(column));
        users.extend(columns.map(|column| (table.name.clone(), column.name.clone())));
    }
    // The first release refused this too, and a replay has to keep the columns.
    if let Some((table, _)) = users.first().filter(|_| !cascade || database.settings.keeps_first_release()) {
        return Err(Error::dependent_objects_still_exist(format!(
            "cannot drop type {name} because other objects depend on it"
        ))
        .with_hint(format!("Drop table {table} first, or its column of that type.")));
    }
    let found = found.clone();
    // A parent takes the column from its heirs, which cannot drop it themselves.
    users.sort_by_key(|(table, _)| std::cmp::Reverse(database.catalog.heirs_of(table).len()));
    for (table, column) in users {
        if execution.database.catalog.table(&table)?.find_column(&column).is_some() {
            execution.notices.push(format!("drop cascades to column {column} of table {table}"));
            let (table, column) = (quote_table(&table), quote_identifier(&column));
            run_text(execution, &format!("ALTER TABLE {table} DROP COLUMN {column} CASCADE")).await?;
        }
    }
    execution.database.catalog.set_user_type(found, None);
    Ok(true)
}

fn drop_schema(database: &mut Database, schema: &str, cascade: bool) -> Result<bool> {
    let within = |name: &&String| split_name(name).0 == schema;
    let relations: Vec<_> = database.catalog.names().filter(within).cloned().collect();
    let types: Vec<_> = database.catalog.user_types().map(|(name, _)| name).filter(within).cloned().collect();
    if !(cascade || relations.is_empty() && types.is_empty()) {
        return Err(Error::dependent_objects_still_exist(format!(
            "cannot drop schema {schema} because other objects depend on it"
        ))
        .with_hint("Use DROP ... CASCADE to drop the dependent objects too."));
    }
    types.into_iter().for_each(|name| database.catalog.set_user_type(name, None));
    relations.iter().try_for_each(|name| remove(database, name, true)).map(|()| true)
}

pub(super) async fn truncate(
    execution: &mut Execution,
    names: &[(Name, bool)],
    restart_identity: bool,
    cascade: bool,
) -> Result<DdlOutcome> {
    let (mut tables, mut emptied_partitions) = (Vec::new(), Vec::new());
    for (name, only) in names {
        if *only && execution.database.catalog.is_partitioned(&execution.database.existing(name)?) {
            let refusal = Error::wrong_object_type("cannot truncate only a partitioned table")
                .with_hint("Leave out ONLY, or name a partition.");
            execution.notices.push(execution.database.settings.refuse_since_first_release(refusal)?);
        }
        match execution.database.existing(name)? {
            found if execution.database.catalog.is_partition(&found) => emptied_partitions.push(found),
            found => {
                tables.push(execution.database.table_named(name)?);
                tables.extend(execution.database.catalog.heirs_of(&found).into_iter().filter(|_| !only));
            }
        }
    }
    let database = &mut execution.database;
    let mut cascade_from = |name: &str, tables: &mut Vec<Arc<Table>>, database: &Database| {
        for child in if cascade { database.catalog.children_of(name) } else { Vec::new() } {
            if !tables.iter().any(|known| known.id == child.id) {
                execution.notices.push(format!("truncate cascades to table \"{}\"", child.name));
                tables.push(child);
            }
        }
    };
    // In the first release, CASCADE did not reach out from a partition.
    for partition in emptied_partitions.iter().filter(|_| !database.settings.keeps_first_release()) {
        cascade_from(database.catalog.root(partition), &mut tables, database);
    }
    let mut done = 0;
    while let Some(table) = tables.get(done).cloned() {
        done += 1;
        database.storage.create(&table)?;
        database.statistics.forget(&table);
        for column in &table.columns {
            // As in MySQL, an AUTO_INCREMENT always starts again.
            if let Some(ColumnDefault::Sequence { name, kind }) = &column.default
                && (restart_identity || *kind == SequenceUse::AutoIncrement)
            {
                database.catalog.sequence_mut(name)?.last = None;
            }
        }
        cascade_from(&table.name, &mut tables, database);
    }
    let roots =
        emptied_partitions.iter().filter_map(|name| database.catalog.find_table(database.catalog.root(name)));
    foreign_keys::refuse_truncation(database, &Vec::from_iter(tables.iter().chain(roots).cloned()))?;
    for name in &emptied_partitions {
        partitions::empty(execution, name).await?;
    }
    tables.iter().for_each(|table| execution.visit_whole(table, VisitKind::Definition));
    execution.count_stored_memory();
    Ok(DdlOutcome::done("TRUNCATE TABLE"))
}
