//! The sending half of an exchange: routes each row to its receivers, and counts it.

use super::spool::Spool;
use super::task::Rows;
use crate::column::{BATCH_ROWS, Batch, Column};
use crate::error::Result;
use crate::planner::physical::{HotHandling, HotKeys, Node, Route};
use crate::router::{NodeId, ShardMap};
use crate::runtime::{Reservation, Runtime};
use crate::trace::Tally;
use std::sync::Arc;

pub struct Sender<'a> {
    route: &'a Route,
    /// Every node has the rows already, so each only keeps its share of them.
    from_every_node: bool,
    workers: usize,
    spool: Spool,
    /// For each partition, the batch that is being filled.
    open: Vec<Batch>,
    open_memory: Reservation,
    empty: Batch,
    rows_routed: usize,
    /// Scratch space: the rows of one batch, by partition.
    picks: Vec<Vec<u32>>,
}

impl<'a> Sender<'a> {
    pub fn new(node: &Node, route: &'a Route, workers: usize, runtime: &Runtime) -> Self {
        let partitions = node.distribution.partition_count();
        let empty = Batch::empty(node.fields.iter().map(|field| field.ty));
        Self {
            route,
            from_every_node: node.inputs[0].distribution.is_replicated(),
            workers,
            spool: Spool::new(partitions, runtime),
            open: vec![empty.clone(); partitions],
            open_memory: runtime.reservation(),
            empty,
            rows_routed: 0,
            picks: vec![Vec::new(); partitions],
        }
    }

    pub fn send(&mut self, from: NodeId, batch: Batch, input: &Rows, tally: &mut Tally) -> Result<()> {
        let receivers = match self.route {
            Route::Gather => self.workers..self.workers + 1,
            Route::Broadcast => 0..self.workers,
            Route::Repartition { map, key, hot } => {
                let key = input.evaluate(key, &batch)?;
                self.pick_rows(from, map, &key, hot, batch.rows, tally);
                return self.scatter(from, map, &batch, tally);
            }
        };
        receivers.for_each(|to| tally.count_all(from, to, &batch));
        self.spool.push(0, batch)
    }

    pub fn finish(mut self) -> Result<Spool> {
        for partition in 0..self.open.len() {
            self.seal(partition)?;
        }
        Ok(self.spool)
    }

    fn pick_rows(
        &mut self,
        from: NodeId,
        map: &ShardMap,
        key: &[Arc<Column>],
        hot: &HotKeys,
        rows: usize,
        tally: &mut Tally,
    ) {
        let homes = map.route(key, rows, self.rows_routed);
        self.rows_routed = (self.rows_routed + rows) % map.nodes.len();
        let (Some(key), false) = (key.first(), hot.values.is_empty()) else {
            (0..).zip(homes).for_each(|(row, home)| self.picks[home as usize].push(row));
            return;
        };
        let values = Column::from_values(key.ty, &hot.values);
        let value_homes = map.route(&[Arc::new(values.clone())], values.len(), 0);
        // Hot rows meet in the first partition of each node.
        let meeting_place = |node| map.nodes.iter().position(|&other| other == node);
        let hot_homes: Vec<_> = match hot.handling {
            HotHandling::Send => Vec::new(),
            HotHandling::Keep => vec![meeting_place(from).unwrap_or(0)],
            HotHandling::Copy => (0..self.workers).filter_map(meeting_place).collect(),
        };
        for (row, home) in homes.into_iter().enumerate() {
            let value =
                (0..values.len()).find(|&at| value_homes[at] == home && key.same_at(row, &values, at));
            value.inspect(|&value| tally.count_hot(value));
            if value.is_none() || hot_homes.is_empty() {
                self.picks[home as usize].push(row as u32);
            } else {
                hot_homes.iter().for_each(|&home| self.picks[home].push(row as u32));
            }
        }
    }

    fn scatter(&mut self, from: NodeId, map: &ShardMap, batch: &Batch, tally: &mut Tally) -> Result<()> {
        for (partition, &to) in map.nodes.iter().enumerate() {
            let added = self.picks[partition].len();
            if added == 0 {
                continue;
            }
            if self.open[partition].rows + added > BATCH_ROWS {
                self.seal(partition)?;
            }
            let (open, rows) = (&mut self.open[partition], &mut self.picks[partition]);
            let before = open.bytes();
            open.append_rows(batch, rows);
            let bytes = open.bytes() - before;
            self.open_memory.grow(2 * bytes)?;
            tally.count(if self.from_every_node { to } else { from }, to, batch, rows, bytes);
            rows.clear();
        }
        Ok(())
    }

    fn seal(&mut self, partition: usize) -> Result<()> {
        let mut batch = std::mem::replace(&mut self.open[partition], self.empty.clone());
        if batch.rows == 0 {
            return Ok(());
        }
        batch.columns.iter_mut().for_each(|column| Arc::make_mut(column).shrink_to_fit());
        self.open_memory.shrink(2 * batch.bytes());
        self.spool.push(partition, batch)
    }
}
