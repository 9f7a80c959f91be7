//! What a design gives up that its figures do not show: room to grow, or a key. It is advised only for a clear gain.

use super::blueprint::{Blueprint, Site};
use super::casework::Casework;
use super::finalist::Finalist;
use super::rank::NEAR_TIE;
use super::reasons::named_or_counted;
use super::schema::Belonging;
use super::tenancy::TenantScope;
use crate::base::words::percent;
use crate::lab::advisor::footprint::is_unique_in;

/// How much more a design has to carry than one that leaves more room.
pub const CLEAR_GAIN: f64 = 0.25;

/// A design may not drop so many more foreign keys than the tenant's does, if they are also this share of all.
const MANY_KEYS: usize = 8;
const MANY_OF_THE_KEYS: f64 = 0.25;

/// Tables go by their names, or by their number if they are many.
#[derive(PartialEq)]
pub enum Compromise {
    /// `rival` is the other key that it is built round, if there is one.
    LeavesTenant {
        tables: String,
        tenant: String,
        rival: Option<String>,
    },
    NaturalKeys(String),
    GrowingCopies(String),
    FewShards(usize),
    HugeTenant,
    VoidedKey {
        table: String,
        key: String,
    },
}

impl Compromise {
    /// Why a design with it is ruled out, though it carries the share `gain` more.
    pub fn note(&self, gain: f64) -> String {
        let what = match self {
            Self::LeavesTenant { tables, tenant, rival } => {
                let rival = rival.as_ref().map(|key| format!("goes by {key} and ")).unwrap_or_default();
                format!("{rival}does not shard {tables} by {tenant}")
            }
            Self::NaturalKeys(tables) => {
                format!("shards {tables} by a natural key, which may change and which no reference has,")
            }
            Self::GrowingCopies(tables) => format!("replicates {tables}, into which rows are inserted,"),
            Self::FewShards(count) => format!("has {count} shards"),
            Self::HugeTenant => "leaves a huge tenant among the others".into(),
            Self::VoidedKey { table, .. } => format!("shards {table}"),
        };
        let cost = match self {
            Self::VoidedKey { key, .. } => format!("its unique key {key} would check nothing"),
            _ => "has less room to grow".into(),
        };
        let gain = if gain >= 0.01 { format!("only {} more", percent(gain)) } else { "no more".into() };
        format!("A design that {what} carries {gain}, and {cost}.")
    }
}

impl Casework<'_> {
    /// Why `design` has to make way for the `plainer` one, if it has to, and the share that it carries more.
    pub fn needless_compromise(&self, design: &Finalist, plainer: &Finalist) -> Option<(Compromise, f64)> {
        let gain = design.judged().throughput.max_tps / plainer.judged().throughput.max_tps - 1.0;
        let is_open = gain < CLEAR_GAIN
            && !design.ddl.is_empty()
            && design.score.soundness() == plainer.score.soundness();
        Some((is_open.then(|| self.compromise(design, plainer))??, gain))
    }

    /// The tables outside the tenant that the design shards by a unique key, though others refer to their primary key.
    pub fn parents_by_natural_keys(&self, design: &Blueprint) -> Vec<usize> {
        let is_one = |&at: &usize| {
            let (mapped, key) = (&self.schema.tables[at], design.choices[at].site.key());
            let key: Vec<_> = key.iter().filter_map(|name| mapped.table.find_column(name)).collect();
            let references = || self.schema.links.iter().filter(|link| link.parent == at);
            is_unique_in(&mapped.table, &key)
                && !key.iter().any(|&column| mapped.is_surrogate(column))
                && references().any(|link| link.to == mapped.table.primary_key)
                && !references().any(|link| link.to.iter().any(|to| key.contains(to)))
                && self.tenancy(design).is_none_or(|tenancy| tenancy.members[at].is_none())
        };
        self.schema.subjects().filter(is_one).collect()
    }

    /// Whether it is sharded by a natural key, and only ever asked for that, as a table of tokens is. It then grows as
    /// well as the tenant's tables do, and nothing needs it beside them.
    fn is_lone_directory(&self, design: &Blueprint, tenancy: &TenantScope, at: usize) -> bool {
        let (mapped, site) = (&self.schema.tables[at], self.site(design, at));
        mapped.belonging == Belonging::Directory
            && !site.key().is_empty()
            && self.schema.links.iter().all(|link| link.parent != at)
            && mapped.searches.iter().all(|search| search.joined.is_empty())
            && tenancy.searches_across(&self.schema, at).len() == mapped.searches.len()
    }

    /// Why a design is no advice at any gain, if it leaves the tenant and so loses much of the schema's integrity.
    pub fn wreckage(&self, design: &Blueprint) -> Option<String> {
        let tenancy = self.tenancies.first().filter(|it| it.is_evident && design.tenancy != Some(0))?;
        let (dropped, all) = (self.dropped_foreign_keys(design), self.schema.foreign_keys().count());
        let by_tenant = self.complete(&self.by_tenant(0), &vec![None; design.choices.len()]);
        let further = dropped.saturating_sub(self.dropped_foreign_keys(&by_tenant));
        (further >= MANY_KEYS && further as f64 > MANY_OF_THE_KEYS * all as f64).then(|| {
            format!(
                "A design that does not go by {} drops {dropped} of the {all} foreign keys.",
                tenancy.column
            )
        })
    }

    fn compromise(&self, design: &Finalist, plainer: &Finalist) -> Option<Compromise> {
        let (own, others) = (&design.blueprint, &plainer.blueprint);
        // The names of the tables that only `own` has among those which are `picked`, if it has more of them.
        let further = |picked: &dyn Fn(&Blueprint) -> Vec<usize>| {
            let [tables, anyway] = [own, others].map(picked);
            let only_here = tables.iter().filter(|at| !anyway.contains(at));
            let names: Vec<_> = only_here.map(|&at| self.schema.tables[at].name().to_owned()).collect();
            (tables.len() > anyway.len()).then(|| named_or_counted(&names))
        };
        // A copy of the table of tenants is worth having for the foreign keys that it saves.
        let saves_keys = self.dropped_foreign_keys(own) < self.dropped_foreign_keys(others);
        let keeps_keys = self.dropped_foreign_keys(own) <= self.dropped_foreign_keys(others);
        let apart = |design: &Blueprint, tenancy| {
            let mut tables: Vec<_> = match saves_keys {
                true => self.strays(design, tenancy).collect(),
                false => self.exceptions(design, tenancy).collect(),
            };
            tables.retain(|&at| !(keeps_keys && self.is_lone_directory(design, tenancy, at)));
            tables
        };
        if let Some(tenancy) = self.tenancy(others).filter(|tenancy| tenancy.is_evident)
            && let Some(names) = further(&|design| apart(design, tenancy))
        {
            let rival = self.tenancy(own).filter(|it| !it.is_evident).map(|it| it.column.clone());
            return Some(Compromise::LeavesTenant { tables: names, tenant: tenancy.column.clone(), rival });
        }
        if let Some(names) =
            further(&|design| self.parents_by_natural_keys(design)).filter(|_| own.tenancy == others.tenancy)
        {
            return Some(Compromise::NaturalKeys(names));
        }
        if let Some((root, key)) = self.voided_key(own).filter(|_| own.tenancy == others.tenancy)
            && *self.site(others, root) == Site::Replicated
        {
            return Some(Compromise::VoidedKey {
                table: self.schema.tables[root].name().into(),
                key: key.into(),
            });
        }
        let growing_copies = |design: &Blueprint| {
            let is_one = |&at: &usize| {
                self.schema.tables[at].inserts > 0.0
                    && *self.site(design, at) == Site::Replicated
                    && !self.tenancy(design).is_some_and(|tenancy| self.is_copied_root(tenancy, at))
            };
            self.schema.subjects().filter(is_one).collect()
        };
        if let Some(names) = further(&growing_copies).filter(|_| own.tenancy == others.tenancy) {
            return Some(Compromise::GrowingCopies(names));
        }
        let shards = |it: &Finalist| it.groups.iter().map(|group| group.shards).max();
        if let Some(count) =
            own.shards.filter(|_| others.shards.is_none() && shards(design) < shards(plainer))
        {
            return Some(Compromise::FewShards(count));
        }
        let isolates = *others == Blueprint { is_balanced: true, ..own.clone() }
            && self.tenancy(own).is_some_and(|tenancy| !tenancy.huge.is_empty())
            && plainer.fullest_node() < (1.0 - NEAR_TIE) * design.fullest_node();
        isolates.then_some(Compromise::HugeTenant)
    }
}
