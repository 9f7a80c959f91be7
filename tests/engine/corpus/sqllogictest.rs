//! Runs SQLite's sqllogictest files as the engine `postgresql`, with tables hashed on their first column.
//!
//! A debug build takes minutes for all 33,000 queries, so it runs a sample unless `SQLLOGICTEST=all` is set.

use crate::support::{cell_text, cluster, corpus_file};
use md5::{Digest, Md5};
use shardlab::{Cell, Cluster, StatementResult};

const ENGINE: &str = "postgresql";
/// The sample is one query in so many.
const SAMPLING: usize = 7;

enum Outcome {
    Right,
    Refused(String),
    Wrong(String),
}

/// A record's lines, without comments and conditions; `None` if it is for other engines.
fn applicable(record: &str) -> Option<Vec<&str>> {
    let mut lines = Vec::new();
    for line in record.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["skipif", engine, ..] if engine == ENGINE => return None,
            ["onlyif", engine, ..] if engine != ENGINE => return None,
            [] | ["skipif" | "onlyif" | "hash-threshold", ..] if lines.is_empty() => {}
            _ if line.starts_with('#') && lines.is_empty() => {}
            _ => lines.push(line),
        }
    }
    (!lines.is_empty()).then_some(lines)
}

/// A value as the corpus writes one in a column of type I, R or T.
fn written(cell: &Cell, ty: char) -> String {
    let text = if let Cell::Bool(value) = cell { u8::from(*value).to_string() } else { cell_text(cell) };
    match (ty, text.parse::<f64>()) {
        ('I', Ok(number)) if text.parse::<i64>().is_err() => (number as i64).to_string(),
        ('R', Ok(number)) => format!("{number:.3}"),
        _ if text.is_empty() => "(empty)".into(),
        _ => text,
    }
}

fn values(result: &StatementResult, types: &str, order: &str) -> Vec<String> {
    let row = |row: &Vec<Cell>| row.iter().zip(types.chars()).map(|(cell, ty)| written(cell, ty)).collect();
    let mut rows: Vec<Vec<_>> = result.rows.iter().map(row).collect();
    if order == "rowsort" {
        rows.sort();
    }
    let mut values = rows.concat();
    if order == "valuesort" {
        values.sort();
    }
    values
}

fn matches(values: &[String], expected: &[&str]) -> bool {
    let digest = Md5::digest(values.iter().flat_map(|value| [value, "\n"]).collect::<String>());
    values == expected || expected == [format!("{} values hashing to {digest:x}", values.len())]
}

fn check(cluster: &mut Cluster, lines: &[&str]) -> Outcome {
    let mut parts = lines[1..].splitn(2, |line| *line == "----");
    let (sql, expected) = (parts.next().unwrap().join("\n"), parts.next().unwrap_or_default());
    let result = cluster.execute(&sql).pop().unwrap();
    match (&lines[0].split_whitespace().collect::<Vec<_>>()[..], &result.error) {
        (["statement", "error"], Some(_)) | (["statement", "ok"], None) => Outcome::Right,
        (_, Some(error)) => Outcome::Refused(format!("{sql}\n  {error}")),
        (["query", types, order, ..], None) if matches(&values(&result, types, order), expected) => {
            Outcome::Right
        }
        _ => Outcome::Wrong(format!("{sql}\n  gave {:?}, not {expected:?}", result.rows)),
    }
}

fn passes(name: &str) {
    let Some(path) = corpus_file(&format!("sqllogictest/{name}.test")) else { return };
    let script = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let mut cluster = cluster("SET shardlab.default_placement = first_column; SET shardlab.shards = 4");
    let (mut total, mut refused, mut wrong) = (0, Vec::new(), Vec::new());
    let is_whole = std::env::var("SQLLOGICTEST").is_ok_and(|wanted| wanted == "all");
    for (number, lines) in script.split("\n\n").filter_map(applicable).enumerate() {
        if !is_whole && number % SAMPLING != 0 && lines[0].starts_with("query") {
            continue;
        }
        total += 1;
        match check(&mut cluster, &lines) {
            Outcome::Right => {}
            Outcome::Refused(report) => refused.push(report),
            Outcome::Wrong(report) => wrong.push(report),
        }
    }
    println!(
        "{name}: {total} records, {} refused, {} wrong\n{}",
        refused.len(),
        wrong.len(),
        refused.join("\n")
    );
    assert!(wrong.is_empty(), "wrong answers:\n{}", wrong.join("\n"));
    assert!(refused.len() * 100 <= total, "more than 1 % of the records were refused");
}

#[test]
fn evidence_for_in_passes() {
    passes("evidence-in2");
}

#[test]
fn random_aggregates_pass() {
    passes("random-aggregates-slt_good_0");
}

#[test]
fn random_groupings_pass() {
    passes("random-groupby-slt_good_0");
}

#[test]
fn random_selects_pass() {
    passes("random-select-slt_good_0");
}

#[test]
fn subqueries_and_cases_pass() {
    passes("select1");
}

#[test]
fn subqueries_over_nulls_pass() {
    passes("select3");
}

#[test]
fn joins_of_up_to_64_tables_pass() {
    passes("select5");
}
