//! What a system refuses whose shards each have to check every constraint by themselves.

use super::draft::Draft;
use crate::catalog::{ForeignKey, Placement, Table};
use crate::error::{Error, Result};
use crate::profile::placement::Refusals;

impl Draft<'_> {
    fn refusals(&self) -> Option<&'static Refusals> {
        self.execution
            .database
            .settings
            .profile
            .placement()
            .refusals
            .as_ref()
            .filter(|_| self.table.placement != Placement::Local)
    }

    pub fn refuse_unique_index(&self, columns: &[usize]) -> Result<()> {
        if self.refusals().is_some() && !self.table.is_local_to(columns) {
            return Err(Error::new(
                "creating unique indexes on non-partition columns is currently unsupported",
            )
            .with_hint(self.add_the_key()));
        }
        Ok(())
    }

    pub fn refuse_change_of_key_column(&self) -> Result<()> {
        let refusal = Error::new("cannot execute ALTER TABLE command involving partition column")
            .with_hint("Call undistribute_table first, and distribute the table again afterwards.");
        self.refusals().map_or(Ok(()), |_| Err(refusal))
    }

    /// Looks only at what this statement added or moved, since a table may come from another profile.
    pub fn refuse_what_shards_cannot_check(&self) -> Result<()> {
        let Some(refusals) = self.refusals() else { return Ok(()) };
        let (table, stored) = (&self.table, self.stored.as_deref());
        let was_distributed = stored.is_some_and(|stored| stored.placement != Placement::Local);
        let kept = stored.filter(|stored| stored.shard_ids == table.shard_ids);
        let mut new_keys = table
            .unique_keys
            .iter()
            .filter(|key| !kept.is_some_and(|kept| kept.constraint_names().any(|name| *name == key.name)));
        if new_keys.any(|key| !table.is_local_to(&key.columns)) {
            let start =
                if was_distributed { "cannot create constraint on" } else { refusals.key_when_distributing };
            return Err(Error::new(format!("{start} \"{}\"", table.name))
                .with_detail(
                    "Distributed relations cannot have UNIQUE, EXCLUDE, or PRIMARY KEY constraints that do not \
                     include the partition column (with an equality operator if EXCLUDE).",
                )
                .with_hint(self.add_the_key()));
        }
        // Tables that reference each other change their keys one at a time, so only the first placement is held to this.
        let is_new = |key: &&ForeignKey| {
            !was_distributed
                || !stored.is_some_and(|stored| stored.foreign_keys.iter().any(|had| had.name == key.name))
        };
        table.foreign_keys.iter().filter(is_new).try_for_each(|key| self.refuse_foreign_key(key, refusals))
    }

    fn refuse_foreign_key(&self, key: &ForeignKey, refusals: &Refusals) -> Result<()> {
        let table = &self.table;
        let stored = self.execution.database.catalog.table(&key.parent).ok().map(AsRef::as_ref);
        let Some(parent) = (if key.parent == table.name { Some(table) } else { stored }) else {
            return Ok(());
        };
        let (error, hint) = match (&table.placement, &parent.placement) {
            (_, Placement::Replicated) | (Placement::Replicated, Placement::Local) => return Ok(()),
            (_, Placement::Local) => (
                Error::new(format!("referenced table \"{}\" must be a distributed table or a reference table", parent.name))
                    .with_detail("To enforce foreign keys, the referencing and referenced rows need to be stored on the same node."),
                format!("Distribute \"{0}\" first, or call create_reference_table('{0}').", parent.name),
            ),
            _ if parent.colocation_group == table.colocation_group && pairs_the_keys(table, key, parent) => return Ok(()),
            _ => (
                Error::new("cannot create foreign key constraint").with_detail(refusals.foreign_key_detail),
                format!("Distribute both tables by columns that \"{}\" pairs, or make \"{}\" a reference table.", key.name, parent.name),
            ),
        };
        Err(error.with_hint(hint))
    }

    fn add_the_key(&self) -> String {
        let key = self.table.column_list(self.table.placement.key());
        format!(
            "A shard sees only its own rows, so a unique key has to include the distribution column ({key})."
        )
    }
}

/// Whether the foreign key leads from each part of the child's shard key to the same part of the parent's.
fn pairs_the_keys(child: &Table, key: &ForeignKey, parent: &Table) -> bool {
    let mut parts = child.placement.key().iter().zip(parent.placement.key());
    child.is_local_to(&key.columns) && parts.all(|(&from, &to)| key.pairs(parent, (from, to)))
}
