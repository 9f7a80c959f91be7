//! Numbers, lists and names as they stand in a sentence.

use crate::planner::physical::{Node, Operator};

/// With a comma between thousands.
pub fn number(value: u64) -> String {
    match value {
        ..1000 => value.to_string(),
        _ => format!("{},{:03}", number(value / 1000), value % 1000),
    }
}

/// Such as "1 row" or "2,000 rows".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

/// Such as "a, b and c".
pub fn listed(items: &[String]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// A key as one name: `id`, or `(region, id)`.
pub fn key_name(parts: &[String]) -> String {
    let parts: Vec<_> = parts.iter().map(|part| unqualified(part)).collect();
    if parts.len() == 1 { parts.concat() } else { format!("({})", parts.join(", ")) }
}

/// A column's label without its table. Any other expression stays as it is.
pub fn unqualified(label: &str) -> &str {
    match label.split_once('.') {
        Some((_, name)) if !label.contains([' ', '(']) => name,
        _ => label,
    }
}

/// What to call the rows that `node` yields.
pub fn subject(node: &Node) -> String {
    let names = node.table_names();
    let is_joined = node.descendants().iter().any(|node| matches!(node.operator, Operator::Join(_)));
    match names.len() {
        0 => "the computed set".into(),
        1..4 if is_aggregated(node) => format!("the summary of {}", listed(&names)),
        2 | 3 if is_joined => format!("the join of {}", listed(&names)),
        1..4 => listed(&names),
        count => format!("the {} of {count} tables", if is_joined { "join" } else { "union" }),
    }
}

/// What to call the two sides of a join. Where a table is joined with itself, its aliases tell them apart.
pub fn subjects(sides: [&Node; 2]) -> [String; 2] {
    let names = sides.map(subject);
    let aliased = |side: usize| match sides[side].scans().next() {
        Some(scan) if names[0] == names[1] && scan.alias != scan.table.short_name() => {
            format!("{} {}", names[side], scan.alias)
        }
        _ => names[side].clone(),
    };
    [aliased(0), aliased(1)]
}

fn is_aggregated(node: &Node) -> bool {
    match (&node.operator, node.inputs.as_slice()) {
        (Operator::Aggregate(_), _) => true,
        (_, [input]) => is_aggregated(input),
        _ => false,
    }
}

pub fn capitalized(text: &str) -> String {
    // A table's name keeps its case.
    let openings = [("the ", "The "), ("one side ", "One side ")];
    let opening = openings.into_iter().find(|(plain, _)| text.starts_with(plain));
    opening.map_or_else(|| text.into(), |(plain, capital)| text.replacen(plain, capital, 1))
}
