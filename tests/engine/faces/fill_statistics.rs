//! `fill --stats`.

use super::{Folder, assert_says};
use crate::support::{cluster, rows};
use serde_json::Value;
use shardlab::Cluster;

const SCHEMA: &str = "CREATE TABLE shops (id bigserial PRIMARY KEY); CREATE TABLE unused (id int);
    CREATE TABLE orders (id bigint PRIMARY KEY, shop_id bigint NOT NULL, status text, total int, day date, note text)";

const SIZES: &str = "relname,reltuples\nshops,50\norders,1200\nunused,0\n";

const COLUMNS: &str = r#"schemaname,tablename,attname,null_frac,n_distinct,most_common_vals,most_common_freqs,histogram_bounds
public,orders,shop_id,0,40,"{9001,7}","{0.5,0.2}",
public,orders,status,0.25,2,"{paid,""it's, new""}","{0.6,0.15}",
public,orders,total,0,100,,,"{10,20,5000}"
public,orders,day,0,-0.5,,,"{2019-01-01,2022-12-31}"
public,orders,note,1,0,,,
"#;

fn fill(files: &[&str], arguments: &str) -> super::Output {
    let name = |at: usize| format!("{at}.csv");
    let folder =
        files.iter().enumerate().fold(Folder::new(), |folder, (at, text)| folder.with(&name(at), text));
    let stats: String = (0..files.len()).map(|at| format!("--stats {} ", name(at))).collect();
    folder.shardlab(&format!("fill {stats}{arguments} -"), SCHEMA)
}

fn filled(files: &[&str]) -> Cluster {
    cluster(&format!("{SCHEMA};\n{}", fill(files, "").succeeded().stdout))
}

fn plan(files: &[&str]) -> Value {
    fill(files, "--format json").succeeded().json().remove(0)
}

#[test]
fn rows_have_the_shape_that_the_statistics_give() {
    let mut cluster = filled(&[SIZES, COLUMNS]);
    let mut select = |list: &str| rows(&mut cluster, &format!("SELECT {list} FROM orders")).remove(0);
    let share = |filter: &str| format!("round(avg(({filter} IS TRUE)::int), 1)");
    assert_eq!(select("count(*), count(DISTINCT shop_id), count(note)"), "1200, 40, 0");
    assert_eq!(select("sum((shop_id = 9001)::int), sum((shop_id = 7)::int)"), "600, 240");
    assert_eq!(
        select(&format!("{}, count(DISTINCT status), min(status)", share("(status = 'paid')"))),
        "0.6, 2, it's, new"
    );
    assert_eq!(select(&format!("min(total), max(total), {}", share("(total <= 20)"))), "10, 5000, 0.5");
    assert_eq!(select("min(day), max(day), count(DISTINCT day)"), "2019-01-01, 2022-12-31, 600");
    assert_eq!(rows(&mut cluster, "SELECT count(*) FROM orders JOIN shops ON shops.id = shop_id"), ["1200"]);
    assert_eq!(rows(&mut cluster, "INSERT INTO shops DEFAULT VALUES RETURNING id"), ["9002"]);
    assert_eq!(rows(&mut cluster, "SELECT count(*) FROM unused"), ["0"]);
}

#[test]
fn masked_values_keep_their_frequencies() {
    let masked = "tablename,attname,n_distinct,most_common_freqs\norders,shop_id,40,\"{0.5,0.2}\"\norders,status,3,{0.9}\n";
    let mut cluster = filled(&[SIZES, masked]);
    for (column, share) in [("shop_id", "0.5"), ("status", "0.9")] {
        let top = format!(
            "SELECT round(count(*) / 1200.0, 1) FROM orders GROUP BY {column} ORDER BY 1 DESC LIMIT 1"
        );
        assert_eq!(rows(&mut cluster, &top), [share]);
    }
}

#[test]
fn the_last_part_of_a_key_has_about_as_many_values_as_in_production() {
    let schema = "CREATE TABLE posts (id int PRIMARY KEY);
        CREATE TABLE pg_labels (post_id int, tag int, PRIMARY KEY (post_id, tag));";
    let statistics =
        "relname,reltuples\nposts,500\npg_labels,1500\ntablename,attname,n_distinct\npg_labels,tag,140\n";
    let sql =
        Folder::new().with("s.csv", statistics).shardlab("fill --stats s.csv -", schema).succeeded().stdout;
    let made = "SELECT count(*), count(DISTINCT tag) BETWEEN 100 AND 180 FROM pg_labels";
    assert_eq!(rows(&mut cluster(&format!("{schema}{sql}")), made), ["1500, true"]);
}

#[test]
fn a_large_table_becomes_a_sample_of_its_real_size() {
    let sizes = "relname,reltuples\nshops,50\norders,4e+08\n";
    let orders = &plan(&[sizes])["tables"][1];
    assert_eq!((&orders["name"], &orders["real_rows"]), (&"orders".into(), &400_000_000.into()));
    assert!((100_000..250_000).contains(&orders["rows"].as_u64().unwrap()));
    let output = fill(&[sizes], "--rows orders=100").succeeded();
    assert_says(&output.stdout, "ALTER TABLE orders SET SAMPLE OF 400000000");
    assert_says(&output.stderr, "no size for unused");
}

#[test]
fn every_form_of_the_same_statistics_gives_the_same_plan() {
    let plain = "relname,reltuples\norders,1200\ntablename,attname,null_frac,n_distinct,most_common_vals,most_common_freqs
orders,status,0.25,2,\"{a,b}\",\"{0.5,0.25}\"\n";
    let spreadsheet = "\u{feff}Sizes, as of Monday\r\n\r\nRelname;Reltuples;;;;\r\norders;1.200;;;;\r
tablename;attname;null_frac;n_distinct;most_common_vals;most_common_freqs\r\norders;status;0,25;2;{a,b};{0.5,0.25}\r\n";
    let mysql = "TABLE_NAME\tTABLE_ROWS\norders\t1200
tablename\tattname\tnull_frac\tn_distinct\tmost_common_vals\tmost_common_freqs\thistogram_bounds
orders\tstatus\t0.2500\t2.0000\t{\"a\",\"b\"}\t{0.5,0.25}\tNULL\ndigest_text\tcount_star\nSELECT ?\t5\n";
    let dump = "SELECT * FROM pg_catalog.pg_restore_relation_stats('version', '180000'::integer,
            'schemaname', 'public', 'relname', 'orders', 'reltuples', '1200'::real);
        SELECT * FROM pg_catalog.pg_restore_attribute_stats('schemaname', 'public', 'relname', 'orders', 'attname', 'status',
            'null_frac', '0.25'::real, 'n_distinct', '2'::real, 'most_common_vals', '{a,b}'::text,
            'most_common_freqs', '{0.5,0.25}'::real[]);";
    assert_eq!(plan(&[plain])["tables"][1]["statistics"][0]["common_values"][1], "b");
    for other in [spreadsheet, mysql, dump] {
        assert_eq!(plan(&[other]), plan(&[plain]), "{other}");
    }
}

#[test]
fn a_file_that_cannot_be_used_says_why() {
    for (text, message) in [
        ("query,calls\nSELECT 1,5\n", "0.csv: it has no header of statistics"),
        ("relname,reltuples\nshops,50\norders,many\n", "0.csv: line 3: \"many\" is no value for reltuples"),
        ("relname,reltuples\norders,1,200\n", "line 2: it has 3 fields, and the header 2"),
        ("relname,reltuples\nplanets,8\n", "none of its tables is in the schema"),
        ("PGDMP\u{1}", "pg_restore"),
    ] {
        let output = fill(&[text], "");
        assert_eq!(output.code, 2);
        assert_says(&output.stderr, message);
    }
}

#[test]
fn what_cannot_be_used_of_a_file_is_named() {
    let output =
        fill(&["relname,reltuples\n", "relname,reltuples\nshops,5\n,5\nplanets,8\n"], "").succeeded();
    for note in
        ["0.csv has a header and no statistics", "Line 3 of the statistics names no table", "lacks planets"]
    {
        assert_says(&output.stderr, note);
    }
}

#[test]
fn the_report_sets_what_was_asked_for_beside_what_was_made() {
    let report = fill(&[SIZES, COLUMNS], "--report").succeeded().stdout;
    let line = report.lines().find(|line| line.contains("orders.shop_id")).unwrap();
    assert_says(line, "40 → 40");
    assert_says(line, "50.0% → 50.0%");
}

#[test]
fn the_index_of_an_exclusion_constraint_is_no_stranger() {
    let schema = "CREATE TABLE slots (room int, CONSTRAINT apart EXCLUDE USING btree (room WITH =))";
    let folder = Folder::new().with("sizes.csv", "relname,reltuples\nslots,5\napart,5\nother,5\n");
    assert_says(&folder.shardlab("fill --stats sizes.csv -", schema).stderr, "The schema lacks other, whose");
}
