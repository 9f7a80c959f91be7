//! A workspace is a history of statements: replaying them, with their clocks and files, gives the same cluster.
//!
//! The history is the truth. Only [`Workspace::run`] takes statements from the editor's script. Every other
//! change works on the history, and returns a [`ScriptEdit`] that makes the script reflect it.
//!
//! A change that fails or is given up halfway leaves a workspace unusable, so callers change a clone.

mod changes;
mod editor;
mod entry;
mod example;
mod failures;
mod files;
mod outcome;
mod places;
mod queries;
mod results;
mod script_edit;
mod setting;
mod snapshots;
mod statement;
mod stored;
mod undo;
mod wire;

pub use editor::sources;
pub use files::{File, Files};
pub use snapshots::STATEMENT_COST;
pub use statement::StatementText;
pub use stored::abridged;
pub use wire::*;

use crate::base::error::{Error, Result};
use crate::base::limits::MAX_PAGE_ROWS;
use crate::cluster::Cluster;
use crate::lab::monitor::Monitor;
use crate::sql::{Lexing, Splitter};
use crate::store::settings::StartOptions;
use entry::{Entry, Recording};
use results::Results;
use snapshots::Snapshots;
use std::mem::take;
use std::rc::Rc;
use undo::UndoSteps;

#[derive(Clone)]
pub struct Workspace {
    options: StartOptions,
    /// It belongs to the device rather than to the work, so it is not saved.
    memory_limit_mb: Option<u32>,
    pub files: Files,
    entries: Vec<Rc<Entry>>,
    /// A saved history that has yet to be replayed. While there is one, there are no entries.
    waiting: Vec<Recording>,
    steps: UndoSteps,
    cluster: Cluster,
    snapshots: Snapshots,
    results: Results,
}

impl Workspace {
    pub fn new(options: StartOptions, memory_limit_mb: Option<u32>) -> Result<Self> {
        let mut cluster = Cluster::start(&options)?;
        if let Some(megabytes) = memory_limit_mb {
            cluster.set_memory_limit(u64::from(megabytes) << 20);
        }
        Ok(Self {
            options,
            memory_limit_mb,
            files: Files::default(),
            entries: Vec::new(),
            waiting: Vec::new(),
            steps: UndoSteps::default(),
            snapshots: Snapshots::new(cluster.clone()),
            cluster,
            results: Results::default(),
        })
    }

    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    fn lexing(&self) -> Lexing {
        self.cluster.database().settings.lexing()
    }

    /// The history, whether or not it has been replayed.
    fn recordings(&self) -> impl Iterator<Item = &Recording> {
        self.entries.iter().map(|entry| &entry.recording).chain(&self.waiting)
    }

    fn entry(&self, position: usize) -> Result<&Entry> {
        let entry = self.entries.get(position).map(Rc::as_ref);
        entry.ok_or_else(|| {
            Error::object_not_in_prerequisite_state("that statement is no longer in the history")
        })
    }

    /// Runs a script, or a part of it, after the history or in its place.
    pub async fn run(&mut self, script: &str, options: &RunOptions, monitor: &Monitor) -> Result<RunReport> {
        if !options.from_empty {
            self.resume(monitor).await?;
            return self.run_at(self.entries.len(), script, options, monitor).await;
        }
        let before = self.timeline();
        self.waiting.clear();
        let report = self.run_at(0, script, options, monitor).await?;
        if !before.is_continued_by(self) {
            self.remember(Action::RunAll, before, None, None);
        }
        Ok(report)
    }

    /// Puts a script's statements in place of the history from `first` on, reusing those that are there already.
    async fn run_at(
        &mut self,
        first: usize,
        script: &str,
        options: &RunOptions,
        monitor: &Monitor,
    ) -> Result<RunReport> {
        let selected = |selection| editor::selected_bytes(script, selection, self.lexing());
        let part = options.selection.map_or(0..script.len(), selected);
        let text = &script[part.clone()];
        let shift = editor::shift_after(&script[..part.start]);
        let mut lexing = self.lexing_before(first);
        let mut splitter = Splitter::default();
        let mut starts = Vec::new();
        let mut reused = 0;
        while let Some(source) = splitter.next(text, lexing) {
            let mut statement = StatementText::from_source(text, &source);
            statement.start = shift(statement.start);
            let at = first + starts.len();
            if self.entries.get(at).is_some_and(|entry| entry.stands_for(&statement, &self.files)) {
                reused += 1;
            } else {
                monitor.set_done(source.range.start, text.len());
                self.rewind(at, monitor).await?;
                self.append(Recording::new(statement), &self.files.clone(), monitor).await?;
            }
            starts.push(part.start + source.range.start);
            lexing = self.entries[at].next_lexing;
            if self.entries[at].summary.error.is_some() && !options.keep_going {
                break;
            }
        }
        self.rewind(first + starts.len(), monitor).await?;
        Ok(RunReport { history: self.history_after_run(script, &starts), first, reused })
    }

    fn lexing_before(&self, position: usize) -> Lexing {
        match position.checked_sub(1) {
            Some(previous) => self.entries[previous].next_lexing,
            None => self.snapshots.before(0).1.database().settings.lexing(),
        }
    }

    /// Replays the history that was restored, unless that has been done.
    pub async fn resume(&mut self, monitor: &Monitor) -> Result<()> {
        if self.waiting.is_empty() {
            return Ok(());
        }
        let recordings = take(&mut self.waiting);
        self.replay(self.options.clone(), recordings, monitor).await
    }

    /// Makes `recordings` the history. The beginning that it shares with the present one does not run again.
    async fn replay(
        &mut self,
        options: StartOptions,
        recordings: Vec<Recording>,
        monitor: &Monitor,
    ) -> Result<()> {
        if options != self.options {
            let empty = Self::new(options, self.memory_limit_mb)?;
            *self = Self { files: take(&mut self.files), steps: take(&mut self.steps), ..empty };
        }
        self.waiting.clear();
        let shared = entry::shared_length(self.recordings(), recordings.iter());
        self.rewind(shared, monitor).await?;
        let total = recordings.len();
        for (done, recording) in recordings.into_iter().enumerate().skip(shared) {
            monitor.set_done(done, total);
            // A recording brings the file that it read, and must not find one that was added since.
            self.append(recording, &Files::default(), monitor).await?;
        }
        Ok(())
    }

    async fn append(&mut self, recording: Recording, files: &Files, monitor: &Monitor) -> Result<()> {
        let rows_before = monitor.runtime.rows_handled();
        let (entry, result) = recording.replay(&mut self.cluster, files, MAX_PAGE_ROWS, monitor).await?;
        let rows = monitor.runtime.rows_handled() - rows_before;
        // A statement that was passed over left the cluster's rows alone, so it needs no snapshot.
        if let Some(result) = result {
            self.snapshots.push(self.entries.len() + 1, &self.cluster, rows, &result);
            self.results.keep(self.entries.len(), Rc::new(result));
        }
        self.entries.push(Rc::new(entry));
        Ok(())
    }

    /// Forgets all but the first `length` statements.
    async fn rewind(&mut self, length: usize, monitor: &Monitor) -> Result<()> {
        if length < self.entries.len() {
            self.cluster = self.cluster_after(length, monitor).await?;
            self.entries.truncate(length);
            self.snapshots.truncate(length);
            self.results.truncate(length);
        }
        Ok(())
    }

    /// The cluster as the first `length` statements left it.
    pub async fn cluster_after(&self, length: usize, monitor: &Monitor) -> Result<Cluster> {
        if length >= self.entries.len() {
            return Ok(self.cluster.clone());
        }
        let (done, mut cluster) = self.snapshots.before(length);
        for entry in &self.entries[done..length] {
            entry.recording.clone().replay(&mut cluster, &Files::default(), 0, monitor).await?;
        }
        Ok(cluster)
    }

    /// Every statement since the cluster was empty.
    pub fn history(&self) -> Vec<HistoryEntry> {
        self.entries.iter().map(|entry| entry.summary.clone()).collect()
    }

    /// All that a page shows of the workspace besides the cluster, with places in `script` as it is now.
    pub fn status(&self, script: &str) -> Status {
        Status {
            options: self.options.clone(),
            files: self.files.list(),
            history: self.history_in(script),
            waiting: self.waiting.len(),
            undoes: self.undoes(),
            keeps_first_release: self.cluster.database().settings.keeps_first_release(),
        }
    }

    /// Those of the history, in order.
    pub fn statements(&self) -> impl Iterator<Item = &StatementText> {
        self.entries.iter().map(|entry| &entry.recording.statement)
    }

    pub fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }
}
