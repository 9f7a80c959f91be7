//! Keys, checks and indexes, wherever a vendor lets them stand.

use crate::base::error::Result;
use crate::sql::constraint::{ConstraintOptions, Deferral, ReferenceRules, ReferentialAction};
use crate::sql::definition::{
    Alteration, Constraint, ConstraintKind, Ddl, IndexPlacement, IndexTerms, TableElements,
};
use crate::sql::name_of;
use crate::sql::reader::Reader;
use sqlparser::ast::{Expr, Ident};
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

/// The words before INDEX or KEY.
#[derive(Default)]
struct IndexKind {
    unique: bool,
    global: bool,
    clustered: bool,
    local: bool,
    columnar: bool,
}

/// An item of an index; `None` for an expression that cannot be read.
type IndexItem = Option<Expr>;

fn as_column(item: &IndexItem) -> Option<Ident> {
    if let Some(Expr::Identifier(column)) = item { Some(column.clone()) } else { None }
}

fn all_columns(items: &[IndexItem]) -> Vec<Ident> {
    items.iter().map(as_column).collect::<Option<_>>().unwrap_or_default()
}

fn index_terms(items: Vec<IndexItem>, predicate: Option<Expr>) -> Option<IndexTerms> {
    Some(IndexTerms { items: items.into_iter().collect::<Option<_>>()?, predicate })
}

impl Reader {
    /// Reads a constraint or an index in a table's list of columns, if one is next.
    pub(super) fn table_constraint(&mut self, elements: &mut TableElements) -> Result<bool> {
        let span = self.span();
        let named = self.takes("constraint");
        let has_name = named && !self.sees_any(&["primary key", "foreign key", "unique", "check"]);
        let name = has_name.then(|| self.word()).transpose()?;
        if self.sees_temporal_key() {
            self.skip_item();
            elements.skipped.push("a key WITHOUT OVERLAPS or with a PERIOD".into());
            return Ok(true);
        }
        let start = self.position();
        let mut constraint = if let Some(kind) = self.key_using_index() {
            Constraint { using_index: Some(self.word()?), ..Constraint::new(name, Vec::new(), kind, span) }
        } else if self.takes("primary key") {
            // MySQL lets it have a name here, and still calls it PRIMARY.
            self.sees_any(&["_ (", "_ using _ ("]).then(|| self.next());
            self.takes("using _");
            let (prefixes, columns) = (self.prefixes_ahead(), self.indexed_columns()?);
            self.skip_index_options();
            Constraint { prefixes, ..Constraint::new(name, columns, ConstraintKind::PrimaryKey, span) }
        } else if self.takes("foreign key") {
            let index_name = self.sees("_ (").then(|| self.ident()).transpose()?.map(|name| name.value);
            let columns = self.tuple(Self::ident)?;
            self.expect("references")?;
            Constraint { index_name, ..Constraint::new(name, columns, self.references(false)?, span) }
        } else if self.sees("check (") && self.takes("check") {
            Constraint::new(name, Vec::new(), self.check()?, span)
        } else if self.takes("not null") {
            Constraint::new(name, vec![self.ident()?], ConstraintKind::NotNull, span)
        } else if self.sees_any(&["exclude using", "exclude ("]) {
            elements.skipped.push("EXCLUDE".into());
            Constraint::new(name, self.exclusion()?, ConstraintKind::Exclusion, span)
        } else if self.sees_inline_index() {
            self.inline_index(name)?
        } else if named {
            return Err(self.expected("PRIMARY KEY, UNIQUE, FOREIGN KEY or CHECK"));
        } else {
            return Ok(false);
        };
        self.constraint_options(&mut constraint.options);
        elements.constraints.push(Constraint { sql: Some(self.source_since(start)), ..constraint });
        Ok(true)
    }

    fn key_using_index(&mut self) -> Option<ConstraintKind> {
        if self.takes("primary key using index") {
            return Some(ConstraintKind::PrimaryKey);
        }
        self.takes("unique using index").then_some(ConstraintKind::Unique)
    }

    /// Reads EXCLUDE, and returns the columns that it compares with `=`.
    fn exclusion(&mut self) -> Result<Vec<Ident>> {
        self.takes_any(&["exclude using _", "exclude"]);
        let columns = self.tuple(|reader| {
            let is_equal = reader.sees_any(&["_ with =", "_ _ with ="]) && !reader.sees("_ (");
            let column = is_equal.then(|| reader.ident()).transpose();
            reader.skip_item();
            column
        })?;
        self.skip_item();
        Ok(columns.into_iter().flatten().collect())
    }

    /// PostgreSQL 18's keys over ranges, which are opaque text here.
    fn sees_temporal_key(&self) -> bool {
        if !self.sees_any(&["primary key (", "foreign key (", "unique ("]) {
            return false;
        }
        let ends = |ahead: &usize| matches!(self.peek(*ahead), Token::RParen | Token::EOF);
        let last = (0..).find(ends).unwrap_or_default().max(2);
        let is = |ahead: usize, word: &str| self.peek(ahead).to_string().eq_ignore_ascii_case(word);
        is(last - 2, "period") || is(last - 2, "without") && is(last - 1, "overlaps")
    }

    /// PostgreSQL lets a column be called `key` or `index`. Its type's parentheses hold numbers.
    fn sees_inline_index(&self) -> bool {
        if self.sees_any(&["key", "index"]) {
            let is_name = |ahead| matches!(self.peek(ahead), Token::Word(_) | Token::LParen);
            let is_column = self.sees_any(&["_ check", "_ varchar ( max"]);
            return self.sees_any(&["_ (", "_ using", "_ _ using"])
                || self.sees("_ _ (") && is_name(3) && !is_column;
        }
        let prefixed = self.sees_any(&["global", "clustered", "local", "fulltext", "spatial", "columnar"]);
        self.sees("unique") || prefixed && self.sees_any(&["_ key", "_ index", "_ unique", "_ columnar"])
    }

    fn index_kind(&mut self) -> IndexKind {
        let mut kind = IndexKind::default();
        let words = [
            "unique",
            "global",
            "clustered columnar",
            "clustered",
            "local",
            "fulltext",
            "spatial",
            "columnar",
        ];
        while let Some(word) = self.takes_which(&words) {
            kind.unique |= word == "unique";
            kind.global |= matches!(word, "global" | "clustered");
            kind.local |=
                matches!(word, "local" | "fulltext" | "spatial" | "columnar" | "clustered columnar");
            kind.columnar |= word.ends_with("columnar");
            kind.clustered |= word == "clustered";
        }
        kind
    }

    fn inline_index(&mut self, name: Option<String>) -> Result<Constraint> {
        let (span, kind) = (self.span(), self.index_kind());
        self.takes_any(&["index", "key"]);
        let mut options = ConstraintOptions::default();
        self.null_equality(&mut options);
        let own_name = (!self.sees_any(&["(", "using"])).then(|| self.ident()).transpose()?;
        let index_name = own_name.as_ref().filter(|_| name.is_some()).map(|own| own.value.clone());
        self.takes("using _");
        let (prefixes, items) = (self.prefixes_ahead(), self.index_items()?);
        let (kind, predicate) = self.index_tail(kind, &mut options)?;
        let (columns, terms) = (all_columns(&items), index_terms(items, predicate));
        let kind = match kind {
            ConstraintKind::Index { unique: true, partial: false } => ConstraintKind::Unique,
            other => other,
        };
        let name = name.or(own_name.as_ref().map(name_of));
        Ok(Constraint { options, prefixes, terms, index_name, ..Constraint::new(name, columns, kind, span) })
    }

    /// What follows CREATE, if it is an index. Teradata names the columns before the table.
    pub(super) fn create_index(&mut self) -> Result<Option<Ddl>> {
        if !self.sees_any(&["index", "_ index", "_ _ index"]) || self.sees_any(&["table", "_ table"]) {
            return Ok(None);
        }
        let method = ["fulltext", "spatial"].into_iter().find(|word| self.sees(word));
        let (span, kind) = (self.span(), self.index_kind());
        self.expect("index")?;
        self.takes("concurrently");
        let if_not_exists = self.takes("if not exists");
        let name = (!self.sees_any(&["on", "("])).then(|| self.name()).transpose()?.map(|name| name.name);
        self.takes_any(&["using _", "all"]);
        let early_columns = self.sees("(").then(|| self.index_items()).transpose()?;
        self.skip_index_options();
        self.expect("on")?;
        self.takes("only");
        let table = self.name()?;
        let start = early_columns.is_none().then(|| self.position());
        self.takes("using _");
        let prefixes = self.prefixes_ahead();
        let items = early_columns.map_or_else(|| self.index_items(), Ok)?;
        let (plain_columns, columns) = (items.iter().filter_map(as_column).collect(), all_columns(&items));
        let mut options = ConstraintOptions::default();
        let (kind, predicate) = self.index_tail(kind, &mut options)?;
        let method = method.map(|word| format!("USING {word} ")).unwrap_or_default();
        let sql = start.map(|start| method + &self.source_since(start));
        self.skip_online_options();
        let constraint = Constraint {
            if_not_exists,
            options,
            sql,
            plain_columns,
            terms: index_terms(items, predicate),
            prefixes,
            ..Constraint::new(name, columns, kind, span)
        };
        let elements = TableElements { constraints: vec![constraint], ..TableElements::default() };
        let alterations = vec![Alteration::Add { elements, if_not_exists: false }];
        Ok(Some(Ddl::AlterTable {
            command: "CREATE INDEX",
            table,
            if_exists: false,
            only: false,
            alterations,
        }))
    }

    /// A secondary index after a Teradata table's columns.
    pub(super) fn teradata_index(&mut self, elements: &mut TableElements) -> Result<bool> {
        let is_next = self.sees_any(&["index", "unique index"]);
        if is_next {
            let (span, unique) = (self.span(), self.takes("unique"));
            self.expect("index")?;
            let name = (!self.sees_any(&["(", "all"])).then(|| self.word()).transpose()?;
            self.takes("all");
            let kind = ConstraintKind::Index { unique, partial: false };
            elements.constraints.push(Constraint::new(name, self.tuple(Self::ident)?, kind, span));
            self.skip_index_options();
        }
        Ok(is_next)
    }

    /// The prefix length, if any, of each item in the list of columns that is next.
    fn prefixes_ahead(&self) -> Vec<Option<usize>> {
        let (mut prefixes, mut depth) = (Vec::new(), 0);
        for at in 0.. {
            match (self.peek(at), depth, self.peek(at + 1)) {
                (Token::LParen, 0, _) | (Token::Comma, 1, _) => prefixes.push(None),
                (Token::LParen, 1, Token::Number(length, _)) if let Some(last) = prefixes.last_mut() => {
                    *last = length.parse().ok();
                }
                (Token::EOF, ..) | (_, 0, _) => break,
                _ => {}
            }
            depth += i32::from(*self.peek(at) == Token::LParen) - i32::from(*self.peek(at) == Token::RParen);
            if depth == 0 {
                break;
            }
        }
        prefixes
    }

    /// The columns of an index; none if it has an expression. Order and operator class make no difference to a
    /// hash index.
    fn indexed_columns(&mut self) -> Result<Vec<Ident>> {
        self.index_items().map(|items| all_columns(&items))
    }

    fn index_items(&mut self) -> Result<Vec<IndexItem>> {
        self.tuple(|reader| {
            let is_column = match (reader.peek(0), reader.peek(1), reader.peek(2)) {
                (Token::Word(_), Token::LParen, Token::Number(..)) => *reader.peek(3) == Token::RParen,
                (Token::Word(_), Token::Word(_) | Token::Comma | Token::RParen, _) => true,
                (Token::RParen | Token::Comma | Token::EOF, ..) => return Err(reader.expected("a column")),
                _ => false,
            };
            let item = match is_column {
                true => Some(Expr::Identifier(reader.ident()?)),
                false => reader.attempt(|parser: &mut Parser| parser.parse_expr())?,
            };
            reader.skip_item();
            Ok(item)
        })
    }

    /// What follows an index's columns, with its WHERE.
    fn index_tail(
        &mut self,
        IndexKind { unique, global, clustered, local, columnar }: IndexKind,
        options: &mut ConstraintOptions,
    ) -> Result<(ConstraintKind, Option<Expr>)> {
        (options.local, options.columnar) = (local, columnar);
        let (mut covering, mut placement, mut predicate) = (Vec::new(), None, None);
        loop {
            self.null_equality(options);
            self.skip_index_options();
            if self.takes_any(&["covering", "include"]) {
                covering = self.tuple(Self::ident)?;
            } else if self.sees("partition by") {
                placement = Some(Box::new(IndexPlacement::Partitioning(self.partitioning()?)));
            } else if let Some(clause) = self.placement()? {
                placement = Some(Box::new(IndexPlacement::Clause(clause)));
            } else if !global && self.takes("where") {
                predicate = Some(self.expr()?);
            } else if global || (placement.is_some() && predicate.is_none()) {
                return Ok((ConstraintKind::GlobalIndex { unique, clustered, covering, placement }, None));
            } else {
                return Ok((ConstraintKind::Index { unique, partial: predicate.is_some() }, predicate));
            }
        }
    }

    /// MySQL's ALGORITHM and LOCK, which only say how to build or drop an index.
    pub(super) fn skip_online_options(&mut self) {
        while self.takes_any(&["algorithm = _", "algorithm _", "lock = _", "lock _"]) {}
    }

    fn null_equality(&mut self, options: &mut ConstraintOptions) {
        options.nulls_not_distinct |=
            self.takes_which(&["nulls distinct", "nulls not distinct"]) == Some("nulls not distinct");
    }

    fn skip_index_options(&mut self) {
        let options = [
            "using index tablespace _",
            "using _",
            "comment _",
            "key_block_size = _",
            "with parser _",
            "tablespace _",
            "visible",
            "invisible",
        ];
        loop {
            if (self.sees("with (") && self.takes("with"))
                || self.takes_any(&["order by values", "order by hash"])
            {
                self.skip_parentheses();
            } else if !self.takes_any(&options) {
                return;
            }
        }
    }

    pub(super) fn check(&mut self) -> Result<ConstraintKind> {
        Ok(ConstraintKind::Check(Box::new(self.parenthesized(Self::expr)?)))
    }

    /// What follows REFERENCES.
    pub(super) fn references(&mut self, is_in_column: bool) -> Result<ConstraintKind> {
        let unchecked = self.takes("with no check option");
        self.takes("with check option");
        let (parent, columns) = (self.name()?, self.optional_tuple(Self::ident)?);
        let match_full = self.takes_which(&["match full", "match _"]) == Some("match full");
        let mut rules = ReferenceRules { match_full, unchecked, is_in_column, ..ReferenceRules::default() };
        loop {
            if let Some(action) = self.after("on delete", Self::referential_action)? {
                rules.on_delete = Some(action);
                rules.set_on_delete = self.optional_tuple(Self::ident)?;
            } else if !self.sees("on update current_timestamp") && self.takes("on update") {
                rules.on_update = Some(self.referential_action()?);
            } else {
                return Ok(ConstraintKind::ForeignKey { parent, columns, rules });
            }
        }
    }

    fn referential_action(&mut self) -> Result<ReferentialAction> {
        let actions = [
            ("cascade", ReferentialAction::Cascade),
            ("restrict", ReferentialAction::Restrict),
            ("no action", ReferentialAction::NoAction),
            ("set null", ReferentialAction::SetNull),
            ("set default", ReferentialAction::SetDefault),
        ];
        self.choose(&actions)
            .ok_or_else(|| self.expected("CASCADE, RESTRICT, NO ACTION, SET NULL or SET DEFAULT"))
    }

    /// DEFERRABLE and INITIALLY, in either order, if any is next.
    pub(super) fn deferral(&mut self) -> Option<Deferral> {
        let phrases = ["deferrable", "not deferrable", "initially deferred", "initially immediate"];
        let said: Vec<_> = std::iter::from_fn(|| self.takes_which(&phrases)).collect();
        if said.contains(&"initially deferred") {
            Some(Deferral::InitiallyDeferred)
        } else if said.contains(&"deferrable") {
            Some(Deferral::InitiallyImmediate)
        } else {
            said.first().map(|_| Deferral::NotDeferrable)
        }
    }

    /// What may follow any constraint.
    pub(super) fn constraint_options(&mut self, options: &mut ConstraintOptions) {
        loop {
            self.null_equality(options);
            if let Some(deferral) = self.deferral() {
                options.deferral = deferral;
            } else if self.sees_any(&["include (", "with ("]) {
                self.next();
                self.skip_parentheses();
            } else if self.takes("using index tablespace _") {
                continue;
            } else if let Some(option) =
                self.takes_which(&["not valid", "no inherit", "not enforced", "enforced"])
            {
                options.not_valid |= option == "not valid";
                options.no_inherit |= option == "no inherit";
                options.not_enforced |= option == "not enforced";
            } else {
                return;
            }
        }
    }
}
