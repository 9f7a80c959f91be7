//! Figures as they stand in a sentence or a table.

use crate::text::grouped;
pub use crate::trace::story::listed;

/// With three significant digits, or as a whole number if it has more.
pub fn brief(value: f64) -> String {
    if value >= 99.95 {
        return grouped(value.round() as u64);
    }
    let decimals = if value >= 9.995 { 1 } else { 2 };
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').into()
}

pub fn duration(ms: f64) -> String {
    in_units(ms, &[("ms", 1000.0), ("s", 120.0), ("min", 120.0), ("h", f64::INFINITY)], &[1000.0, 60.0, 60.0])
}

pub fn size(bytes: f64) -> String {
    let units = [("B", 1000.0), ("KiB", 1000.0), ("MiB", 1000.0), ("GiB", 1000.0), ("TiB", f64::INFINITY)];
    in_units(bytes, &units, &[1024.0; 4])
}

/// Each unit serves for values below its limit, and `steps` lead from each to the next.
fn in_units(mut value: f64, units: &[(&str, f64)], steps: &[f64]) -> String {
    let mut at = 0;
    while at < steps.len() && value >= units[at].1 {
        value /= steps[at];
        at += 1;
    }
    format!("{} {}", brief(value), units[at].0)
}

/// 0.316 is "32%". Only the whole is "100%".
pub fn percent(share: f64) -> String {
    if (0.99..1.0).contains(&share) { "99%".into() } else { format!("{:.0}%", 100.0 * share) }
}

/// "statement 2" or "statements 2 and 5", for positions that count from 0.
pub fn statements(positions: &[usize]) -> String {
    const SHOWN: usize = 4;
    let mut numbers: Vec<_> = positions.iter().take(SHOWN).map(|at| (at + 1).to_string()).collect();
    if positions.len() > SHOWN {
        numbers.push(format!("{} more", positions.len() - SHOWN));
    }
    format!("statement{} {}", if positions.len() == 1 { "" } else { "s" }, listed(&numbers))
}

/// `id`, or `(region, id)`.
pub fn key(columns: &[String]) -> String {
    if columns.len() == 1 { columns.concat() } else { format!("({})", columns.join(", ")) }
}
