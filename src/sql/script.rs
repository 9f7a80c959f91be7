//! Finds the statements of a script, one at a time, since a SET can change how the next one is read.
//!
//! Nothing here fails. A statement with an open quote runs to the script's end, and fails when it is
//! cut into tokens.

use super::Lexing;
use super::dialect::{continues_word, starts_word};
use sqlparser::tokenizer::Location;
use std::ops::Range;

/// Where a statement is in its script. The ranges count bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// From its first token to its last, without the terminator.
    pub range: Range<usize>,
    /// The blanks and comments since the statement before it.
    pub comments: Range<usize>,
    /// The rows of `COPY … FROM STDIN`, without the closing `\.`.
    pub data: Option<Range<usize>>,
    /// Past its terminator and data.
    pub end: usize,
    /// The line and column of its first token.
    pub start: Location,
    /// False if the script ended first, so that a shell should ask for more.
    pub terminated: bool,
    pub lexing: Lexing,
}

/// A place in a script. Every call is given the same script.
#[derive(Clone, Debug)]
pub struct Splitter {
    offset: usize,
    location: Location,
    /// MySQL's `DELIMITER` changes it.
    delimiter: String,
}

impl Default for Splitter {
    fn default() -> Self {
        Self { offset: 0, location: Location::new(1, 1), delimiter: ";".into() }
    }
}

impl Splitter {
    /// The next statement that is not empty.
    pub fn next(&mut self, script: &str, lexing: Lexing) -> Option<Source> {
        let after_previous = self.offset;
        self.skip_to_statement(script, lexing);
        let start = self.offset;
        let rest = script.get(start..).filter(|rest| !rest.is_empty())?;
        let extent = if rest.starts_with('\\') {
            Extent::of_psql_line(rest)
        } else if lexing.teradata_meaning && rest.starts_with('.') {
            Extent::of_bteq_line(rest)
        } else {
            Extent::of_statement(rest, lexing, &self.delimiter)
        };
        let mut source = Source {
            range: start..start + extent.length,
            comments: after_previous..start,
            data: None,
            end: start + extent.end,
            start: self.location,
            terminated: extent.terminated,
            lexing: extent.lexing,
        };
        if extent.reads_stdin && extent.terminated {
            take_copy_data(script, &mut source);
        }
        self.advance(script, source.end - start);
        Some(source)
    }

    /// Passes over blanks, comments, empty statements, prompts and `DELIMITER` lines.
    fn skip_to_statement(&mut self, script: &str, lexing: Lexing) {
        while let Some(rest) = script.get(self.offset..) {
            let blank = rest.len() - rest.trim_start_matches(|c: char| c.is_whitespace() || c == BOM).len();
            let length = if blank > 0 {
                blank
            } else if rest.starts_with(&self.delimiter) {
                self.delimiter.len()
            } else if rest.starts_with(';') {
                1
            } else if let Some(delimiter) = new_delimiter(rest) {
                self.delimiter = delimiter.to_owned();
                line_length(rest)
            } else if rest.starts_with('#') {
                // No statement starts so in any system, which lets a MySQL script run in every profile.
                line_length(rest)
            } else {
                match comment_length(rest, lexing).or_else(|| prompt_length(rest)) {
                    Some(length) => length,
                    None => return,
                }
            };
            self.advance(script, length);
        }
    }

    fn advance(&mut self, script: &str, bytes: usize) {
        let passed = &script[self.offset..self.offset + bytes];
        self.offset += bytes;
        let last_line = passed.rfind('\n').map_or(passed, |at| {
            self.location.line += passed.bytes().filter(|&byte| byte == b'\n').count() as u64;
            self.location.column = 1;
            &passed[at + 1..]
        });
        self.location.column += last_line.trim_start_matches(BOM).chars().count() as u64;
    }
}

const BOM: char = '\u{feff}';

/// How far a statement reaches from its first token.
struct Extent {
    length: usize,
    end: usize,
    terminated: bool,
    reads_stdin: bool,
    lexing: Lexing,
}

impl Extent {
    fn of_psql_line(text: &str) -> Self {
        let end = line_length(text);
        let line = text[..end].trim_end().trim_end_matches(';');
        let mut outline = Outline::default();
        line[1..].split_whitespace().for_each(|word| outline.see(word));
        Self {
            length: line.len(),
            end,
            terminated: true,
            reads_stdin: outline.reads_stdin,
            lexing: Lexing::STANDARD,
        }
    }

    /// Only the command's name is read, since what follows it is no SQL.
    fn of_bteq_line(text: &str) -> Self {
        let (length, end) = (1 + word_length(&text[1..]), line_length(text));
        Self { length, end, terminated: true, reads_stdin: false, lexing: Lexing::STANDARD }
    }

    fn of_statement(text: &str, lexing: Lexing, delimiter: &str) -> Self {
        let (mut at, mut length, mut outline) = (0, 0, Outline::default());
        while let Some(first) = text[at..].chars().next() {
            let rest = &text[at..];
            if rest.starts_with(delimiter) && (outline.depth == 0 || delimiter != ";") {
                let (end, reads_stdin) = (at + delimiter.len(), outline.reads_stdin);
                return Self { length, end, terminated: true, reads_stdin, lexing };
            }
            // What MySQL's client sends as one piece, the server still cuts at semicolons.
            if first == ';' && outline.has_no_body() {
                return Self { length, end: at + 1, terminated: true, reads_stdin: false, lexing };
            }
            // Only MySQL writes these, so its dumps read right in every profile.
            let mysql = Lexing { mysql_meaning: lexing.mysql_meaning, ..Lexing::MYSQL };
            if lexing != mysql && (first == '`' || is_conditional_comment(rest, lexing)) {
                return Self::of_statement(text, mysql, delimiter);
            }
            if let Some(ignored) =
                first.is_whitespace().then(|| first.len_utf8()).or_else(|| comment_length(rest, lexing))
            {
                at += ignored;
                continue;
            }
            let token = &rest[..token_length(rest, first, lexing, delimiter)];
            outline.see(token);
            at += token.len();
            length = at;
        }
        Self { length, end: at, terminated: false, reads_stdin: false, lexing }
    }
}

/// What the splitter has to know about a statement's words.
#[derive(Default)]
struct Outline<'a> {
    first: &'a str,
    second: &'a str,
    previous: &'a str,
    seen: usize,
    /// Whether it defines a routine, whose body may have semicolons outside any quotes.
    routine: bool,
    depth: usize,
    reads_stdin: bool,
}

impl<'a> Outline<'a> {
    /// Whether it is sure to hold no statements of its own.
    fn has_no_body(&self) -> bool {
        const PLAIN: &str = "analyze call commit delete drop grant insert lock rename select set start truncate unlock update use";
        PLAIN.split(' ').any(|verb| is(self.first, &[verb]))
            || is(self.first, &["alter", "create", "replace"])
                && is(self.second, &["database", "index", "into", "table", "unique", "view"])
    }

    fn see(&mut self, token: &'a str) {
        if self.seen == 1 {
            self.second = token;
        }
        if self.seen == 0 {
            self.first = token;
        } else if self.routine {
            if is(token, &["(", "begin"]) || (is(token, &["case"]) && !is(self.previous, &["end"])) {
                self.depth += 1;
            } else if is(token, &[")", "end"]) {
                self.depth = self.depth.saturating_sub(1);
            } else if is(self.previous, &["end"]) && is(token, &["if", "loop", "while", "repeat", "for"]) {
                // That END closed a block whose start was not counted.
                self.depth += 1;
            }
        } else if self.seen <= 3 && is(self.first, &["create", "replace"]) {
            self.routine = is(self.previous, &["create", "replace"])
                && is(token, &["function", "procedure", "trigger", "rule", "macro"]);
        } else if is(self.first, &["copy"]) {
            self.reads_stdin |= is(self.previous, &["from"]) && is(token, &["stdin"]);
        }
        self.previous = token;
        self.seen += 1;
    }
}

fn is(token: &str, words: &[&str]) -> bool {
    words.iter().any(|word| token.eq_ignore_ascii_case(word))
}

/// The rows start on the line after the statement, and end at a line of just `\.`.
fn take_copy_data(script: &str, source: &mut Source) {
    let on_new_line = script[..source.end].ends_with('\n');
    let start = source.end + if on_new_line { 0 } else { line_length(&script[source.end..]) };
    let mut end = start;
    for line in script[start..].split_inclusive('\n') {
        if line.trim_end() == "\\." {
            (source.data, source.end) = (Some(start..end), end + line.len());
            return;
        }
        end += line.len();
    }
    (source.data, source.end, source.terminated) = (Some(start..end), end, false);
}

/// With its end, which is LF, CR LF or a lone CR.
fn line_length(text: &str) -> usize {
    text.find(['\n', '\r']).map_or(text.len(), |at| at + 1 + usize::from(text[at..].starts_with("\r\n")))
}

fn word_length(text: &str) -> usize {
    text.find(|c| !continues_word(c)).unwrap_or(text.len())
}

fn new_delimiter(text: &str) -> Option<&str> {
    text.get(..10).filter(|start| start.eq_ignore_ascii_case("delimiter "))?;
    text[10..line_length(text)].split_whitespace().next()
}

/// The length of a prompt that was pasted with its statement: `postgres=#` or `mysql>`.
fn prompt_length(text: &str) -> Option<usize> {
    let name = Some(word_length(text)).filter(|&length| length > 0)?;
    ["=# ", "=> ", "> "].iter().find(|sign| text[name..].starts_with(**sign)).map(|sign| name + sign.len())
}

/// One that names no version is told from an ordinary comment only in MySQL's dialect, and from a hint by its space.
fn is_conditional_comment(text: &str, lexing: Lexing) -> bool {
    text.strip_prefix("/*!").is_some_and(|rest| {
        rest.starts_with(|c: char| c.is_ascii_digit())
            || lexing.mysql_meaning
                && rest.starts_with(' ')
                && !rest.trim_start_matches([' ', '+']).starts_with("TDDL")
    })
}

/// The length of the comment at the start of `text`, if it is one to ignore. An open one is not.
fn comment_length(text: &str, lexing: Lexing) -> Option<usize> {
    if text.starts_with("--") || (lexing.mysql_comments && text.starts_with('#')) {
        return Some(line_length(text));
    }
    (text.starts_with("/*") && !is_conditional_comment(text, lexing)).then(|| block_length(text, lexing))?
}

fn block_length(text: &str, lexing: Lexing) -> Option<usize> {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 2, 1);
    while depth > 0 {
        match bytes.get(at..at + 2)? {
            b"*/" => (at, depth) = (at + 2, depth - 1),
            b"/*" if !lexing.mysql_comments => (at, depth) = (at + 2, depth + 1),
            _ => at += 1,
        }
    }
    Some(at)
}

/// The length of the word, quoted text or sign at the start of `text`.
fn token_length(text: &str, first: char, lexing: Lexing, delimiter: &str) -> usize {
    let length = match first {
        '\'' => quoted_length(text, lexing.backslash_escapes),
        '"' => quoted_length(text, lexing.escapes_in_double_quotes()),
        '`' => quoted_length(text, false),
        'e' | 'E' if text[1..].starts_with('\'') => quoted_length(&text[1..], true).map(|length| length + 1),
        '$' => dollar_quoted_length(text),
        '/' if text.starts_with("/*") => block_length(text, lexing),
        // A delimiter such as `$$` may follow a word directly.
        _ if starts_word(first) => {
            let word = &text[..word_length(text)];
            Some(word.strip_suffix(delimiter).unwrap_or(word).len().max(first.len_utf8()))
        }
        _ => Some(first.len_utf8()),
    };
    length.unwrap_or(text.len())
}

fn quoted_length(text: &str, backslash_escapes: bool) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 1);
    let quote = bytes[0];
    loop {
        match *bytes.get(at)? {
            b'\\' if backslash_escapes => at += 2,
            byte if byte != quote => at += 1,
            _ if bytes.get(at + 1) == Some(&quote) => at += 2,
            _ => return Some(at + 1),
        }
    }
}

fn dollar_quoted_length(text: &str) -> Option<usize> {
    let name = text[1..].find(|c: char| c == '$' || !continues_word(c)).unwrap_or(0);
    let tag = text.get(..name + 2).filter(|tag| tag.ends_with('$'));
    match tag.filter(|tag| !tag[1..].starts_with(|c: char| c.is_ascii_digit())) {
        Some(tag) => text[tag.len()..].find(tag).map(|body| body + 2 * tag.len()),
        None => Some(1),
    }
}
