use crate::support::{cluster, rows, seeded};
use proptest::prelude::*;

fn is_like(text: &[char], pattern: &[char]) -> bool {
    match (text, pattern) {
        (_, []) => text.is_empty(),
        (_, ['%', rest @ ..]) => (0..=text.len()).any(|skipped| is_like(&text[skipped..], rest)),
        ([first, after @ ..], [wanted, rest @ ..]) => {
            (*wanted == '_' || wanted == first) && is_like(after, rest)
        }
        ([], _) => false,
    }
}

fn word(letters: &'static [char], longest: usize) -> impl Strategy<Value = Vec<char>> {
    prop::collection::vec(prop::sample::select(letters), 0..longest)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn like_matches_as_its_definition_says(
        texts in prop::collection::vec(word(&['a', 'b', 'c', 'é', '語'], 24), 20),
        pattern in word(&['a', 'b', 'é', '_', '%', '%'], 8),
    ) {
        let values: Vec<_> = texts.iter().map(|text| format!("('{}')", String::from_iter(text))).collect();
        let sql = format!("SELECT t LIKE '{}' FROM (VALUES {}) v (t)", String::from_iter(&pattern), values.join(", "));
        let expected: Vec<_> = texts.iter().map(|text| is_like(text, &pattern).to_string()).collect();
        prop_assert_eq!(rows(&mut cluster(""), &sql), expected);
    }
}
