//! From tokens back to text.

use super::quote_literal;
use sqlparser::tokenizer::{Token, TokenWithSpan};

/// `tokens` as SQL, with one space wherever they stood apart. Comments are lost, and quoting is PostgreSQL's.
pub(super) fn spelled_out<'a>(tokens: impl IntoIterator<Item = &'a TokenWithSpan>) -> String {
    let (mut text, mut end) = (String::new(), None);
    for TokenWithSpan { token, span } in tokens {
        // Tokens that the engine made up have no place.
        if end.is_some_and(|end| end != span.start || span.start.line == 0) {
            text.push(' ');
        }
        end = Some(span.end);
        text.push_str(&match token {
            Token::SingleQuotedString(value) | Token::EscapedStringLiteral(value) => quote_literal(value),
            Token::Word(word) if word.quote_style.is_some() => {
                format!("\"{}\"", word.value.replace('"', "\"\""))
            }
            _ => token.to_string(),
        });
    }
    text
}
