//! Plans by template.

use super::stencil::{SentText, Stencil};
use super::template::Template;
use crate::base::expr::Expr;
use crate::planner::physical::Operator;
use crate::run::statement::StatementPlan;
use crate::store::catalog::Table;
use crate::store::database::Database;
use crate::store::database::statistics::statistics_version;
use crate::store::settings::Settings;
use std::sync::Arc;

/// Past this many plans, the oldest one goes.
pub const CAPACITY: usize = 512;

pub struct CachedPlan {
    pub key: Template<'static>,
    stencil: Option<Stencil>,
    /// False if the plan is right only for the key's own values, rather than for any of their types.
    any_values: bool,
    pub parameterized: bool,
    settings: Settings,
    /// Whether the transaction was READ ONLY, and its isolation level. Like any setting, a plan may have read them.
    modes: (bool, Option<&'static str>),
    catalog_version: u64,
    statistics: Vec<(Arc<Table>, u64)>,
    pub plan: StatementPlan,
}

/// Why a look-up found no plan.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Miss {
    NewTemplate,
    Values,
    Settings,
    Catalog,
    Statistics,
    Disabled,
}

#[derive(Clone, Default)]
pub struct PlanCache {
    /// Oldest first. Snapshots share the list until one of them adds a plan.
    entries: Arc<Vec<Arc<CachedPlan>>>,
}

fn modes_of(database: &Database) -> (bool, Option<&'static str>) {
    (database.is_read_only(), database.transaction.modes.isolation)
}

impl CachedPlan {
    fn objection(&self, values: &[Expr], database: &Database) -> Option<Miss> {
        // Equal decimals may differ in scale, which shows in results, so their text is compared.
        let text = |values: &[Expr]| format!("{values:?}");
        if self.catalog_version != database.catalog.version() {
            Some(Miss::Catalog)
        } else if self.settings != database.settings || self.modes != modes_of(database) {
            Some(Miss::Settings)
        } else if self
            .statistics
            .iter()
            .any(|(table, version)| statistics_version(database, table) != *version)
        {
            Some(Miss::Statistics)
        } else {
            (!self.any_values && text(&self.key.values) != text(values)).then_some(Miss::Values)
        }
    }
}

impl PlanCache {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn find(&self, key: &Template, database: &Database) -> Result<Arc<CachedPlan>, Miss> {
        let mut miss = Miss::NewTemplate;
        for entry in self.entries.iter().filter(|entry| entry.key.has_shape_of(key)) {
            match entry.objection(&key.values, database) {
                Some(objection) => miss = objection,
                None => return Ok(entry.clone()),
            }
        }
        Err(miss)
    }

    /// The same, with the template's values, for a statement that is spelt like the one that was planned.
    pub fn find_by_text(
        &self,
        statement: SentText,
        parameters: &[Expr],
        database: &Database,
    ) -> Option<(Arc<CachedPlan>, Vec<Expr>)> {
        self.entries.iter().rev().find_map(|entry| {
            let values = entry.stencil.as_ref()?.values(statement, parameters)?;
            (entry.key.has_types_of(&values) && entry.objection(&values, database).is_none())
                .then(|| (entry.clone(), values))
        })
    }

    /// Keeps `plan`, which has a parameter for each of the key's values if it is `parameterized`.
    pub fn insert(
        &mut self,
        key: Template,
        statement: Option<SentText>,
        plan: &StatementPlan,
        parameterized: bool,
        database: &Database,
    ) {
        let operators: Vec<_> =
            plan.queries().into_iter().flat_map(|query| query.root.descendants()).collect();
        // A system view's rows are part of the plan, and change with every write.
        if operators.iter().any(|node| matches!(node.operator, Operator::SystemView { .. }))
            || plan.queries().iter().any(|query| query.is_snapshot)
        {
            return;
        }
        let tables = operators.iter().filter_map(|node| Some(&node.operator.scan()?.table));
        let statistics = tables.map(|table| (table.clone(), statistics_version(database, table))).collect();
        let entries = Arc::make_mut(&mut self.entries);
        entries.retain(|entry| {
            !entry.key.has_shape_of(&key) || entry.objection(&key.values, database) == Some(Miss::Settings)
        });
        if entries.len() == CAPACITY {
            entries.remove(0);
        }
        entries.push(Arc::new(CachedPlan {
            stencil: statement.and_then(|statement| Stencil::cut(statement, &key)),
            key: key.into_owned(),
            any_values: parameterized && plan.queries().iter().all(|query| query.reusable),
            parameterized,
            settings: database.settings.clone(),
            modes: modes_of(database),
            catalog_version: database.catalog.version(),
            statistics,
            plan: plan.clone(),
        }));
    }
}
