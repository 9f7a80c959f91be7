//! Finding and replacing names in SQL that is kept as text.

use crate::sql::{EditableSql, quote_identifier, quote_table, split_name};

/// PostgreSQL's, in bytes.
pub const LONGEST_NAME: usize = 63;

/// The words after which a name is a table's.
const BEFORE_TABLE: &[&str] = &[
    "from",
    "into",
    "join",
    "on",
    "only",
    "references",
    "sequence",
    "setof",
    "table",
    "to",
    "update",
    "view",
];

/// The name that the token at `at` stands for, if it is a word.
pub fn name_at(sql: &EditableSql, at: usize) -> Option<String> {
    let text = sql.sees(at, "_").then(|| sql.text(at..at + 1))?;
    Some(match text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => quoted.replace("\"\"", "\""),
        None => text.trim_matches('`').to_ascii_lowercase(),
    })
}

/// Every name outside strings.
pub fn names_in(text: &str) -> Vec<String> {
    let Some(sql) = EditableSql::new(text) else { return Vec::new() };
    sql.all().filter_map(|at| name_at(&sql, at)).collect()
}

/// Whether `phrase` stands anywhere in `text`, outside strings.
pub fn has_phrase(text: &str, phrase: &str) -> bool {
    EditableSql::new(text).is_some_and(|sql| sql.all().any(|at| sql.sees(at, phrase)))
}

/// In lower case, without what follows a sign.
pub fn first_word(text: &str) -> String {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default().to_lowercase()
}

/// `text` with each token replaced for which `new` gives something.
pub fn with_tokens_replaced(text: &str, new: impl Fn(&EditableSql, usize) -> Option<String>) -> String {
    let edit = |sql: EditableSql| sql.edited(sql.all().filter_map(|at| Some((at..at + 1, new(&sql, at)?))));
    EditableSql::new(text).and_then(edit).unwrap_or_else(|| text.to_owned())
}

pub fn with_word_renamed(text: &str, old: &str, new: &str) -> String {
    with_tokens_replaced(text, |sql, at| (name_at(sql, at)? == old).then(|| quote_identifier(new)))
}

/// Both names are the catalog's. A column that is called as the table is stays as it is. `spelt` is the new one as SQL, without its schema.
pub fn with_table_renamed(text: &str, (old, new): (&str, &str), spelt: &str) -> String {
    let ((schema, short), (new_schema, _)) = (split_name(old), split_name(new));
    with_tokens_replaced(text, |sql, at| {
        let is = |at: usize, name: &str| name_at(sql, at).is_some_and(|own| own == name);
        if schema != new_schema && is(at, schema) && sql.sees(at + 1, ".") && is(at + 2, short) {
            return Some(quote_identifier(new_schema));
        }
        let is_dotted = sql.sees(at + 1, ".") || at >= 2 && is(at - 2, schema) && sql.sees(at - 1, ".");
        let is_table = is_dotted || at >= 1 && BEFORE_TABLE.iter().any(|word| is(at - 1, word));
        let needs_schema = schema != new_schema && !is_dotted;
        (is_table && is(at, short)).then(|| if needs_schema { quote_table(new) } else { spelt.to_owned() })
    })
}

/// The same for two texts that differ only in case, spaces, needless quotes and parentheses.
pub fn normalized(text: &str) -> String {
    let Some(sql) = EditableSql::new(text) else { return text.to_owned() };
    let tokens = sql.all().map(|at| name_at(&sql, at).unwrap_or_else(|| sql.text(at..at + 1).to_owned()));
    tokens.filter(|token| token != "(" && token != ")").collect::<Vec<_>>().join(" ")
}

/// The pieces that are not empty, with a space between them.
pub fn spaced<'a>(pieces: impl IntoIterator<Item = &'a str>) -> String {
    pieces.into_iter().filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(" ")
}

/// `wanted`, cut to what a name may have, and numbered if `taken` has it. It then joins `taken`.
pub fn claim_name(wanted: &str, taken: &mut std::collections::HashSet<String>) -> String {
    let numbers = std::iter::once(String::new()).chain((1_u32..).map(|number| number.to_string()));
    let mut names = numbers.map(|number| {
        format!("{}{number}", &wanted[..wanted.floor_char_boundary(LONGEST_NAME - number.len())])
    });
    names.find(|name| taken.insert(name.clone())).unwrap_or_default()
}
