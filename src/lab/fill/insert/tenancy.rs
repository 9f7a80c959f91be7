//! Which tenant a table's rows belong to, where they do not say so themselves.
//!
//! A comment has a task and an author. The task has a project, and both the project and the author have an account.
//! In production the two accounts are the same, and so they have to be here, or the tables could never be placed by
//! account. Other tables that two parents lead to, such as `countries`, bind nothing. So the tenant is told by its name,
//! or else as the table that owns the most others and is not called like a list or a person.

use crate::lab::fill::FillPlan;
use crate::lab::generate::{LIST_NOUNS, PERSON_NOUNS, Relationship, TENANT_NOUNS};
use crate::sql::{quote_identifier, quote_table};
use crate::store::catalog::NamedTables;
use crate::store::database::Database;
use std::collections::{HashMap, HashSet};

/// What [`Tenancy::rows_with_tenant`] calls the tenant's key.
pub const TENANT_KEY: &str = "tenant_key";

#[derive(Default)]
pub struct Tenancy<'a> {
    tenant: &'a str,
    /// The column in which a table has the tenant's key.
    columns: HashMap<&'a str, &'a str>,
    /// For a table without one, the reference that leads to the tenant soonest, and a required one if any does.
    steps: HashMap<&'a str, &'a Relationship>,
}

/// One of the references that lead straight to the table of tenants.
fn reference_to_tenant<'a>(plan: &'a FillPlan, database: &Database) -> Option<&'a Relationship> {
    let named = NamedTables::of(&database.catalog);
    let direct =
        || plan.relationships.iter().filter(|it| it.child != it.parent && it.parent_columns.len() == 1);
    let children = |link: &&Relationship| plan.links_to(&link.parent).count();
    let called =
        |noun: &&str| named.table_of(noun).and_then(|table| direct().find(|it| it.parent == table.name));
    let by_name = TENANT_NOUNS.iter().rev().filter_map(called).max_by_key(children);

    let nouns = PERSON_NOUNS.split_whitespace().chain(LIST_NOUNS.split_whitespace());
    let shared: Vec<_> = nouns.filter_map(|noun| named.table_of(noun)).collect();
    let is_owner = |link: &&Relationship| {
        let is_alike = |other: &Relationship| {
            (&other.parent, &other.child_columns) == (&link.parent, &link.child_columns)
                && other.child != link.child
        };
        direct().any(is_alike) && shared.iter().all(|table| table.name != link.parent)
    };
    // An owner above the named table comes first only if more tables refer to it, as clinics would above accounts.
    let outranks = |link: &&Relationship| {
        by_name.is_none_or(|it| {
            children(link) > children(&it) && descendants(plan, &link.parent).contains(&&*it.parent)
        })
    };
    let owners = direct().filter(is_owner).filter(outranks);
    // In a cycle all tables descend from each, so those that have the column count as well.
    let reach = |link: &Relationship| {
        let with_column =
            plan.relationships.iter().filter(|it| it.child_columns.contains(&link.child_columns[0]));
        let with_column: HashSet<_> = with_column.map(|it| &it.child).collect();
        descendants(plan, &link.parent).len() + with_column.len()
    };
    owners.max_by_key(|link| (reach(link), children(link))).or(by_name)
}

/// Whether an optional reference names an owner, and every new row will have one. Rails leaves most references
/// optional. One with a role in its name, such as `last_project_id`, names none.
fn is_always_given(plan: &FillPlan, link: &Relationship, database: &Database) -> bool {
    let place = |table: &str| plan.tables.iter().position(|fill| fill.name == table);
    let is_new =
        database.catalog.table(&link.child).is_ok_and(|child| database.storage.table_rows(child) == 0);
    let column = link.own_column().to_lowercase();
    let noun = column.strip_suffix("id").unwrap_or(&column).trim_end_matches(['_', 'y']);
    is_new
        && place(&link.parent) < place(&link.child)
        && plan.fill_of(&link.child).is_some_and(|fill| fill.null_share(link.own_column()) == 0.0)
        && (link.child_columns == link.parent_columns || link.parent.to_lowercase().contains(noun))
}

/// With `table` itself.
fn descendants<'a>(plan: &'a FillPlan, table: &'a str) -> Vec<&'a str> {
    let (mut found, mut done) = (vec![table], 0);
    while let Some(&parent) = found.get(done) {
        for link in plan.links_to(parent) {
            if !found.contains(&link.child.as_str()) {
                found.push(&link.child);
            }
        }
        done += 1;
    }
    found
}

impl<'a> Tenancy<'a> {
    pub fn of(plan: &'a FillPlan, database: &Database) -> Self {
        let links = || plan.relationships.iter().filter(|link| link.child != link.parent);
        let Some(top) = reference_to_tenant(plan, database) else { return Self::default() };
        let mut tenancy = Self { tenant: &top.parent, ..Self::default() };
        tenancy.columns.insert(&top.parent, top.parent_columns.first().map_or("", String::as_str));
        while let Some((table, column)) = links().find_map(|link| tenancy.inherited_column(link)) {
            tenancy.columns.insert(table, column);
        }
        let is_required = |link: &&Relationship| {
            database.catalog.table(&link.child).is_ok_and(|child| !link.is_optional(child))
        };
        loop {
            let is_next = |link: &&Relationship| tenancy.owns(&link.parent) && !tenancy.owns(&link.child);
            let mut next: Vec<&Relationship> = links().filter(is_next).filter(is_required).collect();
            if next.is_empty() {
                next = links().filter(is_next).filter(|link| is_always_given(plan, link, database)).collect();
            }
            if next.is_empty() {
                return tenancy;
            }
            tenancy.steps.extend(next.into_iter().rev().map(|link| (link.child.as_str(), link)));
        }
    }

    /// The child and its column, if it has none yet and copies its parent's.
    fn inherited_column(&self, link: &'a Relationship) -> Option<(&'a str, &'a str)> {
        let of_parent = self.column_of(&link.parent).filter(|_| self.column_of(&link.child).is_none())?;
        let part = link.parent_columns.iter().position(|key| key == of_parent)?;
        Some((&link.child, link.child_columns.get(part)?))
    }

    pub fn column_of(&self, table: &str) -> Option<&'a str> {
        self.columns.get(table).copied()
    }

    /// The key of the table of tenants, if `table` is that.
    pub fn key_of_root(&self, table: &str) -> Option<&'a str> {
        self.column_of(table).filter(|_| table == self.tenant)
    }

    /// Whether each of the table's rows belongs to a tenant.
    pub fn owns(&self, table: &str) -> bool {
        self.columns.contains_key(table) || self.steps.contains_key(table)
    }

    /// Whether the parent belongs to a tenant, and no column of the reference says that it is the child's. A second
    /// reference to the tenant itself, as in a transfer between two accounts, is meant to differ.
    pub fn is_indirect(&self, link: &Relationship) -> bool {
        let says_so =
            |own: &str| link.parent == self.tenant || link.child_columns.iter().any(|name| name == own);
        link.child != link.parent
            && self.owns(&link.parent)
            && !self.column_of(&link.child).is_some_and(says_so)
    }

    /// Whether two references of a row have to be made to agree on the tenant.
    pub fn binds(&self, one: &Relationship, other: &Relationship) -> bool {
        let is_owned = |link: &Relationship| link.child != link.parent && self.owns(&link.parent);
        one != other && is_owned(one) && is_owned(other) && (self.is_indirect(one) || self.is_indirect(other))
    }

    pub fn has_indirect_references(&self, plan: &FillPlan) -> bool {
        plan.relationships.iter().any(|link| {
            link.child == self.tenant && self.is_indirect(link)
                || plan.links_from(&link.child).any(|other| self.binds(link, other))
        })
    }

    /// The columns in which two rows of the table agree only if they have the same tenant. Where the tenant is that of
    /// a parent, they are the reference to it.
    pub fn owner_columns(&self, plan: &'a FillPlan, table: &'a str) -> Vec<&'a str> {
        if let Some(column) = self.column_of(table) {
            return if table == self.tenant { Vec::new() } else { vec![column] };
        }
        let optional = || plan.links_from(table).find(|link| self.owns(&link.parent));
        let link = self.steps.get(table).copied().or_else(optional);
        link.into_iter().flat_map(|link| &link.child_columns).map(String::as_str).collect()
    }

    /// The tables that lie between `table` and the tenant's key, with itself.
    pub fn chain<'t>(&'t self, table: &'t str) -> impl Iterator<Item = &'t str> {
        std::iter::successors(Some(table), |table| Some(self.steps.get(*table)?.parent.as_str()))
    }

    /// A FROM item with the keys of the reference's parent, and each one's tenant.
    pub fn rows_with_tenant(&self, link: &Relationship) -> String {
        let (mut table, mut depth) = (link.parent.as_str(), 0);
        let mut from = format!("{} AS t0", quote_table(table));
        while let Some(step) = self.steps.get(table) {
            let equality = |(own, key): (&String, &String)| {
                format!("t{}.{} = t{depth}.{}", depth + 1, quote_identifier(key), quote_identifier(own))
            };
            let on: Vec<String> = step.child_columns.iter().zip(&step.parent_columns).map(equality).collect();
            (table, depth) = (step.parent.as_str(), depth + 1);
            from += &format!(" JOIN {} AS t{depth} ON {}", quote_table(table), on.join(" AND "));
        }
        let keys: Vec<String> =
            link.parent_columns.iter().map(|key| format!("t0.{}", quote_identifier(key))).collect();
        let tenant = quote_identifier(self.column_of(table).unwrap_or_default());
        format!("(SELECT {}, t{depth}.{tenant} AS {TENANT_KEY} FROM {from}) AS owned", keys.join(", "))
    }
}
