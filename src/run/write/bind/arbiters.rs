//! The unique keys that the target of ON CONFLICT stands for.

use super::implication::{canonical, implies};
use super::{WritePlanner, WrittenTable};
use crate::base::error::{Error, Result};
use crate::base::expr::Expr;
use crate::run::write::keys::part_names;
use crate::sql::{Name, unpack_conflict_term};
use crate::store::catalog::{Table, UniqueKey};
use sqlparser::ast;

impl WritePlanner<'_> {
    /// Without a `named` one, every key of the table is an arbiter, and this is `None`.
    pub(super) fn arbiters(
        &mut self,
        target: &WrittenTable,
        named: Option<&ast::ConflictTarget>,
    ) -> Result<Option<Vec<String>>> {
        let all = keys_of(target.table());
        let keys = match named {
            None => all.iter().collect(),
            Some(ast::ConflictTarget::OnConstraint(name)) => {
                let name = Name::from(name).name;
                all.iter().filter(|key| key.name == name && key.formula.is_none()).collect()
            }
            Some(ast::ConflictTarget::Columns { columns, predicate }) => {
                self.inferred_keys(target, &all, columns, predicate.as_ref())?
            }
        };
        if keys.iter().any(|key| key.is_deferrable()) {
            return Err(Error::object_not_in_prerequisite_state(
                "ON CONFLICT does not support deferrable unique constraints/exclusion constraints as arbiters",
            ));
        }
        if named.is_some() && keys.is_empty() {
            return Err(no_such_key(target.table(), &all));
        }
        Ok(named.map(|_| keys.iter().map(|key| key.name.clone()).collect()))
    }

    /// The keys that have just these `items`, in any order, and that cover all the rows for which `predicate` holds.
    fn inferred_keys<'k>(
        &mut self,
        target: &WrittenTable,
        keys: &'k [UniqueKey],
        items: &[ast::Ident],
        predicate: Option<&ast::Expr>,
    ) -> Result<Vec<&'k UniqueKey>> {
        let (columns, context) = (target.columns(), &self.execution.context);
        let mut bind = |term: &ast::Expr| {
            let bound = self.binder.scalar_in(&unpack_conflict_term(term)?, &[(&target.alias, &columns)])?;
            Ok(canonical(bound, context))
        };
        let items = items.iter().map(|item| bind(&ast::Expr::Identifier(item.clone())));
        let items = items.collect::<Result<Vec<_>>>()?;
        let predicate = predicate.filter(|_| !target.table().computed_keys.is_empty());
        let given = predicate.map_or(Ok(Expr::boolean(true)), bind)?;
        let fits = |key: &&UniqueKey| {
            let column = |part: usize| Expr::from(&target.rules.fields[key.columns[part]]);
            let (parts, condition): (Vec<_>, _) = match &key.formula {
                None => ((0..key.columns.len()).map(column).collect(), None),
                Some(formula) => {
                    let over_target = |expr: &Expr| {
                        let mut expr = expr.clone();
                        expr.rewrite(&mut |expr| {
                            if let Some(part) =
                                formula.fields.iter().position(|own| expr.as_column() == Some(own))
                            {
                                *expr = column(part);
                            }
                        });
                        canonical(expr, context)
                    };
                    (
                        formula.parts.iter().map(over_target).collect(),
                        formula.predicate.as_ref().map(over_target),
                    )
                }
            };
            parts.iter().all(|part| items.contains(part))
                && items.iter().all(|item| parts.contains(item))
                && condition.is_none_or(|condition| implies(&given, &condition, context))
        };
        Ok(keys.iter().filter(fits).collect())
    }
}

/// Its own keys, and those of its unique global indexes.
fn keys_of(table: &Table) -> Vec<UniqueKey> {
    let global = table.global_indexes.iter().filter(|index| index.unique).map(|index| {
        let columns = index.columns[..index.key_length].to_vec();
        UniqueKey::new(index.table.name.clone(), columns, index.nulls_not_distinct)
    });
    table.enforced_keys().cloned().chain(global).collect()
}

fn no_such_key(table: &Table, keys: &[UniqueKey]) -> Error {
    let describe = |key: &UniqueKey| {
        let predicate = key.formula.as_ref().and_then(|formula| formula.written.predicate.as_ref());
        let predicate = predicate.map(|condition| format!(" WHERE {condition}")).unwrap_or_default();
        format!("{} ({}){predicate}", key.name, part_names(table, key).join(", "))
    };
    let hint = match keys {
        [] => "The table has no unique key.".into(),
        _ => format!("Its keys are {}.", keys.iter().map(describe).collect::<Vec<_>>().join(", ")),
    };
    Error::invalid_column_reference(
        "there is no unique or exclusion constraint matching the ON CONFLICT specification",
    )
    .with_hint(hint)
}
