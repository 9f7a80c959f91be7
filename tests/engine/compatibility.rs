//! Workspaces that the first release saved still give their rows, in the same shards, on the same nodes.
//!
//! `tests/fixtures/format-1` holds a workspace for each profile, and beside it what that release answered
//! to queries for every row and its place. Those files are records: a failure here is mended in the engine.
//! `tests/node/compatibility.test.js` opens the same files as the page does.

use crate::support::{fail, run, sorted_rows};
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

fn of_first_release(setup: &str) -> Cluster {
    crate::support::cluster(&format!("SET shardlab.compatibility = 1; {setup}"))
}

/// The expected values here and below are that release's answers.
#[test]
fn json_agg_prints_as_jsonb_agg_does() {
    let query = "SELECT json_agg(t ORDER BY z) FROM (VALUES (1, 1e20::float8), (2, NULL)) t (z, a)";
    assert_eq!(
        sorted_rows(&mut of_first_release(""), query),
        [r#"[{"a": 100000000000000000000, "z": 1}, {"a": null, "z": 2}]"#]
    );
}

#[test]
fn a_unique_key_tells_two_spellings_of_a_document_or_an_array_apart() {
    let mut cluster = of_first_release(
        "CREATE TABLE k (j jsonb PRIMARY KEY, a numeric[] UNIQUE, n int) DISTRIBUTED BY (n);
         INSERT INTO k VALUES ('1', '{1}', 1), ('1.0', '{1.0}', 2);
         INSERT INTO k VALUES ('1.0', '{3}', 3) ON CONFLICT (j) DO UPDATE SET a = excluded.a",
    );
    assert_eq!(sorted_rows(&mut cluster, "SELECT * FROM k"), ["1, {1}, 1", "1.0, {3}, 2"]);
    assert_eq!(fail(&mut cluster, "INSERT INTO k VALUES ('2', '{1}', 4)").code(), "23505");
}

#[test]
fn documents_arrays_and_bytes_are_hashed_by_their_text() {
    let query = "SELECT hashrow('1.0'::jsonb), hashrow(ARRAY[1.0, 2]), hashrow('ab'::bytea),
        worker_hash('1.0'::jsonb), worker_hash(ARRAY[1.0, 2]), worker_hash('ab'::bytea)";
    assert_eq!(
        sorted_rows(&mut of_first_release(""), query),
        ["7FEDEEB3, F5FB4365, 5FA481CA, 408484315, -1898177994, 1792261166"]
    );
}

#[test]
fn returning_sees_only_the_written_table() {
    let mut cluster = of_first_release(
        "CREATE TABLE t (id int, v int); CREATE TABLE u (id int, w int);
         INSERT INTO t VALUES (1, 0); INSERT INTO u VALUES (1, 7)",
    );
    assert_eq!(sorted_rows(&mut cluster, "UPDATE t SET v = w FROM u WHERE u.id = t.id RETURNING id"), ["1"]);
    assert_eq!(sorted_rows(&mut cluster, "DELETE FROM t USING u WHERE u.id = t.id RETURNING *"), ["1, 7"]);
}

#[test]
fn citus_runs_what_it_ran_then_and_refuses_what_it_refused() {
    let mut cluster = of_first_release(
        "SET shardlab.profile = citus;
         CREATE TABLE a (id int, k int) DISTRIBUTED BY (id); CREATE TABLE b (id int, k int) DISTRIBUTED BY (id);
         INSERT INTO a SELECT i, i % 3 FROM generate_series(1, 9) i; INSERT INTO b SELECT * FROM a",
    );
    for (query, expected) in [
        (
            "SELECT count(b.id) FROM a LEFT JOIN b ON a.id = b.id AND b.k IN (SELECT k FROM a WHERE id > 7)",
            "6",
        ),
        ("SELECT sum(CASE WHEN id IN (SELECT k FROM b) THEN 1 END) FROM a", "2"),
        ("SELECT grouping(k), count(*) FROM a WHERE k = 0 GROUP BY k", "0, 3"),
        ("WITH RECURSIVE x AS (SELECT id FROM a) SELECT count(*) FROM x", "9"),
        ("SELECT count(*) FROM a JOIN b ON a.id::bigint = b.id", "9"),
    ] {
        assert_eq!(sorted_rows(&mut cluster, query), [expected], "{query}");
    }
    for (query, message) in [
        ("SELECT count(*) FROM a JOIN b ON a.id = b.k", "requires repartitioning"),
        ("SELECT count(*) FROM a LEFT JOIN b ON a.id = b.k", "complex joins"),
        ("SELECT count(*) FROM a GROUP BY ROLLUP (k)", "ROLLUP"),
    ] {
        assert!(fail(&mut cluster, query).message.contains(message), "{query}");
    }
}

#[test]
fn a_column_may_be_named_like_a_modifier_of_select() {
    let mut cluster = crate::support::cluster("CREATE TABLE t (sql_no_cache int); INSERT INTO t VALUES (3)");
    assert_eq!(sorted_rows(&mut cluster, "SELECT sql_no_cache FROM t"), ["3"]);
}

#[test]
fn corrected_values_stay_as_the_first_release_gave_them() {
    let mut cluster = crate::support::cluster(
        "SET shardlab.compatibility = 1; CREATE TABLE t (at timestamptz, day date);
         INSERT INTO t VALUES ('2001-07-11 10:00 GMT+4', 'infinity');
         COPY t FROM stdin;\n2001-07-11 10:00 GMT+0400\tinfinity\n\\.\n",
    );
    for (query, expected) in [
        ("SELECT DISTINCT at FROM t", "2001-07-11 06:00:00+00"),
        ("SELECT DISTINCT day - DATE '2000-01-02' FROM t", "2147483646"),
        ("SELECT width_bucket(0, -1e100::float8, 1, 10)", "11"),
        ("SELECT interval '1.236' second(2)", "00:00:01.236"),
    ] {
        assert_eq!(sorted_rows(&mut cluster, query), [expected], "{query}");
    }
}

#[test]
fn cascade_does_not_reach_out_from_a_partition() {
    let mut cluster = crate::support::cluster(
        "SET shardlab.compatibility = 1; CREATE TABLE p (id int PRIMARY KEY) PARTITION BY LIST (id);
         CREATE TABLE p1 PARTITION OF p FOR VALUES IN (1); CREATE TABLE r (id int REFERENCES p);
         INSERT INTO r VALUES (2); TRUNCATE p1 CASCADE; DROP TABLE p1 CASCADE",
    );
    assert_eq!(sorted_rows(&mut cluster, "SELECT * FROM r"), ["2"]);
    assert!(sorted_rows(&mut cluster, "TRUNCATE p CASCADE; SELECT * FROM r").is_empty());
}

#[test]
fn a_new_type_brings_no_domain_and_takes_none_away() {
    let mut cluster = crate::support::cluster(
        "SET shardlab.compatibility = 1; CREATE DOMAIN small AS int CHECK (VALUE < 3);
         CREATE TABLE t (a int, b small); INSERT INTO t VALUES (7, 1);
         ALTER TABLE t ALTER a TYPE small, ALTER b TYPE int; INSERT INTO t VALUES (8, 2)",
    );
    assert!(fail(&mut cluster, "INSERT INTO t VALUES (1, 9)").message.contains("check constraint"));
}
