//! Cuts a statement into tokens.

use super::dialect::SqlDialect;
use super::shorthand::spell_out;
use super::{Lexing, Source, mysql, teradata};
use crate::base::error::{Error, Result};
use crate::base::limits::MAX_STATEMENT_BYTES;
use sqlparser::keywords::{Keyword, RESERVED_FOR_COLUMN_ALIAS};
use sqlparser::tokenizer::{Location, Token, TokenWithSpan, Tokenizer, Whitespace};

/// What a token takes by the time it is part of a syntax tree and of a plan, as measured on a long list of VALUES.
const BYTES_PER_TOKEN: usize = 256;
/// Enough for a one-row statement, with its blanks.
const USUAL_TOKENS: usize = 48;

impl Source {
    /// About how much memory reading the statement takes. That can be a few hundred times its length.
    pub fn memory_to_read(&self, script: &str) -> usize {
        let text = &script[self.range.clone()];
        let outside_quotes = text.split('\'').step_by(2).flat_map(str::bytes);
        // Between any two values there is a sign, and most signs have a value or a word beside them.
        let signs = outside_quotes.filter(|byte| byte.is_ascii_punctuation() && *byte != b'_').count();
        signs.saturating_mul(3 * BYTES_PER_TOKEN / 2).saturating_add(text.len().min(MAX_STATEMENT_BYTES))
    }

    /// The statement's tokens, placed in the whole script, without blanks and comments.
    /// Each `?` placeholder comes as `$1`, `$2` and so on, and Teradata's abbreviations in full.
    pub fn tokens(&self, script: &str) -> Result<Vec<TokenWithSpan>> {
        let text = &script[self.range.clone()];
        if text.starts_with("PGDMP") {
            return Err(archive_of_pg_dump("this"));
        }
        if text.len() > MAX_STATEMENT_BYTES {
            let limit = MAX_STATEMENT_BYTES >> 20;
            return Err(Error::program_limit_exceeded(format!(
                "statement is longer than the limit of {limit} MB"
            ))
            .with_hint("Split it into several statements, or load the rows with COPY.")
            .at(self.start.span_to(self.start)));
        }
        // Only `\copy` has SQL's tokens after its name.
        let is_copy = text.get(..5).is_some_and(|name| name.eq_ignore_ascii_case("\\copy"));
        let name = text.split_whitespace().next().filter(|name| name.starts_with('\\') && !is_copy);
        let mut tokens = tokenize(name.unwrap_or(text), self.lexing, self.start)?;
        if self.lexing.mysql_meaning {
            mysql::respell(&mut tokens)?;
        }
        if self.lexing.teradata_meaning {
            teradata::drop_modifiers(&mut tokens)?;
        }
        spell_out(&mut tokens);
        if !self.lexing.replays_first_release {
            super::shorthand::spell_out_later_forms(&mut tokens);
            super::conflict_target::pack(&mut tokens);
        }
        if self.lexing.teradata_meaning {
            teradata::respell(&mut tokens)?;
        }
        Ok(tokens)
    }

    /// The first of PolarDB-X's hints in the statement or before it, such as `/*+TDDL:NODE(0)*/`.
    pub fn tddl_hint(&self, script: &str) -> Option<String> {
        const MARK: &str = "TDDL:";
        let text = script.get(self.comments.start..self.range.end).filter(|text| text.contains(MARK))?;
        let tokens = Tokenizer::new(&SqlDialect(self.lexing), text).tokenize().ok()?;
        tokens.into_iter().find_map(|token| match token {
            Token::Whitespace(Whitespace::MultiLineComment(comment)) => comment
                .trim_start_matches(['+', '!', ' '])
                .starts_with(MARK)
                .then(|| format!("/*{comment}*/")),
            _ => None,
        })
    }
}

/// For what `pg_dump -Fc`, `-Ft` or `-Fd` wrote.
pub fn archive_of_pg_dump(subject: &str) -> Error {
    Error::bad_copy_file_format(format!(
        "{subject} is an archive of pg_dump's, which only pg_restore can read"
    ))
    .with_hint(
        "Turn it into SQL with pg_restore --file=dump.sql ARCHIVE. Add --schema-only to leave the rows out.",
    )
}

pub(super) fn tokenize(text: &str, lexing: Lexing, start: Location) -> Result<Vec<TokenWithSpan>> {
    let in_script = |at: Location| match at.line {
        0 | 1 => Location::new(start.line, start.column + at.column.saturating_sub(1)),
        line => Location::new(start.line + line - 1, at.column),
    };
    // sqlparser ends a comment only at LF, so in a file with lone CRs one would swallow the statement's rest.
    let with_line_feeds = (text.contains('\r') && !text.contains('\n') && text.contains("--"))
        .then(|| text.replace('\r', "\n"));
    let text = with_line_feeds.as_deref().unwrap_or(text);
    let mut tokens = Vec::with_capacity(USUAL_TOKENS);
    Tokenizer::new(&SqlDialect(lexing), text).tokenize_with_location_into_buf(&mut tokens).map_err(
        |error| {
            let at = in_script(error.location);
            lexing_error(&error.message, text, lexing).at(at.span_to(at))
        },
    )?;
    tokens.retain(|token| !matches!(token.token, Token::Whitespace(_)));
    for token in &mut tokens {
        token.span = in_script(token.span.start).span_to(in_script(token.span.end));
        match &mut token.token {
            Token::Number(number, _) => spell_in_decimal(number).map_err(|error| error.at(token.span))?,
            // Only the binder can tell whether it is a name or text.
            Token::DoubleQuotedString(text) => token.token = Token::make_word(text, Some('"')),
            _ => {}
        }
    }
    tokens.dedup_by(join_operator);
    if lexing.mysql_comments {
        tokens.dedup_by(join_introducer);
        let respell = if lexing.mysql_meaning { count_bits } else { quote_bits };
        tokens.iter_mut().for_each(|token| respell(&mut token.token));
    }
    read_question_marks(&mut tokens);
    Ok(tokens)
}

/// `1_000`, `0x1F`, `0o17` and `0b11`.
fn spell_in_decimal(number: &mut String) -> Result<()> {
    number.retain(|c| c != '_');
    let radix = match number.as_bytes().get(1) {
        Some(b'x' | b'X') => 16,
        Some(b'o' | b'O') => 8,
        Some(b'b' | b'B') => 2,
        _ => return Ok(()),
    };
    let value = u128::from_str_radix(&number[2..], radix);
    *number =
        value.map_err(|_| Error::unsupported("a number of more than 128 bits in this base"))?.to_string();
    Ok(())
}

fn lexing_error(message: &str, text: &str, lexing: Lexing) -> Error {
    if message.starts_with("Unterminated string") {
        let hint = match (text.contains("\\'"), lexing.backslash_escapes) {
            (true, false) => {
                "Write a quote in a string as ''. For MySQL's \\', use SET shardlab.profile = 'polardbx'."
            }
            (true, true) => {
                "In MySQL's strings a backslash escapes the quote after it; write \\\\ for a backslash."
            }
            (false, _) => "Close it with ', and write a quote inside it as ''.",
        };
        Error::syntax_error("unterminated quoted string").with_hint(hint)
    } else if message.starts_with("Expected close delimiter") {
        Error::syntax_error("unterminated quoted identifier")
    } else if message.contains("multi-line comment") {
        Error::syntax_error("unterminated /* comment")
    } else {
        Error::syntax_error(format!("syntax error: {}", message.to_lowercase()))
    }
}

/// Makes one token of the operators that sqlparser cuts in two.
fn join_operator(second: &mut TokenWithSpan, first: &mut TokenWithSpan) -> bool {
    let joined = match (&first.token, &second.token) {
        _ if first.span.end != second.span.start => return false,
        (Token::Placeholder(mark), Token::Pipe) if mark == "?" => Token::QuestionPipe,
        (Token::Placeholder(mark), Token::Ampersand) if mark == "?" => Token::QuestionAnd,
        (Token::Mul, Token::Mul) => Token::Caret,
        (shift @ (Token::ShiftLeft | Token::ShiftRight), Token::Eq) => {
            Token::CustomBinaryOperator(format!("{shift}="))
        }
        _ => return false,
    };
    *first = TokenWithSpan::new(joined, first.span.union(&second.span));
    true
}

/// MySQL's dumps put a character set before a string, as in `_utf8mb4'a'`, and `_binary` before bytes.
fn join_introducer(second: &mut TokenWithSpan, first: &mut TokenWithSpan) -> bool {
    let (Token::Word(introducer), Token::SingleQuotedString(text)) = (&first.token, &second.token) else {
        return false;
    };
    first.token = match introducer.value.as_str() {
        "_binary" => Token::HexStringLiteral(
            text.bytes().fold(String::new(), |hex, byte| hex + &format!("{byte:02x}")),
        ),
        "_ascii" | "_latin1" | "_utf8" | "_utf8mb3" | "_utf8mb4" => second.token.clone(),
        _ => return false,
    };
    true
}

/// `b'101'` is the number 5, and `0xF` a whole byte.
fn count_bits(token: &mut Token) {
    match token {
        Token::SingleQuotedByteStringLiteral(bits) if let Ok(number) = u64::from_str_radix(bits, 2) => {
            *token = Token::Number(number.to_string(), false);
        }
        Token::HexStringLiteral(digits) if digits.len() % 2 == 1 => digits.insert(0, '0'),
        _ => {}
    }
}

/// Where they lack MySQL's meaning, `0x00FF` and `b'101'` become the text that a column of bytes or of bits takes.
fn quote_bits(token: &mut Token) {
    *token = Token::SingleQuotedString(match token {
        Token::HexStringLiteral(digits) => format!("\\x{digits}"),
        Token::SingleQuotedByteStringLiteral(bits) => std::mem::take(bits),
        _ => return,
    });
}

/// A `?` between two operands is jsonb's operator, and any other is a placeholder.
fn read_question_marks(tokens: &mut [TokenWithSpan]) {
    let mut placeholders = 0;
    for at in 1..tokens.len() {
        if !matches!(&tokens[at].token, Token::Placeholder(mark) if mark == "?") {
            continue;
        }
        let before_key = match tokens.get(at + 1).map(|next| &next.token) {
            Some(Token::SingleQuotedString(_) | Token::Placeholder(_) | Token::LParen) => true,
            Some(Token::Word(word)) => !may_follow_operand(word.keyword),
            _ => false,
        };
        tokens[at].token = if before_key && ends_operand(&tokens[at - 1].token) {
            Token::Question
        } else {
            placeholders += 1;
            Token::Placeholder(format!("${placeholders}"))
        };
    }
}

/// Most of the parser's keywords, such as `name` and `key`, are ordinary names too.
fn may_follow_operand(keyword: Keyword) -> bool {
    use Keyword::*;
    let operators = [
        AND, OR, XOR, NOT, IS, IN, LIKE, ILIKE, RLIKE, REGEXP, SIMILAR, BETWEEN, DIV, MOD, COLLATE, ESCAPE,
        AT, MEMBER,
    ];
    let clauses = [
        AS, ON, WHEN, THEN, ELSE, ASC, DESC, NULLS, FOR, SET, USING, JOIN, LEFT, RIGHT, INNER, CROSS, FULL,
        DO, OFFSET,
    ];
    let units = [
        MICROSECOND,
        SECOND,
        MINUTE,
        HOUR,
        DAY,
        WEEK,
        MONTH,
        QUARTER,
        YEAR,
        ROW,
        ROWS,
        PRECEDING,
        FOLLOWING,
        PERCENT,
    ];
    [RESERVED_FOR_COLUMN_ALIAS, &operators, &clauses, &units].iter().any(|words| words.contains(&keyword))
}

fn ends_operand(token: &Token) -> bool {
    use Keyword::{
        AND, BETWEEN, BY, DISTINCT, ELSE, INTERVAL, LIKE, LIMIT, NOT, OFFSET, OR, SELECT, THEN, TOP, WHEN,
    };
    match token {
        Token::Word(word) => !matches!(
            word.keyword,
            AND | BETWEEN
                | BY
                | DISTINCT
                | ELSE
                | INTERVAL
                | LIKE
                | LIMIT
                | NOT
                | OFFSET
                | OR
                | SELECT
                | THEN
                | TOP
                | WHEN
        ),
        token => matches!(token, Token::RParen | Token::RBracket | Token::SingleQuotedString(_)),
    }
}
