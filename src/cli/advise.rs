//! `shardlab advise`.

use super::designs::{print, print_csv, report_failures, tables};
use super::load::Study;
use super::output::{OutputFormat, print_json};
use super::session::drive;
use super::{Common, Outcome};
use crate::base::error::Error;
use crate::base::words::{counted, excerpt};
use crate::lab::advisor::{
    self, Advice, AdviceOptions, AdvisedDesign, DesignGoal, DesignMove, SchemaChangeKind, Sheets,
};
use clap::Args;
use std::io::{self, Write};
use std::path::PathBuf;

/// The terminal gets so many lines of a list, and so many statements of DDL. The report and the JSON have them all.
const LISTED: usize = 8;
const STATEMENTS_SHOWN: usize = 60;

#[derive(Args)]
pub struct Advise {
    /// What to rank designs by [default: throughput for transactional work, latency for analytic]
    #[arg(long, value_enum)]
    goal: Option<DesignGoal>,
    /// Say how many nodes carry this many transactions a second
    #[arg(long, value_name = "TPS")]
    rate: Option<f64>,
    /// Fix a table's placement: the columns of its key, or replicated, local, random or current
    #[arg(long, value_name = "TABLE=PLACEMENT", value_parser = pin)]
    pin: Vec<(String, String)>,
    /// Moves that no design may make
    #[arg(long, value_enum, value_name = "MOVE", value_delimiter = ',')]
    forbid: Vec<DesignMove>,
    /// Hold the best design with this key against the advice: COLUMN, TABLE.COLUMN or 'TABLE(A, B)'
    #[arg(long, value_name = "KEY")]
    why_not: Vec<String>,
    /// Also write a report to hand round: Markdown if the name ends in .md, and otherwise HTML
    #[arg(long, value_name = "FILE")]
    report: Vec<PathBuf>,
    /// Print the report as Markdown
    #[arg(long)]
    markdown: bool,
    /// Print only the statements of the advised design, as a script
    #[arg(long, conflicts_with = "markdown")]
    ddl: bool,
    #[command(flatten)]
    study: Study,
}

fn pin(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.split_once('=').map(|(table, placement)| (table.into(), placement.into()));
    parts.ok_or("give a table and its placement, as in orders=customer_id or item=replicated")
}

impl Advise {
    pub fn execute(&self, common: &Common) -> Outcome {
        let (cluster, workload, model) = self.study.set_up(common)?;
        let options = AdviceOptions {
            goal: self.goal,
            rate: self.rate,
            pin: self.pin.iter().cloned().collect(),
            forbid: self.forbid.clone(),
            why_not: self.why_not.clone(),
            model,
        };
        let advice = drive(async |monitor| advisor::advise(&cluster, &workload, &options, monitor).await)?;
        let best = advice.designs.first();
        match common.format {
            OutputFormat::Json => print_json(&advice)?,
            OutputFormat::Csv => print_csv(advice.designs.iter().map(|advised| &advised.design))?,
            OutputFormat::Table if self.markdown => print(advice.report().markdown.trim_end())?,
            OutputFormat::Table if self.ddl => best
                .iter()
                .filter(|best| !best.ddl.is_empty())
                .try_for_each(|best| print(best.script().trim_end()))?,
            OutputFormat::Table => print(&advice_text(&advice))?,
        }
        for path in &self.report {
            let is_markdown = path.extension().is_some_and(|ending| ending == "md" || ending == "markdown");
            let report = advice.report();
            std::fs::write(path, if is_markdown { report.markdown } else { report.html }).map_err(
                |error| {
                    Error::undefined_file(format!(
                        "could not write the report to \"{}\": {error}",
                        path.display()
                    ))
                },
            )?;
        }
        if !advice.empty_tables.is_empty() {
            writeln!(io::stderr(), "hint: `shardlab fill` prints SQL that generates rows for empty tables.")?;
        }
        report_failures(best.map(AdvisedDesign::judged))
    }
}

/// A heading with its lines, or nothing without any.
fn section(heading: &str, lines: impl IntoIterator<Item = String>) -> Option<String> {
    let mut lines: Vec<_> = lines.into_iter().collect();
    if lines.len() > LISTED + 1 {
        let rest = lines.drain(LISTED..).count();
        lines.push(format!("and {rest} more, which --report lists"));
    }
    (!lines.is_empty()).then(|| lines.iter().fold(heading.to_owned(), |text, line| text + "\n  - " + line))
}

/// The summary comes last, where a terminal leaves it in sight.
fn advice_text(advice: &Advice) -> String {
    let mut blocks = Vec::new();
    if advice.designs.len() > 1 {
        let sheets = Sheets { statements: Vec::new(), ..advice.sheets() };
        blocks.extend(tables(&sheets).chain([sheets.check.clone(), advice.method.clone()]));
    }
    blocks.extend(section("Ruled out", advice.ruled_out.clone()));
    for advised in advice.designs.iter().rev() {
        let heading = format!("{}: {}", advised.design.name, advised.title);
        let ddl = match advised.ddl.len() {
            ..=STATEMENTS_SHOWN => {
                advised.ddl.iter().map(|statement| format!("\n    {statement};")).collect()
            }
            count => format!(
                "\n    {} of DDL. --format json has them, and --ddl prints the advised design's.",
                counted(count as u64, "statement")
            ),
        };
        blocks.extend(
            section(&heading, [&advised.reasons[..], &advised.faults].concat()).map(|text| text + &ddl),
        );
    }
    blocks.extend(advice.designs.iter().take(1).filter(|best| !best.title.is_empty()).flat_map(findings));
    blocks.extend(advice.why_not.iter().map(|asked| format!("Why not {}? {}", asked.key, asked.answer)));
    blocks.push(advice.summary.clone());
    blocks.join("\n\n")
}

fn findings(best: &AdvisedDesign) -> Vec<String> {
    let losses = |kinds: &[SchemaChangeKind]| -> Vec<String> {
        let changes = best.changes.iter().filter(|change| kinds.contains(&change.kind));
        changes
            .filter_map(|change| {
                Some(format!("{} of {}: {}", change.name, change.table, change.loss.as_ref()?))
            })
            .collect()
    };
    let queries = best.queries.iter().map(|query| {
        let rewrite = query
            .rewrite
            .as_ref()
            .map(|sql| format!("\n    Rewritten: {}", sql.split_whitespace().collect::<Vec<_>>().join(" ")));
        format!(
            "{}\n    {}{}\n    {}",
            excerpt(&query.sql),
            query.before,
            rewrite.unwrap_or_default(),
            query.after
        )
        .trim_end()
        .into()
    });
    let left =
        best.left_behind.iter().map(|left| format!("{} is {}. {}", left.table, left.placement, left.cause));
    let proof = best
        .rewritten
        .as_ref()
        .map(|_| "The rewrites were checked on the stored rows. Generated rows are no proof.".to_owned());
    let sections = [
        section("Dropped", losses(&[SchemaChangeKind::DroppedTrigger, SchemaChangeKind::DroppedForeignKey])),
        section(
            "Weakened",
            losses(&[
                SchemaChangeKind::WidenedKey,
                SchemaChangeKind::WeakenedKey,
                SchemaChangeKind::ChangedForeignKey,
            ]),
        ),
        section("Left behind", left),
        section("Queries that need attention, heaviest first", queries),
        proof,
        section("Warnings", best.warnings.clone()),
        Some(best.nodes_needed.summary.clone()),
    ];
    sections.into_iter().flatten().collect()
}
