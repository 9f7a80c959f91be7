//! Any layout gives the rows that one node does.

use crate::support::{cluster, lines, run, seeded, sorted_rows};
use proptest::prelude::*;
use proptest::sample::select;
use shardlab::trace::{ExchangeKind, Trace};

const PLACEMENTS: &[&str] = &[
    "",
    "DISTRIBUTED BY (x)",
    "DISTRIBUTED BY (x)",
    "DISTRIBUTED BY (y)",
    "DISTRIBUTED BY (x) SHARDS 1",
    "DISTRIBUTED BY (x) SHARDS 3",
    "DISTRIBUTED BY (x, y)",
    "DISTRIBUTED BY (y, x)",
    "DISTRIBUTED BY MODULO (x)",
    "DISTRIBUTED BY RING (x)",
    "DISTRIBUTED BY RANGE (x) SPLIT AT (2, 5)",
    "DISTRIBUTED BY LIST (y) ((0, 1), (4), DEFAULT)",
    "DISTRIBUTED REPLICATED",
    "DISTRIBUTED RANDOMLY",
    "PRIMARY INDEX (x, y)",
    "PRIMARY INDEX (y, x)",
];
const JOINS: &[&str] = &["JOIN", "JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"];
const CONDITIONS: &[&str] = &[
    "L.x = R.x",
    "L.x = R.x",
    "L.x = R.y",
    "L.y = R.x",
    "L.x = R.x AND L.y = R.y",
    "L.x = R.y AND L.y = R.x",
    "L.x = R.x AND L.y < R.y",
    "L.x = R.x AND R.y = 1",
    "L.x + 1 = R.x",
    "L.x IS NOT DISTINCT FROM R.x",
    "L.x < R.y",
];
const FILTERS: &[&str] = &[
    "true",
    "true",
    "a.x = 1",
    "b.x IN (0, 3)",
    "a.x = 0 AND b.x = 0 AND c.x = 0",
    "c.x IS NULL",
    "a.x IN (SELECT x FROM c)",
    "NOT EXISTS (SELECT 1 FROM a i WHERE i.x = b.y)",
];
const SHAPES: &[&str] = &[
    "SELECT * FROM J",
    "SELECT b.x, count(*), sum(a.y) FROM J GROUP BY b.x",
    "SELECT a.x, c.y, min(b.y) FROM J GROUP BY a.x, c.y",
    "SELECT count(*), count(DISTINCT c.x), count(DISTINCT a.y), max(b.x) FROM J",
    "SELECT DISTINCT c.x FROM J",
    "SELECT a.x, b.y FROM J ORDER BY 1 DESC, 2 LIMIT 5 OFFSET 2",
    "SELECT b.x, count(*) OVER (PARTITION BY b.x), rank() OVER (PARTITION BY a.x ORDER BY c.y) FROM J",
    "SELECT x, count(*) FROM (SELECT c.x FROM J UNION ALL SELECT x FROM b) u GROUP BY x",
];

/// Rows with NULLs and duplicates, and at times enough of one key for it to count as hot.
fn rows() -> impl Strategy<Value = String> {
    let value = || prop_oneof![1 => Just("NULL".to_owned()), 7 => (0..7).prop_map(|n: i32| n.to_string())];
    let row = move || (value(), value()).prop_map(|(x, y)| format!("({x}, {y})"));
    (prop::collection::vec(row(), 0..12), row(), prop_oneof![4 => Just(0), 1 => Just(55)]).prop_map(
        |(rows, hot, copies)| rows.into_iter().chain(vec![hot; copies]).collect::<Vec<_>>().join(", "),
    )
}

fn query() -> impl Strategy<Value = String> {
    let join = || (select(JOINS), select(CONDITIONS));
    (select(SHAPES), join(), join(), select(&["a.", "b."][..]), select(FILTERS)).prop_map(
        |(shape, first, second, other, filter)| {
            let on = |condition: &str, left, right| condition.replace("L.", left).replace("R.", right);
            let (first_on, second_on) = (on(first.1, "a.", "b."), on(second.1, other, "c."));
            shape.replace(
                "FROM J",
                &format!("FROM a {} b ON {first_on} {} c ON {second_on} WHERE {filter}", first.0, second.0),
            )
        },
    )
}

fn tables(placements: [&str; 3], types: [&str; 3], rows: &[String; 3]) -> String {
    let table = |(at, name)| {
        let insert = if rows[at as usize].is_empty() {
            String::new()
        } else {
            format!("INSERT INTO {name} VALUES {};", rows[at as usize])
        };
        format!("CREATE TABLE {name} (x {}, y int) {}; {insert}", types[at as usize], placements[at as usize])
    };
    (0..3_u8).zip(["a", "b", "c"]).map(table).collect()
}

fn check_totals(trace: &Trace) {
    let (mut moved, mut gathered) = (0, 0);
    for exchange in &trace.exchanges {
        let stayed: u64 = exchange.matrix.iter().enumerate().map(|(node, row)| row[node]).sum();
        assert_eq!(exchange.rows_sent, exchange.matrix.iter().flatten().sum::<u64>());
        assert_eq!(exchange.rows_moved, exchange.rows_sent - stayed);
        *if exchange.kind == ExchangeKind::Gather { &mut gathered } else { &mut moved } +=
            exchange.rows_moved;
    }
    assert_eq!((trace.rows_moved, trace.rows_gathered), (moved, gathered));
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn joins_give_the_rows_that_one_node_does(
        placements in [select(PLACEMENTS), select(PLACEMENTS), select(PLACEMENTS)],
        types in prop::array::uniform3(select(&["int", "int", "int", "bigint", "numeric"][..])),
        rows in [rows(), rows(), rows()],
        nodes in 1..6,
        shards in 1..9,
        strategy in select(&["auto", "repartition", "broadcast"][..]),
        queries in prop::collection::vec(query(), 6),
    ) {
        let mut one_node = cluster(&tables([""; 3], types, &rows));
        let mut sharded = cluster(&format!(
            "SET shardlab.nodes = {nodes}; SET shardlab.shards = {shards}; SET shardlab.join_strategy = {strategy}; {}",
            tables(placements, types, &rows)
        ));
        for query in &queries {
            let result = run(&mut sharded, query);
            check_totals(&result.trace);
            let mut found = lines(&result);
            found.sort();
            prop_assert!(found == sorted_rows(&mut one_node, query), "{query}\n{}", result.trace.explain.join("\n"));
        }
    }
}
