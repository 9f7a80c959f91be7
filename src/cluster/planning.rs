//! From tokens to a plan that is ready to run, through the plan cache where possible.

use super::cache::{CachedPlan, Miss};
use super::dispatch::Running;
use super::pipeline;
use super::stencil::SentText;
use super::template::{MAX_TOKENS, Template, starts_plannable};
use crate::base::error::{Error, Result};
use crate::base::expr::{Expr, ExprKind, FieldFactory};
use crate::base::types::Value;
use crate::run::execution::Execution;
use crate::run::statement::{Planned, StatementPlan};
use crate::run::write::{WritePlan, WritePlanner};
use crate::sql::{self, Statement};
use crate::systems;
use crate::trace::PipelineStep;
use sqlparser::tokenizer::TokenWithSpan;
use std::sync::Arc;

pub enum Parsed {
    Planned(Planned),
    /// A statement that needs no plan of its own.
    Other(Statement),
}

fn values_of(literals: &[Expr]) -> Vec<Value> {
    literals.iter().map(|literal| literal.as_literal().cloned().unwrap_or(Value::Null)).collect()
}

impl Running<'_> {
    /// The cached plan of a statement that need not even be cut into tokens. Whatever is wrong with it, `parse_and_plan` says.
    pub(super) fn plan_by_text(&mut self, statement: SentText) -> Option<Planned> {
        let Execution { database, parameters, .. } = &self.execution;
        if self.session.transaction.is_aborted() || !Template::keeps_all(parameters) {
            return None;
        }
        let (cached, values) = self.session.cache.find_by_text(statement, parameters, database)?;
        self.use_cached(cached, values).ok()
    }

    fn use_cached(&mut self, cached: Arc<CachedPlan>, values: Vec<Expr>) -> Result<Planned> {
        let plan = self.with_values(&cached.plan, if cached.parameterized { &values } else { &[] })?;
        let (id, plans) = (cached.key.id, self.session.cache.len());
        let text = cached.key.text.clone();
        self.execution.recorder.narration.add(move |trace| {
            trace.pipeline = pipeline::look_up(&text, id, &values, None, plans);
        });
        Ok(Planned { plan, with: Vec::new(), cache_hit: true, template_id: Some(id), steps: Vec::new() })
    }

    /// `text` is given if the tokens are all of one, so that `plan_by_text` can find the plan.
    pub(super) fn parse_and_plan(
        &mut self,
        tokens: Vec<TokenWithSpan>,
        text: Option<SentText>,
    ) -> Result<Parsed> {
        let is_plannable = tokens.first().is_some_and(|first| starts_plannable(&first.token))
            && !self.execution.database.settings.plans_cautiously;
        let Some(key) = is_plannable.then(|| Template::of(&tokens, &self.execution.parameters)).flatten()
        else {
            let is_short = tokens.len() <= MAX_TOKENS;
            return self.plan_as_written(
                sql::parse(tokens, systems::is_command)?,
                pipeline::without_template(),
                is_short,
            );
        };
        let database = &self.execution.database;
        let found = if database.settings.plan_cache {
            self.session.cache.find(&key, database)
        } else {
            Err(Miss::Disabled)
        };
        let (id, cached, verdict) = (Some(key.id), self.session.cache.len(), found.as_ref().err().copied());
        let miss = match found.map(|cached| self.use_cached(cached, key.values.clone())) {
            Ok(Ok(planned)) => return Ok(Parsed::Planned(planned)),
            Ok(Err(_)) => Miss::Values,
            Err(miss) => miss,
        };
        let mut steps = pipeline::look_up(&key.text, key.id, &key.values, verdict, cached);
        // Whatever goes wrong with the template, the statement as it was written has the last word.
        if miss != Miss::Disabled
            && !key.values.is_empty()
            && let Ok((shared, plan, planning)) = self.plan_template(&key)
        {
            self.session.cache.insert(key, text, &shared, true, &self.execution.database);
            steps.extend(planning);
            return Ok(Parsed::Planned(Planned {
                plan,
                with: Vec::new(),
                cache_hit: false,
                template_id: id,
                steps,
            }));
        }
        let key = key.into_owned();
        let statement = sql::parse(tokens, systems::is_command)?;
        let parameters = self.execution.parameters.clone();
        let Some(shared) = self.bind(&statement, &parameters, &[])? else {
            return Ok(Parsed::Other(statement));
        };
        steps.extend(pipeline::planning(Some(&statement), &shared, &self.execution.database));
        if miss != Miss::Disabled {
            self.session.cache.insert(key, text, &shared, false, &self.execution.database);
        }
        let plan = self.with_values(&shared, &[])?;
        Ok(Parsed::Planned(Planned { plan, with: Vec::new(), cache_hit: false, template_id: id, steps }))
    }

    /// Plans a statement without the cache.
    pub(super) fn plan_as_written(
        &mut self,
        statement: Statement,
        mut steps: Vec<PipelineStep>,
        is_short: bool,
    ) -> Result<Parsed> {
        if let Statement::Query(query) = &statement
            && let Some(with) = sql::writing_with(query)
        {
            return self.plan_with_writes(query, with, steps).map(Parsed::Planned);
        }
        let parameters = self.execution.parameters.clone();
        let Some(plan) = self.bind(&statement, &parameters, &[])? else {
            return Ok(Parsed::Other(statement));
        };
        steps.extend(pipeline::planning(
            Some(&statement).filter(|_| is_short),
            &plan,
            &self.execution.database,
        ));
        let plan = self.with_values(&plan, &[])?;
        Ok(Parsed::Planned(Planned { plan, with: Vec::new(), cache_hit: false, template_id: None, steps }))
    }

    /// The plan for any values, the one for the template's own, and the steps that made them.
    fn plan_template(
        &mut self,
        template: &Template,
    ) -> Result<(StatementPlan, StatementPlan, Vec<PipelineStep>)> {
        let parameter = |(at, value): (usize, &Expr)| Expr { kind: ExprKind::Parameter(at), ty: value.ty };
        let parameters: Vec<_> = template.values.iter().enumerate().map(parameter).collect();
        let statement = sql::parse(template.tokens(), systems::is_command)?;
        let shared = self.bind(&statement, &parameters, &values_of(&template.values))?;
        let shared = shared.ok_or_else(|| Error::feature_not_supported("the statement has no plan"))?;
        let plan = self.with_values(&shared, &template.values)?;
        let steps = pipeline::planning(Some(&statement), &shared, &self.execution.database);
        Ok((shared, plan, steps))
    }

    fn with_values(&mut self, plan: &StatementPlan, literals: &[Expr]) -> Result<StatementPlan> {
        if let StatementPlan::Query(_) = plan {
            self.number_as_read();
        }
        let (values, context) = (values_of(literals), &self.execution.context);
        let plan = match plan {
            StatementPlan::Query(query) => StatementPlan::Query(query.with_parameters(&values, context)?),
            StatementPlan::Write(write) => {
                StatementPlan::Write(Box::new(write.with_parameters(&values, context)?))
            }
        };
        if !values.is_empty() && plan.queries().iter().any(|query| !query.fits_its_values()) {
            return Err(Error::internal("the plan does not fit its values"));
        }
        if !literals.is_empty() {
            self.execution.parameters = literals.to_vec();
        }
        Ok(plan)
    }

    /// `None` for a statement that is neither a query nor a write.
    pub(super) fn bind(
        &self,
        statement: &Statement,
        parameters: &[Expr],
        values: &[Value],
    ) -> Result<Option<StatementPlan>> {
        let (execution, fields) = (&self.execution, FieldFactory::default());
        let mut planner = WritePlanner::new(execution, &fields, parameters, values);
        let write = match statement {
            Statement::Insert(insert) => planner.insert(insert, None)?,
            Statement::Update(update) => planner.update(update, None)?,
            Statement::Delete(delete) => planner.delete(delete, None)?,
            Statement::Query(query) => match planner.write(query)? {
                Some(write) => write,
                None => return planner.query(query).map(|plan| Some(StatementPlan::Query(plan))),
            },
            _ => return Ok(None),
        };
        Ok(Some(StatementPlan::Write(Box::new(self.reviewed(write)?))))
    }

    /// Fails if the imitated system would refuse the write.
    pub(super) fn reviewed(&self, mut write: WritePlan) -> Result<WritePlan> {
        // The first release wrote to one table, and its RETURNING had no joined tables, `old`, `new` or `xmax`.
        let returned = write.returning.as_ref().map_or(0, |returning| returning.fields.len());
        self.execution
            .database
            .settings
            .fail_again_if(returned > write.table().columns.len() || !write.further.is_empty())?;
        let review = |write| (self.system.review_write)(write, &self.execution.database);
        write.further.iter().try_for_each(|part| review(part).map(|_| ()))?;
        write.choice.notice = review(&write)?;
        Ok(write)
    }
}

#[cfg(test)]
mod tests {
    use crate::base::runtime::Runtime;
    use crate::cluster::{Cluster, Invocation, Options};
    use crate::sql::{Lexing, Splitter};
    use std::sync::atomic::{AtomicBool, Ordering};

    /// Planning this ends in an error of its own, before any checkpoint of the executor.
    #[test]
    fn a_cancel_ends_planning() {
        static CANCELLED: AtomicBool = AtomicBool::new(false);
        let script = "SELECT 1 FROM generate_series(1, 2), missing";
        let source = Splitter::default().next(script, Lexing::STANDARD).unwrap();
        let runtime = Runtime::default();
        runtime.cancel_on(&CANCELLED);
        let code = || {
            let invocation = Invocation {
                unix_ms: 0,
                number: None,
                parameters: &[],
                read_file: &|_, _| Ok("".into()),
                max_rows: 0,
                skips_queries: false,
                runtime: runtime.clone(),
            };
            let mut cluster = Cluster::new(Options::default()).unwrap();
            runtime.finish(cluster.run(script, &source, invocation)).error.unwrap().code()
        };
        assert_eq!(code(), "42P01");
        CANCELLED.store(true, Ordering::Relaxed);
        assert_eq!(code(), "57014");
    }
}
