//! SQL functions that tell where a key goes: our own, Citus's and Teradata's.

use super::Table;
use crate::column::{Column, Data};
use crate::database::Database;
use crate::ddl::is_command;
use crate::error::{Error, Result};
use crate::expr::typing::{self, Coercion};
use crate::expr::{Expr, ExternalFunction, Function};
use crate::router::{NodeId, Scheme, ShardMap, postgres, teradata};
use crate::sql::parse_name;
use crate::types::{DataType, Value};
use std::fmt;
use std::sync::Arc;

struct PlacementFunction {
    name: String,
    kind: Kind,
}

enum Kind {
    /// What each shard is called, and how a key finds one.
    Shard(Vec<i64>, Arc<ShardMap>),
    WorkerHash,
    HashRow,
    HashBucket,
    /// The node of each AMP.
    HashAmp(Vec<NodeId>),
}

impl Database {
    /// A call of a function that reads the catalog, such as `shard_of`; `None` for any other name.
    pub fn placement_function(&self, name: &str, arguments: &[Expr]) -> Option<Result<Expr>> {
        let call = |kind, takes: Option<DataType>, gives| {
            let cast = |argument: &Expr| {
                let own = if argument.ty == DataType::Unknown { DataType::Text } else { argument.ty };
                typing::cast(argument.clone(), takes.unwrap_or(own), Coercion::Assignment)
            };
            Ok(external(name, kind, arguments.iter().map(cast).collect::<Result<_>>()?, gives))
        };
        let integer = |value: usize| Ok(Expr::literal(Value::Int(value as i64), DataType::Int));
        Some(match (name, arguments) {
            ("shard_of", _) => self.shard_call(name, arguments, |_, shard| shard as u64),
            ("get_shard_id_for_distribution_column", _) => self.shard_call(name, arguments, Table::shard_id),
            ("worker_hash", [_]) => call(Kind::WorkerHash, None, DataType::Int),
            ("hashint2" | "hashint4", [_]) => call(Kind::WorkerHash, Some(DataType::Int), DataType::Int),
            ("hashint8", [_]) => call(Kind::WorkerHash, Some(DataType::BigInt), DataType::Int),
            ("hashtext", [_]) => call(Kind::WorkerHash, Some(DataType::Text), DataType::Int),
            ("hashrow", []) => Ok(Expr::literal(Value::Text("FFFFFFFF".into()), DataType::Text)),
            ("hashrow", _) => call(Kind::HashRow, None, DataType::Text),
            ("hashbucket", []) => integer(teradata::BUCKETS as usize - 1),
            ("hashbucket", [_]) => call(Kind::HashBucket, Some(DataType::Text), DataType::Int),
            ("hashamp" | "hashbakamp", []) => integer(self.catalog.shard_holders().len() - 1),
            ("hashamp" | "hashbakamp", [_]) => {
                // A row's fallback copy would be on the next AMP.
                let mut amps = self.catalog.shard_holders();
                amps.rotate_left(usize::from(name == "hashbakamp"));
                call(Kind::HashAmp(amps), Some(DataType::Int), DataType::Int)
            }
            _ => Err(self.refuse_call(name, arguments)?),
        })
    }

    /// A call that takes a table and a key, and gives the `number` of the key's shard.
    fn shard_call(&self, name: &str, arguments: &[Expr], number: fn(&Table, usize) -> u64) -> Result<Expr> {
        let [table, key @ ..] = arguments else {
            return Err(Error::new(format!("{name} needs a table and a key"))
                .with_hint(format!("Write {name}('t', 42).")));
        };
        let table = self.table_argument(name, table)?;
        let numbers: Vec<_> =
            (0..table.placement.shard_count()).map(|shard| number(&table, shard) as i64).collect();
        Ok(match table.placement.map().filter(|map| map.scheme != Scheme::Single) {
            Some(map) => external(
                name,
                Kind::Shard(numbers, map.clone()),
                typed_key(&table, map, key)?,
                DataType::BigInt,
            ),
            None => Expr::literal(Value::Int(numbers[0]), DataType::BigInt),
        })
    }

    /// The error for a function that is known, but cannot be part of an expression.
    fn refuse_call(&self, name: &str, arguments: &[Expr]) -> Option<Error> {
        if is_command(name) {
            let hint = match name {
                "nextval" => {
                    "Use it as a column's DEFAULT, as an item of VALUES, or as all that a SELECT lists."
                }
                _ => "Call it in a SELECT of its own.",
            };
            return Some(Error::unsupported(format!("{name}() within an expression")).with_hint(hint));
        }
        let hint = self.catalog.routine_hint(name)?;
        let is_built_in = typing::function(name, arguments.to_vec(), &mut || Ok(Vec::new())).is_ok();
        (!is_built_in).then(|| {
            Error::unsupported(format!("calling the user-defined function {name}()")).with_hint(hint)
        })
    }

    /// The table that a function's first argument names.
    pub(super) fn table_argument(&self, function: &str, argument: &Expr) -> Result<Arc<Table>> {
        match argument.as_literal().or_else(|| argument.arguments().first()?.as_literal()) {
            Some(Value::Text(name)) => self
                .sharded_thing(&parse_name(name))
                .or_else(|error| self.catalog.table(name).cloned().map_err(|_| error)),
            _ => {
                Err(Error::new(format!("the first argument of {function} must be a table's name in quotes")))
            }
        }
    }
}

fn external(name: &str, kind: Kind, arguments: Vec<Expr>, ty: DataType) -> Expr {
    Expr::call(Function::External(Arc::new(PlacementFunction { name: name.into(), kind })), arguments, ty)
}

/// The arguments, converted as they would be for storing.
fn typed_key(table: &Table, map: &ShardMap, given: &[Expr]) -> Result<Vec<Expr>> {
    // PARTITION BY KEY (a, b) routes by `a` alone, but people give both.
    let spare_parts =
        if let Scheme::Murmur(_) = map.scheme { given.len().saturating_sub(map.key_types.len()) } else { 0 };
    table.require_key_parts(given.len() - spare_parts)?;
    let cast =
        |(part, ty): (&Expr, &DataType)| typing::cast(part.clone(), ty.unconstrained(), Coercion::Assignment);
    given.iter().zip(&map.key_types).map(cast).collect()
}

impl fmt::Debug for PlacementFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl ExternalFunction for PlacementFunction {
    fn name(&self) -> &str {
        &self.name
    }

    fn evaluate(&self, arguments: &[Arc<Column>], rows: usize) -> Result<Column> {
        let first = &arguments[0];
        let strict = |values: Result<Vec<i32>>| {
            Ok(Column { ty: DataType::Int, data: Data::I32(values?), nulls: first.nulls.clone() })
        };
        match (&self.kind, &first.data) {
            (Kind::Shard(numbers, map), _) => {
                map.admit(arguments, rows)?;
                let shards = map.route(arguments, rows, 0).into_iter().map(|shard| numbers[shard as usize]);
                Ok(Column::new(DataType::BigInt, Data::I64(shards.collect())))
            }
            (Kind::WorkerHash, _) => strict(Ok(postgres::tokens(arguments, rows))),
            (Kind::HashRow, _) => {
                let hashes =
                    teradata::row_hashes(arguments, rows).into_iter().map(|hash| format!("{hash:08X}"));
                Ok(Column::new(DataType::Text, Data::Text(hashes.collect())))
            }
            (Kind::HashBucket, Data::Text(hashes)) => {
                let bucket = |(row, hash)| match u32::from_str_radix(hash, 16) {
                    Err(_) if !first.is_null(row) => {
                        Err(Error::new(format!("\"{hash}\" is no result of HASHROW")))
                    }
                    parsed => Ok(teradata::bucket(parsed.unwrap_or(0)) as i32),
                };
                strict(hashes.iter().enumerate().map(bucket).collect())
            }
            (Kind::HashAmp(nodes), Data::I32(buckets)) => {
                let amp = |(row, &bucket): (usize, &i32)| match u32::try_from(bucket) {
                    Ok(bucket @ ..teradata::BUCKETS) => {
                        Ok(nodes[teradata::amp(bucket, nodes.len() as u32) as usize] as i32)
                    }
                    _ if first.is_null(row) => Ok(0),
                    _ => Err(Error::new(format!("{bucket} is no hash bucket"))),
                };
                strict(buckets.iter().enumerate().map(amp).collect())
            }
            _ => Err(Error::internal(format!("{} was given the wrong type", self.name))),
        }
    }
}
