//! From text to syntax trees: sqlparser, and the placement clauses that it lacks.

use sqlparser::ast::Ident;

/// The name that an identifier stands for: in lower case unless it is quoted.
pub fn name_of(ident: &Ident) -> String {
    if ident.quote_style.is_some() { ident.value.clone() } else { ident.value.to_ascii_lowercase() }
}
