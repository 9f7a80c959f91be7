//! The indexes within each shard that the workload's look-ups lack.

use super::blueprint::Blueprint;
use super::casework::Casework;
use super::keys::SMALL_ROWS;
use super::wire::DesignGoal;
use crate::base::words::listed;
use crate::lab::advisor::change::DesignChange;
use crate::lab::advisor::ordering::distinct;

/// Scanning so many rows costs more than any look-up.
const COSTLY_SCAN_ROWS: f64 = 10_000.0;

impl Casework<'_> {
    /// The columns that get an index within each shard: those of look-ups which the design sends to every shard of a
    /// tenant's table, and which no index serves. Their scans would otherwise outweigh all that the tenant gains.
    pub fn local_indexes(&self, design: &Blueprint, at: usize) -> Vec<usize> {
        let mapped = &self.schema.tables[at];
        let is_wanted = self.goal == DesignGoal::Throughput
            && design.moves(at)
            && self.tenant_key(design, at).is_some()
            && mapped.rows >= SMALL_ROWS
            && !self.database().settings.profile.lexing.teradata_meaning;
        let Some(tenancy) = self.tenancy(design).filter(|_| is_wanted) else { return Vec::new() };
        let has_global = |column: usize| {
            let mut changes = self.index_changes(design, at).into_iter();
            changes
                .any(|change| matches!(change, DesignChange::AddIndex { column: own, .. } if *own == column))
        };
        let searches =
            tenancy.searches_across(&self.schema, at).into_iter().filter(|search| search.joined.is_empty());
        distinct(searches.filter_map(|search| mapped.unindexed(search)).filter(|&column| !has_global(column)))
    }

    /// Look-ups that scan a large table, and for which the design adds no index.
    pub fn missing_indexes(&self, design: &Blueprint) -> Option<String> {
        let mut missing = Vec::new();
        for at in self.schema.subjects().filter(|&at| self.schema.tables[at].rows >= COSTLY_SCAN_ROWS) {
            let (mapped, added) = (&self.schema.tables[at], self.local_indexes(design, at));
            let is_added = |column: usize| {
                let mut global = self.index_changes(design, at).into_iter();
                added.contains(&column)
                    || global
                        .any(|it| matches!(it, DesignChange::AddIndex { column: own, .. } if *own == column))
            };
            let columns = distinct(mapped.searches.iter().filter_map(|search| mapped.unindexed(search)));
            let columns = columns.into_iter().filter(|&column| !is_added(column));
            missing.extend(
                columns.map(|column| format!("{} ({})", mapped.name(), mapped.table.columns[column].name)),
            );
        }
        (self.goal == DesignGoal::Throughput && !missing.is_empty()).then(|| {
            format!(
                "The set-up has no index for the look-ups in {}. Their scans can outweigh the choice of a key, so add \
                 the indexes and ask again.",
                listed(&missing)
            )
        })
    }
}
