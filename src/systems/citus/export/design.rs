//! A design as far as Citus can have it. An export writes this out, and a migration leads to it.

use crate::base::types::DataType;
use crate::sql::{quote_literal, quote_table};
use crate::store::catalog::{Placement, Table};
use crate::store::export::Export;
use crate::store::export::definition::{note_hashing, some_key};
use crate::store::export::family::SqlFamily;
use crate::store::export::postgres::{PostgresForeignKey, PostgresScript, PostgresTable, TableFit};
use crate::store::export::schema::{KeptStatement, WrittenSchema};
use crate::store::router::postgres::range_start;
use crate::store::router::{Scheme, ShardMap};
use crate::systems::citus::definitions::policy_with_subquery;
use std::collections::HashSet;

const CITUS: &str = "Citus";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CitusPlacement {
    Local,
    Reference,
    /// One shard, with no distribution column.
    Single,
    /// The count is that before any tenant was isolated.
    Hashed {
        column: usize,
        shards: usize,
    },
}

pub struct CitusTable<'a> {
    pub definition: PostgresTable<'a>,
    pub placement: CitusPlacement,
    /// Those that Citus can enforce.
    pub foreign_keys: Vec<PostgresForeignKey>,
    pub placement_notes: Export,
}

pub struct CitusDesign<'a> {
    pub tables: Vec<CitusTable<'a>>,
    /// Each call that gives a tenant its own shard, with its table's name.
    pub isolations: Vec<(String, String)>,
    /// On foreign keys and isolated tenants.
    pub notes: Export,
}

impl CitusPlacement {
    /// The nearest to the table's own.
    pub fn of(notes: &mut Export, schema: &WrittenSchema, table: &Table) -> Self {
        let wanted = match &table.placement {
            Placement::Local => return Self::Local,
            Placement::Replicated => Self::Reference,
            Placement::Sharded { map, .. } if map.scheme == Scheme::Single => Self::Single,
            Placement::Sharded { map, .. } => {
                Self::Hashed { column: some_key(table)[0], shards: first_shard_count(map) }
            }
        };
        if let Some(obstacle) = wanted.obstacle(schema, table) {
            notes.note(&table.name, &format!("Citus cannot {obstacle}, so it stays on the coordinator"));
            return Self::Local;
        }
        if let Self::Hashed { column, .. } = wanted {
            note_key(notes, table, column);
        }
        wanted
    }

    pub(super) fn obstacle(self, schema: &WrittenSchema, table: &Table) -> Option<&'static str> {
        let tree = table.local_partitions.as_ref().filter(|tree| tree.is_postgres_form());
        let key = if let Self::Hashed { column, .. } = self { table.columns.get(column) } else { None };
        let obstacles = [
            (table.attributes.is_temporary, "distribute a temporary table"),
            (
                !table.inherits.is_empty()
                    || !schema.database.catalog.direct_heirs_of(&table.name).is_empty(),
                "distribute a table that inherits or is inherited from",
            ),
            (tree.is_some() && self == Self::Reference, "replicate a partitioned table"),
            (
                tree.is_some_and(|tree| tree.named().iter().any(|(_, partition)| partition.below.is_some())),
                "distribute a table whose partitions have partitions",
            ),
            (key.is_some_and(|key| key.is_generated()), "distribute by a generated column"),
            (key.is_some_and(|key| key.ty == DataType::Json), "hash a json column"),
            (policy_with_subquery(schema, table).is_some(), "distribute a table whose policy has a subquery"),
        ];
        obstacles.into_iter().find(|(holds, _)| *holds).map(|(_, obstacle)| obstacle)
    }
}

/// Isolating a tenant cuts a range in up to three, and leaves the starts of the equal ranges where they were.
fn first_shard_count(map: &ShardMap) -> usize {
    let Scheme::HashRanges(starts) = &map.scheme else { return map.nodes.len() };
    let had =
        |count: &usize| (0..*count).all(|shard| starts.binary_search(&range_start(shard, *count)).is_ok());
    (1..=starts.len()).rev().find(had).unwrap_or(1)
}

fn note_key(notes: &mut Export, table: &Table, column: usize) {
    let name = table.column_list(&[column]);
    match table.placement.key() {
        [] => notes.note(&table.name, &format!("Citus cannot deal rows out in turn, so it hashes ({name})")),
        [_] => note_hashing(notes, table, &[column], CITUS),
        whole => {
            let whole = table.column_list(whole);
            notes.note(
                &table.name,
                &format!("Citus distributes by one column, so it hashes ({name}) rather than ({whole})"),
            );
        }
    }
}

impl CitusTable<'_> {
    pub fn name(&self) -> &str {
        &self.definition.table.name
    }

    /// Tables with the same answer are co-located in Citus.
    fn group(&self) -> Option<(usize, Option<DataType>, Option<u32>)> {
        let table = self.definition.table;
        match self.placement {
            CitusPlacement::Local | CitusPlacement::Reference => None,
            CitusPlacement::Single => Some((1, None, Some(table.colocation_group))),
            CitusPlacement::Hashed { column, shards } => {
                // Citus takes a varchar for text.
                let ty = Some(table.columns[column].ty.base().unconstrained())
                    .map(|ty| if ty == DataType::Varchar(None) { DataType::Text } else { ty });
                Some((shards, ty, table.stands_apart.then_some(table.colocation_group)))
            }
        }
    }

    pub fn is_colocated_with(&self, other: &Self) -> bool {
        self.group().is_some() && self.group() == other.group()
    }

    /// `placed` has the tables that Citus has distributed by then.
    pub fn placing_call(&self, placed: &[&Self]) -> Option<String> {
        let (table, name) = (self.definition.table, quote_literal(&quote_table(self.name())));
        let leader = placed.iter().find(|other| self.is_colocated_with(other));
        let with_leader =
            leader.map(|leader| format!(", colocate_with => {}", quote_literal(&quote_table(leader.name()))));
        let arguments = match self.placement {
            CitusPlacement::Local => return None,
            CitusPlacement::Reference => return Some(format!("SELECT create_reference_table({name})")),
            CitusPlacement::Single => format!("NULL{}", with_leader.unwrap_or_default()),
            CitusPlacement::Hashed { column, shards } => {
                let apart = if table.stands_apart { ", colocate_with => 'none'" } else { "" };
                let group = with_leader.unwrap_or_else(|| format!("{apart}, shard_count => {shards}"));
                format!("{}{group}", quote_literal(&table.columns[column].name))
            }
        };
        Some(format!("SELECT create_distributed_table({name}, {arguments})"))
    }

    /// The note for a table that has its shards beside `other`'s here, and cannot in Citus.
    fn lost_colocation(&self, other: &Self) -> Option<String> {
        let (own, theirs) = (self.definition.table, other.definition.table);
        let (CitusPlacement::Hashed { column, .. }, CitusPlacement::Hashed { column: other_column, .. }) =
            (self.placement, other.placement)
        else {
            return None;
        };
        let (key, other_key) = (&own.columns[column], &theirs.columns[other_column]);
        let are_together = own.placement.map()?.mismatch(theirs.placement.map()?).is_none();
        (are_together && key.ty != other_key.ty && !self.is_colocated_with(other)).then(|| {
            format!(
                "Citus co-locates only keys of one type, and {} is {} where {}.{} is {}, so joins between their groups move rows; give both one type to keep them together",
                key.name, key.ty, theirs.name, other_key.name, other_key.ty
            )
        })
    }
}

impl<'a> CitusDesign<'a> {
    pub fn new(schema: &WrittenSchema<'a>) -> Self {
        let mut taken = PostgresScript::names_of_relations(schema);
        let mut design = Self { tables: Vec::new(), isolations: Vec::new(), notes: Export::default() };
        for table in schema.tables() {
            let mut placement_notes = Export::default();
            let placement = CitusPlacement::of(&mut placement_notes, schema, table);
            let key =
                if let CitusPlacement::Hashed { column, .. } = placement { Some(vec![column]) } else { None };
            let definition =
                PostgresTable::new(schema, table, TableFit { key, ..TableFit::whole(CITUS) }, &mut taken);
            let mut placed = CitusTable { definition, placement, foreign_keys: Vec::new(), placement_notes };
            // The first table of each of Citus's groups says it for the others.
            let starts_group = !design.tables.iter().any(|other| placed.is_colocated_with(other));
            let lost =
                design.tables.iter().filter(|_| starts_group).find_map(|other| placed.lost_colocation(other));
            if let Some(text) = lost {
                placed.placement_notes.note(&table.name, &text);
            }
            design.tables.push(placed);
        }
        design.add_foreign_keys(schema);
        design.add_isolations(schema);
        design
    }

    pub fn table(&self, name: &str) -> Option<&CitusTable<'a>> {
        self.tables.iter().find(|table| table.name() == name)
    }

    fn add_isolations(&mut self, schema: &WrittenSchema) {
        let is_cut = |table: &&CitusTable| matches!(table.placement, CitusPlacement::Hashed { shards, .. } if shards < table.definition.table.placement.shard_count());
        let (mut isolations, mut groups) = (Vec::new(), HashSet::new());
        for (name, key) in &schema.isolated_keys {
            let Some(table) = self.table(name).filter(is_cut) else { continue };
            let name = quote_literal(&quote_table(name));
            let call = format!(
                "SELECT isolate_tenant_to_new_shard({name}, {key}, 'CASCADE', shard_transfer_mode => 'block_writes')"
            );
            groups.insert(table.definition.table.colocation_group);
            isolations.push((table.name().to_owned(), call));
        }
        let unexplained = self
            .tables
            .iter()
            .filter(is_cut)
            .filter(|table| groups.insert(table.definition.table.colocation_group));
        for table in unexplained {
            self.notes.note(table.name(), "some of its shards were split, and here they are equal again");
        }
        self.isolations = isolations;
    }

    /// Reference tables, then the others, each after those that its foreign keys lead to as far as cycles allow.
    pub fn parents_first(&self) -> Vec<&CitusTable<'a>> {
        let mut waiting: Vec<_> = self.tables.iter().collect();
        waiting.sort_by_key(|table| table.placement != CitusPlacement::Reference);
        let mut order = Vec::new();
        while let Some(first) = waiting.first() {
            let parent_of = |at: &usize| {
                let (child, keys) = (waiting[*at], &waiting[*at].foreign_keys);
                waiting.iter().position(|other| {
                    other.name() != child.name() && keys.iter().any(|key| key.key.parent == other.name())
                })
            };
            let steps = if first.foreign_keys.is_empty() { 1 } else { waiting.len() };
            let ancestor = std::iter::successors(Some(0), parent_of).take(steps).last().unwrap_or(0);
            order.push(waiting.remove(ancestor));
        }
        order
    }

    /// Those of `schema` whose tables Citus places.
    pub fn triggers_on_shards<'s>(&self, schema: &'s WrittenSchema) -> Vec<&'s KeptStatement> {
        let is_placed = |name: &String| {
            self.table(schema.database.catalog.root(name))
                .is_some_and(|table| table.placement != CitusPlacement::Local)
        };
        let triggers = schema
            .statements
            .iter()
            .filter(|kept| kept.creates(&["trigger"]) && kept.family == SqlFamily::Postgres);
        triggers.filter(|kept| kept.relation.as_ref().is_some_and(is_placed)).collect()
    }
}
