//! Sequences, types and routines.

use super::DdlOutcome;
use super::alter::name_after_renaming;
use super::create::vacant_name;
use super::draft::refuse_later;
use crate::base::error::{Error, Result};
use crate::base::types::DataType;
use crate::run::execution::{Definition, Execution};
use crate::sql::definition::{IfExists, ObjectKind, SequenceKind, SequenceOptions};
use crate::sql::{Ddl, Name, plain_sql_hint};
use crate::store::catalog::{ColumnDefault, Sequence, TableColumn, UserType};
use crate::store::database::Database;
use std::sync::Arc;

/// The kind of object that `ddl` creates or drops on every node, if it is no table.
pub(super) fn shared_object(ddl: &Ddl, database: &Database) -> Option<&'static str> {
    match ddl {
        Ddl::CreateEnum { .. } | Ddl::AddEnumLabel { .. } | Ddl::Drop { kind: ObjectKind::Type, .. } => {
            Some("type")
        }
        Ddl::CreateDomain { .. } | Ddl::AlterDomain { .. } => Some("domain"),
        Ddl::CreateSchema | Ddl::Drop { kind: ObjectKind::Schema, .. } => Some("schema"),
        Ddl::CreateRoutine { .. } => Some("function"),
        Ddl::Drop { kind: ObjectKind::View, names, .. } => {
            names.iter().any(|name| database.resolve(name).is_some()).then_some("view")
        }
        _ => None,
    }
}

pub(super) fn new_sequence(options: &SequenceOptions) -> Result<Sequence> {
    let descends = options.increment.is_some_and(|increment| increment < 0);
    let (min, max) =
        if descends { (i64::MIN, -1) } else { (options.start.map_or(1, |start| start.min(1)), i64::MAX) };
    let start = if descends { options.max.unwrap_or(max) } else { options.min.unwrap_or(min) };
    with_options(
        Sequence {
            kind: SequenceKind::New,
            start,
            increment: 1,
            min,
            max,
            cycles: false,
            cycles_from_start: false,
            cache: 1,
            last: None,
            restarted_at: None,
            owner: None,
        },
        options,
    )
}

/// Where one of PolarDB-X's kinds starts. A TIME sequence has the milliseconds since 1970 in its high bits.
pub(super) fn first_value(kind: SequenceKind, now: i64) -> i64 {
    const MILLISECONDS_BEFORE_2000: i64 = 946_684_800_000;
    match kind {
        SequenceKind::New | SequenceKind::Simple => 1,
        SequenceKind::Group => 100_001,
        SequenceKind::Time => (now / 1000 + MILLISECONDS_BEFORE_2000).clamp(1, (1 << 41) - 1) << 22,
    }
}

pub(super) fn with_options(mut sequence: Sequence, options: &SequenceOptions) -> Result<Sequence> {
    // A value that has yet to be drawn stays the next, whatever the new increment.
    let awaited = sequence.restarted_at.filter(|&value| i128::from(value) == sequence.next());
    sequence.kind = options.kind.unwrap_or(sequence.kind);
    sequence.start = options.start.unwrap_or(sequence.start);
    sequence.increment = options.increment.unwrap_or(sequence.increment);
    (sequence.min, sequence.max) = (options.min.unwrap_or(sequence.min), options.max.unwrap_or(sequence.max));
    sequence.cycles = options.cycles.unwrap_or(sequence.cycles);
    sequence.cache = options.cache.unwrap_or(sequence.cache);
    if sequence.increment == 0 {
        return Err(Error::invalid_parameter_value("INCREMENT must not be zero"));
    }
    sequence.require_in_range(sequence.start)?;
    if let Some(next) = options.restart.or(awaited.filter(|_| options.increment.is_some()).map(Some)) {
        sequence.restart_at(next.unwrap_or(sequence.start))?;
    }
    Ok(sequence)
}

pub(super) fn create_sequence(
    execution: &mut Execution,
    name: &Name,
    existing: IfExists,
    options: &SequenceOptions,
) -> Result<DdlOutcome> {
    if let Some(name) = vacant_name(execution, name, existing)? {
        if let Some(owner) = &options.owner {
            let owner = execution.database.table_named(owner)?;
            refuse_later(execution, &Definition::NewSequence { owner: &owner })?;
        }
        let usual =
            options.kind.map(|kind| first_value(kind, execution.context.now)).filter(|&first| first > 1);
        let options = SequenceOptions { start: options.start.or(usual), ..options.clone() };
        store_sequence(execution, name, new_sequence(&options)?, &options)?;
    }
    Ok(DdlOutcome::done("CREATE SEQUENCE"))
}

pub(super) fn alter_sequence(
    execution: &mut Execution,
    name: &Name,
    options: &SequenceOptions,
) -> Result<DdlOutcome> {
    let name = execution.database.existing(name)?;
    refuse_later(execution, &Definition::ChangeOfSequence { name: &name })?;
    let restarts = start_with_restarts(&execution.database);
    let options = &SequenceOptions {
        restart: options.restart.or(options.start.filter(|_| restarts).map(Some)),
        ..options.clone()
    };
    let sequence = with_options(execution.database.catalog.sequence_mut(&name)?.clone(), options)?;
    store_sequence(execution, name, sequence, options).map(|()| DdlOutcome::done("ALTER SEQUENCE"))
}

pub(super) fn rename_sequence(execution: &mut Execution, old: &str, new: &Name) -> Result<()> {
    let new = name_after_renaming(execution, old, new)?;
    let catalog = &mut execution.database.catalog;
    let sequence = catalog.sequence_mut(old)?.clone();
    catalog.remove(old);
    catalog.put_sequence(new.clone(), sequence);
    let draws = |column: &TableColumn| matches!(&column.default, Some(ColumnDefault::Sequence { name, .. }) if name == old);
    let users: Vec<_> = catalog.tables().filter(|table| table.columns.iter().any(draws)).cloned().collect();
    for mut table in users {
        for column in Arc::make_mut(&mut table).columns.iter_mut().filter(|column| draws(column)) {
            if let Some(ColumnDefault::Sequence { name, .. }) = &mut column.default {
                name.clone_from(&new);
            }
            Arc::make_mut(&mut column.attributes).written_value = None;
        }
        catalog.put_table(table);
    }
    Ok(())
}

fn start_with_restarts(database: &Database) -> bool {
    database.settings.profile.placement.start_with_restarts && !database.settings.keeps_first_release()
}

fn store_sequence(
    execution: &mut Execution,
    name: String,
    mut sequence: Sequence,
    options: &SequenceOptions,
) -> Result<()> {
    if let Some(owner) = &options.owner {
        sequence.owner = Some(execution.database.table_named(owner)?.id);
    }
    sequence.cycles_from_start = start_with_restarts(&execution.database);
    execution.database.catalog.put_sequence(name, sequence);
    Ok(())
}

pub(super) fn create_enum(execution: &mut Execution, name: &Name, labels: &[String]) -> Result<DdlOutcome> {
    let mut sorted: Vec<_> = labels.to_vec();
    sorted.sort_unstable();
    if let Some(twice) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(
            Error::duplicate_object(format!("enum label \"{}\" is listed twice", twice[0])).at(name.span)
        );
    }
    let ty = DataType::enumeration(&execution.database.new_name(name), labels.to_vec());
    create_type(execution, name, UserType { ty, domain: None }).map(|()| DdlOutcome::done("CREATE TYPE"))
}

pub(super) fn create_type(execution: &mut Execution, name: &Name, defined: UserType) -> Result<()> {
    let (new_name, catalog) = (execution.database.new_name(name), &mut execution.database.catalog);
    if catalog.user_types().any(|(known, _)| *known == new_name) {
        return Err(Error::duplicate_object(format!("type \"{new_name}\" already exists")).at(name.span));
    }
    catalog.set_user_type(new_name, Some(defined));
    Ok(())
}

pub(super) fn skip_routine(
    execution: &mut Execution,
    kind: &str,
    name: &Name,
    body: Option<&str>,
) -> DdlOutcome {
    let hint = plain_sql_hint(body);
    let outcome = DdlOutcome::skipped(
        execution,
        &format!("CREATE {} {name}: procedural code is not run. {hint}", kind.to_uppercase()),
    );
    execution.database.catalog.note_routine(name.name.clone(), hint);
    outcome
}

/// Statistics are sampled when a plan needs them, so all that is left to do is to forget the old ones.
pub(super) fn analyze(execution: &mut Execution, names: &[Name]) -> Result<DdlOutcome> {
    let database = &mut execution.database;
    let named = names
        .iter()
        .map(|name| database.catalog.table(database.catalog.root(&database.existing(name)?)).cloned());
    let tables = if names.is_empty() {
        database.catalog.tables().cloned().collect()
    } else {
        named.collect::<Result<Vec<_>>>()?
    };
    tables.iter().for_each(|table| database.statistics.forget(table));
    Ok(DdlOutcome::done("ANALYZE"))
}
