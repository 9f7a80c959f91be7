//! CREATE VIEW, and what becomes of a view when the tables that it reads change.

use super::alter::name_after_renaming;
use super::create::vacant_name;
use super::{DdlOutcome, binder};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::expr::FieldFactory;
use crate::base::types::DataType;
use crate::run::execution::Execution;
use crate::sql::definition::{Alteration, IfExists};
use crate::sql::{Name, name_of, qualified_name, split_name};
use crate::store::catalog::{Table, View, ViewSource};
use sqlparser::ast;
use std::sync::Arc;

pub(super) fn create_view(
    execution: &mut Execution,
    name: &Name,
    columns: &[String],
    query: &ast::Query,
    existing: IfExists,
    materialized: bool,
) -> Result<DdlOutcome> {
    let new_name = execution.database.new_name(name);
    let replaces = existing == IfExists::Replace && execution.database.catalog.view(&new_name).is_some();
    if !replaces && vacant_name(execution, name, existing)?.is_none() {
        return Ok(DdlOutcome::done("CREATE VIEW"));
    }
    let (rows, mut sources) = binder(execution, &FieldFactory::default()).view_definition(query)?;
    // The first release looked a view's names up each time that it was read.
    if execution.database.settings.keeps_first_release() {
        sources.clear();
    }
    let types: Vec<_> = rows.columns.iter().map(|(field, _)| field.ty).collect();
    let mut column_names: Vec<_> = rows.columns.into_iter().map(|(_, name)| name).collect();
    if columns.len() > column_names.len() {
        return Err(Error::syntax_error("CREATE VIEW specifies more column names than columns").at(name.span));
    }
    column_names[..columns.len()].clone_from_slice(columns);
    if let Some((_, twice)) =
        column_names.iter().enumerate().find(|(at, name)| column_names[..*at].contains(name))
    {
        return Err(
            Error::duplicate_column(format!("column \"{twice}\" specified more than once")).at(name.span)
        );
    }
    if let Some(old) = execution.database.catalog.view(&new_name) {
        check_replacement(execution, old, &column_names, &types).map_err(|error| error.at(name.span))?;
    }
    if materialized {
        execution
            .notices
            .push(format!("materialized view \"{new_name}\" is kept as a plain view, so it is always fresh"));
    }
    execution.database.catalog.put_view(View {
        is_materialized: materialized,
        name: new_name,
        column_names,
        query: Arc::new(query.clone()),
        sources,
        type_schema: Some(split_name(&execution.database.new_name(&Name::bare(&name.name))).0.to_owned()),
        dialect: Some(execution.database.settings.dialect()),
    });
    if replaces {
        refuse_broken_views(
            execution,
            Some(&[execution.database.new_name(name)]),
            &format!("replace view {name}"),
            "A view cannot read itself, or lose a column that another reads.",
        )?;
    }
    Ok(DdlOutcome::done("CREATE VIEW"))
}

/// In PostgreSQL a view's replacement may only add columns at the end, so that its readers keep their meaning.
/// MySQL, Teradata and the first release allow any change, so there only a view that another one reads is held to that.
fn check_replacement(execution: &Execution, old: &View, names: &[String], types: &[DataType]) -> Result<()> {
    let mut sources = execution.database.catalog.views().flat_map(|view| &view.sources);
    let is_read = sources.any(|source| source.relation == old.name);
    if !is_read && !execution.database.settings.has_later_postgres_rules() {
        return Ok(());
    }
    let old_columns = match binder(execution, &FieldFactory::default()).view(old) {
        Ok(rows) => rows.columns,
        // Replacing it is the way to mend it.
        Err(_) if !is_read => return Ok(()),
        Err(error) => return Err(error),
    };
    if names.len() < old_columns.len() {
        return Err(Error::invalid_table_definition("cannot drop columns from view"));
    }
    for ((field, old_name), (name, ty)) in old_columns.iter().zip(names.iter().zip(types)) {
        if old_name != name {
            let message = format!("cannot change name of view column \"{old_name}\" to \"{name}\"");
            return Err(Error::invalid_table_definition(message));
        }
        // pg_dump breaks a cycle with a view of typed NULLs, and an expression here may lack the length that it gives.
        let differs = if is_read { field.ty != *ty } else { is_of_another_kind(field.ty, *ty) };
        if differs && *ty != DataType::Unknown {
            let message =
                format!("cannot change data type of view column \"{name}\" from {} to {ty}", field.ty);
            return Err(Error::invalid_table_definition(message));
        }
    }
    Ok(())
}

fn is_of_another_kind(old: DataType, new: DataType) -> bool {
    let is_text = |ty: DataType| ty.is_text() || matches!(ty, DataType::Opaque(_) | DataType::Unknown);
    old.unconstrained() != new.unconstrained() && !(is_text(old) && is_text(new))
}

/// ALTER VIEW, which gives the view or one of its columns another name.
pub(super) fn rename_in_view(execution: &mut Execution, old: &View, renaming: &Alteration) -> Result<()> {
    let mut view = old.clone();
    if let Alteration::RenameColumn { name, new_name } = renaming {
        let name = name_of(name);
        if view.column_names.contains(new_name) {
            let message = format!("column \"{new_name}\" of relation \"{}\" already exists", old.name);
            return Err(Error::duplicate_column(message));
        }
        let column = view.column_names.iter_mut().find(|own| **own == name);
        column
            .ok_or_else(|| Error::undefined_column(format!("column \"{name}\" does not exist")))?
            .clone_from(new_name);
    } else if let Alteration::Rename(name) = renaming {
        view.name = name_after_renaming(execution, &old.name, name)?;
        execution.database.catalog.remove(&old.name);
    }
    execution.database.catalog.put_view(view);
    follow_alterations(execution, &old.name, std::slice::from_ref(renaming))
}

/// Has the views that read the table, which was called `table`, follow its `alterations`.
pub(super) fn follow_alterations(
    execution: &mut Execution,
    table: &str,
    alterations: &[Alteration],
) -> Result<()> {
    use Alteration::{DropColumn, Redefine, Rename, RenameColumn, SetType};
    let concerns_views = |alteration: &Alteration| {
        matches!(alteration, DropColumn { .. } | RenameColumn { .. } | Rename(_) | SetType(..) | Redefine(_))
    };
    if !alterations.iter().any(concerns_views) {
        return Ok(());
    }
    edit_sources(execution, table, &|source| {
        alterations.iter().for_each(|alteration| follow(source, alteration))
    });
    let catalog = &execution.database.catalog;
    let tree = catalog.find_table(table).and_then(|table| table.local_partitions.clone());
    for partition in tree.iter().flat_map(|tree| tree.tables(table)) {
        for alteration in alterations.iter().filter(|alteration| !matches!(alteration, Rename(_))) {
            follow_inherited(execution, partition.name, alteration);
        }
    }
    let is_renamed = alterations.iter().any(|alteration| matches!(alteration, Rename(_)));
    let suspects =
        suspects_among(execution, &[table.to_owned()]).filter(|_| !is_renamed || alterations.len() == 1);
    if alterations.iter().any(|alteration| matches!(alteration, DropColumn { cascade: true, .. })) {
        drop_broken_views(execution, suspects.as_deref());
    }
    refuse_broken_views(
        execution,
        suspects.as_deref(),
        &format!("alter table {table}"),
        "Drop the view, and create it again afterwards.",
    )
}

/// If `alterations` drop the primary key, refuses that or drops the views whose GROUP BY relies on it, as PostgreSQL
/// does. MySQL lets them break.
pub(super) fn release_primary_key(
    execution: &mut Execution,
    table: &Arc<Table>,
    alterations: &[Alteration],
) -> Result<()> {
    let lexing = execution.database.settings.lexing();
    let Some(key) = table.primary_unique_key().filter(|_| !lexing.mysql_meaning && !lexing.teradata_meaning)
    else {
        return Ok(());
    };
    let Some(cascades) = alterations.iter().find_map(|alteration| match alteration {
        Alteration::DropConstraint { name, cascade, .. } => {
            name.as_ref().is_none_or(|name| *name == key.name).then_some(*cascade)
        }
        _ => None,
    }) else {
        return Ok(());
    };
    let suspects = std::slice::from_ref(&table.name);
    let ungrouped = |execution: &Execution| {
        failing_views(execution, Some(suspects), |error| error.kind == ErrorKind::GroupingError)
    };
    execution.database.catalog.put_table(Arc::new(Table { primary_key: Vec::new(), ..Table::clone(table) }));
    let mut relying = ungrouped(execution);
    execution.database.catalog.put_table(table.clone());
    if !relying.is_empty() {
        let broken_before = ungrouped(execution);
        relying.retain(|view| !broken_before.contains(view));
    }
    // The first release kept such views, whatever CASCADE said.
    if cascades && !execution.database.settings.keeps_first_release() {
        drop_with_readers(execution, relying);
    } else if let Some(view) = relying.first() {
        let constraint = format!("constraint {} on table {}", key.name, table.name);
        let refusal = Error::dependent_objects_still_exist(format!(
            "cannot drop {constraint} because other objects depend on it"
        ))
        .with_detail(format!("view {view} depends on {constraint}"))
        .with_hint("Drop the view, and create it again with the whole new key in its GROUP BY.");
        execution.notices.push(execution.database.settings.refuse_since_first_release(refusal)?);
    }
    Ok(())
}

/// The same as [`follow_alterations`] for an alteration that reaches `table` from its parent, whose own turn finds the views that are broken.
pub(super) fn follow_inherited(execution: &mut Execution, table: &str, alteration: &Alteration) {
    edit_sources(execution, table, &|source| follow(source, alteration));
}

/// `relations`, if a change to them can break only the views that name them. Heirs and partitions have readers of
/// their own.
pub(super) fn suspects_among(execution: &Execution, relations: &[String]) -> Option<Vec<String>> {
    let catalog = &execution.database.catalog;
    let stands_alone = |name: &String| {
        catalog.direct_heirs_of(name).is_empty()
            && !catalog.is_partition(name)
            && catalog.find_table(name).is_none_or(|table| table.local_partitions.is_none())
    };
    relations.iter().all(stands_alone).then(|| relations.to_vec())
}

pub(super) fn drop_broken_views(execution: &mut Execution, suspects: Option<&[String]>) {
    drop_with_readers(execution, broken_views(execution, suspects));
}

fn drop_with_readers(execution: &mut Execution, mut broken: Vec<String>) {
    while !broken.is_empty() {
        for view in &broken {
            execution.notices.push(format!("drop cascades to view {view}"));
            execution.database.catalog.remove(view);
        }
        broken = broken_views(execution, Some(&broken));
    }
}

fn edit_sources(execution: &mut Execution, table: &str, edit: &dyn Fn(&mut ViewSource)) {
    let catalog = &mut execution.database.catalog;
    let readers = catalog.views().filter(|view| view.sources.iter().any(|source| source.relation == table));
    for mut view in readers.map(|view| View::clone(view)).collect::<Vec<_>>() {
        view.sources.iter_mut().filter(|source| source.relation == table).for_each(edit);
        catalog.put_view(view);
    }
}

fn follow(source: &mut ViewSource, alteration: &Alteration) {
    let (column, new_name) = match alteration {
        Alteration::Rename(name) => {
            let schema = name.schema.as_deref().unwrap_or(split_name(&source.relation).0);
            source.relation = qualified_name(schema, &name.name);
            return;
        }
        Alteration::RenameColumn { name, new_name } => (name_of(name), Some(new_name.clone())),
        // PostgreSQL lets no column that a view reads change its type. MySQL's MODIFY may.
        Alteration::DropColumn { name, .. } | Alteration::SetType(name, ..) => (name_of(name), None),
        _ => return,
    };
    if let Some(known) = source.columns.iter_mut().find(|known| known.present_name.as_ref() == Some(&column))
    {
        known.present_name = new_name;
    }
}

/// The views that no longer bind. Trying them finds every kind of dependency, on columns and types too. With
/// `suspects`, only the views that may read one of those relations are tried.
fn broken_views(execution: &Execution, suspects: Option<&[String]>) -> Vec<String> {
    // One that has lost the primary key that it groups by must not hold up every other change.
    failing_views(execution, suspects, |error| error.kind != ErrorKind::GroupingError)
}

fn failing_views(
    execution: &Execution,
    suspects: Option<&[String]>,
    counts: fn(&Error) -> bool,
) -> Vec<String> {
    let may_be_broken = |view: &&Arc<View>| {
        let is_read = |names: &[String]| view.sources.iter().any(|source| names.contains(&source.relation));
        view.sources.is_empty() || suspects.is_none_or(is_read)
    };
    // Binding would say the same, but only after a search of all names for a similar one.
    let is_gone = |source: &ViewSource| {
        suspects.is_some_and(|names| names.contains(&source.relation))
            && !execution.database.catalog.contains(&source.relation)
    };
    let is_whole = |view: &View| {
        let error = match view.sources.iter().find(|source| is_gone(source)) {
            Some(source) => Some(Error::undefined_table(source.relation.clone())),
            None => binder(execution, &FieldFactory::default()).view(view).err(),
        };
        error.is_none_or(|error| !counts(&error))
    };
    execution
        .database
        .catalog
        .views()
        .filter(may_be_broken)
        .filter(|view| !is_whole(view))
        .map(|view| view.name.clone())
        .collect()
}

pub(super) fn refuse_broken_views(
    execution: &Execution,
    suspects: Option<&[String]>,
    action: &str,
    hint: &str,
) -> Result<()> {
    match broken_views(execution, suspects).first() {
        None => Ok(()),
        Some(view) => Err(Error::dependent_objects_still_exist(format!(
            "cannot {action} because other objects depend on it"
        ))
        .with_detail(format!("view {view} depends on it"))
        .with_hint(hint)),
    }
}
