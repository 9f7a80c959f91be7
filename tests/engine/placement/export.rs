//! An exported design loads back with the same keys, in the profile of the system that it is for.

use super::{keys, one};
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
