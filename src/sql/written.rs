//! Pieces of a definition that are kept as text.

use super::shorthand::token;
use super::spelling::spelled_out;
use super::{Lexing, name_of, quote_identifier, tokens};
use crate::base::error::Result;
use sqlparser::tokenizer::{Location, Token, TokenWithSpan};

/// The positions of the words that may stand for the column `name`.
pub(super) fn mentions(tokens: &[TokenWithSpan], name: &str, ignores_case: bool) -> Vec<usize> {
    let is_mention = |&at: &usize| {
        let follows = |word: &str| at > 0 && tokens[at - 1].token.to_string().eq_ignore_ascii_case(word);
        // As in `date(…)` and `date '…'`.
        let is_call = matches!(token(tokens, at + 1), Token::LParen | Token::SingleQuotedString(_));
        // As in MySQL's `KEY (url(100))`.
        let has_length = matches!(
            [1, 2, 3].map(|ahead| token(tokens, at + ahead)),
            [Token::LParen, Token::Number(..), Token::RParen]
        );
        let is_it = |own: String| own == name || ignores_case && own.eq_ignore_ascii_case(name);
        matches!(&tokens[at].token, Token::Word(word) if is_it(name_of(&word.to_ident(tokens[at].span))))
            && !(is_call && !has_length || follows("::") || follows("as") || follows("collate"))
    };
    (0..tokens.len()).filter(is_mention).collect()
}

/// `sql` with the column `old` called `new`; `None` if it does not name that column.
pub fn with_name_replaced(sql: &str, old: &str, new: &str, ignores_case: bool) -> Result<Option<String>> {
    let mut tokens = tokens::tokenize(sql, Lexing::STANDARD, Location::new(1, 1))?;
    // What precedes the first parenthesis is keywords, and names of other things than columns.
    let start = tokens.iter().position(|token| token.token == Token::LParen).unwrap_or(tokens.len());
    let found: Vec<_> = mentions(&tokens, old, ignores_case).into_iter().filter(|&at| at > start).collect();
    for &at in &found {
        tokens[at].token = Token::make_word(new, (quote_identifier(new) != new).then_some('"'));
    }
    Ok((!found.is_empty()).then(|| spelled_out(&tokens)))
}
