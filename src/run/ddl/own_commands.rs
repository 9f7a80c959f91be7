//! The commands that belong to no imitated system: sequences, settings and sample data.

use super::{set, tpcc, tpch};
use crate::base::error::{Error, Result};
use crate::base::types::Value;
use crate::run::execution::{Arguments, Commands, Execution};
use crate::sql::parse_name;

pub const COMMANDS: Commands = Commands {
    signatures: &[
        ("set_config", "name value is_local |"),
        ("nextval", "sequence |"),
        ("currval", "sequence |"),
        ("setval", "sequence value | is_called"),
        ("tpch", "scale |"),
        ("tpcc", "warehouses |"),
    ],
    without_effect: &[],
    run: |execution, name, arguments| Box::pin(run(execution, name, arguments)),
};

async fn run(execution: &mut Execution, name: &str, arguments: &Arguments) -> Result<Value> {
    if name == "tpch" {
        return Box::pin(tpch::load(execution, arguments.number("scale")?)).await.map(|()| Value::Null);
    }
    if name == "tpcc" {
        return Box::pin(tpcc::load(execution, arguments.number("warehouses")?)).await.map(|()| Value::Null);
    }
    if name == "set_config" {
        // NULL resets the setting. The first release refused it.
        let value = match execution.database.settings.replays_first_release {
            true => Some(arguments.text("value")?),
            false => arguments.optional("value"),
        };
        let local = arguments.switch("is_local") == Some(true);
        set::set_for(execution, &arguments.text("name")?.to_lowercase(), value, local).await?;
        return Ok(Value::Text(value.unwrap_or_default().to_owned()));
    }
    let Some(sequence) = arguments.optional("sequence") else { return Ok(Value::Null) };
    let (sequence, catalog) =
        (execution.database.existing(&parse_name(sequence))?, &mut execution.database.catalog);
    Ok(Value::Int(match name {
        "nextval" => catalog.draw(&sequence, 1)?[0],
        "currval" => {
            let undefined = || {
                Error::object_not_in_prerequisite_state(format!(
                    "currval of sequence \"{sequence}\" is not yet defined in this session"
                ))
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
