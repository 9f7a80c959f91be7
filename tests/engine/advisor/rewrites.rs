//! The forms in which a statement can be given its tenant.

use super::{advice_with, number};
use serde_json::Value;

/// `lines` lacks the tenant, and has two parents that have it.
const SHOPS: &str = "
    SET shardlab.shards = 4;
    CREATE TABLE goods (good int PRIMARY KEY, tenant_id int NOT NULL, stock int);
    CREATE TABLE sales (sale serial PRIMARY KEY, tenant_id int NOT NULL);
    CREATE TABLE lines (sale int NOT NULL REFERENCES sales, good int NOT NULL REFERENCES goods, qty int);
    CREATE INDEX ON lines (sale); CREATE INDEX ON goods (tenant_id); CREATE INDEX ON sales (tenant_id);
    INSERT INTO goods SELECT n, n % 40, 9 FROM generate_series(1, 200) n;
    INSERT INTO sales (tenant_id) SELECT n % 40 FROM generate_series(1, 200) n;
    INSERT INTO lines SELECT 1 + n % 200, 1 + n % 40 + 40 * (n % 3), 1 FROM generate_series(1, 600) n;";

fn by_tenant(workload: &str) -> Value {
    let options = "--profile citus --goal throughput --pin goods=tenant_id --pin sales=tenant_id";
    let mut advice =
        advice_with(options, SHOPS, &format!("{workload}; SELECT * FROM goods WHERE tenant_id = $1"));
    advice["designs"][0].take()
}

#[test]
fn each_form_gains_the_tenant_and_then_goes_to_one_shard() {
    let cases = [
        (
            "SELECT stock FROM lines l JOIN goods g USING (good) WHERE l.sale = $1",
            "SELECT stock FROM lines l JOIN goods g USING (good, tenant_id) WHERE l.sale = $1 AND l.tenant_id = $2",
        ),
        (
            "SELECT * FROM sales JOIN lines USING (sale) WHERE tenant_id = $1",
            "SELECT * FROM sales JOIN lines USING (sale) WHERE lines.tenant_id = sales.tenant_id AND sales.tenant_id = $1",
        ),
        (
            "SELECT g.good, stock FROM (lines l JOIN goods g ON g.good = l.good) WHERE sale = $1 GROUP BY g.good",
            "SELECT g.good, stock FROM (lines l JOIN goods g ON g.good = l.good AND g.tenant_id = l.tenant_id) \
             WHERE sale = $1 AND l.tenant_id = $2 GROUP BY g.good, g.tenant_id",
        ),
        (
            "WITH s AS (SELECT sale FROM sales WHERE tenant_id = $1) SELECT qty FROM s JOIN lines l ON s.sale = l.sale",
            "WITH s AS (SELECT sale FROM sales WHERE sales.tenant_id = $1) SELECT qty FROM s JOIN lines l \
             ON s.sale = l.sale AND l.tenant_id = $1",
        ),
        (
            "SELECT stock FROM goods WHERE good = ANY ($1::int[])",
            "SELECT stock FROM goods WHERE good = ANY ($1::int[]) AND tenant_id = $2",
        ),
        (
            "INSERT INTO lines VALUES ($1, $2, 1), ($3, $4, 1)",
            "INSERT INTO lines VALUES ($1, $2, 1, $5), ($3, $4, 1, $5)",
        ),
        (
            "INSERT INTO lines (sale, good) SELECT sale, good FROM lines old WHERE sale = $1",
            "INSERT INTO lines (sale, good, tenant_id) SELECT sale, good, old.tenant_id FROM lines old \
             WHERE sale = $1 AND tenant_id = $2",
        ),
    ];
    let design = by_tenant(&cases.map(|(written, _)| written).join(";"));
    for (written, rewritten) in cases {
        let query = design["queries"].as_array().unwrap().iter().find(|it| it["sql"] == written).unwrap();
        assert_eq!(query["rewrite"], rewritten, "{query}");
        assert_eq!(query["same_rows"], "equal", "{query}");
    }
    assert_eq!(design["rewritten"]["single_node_share"], 1.0);
}

#[test]
fn a_transactions_placeholders_keep_to_one_tenant_and_its_variables_need_not() {
    let sale = |good: &str| {
        let workload = format!(
            "-- weight: 100
            BEGIN;
            \\set any random(1, 200)
            INSERT INTO sales (tenant_id) VALUES ($1) RETURNING sale \\gset
            INSERT INTO lines VALUES (:sale, $1, 1);
            UPDATE goods SET stock = 0 WHERE good = {good};
            COMMIT"
        );
        number(&by_tenant(&workload)["rewritten"]["single_node_share"])
    };
    assert_eq!(sale("$1"), 1.0);
    assert!(sale(":any") < 0.8);
}

#[test]
fn an_upsert_on_an_expression_names_the_widened_key() {
    let setup = format!("{SHOPS} CREATE UNIQUE INDEX ON goods (abs(good)) WHERE stock > 0;");
    let workload = "INSERT INTO goods VALUES ($1, $2, 1) ON CONFLICT (abs(good)) WHERE stock > 0 DO NOTHING;
        SELECT * FROM goods WHERE tenant_id = $1";
    let advice = advice_with("--profile citus --pin goods=tenant_id --pin sales=tenant_id", &setup, workload);
    let queries = advice["designs"][0]["queries"].to_string();
    assert!(queries.contains("ON CONFLICT (tenant_id, abs(good)) WHERE stock > 0"), "{queries}");
}
