//! Writes that a foreign key may refuse, since their rows are drawn blindly. pgbench gives a client up at its first error.

use crate::lab::workload::analysis::Intent;
use crate::lab::workload::script::ScriptStatement;
use crate::sql::EditableSql;
use crate::sql::constraint::{Deferral, ReferentialAction};
use crate::store::catalog::{Catalog, ForeignKey};

/// Keeps `sql` from ending the run where it can, and returns a note if a foreign key may refuse it.
pub fn guard(
    statement: &ScriptStatement,
    workload: &[ScriptStatement],
    catalog: &Catalog,
    sql: &mut String,
    captures: bool,
) -> Option<String> {
    let mut risks = orphaning(statement, catalog);
    risks.extend(losing_parents(statement, workload, catalog));
    let (risk, _) = risks.first()?;
    // A deferred key is checked at the commit, where nothing can catch its error.
    let is_deferred = risks.iter().any(|(_, key)| key.options.deferral == Deferral::InitiallyDeferred);
    Some(match catching_refusal(sql).filter(|_| !captures && !is_deferred) {
        Some(guarded) => {
            *sql = guarded;
            format!(
                "{risk}. It runs in a block that catches the refusal, so that such a write changes nothing and the run goes on. The prediction does not count the block's savepoint."
            )
        }
        None => format!(
            "{risk}. pgbench then aborts the run, so give it values of your own, or leave this script out."
        ),
    })
}

fn deleted_by(statement: &ScriptStatement) -> impl Iterator<Item = &str> {
    statement
        .analysis
        .uses
        .iter()
        .filter(|used| used.intent == Intent::Delete)
        .map(|used| used.table.as_str())
}

/// `tables`, and all those that refer to them by a chain of keys which `follows` picks.
fn with_descendants<'a>(
    tables: impl Iterator<Item = &'a str>,
    catalog: &'a Catalog,
    follows: impl Fn(&ForeignKey) -> bool,
) -> Vec<&'a str> {
    let (mut found, mut at) = (Vec::from_iter(tables), 0);
    while let Some(&table) = found.get(at) {
        for (child, key) in catalog.references_to(table) {
            if follows(key) && !found.contains(&child.name.as_str()) {
                found.push(&child.name);
            }
        }
        at += 1;
    }
    found
}

/// The keys that may refuse its DELETE, each with what a note says of that.
fn orphaning<'a>(statement: &'a ScriptStatement, catalog: &'a Catalog) -> Vec<(String, &'a ForeignKey)> {
    use ReferentialAction::{Cascade, NoAction, Restrict};
    let tables = with_descendants(deleted_by(statement), catalog, |key| key.on_delete == Some(Cascade));
    let keys = tables.into_iter().flat_map(|table| catalog.references_to(table));
    keys.filter(|(_, key)| matches!(key.on_delete.unwrap_or_default(), NoAction | Restrict))
        .map(|(child, key)| {
            (
                format!(
                    "deletes rows of {}, to which {} may still refer by {}",
                    key.parent, child.name, key.name
                ),
                key,
            )
        })
        .collect()
}

/// The same for a write whose parent was drawn before the run. That row may be gone, or have been refused in turn.
fn losing_parents<'a>(
    statement: &'a ScriptStatement,
    workload: &'a [ScriptStatement],
    catalog: &'a Catalog,
) -> Vec<(String, &'a ForeignKey)> {
    let thinned = with_descendants(workload.iter().flat_map(deleted_by), catalog, |_| true);
    let mut risks = Vec::new();
    for used in &statement.analysis.uses {
        let Some(table) = catalog.find_table(&used.table) else { continue };
        let is_written = |key: &ForeignKey| match &used.intent {
            Intent::Insert | Intent::Upsert => true,
            Intent::Update(names) => table.column_names(&key.columns).iter().any(|name| names.contains(name)),
            _ => false,
        };
        for key in table.foreign_keys.iter().filter(|key| thinned.contains(&&*key.parent) && is_written(key))
        {
            let risk = format!(
                "writes rows of {}, whose parent in {} the workload may have deleted",
                table.name, key.parent
            );
            risks.push((risk, key));
        }
    }
    risks
}

fn catching_refusal(write: &str) -> Option<String> {
    let sql = EditableSql::new(write)
        .filter(|sql| ["delete", "insert", "update"].iter().any(|verb| sql.sees(0, verb)))?;
    // A block has nowhere to put rows.
    let end = sql.find(sql.all(), "returning").unwrap_or(sql.all().end);
    Some(format!(
        "DO $shardlab_guard$ BEGIN {}; EXCEPTION WHEN foreign_key_violation OR restrict_violation THEN NULL; END $shardlab_guard$",
        sql.text(0..end)
    ))
}
