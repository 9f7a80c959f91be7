//! Calls, and procedural code, which is never run.

use crate::base::error::{Error, Result};
use crate::sql::IsCommand;
use crate::sql::definition::{Call, Ddl};
use crate::sql::reader::Reader;
use crate::sql::{Lexing, Splitter};
use sqlparser::parser::Parser;
use sqlparser::tokenizer::{Token, TokenWithSpan};

impl Reader {
    pub(super) fn call(&mut self) -> Result<Ddl> {
        let call = self.one_call()?;
        self.calls_over_rest(vec![call])
    }

    /// `SELECT f(…)` or `SELECT * FROM f(…)`, where `f` changes something and so is no part of any query.
    pub(super) fn selected_commands(&mut self, is_command: IsCommand) -> Result<Option<Ddl>> {
        let starts_command = |start| self.sees_command(start, is_command);
        let start = [("select _ from", 3), ("select", 1)]
            .into_iter()
            .find(|(start, length)| self.sees(start) && starts_command(*length));
        let Some((start, _)) = start else { return Ok(None) };
        self.takes(start);
        let calls = self.list(|reader| match reader.sees_command(0, is_command) {
            true => reader.one_call(),
            false => Err(Error::unsupported("another expression beside a call that changes something")
                .with_hint("Give the call a SELECT of its own.")),
        })?;
        self.calls_over_rest(calls).map(Some)
    }

    fn sees_command(&self, start: usize, is_command: IsCommand) -> bool {
        let name = if *self.peek(start + 1) == Token::Period { start + 2 } else { start };
        *self.peek(name + 1) == Token::LParen
            && matches!(self.peek(name), Token::Word(word) if is_command(&word.value))
    }

    fn calls_over_rest(&mut self, calls: Vec<Call>) -> Result<Ddl> {
        if !self.at_end() && !self.sees_any(&["from", "where"]) {
            return Err(self.expected("FROM or the end of the statement"));
        }
        let start = ["SELECT", "NULL"].map(|keyword| TokenWithSpan::wrap(Token::make_keyword(keyword)));
        let source = Self::read_all([start.to_vec(), self.rest()].concat(), |reader| {
            reader.with(Parser::parse_query)
        })?;
        Ok(Ddl::Call { calls, source })
    }

    fn one_call(&mut self) -> Result<Call> {
        let error = self.expected("a call such as tpch(0.01), with nothing around it");
        let call = Call::of(&self.expr()?).ok_or(error)?;
        Ok(Call { alias: self.after("as", Self::word)?, ..call })
    }

    /// What follows CREATE FUNCTION and its like.
    pub(super) fn routine(&mut self, kind: &'static str) -> Result<Ddl> {
        self.takes("if not exists");
        let name = self.name()?;
        Ok(Ddl::CreateRoutine { kind, name, body: self.quoted_body() })
    }

    pub(super) fn refuse_block(&mut self) -> Result<Ddl> {
        Err(Error::unsupported("procedural code (DO)")
            .with_hint(plain_sql_hint(self.quoted_body().as_deref())))
    }

    /// Takes the rest of the statement, and returns the longest string in it.
    fn quoted_body(&mut self) -> Option<String> {
        let strings = self.rest().into_iter().filter_map(|token| match token.token {
            Token::DollarQuotedString(text) => Some(text.value),
            Token::SingleQuotedString(text) => Some(text),
            _ => None,
        });
        strings.max_by_key(String::len)
    }
}

/// Suggests the first write or query in a routine's body, to be run as it is.
pub fn plain_sql_hint(body: Option<&str>) -> String {
    const LOOPS: &str = "For a loop, use INSERT INTO … SELECT … FROM generate_series(1, n).";
    let body = body.unwrap_or_default();
    let mut splitter = Splitter::default();
    let pieces: Vec<_> = std::iter::from_fn(|| splitter.next(body, Lexing::STANDARD)).collect();
    let starting = |verbs: &[&str]| {
        pieces.iter().find_map(|piece| {
            let words: Vec<_> = body[piece.range.clone()].split_whitespace().collect();
            let start =
                words.iter().position(|word| verbs.iter().any(|verb| word.eq_ignore_ascii_case(verb)))?;
            Some(words[start..].join(" "))
        })
    };
    match starting(&["insert", "update", "delete"]).or_else(|| starting(&["select"])) {
        Some(sql) if sql.chars().count() > 120 => {
            format!("Run its SQL directly: {}… {LOOPS}", sql.chars().take(120).collect::<String>())
        }
        Some(sql) => format!("Run its SQL directly: {sql}. {LOOPS}"),
        None => format!("Run its statements as plain SQL. {LOOPS}"),
    }
}
