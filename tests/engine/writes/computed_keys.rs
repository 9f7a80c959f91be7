//! Unique indexes that are partial or on expressions, where shards matter. `tests/differential/scripts` has their meaning.

use crate::support::{cluster, fail, rows, run};

const USERS: &str = "CREATE TABLE users (id int, email text, gone boolean) DISTRIBUTED BY (id) SHARDS 8;
    CREATE UNIQUE INDEX live_email ON users (lower(email)) WHERE NOT gone";

#[test]
fn every_shard_is_asked_about_the_rows_that_the_index_covers() {
    let mut cluster = cluster(USERS);
    let covered = run(&mut cluster, "INSERT INTO users VALUES (1, 'Ann', false), (2, 'ann', true)").trace;
    let checks: Vec<_> =
        covered.key_checks.iter().map(|check| (&*check.constraint, check.keys, check.shards)).collect();
    assert_eq!(checks, [("live_email", 1, 8)]);
    assert_eq!(run(&mut cluster, "INSERT INTO users VALUES (3, 'ann', true)").trace.shards_touched, 1);
    let error = fail(&mut cluster, "UPDATE users SET gone = false WHERE id = 3");
    assert_eq!(error.detail.as_deref(), Some("Key (lower(email))=(ann) already exists."));
}

#[test]
fn only_a_plain_shard_key_keeps_the_check_in_one_shard() {
    for (items, asks_all) in [("id, lower(email)", false), ("(id % 2), email", true)] {
        let mut cluster = cluster(&format!(
            "CREATE TABLE t (id int, email text) DISTRIBUTED BY (id); CREATE UNIQUE INDEX ON t ({items})"
        ));
        let trace = run(&mut cluster, "INSERT INTO t VALUES (1, 'a')").trace;
        assert_eq!(trace.shards_touched > 1, asks_all, "{items}");
    }
}

#[test]
fn the_key_holds_after_rows_have_moved() {
    let mut cluster = cluster(&format!(
        "{USERS}; INSERT INTO users SELECT n, 'u' || n, false FROM generate_series(1, 99) n"
    ));
    for change in [
        "ALTER CLUSTER ADD NODE; ALTER CLUSTER REBALANCE",
        "ALTER TABLE users SET DISTRIBUTED BY (email)",
        "ALTER TABLE users SET DISTRIBUTED REPLICATED",
    ] {
        run(&mut cluster, change);
        assert_eq!(
            fail(&mut cluster, "INSERT INTO users VALUES (100, 'U7', false)").code(),
            "23505",
            "{change}"
        );
    }
}

#[test]
fn a_cached_upsert_is_not_used_for_another_predicate() {
    let mut cluster = cluster("CREATE TABLE t (k int, s text); CREATE UNIQUE INDEX ON t (k) WHERE s = 'a'");
    let upsert =
        |state| format!("INSERT INTO t VALUES (1, 'a') ON CONFLICT (k) WHERE s = '{state}' DO NOTHING");
    run(&mut cluster, &upsert("a"));
    assert!(run(&mut cluster, &upsert("a")).trace.plan_cache_hit);
    for other in ["b", "A"] {
        assert_eq!(fail(&mut cluster, &upsert(other)).code(), "42P10");
    }
}

#[test]
fn an_index_that_is_not_enforced_says_so() {
    for (setting, item) in
        [("RESET shardlab.compatibility", "own_function(s)"), ("SET shardlab.compatibility = 1", "lower(s)")]
    {
        let mut cluster = cluster(&format!("{setting}; CREATE TABLE t (s text)"));
        let notices = run(&mut cluster, &format!("CREATE UNIQUE INDEX i ON t ({item})")).notices;
        assert!(notices[0].starts_with("skipped the uniqueness of index \"i\""), "{notices:?}");
        assert_eq!(rows(&mut cluster, "INSERT INTO t VALUES ('a'), ('a'); SELECT count(*) FROM t"), ["2"]);
    }
}
