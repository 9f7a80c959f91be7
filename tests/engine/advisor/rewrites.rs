//! The forms in which a statement can be given its tenant.

use super::{advice_with, number};
use crate::faces::assert_says;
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

/// The rewrite of each statement, or null.
fn rewrites_of<const N: usize>(setup: &str, statements: [&str; N]) -> [Value; N] {
    let options = "--profile citus --goal throughput --pin goods=tenant_id --pin sales=tenant_id";
    let workload =
        format!("{};\n-- weight: 100\nSELECT * FROM goods WHERE tenant_id = $1", statements.join(";"));
    let advice = advice_with(options, &format!("{SHOPS}{setup}"), &workload);
    let queries = advice["designs"][0]["queries"].as_array().unwrap();
    statements.map(|sql| {
        let query = queries.iter().find(|query| query["sql"] == sql).unwrap_or(&Value::Null);
        assert!(query["same_rows"] == "equal" || query["same_rows"].is_null(), "{query}");
        query["rewrite"].clone()
    })
}

#[test]
fn a_term_that_need_not_hold_implies_no_tenant() {
    let [negated, either, counted, chosen, nested] = rewrites_of(
        "",
        [
            "SELECT count(*) FROM lines WHERE NOT (good = $1) AND sale = $2",
            "SELECT count(*) FROM lines WHERE good IN (SELECT good FROM goods WHERE (tenant_id = $1) OR stock < 0)",
            "SELECT count(*) FILTER (WHERE good = $1) FROM lines WHERE sale = $2",
            "SELECT count(*) FROM lines WHERE CASE WHEN qty > 0 AND good = $1 AND qty < 9 THEN false ELSE true END",
            "SELECT count(*) FROM lines WHERE ((qty = 1 OR qty = 2) AND (sale = $1))",
        ],
    );
    assert_eq!(negated, "SELECT count(*) FROM lines WHERE NOT (good = $1) AND sale = $2 AND tenant_id = $3");
    assert_eq!(
        counted,
        "SELECT count(*) FILTER (WHERE good = $1) FROM lines WHERE sale = $2 AND tenant_id = $3"
    );
    assert_eq!(
        nested,
        "SELECT count(*) FROM lines WHERE ((qty = 1 OR qty = 2) AND (sale = $1 AND tenant_id = $2))"
    );
    assert!(chosen.is_null() && !either.to_string().contains("AND"), "{chosen} {either}");
}

#[test]
fn a_join_by_a_whole_natural_key_gains_the_tenant_and_one_by_a_part_of_it_does_not() {
    let setup = "CREATE TABLE bills (series text, bill_no int, tenant_id int NOT NULL, PRIMARY KEY (series, bill_no));
        CREATE TABLE dues (series text NOT NULL, bill_no int NOT NULL, due int, FOREIGN KEY (series, bill_no) REFERENCES bills);
        INSERT INTO bills SELECT concat('s', n % 3), n / 3, n % 40 FROM generate_series(1, 200) n;
        INSERT INTO dues SELECT series, bill_no, 1 FROM bills;";
    let [whole, using, part, insert] = rewrites_of(
        setup,
        [
            "SELECT due FROM bills b JOIN dues d ON d.series = b.series AND b.bill_no = d.bill_no WHERE b.tenant_id = $1",
            "SELECT due FROM bills b JOIN dues d USING (series, bill_no) WHERE b.tenant_id = $1",
            "SELECT count(*) FROM bills b JOIN dues d ON d.bill_no = b.bill_no WHERE b.tenant_id = 1 AND false",
            "INSERT INTO dues (series, bill_no) VALUES ($1, $2)",
        ],
    );
    assert_says(&whole.to_string(), "b.bill_no = d.bill_no AND b.tenant_id = d.tenant_id WHERE");
    assert_says(&using.to_string(), "USING (series, bill_no, tenant_id)");
    assert_eq!(insert, "INSERT INTO dues (series, bill_no, tenant_id) VALUES ($1, $2, $3)");
    assert!(part.is_null(), "{part}");
}

#[test]
fn a_look_up_through_a_view_gains_the_tenant_that_the_view_shows() {
    let setup = "CREATE VIEW shelf AS SELECT good AS item, tenant_id AS shop FROM goods WHERE stock > 0;
        CREATE VIEW sold AS SELECT l.good, s.tenant_id FROM lines l JOIN sales s ON s.sale = l.sale;
        CREATE VIEW bare AS SELECT good FROM goods;";
    let [own, joined, hidden] = rewrites_of(
        setup,
        [
            "SELECT * FROM shelf WHERE item = $1",
            "SELECT count(*) FROM sold v WHERE v.good = $1",
            "SELECT * FROM bare WHERE good = $1",
        ],
    );
    assert_eq!(own, "SELECT * FROM shelf WHERE item = $1 AND shop = $2");
    assert_eq!(joined, "SELECT count(*) FROM sold v WHERE v.good = $1 AND v.tenant_id = $2");
    assert!(hidden.is_null(), "{hidden}");
}

#[test]
fn an_owner_gives_the_tenant_unless_it_may_be_a_person_who_has_none() {
    let notes =
        "CREATE TABLE notes (id int PRIMARY KEY, tenant_id int NOT NULL, about_type text, about_id int);
        INSERT INTO notes SELECT n, n % 40, 'Sale', n FROM generate_series(1, 200) n;";
    let statements = [
        "SELECT id FROM notes WHERE about_type = $1 AND about_id = $2",
        "SELECT id FROM notes WHERE about_id = $1 AND about_type = 'Sale'",
        "SELECT count(*) FROM notes WHERE about_id = $1 AND about_type = 'User'",
    ];
    let rewritten = |more: &str| rewrites_of(&format!("{notes}{more}"), statements).map(|it| !it.is_null());
    assert_eq!(rewritten(""), [true, true, false]);
    assert_eq!(rewritten("CREATE TABLE users (id int PRIMARY KEY);"), [false, true, false]);
    assert_eq!(rewritten("INSERT INTO notes VALUES (0, 7, 'Sale', 1);"), [false; 3]);
}
