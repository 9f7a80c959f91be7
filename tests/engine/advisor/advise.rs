use super::{
    BY_CUSTOMER, BY_ID, JOIN, advice, advice_with, assert_close, ddl, modelled_ms, number, shop, study,
    weighted,
};
use crate::faces::assert_says;
use serde_json::Value;

const ORDERS_BY_CUSTOMER: &str = "ALTER TABLE orders SET DISTRIBUTED BY (customer_id)";

fn best_ddl(advice: &Value) -> String {
    ddl(&advice["designs"][0]).join("; ")
}

#[test]
fn every_designs_ddl_gives_the_figures_reported_for_it() {
    let (setup, workload) =
        (shop(BY_ID, BY_ID), [(10, JOIN), (3, "UPDATE orders SET total = 0 WHERE day = 5")]);
    let advice = advice(&setup, &weighted(&workload));
    let designs = advice["designs"].as_array().unwrap();
    assert_eq!(best_ddl(&advice), ORDERS_BY_CUSTOMER);
    assert_says(designs[0]["reasons"][0].as_str().unwrap(), "co-located with customers");
    assert_eq!(designs.iter().filter(|design| design["current"] == true).count(), 1);
    assert!(designs.is_sorted_by_key(|design| number(&design["charged_ms"])));
    for design in designs {
        let built = format!("{setup}{}", ddl(design).join(";"));
        assert_close(number(&design["modelled_ms"]), modelled_ms(&built, &workload), 1e-9);
    }
}

#[test]
fn a_good_design_is_left_as_it_is() {
    let advice = advice(&shop(BY_ID, BY_CUSTOMER), JOIN);
    assert_eq!(best_ddl(&advice), "");
    assert_says(advice["summary"].as_str().unwrap(), "Keep the current design");
}

#[test]
fn tables_leave_the_coordinator_even_where_it_answers_sooner() {
    let setup = shop("", "") + "CREATE INDEX ON orders (id);";
    let advice = advice_with("--goal latency", &setup, "SELECT total FROM orders WHERE id = 7");
    let designs = advice["designs"].as_array().unwrap();
    assert!(number(&designs.last().unwrap()["modelled_ms"]) < number(&designs[0]["modelled_ms"]));
    assert_eq!(best_ddl(&advice), "ALTER TABLE orders SET DISTRIBUTED BY (id)");
    assert_says(advice["summary"].as_str().unwrap(), "but only while one machine holds it all");
}

#[test]
fn a_key_with_few_values_or_a_hot_one_is_ruled_out() {
    let setup = shop(BY_ID, BY_ID) + "UPDATE orders SET customer_id = 1 WHERE id % 2 = 0;";
    let workload =
        "SELECT count(*) FROM orders WHERE status = 1; SELECT sum(total) FROM orders WHERE customer_id = 9;";
    let advice = advice_with("--forbid shard-count", &setup, workload);
    assert_eq!(best_ddl(&advice), "");
    assert_says(&advice["ruled_out"].to_string(), "orders by status has only 3 distinct keys");
    assert_says(
        &advice["ruled_out"].to_string(),
        "orders by customer_id has a hot key, with 50% of the rows",
    );
}

#[test]
fn a_composite_primary_index_that_breaks_the_join_is_undone() {
    let setup = shop("PRIMARY INDEX (id)", "PRIMARY INDEX (customer_id, day)");
    let advice = advice(&format!("SET shardlab.profile = teradata; {setup}"), JOIN);
    assert_eq!(best_ddl(&advice), "ALTER TABLE orders MODIFY PRIMARY INDEX (customer_id)");
}

#[test]
fn a_composite_key_is_advised_where_neither_column_would_spread_the_rows() {
    let table = |name| {
        format!(
            "CREATE TABLE {name} (id int, x int, y int, z int) {BY_ID};
             INSERT INTO {name} SELECT n * 31 + length('{name}'), n % 10, n / 10 % 10, n / 100 FROM generate_series(0, 1499) n, generate_series(1, 4);"
        )
    };
    let advice = advice(&(table("a") + &table("bb")), "SELECT count(*) FROM a JOIN bb USING (x, y, z)");
    let expected = "ALTER TABLE a SET DISTRIBUTED BY (x, y, z); ALTER TABLE bb SET DISTRIBUTED BY (x, y, z)";
    assert_eq!(best_ddl(&advice), expected);
}

#[test]
fn a_small_table_is_replicated_unless_it_is_written_often() {
    let setup = shop(BY_ID, BY_CUSTOMER)
        + "CREATE TABLE days (day int PRIMARY KEY, visits int) DISTRIBUTED BY (day);
           INSERT INTO days SELECT n, 0 FROM generate_series(0, 364) n;";
    let with_writes = |weight| {
        let write = "UPDATE days SET visits = visits + 1 WHERE day = 9";
        weighted(&[
            (10, JOIN),
            (10, "SELECT sum(total * visits) FROM orders JOIN days USING (day)"),
            (weight, write),
        ])
    };
    assert_eq!(best_ddl(&advice(&setup, &with_writes(1))), "ALTER TABLE days SET DISTRIBUTED REPLICATED");
    assert_eq!(best_ddl(&advice(&setup, &with_writes(500))), "");
}

#[test]
fn a_second_way_in_gets_a_global_index_rather_than_a_copy_of_the_large_table() {
    let setup = shop(BY_ID, BY_CUSTOMER);
    let reads = [(100, JOIN), (100, "SELECT total FROM orders WHERE id = 77")];
    let advice_for_reads = advice(&setup, &weighted(&reads));
    assert_eq!(
        best_ddl(&advice_for_reads),
        "CREATE GLOBAL INDEX orders_by_id ON orders (id) COVERING (total)"
    );
    assert_says(&advice_for_reads["ruled_out"].to_string(), "orders is too large to replicate");

    let writes = weighted(&reads) + &weighted(&[(1000, "INSERT INTO orders VALUES (0, 1, 1, 1, 1)")]);
    let indexed = format!("{setup}{};", best_ddl(&advice_for_reads));
    assert_eq!(best_ddl(&advice(&indexed, &writes)), "DROP INDEX orders_by_id");
}

#[test]
fn under_citus_the_advised_design_runs_the_join_that_is_refused_today() {
    let advice = advice(&format!("SET shardlab.profile = citus; {}", shop(BY_ID, BY_ID)), JOIN);
    let call = "alter_distributed_table('orders', distribution_column => 'customer_id', colocate_with => 'customers')";
    assert_eq!(best_ddl(&advice), format!("SELECT {call}"));
    assert_says(advice["summary"].as_str().unwrap(), "runs statement 1, which the current design cannot");
}

#[test]
fn under_citus_a_key_that_the_primary_key_lacks_needs_leave_to_widen_that() {
    let setup = format!(
        "SET shardlab.profile = citus; {} ALTER TABLE orders ADD PRIMARY KEY (id); DELETE FROM customers WHERE id > 500;",
        shop(BY_ID, BY_ID)
    );
    let workload = format!("{JOIN} SELECT * FROM orders WHERE customer_id = 5");
    assert_says(&best_ddl(&advice(&setup, &workload)), "PRIMARY KEY (id, customer_id)");
    assert_eq!(
        best_ddl(&advice_with("--forbid widen-keys", &setup, &workload)),
        "SELECT undistribute_table('customers'); SELECT create_reference_table('customers')"
    );
}

#[test]
fn prepared_statements_count_like_any_other() {
    let workload = "PREPARE mine AS SELECT total FROM orders WHERE customer_id = $1; EXECUTE mine(5);";
    assert_eq!(best_ddl(&advice(&shop(BY_ID, BY_ID), workload)), ORDERS_BY_CUSTOMER);
}

#[test]
fn empty_tables_get_an_offer_to_generate_rows_and_no_advice() {
    let setup = shop(BY_ID, BY_ID) + "TRUNCATE orders, customers;";
    let output = study("advise --format json", &setup, JOIN).succeeded();
    let advice = output.json().remove(0);
    assert_eq!(advice["designs"].as_array().unwrap().len(), 1);
    assert_eq!(advice["empty_tables"], serde_json::json!(["customers", "orders"]));
    assert_says(&output.stderr, "shardlab fill");
}

#[test]
fn a_new_key_keeps_to_the_hash_family_that_the_tables_have() {
    for clause in [
        "dbpartition by hash(id) tbpartition by hash(id) tbpartitions 2",
        "PARTITION BY KEY (id) PARTITIONS 8",
    ] {
        let advice = advice(&format!("SET shardlab.profile = polardbx; {}", shop(clause, clause)), JOIN);
        assert_eq!(ddl(&advice["designs"][0]).len(), 1);
        assert_says(&best_ddl(&advice).to_lowercase(), "partition by");
        assert_says(&advice["designs"][0]["statements"][0]["plan"].to_string(), "[co-located]");
    }
}

#[test]
fn a_table_without_any_sound_key_is_dealt_out_in_turn() {
    let setup =
        "CREATE TABLE votes (yes int); INSERT INTO votes SELECT n % 2 FROM generate_series(1, 8000) n";
    let advice = advice(setup, "SELECT yes, count(*) FROM votes GROUP BY yes");
    assert_eq!(best_ddl(&advice), "ALTER TABLE votes SET DISTRIBUTED RANDOMLY");
}

#[test]
fn under_citus_tables_with_foreign_keys_are_distributed_together_and_parents_first() {
    let setup = "SET shardlab.profile = citus;
        CREATE TABLE tenants (id int PRIMARY KEY);
        CREATE TABLE stores (tenant int REFERENCES tenants, id int, PRIMARY KEY (tenant, id));
        CREATE TABLE sales (tenant int, store int, total int, FOREIGN KEY (tenant, store) REFERENCES stores);
        INSERT INTO tenants SELECT generate_series(1, 200);
        INSERT INTO stores SELECT 1 + n % 200, n FROM generate_series(1, 6000) n;
        INSERT INTO sales SELECT 1 + n % 200, n, 1 FROM generate_series(1, 6000) n;";
    let advice = advice(setup, "SELECT sum(total) FROM sales WHERE tenant = 5");
    let mut ddl = ddl(&advice["designs"][0]);
    assert_eq!(ddl.remove(0), "CREATE INDEX ON sales (tenant)");
    let tables: Vec<_> = ddl.iter().map(|statement| statement.split('\'').nth(1).unwrap()).collect();
    assert_eq!(tables, ["tenants", "stores", "sales"]);
    assert_eq!(ddl[2], "SELECT create_distributed_table('sales', 'tenant', colocate_with => 'tenants')");
}

#[test]
fn a_unique_key_is_never_hot_however_small_the_sample() {
    let setup = "CREATE TABLE outlets (id int PRIMARY KEY) DISTRIBUTED BY (id);
        INSERT INTO outlets SELECT generate_series(1, 3); ALTER TABLE outlets SET SAMPLE OF 30000000;";
    let advice = advice(setup, "SELECT * FROM outlets WHERE id = $1");
    let current = &advice["designs"][0];
    assert_eq!((&current["current"], &current["faults"]), (&true.into(), &serde_json::json!([])));
    assert!(number(&current["skew_at_rest"]) < 1.0);
    assert_says(&advice["ruled_out"].to_string(), "outlets is too large to replicate");
}

#[test]
fn a_date_key_is_warned_of_and_given_up_if_rows_keep_coming() {
    let setup = "CREATE TABLE visits (id int, day date) DISTRIBUTED BY (day);
        INSERT INTO visits SELECT n, DATE '2025-01-01' + n % 365 FROM generate_series(1, 4000) n;";
    let (read, warning) =
        ("SELECT count(*) FROM visits WHERE day = $1;", "visits by day sends each day's load to one node");
    assert_says(&advice(setup, read)["designs"][0]["warnings"].to_string(), warning);
    let advice = advice(setup, &format!("{read} INSERT INTO visits VALUES ($1, $2);"));
    assert_says(&best_ddl(&advice), "DISTRIBUTED BY (id)");
    assert_says(&advice["ruled_out"].to_string(), warning);
}

#[test]
fn ranges_are_advised_for_look_ups_of_neighbouring_keys() {
    let setup = "CREATE TABLE places (id int, zip int) DISTRIBUTED BY (id); CREATE INDEX ON places (zip);
        INSERT INTO places SELECT n, n * 7 % 4000 FROM generate_series(1, 4000) n;";
    let workload = "\\set z random(1, 3990)\nSELECT id FROM places WHERE zip BETWEEN :z AND :z + 5;";
    assert_says(&best_ddl(&advice_with("--goal throughput", setup, workload)), "BY RANGE (zip) SPLIT AT");
    let hashed = advice_with("--goal throughput --forbid ranges", setup, workload);
    assert_eq!(best_ddl(&hashed), "ALTER TABLE places SET DISTRIBUTED BY (id) SHARDS 16");
}
