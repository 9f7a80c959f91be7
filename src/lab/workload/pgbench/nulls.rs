//! pgbench takes a NULL in a result for the empty text, which leaves a hole in the statement that reads the variable.

use crate::base::types::DataType;
use crate::lab::workload::script::ScriptStatement;
use crate::lab::workload::value::ScriptValue;
use crate::sql::EditableSql;
use crate::store::export::words::name_at;

/// Those of a statement's result columns that show from its text that they may be NULL: a column that allows it, or
/// an aggregate or a subquery, which may find no row.
pub fn nullable_results(statement: &ScriptStatement) -> Vec<String> {
    let Some(sql) = EditableSql::new(statement.written.sql()) else { return Vec::new() };
    let Some(start) = sql.find(sql.all(), "returning").or_else(|| sql.find(sql.all(), "select")) else {
        return Vec::new();
    };
    let end = sql.find(start..sql.all().end, "from").unwrap_or(sql.all().end);
    let columns = || statement.analysis.tables.iter().flat_map(|table| &table.columns);
    let nullable = |item: std::ops::Range<usize>| {
        let last = item.clone().last()?;
        let source = if sql.sees(last - 1, "as") { last - 2 } else { last };
        let allows_null = |name: String| columns().any(|column| column.name == name && !column.not_null);
        let may_be_null =
            ["avg (", "max (", "min (", "sum (", "( select"].iter().any(|start| sql.sees(item.start, start))
                || name_at(&sql, source).is_some_and(allows_null);
        name_at(&sql, last).or_else(|| name_at(&sql, item.start)).filter(|_| may_be_null)
    };
    sql.split(start + 1..end, ",").into_iter().filter_map(nullable).collect()
}

/// `None` for text, which may stand for many types.
pub fn type_of(value: &ScriptValue) -> Option<DataType> {
    match value {
        ScriptValue::Bool(_) => Some(DataType::Boolean),
        ScriptValue::Int(_) => Some(DataType::BigInt),
        ScriptValue::Double(_) => Some(DataType::Double),
        ScriptValue::Decimal(_) => Some(DataType::NUMERIC),
        ScriptValue::Null | ScriptValue::Text(_) | ScriptValue::Sql(_) => None,
    }
}

/// SQL that reads the variable, and gives NULL where it is empty.
pub fn or_null(name: &str, ty: Option<DataType>) -> String {
    format!("nullif($text$:{name}$text$, ''){}", ty.map(|ty| format!("::{ty}")).unwrap_or_default())
}
