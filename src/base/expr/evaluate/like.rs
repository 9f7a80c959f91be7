//! LIKE patterns. Taking the earliest place for each stretch between two `%` never loses a match.

use crate::base::error::{Error, Result};
use crate::base::types::Collation;

/// Stands for `_`. No UTF-8 text holds this byte.
const ANY_CHARACTER: u8 = 0xff;

/// A longer stretch could be compared almost to its end at every place of a text.
const LONGEST_RETRIED_STRETCH: usize = 64;

pub struct Pattern {
    /// What comes before the first `%`.
    first: Vec<u8>,
    /// What comes after each `%`.
    rest: Vec<Vec<u8>>,
    fold_case: bool,
    collation: Option<Collation>,
}

impl Pattern {
    pub fn new(pattern: &str, fold_case: bool, collation: Option<Collation>) -> Result<Self> {
        let pattern = if let Some(collation) = collation { &collation.folded(pattern) } else { pattern };
        let pattern = if fold_case { &pattern.to_lowercase() } else { pattern };
        let (mut stretches, mut current, mut bytes) = (Vec::new(), Vec::new(), pattern.bytes());
        while let Some(byte) = bytes.next() {
            match byte {
                b'%' => stretches.push(std::mem::take(&mut current)),
                b'_' => current.push(ANY_CHARACTER),
                b'\\' => current.push(bytes.next().ok_or_else(|| {
                    Error::invalid_escape_sequence("LIKE pattern must not end with escape character")
                })?),
                _ => current.push(byte),
            }
        }
        stretches.push(current);
        Ok(Self { first: stretches.remove(0), rest: stretches, fold_case, collation })
    }

    /// The longest run of bytes that every match has somewhere in its middle.
    pub fn needle(&self) -> Option<&[u8]> {
        let (_, middle) = self.rest.split_last()?;
        let runs = middle.iter().flat_map(|stretch| stretch.split(|&byte| byte == ANY_CHARACTER));
        runs.max_by_key(|run| run.len()).filter(|run| !run.is_empty())
    }

    #[inline]
    pub fn matches(&self, text: &str) -> bool {
        let text = if let Some(collation) = self.collation { &collation.folded(text) } else { text };
        let text = if self.fold_case { &text.to_lowercase() } else { text };
        self.matches_folded(text.as_bytes())
    }

    /// Whether it compares a text's bytes as they are.
    pub fn is_exact(&self) -> bool {
        !self.fold_case && self.collation.is_none()
    }

    /// For text that is in the pattern's case and collation already.
    #[inline(always)]
    pub fn matches_folded(&self, text: &[u8]) -> bool {
        let Some(text) = after_start(text, &self.first) else { return false };
        let Some((last, middle)) = self.rest.split_last() else { return text.is_empty() };
        middle
            .iter()
            .try_fold(text, |text, stretch| after_first(text, stretch))
            .is_some_and(|text| ends_with(text, last))
    }
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

/// What follows `stretch`, if `text` starts with it.
#[inline]
fn after_start<'a>(mut text: &'a [u8], stretch: &[u8]) -> Option<&'a [u8]> {
    for &wanted in stretch {
        let (&byte, rest) = text.split_first()?;
        text = match wanted {
            _ if wanted == byte => rest,
            ANY_CHARACTER if !is_continuation(byte) => {
                &rest[rest.iter().take_while(|&&byte| is_continuation(byte)).count()..]
            }
            _ => return None,
        };
    }
    Some(text)
}

/// What follows the first place where `text` has `stretch`.
#[inline]
fn after_first<'a>(mut text: &'a [u8], stretch: &[u8]) -> Option<&'a [u8]> {
    if stretch.len() > LONGEST_RETRIED_STRETCH && !stretch.contains(&ANY_CHARACTER) {
        return memchr::memmem::find(text, stretch).map(|at| &text[at + stretch.len()..]);
    }
    loop {
        if let &[first, second, ..] = stretch
            && first != ANY_CHARACTER
            && second != ANY_CHARACTER
        {
            text = &text[find_pair(text, [first, second])?..];
        }
        if let Some(rest) = after_start(text, stretch) {
            return Some(rest);
        }
        text = text.get(1..)?;
    }
}

/// Where two bytes first stand together. Eight places are ruled out at a time.
#[inline]
fn find_pair(text: &[u8], pair: [u8; 2]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 0xff;
    let word = |at: usize| text.get(at..)?.first_chunk().copied().map(u64::from_le_bytes);
    let mut start = 0;
    while let (Some(firsts), Some(seconds)) = (word(start), word(start + 1)) {
        let differences = (firsts ^ (ONES * u64::from(pair[0]))) | (seconds ^ (ONES * u64::from(pair[1])));
        let zero_bytes = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
        if zero_bytes != 0 {
            return Some(start + zero_bytes.trailing_zeros() as usize / 8);
        }
        start += 8;
    }
    text[start..].windows(2).position(|found| found == pair).map(|at| start + at)
}

fn ends_with(text: &[u8], stretch: &[u8]) -> bool {
    let mut bytes = text.iter().copied().rev();
    stretch.iter().rev().all(|&wanted| match wanted {
        ANY_CHARACTER => bytes.any(|byte| !is_continuation(byte)),
        _ => bytes.next() == Some(wanted),
    })
}
