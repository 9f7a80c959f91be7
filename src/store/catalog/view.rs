//! A view is kept as its query, with what each table name in it meant when the view was created.

use crate::base::expr::dialect::Dialect;
use crate::base::types::DataType;
use sqlparser::ast;
use std::fmt;
use std::sync::Arc;

#[derive(Clone)]
pub struct View {
    pub name: String,
    /// Names for the first columns, where the definition gave them.
    pub column_names: Vec<String>,
    pub query: Arc<ast::Query>,
    /// As it was declared. It stores no rows here all the same.
    pub is_materialized: bool,
    /// A name that is not among these is looked up each time that the view is read.
    pub sources: Vec<ViewSource>,
    /// The schema in which the names of its types were first looked for.
    pub type_schema: Option<String>,
    /// The one that it was written in. Without one, it is read in that of the statement that uses it.
    pub dialect: Option<&'static dyn Dialect>,
}

impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "view {} AS {}", self.name, self.query)
    }
}

/// A table or a view that a view reads. A new search path, a new name or a new column does not change the view.
#[derive(Clone, Debug)]
pub struct ViewSource {
    /// Its name in the view's query.
    pub written: String,
    /// Its present name in the catalog.
    pub relation: String,
    /// The columns that it had when the view was created.
    pub columns: Vec<SourceColumn>,
}

#[derive(Clone, Debug)]
pub struct SourceColumn {
    /// Its name and its type as the view's query knows them.
    pub name: String,
    pub ty: DataType,
    /// Its present name; `None` once it is gone.
    pub present_name: Option<String>,
}
