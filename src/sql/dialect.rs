//! One dialect for every vendor. Only the reading of strings and comments differs among them.

use super::phrases;
use sqlparser::ast::{BinaryOperator, CastKind, DataType, Expr, Ident, UnaryOperator};
use sqlparser::dialect::{Dialect, GenericDialect, PostgreSqlDialect, Precedence};
use sqlparser::keywords::{Keyword, RESERVED_FOR_COLUMN_ALIAS, RESERVED_FOR_TABLE_ALIAS};
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Token, Word};
use std::any::TypeId;

/// The prefix of the first bound of a BETWEEN whose bounds may come in either order.
pub const SYMMETRIC: &str = "SYMMETRIC";

/// The places where MySQL reads text differently from standard SQL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lexing {
    /// `'it\'s'`.
    pub backslash_escapes: bool,
    /// `#` starts a comment, comments do not nest, and what is in `/*!50100 … */` counts.
    pub mysql_comments: bool,
    /// MySQL's operators and literals have its meaning: `||` may be OR, and `b'101'` is a number.
    pub mysql_meaning: bool,
    /// Teradata's own syntax is read, `#` may stand in a name, and a line that starts with a dot is BTEQ's.
    pub teradata_meaning: bool,
    /// What the first release could not read stays a syntax error.
    pub replays_first_release: bool,
}

impl Lexing {
    pub const STANDARD: Self = Self {
        backslash_escapes: false,
        mysql_comments: false,
        mysql_meaning: false,
        teradata_meaning: false,
        replays_first_release: false,
    };
    pub const MYSQL: Self = Self { backslash_escapes: true, mysql_comments: true, ..Self::STANDARD };

    /// Whether `"say \"hi\""` is read as a string is, though it may turn out to be a name.
    pub(super) fn escapes_in_double_quotes(self) -> bool {
        self.mysql_meaning && self.backslash_escapes
    }
}

/// Ideographic punctuation, full-width forms and the like may stand in a name, as in PostgreSQL.
pub(super) fn starts_word(c: char) -> bool {
    c.is_ascii_alphabetic() || c == '_' || !(c.is_ascii() || c.is_whitespace())
}

pub(super) fn continues_word(c: char) -> bool {
    starts_word(c) || c.is_ascii_digit() || c == '$'
}

#[derive(Debug)]
pub(super) struct SqlDialect(pub Lexing);

macro_rules! enable {
    ($($feature:ident),* $(,)?) => {
        $(fn $feature(&self) -> bool {
            true
        })*
    };
}

impl Dialect for SqlDialect {
    /// sqlparser allows REPLACE, ON DUPLICATE KEY and much else only to dialects that it knows.
    fn dialect(&self) -> TypeId {
        TypeId::of::<GenericDialect>()
    }

    fn is_delimited_identifier_start(&self, c: char) -> bool {
        c == '`' || c == '"' && !self.0.escapes_in_double_quotes()
    }

    fn is_identifier_start(&self, c: char) -> bool {
        starts_word(c)
    }

    fn is_identifier_part(&self, c: char) -> bool {
        continues_word(c) || c == '#' && self.0.teradata_meaning
    }

    fn supports_string_literal_backslash_escape(&self) -> bool {
        self.0.backslash_escapes
    }

    fn ignores_wildcard_escapes(&self) -> bool {
        self.0.backslash_escapes
    }

    fn supports_hash_comment(&self) -> bool {
        self.0.mysql_comments
    }

    fn supports_multiline_comment_hints(&self) -> bool {
        self.0.mysql_comments
    }

    /// In MySQL, `0x1F` is a string of bytes.
    fn supports_non_decimal_integer_literals(&self) -> bool {
        !self.0.mysql_comments
    }

    /// In MySQL a name may start with digits, as `2fa_enabled` and `01_score` do.
    fn supports_numeric_prefix(&self) -> bool {
        self.0.mysql_meaning
    }

    fn supports_numeric_literal_underscores(&self) -> bool {
        !self.0.mysql_meaning
    }

    fn supports_nested_comments(&self) -> bool {
        !self.0.mysql_comments
    }

    /// In `INSERT … SELECT 1 ON CONFLICT` and `SELECT 1 FOR UPDATE`, a clause starts where an alias could.
    fn is_column_alias(&self, keyword: &Keyword, parser: &mut Parser) -> bool {
        let starts_clause = matches!(
            (keyword, keyword_at(parser, 0)),
            (Keyword::ON, Keyword::CONFLICT | Keyword::DUPLICATE)
                | (Keyword::FOR, Keyword::UPDATE | Keyword::SHARE)
        );
        !RESERVED_FOR_COLUMN_ALIAS.contains(keyword) && !starts_clause
    }

    /// `FORCE INDEX` is a hint, and no alias.
    fn is_table_alias(&self, keyword: &Keyword, parser: &mut Parser) -> bool {
        !RESERVED_FOR_TABLE_ALIAS.contains(keyword)
            && !matches!(keyword_at(parser, 0), Keyword::INDEX | Keyword::KEY)
    }

    fn prec_value(&self, precedence: Precedence) -> u8 {
        match precedence {
            // MySQL's XOR lies between OR and AND.
            Precedence::Xor => PostgreSqlDialect {}.prec_value(Precedence::Or) + 1,
            other => PostgreSqlDialect {}.prec_value(other),
        }
    }

    /// The operators that bind differently in PostgreSQL than sqlparser has them by default.
    fn get_next_precedence(&self, parser: &Parser) -> Option<Result<u8, ParserError>> {
        let precedence = match &parser.peek_token_ref().token {
            Token::StringConcat
            | Token::Tilde
            | Token::TildeAsterisk
            | Token::ExclamationMarkTilde
            | Token::ExclamationMarkTildeAsterisk
            | Token::DoubleTilde
            | Token::DoubleTildeAsterisk
            | Token::ExclamationMarkDoubleTilde
            | Token::ExclamationMarkDoubleTildeAsterisk
            | Token::CaretAt
            | Token::Overlap
            | Token::Sharp
            | Token::ShiftLeft
            | Token::ShiftRight => Precedence::PgOther,
            marker if let Some(is_tight) = phrases::binds_tightly(marker) => {
                let loose = self.prec_value(Precedence::PgOther) - 1;
                return Some(Ok(if is_tight { self.prec_value(Precedence::DoubleColon) } else { loose }));
            }
            _ if self.sees_isnull(parser) => Precedence::Is,
            _ if let Some((_, precedence)) = word_operator(parser) => precedence,
            // MySQL's `doc->'$.a'` is one operand.
            Token::Arrow | Token::LongArrow if is_json_path(&parser.peek_nth_token_ref(1).token) => {
                Precedence::DoubleColon
            }
            // MySQL's bit operators come as these tokens, since `&` binds more tightly than `|`, and a shift yet more.
            Token::CustomBinaryOperator(sign)
                if let Some(rank) = ["&", "<<", ">>"].iter().position(|own| own == sign) =>
            {
                return Some(Ok(self.prec_value(Precedence::PgOther) + if rank == 0 { 1 } else { 2 }));
            }
            _ if keyword_at(parser, 0) == Keyword::COLLATE => {
                return Some(Ok(self.prec_value(Precedence::AtTz) + 1));
            }
            _ if keyword_at(parser, 0) == Keyword::XOR => {
                return Some(Ok(self.prec_value(Precedence::Or) + 1));
            }
            _ if keyword_at(parser, 0) == Keyword::DIV => return Some(Ok(self.prec_unknown())),
            // In `DEFAULT 0 NOT NULL` the expression ends before the constraint.
            _ if keyword_at(parser, 0) == Keyword::NOT && keyword_at(parser, 1) == Keyword::NULL => {
                return Some(Ok(self.prec_unknown()));
            }
            _ => return None,
        };
        Some(Ok(self.prec_value(precedence)))
    }

    /// sqlparser would take `FROM` in `SELECT a, FROM t` for a column, and complain further on.
    fn parse_prefix(&self, parser: &mut Parser) -> Option<Result<Expr, ParserError>> {
        use Keyword::{AND, AS, ELSE, FROM, GROUP, HAVING, ON, OR, ORDER, SELECT, THEN, UNION, WHEN, WHERE};
        if sees_compound_subquery(parser) {
            return Some(parser.parse_query().map(Expr::Subquery));
        }
        if sees_binary_operand(parser) {
            parser.advance_token();
            let operand = parser.parse_subexpr(self.prec_value(Precedence::Caret));
            let data_type = DataType::Binary(None);
            return Some(operand.map(|expr| Expr::Cast {
                kind: CastKind::Cast,
                expr: Box::new(expr),
                data_type,
                format: None,
            }));
        }
        if let Some(bound) = self.bound_after_symmetry(parser) {
            return Some(bound);
        }
        if let Some(row) = whole_row(parser) {
            return Some(Ok(row));
        }
        let is_qualified = parser.index() > 0 && parser.token_at(parser.index() - 1).token == Token::Period;
        if let Some((op, precedence)) = self.prefix_operator(parser) {
            parser.advance_token();
            let operand = parser.parse_subexpr(self.prec_value(precedence));
            return Some(operand.map(|operand| Expr::UnaryOp { op, expr: Box::new(operand) }));
        }
        let keyword = if is_qualified { Keyword::NoKeyword } else { keyword_at(parser, 0) };
        matches!(
            keyword,
            AND | AS | ELSE | FROM | GROUP | HAVING | ON | OR | ORDER | SELECT | THEN | UNION | WHEN | WHERE
        )
        .then(|| parser.expected_ref("an expression", parser.peek_token_ref()))
    }

    fn parse_infix(
        &self,
        parser: &mut Parser,
        left: &Expr,
        precedence: u8,
    ) -> Option<Result<Expr, ParserError>> {
        if phrases::binds_tightly(&parser.peek_token_ref().token).is_some() {
            return Some(phrases::parse(parser, left.clone()));
        }
        if self.sees_isnull(parser) {
            parser.advance_token();
            return Some(Ok(Expr::IsNull(Box::new(left.clone()))));
        }
        // sqlparser reads COLLATE only right after an operand, and so not after `name::text`.
        if parser.parse_keyword(Keyword::COLLATE) {
            let collation = parser.parse_object_name(false);
            return Some(
                collation.map(|collation| Expr::Collate { expr: Box::new(left.clone()), collation }),
            );
        }
        let op = match (&parser.peek_token_ref().token, keyword_at(parser, 0)) {
            (_, Keyword::AND) => return Some(parse_chain(parser, left, BinaryOperator::And, precedence)),
            (_, Keyword::OR) => return Some(parse_chain(parser, left, BinaryOperator::Or, precedence)),
            (Token::Caret, _) => BinaryOperator::PGExp,
            (Token::Sharp, _) => BinaryOperator::PGBitwiseXor,
            (Token::Overlap, _) => BinaryOperator::PGOverlap,
            _ => word_operator(parser)?.0,
        };
        parser.advance_token();
        let right = parser.parse_subexpr(precedence);
        Some(right.map(|right| Expr::BinaryOp { left: Box::new(left.clone()), op, right: Box::new(right) }))
    }

    enable! {
        allow_extract_custom,
        supports_array_typedef_with_brackets,
        supports_bang_not_operator,
        supports_bitwise_shift_operators,
        supports_cross_join_constraint,
        supports_cte_materialization,
        supports_data_type_signed_suffix,
        supports_empty_projections,
        supports_filter_during_aggregation,
        supports_group_by_expr,
        supports_group_by_with_modifier,
        supports_in_empty_list,
        supports_insert_set,
        supports_insert_table_alias,
        supports_interval_options,
        supports_left_associative_joins_without_parens,
        supports_limit_comma,
        supports_literal_prefix_in_qualified_name,
        supports_named_fn_args_with_assignment_operator,
        supports_notnull_operator,
        supports_select_modifiers,
        supports_singular_value_keyword,
        supports_string_escape_constant,
        supports_table_partitions,
        supports_table_hints,
        supports_table_inheritance_markers,
        supports_tilde_like_match_operator,
        supports_unicode_string_literal,
        supports_update_order_by,
        supports_window_clause_named_window_reference,
        supports_window_function_null_treatment_arg,
    }
}

impl SqlDialect {
    /// The prefix operator that is next, if sqlparser would give it the wrong operand. The operand ends at the
    /// first operator that binds no more tightly than the returned precedence.
    fn prefix_operator(&self, parser: &Parser) -> Option<(UnaryOperator, Precedence)> {
        Some(match &parser.peek_token_ref().token {
            // `-2 ^ 2` is 4. Only a cast or a subscript binds more tightly than a sign.
            Token::Minus => (UnaryOperator::Minus, Precedence::AtTz),
            Token::Plus => (UnaryOperator::Plus, Precedence::AtTz),
            Token::CustomBinaryOperator(sign) if sign == "~" => (UnaryOperator::BitwiseNot, Precedence::AtTz),
            Token::ExclamationMark => (UnaryOperator::BangNot, Precedence::AtTz),
            // `NOT EXISTS (…) IS NULL` negates the whole test.
            _ if [keyword_at(parser, 0), keyword_at(parser, 1)] == [Keyword::NOT, Keyword::EXISTS] => {
                (UnaryOperator::Not, Precedence::UnaryNot)
            }
            _ if self.0 == Lexing::MYSQL => return None,
            // In PostgreSQL, `~1 + 2` is `~(1 + 2)`.
            Token::Tilde => (UnaryOperator::BitwiseNot, Precedence::PgOther),
            Token::AtSign => (UnaryOperator::PGAbs, Precedence::PgOther),
            Token::PGSquareRoot => (UnaryOperator::PGSquareRoot, Precedence::PgOther),
            Token::PGCubeRoot => (UnaryOperator::PGCubeRoot, Precedence::PgOther),
            _ => return None,
        })
    }

    /// The first bound of `BETWEEN SYMMETRIC` or `ASYMMETRIC`. sqlparser's tree has no place for the former word, so
    /// it becomes a prefix of that bound.
    fn bound_after_symmetry(&self, parser: &mut Parser) -> Option<Result<Expr, ParserError>> {
        let is = |at: usize, word| matches!(&parser.token_at(at).token, Token::Word(Word { value, quote_style: None, .. }) if value.eq_ignore_ascii_case(word));
        let at = parser.index();
        let is_symmetric = is(at, SYMMETRIC);
        let is_next = (is_symmetric || is(at, "asymmetric")) && is(at.checked_sub(1)?, "between");
        if !is_next || keyword_at(parser, 1) == Keyword::AND {
            return None;
        }
        parser.advance_token();
        let bound = parser.parse_subexpr(self.prec_value(Precedence::Between));
        let marked = |bound| Expr::Prefixed { prefix: Ident::new(SYMMETRIC), value: Box::new(bound) };
        Some(if is_symmetric { bound.map(marked) } else { bound })
    }

    /// PostgreSQL's `x ISNULL`, which would otherwise pass for an alias.
    fn sees_isnull(&self, parser: &Parser) -> bool {
        self.0 != Lexing::MYSQL
            && matches!(&parser.peek_token_ref().token,
                Token::Word(Word { value, quote_style: None, .. }) if value.eq_ignore_ascii_case("isnull"))
    }
}

fn keyword_at(parser: &Parser, ahead: usize) -> Keyword {
    if let Token::Word(word) = &parser.peek_nth_token_ref(ahead).token {
        word.keyword
    } else {
        Keyword::NoKeyword
    }
}

fn is_json_path(token: &Token) -> bool {
    let (Token::SingleQuotedString(text) | Token::Word(Word { value: text, quote_style: Some('"'), .. })) =
        token
    else {
        return false;
    };
    text.strip_prefix('$').is_some_and(|steps| steps.is_empty() || steps.starts_with(['.', '[', '*']))
}

/// Whether MySQL's `BINARY a` is next, rather than a column of that name.
fn sees_binary_operand(parser: &Parser) -> bool {
    use Keyword::{AND, AS, ASC, BETWEEN, DESC, FROM, IN, IS, LIKE, NOT, OR};
    keyword_at(parser, 0) == Keyword::BINARY
        && match &parser.peek_nth_token_ref(1).token {
            Token::Word(next) => {
                ![AND, AS, ASC, BETWEEN, DESC, FROM, IN, IS, LIKE, NOT, OR].contains(&next.keyword)
            }
            next => matches!(next, Token::SingleQuotedString(_) | Token::LParen | Token::Placeholder(_)),
        }
}

/// Whether the parser is inside `((SELECT …) UNION …)`, whose first arm would pass for all of it.
fn sees_compound_subquery(parser: &Parser) -> bool {
    let (start, mut depth) = (parser.index(), 0);
    let token = |at| &parser.token_at(at).token;
    if start == 0 || [token(start - 1), token(start)] != [&Token::LParen; 2] {
        return false;
    }
    let end = (start..).find(|&at| {
        depth += i32::from(*token(at) == Token::LParen) - i32::from(*token(at) == Token::RParen);
        depth == 0 || *token(at) == Token::EOF
    });
    matches!(end.map(|end| token(end + 1)), Some(Token::Word(word))
        if matches!(word.keyword, Keyword::UNION | Keyword::INTERSECT | Keyword::EXCEPT))
}

/// One of Teradata's and MySQL's operators that are words, if it is next and is no alias of that name.
fn word_operator(parser: &Parser) -> Option<(BinaryOperator, Precedence)> {
    use Keyword::{EXCEPT, FROM, INTERSECT, LIMIT, ORDER, UNION};
    let Token::Word(word @ Word { quote_style: None, .. }) = &parser.peek_token_ref().token else {
        return None;
    };
    let operators = [
        ("mod", BinaryOperator::Modulo, Precedence::MulDivModOp),
        ("div", BinaryOperator::MyIntegerDivide, Precedence::MulDivModOp),
        ("eq", BinaryOperator::Eq, Precedence::Eq),
        ("ne", BinaryOperator::NotEq, Precedence::Eq),
        ("lt", BinaryOperator::Lt, Precedence::Eq),
        ("le", BinaryOperator::LtEq, Precedence::Eq),
        ("gt", BinaryOperator::Gt, Precedence::Eq),
        ("ge", BinaryOperator::GtEq, Precedence::Eq),
    ];
    let (_, operator, precedence) =
        operators.into_iter().find(|(name, ..)| word.value.eq_ignore_ascii_case(name))?;
    let before_operand = match &parser.peek_nth_token_ref(1).token {
        Token::Word(next) => !matches!(next.keyword, FROM | ORDER | LIMIT | UNION | INTERSECT | EXCEPT),
        next => matches!(
            next,
            Token::Number(..)
                | Token::SingleQuotedString(_)
                | Token::Placeholder(_)
                | Token::LParen
                | Token::Minus
        ),
    };
    before_operand.then_some((operator, precedence))
}

/// Reads all of `a AND b AND …` into a balanced tree, so that a chain may be as long as it likes.
fn parse_chain(
    parser: &mut Parser,
    first: &Expr,
    op: BinaryOperator,
    precedence: u8,
) -> Result<Expr, ParserError> {
    let keyword = keyword_at(parser, 0);
    let mut terms = vec![first.clone()];
    while parser.parse_keyword(keyword) {
        terms.push(parser.parse_subexpr(precedence)?);
    }
    while terms.len() > 1 {
        let mut rest = std::mem::take(&mut terms).into_iter();
        while let Some(left) = rest.next() {
            terms.push(match rest.next() {
                Some(right) => {
                    Expr::BinaryOp { left: Box::new(left), op: op.clone(), right: Box::new(right) }
                }
                None => left,
            });
        }
    }
    Ok(terms.remove(0))
}

/// Reads `t.*` as an operand. sqlparser takes it only as a whole item of a list.
fn whole_row(parser: &mut Parser) -> Option<Expr> {
    let [table, Token::Period, Token::Mul] = [0, 1, 2].map(|ahead| &parser.peek_nth_token_ref(ahead).token)
    else {
        return None;
    };
    let Token::Word(table) = table else { return None };
    let table = table.to_ident(parser.peek_token_ref().span);
    let [_, _, star] = [(); 3].map(|()| parser.next_token());
    Some(Expr::QualifiedWildcard(vec![table].into(), star.into()))
}
