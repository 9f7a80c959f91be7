//! An exported design loads back with the same keys, in the profile of the system that it is for.

use super::{keys, one};
use crate::faces::Folder;
use crate::support::{cluster, run};
use std::path::Path;
use std::process::Command;

const DESIGN: &str = r#"
    CREATE TYPE mood AS ENUM ('calm', 'it''s bad');
    CREATE TABLE "user" (id bigserial PRIMARY KEY, email text UNIQUE, mood mood DEFAULT 'calm', tags text[]) DISTRIBUTED BY (id) SHARDS 8;
    CREATE TABLE shop.orders (user_id bigint REFERENCES "user", "order" int, placed timestamptz DEFAULT now(), paid boolean DEFAULT false,
        total numeric CHECK (total > 0), PRIMARY KEY (user_id, "order"), GLOBAL INDEX by_time (placed)) DISTRIBUTED BY (user_id) SHARDS 8;
    CREATE TABLE 都市 (名前 varchar(20), n int) DISTRIBUTED BY LIST (名前) (('東京'), DEFAULT);
    CREATE TABLE days (d date) DISTRIBUTED BY RANGE (d) SPLIT AT ('2024-01-01');
    CREATE TABLE legacy (id int, d date) dbpartition by hash(id) tbpartition by hash(id) tbpartitions 2;
    CREATE TABLE pairs (a int, b int) DISTRIBUTED BY (a, b);
    CREATE TABLE countries (code char(2) PRIMARY KEY) DISTRIBUTED REPLICATED"#;

fn exported(target: &str) -> String {
    let design = Path::new(env!("CARGO_TARGET_TMPDIR")).join("design.sql");
    std::fs::write(&design, DESIGN).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_shardlab"))
        .args(["export", "--to", target])
        .arg(design)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn each_system_gets_the_same_keys_and_is_told_what_it_cannot_express() {
    for (target, profile, differences, note) in [
        ("citus", "citus", "pairs(a)", "pairs: Citus distributes by one column"),
        ("greenplum", "native", "", "days: Greenplum cannot place rows by ranges"),
        (
            "teradata",
            "teradata",
            "countries(code) user_email_key(email)",
            "countries: Teradata replicates no table",
        ),
        ("polardbx", "polardbx", "", "legacy: other tables need AUTO mode"),
    ] {
        let (sql, original) = (exported(target), keys(&mut cluster(DESIGN)));
        let mut loaded = cluster(&format!("SET shardlab.profile = {profile}; {sql}"));
        let mut changed = keys(&mut loaded);
        changed.retain(|key| !original.contains(key));
        assert_eq!(changed.join(" "), differences, "{sql}");
        assert!(sql.contains(note), "{sql}");
        let join = run(&mut loaded, "SELECT * FROM \"user\" u JOIN shop.orders o ON o.user_id = u.id");
        assert_eq!(join.trace.exchanges.len(), 1, "{target}: only the result is gathered");
    }
}

#[test]
fn show_create_table_gives_a_statement_that_makes_the_same_table() {
    let mut cluster = cluster(DESIGN);
    for table in ["shop.orders", "\"user\"", "都市", "days", "legacy", "countries"] {
        let show = format!("SHOW CREATE TABLE {table}");
        let shown = one(&mut cluster, &show);
        run(&mut cluster, &format!("DROP TABLE {table}; {}", shown.split_once(", ").unwrap().1));
        assert_eq!(one(&mut cluster, &show), shown);
    }
}

fn export_of(target: &str, options: &str, script: &str) -> (String, String) {
    let output = Folder::new()
        .shardlab(&format!("export --to {target} --format json {options} -"), script)
        .json()
        .remove(0);
    (output["sql"].as_str().unwrap().to_owned(), output["notes"].to_string())
}

#[test]
fn what_a_system_has_words_for_is_kept() {
    for (target, profile, table, kept) in [
        ("polardbx", "polardbx", "(a bigint, b bigint) PARTITION BY KEY(a, b) PARTITIONS 4", "KEY(`a`, `b`)"),
        (
            "polardbx",
            "polardbx",
            "(a int, b int) PARTITION BY KEY(a) PARTITIONS 2 SUBPARTITION BY KEY(b) SUBPARTITIONS 2",
            "SUBPARTITION BY KEY(`b`)",
        ),
        ("polardbx", "polardbx", "(a bigint, body longtext) PARTITION BY KEY(a)", "longtext"),
        (
            "teradata",
            "teradata",
            "(s VARCHAR(9) CHARACTER SET LATIN NOT CASESPECIFIC COMPRESS 'x') PRIMARY INDEX (s)",
            "LATIN NOT CASESPECIFIC COMPRESS 'x'",
        ),
        (
            "teradata",
            "teradata",
            "(a INT, d INT) PRIMARY INDEX (a) PARTITION BY RANGE_N(d BETWEEN 1 AND 9 EACH 3)",
            "RANGE_N(d BETWEEN 1 AND 9 EACH 3)",
        ),
        (
            "greenplum",
            "native",
            "(a int) WITH (appendonly=true) DISTRIBUTED BY (a) PARTITION BY RANGE (a) (START (1) END (3) EVERY (1))",
            "WITH (appendonly=true) DISTRIBUTED BY (a) PARTITION BY RANGE",
        ),
        (
            "citus",
            "native",
            "(a int); SET default_table_access_method = columnar; CREATE TABLE u (b int)",
            "b int\n) USING columnar",
        ),
        (
            "citus",
            "native",
            "(a int) DISTRIBUTED BY (a) SHARDS 4; ALTER TABLE t ISOLATE (7)",
            "shard_count => 4);\n\nSELECT isolate_tenant_to_new_shard('t', 7,",
        ),
    ] {
        let (sql, notes) =
            export_of(target, &format!("--profile {profile}"), &format!("CREATE TABLE t {table}"));
        assert!(sql.contains(kept) && notes == "[]", "{sql}");
    }
}

#[test]
fn what_citus_refuses_is_named_and_the_rest_loads() {
    let design = "CREATE TABLE a (k bigint PRIMARY KEY, mail text) DISTRIBUTED BY (k);
        CREATE UNIQUE INDEX by_mail ON a (lower(mail)) WHERE mail <> '';
        CREATE TABLE b (k int) DISTRIBUTED BY (k);
        CREATE TABLE c (k bigint REFERENCES a ON DELETE CASCADE ON UPDATE CASCADE) DISTRIBUTED BY (k);
        CREATE TRIGGER audit AFTER INSERT ON c FOR EACH ROW EXECUTE FUNCTION audit()";
    let (sql, notes) = export_of("citus", "", design);
    for named in [
        "by_mail (lower(mail)) lacks the distribution key",
        "k is integer where a.k is bigint",
        "ON UPDATE CASCADE",
        "trigger audit",
    ] {
        assert!(notes.contains(named), "{named}: {notes}");
    }
    assert!(
        sql.contains("CREATE INDEX by_mail ON a (lower(mail)) WHERE mail <> ''")
            && sql.contains("ON DELETE CASCADE;"),
        "{sql}"
    );
    cluster(&format!("SET shardlab.profile = citus; {sql}"));
}

#[test]
fn a_statement_that_failed_is_passed_on_or_named() {
    let script = "CREATE TABLE t (a int); CREATE VIEW v AS SELECT mine(a) FROM t; CREATE VIEW w AS TABLE v; CREATE INDEX i ON t (b)";
    let (sql, notes) = export_of("citus", "--keep-going", script);
    assert!(
        sql.contains("CREATE VIEW v AS SELECT mine(a) FROM t;\n\nCREATE VIEW w")
            && !sql.contains("CREATE INDEX"),
        "{sql}"
    );
    assert!(
        notes.contains("view v: it did not run here") && notes.contains("index i: it did not run here"),
        "{notes}"
    );
}

#[test]
fn what_failed_does_not_keep_the_export_from_loading() {
    let script =
        "CREATE TYPE mood AS ENUM ('calm'); CREATE TABLE t (m mood); CREATE VIEW v AS SELECT * FROM t;
        ALTER TYPE mood RENAME TO temper; ALTER TABLE t DROP CONSTRAINT never_made; CREATE TABLE bare ();
        ALTER TABLE t ADD later int; SELECT create_distributed_table('t', 'missing')";
    let (sql, notes) = export_of("citus", "--keep-going", script);
    let place = |text: &str| sql.find(text).unwrap_or_else(|| panic!("{text} in {sql}"));
    assert!(place("CREATE TABLE t (") < place("RENAME TO temper;") && place("CREATE TABLE bare ();") > 0);
    assert!(!sql.contains("never_made;"), "{sql}");
    for note in ["never_made: it did not run", "'missing'): it did not run", "view v: its * may now give"] {
        assert!(notes.contains(note), "{note} in {notes}");
    }
}

#[test]
fn views_follow_new_names_and_schemas() {
    let design = Path::new(env!("CARGO_TARGET_TMPDIR")).join("renamed.sql");
    let script = "CREATE TABLE t (id int, n int) DISTRIBUTED BY (id); CREATE SCHEMA attic;
        CREATE VIEW v AS SELECT t.id, n FROM public.t; CREATE VIEW w (total) AS SELECT sum(n) FROM v;
        ALTER VIEW v RENAME COLUMN id TO k; ALTER VIEW w RENAME COLUMN total TO amount; ALTER VIEW v RENAME TO keyed;
        ALTER TABLE t SET SCHEMA attic; ALTER VIEW w SET SCHEMA attic";
    std::fs::write(&design, script).unwrap();
    let mut export = Command::new(env!("CARGO_BIN_EXE_shardlab"));
    let output = export.args(["export", "--to", "citus"]).arg(design).output().unwrap();
    let sql = String::from_utf8(output.stdout).unwrap();
    assert!(sql.contains("CREATE VIEW keyed (k, n) AS SELECT t.id, n FROM attic.t;"), "{sql}");
    assert!(sql.contains("CREATE VIEW attic.w (amount) AS SELECT sum(n) FROM keyed;"), "{sql}");
}

#[test]
fn a_foreign_key_and_an_index_of_one_name_are_dropped_one_at_a_time() {
    let schema = "CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int CONSTRAINT tie REFERENCES a); CREATE INDEX tie ON b (id);";
    for (change, kept) in [
        ("", [true, true]),
        ("DROP INDEX tie", [true, false]),
        ("ALTER TABLE b DROP CONSTRAINT tie", [false, true]),
    ] {
        let (sql, _) = export_of("citus", "", &format!("{schema} {change}"));
        assert_eq!(
            ["CONSTRAINT tie FOREIGN KEY", "INDEX tie ON"].map(|part| sql.contains(part)),
            kept,
            "{sql}"
        );
    }
}

#[test]
fn a_table_whose_policy_has_a_subquery_stays_on_the_coordinator_of_citus() {
    let script = "CREATE TABLE t (a int) DISTRIBUTED BY (a); CREATE POLICY own ON t USING (a IN (SELECT 1))";
    let (sql, notes) = export_of("citus", "", script);
    assert!(!sql.contains("create_distributed_table") && notes.contains("policy has a subquery"), "{sql}");
}

#[test]
fn a_call_that_fails_in_a_transaction_is_named_and_takes_no_definition_with_it() {
    let script = "BEGIN; CREATE TABLE a (id int); CREATE FUNCTION upgrade() RETURNS void LANGUAGE sql AS 'CREATE TABLE c ()';
        SELECT upgrade(); CREATE TABLE b (id int); COMMIT";
    let (sql, notes) = export_of("citus", "--keep-going", script);
    assert!(sql.contains("CREATE TABLE a (") && sql.contains("CREATE TABLE b ("), "{sql}");
    assert!(notes.contains("SELECT upgrade(): it did not run here"), "{notes}");
}

#[test]
fn a_block_that_creates_a_type_comes_before_the_tables_and_one_that_names_a_table_is_left_out() {
    let script = "CREATE TABLE a (id int); DO $$ BEGIN CREATE TYPE mood AS ENUM ('calm'); END $$; CREATE TABLE b (m mood);
        DO $$ BEGIN CREATE INDEX ON a (id); END $$";
    let (sql, notes) = export_of("citus", "--keep-going", script);
    assert!(sql.contains("('calm'); END $$;\n\nCREATE TABLE a") && !sql.contains("(id); END $$;"), "{sql}");
    assert!(notes.contains("CREATE INDEX ON a (id); END $$: it did not run here"), "{notes}");
}

#[test]
fn statements_under_another_delimiter_still_end_at_a_semicolon_unless_they_have_a_body() {
    let script =
        "DELIMITER //\nCREATE TABLE t (a int); REPLACE INTO t VALUES (1);; DROP TRIGGER IF EXISTS up;
        CREATE TRIGGER up BEFORE UPDATE ON t FOR EACH ROW IF NEW.a < 0 THEN SET NEW.a = 0; END IF//";
    let (sql, _) = export_of("polardbx", "--profile polardbx", script);
    assert!(sql.contains("CREATE TABLE `t`") && sql.contains("SET NEW.a = 0; END IF ;;"), "{sql}");
}

#[test]
fn the_index_that_mysql_gives_a_foreign_key_is_written_out_for_postgresql() {
    let script = "CREATE TABLE a (id int PRIMARY KEY) ENGINE=InnoDB;
        CREATE TABLE b (x int, y int, KEY (x, y), FOREIGN KEY (x) REFERENCES a (id), FOREIGN KEY (y) REFERENCES a (id))";
    let (sql, _) = export_of("citus", "--profile polardbx", script);
    assert!(sql.contains("CREATE INDEX ON b (y);") && !sql.contains("ON b (x);"), "{sql}");
}

#[test]
fn a_foreign_key_to_a_reference_table_is_left_out_where_citus_cannot_manage_the_local_tables() {
    let script = "CREATE TABLE r (id int PRIMARY KEY) DISTRIBUTED REPLICATED;
        CREATE TABLE a (id int PRIMARY KEY, r int REFERENCES r); CREATE TABLE b (a int REFERENCES a);";
    let (sql, _) = export_of("citus", "", script);
    assert!(sql.contains("'sequential';\n\nALTER TABLE a ADD CONSTRAINT a_r_fkey"), "{sql}");
    let (sql, notes) = export_of("citus", "", &format!("{script} CREATE TABLE c () INHERITS (b)"));
    assert!(!sql.contains("CONSTRAINT a_r_fkey") && notes.contains("Citus cannot manage b"), "{sql}");
}

#[test]
fn what_a_written_script_implies_is_followed_or_named() {
    let script = "CREATE FUNCTION f(int) RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT $1';
        CREATE DOMAIN d AS int; CREATE TABLE t (id serial, kept serial, x d);
        ALTER FUNCTION f(int) RENAME TO g; CREATE INDEX i ON t (g(id));
        ALTER TABLE t ALTER id DROP DEFAULT; CREATE TABLE c AS SELECT x FROM t";
    let output = Folder::new().with("setup.sql", script).shardlab("export --to citus setup.sql", "");
    let sql = &output.succeeded().stdout;
    assert!(sql.find("RENAME TO g").unwrap() < sql.find("CREATE INDEX i").unwrap(), "{sql}");
    assert!(sql.contains("sequence t_id_seq: no column draws") && !sql.contains("t_kept_seq"), "{sql}");
    assert!(sql.contains("c: it was made by a query") && !sql.contains("t: it was made"), "{sql}");
}
