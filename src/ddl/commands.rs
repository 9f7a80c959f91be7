//! Functions that change something, and so are called on their own rather than within a query.

use super::{Outcome, binder, citus, set};
use crate::cluster::Execution;
use crate::column::{Batch, Column};
use crate::database::Database;
use crate::error::{Error, Result};
use crate::executor::run_query;
use crate::expr::{FieldFactory, evaluate_constant};
use crate::limits::MAX_CALLS;
use crate::planner::{Destination, plan_query};
use crate::sql::definition::Call;
use crate::sql::parse_name;
use crate::types::{DataType, Value};
use sqlparser::ast;

/// Each with its parameters. Those after `|` may be left out.
const COMMANDS: &[(&str, &str)] = &[
    (
        "create_distributed_table",
        "table_name distribution_column | distribution_type colocate_with shard_count",
    ),
    (
        "create_distributed_table_concurrently",
        "table_name distribution_column | distribution_type colocate_with shard_count",
    ),
    ("create_reference_table", "table_name |"),
    (
        "alter_distributed_table",
        "table_name | distribution_column shard_count colocate_with cascade_to_colocated",
    ),
    ("undistribute_table", "table_name | cascade_via_foreign_keys"),
    ("truncate_local_data_after_distributing_table", "function_name |"),
    ("citus_add_node", "nodename nodeport | groupid noderole nodecluster"),
    ("master_add_node", "nodename nodeport | groupid noderole nodecluster"),
    ("citus_set_coordinator_host", "host | port"),
    ("citus_drain_node", "nodename nodeport | shard_transfer_mode"),
    ("master_drain_node", "nodename nodeport | shard_transfer_mode"),
    ("rebalance_table_shards", "| relation shard_transfer_mode"),
    ("citus_rebalance_start", "| shard_transfer_mode"),
    ("citus_rebalance_wait", "|"),
    ("citus_move_shard_placement", citus::MOVE_PARAMETERS),
    ("master_move_shard_placement", citus::MOVE_PARAMETERS),
    ("isolate_tenant_to_new_shard", "table_name tenant_id | cascade_option shard_transfer_mode"),
    ("create_distributed_function", "function_name | distribution_arg_name colocate_with force_delegation"),
    ("citus_add_local_table_to_metadata", "table_name | cascade_via_foreign_keys"),
    ("set_config", "name value is_local |"),
    ("nextval", "sequence |"),
    ("currval", "sequence |"),
    ("last_insert_id", "|"),
    ("setval", "sequence value | is_called"),
    ("tpch", "scale |"),
];

const WITHOUT_EFFECT: [&str; 2] = ["create_distributed_function", "citus_add_local_table_to_metadata"];

pub fn is_command(name: &str) -> bool {
    COMMANDS.iter().any(|(known, _)| known.eq_ignore_ascii_case(name))
}

/// A call's arguments by their parameters' names, as text. Those that were left out or NULL are absent.
pub(super) struct Arguments(Vec<(&'static str, String)>);

impl Arguments {
    pub fn optional(&self, parameter: &str) -> Option<&str> {
        self.0.iter().find(|(name, _)| *name == parameter).map(|(_, value)| value.as_str())
    }

    pub fn text(&self, parameter: &str) -> Result<&str> {
        self.optional(parameter).ok_or_else(|| Error::new(format!("{parameter} cannot be NULL")))
    }

    pub fn number<T: std::str::FromStr>(&self, parameter: &str) -> Result<T> {
        let text = self.text(parameter)?;
        text.parse().map_err(|_| Error::new(format!("\"{text}\" is no valid {parameter}")))
    }

    pub fn switch(&self, parameter: &str) -> Option<bool> {
        self.optional(parameter).and_then(crate::settings::parse_switch)
    }
}

pub(super) async fn call(execution: &mut Execution, calls: &[Call], source: &ast::Query) -> Result<Outcome> {
    let parameters =
        calls.iter().map(|call| parameters(&execution.database, call).map_err(|error| error.at(call.span)));
    let parameters = parameters.collect::<Result<Vec<_>>>()?;
    if let Some(call) = calls.iter().find(|call| WITHOUT_EFFECT.contains(&call.name.as_str())) {
        return Ok(Outcome::skipped(execution, &format!("{}(), which has no effect here", call.name)));
    }
    let exprs: Vec<_> = calls.iter().flat_map(|call| &call.arguments).map(|(_, expr)| expr).collect();
    let mut results = vec![Vec::new(); calls.len()];
    for row in argument_rows(execution, &exprs, source).await? {
        execution.context.runtime.checkpoint(1).await?;
        let mut values = row.into_iter();
        for ((call, parameters), results) in calls.iter().zip(&parameters).zip(&mut results) {
            let given =
                parameters.iter().zip(values.by_ref()).filter_map(|(&name, value)| Some((name, value?)));
            results.push(
                run(execution, &call.name, &Arguments(given.collect()))
                    .await
                    .map_err(|error| error.at(call.span))?,
            );
        }
    }
    if calls.iter().all(|call| call.name == "tpch") {
        return Ok(Outcome::done("CALL"));
    }
    let names = calls.iter().map(|call| call.alias.as_ref().unwrap_or(&call.name).clone()).collect();
    let ty = |values: &[Value]| {
        if values.iter().any(|value| matches!(value, Value::Int(_))) {
            DataType::BigInt
        } else {
            DataType::Text
        }
    };
    let columns = results.iter().map(|values| Column::from_values(ty(values), values));
    Ok(Outcome { rows: Some((names, Batch::new(columns, results[0].len()))), ..Outcome::done("SELECT") })
}

async fn run(execution: &mut Execution, name: &str, arguments: &Arguments) -> Result<Value> {
    if name == "tpch" {
        return Box::pin(crate::tpch::load(execution, arguments.number("scale")?))
            .await
            .map(|()| Value::Null);
    }
    if name == "last_insert_id" {
        return Ok(Value::Int(execution.database.catalog.last_insert_id));
    }
    if name == "set_config" {
        let value = arguments.text("value")?;
        set::set(execution, &arguments.text("name")?.to_lowercase(), Some(value)).await?;
        return Ok(Value::Text(value.to_owned()));
    }
    let Some(sequence) = arguments.optional("sequence") else {
        return citus::run(execution, name, arguments).await;
    };
    let (sequence, catalog) =
        (execution.database.existing(&parse_name(sequence))?, &mut execution.database.catalog);
    Ok(Value::Int(match name {
        "nextval" => catalog.draw(&sequence, 1)?[0],
        "currval" => {
            let undefined = || {
                Error::new(format!("currval of sequence \"{sequence}\" is not yet defined in this session"))
            };
            catalog.sequence_mut(&sequence)?.last.ok_or_else(undefined)?
        }
        _ if arguments.optional("value").is_none() => return Ok(Value::Null),
        _ => {
            let value = arguments.number("value")?;
            catalog.sequence_mut(&sequence)?.restart_at(value)?;
            catalog.draw(&sequence, usize::from(arguments.switch("is_called") != Some(false)))?;
            value
        }
    }))
}

/// The parameter that each of a call's arguments is for.
fn parameters(database: &Database, call: &Call) -> Result<Vec<&'static str>> {
    let Some((_, signature)) = COMMANDS.iter().find(|(name, _)| *name == call.name) else {
        return Err(match database.catalog.routine_hint(&call.name) {
            Some(hint) => Error::unsupported(format!("procedural code ({})", call.name)).with_hint(hint),
            None => Error::new(format!("procedure {} does not exist", call.name))
                .with_hint("The one procedure is tpch(scale)."),
        });
    };
    let parameters: Vec<_> = signature.split_whitespace().filter(|word| *word != "|").collect();
    let required = signature.split_whitespace().take_while(|word| *word != "|").count();
    let wrong = || {
        Error::new(format!("function {} does not take these arguments", call.name)).with_hint(format!(
            "Its parameters are ({}), of which the first {required} are required.",
            parameters.join(", ")
        ))
    };
    let mut given = Vec::new();
    for (position, (name, _)) in call.arguments.iter().enumerate() {
        let named = |name: &String| parameters.iter().find(|parameter| *parameter == name);
        let parameter = name.as_ref().map_or(parameters.get(position), named);
        given.push(*parameter.filter(|parameter| !given.contains(*parameter)).ok_or_else(wrong)?);
    }
    if parameters[..required].iter().all(|parameter| given.contains(parameter)) {
        Ok(given)
    } else {
        Err(wrong())
    }
}

/// The values of `exprs` as text, for each row of `source`. Constants take no query, and so leave no trace.
async fn argument_rows(
    execution: &mut Execution,
    exprs: &[&ast::Expr],
    source: &ast::Query,
) -> Result<Vec<Vec<Option<String>>>> {
    let as_text = |value: Value, ty| (!value.is_null()).then(|| value.to_text(ty));
    let (mut query, fields) = (source.clone(), FieldFactory::default());
    let ast::SetExpr::Select(select) = &mut *query.body else {
        return Err(Error::unsupported("such a call in a UNION"));
    };
    let constant = |expr: &&ast::Expr| {
        let bound = binder(execution, &fields).scalar(expr, &[])?;
        evaluate_constant(&bound, &execution.context).map(|value| as_text(value, bound.ty))
    };
    if select.from.is_empty()
        && select.selection.is_none()
        && let Ok(row) = exprs.iter().map(constant).collect::<Result<_>>()
    {
        return Ok(vec![row]);
    }
    select.projection.splice(..0, exprs.iter().map(|&expr| ast::SelectItem::UnnamedExpr(expr.clone())));
    let (query, Execution { database, context, recorder, .. }) =
        (binder(execution, &fields).query(&query)?, execution);
    let plan = plan_query(query, &Destination::Coordinator, database, &fields, context, &[])?;
    let batches = run_query(&plan, database, context, recorder).await?.partitions.concat();
    if batches.iter().map(|batch| batch.rows).sum::<usize>() > MAX_CALLS {
        return Err(Error::new(format!(
            "the query has more rows than the limit of {MAX_CALLS} calls in one statement"
        )));
    }
    let row = |batch: &Batch, row| {
        batch.columns.iter().map(|column| as_text(column.value(row), column.ty)).collect()
    };
    Ok(batches.iter().flat_map(|batch| (0..batch.rows).map(move |at| row(batch, at))).collect())
}
