//! All that is known of one case, and where a design puts each table. The other modules add what follows from that.

use super::blueprint::{Blueprint, Site};
use super::families::SchemaColumn;
use super::schema::SchemaMap;
use super::space::Space;
use super::tenancy::{TenantColumn, TenantScope};
use super::usage::Usage;
use super::wire::{AdviceOptions, DesignGoal, DesignMove};
use crate::cluster::{Cluster, Invocation};
use crate::lab::advisor::change::largest_hashed;
use crate::lab::monitor::Monitor;
use crate::store::catalog::{Placement, Table};
use crate::store::database::Database;
use crate::store::profile::Profile;
use crate::store::profile::designs::DesignRules;
use crate::systems::{PlacementCalls, system};
use hashbrown::HashMap;
use std::cell::RefCell;

pub struct Casework<'a> {
    pub cluster: &'a Cluster,
    pub monitor: &'a Monitor,
    pub invocation: Invocation<'static>,
    pub options: &'a AdviceOptions,
    pub goal: DesignGoal,
    pub schema: SchemaMap,
    pub usage: Usage,
    pub families: Vec<Vec<SchemaColumn>>,
    pub tenancies: Vec<TenantScope>,
    pub space: Space,
    /// For each table, where it is now, and whether that is where the same site would put it.
    pub present: Vec<(Site, bool)>,
    /// What building designs has shown to be impossible, with the reason: sites, and foreign keys by their links.
    pub barred_sites: RefCell<HashMap<(usize, Site), String>>,
    pub barred_links: RefCell<HashMap<usize, String>>,
}

/// A copy that runs every query, wherever its tables are.
pub fn lenient(cluster: &Cluster) -> Cluster {
    let mut copy = cluster.clone();
    if cluster.database().settings.profile.designs.allow_repartition.is_some() {
        let settings = &mut copy.database_mut().settings;
        (settings.foreign_keys, settings.profile) =
            (Some(settings.enforces_foreign_keys()), &Profile::NATIVE);
    }
    copy
}

/// For [`Casework::present`].
pub fn present_sites(schema: &SchemaMap, database: &Database) -> Vec<(Site, bool)> {
    let keyed = database.catalog.tables().filter(|table| !table.placement.key().is_empty());
    let largest = keyed.max_by_key(|table| database.storage.table_rows(table));
    let leaders =
        [largest, largest_hashed(database)].map(|leader| leader.and_then(|table| table.placement.map()));
    let is_settled = |table: &Table| match table.placement.map().filter(|_| !table.placement.key().is_empty())
    {
        Some(map) => leaders.iter().flatten().any(|leader| {
            let is_alike = std::mem::discriminant(&leader.scheme) == std::mem::discriminant(&map.scheme)
                && leader.nodes.len() == map.nodes.len();
            leader.mismatch(map).is_none() || is_alike && leader.key_types != map.key_types
        }),
        None => true,
    };
    schema.tables.iter().map(|mapped| (Site::of(&mapped.table), is_settled(&mapped.table))).collect()
}

impl Casework<'_> {
    pub fn database(&self) -> &Database {
        self.cluster.database()
    }

    pub fn rules(&self) -> &'static DesignRules {
        &self.database().settings.profile.designs
    }

    pub fn calls(&self) -> Option<PlacementCalls> {
        system(self.database().settings.profile.name).placement_calls
    }

    /// There is none for Citus 6, whose other executor would slow down every query.
    pub fn repartition_setting(&self) -> Option<&'static str> {
        self.calls().and(self.rules().allow_repartition)
    }

    pub fn lenient_cluster(&self) -> Cluster {
        lenient(self.cluster)
    }

    pub fn may(&self, step: DesignMove) -> bool {
        !self.options.forbid.contains(&step)
    }

    /// Where a table ends up. It is never `Kept`.
    pub fn site<'b>(&'b self, design: &'b Blueprint, table: usize) -> &'b Site {
        if design.moves(table) { &design.choices[table].site } else { &self.present[table].0 }
    }

    /// `Kept` if the table is there already.
    pub fn unless_there(&self, table: usize, site: Site) -> Site {
        let (present, is_settled) = &self.present[table];
        if *is_settled && *present == site { Site::Kept } else { site }
    }

    pub fn tenancy(&self, design: &Blueprint) -> Option<&TenantScope> {
        self.tenancies.get(design.tenancy?)
    }

    /// The table's column for the tenant, if the design shards it by that.
    pub fn tenant_key(&self, design: &Blueprint, table: usize) -> Option<&TenantColumn> {
        let member = self.tenancy(design)?.members[table].as_ref();
        member.filter(|member| matches!(self.site(design, table), Site::Key(key) if key.len() == 1 && key[0] == member.name))
    }

    /// Whether the column's type has to become that of the others, for the tables to be co-located.
    pub fn needs_retyping(&self, design: &Blueprint, table: usize) -> bool {
        let own = self.tenant_key(design, table).and_then(|member| member.position);
        let types = own
            .zip(self.tenancy(design))
            .map(|(at, tenancy)| (self.schema.table(table).columns[at].ty, tenancy.ty));
        self.rules().local_foreign_keys
            && types.is_some_and(|(own, usual)| own.unconstrained() != usual.unconstrained())
    }

    /// For each table, whether it gets the tenant from its parent: to be sharded by it, or to hand it on.
    pub fn backfilled(&self, design: &Blueprint) -> Vec<bool> {
        let mut backfilled = vec![false; design.choices.len()];
        let Some(tenancy) = self.tenancy(design) else { return backfilled };
        for mut table in (0..design.choices.len()).filter(|&table| self.tenant_key(design, table).is_some()) {
            while let Some(link) = tenancy.members[table].as_ref().and_then(|member| member.source) {
                backfilled[table] = true;
                table = self.schema.links[link].parent;
            }
        }
        backfilled
    }

    /// Whether none of the workload's tables is sharded or replicated yet.
    pub fn is_on_one_machine(&self) -> bool {
        self.schema.subjects().all(|at| matches!(self.present[at].0, Site::Local | Site::OneNode))
    }

    pub fn is_local(&self, table: usize) -> bool {
        self.schema.table(table).placement == Placement::Local
    }
}
