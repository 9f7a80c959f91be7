//! Plans without running, on a cluster whose catalog may describe a design that was never built.

use super::dispatch::Running;
use super::planning::Parsed;
use super::{Cluster, Invocation};
use crate::base::error::Result;
use crate::run::statement::StatementPlan;
use crate::sql::{Source, Statement};
use crate::store::database::Database;

impl Cluster {
    /// `None` for a statement that is neither a query nor a write.
    pub(crate) fn plan(
        &self,
        script: &str,
        source: &Source,
        invocation: Invocation,
    ) -> Result<Option<StatementPlan>> {
        let mut running = Running::new(self.database.clone(), self.session.clone(), invocation);
        running.execution.database.settings.plan_cache = false;
        Ok(match running.parse_and_plan(source.tokens(script)?, None)? {
            Parsed::Planned(planned) => Some(planned.plan),
            Parsed::Other(Statement::Execute { name, arguments }) => {
                Some(running.plan_prepared(&name, &arguments)?.plan)
            }
            Parsed::Other(_) => None,
        })
    }

    pub(crate) fn database_mut(&mut self) -> &mut Database {
        &mut self.database
    }
}
