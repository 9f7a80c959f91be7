//! SQL functions that read the catalog: `shard_of`, and what the imitated systems build theirs from.

use crate::base::column::{Column, Data};
use crate::base::error::{Error, Result};
use crate::base::expr::typing::{self, Coercion};
use crate::base::expr::{Expr, ExprKind, ExternalFunction, Function};
use crate::base::types::{DataType, Value};
use crate::sql::parse_name;
use crate::store::catalog::Table;
use crate::store::database::Database;
use crate::store::router::{Scheme, ShardMap};
use std::fmt;
use std::sync::Arc;

impl Database {
    /// A call of a function that reads the catalog, such as `shard_of`; `None` for any other name.
    pub fn placement_function(&self, name: &str, arguments: &[Expr]) -> Option<Result<Expr>> {
        if name == "shard_of" {
            return Some(self.shard_call(name, arguments, |_, shard| shard as u64));
        }
        if let Some(value) = self.session_value(name, arguments) {
            return Some(value);
        }
        let extended =
            self.extensions.iter().find_map(|extension| (extension.function)(self, name, arguments));
        extended
            .or_else(|| self.session_function(name, arguments))
            .or_else(|| self.refuse_routine(name, arguments).map(Err))
    }

    /// A call that takes a table and a key, and gives the `number` of the key's shard.
    pub fn shard_call(
        &self,
        name: &str,
        arguments: &[Expr],
        number: fn(&Table, usize) -> u64,
    ) -> Result<Expr> {
        let [table, key @ ..] = arguments else {
            return Err(Error::undefined_function(format!("{name} needs a table and a key"))
                .with_hint(format!("Write {name}('t', 42).")));
        };
        let table = self.table_argument(name, table)?;
        let numbers: Vec<_> =
            (0..table.placement.shard_count()).map(|shard| number(&table, shard) as i64).collect();
        Ok(match table.placement.map().filter(|map| map.scheme != Scheme::Single) {
            Some(map) => {
                let key = typed_key(&table, map, key)?;
                let map = map.clone();
                external_call(name, &key, None, DataType::BigInt, move |key, rows| {
                    map.admit(key, rows)?;
                    let shards = map.route(key, rows, 0).into_iter().map(|shard| numbers[shard as usize]);
                    Ok(Column::new(DataType::BigInt, Data::I64(shards.collect())))
                })?
            }
            None => Expr::literal(Value::Int(numbers[0]), DataType::BigInt),
        })
    }

    /// The error for a function that a script defined, whose body was skipped.
    fn refuse_routine(&self, name: &str, arguments: &[Expr]) -> Option<Error> {
        let hint = self.catalog.routine_hint(name)?;
        let is_built_in = typing::function(name, arguments.to_vec(), &mut || Ok(Vec::new())).is_ok();
        (!is_built_in).then(|| {
            Error::unsupported(format!("calling the user-defined function {name}()")).with_hint(hint)
        })
    }

    /// The table that a function's first argument names.
    pub fn table_argument(&self, function: &str, argument: &Expr) -> Result<Arc<Table>> {
        match argument.as_literal().or_else(|| argument.arguments().first()?.as_literal()) {
            Some(Value::Text(name)) => self
                .table_or_global_index(&parse_name(name))
                .or_else(|error| self.catalog.table(name).cloned().map_err(|_| error)),
            _ => Err(Error::invalid_parameter_value(format!(
                "the first argument of {function} must be a table's name in quotes"
            ))),
        }
    }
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

/// A call that `evaluate` computes from its arguments' columns and their number of rows. With `takes`, every
/// argument is first converted to that type.
pub fn external_call(
    name: &str,
    arguments: &[Expr],
    takes: Option<DataType>,
    gives: DataType,
    evaluate: impl Fn(&[Arc<Column>], usize) -> Result<Column> + Send + Sync + 'static,
) -> Result<Expr> {
    let cast = |argument: &Expr| {
        let own = if argument.ty == DataType::Unknown { DataType::Text } else { argument.ty };
        typing::cast(argument.clone(), takes.unwrap_or(own), Coercion::Assignment)
    };
    let function = CatalogFunction { name: name.into(), evaluate: Box::new(evaluate) };
    Ok(Expr::call(
        Function::External(Arc::new(function)),
        arguments.iter().map(cast).collect::<Result<_>>()?,
        gives,
    ))
}

/// The arguments of a function that hashes them as a key. The first release hashed some types by their text.
pub fn as_hashed(database: &Database, arguments: &[Expr]) -> Result<Vec<Expr>> {
    let converted = |argument: &Expr| match database.settings.keeps_first_release()
        && ShardMap::was_hashed_as_text(argument.ty)
    {
        true => typing::cast(argument.clone(), DataType::Text, Coercion::Explicit),
        false => Ok(argument.clone()),
    };
    arguments.iter().map(converted).collect()
}

/// Marks an [`external_call`] whose answers go out of date with the next write.
pub fn as_snapshot(call: Expr) -> Expr {
    match &call.kind {
        ExprKind::Call(Function::External(function), arguments) => Expr::call(
            Function::External(Arc::new(SnapshotFunction(function.clone()))),
            arguments.clone(),
            call.ty,
        ),
        _ => call,
    }
}

#[derive(Debug)]
struct SnapshotFunction(Arc<dyn ExternalFunction>);

impl ExternalFunction for SnapshotFunction {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn is_snapshot(&self) -> bool {
        true
    }

    fn evaluate(&self, arguments: &[Arc<Column>], rows: usize) -> Result<Column> {
        self.0.evaluate(arguments, rows)
    }
}

/// A column of `values` that is NULL wherever `argument` is.
pub fn integers_like(argument: &Column, values: Vec<i32>) -> Column {
    Column { ty: DataType::Int, data: Data::I32(values), nulls: argument.nulls.clone() }
}

type Evaluate = dyn Fn(&[Arc<Column>], usize) -> Result<Column> + Send + Sync;

struct CatalogFunction {
    name: String,
    evaluate: Box<Evaluate>,
}

impl fmt::Debug for CatalogFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl ExternalFunction for CatalogFunction {
    fn name(&self) -> &str {
        &self.name
    }

    fn evaluate(&self, arguments: &[Arc<Column>], rows: usize) -> Result<Column> {
        (self.evaluate)(arguments, rows)
    }
}
