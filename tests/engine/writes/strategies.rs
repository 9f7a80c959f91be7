//! Which strategy a write gets, and what it costs.

use crate::support::{cluster, fail, rows, run};
use shardlab::Cluster;
use shardlab::trace::CommitProtocol::{OnePhase, ReadOnly, TwoPhase};
use shardlab::trace::Strategy::{DeterministicPushdown, Logical, Pushdown};

fn shop(profile: &str) -> Cluster {
    cluster(&format!(
        "SET shardlab.profile = '{profile}';
         CREATE TABLE plain (id int PRIMARY KEY, v int) DISTRIBUTED BY (id);
         CREATE TABLE copied (id int PRIMARY KEY, v double precision) DISTRIBUTED REPLICATED;
         CREATE TABLE loose (id int, email text UNIQUE) DISTRIBUTED BY (id);
         CREATE TABLE indexed (id int PRIMARY KEY, k int, v int, GLOBAL INDEX by_k (k) DISTRIBUTED BY (k)) DISTRIBUTED BY (id);
         INSERT INTO plain SELECT i, i + 1 FROM generate_series(1, 100) i;
         INSERT INTO indexed SELECT i, i, i FROM generate_series(1, 100) i"
    ))
}

#[test]
fn each_write_gets_its_profiles_strategy() {
    let cases = [
        ("INSERT INTO plain VALUES (101, 1), (102, 2)", Pushdown, Pushdown),
        ("REPLACE INTO plain VALUES (1, 1)", Pushdown, Pushdown),
        ("UPDATE plain SET v = 0 WHERE v > 50", Pushdown, Pushdown),
        ("UPDATE plain SET id = 500 WHERE id = 5", Logical, Logical),
        ("DELETE FROM plain WHERE v IN (SELECT v FROM indexed)", Logical, Logical),
        ("INSERT INTO copied VALUES (1, random())", DeterministicPushdown, DeterministicPushdown),
        ("INSERT INTO loose VALUES (1, 'a')", Logical, Pushdown),
        ("INSERT INTO indexed VALUES (101, 1, 1)", Logical, DeterministicPushdown),
        ("INSERT IGNORE INTO indexed VALUES (1, 1, 1)", Logical, Logical),
    ];
    let (native, polardbx) = (shop("native"), shop("polardbx"));
    for (sql, in_native, in_polardbx) in cases {
        let traces = [&native, &polardbx].map(|cluster| run(&mut cluster.clone(), sql).trace);
        assert_eq!(
            traces.each_ref().map(|trace| trace.strategy),
            [Some(in_native), Some(in_polardbx)],
            "{sql}"
        );
        assert!(traces.iter().all(|trace| trace.strategy_reason.is_some()));
    }
}

#[test]
fn every_copy_of_a_replicated_table_is_sent_the_same_random_value() {
    let trace = run(&mut shop("native"), "INSERT INTO copied VALUES (1, random())").trace;
    assert_eq!(trace.physical.iter().map(|sent| sent.node).collect::<Vec<_>>(), [0, 1, 2, 3]);
    assert!(trace.physical.iter().all(|sent| sent.params == trace.physical[0].params));
}

#[test]
fn a_key_without_the_shard_key_is_checked_on_every_shard_but_not_in_polardbx() {
    let (mut native, mut polardbx) = (shop("native"), shop("polardbx"));
    let trace = run(&mut native, "INSERT INTO loose VALUES (1, 'a')").trace;
    assert_eq!((trace.shards_touched, trace.key_checks[0].shards), (32, 32));
    assert!(fail(&mut native, "INSERT INTO loose VALUES (2, 'a')").message.starts_with("duplicate key"));
    assert_eq!(
        run(&mut polardbx, "INSERT INTO loose VALUES (1, 'a'); INSERT INTO loose VALUES (2, 'a')")
            .trace
            .shards_touched,
        1
    );
    assert!(
        fail(&mut polardbx, "INSERT INTO loose VALUES (1, 'a')").message.starts_with("Duplicate entry 'a'")
    );
}

#[test]
fn only_an_update_of_an_indexed_column_writes_the_index() {
    let mut cluster = shop("native");
    assert_eq!(run(&mut cluster, "UPDATE indexed SET v = 0 WHERE id = 1").trace.index_writes, []);
    let writes = run(&mut cluster, "UPDATE indexed SET k = 0 WHERE id = 1").trace.index_writes;
    assert_eq!((writes[0].rows_removed, writes[0].rows_added), (1, 1));
}

#[test]
fn a_pushed_down_write_moves_no_row_but_a_new_key_does() {
    let mut cluster = shop("native");
    run(&mut cluster, "CREATE TABLE twin (id int, v int) DISTRIBUTED BY (id)");
    for sql in [
        "INSERT INTO twin SELECT * FROM plain",
        "UPDATE twin SET v = p.v + 1 FROM plain p WHERE p.id = twin.id",
    ] {
        let result = run(&mut cluster, sql);
        assert_eq!(
            (result.affected, result.trace.rows_moved, result.trace.rows_gathered),
            (Some(100), 0, 0),
            "{sql}"
        );
    }
    for sql in ["INSERT INTO twin SELECT v, id FROM plain", "UPDATE twin SET id = id + 1000"] {
        assert!(run(&mut cluster, sql).trace.rows_moved > 50, "{sql}");
    }
    assert_eq!(rows(&mut cluster, "SELECT v FROM twin WHERE id = 1001"), ["3"]);
}

#[test]
fn a_commit_takes_two_phases_only_across_nodes() {
    let mut cluster = shop("native");
    let mut protocol = |sql: &str| run(&mut cluster, sql).trace.commit.map(|commit| commit.protocol);
    assert_eq!(protocol("UPDATE plain SET v = 0 WHERE id = 1"), Some(OnePhase));
    assert_eq!(protocol("UPDATE plain SET v = 0"), Some(TwoPhase));
    assert_eq!(protocol("BEGIN; UPDATE plain SET v = 1 WHERE id = 1"), None);
    assert_eq!(protocol("SAVEPOINT s; UPDATE plain SET v = 1; ROLLBACK TO s; COMMIT"), Some(OnePhase));
    assert_eq!(
        protocol(
            "BEGIN; UPDATE plain SET v = 2 WHERE id = 1; UPDATE plain SET v = 2 WHERE id = 2; UPDATE plain SET v = 2 WHERE id = 3; COMMIT"
        ),
        Some(TwoPhase)
    );
    assert_eq!(protocol("BEGIN; SELECT 1; COMMIT"), Some(ReadOnly));
}

#[test]
fn the_trace_lists_the_first_256_physical_statements() {
    let values: Vec<_> = (0..900).map(|id| format!("({id})")).collect();
    let mut cluster = cluster("CREATE TABLE t (id int) DISTRIBUTED BY MODULO (id) SHARDS 300");
    let trace = run(&mut cluster, &format!("INSERT INTO t VALUES {}", values.join(", "))).trace;
    assert_eq!((trace.physical.len(), trace.shards_touched), (256, 300));
}

#[test]
fn a_key_is_looked_up_and_not_scanned_for() {
    let mut cluster = cluster(
        "CREATE TABLE t (a int, b text, PRIMARY KEY (a, b)) DISTRIBUTED BY (a) SHARDS 2;
         INSERT INTO t SELECT i % 10, i::text FROM generate_series(1, 20000) i",
    );
    for sql in [
        "SELECT * FROM t WHERE a = 7 AND b IN ('17', '18', '10007')",
        "DELETE FROM t WHERE b IN ('17', '10007') AND a = 7",
    ] {
        let read: u64 = run(&mut cluster, sql).trace.stages[0].tasks.iter().map(|task| task.rows_in).sum();
        assert_eq!(read, 2, "{sql}");
    }
}

#[test]
fn two_million_pairs_of_integers_would_fit_in_64_mib_with_their_keys() {
    let mut cluster = cluster(
        "CREATE TABLE t (id int PRIMARY KEY, k int) DISTRIBUTED BY (id);
         INSERT INTO t SELECT i, i FROM generate_series(1, 20000) i",
    );
    assert_eq!(rows(&mut cluster, "SELECT sum(bytes) / 20000 <= 20 FROM shardlab_shards"), ["true"]);
}
