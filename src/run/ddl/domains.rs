//! Domains: types with constraints and a default. A column of one carries those as if they were its own.

use super::columns::{is_beyond_the_engine, vacant};
use super::draft::PendingTable;
use super::objects::create_type;
use super::{DdlOutcome, binder};
use crate::base::error::{Error, Result};
use crate::base::expr::FieldFactory;
use crate::base::types::DataType;
use crate::run::execution::Execution;
use crate::sql::constraint::ConstraintOptions;
use crate::sql::definition::{Alteration, Constraint, ConstraintKind, DefaultDefinition, TableElements};
use crate::sql::{Name, parse_expression, split_name, with_column_renamed};
use crate::store::catalog::{Catalog, Check, ColumnDomain, Domain, DomainCheck, TableColumn, UserType};
use sqlparser::ast;
use std::sync::Arc;

/// A domain while it is being defined or altered.
struct DomainDraft<'a> {
    execution: &'a mut Execution,
    name: String,
    ty: DataType,
    domain: Domain,
}

pub(super) fn create(
    execution: &mut Execution,
    name: &Name,
    definition: &TableElements,
) -> Result<DdlOutcome> {
    let (database, value) = (&execution.database, &definition.columns[0]);
    let base = database.domain_named(&value.ty).cloned();
    let written_type = Some(Arc::new(database.type_beneath_domains(&value.ty).into_owned()));
    let domain = Domain { base, written_type, not_null: value.not_null, ..Domain::default() };
    let (ty, new_name) = (database.column_type(&value.ty)?, database.new_name(name));
    let mut draft = DomainDraft { execution, name: new_name, ty, domain };
    match &value.default {
        Some(default) => draft.set_default(Some(default)),
        None => draft.copy_default_of_base(),
    }
    definition.constraints.iter().try_for_each(|constraint| draft.add_constraint(constraint))?;
    create_type(draft.execution, name, UserType { ty, domain: Some(draft.domain) })?;
    Ok(DdlOutcome::done("CREATE DOMAIN"))
}

/// The columns of the domain follow, and their rows are held to what is new.
pub(super) async fn alter(
    execution: &mut Execution,
    name: &Name,
    alteration: &Alteration,
) -> Result<DdlOutcome> {
    let missing = || Error::undefined_object(format!("type \"{name}\" does not exist")).at(name.span);
    let (found, defined) = execution.database.user_type(name).ok_or_else(missing)?;
    let not_a_domain = || Error::wrong_object_type(format!("{name} is not a domain")).at(name.span);
    let (found, ty, domain) = (found.clone(), defined.ty, defined.domain.clone().ok_or_else(not_a_domain)?);
    let mut draft = DomainDraft { execution, name: found.clone(), ty, domain };
    draft.alter(alteration)?;
    let domain = Some(draft.domain);
    execution.database.catalog.set_user_type(found.clone(), Some(UserType { ty, domain }));

    let tables: Vec<_> = execution.database.catalog.tables().cloned().collect();
    for table in tables {
        let is_affected = |&at: &usize| is_of_domain(&execution.database.catalog, &table.columns[at], &found);
        let columns: Vec<_> = (0..table.columns.len()).filter(is_affected).collect();
        if !columns.is_empty() {
            let mut draft = PendingTable::of(execution, table);
            columns.into_iter().try_for_each(|at| draft.beneath_domain(at, |_| Ok(())))?;
            draft.commit().await?;
        }
    }
    Ok(DdlOutcome::done("ALTER DOMAIN"))
}

/// Whether the column is of `domain`, or of one that is defined over it.
pub(super) fn is_of_domain(catalog: &Catalog, column: &TableColumn, domain: &str) -> bool {
    let own = column.domain.iter().map(|own| &own.name).chain(&column.element_domain);
    own.flat_map(|own| catalog.domain_lineage(own)).any(|(name, _)| name == domain)
}

impl DomainDraft<'_> {
    fn alter(&mut self, alteration: &Alteration) -> Result<()> {
        match alteration {
            Alteration::SetDefault(_, default) => self.set_default(default.as_ref()),
            Alteration::SetNotNull(_, not_null) => self.domain.not_null = *not_null,
            Alteration::Add { elements, .. } if elements.columns.is_empty() => {
                elements.constraints.iter().try_for_each(|constraint| self.add_constraint(constraint))?
            }
            Alteration::DropConstraint { name: Some(name), if_exists, .. } => match self.position(name) {
                Err(error) if *if_exists => {
                    self.execution.notices.push(format!("{}, skipping", error.message))
                }
                at => _ = self.domain.checks.remove(at?),
            },
            Alteration::ValidateConstraint(name) => {
                let at = self.position(name)?;
                self.domain.checks[at].not_valid = false;
            }
            Alteration::RenameConstraint { name, new_name } => {
                let at = self.position(name)?;
                self.domain.checks[at].name = self.vacant_name(new_name)?;
            }
            _ => {
                return Err(Error::unsupported("this form of ALTER DOMAIN")
                    .with_hint("A domain's default, NOT NULL and checks can be altered."));
            }
        }
        Ok(())
    }

    fn position(&self, check: &str) -> Result<usize> {
        self.domain.checks.iter().position(|known| known.name == check).ok_or_else(|| {
            Error::undefined_object(format!(
                "constraint \"{check}\" of domain \"{}\" does not exist",
                self.name
            ))
        })
    }

    fn vacant_name(&self, check: &str) -> Result<String> {
        if self.position(check).is_ok() {
            let message = format!("constraint \"{check}\" for domain \"{}\" already exists", self.name);
            return Err(Error::duplicate_object(message));
        }
        Ok(check.to_owned())
    }

    fn set_default(&mut self, default: Option<&DefaultDefinition>) {
        self.domain.default = match default {
            Some(DefaultDefinition::Expression(expr)) => Some(Arc::new(expr.clone())),
            _ => None,
        };
    }

    /// Unlike its constraints, the base's default does not follow later changes.
    fn copy_default_of_base(&mut self) {
        let catalog = &self.execution.database.catalog;
        let base = self.domain.base.as_ref().and_then(|base| catalog.domain_lineage(base).pop());
        self.domain.default = base.and_then(|(_, base)| base.default.clone());
    }

    fn add_constraint(&mut self, constraint: &Constraint) -> Result<()> {
        let expr = match &constraint.kind {
            ConstraintKind::Check(expr) => Arc::new(ast::Expr::clone(expr)),
            ConstraintKind::NotNull => {
                self.domain.not_null = true;
                return Ok(());
            }
            _ => {
                return self
                    .refuse(Error::syntax_error("keys are not possible for domains").at(constraint.span));
            }
        };
        let name = match &constraint.name {
            Some(name) => self.vacant_name(name)?,
            None => {
                vacant(&format!("{}_check", split_name(&self.name).1), |name| self.position(name).is_ok())
            }
        };
        let fields = FieldFactory::default();
        let value = [(fields.create("value", self.ty), "value".to_owned())];
        match binder(self.execution, &fields).scalar_condition(&expr, &value) {
            Ok(_) => {
                self.domain.checks.push(DomainCheck { name, expr, not_valid: constraint.options.not_valid })
            }
            Err(error) if is_beyond_the_engine(&error) => {
                self.execution.notices.push(format!("skipped check \"{name}\": {}", error.message))
            }
            Err(error) => self.refuse(error)?,
        }
        Ok(())
    }

    /// The first release did not look at a domain's constraints until a column had it.
    fn refuse(&mut self, error: Error) -> Result<()> {
        let notice = self.execution.database.settings.refuse_since_first_release(error)?;
        self.execution.notices.push(notice);
        Ok(())
    }
}

impl PendingTable<'_> {
    /// Gives the column at `at` the constraints of `name`, and its default unless the column has one.
    pub(super) fn join_domain(&mut self, at: usize, name: String) -> Result<()> {
        let lineage = self.execution.database.catalog.domain_lineage(&name);
        let not_null = lineage.iter().any(|(_, domain)| domain.not_null);
        let default = lineage.last().and_then(|(_, domain)| domain.default.clone());
        let checks: Vec<_> = lineage.iter().flat_map(|(_, domain)| domain.checks.clone()).collect();
        for check in checks {
            let expr = match with_column_renamed(&check.expr, "value", &self.table.columns[at].name)? {
                Some(expr) => expr,
                None if self.execution.database.settings.replays_first_release => continue,
                // It has to read its column, by which it is found again.
                None => parse_expression(&format!(
                    "({}) AND ({} IS NULL OR true)",
                    check.expr,
                    self.table.column_list(&[at])
                ))?,
            };
            self.table.checks.push(Check {
                name: self.vacant_constraint_name(&[at], "check"),
                expr: Arc::new(expr),
                options: ConstraintOptions { not_valid: check.not_valid, ..ConstraintOptions::default() },
                domain: Some((name.clone(), check.name)),
            });
        }
        let column = &mut self.table.columns[at];
        let (lends_not_null, lends_default) = (not_null && !column.not_null, column.default.is_none());
        column.not_null |= not_null;
        column.domain = Some(ColumnDomain { name, lends_not_null, lends_default });
        match default.filter(|_| lends_default) {
            Some(expr) => self.set_default(at, Some(&DefaultDefinition::Expression(ast::Expr::clone(&expr)))),
            None => Ok(()),
        }
    }

    /// Takes back what its domain has given the column at `at`, and returns that domain's name.
    pub(super) fn leave_domain(&mut self, at: usize) -> Option<String> {
        let column = &mut self.table.columns[at];
        // In the first release a column kept what its domain had given it, as its own.
        let domain =
            column.domain.take().filter(|_| !self.execution.database.settings.replays_first_release)?;
        let has_its_own = self.table.primary_key.contains(&at) || column.not_null_name.is_some();
        column.not_null &= !domain.lends_not_null || has_its_own;
        column.default.take_if(|_| domain.lends_default);
        let reads_it = |check: &Check| {
            matches!(with_column_renamed(&check.expr, &column.name, &column.name), Ok(Some(_)))
        };
        self.table.checks.retain(|check| check.domain.is_none() || !reads_it(check));
        Some(domain.name)
    }

    /// Lets `change` work on the column's own definition, and then applies its domain as that is now.
    pub(super) fn beneath_domain(
        &mut self,
        at: usize,
        change: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let domain = self.leave_domain(at);
        change(self)?;
        domain.map_or(Ok(()), |domain| self.join_domain(at, domain))
    }
}
