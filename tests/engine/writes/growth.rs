//! Adding and draining nodes, at once and step by step.

use super::atomicity::{assert_agree, write, write_to_both};
use crate::support::{cluster, fail, rows, run, seeded};
use proptest::prelude::*;
use shardlab::Cluster;
use shardlab::trace::Strategy as WriteStrategy;

fn loaded(placement: &str) -> Cluster {
    cluster(&format!(
        "CREATE TABLE t (id int PRIMARY KEY, v int) DISTRIBUTED {placement};
         INSERT INTO t SELECT i, i FROM generate_series(1, 4000) i"
    ))
}

#[test]
fn a_fifth_node_takes_a_fifth_of_the_rows_unless_they_are_placed_by_modulo() {
    for (placement, expected) in
        [("BY (id)", 500..1000), ("BY RING (id)", 500..1100), ("BY MODULO (id)", 2800..4000)]
    {
        let mut cluster = loaded(placement);
        let result = run(&mut cluster, "ALTER CLUSTER ADD NODE; ALTER CLUSTER REBALANCE");
        assert!(expected.contains(&result.trace.rows_moved), "{placement}: {}", result.trace.rows_moved);
        assert!(result.notices[0].contains("change node"));
        assert_eq!(
            rows(&mut cluster, "SELECT count(DISTINCT node), sum(row_count) FROM shardlab_shards"),
            ["5, 4000"]
        );
        assert_eq!(run(&mut cluster, "ALTER CLUSTER REBALANCE").trace.rows_moved, 0);
    }
}

#[test]
fn colocated_tables_stay_colocated_through_every_move() {
    let mut cluster = loaded("BY (id)");
    run(&mut cluster, "CREATE TABLE u (id int) DISTRIBUTED BY (id); INSERT INTO u SELECT id FROM t");
    for change in [
        "ALTER CLUSTER ADD NODE; ALTER CLUSTER REBALANCE",
        "ALTER CLUSTER DRAIN NODE 1",
        "SELECT isolate_tenant_to_new_shard('t', 7, 'CASCADE')",
        "ALTER CLUSTER ADD NODE; ALTER CLUSTER REBALANCE ONLINE; ALTER CLUSTER REBALANCE FINISH",
    ] {
        let result = run(&mut cluster, &format!("{change}; SELECT count(*) FROM t JOIN u USING (id)"));
        assert_eq!(
            (crate::support::lines(&result), result.trace.rows_moved),
            (vec!["4000".into()], 0),
            "{change}"
        );
    }
    assert_eq!(rows(&mut cluster, "SELECT count(*) FROM shardlab_shards WHERE node = 1"), ["0"]);
    let isolated =
        "SELECT row_count FROM shardlab_shards WHERE table_name = 't' AND shard_index = shard_of('t', 7)";
    assert_eq!(rows(&mut cluster, isolated), ["1"]);
}

#[test]
fn a_new_node_is_sent_each_replicated_table() {
    assert_eq!(run(&mut loaded("REPLICATED"), "ALTER CLUSTER ADD NODE").trace.rows_moved, 4000);
}

#[test]
fn a_moving_row_is_deleted_from_both_copies_before_it_is_inserted_into_both() {
    let mut cluster = loaded("BY MODULO (id)");
    run(&mut cluster, "ALTER CLUSTER ADD NODE; ALTER CLUSTER REBALANCE ONLINE");
    let mut nodes = |sql: &str| {
        let trace = run(&mut cluster, sql).trace;
        assert_eq!(trace.strategy, Some(WriteStrategy::Logical));
        trace.physical.iter().map(|sent| sent.node).collect::<Vec<_>>()
    };
    assert_eq!(nodes("DELETE FROM t WHERE id = 4"), [0, 4]);
    assert_eq!(nodes("INSERT INTO t VALUES (4, 0)"), [0]);
    assert_eq!(nodes("ALTER CLUSTER REBALANCE STEP; INSERT INTO t VALUES (4004, 0)"), [0, 4]);
    assert!(
        fail(&mut cluster, "ALTER TABLE t ADD COLUMN w int").message.contains("while its rows are moving")
    );
    let after = run(&mut cluster, "ALTER CLUSTER REBALANCE CANCEL; INSERT INTO t VALUES (4036, 0)").trace;
    assert_eq!((after.strategy, after.physical.len()), (Some(WriteStrategy::Pushdown), 1));
}

const COLUMNS: &str = "id int, u int, k int, v int DEFAULT 0";

fn layout() -> impl Strategy<Value = (&'static str, &'static str, &'static [(&'static str, &'static str)])> {
    prop::sample::select(vec![
        ("", ") DISTRIBUTED BY MODULO (k)", &[][..]),
        ("", ") DISTRIBUTED RANDOMLY", &[]),
        (", PRIMARY KEY (id)", ") DBPARTITION BY HASH (id) TBPARTITION BY HASH (id) TBPARTITIONS 2", &[]),
        (
            ", PRIMARY KEY (id)",
            ", GLOBAL INDEX by_k (k) DISTRIBUTED BY RING (k)) DISTRIBUTED BY (id)",
            &[("by_k", "k, id")],
        ),
    ])
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn no_row_is_lost_or_doubled_at_any_step_of_a_scale_out(
        (key, placement, indexes) in layout(),
        phases in prop::collection::vec(prop::collection::vec(write(), 8), 5),
    ) {
        let mut sharded = cluster(&format!(
            "SET shardlab.nodes = 2; SET shardlab.shards = 6; CREATE TABLE t ({COLUMNS}{key}{placement}; ALTER CLUSTER ADD NODE"
        ));
        let mut plain = cluster(&format!("CREATE TABLE t ({COLUMNS}{key})"));
        write_to_both(&mut sharded, &mut plain, "INSERT IGNORE INTO t SELECT i % 12, 1, i % 4, 0 FROM generate_series(1, 24) i");
        for (writes, step) in phases.iter().zip(["ONLINE", "STEP", "STEP", "STEP", ""]) {
            writes.iter().for_each(|sql| write_to_both(&mut sharded, &mut plain, sql));
            let moved = run(&mut sharded, &format!("ALTER CLUSTER REBALANCE {step}")).trace.rows_moved;
            prop_assert!(!step.is_empty() || moved == 0, "the switch left the cluster unbalanced");
            assert_agree(&mut sharded, &mut plain, indexes);
        }
    }
}
