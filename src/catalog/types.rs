//! The types that a schema defines: enums and domains.

use super::{Catalog, split_name};
use crate::database::Database;
use crate::error::Result;
use crate::expr::typing;
use crate::sql::Name;
use crate::sql::definition::Elements;
use crate::types::DataType;
use sqlparser::ast;

#[derive(Clone, Debug)]
pub struct UserType {
    pub ty: DataType,
    /// A domain's default and constraints, as those of a column called `value`.
    pub domain: Option<Elements>,
}

impl Catalog {
    pub fn user_types(&self) -> impl Iterator<Item = (&String, &UserType)> {
        self.types.iter()
    }

    /// Defines a type, or with `None` drops it.
    pub fn set_user_type(&mut self, name: String, definition: Option<UserType>) {
        match definition {
            Some(definition) => self.types.insert(name, definition),
            None => self.types.remove(&name),
        }
        self.version += 1;
    }
}

impl Database {
    /// The enum or domain called `name`, with its name in the catalog.
    pub fn user_type(&self, name: &Name) -> Option<(&String, &UserType)> {
        let (types, qualified) = (&self.catalog.types, self.new_name(name));
        let in_any_schema =
            || types.iter().find(|(known, _)| name.schema.is_none() && split_name(known).1 == name.name);
        types.iter().find(|(known, _)| **known == qualified).or_else(in_any_schema)
    }

    /// The type that a cast names.
    pub fn data_type(&self, name: &ast::DataType) -> Result<DataType> {
        self.defined_type(name).map_or_else(|| typing::data_type(name), Ok)
    }

    /// The type of a column, where an unknown name stands for opaque text.
    pub fn column_type(&self, name: &ast::DataType) -> Result<DataType> {
        self.defined_type(name).map_or_else(|| typing::column_type(name), Ok)
    }

    fn defined_type(&self, name: &ast::DataType) -> Option<DataType> {
        match name {
            ast::DataType::Custom(name, _) => self.user_type(&name.into()).map(|(_, defined)| defined.ty),
            ast::DataType::Array(ast::ArrayElemTypeDef::SquareBracket(element, _)) => {
                self.defined_type(element).map(DataType::array_of)
            }
            _ => None,
        }
    }
}
