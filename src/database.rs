//! All that a statement can read or change. Cloning it is a cheap snapshot, since rows are shared.

use crate::catalog::statistics::Statistics;
use crate::catalog::{Catalog, Relation, Table};
use crate::cluster::Options;
use crate::error::{Error, Result};
use crate::expr::Expr;
use crate::limits::{MAX_NODES, MAX_SHARDS};
use crate::settings::{Settings, within};
use crate::shard::Storage;
use crate::sql::{Name, span_of};
use sqlparser::ast;
use std::sync::Arc;

#[derive(Clone)]
pub struct Database {
    pub catalog: Catalog,
    pub storage: Storage,
    pub settings: Settings,
    pub statistics: Statistics,
    /// What the cluster started with, and so what RESET goes back to.
    pub options: Options,
}

impl Database {
    pub fn new(options: &Options) -> Result<Self> {
        let mut settings = Settings::new(options.profile.unwrap_or_default());
        if let Some(shards) = options.shards {
            settings.shards = within("shardlab.shards", shards as i128, MAX_SHARDS)?;
        }
        let nodes = options.nodes.unwrap_or(settings.profile.placement().nodes);
        let mut catalog = Catalog::default();
        catalog.set_nodes(catalog.resized_nodes(within("shardlab.nodes", nodes as i128, MAX_NODES)?));
        let (storage, statistics) = (Storage::default(), Statistics::default());
        Ok(Self { catalog, storage, settings, statistics, options: options.clone() })
    }

    /// The catalog's name for a table, view or sequence, if there is one.
    pub fn resolve(&self, name: &Name) -> Option<String> {
        self.catalog.resolve(name.schema.as_deref(), &name.name, &self.settings.search_path)
    }

    /// The table, view or system view that a query names.
    pub fn relation(&self, name: &ast::ObjectName) -> Result<Relation> {
        let parsed = Name::from(name);
        match self.resolve(&parsed).and_then(|name| self.catalog.view(&name)) {
            Some(view) => Ok(Relation::View(view.clone())),
            None => self.table(name).map(Relation::Table),
        }
    }

    /// The table that a write names.
    pub fn table(&self, name: &ast::ObjectName) -> Result<Arc<Table>> {
        self.table_named(&Name::from(name)).map_err(|error| error.at(span_of(name)))
    }

    pub fn table_named(&self, name: &Name) -> Result<Arc<Table>> {
        let found = self.resolve(name).ok_or_else(|| self.catalog.missing(&name.to_string()).at(name.span))?;
        let other = || Error::new(format!("\"{name}\" is not a table")).at(name.span);
        self.catalog.table(&found).cloned().map_err(|_| other())
    }

    /// A call of a function that reads the catalog, such as `shard_of`; `None` for any other name.
    pub fn placement_function(&self, _name: &str, _arguments: &[Expr]) -> Option<Result<Expr>> {
        None
    }
}
