//! The partitions of PolarDB-X's AUTO mode as a list that DDL can edit, and the shard map that such a list makes.

use super::{Placement, Table};
use crate::base::error::Result;
use crate::base::types::{DataType, Value};
use crate::sql::key_functions::KeyFunction;
use crate::sql::partitioning::PartitionMethod;
use crate::store::router::{
    HashCombining, HashedPart, Lists, Murmur, NodeId, Ranges, Scheme, SchemeLevel, Subpartitions,
    equal_hash_bound,
};
use std::sync::Arc;

/// What `PARTITION BY` said and the shard map does not need.
#[derive(Clone, Debug, Default)]
pub struct AutoNames {
    /// Each shard's partition, and its subpartition or else nothing. Empty if no such clause placed the table.
    pub shards: Vec<(String, String)>,
    /// Whether all partitions have the same subpartitions, whose full names then start with their partition's.
    pub templated: bool,
    /// For each level that is by KEY, all its columns. The later ones place no rows until a hot value is split.
    pub key_columns: [Vec<usize>; 2],
}

#[derive(Clone, Debug)]
pub struct AutoLayout {
    /// That of the partitions, then that of the subpartitions if there are any.
    pub keys: Vec<AutoKey>,
    pub partitions: Vec<AutoPartition>,
    pub templated: bool,
}

#[derive(Clone, Debug)]
pub struct AutoKey {
    pub method: PartitionMethod,
    /// Each column, with the function that is taken of it.
    pub parts: Vec<(usize, Option<KeyFunction>)>,
    pub hashes_as_first_release: bool,
}

#[derive(Clone, Debug)]
pub struct AutoPartition {
    pub name: String,
    pub bound: AutoBound,
    pub subpartitions: Vec<AutoPartition>,
    /// The shard whose rows it keeps as they are, if it has no subpartitions.
    pub shard: Option<usize>,
    /// `None` until a node is chosen for it.
    pub node: Option<NodeId>,
}

#[derive(Clone, Debug)]
pub enum AutoBound {
    /// Keys with NULL for MAXVALUE, or their hashes.
    Below(Vec<Value>),
    /// No keys stand for DEFAULT.
    Listed(Vec<Vec<Value>>),
}

impl AutoPartition {
    pub fn new(name: String, bound: AutoBound) -> Self {
        Self { name, bound, subpartitions: Vec::new(), shard: None, node: None }
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// Its subpartitions, or else itself: what is stored in a shard each.
    pub fn leaves(&self) -> &[Self] {
        if self.subpartitions.is_empty() { std::slice::from_ref(self) } else { &self.subpartitions }
    }

    pub fn leaves_mut(&mut self) -> &mut [Self] {
        if self.subpartitions.is_empty() { std::slice::from_mut(self) } else { &mut self.subpartitions }
    }
}

impl AutoBound {
    pub fn upper(&self) -> &[Value] {
        if let Self::Below(values) = self { values } else { &[] }
    }

    pub fn keys(&self) -> &[Vec<Value>] {
        if let Self::Listed(keys) = self { keys } else { &[] }
    }

    /// That of hash partition `at`, among `count` equal ones.
    pub fn equal_share(at: usize, count: usize) -> Self {
        Self::Below(vec![Value::Int(equal_hash_bound(at, count))])
    }
}

impl AutoKey {
    /// The types of the values in its bounds.
    pub fn bound_types(&self, table: &Table) -> Vec<DataType> {
        let ty = |&(column, function): &(usize, Option<KeyFunction>)| match function {
            _ if self.method.hashes() => DataType::BigInt,
            Some(function) => function.result_type(table.columns[column].ty),
            None => table.columns[column].ty,
        };
        self.parts.iter().map(ty).collect()
    }

    /// The rule that tells `partitions` apart. The columns that it reads are added to `key`.
    fn level(
        &self,
        table: &Table,
        partitions: &[AutoPartition],
        key: &mut Vec<usize>,
    ) -> Result<SchemeLevel> {
        let (function, types) = (self.parts[0].1, self.bound_types(table));
        let bounds = partitions.iter().map(|partition| &partition.bound);
        let scheme = match self.method {
            PartitionMethod::Range => Scheme::Range(Ranges::new(
                function,
                types,
                bounds.map(|bound| bound.upper().to_vec()).collect(),
            )?),
            PartitionMethod::List => Scheme::List(Lists::new(
                function,
                types,
                bounds.map(|bound| bound.keys().to_vec()).collect(),
            )?),
            _ => Scheme::Murmur(self.murmur(table, partitions)?),
        };
        let read = if let Scheme::Murmur(murmur) = &scheme { murmur.parts.len() } else { self.parts.len() };
        let mut parts = Vec::new();
        for (column, _) in &self.parts[..read] {
            parts.push(key.iter().position(|part| part == column).unwrap_or(key.len()));
            if !key.contains(column) {
                key.push(*column);
            }
        }
        Ok(SchemeLevel { scheme, parts, count: partitions.len() })
    }

    fn murmur(&self, table: &Table, partitions: &[AutoPartition]) -> Result<Murmur> {
        const LEAST: Value = Value::Int(i64::MIN);
        let bounds: Vec<_> = partitions.iter().map(|partition| partition.bound.upper()).collect();
        let last_used = |bound: &&[Value]| bound.iter().rposition(|hash| *hash != LEAST).unwrap_or(0);
        let width = bounds.iter().map(last_used).max().unwrap_or(0) + 1;
        let padded =
            |bound: &&[Value]| (0..width).map(|at| bound.get(at).cloned().unwrap_or(LEAST)).collect();
        let bounds: Vec<Vec<Value>> = bounds.iter().map(padded).collect();
        let is_equal =
            (0..bounds.len()).all(|at| bounds[at] == AutoBound::equal_share(at, bounds.len()).upper());
        let (read, combining) = match self.method {
            PartitionMethod::Key if width > 1 => (width, HashCombining::InTurn),
            PartitionMethod::Key => (1, HashCombining::Folded),
            PartitionMethod::CoHash => (self.parts.len(), HashCombining::Agreeing),
            _ => (self.parts.len(), HashCombining::Folded),
        };
        let cuts =
            (!is_equal).then(|| Ranges::new(None, vec![DataType::BigInt; width], bounds)).transpose()?;
        let parts = table.hashed_parts(&self.parts[..read], combining, self.hashes_as_first_release);
        Ok(Murmur { parts, combining, cuts })
    }

    /// The key that a rule over `columns` has. `declared` are its columns if it was declared by KEY.
    fn of(scheme: &Scheme, columns: Vec<usize>, declared: Option<&[usize]>) -> Option<Self> {
        let key = |method, functions: Vec<Option<KeyFunction>>, hashes_as_first_release| {
            let functions = functions.into_iter().chain(std::iter::repeat(None));
            let columns = declared.filter(|declared| !declared.is_empty()).unwrap_or(&columns);
            Some(Self {
                method,
                parts: columns.iter().copied().zip(functions).collect(),
                hashes_as_first_release,
            })
        };
        match scheme {
            Scheme::Range(ranges) => key(PartitionMethod::Range, vec![ranges.function()], false),
            Scheme::List(lists) => key(PartitionMethod::List, vec![lists.function()], false),
            Scheme::Murmur(Murmur { parts, combining, .. }) => {
                let is_plain = matches!(parts[..], [HashedPart { function: None, .. }]);
                let method = match combining {
                    HashCombining::Agreeing => PartitionMethod::CoHash,
                    HashCombining::InTurn => PartitionMethod::Key,
                    _ if declared.map_or(is_plain, |declared| !declared.is_empty()) => PartitionMethod::Key,
                    _ => PartitionMethod::Hash,
                };
                let functions = parts.iter().map(|part| part.function).collect();
                key(method, functions, parts.iter().any(|part| part.as_first_release || part.keeps_high_bits))
            }
            _ => None,
        }
    }
}

impl AutoLayout {
    /// `None` for a table that PolarDB-X's `PARTITION BY` could not have placed.
    pub fn of(table: &Table) -> Option<Self> {
        let Placement::Sharded { map, key } = &table.placement else { return None };
        let names = &table.partition_names;
        let whole = SchemeLevel {
            scheme: map.scheme.clone(),
            parts: (0..key.len()).collect(),
            count: map.nodes.len(),
        };
        let (outer, inner) = match &map.scheme {
            Scheme::Subpartitions(levels) => (&levels.outer, &levels.inner[..]),
            _ => (&whole, &[][..]),
        };
        let key_of = |(depth, level): (usize, &SchemeLevel)| {
            let declared = (!names.shards.is_empty()).then(|| &names.key_columns[depth][..]);
            AutoKey::of(&level.scheme, level.parts.iter().map(|&part| key[part]).collect(), declared)
        };
        let widest = inner.iter().max_by_key(|level| level.parts.len());
        let keys = std::iter::once(outer).chain(widest).enumerate().map(key_of).collect::<Option<_>>()?;
        let (mut partitions, mut shards) = (partitions_of(outer), 0..);
        for (at, partition) in partitions.iter_mut().enumerate() {
            partition.subpartitions = inner.get(at).map(partitions_of).unwrap_or_default();
            let mut outer_name = String::new();
            for (leaf, shard) in partition.leaves_mut().iter_mut().zip(&mut shards) {
                (outer_name, leaf.name) = table.own_partition_names(shard);
                (leaf.shard, leaf.node) = (Some(shard), Some(map.nodes[shard]));
            }
            partition.name = outer_name;
        }
        Some(Self { keys, partitions, templated: names.templated })
    }

    pub fn leaves(&self) -> impl Iterator<Item = &AutoPartition> {
        self.partitions.iter().flat_map(AutoPartition::leaves)
    }

    /// The rule that it stands for, with the positions of the columns that the rule reads.
    pub fn scheme(&self, table: &Table) -> Result<(Scheme, Vec<usize>)> {
        let mut key = Vec::new();
        let outer = self.keys[0].level(table, &self.partitions, &mut key)?;
        let Some(inner_key) = self.keys.get(1) else { return Ok((outer.scheme, key)) };
        let inner = self
            .partitions
            .iter()
            .map(|partition| inner_key.level(table, &partition.subpartitions, &mut key));
        let inner = inner.collect::<Result<_>>()?;
        Ok((Scheme::Subpartitions(Arc::new(Subpartitions { outer, inner })), key))
    }

    pub fn names(&self) -> AutoNames {
        let of = |partition: &AutoPartition| match &partition.subpartitions[..] {
            [] => vec![(partition.name.clone(), String::new())],
            below => below.iter().map(|leaf| (partition.name.clone(), leaf.name.clone())).collect(),
        };
        let key_columns = [0, 1].map(|depth| {
            let key = self.keys.get(depth).filter(|key| key.method == PartitionMethod::Key);
            key.iter().flat_map(|key| &key.parts).map(|(column, _)| *column).collect()
        });
        AutoNames {
            shards: self.partitions.iter().flat_map(of).collect(),
            templated: self.templated,
            key_columns,
        }
    }
}

/// A level's partitions, as yet without names.
fn partitions_of(level: &SchemeLevel) -> Vec<AutoPartition> {
    let each = 0..level.count;
    let bounds: Vec<_> = match &level.scheme {
        Scheme::Range(ranges) => each.map(|at| AutoBound::Below(ranges.bound_values(at).to_vec())).collect(),
        Scheme::Murmur(murmur) => each.map(|at| AutoBound::Below(murmur.bound(at, level.count))).collect(),
        Scheme::List(lists) => lists.lists(level.count).into_iter().map(AutoBound::Listed).collect(),
        _ => Vec::new(),
    };
    bounds.into_iter().map(|bound| AutoPartition::new(String::new(), bound)).collect()
}

impl Table {
    /// How each column of a key is hashed, given the function that is taken of it.
    pub fn hashed_parts(
        &self,
        key: &[(usize, Option<KeyFunction>)],
        combining: HashCombining,
        as_first_release: bool,
    ) -> Vec<HashedPart> {
        let part = |(at, &(column, function)): (usize, &(usize, Option<KeyFunction>))| {
            let column = &self.columns[column];
            let is_timestamp = column.attributes.type_as_written().name.starts_with("timestamp");
            HashedPart {
                counts_from_1970: is_timestamp && function.is_none() && !as_first_release,
                keeps_high_bits: as_first_release && at > 0 && combining == HashCombining::Folded,
                ..HashedPart::new(function, column.ty, column.has_binary_collation(), as_first_release)
            }
        };
        key.iter().enumerate().map(part).collect()
    }

    /// A shard's partition and subpartition as the clause named them, or else by their numbers.
    fn own_partition_names(&self, shard: usize) -> (String, String) {
        self.partition_names.shards.get(shard).cloned().unwrap_or_else(|| {
            match self.placement.map().map(|map| &map.scheme) {
                Some(Scheme::Subpartitions(levels)) => {
                    let (partition, within) = levels.locate(shard);
                    (format!("p{}", partition + 1), format!("p{}sp{}", partition + 1, within + 1))
                }
                _ => (format!("p{}", shard + 1), String::new()),
            }
        })
    }

    /// The same with the subpartition's full name, if the table has partitions.
    pub fn partition_and_subpartition(&self, shard: usize) -> Option<(String, Option<String>)> {
        if self.shard_naming != super::ShardNaming::Auto {
            return None;
        }
        let (partition, own) = self.own_partition_names(shard);
        let prefix = if self.partition_names.templated { partition.as_str() } else { "" };
        let subpartition = (!own.is_empty()).then(|| format!("{prefix}{own}"));
        Some((partition, subpartition))
    }

    /// The name of the partition or subpartition that a shard is.
    pub fn partition_name(&self, shard: usize) -> Option<String> {
        self.partition_and_subpartition(shard)
            .map(|(partition, subpartition)| subpartition.unwrap_or(partition))
    }

    /// The shards of the partition or subpartition called `name`. A template's name means one in each partition.
    pub fn shards_called(&self, name: &str) -> Vec<usize> {
        let is_called = |&shard: &usize| {
            let (partition, own) = self.own_partition_names(shard);
            let full = self.partition_name(shard);
            full.is_some_and(|full| {
                [partition, own, full].iter().any(|known| known.eq_ignore_ascii_case(name))
            })
        };
        (0..self.placement.shard_count()).filter(is_called).collect()
    }
}
