//! An application's own settings, such as `app.tenant_id`, which SET gives to the coordinator alone.

use super::refusal::Verdict;
use super::tables;
use crate::base::error::Error;
use crate::base::expr::{Expr, ExprKind, Function};
use crate::base::types::Value;
use crate::planner::distribute::hooks::Request;
use crate::planner::fill_parameters;
use crate::planner::written::WrittenQuery;
use crate::systems::citus::settings::propagates_local_settings;

const HOW_TO_PASS: &str = "Pass the value as a parameter, which also prunes shards. Or set citus.propagate_set_commands to \
    'local', and use SET LOCAL within the transaction.";

/// Fails if a worker would be asked for such a setting. Where it may be missing, this returns a warning instead.
pub fn check(query: &WrittenQuery, request: &Request) -> Verdict<Option<String>> {
    let mut calls = Vec::new();
    for level in query.levels().into_iter().filter(|level| !level.scans().into_iter().all(tables::is_local)) {
        for expr in &level.exprs {
            expr.visit(&mut |part| {
                if matches!(&part.kind, ExprKind::Call(Function::External(function), _) if function.name() == "current_setting") {
                    calls.push(part.arguments());
                }
            });
        }
    }
    let value = |argument: Option<&Expr>| {
        let mut argument = argument?.clone();
        fill_parameters(&mut argument, request.parameters, request.context);
        argument.as_literal().cloned()
    };
    let mut warning = None;
    for arguments in calls {
        let Some(Value::Text(name)) = value(arguments.first()) else { continue };
        if is_on_workers(&name.to_lowercase(), request) {
            continue;
        }
        if value(arguments.get(1)) != Some(Value::Bool(true)) {
            return Err(Error::undefined_object(format!("unrecognized configuration parameter \"{name}\""))
                .with_detail("The workers evaluate current_setting(), and SET has not reached them.")
                .with_hint(HOW_TO_PASS));
        }
        warning =
            Some(format!("Citus would read NULL for {name}, which the workers do not have. {HOW_TO_PASS}"));
    }
    Ok(warning)
}

fn is_on_workers(name: &str, Request { database, .. }: &Request) -> bool {
    !name.contains('.')
        || name.starts_with("citus.")
        || name.starts_with("shardlab.")
        || propagates_local_settings(&database.settings)
            && database.transaction.local_settings.contains_key(name)
}
