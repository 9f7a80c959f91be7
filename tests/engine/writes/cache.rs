//! The plan cache changes how soon a statement runs, and nothing else.

use crate::support::{cluster, fail, lines, rows, run, seeded};
use proptest::prelude::*;
use shardlab::Cluster;

const TABLES: &str = "
    CREATE TABLE t (id int PRIMARY KEY, k bigint, s varchar(3), d numeric) DISTRIBUTED BY (id) SHARDS 8;
    CREATE TABLE u (id int, k int) DISTRIBUTED BY (id) SHARDS 8;
    CREATE TABLE empty (id int) DISTRIBUTED BY (id) SHARDS 8;
    INSERT INTO t SELECT i, i % 4, (i % 3)::text, i * 0.5 FROM generate_series(1, 20) i;
    INSERT INTO u SELECT i % 7, i FROM generate_series(1, 20) i;";

const SHAPES: &[&str] = &[
    "SELECT * FROM t WHERE id = #",
    "SELECT * FROM empty WHERE id = #",
    "SELECT id FROM t WHERE id IN (#, #) OR s = #",
    "SELECT id FROM t WHERE k BETWEEN # AND #",
    "SELECT k, id FROM t WHERE d < # ORDER BY #, 2 LIMIT #",
    "SELECT t.id, u.k FROM t JOIN u ON t.k = u.k WHERE t.id = # AND u.id = #",
    "SELECT id > #, count(*) FILTER (WHERE k = #) FROM t GROUP BY id > #",
    "INSERT INTO t VALUES (#, #, #, #) ON CONFLICT (id) DO UPDATE SET k = t.k + # RETURNING *",
    "INSERT INTO u (k, id) VALUES (#, #), (#, #)",
    "UPDATE t SET d = #, k = k - # WHERE id = # RETURNING d",
    "UPDATE u SET id = # WHERE id = #",
    "DELETE FROM u WHERE k >= # AND id <> #",
];
const LITERALS: &[&str] =
    &["1", "2", "2", "3", "5", "-1", "'2'", "'abcd'", "1.50", "1.5", "5000000000", "NULL"];

fn statement() -> impl Strategy<Value = String> {
    let literals = prop::collection::vec(prop::sample::select(LITERALS), 5);
    (prop::sample::select(SHAPES), literals).prop_map(|(shape, literals)| {
        literals.iter().fold(shape.to_owned(), |sql, literal| sql.replacen('#', literal, 1))
    })
}

fn outcome(cluster: &mut Cluster, sql: &str) -> impl PartialEq + std::fmt::Debug + use<> {
    let result = cluster.execute(sql).remove(0);
    let mut rows = lines(&result);
    rows.sort();
    (
        rows,
        result.columns,
        result.affected,
        result.error.map(|error| error.message),
        result.trace.shards_touched,
    )
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn answers_and_refusals_are_the_same_with_the_cache_off(
        profile in prop::sample::select(&["native", "citus"][..]),
        statements in prop::collection::vec(statement(), 120),
    ) {
        let mut cached = cluster(&format!("SET shardlab.profile = '{profile}'; {TABLES}"));
        let mut uncached = cached.clone();
        run(&mut uncached, "SET shardlab.plan_cache = off");
        for sql in &statements {
            prop_assert_eq!(outcome(&mut cached, sql), outcome(&mut uncached, sql), "{}", sql);
        }
    }
}

#[test]
fn a_plan_lasts_until_something_that_it_depends_on_changes() {
    let mut cluster = cluster(TABLES);
    let mut hits_after =
        |sql: &str| run(&mut cluster, &format!("{sql}; SELECT k FROM t WHERE id = 2")).trace.plan_cache_hit;
    assert!(hits_after("select k from t where id = 1"));
    assert!(hits_after("INSERT INTO u VALUES (1, 1)"));
    for change in [
        "ALTER TABLE t ADD COLUMN extra int",
        "ALTER CLUSTER ADD NODE",
        "ANALYZE t",
        "INSERT INTO t SELECT generate_series(100, 2000)",
        "SET shardlab.join_strategy = 'broadcast'",
        "SET shardlab.plan_cache = off",
    ] {
        assert!(!hits_after(change), "{change}");
    }
}

#[test]
fn a_statement_that_is_spelt_like_the_cached_one_runs_as_one_that_is_not() {
    let planned = cluster(&format!("{TABLES}; UPDATE t SET s = 'a', k = k + -1 WHERE id = 1"));
    let result = |sql: &str| serde_json::to_value(planned.clone().execute(sql).remove(0)).unwrap();
    for (text, id) in [("'b'", "2"), ("'too long'", "2"), ("'b'", "5000000000"), ("'b'''", "2.0")] {
        let alike = format!("UPDATE t SET s = {text}, k = k + -7 WHERE id = {id}");
        assert_eq!(result(&alike), result(&alike.replace("UPDATE", "update")), "{alike}");
    }
    let mut aborted = planned.clone();
    aborted.execute("BEGIN; SELECT 1 / 0");
    assert_eq!(fail(&mut aborted, "UPDATE t SET s = 'a', k = k + -1 WHERE id = 2").code(), "25P02");
}

#[test]
fn a_plan_does_not_outlive_a_rolled_back_table() {
    let mut cluster = cluster("BEGIN; CREATE TABLE t (a int); SELECT * FROM t; ROLLBACK");
    assert_eq!(
        rows(&mut cluster, "CREATE TABLE t (a text, b int); INSERT INTO t VALUES ('x', 1); SELECT * FROM t"),
        ["x, 1"]
    );
}

#[test]
fn system_views_are_read_anew() {
    let mut cluster = cluster(TABLES);
    let count = "SELECT sum(row_count) FROM shardlab_shards WHERE table_name = 'u'";
    assert_eq!(rows(&mut cluster, &format!("{count}; INSERT INTO u VALUES (1, 1); {count}")), ["21"]);
}

#[test]
fn the_oldest_plan_makes_room() {
    let mut cluster = cluster("SELECT 0");
    (1..=512).for_each(|n| drop(run(&mut cluster, &format!("SELECT {n}"))));
    assert!(run(&mut cluster, "SELECT 512").trace.plan_cache_hit);
    assert!(!run(&mut cluster, "SELECT 0").trace.plan_cache_hit);
}
