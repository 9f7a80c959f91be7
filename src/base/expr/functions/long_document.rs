//! A long JSON document that many rows look into is opened once, as a long array is.

use super::Row;
use crate::base::error::Result;
use crate::base::types::json::{self, Json};
use crate::base::types::json_containment::{ArrayItems, contains_alike};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// A shorter one is read again in less time than it takes to index it.
const LEAST_BYTES: usize = 8 << 10;

/// The top level of an object or an array.
#[derive(Default)]
pub(super) struct LongDocument {
    members: BTreeMap<String, String>,
    elements: Vec<String>,
    items: OnceCell<ArrayItems>,
}

impl LongDocument {
    /// The row's first argument, if it is a long object or array.
    pub fn of(row: &Row) -> Result<Option<Rc<Self>>> {
        Self::at(row, 0)
    }

    pub fn at(row: &Row, argument: usize) -> Result<Option<Rc<Self>>> {
        let is_long = |text: &str| text.len() >= LEAST_BYTES && text.starts_with(['{', '[']);
        let Some(text) = row.long_text(argument).filter(|text| is_long(text)) else { return Ok(None) };
        let open = || {
            Ok(match Json::open(text) {
                Json::Object(members) => {
                    let members = members.into_iter().map(|(key, value)| (key, value.to_owned()));
                    Self { members: members.collect(), ..Self::default() }
                }
                Json::Array(items) => {
                    Self { elements: items.into_iter().map(String::from).collect(), ..Self::default() }
                }
                _ => Self::default(),
            })
        };
        row.context.runtime.memo().recall(text, |_: &Self| true, open).map(Some)
    }

    pub fn member(&self, key: &str) -> Option<&str> {
        self.members.get(key).map(String::as_str)
    }

    /// A negative index counts from the end.
    pub fn element(&self, index: i64) -> Option<&str> {
        json::position(index, self.elements.len()).map(|at| self.elements[at].as_str())
    }

    /// jsonb's `?`, for which an array's strings count as keys.
    pub fn has_key(&self, key: &str) -> bool {
        self.members.contains_key(key) || self.items().contain(&json::quote(key))
    }

    /// jsonb's `@>`.
    pub fn contains(&self, part: &str) -> bool {
        match Json::open(part) {
            Json::Object(wanted) => {
                let has = |(key, wanted): &(String, &str)| {
                    self.member(key).is_some_and(|own| contains_alike(own, wanted))
                };
                !self.members.is_empty() && wanted.iter().all(has)
            }
            Json::Array(wanted) => {
                !self.elements.is_empty() && wanted.iter().all(|wanted| self.items().contain(wanted))
            }
            _ => self.items().contain(part),
        }
    }

    fn items(&self) -> &ArrayItems {
        self.items.get_or_init(|| ArrayItems::of(self.elements.iter().map(String::as_str)))
    }
}
