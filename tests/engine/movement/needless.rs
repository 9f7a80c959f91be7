//! Each query that must not move rows has a near twin that must.

use super::{PAIR, shuffles};
use crate::support::{cluster, run};

/// Neither workers exchange rows for `local`, nor does the coordinator get more than the result.
#[track_caller]
fn twins(local: &str, moving: &str) {
    let mut cluster = cluster(PAIR);
    let result = run(&mut cluster, local);
    assert_eq!(shuffles(&result.trace), [], "{local}");
    assert!(result.trace.rows_gathered <= result.rows.len().max(32) as u64, "{local}");
    let result = run(&mut cluster, moving);
    assert!(
        result.trace.rows_moved > 0 || result.trace.rows_gathered > result.rows.len().max(32) as u64,
        "{moving}"
    );
}

#[test]
fn a_join_on_both_keys_is_local() {
    for kind in ["JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"] {
        twins(
            &format!("SELECT count(*) FROM a {kind} b ON a.id = b.id"),
            &format!("SELECT count(*) FROM a {kind} b ON a.id = b.k"),
        );
    }
}

#[test]
fn a_colocated_join_is_partitioned_on_both_keys() {
    twins(
        "SELECT b.id, count(*) FROM a JOIN b ON a.id = b.id GROUP BY b.id HAVING count(*) > 1",
        "SELECT b.k, count(*) FROM a JOIN b ON a.id = b.id GROUP BY b.k HAVING count(*) > 1",
    );
    twins(
        "SELECT count(*) FROM a LEFT JOIN b ON a.id = b.id LEFT JOIN a c ON c.id = b.id",
        "SELECT count(*) FROM a LEFT JOIN b ON a.id = b.id LEFT JOIN a c ON c.id = b.k",
    );
}

#[test]
fn the_padded_side_of_an_outer_join_has_its_nulls_everywhere() {
    twins(
        "SELECT a.id FROM a LEFT JOIN b ON a.id = b.id AND b.g = 1 GROUP BY a.id HAVING count(*) > 1",
        "SELECT b.id FROM a LEFT JOIN b ON a.id = b.id AND b.g = 1 GROUP BY b.id HAVING count(*) > 1",
    );
}

#[test]
fn the_merged_column_of_a_full_join_still_places_rows() {
    twins(
        "SELECT count(*) FROM a FULL JOIN b USING (id) FULL JOIN a c USING (id)",
        "SELECT count(*) FROM a FULL JOIN b USING (id) FULL JOIN a c ON c.k = b.id",
    );
}

#[test]
fn equalities_carry_over_to_tables_that_the_query_does_not_compare() {
    twins(
        "SELECT count(*) FROM a, r, b WHERE a.id = r.id AND r.id = b.id",
        "SELECT count(*) FROM a, r, b WHERE a.id = r.id AND r.id = b.k",
    );
}

#[test]
fn a_window_on_the_key_is_local() {
    twins(
        "SELECT max(n) FROM (SELECT row_number() OVER (PARTITION BY id, g ORDER BY k) n FROM a) t",
        "SELECT max(n) FROM (SELECT row_number() OVER (PARTITION BY g ORDER BY k) n FROM a) t",
    );
}

#[test]
fn distinct_keys_are_counted_in_place() {
    twins("SELECT count(DISTINCT id) FROM a", "SELECT count(DISTINCT k) FROM a");
}

#[test]
fn subqueries_on_the_key_are_local() {
    for test in [
        "id IN (SELECT {} FROM b)",
        "NOT EXISTS (SELECT 1 FROM b WHERE b.{} = a.id)",
        "g = (SELECT max(g) FROM b WHERE b.{} = a.id)",
    ] {
        let query = |column| format!("SELECT count(*) FROM a WHERE {}", test.replace("{}", column));
        twins(&query("id"), &query("k"));
    }
}

#[test]
fn set_operations_on_the_key_are_local() {
    for operation in ["UNION", "INTERSECT", "EXCEPT"] {
        let query =
            |column| format!("SELECT count(*) FROM (SELECT id FROM a {operation} SELECT {column} FROM b) t");
        twins(&query("id"), &query("k"));
    }
}

#[test]
fn a_replicated_table_joins_in_place_even_as_the_kept_side() {
    let mut cluster = cluster(PAIR);
    let mut moved = |sql| run(&mut cluster, sql).trace.rows_moved;
    assert_eq!(moved("SELECT count(*) FROM a LEFT JOIN r ON a.g = r.id"), 0);
    assert_eq!(moved("SELECT count(*) FROM r LEFT JOIN a ON a.id = r.id"), 0);
    assert!(moved("SELECT count(*) FROM r LEFT JOIN a ON a.g = r.id") > 0);
}

#[test]
fn a_filter_on_one_key_prunes_both_sides() {
    let mut cluster = cluster(PAIR);
    let mut touched = |sql| run(&mut cluster, sql).trace.shards_touched;
    assert_eq!(touched("SELECT * FROM a JOIN b ON a.id = b.id WHERE a.id = 5"), 2);
    assert_eq!(touched("SELECT * FROM a LEFT JOIN b ON a.id = b.id WHERE a.id IN (1, 2, 3)"), 6);
    assert_eq!(touched("SELECT * FROM a JOIN b ON a.id = b.k WHERE a.id = 5"), 33);
}

#[test]
fn insert_select_moves_only_rows_whose_key_changes() {
    let mut cluster = cluster(PAIR);
    assert_eq!(run(&mut cluster, "INSERT INTO b SELECT id, k, g FROM a").trace.exchanges, []);
    assert!(run(&mut cluster, "INSERT INTO b SELECT k, id, g FROM a").trace.rows_moved > 1000);
}

#[test]
fn each_shard_sends_only_its_top_rows() {
    let trace = run(&mut cluster(PAIR), "SELECT id FROM a ORDER BY k LIMIT 2 OFFSET 1").trace;
    assert_eq!(trace.rows_gathered, 3 * 32);
}
