//! Teradata's primary indexes and hash functions.

use super::{keys, one};
use crate::support::{cluster, fail, lines, rows, run, sorted_rows};
use shardlab::Cluster;

fn teradata(setup: &str) -> Cluster {
    cluster(&format!("SET shardlab.profile = teradata; {setup}"))
}

#[test]
fn the_row_hash_gives_the_published_values() {
    let mut cluster = teradata("");
    assert_eq!(
        rows(&mut cluster, "SEL HASHROW(n), HASHBUCKET(HASHROW(n)) FROM generate_series(1, 6) n ORDER BY n"),
        [
            "79B69E37, 498537",
            "F3713C6E, 997139",
            "6D27DAA6, 447101",
            "E6E278DD, 945703",
            "609D1715, 395729",
            "DA53B54C, 894267"
        ]
    );
    assert_eq!(one(&mut cluster, "SEL HASHROW('3'), HASHROW(), HASHAMP() + 1"), "3FDD850D, FFFFFFFF, 4");
}

#[test]
fn the_row_hash_has_the_documented_collisions() {
    let mut cluster = teradata("");
    for alike in [
        ["NULL", "0", "''", "' '", "NULL, NULL"].as_slice(),
        &["7", "7::smallint", "7::bigint", "7::decimal(9,0)"],
        &["'Tokyo'", "'TOKYO  '", "'tokyo'::char(9)"],
        &["1, 'a'", "'a', 1"],
    ] {
        let hashes: Vec<_> =
            alike.iter().map(|key| one(&mut cluster, &format!("SEL HASHROW({key})"))).collect();
        assert_eq!(hashes, vec![hashes[0].clone(); alike.len()], "{alike:?}");
    }
}

#[test]
fn hashamp_tells_where_rows_are_and_distinct_keys_spread_evenly() {
    for key in ["番号", "顧客コード", "日付", "番号, 日付"] {
        let mut cluster = teradata(&format!(
            "SET shardlab.nodes = 10;
             CREATE TABLE 出荷伝票 (番号 int, 顧客コード varchar(9), 日付 date) PRIMARY INDEX ({key});
             INSERT INTO 出荷伝票 SEL n, 'C' || n, DATE '1990-01-01' + n FROM generate_series(1, 10000) n"
        ));
        assert_eq!(
            sorted_rows(
                &mut cluster,
                &format!("SEL HASHAMP(HASHBUCKET(HASHROW({key}))), COUNT(*) FROM 出荷伝票 GROUP BY 1")
            ),
            sorted_rows(&mut cluster, "SEL node, row_count FROM shardlab_shards")
        );
        let skew = "SEL 100 - 100 * AVG(CurrentPerm) / MAX(CurrentPerm) < 10 FROM DBC.TableSizeV WHERE TableName = '出荷伝票'";
        assert_eq!(one(&mut cluster, skew), "true", "{key}");
    }
}

#[test]
fn the_default_index_is_the_primary_key_then_a_unique_key_then_the_first_column() {
    let mut cluster = teradata(
        "CT keyed (a int, b int UNIQUE, c int PRIMARY KEY); CT uniq (a int, b int UNIQUE); CT plain (a int, b int);
         CT heap (a int) NO PRIMARY INDEX",
    );
    assert_eq!(keys(&mut cluster), ["heap()", "keyed(c)", "keyed_b_key(b)", "plain(a)", "uniq(b)"]);
    assert!(
        fail(&mut cluster, "CREATE SET TABLE t (a int) NO PRIMARY INDEX")
            .message
            .contains("cannot be a SET table")
    );
}

#[test]
fn a_primary_key_beside_the_primary_index_is_a_unique_secondary_index() {
    let mut cluster = teradata(
        "SET shardlab.nodes = 8; CT t (id int PRIMARY KEY, k int, n int) PRIMARY INDEX (k);
         INS t SEL n, n, n FROM generate_series(1, 500) n; INS t VALUES (7, 0, 0) ON CONFLICT (id) DO UPDATE SET n = -7",
    );
    assert!(fail(&mut cluster, "INS t (7, 1, 1)").message.starts_with("2803"));
    let found = run(&mut cluster, "SEL n FROM t WHERE id = 7");
    assert_eq!((lines(&found), found.trace.shards_touched), (vec!["-7".into()], 2));
    run(&mut cluster, "ALTER TABLE t MODIFY PRIMARY INDEX (id)");
    assert_eq!(keys(&mut cluster), ["t(id)"]);
}

#[test]
fn abbreviations_stand_for_statements_but_not_for_columns() {
    let mut cluster = teradata(
        "CT t (sel int, del int); BT; INS t (1, 2); INS INTO t VALUES (3, 4); INS INTO t SEL sel + 4, del FROM t;
         UPD t SET del = 0 WHERE sel MOD 5 = 0; DEL t WHERE sel = 3; ET",
    );
    let sql = "LOCKING ROW FOR ACCESS SEL TOP 2 (sel), del FROM (SEL * FROM t) AS x ORDER BY 1";
    assert_eq!(rows(&mut cluster, sql), ["1, 2", "5, 0"]);
    assert_eq!(run(&mut cluster, "DEL t ALL").affected, Some(3));
}
