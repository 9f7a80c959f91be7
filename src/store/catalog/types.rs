//! The types that a schema defines: enums and domains.

use super::Catalog;
use crate::base::error::Error;
use crate::base::types::DataType;
use sqlparser::ast;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct UserType {
    pub ty: DataType,
    pub domain: Option<Domain>,
}

#[derive(Clone, Debug, Default)]
pub struct Domain {
    /// The domain that it is defined over, whose constraints hold too.
    pub base: Option<String>,
    /// Its type as the definition names it.
    pub written_type: Option<Arc<ast::DataType>>,
    pub not_null: bool,
    pub default: Option<Arc<ast::Expr>>,
    pub checks: Vec<DomainCheck>,
}

#[derive(Clone, Debug)]
pub struct DomainCheck {
    pub name: String,
    /// It reads the column `value`.
    pub expr: Arc<ast::Expr>,
    pub not_valid: bool,
}

impl Catalog {
    pub fn user_types(&self) -> impl Iterator<Item = (&String, &UserType)> {
        self.types.iter()
    }

    /// The domain called `name` and those that it is defined over, with their names, the innermost first.
    pub fn domain_lineage(&self, name: &str) -> Vec<(String, &Domain)> {
        let (mut lineage, mut next) = (Vec::<(String, &Domain)>::new(), Some(name));
        while let Some(name) = next.filter(|name| lineage.iter().all(|(known, _)| known != name))
            && let Some(domain) = self.types.get(name).and_then(|defined| defined.domain.as_ref())
        {
            lineage.insert(0, (name.to_owned(), domain));
            next = domain.base.as_deref();
        }
        lineage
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

/// The error for a value that fails the domain's `check`.
pub fn domain_violation(domain: &str, check: &str) -> Error {
    Error::check_violation(format!("value for domain {domain} violates check constraint \"{check}\""))
}
