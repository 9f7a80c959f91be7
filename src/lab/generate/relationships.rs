//! Finds which columns refer to which tables: by foreign keys, else by joins, else by names.

use super::order::ParentGraph;
use super::{Evidence, Relationship, TENANT_NOUNS, fills_itself, max_length};
use crate::base::error::{Error, Result};
use crate::base::types::DataType;
use crate::store::catalog::{ColumnRef, NamedTables, Table, TableColumn};
use crate::store::database::Database;
use hashbrown::HashSet;

/// `joins` are the pairs of columns that a workload compares.
pub fn relationships(database: &Database, joins: &[[ColumnRef; 2]]) -> Vec<Relationship> {
    let mut found = references(database, joins);
    merge_twins(&mut found);
    share_tenant(&mut found, &NamedTables::of(&database.catalog));
    found
}

impl Relationship {
    /// The child's column that is particular to this reference. Those before it are a tenant or the like.
    pub fn own_column(&self) -> &str {
        self.child_columns.last().map_or("", String::as_str)
    }

    pub fn is_optional(&self, child: &Table) -> bool {
        let column = child.columns.iter().find(|column| column.name == self.own_column());
        column.is_some_and(|column| !column.not_null && !fills_itself(column))
    }

    /// Whether `wider` has all of its columns and more.
    pub fn is_implied_by(&self, wider: &Self) -> bool {
        wider.child == self.child
            && wider.parent != wider.child
            && wider.child_columns.len() > self.child_columns.len()
            && self.child_columns.iter().all(|column| wider.child_columns.contains(column))
    }

    /// A person may have edited it.
    pub fn check(&self, database: &Database) -> Result<()> {
        if self.child_columns.is_empty() || self.child_columns.len() != self.parent_columns.len() {
            let (child, parent) = (&self.child, &self.parent);
            return Err(Error::invalid_parameter_value(format!(
                "the relationship of {child} to {parent} needs as many columns on each side"
            )));
        }
        for (table, columns) in [(&self.child, &self.child_columns), (&self.parent, &self.parent_columns)] {
            let table = database.catalog.table(table)?;
            columns.iter().try_for_each(|column| table.column(column).map(drop))?;
        }
        Ok(())
    }
}

pub fn foreign_keys(database: &Database) -> Vec<Relationship> {
    database.catalog.tables().flat_map(|table| declared(database, table)).collect()
}

/// Each reference by itself, before those that share a tenant are merged.
pub fn references(database: &Database, joins: &[[ColumnRef; 2]]) -> Vec<Relationship> {
    let tables = &NamedTables::of(&database.catalog);
    let mut found = foreign_keys(database);
    let joined =
        joins.iter().filter_map(|[left, right]| from_join(left, right).or_else(|| from_join(right, left)));
    let named = (database.catalog.tables())
        .flat_map(|child| (0..child.columns.len()).filter_map(move |at| from_name(child, at, tables)));
    for guessed in joined.chain(named) {
        let explains = |known: &Relationship| {
            let has_column = known.child_columns.iter().any(|column| column == guessed.own_column());
            known.child == guessed.child
                && (known.own_column() == guessed.own_column()
                    || has_column && known.parent == guessed.parent)
        };
        if !found.iter().any(explains) {
            found.push(guessed);
        }
    }
    found
}

pub fn are_comparable(one: DataType, other: DataType) -> bool {
    one == other || one.is_number() && other.is_number() || one.is_text() && other.is_text()
}

fn link(
    child: &Table,
    columns: &[usize],
    parent: &Table,
    parent_columns: Vec<String>,
    evidence: Evidence,
) -> Relationship {
    let (child_columns, parent) = (child.column_names(columns), parent.name.clone());
    Relationship { child: child.name.clone(), child_columns, parent, parent_columns, evidence, skew: 0.0 }
}

fn declared<'a>(database: &'a Database, child: &'a Table) -> impl Iterator<Item = Relationship> + 'a {
    child.foreign_keys.iter().filter_map(move |key| {
        let parent = database.catalog.table(&key.parent).ok()?;
        let mut columns = if key.parent_columns.is_empty() {
            parent.column_names(&parent.primary_key)
        } else {
            key.parent_columns.clone()
        };
        let mut own = Some(key.columns.clone()).filter(|own| own.len() == columns.len())?;
        // The particular column comes last, though a key may be written `(id, tenant_id)`.
        if let Some(id) = columns.iter().position(|name| name == "id") {
            own[id..].rotate_left(1);
            columns[id..].rotate_left(1);
        }
        Some(link(child, &own, parent, columns, Evidence::Declared))
    })
}

/// Whether the column tells the table's rows apart, if only within a tenant.
fn identifies(table: &Table, column: usize) -> bool {
    table.columns[column].name == "id" || table.unique_keys.iter().any(|key| key.columns == [column])
}

fn guess(
    child: &Table,
    column: usize,
    parent: &Table,
    key: usize,
    evidence: Evidence,
) -> Option<Relationship> {
    let alike = are_comparable(child.columns[column].ty, parent.columns[key].ty);
    let is_itself = child.id == parent.id && column == key;
    // A key such as (tenant_id, id) is referred to whole, by the child's columns of the same names.
    let others = parent.primary_key.iter().filter(|&&part| part != key && parent.primary_key.contains(&key));
    let shared = others.filter_map(|&part| {
        let TableColumn { name, ty, .. } = &parent.columns[part];
        // A child has its own time and its own version, whatever its parent's are.
        let is_time =
            *ty == DataType::Date || ty.is_timestamp() || ["version", "revision"].contains(&name.as_str());
        Some((child.column(name).ok().filter(|&own| own != column && name != "id" && !is_time)?, part))
    });
    let (own, parents): (Vec<usize>, Vec<usize>) = shared.chain([(column, key)]).unzip();
    (alike && !is_itself).then(|| link(child, &own, parent, parent.column_names(&parents), evidence))
}

fn from_join(child: &ColumnRef, parent: &ColumnRef) -> Option<Relationship> {
    // A key's own part is usually its last, and a table without keys usually starts with one.
    let rank = |ColumnRef { table, column }: &ColumnRef| {
        (identifies(table, *column), table.primary_key.last().unwrap_or(&0) == column)
    };
    let points_up = rank(parent) > rank(child) && !rank(child).0;
    guess(&child.table, child.column, &parent.table, parent.column, Evidence::Join).filter(|_| points_up)
}

fn from_name<'a>(child: &'a Table, column: usize, tables: &NamedTables<'a>) -> Option<Relationship> {
    /// Generated keys are their column's name and a number of up to so many signs.
    const NUMBER_WIDTH: usize = 8;
    let (parent, key) = tables.key_named_by(child, column)?;
    let TableColumn { name, ty, .. } = &parent.columns[key];
    let has_room = max_length(child.columns[column].ty) >= max_length(*ty).min(name.len() + NUMBER_WIDTH);
    guess(child, column, parent, key, Evidence::Name).filter(|_| has_room)
}

/// Two keys that lead to one row, such as `(shop_id, card_id)` and `(holder_id, card_id)`, can only be drawn as one.
fn merge_twins(links: &mut Vec<Relationship>) {
    let mut merged: Vec<Relationship> = Vec::new();
    for link in links.drain(..) {
        let is_twin = |other: &&mut Relationship| {
            (&other.child, &other.parent, other.own_column())
                == (&link.child, &link.parent, link.own_column())
                && [&**other, &link]
                    .iter()
                    .all(|it| it.child_columns.len() > 1 && it.parent_columns.ends_with(&["id".into()]))
        };
        let Some(twin) = merged.iter_mut().find(is_twin) else {
            merged.push(link);
            continue;
        };
        for (own, parents) in link.child_columns.into_iter().zip(link.parent_columns) {
            if !twin.child_columns.contains(&own) && !twin.parent_columns.contains(&parents) {
                twin.child_columns.insert(0, own);
                twin.parent_columns.insert(0, parents);
            }
        }
    }
    *links = merged;
}

/// The tenant is the table that most others refer to by one name, so authors and approvers do not add up. One that is
/// called like a tenant counts double. Where a child and its parent both refer to it, by one name, the child takes its
/// tenant from that parent, and needs no draw of its own.
fn share_tenant(links: &mut Vec<Relationship>, tables: &NamedTables) {
    let is_single = |link: &&Relationship| link.child_columns.len() == 1 && link.child != link.parent;
    let called: Vec<_> = TENANT_NOUNS.iter().filter_map(|noun| Some(&tables.table_of(noun)?.name)).collect();
    let standing = |link: &&Relationship| {
        let children = || links.iter().filter(is_single).filter(|other| other.parent == link.parent);
        let alike = children().filter(|other| other.child_columns == link.child_columns).count();
        (if alike > 1 && called.contains(&&link.parent) { 2 * alike } else { alike }, children().count())
    };
    let Some(tenant) = links.iter().max_by_key(standing).map(|link| link.parent.clone()) else { return };
    let owned: Vec<Relationship> =
        links.iter().filter(is_single).filter(|link| link.parent == tenant).cloned().collect();
    let namesakes =
        |link: &&Relationship| owned.iter().filter(|other| other.child_columns == link.child_columns).count();
    let column_of = |table: &str| {
        let own = owned.iter().rev().filter(|link| link.child == table);
        own.max_by_key(namesakes).map(|link| link.child_columns[0].clone())
    };
    for link in links.iter_mut().filter(|link| link.parent != tenant) {
        if let Some((own, parents)) = column_of(&link.child).zip(column_of(&link.parent))
            && own == parents
            && !link.child_columns.contains(&own)
            // A reference that names its parent's tenant in another column is meant to reach across.
            && !link.parent_columns.contains(&parents)
        {
            link.child_columns.insert(0, own);
            link.parent_columns.insert(0, parents);
        }
    }
    // A key that was declared with the tenant and without it is now there twice.
    let mut seen = HashSet::new();
    links.retain(|it| seen.insert((it.child.clone(), it.child_columns.clone(), it.parent.clone())));
    let all = links.clone();
    let graph = ParentGraph::of(all.iter().filter(|link| link.child_columns.len() > 1));
    // In a cycle no table could be the first to have a tenant, so each keeps its own reference.
    links.retain(|link| {
        let mut wider = all.iter().filter(|wider| link.is_implied_by(wider));
        wider.all(|wider| graph.lineage(&wider.parent).contains(wider.child.as_str()))
    });
}
