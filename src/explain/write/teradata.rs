//! Teradata's EXPLAIN of a write.

use super::query_lines;
use crate::cluster::Execution;
use crate::error::Result;
use crate::expr::Expr;
use crate::planner::physical::Operator;
use crate::trace::Trace;
use crate::write::{Action, WritePlan};

const NO_ROWS: &str = " -> No rows are returned to the user as the result of statement 1.";

pub fn explain(plan: &WritePlan, scratch: &mut Execution, run: Option<&Trace>) -> Result<Vec<String>> {
    let name = &plan.table().name;
    let step = match &plan.action {
        Action::Insert(_) if plan.action.query().is_none() => vec![format!("an INSERT into {name}.")],
        Action::Modify(modify) if modify.query.tables().count() == 1 => {
            let predicates =
                modify.query.root.descendants().into_iter().find_map(|node| match &node.operator {
                    Operator::Scan { predicates, .. } if !predicates.is_empty() => {
                        Some(Expr::all(predicates.clone()))
                    }
                    _ => None,
                });
            let (amps, path) = match (modify.shards_scanned().len(), predicates) {
                (1, Some(condition)) => ("a single-AMP", format!("the primary index \"{condition}\"")),
                (_, Some(condition)) => {
                    ("an all-AMPs", format!("an all-rows scan with a condition of (\"{condition}\")"))
                }
                (_, None) => ("an all-AMPs", "an all-rows scan with no residual conditions".into()),
            };
            vec![format!("{amps} {} from {name}", modify.command()), format!("by way of {path}.")]
        }
        _ => return Ok(after_spool(plan, query_lines(plan, scratch, run))),
    };
    let line =
        |(at, clause)| if at == 0 { format!(" 1) First, we do {clause}") } else { format!("    {clause}") };
    Ok(step.into_iter().enumerate().map(line).chain([NO_ROWS.into()]).collect())
}

/// The steps of the query, ending in the write where a query would return its spool.
fn after_spool(plan: &WritePlan, mut lines: Vec<String>) -> Vec<String> {
    if let Some(at) = lines.iter().position(|line| line.starts_with(" -> The contents of Spool 1")) {
        let verb = match &plan.action {
            Action::Insert(_) => "MERGE into".into(),
            Action::Modify(modify) => format!("MERGE {} to", modify.command()),
        };
        lines.splice(
            at..=at,
            [format!(" -> We do a {verb} {} from Spool 1 (Last Use).", plan.table().name), NO_ROWS.into()],
        );
    }
    lines
}
