//! What the report says, in the order in which a reviewer asks.

use super::ReportBlock::{
    self, Charts, Code, Diagram, Folded, Heading, Lead, List, Paragraph, Query, Subheading, Table, Warnings,
};
use super::{BarChart, ChartBar, ReportOutline};
use crate::base::words::{brief, counted, listed, percent, size};
use crate::lab::advisor::ordering::distinct;
use crate::lab::advisor::words::duration;
use crate::lab::advisor::{Advice, AdvisedDesign, Design, DesignGoal, SchemaChange, SchemaChangeKind};
use crate::lab::load::rate;

/// A longer list is folded after this many.
const SHOWN_QUERIES: usize = 8;
const SHOWN_LINES: usize = 24;

pub fn outline(advice: &Advice) -> ReportOutline<'_> {
    let mut blocks = vec![Lead(&advice.recommendation)];
    let current = advice.designs.iter().find(|design| design.current);
    let mut subtitle = String::new();
    if let Some((best, current)) = advice.designs.first().zip(current) {
        let goal = if advice.goal == DesignGoal::Throughput { "throughput" } else { "latency" };
        let counts = [
            (best.design.tables.len(), "table"),
            (advice.statements.len(), "statement"),
            (best.design.nodes, "node"),
        ];
        subtitle = format!(
            "{} · ranked by {goal}",
            counts.map(|(count, noun)| counted(count as u64, noun)).join(" · ")
        );
        let sections =
            [figures(advice, best, current), tables(best), storage(best, current), queries(best), keys(best)];
        blocks.extend(sections.into_iter().flatten().chain(alternatives(advice)));
        blocks.extend([Heading("What was assumed or invented"), List(advice.assumptions.clone())]);
        if !best.ddl.is_empty() {
            let script = Code(best.script());
            let title = format!("All {}", counted(best.ddl.len() as u64, "statement"));
            blocks.push(Heading("The DDL"));
            blocks.push(Paragraph("These statements turn the set-up into the design. Its figures were taken after running exactly these.".into()));
            blocks.push(if best.ddl.len() > SHOWN_LINES { Folded(title, vec![script]) } else { script });
        }
    }
    blocks.retain(|block| !matches!(block, List(lines) | Warnings(lines) if lines.is_empty()));
    ReportOutline { title: format!("Sharding advice for {}", advice.system), subtitle, blocks }
}

fn figures<'a>(advice: &Advice, best: &AdvisedDesign, current: &AdvisedDesign) -> Vec<ReportBlock<'a>> {
    let as_written = if best.rewritten.is_some() { "Advised, queries as they are" } else { "Advised" };
    let mut runs = vec![("Current", &current.design)];
    runs.extend((!best.current).then_some((as_written, &best.design)));
    runs.extend(best.with_rewrites.as_ref().map(|run| ("Advised, queries rewritten", run)));
    let chart = |title: &str, measure: fn(&Design) -> f64, text: fn(f64) -> String, least_full: f64| {
        let full = runs.iter().map(|(_, run)| measure(run)).fold(least_full, f64::max);
        let bar = |(at, (label, run)): (usize, &(&str, &Design))| ChartBar {
            label: (*label).into(),
            text: text(measure(run)),
            share: measure(run) / full,
            is_advised: at + 1 == runs.len(),
        };
        BarChart { title: title.into(), bars: runs.iter().enumerate().map(bar).collect() }
    };
    let capacity = match runs.iter().all(|(_, run)| run.throughput.max_tps < 1.0) {
        true => chart(
            "Transactions an hour, modelled",
            |run| 3600.0 * run.throughput.max_tps,
            rate,
            f64::MIN_POSITIVE,
        ),
        false => {
            chart("Transactions a second, modelled", |run| run.throughput.max_tps, rate, f64::MIN_POSITIVE)
        }
    };
    let mut charts = vec![
        capacity,
        chart("Transactions on one node", |run| run.throughput.single_node_share, percent, 1.0),
    ];
    if advice.goal == DesignGoal::Latency {
        charts.insert(
            0,
            chart("Time of the workload, modelled", Design::modelled_ms, duration, f64::MIN_POSITIVE),
        );
        charts.insert(1, chart("Rows moved", |run| run.total.effort().rows_moved, brief, 1.0));
    }
    let limit = |(label, run): &(&str, &Design)| {
        let failed = (run.failed_statements > 0).then(|| {
            format!(
                " It cannot run {}, which its figures leave out.",
                counted(run.failed_statements as u64, "statement")
            )
        });
        let limit = run
            .throughput
            .bottleneck
            .as_ref()
            .map_or("nothing runs".into(), |limit| format!("the limit is {}", limit.phrase));
        format!("{label}: {limit}.{}", failed.unwrap_or_default())
    };
    vec![
        Heading("Before and after"),
        Charts(charts),
        List(runs.iter().map(limit).collect()),
        Subheading("How many nodes it needs"),
        Paragraph(best.nodes_needed.summary.clone()),
        Warnings([&best.faults[..], &best.warnings].concat()),
    ]
}

fn tables(best: &AdvisedDesign) -> Vec<ReportBlock<'_>> {
    let mut blocks =
        vec![Heading("The tables"), Diagram(&best.groups, best.design.nodes), List(best.reasons.clone())];
    if !best.left_behind.is_empty() {
        let mut rows = vec![["Tables", "Where", "Why"].map(String::from).to_vec()];
        for left in &best.left_behind {
            match rows.iter_mut().find(|row| (&row[1], &row[2]) == (&left.placement, &left.cause)) {
                Some(row) => row[0] += &format!(", {}", left.table),
                None => rows.push(vec![left.table.clone(), left.placement.clone(), left.cause.clone()]),
            }
        }
        blocks.extend([Subheading("Left behind"), Table(rows)]);
    }
    blocks
}

fn storage<'a>(best: &AdvisedDesign, current: &AdvisedDesign) -> Vec<ReportBlock<'a>> {
    let designs =
        if best.current { vec![("Current", best)] } else { vec![("Current", current), ("Advised", best)] };
    let sizes = |design: &AdvisedDesign| [&[design.coordinator_bytes], &design.node_bytes[..]].concat();
    let full = designs.iter().flat_map(|(_, design)| sizes(design)).fold(1.0, f64::max);
    let has_local = designs.iter().any(|(_, design)| design.coordinator_bytes > 0.0);
    let chart = |(title, design): &(&str, &AdvisedDesign)| {
        let bar = |(at, bytes): (usize, f64)| ChartBar {
            label: at.checked_sub(1).map_or("coordinator".into(), |node| format!("node {node}")),
            text: size(bytes),
            share: bytes / full,
            is_advised: std::ptr::eq(*design, best),
        };
        BarChart {
            title: (*title).into(),
            bars: sizes(design).into_iter().enumerate().skip(usize::from(!has_local)).map(bar).collect(),
        }
    };
    let how = match (best.design.extrapolated_storage_bytes, &best.tenant) {
        (Some(_), Some(_)) => {
            "extrapolated to the declared sizes. Few sampled tenants leave the nodes more uneven than many real ones do"
        }
        (Some(_), None) => "extrapolated to the declared sizes",
        (None, _) => "as they are stored here",
    };
    vec![
        Heading("What each node stores"),
        Charts(designs.iter().map(chart).collect()),
        Paragraph(format!(
            "These are the rows with their copies and indexes, {how}. A real system adds its own overhead."
        )),
    ]
}

fn queries(best: &AdvisedDesign) -> Vec<ReportBlock<'_>> {
    let rewritten = best.queries.iter().filter(|query| query.rewrite.is_some()).count();
    let opening = match (best.queries.len(), rewritten) {
        (0, _) => "None is refused, and none scatters or moves rows without need.".into(),
        (count, 0) => format!(
            "Heaviest first: {} that the design refuses or sends to several shards.",
            counted(count as u64, "statement")
        ),
        (count, _) => format!(
            "Heaviest first: {}, {rewritten} with a rewrite. A placeholder that a rewrite adds is the {} of the request. \
             Each rewrite was run beside its original, but equal results on generated rows are no proof.",
            counted(count as u64, "statement"),
            best.tenant.as_deref().unwrap_or("tenant")
        ),
    };
    let mut blocks = vec![Heading("Queries that need attention"), Paragraph(opening)];
    blocks.extend(best.queries.iter().take(SHOWN_QUERIES).map(Query));
    let rest: Vec<_> = best.queries.iter().skip(SHOWN_QUERIES).map(Query).collect();
    blocks.extend((!rest.is_empty()).then(|| Folded(format!("{} more", rest.len()), rest)));
    blocks
}

fn keys<'a>(best: &AdvisedDesign) -> Vec<ReportBlock<'a>> {
    use SchemaChangeKind::{
        AddedColumn, ChangedColumn, ChangedForeignKey, DroppedForeignKey, DroppedTrigger, RemadeView,
        WeakenedKey, WidenedIdentifier, WidenedKey,
    };
    let mut blocks = vec![Heading("Changes of keys")];
    if best.changes.is_empty() {
        blocks.push(Paragraph("No column, key or trigger changes.".into()));
    }
    let of = |kinds: &[SchemaChangeKind], has_loss: bool| -> Vec<&SchemaChange> {
        best.changes
            .iter()
            .filter(|change| kinds.contains(&change.kind) && change.loss.is_some() == has_loss)
            .collect()
    };
    let parts = [
        ("Foreign keys that go", of(&[DroppedForeignKey], true)),
        ("Triggers that go", of(&[DroppedTrigger], true)),
        ("Uniqueness that is weakened", of(&[WidenedKey, WeakenedKey], true)),
        ("Foreign keys that do less", of(&[ChangedForeignKey], true)),
        ("Columns", of(&[AddedColumn, ChangedColumn], false)),
        ("Views, which need their grants again", of(&[RemadeView], false)),
        ("Generated identifiers", of(&[WidenedIdentifier], true)),
        ("Unique keys that hold as before, since they include a parent", of(&[WidenedKey], false)),
        ("Foreign keys that gain the tenant", of(&[ChangedForeignKey], false)),
    ];
    let is_widened =
        |change: &SchemaChange| change.kind == ChangedForeignKey && change.before != change.after;
    if let Some(tenant) = best.tenant.as_ref().filter(|_| best.changes.iter().any(is_widened)) {
        blocks.push(Paragraph(format!(
            "A foreign key that gains {tenant} refuses a reference to another tenant's row. No row here has one, but \
             check that in production. Moving a row to another tenant then means moving all that refers to it."
        )));
    }
    for (title, changes) in parts.into_iter().filter(|(_, changes)| !changes.is_empty()) {
        // What all have in common is said once.
        let losses = distinct(changes.iter().filter_map(|change| change.loss.clone()));
        let has_column = losses.len() > 1;
        let row = |change: &&SchemaChange| {
            let what = match (change.before.as_str(), change.after.as_str()) {
                ("", after) => after.into(),
                (before, after) if after.is_empty() || after == before => before.into(),
                (before, after) => format!("{before}\nbecomes {after}"),
            };
            let cells = [format!("{}\n{}", change.table, change.name), what].into_iter();
            cells.chain(change.loss.clone().filter(|_| has_column)).collect()
        };
        let headings =
            ["Table and name", "Definition", "What is lost"].into_iter().take(2 + usize::from(has_column));
        let table = Table(
            std::iter::once(headings.map(String::from).collect()).chain(changes.iter().map(row)).collect(),
        );
        blocks.push(Subheading(title));
        blocks.extend(losses.into_iter().filter(|_| !has_column).map(Paragraph));
        blocks.push(if changes.len() > SHOWN_LINES {
            Folded(format!("All {}", changes.len()), vec![table])
        } else {
            table
        });
    }
    blocks
}

fn alternatives(advice: &Advice) -> Vec<ReportBlock<'_>> {
    let by_throughput = advice.goal == DesignGoal::Throughput;
    let headings = [
        "Design",
        if by_throughput { "Transactions a second" } else { "Modelled time" },
        "On one node",
        "It takes",
        "Standing",
    ];
    let row = |design: &AdvisedDesign| {
        let run = design.judged();
        let counts = [
            (design.queries.iter().filter(|query| query.rewrite.is_some()).count(), "rewrite"),
            (
                design
                    .changes
                    .iter()
                    .filter(|change| change.kind == SchemaChangeKind::DroppedForeignKey)
                    .count(),
                "dropped foreign key",
            ),
            (design.ddl.len(), "DDL statement"),
        ];
        let takes: Vec<_> = counts
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, noun)| counted(count as u64, noun))
            .collect();
        vec![
            format!("{}\n{}", run.name, design.title),
            if by_throughput { rate(run.throughput.max_tps) } else { duration(run.modelled_ms()) },
            percent(run.throughput.single_node_share),
            if takes.is_empty() { "nothing".into() } else { listed(&takes) },
            format!(
                "{}{}",
                design.standing,
                design.faults.first().map(|fault| format!("\n{fault}")).unwrap_or_default()
            ),
        ]
    };
    let rows = std::iter::once(headings.map(String::from).to_vec()).chain(advice.designs.iter().map(row));
    let mut blocks =
        vec![Heading("The alternatives"), Table(rows.collect()), Paragraph(advice.method.clone())];
    if !advice.why_not.is_empty() {
        let answers = advice.why_not.iter().map(|asked| format!("Why not {}? {}", asked.key, asked.answer));
        blocks.extend([Subheading("Keys that were asked about"), List(answers.collect())]);
    }
    if !advice.ruled_out.is_empty() {
        let list = List(advice.ruled_out.clone());
        let is_long = advice.ruled_out.len() > SHOWN_QUERIES;
        blocks.extend([
            Subheading("Ruled out"),
            if is_long { Folded(format!("All {}", advice.ruled_out.len()), vec![list]) } else { list },
        ]);
    }
    blocks
}
