//! Finds the type that a statement names, among the built-in ones and those that a schema defines.

use super::Database;
use crate::base::error::Result;
use crate::base::expr::typing;
use crate::base::types::DataType;
use crate::sql::{Name, split_name};
use crate::store::catalog::UserType;
use sqlparser::ast;
use std::borrow::Cow;

impl Database {
    /// The enum or domain called `name`, with its name in the catalog.
    pub fn user_type(&self, name: &Name) -> Option<(&String, &UserType)> {
        let qualified = self.new_name(name);
        let in_any_schema = || {
            self.catalog
                .user_types()
                .find(|(known, _)| name.schema.is_none() && split_name(known).1 == name.name)
        };
        self.catalog.user_types().find(|(known, _)| **known == qualified).or_else(in_any_schema)
    }

    /// The catalog's name for the domain that `ty` names, if it names one.
    pub fn domain_named(&self, ty: &ast::DataType) -> Option<&String> {
        let ast::DataType::Custom(name, _) = ty else { return None };
        self.user_type(&name.into()).filter(|(_, defined)| defined.domain.is_some()).map(|(name, _)| name)
    }

    /// The same for the elements of an array.
    pub fn element_domain_named(&self, ty: &ast::DataType) -> Option<&String> {
        let ast::DataType::Array(ast::ArrayElemTypeDef::SquareBracket(element, _)) = ty else { return None };
        self.domain_named(element)
    }

    /// `ty` with each domain's own definition in its place, for the lengths and precisions that only a name keeps.
    pub fn type_beneath_domains<'t>(&self, ty: &'t ast::DataType) -> Cow<'t, ast::DataType> {
        let definition = |name: &String| {
            let (_, innermost) = self.catalog.domain_lineage(name).into_iter().next()?;
            innermost.written_type.as_deref().cloned()
        };
        let array_of =
            |element| ast::DataType::Array(ast::ArrayElemTypeDef::SquareBracket(Box::new(element), None));
        let own = self.domain_named(ty).and_then(definition);
        let of_elements = || self.element_domain_named(ty).and_then(definition).map(array_of);
        own.or_else(of_elements).map_or(Cow::Borrowed(ty), Cow::Owned)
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
