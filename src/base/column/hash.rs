//! The hash behind the engine's own tables. It never decides where a row lives; the router does.

use super::{Column, Data, Strings};
use crate::base::types::{SmallDecimal, WideDecimal, write_comparison_key};
use std::sync::Arc;

const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
const NULL_WORD: u64 = 0x5bd1_e995_2545_f491;

/// Folds `word` into `hash`. The high bits of the result are the well-mixed ones.
#[inline(always)]
pub fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(26) ^ word).wrapping_mul(MULTIPLIER)
}

/// One hash for each row. Rows that are not distinct hash alike.
pub fn hash_rows(columns: &[Arc<Column>], rows: usize) -> Vec<u64> {
    let mut hashes = vec![0; rows];
    for column in columns {
        let (hashes, nulls) = (hashes.as_mut_slice(), column.nulls.as_deref());
        match &column.data {
            Data::Bool(values) => fold(hashes, nulls, values.iter().map(|&value| value.into())),
            Data::I32(values) => fold(hashes, nulls, values.iter().map(|&value| value as u64)),
            Data::I64(values) => fold(hashes, nulls, values.iter().map(|&value| value as u64)),
            Data::F64(values) => fold(hashes, nulls, values.iter().map(|&value| float_word(value))),
            Data::Decimal(values) => fold(hashes, nulls, values.iter().map(|&value| decimal_word(value))),
            Data::WideDecimal(values) => fold(hashes, nulls, values.iter().map(wide_decimal_word)),
            Data::Text(Strings::Plain(list)) if list.has_long() => {
                fold(hashes, nulls, long_words(column).into_iter())
            }
            Data::Text(_) if column.ty.has_several_spellings() => {
                fold(hashes, nulls, column.by_word(spelling_free_words).into_iter());
            }
            Data::Text(Strings::Coded(coded)) => {
                let words = &coded.dictionary.hashes;
                fold(hashes, nulls, coded.codes().iter().map(|&code| words[usize::from(code)]));
            }
            Data::Text(Strings::Plain(list)) => {
                fold(hashes, nulls, (0..rows).map(|row| bytes_word(list.get_bytes(row))));
            }
            Data::Interval(values) => fold(hashes, nulls, values.iter().map(|value| value.span() as u64)),
            Data::Uuid(values) => {
                fold(hashes, nulls, values.iter().map(|&value| mix((value >> 64) as u64, value as u64)));
            }
        }
    }
    hashes
}

fn fold(hashes: &mut [u64], nulls: Option<&[bool]>, words: impl Iterator<Item = u64>) {
    let pairs = hashes.iter_mut().zip(words);
    match nulls {
        None => pairs.for_each(|(hash, word)| *hash = mix(*hash, word)),
        Some(nulls) => pairs
            .zip(nulls)
            .for_each(|((hash, word), &null)| *hash = mix(*hash, if null { NULL_WORD } else { word })),
    }
}

/// A long string is read once, however many rows repeat it.
fn long_words(column: &Column) -> Vec<u64> {
    let words = |column: &Column| match &column.data {
        Data::Text(texts) if !column.ty.has_several_spellings() => {
            texts.iter().map(|text| bytes_word(text.as_bytes())).collect()
        }
        _ => spelling_free_words(column),
    };
    let Some(repeats) = column.repeats() else { return words(column) };
    let kept: Vec<_> = words(&column.take(&repeats.kept));
    repeats.places.iter().map(|&place| kept[place as usize]).collect()
}

/// For text whose equal values can be spelt in several ways.
fn spelling_free_words(column: &Column) -> Vec<u64> {
    let Data::Text(texts) = &column.data else { return Vec::new() };
    let word = |text| match column.ty.collation() {
        Some(collation) => collation.key(text).fold(0, |word, character| mix(word, character.into())),
        None => {
            let mut key = String::new();
            write_comparison_key(text, column.ty, &mut key);
            bytes_word(key.as_bytes())
        }
    };
    texts.iter().map(word).collect()
}

fn float_word(value: f64) -> u64 {
    // Adding zero turns -0 into 0.
    let bits = if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() };
    bits ^ (bits >> 32)
}

fn decimal_word(value: SmallDecimal) -> u64 {
    let (units, scale) = value.normalized();
    mix(scale.into(), units as u64)
}

fn wide_decimal_word(value: &WideDecimal) -> u64 {
    let value = value.to_big().normalized();
    if let Some(small) = SmallDecimal::from_big(&value) {
        return decimal_word(small);
    }
    // Every digit counts, or numbers that differ only in their last ones would all collide.
    let (digits, scale) = value.as_bigint_and_scale();
    digits.iter_u64_digits().fold(scale as u64, mix)
}

#[inline(always)]
pub(super) fn bytes_word(bytes: &[u8]) -> u64 {
    let length = bytes.len() as u64;
    let Some(last) = bytes.last_chunk::<8>() else {
        return bytes.iter().fold(length, |word, &byte| word << 8 | u64::from(byte));
    };
    // The last word may overlap the one before it, which saves a loop over the tail.
    let words = bytes.as_chunks::<8>().0.iter();
    mix(words.fold(length, |hash, word| mix(hash, u64::from_le_bytes(*word))), u64::from_le_bytes(*last))
}
