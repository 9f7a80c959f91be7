//! jsonb's `@>`.

use super::json::{Json, compare, write_without_trailing_zeros};
use hashbrown::{HashMap, HashSet};
use std::cell::{Cell, OnceCell};

/// An array's objects are indexed once so many searches have gone through them all.
const SEARCHES_BEFORE_INDEXING: u32 = 8;

/// `whole @> part`, for two `jsonb` values.
pub fn contains(whole: &str, part: &str) -> bool {
    match (Json::open(whole), part.starts_with(['[', '{'])) {
        // Only at the top level does an array contain a bare scalar.
        (Json::Array(items), false) => items.iter().any(|item| compare(item, part).is_eq()),
        _ => contains_alike(whole, part),
    }
}

/// The same below the top level.
pub fn contains_alike(whole: &str, part: &str) -> bool {
    match (Json::open(whole), Json::open(part)) {
        (Json::Object(members), Json::Object(wanted)) => wanted.iter().all(|(key, wanted)| {
            let place = members.binary_search_by_key(&(key.len(), key), |(own, _)| (own.len(), own));
            place.is_ok_and(|at| contains_alike(members[at].1, wanted))
        }),
        (Json::Array(items), Json::Array(wanted)) => {
            let items = ArrayItems::of(items);
            wanted.iter().all(|wanted| items.contain(wanted))
        }
        _ => compare(whole, part).is_eq(),
    }
}

/// The elements of a `jsonb` array, ready to be searched.
#[derive(Default)]
pub struct ArrayItems {
    scalars: HashSet<String>,
    containers: Vec<String>,
    searches: Cell<u32>,
    /// For each of the [`leaves`], the containers that have it.
    by_leaf: OnceCell<HashMap<String, Vec<usize>>>,
}

impl ArrayItems {
    pub fn of<'a>(items: impl IntoIterator<Item = &'a str>) -> Self {
        let mut all = Self::default();
        for item in items {
            match scalar_key(item) {
                Some(key) => _ = all.scalars.insert(key),
                None => all.containers.push(item.to_owned()),
            }
        }
        all
    }

    /// Whether one of them contains `part`.
    pub fn contain(&self, part: &str) -> bool {
        if let Some(key) = scalar_key(part) {
            return self.scalars.contains(&key);
        }
        match self.candidates_for(part) {
            Some(places) => places.iter().any(|&at| contains_alike(&self.containers[at], part)),
            None => self.containers.iter().any(|item| contains_alike(item, part)),
        }
    }

    /// The containers that have the rarest leaf of `part`; `None` if all have to be tried.
    fn candidates_for(&self, part: &str) -> Option<&[usize]> {
        if self.searches.get() < SEARCHES_BEFORE_INDEXING {
            self.searches.update(|count| count + 1);
            return None;
        }
        let by_leaf = self.by_leaf.get_or_init(|| {
            let mut by_leaf = HashMap::<_, Vec<_>>::new();
            for (at, container) in self.containers.iter().enumerate() {
                leaves(container).into_iter().for_each(|leaf| by_leaf.entry(leaf).or_default().push(at));
            }
            by_leaf
        });
        let holders = leaves(part).into_iter().map(|leaf| by_leaf.get(&leaf).map_or(&[][..], Vec::as_slice));
        holders.min_by_key(|holders| holders.len())
    }
}

/// The scalars at any depth of `value`. Whatever contains it has them all too.
fn leaves(value: &str) -> HashSet<String> {
    let (mut found, mut unopened) = (HashSet::new(), vec![value]);
    while let Some(value) = unopened.pop() {
        match Json::open(value) {
            Json::Object(members) => unopened.extend(members.into_iter().map(|(_, member)| member)),
            Json::Array(items) => unopened.extend(items),
            _ => found.extend(scalar_key(value)),
        }
    }
    found
}

/// The one text of all scalars that equal `value`; `None` for a container.
fn scalar_key(value: &str) -> Option<String> {
    let mut key = String::new();
    (!value.starts_with(['[', '{'])).then(|| write_without_trailing_zeros(value, &mut key))?;
    Some(key)
}
