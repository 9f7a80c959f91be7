//! Which key is the tenant, judged by the schema and the workload alone, since rows may be few or invented.
//!
//! Three shares speak for a key, and count alike: of the statements that stay within one of its values, of those that
//! name that value, and of the tables that belong to it. An organization thus beats a project below it, within which
//! less of the work stays, and a plan above it, which no statement names.

use super::families::SchemaColumn;
use super::keys::is_dated;
use super::schema::{SchemaMap, noun_of, statement_weights};
use crate::lab::advisor::footprint::is_unique_in;
use crate::lab::advisor::ordering::sorted_by;
use crate::lab::generate::{LIST_NOUNS, PERSON_NOUNS, TENANT_NOUNS};
use crate::lab::workload::{BoundWorkload, Intent};

/// The share of the statements that have to stay within one tenant.
const LEAST_WITHIN: f64 = 1.0 / 3.0;
/// A prefix of up to so many letters stands for a table, as in `ol_w_id`.
const LONGEST_INITIALS: usize = 3;

/// What a key, or its table, is called like.
#[derive(Clone, Copy, PartialEq)]
pub enum KeyNoun {
    Tenant,
    /// Others may read a person's rows too, so a request need not know whose row it asks for.
    Person,
    List,
    Other,
}

pub struct TenantSigns<'a> {
    pub family: &'a [SchemaColumn],
    /// In the table of tenants, if there is one.
    pub root: Option<SchemaColumn>,
    /// What most tables call the column.
    pub column: String,
    /// For each table, the column that says whose row it is.
    pub own_columns: Vec<Option<usize>>,
    pub noun: KeyNoun,
    /// Whether it starts several composite primary keys.
    pub leads_keys: bool,
    /// The share of the statements that stay within one of its values.
    pub within: f64,
    /// The share that use a table which belongs to it.
    concerned: f64,
    /// The share that find rows by its value, in another table than its own.
    named: f64,
    /// The share that have its value at all, as an INSERT or a look-up in its own table does.
    given: f64,
    /// The share of the tables that have it. One that only descends from such a table counts half.
    reach: f64,
    /// Whether most of the tables that refer to any other belong to it, and whether most of them have its column.
    owns_most: bool,
    is_in_most: bool,
}

/// One use of a table by a statement.
struct PinnedUse {
    table: usize,
    pinned: Vec<usize>,
    is_insert: bool,
}

/// For each key that could be a tenant at all, the likeliest first.
pub fn tenant_signs<'a>(
    schema: &SchemaMap,
    families: &'a [Vec<SchemaColumn>],
    workload: &BoundWorkload,
) -> Vec<TenantSigns<'a>> {
    let mut statements = Vec::new();
    for (statement, weight) in workload.workload.statements.iter().zip(statement_weights(workload)) {
        let visits = statement.analysis.uses.iter().filter_map(|used| {
            let table = schema.find(&used.table)?;
            let pinned = used.pins.iter().filter_map(|(name, _)| schema.table(table).find_column(name));
            let is_insert = matches!(used.intent, Intent::Insert | Intent::Upsert);
            Some(PinnedUse { table, pinned: pinned.collect(), is_insert })
        });
        statements.push((weight / schema.weight.max(f64::MIN_POSITIVE), visits.collect()));
    }
    let is_time = |&(table, at): &SchemaColumn| is_dated(&schema.table(table).columns[at]);
    let keys = families.iter().filter(|family| !family.iter().any(is_time));
    let signs = keys.map(|family| TenantSigns::read(schema, family, &statements));
    sorted_by(signs, |it| -(it.within + it.named + it.reach))
}

impl<'a> TenantSigns<'a> {
    fn read(schema: &SchemaMap, family: &'a [SchemaColumn], statements: &[(f64, Vec<PinnedUse>)]) -> Self {
        let root = root(schema, family);
        let column = usual_name(schema, family, root);
        let own = |table: usize| match root {
            Some((own, key)) if own == table => Some(key),
            _ => own_column(schema, table, family, &column),
        };
        let own_columns: Vec<_> = (0..schema.tables.len()).map(own).collect();
        let mut is_owned: Vec<_> = own_columns.iter().map(Option::is_some).collect();
        // Parents come first.
        for table in 0..is_owned.len() {
            let is_child = schema.links_from(table).any(|link| is_owned[link.parent] && schema.may_own(link));
            is_owned[table] |= is_child;
        }

        let names_it =
            |visit: &PinnedUse| own_columns[visit.table].is_some_and(|own| visit.pinned.contains(&own));
        let implies_it = |visit: &PinnedUse| {
            let names_a_row =
                |&column: &usize| schema.tables[visit.table].is_identifier(column, own_columns[visit.table]);
            let mut parents = schema.links_from(visit.table).filter(|link| is_owned[link.parent]);
            is_owned[visit.table]
                && (visit.is_insert
                    || names_it(visit)
                    || visit.pinned.iter().any(names_a_row)
                    || root.is_some_and(|(table, _)| {
                        table == visit.table && is_unique_in(schema.table(table), &visit.pinned)
                    })
                    || parents.any(|link| link.from.iter().all(|from| visit.pinned.contains(from))))
        };
        // In a key such as (customer, airline), the airline only tells one customer's rows apart.
        let completes_a_key = |visit: &PinnedUse| match schema.table(visit.table).primary_key[..] {
            [first, second] => {
                own_columns[visit.table] == Some(second)
                    && visit.pinned.contains(&first)
                    && schema
                        .links_from(visit.table)
                        .any(|link| link.from == [first] && !is_owned[link.parent])
            }
            _ => false,
        };
        let searches_by_it = |visit: &PinnedUse| {
            !visit.is_insert
                && root.is_none_or(|(table, _)| table != visit.table)
                && names_it(visit)
                && !completes_a_key(visit)
        };
        let share = |counts: &dyn Fn(&PinnedUse) -> bool| -> f64 {
            statements.iter().filter(|(_, visits)| visits.iter().any(counts)).map(|(share, _)| share).sum()
        };
        let (within, named, given) = (share(&implies_it), share(&searches_by_it), share(&names_it));
        let tables = own_columns.iter().flatten().count() + is_owned.iter().filter(|owned| **owned).count();
        let leads_a_key = |&&(table, column): &&SchemaColumn| matches!(schema.table(table).primary_key[..], [first, _, ..] if first == column);
        let children = || (0..is_owned.len()).filter(|&table| !schema.tables[table].parents.is_empty());
        let holds_of_most =
            |holds: &dyn Fn(&usize) -> bool| 2 * children().filter(holds).count() > children().count();
        Self {
            concerned: share(&|visit| is_owned[visit.table]),
            owns_most: holds_of_most(&|&table| is_owned[table]),
            is_in_most: holds_of_most(&|&table| own_columns[table].is_some()),
            noun: key_noun(&column, root.map(|(table, _)| schema.table(table).short_name())),
            leads_keys: family.iter().filter(leads_a_key).count() > 1,
            reach: tables as f64 / (2 * schema.tables.len()) as f64,
            family,
            root,
            column,
            own_columns,
            within,
            named,
            given,
        }
    }

    /// Whether enough of the work stays within it, and requests can be taken to know it.
    pub fn is_likely(&self, schema: &SchemaMap) -> bool {
        let is_known = match self.noun {
            KeyNoun::Tenant => true,
            _ if self.is_partial(schema) => false,
            KeyNoun::Person => 2.0 * self.given >= self.within,
            KeyNoun::List => self.is_mostly_named(),
            KeyNoun::Other => self.is_mostly_named() || self.is_in_most || self.is_named() && self.owns_most,
        };
        // Sessions, caches and queues can fill most of a log, and say nothing against the key of all other tables.
        let rules_its_tables = (self.is_conspicuous() || self.is_in_most && self.noun == KeyNoun::Other)
            && self.is_named()
            && 2.0 * self.within > self.concerned;
        is_known && (self.within >= LEAST_WITHIN || rules_its_tables)
    }

    /// Whether it deserves a design though another key is likelier.
    pub fn is_rival(&self) -> bool {
        self.noun == KeyNoun::Tenant || self.is_mostly_named()
    }

    /// Whether any statement finds another table's rows by it.
    pub fn is_named(&self) -> bool {
        self.named > 0.0
    }

    fn is_mostly_named(&self) -> bool {
        2.0 * self.named >= self.within
    }

    /// Whether a reviewer who saw only the schema would take it for the tenant.
    pub fn is_conspicuous(&self) -> bool {
        self.noun == KeyNoun::Tenant && self.owns_most
    }

    /// Whether it only counts within another key, as a district's number does within its warehouse.
    fn is_partial(&self, schema: &SchemaMap) -> bool {
        let place = |&(table, column): &SchemaColumn| {
            schema.table(table).primary_key.iter().position(|&part| part == column)
        };
        self.family.iter().filter_map(place).min().is_some_and(|first| first > 0)
    }
}

fn key_noun(column: &str, table: Option<&str>) -> KeyNoun {
    let names = [noun_of(column), table.unwrap_or_default().to_lowercase()];
    let is_called = |noun: &str| {
        let mut last_words = names.iter().filter_map(|name| name.rsplit('_').next());
        last_words.any(|word| word == noun || word.strip_suffix('s') == Some(noun))
    };
    if TENANT_NOUNS.into_iter().any(is_called) {
        KeyNoun::Tenant
    } else if PERSON_NOUNS.split_whitespace().any(is_called) {
        KeyNoun::Person
    } else if LIST_NOUNS.split_whitespace().any(is_called) {
        KeyNoun::List
    } else {
        KeyNoun::Other
    }
}

/// The column that is a table's whole key, and refers to no other.
fn root(schema: &SchemaMap, family: &[SchemaColumn]) -> Option<SchemaColumn> {
    let is_origin = |&&(table, column): &&SchemaColumn| {
        is_unique_in(schema.table(table), &[column])
            && !schema.links_from(table).any(|link| link.key.is_some() && link.from.contains(&column))
    };
    let children =
        |&&(table, _): &&SchemaColumn| schema.links.iter().filter(|link| link.parent == table).count();
    family.iter().rev().filter(is_origin).max_by_key(children).copied()
}

fn usual_name(schema: &SchemaMap, family: &[SchemaColumn], root: Option<SchemaColumn>) -> String {
    let name = |&(table, column): &SchemaColumn| &schema.table(table).columns[column].name;
    // A reference within the table of tenants, as to a parent, names something else.
    let is_outside = |column: &&SchemaColumn| root.is_none_or(|(table, _)| table != column.0);
    let names: Vec<_> = family.iter().filter(is_outside).map(name).collect();
    let count = |own: &&&String| names.iter().filter(|other| other == own).count();
    let commonest = names.iter().rev().max_by_key(count);
    // Where each table puts its initials first, the key's own name is the plainest.
    let own =
        root.as_ref().map(name).filter(|own| *own != "id" && commonest.is_none_or(|it| count(&it) == 1));
    own.or(commonest.copied()).cloned().unwrap_or_default()
}

/// Of a table's columns in the family, the one that says whose row it is.
fn own_column(schema: &SchemaMap, table: usize, family: &[SchemaColumn], usual: &str) -> Option<usize> {
    let mapped = &schema.tables[table];
    // An optional reference under another name, such as an approver, is no owner.
    let may_own = |&at: &usize| {
        let column = &mapped.table.columns[at];
        let has_usual_name =
            column.name.strip_suffix(usual).is_some_and(|start| start.len() <= LONGEST_INITIALS + 1);
        has_usual_name || column.not_null || mapped.searched_by(at) > 0.0
    };
    let columns = family.iter().filter(|(own, _)| *own == table).map(|(_, column)| *column).filter(may_own);
    let doubts = |&at: &usize| {
        let (column, is_in_key) = (&mapped.table.columns[at], mapped.table.primary_key.contains(&at));
        (
            column.name != usual,
            !is_in_key,
            -mapped.pinned_by(at),
            -mapped.searched_by(at),
            !column.not_null,
            column.name.len(),
        )
    };
    sorted_by(columns, doubts).first().copied()
}
