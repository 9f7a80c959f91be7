//! Looks for keys in the table at one end of a foreign key, and counts those that have to travel for it.

use super::key_set::KeySet;
use crate::base::column::{Batch, Column};
use crate::base::error::{Error, Result};
use crate::base::expr::EvalContext;
use crate::base::expr::typing::Coercion;
use crate::base::types::{DataType, Value};
use crate::run::execution::Execution;
use crate::run::write::keys::same_columns;
use crate::run::write::rules::convert;
use crate::store::catalog::{Link, Placement, Table};
use crate::store::database::LinkEnd;
use crate::store::router::NodeId;
use crate::store::shard::row_locator;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A key's position among those that were looked for, and the locator of a row that has it.
pub type Match = (u32, i64);

pub struct KeySearch<'a> {
    constraint: &'a str,
    table: &'a Table,
    /// The table's column for each column of the keys.
    columns: Vec<usize>,
    /// Whether one row is enough for each key.
    stops_at_first: bool,
}

impl<'a> KeySearch<'a> {
    /// For every row of the child that references a key.
    pub fn for_rows(link: &'a Link) -> Self {
        let columns = link.key.columns.clone();
        Self { constraint: &link.key.name, table: &link.child, columns, stops_at_first: false }
    }

    /// For whether any row at `end` has a key. A global index can tell without asking every shard.
    pub fn for_presence(link: &'a Link, end: LinkEnd) -> Self {
        let (table, columns) = match end {
            LinkEnd::Child => (&link.child, &link.key.columns),
            LinkEnd::Parent => (&link.parent, &link.parent_columns),
        };
        let search =
            Self { constraint: &link.key.name, table, columns: columns.clone(), stops_at_first: true };
        let mut indexes = table.global_indexes.iter().filter(|_| !table.is_local_to(columns));
        match indexes.find(|index| same_columns(&index.columns[..index.key_length], columns)) {
            Some(index) => Self { table: &index.table, columns: places(columns, &index.columns), ..search },
            None => search,
        }
    }

    /// Divides `keys` into those that some row has, and the others.
    pub async fn divide(
        &self,
        execution: &mut Execution,
        from: Option<NodeId>,
        keys: &Batch,
    ) -> Result<(Batch, Batch)> {
        let mut is_found = vec![false; keys.rows];
        for (key, _) in self.run(execution, from, keys).await? {
            is_found[key as usize] = true;
        }
        let (found, missing): (Vec<_>, Vec<_>) =
            (0..keys.rows as u32).partition(|&key| is_found[key as usize]);
        Ok((keys.filter(&found), keys.filter(&missing)))
    }

    /// Finds the rows with `keys`, which are distinct, and which the node `from` has.
    pub async fn run(
        &self,
        execution: &mut Execution,
        from: Option<NodeId>,
        keys: &Batch,
    ) -> Result<Vec<Match>> {
        let columns = keys.columns.iter().zip(self.table.column_types(&self.columns));
        let columns = columns.map(|(values, ty)| as_type(values, ty, &execution.context)).collect();
        let keys = Batch { columns, rows: keys.rows };
        let is_whole = |&row: &u32| !keys.columns.iter().any(|column| column.is_null(row as usize));
        let wanted: Vec<_> = (0..keys.rows as u32).filter(is_whole).collect();
        if wanted.is_empty() {
            return Ok(Vec::new());
        }

        let keys = keys.filter(&wanted);
        let matches = if self.table.is_local_to(&self.columns) {
            self.in_own_shards(execution, from, &keys).await?
        } else {
            self.in_every_shard(execution, from, &keys).await?
        };
        execution.recorder.foreign_key(self.constraint, self.table).keys += keys.rows as u64;
        Ok(matches.into_iter().map(|(key, locator)| (wanted[key as usize], locator)).collect())
    }

    async fn in_own_shards(
        &self,
        execution: &mut Execution,
        from: Option<NodeId>,
        keys: &Batch,
    ) -> Result<Vec<Match>> {
        let shards = match &self.table.placement {
            Placement::Sharded { map, key } if map.nodes.len() > 1 => {
                map.route(&keys.select(&places(key, &self.columns)).columns, keys.rows, 0)
            }
            _ => vec![0; keys.rows],
        };
        let mut by_shard = BTreeMap::<usize, Vec<u32>>::new();
        (0..).zip(shards).for_each(|(key, shard)| by_shard.entry(shard as usize).or_default().push(key));
        let mut matches = Vec::new();
        for (shard, positions) in by_shard {
            let (keys, node) = (keys.filter(&positions), self.nearest_copy(execution, shard, from));
            self.count_travel(execution, from, node, &keys);
            self.count_lookups(execution, from, (shard, node), keys.rows);
            let found = self.probe(execution, shard, &keys).await?;
            matches.extend(found.into_iter().map(|(key, locator)| (positions[key as usize], locator)));
        }
        Ok(matches)
    }

    async fn in_every_shard(
        &self,
        execution: &mut Execution,
        from: Option<NodeId>,
        keys: &Batch,
    ) -> Result<Vec<Match>> {
        let shards = self.table.placement.shard_count();
        // Past some size it is less work to read each row once than to look for each key everywhere.
        let scans = keys.rows > 1
            && keys.rows.saturating_mul(shards) > execution.database.storage.table_rows(self.table);
        let set = scans.then(|| KeySet::new(keys));
        let (mut matches, mut reached) = (Vec::new(), Vec::new());
        for shard in 0..shards {
            let node = self.nearest_copy(execution, shard, from);
            if !reached.contains(&node) {
                reached.push(node);
                self.count_travel(execution, from, node, keys);
            }
            self.count_lookups(execution, from, (shard, node), keys.rows);
            matches.extend(match &set {
                Some(set) => self.scan(execution, shard, set).await?,
                None => self.probe(execution, shard, keys).await?,
            });
        }
        Ok(matches)
    }

    async fn probe(&self, execution: &Execution, shard: usize, keys: &Batch) -> Result<Vec<Match>> {
        let store = execution.database.storage.store(self.table, shard)?;
        let mut indexes = store.keys().iter().enumerate();
        let (index, key) = indexes
            .find(|(_, key)| key.formula.is_none() && same_columns(&key.columns, &self.columns))
            .ok_or_else(|| Error::internal(format!("foreign key {} has no index", self.constraint)))?;
        let keys = keys.select(&places(&key.columns, &self.columns));
        let most = if self.stops_at_first { 1 } else { usize::MAX };
        let mut matches = Vec::new();
        for (row, hash) in key.hashes(&keys).enumerate() {
            let ids = hash.into_iter().flat_map(|hash| store.find(index, hash, &keys, row)).take(most);
            matches.extend(ids.map(|id| (row as u32, row_locator(shard, id))));
        }
        execution.context.runtime.checkpoint(keys.rows + matches.len()).await?;
        Ok(matches)
    }

    async fn scan(&self, execution: &Execution, shard: usize, keys: &KeySet) -> Result<Vec<Match>> {
        let mut matches = Vec::new();
        for slice in execution.database.storage.store(self.table, shard)?.scan() {
            execution.context.runtime.checkpoint(slice.len()).await?;
            let stored = slice.rows().select(&self.columns);
            let found = keys.positions(&stored).zip(slice.ids());
            matches.extend(found.filter_map(|(key, id)| Some((key?, row_locator(shard, id)))));
        }
        Ok(matches)
    }

    /// The node that is asked about a shard: the one that asks, if it has a copy.
    fn nearest_copy(&self, execution: &Execution, shard: usize, from: Option<NodeId>) -> NodeId {
        let copies = execution.copies(self.table, shard);
        from.filter(|from| copies.contains(from)).unwrap_or(copies.start)
    }

    fn count_travel(&self, execution: &mut Execution, from: Option<NodeId>, to: NodeId, keys: &Batch) {
        if let Some(from) = sender(execution, from, to) {
            execution.recorder.send_keys(self.constraint, self.table, &self.columns, (from, to), keys);
        }
    }

    fn count_lookups(
        &self,
        execution: &mut Execution,
        from: Option<NodeId>,
        (shard, node): (usize, NodeId),
        keys: usize,
    ) {
        match sender(execution, from, node) {
            Some(_) => execution.recorder.read(self.table, shard, node, keys),
            None => execution.recorder.read_while_writing(self.table, shard, node, keys),
        }
    }
}

/// The node that has to send keys to `to`; `None` if `to` has them already.
fn sender(execution: &Execution, from: Option<NodeId>, to: NodeId) -> Option<NodeId> {
    let coordinator = execution.database.catalog.coordinator();
    // Every worker has a replicated table's keys, and a deferred check may have outlived its node.
    let from = from.unwrap_or(if to == coordinator { 0 } else { to }).min(coordinator);
    (from != to).then_some(from)
}

/// The place of each of `wanted` in `columns`.
fn places(wanted: &[usize], columns: &[usize]) -> Vec<usize> {
    wanted.iter().filter_map(|wanted| columns.iter().position(|column| column == wanted)).collect()
}

/// `values` as a column of type `ty` would hold them. One that no such column can equal becomes NULL.
fn as_type(values: &Arc<Column>, ty: DataType, context: &EvalContext) -> Arc<Column> {
    if values.ty == ty {
        return values.clone();
    }
    let exactly = |values: Arc<Column>| {
        let converted = convert(values.clone(), ty, Coercion::Explicit, context).ok()?;
        let back = convert(converted.clone(), values.ty, Coercion::Explicit, context).ok()?;
        (0..values.len()).all(|row| values.same_at(row, &back, row)).then_some(converted)
    };
    exactly(values.clone()).unwrap_or_else(|| {
        let one = |row| exactly(Arc::new(values.take(&[row]))).map_or(Value::Null, |value| value.value(0));
        Arc::new(Column::from_values(ty, &Vec::from_iter((0..values.len() as u32).map(one))))
    })
}
