//! Teradata's join geography, EXPLAIN and spool limit.

use super::shuffles;
use crate::support::{cluster, fail, lines, run};
use shardlab::Cluster;
use shardlab::trace::ExchangeKind::{Broadcast, Repartition};

pub const JOIN: &str = "SEL count(*) FROM 顧客 c JOIN 出荷 t ON t.顧客コード = c.顧客コード";

/// 100,000 customers and 2,000,000 shipments, each divided by `divisor`. Half go to prefecture 13.
pub fn shipments(amps: usize, divisor: usize, index: &str) -> Cluster {
    let customers = 100_000 / divisor;
    cluster(&format!(
        "SET shardlab.profile = teradata; SET shardlab.nodes = {amps};
         CREATE MULTISET TABLE 顧客 (顧客コード int NOT NULL) UNIQUE PRIMARY INDEX (顧客コード);
         CREATE MULTISET TABLE 出荷 (顧客コード int, 日付 date, 都道府県 int) PRIMARY INDEX ({index});
         INSERT INTO 顧客 SELECT generate_series(1, {customers});
         INSERT INTO 出荷 SELECT n % {customers} + 1, date '2020-01-01' + n % 367, CASE n % 2 WHEN 0 THEN 13 ELSE n % 47 END
         FROM generate_series(1, {}) n",
        20 * customers
    ))
}

#[track_caller]
fn assert_explains(cluster: &mut Cluster, sql: &str, phrases: &[&str]) {
    let text = lines(&run(cluster, &format!("EXPLAIN {sql}")))
        .iter()
        .map(|line| line.trim())
        .collect::<Vec<_>>()
        .join(" ");
    phrases.iter().fold(text.as_str(), |rest, phrase| {
        rest.split_once(phrase).unwrap_or_else(|| panic!("no {phrase:?} in {text}")).1
    });
}

#[test]
fn a_join_on_the_primary_index_is_a_local_merge_join() {
    let mut cluster = shipments(40, 20, "顧客コード");
    assert_eq!(shuffles(&run(&mut cluster, JOIN).trace), []);
    let phrases = [
        "4) We do an all-AMPs JOIN step from 顧客 by way of a RowHash match scan with no residual conditions,",
        "joined using a merge join",
        "Spool 3 (all_amps), which is built locally on the AMPs.",
        "low confidence",
        "SUM step to aggregate from Spool 3 (Last Use)",
        "Finally, we send out an END TRANSACTION step",
        "The total estimated time is",
    ];
    assert_explains(&mut cluster, JOIN, &phrases);
}

#[test]
fn a_composite_index_redistributes_on_many_amps_and_duplicates_on_few() {
    let mut many = shipments(40, 2, "顧客コード, 日付");
    assert_eq!(shuffles(&run(&mut many, JOIN).trace), [Repartition]);
    run(&mut many, "COLLECT STATISTICS COLUMN (顧客コード, 日付) ON 出荷");
    let phrases = [
        "RETRIEVE step from 出荷 by way of an all-rows scan with a condition of (\"NOT (t.顧客コード IS NULL)\")",
        "into Spool 5 (all_amps) fanned out into 2 hash join partitions, which is redistributed by hash code to all AMPs.",
        "high confidence to be 1,000,000 rows",
        "JOIN step from Spool 4 (Last Use)",
        "hash join of 2 partitions",
    ];
    assert_explains(&mut many, JOIN, &phrases);
    let mut few = shipments(4, 20, "顧客コード, 日付");
    assert_eq!(shuffles(&run(&mut few, JOIN).trace), [Broadcast]);
    assert_explains(&mut few, JOIN, &["which is duplicated on all AMPs."]);
}

#[test]
fn a_read_by_primary_index_takes_one_amp_and_no_lock_step() {
    let mut cluster = shipments(4, 100, "顧客コード");
    let by_key = ["1) First, we do a single-AMP RETRIEVE step from 顧客 by way of the unique primary index"];
    assert_explains(&mut cluster, "SEL * FROM 顧客 WHERE 顧客コード = 5", &by_key);
    let by_other = "SEL * FROM 出荷 WHERE 都道府県 = 5";
    assert_explains(&mut cluster, by_other, &["we lock", "an all-AMPs RETRIEVE step", "no confidence"]);
    run(&mut cluster, "COLLECT STATISTICS COLUMN (都道府県) ON 出荷");
    assert_explains(&mut cluster, by_other, &["low confidence"]);
}

#[test]
fn one_hot_amp_runs_out_of_spool_while_an_even_query_fits() {
    let mut cluster = shipments(40, 20, "日付");
    run(&mut cluster, "SET shardlab.spool_limit = '100kB'");
    let window =
        |key| format!("SEL max(r) FROM (SEL rank() OVER (PARTITION BY {key} ORDER BY 日付) r FROM 出荷) w");
    run(&mut cluster, &window("顧客コード"));
    let error = fail(&mut cluster, &window("都道府県"));
    assert!(error.message.starts_with("2646 No more spool space"));
    assert!(error.hint.unwrap().contains("far more than its share"));
}
