//! Statements that the first release did not carry out. Its workspaces hold them like any other, and do not say
//! what came of them. Were they to run now, they would change rows, and the random values of all later writes.

use crate::base::error::{Error, Result};
use crate::sql::definition::Alteration;
use crate::sql::{self, Ddl, Reader, Statement};
use crate::store::settings::failed_in_first_release;
use crate::systems;
use sqlparser::ast::SetExpr;
use sqlparser::tokenizer::TokenWithSpan;

const SKIPPED: &[&str] =
    &["set constraints", "create group", "create tablegroup", "alter tablegroup", "drop tablegroup"];
const REFUSED: &[&str] = &[
    "merge",
    "commit and chain",
    "rollback and chain",
    "alter cluster rebalance by",
    "create temp sequence",
    "create temporary sequence",
];
/// Of these it knew only the forms that it skipped.
const UNALTERABLE: &[&str] =
    &["alter type", "alter domain", "alter index", "alter view", "alter materialized view"];
const TABLE_DEFINITIONS: &[&str] = &[
    "create table",
    "create _ table",
    "create _ _ table",
    "create _ _ _ table",
    "create unique index",
    "alter table",
];
const REFUSED_CLAUSES: &[&str] = &[
    ") inherits (",
    ") not enforced",
    "nulls not distinct",
    "on commit drop",
    "on commit delete rows",
    "partition by co_hash",
    "primary key using index",
    "unique using index",
    "set schema",
];

/// Fails where the first release did, and gives the first words of a statement that it skipped.
pub fn review(tokens: &[TokenWithSpan]) -> Result<Option<&'static str>> {
    let (skipped, is_insert, has_later_words) = Reader::read_all(tokens.to_vec(), |reader| {
        let found = (reader.takes_which(SKIPPED), reader.sees("insert"), has_later_words(reader));
        reader.rest();
        Ok(found)
    })?;
    if skipped.is_some() {
        return Ok(skipped);
    }
    // An INSERT may be too long to read twice.
    let is_later = has_later_words
        || !is_insert && sql::parse(tokens.to_vec(), systems::is_command).as_ref().is_ok_and(is_later);
    if is_later { Err(refusal()) } else { Ok(None) }
}

fn refusal() -> Error {
    failed_in_first_release(Error::feature_not_supported("the first release could not run this statement"))
}

fn has_later_words(reader: &mut Reader) -> bool {
    if reader.sees_any(UNALTERABLE) {
        !finds(reader, &["owner to", "attach partition"])
    } else if reader.sees_any(TABLE_DEFINITIONS) {
        finds(reader, REFUSED_CLAUSES)
    } else if reader.sees("select") {
        finds(reader, &["into"])
    } else if reader.sees("insert") {
        // `nextval` could be a value of VALUES or SET, but not of a query.
        finds(reader, &["select", "values", "value", "set"])
            && reader.sees("select")
            && finds(reader, &["nextval (", "on conflict", "on duplicate"])
            && reader.sees("nextval")
    } else if reader.sees("update") {
        let sets_a_row = finds(reader, &["set ("]) && reader.takes("set");
        reader.skip_parentheses();
        sets_a_row && reader.sees("= ( select")
    } else {
        reader.sees_any(REFUSED)
    }
}

/// Moves on to the first of `phrases`, if there is one.
fn finds(reader: &mut Reader, phrases: &[&str]) -> bool {
    while !reader.at_end() && !reader.sees_any(phrases) {
        reader.next();
    }
    !reader.at_end()
}

fn is_later(statement: &Statement) -> bool {
    match statement {
        Statement::Query(query) => {
            sql::writing_with(query).is_some() || matches!(*query.body, SetExpr::Merge(_))
        }
        Statement::Ddl(ddl) => match &**ddl {
            Ddl::AlterTable { alterations, .. } => alterations.iter().any(is_later_alteration),
            Ddl::AlterPartitions(_) => true,
            _ => false,
        },
        _ => false,
    }
}

fn is_later_alteration(alteration: &Alteration) -> bool {
    match alteration {
        Alteration::SetType(column, _, Some(using)) => {
            sql::without_casts(using).to_string() != column.to_string()
        }
        Alteration::MoveColumn { .. }
        | Alteration::SetExpression(..)
        | Alteration::AlterIdentity { .. }
        | Alteration::Inherit(_)
        | Alteration::NoInherit(_)
        | Alteration::AlterConstraint { .. }
        | Alteration::RenameConstraint { .. } => true,
        _ => false,
    }
}
