//! What keeps a table from a site: the system's rules, the forbidden moves, and refusals that building has met.

use super::blueprint::Site;
use super::casework::Casework;
use super::uniqueness::uniquenesses;
use super::wire::DesignMove;
use crate::base::error::Error;
use crate::store::catalog::Table;
use crate::store::database::Database;

impl Casework<'_> {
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

    pub fn has_inheritance(&self, table: usize) -> bool {
        has_inheritance(self.schema.table(table), self.database())
    }
}

/// Whether it inherits from another table, or another from it.
pub fn has_inheritance(table: &Table, database: &Database) -> bool {
    !table.inherits.is_empty() || !database.catalog.direct_heirs_of(&table.name).is_empty()
}
