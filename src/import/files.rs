//! The files that `COPY … FROM` can name.

use crate::error::{Error, Result};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Texts by name. Cloning shares them.
#[derive(Clone, Debug, Default)]
pub struct Files(BTreeMap<String, Arc<String>>);

impl Files {
    pub fn insert(&mut self, name: &str, text: Arc<String>) {
        self.0.insert(name.to_owned(), text);
    }

    /// A dropped file has no folder, so a path that matches nothing is tried by its last part.
    pub fn get(&self, path: &str) -> Result<&Arc<String>> {
        let name = base_name(path);
        self.0.get(path).or_else(|| self.0.get(name)).ok_or_else(|| {
            Error::new(format!("could not open file \"{path}\" for reading: no such file has been added"))
                .with_hint("Drop the file on the playground, or pass it to addFile.")
                .suggesting(name, self.0.keys())
        })
    }
}

pub fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
