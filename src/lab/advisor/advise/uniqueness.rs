//! Which unique keys gain the shard key.

use super::blueprint::Blueprint;
use super::casework::Casework;
use super::schema::TableLink;
use super::tenancy::TenantScope;
use super::wire::DesignMove;
use crate::store::catalog::{PartKind, Table};
use crate::store::export::schema::KeyWidening;

/// What a tenant is addressed by. A list with other unique keys, such as one of customers, may be too long to copy.
const ADDRESS_WORDS: [&str; 6] = ["slug", "domain", "host", "handle", "ident", "name"];
/// A write to a copied table locks all of it, so those may be only this share of the workload.
const RARE_WRITES: f64 = 0.01;

/// A key or an index in which no two rows may agree.
pub struct Uniqueness<'a> {
    pub name: &'a str,
    /// Without those that stand within expressions.
    pub columns: Vec<usize>,
    pub is_primary: bool,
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

    /// Whether the tenant comes first in a widened key. An index finds rows by its first columns, so a look-up that
    /// lacks the tenant needs it to come last.
    pub fn tenant_leads(&self, design: &Blueprint, at: usize, unique: &Uniqueness) -> bool {
        let Some(member) = self.tenant_key(design, at).filter(|_| unique.is_primary) else { return false };
        !self.schema.tables[at].searches.iter().any(|search| {
            let has = |part: &usize| search.pinned.contains(part) || search.joined.contains(part);
            unique.columns.first().is_some_and(has) && !member.position.as_ref().is_some_and(has)
        })
    }

    /// The table of tenants and its unique key, if a copy on each node should keep that key. Widened with the primary
    /// key, a slug or a subdomain would check nothing, and two tenants could have one address.
    pub fn root_worth_copying(&self, tenancy: &TenantScope) -> Option<(usize, &str)> {
        let root = tenancy.root.filter(|_| self.rules().local_foreign_keys)?;
        let mapped = &self.schema.tables[root];
        let own = tenancy.members[root].as_ref()?.position?;
        let is_address = |&column: &usize| {
            let name = mapped.table.columns[column].name.to_lowercase();
            ADDRESS_WORDS.iter().any(|word| name.contains(word))
        };
        let is_voided = |key: &Uniqueness| {
            !key.columns.contains(&own) && (tenancy.is_called_tenant || key.columns.iter().any(is_address))
        };
        let key = uniquenesses(&mapped.table).into_iter().find(is_voided)?;
        (mapped.writes <= RARE_WRITES * self.schema.weight && self.can_replicate(root))
            .then_some((root, key.name))
    }

    /// That table and key, if the design shards it by the tenant all the same.
    pub fn voided_key(&self, design: &Blueprint) -> Option<(usize, &str)> {
        let root = self.tenancy(design)?.root?;
        self.tenant_key(design, root).filter(|_| design.moves(root))?;
        self.root_worth_copying(self.tenancy(design)?)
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

    /// The primary keys that it widens, which a GROUP BY then has to name in full.
    pub fn key_widenings(&self, design: &Blueprint) -> Vec<KeyWidening> {
        let widening = |at: usize| {
            let (table, column) = (self.schema.table(at), self.site(design, at).key().first()?);
            uniquenesses(table).into_iter().find(|key| key.is_primary && self.widens(design, at, key))?;
            Some(KeyWidening::gaining(table, column))
        };
        (0..design.choices.len()).filter_map(widening).collect()
    }
}
