//! A statement that has run, with all that it takes to run it again to the same effect.

use super::files::{File, Files};
use super::outcome::RecordedOutcome;
use super::snapshots::STATEMENT_COST;
use super::{HistoryEntry, StatementText};
use crate::base::error::Result;
use crate::base::words::excerpt;
use crate::cluster::{Cluster, Invocation};
use crate::lab::monitor::{Monitor, unix_ms};
use crate::sql::Lexing;
use crate::trace::result::StatementResult;
use std::cell::RefCell;

/// A statement and its inputs.
#[derive(Clone)]
pub struct Recording {
    pub statement: StatementText,
    pub unix_ms: i64,
    /// The file that it read, which may since have been replaced under its name.
    pub file: Option<File>,
    /// What came of it, if it is known to change nothing. A replay then passes over it.
    pub outcome: Option<RecordedOutcome>,
    /// Whether the first release saved it.
    pub is_of_first_release: bool,
}

pub struct Entry {
    pub recording: Recording,
    pub summary: HistoryEntry,
    /// How many more nodes the cluster had after it than before.
    pub nodes_added: isize,
    /// How the statement after it is read.
    pub next_lexing: Lexing,
}

impl Recording {
    /// A statement that is about to run for the first time.
    pub fn new(statement: StatementText) -> Self {
        Self { statement, unix_ms: unix_ms(), file: None, outcome: None, is_of_first_release: false }
    }

    /// The same statement, for a cluster on which it may turn out differently.
    pub fn afresh(&self) -> Self {
        Self { outcome: None, ..self.clone() }
    }

    fn is_same(&self, other: &Self) -> bool {
        let hash = |recording: &Self| recording.file.as_ref().map(|file| file.hash.clone());
        self.unix_ms == other.unix_ms
            && self.is_of_first_release == other.is_of_first_release
            && self.statement.has_text_of(&other.statement)
            && hash(self) == hash(other)
    }

    async fn run_as_recorded(&self, cluster: &mut Cluster, invocation: Invocation<'_>) -> StatementResult {
        let settings = &mut cluster.database_mut().settings;
        settings.replays_first_release = self.is_of_first_release && settings.keeps_first_release();
        let result = self.statement.run(cluster, invocation).await;
        cluster.database_mut().settings.replays_first_release = false;
        result
    }

    /// Leaves the cluster as running the statement would. There is a result only if it had to run.
    pub async fn replay(
        self,
        cluster: &mut Cluster,
        files: &Files,
        max_rows: usize,
        monitor: &Monitor,
    ) -> Result<(Entry, Option<StatementResult>)> {
        let Some(outcome) = self.outcome.clone() else {
            let (entry, result) = self.run(cluster, files, max_rows, monitor).await?;
            return Ok((entry, Some(result)));
        };
        monitor.runtime.checkpoint(STATEMENT_COST).await?;
        if !outcome.failed() {
            // Later statements depend on the plan cache, and their random values on the count of queries.
            let invocation =
                Invocation { unix_ms: self.unix_ms, skips_queries: true, ..monitor.invocation() };
            let result = self.run_as_recorded(cluster, invocation).await;
            // MySQL's FOUND_ROWS() reads the count of the query that was passed over.
            if result.command == "SELECT" && result.columns.is_empty() {
                cluster.database_mut().last_counts.found_rows = outcome.rows.unwrap_or(0);
            }
        }
        let entry = Entry {
            summary: outcome.into_summary(excerpt(self.statement.sql())),
            recording: self,
            nodes_added: 0,
            next_lexing: cluster.database().settings.lexing(),
        };
        Ok((entry, None))
    }

    /// Fails only if it is cancelled.
    pub async fn run(
        mut self,
        cluster: &mut Cluster,
        files: &Files,
        max_rows: usize,
        monitor: &Monitor,
    ) -> Result<(Entry, StatementResult)> {
        let sql = excerpt(self.statement.sql());
        monitor.set_label(&sql);
        monitor.runtime.checkpoint(STATEMENT_COST).await?;
        let path = RefCell::new(None);
        let file = RefCell::new(self.file.take());
        let read_file = |name: &str, _encoding: Option<&str>| {
            path.replace(Some(name.to_owned()));
            let found = file.take().map_or_else(|| files.get(name).cloned(), Ok)?;
            Ok(file.borrow_mut().insert(found).text.clone())
        };
        let invocation =
            Invocation { unix_ms: self.unix_ms, read_file: &read_file, max_rows, ..monitor.invocation() };
        let revision = cluster.revision();
        let nodes = node_count(cluster);
        let result = self.run_as_recorded(cluster, invocation).await;

        let summary = HistoryEntry { file: path.into_inner(), ..HistoryEntry::new(sql, &result) };
        let outcome = (cluster.revision() == revision).then(|| RecordedOutcome::of(summary.clone()));
        let entry = Entry {
            recording: Self { file: file.into_inner(), outcome, ..self },
            summary,
            nodes_added: node_count(cluster) - nodes,
            next_lexing: cluster.database().settings.lexing(),
        };
        Ok((entry, result))
    }
}

pub fn node_count(cluster: &Cluster) -> isize {
    cluster.database().catalog.node_count() as isize
}

/// How many statements two histories have in common before they part.
pub fn shared_length<'a>(
    one: impl Iterator<Item = &'a Recording>,
    other: impl Iterator<Item = &'a Recording>,
) -> usize {
    one.zip(other).take_while(|(one, other)| one.is_same(other)).count()
}

impl Entry {
    pub fn changed_cluster(&self) -> bool {
        self.recording.outcome.is_none()
    }

    /// Whether running `statement` in its place would give the same again. An error names its line,
    /// so a failed statement must also not have moved.
    pub fn stands_for(&self, statement: &StatementText, files: &Files) -> bool {
        let Recording { statement: recorded, file, .. } = &self.recording;
        let same_file =
            |path| files.get(path).ok().map(|file| &file.hash) == file.as_ref().map(|file| &file.hash);
        recorded.has_text_of(statement)
            && self.summary.file.as_deref().is_none_or(same_file)
            && (self.summary.error.is_none() || recorded.start == statement.start)
    }
}

impl HistoryEntry {
    pub fn new(sql: String, result: &StatementResult) -> Self {
        Self {
            sql,
            range: None,
            command: result.command.clone(),
            rows: result.affected.or((!result.columns.is_empty()).then_some(result.row_count)),
            rows_moved: result.trace.rows_moved,
            rows_gathered: result.trace.rows_gathered,
            modelled_ms: result.trace.modelled_ms,
            notices: result.notices.clone(),
            file: None,
            error: result.error.clone(),
            error_range: None,
        }
    }
}
