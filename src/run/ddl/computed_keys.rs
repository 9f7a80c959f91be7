//! Unique indexes that are partial or on expressions.

use super::binder;
use super::columns::is_beyond_the_engine;
use super::draft::PendingTable;
use crate::base::error::{Error, Result};
use crate::base::expr::{Expr, Field, FieldFactory};
use crate::sql::definition::IndexTerms;
use crate::sql::with_column_renamed;
use crate::store::catalog::{KeyFormula, UniqueKey};
use std::sync::Arc;

impl PendingTable<'_> {
    /// An index that the engine cannot compute is kept without its uniqueness, so that a dump's table is not lost.
    pub(super) fn add_computed_key(
        &mut self,
        name: &str,
        terms: Option<&IndexTerms>,
        nulls_not_distinct: bool,
    ) -> Result<()> {
        let reason = match terms.map(|terms| self.formula(terms)) {
            _ if self.execution.database.settings.keeps_first_release() => {
                "it is partial or on an expression".into()
            }
            Some(Ok((columns, formula))) => {
                let key = UniqueKey::new(name.to_owned(), columns, nulls_not_distinct);
                self.table.computed_keys.push(UniqueKey { formula: Some(formula), ..key });
                return Ok(());
            }
            Some(Err(error)) if is_beyond_the_engine(&error) => error.message.clone(),
            Some(Err(error)) => return Err(error),
            None => "one of its expressions cannot be read".into(),
        };
        self.notice(format!("skipped the uniqueness of index \"{name}\": {reason}"));
        Ok(())
    }

    /// Binds anew each key that reads a column whose type has changed.
    pub(super) fn settle_computed_keys(&mut self) -> Result<()> {
        for at in 0..self.table.computed_keys.len() {
            let key = &self.table.computed_keys[at];
            if let Some(formula) = &key.formula
                && !formula.fields.iter().map(|field| field.ty).eq(self.table.column_types(&key.columns))
            {
                let (columns, formula) = self.formula(&formula.written)?;
                let key = &mut self.table.computed_keys[at];
                (key.columns, key.formula) = (columns, Some(formula));
            }
        }
        Ok(())
    }

    pub(super) fn rename_in_computed_keys(&mut self, old: &str, new: &str) -> Result<()> {
        for formula in self.table.computed_keys.iter_mut().filter_map(|key| key.formula.as_mut()) {
            let IndexTerms { items, predicate } = &mut Arc::make_mut(formula).written;
            for term in items.iter_mut().chain(predicate) {
                if let Some(renamed) = with_column_renamed(term, old, new)? {
                    *term = renamed;
                }
            }
        }
        Ok(())
    }

    /// With the positions of the columns that it reads.
    fn formula(&self, terms: &IndexTerms) -> Result<(Vec<usize>, Arc<KeyFormula>)> {
        let factory = FieldFactory::default();
        let named: Vec<_> =
            self.table.columns.iter().map(|it| (factory.create(&*it.name, it.ty), it.name.clone())).collect();
        let (mut binder, relation) = (binder(self.execution, &factory), [(self.table.short_name(), &*named)]);
        let parts = terms.items.iter().map(|item| binder.scalar_in(item, &relation));
        let parts = parts.collect::<Result<Vec<_>>>()?;
        let dialect = binder.dialect();
        let predicate =
            terms.predicate.as_ref().map(|it| dialect.condition(binder.scalar_in(it, &relation)?, "WHERE"));
        let predicate = predicate.transpose()?;
        if parts.iter().chain(&predicate).any(Expr::is_volatile) {
            return Err(Error::invalid_object_definition("functions in an index must be marked IMMUTABLE"));
        }
        let mut fields: Vec<Field> = Vec::new();
        for field in parts.iter().chain(&predicate).flat_map(Expr::columns) {
            if !fields.contains(field) {
                fields.push(field.clone());
            }
        }
        let columns =
            fields.iter().filter_map(|field| named.iter().position(|(own, _)| own == field)).collect();
        Ok((columns, Arc::new(KeyFormula { written: terms.clone(), fields, parts, predicate })))
    }
}
