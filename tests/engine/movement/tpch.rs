use crate::support::{cluster, fail, rows};

#[test]
fn the_tables_have_the_standard_rows_and_placements() {
    let mut cluster = cluster("CALL tpch(0.01)");
    let sql = "SELECT table_name, count(*), sum(row_count) FROM shardlab_shards GROUP BY 1 ORDER BY 1";
    let expected = [
        "customer, 32, 1500",
        "lineitem, 32, 60175",
        "nation, 4, 100",
        "orders, 32, 15000",
        "part, 32, 2000",
        "partsupp, 32, 8000",
        "region, 4, 20",
        "supplier, 32, 100",
    ];
    assert_eq!(rows(&mut cluster, sql), expected);
    let first = "SELECT o_custkey, o_totalprice, o_orderdate FROM orders WHERE o_orderkey = 1";
    assert_eq!(rows(&mut cluster, first), ["370, 172799.49, 1996-01-02"]);
}

#[test]
fn the_smallest_scales_load_and_others_are_refused() {
    for (scale, suppliers) in [("0.0001", "1"), ("0.001", "10")] {
        assert_eq!(
            rows(&mut cluster(&format!("CALL tpch({scale})")), "SELECT count(*) FROM supplier"),
            [suppliers]
        );
    }
    assert!(fail(&mut cluster(""), "CALL tpch(0)").message.contains("scale factor"));
}
