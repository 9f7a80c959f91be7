//! Parses `COPY … FROM`, with its options in parentheses or in the older form without.

use super::locale::{DateOrder, Locale};
use super::records::Format;
use crate::error::{Error, Result};
use crate::sql::name_of;
use sqlparser::ast::{Ident, ObjectName};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{IsOptional, Parser};
use sqlparser::tokenizer::{Token, TokenWithSpan};

const OPTIONS: [&str; 15] = [
    "FORMAT",
    "CSV",
    "HEADER",
    "DELIMITER",
    "NULL",
    "QUOTE",
    "ESCAPE",
    "ENCODING",
    "FORCE_NULL",
    "FORCE_NOT_NULL",
    "FREEZE",
    "SKIP",
    "DECIMAL",
    "DATEORDER",
    "ON_ERROR",
];

#[derive(Clone, Debug, PartialEq)]
pub struct CopyStatement {
    pub table: ObjectName,
    /// Empty for all of the table's.
    pub columns: Vec<Ident>,
    pub source: CopySource,
    pub options: CopyOptions,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CopySource {
    File(String),
    /// The lines after `FROM stdin;`.
    Stdin,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Header {
    #[default]
    Absent,
    Present,
    /// It must name the columns, in order.
    Match,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CopyOptions {
    csv: bool,
    pub delimiter: Option<u8>,
    quote: Option<u8>,
    escape: Option<u8>,
    null: Option<String>,
    pub header: Header,
    pub encoding: Option<String>,
    pub force_null: Vec<String>,
    pub force_not_null: Vec<String>,
    /// Lines to pass over, above the header.
    pub skip: usize,
    pub locale: Locale,
}

impl CopyStatement {
    /// The parser stands on the word COPY. `data` is the block that followed `FROM stdin;`.
    pub fn parse(parser: &mut Parser, _data: Option<&str>) -> Result<Self> {
        parser.next_token();
        if parser.peek_token().token == Token::LParen {
            return Err(copy_to());
        }
        let table = parser.parse_object_name(false).map_err(syntax)?;
        let columns = parser.parse_parenthesized_column_list(IsOptional::Optional, false).map_err(syntax)?;
        if parser.parse_keyword(Keyword::TO) {
            return Err(copy_to());
        }
        parser.expect_keyword(Keyword::FROM).map_err(syntax)?;
        let source = source(parser, &table)?;
        Ok(Self { table, columns, source, options: CopyOptions::parse(parser)? })
    }
}

fn copy_to() -> Error {
    Error::unsupported("COPY TO")
        .with_hint("Run a SELECT, and download its result or print it with `shardlab run --format csv`.")
}

fn source(parser: &mut Parser, table: &ObjectName) -> Result<CopySource> {
    let span = parser.peek_token().span;
    if parser.parse_keyword(Keyword::PROGRAM) {
        let command = parser.parse_literal_string().unwrap_or_default().to_lowercase();
        let copied =
            command.split_once("copy ").and_then(|(_, rest)| Some(rest.split_once(" to ")?.0.trim()));
        let origin = copied.filter(|name| !name.starts_with('(')).unwrap_or("…");
        return Err(Error::unsupported("COPY FROM PROGRAM")
            .with_detail("Shardlab never starts a program.")
            .with_hint(format!("Use INSERT INTO {table} SELECT * FROM {origin}, or COPY from a file."))
            .at(span));
    }
    if parser.parse_keyword(Keyword::STDIN) {
        Ok(CopySource::Stdin)
    } else {
        file_name(parser).map(CopySource::File)
    }
}

/// psql also takes a path without quotes, which arrives as adjoining tokens.
fn file_name(parser: &mut Parser) -> Result<String> {
    if !matches!(parser.peek_token().token, Token::Word(_) | Token::Period | Token::Div) {
        return Ok(parser.parse_literal_string().map_err(syntax)?);
    }
    let first = parser.next_token();
    let (mut name, mut end) = (text_of(&first), first.span.end);
    while parser.peek_token().span.start == end && !at_end(parser) {
        let next = parser.next_token();
        name += &text_of(&next);
        end = next.span.end;
    }
    Ok(name)
}

fn at_end(parser: &Parser) -> bool {
    matches!(parser.peek_token().token, Token::EOF | Token::SemiColon)
}

fn text_of(token: &TokenWithSpan) -> String {
    match &token.token {
        Token::Word(word) => word.value.clone(),
        Token::SingleQuotedString(text)
        | Token::DoubleQuotedString(text)
        | Token::EscapedStringLiteral(text) => text.clone(),
        other => other.to_string(),
    }
}

impl CopyOptions {
    pub fn format(&self) -> Format {
        let usual = if self.csv { Format::csv(b',') } else { Format::text() };
        Format {
            csv: self.csv,
            delimiter: self.delimiter.unwrap_or(usual.delimiter),
            quote: self.quote.unwrap_or(usual.quote),
            escape: self.escape.or(self.quote).unwrap_or(usual.escape),
            null: self.null.clone().unwrap_or(usual.null),
            padded: false,
        }
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        let mut options = Self::default();
        let _ = parser.parse_keyword(Keyword::WITH);
        let parenthesized = parser.consume_token(&Token::LParen);
        while !at_end(parser) && parser.peek_token().token != Token::RParen {
            let name = parser.next_token();
            let _ = parser.parse_keyword(Keyword::AS);
            options.set(&text_of(&name).to_uppercase(), parser).map_err(|error| error.at(name.span))?;
            let _ = parser.consume_token(&Token::Comma);
        }
        if parenthesized {
            parser.expect_token(&Token::RParen).map_err(syntax)?;
        }
        let format = options.format();
        if !format.csv && options.quote.or(options.escape).is_some() {
            return Err(Error::new("COPY quote and escape are available only in CSV mode"));
        }
        if format.csv && format.delimiter == format.quote {
            return Err(Error::new("COPY delimiter and quote must be different"));
        }
        Ok(options)
    }

    fn set(&mut self, name: &str, parser: &mut Parser) -> Result<()> {
        let mut value = || text_of(&parser.next_token());
        match name {
            "CSV" => self.csv = true,
            "FORMAT" => self.csv = choice(name, &value(), &[("csv", true), ("text", false)])?,
            "DELIMITER" => self.delimiter = Some(one_byte(name, &value())?),
            "QUOTE" => self.quote = Some(one_byte(name, &value())?),
            "ESCAPE" => self.escape = Some(one_byte(name, &value())?),
            "NULL" => self.null = Some(value()),
            "ENCODING" => self.encoding = Some(value()),
            "ON_ERROR" => choice(name, &value(), &[("stop", ())])?,
            "DECIMAL" => self.locale.decimal_mark = Some(choice(name, &value(), &[(",", ','), (".", '.')])?),
            "DATEORDER" => {
                let orders = [("DMY", DateOrder::DayFirst), ("MDY", DateOrder::MonthFirst)];
                self.locale.date_order = Some(choice(name, &value(), &orders)?);
            }
            "SKIP" => {
                self.skip = value().parse().map_err(|_| Error::new("COPY SKIP takes a number of lines"))?
            }
            "HEADER" if parser.parse_keyword(Keyword::MATCH) => self.header = Header::Match,
            "HEADER" => self.header = if switch(parser) { Header::Present } else { Header::Absent },
            // Rows have no versions here, so they are always as good as frozen.
            "FREEZE" => _ = switch(parser),
            "FORCE_NULL" => self.force_null = column_names(parser)?,
            "FORCE_NOT_NULL" => self.force_not_null = column_names(parser)?,
            _ => return Err(Error::unsupported(format!("COPY option {name}")).suggesting(name, OPTIONS)),
        }
        Ok(())
    }
}

/// A boolean that may be left out, and is then true.
fn switch(parser: &mut Parser) -> bool {
    let word = text_of(&parser.peek_token()).to_lowercase();
    let off = ["false", "off", "0"].contains(&word.as_str());
    if off || ["true", "on", "1"].contains(&word.as_str()) {
        parser.next_token();
    }
    !off
}

fn column_names(parser: &mut Parser) -> Result<Vec<String>> {
    Ok(parser
        .parse_parenthesized_column_list(IsOptional::Mandatory, false)
        .map_err(syntax)?
        .iter()
        .map(name_of)
        .collect())
}

fn choice<T: Copy>(option: &str, value: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(value));
    found.map(|(_, choice)| *choice).ok_or_else(|| {
        let names: Vec<String> = choices.iter().map(|(name, _)| format!("'{name}'")).collect();
        Error::unsupported(format!("COPY {option} \"{value}\""))
            .with_hint(format!("Use {}.", names.join(" or ")))
    })
}

pub fn one_byte(option: &str, value: &str) -> Result<u8> {
    match value.as_bytes() {
        b"\\t" => Ok(b'\t'),
        [byte] if !matches!(byte, b'\n' | b'\r') => Ok(*byte),
        _ => Err(Error::new(format!("COPY {} must be a single one-byte character", option.to_lowercase()))),
    }
}

fn syntax(error: sqlparser::parser::ParserError) -> Error {
    Error::new(error.to_string())
}
