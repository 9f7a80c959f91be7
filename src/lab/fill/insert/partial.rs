//! Unique indexes on expressions or on some of the rows, and exclusion constraints.
//!
//! Where no column of one can be numbered, the rows that repeat a key are put outside its condition: under `(account_id) WHERE is_default`, only
//! the first address of each account can be the default.

use super::TableInsert;
use crate::base::error::Result;
use crate::lab::generate::checks::{CheckTrial, DecidedValue, ValueRole, columns_in, tokens};
use crate::lab::generate::{bare, cast};
use crate::sql::{name_of, parse_expression};
use crate::store::catalog::Table;
use sqlparser::ast::{BinaryOperator, Expr};
use sqlparser::tokenizer::Token;

pub struct WrittenKey {
    /// Those that it names, within expressions too.
    pub columns: Vec<usize>,
    /// The rows that it covers, unless that is all that could clash.
    pub condition: Option<String>,
}

impl WrittenKey {
    pub fn all(table: &Table) -> Vec<Self> {
        let parts = table.written.iter().filter(|part| part.forbids_duplicates());
        parts.map(|part| Self::read(&part.sql, table)).filter(|key| !key.columns.is_empty()).collect()
    }

    fn read(sql: &str, table: &Table) -> Self {
        let tokens = tokens(sql);
        let place_of = |keyword: &str| {
            tokens.iter().position(|token| {
                matches!(token, Token::Word(word) if word.quote_style.is_none() && word.value.eq_ignore_ascii_case(keyword))
            })
        };
        let mut columns =
            columns_in(&tokens[..place_of("include").or(place_of("where")).unwrap_or(tokens.len())], table);
        columns.dedup();
        let condition =
            place_of("where").map(|at| tokens[at + 1..].iter().map(Token::to_string).collect::<String>());
        let names = table.column_names(&columns);
        let is_vacuous =
            |sql: &String| parse_expression(sql).is_ok_and(|expr| only_excludes_nulls(&expr, &names));
        Self { columns, condition: condition.filter(|sql| !is_vacuous(sql)) }
    }
}

/// NULLs in a key would not clash anyway.
fn only_excludes_nulls(condition: &Expr, key: &[String]) -> bool {
    match bare(condition) {
        Expr::IsNotNull(operand) => {
            matches!(bare(operand), Expr::Identifier(name) if key.contains(&name_of(name)))
        }
        Expr::BinaryOp { left, op: BinaryOperator::And, right } => {
            only_excludes_nulls(left, key) && only_excludes_nulls(right, key)
        }
        _ => false,
    }
}

impl TableInsert<'_> {
    /// `usual` has the values as they were before the checks were satisfied.
    pub(super) async fn put_repeats_outside(
        &mut self,
        keys: &[WrittenKey],
        trial: &CheckTrial<'_>,
        usual: &[Option<DecidedValue>],
    ) -> Result<()> {
        // A key's values are written a second time below, and must come out the same.
        for &column in keys.iter().flat_map(|key| &key.columns) {
            if let Some(value) = self.values[column].as_mut().filter(|value| value.role == ValueRole::Free)
                && value.sql.contains("random")
            {
                value.sql = self.source.pick(&cast(&value.sql, self.table.columns[column].ty));
            }
        }
        let before = self.values.clone();
        for key in keys {
            let parts = key
                .columns
                .iter()
                .map(|&column| before[column].as_ref().filter(|value| value.role != ValueRole::Counter));
            let parts: Option<Vec<&str>> = parts.map(|value| Some(value?.sql.as_str())).collect();
            if let (Some(parts), Some(condition)) = (parts, &key.condition)
                && let Some((column, outside)) = trial.value_against(condition, usual).await?
                && let Some(value) = &mut self.values[column]
            {
                let turn = format!("row_number() OVER (PARTITION BY {} ORDER BY i)", parts.join(", "));
                let inside = cast(&value.sql, self.table.columns[column].ty);
                value.sql = format!("CASE WHEN {turn} = 1 THEN {inside} ELSE {outside} END");
            }
        }
        Ok(())
    }
}
