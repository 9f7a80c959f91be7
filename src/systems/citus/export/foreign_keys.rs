//! The foreign keys that a shard can check from the rows on its own node.

use super::design::{CitusDesign, CitusPlacement, CitusTable};
use crate::base::words::listed;
use crate::sql::constraint::ReferentialAction::{self, Cascade, SetDefault, SetNull};
use crate::store::catalog::ForeignKey;
use crate::store::export::Export;
use crate::store::export::postgres::PostgresForeignKey;
use crate::store::export::schema::WrittenSchema;

impl<'a> CitusDesign<'a> {
    pub(super) fn add_foreign_keys(&mut self, schema: &WrittenSchema) {
        for at in 0..self.tables.len() {
            let (child, mut kept) = (&self.tables[at], Vec::new());
            for key in &child.definition.table.foreign_keys {
                let parent = self.tables.iter().find(|parent| parent.name() == key.parent);
                if let Some(parent) = parent.filter(|parent| !stays_on_node(child, key, parent)) {
                    let described = PostgresForeignKey::new(child.definition.table, key).describe();
                    let cause = if parent.placement == CitusPlacement::Local {
                        "leads to the coordinator"
                    } else {
                        "may lead to another node"
                    };
                    self.notes.note(child.name(), &format!("{described} {cause}, so it is left out"));
                    continue;
                }
                if let Some(unfit) = parent.and_then(|parent| self.unfit_for_link(schema, child, parent)) {
                    let described = PostgresForeignKey::new(child.definition.table, key).describe();
                    let text = format!(
                        "{described} ties a reference table to local ones, of which Citus cannot manage {unfit}, so it is left out"
                    );
                    self.notes.note(child.name(), &text);
                    continue;
                }
                let key = parent.map_or_else(
                    || key.clone(),
                    |parent| with_allowed_actions(&mut self.notes, child, key, parent),
                );
                kept.extend(child.definition.foreign_key(
                    &mut self.notes,
                    &key,
                    parent.map(|parent| &parent.definition),
                ));
            }
            self.tables[at].foreign_keys = kept;
        }
        if !self.managed_groups().is_empty() {
            let text = "those between local and reference tables need the coordinator among the nodes, so call citus_set_coordinator_host first";
            self.notes.note("foreign keys", text);
        }
    }

    /// `start`, and the local tables that foreign keys tie to it in either direction.
    fn local_group<'s>(&'s self, start: &'s CitusTable<'a>) -> Vec<&'s CitusTable<'a>> {
        let refers = |child: &CitusTable, parent: &CitusTable| {
            child.definition.table.foreign_keys.iter().any(|key| key.parent == parent.name())
        };
        let mut outside: Vec<_> = self.tables.iter().collect();
        outside.retain(|other| other.placement == CitusPlacement::Local && other.name() != start.name());
        let (mut group, mut done) = (vec![start], 0);
        while let Some(&table) = group.get(done) {
            group.extend(outside.extract_if(.., |other| refers(table, other) || refers(other, table)));
            done += 1;
        }
        group
    }

    /// A foreign key between a local and a reference table makes Citus manage the local one's whole group. This is a
    /// member that it would refuse.
    fn unfit_for_link(
        &self,
        schema: &WrittenSchema,
        child: &CitusTable<'a>,
        parent: &CitusTable<'a>,
    ) -> Option<String> {
        let group = self.local_group(local_end(child, parent)?);
        let is_unfit =
            |table: &&CitusTable| CitusPlacement::Local.obstacle(schema, table.definition.table).is_some();
        group.into_iter().find(is_unfit).map(|table| table.name().to_owned())
    }

    /// The groups of local tables that Citus manages, because a foreign key ties each to a reference table.
    pub fn managed_groups(&self) -> Vec<Vec<&CitusTable<'a>>> {
        let mut groups: Vec<Vec<&CitusTable>> = Vec::new();
        for child in &self.tables {
            let parents = child.foreign_keys.iter().filter_map(|key| self.table(&key.key.parent));
            for local in parents.filter_map(|parent| local_end(child, parent)) {
                if groups.iter().flatten().all(|known| known.name() != local.name()) {
                    groups.push(self.local_group(local));
                }
            }
        }
        groups
    }
}

/// The one of the two that is local, if the other is a reference table.
fn local_end<'t, 'a>(one: &'t CitusTable<'a>, other: &'t CitusTable<'a>) -> Option<&'t CitusTable<'a>> {
    match (one.placement, other.placement) {
        (CitusPlacement::Local, CitusPlacement::Reference) => Some(one),
        (CitusPlacement::Reference, CitusPlacement::Local) => Some(other),
        _ => None,
    }
}

fn stays_on_node(child: &CitusTable, key: &ForeignKey, parent: &CitusTable) -> bool {
    use CitusPlacement::{Hashed, Local, Reference, Single};
    match (child.placement, parent.placement) {
        (_, Reference) | (Local | Reference, Local) => true,
        (Hashed { column: from, .. }, Hashed { column: to, .. }) => {
            child.is_colocated_with(parent) && key.pairs(parent.definition.table, (from, to))
        }
        (Single, Single) => child.is_colocated_with(parent),
        _ => false,
    }
}

/// Citus refuses an action that would change a distribution column, or a reference table from the coordinator alone.
fn with_allowed_actions(
    notes: &mut Export,
    child: &CitusTable,
    key: &ForeignKey,
    parent: &CitusTable,
) -> ForeignKey {
    let (refused_on_delete, cause): (&[ReferentialAction], _) = match (child.placement, parent.placement) {
        (CitusPlacement::Hashed { column, .. }, _) if key.columns.contains(&column) => {
            (&[SetNull, SetDefault], "has the distribution column")
        }
        (CitusPlacement::Reference, CitusPlacement::Local) => {
            (&[SetNull, SetDefault, Cascade], "leads from a reference table to a local one")
        }
        _ => return key.clone(),
    };
    let (mut allowed, mut lost) = (key.clone(), Vec::new());
    if let Some(action) = allowed.on_delete.take_if(|action| refused_on_delete.contains(action)) {
        allowed.set_on_delete.clear();
        lost.push(format!("ON DELETE {action}"));
    }
    let on_update = allowed.on_update.take_if(|action| [SetNull, SetDefault, Cascade].contains(action));
    lost.extend(on_update.map(|action| format!("ON UPDATE {action}")));
    if !lost.is_empty() {
        let text = format!(
            "{} {cause}, so Citus refuses its {}; such a change now fails while rows refer to the key",
            key.name,
            listed(&lost)
        );
        notes.note(child.name(), &text);
    }
    allowed
}
