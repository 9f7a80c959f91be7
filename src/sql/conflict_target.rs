//! The target of `ON CONFLICT (lower(email)) WHERE state = 'live'`.
//!
//! sqlparser takes only names in its list. So each expression becomes one word, whose text is that expression in
//! parentheses, and which therefore prints as valid SQL. The WHERE does too, which keeps the plan cache from lifting
//! the literals that decide the index.

use super::parse_expression;
use super::shorthand::{is, token};
use super::spelling::spelled_out;
use crate::base::error::Result;
use sqlparser::ast;
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, TokenWithSpan, Word};
use std::ops::Range;

pub(super) fn pack(tokens: &mut Vec<TokenWithSpan>) {
    for at in (2..tokens.len()).rev() {
        if *token(tokens, at) == Token::LParen
            && is(tokens, at - 1, &["conflict"])
            && is(tokens, at - 2, &["on"])
        {
            pack_target(tokens, at + 1);
        }
    }
}

/// The expression that an item of the target, or its WHERE, stands for.
pub fn unpack_conflict_term(term: &ast::Expr) -> Result<ast::Expr> {
    match term {
        ast::Expr::Identifier(word) if word.quote_style.is_none() && word.value.starts_with('(') => {
            parse_expression(&word.value)
        }
        other => Ok(other.clone()),
    }
}

fn pack_target(tokens: &mut Vec<TokenWithSpan>, mut at: usize) {
    while let Some(end) =
        first_outside(tokens, at, &|at| matches!(token(tokens, at), Token::Comma | Token::RParen))
        && end > at
    {
        // A collation or an operator class may follow the column or the parentheses.
        let open = (at..end).find(|&at| *token(tokens, at) == Token::LParen);
        let close =
            open.and_then(|open| first_outside(tokens, open + 1, &|at| *token(tokens, at) == Token::RParen));
        let item = close.map_or_else(|| tokens[at].clone(), |close| packed(tokens, at..close + 1));
        tokens.splice(at..end, [item]);
        at += 2;
        if *token(tokens, at - 1) == Token::RParen {
            break;
        }
    }
    if is(tokens, at, &["where"])
        && let Some(end) = first_outside(tokens, at + 1, &|at| is(tokens, at, &["do"]))
        && end > at + 1
        && !tokens[at..end].iter().any(|part| matches!(part.token, Token::Placeholder(_)))
    {
        let condition = packed(tokens, at + 1..end);
        tokens.splice(at + 1..end, [condition]);
    }
}

/// The first `wanted` place from `start` on that is within no parentheses of its own.
fn first_outside(tokens: &[TokenWithSpan], start: usize, wanted: &dyn Fn(usize) -> bool) -> Option<usize> {
    let mut depth = 0;
    (start..tokens.len()).find(|&at| {
        let is_outside = depth == 0;
        depth += i32::from(tokens[at].token == Token::LParen) - i32::from(tokens[at].token == Token::RParen);
        is_outside && wanted(at)
    })
}

fn packed(tokens: &[TokenWithSpan], range: Range<usize>) -> TokenWithSpan {
    let span = tokens[range.start].span.union(&tokens[range.end - 1].span);
    let value = format!("({})", spelled_out(&tokens[range]));
    TokenWithSpan::new(Token::Word(Word { value, quote_style: None, keyword: Keyword::NoKeyword }), span)
}
