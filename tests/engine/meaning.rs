//! What a statement means must survive planning. `tests/differential` compares far more with PostgreSQL itself.

use crate::support::{cluster, fail, rows, run, sorted_rows};

fn chain(count: usize, link: impl Fn(usize) -> String) -> String {
    (0..count).map(link).collect()
}

#[test]
fn a_filter_on_nan_crosses_a_join_once() {
    let mut cluster =
        cluster("CREATE TABLE a (f float8) DISTRIBUTED BY (f); INSERT INTO a VALUES (1), ('NaN')");
    let join = "SELECT count(*) FROM a x JOIN a y ON x.f = y.f JOIN a z ON z.f = y.f";
    assert_eq!(rows(&mut cluster, &format!("{join} WHERE x.f < 'NaN'::float8")), ["1"]);
    assert_eq!(rows(&mut cluster, &format!("{join} WHERE z.f IN ('NaN'::float8, 2)")), ["1"]);
}

#[test]
fn chains_that_read_each_link_three_times_stay_small() {
    let links = [
        "SELECT CASE WHEN x < 0 THEN x + 1 ELSE x END AS x FROM {}",
        "SELECT x + x - x AS x FROM {} WHERE x > 0",
        "SELECT x / x * x AS x FROM {}",
        "SELECT max(x) + min(x) - max(x) AS x FROM {} GROUP BY x",
        "SELECT x + x - x AS x FROM {} JOIN (SELECT x AS k FROM t) other ON x = k",
    ];
    for profile in ["native", "polardbx", "teradata", "citus"] {
        let mut cluster = cluster(&format!(
            "SET shardlab.profile = '{profile}'; CREATE TABLE t (x int) DISTRIBUTED REPLICATED; INSERT INTO t VALUES (100)"
        ));
        for link in links {
            let ctes = chain(24, |n| format!(", c{} AS ({})", n + 1, link.replace("{}", &format!("c{n}"))));
            let query = format!("WITH c0 AS (SELECT x FROM t){ctes} SELECT x = 100 FROM c24");
            assert_eq!(run(&mut cluster, &query).rows.len(), 1);
            let explained: usize =
                rows(&mut cluster, &format!("EXPLAIN {query}")).iter().map(String::len).sum();
            assert!(explained < 200_000, "{explained} bytes for {link} in {profile}");
        }
    }
}

#[test]
fn chains_that_would_double_with_each_link_compute_large_links_once() {
    let links = [
        "SELECT a.x FROM {} a JOIN {} b USING (x)",
        "SELECT x FROM {} UNION SELECT x FROM {}",
        "SELECT x FROM {} WHERE x <= (SELECT max(x) FROM {})",
        "SELECT x FROM t WHERE x NOT IN (SELECT -x FROM {})",
        "SELECT DISTINCT max(x) AS x FROM {} GROUP BY ROLLUP (x)",
        "SELECT (SELECT max(x::text::int) FROM t WHERE t.x = c.x) AS x FROM {} c",
    ];
    for profile in ["native", "polardbx", "teradata"] {
        let mut cluster = cluster(&format!(
            "SET shardlab.profile = '{profile}'; SET shardlab.shards = 2;
             CREATE TABLE t (x int) DISTRIBUTED BY (x); INSERT INTO t VALUES (1), (2)"
        ));
        for link in links {
            let ctes = chain(20, |n| format!(", c{} AS ({})", n + 1, link.replace("{}", &format!("c{n}"))));
            let query = format!("WITH c0 AS (SELECT x FROM t){ctes} SELECT x, x FROM c20 ORDER BY 1 DESC");
            assert_eq!(rows(&mut cluster, &query), ["2, 2", "1, 1"], "{link} in {profile}");
            run(&mut cluster, &format!("EXPLAIN {query}"));
        }
    }
}

#[test]
fn a_subquery_is_not_guarded_by_the_one_that_reads_it() {
    let mut cluster = cluster(SEVEN_KEYS);
    let query =
        "SELECT count(*) FROM t WHERE (SELECT k FROM t u WHERE u.id = t.id) NOT IN (SELECT id FROM t)";
    assert_eq!(rows(&mut cluster, query), ["14"]);
}

#[test]
fn a_case_keeps_a_subquery_from_overflowing() {
    let mut cluster = cluster(
        "CREATE TABLE t (n int) DISTRIBUTED BY (n); INSERT INTO t VALUES (2), (2147483647);
         CREATE TABLE u (id int) DISTRIBUTED BY (id); INSERT INTO u VALUES (4)",
    );
    for subquery in [
        "(SELECT max(id) FROM u WHERE id = n * n)",
        "(SELECT max(id + n - 2) FROM u)",
        "(SELECT id FROM u WHERE id > n + 1 ORDER BY id LIMIT 1)",
        "(n + n IN (SELECT id FROM u))::int * 4",
    ] {
        let query = format!("SELECT sum(CASE WHEN n < 10 THEN {subquery} END) FROM t");
        assert_eq!(rows(&mut cluster, &query), ["4"], "{subquery}");
    }
}

#[test]
fn bad_times_and_intervals_fail_with_the_codes_of_postgres() {
    for (value, code) in
        [("'3 4:05:06'::time", "22007"), ("'P1Y2M'::time", "22023"), ("'10:61'::interval", "22015")]
    {
        assert_eq!(fail(&mut cluster(""), &format!("SELECT {value}")).code(), code, "{value}");
    }
    assert_eq!(rows(&mut cluster(""), "SELECT '2024-01-01 04:05'::time"), ["04:05:00"]);
}

const TWO_SCHEMAS: &str = "CREATE SCHEMA s1; CREATE SCHEMA s2;
    CREATE TABLE s1.t (id int, a int) DISTRIBUTED BY (id); INSERT INTO s1.t VALUES (1, 10);
    CREATE TABLE s2.t (id int, b int) DISTRIBUTED BY (id); INSERT INTO s2.t VALUES (2, 20);
    SET search_path = s1; CREATE VIEW public.v AS SELECT * FROM t; SET search_path = s2";

#[test]
fn a_view_keeps_the_tables_and_columns_that_it_was_created_with() {
    let mut cluster = cluster(TWO_SCHEMAS);
    for change in ["ADD COLUMN c int DEFAULT 5", "RENAME COLUMN a TO z", "DROP COLUMN c", "RENAME TO renamed"]
    {
        run(&mut cluster, &format!("ALTER TABLE s1.t {change}"));
        assert_eq!(rows(&mut cluster, "SELECT *, a FROM v"), ["1, 10, 10"], "after {change}");
    }
    for change in ["DROP COLUMN z", "DROP COLUMN z, ADD COLUMN z int", "ALTER COLUMN z TYPE text"] {
        assert_eq!(fail(&mut cluster, &format!("ALTER TABLE s1.renamed {change}")).code(), "2BP01");
    }
}

#[test]
fn a_view_keeps_its_dialect() {
    let mut cluster = cluster("CREATE VIEW half AS SELECT 7 / 2 AS n; SET shardlab.profile = 'polardbx'");
    assert_eq!(rows(&mut cluster, "SELECT n, 7 / 2 FROM half"), ["3, 3.5000"]);
}

#[test]
fn a_view_that_another_reads_can_only_gain_columns() {
    let mut cluster = cluster("CREATE VIEW v AS SELECT 1 a, 2 b; CREATE VIEW w AS SELECT a / b FROM v");
    for columns in ["1 a", "1 b, 2 a", "1.0 a, 2 b"] {
        assert_eq!(
            fail(&mut cluster, &format!("CREATE OR REPLACE VIEW v AS SELECT {columns}")).code(),
            "42P16"
        );
    }
    run(&mut cluster, "CREATE OR REPLACE VIEW v AS SELECT 9 a, 2 b, 0 c");
    assert_eq!(rows(&mut cluster, "SELECT * FROM w"), ["4"]);
}

#[test]
fn the_alias_of_a_function_in_from_names_its_value() {
    let query = r#"SELECT jsonb_agg(item) FROM jsonb_array_elements('[{"a": 1}, {"a": 2}]') item WHERE item->>'a' = '2'"#;
    assert_eq!(rows(&mut cluster(""), query), [r#"[{"a": 2}]"#]);
}

#[test]
fn arrays_and_documents_are_equal_if_their_numbers_are() {
    let mut cluster = cluster(
        r#"CREATE TABLE t (list numeric[], document jsonb) DISTRIBUTED BY (list);
           INSERT INTO t VALUES ('{1}', '[1.50]'), ('{1.0}', '[1.5]'), ('{1.00}', '["1.50"]'), ('{10}', '["1.5"]')"#,
    );
    assert_eq!(rows(&mut cluster, "SELECT count(DISTINCT list), count(DISTINCT document) FROM t"), ["2, 3"]);
    assert_eq!(rows(&mut cluster, "SELECT count(DISTINCT (list, document)) FROM t"), ["3"]);
    assert_eq!(rows(&mut cluster, "SELECT count(*) FROM t WHERE list = '{1.000}'"), ["3"]);
}

#[test]
fn a_schema_tells_tables_of_one_name_apart() {
    let mut cluster = cluster(TWO_SCHEMAS);
    assert_eq!(rows(&mut cluster, "SELECT s1.t.id, s2.t.* FROM s1.t, s2.t"), ["1, 2, 20"]);
    assert_eq!(rows(&mut cluster, "SELECT (SELECT s1.t.id FROM s2.t) FROM s1.t"), ["1"]);
    assert_eq!(fail(&mut cluster, "SELECT t.id FROM s1.t, s2.t").code(), "42702");
    assert_eq!(fail(&mut cluster, "SELECT 1 FROM s2.t, t").code(), "42712");
}

const SEVEN_KEYS: &str = "CREATE TABLE t (id int, k int) DISTRIBUTED BY (id);
    INSERT INTO t SELECT i, i % 7 FROM generate_series(1, 100) i";
const DRAWS: [&str; 3] = [
    "SELECT count(DISTINCT x) FROM t, LATERAL (SELECT gen_random_uuid() x, t.k) s",
    "SELECT count(DISTINCT (SELECT max(random()) FROM t u WHERE u.k = t.k)) FROM t",
    "SELECT count(DISTINCT x) FROM t, unnest(ARRAY[random() + k]) x",
];

#[test]
fn a_correlated_subquery_draws_for_each_outer_row() {
    let mut cluster = cluster(SEVEN_KEYS);
    for query in DRAWS {
        assert_eq!(rows(&mut cluster, query), ["100"], "{query}");
    }
}

#[test]
fn a_parameter_takes_the_type_that_its_use_implies() {
    let mut cluster = cluster(SEVEN_KEYS);
    run(&mut cluster, "PREPARE p AS SELECT id / $1 FROM t WHERE id IN ($2, 9) LIMIT $3");
    assert_eq!(sorted_rows(&mut cluster, "EXECUTE p(2.0, 5.2, 10)"), ["2", "4"]);
}

#[test]
fn the_first_release_keeps_its_views_draws_and_parameters() {
    let mut cluster = cluster(&format!("SET shardlab.compatibility = 1; {SEVEN_KEYS}"));
    assert_eq!(rows(&mut cluster, DRAWS[0]), ["7"]);
    let divided = "PREPARE p AS SELECT (id / $1)::numeric(2, 1) FROM t WHERE id = 5; EXECUTE p(2.0)";
    assert_eq!(rows(&mut cluster, divided), ["2.5"]);
    run(&mut cluster, TWO_SCHEMAS);
    assert_eq!(rows(&mut cluster, "SELECT * FROM v"), ["2, 20"]);
}

#[test]
fn only_a_statement_that_needed_the_cautious_plan_says_so() {
    let mut cluster = cluster(SEVEN_KEYS);
    let query = |last: u32| {
        format!("SELECT (SELECT max(k * 1000000000) FROM t u WHERE u.k = t.id) FROM t WHERE id * 1 = {last}")
    };
    assert!(run(&mut cluster, &query(2)).notices[0].contains("integer out of range"));
    assert_eq!(fail(&mut cluster, &query(3)).code(), "22003");
    let plain = "SELECT count(*) FROM t a JOIN t b USING (id) WHERE a.k = 1";
    assert!(run(&mut cluster, plain).notices.is_empty());
    assert!(run(&mut cluster, plain).trace.plan_cache_hit);
}

#[test]
fn a_drop_finds_the_views_that_read_it_through_others() {
    let mut cluster = cluster(&format!(
        "{SEVEN_KEYS}; CREATE VIEW a AS SELECT k FROM t; CREATE VIEW b AS TABLE a; CREATE VIEW c AS TABLE b;
         CREATE TABLE heir () INHERITS (t); CREATE VIEW of_heir AS SELECT k FROM heir"
    ));
    assert_eq!(fail(&mut cluster, "DROP VIEW b").code(), "2BP01");
    assert_eq!(run(&mut cluster, "DROP VIEW a CASCADE").notices.len(), 2);
    assert_eq!(fail(&mut cluster, "ALTER TABLE t DROP COLUMN k").code(), "2BP01");
    run(&mut cluster, "DROP TABLE t CASCADE");
    assert_eq!(fail(&mut cluster, "DROP VIEW of_heir").code(), "42P01");
}

#[test]
fn grouping_sets_refuse_one_expression_under_two_names() {
    let mut cluster = cluster("CREATE TABLE t (g int); INSERT INTO t VALUES (1)");
    for keys in ["a, ROLLUP (b)", "CUBE (1, 2)"] {
        let error = fail(&mut cluster, &format!("SELECT g AS a, g AS b FROM t GROUP BY {keys}"));
        assert!(error.message.contains("both a and b"), "{keys}");
    }
    let hinted = "SELECT a, b FROM (SELECT g AS a, g AS b FROM t) x GROUP BY a, ROLLUP (b) ORDER BY b";
    assert_eq!(rows(&mut cluster, hinted), ["1, 1", "1, NULL"]);
}

#[test]
fn an_offset_that_postgresql_takes_for_a_hundred_hours_is_refused() {
    let error = fail(&mut cluster(""), "SELECT timestamptz '2001-07-11 10:00 GMT+0100'");
    assert_eq!(error.message, "time zone \"GMT+0100\" is ambiguous");
}

#[test]
fn alternatives_of_which_a_later_one_may_match_more_give_a_notice() {
    let mut cluster = cluster("");
    let mut warns = |pattern: &str| {
        !run(&mut cluster, &format!("SELECT regexp_replace('abc', '{pattern}', '')")).notices.is_empty()
    };
    for pattern in ["a|ab", "x(a|ab)", ".|...", "(?:a|b|a+)c", "a|x?ab", "a|(x)?ab"] {
        assert!(warns(pattern), "{pattern}");
    }
    for pattern in ["ab|a", "cat|dog", "(a|b)+c", "[a|ab]", r"a\|ab", "(a)|b"] {
        assert!(!warns(pattern), "{pattern}");
    }
}

#[test]
fn an_expression_beside_a_command_is_refused_as_such() {
    for beside in ["1", "current_setting('app.a')"] {
        let error = fail(&mut cluster(""), &format!("SELECT set_config('app.a', '1', false), {beside}"));
        assert!(error.message.contains("beside a call"), "{beside}");
    }
}

#[test]
fn a_write_that_would_scan_every_heir_for_every_heir_is_refused() {
    let heirs = chain(110, |n| format!("CREATE TABLE h{n} () INHERITS (t);"));
    let mut cluster = cluster(&format!("CREATE TABLE t (v int); {heirs} INSERT INTO h7 VALUES (1)"));
    let error = fail(&mut cluster, "DELETE FROM t WHERE v > (SELECT max(v) FROM t)");
    assert!(error.message.contains("expands beyond the limit"));
    assert_eq!(rows(&mut cluster, "DELETE FROM t RETURNING v"), ["1"]);
}

#[test]
fn now_stands_still_within_a_transaction_of_postgresqls() {
    for (settings, stands_still) in
        [("", true), ("SET shardlab.profile = polardbx;", false), ("SET shardlab.compatibility = 1;", false)]
    {
        let mut cluster = cluster(&format!("{settings} BEGIN"));
        let mut after_a_while = |sql: &str| {
            std::thread::sleep(std::time::Duration::from_millis(3));
            rows(&mut cluster, sql)
        };
        let first = after_a_while("SELECT now(6)");
        assert_eq!(after_a_while("SELECT now(6)") == first, stands_still, "{settings}");
        if stands_still {
            assert_eq!(after_a_while("SELECT count(*) WHERE statement_timestamp() > now()"), ["1"]);
            assert_ne!(after_a_while("ROLLBACK; SELECT now(6)"), first);
        }
    }
}
