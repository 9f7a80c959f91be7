use super::*;

const RATES: &str = "CREATE TABLE rates (id int PRIMARY KEY, rate int) DISTRIBUTED REPLICATED;
    INSERT INTO rates SELECT n, 0 FROM generate_series(1, 100) n;";

#[test]
fn one_coordinator_is_a_plateau_that_more_of_them_lift() {
    let [four, sixteen] =
        [4, 16].map(|nodes| report(&format!("workload --profile citus --nodes {nodes}"), &accounts(), WRITE));
    assert_eq!(sixteen["bottleneck"]["kind"], "coordinator");
    assert_near(number(&sixteen["max_tps"]), number(&four["max_tps"]), 1e-6);
    assert_near(
        max_tps("--profile citus --nodes 16 --coordinators 3", &accounts(), WRITE),
        3.0 * number(&four["max_tps"]),
        1e-6,
    );
}

#[test]
fn reads_of_a_reference_table_load_the_first_worker() {
    let workload = format!("BEGIN; SELECT rate FROM rates WHERE id = 1; {READ} COMMIT;");
    let report = report("load --profile citus --nodes 4", &(accounts() + RATES), &workload);
    assert!(number(&report["nodes"][0]["utilisation"]) > 3.0 * number(&report["nodes"][1]["utilisation"]));
    assert_near(number(&report["single_node_share"]), 0.25, 0.05);
    assert_eq!(report["two_phase_share"], 0.0);
}

#[test]
fn writes_to_a_reference_table_go_one_at_a_time() {
    let report = report("workload --profile citus", RATES, "UPDATE rates SET rate = 1 WHERE id = $1");
    assert_eq!((&report["bottleneck"]["name"], &report["two_phase_share"]), (&"rates".into(), &1.0.into()));
}

/// The CPU time of each kind of transaction on Citus 13.2.2 with two workers, over that of a read by key.
/// `docs/load.md` has the same table.
#[test]
fn cpu_times_are_near_those_of_the_real_system() {
    let update = |id: &str| format!("UPDATE accounts SET balance = balance + 1 WHERE id = {id};");
    let pair = |first, second| format!("BEGIN; {} {} COMMIT;", update(first), update(second));
    let by_owner = "SELECT balance FROM accounts WHERE owner = $1;";
    let measure = |shards: usize, workload: &str| {
        // With MODULO, ids of the same parity are on the same worker.
        let setup = accounts_with(&format!("DISTRIBUTED BY MODULO (id) SHARDS {shards}"))
            + RATES
            + "CREATE INDEX ON accounts (owner);";
        let report = report("load --profile citus --set connections=1", &setup, workload);
        let workers = report["nodes"].as_array().unwrap().iter().map(|node| number(&node["cpu_ms"]));
        [number(&report["coordinators"][0]["cpu_ms"]), workers.sum()]
    };
    let unit = measure(32, READ);
    assert_near(unit[0], 0.237, 0.01);
    assert_near(unit[1], 0.188, 0.01);
    let (fitted, held_out) = (0.02, 0.2);
    for (shards, workload, real, tolerance) in [
        (32, update("1"), [1.3, 1.6], fitted),
        (32, format!("BEGIN; {} COMMIT;", update("1")), [1.9, 2.5], fitted),
        (32, pair("1", "2"), [4.6, 6.2], fitted),
        (32, by_owner.into(), [9.0, 26.0], fitted),
        (32, pair("1", "1"), [3.3, 3.8], held_out),
        (32, pair("1", "3"), [3.0, 3.5], held_out),
        (32, "UPDATE rates SET rate = rate + 1 WHERE id = 1".into(), [3.4, 6.1], held_out),
        (8, by_owner.into(), [3.3, 6.6], held_out),
    ] {
        let modelled = measure(shards, &workload);
        println!("{:.2} and {:.2} for {real:?}: {workload}", modelled[0] / unit[0], modelled[1] / unit[1]);
        (0..2).for_each(|tier| assert_near(modelled[tier] / unit[tier], real[tier], tolerance));
    }
}

#[test]
fn a_write_whose_subquery_reads_its_own_shard_is_one_task() {
    for write in ["UPDATE accounts SET balance =", "DELETE FROM accounts WHERE balance >"] {
        let joint = if write.starts_with("UPDATE") { "WHERE" } else { "AND" };
        let workload = format!(
            "\\set a random(1, 100)\n{write} (SELECT max(balance) FROM accounts WHERE id = :a) {joint} id = :a;"
        );
        let report = report("load --profile citus", &accounts(), &workload);
        assert_eq!((&report["single_node_share"], &report["two_phase_share"]), (&1.0.into(), &0.0.into()));
    }
}
