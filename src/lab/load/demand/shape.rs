//! Turns a statement's trace into tasks that can be moved to the shards of another draw.

use super::paths::{TableReading, readings};
use super::routing::{KeyRecipe, KeyRouter};
use super::rows::RowRecipe;
use super::tables::TableRegistry;
use super::{RowWork, ShardTask};
use crate::lab::workload::{BoundTransaction, Executed, Intent, TableUse, parameters_in};
use crate::store::catalog::{Placement, Table};
use crate::store::profile::writes::CommitRule;
use crate::trace::{Stage, TableAccess, Work};

/// A statement that reads more rows of a table than this is analytic, however it names them.
const ANALYTIC_ROWS: f64 = 100_000.0;

/// One run of one statement.
#[derive(Default)]
pub struct StatementShape {
    pub groups: Vec<TaskGroup>,
    /// The work on rows in all its tasks.
    pub cpu_ms: f64,
    pub entry_ms: f64,
    pub entry_bytes: f64,
    pub writes: bool,
    pub locks: Vec<RowRecipe>,
    pub look_ups: Vec<RowRecipe>,
    /// Whether another draw's shards and locks follow from its values.
    pub is_routable: bool,
    pub is_analytic: bool,
}

/// The tasks of one stage on one table.
pub struct TaskGroup {
    pub table: Option<usize>,
    pub tasks: Vec<ShardTask>,
    /// The keys that picked its shards. Without any, every draw has these same tasks.
    pub keys: Vec<KeyRecipe>,
}

pub struct Shaper<'a> {
    pub run: &'a Executed<'a>,
    pub transaction: &'a BoundTransaction,
    pub registry: &'a mut TableRegistry,
    pub router: &'a mut KeyRouter,
}

impl<'a> Shaper<'a> {
    fn uses(&self) -> &'a [TableUse] {
        &self.run.cue.statement.analysis.uses
    }

    fn table(&self, at: usize) -> &Table {
        &self.registry.tables[at].table
    }

    pub fn shape(mut self) -> StatementShape {
        let (result, database) = (self.run.result, self.run.database);
        let trace = &result.trace;
        let readings = readings(trace, self.uses(), self.registry, database);
        let mut shape =
            StatementShape { writes: result.affected.is_some(), is_routable: true, ..Default::default() };
        shape.is_analytic = readings.iter().any(|reading| reading.examined > ANALYTIC_ROWS);
        let mut round = 0;
        for (at, stage) in trace.stages.iter().enumerate() {
            let mut tasks = self.tasks(at, stage, round);
            let own: Vec<_> = readings.iter().filter(|reading| reading.stage == at).collect();
            let only_scans = readings.iter().all(|reading| reading.is_scan && !reading.lacks_index);
            let work = self.work(at, &own, only_scans);
            let mut task_counts = vec![0.0; work.len()];
            let ran_on =
                |task: &ShardTask| task.node.or(stage.tasks.first().map(|first| first.node)).unwrap_or(0);
            tasks.iter().for_each(|task| task_counts[ran_on(task)] += 1.0);
            for task in &mut tasks {
                let node = ran_on(task);
                task.work.add(&work[node], 1.0 / task_counts[node]);
            }
            if let Some(entry) = work.get(trace.nodes).filter(|_| task_counts[trace.nodes] == 0.0) {
                shape.entry_ms += entry.cpu_ms;
                shape.entry_bytes += entry.bytes;
            }
            round +=
                usize::from(!tasks.is_empty() && trace.exchanges.iter().any(|exchange| exchange.stage == at));
            let first = shape.groups.len();
            for task in tasks {
                let table = task.shard.map(|(table, _)| table);
                match shape.groups[first..].iter_mut().find(|group| group.table == table) {
                    Some(group) => group.tasks.push(task),
                    None => shape.groups.push(TaskGroup { table, tasks: vec![task], keys: Vec::new() }),
                }
            }
        }
        shape.cpu_ms = shape.groups.iter().flat_map(|group| &group.tasks).map(|task| task.work.cpu_ms).sum();
        self.find_keys(&mut shape);
        self.find_rows(&mut shape, &readings);
        self.follow_the_rules(&mut shape);
        shape
    }

    /// Without their work.
    fn tasks(&mut self, at: usize, stage: &Stage, round: usize) -> Vec<ShardTask> {
        let (trace, database) = (&self.run.result.trace, self.run.database);
        let tables = stage
            .tables
            .iter()
            .filter_map(|access| Some((self.registry.find(&access.table, database)?, access)));
        let mut tables: Vec<_> = tables.collect();
        let mut tasks = Vec::new();
        for &(table, access) in tables.iter().filter(|(_, access)| access.written) {
            let placement = &self.table(table).placement;
            let copies: Vec<_> = access
                .shards
                .iter()
                .flat_map(|&shard| placement.copies(shard, trace.nodes).map(move |node| (shard, node)))
                .collect();
            let index_writes = self.indexes_written(table) * access.rows as f64 / copies.len() as f64;
            tasks.extend(copies.into_iter().map(|(shard, node)| ShardTask {
                round,
                node: Some(node),
                shard: Some((table, shard)),
                written: true,
                work: RowWork { index_writes, ..RowWork::default() },
            }));
        }
        if !tasks.is_empty() {
            return tasks;
        }
        // A task on several tables goes by the one that is written, so that its read and its write become one.
        tables.sort_by_key(|&(table, _)| {
            (self.table(table).placement == Placement::Replicated, !self.is_target(table))
        });
        let is_query = trace.plan.iter().any(|node| node.stage == at);
        for task in &stage.tasks {
            let holds = |&&(table, access): &&(usize, &TableAccess)| match &self.table(table).placement {
                Placement::Local => task.node == trace.nodes,
                Placement::Replicated => {
                    tables.iter().all(|&(other, _)| self.table(other).placement == Placement::Replicated)
                }
                Placement::Sharded { map, .. } => {
                    access.shards.contains(&task.partition) && map.nodes[task.partition] == task.node
                }
            };
            let table = tables.iter().find(holds).map(|&(table, _)| table);
            let is_replica = table.is_some_and(|table| self.table(table).placement == Placement::Replicated);
            let shard = table.map(|table| {
                (table, if self.table(table).placement.map().is_some() { task.partition } else { 0 })
            });
            let is_free =
                is_replica && stage.tasks.len() == 1 && !table.is_some_and(|table| self.is_target(table));
            // A write checks a key in a replicated table where it writes, which takes no task of its own.
            if (task.node < trace.nodes || table.is_some()) && (is_query || !is_replica) {
                tasks.push(ShardTask {
                    round,
                    node: (!is_free).then_some(task.node),
                    shard,
                    ..ShardTask::default()
                });
            }
        }
        tasks
    }

    fn intent(&self, table: usize) -> Option<&'a Intent> {
        let own = self.uses().iter().filter(|used| used.table == self.table(table).name);
        own.map(|used| &used.intent).find(|intent| !matches!(intent, Intent::Read | Intent::Lock))
    }

    fn is_target(&self, table: usize) -> bool {
        self.intent(table).is_some()
    }

    /// An UPDATE of columns that no index has leaves the indexes alone.
    fn indexes_written(&self, at: usize) -> f64 {
        let table = self.table(at);
        let indexes = || {
            table
                .unique_keys
                .iter()
                .map(|key| &key.columns)
                .chain(table.indexes.iter().map(|index| &index.columns))
        };
        match self.intent(at) {
            Some(Intent::Update(assigned))
                if !indexes().flatten().any(|&part| assigned.contains(&table.columns[part].name)) =>
            {
                0.0
            }
            _ => indexes().count() as f64,
        }
    }

    /// For each node, in a stage with these `readings`. Where a statement `only_scans`, its trace has extrapolated it.
    fn work(&self, stage: usize, readings: &[&TableReading], only_scans: bool) -> Vec<RowWork> {
        let (trace, costs) = (&self.run.result.trace, &self.run.database.settings.profile.costs);
        let sum =
            |measure: fn(&TableReading) -> f64| readings.iter().map(|reading| measure(reading)).sum::<f64>();
        let (counted, yielded) = (sum(|reading| reading.counted), sum(|reading| reading.yielded));
        let dropped = if yielded > 0.0 {
            1.0 - sum(|reading| reading.yielded.min(reading.examined)) / yielded
        } else {
            0.0
        };
        let mut reads = RowWork::default();
        for reading in readings {
            let count = reading.disk_reads(self.registry);
            let (scan_reads, keyed_reads) = if reading.is_scan { (count, 0.0) } else { (0.0, count) };
            let cpu_ms = (reading.examined - reading.counted) * costs.read;
            reads.add(
                &RowWork { scan_reads, keyed_reads, cpu_ms, read_table: reading.table, ..RowWork::default() },
                1.0,
            );
        }
        let extrapolated = trace.extrapolated.as_ref().filter(|_| only_scans);
        let more_bytes = extrapolated.map_or(1.0, |full| full.bytes_moved / trace.bytes_moved.max(1) as f64);
        let of_node = |(node, work): (usize, &Work)| {
            let mut own = reads.times(work.rows_read as f64 / counted.max(1.0));
            let at_full_size = extrapolated.and_then(|full| full.node_ms.get(stage)?.get(node));
            let as_counted =
                work.modelled_ms(costs) + own.cpu_ms - dropped * work.rows_processed as f64 * costs.process;
            // What the time model charges to start a task is for analytic work. The load model has its own figure.
            own.cpu_ms =
                (at_full_size.copied().unwrap_or(as_counted) - work.tasks as f64 * costs.task).max(0.0);
            own.bytes = work.bytes_on_network as f64 * more_bytes;
            own
        };
        trace.stages[stage].work.iter().enumerate().map(of_node).collect()
    }

    /// Finds, for each group, the keys that lead to just the shards that really ran.
    fn find_keys(&mut self, shape: &mut StatementShape) {
        let statement = self.run.cue.statement;
        let inserts = ["INSERT", "REPLACE"].contains(&self.run.result.command.as_str());
        let is_steady = !statement.varies() && !statement.analysis.is_volatile && !inserts;
        let mut scattered = Vec::new();
        for group in &mut shape.groups {
            let Some(table) = group.table.filter(|&table| self.table(table).placement.shard_count() > 1)
            else {
                continue;
            };
            let mut shards: Vec<_> = group.tasks.iter().filter_map(|task| Some(task.shard?.1)).collect();
            shards.sort_unstable();
            let (own, alike) = self.shard_keys(table);
            let singles = own.iter().chain(&alike).map(std::slice::from_ref);
            let mut candidates = [own.as_slice()].into_iter().chain(singles);
            let found = candidates.find(|keys| {
                self.router.shards(keys, self.run.cue, &self.registry.tables).as_ref() == Some(&shards)
            });
            if let Some(keys) = found {
                let mut parameters =
                    keys.iter().flat_map(|key| key.terms(self.uses())).flatten().flat_map(parameters_in);
                shape.is_routable &=
                    !parameters.any(|parameter| self.reads_any(parameter, &self.transaction.from_results));
                group.keys = keys.to_vec();
            } else if shards.len() == self.table(table).placement.shard_count() {
                scattered.push(table);
            } else {
                // Beside a search of every shard, it hardly matters which of them has the row to change.
                let was_searched = scattered.contains(&table) && !inserts;
                shape.is_routable &= is_steady || was_searched;
            }
        }
    }

    /// The shard keys that the statement pins: those of `table`, and those of the tables that are placed like it.
    fn shard_keys(&mut self, table: usize) -> (Vec<KeyRecipe>, Vec<KeyRecipe>) {
        let (mut own, mut alike, uses) = (Vec::new(), Vec::new(), self.uses());
        for (at, used) in uses.iter().enumerate() {
            let is_own = used.table == self.registry.tables[table].owner;
            let keyed = if is_own { Some(table) } else { self.registry.find(&used.table, self.run.database) };
            let is_alike = |&keyed: &usize| {
                let maps = self.table(keyed).placement.map().zip(self.table(table).placement.map());
                maps.is_some_and(|(one, other)| one == other && !one.key_types.is_empty())
            };
            if let Some(keyed) = keyed.filter(is_alike) {
                let columns = self.table(keyed).column_names(self.table(keyed).placement.key());
                if is_own { &mut own } else { &mut alike }.extend(KeyRecipe::new(uses, at, keyed, &columns));
            }
        }
        (own, alike)
    }

    /// Whether a parameter of the statement reads one of the `marked` variables.
    fn reads_any(&self, parameter: usize, marked: &[bool]) -> bool {
        let statement = self.run.cue.statement;
        statement.variables_of(statement.parameters[parameter]).into_iter().any(|variable| marked[variable])
    }

    fn find_rows(&mut self, shape: &mut StatementShape, readings: &[TableReading]) {
        let (result, database, uses) = (self.run.result, self.run.database, self.uses());
        let (analysis, rules) = (&self.run.cue.statement.analysis, &database.settings.profile.load);
        let found_rows = result.affected.unwrap_or(result.row_count) > 0;
        for (at, used) in uses.iter().enumerate().filter(|(_, used)| used.intent != Intent::Insert) {
            let Some(table) = self.registry.find(&used.table, database) else { continue };
            let recipe = || RowRecipe::new(uses, at, table, &self.registry.tables[table]);
            let rows = recipe();
            let is_scanned = readings.iter().any(|reading| reading.table == table && reading.is_scan);
            shape.is_analytic |= is_scanned
                && found_rows
                && !shape.writes
                && used.pins.is_empty()
                && self.table(table).placement != Placement::Replicated;
            let from_results = || {
                rows.parameters
                    .iter()
                    .map(|&parameter| self.reads_any(parameter, &self.transaction.from_results))
            };
            // Rehearsals give too few values to stand for all that a result may hold.
            let is_unsteady = rows
                .parameters
                .iter()
                .any(|&parameter| self.reads_any(parameter, &self.transaction.unsteady));
            let is_known = rows.is_unique || !(analysis.is_volatile || used.intent == Intent::Upsert);
            let is_write = !matches!(used.intent, Intent::Read | Intent::Lock);
            if !is_scanned && is_known && !is_unsteady {
                shape.look_ups.push(recipe());
            }
            if is_write
                && rules.writes_replicas_in_turn
                && self.table(table).placement == Placement::Replicated
            {
                shape.locks.push(RowRecipe::whole(at, table));
            } else if used.intent != Intent::Read && found_rows && is_known && !analysis.skips_locked {
                let is_all_from_results = !rows.parameters.is_empty() && from_results().all(|is| is);
                shape.is_routable &= !is_all_from_results;
                if is_all_from_results || !is_unsteady {
                    shape.locks.push(rows);
                }
            }
        }
    }

    /// What the imitated system does otherwise than the trace shows.
    fn follow_the_rules(&self, shape: &mut StatementShape) {
        let profile = self.run.database.settings.profile;
        for group in &mut shape.groups {
            let Some(table) = group.table else { continue };
            let is_modified = matches!(self.intent(table), Some(Intent::Update(_) | Intent::Delete));
            let is_replicated = self.table(table).placement == Placement::Replicated;
            for task in &mut group.tasks {
                task.written |= profile.writes.commit == CommitRule::SentWrites && is_modified;
                if profile.load.writes_replicas_in_turn && is_replicated && task.written {
                    task.round += task.node.unwrap_or(0);
                }
            }
        }
    }
}
