//! Comparing designs, advice and extrapolation, through the command line.

mod advise;
mod compare;
mod exhaustive;
mod keys;
mod ownership;
mod report;
mod requests;
mod review;
mod rewrites;
mod samples;
mod side_effects;
mod tenants;
mod textbook;

use crate::faces::{Folder, Output};
use crate::support::{cluster, run};
use serde_json::Value;

/// Customers with their orders. The clauses are those of the two tables.
fn shop(customers: &str, orders: &str) -> String {
    format!(
        "CREATE TABLE customers (id int, city int) {customers};
         CREATE TABLE orders (id int, customer_id int, day int, status int, total int) {orders};
         INSERT INTO customers SELECT n, n % 20 FROM generate_series(1, 6000) n;
         INSERT INTO orders SELECT n, 1 + n * 7 % 6000, n % 365, n % 3, n % 100 FROM generate_series(1, 12000) n;"
    )
}

const BY_ID: &str = "DISTRIBUTED BY (id)";
const BY_CUSTOMER: &str = "DISTRIBUTED BY (customer_id)";
const JOIN: &str =
    "SELECT city, sum(total) FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY city;";

/// Runs `advise` or `scale`.
fn study(command: &str, setup: &str, workload: &str) -> Output {
    Folder::new().with("setup.sql", setup).shardlab(&format!("{command} --workload - setup.sql"), workload)
}

#[track_caller]
fn advice(setup: &str, workload: &str) -> Value {
    advice_with("", setup, workload)
}

#[track_caller]
fn advice_with(options: &str, setup: &str, workload: &str) -> Value {
    study(&format!("advise --format json {options}"), setup, workload).succeeded().json().remove(0)
}

/// Where a design has a table, in words.
#[track_caller]
fn placement<'a>(design: &'a Value, table: &str) -> &'a str {
    let found = design["tables"].as_array().unwrap().iter().find(|own| own["name"] == table);
    found.unwrap()["placement"].as_str().unwrap()
}

fn ddl(design: &Value) -> Vec<&str> {
    design["ddl"].as_array().unwrap().iter().map(|statement| statement.as_str().unwrap()).collect()
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// The modelled time of weighted statements that run one after another.
fn modelled_ms(setup: &str, workload: &[(u32, &str)]) -> f64 {
    let mut cluster = cluster(setup);
    workload.iter().map(|(weight, sql)| f64::from(*weight) * run(&mut cluster, sql).trace.modelled_ms).sum()
}

fn weighted(workload: &[(u32, &str)]) -> String {
    workload
        .iter()
        .map(|(weight, sql)| format!("-- weight: {weight}\n{};\n", sql.trim_end_matches(';')))
        .collect()
}

#[track_caller]
fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance * expected, "{actual} is not near {expected}");
}
