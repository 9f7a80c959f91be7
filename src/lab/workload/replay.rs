//! Gives a logged statement its own literals again.
//!
//! A draw repeats one execution from the log. A literal gives way to a value from the data in three cases: it would
//! write a key that is there already, it would refer to a parent that is not, or the log has run out.

use super::analysis::{Intent, Meaning, PlaceholderUse, TableUse};
use super::dice::Dice;
use super::sampler::{Picks, Recipe, Sampler};
use super::script::{Filling, ScriptStatement};
use super::value::ScriptValue;
use crate::base::error::Result;
use crate::store::catalog::ColumnRef;
use std::collections::HashMap;

/// One literal in each execution, and whether no other execution had that value.
#[derive(Clone)]
pub struct LoggedValues(Vec<(ScriptValue, bool)>);

/// What a logged key became in one draw.
pub struct ReplayedKey {
    /// Its family and its fingerprint.
    logged: (usize, u64),
    chosen: ScriptValue,
    /// Whether a row may take it, because it was found to be free or its row was deleted.
    is_vacant: bool,
}

impl LoggedValues {
    pub fn new(literals: &[String]) -> Self {
        let mut counts = HashMap::<&str, usize>::new();
        literals.iter().for_each(|literal| *counts.entry(literal).or_default() += 1);
        let is_rare = |literal: &str| literals.len() > 1 && counts.get(literal) == Some(&1);
        Self(literals.iter().map(|literal| (value_of(literal), is_rare(literal))).collect())
    }

    pub fn executions(&self) -> usize {
        self.0.len()
    }

    /// In the order of the draws.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        let known =
            self.0.iter().filter(|(value, _)| !matches!(value, ScriptValue::Null | ScriptValue::Sql(_)));
        known.map(|(value, _)| value.text())
    }
}

fn value_of(literal: &str) -> ScriptValue {
    let quoted = literal.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    match quoted {
        // What a backslash means is for the cluster's dialect to say.
        Some(text) if !text.contains('\\') => ScriptValue::Text(text.replace("''", "'").into()),
        None if let Ok(number) = literal.parse() => ScriptValue::Int(number),
        None if let Ok(truth) = literal.to_lowercase().parse() => ScriptValue::Bool(truth),
        None if literal.eq_ignore_ascii_case("null") => ScriptValue::Null,
        None if literal.parse::<f64>().is_ok() => ScriptValue::Decimal(literal.into()),
        _ => ScriptValue::Sql(literal.into()),
    }
}

impl Picks<'_> {
    /// The value for the filling of `statement` at `at`. `otherwise` is its recipe and serial as a placeholder.
    pub fn replay(
        &mut self,
        statement: &ScriptStatement,
        at: usize,
        otherwise: &(Recipe, usize),
        dice: &mut Dice,
    ) -> Result<ScriptValue> {
        let ((Filling::Logged(logged), meaning), (recipe, serial)) = (&statement.fillings[at], otherwise)
        else {
            return self.value(&otherwise.0, otherwise.1, dice);
        };
        let Some((value, is_rare)) = logged.0.get(self.draw % logged.executions().max(1)) else {
            return Ok(ScriptValue::Null);
        };
        let Some(Meaning::Column(target, usage)) = meaning else { return Ok(value.clone()) };
        let family = self.sampler.kinship.of_column(target);
        let Some(family) = family.filter(|_| {
            *value != ScriptValue::Null
                && matches!(
                    usage,
                    PlaceholderUse::Equal | PlaceholderUse::Listed | PlaceholderUse::Inserted(_)
                )
        }) else {
            return Ok(value.clone());
        };
        let key = (family, value.fingerprint(0));
        let uses = || statement.analysis.uses.iter();
        let assigns = |used: &TableUse| {
            matches!(&used.intent, Intent::Update(columns) if columns.contains(&target.table.columns[target.column].name))
                && used.table == target.table.name
        };
        let is_assigned = uses().any(assigns) && !uses().any(|used| used.searches(target));
        let is_new = match recipe {
            Recipe::New(_) => uses().all(|used| used.intent != Intent::Upsert),
            _ => {
                is_assigned
                    && target.table.enforced_keys().any(|key| key.indexed_columns() == [target.column])
            }
        };
        let deletes = uses().any(|used| used.intent == Intent::Delete && used.table == target.table.name);
        let repeats_key = match recipe {
            Recipe::Parent(free) => {
                uses().all(|used| used.intent != Intent::Upsert) && !self.is_free(free, value)?
            }
            _ => false,
        };
        // A program may first look whether a key is free. The fill has then planted it, and so it is not.
        let earlier = self.replayed.iter_mut().rfind(|earlier| earlier.logged == key);
        if let Some(earlier) = earlier
            .filter(|earlier| earlier.is_vacant || !is_new && (!repeats_key || earlier.chosen != *value))
        {
            earlier.is_vacant |= deletes;
            return Ok(earlier.chosen.clone());
        }
        let lacks_parent = matches!(usage, PlaceholderUse::Inserted(_))
            && !matches!(recipe, Recipe::New(_))
            && self.sampler.lacks_parent(target, value)?;
        // A key that came once stands for the many that a longer log would have, and one that came again is hot.
        let stands_for_others = *is_rare && self.draw >= logged.executions();
        let chosen = if is_new && (stands_for_others || self.sampler.holds(target, value)?) {
            self.value(&Recipe::New(target.clone()), *serial, dice)?
        } else if lacks_parent || repeats_key || stands_for_others {
            self.value(recipe, *serial, dice)?
        } else {
            value.clone()
        };
        if *usage == PlaceholderUse::Equal && chosen == *value {
            self.agree_on(target, value, None);
        }
        self.replayed.push(ReplayedKey { logged: key, chosen: chosen.clone(), is_vacant: is_new || deletes });
        Ok(chosen)
    }
}

impl Sampler {
    fn holds(&self, target: &ColumnRef, value: &ScriptValue) -> Result<bool> {
        self.holds_all(target, &[(target.column, value)])
    }

    /// Whether a row of `target`'s table has all these values, each with its column.
    pub(super) fn holds_all(&self, target: &ColumnRef, values: &[(usize, &ScriptValue)]) -> Result<bool> {
        let as_stored = |&(column, value): &(usize, &ScriptValue)| {
            let ty = target.table.columns[column].ty;
            Some((column, ScriptValue::of_stored(&value.stored(ty)?, ty)))
        };
        let Some(stored) = values.iter().map(as_stored).collect::<Option<Vec<_>>>() else { return Ok(false) };
        let wanted: Vec<_> = stored.iter().map(|(column, value)| (*column, value)).collect();
        Ok(self.row_with(target, &*self.order(target)?, &wanted, &mut Dice::new(0, 0, 0)).is_some())
    }

    fn lacks_parent(&self, ColumnRef { table, column }: &ColumnRef, value: &ScriptValue) -> Result<bool> {
        for key in &table.foreign_keys {
            if let Some(part) = key.columns.iter().position(|own| own == column)
                && let Ok(link) = self.database.catalog.link(table, key)
                && let Some(&column) = link.parent_columns.get(part)
                && !self.holds(&ColumnRef { table: link.parent, column }, value)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
