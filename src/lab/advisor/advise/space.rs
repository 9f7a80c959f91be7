//! The designs to choose from: for each table, the placements and indexes that its use suggests.

use super::blueprint::{Site, TableChoice};
use super::keys::{SMALL_ROWS, SOUND, SiteJudge, SiteVerdict, is_large, least_values};
use super::schema::TableSearch;
use super::tenancy::TenantScope;
use super::usage::{Columns, Usage, Weights};
use super::wire::{AdviceOptions, DesignMove};
use crate::base::column::Column;
use crate::base::error::Result;
use crate::base::types::DataType;
use crate::base::words::listed;
use crate::lab::advisor::change::DesignChange;
use crate::lab::advisor::footprint::is_unique_in;
use crate::lab::advisor::ordering::sorted_by;
use crate::lab::generate::is_category;
use crate::store::catalog::{Placement, TableColumn};
use crate::store::database::statistics::sample_of;
use hashbrown::HashMap;

/// The most keys and global indexes that are tried for one table.
const MAX_KEYS: usize = 8;
const MAX_INDEXES: usize = 4;
/// A column in a global index saves a look-up one task, and costs an update a commit in two phases. So it takes this
/// many look-ups for each update to pay.
const LOOKUPS_PER_UPDATE: f64 = 4.0;
const RANGES_PER_NODE: usize = 4;

#[derive(Default)]
pub struct Space {
    /// For each table. Only those that the workload uses have any.
    pub offers: Vec<TableOffers>,
    verdicts: HashMap<(usize, Site), SiteVerdict>,
    /// For each table.
    pub is_large: Vec<bool>,
    pub ruled_out: Vec<String>,
}

#[derive(Default)]
pub struct TableOffers {
    /// Those without a fault, the most used first.
    pub sites: Vec<Site>,
    pub indexes: Vec<DesignChange>,
}

pub struct Survey<'a> {
    pub judge: SiteJudge<'a>,
    pub usage: &'a Usage,
    pub tenancies: &'a [TenantScope],
    pub options: &'a AdviceOptions,
}

impl TableOffers {
    pub fn chosen_indexes(&self, choice: &TableChoice) -> Vec<&DesignChange> {
        let offers = self.indexes.iter().enumerate();
        offers.filter(|(bit, _)| choice.indexes >> bit & 1 == 1).map(|(_, change)| change).collect()
    }
}

impl Space {
    pub fn verdict(&self, table: usize, site: &Site) -> &SiteVerdict {
        self.verdicts.get(&(table, site.clone())).unwrap_or(&SOUND)
    }
}

impl Survey<'_> {
    /// `asked` has the sites that get a verdict whether or not the workload suggests them.
    pub async fn space(&self, asked: &[(usize, Site)]) -> Result<Space> {
        let (schema, mut space) = (self.judge.schema, Space::default());
        for at in 0..schema.tables.len() {
            let mut offers = TableOffers::default();
            if schema.is_subject(at) {
                self.judge.monitor.set_label(&format!("Counting the keys of {}", schema.tables[at].name()));
                self.judge_once(at, &Site::Kept, &mut space).await?;
                offers = TableOffers {
                    sites: self.sites(at, &mut space).await?,
                    indexes: self.indexes(at).await?,
                };
            }
            space.offers.push(offers);
            space.is_large.push(is_large(schema, at));
        }
        let owned = schema.subjects().map(|at| &schema.tables[at]).filter(|it| it.grows_with_tenants());
        let owned: Vec<_> = owned.map(|it| it.name().to_owned()).collect();
        if !owned.is_empty() && self.may_replicate() {
            let names = listed(&owned);
            space.ruled_out.push(format!("No copy is made of a table that grows with the tenants: {names}."));
        }
        for (at, site) in asked.iter().filter(|(at, _)| schema.is_subject(*at)) {
            self.judge_once(*at, site, &mut space).await?;
        }
        Ok(space)
    }

    fn may(&self, step: DesignMove) -> bool {
        !self.options.forbid.contains(&step)
    }

    fn may_replicate(&self) -> bool {
        self.judge.database.settings.profile.designs.replicated_tables && self.may(DesignMove::Replicate)
    }

    /// `None` for a key that cannot be hashed.
    async fn judge_once(&self, at: usize, site: &Site, space: &mut Space) -> Result<Option<SiteVerdict>> {
        let table = self.judge.schema.table(at);
        let key = if *site == Site::Kept { Site::of(table) } else { site.clone() };
        // Tenants come as the business grows, and a huge one can be isolated. Each design says so in its warnings.
        let verdict = match self.tenancies.iter().any(|it| !it.is_only_asked && it.is_key_of(at, &key)) {
            true => Some(SOUND),
            false => self.judge.verdict(at, site).await.ok(),
        };
        // A cancelled job must not pass for a key that cannot be hashed.
        self.judge.monitor.runtime.checkpoint(1).await?;
        space.verdicts.extend(verdict.clone().map(|verdict| ((at, site.clone()), verdict)));
        Ok(verdict)
    }

    async fn sites(&self, at: usize, space: &mut Space) -> Result<Vec<Site>> {
        let (table, rules) = (self.judge.schema.table(at), &self.judge.database.settings.profile.designs);
        let keys = self.keys(at)?.into_iter().map(|key| Site::Key(table.column_names(&key).into()));
        let replicates = self.may_replicate()
            && !self.judge.schema.tables[at].grows_with_tenants()
            && table.placement != Placement::Replicated;
        let is_kind =
            |name: &String| table.find_column(name).is_some_and(|at| is_category(&table.columns[at]));
        let mut sites = Vec::new();
        for site in keys.chain(self.ranges(at)?).chain(replicates.then_some(Site::Replicated)) {
            if matches!(site, Site::Key(_)) && sites.len() >= MAX_KEYS {
                continue;
            }
            match self.judge_once(at, &site, space).await?.map(|verdict| verdict.fault) {
                Some(Some(fault)) => space.ruled_out.push(fault),
                // A kind or a state has few values, however varied its generated ones are.
                Some(None) if !site.key().iter().any(is_kind) => sites.push(site),
                _ => {}
            }
        }
        if rules.keyless_tables && !sites.iter().any(|site| matches!(site, Site::Key(_))) {
            sites.push(Site::Spread);
        }
        Ok(sites)
    }

    /// The most used first, then those that at least spread the rows.
    fn keys(&self, at: usize) -> Result<Vec<Vec<usize>>> {
        let (Usage { joins, filters, groups, .. }, table) = (self.usage, self.judge.schema.table(at));
        let joined =
            joins.0.iter().flat_map(|(pair, weight)| pair.iter().map(move |key| (key, 2.0 * weight)));
        let filtered = filters.0.iter().map(|(key, weight)| (key, *weight));
        // A table that others refer to is grouped after the join, so such a key would save nothing.
        let is_dimension = self.judge.schema.links.iter().any(|link| link.parent == at);
        let grouped = groups.0.iter().filter(|_| !is_dimension).map(|(key, weight)| (key, 0.5 * weight));
        let mut weights = Weights::default();
        for (key, weight) in joined.chain(filtered).chain(grouped).filter(|(key, _)| key.table == table.id) {
            weights.add(&key.positions[..], weight);
        }
        let used = sorted_by(weights.0, |(key, weight)| (-weight, key.len()));

        let sample = sample_of(self.judge.database, table)?;
        let distinct = |at: &usize| sample.summary(*at).map_or(0, |summary| summary.distinct as u64);
        let primary = &table.primary_key;
        let columns = (0..table.columns.len()).rev().filter(|_| primary.is_empty());
        let merit = |at: &usize| {
            (
                may_identify(&table.columns[*at]) && distinct(at) as f64 >= least_values(self.judge.database),
                distinct(at),
            )
        };
        let most_varied = Vec::from_iter(columns.max_by_key(merit));
        let spare = [primary.get(..1).unwrap_or_default(), &primary[..], &most_varied[..]].into_iter();

        let profile = self.judge.database.settings.profile;
        let longest = if profile.designs.composite_keys { usize::MAX } else { 1 };
        let has_nulls = |at: usize| sample.summary(at).is_some_and(|summary| summary.null_share > 0.0);
        let fits = |key: &&[usize]| {
            let is_usable = |(part, at): (usize, &usize)| {
                *at < table.columns.len()
                    && !key[..part].contains(at)
                    && (profile.writes.null_key.is_none() || !has_nulls(*at))
            };
            let is_fragment =
                matches!(key, [only] if self.is_fragment(at, *only) || self.is_qualifier(at, *only));
            (1..=longest).contains(&key.len()) && !is_fragment && key.iter().enumerate().all(is_usable)
        };
        let mut keys: Vec<Vec<usize>> = Vec::new();
        for key in
            used.into_iter().map(|(key, _)| key).filter(fits).take(2 * MAX_KEYS).chain(spare.filter(fits))
        {
            if !keys.iter().any(|known| known == key) {
                keys.push(key.to_vec());
            }
        }
        Ok(keys)
    }

    /// Whether a column only numbers rows within a tenant, as an order's number does within its warehouse, and no
    /// statement uses it without the tenant.
    fn is_fragment(&self, at: usize, column: usize) -> bool {
        let (schema, mapped) = (self.judge.schema, &self.judge.schema.tables[at]);
        let references = || schema.links_from(at).map(|link| &link.from[..]);
        let mut keys = references().chain([&mapped.table.primary_key[..]]);
        let Some((first, _)) =
            keys.find_map(|key| key.split_first().filter(|(_, later)| later.contains(&column)))
        else {
            return false;
        };
        let is_used_alone = mapped.searches.iter().any(|search| {
            let has = |part: &usize| search.pinned.contains(part) || search.joined.contains(part);
            has(&column) && !has(first)
        });
        let is_tenants = self
            .tenancies
            .iter()
            .any(|it| it.members[at].as_ref().is_some_and(|own| own.position == Some(*first)));
        is_tenants && !is_used_alone && !references().any(|from| from == [column])
    }

    /// Whether a text only tells apart the rows that an id has found, as an attachment's name does among its owner's.
    /// It has few values in production, however varied its generated ones are.
    fn is_qualifier(&self, at: usize, column: usize) -> bool {
        let mapped = &self.judge.schema.tables[at];
        let columns = &mapped.table.columns;
        let has_id = |search: &TableSearch| search.pinned.iter().any(|&other| may_identify(&columns[other]));
        let mut searches = mapped
            .searches
            .iter()
            .filter(|it| it.pinned.contains(&column) || it.joined.contains(&column))
            .peekable();
        columns[column].ty.is_text()
            && !may_identify(&columns[column])
            && !mapped.table.primary_key.starts_with(&[column])
            && !is_unique_in(&mapped.table, &[column])
            && !self.judge.schema.links_from(at).any(|link| link.from.contains(&column))
            && searches.peek().is_some()
            && searches.all(|search| !search.joined.contains(&column) && has_id(search))
    }

    /// Ranges of the column that the most queries hold to a range, with equal numbers of rows.
    fn ranges(&self, at: usize) -> Result<Option<Site>> {
        let (mapped, database) = (&self.judge.schema.tables[at], self.judge.database);
        let mut weights = Weights::default();
        for search in mapped.searches.iter().filter(|search| search.pinned.is_empty()) {
            search.ranged.iter().for_each(|&column| weights.add(column, search.weight));
        }
        let is_possible = database.settings.profile.designs.ranges
            && self.may(DesignMove::Ranges)
            && mapped.rows >= SMALL_ROWS;
        let most_ranged = sorted_by(weights.0, |(_, weight)| -weight).first().map(|(column, _)| *column);
        let Some(column) = most_ranged.filter(|_| is_possible) else { return Ok(None) };
        let (sample, definition) = (sample_of(database, &mapped.table)?, &mapped.table.columns[column]);
        let Some(values) = sample.rows.columns.get(column) else { return Ok(None) };
        let (rows, count) = (rows_in_order(values), RANGES_PER_NODE * database.catalog.node_count());
        let picked = (1..count).filter_map(|range| rows.get(range * rows.len() / count));
        let mut bounds: Vec<_> = picked.map(|&row| values.value(row).to_text(definition.ty)).collect();
        bounds.dedup();
        Ok((!bounds.is_empty()).then(|| Site::Ranges(definition.name.clone(), bounds.into())))
    }

    /// Dropping an index that enforces nothing, and adding one for each column that queries look rows up by.
    async fn indexes(&self, at: usize) -> Result<Vec<DesignChange>> {
        let mapped = &self.judge.schema.tables[at];
        let (table, rules) = (&mapped.table, &self.judge.database.settings.profile.designs);
        if !self.may(DesignMove::GlobalIndexes) {
            return Ok(Vec::new());
        }
        let droppable = table.global_indexes.iter().filter(|index| !index.unique);
        let mut changes: Vec<_> =
            droppable.map(|index| DesignChange::DropIndex(index.table.name.clone())).collect();
        let is_unique = |column: usize| {
            table.unique_keys.iter().any(|key| key.columns == [column] && !key.is_deferrable())
        };
        let filters =
            sorted_by(self.usage.filters.0.iter().filter(|(key, _)| key.table == table.id), |(_, weight)| {
                -weight
            });
        let is_looked_up = |key: &&Columns| self.usage.lookups.iter().any(|(column, _)| column == *key);
        let mut columns: Vec<_> =
            filters.iter().map(|(key, _)| key).filter(is_looked_up).map(|key| key.positions[0]).collect();
        // Every insert looks a natural key up too, to see that it is new.
        let is_checked = |&column: &usize| {
            mapped.inserts > 0.0 && is_unique(column) && !mapped.is_identifier(column, None)
        };
        columns.extend(
            (0..table.columns.len())
                .filter(|column| is_checked(column) && !columns.contains(column))
                .collect::<Vec<_>>(),
        );
        for column in columns.into_iter().filter(|_| rules.global_indexes && mapped.rows >= SMALL_ROWS) {
            let is_there = table.global_indexes.iter().any(|index| index.columns.starts_with(&[column]));
            if is_there || self.is_fragment(at, column) || changes.len() >= MAX_INDEXES {
                continue;
            }
            let verdict = self.judge.verdict(at, &Site::by(&table.columns[column].name)).await;
            if verdict.is_ok_and(|verdict| verdict.fault.is_none()) {
                let lookups = self
                    .usage
                    .lookups
                    .iter()
                    .filter(|(key, _)| key.table == table.id && key.positions == [column]);
                let read: Vec<_> = lookups.flat_map(|(_, read)| read).collect();
                let mut covering: Vec<_> =
                    (0..table.columns.len()).filter(|at| *at != column && read.contains(&at)).collect();
                if covering
                    .iter()
                    .any(|&at| LOOKUPS_PER_UPDATE * mapped.updates[at] > mapped.pinned_by(column))
                {
                    covering.clear();
                }
                changes.push(DesignChange::AddIndex { column, covering, is_unique: is_unique(column) });
            }
        }
        changes.truncate(MAX_INDEXES);
        Ok(changes)
    }
}

/// An amount, a time or a remark may spread the rows too, but is the last thing to shard by.
fn may_identify(TableColumn { name, ty, .. }: &TableColumn) -> bool {
    ty.is_integer()
        || matches!(ty, DataType::Uuid | DataType::Decimal(Some((_, 0))))
        || name.to_lowercase().ends_with("id")
}

/// Without the NULLs.
fn rows_in_order(values: &Column) -> Vec<usize> {
    let mut rows: Vec<_> = (0..values.len()).filter(|&row| !values.is_null(row)).collect();
    rows.sort_by(|&left, &right| values.compare_values(left, values, right));
    rows
}
