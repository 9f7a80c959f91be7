//! Input that would take far more memory or time than its size suggests.

use crate::support::{cluster, fail, rows};

const DOCUMENTS: &str = "SET shardlab.memory_limit = '40MB';
    CREATE TABLE doc (id int, body text) DISTRIBUTED BY (id);
    CREATE TABLE hit (n int, doc int) DISTRIBUTED BY (n);
    INSERT INTO doc VALUES (1, repeat('x', 1100000)), (2, repeat('y', 600000)), (3, NULL), (4, 'short'), (5, '');
    INSERT INTO hit SELECT i, 1 + i % 5 FROM generate_series(1, 5000) i";

#[test]
fn a_long_text_that_a_join_repeats_is_not_copied() {
    let mut cluster = cluster(DOCUMENTS);
    let joined = "FROM hit JOIN doc ON doc.id = hit.doc";
    assert_eq!(
        rows(
            &mut cluster,
            &format!("SELECT n, length(body), left(upper(body), 2) {joined} ORDER BY n LIMIT 5")
        ),
        ["1, 600000, YY", "2, NULL, NULL", "3, 5, SH", "4, 0, ", "5, 1100000, XX"]
    );
    assert_eq!(
        rows(&mut cluster, &format!("SELECT count(*) {joined} WHERE n < 0 OR body LIKE '%y'")),
        ["1000"]
    );
    let cased = "sum(length(CASE WHEN n % 2 = 0 THEN body ELSE 'a' END))";
    assert_eq!(rows(&mut cluster, &format!("SELECT {cased} {joined}")), ["850005000"]);
}

#[test]
fn repeats_count_in_full_where_they_are_returned_or_stored() {
    let mut cluster = cluster(DOCUMENTS);
    let repeated = "SELECT n, body FROM hit, doc WHERE doc.id = 1";
    assert_eq!(fail(&mut cluster, repeated).code(), "53200");
    assert_eq!(fail(&mut cluster, &format!("INSERT INTO doc {repeated}")).code(), "53200");
    assert_eq!(rows(&mut cluster, "SELECT count(*) FROM doc"), ["5"]);
    for joined in ["string_agg('a', body)", "array_agg(body ORDER BY n)", "jsonb_object_agg(n, body)"] {
        assert_eq!(
            fail(&mut cluster, &format!("SELECT {joined} IS NULL FROM ({repeated}) r")).code(),
            "53200"
        );
    }
}

#[test]
fn a_long_array_is_opened_once() {
    let mut cluster = cluster("SET shardlab.memory_limit = '40MB'");
    let array = "(SELECT array_agg(2 * i) a FROM generate_series(1, 30000) i) s";
    assert_eq!(
        rows(&mut cluster, &format!("SELECT count(x), sum(x) FROM {array}, unnest(a) x")),
        ["30000, 900030000"]
    );
    let counts = "count(*) FILTER (WHERE n = ANY (a)), count(*) FILTER (WHERE n < ALL (a)),
        count(*) FILTER (WHERE n <> ANY (a)), count(*) FILTER (WHERE a @> ARRAY[n]),
        count(*) FILTER (WHERE (n = ANY (a || NULL::int)) IS NULL), max(array_position(a, n))";
    assert_eq!(
        rows(&mut cluster, &format!("SELECT {counts} FROM {array}, generate_series(1, 9000) n")),
        ["4500, 1, 9000, 4500, 4500, 4500"]
    );
}

#[test]
fn a_long_array_finds_its_own_rows_in_a_lateral_union() {
    let arrays = "(SELECT k, array_agg(i) a FROM generate_series(1, 2) k, generate_series(1, 3000 * k) i GROUP BY k) s";
    let sql = format!(
        "SELECT k, count(*) FROM {arrays}, LATERAL (SELECT unnest(a) UNION ALL SELECT 0) u GROUP BY k ORDER BY k"
    );
    assert_eq!(rows(&mut cluster(""), &sql), ["1, 3001", "2, 6001"]);
}

#[test]
fn wide_numbers_that_differ_only_in_their_last_digits_are_distinct_keys() {
    let sql = "SELECT count(DISTINCT x) FROM generate_series(1, 3000) i, LATERAL (VALUES (1e25 + i), (1e25 + i + 0.00)) v (x)";
    assert_eq!(rows(&mut cluster(""), sql), ["3000"]);
}

#[test]
fn a_list_of_values_too_long_to_read_is_refused_before_it_is_read() {
    let mut cluster = cluster("SET shardlab.memory_limit = '20MB'; CREATE TABLE t (a text)");
    let error = fail(&mut cluster, &format!("INSERT INTO t VALUES {}(1)", "(1),".repeat(50_000)));
    assert_eq!((error.code(), error.hint.clone().unwrap().contains("COPY")), ("53200", true));
    // As many signs within one string are no tokens.
    assert_eq!(rows(&mut cluster, &format!("SELECT length('{}')", "(1),".repeat(50_000))), ["200000"]);
}

#[test]
fn rows_that_savepoints_keep_count_until_the_transaction_ends() {
    let mut cluster = cluster(
        "SET shardlab.memory_limit = '20MB'; CREATE TABLE t (id int, s text) DISTRIBUTED BY (id);
         INSERT INTO t SELECT i, repeat('x', 400) FROM generate_series(1, 5000) i; BEGIN",
    );
    let rewrite = "UPDATE t SET s = s || '';";
    assert_eq!(rows(&mut cluster, &(rewrite.repeat(20) + "SELECT count(*) FROM t")), ["5000"]);
    assert_eq!(fail(&mut cluster, &format!("SAVEPOINT s; {rewrite}").repeat(40)).code(), "53200");
    assert_eq!(rows(&mut cluster, &format!("ROLLBACK; {rewrite} SELECT count(*) FROM t")), ["5000"]);
}

#[test]
fn a_long_literal_is_not_copied_without_bound() {
    let mut cluster = cluster("SET shardlab.memory_limit = '40MB'");
    let long = format!("SELECT '{}' AS s", "x".repeat(400_000));
    let uses = |relation: &str| vec![format!("SELECT length(s) FROM {relation}"); 400].join(" UNION ");
    assert_eq!(fail(&mut cluster, &format!("WITH c AS ({long}) {}", uses("c"))).code(), "54001");
    let lengths = vec!["length(s)"; 400].join(" + ");
    assert_eq!(rows(&mut cluster, &format!("SELECT {lengths} FROM ({long}) c")), ["160000000"]);
    assert_eq!(fail(&mut cluster, &format!("CREATE VIEW v AS {long}; {}", uses("v"))).code(), "54001");
}

#[test]
fn values_that_grow_when_they_are_read_or_shown_are_refused_first() {
    let mut cluster = cluster("SET shardlab.memory_limit = '40MB'");
    assert_eq!(
        fail(&mut cluster, "SELECT n::text::char(9000000) FROM generate_series(1, 999) n").code(),
        "53200"
    );
    for ty in ["'[' || list || '1]')::jsonb", "'{' || list || '1}')::numeric[]"] {
        assert_eq!(
            fail(&mut cluster, &format!("SELECT ({ty} FROM repeat('1e999,', 600000) list")).code(),
            "54000"
        );
    }
}

#[test]
fn keys_that_wait_for_the_commit_count_until_then() {
    let mut cluster = cluster(
        "SET shardlab.memory_limit = '5MB';
         CREATE TABLE t (s text UNIQUE DEFERRABLE INITIALLY DEFERRED); BEGIN",
    );
    let round = "INSERT INTO t SELECT repeat('x', 400) || n FROM generate_series(1, 1000) n; DELETE FROM t;";
    assert_eq!(fail(&mut cluster, &round.repeat(20)).code(), "53200");
    assert_eq!(rows(&mut cluster, &format!("ROLLBACK; {} SELECT count(*) FROM t", round.repeat(20))), ["0"]);
}

#[test]
fn a_long_text_counts_each_time_that_a_value_or_a_cascade_would_copy_it() {
    let mut cluster = cluster(
        "SET shardlab.memory_limit = '20MB'; SET shardlab.foreign_keys = on;
         CREATE TABLE p (s text PRIMARY KEY); CREATE TABLE c (s text REFERENCES p ON UPDATE CASCADE);
         INSERT INTO p VALUES ('a'); INSERT INTO c SELECT 'a' FROM generate_series(1, 20000)",
    );
    assert_eq!(fail(&mut cluster, "UPDATE p SET s = repeat('x', 1000000)").code(), "53200");
    let copies = vec!["s"; 900].join(", ");
    for value in [format!("ARRAY[{copies}]"), format!("jsonb_build_array({copies})")] {
        let query = format!("SELECT {value} IS NULL FROM (SELECT repeat('x', 5000000) AS s OFFSET 0) long");
        assert_eq!(fail(&mut cluster, &query).code(), "53200");
    }
}

#[test]
fn the_rows_of_one_frame_share_its_aggregate() {
    let mut cluster = cluster("SET shardlab.memory_limit = '20MB'");
    let whole = "SELECT array_agg(n) OVER () AS a FROM generate_series(1, 20000) n";
    assert_eq!(rows(&mut cluster, &format!("SELECT min(cardinality(a)) FROM ({whole}) w")), ["20000"]);
}
