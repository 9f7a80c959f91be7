//! The indexes within each shard that the workload's look-ups lack.
//!
//! A scan costs more than any placement saves, and a shard key cuts it short. So unless every design has these
//! indexes, the best key is just the one that stands in for the most missed of them.

use super::blueprint::Blueprint;
use super::casework::Casework;
use super::keys::SMALL_ROWS;
use super::schema::TableSearch;
use super::uniqueness::uniquenesses;
use super::wire::{DesignGoal, DesignMove};
use crate::base::types::DataType;
use crate::base::words::listed;
use crate::lab::advisor::change::DesignChange;
use crate::lab::advisor::ordering::{distinct, sorted_by};
use crate::lab::generate::{has_few_values, max_length};

/// Scanning so many rows costs more than a look-up, and with the second number it outweighs all else.
const INDEXED_ROWS: f64 = 1000.0;
const COSTLY_SCAN_ROWS: f64 = 10_000.0;
/// MySQL takes no longer key.
const LONGEST_KEY: usize = 768;

impl Casework<'_> {
    /// The most telling column of a look-up that no index serves, so that it reads the whole table.
    fn unindexed(&self, at: usize, search: &TableSearch, added: &[usize]) -> Option<usize> {
        let (mapped, table) = (&self.schema.tables[at], self.schema.table(at));
        let keys = table.unique_keys.iter().map(|key| &key.columns);
        let local = keys.chain(table.indexes.iter().map(|index| &index.columns));
        let all = local.chain(table.global_indexes.iter().map(|index| &index.columns));
        let is_given = |first: &usize| {
            [&search.pinned, &search.entered_by, &search.ranged].iter().any(|it| it.contains(first))
        };
        if all.filter_map(|columns| columns.first()).chain(added).any(is_given) {
            return None;
        }
        let is_telling = |&column: &usize| {
            let ty = table.columns[column].ty;
            let is_too_long = self.database().settings.profile.lexing.mysql_meaning
                && ty.is_text()
                && max_length(ty) > LONGEST_KEY;
            (mapped.is_reference(column) || !has_few_values(&table.columns[column]))
                && ty != DataType::Boolean
                && !is_too_long
        };
        let values = |&column: &usize| {
            let link = self.schema.links_from(at).find(|link| link.from.last() == Some(&column));
            link.map_or(mapped.rows, |link| self.schema.tables[link.parent].rows)
        };
        let best = |columns: &[usize]| {
            sorted_by(columns.iter().copied().filter(is_telling), |column| -values(column)).first().copied()
        };
        best(&search.pinned).or_else(|| best(&search.entered_by))
    }

    /// Enough columns to serve all of those `searches`, the heaviest first.
    fn unindexed_columns<'s>(
        &self,
        at: usize,
        searches: impl Iterator<Item = &'s TableSearch>,
    ) -> Vec<usize> {
        let mut columns = Vec::new();
        for search in sorted_by(searches, |search| -search.weight) {
            columns.extend(self.unindexed(at, search, &columns));
        }
        columns
    }

    fn may_index(&self) -> bool {
        self.goal == DesignGoal::Throughput
            && self.may(DesignMove::LocalIndexes)
            && !self.database().settings.profile.lexing.teradata_meaning
    }

    /// The tables and columns that every new design indexes. There are none if the current design has no fault, since
    /// indexes that it lacks as well would then pass for a reason to change it.
    pub fn lacking_indexes(&self) -> Vec<(usize, usize)> {
        let has_fault = !self.faults(&Blueprint::present(self.schema.tables.len())).is_empty();
        let tables = self.schema.subjects().filter(|&at| self.schema.tables[at].rows >= INDEXED_ROWS);
        let of_table = |at: usize| {
            let columns = self.unindexed_columns(at, self.schema.tables[at].searches.iter());
            columns.into_iter().map(move |column| (at, column))
        };
        tables.filter(|_| has_fault && self.may_index()).flat_map(of_table).collect()
    }

    /// Those, and the columns of look-ups that the design sends to every shard of a tenant's table, unless a global
    /// index or a widened key serves them.
    pub fn local_indexes(&self, design: &Blueprint) -> Vec<(usize, usize)> {
        let moved = Vec::from_iter((0..design.choices.len()).filter(|&at| design.moves(at)));
        if moved.is_empty() || !self.may_index() {
            return Vec::new();
        }
        let mut indexes = self.lacking_indexes();
        for at in moved.into_iter().filter(|&at| self.schema.tables[at].rows >= SMALL_ROWS) {
            if let Some(tenancy) = self.tenant_key(design, at).and(self.tenancy(design)) {
                let across = tenancy.searches_across(&self.schema, at).into_iter();
                let columns = self.unindexed_columns(at, across.filter(|search| search.joined.is_empty()));
                indexes.extend(columns.into_iter().map(|column| (at, column)));
            }
        }
        indexes.retain(|&(at, column)| !self.gains_index(design, at, column));
        distinct(indexes)
    }

    fn gains_index(&self, design: &Blueprint, at: usize, column: usize) -> bool {
        let is_global = |change: &&DesignChange| matches!(change, DesignChange::AddIndex { column: own, .. } if *own == column);
        let keys = uniquenesses(self.schema.table(at));
        self.index_changes(design, at).iter().any(is_global)
            || self.tenant_key(design, at).is_some_and(|member| member.position == Some(column))
                && keys.iter().any(|key| self.widens(design, at, key) && self.tenant_leads(design, at, key))
    }

    /// Such as "visits (pet_id)".
    pub fn index_name(&self, (at, column): (usize, usize)) -> String {
        let table = self.schema.table(at);
        format!("{} ({})", table.name, table.columns[column].name)
    }

    /// A warning of look-ups that scan a large table, and for which the design adds no index.
    pub fn missing_indexes(&self, design: &Blueprint) -> Option<String> {
        let (added, mut missing) = (self.local_indexes(design), Vec::new());
        for at in self.schema.subjects().filter(|&at| self.schema.tables[at].rows >= COSTLY_SCAN_ROWS) {
            let columns = self.unindexed_columns(at, self.schema.tables[at].searches.iter()).into_iter();
            let open = columns.filter(|&it| !added.contains(&(at, it)) && !self.gains_index(design, at, it));
            missing.extend(open.map(|column| self.index_name((at, column))));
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
