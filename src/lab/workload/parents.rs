//! Parents for a new row whose unique key consists of references, as in a table that links two others.
//!
//! No part of such a key can be invented. So one part takes a stored parent that no row has together with the others.

use super::analysis::{Meaning, PlaceholderUse};
use super::dice::Dice;
use super::sampler::{Picks, Sampler};
use super::script::{Filling, ScriptStatement};
use super::value::ScriptValue;
use crate::base::error::Result;
use crate::store::catalog::ColumnRef;

/// How many parents are tried before the key is taken to be full.
const MOST_TRIES: usize = 256;

pub struct FreeParent {
    pub target: ColumnRef,
    pub parent: ColumnRef,
    /// The row of VALUES.
    row: usize,
    /// The key's columns.
    key: Vec<usize>,
}

/// What the present statement has given a column in one row of VALUES.
pub struct InsertedValue {
    pub target: ColumnRef,
    pub row: usize,
    pub value: ScriptValue,
}

impl Sampler {
    /// The column that `target` refers to by a declared foreign key.
    pub(super) fn required_parent(&self, ColumnRef { table, column }: &ColumnRef) -> Option<ColumnRef> {
        table.foreign_keys.iter().find_map(|key| {
            let part = key.columns.iter().position(|own| own == column)?;
            let link = self.database.catalog.link(table, key).ok()?;
            Some(ColumnRef { column: *link.parent_columns.get(part)?, table: link.parent })
        })
    }

    /// Whether `target` is the part of a key that has to keep it unique. That is the last to get its value, so that
    /// the others are known, but never a tenant which the other parents have too.
    pub(super) fn free_parent(
        &self,
        statement: &ScriptStatement,
        target: &ColumnRef,
        row: usize,
    ) -> Option<FreeParent> {
        let (table, parent) = (&target.table, self.required_parent(target)?);
        let parent_of = |column: usize| self.required_parent(&ColumnRef { table: table.clone(), column });
        let is_chosen = |key: &&Vec<usize>| {
            let is_shared = |part: &ColumnRef| {
                let family = self.kinship.of_column(part);
                let mut others = key.iter().filter_map(|&column| parent_of(column));
                others.any(|other| {
                    self.kinship.of_column(&other) != family
                        && self.kinship.of_table(&other.table).contains(&family)
                })
            };
            let parts = statement.fillings.iter().filter_map(|filling| match filling {
                (Filling::Placeholder | Filling::Logged(_), Some(Meaning::Column(part, usage))) => Some(part)
                    .filter(|_| *usage == PlaceholderUse::Inserted(row) && part.table.id == table.id),
                _ => None,
            });
            let parts = parts.filter(|part| key.contains(&part.column) && parent_of(part.column).is_some());
            parts.max_by_key(|part| !is_shared(part)) == Some(target)
        };
        let keys = table.enforced_keys().map(|key| key.indexed_columns());
        let mut keys = keys.filter(|key| {
            self.kinship.new_part(table, key).is_some_and(|column| parent_of(column).is_some())
        });
        Some(FreeParent { target: target.clone(), parent, row, key: keys.find(|key| is_chosen(&key))? })
    }
}

impl Picks<'_> {
    /// Where every parent is taken, this gives one all the same, and the INSERT fails as it really would. It gives
    /// `None` if there is no parent at all, or if none is free and foreign keys are not enforced.
    pub(super) fn free_parent(&mut self, free: &FreeParent, dice: &mut Dice) -> Result<Option<ScriptValue>> {
        if let Some(key) = self.key_of(&free.target).filter(|key| key.used_in.is_some())
            && self.is_free(free, &key.value)?
        {
            return Ok(Some(key.value.clone()));
        }
        let (sampler, parent) = (self.sampler, &free.parent);
        let order = sampler.order(parent)?;
        if order.count() == 0 {
            return Ok(None);
        }
        let (families, own) = (sampler.kinship.of_table(&parent.table), sampler.kinship.of_column(parent));
        let agreed = self.keys.iter().filter(|key| key.new_in.is_none() && Some(key.family) != own);
        let shared: Vec<_> = agreed
            .filter_map(|key| Some((families.iter().position(|at| *at == Some(key.family))?, &key.value)))
            .collect();
        let value_at = |position: usize, column: usize| {
            ScriptValue::of_stored(&order.value(position, column), parent.table.columns[column].ty)
        };
        let mut position = dice.below(order.count() as u128) as usize;
        for _ in 0..MOST_TRIES {
            let agreeing =
                if shared.is_empty() { None } else { sampler.row_with(parent, &order, &shared, dice) };
            position = agreeing.unwrap_or((position + 1) % order.count());
            if self.is_free(free, &value_at(position, parent.column))? {
                break;
            }
        }
        if !sampler.database.settings.enforces_foreign_keys()
            && !self.is_free(free, &value_at(position, parent.column))?
        {
            return Ok(None);
        }
        if free.row == 0 && self.is_first_of_kin(&free.target) {
            for column in (0..families.len()).rev() {
                let kin = ColumnRef { table: parent.table.clone(), column };
                if column == parent.column || self.key_of(&kin).is_none() {
                    self.agree_on(&kin, &value_at(position, column), None);
                }
            }
        }
        Ok(Some(value_at(position, parent.column)))
    }

    /// Whether no stored row and no earlier row of VALUES has `value` together with the key's known parts.
    pub(super) fn is_free(&self, free: &FreeParent, value: &ScriptValue) -> Result<bool> {
        let (target, table) = (&free.target, &free.target.table);
        let in_row = |row: usize| {
            let given = self.inserted.iter().filter(move |given| given.row == row);
            let parts = given.filter(|given| given.target.table.id == table.id);
            parts.map(|given| (given.target.column, &given.value))
        };
        let mut key: Vec<_> = in_row(free.row).filter(|(column, _)| free.key.contains(column)).collect();
        key.push((target.column, value));
        let is_repeated = (0..free.row).any(|row| key.iter().all(|part| in_row(row).any(|own| own == *part)));
        Ok(!is_repeated && !self.sampler.holds_all(target, &key)?)
    }
}
