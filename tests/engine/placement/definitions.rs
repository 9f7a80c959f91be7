//! Creating, altering and dropping, and the settings.

use super::{keys, one};
use crate::support::{cluster, fail, rows, run};
use shardlab::Cluster;

fn filled(clause: &str) -> Cluster {
    cluster(&format!(
        "CREATE TABLE t (id int, k int) {clause}; INSERT INTO t SELECT n, n % 7 FROM generate_series(1, 4000) n"
    ))
}

#[test]
fn a_table_keeps_its_rows_through_every_placement() {
    let mut cluster = filled("");
    for (change, shards) in [
        ("SET DISTRIBUTED BY (id)", 32),
        ("SET SHARDS 7", 7),
        ("SET DISTRIBUTED BY MODULO (k)", 7),
        ("SET DISTRIBUTED BY RANGE (id) SPLIT AT (10, 20)", 3),
        ("SET DISTRIBUTED BY LIST (k) ((1, 2), DEFAULT)", 2),
        ("SET DISTRIBUTED REPLICATED", 1),
        ("SET DISTRIBUTED RANDOMLY", 32),
        ("MODIFY PRIMARY INDEX (k, id)", 4),
        ("dbpartition by hash(id) tbpartition by hash(k) tbpartitions 3", 12),
        ("SET SHARDS 8", 8),
        ("SINGLE", 1),
        ("SET DISTRIBUTED LOCALLY", 1),
    ] {
        run(&mut cluster, &format!("ALTER TABLE t {change}"));
        let sql = "SELECT (SELECT shard_count FROM shardlab_tables), sum(id), (SELECT k FROM t WHERE id = 9) FROM t";
        assert_eq!(one(&mut cluster, sql), format!("{shards}, 8002000, 2"), "{change}");
    }
}

#[test]
fn a_new_node_takes_a_fifth_of_the_rows_unless_they_are_placed_by_modulo() {
    for (clause, share) in
        [("(id) SHARDS 40", 17..23), ("RING (id) SHARDS 40", 17..23), ("MODULO (id) SHARDS 40", 75..85)]
    {
        let moved = run(
            &mut filled(&format!("DISTRIBUTED BY {clause}")),
            "ALTER CLUSTER ADD NODE; ALTER CLUSTER REBALANCE",
        )
        .trace
        .rows_moved;
        assert!(share.contains(&(moved / 40)), "{clause}: {moved}");
    }
    let moved =
        run(&mut filled("DISTRIBUTED BY RING (id)"), "ALTER CLUSTER ADD NODE; ALTER TABLE t SET SHARDS 40")
            .trace
            .rows_moved;
    assert!((17..23).contains(&(moved / 40)), "new shards on the ring: {moved}");
}

#[test]
fn a_drained_node_gets_no_new_shards_and_new_tables_stay_colocated() {
    let mut cluster = filled("DISTRIBUTED BY (id)");
    run(
        &mut cluster,
        "ALTER CLUSTER DRAIN NODE 1; CREATE TABLE u AS SELECT id::bigint FROM t DISTRIBUTED BY (id)",
    );
    assert_eq!(one(&mut cluster, "SELECT count(*) FROM shardlab_shards WHERE node = 1"), "0");
    assert_eq!(run(&mut cluster, "SELECT count(*) FROM t JOIN u USING (id)").trace.rows_moved, 0);
}

#[test]
fn setting_the_nodes_lays_tables_out_as_if_they_had_been_created_so() {
    for (clause, nodes) in [
        ("DISTRIBUTED BY (id)", 2),
        ("PRIMARY INDEX (id)", 7),
        ("dbpartition by hash(id)", 3),
        ("BROADCAST", 5),
        ("", 2),
    ] {
        let shards = "SELECT shard_index, node, row_count FROM shardlab_shards";
        let fill = format!("CREATE TABLE t (id int) {clause}; INSERT INTO t SELECT generate_series(1, 99);");
        let set = format!("SET shardlab.nodes = {nodes};");
        assert_eq!(
            rows(&mut cluster(&format!("{fill} {set}")), shards),
            rows(&mut cluster(&format!("{set} {fill}")), shards)
        );
    }
}

#[test]
fn defaults_follow_the_profile_unless_they_were_set() {
    let show = |setup: &str| {
        let mut cluster = cluster(setup);
        ["nodes", "shards", "default_placement"]
            .map(|name| one(&mut cluster, &format!("SHOW shardlab.{name}")))
            .join(" ")
    };
    assert_eq!(show(""), "4 32 local");
    assert_eq!(show("SET shardlab.profile = 'citus'; SET citus.shard_count TO 7"), "2 7 local");
    assert_eq!(show("SET shardlab.nodes = 9; SET shardlab.profile = teradata"), "9 9 primary_key");
    assert_eq!(
        show("SET shardlab.shards = 2; SET shardlab.default_placement = random; RESET ALL"),
        "4 32 local"
    );
    assert_eq!(show("CREATE TABLE t (a int) DISTRIBUTED BY (a); SET shardlab.profile = citus"), "4 32 local");
}

#[test]
fn altering_columns_carries_keys_checks_and_references_along() {
    let mut cluster = cluster(
        "CREATE TABLE t (gone int UNIQUE, id int PRIMARY KEY, n int CHECK (n > 0), twice int GENERATED ALWAYS AS (n * 2) STORED) DISTRIBUTED BY (id);
         CREATE TABLE child (id int REFERENCES t (id)); INSERT INTO t VALUES (1, 1, 1);
         ALTER TABLE t DROP COLUMN gone; ALTER TABLE t RENAME n TO m; ALTER TABLE t RENAME COLUMN id TO k;
         ALTER TABLE t ALTER k TYPE numeric; ALTER TABLE t RENAME TO u; INSERT INTO u VALUES (2, 5)",
    );
    assert_eq!(keys(&mut cluster), ["child()", "u(k)"]);
    assert_eq!(rows(&mut cluster, "SELECT * FROM u WHERE k IN (1, 2) ORDER BY k"), ["1, 1, 2", "2, 5, 10"]);
    assert!(fail(&mut cluster, "INSERT INTO u VALUES (3, 0)").message.contains("t_n_check"));
    assert!(fail(&mut cluster, "INSERT INTO u VALUES (1, 1)").message.contains("t_pkey"));
    assert!(one(&mut cluster, "SHOW CREATE TABLE child").contains("REFERENCES u (k)"));
}

#[test]
fn a_view_holds_back_a_drop_unless_it_cascades() {
    let mut cluster = cluster(
        "CREATE TABLE t (a int, b int); CREATE VIEW v AS SELECT a FROM t; CREATE VIEW w AS SELECT * FROM v",
    );
    for sql in ["DROP TABLE t", "DROP VIEW v", "ALTER TABLE t DROP a"] {
        assert!(fail(&mut cluster, sql).message.ends_with("because other objects depend on it"), "{sql}");
    }
    let dropped = run(&mut cluster, "ALTER TABLE t DROP b; DROP TABLE t CASCADE");
    assert_eq!(dropped.notices, ["drop cascades to view v", "drop cascades to view w"]);
}

#[test]
fn sequences_count_on_until_they_are_restarted() {
    let mut cluster = cluster(
        "CREATE SEQUENCE s START 10 INCREMENT 5 MAXVALUE 20; CREATE TABLE t (a serial, b int DEFAULT nextval('s'));
         INSERT INTO t DEFAULT VALUES; TRUNCATE t",
    );
    let insert = "INSERT INTO t DEFAULT VALUES RETURNING *";
    assert_eq!(one(&mut cluster, insert), "2, 15");
    assert_eq!(
        one(&mut cluster, &format!("SELECT setval('t_a_seq', (SELECT max(b) FROM t)); {insert}")),
        "16, 20"
    );
    assert!(fail(&mut cluster, insert).message.contains("reached maximum value"));
    assert_eq!(
        one(&mut cluster, &format!("ALTER SEQUENCE s RESTART; TRUNCATE t RESTART IDENTITY; {insert}")),
        "1, 10"
    );
    run(&mut cluster, "SELECT setval('t_a_seq', max(b)) FROM t");
    assert_eq!(rows(&mut cluster, "SELECT nextval('t_a_seq') FROM generate_series(1, 2)"), ["11", "12"]);
    run(&mut cluster, "DROP TABLE t; CREATE SEQUENCE t_a_seq");
}

#[test]
fn a_wrong_definition_is_refused_with_its_cause() {
    let mut cluster = filled("DISTRIBUTED BY (id)");
    for (sql, message) in [
        ("CREATE TABLE t (a int)", "relation \"t\" already exists"),
        ("CREATE TABLE u (a int, a int)", "column \"a\" specified more than once"),
        ("CREATE TABLE u (a int PRIMARY KEY, b int PRIMARY KEY)", "multiple primary keys"),
        ("CREATE TABLE u (a int DEFAULT 'x')", "invalid input syntax"),
        ("CREATE TABLE u (a int CHECK (b > 0))", "column \"b\" does not exist"),
        ("CREATE TABLE u (a int) DISTRIBUTED BY (a) SHARDS 4097", "outside the valid range"),
        ("CREATE TABLE u (a int) DISTRIBUTED BY RANGE (a) SPLIT AT (2, 1)", "strictly increasing"),
        ("CREATE TABLE u (a int) DISTRIBUTED BY LIST (a) ((1), (2, 1))", "1 is listed twice"),
        ("CREATE TABLE u (a text) DISTRIBUTED BY (a) COLOCATE WITH t", "cannot colocate tables t and u"),
        ("CREATE TABLE u (id text) INHERITS (t)", "has a type conflict"),
        ("ALTER TABLE t DROP COLUMN id", "are placed by it"),
        ("ALTER TABLE t ADD UNIQUE (k)", "t_k_key"),
        ("ALTER TABLE t SET DISTRIBUTED BY LIST (k) ((1), (2))", "no shard holds the key"),
        ("SET shardlab.nodes = 257", "outside the valid range"),
        ("SET shardlab.memory_limit = 'lots'", "invalid value"),
        ("SET citus.enable_repartition_join = on", "unrecognized configuration parameter"),
        ("SELECT shard_of('t', 1, 2)", "has a key of 1 column(s), not 2"),
    ] {
        let error = fail(&mut cluster, sql);
        assert!(error.message.contains(message), "{sql}: {error}");
    }
    assert_eq!(keys(&mut cluster), ["t(id)"]);
}

#[test]
fn a_primary_key_that_a_view_groups_by_goes_only_with_the_view() {
    let schema = "CREATE TABLE t (id int PRIMARY KEY, n int); CREATE VIEW v AS SELECT n FROM t GROUP BY id;
        CREATE VIEW w AS TABLE v; CREATE VIEW plain AS SELECT n FROM t GROUP BY id, n;";
    let drop = "ALTER TABLE t DROP CONSTRAINT t_pkey";
    let mut own = cluster(schema);
    for statement in [drop, &format!("{drop}, ADD PRIMARY KEY (id)")] {
        let detail = fail(&mut own, statement).detail.clone();
        assert_eq!(detail.as_deref(), Some("view v depends on constraint t_pkey on table t"));
    }
    let notices = run(&mut own, &format!("{drop} CASCADE")).notices;
    assert_eq!(notices, ["drop cascades to view v", "drop cascades to view w"]);
    for setting in ["compatibility = 1", "profile = polardbx"] {
        cluster(&format!("{schema} SET shardlab.{setting}; {drop}"));
    }
}

#[test]
fn a_boolean_of_mysql_is_computed_from_json() {
    let mut own = cluster(
        r#"SET shardlab.profile = polardbx; CREATE TABLE t (j json, b boolean GENERATED ALWAYS AS (j->'$.a'));
        INSERT INTO t (j) VALUES ('{"a": true}'), ('{"a": false}'), ('{}')"#,
    );
    assert_eq!(rows(&mut own, "SELECT count(b), count(CASE WHEN b THEN 1 END) FROM t"), ["2, 1"]);
}
