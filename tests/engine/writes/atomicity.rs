//! Tables, copies and indexes agree after any writes, whichever of them fail.

use crate::support::{cluster, rows, run, seeded, sorted_rows};
use proptest::prelude::*;
use shardlab::Cluster;

const COLUMNS: &str = "id int PRIMARY KEY, u int, k int, v int NOT NULL DEFAULT 0 CHECK (v < 12)";

/// Writes to a table `t` with the columns id, u, k and v, over so few values that they often collide.
/// None depends on the order in which rows are found.
pub fn write() -> impl Strategy<Value = String> {
    const SHAPES: &[&str] = &[
        "INSERT INTO t VALUES (#, #, #, #)",
        "INSERT INTO t (id, k) VALUES (#, #), (#, NULL)",
        "INSERT IGNORE INTO t VALUES (#, #, #, 1), (#, #, #, 2), (#, NULL, #, 3)",
        "REPLACE INTO t VALUES (#, #, #, 4), (#, #, #, 5)",
        "INSERT INTO t VALUES (#, #, #, 1), (#, #, #, 2) ON DUPLICATE KEY UPDATE v = v + VALUES(v), k = #",
        "INSERT INTO t SELECT id + #, u + 20, k, v FROM t WHERE k > #",
        "UPDATE t SET k = k + 1, v = v + 1 WHERE id > #",
        "UPDATE t SET id = #, u = # WHERE id = #",
        "UPDATE t SET id = id + 1 WHERE k < #",
        "DELETE FROM t WHERE k = # OR u = #",
        "DELETE FROM t WHERE id IN (SELECT k FROM t WHERE u < #)",
    ];
    (prop::sample::select(SHAPES), prop::collection::vec(0..14_u8, 8)).prop_map(|(shape, values)| {
        values.iter().fold(shape.to_owned(), |sql, value| sql.replacen('#', &value.to_string(), 1))
    })
}

/// Runs `sql` on both, and holds the sharded cluster to what the plain one does.
pub fn write_to_both(sharded: &mut Cluster, plain: &mut Cluster, sql: &str) {
    let result = sharded.execute(sql).remove(0);
    if !result.error.as_ref().is_some_and(|error| error.message.contains("failed to write")) {
        let expected = plain.execute(sql).remove(0);
        assert_eq!(
            (result.affected, result.error.is_some()),
            (expected.affected, expected.error.is_some()),
            "{sql}: {:?}",
            result.error
        );
    }
}

/// Checks the table, and each of the named global indexes, against the plain table.
pub fn assert_agree(sharded: &mut Cluster, plain: &mut Cluster, indexes: &[(&str, &str)]) {
    assert_eq!(sorted_rows(sharded, "SELECT * FROM t"), sorted_rows(plain, "SELECT * FROM t"));
    for (index, columns) in indexes {
        let expected = sorted_rows(plain, &format!("SELECT {columns} FROM t"));
        assert_eq!(sorted_rows(sharded, &format!("SELECT {columns} FROM {index}")), expected, "{index}");
    }
}

const INDEXES: &[(&str, &str)] = &[("by_u", "u, id"), ("by_k", "k, id, v")];

fn layout() -> impl Strategy<Value = (String, &'static [(&'static str, &'static str)])> {
    let indexed = format!(
        "({COLUMNS}, UNIQUE GLOBAL INDEX by_u (u) DISTRIBUTED BY (u), GLOBAL INDEX by_k (k) COVERING (v) DISTRIBUTED BY (k))
         DISTRIBUTED BY (id)"
    );
    let other = prop::sample::select(&["BY (id)", "BY (k)", "REPLICATED", "RANDOMLY"][..]);
    prop_oneof![
        Just((indexed, INDEXES)),
        other.prop_map(|placement| (format!("({COLUMNS}, UNIQUE (u)) DISTRIBUTED {placement}"), &[][..])),
    ]
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_write_reaches_every_shard_copy_and_index_or_none(
        (definition, indexes) in layout(),
        writes in prop::collection::vec((write(), prop::option::weighted(0.3, any::<prop::sample::Index>())), 30),
    ) {
        let mut sharded = cluster(&format!("SET shardlab.shards = 4; CREATE TABLE t {definition}"));
        let mut plain = cluster(&format!("CREATE TABLE t ({COLUMNS}, UNIQUE (u))"));
        let shards = rows(&mut sharded, "SELECT shard_name FROM shardlab_shards");
        for (sql, failing) in &writes {
            if let Some(failing) = failing {
                run(&mut sharded, &format!("SET shardlab.fail_shard = '{}'", failing.get(&shards)));
            }
            write_to_both(&mut sharded, &mut plain, sql);
            run(&mut sharded, "RESET shardlab.fail_shard");
            assert_agree(&mut sharded, &mut plain, indexes);
        }
    }
}

#[test]
fn a_failure_on_the_last_index_shard_undoes_the_tables_write() {
    let mut cluster = cluster(
        "CREATE TABLE t (id serial PRIMARY KEY, k int, GLOBAL INDEX by_k (k) DISTRIBUTED BY (k)) DISTRIBUTED BY (id)",
    );
    let insert = "INSERT INTO t (k) SELECT generate_series(1, 50)";
    let last = run(&mut cluster.clone(), insert).trace.physical.pop().unwrap().shard;
    run(&mut cluster, &format!("SET shardlab.fail_shard = '{last}'"));
    assert_eq!(crate::support::fail(&mut cluster, insert).message, format!("shard {last} failed to write"));
    assert_eq!(rows(&mut cluster, "SELECT sum(row_count) FROM shardlab_shards"), ["0"]);
}

#[test]
fn a_snapshot_keeps_its_rows_through_many_writes_to_the_original() {
    let mut cluster = cluster(
        "CREATE TABLE t (id int PRIMARY KEY, v int) DISTRIBUTED BY (id) SHARDS 2;
         INSERT INTO t SELECT i, 0 FROM generate_series(1, 10000) i",
    );
    let mut snapshot = cluster.clone();
    (0..100)
        .for_each(|n| drop(run(&mut cluster, &format!("UPDATE t SET v = v + 1 WHERE id = {}", 1 + n % 3))));
    run(&mut cluster, "DELETE FROM t WHERE id > 3; INSERT INTO t VALUES (5000, 7)");
    assert_eq!(
        sorted_rows(&mut cluster, "SELECT * FROM t WHERE id IN (1, 2, 4, 5000)"),
        ["1, 34", "2, 33", "5000, 7"]
    );
    assert_eq!(
        rows(&mut snapshot, "SELECT count(*), sum(v) FROM t; SELECT * FROM t WHERE id = 5000"),
        ["5000, 0"]
    );
    assert_eq!(rows(&mut snapshot, "SELECT count(*), sum(v) FROM t"), ["10000, 0"]);
}
