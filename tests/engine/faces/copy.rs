use super::{Folder, assert_says};
use crate::support::{cluster, fail, rows};
use serde_json::{Value, json};

const TABLE: &str =
    "CREATE TABLE t (id int PRIMARY KEY, name text, price numeric, day date) DISTRIBUTED BY (id);";

/// The COPY's result, and the table's rows after it.
fn load(file: impl AsRef<[u8]>, options: &str) -> (Value, Value) {
    let sql = format!("{TABLE} COPY t FROM 'f.csv' {options}; SELECT * FROM t ORDER BY id");
    let results = Folder::new().with("f.csv", file).shardlab("run --keep-going --format json -", &sql).json();
    (results[1].clone(), results[2]["rows"].clone())
}

#[test]
fn a_file_loads_alike_however_it_was_saved() {
    let clean = "id,name,price,day\n1,\"a,b\",1234.5,2024-02-01\n2,,,\n";
    let usual = "(FORMAT csv, HEADER)";
    let forms = [
        (clean.to_owned(), usual),
        (clean.to_owned(), "WITH CSV HEADER"),
        (format!("\u{feff}{}", clean.replace('\n', "\r\n")), usual),
        (clean.replace('\n', "\r"), usual),
        ("id;name;price;day\n1.0;a,b;1234.5;2024-02-01\n2.0;;;".into(), usual),
        ("id| name| price| day\n1| a,b| 1234.5| 2024-02-01\n2| | | ".into(), usual),
        (format!("\n{}\n,,,\n\n", clean.replace('\n', ",\n")), usual),
        (format!("Prices\n\n{clean}"), "(FORMAT csv, HEADER, SKIP 2)"),
        ("Day,ID,Name,Price\n2024-02-01, 1, \"a,b\", 1234.5\n\"\",2,,\"\"".into(), usual),
        (
            "sep=;\nid;name;price;day\n1;a,b;1.234,5;01.02.2024\n2;;;".into(),
            "(FORMAT csv, HEADER, DECIMAL ',', DATEORDER 'DMY')",
        ),
        (
            "1|'a,b'|1,234.5|2/1/2024\n2|NA|NA|NA".into(),
            "(FORMAT csv, DELIMITER '|', QUOTE '''', NULL 'NA', DECIMAL '.', DATEORDER MDY)",
        ),
        ("1\ta\\054b\t1234.5\t2024-02-01\n2\t\\N\t\\N\t\\N\n\\.\n".into(), ""),
    ];
    for (file, options) in forms {
        let (result, rows) = load(&file, options);
        assert_eq!(
            rows,
            json!([[1, "a,b", "1234.5", "2024-02-01"], [2, null, null, null]]),
            "{file}: {}",
            result["error"]
        );
    }
}

#[test]
fn quotes_keep_line_breaks_and_tell_empty_text_from_null() {
    let (_, rows) = load("1,\"\",,\n2,\"a\"\"\r\nb\",,\n3,5\" nail,,", "CSV");
    let names: Vec<&Value> = rows.as_array().unwrap().iter().map(|row| &row[1]).collect();
    assert_eq!(names, ["", "a\"\nb", "5\" nail"]);
}

#[test]
fn an_error_names_line_and_cause_and_loads_nothing() {
    let good: String = (10..5010).map(|id| format!("{id},a,1,2024-01-01\n")).collect();
    let cases = [
        (format!("{good}x,a,1,"), "line 5001 of \"f.csv\", column id: invalid input syntax for type integer"),
        ("1,\"a\nb\",1,\n2,a".into(), "line 3 of \"f.csv\": missing data for column \"price\""),
        ("1,a,1,,9".into(), "extra data after last expected column"),
        ("1,a,1,\n2,\"a,1,\n3,a,1,".into(), "line 2 of \"f.csv\": unterminated CSV quoted field"),
        (",a,1,".into(), "violates not-null constraint"),
        ("1,a,1,\n1,b,1,".into(), "duplicate key"),
        ("id,name,price,day\n1,a,1,".into(), "Add the option HEADER"),
        ("1;a;1;\n2;b;2;".into(), "DELIMITER ';'"),
        ("1,a,\"1,5\",".into(), "DECIMAL ','"),
        ("1,a,1,01/02/2024".into(), "DATEORDER"),
    ];
    for (file, cause) in cases {
        let (result, rows) = load(file, "CSV");
        let error = &result["error"];
        assert_says(&format!("{} {}", error["message"].as_str().unwrap(), error["hint"]), cause);
        assert_eq!(rows, json!([]));
    }
}

#[test]
fn the_encoding_option_decodes_the_file() {
    assert_eq!(load(b"1,\x93\x8c\x8b\x9e,,", "(FORMAT csv, ENCODING 'SJIS')").1[0][1], "東京");
}

#[test]
fn a_file_is_found_beside_its_script() {
    let script = format!("{TABLE}\n\\copy t (name, id) from t.csv with csv\nSELECT id, name FROM t");
    let folder = Folder::new().with("shop/load.sql", script).with("shop/t.csv", "a,1");
    assert_eq!(folder.shardlab("run --format csv shop/load.sql", "").succeeded().stdout, "id,name\n1,a\n");
}

#[test]
fn rows_may_follow_the_statement() {
    let mut cluster =
        cluster(&format!("{TABLE}\nCOPY t (id, name) FROM stdin;\n1\tit's; \\tfine\n2\t\n\\.\n"));
    assert_eq!(rows(&mut cluster, "SELECT id, name FROM t ORDER BY id"), ["1, it's; \tfine", "2, "]);
}

#[test]
fn a_program_is_refused_with_the_insert_to_use() {
    let error = fail(&mut cluster(TABLE), "COPY t FROM PROGRAM 'psql -c \"copy other to STDOUT\"'");
    assert_says(&error.hint.unwrap(), "INSERT INTO t SELECT * FROM other");
}

#[test]
fn a_blank_line_is_a_null_in_a_file_of_one_column_but_never_its_header() {
    let sql = "CREATE TABLE t (a text); COPY t FROM 'f' CSV HEADER; SELECT count(*), count(a) FROM t";
    let output = Folder::new().with("f", "\nname\nx\n\ny\n").shardlab("run --format json -", sql);
    assert_eq!(output.json()[2]["rows"], json!([[3, 2]]));
}
