//! `shardlab migrate`. tests/servers runs its steps on a real PostgreSQL.

use super::Folder;
use crate::support::cluster;
use serde_json::{Value, json};

const SHOP: &str = include_str!("../../fixtures/schemas/shop.sql");
const CHANGES: &str = include_str!("../../fixtures/schemas/shop-changes.sql");
const ANEW: &str = include_str!("../../fixtures/schemas/shop-anew.sql");

fn migration(schema: &str, design: &str, options: &str) -> Value {
    let folder =
        Folder::new().with("schema.sql", schema).with("sizes.csv", "relname,reltuples\na,5000\nb,7000000\n");
    let call = format!("migrate --to citus --format json --from schema.sql {options} -");
    folder.shardlab(&call, design).succeeded().json().remove(0)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[track_caller]
fn assert_in_order(migration: &Value, pieces: &[&str]) {
    let mut rest = text(&migration["sql"]);
    for piece in pieces {
        rest = rest
            .split_once(piece)
            .unwrap_or_else(|| panic!("no {piece} in its place:\n{}", text(&migration["sql"])))
            .1;
    }
}

#[test]
fn each_way_to_write_a_design_gives_steps_that_citus_runs() {
    for design in [CHANGES, &format!("{SHOP}{CHANGES}"), ANEW] {
        let migration = migration(SHOP, design, "--nodes 3");
        let order = [
            "ADD COLUMN shop_id",
            "UPDATE lines",
            "UPDATE refunds",
            "CONCURRENTLY",
            "DROP VIEW",
            "USING INDEX",
            "GROUP BY o.id, o.shop_id",
        ];
        assert_in_order(&migration, &order);
        assert_in_order(
            &migration,
            &[
                "_table('countries')",
                "_table('shops',",
                "_table('orders',",
                "_table('lines',",
                "NOT VALID",
                "VALIDATE",
            ],
        );
        assert_eq!(migration["rows_moved"], 2 * 3 + 5 + 40 + 120 + 10);
        assert!(
            migration["notes"].to_string().contains("orders_number_key (number) becomes (shop_id, number)")
        );

        let join =
            "SELECT count(*) FROM refunds r JOIN lines l ON (l.shop_id, l.id) = (r.shop_id, r.line_id)";
        let script = format!("{SHOP}{}{join}", text(&migration["sql"]));
        let results =
            Folder::new().shardlab("run --profile citus --format json -", &script).succeeded().json();
        let joined = results.last().unwrap();
        assert_eq!((&joined["rows"], &joined["trace"]["rows_moved"]), (&json!([[10]]), &json!(0)));
    }
}

const PAIR: &str = "CREATE TABLE a (id int PRIMARY KEY, extra text); CREATE TABLE b (id int PRIMARY KEY, a_id int REFERENCES a);";

#[test]
fn rows_are_counted_from_statistics_or_declared_sizes_and_are_otherwise_unknown() {
    let design = "ALTER TABLE a SET DISTRIBUTED REPLICATED; ALTER TABLE b SET DISTRIBUTED BY (id);";
    assert_eq!(migration(PAIR, design, "")["rows_moved"], Value::Null);
    assert_eq!(migration(PAIR, design, "--nodes 2 --stats sizes.csv")["rows_moved"], 7_010_000);
    let declared =
        format!("{design} ALTER TABLE a SET SAMPLE OF 10 ROWS; ALTER TABLE b SET SAMPLE OF 900 ROWS");
    assert_eq!(migration(PAIR, &declared, "--nodes 2")["rows_moved"], 920);
}

#[test]
fn data_is_dropped_or_renamed_only_where_the_design_says_so() {
    let anew = migration(PAIR, "CREATE TABLE a (id bigint PRIMARY KEY) DISTRIBUTED BY (id)", "");
    assert!(!text(&anew["sql"]).contains("DROP COLUMN") && !text(&anew["sql"]).contains("DROP TABLE"));
    assert_in_order(
        &anew,
        &["a.extra: the design lacks this column", "DROP CONSTRAINT b_a_id_fkey", "id TYPE bigint"],
    );
    assert!(anew["notes"].to_string().contains("b: not in the design"));

    let changed = migration(
        PAIR,
        "ALTER TABLE b RENAME TO c; ALTER TABLE c RENAME a_id TO owner; ALTER TABLE a DROP extra",
        "",
    );
    assert_in_order(&changed, &["b RENAME TO c", "RENAME COLUMN a_id TO owner", "DROP COLUMN extra"]);
    assert_eq!(changed["steps"].as_array().unwrap().len(), 3);
}

#[test]
fn a_table_that_citus_has_by_another_key_is_brought_back_first() {
    let schema = "CREATE TABLE t (a int, b int); SELECT create_distributed_table('t', 'a');";
    let moved = migration(
        schema,
        "SELECT alter_distributed_table('t', distribution_column => 'b')",
        "--profile citus",
    );
    assert_in_order(&moved, &["undistribute_table('t')", "create_distributed_table('t', 'b'"]);
    assert_eq!(migration(schema, "SELECT 1", "--profile citus")["steps"], json!([]));
}

#[test]
fn a_setting_that_the_designs_queries_need_is_named() {
    let design = "SELECT create_distributed_table('t', 'a'); SET citus.enable_repartition_joins = on";
    let notes = migration("CREATE TABLE t (a int)", design, "--profile citus")["notes"].to_string();
    assert!(notes.contains("SET citus.enable_repartition_joins = 'on'"), "{notes}");
}

#[test]
fn what_cannot_be_migrated_is_a_wrong_call() {
    let folder =
        Folder::new().with("pair.sql", PAIR).with("mysql.sql", "CREATE TABLE `t` (a int) ENGINE=InnoDB");
    for (call, cause) in
        [("teradata --from pair.sql", "only a migration to citus"), ("citus --from mysql.sql", "MySQL's")]
    {
        let output = folder.shardlab(&format!("migrate --to {call} -"), "SELECT 1");
        assert!(output.code == 2 && output.stderr.contains(cause), "{}", output.stderr);
    }
}

#[test]
fn a_column_that_a_trigger_leaves_out_is_required_only_once_writes_have_stopped() {
    let schema = "CREATE TABLE a (id int PRIMARY KEY, shop int NOT NULL); CREATE TABLE b (a_id int NOT NULL REFERENCES a);
        CREATE FUNCTION log_a() RETURNS trigger LANGUAGE plpgsql AS $$begin insert into public.b(a_id) values(new.id); return new; end$$;
        CREATE TRIGGER logs AFTER UPDATE ON a FOR EACH ROW EXECUTE FUNCTION log_a();";
    let design = "DROP TRIGGER logs ON a; ALTER TABLE b ADD COLUMN shop int;
        UPDATE b SET shop = a.shop FROM a WHERE a.id = b.a_id; ALTER TABLE b ALTER COLUMN shop SET NOT NULL;";
    let late = [
        "function log_a (trigger logs) does not set it",
        "DROP TRIGGER logs",
        "WHERE (a.id = b.a_id) AND b.shop IS NULL",
        "CHECK (shop IS NOT NULL)",
        "SET NOT NULL",
    ];
    assert_in_order(&migration(schema, design, ""), &late);
    let of_other_table = schema.replace("public.b(a_id)", "archive(a_id)");
    assert_in_order(&migration(&of_other_table, design, ""), &["SET NOT NULL", "DROP TRIGGER logs"]);
}

#[test]
fn local_tables_that_are_tied_to_a_reference_table_are_locked_in_a_step_of_their_own() {
    let schema = format!("{PAIR} CREATE TABLE c (b_id int REFERENCES b); CREATE TABLE apart (id int);");
    let migration = migration(&schema, "ALTER TABLE a SET DISTRIBUTED REPLICATED", "");
    assert_in_order(
        &migration,
        &[
            "Locks b and c in ACCESS EXCLUSIVE",
            "'sequential'",
            "to_metadata('b'",
            "ADD CONSTRAINT b_a_id_fkey",
        ],
    );
    let start = "SET shardlab.profile = citus; SELECT citus_set_coordinator_host('localhost');";
    cluster(&format!("{start} {schema} {}", text(&migration["sql"])));
}

#[test]
fn a_view_that_the_design_makes_anew_keeps_its_grants_and_indexes() {
    let schema = format!(
        "{PAIR} CREATE MATERIALIZED VIEW v AS TABLE a; CREATE INDEX by_id ON v (id); GRANT SELECT ON v TO reader;"
    );
    let remade =
        |kind: &str| migration(&schema, &format!("DROP VIEW v; CREATE {kind} v AS SELECT id FROM a"), "");
    let steps = ["DROP MATERIALIZED VIEW", "CREATE MATERIALIZED VIEW", "CREATE INDEX by_id", "GRANT SELECT"];
    assert_in_order(&remade("MATERIALIZED VIEW"), &steps);
    assert_in_order(&remade("VIEW"), &["materialized view v: the design makes it a view"]);
}
