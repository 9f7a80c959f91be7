//! A built design's tables, by which of them keep their related rows together.

use super::blueprint::{Blueprint, Site};
use super::casework::Casework;
use super::families::Merged;
use super::wire::{GroupedTable, PlacementGroup, PlacementGroupKind};
use crate::lab::advisor::ordering::{distinct, sorted_by};
use crate::lab::advisor::words;
use crate::store::catalog::{Placement, Table};
use crate::store::database::Database;

/// The largest first. Two tables that only share a shard map are not in one group: their keys have to be related.
pub fn placement_groups(case: &Casework, design: &Blueprint, database: &Database) -> Vec<PlacementGroup> {
    let (schema, count) = (&case.schema, case.schema.tables.len());
    let built: Vec<&Table> =
        schema.tables.iter().map(|it| &**database.catalog.table(it.name()).unwrap_or(&it.table)).collect();
    let family = |table: usize, column: usize| {
        case.families.iter().position(|family| family.contains(&(table, column)))
    };
    let families: Vec<Option<Vec<usize>>> = (0..count)
        .map(|at| match case.tenant_key(design, at) {
            Some(_) => Some(vec![usize::MAX]),
            None => built[at].placement.key().iter().map(|&column| family(at, column)).collect(),
        })
        .collect();
    let are_together = |one: usize, other: usize| match (&built[one].placement, &built[other].placement) {
        (Placement::Sharded { map, key }, Placement::Sharded { map: others, .. }) => {
            !key.is_empty()
                && families[one].is_some()
                && families[one] == families[other]
                && map.mismatch(others).is_none()
        }
        (own, others) => own == others,
    };
    let mut merged = Merged::new(count);
    for at in 0..count {
        (0..at)
            .find(|&other| are_together(at, other))
            .into_iter()
            .for_each(|other| _ = merged.merge(at, other));
    }
    let (mut groups, mut loners) = (Vec::new(), Vec::new());
    for leader in (0..count).filter(|&at| merged.leader(at) == at) {
        let members: Vec<_> = (0..count).filter(|&at| merged.leader(at) == leader).collect();
        let (kind, title) = match Site::of(built[leader]) {
            Site::Local => (PlacementGroupKind::Local, "On the coordinator".into()),
            Site::Replicated => (PlacementGroupKind::Replicated, "Replicated to every node".into()),
            _ if members.len() == 1 => {
                loners.push(leader);
                continue;
            }
            _ => {
                let tenant = case.tenancy(design).filter(|_| case.tenant_key(design, leader).is_some());
                let last = members.last().map_or(built[leader], |&last| built[last]);
                let key =
                    tenant.map_or_else(|| words::key(Site::of(last).key()), |tenancy| tenancy.column.clone());
                (PlacementGroupKind::Sharded, format!("Together by {key}"))
            }
        };
        let tables = members.iter().map(|&at| grouped(case, design, built[at], at, &members)).collect();
        groups.push(PlacementGroup {
            kind,
            title,
            is_colocated: true,
            shards: built[leader].placement.shard_count(),
            tables,
        });
    }
    let mut groups = sorted_by(groups, |group| (group.kind, std::cmp::Reverse(group.tables.len())));
    let form = |at: usize| match Site::of(built[at]) {
        Site::OneNode => (PlacementGroupKind::Single, "Each whole on one node", 1),
        _ => (PlacementGroupKind::Sharded, "Each sharded by itself", built[at].placement.shard_count()),
    };
    for (kind, title, shards) in distinct(loners.iter().map(|&at| form(at))) {
        let alike = loners.iter().filter(|&&at| form(at) == (kind, title, shards));
        let tables = alike.map(|&at| grouped(case, design, built[at], at, &[])).collect();
        groups.insert(
            groups.partition_point(|group| group.kind <= kind),
            PlacementGroup { kind, title: title.into(), is_colocated: false, shards, tables },
        );
    }
    groups
}

fn grouped(case: &Casework, design: &Blueprint, built: &Table, at: usize, members: &[usize]) -> GroupedTable {
    let (mapped, member) = (&case.schema.tables[at], case.tenant_key(design, at));
    let links = case
        .schema
        .links_from(at)
        .filter(|link| link.parent < at && members.contains(&link.parent) && built.placement.map().is_some());
    let is_required = |from: &[usize]| from.iter().all(|&column| mapped.table.columns[column].not_null);
    let is_in_key = |from: &[usize]| from.iter().all(|column| mapped.table.primary_key.contains(column));
    let owner = links
        .max_by_key(|link| (is_in_key(&link.from), is_required(&link.from), link.parent))
        .map(|link| link.parent);
    let source = member.and_then(|member| member.source).map(|link| case.schema.links[link].parent);
    let root = member.and(case.tenancy(design)).and_then(|tenancy| tenancy.root);
    let parent =
        [source, owner, root].into_iter().flatten().find(|parent| *parent != at && members.contains(parent));
    let key = built.column_names(built.placement.key());
    GroupedTable {
        name: built.name.clone(),
        key: if key.is_empty() { String::new() } else { words::key(&key) },
        rows: mapped.rows.round(),
        parent: parent.filter(|_| root != Some(at)).map(|parent| case.schema.tables[parent].name().into()),
        in_workload: mapped.is_used,
        key_is_new: member.is_some_and(|member| member.position.is_none()),
    }
}
