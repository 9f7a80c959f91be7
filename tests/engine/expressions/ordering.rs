use crate::support::{cluster, rows, seeded};
use proptest::prelude::*;

/// Each type with some values in ascending order, chosen to strain the words that stand for them in a sort.
const LADDERS: [(&str, &[&str]); 6] = [
    ("bigint", &["-9223372036854775808", "-1", "0", "1", "9223372036854775807"]),
    ("float8", &["-Infinity", "-1.5", "0", "1e-300", "Infinity", "NaN"]),
    ("numeric", &["-288230376151711743", "-288230376151711742", "-0.5", "0.000000001", "2", "10.00"]),
    ("text", &["", "key", "key-0000000001", "key-0000000002", "key-1", "é"]),
    ("text", &["shared-prefix-", "shared-prefix-a", "shared-prefix-ab", "shared-prefix-b"]),
    ("int[]", &["{}", "{2}", "{2,1}", "{10}", "{NULL}"]),
];

/// A ladder, whether it descends, and whether NULLs come first.
type Key = (usize, bool, bool);

fn rung((ladder, ..): Key, pick: Option<usize>) -> Option<usize> {
    pick.map(|pick| pick % LADDERS[ladder].1.len())
}

fn rank(key @ (_, descending, nulls_first): Key, pick: Option<usize>) -> i64 {
    let null = if nulls_first { i64::MIN } else { i64::MAX };
    rung(key, pick).map_or(null, |rung| if descending { -(rung as i64) } else { rung as i64 })
}

fn literal(key: Key, pick: Option<usize>) -> String {
    let (ty, values) = LADDERS[key.0];
    rung(key, pick).map_or(format!("NULL::{ty}"), |rung| format!("'{}'::{ty}", values[rung]))
}

fn direction((_, descending, nulls_first): Key) -> String {
    format!(
        "{} NULLS {}",
        if descending { "DESC" } else { "ASC" },
        if nulls_first { "FIRST" } else { "LAST" }
    )
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn rows_sort_by_their_values(
        [first, second] in prop::array::uniform2((0..LADDERS.len(), any::<bool>(), any::<bool>())),
        picks in prop::collection::vec(prop::array::uniform2(prop::option::weighted(0.9, 0..60_usize)), 1..150),
        limit in 0..200_usize,
    ) {
        let row = |(id, [a, b]): (usize, &[_; 2])| format!("({id}, {}, {})", literal(first, *a), literal(second, *b));
        let values: Vec<_> = picks.iter().enumerate().map(row).collect();
        let sql = format!(
            "SELECT id FROM (VALUES {}) v (id, a, b) ORDER BY a {}, b {}, id LIMIT {limit}",
            values.join(", "),
            direction(first),
            direction(second)
        );
        let mut ids: Vec<_> = (0..picks.len()).collect();
        ids.sort_by_key(|&id| (rank(first, picks[id][0]), rank(second, picks[id][1])));
        let expected: Vec<_> = ids.iter().take(limit).map(usize::to_string).collect();
        prop_assert_eq!(rows(&mut cluster(""), &sql), expected);
    }
}
