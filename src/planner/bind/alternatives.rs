//! Warns where a regular expression may match other text than it does in PostgreSQL.
//!
//! Of `a|ab`, PostgreSQL takes the longest that matches, and our engine the first. Whether a text matches at all is
//! the same either way, so only the functions that use the matched text are concerned.

use super::Binder;
use crate::base::expr::Expr;
use crate::base::types::Value;

/// Each has the pattern as its second argument.
const USES_MATCHED_TEXT: &[&str] = &[
    "regexp_count",
    "regexp_match",
    "regexp_replace",
    "regexp_split_to_array",
    "regexp_split_to_table",
    "regexp_substr",
    "substring",
];

/// The quantifiers that may allow none of what stands before them.
const OPTIONAL: [char; 3] = ['*', '?', '{'];

impl Binder<'_> {
    pub(super) fn warn_of_rival_alternatives(&mut self, function: &str, arguments: &[Expr]) {
        if USES_MATCHED_TEXT.contains(&function)
            && !self.database.settings.lexing().mysql_meaning
            && let Some(Value::Text(pattern)) = arguments.get(1).and_then(Expr::as_literal)
            && has_rival_alternatives(pattern)
        {
            self.notice(format!(
                "where two alternatives of '{pattern}' match, the first wins; in PostgreSQL the longest does"
            ));
        }
    }
}

/// Whether some alternative may match more than an earlier one of its group, at the same place.
fn has_rival_alternatives(pattern: &str) -> bool {
    // The alternatives of each group that is open, the last of them still being read.
    let mut groups = vec![vec![String::new()]];
    let (mut characters, mut in_brackets) = (pattern.chars(), false);
    while let Some(character) = characters.next() {
        if character == ')' && !in_brackets && groups.len() > 1 {
            let closed = groups.pop().unwrap_or_default();
            if has_rivals(&closed) {
                return true;
            }
            // What a group must match is part of the alternative around it.
            if let ([only], Some(around)) =
                (&closed[..], groups.last_mut().and_then(|group| group.last_mut()))
                && !characters.as_str().starts_with(OPTIONAL)
            {
                around.push_str(only);
            }
        }
        let Some(group) = groups.last_mut() else { break };
        match character {
            '|' if !in_brackets => group.push(String::new()),
            '(' if !in_brackets => groups.push(vec![String::new()]),
            _ => {
                in_brackets = character == '[' || in_brackets && character != ']';
                let escaped = (character == '\\').then(|| characters.next()).flatten();
                if let Some(alternative) = group.last_mut() {
                    alternative.extend([character].into_iter().chain(escaped));
                }
            }
        }
    }
    groups.iter().any(|group| has_rivals(group))
}

fn has_rivals(alternatives: &[String]) -> bool {
    let starts: Vec<_> = alternatives.iter().map(|alternative| plain_start(alternative)).collect();
    starts.iter().enumerate().any(|(at, (later, later_is_whole))| {
        starts[..at].iter().any(|(earlier, _)| {
            let is_no_longer = *later_is_whole && later.len() <= earlier.len();
            !is_no_longer && (later.starts_with(earlier) || earlier.starts_with(later))
        })
    })
}

/// The characters that every match of `alternative` starts with, and whether they are all of it.
fn plain_start(alternative: &str) -> (String, bool) {
    let alternative = alternative.trim_start_matches("?:").to_lowercase();
    let Some(end) = alternative.find(|sign| r"\.[)^$*+?{".contains(sign)) else { return (alternative, true) };
    let mut start = alternative[..end].to_owned();
    if alternative[end..].starts_with(OPTIONAL) {
        start.pop();
    }
    (start, false)
}
