//! Lifts the literals out of a statement, so that all statements of one shape share a plan.
//!
//! It works on tokens, since a cache hit is to skip parsing. So it is careful: it lifts only a literal that is
//! a whole operand in WHERE, SET or VALUES. Any other, such as the 1 of `GROUP BY 1`, stays in the template.

use crate::base::expr::{Expr, typing};
use crate::base::types::{DataType, Value, append};
use crate::store::database::SESSION_FUNCTIONS;
use sqlparser::keywords::Keyword::{self, *};
use sqlparser::tokenizer::{Location, Token, TokenWithSpan};
use std::borrow::Cow;
use std::sync::Arc;

/// A longer statement is a load of data, whose shape will not come again.
pub const MAX_TOKENS: usize = 4000;
/// Nor is one with so much text in its values: the cache would keep them, and each use of a parameter copies it.
const MAX_TEXT_BYTES: usize = 256 << 10;

/// The keywords that start a clause, and so a line of the template's text.
const CLAUSES: &[Keyword] = &[
    SELECT, FROM, WHERE, GROUP, HAVING, WINDOW, ORDER, LIMIT, OFFSET, FETCH, UNION, INTERSECT, EXCEPT,
    VALUES, SET, RETURNING,
];
/// The other keywords that the text has in capitals. Most of the parser's are ordinary names too.
const CAPITALS: &[Keyword] = &[
    AND, AS, BETWEEN, BY, CONFLICT, DELETE, DO, DUPLICATE, IGNORE, IN, INSERT, INTO, IS, JOIN, KEY, NOT,
    NULL, ON, OR, REPLACE, UPDATE, WITH,
];

pub struct Template<'a> {
    /// The statement's own, with a placeholder for each lifted literal.
    tokens: Vec<Cow<'a, TokenWithSpan>>,
    /// The caller's parameters, then the lifted literals.
    pub values: Vec<Expr>,
    /// Where each lifted literal began.
    pub lifted_from: Vec<Location>,
    /// Laid out as PolarDB-X prints a template.
    pub text: Arc<str>,
    /// PolarDB-X's name for a template: Java's hash of its text.
    pub id: u32,
}

/// Where in a statement a token is.
#[derive(Clone, Copy, PartialEq)]
enum Context {
    Condition,
    Assignments,
    /// Between the rows of an INSERT's VALUES.
    Rows,
    /// Among the cells of such a row, or the items of an IN list.
    List,
    Other,
}

pub fn keyword(token: &Token) -> Keyword {
    if let Token::Word(word) = token { word.keyword } else { NoKeyword }
}

/// Whether a query or a write starts with this token.
pub fn starts_plannable(token: &Token) -> bool {
    matches!(keyword(token), SELECT | WITH | VALUES | INSERT | REPLACE | UPDATE | DELETE | MERGE)
}

fn writes_inside_with(tokens: &[TokenWithSpan]) -> bool {
    let mut depth = 0;
    tokens.first().is_some_and(|first| keyword(&first.token) == WITH)
        && tokens.windows(2).any(|pair| {
            let (before, word) = (&pair[0].token, keyword(&pair[1].token));
            depth += i32::from(*before == Token::LParen) - i32::from(*before == Token::RParen);
            depth > 0
                && matches!(before, Token::LParen | Token::RParen)
                && matches!(word, INSERT | UPDATE | DELETE | MERGE)
        })
}

fn reads_the_session(name: &Token, next: &Token) -> bool {
    matches!((name, next), (Token::Word(word), Token::LParen)
        if SESSION_FUNCTIONS.iter().any(|function| word.value.eq_ignore_ascii_case(function)))
}

/// The length of the text that a token stands for, if it is a quoted literal or a parameter.
fn text_bytes(token: &Token, parameters: &[Expr]) -> usize {
    let given = |name: &str| {
        parameters.get(name.strip_prefix('$')?.parse::<usize>().ok()?.checked_sub(1)?)?.as_literal()
    };
    match token {
        Token::SingleQuotedString(text) => text.len(),
        Token::Placeholder(name) if let Some(Value::Text(text)) = given(name) => {
            text.len().min(MAX_TEXT_BYTES + 1)
        }
        _ => 0,
    }
}

impl<'a> Template<'a> {
    /// `None` for a statement that is too long, names a parameter which it was not given, writes inside WITH, or
    /// asks about an earlier statement.
    pub fn of(tokens: &'a [TokenWithSpan], parameters: &[Expr]) -> Option<Self> {
        let is_given = |name: &str| {
            name.strip_prefix('$')
                .and_then(|n| n.parse::<usize>().ok())
                .is_some_and(|n| n <= parameters.len())
        };
        if writes_inside_with(tokens)
            || tokens.windows(2).any(|pair| reads_the_session(&pair[0].token, &pair[1].token))
            || tokens.len() > MAX_TOKENS
            || tokens.iter().map(|token| text_bytes(&token.token, parameters)).sum::<usize>() > MAX_TEXT_BYTES
            || tokens.iter().any(|token| matches!(&token.token, Token::Placeholder(name) if !is_given(name)))
        {
            return None;
        }
        let inserts = tokens.first().is_some_and(|first| matches!(keyword(&first.token), INSERT | REPLACE));
        let merges = tokens.iter().any(|token| keyword(&token.token) == MERGE);
        let (mut kept, mut values) = (Vec::with_capacity(tokens.len()), parameters.to_vec());
        let (mut context, mut outer, mut at) = (Context::Other, Vec::new(), 0);
        let mut lifted_from = Vec::new();
        while let Some(token) = tokens.get(at) {
            let before = |back: usize| at.checked_sub(back).map_or(&Token::EOF, |at| &tokens[at].token);
            if let Some((value, length)) = literal(&tokens[at..])
                && is_whole_operand(
                    context,
                    [before(2), before(1)],
                    tokens.get(at + length).map(|next| &next.token),
                )
            {
                values.push(value);
                lifted_from.push(token.span.start);
                let placeholder = Token::Placeholder(format!("${}", values.len()));
                kept.push(Cow::Owned(TokenWithSpan::new(placeholder, token.span)));
                at += length;
                continue;
            }
            context = match (&token.token, keyword(&token.token)) {
                (Token::LParen, _) => {
                    outer.push(context);
                    match context {
                        Context::Rows => Context::List,
                        Context::Condition if keyword(before(1)) == IN => Context::List,
                        Context::Condition => context,
                        _ => Context::Other,
                    }
                }
                (Token::RParen, _) => outer.pop().unwrap_or(Context::Other),
                (_, WHERE) => Context::Condition,
                (_, SET) => Context::Assignments,
                (_, UPDATE) if keyword(before(1)) == KEY => Context::Assignments,
                (_, VALUES) if context == Context::Assignments => context,
                (_, VALUES) if inserts && outer.is_empty() => Context::Rows,
                (_, word) if CLAUSES.contains(&word) || word == ON || word == WHEN && merges => {
                    Context::Other
                }
                _ => context,
            };
            kept.push(Cow::Borrowed(token));
            at += 1;
        }
        let text = laid_out(&kept);
        let id =
            text.encode_utf16().fold(0, |hash: u32, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
        Some(Self { tokens: kept, values, lifted_from, text: text.into(), id })
    }

    /// Whether the parameters are so short that even a statement full of placeholders for them has a template.
    pub fn keeps_all(parameters: &[Expr]) -> bool {
        parameters.iter().all(|parameter| {
            !matches!(parameter.as_literal(), Some(Value::Text(text)) if text.len() > MAX_TEXT_BYTES / MAX_TOKENS)
        })
    }

    pub fn tokens(&self) -> Vec<TokenWithSpan> {
        self.tokens.iter().map(|token| token.as_ref().clone()).collect()
    }

    pub fn into_owned(self) -> Template<'static> {
        let tokens = self.tokens.into_iter().map(|token| Cow::Owned(token.into_owned())).collect();
        Template { tokens, values: self.values, lifted_from: self.lifted_from, text: self.text, id: self.id }
    }

    pub fn has_types_of(&self, values: &[Expr]) -> bool {
        self.values.iter().map(|value| value.ty).eq(values.iter().map(|value| value.ty))
    }

    /// Whether the two differ only in their values, and in nothing that matters to the meaning.
    pub fn has_shape_of(&self, other: &Template) -> bool {
        self.id == other.id
            && self.has_types_of(&other.values)
            && self.tokens.len() == other.tokens.len()
            && self
                .tokens
                .iter()
                .zip(&other.tokens)
                .all(|(own, other)| mean_the_same(&own.token, &other.token))
    }
}

fn mean_the_same(left: &Token, right: &Token) -> bool {
    match (left, right) {
        (Token::Word(left), Token::Word(right)) if left.quote_style.or(right.quote_style).is_none() => {
            left.keyword == right.keyword && left.value.eq_ignore_ascii_case(&right.value)
        }
        _ => left == right,
    }
}

fn laid_out(tokens: &[Cow<TokenWithSpan>]) -> String {
    let mut text = String::with_capacity(8 * tokens.len());
    let (mut depth, mut before, mut follows_name) = (0_usize, [&Token::EOF; 2], false);
    for token in tokens.iter().map(|token| &token.token) {
        let starts_clause = CLAUSES.contains(&keyword(token));
        let is_capital = starts_clause || CAPITALS.contains(&keyword(token));
        match (before[1], token) {
            (Token::EOF | Token::LParen | Token::Period | Token::DoubleColon, _) => {}
            (_, Token::RParen | Token::Comma | Token::Period | Token::DoubleColon) => {}
            (_, Token::LParen) if follows_name && keyword(before[0]) != INTO => {}
            _ if depth == 0 && starts_clause && !matches!(before[1], Token::Eq) => text.push('\n'),
            _ => text.push(' '),
        }
        let start = text.len();
        match token {
            Token::Placeholder(_) => text.push('?'),
            Token::Word(word) if is_capital || word.quote_style.is_none() => text.push_str(&word.value),
            _ => append(&mut text, token),
        }
        match token {
            Token::Word(_) if is_capital => text[start..].make_ascii_uppercase(),
            Token::LParen => depth += 1,
            Token::RParen => depth = depth.saturating_sub(1),
            _ => {}
        }
        follows_name = matches!(token, Token::Word(_)) && !is_capital;
        before = [before[1], token];
    }
    text
}

/// The literal that `tokens` start with, and how many tokens it takes.
fn literal(tokens: &[TokenWithSpan]) -> Option<(Expr, usize)> {
    match (&tokens.first()?.token, tokens.get(1).map(|next| &next.token)) {
        (Token::SingleQuotedString(text), _) => {
            Some((Expr::literal(Value::Text(text.clone()), DataType::Unknown), 1))
        }
        (Token::Number(digits, false), _) => Some((typing::number(digits).ok()?, 1)),
        (Token::Minus, Some(Token::Number(digits, false))) => {
            Some((typing::number(&format!("-{digits}")).ok()?, 2))
        }
        _ => None,
    }
}

fn is_whole_operand(context: Context, before: [&Token; 2], after: Option<&Token>) -> bool {
    let ends = after.is_none_or(|after| {
        matches!(after, Token::RParen | Token::Comma)
            || CLAUSES.contains(&keyword(after))
            || matches!(keyword(after), AND | OR | ON)
    });
    let follows_name = matches!(before[0], Token::Word(_));
    ends && match (context, before[1]) {
        (Context::List, Token::LParen | Token::Comma) => true,
        (Context::Condition, Token::Eq | Token::Neq | Token::Lt | Token::LtEq | Token::Gt | Token::GtEq) => {
            follows_name
        }
        (Context::Condition, word) if keyword(word) == BETWEEN => follows_name,
        // The upper bound of BETWEEN. No other condition is a bare number.
        (Context::Condition, word) if keyword(word) == AND => {
            matches!(before[0], Token::Number(..) | Token::SingleQuotedString(_))
        }
        (Context::Assignments, Token::Eq | Token::Plus | Token::Minus | Token::Mul) => follows_name,
        _ => false,
    }
}
