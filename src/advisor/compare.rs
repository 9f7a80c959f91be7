//! One workload on several designs.

use super::digest::agreement;
use super::plans::mark_differences;
use super::trial::Bench;
use super::{Agreement, Comparison, Design, WeightedStatement, verdict};
use crate::cluster::Cluster;
use crate::error::{Error, Result};
use crate::monitor::Monitor;

pub async fn compare(designs: &[(String, Cluster)], workload: &str, monitor: &Monitor) -> Result<Comparison> {
    let [(_, first), _, ..] = designs else {
        return Err(Error::new("a comparison takes at least two designs"));
    };
    let bench = Bench::new(workload, first, monitor).await?;
    let mut trials = Vec::new();
    for (done, (name, cluster)) in designs.iter().enumerate() {
        trials.push(bench.run(name, cluster, (done, designs.len())).await?);
    }
    let statements = cross_check(&bench, &mut trials.iter_mut().collect::<Vec<_>>());
    let results_equal = all_equal(&statements);
    Ok(Comparison { summary: verdict::summary(&trials), results_equal, designs: trials, statements })
}

/// Holds each statement's results and plans against each other.
pub fn cross_check(bench: &Bench, designs: &mut [&mut Design]) -> Vec<WeightedStatement> {
    let mut statements = Vec::new();
    for (at, query) in bench.workload.queries.iter().enumerate() {
        mark_differences(
            &mut designs.iter_mut().map(|design| &mut design.statements[at]).collect::<Vec<_>>(),
        );
        let results = agreement(&designs.iter().map(|design| &design.statements[at]).collect::<Vec<_>>());
        statements.push(WeightedStatement { sql: query.sql.clone(), weight: query.weight, results });
    }
    statements
}

pub fn all_equal(statements: &[WeightedStatement]) -> bool {
    statements.iter().all(|statement| statement.results != Agreement::Different)
}
