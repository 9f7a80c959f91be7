//! The life of an INSERT in the `polardbx` profile, on sysbench's table.

use crate::support::{cluster, rows, run};
use shardlab::trace::{Strategy, Trace};
use shardlab::{Cell, Cluster};

fn sysbench() -> Cluster {
    cluster(
        "SET shardlab.profile = 'polardbx'; SET shardlab.nodes = 8;
         # MySQL's comments, quotes and widths
         CREATE TABLE `sbtest` (
           `id` int(11) NOT NULL AUTO_INCREMENT,
           `k` int(11) NOT NULL DEFAULT '0',
           `c` char(120) NOT NULL DEFAULT '',
           `pad` char(60) NOT NULL DEFAULT '',
           PRIMARY KEY (`id`)
         ) dbpartition by hash(`id`) tbpartition by hash(`id`) tbpartitions 2",
    )
}

fn output(trace: &Trace, phase: &str) -> String {
    trace.pipeline.iter().find(|step| step.name == phase).unwrap().output.join("\n")
}

#[test]
fn one_row_with_its_key_becomes_a_single_table_operation() {
    let result = run(&mut sysbench(), "insert into sbtest(id) values(100)");
    let trace = &result.trace;
    assert_eq!(
        (result.affected, trace.strategy, trace.shards_touched),
        (Some(1), Some(Strategy::Pushdown), 1)
    );
    assert!(output(trace, "Parameterize").starts_with("INSERT INTO sbtest (id)\nVALUES (?)"));
    assert!(output(trace, "Plan cache").contains("a7237692"));
    assert!(output(trace, "Final plan").starts_with("SingleTableOperation"));
    assert_eq!(output(trace, "Executor mode"), "CURSOR");
    let [statement] = trace.physical.as_slice() else { panic!("{:?}", trace.physical) };
    assert!(statement.node == 2 && statement.shard.ends_with("_04") && statement.gluesql);
    assert!(statement.database.as_ref().unwrap().ends_with("_000002_GROUP"));
    assert_eq!(statement.template, "INSERT INTO ? (`id`, `k`, `c`, `pad`) VALUES(?, ?, ?, ?)");
}

#[test]
fn two_rows_stay_a_logical_insert_and_draw_their_ids() {
    let trace = run(&mut sysbench(), "insert into sbtest(k) values(101),(102)").trace;
    assert!(output(&trace, "Final plan").starts_with("LogicalInsert"));
    let sent: Vec<_> = trace.physical.iter().map(|sent| (sent.node, sent.params[..2].to_vec())).collect();
    assert_eq!(
        sent,
        [(0, vec![Cell::Int(100_001), Cell::Int(101)]), (1, vec![Cell::Int(100_002), Cell::Int(102)])]
    );
}

#[test]
fn a_cache_hit_skips_planning_and_is_routed_by_its_own_value() {
    let mut cluster = sysbench();
    let first = run(&mut cluster, "insert into sbtest(id) values(100)").trace;
    let second = run(&mut cluster, "INSERT INTO sbtest (id) VALUES (7)").trace;
    assert_eq!((first.plan_cache_hit, second.plan_cache_hit), (false, true));
    let skipped: Vec<_> = second.pipeline.iter().filter(|step| step.skipped).map(|step| &step.name).collect();
    assert_eq!(
        skipped,
        ["Parse", "Validate", "LogicalTableModify", "LogicalInsert", "Rule phase", "Cost phase"]
    );
    assert!(second.physical[0].shard.ends_with("_07"));
}

#[test]
fn explain_neither_writes_nor_uses_up_ids() {
    let mut cluster = sysbench();
    run(&mut cluster, "EXPLAIN INSERT INTO sbtest (k) VALUES (1); INSERT INTO sbtest (k) VALUES (2)");
    assert_eq!(rows(&mut cluster, "SELECT id, k FROM sbtest"), ["100001, 2"]);
}
