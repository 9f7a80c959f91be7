//! PARTITION OF, ATTACH and DETACH, and dropping or renaming a partition that is a table to SQL.

use super::define::{TreeBuilder, checked};
use super::{empty, install};
use crate::base::error::{Error, ErrorKind, Result};
use crate::run::ddl::create::vacant_name;
use crate::run::ddl::draft::PendingTable;
use crate::run::ddl::views::follow_alterations;
use crate::run::ddl::{DdlOutcome, run_text};
use crate::run::execution::Execution;
use crate::sql::definition::{Alteration, IfExists};
use crate::sql::partitioning::{BoundClause, PartitionBy, PartitionClause, PartitionMethod, PartitionStyle};
use crate::sql::{Name, qualified_name, quote_table, split_name};
use crate::store::catalog::Table;
use crate::store::partitions::{LevelRule, LocalBound, LocalPartition, LocalPartitions, PartitionLevel};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What a table is called while its name passes to a partition, or back.
const IN_TRANSIT: &str = "shardlab partition in transit";

/// How a new partition is partitioned in turn.
#[derive(Clone, Copy)]
enum Below<'a> {
    Clause(Option<&'a PartitionBy>),
    AsIn(&'a Table),
}

pub(in crate::run::ddl) async fn create(
    execution: &mut Execution,
    (name, existing): (&Name, IfExists),
    parent: &Name,
    bound: &BoundClause,
    by: Option<&PartitionBy>,
) -> Result<DdlOutcome> {
    execution.database.existing(parent)?;
    if let Some(name) = vacant_name(execution, name, existing)? {
        add(execution, name, parent, bound, Below::Clause(by)).await?;
    }
    Ok(DdlOutcome::done("CREATE TABLE"))
}

/// The table's rows go to its new parent, and its name then stands for them there.
pub(in crate::run::ddl) async fn attach(
    execution: &mut Execution,
    name: &Name,
    parent: &Name,
    bound: &BoundClause,
) -> Result<DdlOutcome> {
    let database = &execution.database;
    if database.catalog.is_partition(&database.existing(name)?) {
        return Err(Error::wrong_object_type(format!("\"{name}\" is already a partition")).at(name.span));
    }
    let table = database.table_named(name)?;
    let root = database.catalog.table(database.catalog.root(&database.existing(parent)?))?.clone();
    if root.id == table.id {
        return Err(Error::duplicate_table("circular inheritance not allowed").at(name.span));
    }
    if let Err(refusal) = require_same_columns(&root, &table) {
        execution.notices.push(execution.database.settings.refuse_since_first_release(refusal)?);
    }
    if !table.inherits.is_empty() || !execution.database.catalog.heirs_of(&table.name).is_empty() {
        let refusal = Error::wrong_object_type("cannot attach an inheritance parent or child as partition");
        execution.notices.push(execution.database.settings.refuse_since_first_release(refusal)?);
    }
    execution.notices.extend(lost_definitions(&root, &table));
    let leaving = Arc::new(Table { name: IN_TRANSIT.into(), local_partitions: None, ..Table::clone(&table) });
    execution.database.catalog.remove(&table.name);
    execution.database.catalog.put_table(leaving.clone());
    add(execution, table.name.clone(), parent, bound, Below::AsIn(&table)).await?;
    copy_rows(execution, &table, IN_TRANSIT, &table.name).await.map_err(|error| match error.kind {
        ErrorKind::CheckViolation if error.message.contains("partition") => Error {
            message: format!(
                "partition constraint of relation \"{}\" is violated by some row",
                table.short_name()
            ),
            ..error
        },
        _ => error,
    })?;
    execution.database.storage.remove(&leaving);
    execution.database.catalog.remove(IN_TRANSIT);
    Ok(DdlOutcome::done("ALTER TABLE"))
}

/// The notice for a statement that gives a partition constraints or defaults.
pub(in crate::run::ddl) fn only_those_of_its_table(partition: &Name) -> String {
    format!(
        "skipped the constraints and defaults of \"{partition}\": a partition has only those of its table"
    )
}

/// The notice for what `table` enforces or fills in, and `parent` does not.
fn lost_definitions(parent: &Table, table: &Table) -> Option<String> {
    let has_key = |columns: &[usize]| {
        let in_parent = table.column_names(columns).into_iter().map(|name| parent.find_column(&name));
        in_parent.collect::<Option<Vec<_>>>().is_some_and(|columns| parent.has_unique_key(&columns))
    };
    let keys = table.enforced_keys().filter(|key| match key.formula {
        Some(_) => parent.computed_keys.iter().all(|own| own.formula != key.formula),
        None => !has_key(&key.columns),
    });
    let keys = keys.map(|key| key.name.clone());
    let checks = table.checks.iter().filter(|check| parent.checks.iter().all(|own| own.expr != check.expr));
    let references = table
        .foreign_keys
        .iter()
        .filter(|key| parent.foreign_keys.iter().all(|own| own.parent != key.parent));
    let mut lost: Vec<_> = keys
        .chain(checks.map(|check| check.name.clone()))
        .chain(references.map(|key| key.name.clone()))
        .collect();
    for column in &table.columns {
        let Some(own) = parent.find_column(&column.name).map(|at| &parent.columns[at]) else { continue };
        lost.extend((column.not_null && !own.not_null).then(|| format!("NOT NULL of {}", column.name)));
        lost.extend(
            (column.default.is_some() && own.default.is_none())
                .then(|| format!("the default of {}", column.name)),
        );
    }
    (!lost.is_empty()).then(|| {
        format!(
            "a partition has only the constraints and defaults of its table, so \"{}\" loses: {}",
            table.name,
            lost.join(", ")
        )
    })
}

/// A foreign key depends on every partition of the table that it references.
pub(in crate::run::ddl) fn refuse_if_referenced(
    execution: &Execution,
    name: &str,
    cascade: bool,
) -> Result<()> {
    let database = &execution.database;
    let references = database.catalog.references_to(database.catalog.root(name));
    let Some((child, key)) =
        references.first().filter(|_| !cascade && database.settings.enforces_foreign_keys())
    else {
        return Ok(());
    };
    Err(Error::dependent_objects_still_exist(format!(
        "cannot drop table {name} because other objects depend on it"
    ))
    .with_detail(format!("constraint {} on table {} depends on table {name}", key.name, child.name))
    .with_hint("DETACH the partition first."))
}

/// For ALTER TABLE ONLY.
pub(in crate::run::ddl) fn refuse_columns_of_parent_alone(
    execution: &mut Execution,
    table: &Table,
    alterations: &[Alteration],
) -> Result<()> {
    let changes_columns = |alteration: &Alteration| match alteration {
        Alteration::Add { elements, .. } => !elements.columns.is_empty(),
        other => matches!(
            other,
            Alteration::DropColumn { .. } | Alteration::RenameColumn { .. } | Alteration::SetType(..)
        ),
    };
    let has_partitions =
        table.local_partitions.as_ref().is_some_and(|tree| !tree.tables(&table.name).is_empty());
    if has_partitions && alterations.iter().any(changes_columns) {
        let refusal =
            Error::invalid_table_definition("a change to a column must be made to the partitions too")
                .with_hint("Leave out ONLY.");
        execution.notices.push(execution.database.settings.refuse_since_first_release(refusal)?);
    }
    Ok(())
}

/// The partition becomes a table with its parent's definition and placement, so that no row moves.
pub(super) async fn detach(execution: &mut Execution, parent: &Name, name: &Name) -> Result<DdlOutcome> {
    let (found, parent) = (execution.database.existing(name)?, execution.database.existing(parent)?);
    let stranger = || {
        Error::undefined_table(format!("relation \"{name}\" is not a partition of relation \"{parent}\""))
            .at(name.span)
    };
    let (root, tree, path) = locate(execution, &found).ok_or_else(stranger)?;
    if tree.path_of(&parent).or_else(|| (parent == root.name).then(Vec::new)).as_deref()
        != path.split_last().map(|(_, above)| above)
    {
        return Err(stranger());
    }
    edit(execution, &found, |partitions, at| partitions[at].table = Some(IN_TRANSIT.into())).await?;
    run_text(execution, &format!("CREATE TABLE {} LIKE {}", quote_table(&found), quote_table(&root.name)))
        .await?;
    copy_rows(execution, &root, IN_TRANSIT, &found).await?;
    drop_partition(execution, IN_TRANSIT).await?;
    if !root.foreign_keys.is_empty() {
        let detached = execution.database.catalog.table(&found)?.clone();
        let mut draft = PendingTable::of(execution, detached);
        draft.table.foreign_keys.clone_from(&root.foreign_keys);
        draft.commit().await?;
    }
    if let Some(below) = tree.top.at(&path) {
        let table = execution.database.catalog.table(&found)?.clone();
        let mut builder = TreeBuilder::new(execution, &table, PartitionStyle::Postgres);
        let built = builder.grafted(below).and_then(|top| builder.finish(top))?;
        install(execution, table, built).await?;
    }
    Ok(DdlOutcome::done("ALTER TABLE"))
}

/// The partition of `root` that the catalog calls `name` and the table `other` get each other's rows.
pub(super) async fn exchange(
    execution: &mut Execution,
    root: &Table,
    name: &str,
    other: &Name,
) -> Result<()> {
    let other = execution.database.table_named(other)?;
    if other.local_partitions.is_some() {
        return Err(Error::wrong_object_type("cannot exchange a partition with a partitioned table"));
    }
    require_same_columns(root, &other)?;
    let transit = quote_table(IN_TRANSIT);
    run_text(execution, &format!("CREATE TABLE {transit} LIKE {}", quote_table(&other.name))).await?;
    for (from, to) in [(name, IN_TRANSIT), (other.name.as_str(), name), (IN_TRANSIT, other.name.as_str())] {
        copy_rows(execution, root, from, to).await?;
        empty(execution, from).await?;
    }
    run_text(execution, &format!("DROP TABLE {transit}")).await
}

/// Removes the partition that the catalog calls `name`, with its rows.
pub(in crate::run::ddl) async fn drop_partition(execution: &mut Execution, name: &str) -> Result<()> {
    empty(execution, name).await?;
    edit(execution, name, |partitions, at| _ = partitions.remove(at)).await
}

/// Removes the partitions in `schema` whose tables are in another.
pub(in crate::run::ddl) async fn drop_those_in_schema(execution: &mut Execution, schema: &str) -> Result<()> {
    let all = execution.database.catalog.partition_tables();
    let within =
        all.filter(|(root, own)| split_name(own.name).0 == schema && split_name(&root.name).0 != schema);
    // Those below a partition come after it.
    for name in Vec::from_iter(within.map(|(_, own)| own.name.to_owned())).iter().rev() {
        drop_partition(execution, name).await?;
    }
    Ok(())
}

pub(in crate::run::ddl) async fn rename(
    execution: &mut Execution,
    name: &str,
    new_name: &Name,
) -> Result<DdlOutcome> {
    let new = qualified_name(new_name.schema.as_deref().unwrap_or(split_name(name).0), &new_name.name);
    edit(execution, name, |partitions, at| partitions[at].table = Some(new)).await?;
    follow_alterations(execution, name, &[Alteration::Rename(new_name.clone())])?;
    Ok(DdlOutcome::done("ALTER TABLE"))
}

/// A partition's table, that table's partitions, and its path among them.
fn locate(execution: &Execution, name: &str) -> Option<(Arc<Table>, Arc<LocalPartitions>, Vec<usize>)> {
    let catalog = &execution.database.catalog;
    let root = catalog.find_table(catalog.root(name))?;
    let tree = root.local_partitions.clone()?;
    tree.path_of(name).map(|path| (root.clone(), tree, path))
}

/// Lets `change` work on the list that has the partition called `name`, and tells it the place there.
async fn edit(
    execution: &mut Execution,
    name: &str,
    change: impl FnOnce(&mut Vec<LocalPartition>, usize),
) -> Result<()> {
    let lost = || Error::internal(format!("partition {name} is not in its table"));
    let (root, tree, path) = locate(execution, name).ok_or_else(lost)?;
    let (&at, above) = path.split_last().ok_or_else(lost)?;
    let level = tree.top.at(above).ok_or_else(lost)?;
    let mut partitions = level.partitions().to_vec();
    change(&mut partitions, at);
    let top = Arc::new(tree.top.replacing(above, PartitionLevel::new(level.rule.clone(), partitions)));
    install(execution, root, (LocalPartitions { top, ..LocalPartitions::clone(&tree) }, Vec::new())).await
}

async fn copy_rows(execution: &mut Execution, model: &Table, from: &str, to: &str) -> Result<()> {
    let is_given = |at: &usize| !model.columns[*at].is_generated();
    let columns = model.column_list(&Vec::from_iter((0..model.columns.len()).filter(is_given)));
    let (to, from) = (quote_table(to), quote_table(from));
    run_text(
        execution,
        &format!("INSERT INTO {to} ({columns}) OVERRIDING SYSTEM VALUE SELECT {columns} FROM {from}"),
    )
    .await
}

fn require_same_columns(parent: &Table, table: &Table) -> Result<()> {
    let (name, parent_name) = (table.short_name(), parent.short_name());
    if let Some(extra) = table.columns.iter().find(|column| parent.find_column(&column.name).is_none()) {
        let message = format!(
            "table \"{name}\" contains column \"{}\" not found in parent \"{parent_name}\"",
            extra.name
        );
        return Err(Error::datatype_mismatch(message));
    }
    parent.columns.iter().try_for_each(|column| match table.find_column(&column.name) {
        None => Err(Error::datatype_mismatch(format!("child table is missing column \"{}\"", column.name))),
        Some(at) if table.columns[at].ty != column.ty => Err(Error::datatype_mismatch(format!(
            "child table \"{name}\" has different type for column \"{}\"",
            column.name
        ))),
        Some(at) if column.not_null && !table.columns[at].not_null => Err(Error::datatype_mismatch(format!(
            "column \"{}\" in child table \"{name}\" must be marked NOT NULL",
            column.name
        ))),
        Some(_) => Ok(()),
    })
}

async fn add(
    execution: &mut Execution,
    name: String,
    parent: &Name,
    bound: &BoundClause,
    below: Below<'_>,
) -> Result<()> {
    let (parent_name, catalog) = (execution.database.existing(parent)?, &execution.database.catalog);
    let unpartitioned =
        || Error::invalid_object_definition(format!("\"{parent}\" is not partitioned")).at(parent.span);
    let root = catalog.table(catalog.root(&parent_name)).map_err(|_| unpartitioned())?.clone();
    let tree = match (&root.local_partitions, bound) {
        (Some(tree), _) => tree.clone(),
        (None, BoundClause::Remainder { .. }) if root.partition_name(0).is_some() => Arc::new(only_names()),
        (None, _) => return Err(unpartitioned()),
    };
    let path = tree.path_of(&parent_name).unwrap_or_default();
    let level =
        tree.top.at(&path).filter(|_| tree.style != PartitionStyle::Teradata).ok_or_else(unpartitioned)?;
    let mut builder = TreeBuilder::extending(execution, &root, &tree);
    let clause = [PartitionClause {
        name: Some(split_name(&name).1.to_owned()),
        ..PartitionClause::of(bound.clone())
    }];
    let mut refusals = Vec::new();
    // One whose bound the first release did not look at is kept, and takes no rows.
    let bounded = builder.bounded(&level.rule, &clause, None).map_err(|refusal| refusals.push(refusal)).ok();
    let mut partition = bounded
        .and_then(|mut made| made.pop())
        .map_or_else(|| LocalPartition::new(String::new(), LocalBound::List(Vec::new())), |(_, made)| made);
    partition.table = Some(name.clone());
    partition.below = match below {
        Below::Clause(by) => by
            .and_then(|by| by.levels.first())
            .map(|level| Ok(PartitionLevel::new(builder.rule(level.method, &level.keys)?, Vec::new()))),
        Below::AsIn(table) => table.local_partitions.as_ref().map(|own| builder.grafted(&own.top)),
    }
    .transpose()?
    .map(Arc::new);
    refusals.extend(require_related_moduli(level, &partition.bound).err());
    let extended = PartitionLevel::new(level.rule.clone(), [level.partitions(), &[partition]].concat());
    refusals.extend(overlap_with(&extended, &name));
    let built = builder.finish(tree.top.replacing(&path, extended))?;
    refusals.extend(taken_from_default(execution, &root, level, &built.0, &name).await?);
    for refusal in refusals {
        execution.notices.push(execution.database.settings.refuse_since_first_release(refusal)?);
    }
    install(execution, root, built).await
}

/// PostgreSQL's PARTITION BY HASH also reads as PolarDB-X's, and has then placed the parent instead.
fn only_names() -> LocalPartitions {
    let rule = LevelRule {
        method: PartitionMethod::Hash,
        written: Vec::new(),
        keys: Vec::new(),
        null_is_least: false,
    };
    let top = Arc::new(PartitionLevel::new(rule, Vec::new()));
    LocalPartitions {
        style: PartitionStyle::Postgres,
        columns: Vec::new(),
        fields: Vec::new(),
        top,
        templates: BTreeMap::new(),
    }
}

/// PostgreSQL names the new partition first.
fn overlap_with(level: &PartitionLevel, name: &str) -> Option<Error> {
    let (first, second) = level.overlap()?;
    if first.table.as_deref() != Some(name) {
        return checked(level.clone()).err();
    }
    let (name, other) = (split_name(name).1, split_name(second.table.as_deref()?).1);
    Some(Error::invalid_object_definition(format!(
        "partition \"{name}\" would overlap partition \"{other}\""
    )))
}

fn require_related_moduli(level: &PartitionLevel, bound: &LocalBound) -> Result<()> {
    let modulus = |bound: &LocalBound| {
        if let LocalBound::Remainder { modulus, .. } = bound { Some(*modulus) } else { None }
    };
    let mut pairs = level.partitions().iter().filter_map(|other| modulus(bound).zip(modulus(&other.bound)));
    if pairs.all(|(own, other)| own.max(other).is_multiple_of(own.min(other))) {
        return Ok(());
    }
    Err(Error::invalid_object_definition(
        "every hash partition modulus must be a factor of the next larger modulus",
    ))
}

/// The refusal to give if `level`'s default partition holds a row that belongs to the new one called `name`.
pub(super) async fn taken_from_default(
    execution: &Execution,
    table: &Table,
    level: &PartitionLevel,
    new: &LocalPartitions,
    name: &str,
) -> Result<Option<Error>> {
    let default = level.partitions().last().filter(|last| matches!(last.bound, LocalBound::Default));
    let (Some(default), Some(leaves)) = (default, new.path_of(name).and_then(|path| new.leaves(&path)))
    else {
        return Ok(None);
    };
    for rows in execution.database.storage.stores(table).flat_map(|store| store.batches()) {
        execution.context.runtime.checkpoint(rows.rows).await?;
        if new.slices(&rows)?.iter().any(|slice| leaves.contains(slice)) {
            let default = default.table.as_deref().map_or(default.name.as_str(), |table| split_name(table).1);
            return Ok(Some(Error::check_violation(format!(
                "updated partition constraint for default partition \"{default}\" would be violated by some row"
            ))));
        }
    }
    Ok(None)
}
