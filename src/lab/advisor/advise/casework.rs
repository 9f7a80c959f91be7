//! All that is known of one case, and what follows for a design from the placements of its tables.

use super::blueprint::{Blueprint, Site};
use super::families::SchemaColumn;
use super::keys::SMALL_ROWS;
use super::schema::{SchemaMap, TableLink};
use super::space::Space;
use super::tenancy::{TenantColumn, TenantScope};
use super::usage::Usage;
use super::wire::{AdviceOptions, DesignGoal, DesignMove};
use crate::base::error::Error;
use crate::base::words::counted;
use crate::cluster::{Cluster, Invocation};
use crate::lab::advisor::change::{DesignChange, largest_hashed};
use crate::lab::advisor::ordering::distinct;
use crate::lab::monitor::Monitor;
use crate::sql::constraint::ReferentialAction::{Cascade, SetDefault, SetNull};
use crate::store::catalog::{ForeignKey, PartKind, Placement, Table};
use crate::store::database::Database;
use crate::store::export::schema::KeyWidening;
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

/// What becomes of a foreign key.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Kept,
    /// It loses an action that would change the shard key.
    Restricted,
    /// It gains the tenant's column.
    Widened,
    Dropped,
}

/// A key or an index in which no two rows may agree.
pub struct Uniqueness<'a> {
    pub name: &'a str,
    /// Without those that stand within expressions.
    pub columns: Vec<usize>,
    pub is_primary: bool,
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

pub fn uniquenesses(table: &Table) -> Vec<Uniqueness<'_>> {
    let is_primary = |name: &String| table.primary_unique_key().is_some_and(|key| key.name == *name);
    let enforced = table.unique_keys.iter();
    let enforced = enforced.map(|key| Uniqueness {
        name: &key.name,
        columns: key.columns.clone(),
        is_primary: is_primary(&key.name),
    });
    let others = table.written.iter().filter(|part| {
        part.forbids_duplicates() && table.unique_keys.iter().all(|key| key.name != part.name)
    });
    let others = others.map(|part| Uniqueness {
        name: &part.name,
        columns: part.equal_columns.iter().filter_map(|name| table.find_column(name)).collect(),
        is_primary: false,
    });
    enforced.chain(others).collect()
}

impl Uniqueness<'_> {
    pub fn includes(&self, table: &Table, key: &[String]) -> bool {
        key.iter().all(|name| self.columns.iter().any(|&at| table.columns[at].name == *name))
    }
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

    pub fn must_lose_triggers(&self, table: usize) -> bool {
        self.schema.table(table).triggers().next().is_some()
            && self.calls().is_some_and(|calls| (calls.refuses_triggers)(self.database()))
    }

    /// Takes note that the system has refused a step on the way to `site`.
    pub fn bar(&self, table: usize, site: &Site, error: &Error) {
        let reason = format!("It cannot be {}: {}.", site.describe_as_done(), error.message);
        self.barred_sites.borrow_mut().insert((table, site.clone()), reason);
    }

    /// Why a table cannot be moved to `site`, if it cannot.
    pub fn obstacle(&self, at: usize, site: &Site) -> Option<String> {
        let (table, rules) = (self.schema.table(at), self.rules());
        if let Some(reason) =
            self.barred_sites.borrow().get(&(at, site.clone())).filter(|_| *site != Site::Kept)
        {
            return Some(reason.clone());
        }
        let narrow_key =
            || uniquenesses(table).into_iter().find(|unique| !unique.includes(table, site.key()));
        Some(match site {
            Site::Kept | Site::Local => return None,
            Site::Replicated if !rules.replicated_tables => "This system replicates no tables.".into(),
            Site::Replicated if !self.may(DesignMove::Replicate) => "It may not be replicated.".into(),
            _ if !rules.local_foreign_keys => return None,
            Site::Key(key) if key.len() > 1 => "This system shards a table by one column.".into(),
            Site::Replicated if table.local_partitions.is_some() => {
                "A partitioned table cannot be replicated.".into()
            }
            _ if self.calls().is_some() && self.has_inheritance(at) => {
                "It inherits from another table, or another from it, and such tables cannot be distributed."
                    .into()
            }
            _ if !self.may(DesignMove::DropTriggers) && self.must_lose_triggers(at) => {
                let names: Vec<_> = table.triggers().map(|trigger| trigger.name.as_str()).collect();
                format!(
                    "A distributed table can have no trigger, and {} may not be dropped.",
                    names.join(", ")
                )
            }
            _ if !self.may(DesignMove::WidenKeys) => {
                format!(
                    "Its key {} lacks {}, and may not be widened.",
                    narrow_key()?.name,
                    site.key().concat()
                )
            }
            _ => return None,
        })
    }

    /// Whether a unique key gains the shard key. Where the system does not insist, a key gains the tenant so that an
    /// INSERT need not ask every shard, unless it is a natural key, which has to stay unique among all tenants.
    pub fn widens(&self, design: &Blueprint, at: usize, unique: &Uniqueness) -> bool {
        let (mapped, profile) = (&self.schema.tables[at], self.database().settings.profile);
        if !design.moves(at) || unique.includes(&mapped.table, self.site(design, at).key()) {
            return false;
        } else if profile.designs.local_foreign_keys {
            return true;
        }
        let references = || {
            let is_to_it = |link: &TableLink| link.to.iter().all(|to| unique.columns.contains(to));
            self.schema.foreign_keys().filter(move |(_, link, _)| link.parent == at && is_to_it(link))
        };
        let is_checked = mapped.inserts > 0.0
            || references().any(|(_, link, _)| self.schema.tables[link.child].inserts > 0.0);
        let is_identifier = matches!(unique.columns[..], [only] if mapped.is_identifier(only, None));
        is_checked
            && profile.writes.cluster_wide_keys
            && !profile.placement.row_hash
            && self.may(DesignMove::WidenKeys)
            && self.tenant_key(design, at).is_some()
            && (is_identifier || self.parents_within(design, at, unique).next().is_some())
            && references().all(|(link, ..)| unique.is_primary && self.can_widen_link(design, link))
    }

    /// The links among a key's columns that stay within a tenant. Rows that agree in such a key have one tenant.
    pub fn parents_within(
        &self,
        design: &Blueprint,
        at: usize,
        unique: &Uniqueness,
    ) -> impl Iterator<Item = usize> {
        self.schema.tables[at].parents.iter().copied().filter(move |&link| {
            self.schema.links[link].from.iter().all(|from| unique.columns.contains(from))
                && self.can_widen_link(design, link)
        })
    }

    /// The fault, if the table's shard key would let rows clash that an exclusion constraint keeps apart. An
    /// application can make keys unique by itself, but cannot rule out overlaps without locks.
    pub fn defeated_exclusion(&self, design: &Blueprint, at: usize) -> Option<String> {
        let table = self.schema.table(at);
        let is_exclusion =
            |name: &str| table.written_constraint(name).is_some_and(|it| it.kind == PartKind::Exclusion);
        let defeated = uniquenesses(table).into_iter().find(|unique| {
            is_exclusion(unique.name)
                && self.widens(design, at, unique)
                && self.parents_within(design, at, unique).next().is_none()
        })?;
        Some(format!(
            "{} {} defeats the exclusion constraint {}, since rows that clash may lie on different shards.",
            table.name,
            self.site(design, at).describe(),
            defeated.name
        ))
    }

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

    /// The primary keys that it widens, which a GROUP BY then has to name in full.
    pub fn key_widenings(&self, design: &Blueprint) -> Vec<KeyWidening> {
        let widening = |at: usize| {
            let (table, column) = (self.schema.table(at), self.site(design, at).key().first()?);
            uniquenesses(table).into_iter().find(|key| key.is_primary && self.widens(design, at, key))?;
            Some(KeyWidening::gaining(table, column))
        };
        (0..design.choices.len()).filter_map(widening).collect()
    }

    fn can_widen_link(&self, design: &Blueprint, at: usize) -> bool {
        let link = &self.schema.links[at];
        let sides = self.tenant_key(design, link.child).zip(self.tenant_key(design, link.parent));
        let has_tenant = |(own, parents): (&TenantColumn, &TenantColumn)| {
            link.pairs().any(|(from, to)| Some(from) == own.position || Some(to) == parents.position)
        };
        self.may(DesignMove::WidenKeys)
            && sides.is_some_and(|sides| !has_tenant(sides))
            && self.tenancy(design).is_some_and(|tenancy| tenancy.crossing_rows[at] == 0)
    }

    pub fn fate(&self, design: &Blueprint, at: usize) -> Fate {
        let link = &self.schema.links[at];
        let (Some(key), true) = (&link.key, design.moves(link.child) || design.moves(link.parent)) else {
            return Fate::Kept;
        };
        if !self.rules().local_foreign_keys {
            let parent = self.schema.table(link.parent);
            let primary = Uniqueness { name: "", columns: parent.primary_key.clone(), is_primary: true };
            let leads_to_it = link.to.len() == primary.columns.len()
                && link.to.iter().all(|to| primary.columns.contains(to));
            return if leads_to_it && self.widens(design, link.parent, &primary) {
                Fate::Widened
            } else {
                Fate::Kept
            };
        }
        let own_key = self.site(design, link.child).key();
        let has_shard_key =
            link.from.iter().any(|&at| own_key.contains(&self.schema.table(link.child).columns[at].name));
        match (self.site(design, link.child), self.site(design, link.parent)) {
            // Citus would take the child under its management, which it cannot with inheritance.
            (Site::Local, Site::Replicated) if self.calls().is_some() && self.has_inheritance(link.child) => {
                Fate::Dropped
            }
            (_, Site::Replicated) if has_shard_key && changes_its_columns(key) => Fate::Restricted,
            (_, Site::Replicated) | (Site::Local, Site::Local) => Fate::Kept,
            _ if self.barred_links.borrow().contains_key(&at) => Fate::Dropped,
            _ if self.pairs_shard_keys(design, link) && changes_its_columns(key) => Fate::Restricted,
            _ if self.pairs_shard_keys(design, link) => Fate::Kept,
            _ if self.can_widen_link(design, at) => Fate::Widened,
            _ => Fate::Dropped,
        }
    }

    fn pairs_shard_keys(&self, design: &Blueprint, link: &TableLink) -> bool {
        let ([own], [parents]) = (self.site(design, link.child).key(), self.site(design, link.parent).key())
        else {
            return false;
        };
        let share_tenant =
            self.tenant_key(design, link.child).and(self.tenant_key(design, link.parent)).is_some();
        link.pairs().any(|(from, to)| {
            let (from, to) =
                (&self.schema.table(link.child).columns[from], &self.schema.table(link.parent).columns[to]);
            (&from.name, &to.name) == (own, parents)
                && (share_tenant || from.ty.unconstrained() == to.ty.unconstrained())
        })
    }

    /// For a foreign key whose fate is to be dropped.
    pub fn why_dropped(&self, design: &Blueprint, at: usize) -> String {
        let link = &self.schema.links[at];
        let [child, parent] = [link.child, link.parent].map(|table| self.schema.tables[table].name());
        let [own, parents] = [link.child, link.parent].map(|table| self.site(design, table).describe());
        let share_tenant =
            self.tenant_key(design, link.child).and(self.tenant_key(design, link.parent)).is_some();
        let crossing = self
            .tenancy(design)
            .filter(|_| share_tenant)
            .map(|tenancy| (tenancy.crossing_rows[at], &tenancy.column));
        match (self.barred_links.borrow().get(&at), crossing) {
            (Some(reason), _) => reason.clone(),
            _ if *self.site(design, link.parent) == Site::Replicated => {
                format!("A table with inheritance, such as {child}, cannot refer to a replicated one.")
            }
            (None, Some((0, column))) => {
                format!("It can lead to a row with another {column}, on another node.")
            }
            (None, Some((rows, column))) => format!(
                "In {} of {child} it leads to a row with another {column}, on another node.",
                counted(rows as u64, "stored row")
            ),
            (None, None) => {
                format!("With {child} {own} and {parent} {parents}, it would lead to another node.")
            }
        }
    }

    fn has_inheritance(&self, table: usize) -> bool {
        has_inheritance(self.schema.table(table), self.database())
    }

    pub fn is_local(&self, table: usize) -> bool {
        self.schema.table(table).placement == Placement::Local
    }
}

/// Whether it inherits from another table, or another from it.
pub fn has_inheritance(table: &Table, database: &Database) -> bool {
    !table.inherits.is_empty() || !database.catalog.direct_heirs_of(&table.name).is_empty()
}

/// Whether deleting or changing a parent row sets the child's columns.
pub fn changes_its_columns(key: &ForeignKey) -> bool {
    matches!(key.on_delete, Some(SetNull | SetDefault))
        || matches!(key.on_update, Some(SetNull | SetDefault | Cascade))
}
