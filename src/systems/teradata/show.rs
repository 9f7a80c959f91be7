//! What SHOW TABLE, SHOW VIEW and SHOW JOIN INDEX print. The text loads again.

use super::indexes::{IndexRole, indexes_of};
use crate::base::types::{DataType, Folding, RangedInt};
use crate::sql::attributes::{JoinIndexKind, TableLifetime, as_typed};
use crate::sql::definition::SequenceUse;
use crate::sql::{DEFAULT_SCHEMA, Name, quote_identifier, quote_literal, quote_table, split_name};
use crate::store::catalog::{ColumnDefault, GlobalIndex, Table, TableColumn};
use crate::store::database::Database;
use crate::store::router::Scheme;

const USUAL_OPTIONS: [&str; 5] =
    ["NO FALLBACK", "NO BEFORE JOURNAL", "NO AFTER JOURNAL", "CHECKSUM = DEFAULT", "DEFAULT MERGEBLOCKRATIO"];

/// `None` for what Teradata has no words for, such as a table that is placed by range.
pub fn definition(database: &Database, name: &Name) -> Option<String> {
    if let Some((table, index)) = database.join_index(name) {
        return Some(join_index(table, index) + ";");
    }
    let found = database.resolve(name)?;
    if let Some(view) = database.catalog.view(&found) {
        let columns: Vec<_> = view.column_names.iter().map(|name| quote(name)).collect();
        let columns = if columns.is_empty() { String::new() } else { format!(" ({})", columns.join(", ")) };
        return Some(format!("CREATE VIEW {}{columns} AS {};", quote_table(&view.name), view.query));
    }
    let table = database.catalog.table(&found).ok()?;
    has_words_for(table).then(|| create_table(database, table))
}

pub fn has_words_for(table: &Table) -> bool {
    let is_spread =
        table.placement.map().is_some_and(|map| matches!(map.scheme, Scheme::RowHash | Scheme::Random));
    let has_own_indexes = table.global_indexes.iter().all(|index| index.unique || index.join_index.is_some());
    is_spread && has_own_indexes
}

/// Names ignore case, so only one that is reserved or has a sign needs quotes.
fn quote(name: &str) -> String {
    let lower = name.to_ascii_lowercase();
    if quote_identifier(&lower) == lower { name.to_owned() } else { quote_identifier(name) }
}

fn table_name(table: &Table) -> String {
    let typed = |part| quote(as_typed(part, &table.attributes.spelling));
    match split_name(&table.name) {
        (DEFAULT_SCHEMA, name) => typed(name),
        (database, name) => format!("{}.{}", typed(database), typed(name)),
    }
}

pub fn column_name(column: &TableColumn) -> &str {
    as_typed(&column.name, [&column.attributes.spelling])
}

fn column_list(table: &Table, columns: &[usize]) -> String {
    let names: Vec<_> = columns.iter().map(|&at| quote(column_name(&table.columns[at]))).collect();
    format!("( {} )", names.join(" ,"))
}

pub fn create_table(database: &Database, table: &Table) -> String {
    let attributes = &table.attributes;
    let kind = if table.distinct_rows { "SET" } else { "MULTISET" };
    let lifetime = match attributes.lifetime {
        TableLifetime::Permanent => "",
        TableLifetime::Volatile => "VOLATILE ",
        TableLifetime::GlobalTemporary => "GLOBAL TEMPORARY ",
    };
    let options = if attributes.options.is_empty() {
        USUAL_OPTIONS.join(",\n     ")
    } else {
        attributes.options.join(",\n     ")
    };
    let mut elements: Vec<_> =
        table.columns.iter().map(|column| column_definition(database, column)).collect();
    elements.extend(constraints(table));
    let mut lines = vec![
        format!("CREATE {kind} {lifetime}TABLE {} ,{options}", table_name(table)),
        format!("     (\n      {})", elements.join(",\n      ")),
    ];
    lines.extend(index_clauses(table));
    lines.extend(
        attributes
            .empties_on_commit
            .map(|empties| format!("ON COMMIT {} ROWS", if empties { "DELETE" } else { "PRESERVE" })),
    );
    lines.extend(table.sample_of.map(|rows| format!("SAMPLE OF {rows} ROWS")));
    lines.join("\n") + ";"
}

fn constraints(table: &Table) -> Vec<String> {
    let named = |name: &str| format!("CONSTRAINT {}", quote(name));
    let primary =
        table.primary_unique_key().map(|key| format!("PRIMARY KEY {}", column_list(table, &key.columns)));
    let checks = table.checks.iter().map(|check| format!("{} CHECK ( {} )", named(&check.name), check.expr));
    let references = table.foreign_keys.iter().map(|key| {
        let columns: Vec<_> = key.parent_columns.iter().map(|name| quote(name)).collect();
        let columns = if columns.is_empty() { String::new() } else { format!(" ( {} )", columns.join(" ,")) };
        let (own, parent) = (column_list(table, &key.columns), quote_table(&key.parent));
        let check = if key.options.not_enforced { "WITH NO CHECK OPTION " } else { "" };
        format!("{} FOREIGN KEY {own} REFERENCES {check}{parent}{columns}", named(&key.name))
    });
    primary.into_iter().chain(checks).chain(references).collect()
}

/// A PRIMARY KEY stands among the columns, and is the primary index unless a clause names another.
fn index_clauses(table: &Table) -> Vec<String> {
    let (mut primary, mut secondary) = (Some("NO PRIMARY INDEX ".to_owned()), Vec::new());
    for index in indexes_of(table).into_iter().filter(|index| !index.columns.is_empty()) {
        let clause = |kind: &str| {
            let name = index.name.map(|name| quote(name) + " ").unwrap_or_default();
            format!(
                "{}{kind} {name}{}",
                if index.unique { "UNIQUE " } else { "" },
                column_list(table, index.columns)
            )
        };
        match index.role {
            IndexRole::Primary if index.columns == table.primary_key => primary = None,
            IndexRole::Primary => primary = Some(clause("PRIMARY INDEX")),
            IndexRole::Secondary => secondary.push(clause("INDEX")),
            IndexRole::PrimaryKey | IndexRole::Join(_) => {}
        }
    }
    primary.into_iter().chain(table.local_partition_clause()).chain(secondary).collect()
}

/// A type that Teradata lacks keeps its own name.
pub fn type_name(column: &TableColumn) -> String {
    match (column.ty.base(), &column.attributes.written_type) {
        _ if column.ty == DataType::Ranged(RangedInt { bytes: 1, unsigned: false }) => "BYTEINT".into(),
        (DataType::Int, _) if column.ty == DataType::Int => "INTEGER".into(),
        (DataType::Double, _) => "FLOAT".into(),
        (DataType::Decimal(Some((precision, scale))), _) => format!("DECIMAL({precision},{scale})"),
        (DataType::Decimal(None), _) => "NUMBER".into(),
        (DataType::Char(length @ 1..), _) => format!("CHAR({length})"),
        (DataType::Varchar(Some(length)), _) => format!("VARCHAR({length})"),
        (DataType::Enum(_), _) => column.ty.to_string(),
        (_, Some(written)) if !column.ty.is_integer() => written.text.to_uppercase(),
        _ => column.ty.to_string().to_uppercase(),
    }
}

pub fn is_casespecific(column: &TableColumn) -> bool {
    column.ty.collation().is_none_or(|collation| collation.folding == Folding::Exact)
}

fn column_definition(database: &Database, column: &TableColumn) -> String {
    let attributes = &column.attributes;
    let mut words = vec![quote(column_name(column)), type_name(column)];
    let character_set = attributes.character_set.as_deref().or(column.ty.is_text().then_some("unicode"));
    words.extend(character_set.map(|name| format!("CHARACTER SET {}", name.to_uppercase())));
    words.extend(attributes.uppercase.then(|| "UPPERCASE".into()));
    if column.ty.is_text() {
        words.push(if is_casespecific(column) { "CASESPECIFIC" } else { "NOT CASESPECIFIC" }.into());
    }
    let format = attributes.format.as_deref().or((column.ty == DataType::Date).then_some("YYYY-MM-DD"));
    words.extend(format.map(|format| format!("FORMAT {}", quote_literal(format))));
    words.extend(attributes.title.as_ref().map(|title| format!("TITLE {}", quote_literal(title))));
    words.extend(column.not_null.then(|| "NOT NULL".into()));
    words.extend(column.default.as_ref().map(|default| match default {
        ColumnDefault::Expression(value) => format!("DEFAULT {value}"),
        ColumnDefault::Generated(value) => format!("GENERATED ALWAYS AS ({value}) STORED"),
        ColumnDefault::Sequence { name, kind } => {
            let when = if *kind == SequenceUse::Always { "ALWAYS" } else { "BY DEFAULT" };
            let (start, step) =
                database.catalog.sequence(name).map_or((1, 1), |own| (own.start, own.increment));
            format!("GENERATED {when} AS IDENTITY (START WITH {start} INCREMENT BY {step})")
        }
    }));
    words.extend(attributes.storage.iter().cloned());
    words.join(" ")
}

pub fn join_index(table: &Table, index: &GlobalIndex) -> String {
    let (name, on) = (quote(&index.table.name), table_name(table));
    let (held, key) =
        (column_list(table, &index.covering), column_list(table, &index.columns[..index.key_length]));
    if index.join_index == Some(JoinIndexKind::Hash) {
        return format!("CREATE HASH INDEX {name} {held} ON {on}\nBY {key} ORDER BY HASH {key}");
    }
    let row_id = if index.join_index == Some(JoinIndexKind::WithRowId) { " ,ROWID" } else { "" };
    format!(
        "CREATE JOIN INDEX {name} AS\nSELECT {}{row_id} FROM {on}\nPRIMARY INDEX {key}",
        &held[2..held.len() - 2]
    )
}
