//! Sorts a dump's statements into loaded, skipped and failed.

use super::{ImportFailure, ImportGroup, ImportReport};
use crate::text::count;
use crate::workspace::HistoryEntry;
use std::collections::BTreeMap;

/// The command of a statement that the engine has no use for.
const SKIPPED: &str = "SKIP";

pub fn report(statements: &[HistoryEntry]) -> ImportReport {
    let (mut loaded, mut skipped, mut notices, mut failed) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for statement in statements {
        if let Some(error) = &statement.error {
            failed.push(ImportFailure { sql: statement.sql.clone(), error: error.clone() });
        } else if statement.command == SKIPPED {
            skipped.push(statement.notices.first().unwrap_or(&statement.sql).trim_start_matches("skipped "));
        } else {
            loaded.push(statement.command.as_str());
            notices.extend(statement.notices.iter().map(String::as_str));
        }
    }
    let tables = loaded.iter().filter(|command| **command == "CREATE TABLE").count();
    let summary = format!(
        "Loaded {} with {}, skipped {}, and {} failed.",
        count(loaded.len() as u64, "statement"),
        count(tables as u64, "table"),
        skipped.len(),
        failed.len()
    );
    ImportReport {
        summary,
        loaded: grouped(loaded),
        skipped: grouped(skipped),
        failed,
        notices: grouped(notices),
    }
}

/// The commonest first.
fn grouped(labels: Vec<&str>) -> Vec<ImportGroup> {
    let mut counts = BTreeMap::new();
    for label in labels {
        *counts.entry(label).or_insert(0) += 1;
    }
    let mut groups: Vec<_> =
        counts.into_iter().map(|(label, count)| ImportGroup { label: label.into(), count }).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.count));
    groups
}
