//! How many rows a real system would read where this engine has counted its own.
//!
//! Our shards have only hash indexes, and scan for a range, for the first columns of a key and for a join.
//! A B-tree serves all three. And a scan grows with the declared size of a sample, where a look-up does not.

use super::tables::{KnownTable, TableRegistry};
use crate::lab::workload::{Intent, TableUse};
use crate::store::database::Database;
use crate::trace::Trace;

const PAGE_BYTES: f64 = 8192.0;
/// A scan reads ahead, this much at a time.
const SCAN_READ_BYTES: f64 = 16.0 * PAGE_BYTES;
/// An index that leads to more than this share of a sample is taken to find more as the table grows.
const GROWING_SHARE: f64 = 0.1;

/// What one stage reads of one table.
pub struct TableReading {
    pub stage: usize,
    pub table: usize,
    /// The rows that the engine read, and those of them that met the conditions.
    pub counted: f64,
    pub yielded: f64,
    /// Those of `yielded` from which a real system would go on to other tables.
    found: f64,
    /// The rows that a real system would read.
    pub examined: f64,
    pub is_scan: bool,
    /// Whether the engine has used an index that a real system would lack.
    pub lacks_index: bool,
    shards: usize,
    /// Whether the rows lie together, so that a page holds many of them.
    is_clustered: bool,
    /// The rows that it finds through an index for each row of a table that it is joined with.
    fan_out: Option<f64>,
}

impl TableReading {
    pub fn disk_reads(&self, registry: &TableRegistry) -> f64 {
        let bytes = self.examined * registry.tables[self.table].row_bytes;
        match (self.is_scan, self.is_clustered) {
            (true, _) => bytes / SCAN_READ_BYTES,
            (false, true) => (bytes / PAGE_BYTES).max(1.0),
            (false, false) => self.examined,
        }
    }
}

pub fn readings(
    trace: &Trace,
    uses: &[TableUse],
    registry: &mut TableRegistry,
    database: &Database,
) -> Vec<TableReading> {
    let mut readings = Vec::new();
    for (stage, access) in trace
        .stages
        .iter()
        .enumerate()
        .flat_map(|(at, stage)| stage.tables.iter().map(move |access| (at, access)))
    {
        let Some(table) = registry.find(&access.table, database).filter(|_| !access.written) else {
            continue;
        };
        let scans = trace
            .plan
            .iter()
            .filter(|node| node.stage == stage && node.table.as_ref() == Some(&access.table));
        let mut yields: Vec<_> = scans.map(|node| node.actual_rows).collect();
        yields.sort_unstable();
        let yielded = (!yields.is_empty()).then(|| yields.iter().sum::<u64>() as f64);
        let (known, counted) = (&registry.tables[table], access.rows as f64);
        let stored: usize =
            access.shards.iter().map(|&shard| database.storage.shard_rows(&known.table, shard)).sum();
        let own = uses.iter().filter(|used| {
            used.table == known.owner && !matches!(used.intent, Intent::Insert | Intent::Upsert)
        });
        let own: Vec<_> = own.collect();
        let lacks_index =
            yielded.is_some() && own.iter().any(|used| has_only_our_index(used, known, database));
        // The engine has used an index itself, or was checking a key.
        let is_look_up = !lacks_index && (yielded.is_none() || 8.0 * counted <= stored as f64);
        let scanned = if lacks_index { counted.max(stored as f64) } else { counted };
        let mut reading = TableReading {
            stage,
            table,
            counted,
            yielded: yielded.unwrap_or(counted),
            found: yielded.unwrap_or(counted),
            examined: if is_look_up { counted } else { scanned * known.growth },
            is_scan: !is_look_up,
            lacks_index,
            shards: access.shards.len(),
            is_clustered: false,
            fan_out: None,
        };
        if !is_look_up {
            reading.use_indexes(&own, &yields, registry, database);
        }
        if let [only] = own[..] {
            reading.stop_early(only, &registry.tables[table], database);
        }
        readings.push(reading);
    }
    // A join starts from the table with the fewest rows that an index finds, and looks the others up.
    let keyed = (0..readings.len()).filter(|&at| !readings[at].is_scan);
    if let Some(start) = keyed.min_by(|&left, &right| {
        let cost = |at: usize| (readings[at].fan_out.is_some(), readings[at].examined);
        cost(left).partial_cmp(&cost(right)).unwrap_or(std::cmp::Ordering::Equal)
    }) {
        let outer_rows = readings[start].found.max(1.0);
        for (_, reading) in readings.iter_mut().enumerate().filter(|(at, _)| *at != start) {
            if let Some(rows) =
                reading.fan_out.map(|rows| rows * outer_rows).filter(|rows| *rows < reading.examined)
            {
                (reading.examined, reading.is_scan, reading.is_clustered) = (rows, false, false);
            }
        }
    }
    readings
}

impl TableReading {
    /// It stays a scan unless each of the statement's `uses` of the table has an index. `yields` has the rows that
    /// each of the stage's scans of it gave, ascending.
    fn use_indexes(
        &mut self,
        uses: &[&TableUse],
        yields: &[u64],
        registry: &mut TableRegistry,
        database: &Database,
    ) {
        let table = registry.tables[self.table].table.clone();
        let indexes = indexes(&registry.tables[self.table], database);
        // The most rows that an index leads to before other conditions, and the fan-out of each use that has none.
        let (mut candidates, mut unindexed) = (0.0_f64, Vec::new());
        for used in uses {
            let name = |column: &usize| &table.columns[*column].name;
            let pinned =
                |index: &[usize]| index.iter().take_while(|column| used.pin(name(column)).is_some()).count();
            let usable = |index: &[usize]| {
                let next = index.get(pinned(index));
                pinned(index) + usize::from(next.is_some_and(|column| used.ranged.contains(name(column))))
            };
            let joinable = |index: &[usize]| {
                let is_given =
                    |column: &&usize| used.pin(name(column)).is_some() || used.joined.contains(name(column));
                index.iter().take_while(is_given).count()
            };
            let for_join = indexes
                .iter()
                .filter(|index| joinable(index) > usable(index))
                .max_by_key(|index| joinable(index));
            self.fan_out =
                for_join.map(|index| registry.rows_per_key(self.table, &index[..joinable(index)], database));
            let Some(index) =
                indexes.iter().rev().filter(|index| usable(index) > 0).max_by_key(|index| usable(index))
            else {
                unindexed.push(self.fan_out);
                continue;
            };
            let mut conditions = used.pins.iter().map(|(column, _)| column).chain(&used.filtered);
            let is_exact =
                conditions.all(|column| index[..usable(index)].iter().any(|part| name(part) == column));
            if !is_exact && pinned(index) == usable(index) {
                candidates =
                    candidates.max(registry.rows_per_key(self.table, &index[..pinned(index)], database));
            }
            self.is_clustered = *index == table.primary_key;
        }
        let indexed = uses.len() - unindexed.len();
        let Some(fan_out) = unindexed.iter().copied().sum::<Option<f64>>().filter(|_| indexed > 0) else {
            return;
        };
        let examined = if unindexed.is_empty() {
            candidates.max(self.yielded)
        } else if yields.len() == uses.len() {
            // A self-join starts from the uses that an index serves, and looks the others up.
            let start = yields[..indexed].iter().sum::<u64>() as f64;
            self.found = start * fan_out;
            candidates.max(start) + self.found
        } else {
            return;
        };
        let known = &registry.tables[self.table];
        let grows = examined > (GROWING_SHARE * known.stored_rows).max(1.0);
        self.examined = examined.min(self.counted).max(1.0) * if grows { known.growth } else { 1.0 };
        self.is_scan = false;
    }

    /// With an index that has the wanted rows in the wanted order, each shard stops at the limit.
    fn stop_early(&mut self, used: &TableUse, known: &KnownTable, database: &Database) {
        let Some((order, limit)) = &used.first_rows else { return };
        let serves = |index: &[usize]| {
            let names = known.table.column_names(index);
            let pinned = names.iter().take_while(|name| used.pin(name).is_some()).count();
            let next = names.get(pinned);
            pinned == used.pins.len()
                && order.as_ref().is_none_or(|order| Some(order) == next)
                && used.filtered.iter().all(|column| Some(column) == next && used.ranged.contains(column))
        };
        // The table itself serves where there is neither an order nor a condition.
        if indexes(known, database).iter().map(Vec::as_slice).chain([&[][..]]).any(serves) {
            self.examined = self.examined.min(*limit as f64 * self.shards as f64);
            self.is_scan = false;
        }
    }
}

/// Whether `used` finds its rows by a foreign key alone. Our shards index an enforced one, as MySQL does, but
/// PostgreSQL scans for it.
fn has_only_our_index(used: &TableUse, known: &KnownTable, database: &Database) -> bool {
    let is_pinned = |column: &usize| used.pin(&known.table.columns[*column].name).is_some();
    database.storage.indexes_foreign_keys
        && !database.settings.lexing().mysql_meaning
        && known.table.foreign_keys.iter().any(|key| key.columns.iter().all(is_pinned))
        && !indexes(known, database).iter().any(|index| index.first().is_some_and(is_pinned))
}

/// The columns of each index that a shard of the table has.
fn indexes(KnownTable { table, owner, .. }: &KnownTable, database: &Database) -> Vec<Vec<usize>> {
    let unique = table.unique_keys.iter().map(|key| key.columns.clone());
    let others = table.indexes.iter().map(|index| index.columns.clone());
    // Rows that are stored by their hash are found by it too, and a global index is in the order of its key.
    let is_found_by_key = database.settings.profile.placement.row_hash || table.name != *owner;
    unique.chain(others).chain(is_found_by_key.then(|| table.placement.key().to_vec())).collect()
}
