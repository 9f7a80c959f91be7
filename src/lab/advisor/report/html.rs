//! The report as one page, with its style inside and no script.

use super::{BarChart, ReportBlock, ReportOutline};
use crate::base::words::grouped;
use crate::lab::advisor::{PlacementGroup, PlacementGroupKind, QueryFinding, QueryTrouble};

const STYLE: &str = include_str!("report.css");
/// A group with more tables takes the page's whole width, in columns.
const SMALL_GROUP: usize = 12;
/// The picture of a group has at most so many workers, with so many shards each.
const DRAWN_NODES: usize = 4;
const DRAWN_SHARDS: usize = 3;

pub fn write(outline: &ReportOutline) -> String {
    let (title, subtitle) = (text(&outline.title), text(&outline.subtitle));
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<main>\n\
         <header><h1>{title}</h1><p>{subtitle}</p></header>\n{}\
         <footer>Made with Shardlab, which ran the workload on a simulated cluster.</footer>\n</main>\n</body>\n</html>\n",
        blocks(&outline.blocks)
    )
}

fn text(plain: &str) -> String {
    plain.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn each<T>(items: impl IntoIterator<Item = T>, write: impl Fn(T) -> String) -> String {
    items.into_iter().map(write).collect()
}

fn blocks(blocks: &[ReportBlock]) -> String {
    let items = |lines: &[String]| each(lines, |line| format!("<li>{}</li>", text(line)));
    each(blocks, |block| {
        let written = match block {
            ReportBlock::Heading(title) => format!("<h2>{}</h2>", text(title)),
            ReportBlock::Subheading(title) => format!("<h3>{}</h3>", text(title)),
            ReportBlock::Lead(sentences) => {
                format!(
                    "<section class=\"lead\">{}</section>",
                    each(*sentences, |line| format!("<p>{}</p>", text(line)))
                )
            }
            ReportBlock::Paragraph(sentences) => format!("<p>{}</p>", text(sentences)),
            ReportBlock::List(lines) => format!("<ul>{}</ul>", items(lines)),
            ReportBlock::Warnings(lines) => {
                format!("<ul class=\"warnings\" aria-label=\"Warnings\">{}</ul>", items(lines))
            }
            ReportBlock::Table(rows) => table(rows),
            ReportBlock::Charts(charts) => format!("<div class=\"charts\">{}</div>", each(charts, chart)),
            ReportBlock::Diagram(groups, nodes) => diagram(groups, *nodes),
            ReportBlock::Query(finding) => query(finding),
            ReportBlock::Code(code) => format!("<pre>{}</pre>", text(code.trim_end())),
            ReportBlock::Folded(title, inner) => {
                format!("<details><summary>{}</summary>\n{}</details>", text(title), self::blocks(inner))
            }
        };
        written + "\n"
    })
}

/// What follows a cell's first line is set smaller. Each cell has its heading, for a phone to stack them under.
fn table(rows: &[Vec<String>]) -> String {
    let Some((headings, rows)) = rows.split_first() else { return String::new() };
    let cell = |(plain, heading): (&String, &String)| {
        let content = match plain.split_once('\n') {
            Some((first, rest)) => format!("{}<small>{}</small>", text(first), text(rest)),
            None => text(plain),
        };
        format!("<td data-heading=\"{}\"><div>{content}</div></td>", text(heading))
    };
    let head = each(headings, |heading| format!("<th scope=\"col\">{}</th>", text(heading)));
    let body = each(rows, |row| format!("<tr>{}</tr>\n", each(row.iter().zip(headings), cell)));
    format!("<table><thead><tr>{head}</tr></thead>\n<tbody>{body}</tbody></table>")
}

fn chart(BarChart { title, bars }: &BarChart) -> String {
    let bars = each(bars, |bar| {
        format!(
            "<div class=\"bar{}\"><span>{}</span><b>{}</b><i><i style=\"width: {:.1}%\"></i></i></div>",
            if bar.is_advised { " advised" } else { "" },
            text(&bar.label),
            text(&bar.text),
            100.0 * bar.share.clamp(0.0, 1.0)
        )
    });
    format!("<figure><figcaption>{}</figcaption>{bars}</figure>", text(title))
}

fn diagram(groups: &[PlacementGroup], nodes: usize) -> String {
    let card = |group: &PlacementGroup| {
        let kind = match group.kind {
            PlacementGroupKind::Sharded => "sharded",
            PlacementGroupKind::Replicated => "replicated",
            PlacementGroupKind::Single | PlacementGroupKind::Local => "local",
        };
        format!(
            "<section class=\"group {kind}{}\"><header><h4>{}</h4>{}</header><p>{}</p>{}</section>\n",
            if group.tables.len() > SMALL_GROUP { " wide" } else { "" },
            text(&group.title),
            glyph(group.kind, nodes.min(DRAWN_NODES)),
            group.size(),
            tree(group, None)
        )
    };
    let has_unused = groups.iter().flat_map(|group| &group.tables).any(|table| !table.in_workload);
    let unused = if has_unused { " The workload uses the tables in bold." } else { "" };
    let caption = format!(
        "Each table hangs from the one that its rows belong to, and has its rows at the right.{unused}"
    );
    format!(
        "<figure><div class=\"groups\">{}</div><figcaption class=\"note\">{caption}</figcaption></figure>",
        each(groups, card)
    )
}

/// Nodes as boxes: each with some shards, or with a whole copy, or only the one machine that has the tables.
fn glyph(kind: PlacementGroupKind, nodes: usize) -> String {
    let nodes =
        if matches!(kind, PlacementGroupKind::Single | PlacementGroupKind::Local) { 1 } else { nodes };
    let node = |at: usize| {
        let (x, frame) = (26 * at, "width=\"21\" height=\"25\" rx=\"4\" class=\"node\"");
        let part = |y: usize, height: usize| {
            format!("<rect x=\"{}\" y=\"{y}\" width=\"14\" height=\"{height}\" rx=\"1.5\"/>", x + 4)
        };
        let parts = match kind {
            PlacementGroupKind::Sharded => each(0..DRAWN_SHARDS, |shard| part(5 + 6 * shard, 4)),
            _ => part(5, 16),
        };
        format!("<rect x=\"{x}.5\" y=\"0.5\" {frame}/>{parts}")
    };
    format!(
        "<svg width=\"{}\" height=\"26\" aria-hidden=\"true\">{}</svg>",
        26 * nodes - 4,
        each(0..nodes, node)
    )
}

fn tree(group: &PlacementGroup, parent: Option<&str>) -> String {
    let items = each(group.children(parent), |table| {
        format!(
            "<li><div{}><span>{}{}</span><span>{}</span></div>{}</li>",
            if table.in_workload { " class=\"used\"" } else { "" },
            text(&table.name),
            each(group.key_of(table), |key| format!(" <em>{}</em>", text(&key))),
            grouped(table.rows as u64),
            tree(group, Some(&table.name))
        )
    });
    if items.is_empty() { items } else { format!("<ul>{items}</ul>") }
}

fn query(finding: &QueryFinding) -> String {
    let parts = finding.rewrite_parts.iter().enumerate();
    let rewrite = each(parts, |(at, part)| match part.trim_start() {
        new if at % 2 == 1 => format!("{}<ins>{}</ins>", &part[..part.len() - new.len()], text(new)),
        _ => text(part),
    });
    let after = match finding.rewrite {
        Some(_) => format!("<pre>{rewrite}</pre><p><b>Rewritten.</b> {}</p>", text(&finding.outcome())),
        None => String::new(),
    };
    format!(
        "<article class=\"query\"><header><h4>{}</h4><span class=\"tag{}\">{}</span></header><pre>{}</pre><p><b>As it is.</b> {} {}</p>{after}</article>",
        text(&finding.heading()),
        if finding.trouble == QueryTrouble::Refused { " refused" } else { "" },
        finding.label(),
        text(&finding.sql),
        text(&finding.before),
        if finding.rewrite.is_none() { text(&finding.after) } else { String::new() }
    )
}
