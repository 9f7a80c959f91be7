//! What the model says of designs.

use super::*;

#[test]
fn even_point_writes_scale_with_the_nodes() {
    let [two, eight] = ["--nodes 2", "--nodes 8"].map(|nodes| max_tps(nodes, &accounts(), WRITE));
    assert!((3.2..=4.1).contains(&(eight / two)), "{two} and {eight}");
    assert!(eight > 4.0 * max_tps("", &accounts_with(""), WRITE), "one machine has them all");
}

#[test]
fn one_hot_row_gains_nothing_and_is_named() {
    let [two, eight] =
        ["workload --nodes 2", "workload --nodes 8"].map(|command| report(command, &accounts(), HOT_WRITE));
    assert_eq!(two["max_tps"], eight["max_tps"]);
    assert_eq!(
        (&eight["bottleneck"]["kind"], &eight["bottleneck"]["name"]),
        (&"row".into(), &"accounts (id = 7)".into())
    );
}

#[test]
fn a_row_is_hot_however_its_transactions_reach_it() {
    let counter = "CREATE TABLE counter (n int); INSERT INTO counter VALUES (0);";
    for (workload, name) in [
        (
            "\\set id random_zipfian(3, 10000, 1.5)\nUPDATE accounts SET balance = 1 WHERE id = :id",
            "accounts (id = 3)",
        ),
        ("BEGIN; SELECT * FROM accounts WHERE id = 9 FOR UPDATE; COMMIT", "accounts (id = 9)"),
        (
            "INSERT INTO accounts VALUES (5, 5, 5) ON CONFLICT (id) DO UPDATE SET balance = 1",
            "accounts (id = 5)",
        ),
        ("PREPARE pay AS UPDATE accounts SET balance = 1 WHERE id = $1; EXECUTE pay(4)", "accounts (id = 4)"),
        (
            "SELECT min(id) AS id FROM accounts WHERE id = 2 \\gset\nUPDATE accounts SET balance = 1 WHERE id = :id",
            "accounts (id = 2)",
        ),
        ("UPDATE counter SET n = n + 1", "counter"),
    ] {
        assert_eq!(
            report("workload", &(accounts() + counter), workload)["bottleneck"]["name"],
            name,
            "{workload}"
        );
    }
}

#[test]
fn a_lock_is_held_until_the_commit() {
    let [early, late] = [[HOT_WRITE, READ, READ, READ], [READ, READ, READ, HOT_WRITE]].map(|statements| {
        let reads = statements.concat().replace("id = $1", "id = 8");
        max_tps("", &accounts(), &format!("BEGIN; {reads} COMMIT;"))
    });
    assert!(late > 1.8 * early, "{early} and {late}");
    let sleeping = max_tps("", &accounts(), &format!("BEGIN; {HOT_WRITE}\n\\sleep 50 ms\nCOMMIT;"));
    assert!((19.0..20.0).contains(&sleeping), "{sleeping}");
}

#[test]
fn transfers_on_four_nodes_take_two_phases_three_times_in_four() {
    let report = report("workload", &accounts(), TRANSFER);
    assert_near(number(&report["two_phase_share"]), 0.75, 0.02);
    assert_near(number(&report["single_node_share"]), 0.25, 0.06);
    assert_eq!(
        report["transactions"][0]["crossing_statement"],
        "UPDATE accounts SET balance = balance + 1 WHERE id = :payee"
    );
    assert_eq!(report["transactions"][0]["routed"], true);
    let local = max_tps("", &accounts(), &TRANSFER.replace(":payee;", ":payer;"));
    assert!(local > 1.3 * number(&report["max_tps"]));
}

#[test]
fn keys_that_only_a_run_reveals_are_really_run() {
    let workload = "BEGIN; UPDATE accounts SET balance = 1 WHERE id = $1 RETURNING owner + 1 AS other \\gset
        UPDATE accounts SET balance = 2 WHERE id = :other; COMMIT;";
    let report = report("workload", &accounts(), workload);
    assert_eq!(report["transactions"][0]["routed"], false);
    assert_near(number(&report["two_phase_share"]), 0.75, 0.08);
    assert_eq!(report["bottleneck"]["kind"], "node");
}

#[test]
fn a_key_that_the_statement_computes_is_routed() {
    let setup = "CREATE TABLE tokens (token text PRIMARY KEY) DISTRIBUTED BY (token);
        INSERT INTO tokens SELECT md5(n::text) FROM generate_series(1, 100) n;";
    let report =
        report("workload", setup, "\\set n random(1, 100)\nSELECT * FROM tokens WHERE token = md5(':n')");
    assert_eq!((&report["transactions"][0]["routed"], &report["rows_gathered"]), (&true.into(), &1.0.into()));
}

#[test]
fn a_rising_key_keeps_one_range_busy_and_spreads_under_a_hash() {
    let events = |clause| {
        format!(
            "CREATE TABLE events (id serial PRIMARY KEY, note text) {clause}; SELECT setval('events_id_seq', 5000);"
        )
    };
    let insert = "INSERT INTO events (note) VALUES ('seen')";
    let ranged = report("workload", &events("DISTRIBUTED BY RANGE (id) SPLIT AT (1000, 2000, 3000)"), insert);
    assert_eq!(ranged["bottleneck"]["name"], "node 3");
    assert!(max_tps("", &events("DISTRIBUTED BY (id)"), insert) > 2.8 * number(&ranged["max_tps"]));
}

#[test]
fn a_read_without_the_key_does_not_scale_past_its_shards_cost() {
    let setup = accounts() + "CREATE INDEX ON accounts (owner);";
    let scatter = report("workload", &setup, "SELECT * FROM accounts WHERE owner = $1");
    assert_eq!(scatter["single_node_share"], 0.0);
    assert!(max_tps("", &setup, READ) > 15.0 * number(&scatter["max_tps"]));
}

#[test]
fn a_scan_grows_with_the_declared_size_and_a_look_up_does_not() {
    let large = accounts() + "ALTER TABLE accounts SET SAMPLE OF 10000000;";
    let indexed = large.clone() + "CREATE INDEX ON accounts (owner, balance);";
    let (by_owner, range) =
        ("SELECT * FROM accounts WHERE owner = $1", "SELECT * FROM accounts WHERE owner BETWEEN $1 AND $2");
    assert_near(max_tps("", &large, READ), max_tps("", &accounts(), READ), 0.01);
    assert!(max_tps("", &accounts(), by_owner) > 100.0 * max_tps("", &large, by_owner));
    for workload in [by_owner, range] {
        assert!(max_tps("", &indexed, workload) > 100.0 * max_tps("", &large, workload), "{workload}");
    }
}

#[test]
fn an_index_in_the_wanted_order_stops_at_the_limit() {
    let large = accounts() + "ALTER TABLE accounts SET SAMPLE OF 10000000;";
    let [by_key, by_other] = ["id", "owner"].map(|order| {
        max_tps("", &large, &format!("SELECT * FROM accounts WHERE id > $1 ORDER BY {order} LIMIT 5"))
    });
    assert!(by_key > 100.0 * by_other, "{by_key} and {by_other}");
}

#[test]
fn a_self_join_looks_its_other_side_up_if_that_has_an_index() {
    let large = accounts_with("DISTRIBUTED BY (owner)").replace("PRIMARY KEY", "")
        + "ALTER TABLE accounts SET SAMPLE OF 10000000; CREATE INDEX ON accounts (id);";
    let join = "SELECT other.id FROM accounts mine JOIN accounts other USING (owner) WHERE mine.id = $1";
    let scanning = max_tps("", &large, join);
    let indexed = max_tps("", &(large + "CREATE INDEX ON accounts (owner);"), join);
    assert!(indexed > 100.0 * scanning, "{indexed} and {scanning}");
}

#[test]
fn an_enforced_foreign_key_is_no_index() {
    let setup =
        "CREATE TABLE owners (id int PRIMARY KEY); INSERT INTO owners SELECT generate_series(0, 9999);"
            .to_owned()
            + &accounts_with("").replace("owner int", "owner int REFERENCES owners")
            + "ALTER TABLE accounts SET SAMPLE OF 10000000;";
    let by_owner =
        |more: &str| max_tps("", &format!("{setup} {more}"), "SELECT * FROM accounts WHERE owner = $1");
    let enforced = by_owner("SET shardlab.foreign_keys = on;");
    assert_near(enforced, by_owner(""), 0.1);
    assert!(by_owner("SET shardlab.foreign_keys = on; CREATE INDEX ON accounts (owner);") > 100.0 * enforced);
}

#[test]
fn a_sample_has_the_lock_conflicts_of_the_real_table() {
    let few = "CREATE TABLE accounts (id int PRIMARY KEY, balance int) DISTRIBUTED BY (id);
        INSERT INTO accounts SELECT n, 0 FROM generate_series(1, 20) n;";
    let sample = format!("{few} ALTER TABLE accounts SET SAMPLE OF 2000000;");
    assert_eq!(report("workload", few, WRITE)["bottleneck"]["kind"], "row");
    assert_eq!(report("workload", &sample, WRITE)["bottleneck"]["kind"], "node");
    assert_eq!(report("workload", &sample, HOT_WRITE)["bottleneck"]["kind"], "row");
}

#[test]
fn indexes_and_copies_make_writes_dearer() {
    let change_owner = "UPDATE accounts SET owner = owner + 1 WHERE id = $1";
    let plain = max_tps("", &accounts(), change_owner);
    assert!(max_tps("", &(accounts() + "CREATE INDEX ON accounts (owner);"), change_owner) < 0.95 * plain);
    for setup in [
        accounts() + "CREATE GLOBAL INDEX by_owner ON accounts (owner);",
        accounts_with("DISTRIBUTED REPLICATED"),
    ] {
        let report = report("workload", &setup, change_owner);
        assert!(
            number(&report["max_tps"]) < 0.4 * plain && number(&report["two_phase_share"]) > 0.85,
            "{setup}"
        );
    }
}

#[test]
fn a_read_of_a_replicated_table_uses_a_node_that_is_touched_anyway_or_any() {
    let setup = accounts()
        + "CREATE TABLE rates (id int PRIMARY KEY) DISTRIBUTED REPLICATED; INSERT INTO rates VALUES (1);";
    let rates = "SELECT * FROM rates WHERE id = 1;";
    for workload in [rates.to_owned(), format!("BEGIN; {rates} {WRITE} COMMIT;")] {
        let report = report("load", &setup, &workload);
        assert_eq!(report["single_node_share"], 1.0);
        assert!(report["nodes"].as_array().unwrap().iter().all(|node| number(&node["utilisation"]) > 0.65));
    }
}
