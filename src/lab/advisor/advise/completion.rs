//! Places the tables that the search does not. They follow the tenant, and what foreign keys ask of them.

use super::blueprint::{Blueprint, Site};
use super::casework::Casework;
use super::foreign_keys::Fate;
use super::keys::HUGE_ROWS;
use super::schema::TableLink;
use super::tenancy::TenantScope;
use super::wire::DesignMove;

/// For each table, the site that it has to have, if any.
pub type Pins = [Option<Site>];

impl Casework<'_> {
    /// The consultant's first draft: every table of the tenant by the tenant, and the shared ones replicated.
    pub fn by_tenant(&self, tenancy: usize) -> Blueprint {
        let mut design = Blueprint { tenancy: Some(tenancy), ..Blueprint::present(self.schema.tables.len()) };
        for table in self.schema.subjects() {
            let site = match &self.tenancies[tenancy].members[table] {
                Some(_) if self.is_copied_root(&self.tenancies[tenancy], table) => Site::Replicated,
                Some(member) => Site::by(&member.name),
                None => self.plain_site(table, self.schema.tables[table].writes == 0.0),
            };
            design.put(table, self.unless_there(table, site));
        }
        design
    }

    /// Whether it is the table of tenants, and has a key that only a copy keeps.
    pub fn is_copied_root(&self, tenancy: &TenantScope, table: usize) -> bool {
        tenancy.root == Some(table) && self.root_worth_copying(tenancy).is_some()
    }

    /// The tenant that a design shards most of the workload's keyed tables by, though it was not drafted round one.
    pub fn tenancy_in_effect(&self, design: &Blueprint) -> Option<usize> {
        let keyed =
            self.schema.subjects().filter(|&table| !self.site(design, table).key().is_empty()).count();
        (0..self.tenancies.len()).filter(|&at| !self.tenancies[at].is_only_asked).find(|&at| {
            let design = Blueprint { tenancy: Some(at), ..design.clone() };
            let own =
                self.schema.subjects().filter(|&table| self.tenant_key(&design, table).is_some()).count();
            own > 1 && 2 * own > keyed
        })
    }

    /// Whether it shards any of the workload's tables by its tenant, besides the table of tenants.
    pub fn keeps_its_tenant(&self, design: &Blueprint) -> bool {
        let root = self.tenancy(design).and_then(|tenancy| tenancy.root);
        self.schema.subjects().any(|table| Some(table) != root && self.tenant_key(design, table).is_some())
    }

    /// The workload's tables that have the tenant or can get it, and that the design does not shard by it.
    pub fn exceptions(&self, design: &Blueprint, tenancy: &TenantScope) -> impl Iterator<Item = usize> {
        let is_apart = move |&at: &usize| {
            let site = self.site(design, at);
            tenancy.members[at].is_some()
                && !tenancy.is_key_of(at, site)
                && !(*site == Site::Replicated && self.is_copied_root(tenancy, at))
        };
        self.schema.subjects().filter(is_apart)
    }

    /// The same without a copy of the table of tenants, which has no tenant's rows.
    pub fn strays(&self, design: &Blueprint, tenancy: &TenantScope) -> impl Iterator<Item = usize> {
        self.exceptions(design, tenancy)
            .filter(move |&at| tenancy.root != Some(at) || *self.site(design, at) != Site::Replicated)
    }

    /// The design that a table would be part of if any foreign key could go.
    pub fn unhindered(&self, design: &Blueprint, table: usize) -> Blueprint {
        let tenancy = self.tenancies.iter().position(|tenancy| tenancy.members[table].is_some());
        let mut design = tenancy.map_or_else(|| design.clone(), |tenancy| self.by_tenant(tenancy));
        if tenancy.is_none() && self.schema.is_subject(table) {
            design.put(table, self.plain_site(table, false));
        }
        let free: Vec<_> =
            (0..design.choices.len()).filter(|&other| !self.schema.is_subject(other)).collect();
        self.follow_tenant(&mut design, &free);
        self.bring_parents(&mut design, &free);
        design
    }

    /// A site without a fault for a table by itself: a copy on each node if that is `welcome`, or else where it is,
    /// or else by its most used key.
    pub fn plain_site(&self, table: usize, is_copy_welcome: bool) -> Site {
        let is_sound = self.space.verdict(table, &Site::Kept).fault.is_none();
        let copy = (is_copy_welcome && self.can_replicate(table)).then_some(Site::Replicated);
        let offers = self.space.offers[table].sites.iter().cloned();
        let mut sites = copy.into_iter().chain(is_sound.then_some(Site::Kept)).chain(offers);
        self.unless_there(table, sites.find(|site| self.obstacle(table, site).is_none()).unwrap_or_default())
    }

    pub fn can_replicate(&self, table: usize) -> bool {
        let may_be_copied = !self.space.is_large[table] && !self.schema.tables[table].grows_with_tenants();
        may_be_copied && self.obstacle(table, &Site::Replicated).is_none()
    }

    /// `draft` has the choices for the workload's tables.
    pub fn complete(&self, draft: &Blueprint, pins: &Pins) -> Blueprint {
        let mut design = draft.clone();
        for (table, pin) in pins.iter().enumerate() {
            match pin {
                Some(site) if design.shards.is_some() && *site != Site::Kept => {
                    design.put(table, site.clone())
                }
                Some(site) => design.put(table, self.unless_there(table, site.clone())),
                None if self.obstacle(table, &design.choices[table].site).is_none() => {}
                None if self.schema.is_subject(table) => design.put(table, self.plain_site(table, false)),
                None => design.put(table, Site::Kept),
            }
        }
        if !self.keeps_its_tenant(&design) {
            design.tenancy = None;
        }
        let is_free = |table: &usize| !self.schema.is_subject(*table) && pins[*table].is_none();
        let free: Vec<_> = (0..pins.len()).filter(is_free).collect();
        self.follow_tenant(&mut design, &free);
        if self.rules().local_foreign_keys {
            self.bring_parents(&mut design, &free);
            self.share_root(&mut design, &free);
            self.bring_children(&mut design, &free);
            self.bring_parents(&mut design, &free);
            if !self.may(DesignMove::DropForeignKeys) {
                self.spare_foreign_keys(&mut design, pins);
            }
            self.unsettle(&mut design);
        } else if design.tenancy.is_some() {
            self.bring_parents(&mut design, &free);
        }
        design
    }

    fn follow_tenant(&self, design: &mut Blueprint, free: &[usize]) {
        let Some(tenancy) = self.tenancy(design) else { return };
        for &table in free.iter().filter(|_| design.shards.is_none()).collect::<Vec<_>>() {
            let is_huge = self.is_local(table) && self.schema.tables[table].rows > HUGE_ROWS;
            let is_shared = self.present[table].0 == Site::Replicated && !self.rules().local_foreign_keys;
            let own =
                tenancy.members[table].as_ref().filter(|_| !is_shared).map(|member| Site::by(&member.name));
            let mut sites = own.into_iter().chain(self.by_primary_key(table).filter(|_| is_huge));
            let site = sites.find(|site| self.obstacle(table, site).is_none()).unwrap_or_default();
            design.put(table, self.unless_there(table, site));
        }
    }

    /// A foreign key to the table of tenants from a replicated table, or to a second tenant, needs that replicated.
    /// So does a unique key of its own.
    fn share_root(&self, design: &mut Blueprint, free: &[usize]) {
        let Some(root) =
            self.tenancy(design).and_then(|tenancy| tenancy.root).filter(|root| free.contains(root))
        else {
            return;
        };
        let is_lost = |(at, link, _): (usize, &TableLink, _)| {
            link.parent == root && self.fate(design, at) == Fate::Dropped
        };
        if self.voided_key(design).is_some()
            || self.schema.foreign_keys().any(is_lost) && self.can_replicate(root)
        {
            design.put(root, self.unless_there(root, Site::Replicated));
        }
    }

    fn by_primary_key(&self, table: usize) -> Option<Site> {
        let table = self.schema.table(table);
        table.primary_key.first().map(|&first| Site::by(&table.columns[first].name))
    }

    /// A table that leaves the coordinator takes along those that it refers to.
    fn bring_parents(&self, design: &mut Blueprint, free: &[usize]) {
        let mut moved: Vec<_> = (0..design.choices.len()).filter(|&table| design.moves(table)).collect();
        while let Some(child) = moved.pop() {
            let links = self.schema.links_from(child);
            for link in links.filter(|link| link.key.is_some() && free.contains(&link.parent)) {
                if *self.site(design, link.parent) != Site::Local || *self.site(design, child) == Site::Local
                {
                    continue;
                }
                let (own, parent) = (self.schema.table(child), self.schema.table(link.parent));
                let key = self.site(design, child).key();
                let paired = link.pairs().find(|(from, _)| key.contains(&own.columns[*from].name));
                let beside = paired.map(|(_, to)| Site::by(&parent.columns[to].name));
                let copy = self.can_replicate(link.parent).then_some(Site::Replicated);
                let mut sites = beside.into_iter().chain(copy).chain(self.by_primary_key(link.parent));
                if let Some(site) = sites.find(|site| self.obstacle(link.parent, site).is_none()) {
                    design.put(link.parent, site);
                    moved.push(link.parent);
                }
            }
        }
    }

    /// A table whose every row has a parent that is sharded by the key referred to goes with it, and keeps that foreign
    /// key. Parents come first, so whole chains follow.
    fn bring_children(&self, design: &mut Blueprint, free: &[usize]) {
        for &child in free {
            let beside = |link: &TableLink| {
                let ([from], [to]) = (&link.from[..], &link.to[..]) else { return None };
                let (own, parents) =
                    (&self.schema.table(child).columns[*from], &self.schema.table(link.parent).columns[*to]);
                let follows = link.key.is_some() && own.not_null && design.moves(link.parent);
                (follows && *self.site(design, link.parent) == Site::by(&parents.name))
                    .then(|| Site::by(&own.name))
            };
            if *self.site(design, child) == Site::Local
                && let Some(site) = self
                    .schema
                    .links_from(child)
                    .filter_map(beside)
                    .find(|it| self.obstacle(child, it).is_none())
            {
                design.put(child, site);
            }
        }
    }

    /// Where no foreign key may go, its parent is replicated, or else both of its tables stay where they are.
    fn spare_foreign_keys(&self, design: &mut Blueprint, pins: &Pins) {
        let mut is_fixed: Vec<_> = pins.iter().map(Option::is_some).collect();
        loop {
            let mut open = self
                .schema
                .foreign_keys()
                .filter(|(_, link, _)| !(is_fixed[link.child] && is_fixed[link.parent]));
            let Some((_, link, _)) = open.find(|(at, ..)| self.fate(design, *at) == Fate::Dropped) else {
                return;
            };
            if !is_fixed[link.parent] && self.can_replicate(link.parent) {
                design.put(link.parent, self.unless_there(link.parent, Site::Replicated));
                continue;
            }
            for table in [link.child, link.parent] {
                if !std::mem::replace(&mut is_fixed[table], true) {
                    design.put(table, Site::Kept);
                }
            }
        }
    }

    /// A table whose column changes its type, or that a backfill reads, is placed anew even if its key stays.
    fn unsettle(&self, design: &mut Blueprint) {
        for table in (0..design.choices.len()).filter(|&table| !self.is_local(table)) {
            if !design.moves(table) && self.is_worked_on(design, table) {
                design.put(table, self.present[table].0.clone());
            }
        }
    }

    /// Whether a table has to be on the coordinator while the tenant's columns are made.
    pub fn is_worked_on(&self, design: &Blueprint, table: usize) -> bool {
        let Some(tenancy) = self.tenancy(design) else { return false };
        let backfilled = self.backfilled(design);
        let sources = tenancy.members.iter().zip(&backfilled).filter(|(_, is_backfilled)| **is_backfilled);
        let mut sources = sources.filter_map(|(member, _)| member.as_ref()?.source);
        backfilled[table]
            || self.needs_retyping(design, table)
            || sources.any(|link| self.schema.links[link].parent == table)
    }

    /// The pins that it breaks, and the foreign keys that it drops though it may not.
    pub fn breaches(&self, design: &Blueprint, pins: &Pins) -> usize {
        let is_broken = |&table: &usize| {
            let is_elsewhere = |pin: &Site| *pin != Site::Kept && pin != self.site(design, table);
            // Only a design by that tenant adds the column.
            let lacks_column = |pin: &Site| {
                pin.key().iter().any(|name| self.schema.table(table).find_column(name).is_none())
                    && self.tenant_key(design, table).is_none()
            };
            pins[table].as_ref().is_some_and(|pin| {
                is_elsewhere(pin)
                    || lacks_column(pin)
                    || self.obstacle(table, &design.choices[table].site).is_some()
            })
        };
        let dropped =
            if self.may(DesignMove::DropForeignKeys) { 0 } else { self.dropped_foreign_keys(design) };
        (0..pins.len()).filter(is_broken).count() + dropped
    }
}
