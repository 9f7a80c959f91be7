//! "Why not co-located?" names the real cause, and its fix removes the movement.

use super::shuffles;
use crate::support::{cluster, run, sorted_rows};

/// `right` is the second table's key column type and placement.
#[track_caller]
fn check(left_placement: &str, right: (&str, &str), condition: &str, cause: &str) {
    let mut cluster = cluster(&format!(
        "CREATE TABLE a (id int, k int) {left_placement};
         CREATE TABLE b (id {}, k int) {};
         INSERT INTO a SELECT n, n * 7 % 500 FROM generate_series(1, 500) n;
         INSERT INTO b SELECT n, n * 11 % 500 FROM generate_series(1, 400) n;",
        right.0, right.1
    ));
    let query = format!("SELECT count(*), sum(a.k) FROM a JOIN b ON {condition}");
    let answer = sorted_rows(&mut cluster, &query);
    let steps = run(&mut cluster, &query).trace.steps;
    let step = steps.iter().find(|step| step.cause.is_some()).unwrap();
    assert_eq!(step.cause.as_deref(), Some(cause));
    assert_eq!(step.fix.is_some(), right.0 == "int" && !condition.contains('<'), "{:?}", step.fix);
    if let Some(fix) = &step.fix {
        run(&mut cluster, &fix.statements.join(";"));
        assert_eq!(shuffles(&run(&mut cluster, &query).trace), [], "after {fix:?}");
        assert_eq!(sorted_rows(&mut cluster, &query), answer);
    }
}

const BY_ID: &str = "DISTRIBUTED BY (id)";

#[test]
fn another_key() {
    check(BY_ID, ("int", BY_ID), "a.id = b.k", "b is placed by id but joined on k.");
    check("DISTRIBUTED BY (id) SHARDS 8", ("int", BY_ID), "a.k = b.k", "a is placed by id but joined on k.");
}

#[test]
fn part_of_a_composite_key() {
    let cause = "b is placed by the composite key (id, k), and the join uses only a part of it, id.";
    check(BY_ID, ("int", "DISTRIBUTED BY (id, k)"), "a.id = b.id", cause);
}

#[test]
fn composite_keys_that_differ() {
    let pair = "DISTRIBUTED BY (id, k)";
    let cause = "The join pairs the columns of the two keys in another order than they are hashed in.";
    check(pair, ("int", pair), "a.id = b.k AND a.k = b.id", cause);
    let cause = "One side is placed by id and the other by (id, k), which hash differently.";
    check(BY_ID, ("int", pair), "a.id = b.id AND a.k = b.k", cause);
}

#[test]
fn another_type() {
    let cause = "The keys' types differ (integer and numeric), and so do their hashes.";
    check(BY_ID, ("numeric", BY_ID), "a.id = b.id", cause);
}

#[test]
fn another_shard_count() {
    let cause = "The shard counts differ (32 and 8), so equal keys land in different shards.";
    check(BY_ID, ("int", "DISTRIBUTED BY (id) SHARDS 8"), "a.id = b.id", cause);
}

#[test]
fn another_hash_family() {
    let cause = "The two sides use different hash families (PostgreSQL's hash and modulo).";
    check(BY_ID, ("int", "DISTRIBUTED BY MODULO (id)"), "a.id = b.id", cause);
}

#[test]
fn no_key_at_all() {
    let cause = "b is spread by no key, so a row can be on any node.";
    check(BY_ID, ("int", "DISTRIBUTED RANDOMLY"), "a.id = b.id", cause);
    check(BY_ID, ("int", ""), "a.id = b.id", "b is on the coordinator, not on the workers.");
}

#[test]
fn no_equality() {
    let cause = "The join has no equality between its sides to route rows by.";
    check(BY_ID, ("int", BY_ID), "a.id < b.id", cause);
}
