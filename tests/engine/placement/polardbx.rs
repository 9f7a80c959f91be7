//! PolarDB-X's rules and names. The routing table is what the vendor's own tests expect.

use super::{one, records};
use crate::support::{cluster, fail, rows, run};
use shardlab::Cluster;

fn polardbx(databases: &str, setup: &str) -> Cluster {
    cluster(&format!("SET shardlab.profile = polardbx; SET shardlab.nodes = {databases}; {setup}"))
}

#[test]
fn every_key_of_the_routing_table_is_stored_where_polardbx_puts_it() {
    for record in records(include_str!("data/polardbx_routing.csv")) {
        let [rule, types, input, databases, _, database, suffix, partition, _] = &record[..] else {
            panic!()
        };
        let given: Vec<_> = input.split(';').map(|part| part.split_once('=').unwrap()).collect();
        let mut columns: Vec<_> = given
            .iter()
            .zip(types.split(';'))
            .map(|((name, _), ty)| format!("{name} {}", ty.replace(" utf8", "(9) COLLATE utf8")))
            .collect();
        columns.extend(
            ["a", "b", "c"]
                .iter()
                .filter(|name| given.iter().all(|(known, _)| known != *name))
                .map(|name| format!("{name} int")),
        );
        let (names, values): (Vec<_>, Vec<_>) = given.into_iter().unzip();
        let mut cluster = polardbx(
            if databases.is_empty() { "4" } else { databases },
            &format!(
                "CREATE TABLE t ({}) {rule}; INSERT INTO t ({}) VALUES ({})",
                columns.join(", "),
                names.join(", "),
                values.join(", ").replace("2024-01-27", "'2024-01-27'")
            ),
        );
        let shard: usize =
            one(&mut cluster, "SELECT shard_index FROM shardlab_shards WHERE row_count = 1").parse().unwrap();
        let place = rows(&mut cluster, "SHOW TOPOLOGY FROM t").remove(shard);
        let [_, group, table, partition_name, ..] = place.split(", ").collect::<Vec<_>>()[..] else {
            panic!()
        };
        if partition.is_empty() {
            assert_eq!(group, format!("SHARDLAB_00000{database}_GROUP"), "{record:?}");
            assert_eq!(
                table.split('_').nth(2).map(str::parse::<u32>),
                (!suffix.is_empty()).then(|| suffix.parse()),
                "{record:?}"
            );
        } else {
            assert_eq!(partition_name, partition, "{record:?}");
        }
    }
}

#[test]
fn a_physical_table_is_numbered_with_as_many_digits_as_there_are_tables() {
    let table = "CREATE TABLE t (id int) dbpartition by hash(id) tbpartition by hash(id) tbpartitions 2";
    let name =
        "SELECT node, substr(shard_name, 7) FROM shardlab_shards WHERE shard_index = shard_of('t', 100)";
    assert_eq!(
        ["8", "4", "2"].map(|databases| one(&mut polardbx(databases, table), name)),
        ["2, _04", "2, _4", "0, _0"]
    );
}

#[test]
fn each_function_follows_its_formula() {
    for (clause, key, shard) in [
        ("dbpartition by uni_hash(i) tbpartition by uni_hash(i) tbpartitions 3", "9", 3 + 2),
        ("dbpartition by uni_hash(big)", "4294967298", 3),
        ("dbpartition by right_shift(i, 4)", "48", 3),
        ("dbpartition by range_hash(i, big, 2)", "NULL, 1206", 2),
        ("dbpartition by str_hash(s, -1, 2, 1)", "'abc07'", 3),
        ("dbpartition by yyyymm(d)", "'2024-03-09'", (2024 * 12 + 3) % 4),
        ("dbpartition by yyyydd(d)", "'2024-02-02'", (2024 * 366 + 33) % 4),
        ("dbpartition by yyyyweek(d)", "'2024-01-07'", (2024 * 54 + 2) % 4),
        ("dbpartition by hash(i) tbpartition by mm(d) tbpartitions 12", "1, '2024-12-01'", 12),
        ("dbpartition by hash(i) tbpartition by week(d) tbpartitions 7", "0, '2024-01-07'", 1),
        (
            "PARTITION BY RANGE (YEAR(d)) (PARTITION old VALUES LESS THAN (2024), PARTITION new VALUES LESS THAN MAXVALUE)",
            "'2024-01-01'",
            1,
        ),
        (
            "PARTITION BY RANGE (TO_DAYS(d)) (PARTITION a VALUES LESS THAN (TO_DAYS('2024-01-01')), PARTITION b VALUES LESS THAN (739253))",
            "'2024-01-01'",
            1,
        ),
        (
            "PARTITION BY LIST COLUMNS (s) (PARTITION a VALUES IN ('x', 'y'), PARTITION b VALUES IN (DEFAULT))",
            "'z'",
            1,
        ),
    ] {
        let mut cluster =
            polardbx("4", &format!("CREATE TABLE t (i int, big bigint, s text, d date) {clause}"));
        assert_eq!(one(&mut cluster, &format!("SELECT shard_of('t', {key})")), shard.to_string(), "{clause}");
    }
}

#[test]
fn keys_and_clauses_that_polardbx_refuses_are_refused() {
    let mut cluster = polardbx(
        "4",
        "CREATE TABLE pair (a int, b int) dbpartition by range_hash(a, b, 2);
         CREATE TABLE low (a int) PARTITION BY RANGE (a) (PARTITION p VALUES LESS THAN (10))",
    );
    for (sql, message) in [
        ("INSERT INTO pair VALUES (101, 102)", "Range hash has mul rules"),
        ("INSERT INTO low VALUES (10)", "no shard holds the key (10)"),
        ("CREATE TABLE t (d date) dbpartition by mm(d)", "Not support dbpartition method date"),
        ("CREATE TABLE t (s text) dbpartition by yyyymm(s)", "YYYYMM() cannot place rows by \"s\""),
        (
            "CREATE GLOBAL INDEX g ON pair (a) dbpartition by hash(b)",
            "must contains all the sharding columns",
        ),
        (
            "CREATE GLOBAL INDEX g ON pair (a); DELETE FROM g",
            "Does not support modify global secondary index table 'g'",
        ),
    ] {
        assert!(fail(&mut cluster, sql).message.contains(message), "{sql}");
    }
}

#[test]
fn partition_by_places_rows_in_no_other_profile() {
    let table = "CREATE TABLE t (a int) PARTITION BY KEY (a) PARTITIONS 8";
    let count = "SELECT count(*) FROM shardlab_shards";
    assert_eq!([one(&mut polardbx("4", table), count), one(&mut cluster(table), count)], ["8", "1"]);
}

#[test]
fn a_global_index_holds_its_columns_the_way_back_and_what_it_covers() {
    let mut cluster = polardbx(
        "4",
        "CREATE TABLE t (id int PRIMARY KEY, shop int, buyer int, total int, note text,
            GLOBAL INDEX g (buyer) COVERING (total) dbpartition by hash(buyer)) dbpartition by hash(shop);
         INSERT INTO t VALUES (1, 2, 3, 4, 'x');
         ALTER TABLE t ADD UNIQUE CLUSTERED INDEX c (total) dbpartition by hash(total)",
    );
    assert_eq!(one(&mut cluster, "SELECT * FROM g"), "3, 1, 2, 4");
    run(&mut cluster, "ALTER TABLE t ADD COLUMN added int DEFAULT 5, DROP COLUMN note");
    assert_eq!(one(&mut cluster, "SELECT * FROM c"), "4, 1, 2, 3, 5");
    assert_eq!(one(&mut cluster, "SHOW RULE FROM g"), "0, g, 0, buyer, hash, 4, NULL, NULL, 1");
    assert!(rows(&mut cluster, "SHOW INDEX FROM t")[2].starts_with("c, total, true, distributed on (total)"));
    run(&mut cluster, "DROP INDEX g ON t; ALTER TABLE t DROP COLUMN total");
    assert_eq!(super::keys(&mut cluster), ["t(shop)"]);
}
