//! Every kind of join: one input fills a hash table, and the other streams past it.

use super::join_table::{JoinTable, Pairs, ProbeCursor};
use super::shared_values::SharedValues;
use super::task::{BatchSource, CountedRows, RunningTask, Selection, positions};
use crate::base::column::selection::{first_rows, marked_rows};
use crate::base::column::{BATCH_ROWS, Batch, Column, Data};
use crate::base::error::{Error, Result};
use crate::base::expr::{Expr, Field, select_rows};
use crate::base::types::{DataType, Value};
use crate::planner::logical::JoinKind;
use crate::planner::physical::{Join, JoinKey, PhysicalNode};
use async_trait::async_trait;
use std::rc::Rc;

/// A word of a key's bitmap costs about half of what it saves on a row.
const BITMAP_WORDS_PER_ROW: f64 = 2.0;
const MAX_BITMAP_WORDS: f64 = 262_144.0;
/// Fewer build rows are compared with a probe row sooner than it is hashed.
const LEAST_ROWS_TO_SHARE: usize = 8;

pub struct HashJoin<'a> {
    task: &'a RunningTask<'a>,
    node: &'a PhysicalNode,
    join: &'a Join,
    partition: usize,
    table: Option<Rc<JoinTable>>,
    /// Absent once it has ended.
    probe: Option<CountedRows<'a>>,
    current: Option<(Selection, ProbeCursor)>,
    probe_side: Matches,
    build_side: Matches,
    /// The build rows that [`Matches::leftovers`] has looked at.
    build_rows_done: usize,
    outputs: JoinLayout,
    residual_inputs: JoinLayout,
}

/// What one input yields besides pairs, and what it needs to remember for that.
struct Matches {
    leftovers: Leftovers,
    matched: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq)]
enum Leftovers {
    None,
    Matched,
    Unmatched,
    All,
}

/// Where each of some fields comes from.
struct JoinLayout {
    fields: Vec<Field>,
    origins: Vec<Origin>,
}

#[derive(Clone, Copy)]
enum Origin {
    Probe(usize),
    Build(usize),
    Mark,
}

/// Some rows of a batch; `None` stands for the NULLs with which an outer join extends an unmatched row.
type Picked<'b> = Option<(&'b Batch, &'b [u32])>;

impl<'a> HashJoin<'a> {
    pub fn new(
        task: &'a RunningTask<'a>,
        node: &'a PhysicalNode,
        join: &'a Join,
        partition: usize,
    ) -> Result<Self> {
        let (left, right) = match join.kind {
            JoinKind::Inner => (Leftovers::None, Leftovers::None),
            JoinKind::Left | JoinKind::Single | JoinKind::Anti => (Leftovers::Unmatched, Leftovers::None),
            JoinKind::Full => (Leftovers::Unmatched, Leftovers::Unmatched),
            JoinKind::Semi => (Leftovers::Matched, Leftovers::None),
            JoinKind::Mark(_) => (Leftovers::All, Leftovers::None),
        };
        let (probe_leftovers, build_leftovers) = if join.build_left { (right, left) } else { (left, right) };
        let (probe, build) = sides(node, join);
        let layout = |fields| JoinLayout::new(fields, &probe.fields, &build.fields, &join.kind);
        let mut residual_fields: Vec<_> = join.residual.iter().flat_map(Expr::columns).cloned().collect();
        residual_fields.sort_by_key(|field| field.id);
        residual_fields.dedup();
        Ok(Self {
            task,
            node,
            join,
            partition,
            table: None,
            probe: Some(task.open(probe, partition)?),
            current: None,
            probe_side: Matches { leftovers: probe_leftovers, matched: Vec::new() },
            build_side: Matches { leftovers: build_leftovers, matched: Vec::new() },
            build_rows_done: 0,
            outputs: layout(node.fields.clone())?,
            residual_inputs: layout(residual_fields)?,
        })
    }

    fn key_exprs(&self, of_build: bool) -> impl Iterator<Item = &'a Expr> + use<'a> {
        let of_left = of_build == self.join.build_left;
        self.join.keys.iter().map(move |JoinKey { left, right, .. }| if of_left { left } else { right })
    }

    async fn table(&mut self) -> Result<Rc<JoinTable>> {
        if let Some(table) = &self.table {
            return Ok(table.clone());
        }
        let (probe, build) = sides(self.node, self.join);
        let table = match self.task.run.shared_table(self.task, build) {
            Some(table) => table,
            None => {
                let mut input = self.task.open(build, self.partition)?;
                let mut memory = self.task.context().runtime.reservation();
                let rows = input.concatenated(&mut memory).await?;
                self.task.count_processed(rows.rows);
                let keys = input.evaluate(self.key_exprs(true), &rows)?;
                let most_words = self.most_bitmap_words(rows.rows);
                let mut table = JoinTable::new(rows, keys, &self.join.keys, most_words, memory)?;
                // As with a bitmap, pairs come in another order.
                let context = self.task.context();
                if self.join.keys.is_empty()
                    && table.rows.rows >= LEAST_ROWS_TO_SHARE
                    && !context.keeps_first_release
                {
                    let sides = [&*probe.fields, &*build.fields];
                    table.shared_values = SharedValues::new(&self.join.residual, sides, &table.rows, context);
                }
                let table = Rc::new(table);
                self.task.run.share_table(self.task, build, &table);
                table
            }
        };
        self.build_side.reset(table.rows.rows);
        Ok(self.table.insert(table).clone())
    }

    fn most_bitmap_words(&self, build_rows: usize) -> usize {
        // Pairs come in another order with a bitmap, and in a stored workspace a sequence may have numbered them.
        if self.task.run.database.settings.keeps_first_release() {
            return 0;
        }
        let (probe, build) = sides(self.node, self.join);
        let tasks = if build.distribution.is_everywhere() { 1 } else { probe.distribution.partition_count() };
        (BITMAP_WORDS_PER_ROW * (build_rows as f64 + probe.rows / tasks as f64)).min(MAX_BITMAP_WORDS)
            as usize
    }

    /// The plan has a nested loop, so the time model is told of every pair.
    fn search_shared_values(
        &self,
        table: &JoinTable,
        Selection { batch, rows }: &Selection,
    ) -> Option<ProbeCursor> {
        let values = table.shared_values.as_ref()?;
        let rows = rows.as_ref().map_or_else(|| batch.clone(), |rows| batch.take(rows));
        let cursor = values.search(&sides(self.node, self.join).0.fields, &rows, self.task.context())?;
        self.task.count_processed(rows.rows.saturating_mul(table.rows.rows));
        Some(ProbeCursor::by_shared_values(cursor))
    }

    /// The next pairs of `batch` that meet the whole condition, as output if this join yields pairs.
    fn match_rows(
        &mut self,
        table: &JoinTable,
        batch: &Selection,
        search: &mut ProbeCursor,
    ) -> Result<Batch> {
        let mut pairs = table.advance(search);
        if !search.skips_pairs() {
            self.task.count_processed(pairs.probe.len());
        }
        let assemble = |layout: &JoinLayout, Pairs { probe, build }: &Pairs| {
            layout.assemble(Some((&batch.batch, &batch.rows_at(probe))), Some((&table.rows, build)), &[])
        };
        if !self.join.residual.is_empty() {
            let (candidates, fields) =
                (assemble(&self.residual_inputs, &pairs), &self.residual_inputs.fields);
            pairs.keep(&select_rows(&self.join.residual, fields, &candidates, self.task.context())?);
        }
        let repeated = self.probe_side.mark(&pairs.probe) | self.build_side.mark(&pairs.build);
        match self.join.kind {
            JoinKind::Single if repeated => Err(Error::cardinality_violation(
                "more than one row returned by a subquery used as an expression",
            )),
            JoinKind::Semi | JoinKind::Anti | JoinKind::Mark(_) => {
                if !self.join.build_left {
                    search.drop_matched(&self.probe_side.matched);
                }
                Ok(Batch::default())
            }
            _ => Ok(assemble(&self.outputs, &pairs)),
        }
    }
}

#[async_trait(?Send)]
impl BatchSource for HashJoin<'_> {
    async fn next(&mut self) -> Result<Option<Batch>> {
        let table = self.table().await?;
        if let Some((batch, mut search)) = self.current.take() {
            if search.is_done() {
                let (rows, matched) = (self.probe_side.leftovers(0, batch.len()), &self.probe_side.matched);
                return Ok(Some(self.outputs.assemble(
                    Some((&batch.batch, &batch.rows_at(&rows))),
                    None,
                    matched,
                )));
            }
            self.task.context().runtime.checkpoint(batch.len()).await?;
            let output = self.match_rows(&table, &batch, &mut search)?;
            if !search.is_done() || self.probe_side.leftovers != Leftovers::None {
                self.current = Some((batch, search));
            }
            return Ok(Some(output));
        }
        let key_exprs = self.key_exprs(false);
        if let Some(probe) = &mut self.probe {
            match probe.next_selection().await? {
                Some(batch) => {
                    self.task.count_processed(batch.len());
                    let keys = probe.evaluate_selection(key_exprs, &batch)?;
                    let search = self
                        .search_shared_values(&table, &batch)
                        .unwrap_or_else(|| table.search(keys, &self.join.keys, batch.len()));
                    self.probe_side.reset(batch.len());
                    self.current = Some((batch, search));
                }
                None => self.probe = None,
            }
            return Ok(Some(Batch::default()));
        }
        let start = self.build_rows_done;
        self.build_rows_done = self.build_side.matched.len().min(start + BATCH_ROWS);
        let rows = self.build_side.leftovers(start, self.build_rows_done);
        let matched = &self.build_side.matched[start..self.build_rows_done];
        Ok((!matched.is_empty()).then(|| self.outputs.assemble(None, Some((&table.rows, &rows)), matched)))
    }
}

/// The probe input and the build input.
fn sides<'a>(node: &'a PhysicalNode, join: &Join) -> (&'a PhysicalNode, &'a PhysicalNode) {
    let build = usize::from(!join.build_left);
    (&node.inputs[1 - build], &node.inputs[build])
}

impl Matches {
    fn reset(&mut self, rows: usize) {
        if self.leftovers != Leftovers::None {
            self.matched = vec![false; rows];
        }
    }

    /// Notes matches, and tells whether some row now has more than one.
    fn mark(&mut self, rows: &[u32]) -> bool {
        self.leftovers != Leftovers::None
            && rows
                .iter()
                .fold(false, |seen, &row| seen | std::mem::replace(&mut self.matched[row as usize], true))
    }

    fn leftovers(&self, start: usize, end: usize) -> Vec<u32> {
        let mut rows = match self.leftovers {
            Leftovers::None => Vec::new(),
            Leftovers::All => first_rows(end - start),
            Leftovers::Matched => marked_rows(&self.matched[start..end]),
            Leftovers::Unmatched => {
                marked_rows(&Vec::from_iter(self.matched[start..end].iter().map(|matched| !matched)))
            }
        };
        rows.iter_mut().for_each(|row| *row += start as u32);
        rows
    }
}

impl JoinLayout {
    fn new(fields: Vec<Field>, probe: &[Field], build: &[Field], kind: &JoinKind) -> Result<Self> {
        let origin = |field: &Field| match probe.iter().position(|other| other == field) {
            Some(position) => Ok(Origin::Probe(position)),
            None if matches!(kind, JoinKind::Mark(mark) if mark == field) => Ok(Origin::Mark),
            None => Ok(Origin::Build(positions(std::slice::from_ref(field), build)?[0])),
        };
        Ok(Self { origins: fields.iter().map(origin).collect::<Result<_>>()?, fields })
    }

    /// A mark join yields all its rows, and `matched` has a flag for each of them.
    fn assemble(&self, probe: Picked, build: Picked, matched: &[bool]) -> Batch {
        let Some((_, rows)) = probe.or(build).filter(|(_, rows)| !rows.is_empty()) else {
            return Batch::empty(self.fields.iter().map(|field| field.ty));
        };
        let column = |(field, origin): (&Field, &Origin)| match (*origin, probe, build) {
            (Origin::Probe(at), Some((batch, rows)), _) | (Origin::Build(at), _, Some((batch, rows))) => {
                batch.columns[at].take(rows)
            }
            (Origin::Mark, ..) => Column::new(DataType::Boolean, Data::Bool(matched.to_vec())),
            _ => Column::repeat(field.ty, &Value::Null, rows.len()),
        };
        Batch::new(self.fields.iter().zip(&self.origins).map(column), rows.len())
    }
}
