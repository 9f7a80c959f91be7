//! Teradata's and MySQL's abbreviations. They are spelt out in the tokens, so nothing later has to know them.

use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, TokenWithSpan, Word};

const SELECT_MODIFIERS: &[&str] =
    &["sql_big_result", "sql_buffer_result", "sql_calc_found_rows", "sql_no_cache", "sql_small_result"];

pub(super) fn spell_out(tokens: &mut Vec<TokenWithSpan>) {
    let mut start = 0;
    while is(tokens, start, &["explain", "analyze", "verbose", "trace"]) {
        start += 1;
    }
    // EXPLAIN's options, unless the parenthesis opens its query.
    if start > 0
        && *token(tokens, start) == Token::LParen
        && !is(tokens, start + 1, &["select", "sel", "with", "values"])
    {
        start = (start..tokens.len())
            .find(|&at| *token(tokens, at) == Token::RParen)
            .map_or(start, |end| end + 1);
    }
    // One statement runs at a time, so a lock modifier changes nothing.
    while is(tokens, start, &["lock", "locking"])
        && let Some(end) =
            (start + 2..start + 7).find(|&at| is(tokens, at, &["for"]) && at + 2 < tokens.len())
    {
        tokens.drain(start..end + 2);
    }
    for (short, full) in [
        ("sel", "SELECT"),
        ("ins", "INSERT"),
        ("upd", "UPDATE"),
        ("del", "DELETE"),
        ("ct", "CREATE TABLE"),
        ("bt", "BEGIN"),
        ("et", "COMMIT"),
    ] {
        if is(tokens, start, &[short]) {
            let span = tokens.remove(start).span;
            let words = full.split(' ').map(|word| TokenWithSpan::new(Token::make_keyword(word), span));
            tokens.splice(start..start, words);
        }
    }
    if is(tokens, start, &["delete"]) {
        complete_delete(tokens, start);
    } else if is(tokens, start, &["insert", "replace"]) {
        complete_insert(tokens, start);
    }
    if is(tokens, start, &["select", "with", "prepare", "insert", "update", "delete"]) {
        simplify_row_locks(tokens);
    }
    if is(tokens, start, &["merge", "with", "prepare"]) {
        complete_default_values(tokens);
        enclose_joined_sources(tokens);
    }
    for at in start + 1..tokens.len() {
        if is(tokens, at, &["sel"]) && starts_subquery(tokens, at, start) {
            tokens[at].token = Token::make_keyword("SELECT");
        }
        // Where it was MySQL's modifier it is gone by now, so this is a column.
        if let Token::Word(word @ Word { keyword: Keyword::HIGH_PRIORITY, .. }) = &mut tokens[at].token {
            word.keyword = Keyword::NoKeyword;
        }
        // So is any other modifier that nothing follows to select.
        if is(tokens, at, SELECT_MODIFIERS)
            && (is(tokens, at + 1, &["from", "as"]) || *token(tokens, at + 1) == Token::Comma)
            && let Token::Word(word) = &mut tokens[at].token
        {
            word.keyword = Keyword::NoKeyword;
        }
        // With no count after it, `top` is a column.
        let counts =
            matches!(token(tokens, at + 1), Token::Number(..) | Token::LParen | Token::Placeholder(_));
        if let Token::Word(word @ Word { keyword: Keyword::TOP, .. }) = &mut tokens[at].token
            && !counts
        {
            word.keyword = Keyword::NoKeyword;
        }
    }
}

/// Forms of PostgreSQL's that the first release could not read.
pub(super) fn spell_out_later_forms(tokens: &mut Vec<TokenWithSpan>) {
    enclose_nested_joins(tokens);
    cast_intervals_with_precision(tokens);
    for at in (3..tokens.len()).rev() {
        // sqlparser lacks the FROM of `trim(LEADING FROM s)`, which has no characters before it.
        if is(tokens, at, &["from"])
            && let open = at - 1 - usize::from(is(tokens, at - 1, &["leading", "trailing", "both"]))
            && *token(tokens, open) == Token::LParen
            && is(tokens, open - 1, &["trim"])
        {
            tokens.remove(at);
        }
    }
}

/// sqlparser drops the precision of `INTERVAL(0) '1.5 s'`, but keeps that of `'1.5 s'::INTERVAL(0)`.
fn cast_intervals_with_precision(tokens: &mut Vec<TokenWithSpan>) {
    for at in (4..tokens.len()).rev() {
        if let Token::SingleQuotedString(_) = tokens[at].token
            && [&tokens[at - 3].token, &tokens[at - 1].token] == [&Token::LParen, &Token::RParen]
            && is(tokens, at - 4, &["interval"])
        {
            tokens[at - 4..=at].rotate_right(1);
            tokens.insert(at - 3, TokenWithSpan::new(Token::DoubleColon, tokens[at - 4].span));
        }
    }
}

/// sqlparser lacks MERGE's `THEN INSERT DEFAULT VALUES`, which means the same as `VALUES (DEFAULT)`.
fn complete_default_values(tokens: &mut Vec<TokenWithSpan>) {
    for at in (0..tokens.len()).rev() {
        if (at..).zip(["then", "insert", "default", "values"]).all(|(at, word)| is(tokens, at, &[word])) {
            let default = tokens.remove(at + 2);
            let [open, close] =
                [Token::LParen, Token::RParen].map(|sign| TokenWithSpan::new(sign, default.span));
            tokens.splice(at + 3..at + 3, [open, default, close]);
        }
    }
}

/// sqlparser takes a join as the source of a MERGE only in parentheses. The MERGE's own ON is the last before WHEN.
fn enclose_joined_sources(tokens: &mut Vec<TokenWithSpan>) {
    for merge in (0..tokens.len()).rev() {
        if !is(tokens, merge, &["merge"]) || !is(tokens, merge + 1, &["into"]) {
            continue;
        }
        let mut depth = 0;
        let outermost = (merge..tokens.len()).filter(|&at| {
            depth += i32::from(*token(tokens, at) == Token::LParen)
                - i32::from(*token(tokens, at) == Token::RParen);
            depth == 0
        });
        let starts_clauses = |at| {
            is(tokens, at, &["when"])
                && (is(tokens, at + 1, &["matched"]) || is(tokens, at + 2, &["matched"]))
        };
        let head: Vec<_> = outermost.take_while(|&at| !starts_clauses(at)).collect();
        let places = |word| head.iter().copied().filter(|&at| is(tokens, at, &[word])).collect::<Vec<_>>();
        if let ([using, ..], [.., join], [.., on]) =
            (&places("using")[..], &places("join")[..], &places("on")[..])
            && using < join
            && join < on
        {
            tokens.insert(*on, TokenWithSpan::new(Token::RParen, tokens[*on].span));
            tokens.insert(using + 1, TokenWithSpan::new(Token::LParen, tokens[*using].span));
        }
    }
}

/// sqlparser needs parentheses in `a JOIN b JOIN c ON … ON …`, where each ON belongs to the last JOIN that lacks one.
fn enclose_nested_joins(tokens: &mut Vec<TokenWithSpan>) {
    use Keyword::{JOIN, ON, SELECT, SET, USING, WHERE};
    // The JOINs that wait for a condition, each with its depth, and the last JOIN of each depth.
    let (mut waiting, mut last, mut depth) = (Vec::<(usize, usize)>::new(), Vec::new(), 0);
    let mut signs = Vec::new();
    for at in 1..tokens.len() {
        let keyword =
            if let Token::Word(word) = &tokens[at].token { word.keyword } else { Keyword::NoKeyword };
        match (&tokens[at].token, keyword) {
            (Token::LParen, _) => depth += 1,
            (Token::RParen | Token::Comma, _) | (_, SELECT | SET | WHERE) => {
                waiting.retain(|&(own, _)| own < depth);
                depth = depth.saturating_sub(usize::from(tokens[at].token == Token::RParen));
            }
            (_, JOIN) => {
                last.resize(depth + 1, 0);
                last[depth] = at;
                let is_complete = (1..=at.min(3)).any(|back| is(tokens, at - back, &["natural"]))
                    || is(tokens, at - 1, &["cross", "for"]);
                waiting.extend((!is_complete).then_some((depth, at)));
            }
            (_, ON | USING) if !is(tokens, at + 1, &["conflict", "duplicate"]) => {
                if let Some((_, join)) = waiting.pop_if(|(own, _)| *own == depth)
                    && last.get(depth).is_some_and(|&last| last != join && !is(tokens, last - 1, &["for"]))
                {
                    signs.extend([(join + 1, Token::LParen), (at, Token::RParen)]);
                }
            }
            _ => {}
        }
    }
    while let Some(next) = (0..signs.len()).max_by_key(|&at| signs[at].0) {
        let (at, sign) = signs.swap_remove(next);
        tokens.insert(at, TokenWithSpan::new(sign, tokens[at].span));
    }
}

pub(super) fn is(tokens: &[TokenWithSpan], at: usize, words: &[&str]) -> bool {
    matches!(token(tokens, at), Token::Word(word)
        if word.quote_style.is_none() && words.iter().any(|known| word.value.eq_ignore_ascii_case(known)))
}

pub(super) fn token(tokens: &[TokenWithSpan], at: usize) -> &Token {
    tokens.get(at).map_or(&Token::EOF, |token| &token.token)
}

fn insert_keyword(tokens: &mut Vec<TokenWithSpan>, at: usize, keyword: &str) {
    tokens.insert(at, TokenWithSpan::new(Token::make_keyword(keyword), tokens[at - 1].span));
}

/// Where the name that starts at `at` ends.
fn after_name(tokens: &[TokenWithSpan], at: usize) -> usize {
    at + if *token(tokens, at + 1) == Token::Period { 3 } else { 1 }
}

/// Where the table's name ends in the INSERT at `start`.
fn after_target(tokens: &[TokenWithSpan], start: usize) -> usize {
    let name = (start + 1..tokens.len()).find(|&at| !is(tokens, at, &["ignore", "into"]));
    after_name(tokens, name.unwrap_or(start))
}

/// Makes `FOR UPDATE` of the row locks that sqlparser lacks. With one session, all are alike.
fn simplify_row_locks(tokens: &mut Vec<TokenWithSpan>) {
    for words in
        [&["for", "no", "key", "update"][..], &["for", "key", "share"], &["lock", "in", "share", "mode"]]
    {
        for at in (1..tokens.len()).rev() {
            if words.iter().zip(at..).all(|(word, at)| is(tokens, at, &[word])) {
                tokens.drain(at..at + words.len());
                insert_keyword(tokens, at, "FOR");
                insert_keyword(tokens, at + 1, "UPDATE");
            }
        }
    }
}

/// `DEL t ALL` and `DEL t WHERE …`.
fn complete_delete(tokens: &mut Vec<TokenWithSpan>, start: usize) {
    if is(tokens, tokens.len() - 1, &["all"]) {
        tokens.pop();
    }
    let end = after_name(tokens, start + 1);
    if !is(tokens, start + 1, &["from"]) && (end == tokens.len() || is(tokens, end, &["where"])) {
        insert_keyword(tokens, start + 1, "FROM");
    }
}

/// `INSERT t () VALUES ()`, `INSERT t SET …`, and `INS t (1, 'a')`, whose parentheses hold values.
fn complete_insert(tokens: &mut Vec<TokenWithSpan>, start: usize) {
    let list = after_target(tokens, start);
    let rest = tokens.get(list..).unwrap_or_default();
    if rest.len() <= 5
        && ["()VALUES()", "VALUES()"]
            .contains(&rest.iter().map(ToString::to_string).collect::<String>().to_uppercase().as_str())
    {
        tokens.truncate(list);
        return ["DEFAULT", "VALUES"]
            .into_iter()
            .for_each(|keyword| insert_keyword(tokens, tokens.len(), keyword));
    }
    // Without an alias before them, sqlparser would take these words for one.
    if is(tokens, list, &["set", "value", "table"]) {
        tokens.insert(list, tokens[list - 1].clone());
        return insert_keyword(tokens, list, "AS");
    }
    let starts_with_value =
        matches!(token(tokens, list + 1), Token::Number(..) | Token::SingleQuotedString(_) | Token::Minus);
    if *token(tokens, list) == Token::LParen
        && starts_with_value
        && !is(tokens, list - 1, &["values", "value"])
        && !(list..tokens.len()).any(|at| is(tokens, at, &["values", "select"]))
    {
        insert_keyword(tokens, list, "VALUES");
    }
}

/// Tells the keyword from a column or an alias that is called `sel`.
fn starts_subquery(tokens: &[TokenWithSpan], at: usize, start: usize) -> bool {
    use Keyword::{
        AND, AS, BETWEEN, FROM, GROUP, IN, IS, JOIN, LIKE, NOT, ON, OR, ORDER, SET, VALUES, WHERE,
    };
    let may_start = is(tokens, start, &["insert"]) && at == after_target(tokens, start)
        || matches!(token(tokens, at - 1), Token::LParen | Token::RParen)
        || is(tokens, at - 1, &["as", "union", "all", "intersect", "except", "minus"]);
    let has_item = match token(tokens, at + 1) {
        Token::Word(word) => !matches!(
            word.keyword,
            AND | AS
                | BETWEEN
                | FROM
                | GROUP
                | IN
                | IS
                | JOIN
                | LIKE
                | NOT
                | ON
                | OR
                | ORDER
                | SET
                | VALUES
                | WHERE
        ),
        Token::Mul => is(tokens, at + 2, &["from"]),
        Token::Number(..) | Token::SingleQuotedString(_) => return may_start,
        _ => false,
    };
    may_start && has_item && (at..tokens.len().min(at + 4096)).any(|later| is(tokens, later, &["from"]))
}
