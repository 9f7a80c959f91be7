//! What a foreign key costs, and where it is enforced. `applications.rs` has its answers.

use crate::support::{cluster, fail, rows, run};
use shardlab::Cluster;

/// 100 shops, and a table of sales that is placed as `placement` says.
fn shops(shop_placement: &str, placement: &str) -> Cluster {
    cluster(&format!(
        "SET shardlab.foreign_keys = on;
         CREATE TABLE shop (id int PRIMARY KEY) DISTRIBUTED {shop_placement};
         CREATE TABLE sale (id int, shop int REFERENCES shop ON DELETE CASCADE) DISTRIBUTED {placement};
         INSERT INTO shop SELECT generate_series(1, 100)"
    ))
}

fn sell(cluster: &mut Cluster) -> shardlab::StatementResult {
    run(cluster, "INSERT INTO sale SELECT i, 1 + i * 7 % 100 FROM generate_series(1, 100) i")
}

#[test]
fn a_check_stays_on_its_node_if_the_parent_is_colocated_or_replicated() {
    for (parent, child) in [("BY (id)", "BY (shop)"), ("REPLICATED", "BY (id)")] {
        let trace = sell(&mut shops(parent, child)).trace;
        let check = &trace.foreign_key_checks[0];
        assert_eq!((check.table.as_str(), check.keys, check.keys_sent), ("shop", 100, 0), "{parent}");
    }
}

#[test]
fn a_check_sends_exactly_the_keys_whose_parent_is_on_another_node() {
    let mut cluster = shops("BY (id)", "BY (id)");
    let trace = sell(&mut cluster).trace;
    let elsewhere = "SELECT count(*) FROM sale, shardlab_shards own, shardlab_shards parent
        WHERE own.table_name = 'sale' AND own.shard_index = shard_of('sale', id)
          AND parent.table_name = 'shop' AND parent.shard_index = shard_of('shop', shop) AND own.node <> parent.node";
    let sent = trace.foreign_key_checks[0].keys_sent;
    assert!(sent > 50);
    assert_eq!(rows(&mut cluster, elsewhere), [sent.to_string()]);
    assert_eq!(trace.exchanges.last().unwrap().rows_moved, sent);
    assert!(trace.steps.iter().any(|step| step.title == "Send the keys of sale_shop_fkey to shop"));
}

#[test]
fn a_cascade_asks_every_shard_unless_the_child_is_placed_by_the_key() {
    for (placement, keys_sent, shards) in [("BY (shop)", 0, 2), ("BY (id)", 3, 33)] {
        let mut cluster = shops("BY (id)", placement);
        sell(&mut cluster);
        let trace = run(&mut cluster, "DELETE FROM shop WHERE id = 8").trace;
        let check = &trace.foreign_key_checks[0];
        assert_eq!((check.keys_sent, check.rows_changed, trace.shards_touched), (keys_sent, 1, shards));
        assert_eq!(rows(&mut cluster, "SELECT count(*) FROM sale"), ["99"]);
    }
}

#[test]
fn only_citus_enforces_them_unasked_and_not_for_the_first_release() {
    let tables = "CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int REFERENCES a)";
    for (settings, is_enforced) in [
        ("RESET ALL", false),
        ("SET shardlab.profile = citus", true),
        ("SET shardlab.profile = citus; SET shardlab.compatibility = 1", false),
        ("SET shardlab.profile = citus; SET shardlab.foreign_keys = off", false),
        ("SET shardlab.profile = teradata; SET shardlab.foreign_keys = on", true),
        ("SET shardlab.foreign_keys = on; SET foreign_key_checks = 0", false),
    ] {
        let result = cluster(&format!("{settings}; {tables}")).execute("INSERT INTO b VALUES (1)").remove(0);
        assert_eq!(result.error.map(|error| error.code()), is_enforced.then_some("23503"), "{settings}");
    }
}

#[test]
fn keys_that_were_only_recorded_count_from_the_moment_that_they_are_turned_on() {
    let mut cluster = cluster(
        "CREATE TABLE a (id int PRIMARY KEY) DISTRIBUTED BY (id);
         CREATE TABLE b (id int REFERENCES a, soft int REFERENCES WITH NO CHECK OPTION a) DISTRIBUTED RANDOMLY;
         INSERT INTO a VALUES (1); INSERT INTO b VALUES (1, 1), (2, 2); SET shardlab.foreign_keys = on",
    );
    assert_eq!(fail(&mut cluster, "DELETE FROM a").code(), "23503");
    assert_eq!(fail(&mut cluster, "COPY b FROM STDIN;\n3\t1\n\\.\n").code(), "23503");
    run(&mut cluster, "INSERT INTO b VALUES (1, 9)");
}

#[test]
fn keys_that_trade_places_in_a_cycle_do_not_cascade_for_ever() {
    let mut cluster = cluster(
        "SET shardlab.foreign_keys = on;
         CREATE TABLE c (id int PRIMARY KEY REFERENCES c ON UPDATE CASCADE); INSERT INTO c VALUES (1), (2)",
    );
    assert_eq!(fail(&mut cluster, "UPDATE c SET id = 3 - id").code(), "54001");
}
