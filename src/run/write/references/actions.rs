//! CASCADE, SET NULL and SET DEFAULT: the change that a lost key makes to the rows that reference it.

use super::Event;
use super::search::KeySearch;
use crate::base::column::{Batch, Column};
use crate::base::error::Result;
use crate::base::expr::typing::Coercion;
use crate::base::types::Value;
use crate::run::execution::Execution;
use crate::run::write::apply::{Aftermath, Form, ShardChange, apply};
use crate::run::write::modify::{revised, stored_parcels};
use crate::run::write::plan::Term;
use crate::run::write::rules::{RowRules, convert};
use crate::run::write::run::{Arrival, refuse_null_key};
use crate::sql::constraint::ReferentialAction;
use crate::store::catalog::Link;
use crate::store::database::KeysByNode;
use std::sync::Arc;

/// Returns the number of rows that it has changed.
pub(super) async fn carry_out(
    execution: &mut Execution,
    link: &Link,
    (event, action): (Event, ReferentialAction),
    keys: &KeysByNode,
    aftermath: &mut Aftermath,
) -> Result<usize> {
    let (removed, parents) = referencing_rows(execution, link, keys).await?;
    let count = removed.len();
    if count == 0 {
        return Ok(0);
    }
    execution.recorder.foreign_key(&link.key.name, &link.child).rows_changed += count as u64;
    let change = match (event, action) {
        (Event::Deleted, ReferentialAction::Cascade) => ShardChange { removed, ..ShardChange::default() },
        (Event::Deleted, _) => {
            update(execution, link, action, &link.key.columns_set_on_delete(), removed, &parents).await?
        }
        _ => update(execution, link, action, &link.key.columns, removed, &parents).await?,
    };
    apply(execution, &link.child, ShardChange { form: Form::Rewrite, ..change }, aftermath)
        .await
        .map(|_| count)
}

/// The locators of the rows that reference any of `keys`, ascending, and for each its row of `keys`.
async fn referencing_rows(
    execution: &mut Execution,
    link: &Link,
    keys: &KeysByNode,
) -> Result<(Vec<i64>, Batch)> {
    let lost_key = Vec::from_iter(0..link.parent_columns.len());
    let (mut all_keys, mut matches) = (Batch::default(), Vec::new());
    for (&node, keys) in keys {
        let found = KeySearch::for_rows(link).run(execution, node, &keys.select(&lost_key)).await?;
        matches.extend(found.into_iter().map(|(key, locator)| (locator, all_keys.rows as u32 + key)));
        all_keys = Batch::concat([all_keys, keys.clone()]);
    }
    matches.sort_unstable();
    matches.dedup_by_key(|(locator, _)| *locator);
    let (locators, positions): (Vec<_>, Vec<_>) = matches.into_iter().unzip();
    Ok((locators, all_keys.take(&positions)))
}

/// Gives the rows at `removed` new values in `columns`. Under CASCADE, `parents` ends in each one's new key.
async fn update(
    execution: &mut Execution,
    link: &Link,
    action: ReferentialAction,
    columns: &[usize],
    removed: Vec<i64>,
    parents: &Batch,
) -> Result<ShardChange> {
    let (table, rules) = (&link.child, RowRules::of(&link.child, execution)?);
    let assigned = table.with_generated(columns);
    let relocates = table.placement.key().iter().any(|part| assigned.contains(part));
    let mut memory = execution.context.runtime.reservation();
    let mut added = stored_parcels(execution, table, &removed, relocates, &mut memory).await?;
    let mut done = 0;
    for parcel in &mut added {
        let positions: Vec<_> = (done..done + parcel.rows.rows as u32).collect();
        done += parcel.rows.rows as u32;
        for (place, &column) in columns.iter().enumerate() {
            let ty = table.columns[column].ty;
            parcel.rows.columns[column] = match action {
                ReferentialAction::Cascade => {
                    let new_key = Arc::new(parents.columns[columns.len() + place].take(&positions));
                    convert(new_key, ty, Coercion::Assignment, &execution.context)?
                }
                ReferentialAction::SetDefault => {
                    rules.values(execution, (column, &Term::Default), &[], &parcel.rows)?
                }
                _ => Arc::new(Column::repeat(ty, &Value::Null, positions.len())),
            };
        }
        // A long key is held once so far, but each row will store it.
        let stored_bytes = parcel.rows.select(columns).size();
        execution.context.runtime.ensure_room(stored_bytes)?;
        memory.grow(stored_bytes as usize)?;
        parcel.rows = revised(execution, &rules, parcel.rows.clone(), columns, &[])?;
        if relocates {
            refuse_null_key(execution, table, columns, &parcel.rows, Arrival::Bulk)?;
        }
    }
    Ok(ShardChange::update(removed, added, assigned))
}
