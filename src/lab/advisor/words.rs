//! Figures as they stand in a sentence or a table.

pub use crate::base::words::{brief, listed, percent, size};

/// At declared sizes a workload may take hours.
pub fn duration(ms: f64) -> String {
    const HOUR: f64 = 3_600_000.0;
    if ms >= HOUR { format!("{} h", brief(ms / HOUR)) } else { crate::base::words::duration(ms) }
}

/// A share that is known to be above zero.
pub fn share(share: f64) -> String {
    if share < 0.01 { "under 1%".into() } else { percent(share) }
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
