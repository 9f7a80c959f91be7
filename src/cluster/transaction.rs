//! BEGIN, COMMIT, ROLLBACK and savepoints. To go back is to take up an earlier snapshot again.

use super::cache::PlanCache;
use super::dispatch::Running;
use super::output::Output;
use super::template::keyword;
use crate::base::error::{Error, Result};
use crate::run::ddl::{empty_temporary_tables, end_local_settings};
use crate::run::execution::Participants;
use crate::run::write::{check_deferred, check_deferred_keys};
use crate::sql;
use crate::sql::constraint::Deferral;
use crate::store::database::{Database, TransactionState};
use crate::store::profile::writes::CommitRule;
use crate::store::shard::Paged;
use crate::systems::SessionMemory;
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::TokenWithSpan;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Transaction {
    /// Where BEGIN was, then the savepoints. It is empty outside a transaction.
    marks: Paged<Rc<Mark>>,
    participants: Rc<Participants>,
    /// What the imitated system remembers until the transaction ends.
    of_systems: SessionMemory,
    aborted: bool,
}

struct Mark {
    name: Option<String>,
    database: Database,
    participants: Rc<Participants>,
    /// The memory that only the savepoints before this one hold.
    bytes_in_earlier: u64,
}

impl Transaction {
    pub(super) fn is_open(&self) -> bool {
        self.marks.len() > 0
    }

    pub(super) fn is_aborted(&self) -> bool {
        self.aborted
    }

    /// The memory that only savepoints still hold. BEGIN's copy is left out, like the copy that any one statement
    /// keeps to go back to, so a transaction can do what its statements could do alone.
    pub fn bytes_in_savepoints(&self, database: &Database) -> u64 {
        let newest = self.marks.last().filter(|mark| mark.name.is_some());
        newest.map_or(0, |mark| mark.bytes_in_earlier + mark.database.storage.bytes_not_in(&database.storage))
    }

    /// Leaves an open transaction fit only to be rolled back, and says whether that is new.
    pub fn abort(&mut self) -> bool {
        self.is_open() && !std::mem::replace(&mut self.aborted, true)
    }

    /// Fails if the transaction is aborted and the statement would not end it.
    pub fn admit(&self, tokens: &[TokenWithSpan]) -> Result<()> {
        let first = tokens.first().map(|first| keyword(&first.token));
        if !self.aborted
            || matches!(first, Some(Keyword::COMMIT | Keyword::END | Keyword::ROLLBACK | Keyword::ABORT))
        {
            return Ok(());
        }
        Err(Error::in_failed_sql_transaction(
            "current transaction is aborted, commands ignored until end of transaction block",
        )
        .with_hint("Run ROLLBACK, or ROLLBACK TO a savepoint."))
    }

    fn savepoint(&self, name: &str) -> Result<usize> {
        let found = (0..self.marks.len())
            .rfind(|&at| self.marks.get(at).is_some_and(|mark| mark.name.as_deref() == Some(name)));
        found.ok_or_else(|| {
            Error::invalid_savepoint_specification(format!("savepoint \"{name}\" does not exist"))
        })
    }
}

impl Running<'_> {
    pub(super) async fn control_transaction(&mut self, command: sql::TransactionCommand) -> Result<Output> {
        use sql::TransactionCommand::{
            Begin, Chain, Commit, Release, Rollback, RollbackTo, Savepoint, SetConstraints, SetModes,
        };
        let (is_open, aborted) = (self.session.transaction.is_open(), self.session.transaction.aborted);
        let name = match command {
            Chain { commits } => return Box::pin(self.chain(if commits { Commit } else { Rollback })).await,
            Begin(_) => "BEGIN",
            SetModes(_) => "SET",
            SetConstraints { .. } => "SET CONSTRAINTS",
            Commit if !aborted => "COMMIT",
            Commit | Rollback | RollbackTo(_) => "ROLLBACK",
            Savepoint(_) => "SAVEPOINT",
            Release(_) => "RELEASE",
        };
        match command {
            Begin(_) if is_open => {
                self.execution.notices.push("there is already a transaction in progress".into())
            }
            Begin(modes) => {
                self.mark(None);
                let database = &mut self.execution.database;
                let read_only = modes.read_only.or(Some(database.settings.default_read_only));
                database.transaction.modes = sql::TransactionModes { read_only, ..modes };
                database.transaction.stopped_clock = database
                    .settings
                    .has_later_postgres_rules()
                    .then_some(self.execution.context.statement_start);
            }
            SetModes(_) | SetConstraints { .. } if !is_open => {
                self.execution.notices.push("this has no effect outside a transaction block".into())
            }
            SetModes(new) => {
                let modes = &mut self.execution.database.transaction.modes;
                modes.read_only = new.read_only.or(modes.read_only);
                modes.isolation = new.isolation.or(modes.isolation);
            }
            SetConstraints { names, deferred } => self.set_constraints(&names, deferred).await?,
            Commit | Rollback if !is_open => {
                self.execution.notices.push("there is no transaction in progress".into())
            }
            _ if !is_open => {
                return Err(Error::no_active_sql_transaction(
                    "savepoints can only be used in transaction blocks",
                )
                .with_hint("Run BEGIN first."));
            }
            Commit if !aborted => {
                if let Err(error) = self.end_transaction().await {
                    self.go_back(0);
                    (self.session.transaction, self.has_rolled_back) = (Transaction::default(), true);
                    return Err(error);
                }
                let participants = std::mem::take(&mut self.session.transaction).participants;
                self.record_commit(&participants);
            }
            Commit | Rollback => {
                if command == Commit {
                    self.execution
                        .notices
                        .push("a statement had failed, so the transaction was rolled back".into());
                }
                self.go_back(0);
                self.session.transaction = Transaction::default();
            }
            Chain { .. } => {}
            Savepoint(name) => self.mark(Some(name)),
            Release(name) => {
                let at = self.session.transaction.savepoint(&name)?;
                let marks = &mut self.session.transaction.marks;
                // READ ONLY lasts only as long as the savepoint under which it was set.
                if let Some(mark) = marks.get(at) {
                    self.execution.database.transaction.modes = mark.database.transaction.modes;
                }
                marks.truncate(at);
            }
            RollbackTo(name) => self.go_back(self.session.transaction.savepoint(&name)?),
        }
        Ok(Output::done(name))
    }

    /// Ends the transaction by `end`, and begins another like it.
    async fn chain(&mut self, end: sql::TransactionCommand) -> Result<Output> {
        if !self.session.transaction.is_open() {
            return Err(Error::no_active_sql_transaction("AND CHAIN can only be used in transaction blocks"));
        }
        let modes = self.execution.database.transaction.modes;
        let output = self.control_transaction(end).await?;
        self.control_transaction(sql::TransactionCommand::Begin(modes)).await?;
        Ok(output)
    }

    async fn set_constraints(&mut self, names: &[String], deferred: bool) -> Result<()> {
        let Database { catalog, transaction, .. } = &mut self.execution.database;
        for name in names {
            if !catalog.tables().any(|table| table.constraint_names().any(|known| known == name)) {
                return Err(Error::undefined_object(format!("constraint \"{name}\" does not exist")));
            }
            let foreign = catalog
                .tables()
                .flat_map(|table| &table.foreign_keys)
                .map(|key| (&key.name, key.options.deferral));
            let unique =
                catalog.tables().flat_map(|table| &table.unique_keys).map(|key| (&key.name, key.deferral));
            if deferred && foreign.chain(unique).any(|key| key == (name, Deferral::NotDeferrable)) {
                return Err(Error::wrong_object_type(format!("constraint \"{name}\" is not deferrable")));
            }
        }
        transaction.set_deferred(names, deferred);
        // The checks that go on waiting are counted anew.
        transaction.deferred_bytes = 0;
        check_deferred_keys(&mut self.execution, false).await?;
        check_deferred(&mut self.execution, false).await
    }

    /// Runs the checks that have waited for the commit, and ends what was set for this transaction alone.
    async fn end_transaction(&mut self) -> Result<()> {
        check_deferred_keys(&mut self.execution, true).await?;
        check_deferred(&mut self.execution, true).await?;
        empty_temporary_tables(&mut self.execution)?;
        end_local_settings(&mut self.execution.database)?;
        self.execution.database.transaction = TransactionState::default();
        Ok(())
    }

    /// The first release took READ ONLY and went on writing.
    pub(super) fn refuse_if_read_only(&mut self, command: &str) -> Result<()> {
        let database = &self.execution.database;
        if database.is_read_only() {
            let error = Error::read_only_sql_transaction(format!(
                "cannot execute {command} in a read-only transaction"
            ));
            self.execution.notices.push(database.settings.refuse_since_first_release(error)?);
        }
        Ok(())
    }

    fn mark(&mut self, name: Option<String>) {
        let (transaction, database) = (&mut self.session.transaction, self.execution.database.clone());
        let bytes_in_earlier = transaction.bytes_in_savepoints(&database);
        transaction.marks.push(Rc::new(Mark {
            name,
            bytes_in_earlier,
            database,
            participants: transaction.participants.clone(),
        }));
    }

    fn go_back(&mut self, at: usize) {
        let transaction = &mut self.session.transaction;
        transaction.marks.truncate(at + 1);
        let Some(mark) = transaction.marks.last() else { return };
        let undone = std::mem::replace(&mut self.execution.database, mark.database.clone());
        transaction.aborted = false;
        if undone.settings.profile.writes.commit == CommitRule::ChangedNodes {
            transaction.participants = mark.participants.clone();
        }
        self.execution.database.variables = undone.variables.clone();
        let catalog = &mut self.execution.database.catalog;
        if undone.catalog.version() != catalog.version() {
            // The versions that were taken back will be given out again, for other definitions.
            self.session.cache = PlanCache::default();
        }
        catalog.last_insert_id = undone.catalog.last_insert_id;
        // As in every real system, a value that was drawn is not drawn again.
        for (name, drawn) in undone.catalog.sequences_changed_since(&catalog.clone()) {
            if let Ok(sequence) = catalog.sequence_mut(name) {
                // One that was restarted, by TRUNCATE or ALTER, goes back to where it was.
                let is_ahead = |last: &i64| {
                    sequence.last.is_none_or(|before| (*last > before) == (sequence.increment > 0))
                };
                sequence.last = drawn.last.filter(is_ahead).or(sequence.last);
            }
        }
    }

    /// Outside a transaction, a statement commits its own writes.
    pub(super) async fn commit_if_alone(&mut self) -> Result<()> {
        if !self.session.transaction.is_open() {
            self.end_transaction().await?;
        }
        let participants = std::mem::take(&mut self.execution.participants);
        let transaction = &mut self.session.transaction;
        let mut memory = std::mem::take(&mut transaction.of_systems);
        let notice = (self.system.admit)(&mut memory, &self.execution)?;
        self.execution.notices.extend(notice);
        self.execution.visits.clear();
        if transaction.is_open() {
            transaction.of_systems = memory;
            Rc::make_mut(&mut transaction.participants).extend(participants);
        } else if !participants.nodes.is_empty() {
            self.record_commit(&participants);
        }
        Ok(())
    }

    fn record_commit(&mut self, participants: &Participants) {
        let Database { settings, catalog, .. } = &self.execution.database;
        let commit = participants.commit(settings.profile.writes.commit, catalog.coordinator());
        self.execution.recorder.trace.commit = Some(commit);
    }
}
