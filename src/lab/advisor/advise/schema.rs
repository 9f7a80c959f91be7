//! The tables, how they refer to each other, and what the workload does with each. Tables go by their place here.

use crate::base::types::DataType;
use crate::lab::advisor::footprint::{declared_rows, stored_bytes};
use crate::lab::generate::{Evidence, Relationship, parents_first, polymorphic_owner, references};
use crate::lab::workload::{BoundWorkload, Intent, ScriptStatement};
use crate::store::catalog::{ColumnRef, ForeignKey, Table, TableColumn, TableId};
use crate::store::database::Database;
use std::sync::Arc;

pub struct SchemaMap {
    /// Parents first.
    pub tables: Vec<MappedTable>,
    pub links: Vec<TableLink>,
    /// The weight of the statements that use a table.
    pub weight: f64,
}

pub struct MappedTable {
    pub table: Arc<Table>,
    /// At the declared size.
    pub rows: f64,
    pub bytes: f64,
    pub is_used: bool,
    pub belonging: Belonging,
    /// By the weights of the statements.
    pub writes: f64,
    pub inserts: f64,
    /// For each column.
    pub updates: Vec<f64>,
    pub searches: Vec<TableSearch>,
    /// The places among the links of those that lead from it.
    pub parents: Vec<usize>,
    /// The columns that refer to another table by themselves.
    references: Vec<usize>,
}

/// How a table stands to the application's tenant. That says how it grows, which a sample's size does not.
#[derive(Clone, Copy, PartialEq)]
pub enum Belonging {
    /// There is no tenant, this is the table of tenants, or nothing ties it to them.
    Unknown,
    /// Its rows belong to tenants.
    Owned,
    /// They do, but a request looks here to learn its tenant, as in a table of logins.
    Directory,
    /// The tenants' tables refer to it, as to a catalogue.
    Shared,
}

/// How one statement finds a table's rows.
pub struct TableSearch {
    pub weight: f64,
    /// The columns that are held to values, to another table's columns, and to a range.
    pub pinned: Vec<usize>,
    pub joined: Vec<usize>,
    pub ranged: Vec<usize>,
    /// Those of the joined columns whose values come from a table that the statement has narrowed.
    pub entered_by: Vec<usize>,
}

/// A foreign key, or a reference that a join or a name suggests.
pub struct TableLink {
    pub child: usize,
    pub parent: usize,
    pub from: Vec<usize>,
    pub to: Vec<usize>,
    pub key: Option<ForeignKey>,
}

impl TableLink {
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.from.iter().copied().zip(self.to.iter().copied())
    }
}

impl MappedTable {
    pub fn name(&self) -> &str {
        &self.table.name
    }

    /// The weight of the statements that find its rows by `column`.
    pub fn searched_by(&self, column: usize) -> f64 {
        let uses = |search: &&TableSearch| search.pinned.contains(&column) || search.joined.contains(&column);
        self.searches.iter().filter(uses).map(|search| search.weight).sum()
    }

    /// The same without joins.
    pub fn pinned_by(&self, column: usize) -> f64 {
        self.searches
            .iter()
            .filter(|search| search.pinned.contains(&column))
            .map(|search| search.weight)
            .sum()
    }

    /// A directory does too, but only one that the workload adds to is taken to outgrow a copy.
    pub fn grows_with_tenants(&self) -> bool {
        self.belonging == Belonging::Owned
            || self.belonging == Belonging::Directory && self.inserts > 0.0 && !self.parents.is_empty()
    }

    /// Whether the column is a key that the application hands out, so that a request which has one came by it within
    /// its tenant. A natural key, such as a tracking number, comes from outside.
    pub fn is_surrogate(&self, column: usize) -> bool {
        let column = &self.table.columns[column];
        let ends_in = |ending: &&str| column.name.to_lowercase().ends_with(ending);
        let is_public_number = ["no", "nr", "num", "number", "code"].iter().any(ends_in);
        column.default.is_some()
            || column.ty == DataType::Uuid
            || ends_in(&"id")
            || column.ty.is_integer() && !is_public_number
    }

    /// Whether the column is the primary key apart from the tenant's `own` column, and only one tenant would know it.
    /// A reference beside the tenant, as in a table of members or of stock, has the same value for many tenants.
    pub fn is_identifier(&self, column: usize, own: Option<usize>) -> bool {
        let key = &self.table.primary_key;
        key.iter().filter(|&&part| Some(part) != own).eq([&column])
            && self.is_surrogate(column)
            && !self.holds_logins()
            && (key.len() == 1 || !self.references.contains(&column))
    }

    /// Whether it has sessions or tokens. Their ids come from a cookie or a header, and are how a request learns its
    /// tenant.
    fn holds_logins(&self) -> bool {
        let name = self.table.short_name().to_lowercase();
        let has_sign = |column: &TableColumn| {
            let name = column.name.to_lowercase();
            ["user_agent", "useragent", "ip_address", "expire", "token"]
                .iter()
                .any(|sign| name.contains(sign))
        };
        ["session", "token"].iter().any(|noun| name.trim_end_matches('s').ends_with(noun))
            && self.table.columns.iter().any(has_sign)
    }

    /// The two columns by which a row names its owner in any of several tables, as `record_type` and `record_id` do.
    pub fn polymorphic_owner(&self) -> Option<[&str; 2]> {
        polymorphic_owner(&self.table).map(|pair| pair.map(|at| self.table.columns[at].name.as_str()))
    }

    /// Whether the column refers to another table by itself.
    pub fn is_reference(&self, column: usize) -> bool {
        self.references.contains(&column)
    }
}

impl SchemaMap {
    pub fn new(database: &Database, workload: &BoundWorkload) -> Self {
        let found = references(database, &workload.workload.joins());
        let declared: Vec<_> =
            found.iter().filter(|link| link.evidence == Evidence::Declared).cloned().collect();
        let ordered = parents_first(database.catalog.tables().map(|table| &**table).collect(), &declared);
        let stored = ordered.into_iter().filter_map(|table| database.catalog.table(&table.name).ok());
        let mapped = |table: &Arc<Table>| MappedTable {
            table: table.clone(),
            rows: declared_rows(database, table),
            bytes: stored_bytes(database, table) * database.growth_of(table),
            is_used: false,
            belonging: Belonging::Unknown,
            writes: 0.0,
            inserts: 0.0,
            updates: vec![0.0; table.columns.len()],
            searches: Vec::new(),
            parents: Vec::new(),
            references: Vec::new(),
        };
        let mut schema = Self { tables: stored.map(mapped).collect(), links: Vec::new(), weight: 0.0 };
        schema.add_links(database, &found);
        schema.add_traffic(workload);
        schema
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.tables.iter().position(|mapped| mapped.table.name == name)
    }

    pub fn with_id(&self, id: TableId) -> Option<usize> {
        self.tables.iter().position(|mapped| mapped.table.id == id)
    }

    pub fn table(&self, at: usize) -> &Arc<Table> {
        &self.tables[at].table
    }

    /// The tables that the workload uses, and that have rows to judge by.
    pub fn subjects(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.tables.len()).filter(|&at| self.is_subject(at))
    }

    pub fn is_subject(&self, at: usize) -> bool {
        self.tables[at].is_used && self.tables[at].rows > 0.0
    }

    /// The links that lead from a table.
    pub fn links_from(&self, table: usize) -> impl Iterator<Item = &TableLink> {
        self.tables[table].parents.iter().map(|&link| &self.links[link])
    }

    /// Whether a link can say whose row the child is. An optional one with a role in its name, such as
    /// `approved_by` or `last_project_id`, cannot, though generated rows always fill it in.
    pub fn may_own(&self, link: &TableLink) -> bool {
        let (child, parent) = (&self.tables[link.child], self.table(link.parent));
        let is_plain = |(from, to): (usize, usize)| {
            let column = &child.table.columns[from];
            let noun = noun_of(&column.name);
            column.not_null
                || child.searched_by(from) > 0.0
                || column.name == parent.columns[to].name
                || parent.short_name().to_lowercase().contains(noun.trim_end_matches('y'))
        };
        link.child != link.parent && link.pairs().all(is_plain)
    }

    /// The foreign keys, each with its place among the links.
    pub fn foreign_keys(&self) -> impl Iterator<Item = (usize, &TableLink, &ForeignKey)> {
        self.links.iter().enumerate().filter_map(|(at, link)| Some((at, link, link.key.as_ref()?)))
    }

    fn add_links(&mut self, database: &Database, found: &[Relationship]) {
        let declared = |child: usize, key: &ForeignKey| {
            let parent = self.find(database.catalog.root(&key.parent))?;
            let to =
                key.referenced_columns(self.table(parent)).ok().filter(|to| to.len() == key.columns.len())?;
            Some(TableLink { child, parent, from: key.columns.clone(), to, key: Some(key.clone()) })
        };
        let guessed = |link: &Relationship| {
            let (child, parent) = (self.find(&link.child)?, self.find(&link.parent)?);
            let positions = |table: usize, names: &[String]| {
                names.iter().map(|name| self.table(table).find_column(name)).collect::<Option<Vec<_>>>()
            };
            let (from, to) =
                (positions(child, &link.child_columns)?, positions(parent, &link.parent_columns)?);
            Some(TableLink { child, parent, from, to, key: None })
        };
        let mut links = Vec::new();
        for (child, mapped) in self.tables.iter().enumerate() {
            links.extend(mapped.table.foreign_keys.iter().filter_map(|key| declared(child, key)));
        }
        links.extend(found.iter().filter(|link| link.evidence != Evidence::Declared).filter_map(guessed));
        for (at, link) in links.iter().enumerate() {
            self.tables[link.child].parents.push(at);
            if let [column] = link.from[..] {
                self.tables[link.child].references.push(column);
            }
        }
        self.links = links;
    }

    fn add_traffic(&mut self, workload: &BoundWorkload) {
        for (statement, weight) in workload.workload.statements.iter().zip(statement_weights(workload)) {
            self.weight += if statement.analysis.uses.is_empty() { 0.0 } else { weight };
            let entries = entries(statement);
            for used in &statement.analysis.uses {
                let Some(mapped) = self.find(&used.table).map(|at| &mut self.tables[at]) else { continue };
                mapped.is_used = true;
                mapped.writes +=
                    if matches!(used.intent, Intent::Read | Intent::Lock) { 0.0 } else { weight };
                if matches!(used.intent, Intent::Insert | Intent::Upsert) {
                    mapped.inserts += weight;
                    continue;
                }
                let position = |name: &String| mapped.table.find_column(name);
                if let Intent::Update(columns) = &used.intent {
                    columns.iter().filter_map(position).for_each(|column| mapped.updates[column] += weight);
                }
                let own = entries.iter().filter(|entry| entry.table.name == used.table);
                let search = TableSearch {
                    entered_by: own.map(|entry| entry.column).collect(),
                    weight,
                    pinned: used.pins.iter().filter_map(|(name, _)| position(name)).collect(),
                    joined: used.joined.iter().filter_map(position).collect(),
                    ranged: used.ranged.iter().filter_map(position).collect(),
                };
                mapped.searches.push(search);
            }
        }
    }
}

/// The joined columns by which a statement gets to each table, going outward from those that it holds to values.
fn entries(statement: &ScriptStatement) -> Vec<&ColumnRef> {
    let narrowed = statement.analysis.uses.iter().filter(|used| !used.pins.is_empty());
    let (mut reached, mut entries) = (Vec::from_iter(narrowed.map(|used| &used.table)), Vec::new());
    let (starts, mut done) = (reached.len(), 0);
    while let Some(&table) = reached.get(done) {
        let sides = statement.analysis.joins.iter().flat_map(|[left, right]| [[left, right], [right, left]]);
        for [_, far] in sides.filter(|[near, far]| near.table.name == *table && far.table.name != *table) {
            let place = reached.iter().position(|name| **name == far.table.name);
            // Of two tables that are both narrowed, either may come first.
            if place.is_none_or(|place| place > done || done < starts) {
                entries.push(far);
            }
            reached.extend(place.is_none().then_some(&far.table.name));
        }
        done += 1;
    }
    entries
}

/// Statements of one template share its weight.
pub fn statement_weights(workload: &BoundWorkload) -> Vec<f64> {
    let (statements, mut counts) = (&workload.workload.statements, vec![0.0; workload.queries.len()]);
    statements.iter().for_each(|statement| counts[statement.template] += 1.0);
    let weight = |template: usize| workload.queries[template].weight / counts[template];
    statements.iter().map(|statement| weight(statement.template)).collect()
}

/// `org` for `org_id` or `orgId`.
pub fn noun_of(column: &str) -> String {
    let name = column.to_lowercase();
    name.strip_suffix("id").unwrap_or(&name).trim_end_matches('_').to_owned()
}
