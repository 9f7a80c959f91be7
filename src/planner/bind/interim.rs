//! Defaults for what the catalog and the profiles do not provide yet.

use crate::catalog::Relation;
use crate::database::Database;
use crate::error::Result;
use crate::expr::{Expr, typing};
use crate::profile::ProfileName;
use crate::types::DataType;

pub const MAX_EXPANSION: usize = 200_000;
pub const MAX_PLAN_DEPTH: usize = 200;
pub const MAX_QUERY_NESTING: usize = 200;
pub const MAX_GROUPING_SETS: usize = 4096;

#[derive(Default)]
pub struct Naming {
    pub ignores_case: bool,
    pub aliases_in_having: bool,
    pub aliases_everywhere: bool,
}

pub trait InterimProfile: Sized {
    fn naming(self) -> Naming {
        Naming::default()
    }
}

impl InterimProfile for ProfileName {}

pub trait InterimDatabase {
    fn data_type(&self, name: &sqlparser::ast::DataType) -> Result<DataType> {
        typing::data_type(name)
    }

    fn table_function(&self, _name: &str, _arguments: &[Expr]) -> Option<Result<Relation>> {
        None
    }
}

impl InterimDatabase for Database {}

pub fn cloned(relation: &Relation) -> Relation {
    match relation {
        Relation::Table(table) => Relation::Table(table.clone()),
        Relation::View(view) => Relation::View(view.clone()),
        Relation::SystemView { name, column_names, rows } => Relation::SystemView {
            name: name.clone(),
            column_names: column_names.clone(),
            rows: rows.clone(),
        },
    }
}
