//! The front door: a cluster takes SQL and returns results.
//!
//! A statement works on its own copy of the database, which shares all rows with the original. The cluster
//! takes that copy over only once the statement has succeeded, so one that fails or is cancelled changes nothing.

mod cache;
mod dispatch;
mod first_release;
mod output;
mod pipeline;
mod planning;
mod prepared;
mod stencil;
mod template;
mod transaction;
mod what_if;
mod with;

use crate::base::error::{Error, Result};
use crate::base::runtime::Runtime;
use crate::run::execution::ReadFile;
use crate::run::record::Narration;
use crate::sql::{Source, Splitter};
use crate::store::database::Database;
use crate::store::profile::ProfileName;
use crate::store::settings::StartOptions;
use crate::systems;
use crate::trace::result::{Cell, StatementResult};
use dispatch::{Running, SessionState};
use serde::{Deserialize, Serialize};

/// What a new cluster starts with. Whatever is left out follows the profile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub profile: Option<ProfileName>,
    pub nodes: Option<usize>,
    pub shards: Option<usize>,
}

/// What a statement depends on besides its text and the cluster.
#[derive(Clone)]
pub(crate) struct Invocation<'a> {
    /// The statement's clock, in milliseconds since 1970.
    pub unix_ms: i64,
    /// Tells its generated values from another statement's. `None` leaves the counting to the cluster.
    pub number: Option<u64>,
    pub parameters: &'a [Cell],
    pub read_file: ReadFile<'a>,
    /// Rows past this many are counted in `row_count` but not returned.
    pub max_rows: usize,
    /// A query is planned and counted, which leaves the session as running it would, but gives no rows.
    pub skips_queries: bool,
    pub runtime: Runtime,
}

/// A coordinator and its workers. Cloning one is a cheap snapshot.
///
/// ```
/// use shardlab::{Cell, Cluster, Options};
///
/// let mut cluster = Cluster::new(Options::default())?;
/// let results = cluster.execute(
///     "CREATE TABLE t (id int) DISTRIBUTED BY (id);
///      INSERT INTO t SELECT generate_series(1, 1000);
///      SELECT count(*) FROM t WHERE id = 7",
/// );
/// assert_eq!(results[2].rows, [[Cell::Int(1)]]);
/// assert_eq!(results[2].trace.shards_touched, 1);
/// # Ok::<(), shardlab::Error>(())
/// ```
#[derive(Clone)]
pub struct Cluster {
    database: Database,
    session: SessionState,
    revision: u64,
}

impl Cluster {
    pub fn new(options: Options) -> Result<Self> {
        let Options { profile, nodes, shards } = options;
        Self::start(&StartOptions { profile, nodes, shards, compatibility: None })
    }

    /// As `new`. Programs spell out the fields of [`Options`], so options that came later are not among them.
    pub(crate) fn start(options: &StartOptions) -> Result<Self> {
        Ok(Self {
            database: Database::new(options, systems::EXTENSIONS)?,
            session: SessionState::default(),
            revision: 0,
        })
    }

    /// Runs a script, and returns a result for each statement. It stops after one that fails.
    pub fn execute(&mut self, sql: &str) -> Vec<StatementResult> {
        let (mut splitter, mut results) = (Splitter::default(), Vec::<StatementResult>::new());
        let runtime = Runtime::default();
        while results.last().is_none_or(|result| result.error.is_none())
            && let Some(source) = splitter.next(sql, self.database.settings.lexing())
        {
            let invocation = Invocation {
                unix_ms: chrono::Utc::now().timestamp_millis(),
                number: None,
                parameters: &[],
                read_file: &|path, _| {
                    Err(Error::undefined_file(format!("file \"{path}\" cannot be read here")))
                },
                max_rows: usize::MAX,
                skips_queries: false,
                runtime: runtime.clone(),
            };
            results.push(runtime.finish(self.run(sql, &source, invocation)));
        }
        results
    }

    /// Runs one statement of `script`. Dropping the future leaves the cluster as it was.
    pub(crate) async fn run(
        &mut self,
        script: &str,
        source: &Source,
        invocation: Invocation<'_>,
    ) -> StatementResult {
        let (mut result, mut narration) = self.run_untold(script, source, invocation).await;
        narration.tell(&mut result.trace);
        result
    }

    /// The same, but the trace has only its counts until the narration is told.
    pub(crate) async fn run_untold(
        &mut self,
        script: &str,
        source: &Source,
        invocation: Invocation<'_>,
    ) -> (StatementResult, Narration) {
        let runtime = invocation.runtime.clone();
        let mut running = Running::new(self.database.clone(), self.session.clone(), invocation);
        let mut outcome = running.run(script, source).await;
        if let Err(error) = &outcome
            && error.is_about_rows()
            && running.execution.recorder.may_have_failed_needlessly
        {
            running = Running::new(self.database.clone(), self.session.clone(), running.into_invocation());
            outcome = Box::pin(running.run_cautiously(script, source, error.clone())).await;
        }
        match outcome.and_then(|result| self.admit(&running.execution.database, &runtime).map(|()| result)) {
            Ok(mut result) => {
                self.revision += u64::from(running.changed);
                let mut narration;
                (result.trace, narration) = running.execution.take_trace();
                result.notices = running.execution.notices;
                result.notices.extend(result.trace.extrapolated.as_ref().map(|full| full.sentence.clone()));
                narration.add(pipeline::outcome(&result, running.has_run_plan));
                (self.database, self.session) = (running.execution.database, running.session);
                self.count_savepoints();
                (result, narration)
            }
            Err(error) => {
                if running.has_rolled_back {
                    self.revision += 1;
                    (self.database, self.session) = (running.execution.database, running.session);
                    self.count_savepoints();
                } else if self.database.settings.profile.writes.error_aborts_transaction {
                    self.revision += u64::from(self.session.transaction.abort());
                }
                let mut result = StatementResult {
                    error: Some(error.at(source.start.span_to(source.start))),
                    ..Default::default()
                };
                result.trace.nodes = self.database.catalog.node_count();
                (result, Narration::default())
            }
        }
    }

    /// Fails if a statement has made the tables outgrow the memory limit. It may have reserved less than they count,
    /// since it holds a repeated value once.
    fn admit(&self, changed: &Database, runtime: &Runtime) -> Result<()> {
        let (before, after) = (self.database.storage.bytes(), changed.storage.bytes());
        if after <= before.max(changed.settings.memory_limit) || changed.settings.keeps_first_release() {
            return Ok(());
        }
        runtime.limit_memory(changed.settings.memory_limit, before);
        runtime.ensure_room(after - before)
    }

    fn count_savepoints(&mut self) {
        let is_counted = !self.database.settings.keeps_first_release();
        let bytes = if is_counted { self.session.transaction.bytes_in_savepoints(&self.database) } else { 0 };
        self.database.storage.bytes_in_savepoints = bytes + self.database.transaction.deferred_bytes;
    }

    pub(crate) fn database(&self) -> &Database {
        &self.database
    }

    /// Grows with each statement that a replay would have to run again.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn set_memory_limit(&mut self, bytes: u64) {
        self.database.settings.memory_limit = bytes;
    }
}
