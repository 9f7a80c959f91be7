//! Runs every script under `tests/golden`, each on a new cluster.
//!
//! A command is `> SQL`. Before it, `!` expects a failure, `[plan]` adds the plan that ran and
//! `[moves]` the counts of what moved. `UPDATE_GOLDENFILES=1` records the output anew, and
//! `GOLDEN=text` picks the scripts whose paths contain the text.

use crate::support::{cluster, lines};
use goldenscript::{Command, Context, Runner};
use shardlab::{Cluster, StatementResult};
use std::error::Error;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};

struct SqlRunner(Cluster);

impl Runner for SqlRunner {
    type Command = Command;

    fn run(&mut self, command: &Command, context: &Context) -> Result<String, Box<dyn Error>> {
        let mut output = Vec::new();
        for result in self.0.execute(&command.name) {
            if let Some(error) = result.error {
                let parts = [Some(error.message), error.detail, error.hint];
                return Err(parts.into_iter().flatten().collect::<Vec<_>>().join("\n").into());
            }
            output.extend(describe(&result, context));
        }
        Ok(output.join("\n"))
    }
}

fn describe(result: &StatementResult, context: &Context) -> Vec<String> {
    let trace = &result.trace;
    let mut output: Vec<_> = result.notices.iter().map(|notice| format!("notice: {notice}")).collect();
    for snapshot in trace.rules.iter().filter(|_| context.tags.contains("rules")) {
        output.push(format!("{}:", snapshot.rule));
        output.extend(snapshot.plan.iter().map(|line| format!("  {line}")));
    }
    if context.tags.contains("plan") {
        output.extend(trace.explain.clone());
    }
    if context.tags.contains("moves") {
        output.push(format!(
            "shards touched {}, rows moved {}, rows gathered {}",
            trace.shards_touched, trace.rows_moved, trace.rows_gathered
        ));
    }
    output.extend(lines(result));
    output.extend(result.affected.map(|rows| format!("{rows} affected")));
    output
}

fn scripts_in(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| scripts_in(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn scripts_give_their_recorded_output() {
    let wanted = std::env::var("GOLDEN").unwrap_or_default();
    let mut scripts = scripts_in(Path::new("tests/golden"));
    scripts.retain(|script| script.to_string_lossy().contains(&wanted));
    assert!(!scripts.is_empty());
    scripts.retain(|script| {
        catch_unwind(|| goldenscript::run(&mut SqlRunner(cluster("")), script).unwrap()).is_err()
    });
    assert_eq!(scripts, [] as [PathBuf; 0], "these scripts failed");
}
