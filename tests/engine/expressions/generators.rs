use crate::support::{cluster, rows};

/// A number computed over 20,000 rows, in which `x` is `generator`.
fn measure(generator: &str, aggregate: &str) -> f64 {
    let sql = format!("SELECT {aggregate} FROM (SELECT {generator} AS x FROM generate_series(1, 20000) i) s");
    rows(&mut cluster(""), &sql)[0].parse().unwrap()
}

#[track_caller]
fn assert_share(generator: &str, condition: &str, expected: f64) {
    let share = measure(generator, &format!("avg(({condition})::int)"));
    assert!((share - expected).abs() < 0.012, "{condition} for {share} of {generator}, not {expected}");
}

#[test]
fn generated_values_follow_their_distributions() {
    assert_share("random()", "x < 0.25", 0.25);
    assert_share("random(1, 4)", "x = 4", 0.25);
    assert_share("random_normal(10, 2)", "x BETWEEN 8 AND 12", 0.683);
    assert_share("random_hot(0.3, 0, i)", "x = 0", 0.3);
    assert_share("random_null(0.1, i)", "x IS NULL", 0.1);
    assert_share("random_choice('a', 'b', 'b')", "x = 'b'", 0.667);
    assert_share("random() - random()", "x < 0", 0.5);
}

#[test]
fn zipf_ranks_come_in_proportion_to_their_weights() {
    for exponent in [0.0, 0.8, 1.0, 2.5] {
        let weight = |rank: i32| f64::from(rank).powf(-exponent);
        let total: f64 = (1..=10).map(weight).sum();
        for rank in [1, 2, 10] {
            assert_share(
                &format!("random_zipf(10, {exponent})"),
                &format!("x = {rank}"),
                weight(rank) / total,
            );
        }
    }
}

#[test]
fn permute_gives_each_number_once() {
    assert_eq!(
        measure("permute(i, 20000)", "count(DISTINCT x) FILTER (WHERE x BETWEEN 1 AND 20000)"),
        20000.0
    );
}

#[test]
fn generated_rows_depend_on_the_seed_and_not_on_the_layout() {
    let generate = |seed: u32, nodes: u32, placement: &str| {
        let mut cluster = cluster(&format!(
            "SET shardlab.seed = {seed}; SET shardlab.nodes = {nodes};
             CREATE TABLE t (id int, k bigint, name text) {placement};
             INSERT INTO t SELECT i, random_zipf(50, 1.1), random_name() FROM generate_series(1, 100) i"
        ));
        rows(&mut cluster, "SELECT *, random() FROM t ORDER BY id")
    };
    let reference = generate(1, 1, "");
    assert_eq!(generate(1, 3, "DISTRIBUTED BY (k)"), reference);
    assert_eq!(generate(1, 5, "DISTRIBUTED REPLICATED"), reference);
    assert_ne!(generate(2, 1, ""), reference);
}
