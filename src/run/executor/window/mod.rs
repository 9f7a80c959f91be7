//! Window functions over all the rows of one task.

mod aggregates;
mod frames;
mod running_sums;

use super::keys::equal_keys;
use crate::base::column::selection::marked_rows;
use crate::base::column::{BATCH_ROWS, Batch, Column, Data, NO_ROW, SortOrder, sorted_rows};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::expr::{EvalContext, Expr, Field, SortKey, WindowCall, WindowFunction, evaluate};
use crate::base::types::{DataType, Value};
use crate::planner::logical::Window;
use std::ops::Range;
use std::sync::Arc;

/// What a row takes besides its columns: its place in the order, among its peers and in a frame.
const BOOKKEEPING_BYTES: usize = 32;

/// Sorts `rows`, whose columns are `fields`, and adds a column for each call.
pub async fn apply_window(
    window: &Window,
    fields: &[Field],
    rows: Batch,
    context: &EvalContext,
) -> Result<Batch> {
    let mut memory = context.runtime.reservation();
    memory.grow(rows.bytes().saturating_add(rows.rows.saturating_mul(BOOKKEEPING_BYTES)))?;
    let partition_keys = window.partition_by.iter().map(|expr| (expr, SortOrder::default()));
    let keys = partition_keys.chain(window.order_by.iter().map(|key| (&key.expr, key.order)));
    let keys = keys
        .map(|(expr, order)| Ok((evaluate(expr, fields, &rows, context)?, order)))
        .collect::<Result<Vec<_>>>()?;
    let order = sorted_rows(&keys, rows.rows, rows.rows);
    context.runtime.checkpoint(rows.rows).await?;

    let (partition_keys, order_keys) = keys.split_at(window.partition_by.len());
    let partitions = Runs::new(&order, partition_keys, None);
    let peers = Runs::new(&order, order_keys, Some(&partitions));
    let sorted =
        Sorted { rows: rows.take(&order), fields, order_by: &window.order_by, partitions, peers, context };
    let mut output = sorted.rows.clone();
    for (_, call) in &window.calls {
        let column = sorted.compute(call).await?;
        memory.grow(column.bytes())?;
        output.columns.push(Arc::new(column));
        context.runtime.checkpoint(output.rows).await?;
    }
    Ok(output)
}

/// The sorted rows, cut into runs that agree on some keys.
struct Runs {
    /// Each run's first row, and then the number of rows.
    starts: Vec<u32>,
    /// The run of each row.
    numbers: Vec<u32>,
}

impl Runs {
    fn new(order: &[u32], keys: &[(Arc<Column>, SortOrder)], within: Option<&Self>) -> Self {
        let keys: Vec<_> = keys.iter().map(|(key, _)| key.clone()).collect();
        // Whether each row but the first goes on with the run of the row before it.
        let mut goes_on = equal_keys(&keys, order.get(1..).unwrap_or_default(), &keys, order);
        for &start in within.iter().flat_map(|outer| &outer.starts) {
            if let Some(goes_on) = goes_on.get_mut((start as usize).wrapping_sub(1)) {
                *goes_on = false;
            }
        }
        let is_start: Vec<_> =
            order.first().map(|_| true).into_iter().chain(goes_on.iter().map(|goes_on| !goes_on)).collect();
        let (mut starts, mut count) = (marked_rows(&is_start), 0);
        let number = |&is_start: &bool| {
            count += u32::from(is_start);
            count - 1
        };
        let numbers = is_start.iter().map(number).collect();
        starts.push(order.len() as u32);
        Self { starts, numbers }
    }

    fn number(&self, row: usize) -> usize {
        self.numbers[row] as usize
    }

    fn around(&self, row: usize) -> Range<usize> {
        self.starts[self.number(row)] as usize..self.starts[self.number(row) + 1] as usize
    }
}

struct Sorted<'a> {
    rows: Batch,
    fields: &'a [Field],
    order_by: &'a [SortKey],
    partitions: Runs,
    /// The rows of a partition that tie in the window's order.
    peers: Runs,
    context: &'a EvalContext,
}

impl Sorted<'_> {
    fn evaluate(&self, expr: &Expr) -> Result<Arc<Column>> {
        evaluate(expr, self.fields, &self.rows, self.context)
    }

    async fn compute(&self, call: &WindowCall) -> Result<Column> {
        if let WindowFunction::Aggregate(function) = call.function {
            return self.aggregate(function, call).await;
        }
        let arguments =
            call.arguments.iter().map(|argument| self.evaluate(argument)).collect::<Result<Vec<_>>>()?;
        let rows =
            || (0..self.rows.rows).map(|row| (row, self.partitions.around(row), self.peers.around(row)));
        let integers =
            |values: Vec<usize>| Data::I64(values.into_iter().map(|value| value as i64 + 1).collect());
        let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
        let data = match (call.function, arguments.as_slice()) {
            (WindowFunction::RowNumber, _) => integers(rows().map(|(row, all, _)| row - all.start).collect()),
            (WindowFunction::Rank, _) => {
                integers(rows().map(|(_, all, peers)| peers.start - all.start).collect())
            }
            (WindowFunction::DenseRank, _) => integers(
                rows().map(|(row, all, _)| self.peers.number(row) - self.peers.number(all.start)).collect(),
            ),
            (WindowFunction::PercentRank, _) => Data::F64(
                rows().map(|(_, all, peers)| share(peers.start - all.start, all.len() - 1)).collect(),
            ),
            (WindowFunction::CumeDist, _) => {
                Data::F64(rows().map(|(_, all, peers)| share(peers.end - all.start, all.len())).collect())
            }
            (WindowFunction::Ntile, [buckets]) => return self.tiles(buckets),
            (WindowFunction::Lag, [values, offsets, defaults]) => {
                return self.shifted(values, offsets, defaults, -1);
            }
            (WindowFunction::Lead, [values, offsets, defaults]) => {
                return self.shifted(values, offsets, defaults, 1);
            }
            _ => return self.framed_values(call, &arguments).await,
        };
        Ok(Column::new(call.ty, data))
    }

    fn tiles(&self, buckets: &Column) -> Result<Column> {
        let mut tiles = Column::empty(DataType::Int);
        for row in 0..self.rows.rows {
            let partition = self.partitions.around(row);
            let (place, rows) = ((row - partition.start) as i64, partition.len() as i64);
            tiles.push(
                &positive(buckets, partition.start, "ntile", ErrorKind::InvalidArgumentForNtileFunction)?
                    .map_or(Value::Null, |buckets| {
                        // The first buckets take one row more each, until the remainder is used up.
                        let (size, larger) = (rows / buckets, rows % buckets);
                        Value::Int(
                            1 + if place < larger * (size + 1) {
                                place / (size + 1)
                            } else {
                                (place - larger) / size
                            },
                        )
                    }),
            );
        }
        Ok(tiles)
    }

    fn shifted(
        &self,
        values: &Column,
        offsets: &Column,
        defaults: &Column,
        direction: i64,
    ) -> Result<Column> {
        let mut both = values.clone();
        both.append(defaults);
        let source = |row: usize| {
            let Value::Int(offset) = offsets.value(row) else { return NO_ROW };
            let target = usize::try_from(offset.saturating_mul(direction).saturating_add(row as i64)).ok();
            target.filter(|target| self.partitions.around(row).contains(target)).unwrap_or(values.len() + row)
                as u32
        };
        self.pick(&both, &(0..values.len()).map(source).collect::<Vec<_>>())
    }

    /// `first_value`, `last_value` and `nth_value`.
    async fn framed_values(&self, call: &WindowCall, arguments: &[Arc<Column>]) -> Result<Column> {
        let (frames, mut sources) = (self.frames(&call.frame)?, Vec::with_capacity(self.rows.rows));
        for row in 0..self.rows.rows {
            let mut frame = frames.of(row);
            let source = match arguments.get(1) {
                Some(places) => {
                    positive(places, row, "nth_value", ErrorKind::InvalidArgumentForNthValueFunction)?
                        .and_then(|place| frame.nth((place - 1).try_into().ok()?))
                }
                None if call.function == WindowFunction::FirstValue => frame.next(),
                None => frame.next_back(),
            };
            sources.push(source.map_or(NO_ROW, |source| source as u32));
            self.pause_after(row).await?;
        }
        self.pick(&arguments[0], &sources)
    }

    /// One text may be picked for every row, so its copies are measured first. A long one is not copied.
    fn pick(&self, values: &Column, sources: &[u32]) -> Result<Column> {
        if let Data::Text(texts) = &values.data {
            let copied = sources.iter().filter(|&&row| row != NO_ROW && texts.shared(row as usize).is_none());
            let lengths = copied.map(|&row| texts.get(row as usize).len() as u64);
            self.context.ensure_text_fits(lengths.sum())?;
        }
        Ok(values.take_or_null(sources))
    }

    async fn pause_after(&self, row: usize) -> Result<()> {
        if (row + 1).is_multiple_of(BATCH_ROWS) {
            self.context.runtime.checkpoint(BATCH_ROWS).await
        } else {
            Ok(())
        }
    }
}

fn positive(counts: &Column, row: usize, function: &str, fault: ErrorKind) -> Result<Option<i64>> {
    match counts.value(row) {
        Value::Int(count @ 1..) => Ok(Some(count)),
        Value::Null => Ok(None),
        _ => Err(Error::new(fault, format!("argument of {function} must be greater than zero"))),
    }
}
