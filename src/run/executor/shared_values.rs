//! A shortcut for a nested loop whose rows can only match if they share a value, as under `a.id = ANY (b.ids)`,
//! `a.tags && b.tags` or `a.x = b.x OR a.y = b.y`.
//!
//! Each row has a set of hashes, and only the pairs whose sets meet are put to the join's condition.

use super::join_table::Pairs;
use crate::base::column::{BATCH_ROWS, Batch, Column, hash_rows, mix};
use crate::base::error::Result;
use crate::base::expr::{EvalContext, Expr, ExprKind, Field, Function, evaluate};
use crate::base::runtime::Reservation;
use crate::base::types::{DataType, Value, array};
use std::sync::Arc;

/// A hash is kept by its row and in the sorted list.
const BYTES_PER_HASH: usize = 24;

/// One side of an alternative.
#[derive(Clone)]
struct SharedOperand {
    expr: Expr,
    /// Whether its elements count, and not its value.
    is_list: bool,
}

/// For each alternative of the condition, what the probe row and the build row have to share a value of.
type Alternatives = Vec<[SharedOperand; 2]>;

pub struct SharedValues {
    probe_operands: Vec<SharedOperand>,
    /// The hashes of each build row, ascending.
    by_row: Vec<Vec<u64>>,
    /// Each of them with its row, ascending.
    sorted: Vec<(u64, u32)>,
    _memory: Reservation,
}

/// One batch's progress through the build rows that it may match.
pub struct SharingCursor {
    by_row: Vec<Vec<u64>>,
    /// A probe row, and the next place in `sorted` for one of its hashes.
    places: Vec<(u32, usize)>,
}

impl SharedValues {
    /// `None` if the condition has no such term, or if one of its operands fails on a row which the rest of the
    /// condition may rule out.
    pub fn new(
        condition: &[Expr],
        sides: [&[Field]; 2],
        build: &Batch,
        context: &EvalContext,
    ) -> Option<Self> {
        let alternatives = condition.iter().find_map(|term| alternatives(term, sides))?;
        let (probe_operands, operands): (Vec<_>, Vec<_>) = alternatives.into_iter().map(Into::into).unzip();
        let mut memory = context.runtime.reservation();
        let by_row = hashes(&operands, (sides[1], build), context, &mut memory).ok()?;
        let listed = (0..).zip(&by_row).flat_map(|(row, hashes)| hashes.iter().map(move |&hash| (hash, row)));
        let mut sorted: Vec<_> = listed.collect();
        sorted.sort_unstable();
        Some(Self { probe_operands, by_row, sorted, _memory: memory })
    }

    /// `None` if an operand fails on one of the `rows`.
    pub fn search(&self, fields: &[Field], rows: &Batch, context: &EvalContext) -> Option<SharingCursor> {
        let by_row =
            hashes(&self.probe_operands, (fields, rows), context, &mut context.runtime.reservation()).ok()?;
        let mut places = Vec::new();
        for (row, hashes) in (0..).zip(&by_row) {
            for &hash in hashes {
                let place = self.sorted.partition_point(|&(other, _)| other < hash);
                places.extend(self.has_at(place, hash).then_some((row, place)));
            }
        }
        Some(SharingCursor { by_row, places })
    }

    /// About a batch of the next pairs. One that shares several hashes comes only for the least of them.
    pub fn advance(&self, SharingCursor { by_row, places }: &mut SharingCursor) -> Pairs {
        let (mut pairs, mut steps) = (Pairs::default(), 0);
        while !places.is_empty() && steps < BATCH_ROWS {
            steps += places.len();
            places.retain_mut(|(row, place)| {
                let (hash, other) = self.sorted[*place];
                let mut lists = [&by_row[*row as usize], &self.by_row[other as usize]];
                lists.sort_by_key(|list| list.len());
                let [shorter, longer] = lists;
                if shorter.iter().find(|own| longer.binary_search(own).is_ok()) == Some(&hash) {
                    pairs.probe.push(*row);
                    pairs.build.push(other);
                }
                *place += 1;
                self.has_at(*place, hash)
            });
        }
        pairs
    }

    fn has_at(&self, place: usize, hash: u64) -> bool {
        self.sorted.get(place).is_some_and(|&(other, _)| other == hash)
    }
}

impl SharingCursor {
    pub fn is_done(&self) -> bool {
        self.places.is_empty()
    }

    /// Stops looking for the rows that have found a match.
    pub fn drop_matched(&mut self, matched: &[bool]) {
        self.places.retain(|&(row, _)| !matched[row as usize]);
    }
}

/// The ways for `term` to be true, if each of them needs a shared value.
fn alternatives(term: &Expr, sides: [&[Field]; 2]) -> Option<Alternatives> {
    let ExprKind::Call(function, arguments) = &term.kind else { return None };
    let value = |expr: &Expr| SharedOperand { expr: expr.clone(), is_list: false };
    let list = |expr: &Expr| SharedOperand { expr: expr.clone(), is_list: true };
    let is_array = |expr: &Expr| matches!(expr.ty, DataType::Array(_));
    let is_listed = |expr: &Expr| matches!(&expr.kind, ExprKind::Call(Function::Builtin(called), items) if called.name == "array" && !items.is_empty());
    let pairs = match (function, arguments.as_slice()) {
        (Function::And, terms) => return terms.iter().find_map(|term| alternatives(term, sides)),
        (Function::Or, terms) => {
            return Some(
                terms.iter().map(|term| alternatives(term, sides)).collect::<Option<Vec<_>>>()?.concat(),
            );
        }
        _ if let Some((left, right)) = term.as_equality() => vec![[value(left), value(right)]],
        (Function::InList, [sought, items @ ..]) => {
            items.iter().map(|item| [value(sought), value(item)]).collect()
        }
        (Function::Builtin(called), [sought, symbol, array])
            if called.name == "any"
                && matches!(symbol.as_literal(), Some(Value::Text(text)) if text == "=") =>
        {
            vec![[value(sought), list(array)]]
        }
        // Every array contains an empty one, with which it shares nothing.
        (Function::Builtin(called), [left, right])
            if is_array(left)
                && (called.name == "&&"
                    || called.name == "@>" && is_listed(right)
                    || called.name == "<@" && is_listed(left)) =>
        {
            vec![[list(left), list(right)]]
        }
        _ => return None,
    };
    let oriented = |mut pair: [SharedOperand; 2]| {
        if !pair[0].expr.reads_only(sides[0]) {
            pair.reverse();
        }
        let is_apart = pair.iter().zip(sides).all(|(operand, side)| operand.expr.reads_only(side));
        (is_apart && pair[0].value_type() == pair[1].value_type()).then_some(pair)
    };
    pairs.into_iter().map(oriented).collect()
}

impl SharedOperand {
    /// The type that its values are hashed as.
    fn value_type(&self) -> DataType {
        if self.is_list { self.expr.ty.element() } else { self.expr.ty }.unconstrained()
    }
}

/// For each row, the distinct hashes of its values that are not NULL. Each operand has hashes of its own.
fn hashes(
    operands: &[SharedOperand],
    (fields, rows): (&[Field], &Batch),
    context: &EvalContext,
    memory: &mut Reservation,
) -> Result<Vec<Vec<u64>>> {
    memory.grow(rows.rows.saturating_mul(size_of::<Vec<u64>>()))?;
    let mut by_row = vec![Vec::new(); rows.rows];
    for (number, operand) in (0_u64..).zip(operands) {
        let (column, ty) = (evaluate(&operand.expr, fields, rows, context)?, operand.value_type());
        for (row, hashes) in by_row.iter_mut().enumerate() {
            let mut values = match column.value(row) {
                Value::Text(text) if operand.is_list => array::parse(&text, ty)?,
                value => vec![value],
            };
            values.retain(|value| !value.is_null());
            memory.grow(values.len() * BYTES_PER_HASH)?;
            context.runtime.check_without_pausing()?;
            let own = hash_rows(&[Arc::new(Column::from_values(ty, &values))], values.len());
            hashes.extend(own.into_iter().map(|hash| mix(number, hash)));
        }
    }
    for hashes in &mut by_row {
        hashes.sort_unstable();
        hashes.dedup();
    }
    Ok(by_row)
}
