//! Sends each kind of statement to the part of the engine that runs it.

use super::cache::PlanCache;
use super::output::Output;
use super::planning::Parsed;
use super::prepared::Prepared;
use super::stencil::SentText;
use super::template::{keyword, starts_plannable};
use super::transaction::Transaction;
use super::{Invocation, first_release, pipeline};
use crate::base::column::Batch;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::expr::EvalContext;
use crate::base::limits::MAX_STATEMENT_BYTES;
use crate::base::runtime::Reservation;
use crate::run::execution::Execution;
use crate::run::executor::run_query;
use crate::run::statement::{Planned, StatementPlan};
use crate::run::{ddl, write};
use crate::sql::{ExplainKind, ExplainOptions, Source, Statement};
use crate::store::catalog::JournalEntry;
use crate::store::database::Database;
use crate::systems::{self, REPORTS, SessionMemory, System};
use crate::trace::Trace;
use crate::trace::result::{Cell, StatementResult};
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, TokenWithSpan};
use std::collections::BTreeMap;
use std::sync::Arc;

const LONG_STATEMENT_BYTES: usize = 64 << 10;
/// Timestamps count from 2000.
const UNIX_MS_AT_2000: i64 = 946_684_800_000;

/// What lasts from one statement to the next, and no ROLLBACK takes back.
#[derive(Clone, Default)]
pub struct SessionState {
    pub cache: PlanCache,
    pub transaction: Transaction,
    pub prepared: Arc<BTreeMap<String, Arc<Prepared>>>,
    of_systems: SessionMemory,
    /// What SHOW TRACE shows.
    traced: Option<Arc<(Vec<String>, Batch)>>,
    /// Generated values are keyed on these counts. DDL is left out, so that two designs get the same data, and
    /// reads are counted apart, so that a replay can leave them out.
    writes: u64,
    reads: u64,
}

/// A statement under way, with its own copies of the database and the session.
pub struct Running<'a> {
    pub execution: Execution,
    pub session: SessionState,
    /// The one that the profile named when the statement began.
    pub system: &'static System,
    invocation: Invocation<'a>,
    /// Whether a replay would have to run it again.
    pub changed: bool,
    /// Whether it has written rows, and so used up its number.
    pub(super) wrote: bool,
    /// Set by a COMMIT that failed. Unlike any other failure it changes the cluster, by ending the transaction.
    pub has_rolled_back: bool,
    /// Whether it has run a plan, where EXPLAIN or a definition only makes one or has none.
    pub has_run_plan: bool,
}

impl<'a> Running<'a> {
    pub fn new(database: Database, session: SessionState, invocation: Invocation<'a>) -> Self {
        invocation.runtime.start_afresh();
        let statement_start = invocation.unix_ms.saturating_sub(UNIX_MS_AT_2000).saturating_mul(1000);
        let context = EvalContext {
            statement_start,
            now: database.transaction.stopped_clock.unwrap_or(statement_start),
            seed: database.settings.seed,
            keeps_first_release: database.settings.keeps_first_release(),
            statement: invocation.number.unwrap_or(session.writes),
            runtime: invocation.runtime.clone(),
        };
        let parameters = invocation.parameters.iter().map(Cell::to_literal).collect();
        let system = systems::system(database.settings.profile.name);
        let execution = Execution::new(database, &system.hooks, systems::COMMANDS, context, parameters);
        Self {
            execution,
            system,
            session,
            invocation,
            changed: false,
            wrote: false,
            has_rolled_back: false,
            has_run_plan: false,
        }
    }

    pub(super) fn number_as_read(&mut self) {
        if self.invocation.number.is_none() {
            self.execution.context.statement = self.session.writes | (self.session.reads + 1) << 32;
        }
    }

    /// The result, but for its notices and trace.
    pub async fn run(&mut self, script: &str, source: &Source) -> Result<StatementResult> {
        let _syntax_memory = self.reserve_for_reading(script, source)?;
        let text = SentText::of(script, source);
        let (parsed, wrapped) = match text.and_then(|text| self.plan_by_text(text)) {
            Some(planned) => (Parsed::Planned(planned), None),
            None => {
                let tokens = source.tokens(script)?;
                self.session.transaction.admit(&tokens)?;
                if self.execution.database.settings.replays_first_release
                    && let Some(words) = first_release::review(&tokens, &self.execution.database)?
                {
                    self.execution
                        .notices
                        .push(format!("skipped {}, as the first release did", words.to_uppercase()));
                    return Output::done("SKIP").into_result(0, &self.invocation.runtime).await;
                }
                // EXPLAIN and TRACE plan their statement from its own tokens, so that it meets the plan cache.
                let wraps = tokens.first().is_some_and(|first| is_wrapper(&first.token));
                let wrapped = wraps.then(|| wrapped_tokens(&tokens)).flatten();
                (self.parse_and_plan(tokens, text)?, wrapped)
            }
        };
        let output = match parsed {
            Parsed::Planned(planned) => self.run_plan(planned).await?,
            Parsed::Other(statement) => {
                if matches!(&statement, Statement::Ddl(_)) {
                    self.review_text(&script[source.range.clone()])?;
                }
                if matches!(&statement, Statement::Ddl(ddl) if ddl.is_journaled()) {
                    self.add_to_journal(script, source);
                }
                self.run_other(statement, wrapped, source.data.clone().map(|data| &script[data])).await?
            }
        };
        if let Some(hint) = source.tddl_hint(script) {
            self.execution.notices.push(format!(
                "skipped the hint {hint}. PARTITION (p) after a table's name picks a shard, and FORCE INDEX an index"
            ));
        }
        if self.wrote || output.affected.is_some() {
            (self.session.writes, self.session.reads) = (self.session.writes + 1, 0);
        }
        if let Some(id) = self.invocation.runtime.insert_id().take() {
            self.execution.database.catalog.last_insert_id = id;
        }
        self.execution.database.last_counts.row_count = match output.affected {
            Some(rows) => rows.saturating_sub(self.execution.rows_unchanged) as i64,
            None => -i64::from(output.command == "SELECT"),
        };
        self.commit_if_alone().await?;
        output.into_result(self.invocation.max_rows, &self.invocation.runtime).await
    }

    pub fn into_invocation(self) -> Invocation<'a> {
        self.invocation
    }

    /// Runs a statement whose usual plan has met `failure`, perhaps on a row that the query rules out.
    pub async fn run_cautiously(
        &mut self,
        script: &str,
        source: &Source,
        failure: Error,
    ) -> Result<StatementResult> {
        self.execution.database.settings.plans_cautiously = true;
        let outcome = self.run(script, source).await;
        self.execution.database.settings.plans_cautiously = false;
        self.execution.notices.push(format!(
            "the usual plan failed on a row that the query rules out ({}), so a more cautious one ran",
            failure.message
        ));
        // A cautious plan may be too large, or have a shape that the imitated system lacks.
        outcome.map_err(|error| {
            if error.is_about_rows()
                || error.kind == ErrorKind::QueryCanceled
                || error.code().starts_with("23")
            {
                error
            } else {
                let cause = format!(
                    "A plan that keeps it from the rows which the query rules out failed too: {error}."
                );
                Error { detail: failure.detail.clone().or(Some(cause)), ..failure }
            }
        })
    }

    /// If the statement fails, the entry goes with its copy of the database.
    fn review_text(&mut self, sql: &str) -> Result<()> {
        let database = &self.execution.database;
        if let Err(refusal) = (self.system.review_text)(sql, self.session.transaction.is_open(), database) {
            self.execution.notices.push(database.settings.refuse_since_first_release(refusal)?);
        }
        Ok(())
    }

    fn add_to_journal(&mut self, script: &str, source: &Source) {
        let database = &mut self.execution.database;
        let (sql, search_path) =
            (script[source.range.clone()].to_owned(), database.settings.search_path.clone());
        database.catalog.add_to_journal(JournalEntry { sql, lexing: source.lexing, search_path });
    }

    /// A short statement reserves nothing, so that a DROP can still run when the tables are past the limit.
    fn reserve_for_reading(&self, script: &str, source: &Source) -> Result<Reservation> {
        let mut memory = self.invocation.runtime.reservation();
        if (LONG_STATEMENT_BYTES..=MAX_STATEMENT_BYTES).contains(&source.range.len()) {
            let hint = "Split the statement into several, or load the rows with COPY.";
            memory.grow(source.memory_to_read(script)).map_err(|error| error.with_hint(hint))?;
        }
        Ok(memory)
    }

    async fn run_other(
        &mut self,
        statement: Statement,
        wrapped: Option<Vec<TokenWithSpan>>,
        data: Option<&str>,
    ) -> Result<Output> {
        let output = match statement {
            Statement::Explain { options, statement } => {
                let planned = self.plan_wrapped(*statement, wrapped)?;
                return self.explain(planned, options).await;
            }
            Statement::Trace(statement) => {
                // A later SHOW TRACE reads what this run records.
                self.invocation.skips_queries = false;
                let planned = self.plan_wrapped(*statement, wrapped)?;
                let plan = planned.plan.clone();
                let output = self.run_plan(planned).await?;
                self.session.traced = Some(Arc::new((REPORTS.traced)(&plan, self.execution.recorder.told())));
                output
            }
            Statement::ShowTrace => {
                let traced = self.session.traced.as_ref();
                let traced = traced.ok_or_else(|| {
                    Error::object_not_in_prerequisite_state("no statement has been traced")
                        .with_hint("Run TRACE followed by a statement first.")
                })?;
                return Ok(Output::table("SHOW", traced.as_ref().clone()));
            }
            Statement::Execute { name, arguments } => {
                let planned = self.plan_prepared(&name, &arguments)?;
                return self.run_plan(planned).await;
            }
            Statement::Prepare { name, types, body } => self.prepare(name, &types, body)?,
            Statement::Deallocate(name) => self.deallocate(name.as_deref())?,
            Statement::Transaction(command) => self.control_transaction(command).await?,
            Statement::Copy(copy) => {
                self.refuse_if_read_only("COPY FROM")?;
                let rows = write::copy(&copy, data, &mut self.execution, self.invocation.read_file).await?;
                Output { affected: Some(rows), ..Output::done("COPY") }
            }
            Statement::Ddl(statement) => {
                let ddl::DdlOutcome { command, rows, affected } =
                    ddl::execute(&statement, &mut self.execution).await?;
                // Its copy of the database is dropped if it is refused, so it can run first and tell its own name.
                if !statement.only_reads() && command != "SKIP" {
                    self.refuse_if_read_only(command)?;
                }
                let output = Output {
                    affected,
                    ..rows.map_or(Output::done(command), |rows| Output::table(command, rows))
                };
                if command == "SHOW" {
                    return Ok(output);
                }
                output
            }
            Statement::Grow(change) => {
                self.refuse_if_read_only("ALTER CLUSTER")?;
                ddl::topology::grow(&mut self.execution, &change).await?;
                Output::done("ALTER CLUSTER")
            }
            Statement::Query(_) | Statement::Insert(_) | Statement::Update(_) | Statement::Delete(_) => {
                return Err(Error::internal("a statement was not planned"));
            }
        };
        self.changed = true;
        Ok(output)
    }

    fn plan_wrapped(&mut self, statement: Statement, tokens: Option<Vec<TokenWithSpan>>) -> Result<Planned> {
        let parsed = match (statement, tokens) {
            (Statement::Execute { name, arguments }, _) => return self.plan_prepared(&name, &arguments),
            (
                Statement::Query(_) | Statement::Insert(_) | Statement::Update(_) | Statement::Delete(_),
                Some(tokens),
            ) => self.parse_and_plan(tokens, None)?,
            (statement, _) => self.plan_as_written(statement, pipeline::without_template(), false)?,
        };
        match parsed {
            Parsed::Planned(planned) => Ok(planned),
            Parsed::Other(_) => {
                Err(Error::unsupported("EXPLAIN or TRACE of anything but a query or a write"))
            }
        }
    }

    async fn run_plan(&mut self, Planned { plan, with, cache_hit, steps, .. }: Planned) -> Result<Output> {
        let execution = &mut self.execution;
        execution.notices.extend(plan.query().into_iter().flat_map(|query| query.notices.clone()));
        let output = match &plan {
            _ if !with.is_empty() => self.run_writes(&plan, &with).await?,
            // A later write may read FOUND_ROWS().
            StatementPlan::Query(query) if self.invocation.skips_queries && query.kept_rows.is_none() => {
                self.session.reads += 1;
                (self.system.observe)(&mut self.session.of_systems, &plan, None);
                return Ok(Output::done("SELECT"));
            }
            StatementPlan::Query(query) => {
                execution.visit_reads(&query.root);
                let rows = run_query(query, &execution.database, &execution.context, &mut execution.recorder)
                    .await?;
                self.session.reads += 1;
                let mut output = Output::of_query(query, rows.partitions.concat());
                execution.database.last_counts.found_rows = output.row_count();
                query.kept_rows.iter().for_each(|kept| output.keep(kept));
                output
            }
            StatementPlan::Write(_) => self.run_writes(&plan, &with).await?,
        };
        self.observe(&plan, output.affected);
        (self.has_run_plan, self.execution.recorder.trace.plan_cache_hit) = (true, cache_hit);
        self.execution.recorder.narration.add(move |trace| {
            let running = pipeline::running(&plan, trace);
            trace
                .pipeline
                .extend(pipeline::until_planned(steps, &plan, cache_hit).into_iter().chain(running));
        });
        Ok(output)
    }

    /// Tells the imitated system of a query or a write that has run.
    pub(super) fn observe(&mut self, plan: &StatementPlan, affected: Option<u64>) {
        self.execution.notices.extend((self.system.observe)(&mut self.session.of_systems, plan, affected));
    }

    async fn explain(&mut self, planned: Planned, options: ExplainOptions) -> Result<Output> {
        let explain = &self.system.explain;
        let (plan, with) = (planned.plan.clone(), planned.with.clone());
        let footer = (explain.footer)(&planned, options);
        let run: Option<Trace> = if options.analyze {
            self.run_plan(planned).await?;
            if self.invocation.skips_queries && !self.wrote {
                return Ok(Output::done("EXPLAIN"));
            }
            self.session.writes += u64::from(std::mem::take(&mut self.wrote));
            self.commit_if_alone().await?;
            Some(self.execution.finish_trace().clone())
        } else {
            let trace = self.execution.recorder.told();
            trace.plan_cache_hit = planned.cache_hit;
            trace.pipeline.extend(pipeline::until_planned(planned.steps, &plan, planned.cache_hit));
            if let StatementPlan::Write(write) = &plan {
                write.choice.record(trace);
            }
            None
        };
        // Routing an INSERT draws from sequences, which EXPLAIN must not use up.
        let mut scratch = self.execution.scratch();
        // A run's counts are found by position in its trace, which holds several plans if WITH writes.
        let (run, whole_run) = if with.is_empty() { (run, None) } else { (None, run) };
        let mut lines = match (options.kind, &plan) {
            (ExplainKind::Sharding, _) => {
                return Ok(Output::table("EXPLAIN", (REPORTS.sharding)(&plan, &mut scratch)?));
            }
            (ExplainKind::Optimizer, _) => {
                return Ok(Output::table("EXPLAIN", (REPORTS.optimizer)(&plan, &mut scratch)?));
            }
            _ if let Some(explain_whole) = explain.with_writes.filter(|_| !with.is_empty()) => {
                return Ok(Output::lines(
                    "EXPLAIN",
                    explain.heading,
                    &explain_whole(&plan, &with, &mut scratch)?,
                ));
            }
            (_, StatementPlan::Query(query)) => (explain.query)(query, &scratch.database, run.as_ref()),
            (_, StatementPlan::Write(write)) => (explain.write)(write, &mut scratch, run.as_ref())?,
        };
        for write in &with {
            lines.push(format!("  CTE {}", write.name));
            lines.extend(
                (explain.write)(&write.plan, &mut scratch, None)?.iter().map(|line| format!("    {line}")),
            );
        }
        if let Some(trace) = whole_run {
            lines.push("As it ran:".into());
            lines.extend(trace.explain.iter().map(|line| format!("  {line}")));
        }
        lines.extend(footer);
        Ok(Output::lines("EXPLAIN", explain.heading, &lines))
    }
}

fn is_wrapper(token: &Token) -> bool {
    keyword(token) == Keyword::EXPLAIN
        || matches!(token, Token::Word(word) if word.value.eq_ignore_ascii_case("trace"))
}

/// The tokens of the statement after EXPLAIN and its options, unless it starts with a parenthesis.
fn wrapped_tokens(tokens: &[TokenWithSpan]) -> Option<Vec<TokenWithSpan>> {
    let start = tokens.iter().position(|token| starts_plannable(&token.token))?;
    let count = |wanted: Token| tokens[..start].iter().filter(|token| token.token == wanted).count();
    let is_whole = count(Token::LParen) == count(Token::RParen)
        && !matches!(&tokens[1].token, Token::Word(word) if word.value.eq_ignore_ascii_case("sel"));
    is_whole.then(|| tokens[start..].to_vec())
}
