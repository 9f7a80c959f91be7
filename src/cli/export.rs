//! `shardlab export` and `shardlab migrate`.

use super::input::Script;
use super::load::WorkloadOptions;
use super::output::{OutputFormat, print_error, print_json, printable};
use super::session::{ScriptRunner, drive};
use super::{Common, Outcome, succeed_if};
use crate::base::error::{Error, Result};
use crate::lab::fill::StatisticsFile;
use crate::lab::load::LoadOptions;
use crate::lab::migrate::{MigrationEnds, stands_alone};
use crate::lab::pgbench::{PgbenchExport, pgbench_scripts};
use crate::store::export::schema::FailedStatement;
use crate::systems::export::{Target, export};
use clap::Args;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
enum ExportedKind {
    System(Target),
    Pgbench,
}

fn destination(name: &str) -> Result<ExportedKind, String> {
    match name.eq_ignore_ascii_case("pgbench") {
        true => Ok(ExportedKind::Pgbench),
        false => name
            .parse()
            .map(ExportedKind::System)
            .map_err(|error: Error| format!("{error}; pgbench takes a workload")),
    }
}

#[derive(Args)]
#[command(mut_arg("workload", |argument| argument.required(false)))]
pub struct ExportCommand {
    /// citus, teradata, polardbx or greenplum for the schema, or pgbench for a workload
    #[arg(long, value_name = "SYSTEM", value_parser = destination)]
    to: ExportedKind,
    /// For pgbench: the folder to write the scripts to. Without it, a shell script that writes them is printed
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// The scripts that create the tables
    #[arg(required = true, value_name = "SETUP.sql")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    traffic: Option<WorkloadOptions>,
}

/// What came of running some scripts.
#[derive(Default)]
struct RunLog {
    succeeded: Vec<String>,
    failed: Vec<FailedStatement>,
}

impl RunLog {
    /// Only errors are printed.
    fn of(session: &mut ScriptRunner, scripts: &[Script]) -> Outcome<Self> {
        let (mut log, keeps_going) = (Self::default(), session.common.keep_going);
        // A rollback would take with it definitions that no note names.
        session.spares_transactions = keeps_going;
        for script in scripts {
            session.run_script(script, |source, result, _| {
                let sql = script.text[source.range.clone()].to_owned();
                match &result.error {
                    Some(error) => {
                        print_error(error, script)?;
                        if !keeps_going {
                            writeln!(
                                io::stderr(),
                                "With --keep-going, a statement that fails is passed on or named in a note."
                            )?;
                        }
                        log.failed.push(FailedStatement { sql, error: error.clone() });
                    }
                    None => log.succeeded.push(sql),
                }
                Ok(())
            })?;
        }
        Ok(log)
    }
}

impl ExportCommand {
    pub fn execute(&self, common: &Common) -> Outcome {
        let workload = match (self.to, &self.traffic) {
            (ExportedKind::Pgbench, Some(traffic)) => traffic.text(common)?,
            (ExportedKind::System(_), None) if self.out.is_none() => String::new(),
            (ExportedKind::Pgbench, None) => {
                return Err(Error::invalid_parameter_value("--to pgbench needs a --workload").into());
            }
            _ => {
                return Err(
                    Error::invalid_parameter_value("--workload and --out go with --to pgbench").into()
                );
            }
        };
        let mut session = ScriptRunner::new(common)?;
        let log = RunLog::of(&mut session, &Script::read_all(&self.files, &common.encoding)?)?;
        let is_json = common.format == OutputFormat::Json;
        match self.to {
            ExportedKind::System(target) => {
                let design = export(session.cluster.database(), target, &log.failed);
                if is_json {
                    print_json(&design)?
                } else {
                    writeln!(io::stdout(), "{}", design.sql.trim_end())?
                }
            }
            ExportedKind::Pgbench => {
                let model = self.traffic.as_ref().map(WorkloadOptions::model).unwrap_or_default();
                let options = LoadOptions { model, ..LoadOptions::default() };
                let scripts = drive(async |monitor| {
                    pgbench_scripts(&session.cluster, &workload, &options, monitor).await
                })?;
                self.out.iter().try_for_each(|folder| write_files(&scripts, folder))?;
                match &self.out {
                    _ if is_json => print_json(&scripts)?,
                    Some(folder) => {
                        let notes: String =
                            scripts.notes.iter().map(|note| format!("note: {note}\n")).collect();
                        let run = format!(
                            "To check it: sh {} --client 64 --jobs 8 --time 60",
                            folder.join("run.sh").display()
                        );
                        writeln!(io::stdout(), "{}{}\n{run}", printable(&notes), scripts.prediction)?;
                    }
                    None => write!(io::stdout(), "{}", scripts.bundle)?,
                }
            }
        }
        succeed_if(!session.failed)
    }
}

fn write_files(scripts: &PgbenchExport, folder: &Path) -> Result<()> {
    let mut files =
        scripts.files.iter().map(|file| (file.name.as_str(), &file.text)).chain([("run.sh", &scripts.run)]);
    std::fs::create_dir_all(folder)
        .and_then(|()| files.try_for_each(|(name, text)| std::fs::write(folder.join(name), text)))
        .map_err(|error| {
            Error::undefined_file(format!("could not write to \"{}\": {error}", folder.display()))
        })
}

#[derive(Args)]
pub struct MigrateCommand {
    /// The system to migrate to, which so far is citus
    #[arg(long, value_name = "SYSTEM")]
    to: Target,
    /// The schema of the database that exists, as pg_dump writes it
    #[arg(long, value_name = "SCHEMA.sql", required = true)]
    from: Vec<PathBuf>,
    /// The tables' real sizes: a CSV of relname,reltuples, or what collect writes
    #[arg(long, value_name = "FILE")]
    stats: Vec<PathBuf>,
    /// The design: statements that change that schema, or whole tables
    #[arg(required = true, value_name = "DESIGN.sql")]
    files: Vec<PathBuf>,
}

impl MigrateCommand {
    pub fn execute(&self, common: &Common) -> Outcome {
        if self.to != Target::Citus {
            return Err(Error::feature_not_supported("only a migration to citus can be planned")
                .with_hint("For another system, create the tables from shardlab export, and copy the rows.")
                .into());
        }
        let read = |paths| Script::read_all(paths, &common.encoding);
        let (schema, scripts) = (read(&self.from)?, read(&self.files)?);
        let statistics: Vec<_> = read(&self.stats)?
            .into_iter()
            .map(|Script { name, text, .. }| StatisticsFile { name, text })
            .collect();
        let (mut existing, mut design) = (ScriptRunner::new(common)?, ScriptRunner::new(common)?);
        let failed = RunLog::of(&mut existing, &schema)?.failed;
        if !stands_alone(scripts.iter().map(|script| script.text.as_str()), existing.cluster.database()) {
            design.cluster = existing.cluster.clone();
        }
        let log = RunLog::of(&mut design, &scripts)?;
        let ends = MigrationEnds {
            existing: &existing.cluster,
            failed: &failed,
            is_on_citus: true,
            design: &design.cluster,
            statements: log.succeeded.iter().map(String::as_str).collect(),
            statistics: &statistics,
        };
        let migration = drive(async |monitor| ends.plan(monitor).await)?;
        match common.format {
            OutputFormat::Json => print_json(&migration)?,
            _ => write!(io::stdout(), "{}", migration.sql)?,
        }
        succeed_if(!existing.failed && !design.failed)
    }
}
