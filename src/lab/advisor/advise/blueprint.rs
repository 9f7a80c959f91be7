//! A design before it is built: where each table goes.

use crate::lab::advisor::words;
use crate::store::catalog::{Placement, Table};
use crate::store::router::Scheme;
use std::rc::Rc;

/// Keys go by name, since a column may have yet to be added.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub enum Site {
    /// Where the table is now.
    #[default]
    Kept,
    Key(Rc<[String]>),
    /// A column, and the values to split at.
    Ranges(String, Rc<[String]>),
    Replicated,
    /// Dealt out in turn.
    Spread,
    /// Whole, on one worker. Tables are found there, and never moved there.
    OneNode,
    Local,
}

/// The default leaves the table as it is.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct TableChoice {
    pub site: Site,
    /// A bit for each change of a global index that is on offer.
    pub indexes: u8,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Blueprint {
    /// The place among the tenancies of the one that it is built round.
    pub tenancy: Option<usize>,
    /// For each table.
    pub choices: Vec<TableChoice>,
    /// For every hashed table, in place of the usual number.
    pub shards: Option<usize>,
    /// Whether its shards are then dealt out by size, and huge tenants get their own.
    pub is_balanced: bool,
    /// Whether it lets joins move rows, in a system that refuses those unless it is told.
    pub repartitions: bool,
}

impl Site {
    pub fn by(column: &str) -> Self {
        Self::Key([column.to_owned()].into())
    }

    /// Where `table` is, as a site that it could be moved to. Ranges and lists count by their key alone.
    pub fn of(table: &Table) -> Self {
        match &table.placement {
            Placement::Local => Self::Local,
            Placement::Replicated => Self::Replicated,
            Placement::Sharded { map, .. } if map.scheme == Scheme::Single => Self::OneNode,
            Placement::Sharded { key, .. } if key.is_empty() => Self::Spread,
            Placement::Sharded { key, .. } => Self::Key(table.column_names(key).into()),
        }
    }

    /// Empty if it has none.
    pub fn key(&self) -> &[String] {
        match self {
            Self::Key(key) => key,
            Self::Ranges(column, _) => std::slice::from_ref(column),
            _ => &[],
        }
    }

    /// Such as "sharded by id".
    pub fn describe_as_done(&self) -> String {
        format!("{}{}", if self.key().is_empty() { "" } else { "sharded " }, self.describe())
    }

    /// Such as "by id".
    pub fn describe(&self) -> String {
        match self {
            Self::Kept => "where it is".into(),
            Self::Key(key) => format!("by {}", words::key(key)),
            Self::Ranges(column, _) => format!("by ranges of {column}"),
            Self::Replicated => "replicated".into(),
            Self::Spread => "dealt out in turn".into(),
            Self::OneNode => "on one node".into(),
            Self::Local => "on the coordinator".into(),
        }
    }
}

impl Blueprint {
    /// The design as it is.
    pub fn present(tables: usize) -> Self {
        Self {
            tenancy: None,
            choices: vec![TableChoice::default(); tables],
            shards: None,
            is_balanced: false,
            repartitions: false,
        }
    }

    pub fn moves(&self, table: usize) -> bool {
        self.choices[table].site != Site::Kept
    }

    /// An index that suited the old key may be of no use with the new one.
    pub fn put(&mut self, table: usize, site: Site) {
        if self.choices[table].site != site {
            self.choices[table] = TableChoice { site, indexes: 0 };
        }
    }
}

/// Whether its shards are cut by values, so that neighbouring keys lie together.
pub fn is_ranged(table: &Table) -> bool {
    table.placement.map().is_some_and(|map| matches!(map.scheme, Scheme::Range(_)))
}
