//! Which key a column's name suggests, where no foreign key says.
//!
//! | The column | Suggests |
//! | --- | --- |
//! | `company_id`, `owner_company_id` | `companies.id`, or `shop_companies.id` |
//! | `parent_id` | Its own table's key |
//! | `dept_no` | `departments.dept_no`, a primary key that is named after its table |
//! | `l_partkey`, `ss_sold_date_sk` | `p_partkey` and `d_date_sk`, where columns start with their table's initials |

use super::{Catalog, Table};

const LONGEST_INITIALS: usize = 3;
const SHORTEST_ABBREVIATION: usize = 4;
const KEY_ENDINGS: [&str; 8] = ["id", "sk", "key", "no", "num", "number", "code", "name"];
/// These identify one kind of thing, whatever its table is called.
const STANDARD_KEYS: [&str; 5] = ["isbn", "sku", "ssn", "vin", "iban"];
const IRREGULAR_PLURALS: [(&str, &str); 4] =
    [("y", "ies"), ("person", "people"), ("child", "children"), ("man", "men")];

/// A catalog's tables, each with its name in lower case.
pub struct NamedTables<'a>(Vec<(String, &'a Table)>);

impl<'a> NamedTables<'a> {
    pub fn of(catalog: &'a Catalog) -> Self {
        Self(catalog.tables().map(|table| (table.short_name().to_lowercase(), &**table)).collect())
    }

    /// A table, and the position of its key.
    pub fn key_named_by(&self, child: &'a Table, column: usize) -> Option<(&'a Table, usize)> {
        let name = child.columns.get(column)?.name.to_lowercase();
        let noun =
            name.strip_suffix("id").map(|noun| noun.trim_end_matches('_')).filter(|noun| !noun.is_empty());
        let by_noun = noun.into_iter().flat_map(endings).find_map(|noun| match noun {
            "parent" => Some(child),
            _ => self.table_of(noun),
        });
        match by_noun {
            Some(parent) => Some((parent, key_for(child, column, parent)?)),
            None if child.unique_keys.iter().any(|key| key.columns == [column]) => None,
            None => self.0.iter().find_map(|(table_name, table)| match table.primary_key[..] {
                [key] if table.id != child.id && names_key(&name, table_name, table, key) => {
                    Some((*table, key))
                }
                _ => None,
            }),
        }
    }

    /// The table whose rows are such things, as `companies` is for `company`.
    pub fn table_of(&self, noun: &str) -> Option<&'a Table> {
        let plain = self.0.iter().find(|(name, _)| is_plural_of(name, noun));
        let prefixed = || self.0.iter().find(|(name, table)| self.is_prefixed_plural(name, table, noun));
        plain.or_else(prefixed).map(|(_, table)| *table)
    }

    /// One word may come before the noun, if other tables start with it too, as with an app's name in `shop_orders`.
    /// With more, as in `printer_toner_states`, it is another thing.
    fn is_prefixed_plural(&self, name: &str, table: &Table, noun: &str) -> bool {
        let Some((app, rest)) = name.split_once('_').filter(|(_, rest)| is_plural_of(rest, noun)) else {
            return false;
        };
        let names = || self.0.iter().map(|(other, _)| other);
        let starts_alike = |other: &&String| other.split_once('_').is_some_and(|(first, _)| first == app);
        let is_app =
            !names().any(|other| is_plural_of(other, app)) && names().filter(starts_alike).count() > 1;
        let has_namesake =
            table.columns.first().is_some_and(|key| key.name.eq_ignore_ascii_case(&format!("{noun}_id")));
        is_app || has_namesake && (rest != noun || table.primary_key == [0])
    }
}

fn key_for(child: &Table, column: usize, parent: &Table) -> Option<usize> {
    let namesake = || parent.find_column(&child.columns[column].name).filter(|_| parent.id != child.id);
    let only_key = || parent.primary_key.first().copied().filter(|_| parent.primary_key.len() == 1);
    let key = parent.find_column("id").or_else(namesake).or_else(only_key)?;
    // One part of a key, such as a task's number within its queue, means nothing without the others.
    let is_part = parent.primary_key.contains(&key) && !parent.columns[key].name.eq_ignore_ascii_case("id");
    let is_missing = |part: &usize| {
        let other = &parent.columns[*part];
        *part != key && !other.ty.is_moment() && child.find_column(&other.name).is_none()
    };
    let is_itself = parent.id == child.id && key == column;
    let is_incomplete = is_part && parent.primary_key.iter().any(is_missing);
    (!is_itself && !is_incomplete).then_some(key)
}

fn names_key(column: &str, table_name: &str, table: &Table, key: usize) -> bool {
    let key = table.columns[key].name.to_lowercase();
    let is_shared = |initials: &str| {
        let starts_so =
            |name: &str| after_initials(name).is_some_and(|(own, _)| own.eq_ignore_ascii_case(initials));
        table.columns.len() == 1 || table.columns.iter().all(|other| starts_so(&other.name))
    };
    if let Some((initials, rest)) = after_initials(&key).filter(|(initials, _)| is_shared(initials))
        && let Some((noun, ending)) = noun_and_ending(rest)
    {
        // `addr` is short for `address`, and `cdemo` tells `cd_demo_sk` from `hd_demo_sk`.
        let stands_for_noun = |word: &str| {
            word == noun
                || word.len() >= SHORTEST_ABBREVIATION && noun.starts_with(word)
                || word
                    .strip_suffix(noun)
                    .is_some_and(|first| first.len() == 1 && initials.starts_with(first))
        };
        let own = after_initials(column).and_then(|(_, own)| noun_and_ending(own));
        return own
            .is_some_and(|(words, own_ending)| own_ending == ending && endings(words).any(stands_for_noun));
    }
    let noun = noun_and_ending(&key).map_or(key.as_str(), |(noun, _)| noun);
    let head = table_name.split_once('_').map_or(table_name, |(_, rest)| rest);
    let is_named_after_table = !head.contains('_') && abbreviates(noun, head);
    let is_same = column == key || noun != key && endings(column).any(|ending| ending == key);
    is_same && (is_named_after_table || STANDARD_KEYS.contains(&key.as_str()))
}

fn after_initials(name: &str) -> Option<(&str, &str)> {
    name.split_once('_').filter(|(initials, _)| initials.len() <= LONGEST_INITIALS)
}

/// `date` and `sk` for `date_sk`.
fn noun_and_ending(name: &str) -> Option<(&str, &'static str)> {
    let split = |ending: &&'static str| Some((name.strip_suffix(ending)?.trim_end_matches('_'), *ending));
    KEY_ENDINGS.iter().filter_map(split).find(|(noun, _)| !noun.is_empty())
}

/// As `dept` does `departments`: it has the first letter, and some of the others in their order.
fn abbreviates(short: &str, word: &str) -> bool {
    let mut letters = word.chars();
    is_plural_of(word, short)
        || short.len() > 1
            && short.chars().next() == word.chars().next()
            && short.chars().all(|letter| letters.any(|other| other == letter))
}

/// `a_b_c`, then `b_c`, then `c`.
fn endings(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| name.split_once('_').map(|(_, rest)| rest))
}

/// Some schemas name their tables in the singular, which counts too.
pub fn is_plural_of(table: &str, noun: &str) -> bool {
    let is_irregular = |(one, many): &(&str, &str)| {
        noun.strip_suffix(one).is_some_and(|start| table.strip_prefix(start) == Some(many))
    };
    table.strip_prefix(noun).is_some_and(|ending| ["", "s", "es"].contains(&ending))
        || IRREGULAR_PLURALS.iter().any(is_irregular)
}
