//! Reads from a statement's tokens which table each column belongs to, so that its text can be added to and
//! otherwise left as it was typed.

use crate::lab::advisor::advise::schema::SchemaMap;
use crate::sql::{EditableSql, parse_name};
use crate::store::database::Database;
use std::ops::Range;

/// The words that end a FROM clause or a condition.
const CLAUSES: [&str; 17] = [
    "where",
    "group",
    "having",
    "window",
    "order",
    "limit",
    "offset",
    "fetch",
    "for",
    "returning",
    "qualify",
    "union",
    "intersect",
    "except",
    "lock",
    "set",
    ";",
];
const JOINING: [&str; 10] =
    ["join", "inner", "left", "right", "full", "cross", "natural", "straight_join", "on", "using"];

pub struct StatementScopes<'a> {
    pub sql: EditableSql<'a>,
    /// For each token, the brackets around it, except those that only group joins.
    depths: Vec<usize>,
    /// Each SELECT, UPDATE and DELETE, outer ones first.
    pub blocks: Vec<Range<usize>>,
    pub sources: Vec<NamedSource>,
    schema: &'a SchemaMap,
}

/// Something that a block reads.
pub struct NamedSource {
    pub block: usize,
    /// `None` for a view or a subquery.
    pub table: Option<usize>,
    /// Its name in the catalog, if it is a view.
    pub view: Option<String>,
    /// As it is written before a column.
    pub label: String,
    /// The list of the USING that joins it.
    pub using: Option<Range<usize>>,
}

/// A column of a table, as it is named at some place.
#[derive(Clone)]
pub struct ColumnMention {
    pub source: usize,
    pub table: usize,
    pub column: usize,
    pub tokens: Range<usize>,
}

impl<'a> StatementScopes<'a> {
    pub fn new(text: &'a str, schema: &'a SchemaMap, database: &Database) -> Option<Self> {
        let sql = EditableSql::new(text)?;
        let depths = depths(&sql);
        let mut scopes = Self { sql, depths, blocks: Vec::new(), sources: Vec::new(), schema };
        for start in scopes.sql.all() {
            let is_write = scopes.is_any(start, &["update", "delete"])
                && (start == 0 || scopes.follows(start, &["(", ")"]));
            if is_write || scopes.sql.sees(start, "select") {
                let depth = scopes.depths[start];
                let ends = |&at: &usize| {
                    let is_next = ["union", "intersect", "except", "on conflict", "on duplicate"]
                        .iter()
                        .any(|it| scopes.sql.sees(at, it));
                    scopes.depths[at] < depth || scopes.depths[at] == depth && is_next
                };
                let end = (start..scopes.depths.len()).find(ends).unwrap_or(scopes.depths.len());
                scopes.blocks.push(start..end);
                scopes.read_sources(start..end, database);
            }
        }
        Some(scopes)
    }

    pub fn token(&self, at: usize) -> &'a str {
        self.sql.text(at..at + 1)
    }

    pub fn is_any(&self, at: usize, words: &[&str]) -> bool {
        words.iter().any(|word| self.token(at).eq_ignore_ascii_case(word))
    }

    pub fn follows(&self, at: usize, words: &[&str]) -> bool {
        at > 0 && self.is_any(at - 1, words)
    }

    /// Whether a term of a condition can end before `at`.
    pub fn ends_term(&self, at: usize) -> bool {
        at >= self.depths.len()
            || self.is_any(at, &["and", "or", ")", ","])
            || self.is_any(at, &CLAUSES)
            || self.is_any(at, &JOINING)
    }

    /// The ON or WHERE of which the term at `tokens` is a part that has to hold. One under an OR, a NOT, a CASE or a
    /// function need not, and so implies nothing.
    pub fn condition_of(&self, tokens: Range<usize>) -> Option<usize> {
        if !self.follows(tokens.start, &["on", "where", "and", "("]) || !self.ends_term(tokens.end) {
            return None;
        }
        let opening = self.bound((0..tokens.start).rev(), [")", "]", "end"], ["(", "[", "case"])??;
        let closing = self.bound(tokens.end..self.depths.len(), ["(", "[", "case"], [")", "]", "end"])?;
        if self.sql.sees(opening, "(") {
            return self.condition_of(opening..closing.filter(|&at| self.sql.sees(at, ")"))? + 1);
        }
        // The WHERE of an aggregate's FILTER narrows no table.
        Some(opening).filter(|&at| self.is_any(at, &["on", "where"]) && !self.follows(at, &["("]))
    }

    /// The first of `tokens` that is outside the chain of ANDs in which they start. `None` if an OR comes first.
    fn bound(
        &self,
        tokens: impl Iterator<Item = usize>,
        inward: [&str; 3],
        outward: [&str; 3],
    ) -> Option<Option<usize>> {
        let mut depth = 0;
        for at in tokens {
            let is_name =
                self.follows(at, &["."]) || self.is_any(at, &["left", "right"]) && self.sql.sees(at + 1, "(");
            match depth {
                _ if is_name => {}
                _ if self.is_any(at, &inward) => depth += 1,
                1.. => depth -= usize::from(self.is_any(at, &outward)),
                0 if self.is_any(at, &["or", "xor"]) => return None,
                0 if self.is_any(at, &outward) || self.ends_term(at) && !self.sql.sees(at, "and") => {
                    return Some(Some(at));
                }
                0 => {}
            }
        }
        Some(None)
    }

    /// The tokens of `block` that are in none of its brackets.
    fn top_level(&self, block: Range<usize>) -> impl Iterator<Item = usize> {
        let depth = self.depths[block.start];
        block.filter(move |&at| self.depths[at] == depth)
    }

    /// What stands between `opening`, such as WHERE, and the block's next clause.
    pub fn clause(&self, block: usize, opening: &str) -> Option<Range<usize>> {
        let range = self.blocks[block].clone();
        let start = self.top_level(range.clone()).find(|&at| self.sql.sees(at, opening))?
            + opening.split(' ').count();
        let end = self.top_level(range.clone()).find(|&at| at >= start && self.is_any(at, &CLAUSES));
        Some(start..end.unwrap_or(range.end)).filter(|clause| !clause.is_empty())
    }

    /// The end of the name that starts at `start`, which may have several parts.
    pub fn name_end(&self, start: usize) -> Option<usize> {
        let mut end = self.sql.sees(start, "_").then_some(start + 1)?;
        while self.sql.sees(end, ". _") {
            end += 2;
        }
        Some(end)
    }

    pub fn table_named(&self, tokens: Range<usize>, database: &Database) -> Option<usize> {
        let name = database.resolve(&parse_name(self.sql.text(tokens)))?;
        self.schema.find(database.catalog.root(&name))
    }

    fn read_sources(&mut self, block: Range<usize>, database: &Database) {
        let (mut starts, mut is_listing) = (Vec::new(), false);
        for at in self.top_level(block.clone()) {
            let opens_list = self.sql.sees(at, "from") && !self.follows(at, &["distinct"])
                || at == block.start && self.sql.sees(at, "update")
                || self.sql.sees(at, "using _");
            is_listing = opens_list || is_listing && !self.is_any(at, &CLAUSES);
            if opens_list || is_listing && self.is_any(at, &[",", "join", "straight_join"]) {
                let is_passed =
                    |&at: &usize| self.is_any(at, &["only", "lateral"]) || groups_joins(&self.sql, at);
                starts.push(at + 1 + (at + 1..).take_while(is_passed).count());
            }
        }
        for start in starts {
            let named = self.name_end(start).filter(|&end| !self.sql.sees(end, "("));
            let open = self.name_end(start).unwrap_or(start);
            let Some(end) = named.or_else(|| Some(self.sql.inside(open)?.end + 1)) else { continue };
            let alias = end + usize::from(self.sql.sees(end, "as"));
            let has_alias = self.sql.sees(alias, "_")
                && !self.ends_term(alias)
                && !self.is_any(alias, &["from", "force", "use"]);
            let next = if has_alias { alias + 1 } else { end };
            self.sources.push(NamedSource {
                using: self.sql.inside(next + 1).filter(|_| self.sql.sees(next, "using")),
                block: self.blocks.len() - 1,
                table: named.and_then(|end| self.table_named(start..end, database)),
                view: named
                    .and_then(|end| database.resolve(&parse_name(self.sql.text(start..end))))
                    .filter(|name| database.catalog.view(name).is_some()),
                label: self.token(if has_alias { alias } else { end - 1 }).into(),
            });
        }
    }

    /// The two columns that each name in a source's USING stands for: an earlier source's, and its own.
    pub fn using_pairs(&self, source: usize) -> Vec<[ColumnMention; 2]> {
        let mention = |source: usize, at: usize| {
            let table = self.sources[source].table?;
            let column = self.schema.table(table).find_column(&unquoted(self.token(at)))?;
            Some(ColumnMention { source, table, column, tokens: at..at + 1 })
        };
        let pair = |at: usize| {
            Some([self.before(source).find_map(|other| mention(other, at))?, mention(source, at)?])
        };
        self.sources[source].using.clone().unwrap_or_default().filter_map(pair).collect()
    }

    /// The sources of its block that come before `source`.
    pub fn before(&self, source: usize) -> impl Iterator<Item = usize> {
        (0..source).filter(move |&other| self.sources[other].block == self.sources[source].block)
    }

    /// Whether a column of something other than a table is named at `start`, as `source.column`.
    pub fn is_derived(&self, start: usize) -> bool {
        let is_named = |source: &NamedSource| {
            source.table.is_none() && unquoted(&source.label) == unquoted(self.token(start))
        };
        self.sql.sees(start, "_ . _") && self.sources.iter().any(is_named)
    }

    /// The column whose name starts at `start`.
    pub fn column_at(&self, start: usize) -> Option<ColumnMention> {
        let end = self
            .name_end(start)
            .filter(|&end| !self.follows(start, &[".", "::"]) && !self.sql.sees(end, "("))?;
        let (name, qualifier) =
            (unquoted(self.token(end - 1)), (end - start > 1).then(|| unquoted(self.token(end - 3))));
        for block in (0..self.blocks.len()).rev().filter(|&block| self.blocks[block].contains(&start)) {
            let own = self.sources.iter().enumerate().filter(|(_, source)| source.block == block);
            let possible: Vec<_> = own
                .filter(|(_, source)| qualifier.as_ref().is_none_or(|it| *it == unquoted(&source.label)))
                .collect();
            let found = possible.iter().find_map(|&(source, named)| {
                let (table, tokens) = (named.table?, start..end);
                Some(ColumnMention {
                    source,
                    table,
                    column: self.schema.table(table).find_column(&name)?,
                    tokens,
                })
            });
            // A subquery's or a view's columns are not known, and may well include it.
            if found.is_some()
                || possible.iter().any(|(_, source)| qualifier.is_some() || source.table.is_none())
            {
                return found;
            }
        }
        None
    }
}

fn depths(sql: &EditableSql) -> Vec<usize> {
    // For each bracket that is open, whether it counts.
    let (mut depths, mut open) = (Vec::new(), Vec::new());
    for at in sql.all() {
        if sql.sees(at, ")") || sql.sees(at, "]") {
            open.pop();
        }
        depths.push(open.iter().filter(|counts| **counts).count());
        if sql.sees(at, "(") || sql.sees(at, "[") {
            open.push(!groups_joins(sql, at));
        }
    }
    depths
}

/// Whether the token is a parenthesis such as those in `FROM ((a JOIN b ON …) JOIN c ON …)`.
fn groups_joins(sql: &EditableSql, at: usize) -> bool {
    let before = (0..at).rfind(|&earlier| !sql.sees(earlier, "("));
    sql.sees(at, "(")
        && before.is_some_and(|word| sql.sees(word, "from") || sql.sees(word, "join"))
        && sql.inside(at).is_some_and(|inner| {
            sql.find(inner.clone(), "join").is_some() && sql.find(inner, "select").is_none()
        })
}

/// The name that a word stands for.
pub fn unquoted(word: &str) -> String {
    match word.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(name) => name.replace("\"\"", "\""),
        None => word.trim_matches('`').to_ascii_lowercase(),
    }
}
