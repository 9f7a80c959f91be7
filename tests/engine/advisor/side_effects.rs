//! What the advice has to admit of its design.

use super::tenants::{TEAMS, TEAMWORK};
use super::textbook::filled;
use super::{advice_with, placement, study, weighted};
use crate::faces::assert_says;
use crate::support::cluster;

#[test]
fn a_table_that_stays_single_is_not_called_sharded() {
    let setup = "SET shardlab.profile = polardbx;
        CREATE TABLE genres (id int PRIMARY KEY) SINGLE;
        CREATE TABLE moods (id int PRIMARY KEY) SINGLE;
        CREATE TABLE songs (id int PRIMARY KEY) PARTITION BY KEY(id) PARTITIONS 8;
        CREATE TABLE bands (id int PRIMARY KEY) PARTITION BY KEY(id) PARTITIONS 4;
        INSERT INTO songs VALUES (1), (2), (3);";
    let report = study("advise --markdown --pin songs=current", setup, "SELECT * FROM songs WHERE id = $1;");
    let report = report.succeeded().stdout;
    assert_says(&report, "Each whole on one node (2 tables · 0 rows)");
    assert_says(&report, "4 shards)\n└─ bands");
    assert_says(&report, "8 shards)\n└─ songs");
}

#[test]
fn a_new_primary_index_comes_with_the_way_to_copy_its_table() {
    let setup = "SET shardlab.profile = teradata;
        CREATE TABLE calls (id int, caller int) PRIMARY INDEX (id);
        INSERT INTO calls SELECT n, n % 500 FROM generate_series(1, 2000) n;";
    let [script, report] = ["advise --ddl", "advise --markdown"]
        .map(|command| study(command, setup, "SELECT * FROM calls WHERE caller = $1;").succeeded().stdout);
    assert!(
        script.starts_with("-- Teradata changes the columns of a primary index only on an empty table.\n")
    );
    assert_says(&script, "\nALTER TABLE calls MODIFY PRIMARY INDEX (caller);");
    assert_says(&report, script.trim_end());
    assert_says(&report, "means copying each table that gets a new primary index");
    cluster(&format!("{setup}{script}"));
}

#[test]
fn the_recommendation_counts_what_keys_lose() {
    let advice = advice_with("--profile citus", TEAMS, TEAMWORK);
    assert_says(
        &advice["recommendation"][2].to_string(),
        "weakens the uniqueness of 1 key and loses an action or a check in 1 foreign key",
    );
    assert_says(
        &advice["designs"][0]["warnings"].to_string(),
        "weakened in members. Where a value has to stay unique among all rows, also write it",
    );
}

#[test]
fn a_foreign_key_that_no_shard_has_to_check_is_no_reason_for_a_copy() {
    let best = &advice_with("--profile native", TEAMS, TEAMWORK)["designs"][0];
    assert_says(&best["reasons"].to_string(), "Replicate colours, so that every node has the rows");
}

#[test]
fn writes_that_reach_several_nodes_are_named() {
    let setup = "CREATE TABLE cards (card_no int PRIMARY KEY, points int);
        CREATE TABLE bills (id int PRIMARY KEY, card_no int REFERENCES cards, total int);
        CREATE TABLE prices (id int PRIMARY KEY, price int);";
    let workload = "SET statement_timeout = 0;
        -- weight: 10
        UPDATE prices SET price = 1 WHERE id = $1;
        -- weight: 30
        BEGIN; UPDATE bills SET total = 1 WHERE id = $1; UPDATE cards SET points = 1 WHERE card_no = $1; COMMIT;
        -- weight: 60
        UPDATE bills SET total = 2 WHERE id = $1;";
    let options = "--profile citus --shards 8 --pin prices=replicated --pin bills=id --pin cards=card_no";
    let best = &advice_with(options, &filled(setup, ""), workload)["designs"][0];
    let warnings = best["warnings"].to_string();
    assert_says(&warnings, "That now holds for those to prices by statement 2.");
    assert_says(&warnings, "Heaviest first: to bills and cards by statements 4 and 5.");
    assert!(!warnings.contains("to bills by"), "{warnings}");
    // Only a foreign key has card_no, and no join.
    assert_says(
        &best["reasons"].to_string(),
        "Shard cards by card_no, so that a filter on the key reads one shard.",
    );
}

#[test]
fn the_key_above_the_tenant_is_tried_and_a_rare_look_up_does_not_decide_a_parents_key() {
    let schema = "CREATE TABLE customers (id int PRIMARY KEY, email text NOT NULL UNIQUE, credit int);
        CREATE TABLE invoices (id int PRIMARY KEY, customer_id int NOT NULL REFERENCES customers);
        CREATE TABLE pumps (id int PRIMARY KEY, customer_id int NOT NULL REFERENCES customers);
        CREATE TABLE samples (id int PRIMARY KEY, pump_id int NOT NULL REFERENCES pumps);
        CREATE TABLE orders (id int PRIMARY KEY, pump_id int NOT NULL REFERENCES pumps);
        CREATE INDEX ON invoices (customer_id); CREATE INDEX ON pumps (customer_id);
        CREATE INDEX ON samples (pump_id); CREATE INDEX ON orders (pump_id);";
    let setup = filled(schema, "") + "ALTER TABLE customers SET SAMPLE OF 20000000; ALTER TABLE pumps SET SAMPLE OF 20000000;
        ALTER TABLE invoices SET SAMPLE OF 20000000; ALTER TABLE samples SET SAMPLE OF 20000000; ALTER TABLE orders SET SAMPLE OF 20000000;";
    let workload = weighted(&[
        (500, "SELECT * FROM samples WHERE pump_id = $1"),
        (300, "SELECT * FROM orders WHERE pump_id = $1"),
        (10, "SELECT * FROM pumps p JOIN samples s ON s.pump_id = p.id WHERE p.customer_id = $1"),
        (10, "SELECT * FROM invoices WHERE customer_id = $1"),
        (5, "SELECT id FROM customers WHERE email = $1"),
    ]);
    let advice = advice_with("--shards 8", &setup, &workload);
    assert_says(placement(&advice["designs"][0], "customers"), "by id");
    let is_listed = advice["designs"].as_array().unwrap().iter().any(|it| it["tenant"] == "customer_id");
    assert!(
        is_listed || advice["ruled_out"].to_string().contains("goes by customer_id"),
        "{}",
        advice["ruled_out"]
    );
}
