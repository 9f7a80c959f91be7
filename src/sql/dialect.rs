//! One dialect for every vendor. Only the reading of strings and comments differs among them.

use sqlparser::dialect::{Dialect, GenericDialect};
use std::any::TypeId;

/// The places where MySQL reads text differently from standard SQL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lexing {
    /// `'it\'s'`.
    pub backslash_escapes: bool,
    /// `#` starts a comment, comments do not nest, and what is in `/*!50100 … */` counts.
    pub mysql_comments: bool,
}

impl Lexing {
    pub const STANDARD: Self = Self { backslash_escapes: false, mysql_comments: false };
    pub const MYSQL: Self = Self { backslash_escapes: true, mysql_comments: true };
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

    fn is_identifier_start(&self, c: char) -> bool {
        starts_word(c)
    }

    fn is_identifier_part(&self, c: char) -> bool {
        continues_word(c)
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

    fn supports_nested_comments(&self) -> bool {
        !self.0.mysql_comments
    }

    enable! {
        supports_array_typedef_with_brackets,
        supports_bitwise_shift_operators,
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
        supports_singular_value_keyword,
        supports_string_escape_constant,
        supports_table_hints,
        supports_tilde_like_match_operator,
        supports_unicode_string_literal,
        supports_update_order_by,
        supports_window_clause_named_window_reference,
    }
}
