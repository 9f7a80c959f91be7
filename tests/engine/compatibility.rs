//! Workspaces that the first release saved still give their rows, in the same shards, on the same nodes.
//!
//! `tests/fixtures/format-1` holds a workspace for each profile, and beside it what that release answered
//! to queries for every row and its place. Those files are records: a failure here is mended in the engine.
//! `tests/node/compatibility.test.js` opens the same files as the page does.

use crate::support::{run, sorted_rows};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use shardlab::{Cluster, Options};
use std::collections::BTreeMap;

#[derive(Deserialize)]
struct Workspace {
    options: Options,
    statements: Vec<Statement>,
}

#[derive(Deserialize)]
struct Statement {
    sql: String,
    /// The rows of a `COPY … FROM stdin`.
    data: Option<String>,
}

fn fixture<T: DeserializeOwned>(name: &str) -> T {
    let path = format!("tests/fixtures/format-1/{name}.json");
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

/// Runs the statements, and lists those that fail. A few failed when they were recorded, too.
fn replay(cluster: &mut Cluster, statements: &[Statement]) -> Vec<String> {
    let mut failures = Vec::new();
    for Statement { sql, data } in statements {
        let script = data.as_ref().map_or(sql.clone(), |data| format!("{sql};\n{data}\\.\n"));
        if let Some(error) = cluster.execute(&script).pop().and_then(|result| result.error) {
            failures.push(format!("{sql}\n    {error}"));
        }
    }
    failures
}

fn check(profile: &str) {
    let workspace: Workspace = fixture(profile);
    let mut cluster = Cluster::new(workspace.options).unwrap();
    run(&mut cluster, "SET shardlab.compatibility = 1");
    let failures = replay(&mut cluster, &workspace.statements);

    let mut differences = Vec::new();
    let recorded: BTreeMap<String, Vec<String>> = fixture(&format!("{profile}.rows"));
    for (query, mut expected) in recorded {
        expected.sort();
        let actual = sorted_rows(&mut cluster, &query);
        if actual != expected {
            let lost: Vec<_> = expected.iter().filter(|row| !actual.contains(row)).collect();
            let new: Vec<_> = actual.iter().filter(|row| !expected.contains(row)).collect();
            differences.push(format!("{query}\n    lost: {lost:?}\n    new: {new:?}"));
        }
    }
    assert!(
        differences.is_empty(),
        "these differ:\n{}\n\nthese failed in the replay:\n{}",
        differences.join("\n"),
        failures.join("\n")
    );
}

#[test]
fn a_native_workspace_keeps_its_rows() {
    check("native");
}

#[test]
fn a_citus_workspace_keeps_its_rows() {
    check("citus");
}

#[test]
fn a_citus6_workspace_keeps_its_rows() {
    check("citus6");
}

#[test]
fn a_teradata_workspace_keeps_its_rows() {
    check("teradata");
}

#[test]
fn a_polardbx_workspace_keeps_its_rows() {
    check("polardbx");
}

/// That release knew arrays and documents only as text, so each key went where the same text would.
#[test]
fn an_array_or_a_document_is_placed_by_its_spelling() {
    let clauses =
        ["DISTRIBUTED BY (k)", "DISTRIBUTED BY RING (k)", "DISTRIBUTED BY MODULO (k)", "PRIMARY INDEX (k)"];
    for (ty, spelling) in [("numeric[]", "'{' || n || '.0}'"), ("jsonb", "'[' || n || '.50]'")] {
        for clause in clauses {
            let mut cluster = crate::support::cluster(&format!(
                "SET shardlab.compatibility = 1;
                 CREATE TABLE spelt (k text) {clause}; INSERT INTO spelt SELECT {spelling} FROM generate_series(1, 40) n;
                 CREATE TABLE typed (k {ty}) {clause}; INSERT INTO typed SELECT k::{ty} FROM spelt"
            ));
            let [expected, actual] = ["spelt", "typed"].map(|table| {
                let shards = format!(
                    "SELECT shard_index, row_count FROM shardlab_shards WHERE table_name = '{table}'"
                );
                sorted_rows(&mut cluster, &shards)
            });
            assert_eq!(actual, expected, "{ty} {clause}");
            let other_spelling = if ty == "jsonb" { "[7.5]" } else { "{7}" };
            let found = format!("SELECT count(*) FROM typed WHERE k = '{other_spelling}'");
            assert_eq!(sorted_rows(&mut cluster, &found), ["1"], "{ty} {clause}");
        }
    }
}

#[test]
fn values_that_have_been_corrected_are_the_first_releases() {
    let mut cluster = crate::support::cluster(
        "SET shardlab.compatibility = 1;
         CREATE TABLE model (id serial, tags varchar(1)[] CHECK (id > 0)); INSERT INTO model (tags) VALUES ('{long}');
         CREATE TABLE copy (own int, LIKE model INCLUDING COMMENTS); INSERT INTO copy (own) VALUES (7)",
    );
    for (query, expected) in [
        ("SELECT id, own FROM (SELECT * FROM copy) c (id, tags, own)", "1, 7"),
        ("SELECT to_char(DATE '2024-01-03', 'FF3 J YYY')", "FF3 J 24Y"),
        ("SELECT '{abc}'::varchar(1)[], '1.5'::interval(0)", "{abc}, 00:00:01.5"),
        ("SELECT json_array_elements('[[1,2]]')", "[1, 2]"),
    ] {
        assert_eq!(sorted_rows(&mut cluster, query), [expected], "{query}");
    }
}
