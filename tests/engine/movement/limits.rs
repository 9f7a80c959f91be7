//! Queries stream where they can, and stop at the memory limit where they cannot.

use super::PAIR;
use crate::support::{cluster, fail, rows};

#[test]
fn a_join_far_larger_than_memory_streams() {
    let mut cluster = cluster(&format!("{PAIR} SET shardlab.memory_limit = '2MB'"));
    assert_eq!(rows(&mut cluster, "SELECT count(*), max(a.k + b.k) FROM a, b"), ["4000000, 4000"]);
    assert_eq!(rows(&mut cluster, "SELECT n FROM generate_series(1, 900000000) n LIMIT 1"), ["1"]);
    assert_eq!(
        rows(&mut cluster, "SELECT n FROM generate_series(1, 900000) n ORDER BY n DESC LIMIT 1"),
        ["900000"]
    );
}

#[test]
fn every_operator_that_holds_rows_stops_at_the_limit() {
    let mut cluster = cluster(&format!("{PAIR} SET shardlab.memory_limit = '2MB'"));
    let many = "generate_series(1, 5000000)";
    for sql in [
        "SELECT a.k FROM a, b".to_owned(),
        "CREATE TABLE c AS SELECT a.k FROM a, b".to_owned(),
        format!("SELECT count(DISTINCT n) FROM {many} n"),
        format!("SELECT n FROM {many} n GROUP BY n LIMIT 1"),
        format!("SELECT n FROM {many} n ORDER BY n OFFSET 5000000"),
        format!("SELECT max(r) FROM (SELECT rank() OVER (ORDER BY n) r FROM {many} n) t"),
        format!("SELECT count(*) FROM {many} n JOIN {many} m ON n = m"),
        format!("SELECT length(string_agg('x', ',' ORDER BY n)) FROM {many} n"),
    ] {
        assert_eq!(fail(&mut cluster, &sql).message, "memory limit of 2 MB exceeded", "{sql}");
    }
    assert_eq!(rows(&mut cluster, "SELECT count(*) FROM a JOIN b ON a.k = b.k"), ["2000"]);
}

#[test]
fn endless_work_is_refused_by_name() {
    let mut cluster = cluster("");
    assert!(
        fail(&mut cluster, "SELECT count(*) FROM generate_series(1, 100000000000)").message.contains("limit")
    );
    let endless = "WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n FROM t) SELECT count(*) FROM t";
    assert!(fail(&mut cluster, endless).message.contains("100000 rounds"));
}

#[test]
fn a_series_reaches_the_ends_of_its_type() {
    let mut cluster = cluster("");
    let top = "SELECT generate_series(9223372036854775806, 9223372036854775807)";
    assert_eq!(rows(&mut cluster, top), ["9223372036854775806", "9223372036854775807"]);
    assert_eq!(rows(&mut cluster, "SELECT generate_series(1, 0, -1)"), ["1", "0"]);
    assert_eq!(rows(&mut cluster, "SELECT count(*) FROM generate_series(1, 0, 5)"), ["0"]);
    assert_eq!(rows(&mut cluster, "SELECT generate_series(0.5, 1.5, 0.5)"), ["0.5", "1.0", "1.5"]);
    assert_eq!(fail(&mut cluster, "SELECT generate_series(1, 2, 0)").message, "step size cannot equal zero");
}
