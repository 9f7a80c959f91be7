//! Statements that the first release did not carry out. Its workspaces hold them like any other, and do not say
//! what came of them. Were they to run now, they would change rows, and the random values of all later writes.

use crate::base::error::Result;
use crate::sql::definition::Alteration;
use crate::sql::{self, Ddl, Name, Reader, Statement};
use crate::store::database::Database;
use crate::store::settings::unknown_to_first_release;
use crate::systems;
use sqlparser::ast::{Insert, SelectItem, SetExpr};
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, TokenWithSpan};

const SKIPPED: &[&str] =
    &["set constraints", "create group", "create tablegroup", "alter tablegroup", "drop tablegroup"];
const REFUSED: &[&str] = &[
    "merge",
    "set shardlab . foreign_keys",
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
    "set tablegroup",
    ", constraint _ not null",
    ", not null",
    "add constraint _ not null",
    "add not null",
    "default sysdate ,",
    "default sysdate )",
    "null with default",
    ") ascii",
    ") algorithm",
];
const WITH_QUERIES: &[&str] = &[
    "create table",
    "create _ table",
    "create _ _ table",
    "create view",
    "create or replace view",
    "create materialized view",
    "delete",
    "explain",
    "insert",
    "prepare",
    "replace into",
    "update",
    "with",
];
const REFUSED_IN_QUERIES: &[&str] = &[
    "from only _",
    "join only _",
    "update only _",
    "using only _",
    "merge into",
    "last_insert_id (",
    "as ( delete from",
    "as ( insert into",
    "as ( update _",
];

/// Fails where the first release did, and gives the first words of a statement that it skipped.
pub fn review(tokens: &[TokenWithSpan], database: &Database) -> Result<Option<&'static str>> {
    if inserts_literals(tokens) {
        return Ok(None);
    }
    let read = |test: fn(&mut Reader) -> bool| read_with(tokens, test);
    if let Some(words) = read_with(tokens, |reader| reader.takes_which(SKIPPED))? {
        return Ok(Some(words));
    }
    let is_partition =
        |name: Name| database.resolve(&name).is_some_and(|found| database.catalog.is_partition(&found));
    let is_later = read(has_later_words)?
        || read(has_later_clause)?
        || read_with(tokens, changed_table)?.is_some_and(is_partition)
        || read_with(tokens, deleted_beside_others)?.is_some_and(|name| database.resolve(&name).is_none())
        || sql::parse(tokens.to_vec(), systems::is_command).as_ref().is_ok_and(is_later);
    if is_later { Err(unknown_to_first_release()) } else { Ok(None) }
}

/// Such an INSERT has nothing that the release lacked, and may be too long to read twice.
fn inserts_literals(tokens: &[TokenWithSpan]) -> bool {
    use Keyword::{DEFAULT, FALSE, INSERT, NULL, SELECT, TRUE, VALUES};
    let mut words = tokens.iter().filter_map(|next| match &next.token {
        Token::Word(word) => Some(word.keyword),
        Token::HashMinus => Some(Keyword::NoKeyword),
        _ => None,
    });
    words.next() == Some(INSERT)
        && words.find(|word| [SELECT, VALUES].contains(word)) == Some(VALUES)
        && words.all(|word| [DEFAULT, FALSE, NULL, TRUE].contains(&word))
}

fn read_with<T>(tokens: &[TokenWithSpan], rule: impl FnOnce(&mut Reader) -> T) -> Result<T> {
    Reader::read_all(tokens.to_vec(), |reader| {
        let found = rule(reader);
        reader.rest();
        Ok(found)
    })
}

fn has_later_words(reader: &mut Reader) -> bool {
    if reader.sees_any(UNALTERABLE) {
        !finds(reader, &["owner to", "attach partition"])
    } else if reader.sees("alter table _ rename _") && *reader.peek(5) == Token::EOF {
        true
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
    } else if reader.sees_any(&["commit", "end", "rollback", "abort"]) {
        finds(reader, &["and chain", "and no chain"])
    } else {
        reader.sees_any(REFUSED)
    }
}

/// Whether a statement that holds a query or a write has, at any depth, a form that the release could not read or bind.
fn has_later_clause(reader: &mut Reader) -> bool {
    if !reader.sees_any(WITH_QUERIES) {
        return false;
    }
    let (mut depth, mut takes_subqueries, mut assigns) = (0, true, false);
    while !reader.at_end() {
        if depth == 0 {
            takes_subqueries &= !reader.sees_any(&["returning", "do update", "on duplicate key update"]);
            assigns = reader.sees("set") || assigns && !reader.sees_any(&["from", "where", "returning"]);
        }
        if reader.sees_any(REFUSED_IN_QUERIES)
            || *reader.peek(0) == Token::HashMinus
            || !takes_subqueries && reader.sees("( select")
        {
            return true;
        }
        if assigns && depth == 0 && reader.sees_any(&["set (", ", ("]) {
            reader.next();
            reader.skip_parentheses();
            if reader.sees_any(&["= ( select", "= row ("]) {
                return true;
            }
            continue;
        }
        depth += i32::from(reader.sees("(")) - i32::from(reader.sees(")"));
        reader.next();
    }
    false
}

fn changed_table(reader: &mut Reader) -> Option<Name> {
    reader.takes_any(&["update", "delete from"]).then(|| reader.name().ok())?
}

/// In MySQL that may be an alias which USING gives.
fn deleted_beside_others(reader: &mut Reader) -> Option<Name> {
    reader.sees("delete from _ using").then(|| changed_table(reader))?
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
        // MySQL's forms, which name the table to delete from apart from its join.
        Statement::Delete(delete) => !delete.tables.is_empty(),
        Statement::Insert(insert) => takes_on_for_an_alias(insert),
        _ => false,
    }
}

/// As in `SELECT 1 ON CONFLICT`, where no FROM or other clause ends the list.
fn takes_on_for_an_alias(insert: &Insert) -> bool {
    let Some(query) = insert.source.as_ref().filter(|_| insert.on.is_some()) else { return false };
    let mut last = &*query.body;
    while let SetExpr::SetOperation { right, .. } = last {
        last = right;
    }
    let SetExpr::Select(select) = last else { return false };
    let ends_with_item =
        select.projection.last().is_some_and(|item| matches!(item, SelectItem::UnnamedExpr(_)));
    ends_with_item
        && select.from.is_empty()
        && select.selection.is_none()
        && query.order_by.is_none()
        && query.limit_clause.is_none()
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
