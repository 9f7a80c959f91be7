//! sqlparser's parser, with the few moves that our own grammar is written in.
//!
//! A phrase is lower-case words and signs with spaces between them, such as `"if not exists"`. It is
//! matched by its text, since many of the vendors' words are not among sqlparser's keywords.

use super::dialect::SqlDialect;
use super::spelling::spelled_out;
use super::{Lexing, Name, depth, name_of, quote_literal};
use crate::base::error::{Error, Result};
use crate::base::limits::MAX_NESTING;
use sqlparser::ast::{self, Ident};
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Location, Span, Token, TokenWithSpan};

/// What a word that stops the parser may be a misspelling of.
const COMMON_WORDS: &str = "SELECT FROM WHERE GROUP HAVING ORDER LIMIT OFFSET JOIN INNER LEFT RIGHT UNION DISTINCT \
    INSERT INTO VALUES UPDATE DELETE CREATE TABLE VIEW INDEX ALTER DROP TRUNCATE EXPLAIN ANALYZE BEGIN COMMIT \
    ROLLBACK PRIMARY UNIQUE DEFAULT REFERENCES BETWEEN DISTRIBUTED REPLICATED RANDOMLY SHARDS PARTITION \
    PARTITIONS DBPARTITION TBPARTITION TBPARTITIONS BROADCAST REBALANCE AUTO_INCREMENT SHOW COPY";

pub struct Reader {
    parser: Parser<'static>,
    /// Where the statement ends, which is the place of an error at its end.
    end: Location,
}

impl Reader {
    /// Reads `tokens` with `rule`, which has to take all of them.
    pub fn read_all<T>(tokens: Vec<TokenWithSpan>, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        depth::check(&tokens)?;
        let end = tokens.last().map_or(Location::empty(), |last| last.span.end);
        // A subquery costs sqlparser two or three levels. Prefix operators are only counted here.
        let parser = Parser::new(&SqlDialect(Lexing::STANDARD)).with_recursion_limit(2 * MAX_NESTING + 8);
        let mut reader = Self { parser: parser.with_tokens_with_locations(tokens), end };
        let read = rule(&mut reader)?;
        if reader.at_end() {
            return Ok(read);
        }
        let error = reader.expected("the end of the statement");
        let lacks_semicolon =
            reader.sees_any(&["select", "insert", "update", "delete", "create", "alter", "drop", "explain"]);
        Err(if lacks_semicolon {
            error.with_hint("End the statement before it with a semicolon.")
        } else {
            error
        })
    }

    /// Runs one of sqlparser's rules.
    pub fn with<T>(
        &mut self,
        rule: impl FnOnce(&mut Parser<'static>) -> Result<T, ParserError>,
    ) -> Result<T> {
        rule(&mut self.parser).map_err(|error| self.translate(error))
    }

    /// Runs one of sqlparser's rules, and takes nothing if it fails.
    pub fn attempt<T>(&mut self, rule: fn(&mut Parser) -> Result<T, ParserError>) -> Result<Option<T>> {
        self.with(|parser| parser.maybe_parse(rule))
    }

    /// The tokens hold no white space, so this need not step over each of them as the parser's own look-ahead does.
    pub fn peek(&self, ahead: usize) -> &Token {
        &self.parser.token_at(self.position() + ahead).token
    }

    pub fn next(&mut self) -> TokenWithSpan {
        self.parser.next_token()
    }

    /// How many tokens have been read.
    pub fn position(&self) -> usize {
        self.parser.index()
    }

    /// Goes back to the last `word` that was read.
    pub fn back_to(&mut self, word: &str) {
        while self.position() > 0 && !self.sees(word) {
            self.parser.prev_token();
        }
    }

    /// The tokens that were read from `position` on, as SQL.
    pub fn text_since(&self, position: usize) -> String {
        let mut text = String::new();
        for token in (position..self.position()).map(|at| &self.parser.token_at(at).token) {
            let is_word = matches!(
                token,
                Token::Word(_)
                    | Token::Number(..)
                    | Token::SingleQuotedString(_)
                    | Token::HexStringLiteral(_)
            );
            let is_size = text.ends_with(|c: char| c.is_ascii_digit()) && token.to_string().len() == 1;
            let starts_item = (is_word || *token == Token::Minus) && !is_size;
            let opens_values = *token == Token::LParen && text.eq_ignore_ascii_case("compress");
            if !text.is_empty() && (starts_item || opens_values) && !text.ends_with(['(', '.', '-']) {
                text.push(' ');
            }
            match token {
                Token::SingleQuotedString(value) => text.push_str(&quote_literal(value)),
                _ => text.push_str(&token.to_string()),
            }
        }
        text
    }

    /// The same, with spaces where the script has them.
    pub fn source_since(&self, position: usize) -> String {
        spelled_out((position..self.position()).map(|at| self.parser.token_at(at)))
    }

    /// The place of the next token.
    pub fn span(&self) -> Span {
        if self.at_end() { self.end.span_to(self.end) } else { self.parser.peek_token_ref().span }
    }

    pub fn at_end(&self) -> bool {
        *self.peek(0) == Token::EOF
    }

    /// Whether the statement, or an item of a list, ends here.
    pub fn at_item_end(&self) -> bool {
        matches!(self.peek(0), Token::EOF | Token::Comma | Token::RParen)
    }

    /// Whether `phrase` is next. In it, `_` stands for any one token.
    pub fn sees(&self, phrase: &str) -> bool {
        phrase.split(' ').enumerate().all(|(ahead, piece)| match (piece, self.peek(ahead)) {
            ("_", token) => *token != Token::EOF,
            (_, Token::Word(word)) => word.quote_style.is_none() && word.value.eq_ignore_ascii_case(piece),
            ("(", Token::LParen) | (")", Token::RParen) | (",", Token::Comma) | ("=", Token::Eq) => true,
            (".", Token::Period) | ("-", Token::Minus) | ("*", Token::Mul) | ("@", Token::AtSign) => true,
            ("[", Token::LBracket)
            | (":=", Token::Assignment)
            | ("@@", Token::AtAt)
            | ("\\", Token::Backslash) => true,
            _ => false,
        })
    }

    pub fn sees_any(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.sees(phrase))
    }

    pub fn takes(&mut self, phrase: &str) -> bool {
        let seen = self.sees(phrase);
        if seen {
            phrase.split(' ').for_each(|_| self.parser.advance_token());
        }
        seen
    }

    /// Takes the first of `phrases` that is next.
    pub fn takes_which(&mut self, phrases: &[&'static str]) -> Option<&'static str> {
        phrases.iter().copied().find(|phrase| self.takes(phrase))
    }

    pub fn takes_any(&mut self, phrases: &[&'static str]) -> bool {
        self.takes_which(phrases).is_some()
    }

    /// Takes the first of `choices` whose phrase is next, and returns what it stands for.
    pub fn choose<T: Clone>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        choices.iter().find(|(phrase, _)| self.takes(phrase)).map(|(_, meaning)| meaning.clone())
    }

    pub fn expect(&mut self, phrase: &str) -> Result<()> {
        match phrase.split(' ').find(|piece| !self.takes(piece)) {
            Some(missing) => Err(self.expected(&missing.to_uppercase())),
            None => Ok(()),
        }
    }

    /// Reads with `rule` if `phrase` introduces it.
    pub fn after<T>(&mut self, phrase: &str, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.takes(phrase).then(|| rule(self)).transpose()
    }

    /// One or more items with commas between them.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.takes(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// A list in parentheses.
    pub fn tuple<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.parenthesized(|reader| reader.list(item))
    }

    /// A list in parentheses, or none if no parenthesis is next.
    pub fn optional_tuple<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if self.takes("( )") || !self.sees("(") { Ok(Vec::new()) } else { self.tuple(item) }
    }

    pub fn parenthesized<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("(")?;
        let inner = rule(self)?;
        self.expect(")")?;
        Ok(inner)
    }

    pub fn ident(&mut self) -> Result<Ident> {
        if !matches!(self.peek(0), Token::Word(_)) {
            return Err(self.expected("a name"));
        }
        self.with(Parser::parse_identifier)
    }

    /// The name that the next identifier stands for.
    pub fn word(&mut self) -> Result<String> {
        self.ident().map(|ident| name_of(&ident))
    }

    pub fn object_name(&mut self) -> Result<ast::ObjectName> {
        let mut parts = vec![self.ident()?];
        while self.takes(".") {
            parts.push(self.ident()?);
        }
        Ok(parts.into())
    }

    pub fn name(&mut self) -> Result<Name> {
        self.object_name().map(|name| Name::from(&name))
    }

    pub fn expr(&mut self) -> Result<ast::Expr> {
        self.with(Parser::parse_expr)
    }

    pub fn integer(&mut self) -> Result<i64> {
        let sign = if self.takes("-") { "-" } else { "" };
        let Token::Number(digits, _) = self.peek(0) else { return Err(self.expected("a whole number")) };
        let number = format!("{sign}{digits}")
            .parse()
            .map_err(|_| self.expected("a whole number that fits a bigint"))?;
        self.next();
        Ok(number)
    }

    pub fn string(&mut self) -> Result<String> {
        let text = match self.peek(0) {
            Token::SingleQuotedString(text) | Token::EscapedStringLiteral(text) => text.clone(),
            Token::DollarQuotedString(text) => text.value.clone(),
            _ => return Err(self.expected("a quoted string")),
        };
        self.next();
        Ok(text)
    }

    /// Passes over one token, or over a parenthesis with all that it holds.
    pub fn skip_one(&mut self) {
        let mut depth = 0;
        loop {
            match self.next().token {
                Token::LParen => depth += 1,
                Token::RParen if depth > 0 => depth -= 1,
                Token::EOF => return,
                _ => {}
            }
            if depth == 0 {
                return;
            }
        }
    }

    pub fn skip_parentheses(&mut self) {
        if self.sees("(") {
            self.skip_one();
        }
    }

    /// Passes over the rest of a list's item.
    pub fn skip_item(&mut self) {
        while !self.at_item_end() {
            self.skip_one();
        }
    }

    /// Takes all the tokens that are left.
    pub fn rest(&mut self) -> Vec<TokenWithSpan> {
        std::iter::from_fn(|| (!self.at_end()).then(|| self.next())).collect()
    }

    /// A syntax error at the next token.
    pub fn expected(&self, what: &str) -> Error {
        self.syntax_error(self.parser.index(), what)
    }

    fn syntax_error(&self, at: usize, expected: &str) -> Error {
        let found = self.parser.token_at(at);
        let error = match &found.token {
            Token::EOF => Error::syntax_error("syntax error at end of input").at(self.end.span_to(self.end)),
            token => {
                let shown: String = token.to_string().chars().take(40).collect();
                Error::syntax_error(format!("syntax error at or near \"{shown}\"")).at(found.span)
            }
        };
        // The word before may have passed for an alias, as `form` does in `SELECT a form t`.
        let suspects = [Some(at), at.checked_sub(1)].into_iter().flatten();
        let hint = suspects.into_iter().find_map(|at| hint_for(&self.parser.token_at(at).token));
        match hint {
            Some(hint) => error.with_detail(format!("Expected {expected}.")).with_hint(hint),
            None => error.with_hint(format!("Expected {expected}.")),
        }
    }

    /// sqlparser's errors are text: "Expected: …, found: … at Line: 1, Column: 2".
    fn translate(&self, error: ParserError) -> Error {
        let (ParserError::ParserError(text) | ParserError::TokenizerError(text)) = error else {
            return depth::too_nested().at(self.span());
        };
        let token = |at: &usize| self.parser.token_at(*at);
        let mut candidates = (0..).take_while(|at| token(at).token != Token::EOF);
        let placed = candidates
            .find(|at| token(at).span.start.line > 0 && text.ends_with(&token(at).span.start.to_string()));
        match text.strip_prefix("Expected: ").and_then(|rest| rest.split_once(", found: ")) {
            Some((expected, "EOF")) => self.syntax_error(usize::MAX, expected),
            Some((expected, _)) => self.syntax_error(placed.unwrap_or(self.parser.index()), expected),
            None => {
                let message = text.split(" at Line: ").next().unwrap_or_default();
                Error::syntax_error(format!("syntax error: {message}"))
                    .at(placed.map_or(self.span(), |at| token(&at).span))
            }
        }
    }
}

fn hint_for(token: &Token) -> Option<String> {
    let Token::Word(word) = token else { return None };
    if word.value.contains(['，', '；', '（', '）', '‘', '’', '“', '”']) {
        return Some("This has a full-width or curly sign; SQL needs the plain , ; ( ) ' and \".".into());
    }
    let typed = word.value.to_uppercase();
    let mut known = COMMON_WORDS.split(' ');
    if word.quote_style.is_some()
        || !(4..16).contains(&typed.len())
        || known.clone().any(|known| known == typed)
    {
        return None;
    }
    known.find(|known| strsim::osa_distance(known, &typed) == 1).map(|known| format!("Did you mean {known}?"))
}
