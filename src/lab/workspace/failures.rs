//! The statements of the history that a failure has kept out of the cluster, for an export to name.

use super::Workspace;
use crate::base::error::Error;
use crate::store::export::schema::FailedStatement;
use crate::store::export::words::has_phrase;

impl Workspace {
    pub fn failed_statements(&self) -> Vec<FailedStatement> {
        self.failures_among(self.entries.len())
    }

    /// Those of the first `length` that failed, and those that a failure in their transaction may have rolled back.
    pub fn failures_among(&self, length: usize) -> Vec<FailedStatement> {
        let entries = &self.entries[..length.min(self.entries.len())];
        let (mut is_undone, mut begun, mut has_failed) = (vec![false; entries.len()], None, false);
        for (at, entry) in entries.iter().enumerate() {
            has_failed |= begun.is_some() && entry.summary.error.is_some();
            match entry.summary.command.as_str() {
                "BEGIN" => begun = begun.or(Some(at)),
                "COMMIT" | "ROLLBACK" => {
                    if let Some(start) = begun.filter(|_| std::mem::take(&mut has_failed)) {
                        is_undone[start..at].fill(true);
                    }
                    let says = |words| has_phrase(entry.recording.statement.sql(), words);
                    begun = if says("and chain") { Some(at) } else { begun.filter(|_| says("to")) };
                }
                _ => {}
            }
        }
        let failures = entries.iter().zip(is_undone).filter_map(|(entry, is_undone)| {
            let undone = || Error::in_failed_sql_transaction("its transaction was rolled back");
            let error = entry
                .summary
                .error
                .clone()
                .or_else(|| (is_undone && entry.changed_cluster()).then(undone))?;
            Some(FailedStatement { sql: entry.recording.statement.sql().to_owned(), error })
        });
        failures.collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::lab::monitor::Monitor;
    use crate::lab::workspace::{RunOptions, Workspace};
    use crate::systems::export::{Target, export};

    fn notes_after(statements: &str) -> Vec<String> {
        let mut workspace = Workspace::new(Default::default(), None).unwrap();
        for sql in statements.split(';') {
            let monitor = Monitor::default();
            monitor.runtime.finish(workspace.run(sql, &RunOptions::default(), &monitor)).unwrap();
        }
        export(workspace.cluster().database(), Target::Citus, &workspace.failed_statements()).notes
    }

    #[test]
    fn a_definition_that_a_failure_rolls_back_is_named_in_the_export() {
        let notes = notes_after(
            "BEGIN; CREATE TABLE wanted (a int); CREATE VIEW seen AS TABLE wanted; SELECT 1 / 0; CREATE TABLE late (a int); COMMIT;
             BEGIN; CREATE TABLE unwanted (a int); ROLLBACK;
             BEGIN; CREATE TABLE kept (a int); SAVEPOINT s; CREATE INDEX lost ON kept (a); SELECT 1 / 0; ROLLBACK TO s; COMMIT",
        );
        let why = "another statement of its transaction failed, so it was rolled back, and is left out.";
        assert_eq!(
            notes,
            ["table wanted", "view seen", "table late", "index lost"].map(|what| format!("{what}: {why}"))
        );
    }
}
