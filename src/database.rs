//! All that a statement can read or change. Cloning it is a cheap snapshot, since rows are shared.

use crate::catalog::statistics::Statistics;
use crate::catalog::{Catalog, DEFAULT_SCHEMA, Relation, Table, qualified_name, system};
use crate::cluster::Options;
use crate::error::{Error, Result};
use crate::limits::{MAX_NODES, MAX_SHARDS};
use crate::settings::{Settings, within};
use crate::shard::Storage;
use crate::sql::Name;
use sqlparser::ast;
use std::sync::Arc;

#[derive(Clone)]
pub struct Database {
    pub catalog: Catalog,
    pub storage: Storage,
    pub settings: Settings,
    pub statistics: Statistics,
    /// What the cluster started with, and so what RESET goes back to.
    pub initial_settings: Arc<Settings>,
}

impl Database {
    pub fn new(options: &Options) -> Result<Self> {
        let mut settings = Settings::new(options.profile.unwrap_or_default());
        settings.shards =
            within("shardlab.shards", options.shards.unwrap_or(settings.shards) as i128, MAX_SHARDS)?;
        settings.nodes =
            options.nodes.map(|nodes| within("shardlab.nodes", nodes as i128, MAX_NODES)).transpose()?;
        let mut catalog = Catalog::default();
        catalog
            .set_nodes(catalog.resized_nodes(settings.nodes.unwrap_or(settings.profile.placement().nodes)));
        let (storage, statistics) = (Storage::default(), Statistics::default());
        Ok(Self { catalog, storage, initial_settings: Arc::new(settings.clone()), settings, statistics })
    }

    /// The catalog's name for a table, view, partition or sequence, if there is one.
    pub fn resolve(&self, name: &Name) -> Option<String> {
        self.catalog.resolve(name.schema.as_deref(), &name.name, &self.settings.search_path)
    }

    /// The same, for a name that has to exist.
    pub fn existing(&self, name: &Name) -> Result<String> {
        self.resolve(name).ok_or_else(|| self.catalog.missing(&name.to_string()).at(name.span))
    }

    /// The catalog's name for something that is about to be created.
    pub fn new_name(&self, name: &Name) -> String {
        let schema = name.schema.as_ref().or(self.settings.search_path.first());
        qualified_name(schema.map_or(DEFAULT_SCHEMA, String::as_str), &name.name)
    }

    /// What a query reads: a table, view, partition, global index or system view.
    pub fn relation(&self, name: &ast::ObjectName) -> Result<Relation> {
        let name = Name::from(name);
        let Some(found) = self.resolve(&name) else {
            return system::view(self, &name)
                .map_or_else(|| self.sharded_thing(&name).map(Relation::Table), Ok);
        };
        if let Some(view) = self.catalog.view(&found) {
            Ok(Relation::View(view.clone()))
        } else if self.catalog.partition(&found).is_some() {
            self.catalog.partition_view(&found).map(Relation::View).map_err(|error| error.at(name.span))
        } else {
            self.table_named(&name).map(Relation::Table)
        }
    }

    /// The table that UPDATE or DELETE names.
    pub fn table(&self, name: &ast::ObjectName) -> Result<Arc<Table>> {
        self.table_named(&Name::from(name))
    }

    /// The table that INSERT or COPY names. A partition's rows are kept in the table that it is part of.
    pub fn insert_target(&self, name: &ast::ObjectName) -> Result<Arc<Table>> {
        let root = self
            .resolve(&name.into())
            .and_then(|found| self.catalog.table(self.catalog.root(&found)).ok().cloned());
        root.map_or_else(|| self.table(name), Ok)
    }

    pub fn table_named(&self, name: &Name) -> Result<Arc<Table>> {
        let found = self.existing(name).map_err(|missing| match self.index_table(name) {
            Some(_) => Error::new(format!("Does not support modify global secondary index table '{name}'"))
                .with_hint("Change the indexed table, and its indexes follow.")
                .at(name.span),
            None => missing,
        })?;
        self.catalog.table(&found).cloned().map_err(|_| {
            let error = Error::new(format!("\"{name}\" is not a table")).at(name.span);
            match self.catalog.root(&found) {
                root if root == found => error,
                root => error.with_hint(format!(
                    "It is a partition, whose rows are kept in \"{root}\". Name that instead."
                )),
            }
        })
    }

    /// A table, or a global index: whatever has shards.
    pub fn sharded_thing(&self, name: &Name) -> Result<Arc<Table>> {
        self.table_named(name).or_else(|error| self.index_table(name).ok_or(error))
    }

    fn index_table(&self, name: &Name) -> Option<Arc<Table>> {
        let mut indexes = self.catalog.tables().flat_map(|table| &table.global_indexes);
        indexes.find(|index| index.table.name == name.name).map(|index| index.table.clone())
    }
}
