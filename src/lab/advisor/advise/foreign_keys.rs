//! What becomes of each foreign key once its tables have moved.

use super::blueprint::{Blueprint, Site};
use super::casework::Casework;
use super::schema::TableLink;
use super::tenancy::TenantColumn;
use super::uniqueness::Uniqueness;
use super::wire::DesignMove;
use crate::base::words::counted;
use crate::sql::constraint::ReferentialAction::{Cascade, SetDefault, SetNull};
use crate::store::catalog::ForeignKey;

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

impl Casework<'_> {
    pub fn can_widen_link(&self, design: &Blueprint, at: usize) -> bool {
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

    pub fn dropped_foreign_keys(&self, design: &Blueprint) -> usize {
        let keys = self.schema.foreign_keys().filter(|_| self.rules().local_foreign_keys);
        keys.filter(|(at, ..)| self.fate(design, *at) == Fate::Dropped).count()
    }
}

/// Whether deleting or changing a parent row sets the child's columns.
pub fn changes_its_columns(key: &ForeignKey) -> bool {
    matches!(key.on_delete, Some(SetNull | SetDefault))
        || matches!(key.on_update, Some(SetNull | SetDefault | Cascade))
}
