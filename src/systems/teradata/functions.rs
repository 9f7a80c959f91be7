//! Teradata's functions that follow a key to its AMP: HASHROW, then HASHBUCKET, then HASHAMP.

use crate::base::column::{Column, Data};
use crate::base::error::{Error, Result};
use crate::base::expr::Expr;
use crate::base::types::{DataType, Value};
use crate::sql::DEFAULT_SCHEMA;
use crate::store::database::Database;
use crate::store::database::functions::{as_hashed, external_call, integers_like};
use crate::store::router::{NodeId, teradata};
use std::sync::Arc;

/// Without an argument, each gives the largest value that it can.
pub fn function(database: &Database, name: &str, arguments: &[Expr]) -> Option<Result<Expr>> {
    let integer = |value: usize| Ok(Expr::literal(Value::Int(value as i64), DataType::Int));
    Some(match (name, arguments) {
        ("default_database", []) => {
            Ok(Expr::text(database.settings.search_path.first().map_or(DEFAULT_SCHEMA, String::as_str)))
        }
        ("hashrow", []) => Ok(Expr::literal(Value::Text("FFFFFFFF".into()), DataType::Text)),
        ("hashrow", _) => as_hashed(database, arguments)
            .and_then(|key| external_call(name, &key, None, DataType::Text, row_hashes)),
        ("hashbucket", []) => integer(teradata::BUCKETS as usize - 1),
        ("hashbucket", [_]) => {
            external_call(name, arguments, Some(DataType::Text), DataType::Int, |hashes, _| {
                buckets(&hashes[0])
            })
        }
        ("hashamp" | "hashbakamp", []) => integer(database.catalog.shard_holders().len() - 1),
        ("hashamp" | "hashbakamp", [_]) => {
            // A row's fallback copy would be on the next AMP.
            let mut nodes = database.catalog.shard_holders();
            nodes.rotate_left(usize::from(name == "hashbakamp"));
            external_call(name, arguments, Some(DataType::Int), DataType::Int, move |buckets, _| {
                amps(&buckets[0], &nodes)
            })
        }
        _ => return None,
    })
}

fn row_hashes(key: &[Arc<Column>], rows: usize) -> Result<Column> {
    let hashes = teradata::row_hashes(key, rows).into_iter().map(|hash| format!("{hash:08X}"));
    Ok(Column::new(DataType::Text, Data::Text(hashes.collect())))
}

fn buckets(column: &Column) -> Result<Column> {
    let Data::Text(hashes) = &column.data else {
        return Err(Error::internal("hashbucket was given the wrong type"));
    };
    let bucket = |(row, hash): (usize, &str)| match u32::from_str_radix(hash.trim_start_matches("\\x"), 16) {
        Err(_) if !column.is_null(row) => {
            Err(Error::invalid_parameter_value(format!("\"{hash}\" is no result of HASHROW")))
        }
        parsed => Ok(teradata::bucket(parsed.unwrap_or(0)) as i32),
    };
    Ok(integers_like(column, hashes.iter().enumerate().map(bucket).collect::<Result<_>>()?))
}

/// `nodes` has the node of each AMP.
fn amps(column: &Column, nodes: &[NodeId]) -> Result<Column> {
    let Data::I32(buckets) = &column.data else {
        return Err(Error::internal("hashamp was given the wrong type"));
    };
    let amp = |(row, &bucket): (usize, &i32)| match u32::try_from(bucket) {
        Ok(bucket @ ..teradata::BUCKETS) => {
            Ok(nodes[teradata::amp(bucket, nodes.len() as u32) as usize] as i32)
        }
        _ if column.is_null(row) => Ok(0),
        _ => Err(Error::invalid_parameter_value(format!("{bucket} is no hash bucket"))),
    };
    Ok(integers_like(column, buckets.iter().enumerate().map(amp).collect::<Result<_>>()?))
}
