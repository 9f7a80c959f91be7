//! What a trace counts, and how it tells it.

use super::PAIR;
use crate::support::{cluster, lines, rows, run};

#[test]
fn the_matrix_counts_each_row_from_its_shard_to_its_partners() {
    let mut cluster = cluster(PAIR);
    let trace = run(&mut cluster, "SELECT count(*) FROM a JOIN b ON a.id = b.k").trace;
    let mut expected = vec![vec![0; 5]; 5];
    for row in rows(&mut cluster, "SELECT shard_of('b', id) % 4, shard_of('a', k) % 4 FROM b") {
        let (from, to) = row.split_once(", ").unwrap();
        expected[from.parse::<usize>().unwrap()][to.parse::<usize>().unwrap()] += 1;
    }
    assert_eq!(trace.exchanges[0].matrix, expected);
    assert_eq!((trace.shards_touched, trace.rows_gathered), (64, 32));
    assert_eq!(trace.exchanges[0].columns, ["b.k"]);
    assert_eq!(
        trace.exchanges[0].samples.iter().map(|sample| sample.rows.len()).collect::<Vec<_>>(),
        [3; 16]
    );
}

#[test]
fn rows_that_happen_to_be_in_place_are_said_to_be() {
    let mut cluster = cluster(
        "CREATE TABLE t (id int, k int) DISTRIBUTED BY (id); INSERT INTO t SELECT n, n FROM generate_series(1, 5000) n",
    );
    let trace = run(&mut cluster, "SELECT count(*) FROM t a JOIN t b ON a.id = b.k").trace;
    assert_eq!((trace.exchanges[0].rows_sent, trace.rows_moved), (5000, 0));
    assert!(trace.steps[1].sentence.starts_with("No row crosses the network: all 5,000 happen to be"));
}

#[test]
fn a_join_is_told_step_by_step() {
    let trace = run(&mut cluster(PAIR), "SELECT count(*) FROM a JOIN b ON a.id = b.k").trace;
    let titles: Vec<_> = trace.steps.iter().map(|step| step.title.as_str()).collect();
    let expected = [
        "Scan b",
        "Repartition b by k",
        "Join a with b",
        "Gather the partial results",
        "Combine the partial results",
    ];
    assert_eq!(titles, expected);
    assert!(trace.plan.iter().all(|node| trace.explain[node.explain_line].contains(&node.operator)));
}

#[test]
fn the_size_of_a_trace_does_not_grow_with_the_rows_or_the_rounds() {
    let size = |rows: usize| {
        let mut cluster = cluster(&format!(
            "CREATE TABLE t (id int, k int) DISTRIBUTED BY (id); INSERT INTO t SELECT n, n + 1 FROM generate_series(1, {rows}) n"
        ));
        let sql = format!(
            "WITH RECURSIVE walk(id) AS (SELECT 1 UNION SELECT t.k FROM walk JOIN t USING (id) WHERE t.id < {})
             SELECT count(*) FROM walk",
            rows / 100
        );
        let result = run(&mut cluster, &sql);
        assert_eq!(lines(&result), [(rows / 100).to_string()]);
        (result.trace.stages.len(), result.trace.exchanges.len(), result.trace.steps.len())
    };
    assert_eq!(size(1000), size(10_000));
}
