//! Functions that change something, and so are called on their own rather than within a query.

use super::{Outcome, binder, citus, set};
use crate::column::{Batch, Column};
use crate::cluster::Execution;
use crate::error::{Error, Result};
use crate::executor::run_query;
use crate::expr::{FieldFactory, evaluate_constant};
use crate::planner::{Destination, plan_query};
use crate::sql::definition::Call;
use crate::sql::{Statement, parse_name, parse_text};
use crate::types::{DataType, Value};
use sqlparser::ast;

/// Each with its parameters. Those after `|` may be left out.
const COMMANDS: &[(&str, &str)] = &[
    ("create_distributed_table", "table_name distribution_column | distribution_type colocate_with shard_count"),
    ("create_distributed_table_concurrently", "table_name distribution_column | distribution_type colocate_with shard_count"),
    ("create_reference_table", "table_name |"),
    ("alter_distributed_table", "table_name | distribution_column shard_count colocate_with cascade_to_colocated"),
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
    ("setval", "sequence value | is_called"),
    ("tpch", "scale |"),
];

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

pub(super) async fn call(execution: &mut Execution, calls: &[Call]) -> Result<Outcome> {
    let (mut names, mut columns) = (Vec::new(), Vec::new());
    for call in calls {
        let at_call = |error: Error| error.at(call.span);
        let arguments = arguments(execution, call).await.map_err(at_call)?;
        if call.name == "tpch" {
            Box::pin(crate::tpch::load(execution, arguments.number("scale")?)).await.map_err(at_call)?;
            return Ok(Outcome::done("CALL"));
        }
        if ["create_distributed_function", "citus_add_local_table_to_metadata"].contains(&call.name.as_str()) {
            return Ok(Outcome::skipped(execution, &format!("{}(), which has no effect here", call.name)));
        }
        let value = run(execution, &call.name, &arguments).await.map_err(at_call)?;
        names.push(call.alias.as_ref().unwrap_or(&call.name).clone());
        columns.push(Column::from_values(if let Value::Int(_) = value { DataType::BigInt } else { DataType::Text }, [&value]));
    }
    Ok(Outcome { rows: Some((names, Batch::new(columns, 1))), ..Outcome::done("SELECT") })
}

async fn run(execution: &mut Execution, name: &str, arguments: &Arguments) -> Result<Value> {
    if name == "set_config" {
        let value = arguments.text("value")?;
        set::set(execution, &arguments.text("name")?.to_lowercase(), Some(value)).await?;
        return Ok(Value::Text(value.to_owned()));
    }
    let Some(sequence) = arguments.optional("sequence") else { return citus::run(execution, name, arguments).await };
    let (sequence, catalog) = (execution.database.existing(&parse_name(sequence))?, &mut execution.database.catalog);
    Ok(Value::Int(match name {
        "nextval" => catalog.draw(&sequence, 1)?[0],
        "currval" => {
            let undefined = || Error::new(format!("currval of sequence \"{sequence}\" is not yet defined in this session"));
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

async fn arguments(execution: &mut Execution, call: &Call) -> Result<Arguments> {
    let Some((_, signature)) = COMMANDS.iter().find(|(name, _)| *name == call.name) else {
        return Err(match execution.database.catalog.routine_hint(&call.name) {
            Some(hint) => Error::unsupported(format!("procedural code ({})", call.name)).with_hint(hint),
            None => Error::new(format!("procedure {} does not exist", call.name)).with_hint("The one procedure is tpch(scale)."),
        });
    };
    let parameters: Vec<_> = signature.split_whitespace().filter(|word| *word != "|").collect();
    let required = signature.split_whitespace().take_while(|word| *word != "|").count();
    let wrong = || {
        Error::new(format!("function {} does not take these arguments", call.name))
            .with_hint(format!("Its parameters are ({}), of which the first {required} are required.", parameters.join(", ")))
    };
    let (mut given, mut values) = (Vec::new(), Vec::new());
    for (position, (name, expr)) in call.arguments.iter().enumerate() {
        let named = |name: &String| parameters.iter().find(|parameter| *parameter == name);
        let parameter = *name.as_ref().map_or(parameters.get(position), named).filter(|parameter| !given.contains(*parameter)).ok_or_else(wrong)?;
        given.push(parameter);
        values.extend(evaluate(execution, expr).await?.map(|value| (parameter, value)));
    }
    if parameters[..required].iter().all(|parameter| given.contains(parameter)) { Ok(Arguments(values)) } else { Err(wrong()) }
}

/// An argument's value as text. It may take a query to get, as in `setval('s', (SELECT max(id) FROM t))`.
async fn evaluate(execution: &mut Execution, expr: &ast::Expr) -> Result<Option<String>> {
    if let Some(text) = crate::sql::string_literal(expr) {
        return Ok(Some(text.to_owned()));
    }
    let fields = FieldFactory::default();
    let (value, ty) = match binder(execution, &fields).scalar(expr, &[]) {
        Ok(bound) => (evaluate_constant(&bound, &execution.context)?, bound.ty),
        Err(error) => {
            let Statement::Query(query) = parse_text(&format!("SELECT {expr}"))? else { return Err(error) };
            let (query, Execution { database, context, recorder, .. }) = (binder(execution, &fields).query(&query)?, execution);
            let plan = plan_query(query, &Destination::Coordinator, database, &fields, context, &[])?;
            let output = run_query(&plan, database, context, recorder).await?;
            let column = output.partitions.iter().flatten().find(|batch| batch.rows > 0).map(|batch| &batch.columns[0]);
            column.map_or((Value::Null, DataType::Text), |column| (column.value(0), column.ty))
        }
    };
    Ok((!value.is_null()).then(|| value.to_text(ty)))
}
