//! Advice against every design of a small schema, each really built and run.

use super::{advice, modelled_ms, number, weighted};
use crate::support::{cluster, run};
use shardlab::Cluster;

const SETUP: &str = "
    SET shardlab.shards = 8;
    CREATE TABLE users (id int, region int) DISTRIBUTED RANDOMLY;
    CREATE TABLE items (id int, seller int) DISTRIBUTED RANDOMLY;
    CREATE TABLE sales (id int, buyer int, item int) DISTRIBUTED RANDOMLY;
    INSERT INTO users SELECT n, random(1, 200) FROM generate_series(1, 1500) n;
    INSERT INTO items SELECT n, random(1, 1500) FROM generate_series(1, 3000) n;
    INSERT INTO sales SELECT n, random(1, 1500), random(1, 3000) FROM generate_series(1, 8000) n;";

const PLACEMENTS: [(&str, &[&str]); 3] = [
    ("users", &["BY (id)", "BY (region)", "REPLICATED"]),
    ("items", &["BY (id)", "BY (seller)", "BY (id, seller)", "REPLICATED"]),
    ("sales", &["BY (id)", "BY (buyer)", "BY (item)", "BY (buyer, item)"]),
];

const STATEMENTS: [&str; 6] = [
    "SELECT region, count(*) FROM sales JOIN users ON users.id = buyer GROUP BY region",
    "SELECT count(DISTINCT seller) FROM sales JOIN items ON items.id = item",
    "SELECT count(*) FROM sales JOIN items ON items.id = item JOIN users ON users.id = seller WHERE region < 50",
    "SELECT * FROM sales WHERE id = 42",
    "SELECT item, count(*) FROM sales GROUP BY item ORDER BY 2 DESC, 1 LIMIT 3",
    "SELECT count(*) FROM items WHERE seller = 7",
];

/// For each design, the modelled time of each statement.
fn times_of_all(base: &Cluster, tables: &[(&str, &[&str])]) -> Vec<[f64; 6]> {
    let Some(((table, placements), others)) = tables.split_first() else {
        return vec![STATEMENTS.map(|sql| run(&mut base.clone(), sql).trace.modelled_ms)];
    };
    let with = |placement| {
        let mut cluster = base.clone();
        run(&mut cluster, &format!("ALTER TABLE {table} SET DISTRIBUTED {placement}"));
        times_of_all(&cluster, others)
    };
    placements.iter().flat_map(with).collect()
}

#[test]
fn advice_is_within_five_percent_of_the_best_of_all_designs() {
    let times = times_of_all(&cluster(SETUP), &PLACEMENTS);
    for weights in [[1, 1, 1, 1, 1, 1], [50, 1, 1, 1, 1, 20], [1, 20, 5, 1, 30, 1], [1, 1, 30, 200, 1, 100]] {
        let total =
            |times: &[f64; 6]| times.iter().zip(weights).map(|(ms, weight)| ms * f64::from(weight)).sum();
        let best = times.iter().map(total).fold(f64::INFINITY, f64::min);
        let workload: Vec<_> = weights.into_iter().zip(STATEMENTS).collect();
        let advised = number(&advice(SETUP, &weighted(&workload))["designs"][0]["modelled_ms"]);
        assert!(advised <= 1.05 * best, "{advised} against {best}, with the weights {weights:?}");
        assert!(modelled_ms(SETUP, &workload) > 1.05 * best, "doing nothing would pass");
    }
}
