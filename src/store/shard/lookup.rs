//! Finds the index that answers a scan's predicates.

use super::{RowId, ShardStore};
use crate::base::column::{Batch, Column};
use crate::base::expr::{Expr, ExprKind, Field, Function};
use crate::base::types::Value;

/// The values that `predicate` allows `field` to have, if it lists them.
fn allowed_values<'a>(predicate: &'a Expr, field: &Field) -> Option<Vec<&'a Value>> {
    let is_field = |expr: &Expr| expr.without_widening().as_column() == Some(field);
    if let Some((left, right)) = predicate.as_equality() {
        let other = if is_field(left) { right } else { Some(left).filter(|_| is_field(right))? };
        return Some(vec![other.as_literal()?]);
    }
    match (&predicate.kind, predicate.arguments()) {
        (ExprKind::Call(Function::InList, _), [operand, list @ ..]) if is_field(operand) => {
            list.iter().map(Expr::as_literal).collect()
        }
        (ExprKind::Call(Function::Or, _), terms) => {
            let lists: Option<Vec<_>> = terms.iter().map(|term| allowed_values(term, field)).collect();
            Some(lists?.concat())
        }
        _ => None,
    }
}

impl ShardStore {
    /// The ids, ascending, of some rows that include all that pass `predicates`; `None` if no index helps.
    pub(super) fn look_up(&self, columns: &[(Field, usize)], predicates: &[Expr]) -> Option<Vec<RowId>> {
        let usable = (0..self.keys().len())
            .filter(|&index| self.keys()[index].formula.is_none())
            .filter_map(|index| Some((index, self.probes(index, columns, predicates)?)));
        // Unique keys come first among the indexes, and the first of equals wins.
        let (index, keys) = usable.min_by_key(|(_, keys)| keys.rows)?;
        let mut ids = Vec::new();
        for (row, hash) in self.keys()[index].hashes(&keys).enumerate() {
            ids.extend(hash.into_iter().flat_map(|hash| self.find(index, hash, &keys, row)));
            if ids.len() > self.len() / 8 + keys.rows {
                return None; // A scan is quicker than following so many links.
            }
        }
        ids.sort_unstable();
        ids.dedup();
        Some(ids)
    }

    /// Every key of `index` that the predicates allow, unless there are more of them than rows.
    fn probes(&self, index: usize, columns: &[(Field, usize)], predicates: &[Expr]) -> Option<Batch> {
        let mut lists = Vec::new();
        for position in &self.keys()[index].columns {
            let (field, _) = columns.iter().find(|(_, at)| at == position)?;
            let values = predicates.iter().filter_map(|predicate| allowed_values(predicate, field));
            lists.push((field.ty, values.min_by_key(Vec::len)?));
        }
        let count = lists.iter().try_fold(1_usize, |count, (_, values)| count.checked_mul(values.len()))?;
        if count == 0 || count > self.len() {
            return None;
        }
        let mut period = count;
        let combinations = lists.iter().map(|(ty, values)| {
            period /= values.len();
            Column::from_values(*ty, (0..count).map(|row| values[row / period % values.len()]))
        });
        Some(Batch::new(combinations, count))
    }
}
