//! Aggregates over frames. A frame that only grows carries its total on; any other asks a segment tree.

use super::Sorted;
use super::running_sums::RunningSums;
use crate::base::column::{Batch, Column, Data};
use crate::base::error::Result;
use crate::base::expr::{AggregateCall, AggregateFunction, FrameBound, WindowCall, evaluate, select_rows};
use crate::base::types::{DataType, Value, input, numeric};
use crate::run::executor::accumulator::accumulator;
use std::ops::Range;

impl Sorted<'_> {
    pub(super) async fn aggregate(&self, function: AggregateFunction, call: &WindowCall) -> Result<Column> {
        // Only the rows that pass FILTER are evaluated, and frames are mapped onto them.
        let passing = select_rows(call.filter.as_slice(), self.fields, &self.rows, self.context)?;
        let inputs = self.rows.filter(&passing);
        let columns =
            call.arguments.iter().map(|argument| evaluate(argument, self.fields, &inputs, self.context));
        let arguments = Batch { columns: columns.collect::<Result<_>>()?, rows: inputs.rows };
        let position = |row: usize| match call.filter {
            Some(_) => passing.partition_point(|&passed| (passed as usize) < row),
            None => row,
        };

        let (frames, mut results) = (self.frames(&call.frame)?, Column::empty(call.ty));
        let frame_of = |row: usize| {
            let frame = frames.of(row);
            position(frame.start)..position(frame.end)
        };
        if let Some(sums) = RunningSums::of(function, &arguments) {
            return Ok(sums.over((0..self.rows.rows).map(frame_of), call.ty));
        }
        let mut totals =
            Totals { function, ty: call.ty, arguments, tree: Vec::new(), frame: 0..0, total: Value::Null };
        let joins = matches!(function, AggregateFunction::StringAgg | AggregateFunction::ArrayAgg);
        let mut memory = self.context.runtime.reservation();
        if call.frame.start != FrameBound::Unbounded && !joins {
            memory.grow(
                inputs.rows.saturating_mul(2 * size_of::<Value>()).saturating_add(totals.arguments.bytes()),
            )?;
            totals.plant_tree()?;
        }
        // Rows with one frame share its result, which may be long.
        let mut sources = Vec::with_capacity(self.rows.rows);
        for row in 0..self.rows.rows {
            let frame = frame_of(row);
            if row == 0 || frame != totals.frame {
                if !joins {
                    totals.move_to(frame)?;
                } else if frame != totals.frame {
                    self.context.runtime.checkpoint(frame.len()).await?;
                    totals.recompute(frame)?;
                }
                results.push(&totals.total);
                if let Data::Text(texts) = &results.data {
                    self.context.ensure_text_fits(texts.text_bytes())?;
                }
            }
            sources.push(results.len() as u32 - 1);
            self.pause_after(row).await?;
        }
        self.pick(&results, &sources)
    }
}

struct Totals {
    function: AggregateFunction,
    ty: DataType,
    arguments: Batch,
    /// Node `i` totals nodes `2i` and `2i + 1`. The rows are the nodes after these.
    tree: Vec<Value>,
    frame: Range<usize>,
    /// Of `frame`; NULL if nothing in it counts.
    total: Value,
}

impl Totals {
    fn plant_tree(&mut self) -> Result<()> {
        self.tree = vec![Value::Null; self.arguments.rows];
        for node in (1..self.tree.len()).rev() {
            self.tree[node] = self.combine(self.node(2 * node), self.node(2 * node + 1))?;
        }
        Ok(())
    }

    fn node(&self, node: usize) -> Value {
        self.tree.get(node).cloned().unwrap_or_else(|| self.leaf(node - self.tree.len()))
    }

    fn leaf(&self, row: usize) -> Value {
        self.arguments.columns[0].value(row)
    }

    fn move_to(&mut self, frame: Range<usize>) -> Result<()> {
        let grows = frame.start == self.frame.start && frame.end >= self.frame.end;
        let (kept, added) = if grows {
            (std::mem::replace(&mut self.total, Value::Null), self.frame.end..frame.end)
        } else {
            (Value::Null, frame.clone())
        };
        (self.total, self.frame) = (self.add_rows(kept, added)?, frame);
        Ok(())
    }

    fn add_rows(&self, mut total: Value, mut rows: Range<usize>) -> Result<Value> {
        if self.tree.is_empty() {
            return rows.try_fold(total, |total, row| self.combine(total, self.leaf(row)));
        }
        let (mut low, mut high) = (rows.start + self.tree.len(), rows.end + self.tree.len());
        while low < high {
            for node in
                [(low % 2 == 1).then_some(low), (high % 2 == 1).then(|| high - 1)].into_iter().flatten()
            {
                total = self.combine(total, self.node(node))?;
            }
            (low, high) = (low.div_ceil(2), high / 2);
        }
        Ok(total)
    }

    fn combine(&self, left: Value, right: Value) -> Result<Value> {
        use AggregateFunction::{Max, Min};
        Ok(match (self.function, left, right) {
            (_, Value::Null, other) | (_, other, Value::Null) => other,
            (Min, left, right) => std::cmp::min_by(left, right, |left, right| left.compare(right, self.ty)),
            (Max, left, right) => std::cmp::max_by(left, right, |left, right| left.compare(right, self.ty)),
            (_, Value::Int(left), Value::Int(right)) if let Some(sum) = left.checked_add(right) => {
                Value::Int(sum)
            }
            (_, Value::Int(left), right) if self.ty != DataType::BigInt => {
                self.combine(right, Value::Decimal(left.into()))?
            }
            (_, Value::Decimal(left), Value::Int(right)) => {
                Value::Decimal(numeric::add(&left, &right.into())?)
            }
            (_, Value::Decimal(left), Value::Decimal(right)) => Value::Decimal(numeric::add(&left, &right)?),
            (_, Value::Float(left), Value::Float(right)) => Value::Float(input::fit_float(
                left + right,
                self.ty,
                left.is_infinite() || right.is_infinite(),
                true,
            )?),
            (_, Value::Interval(left), Value::Interval(right)) if let Some(sum) = left.plus(right) => {
                Value::Interval(sum)
            }
            _ => return Err(input::out_of_range(self.ty)),
        })
    }

    /// For the aggregates whose result is as long as their frame, so that starting afresh costs no more.
    fn recompute(&mut self, frame: Range<usize>) -> Result<()> {
        let rows = self.arguments.take(&(frame.start as u32..frame.end as u32).collect::<Vec<_>>());
        let mut joined = accumulator(&AggregateCall::new(self.function, Vec::new(), self.ty))?;
        joined.update(&vec![0; rows.rows], 1, &rows.columns)?;
        (self.total, self.frame) = (joined.finish(1)?.value(0), frame);
        Ok(())
    }
}
