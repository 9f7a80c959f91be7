use super::{Folder, assert_says, shardlab};
use serde_json::json;
use std::io::Read;

const ORDERS: &str = "
    CREATE TABLE orders (id int, customer int) DISTRIBUTED BY (id);
    INSERT INTO orders SELECT i, 7 FROM generate_series(1, 1000) AS i;";

#[test]
fn json_has_one_result_for_each_statement_that_is_not_empty() {
    let sql = "SELECT 9007199254740993 AS n, 1.50 AS d, DATE '2024-02-29' AS day, NULL;; -- the end\n;";
    let results = shardlab("run --format json -", sql).succeeded().json();
    assert_eq!(results.len(), 1);
    assert_eq!(results[0]["rows"], json!([[9_007_199_254_740_993_i64, "1.50", "2024-02-29", null]]));
    assert_eq!(results[0]["columns"][0], json!({"name": "n", "type": "bigint"}));
    assert_eq!([&results[0]["error"], &results[0]["affected"]], [&json!(null); 2]);
}

#[test]
fn a_failure_ends_the_run_unless_it_is_to_keep_going() {
    let sql = "SELECT 1;\nSELEC 2;\nSELECT 3;";
    for (arguments, results) in [("", 2), ("--keep-going", 3)] {
        let output = shardlab(&format!("run --format json {arguments} -"), sql);
        assert_eq!((output.code, output.json().len()), (1, results));
        assert_eq!(output.json()[1]["error"]["line"], 2);
    }
}

#[test]
fn a_wrong_call_exits_with_2_and_runs_nothing() {
    for call in
        ["run", "run - missing.sql", "run --nodes 0 -", "run --profile oracle -", "run --max-skew 101 -"]
    {
        let output = shardlab(call, "SELECT 1");
        assert_eq!((output.code, output.stdout.as_str()), (2, ""), "{call}");
    }
}

#[test]
fn an_error_points_at_its_place_even_after_wide_characters() {
    let stderr = shardlab("run -", "SELECT 1;\r\nSELECT '東京', nothing;").stderr;
    assert_says(&stderr, "  --> stdin:2:14\n   | SELECT '東京', nothing;\n   |                ^\n");
}

#[test]
fn scripts_share_a_cluster_and_may_be_saved_as_windows_saves_them() {
    let utf16: Vec<u8> =
        "\u{feff}SELECT count(*) FROM orders".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder =
        Folder::new().with("a.sql", format!("\u{feff}{}", ORDERS.replace('\n', "\r\n"))).with("b.sql", utf16);
    assert_eq!(folder.shardlab("run --format csv a.sql b.sql", "").succeeded().stdout, "count\n1000\n");
}

#[test]
fn text_in_another_encoding_is_refused_until_that_is_named() {
    let folder = Folder::new().with("a.sql", b"\nSELECT 'caf\xe9' AS a");
    assert_says(&folder.shardlab("run a.sql", "").stderr, "line 2 of \"a.sql\" is not UTF-8");
    assert_eq!(folder.shardlab("run --encoding latin1 --format csv a.sql", "").stdout, "a\ncafé\n");
}

#[test]
fn csv_never_holds_a_formula_and_tells_null_from_empty() {
    let sql = r#"SELECT '=1+1' AS "@a", -1.5 AS b, '' AS c, NULL AS d, '-x,"y"' AS e"#;
    assert_eq!(
        shardlab("run --format csv -", sql).stdout,
        "'@a,b,c,d,e\n'=1+1,-1.5,\"\",,\"'-x,\"\"y\"\"\"\n"
    );
}

#[test]
fn data_cannot_send_commands_to_the_terminal() {
    assert_says(&shardlab("run -", "SELECT chr(27) || '[2J'").succeeded().stdout, "\\u{1b}[2J");
}

#[test]
fn a_reader_that_stops_early_is_no_error() {
    let folder = Folder::new().with("a.sql", "SELECT * FROM generate_series(1, 100000)");
    let mut child = folder.command("run --format csv a.sql").spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 4]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_movement_budget_counts_gathered_rows_and_names_the_statement() {
    let within = shardlab("run --max-rows-moved 999 -", &format!("{ORDERS} SELECT count(*) FROM orders"));
    within.succeeded();
    let over = shardlab("run --max-rows-moved 999 -", &format!("{ORDERS} SELECT id FROM orders"));
    assert_eq!(over.code, 1);
    assert_says(
        &over.stderr,
        "1,000 rows crossed the network, over --max-rows-moved 999: SELECT id FROM orders",
    );
}

#[test]
fn a_skew_budget_names_the_table() {
    shardlab("run --max-skew 30 -", ORDERS).succeeded();
    let over = shardlab("run --max-skew 30 -", &ORDERS.replace("BY (id)", "BY (customer)"));
    assert_eq!(over.code, 1);
    assert_says(&over.stderr, "table orders has a skew factor of 75.0");
}

#[test]
fn the_shell_joins_lines_and_goes_on_after_an_error() {
    let output =
        shardlab("--format csv", "SELECT 'a;\nb'\n  AS text;\nSELEC;\nSELECT 2 AS n;\n\\q\nSELECT 3;");
    assert_eq!((output.code, output.stdout.as_str()), (1, "text\n\"a;\nb\"\nn\n2\n"));
}

#[test]
fn the_shell_says_what_moved_and_tries_another_key() {
    let input = format!("{ORDERS}\nSELECT id FROM orders WHERE id = 1;\n\\skew orders customer\n\\d");
    let stdout = shardlab("", &input).succeeded().stdout;
    assert_says(&stdout, "1 shard touched, 0 rows moved, 1 gathered");
    assert_says(&stdout, "Skew factor 75.0.");
    assert_says(&stdout, "customer has only 1 distinct value for 32 shards");
}

#[test]
fn an_export_prints_only_ddl_which_loads_back_with_the_same_key() {
    let ddl = shardlab("export --to citus -", ORDERS).succeeded().stdout;
    assert_says(&ddl, "create_distributed_table('orders', 'id'");
    shardlab("run --profile citus -", &ddl).succeeded();
    assert_eq!(shardlab("export --to oracle -", ORDERS).code, 2);
}
