//! All that a statement can read or change. Cloning it is a cheap snapshot, since rows are shared.

use crate::catalog::statistics::Statistics;
use crate::catalog::{Catalog, Relation};
use crate::error::{Error, Result};
use crate::settings::Settings;
use crate::shard::Storage;
use sqlparser::ast;

#[derive(Clone)]
pub struct Database {
    pub catalog: Catalog,
    pub storage: Storage,
    pub settings: Settings,
    pub statistics: Statistics,
}

impl Database {
    /// The table, view or system view that a query names.
    pub fn relation(&self, _name: &ast::ObjectName) -> Result<Relation> {
        Err(Error::unsupported("look-up"))
    }
}
