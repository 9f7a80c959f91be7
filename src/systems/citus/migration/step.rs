//! The phases of a migration, and how a step is put into words.

use super::wire::{LockMode, Migration, MigrationPhase, MigrationStep, TableLock};
use crate::base::words::{counted, listed};
use crate::store::export::Export;

/// In the order in which they run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MigrationStage {
    Prepare,
    Gather,
    AddColumns,
    Backfill,
    Verify,
    BuildIndexes,
    Release,
    SwapKeys,
    Distribute,
    Restore,
}

impl MigrationStage {
    fn phase(self) -> MigrationPhase {
        let (title, advice) = match self {
            Self::Prepare => (
                "Prepare",
                "Every node needs Citus, the database and its extensions. Name the coordinator with citus_set_coordinator_host, and add the workers with citus_add_node before the next phase. Without them, Citus puts every shard on the coordinator.",
            ),
            Self::Gather => (
                "Bring tables back to the coordinator",
                "These are distributed already, but not as the design has them. The coordinator needs room for their rows.",
            ),
            Self::AddColumns => (
                "Add columns",
                "Then release the application that writes them in every new row. A step that waits for a lock holds up all that come after it, so set lock_timeout, and try again if it runs out.",
            ),
            Self::Backfill => (
                "Backfill",
                "The application goes on running. On a large table, run the UPDATE in ranges of its key, since it holds each row's lock until it commits.",
            ),
            Self::Verify => (
                "Check the rows against the new foreign keys",
                "A row whose parent is another tenant's would fail only at the end, once it is distributed. Each query here returns nothing if all is well, and otherwise fails with the number of rows to mend.",
            ),
            Self::BuildIndexes => (
                "Build the new keys beside the old",
                "Run these outside a transaction. If one fails, drop the invalid index that it leaves before you try again.",
            ),
            Self::Release => (
                "Drop what stands in the way",
                "From here to the last phase the foreign keys are not enforced, so stop the application's writes.",
            ),
            Self::SwapKeys => (
                "Swap the keys",
                "An ON CONFLICT that names an old key's columns has to name the new ones from here on.",
            ),
            Self::Distribute => (
                "Distribute, parents first",
                "Each table can be read while its rows are copied. Afterwards the coordinator's own copy is out of reach, and is removed.",
            ),
            Self::Restore => (
                "Restore the foreign keys",
                "Writes can start again once each is added, since it holds for new rows before it is validated.",
            ),
        };
        let outage = match self {
            Self::Prepare | Self::AddColumns | Self::Backfill | Self::Verify | Self::BuildIndexes => None,
            Self::Gather | Self::SwapKeys => Some("reads and writes stop"),
            Self::Release | Self::Distribute => Some("writes stop"),
            Self::Restore => Some("writes stop at first"),
        };
        MigrationPhase { title, advice, outage }
    }
}

/// What a step does with rows, and with how many, if that is known.
#[derive(Clone, Copy)]
pub enum StepWork {
    None,
    Reads(Option<u64>),
    Writes(Option<u64>),
    Moves(Option<u64>),
}

pub struct PlannedStep {
    stage: MigrationStage,
    title: String,
    statements: Vec<String>,
    locks: Vec<TableLock>,
    work: StepWork,
}

impl PlannedStep {
    pub fn new(stage: MigrationStage, title: String, statements: Vec<String>) -> Self {
        Self { stage, title, statements, locks: Vec::new(), work: StepWork::None }
    }

    pub fn locking(mut self, table: &str, mode: LockMode) -> Self {
        match self.locks.iter_mut().find(|lock| lock.table == table) {
            Some(lock) => lock.mode = lock.mode.max(mode),
            None => self.locks.push(TableLock { table: table.to_owned(), mode }),
        }
        self
    }

    pub fn locking_all<'t>(self, tables: impl IntoIterator<Item = &'t str>, mode: LockMode) -> Self {
        tables.into_iter().fold(self, |step, table| step.locking(table, mode))
    }

    pub fn doing(self, work: StepWork) -> Self {
        Self { work, ..self }
    }

    /// Makes its statements take effect together.
    pub fn in_transaction(mut self) -> Self {
        if self.statements.len() > 1 {
            self.statements.insert(0, "BEGIN".into());
            self.statements.push("COMMIT".into());
        }
        self
    }

    fn locks_in_words(&self) -> String {
        let mut modes: Vec<_> = self.locks.iter().map(|lock| lock.mode).collect();
        modes.sort_unstable_by(|left, right| right.cmp(left));
        modes.dedup();
        let of_mode = |&mode: &LockMode| {
            let tables: Vec<_> =
                self.locks.iter().filter(|lock| lock.mode == mode).map(|lock| lock.table.clone()).collect();
            let (name, blocks) = match mode {
                LockMode::AccessShare => ("ACCESS SHARE", "no reads or writes"),
                LockMode::RowShare => ("ROW SHARE", "no reads or writes"),
                LockMode::RowExclusive => ("ROW EXCLUSIVE", "writes to the same rows"),
                LockMode::ShareUpdateExclusive => ("SHARE UPDATE EXCLUSIVE", "no reads or writes"),
                LockMode::Share => ("SHARE", "writes"),
                LockMode::ShareRowExclusive => ("SHARE ROW EXCLUSIVE", "writes"),
                LockMode::Exclusive => ("EXCLUSIVE", "writes"),
                LockMode::AccessExclusive => ("ACCESS EXCLUSIVE", "reads and writes"),
            };
            format!("{} in {name} mode (blocks {blocks})", listed(&tables))
        };
        let duration = if matches!(self.work, StepWork::None) { "for a moment" } else { "until it ends" };
        match modes.iter().map(of_mode).collect::<Vec<_>>().join("; ") {
            none if none.is_empty() => "Locks no table that is in use.".into(),
            locks => format!("Locks {locks}, {duration}."),
        }
    }

    fn finish(self, phase: usize) -> MigrationStep {
        let rows = |count: Option<u64>| {
            count.map_or("all rows (how many is not known)".into(), |count| counted(count, "row"))
        };
        let (none, locking) = (Some(0), self.locks_in_words());
        let (rows_read, rows_written, rows_moved, work) = match self.work {
            StepWork::None => (none, none, none, "Moves no rows.".into()),
            StepWork::Reads(count) => (count, none, none, format!("Reads {}, and moves none.", rows(count))),
            StepWork::Writes(count) => {
                (none, count, none, format!("Rewrites {}, and moves none.", rows(count)))
            }
            StepWork::Moves(count) => (none, none, count, format!("Moves {}.", rows(count))),
        };
        let Self { title, statements, locks, .. } = self;
        MigrationStep { phase, title, statements, locks, locking, rows_read, rows_written, rows_moved, work }
    }
}

impl Migration {
    /// Steps of one stage keep their order.
    pub(super) fn of(mut planned: Vec<PlannedStep>, notes: Vec<String>, sizes: &str) -> Self {
        planned.retain(|step| !step.statements.is_empty());
        planned.sort_by_key(|step| step.stage);
        let mut stages: Vec<_> = planned.iter().map(|step| step.stage).collect();
        stages.dedup();
        let finish = |step: PlannedStep| {
            let phase = stages.partition_point(|earlier| *earlier < step.stage);
            step.finish(phase)
        };
        let steps: Vec<_> = planned.into_iter().map(finish).collect();
        let total = |of: fn(&MigrationStep) -> Option<u64>| {
            steps.iter().try_fold(0_u64, |sum, step| Some(sum.saturating_add(of(step)?)))
        };
        let (rows_moved, count) = (total(|step| step.rows_moved), counted(steps.len() as u64, "step"));
        let summary = match rows_moved.zip(total(|step| step.rows_written)) {
            _ if steps.is_empty() => {
                "The database is as the design has it, so there is nothing to do.".into()
            }
            Some((moved, written)) => {
                format!(
                    "In {count}, the migration rewrites {} and moves {}. {sizes}",
                    counted(written, "row"),
                    counted(moved, "row")
                )
            }
            None => format!("The migration has {count}. {sizes}"),
        };
        let phases = stages.into_iter().map(MigrationStage::phase).collect();
        let migration = Self { summary, sql: String::new(), phases, steps, notes, rows_moved };
        Self { sql: migration.script(), ..migration }
    }

    fn script(&self) -> String {
        let mut script = Export::default();
        script.comment("For Citus 13. Run it with psql --set ON_ERROR_STOP=on, a phase at a time.");
        script.comment(&self.summary);
        self.notes.iter().for_each(|note| script.comment(&format!("Note: {note}")));
        for (at, step) in self.steps.iter().enumerate() {
            if at.checked_sub(1).is_none_or(|before| self.steps[before].phase != step.phase) {
                let MigrationPhase { title, advice, outage } = self.phases[step.phase];
                script.sql += "\n";
                let outage = outage.map(|outage| format!(" ({outage})")).unwrap_or_default();
                script.comment(&format!("==== Phase {}: {title}{outage} ====", step.phase + 1));
                script.comment(advice);
            }
            script.sql += "\n";
            script.comment(&format!("Step {}: {}", at + 1, step.title));
            script.comment(&step.locking);
            script.comment(&step.work);
            script.sql.extend(step.statements.iter().map(|sql| format!("{sql};\n")));
        }
        script.sql
    }
}
