//! Schemas. One is no more than a prefix of names, and `public` is the empty prefix.

use super::Catalog;

pub const DEFAULT_SCHEMA: &str = "public";

/// The name under which the catalog keeps `name` of `schema`.
pub fn qualified_name(schema: &str, name: &str) -> String {
    if schema == DEFAULT_SCHEMA && !name.contains('.') { name.to_owned() } else { format!("{schema}.{name}") }
}

/// The schema and the short name in a name from the catalog.
pub fn split_name(name: &str) -> (&str, &str) {
    name.split_once('.').unwrap_or((DEFAULT_SCHEMA, name))
}

impl Catalog {
    /// The catalog's name for the table, view or sequence that SQL calls `name`.
    ///
    /// A bare name that is not on the search path is still found if just one schema has it: a dump
    /// empties the path, and its queries ran with a path that the dump does not record.
    pub fn resolve(&self, schema: Option<&str>, name: &str, search_path: &[String]) -> Option<String> {
        let existing = |schema: &str| Some(qualified_name(schema, name)).filter(|name| self.contains(name));
        if let Some(schema) = schema {
            return existing(schema);
        }
        search_path.iter().find_map(|schema| existing(schema)).or_else(|| existing(DEFAULT_SCHEMA)).or_else(
            || {
                let mut namesakes = self.names().filter(|other| split_name(other).1 == name);
                namesakes.next().filter(|_| namesakes.next().is_none()).cloned()
            },
        )
    }
}
