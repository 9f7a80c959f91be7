//! PostgreSQL's hash, a variant of Jenkins' lookup3, and Citus's ranges over it.

use super::key::with_nulls_as;
use crate::base::column::{Column, Data};
use crate::base::types::{DataType, Network, bytea};
use bigdecimal::BigDecimal;
use std::net::IpAddr;
use std::sync::Arc;

/// Each row's token. NULL has token 0, and the parts of a composite key are combined in order.
pub fn tokens(key: &[Arc<Column>], rows: usize) -> Vec<i32> {
    combined(key, rows, |column| hash_stored_bytes(column).unwrap_or_else(|| hash_column(column)))
}

/// The same, with addresses and `bytea` hashed by their text.
pub(super) fn text_tokens(key: &[Arc<Column>], rows: usize) -> Vec<i32> {
    combined(key, rows, hash_column)
}

/// Whether the engine keeps as text what PostgreSQL hashes as bytes.
pub(super) fn is_hashed_as_bytes(ty: DataType) -> bool {
    matches!(ty, DataType::Inet | DataType::Cidr | DataType::Bytea)
}

/// An address is its family, the length of its prefix, and its octets.
fn hash_stored_bytes(column: &Column) -> Option<Vec<u32>> {
    let (Data::Text(strings), true) = (&column.data, is_hashed_as_bytes(column.ty)) else { return None };
    let bytes = |text: &str| match column.ty {
        DataType::Bytea => bytea::parse(text),
        _ => Network::parse(text).map(|Network { address, prefix }| match address {
            IpAddr::V4(address) => [&[2, prefix as u8], &address.octets()[..]].concat(),
            IpAddr::V6(address) => [&[3, prefix as u8], &address.octets()[..]].concat(),
        }),
    };
    let hash = |row| hash_bytes::<0>(&bytes(strings.get(row)).unwrap_or_default()) as u32;
    Some((0..strings.len()).map(hash).collect())
}

fn combined(key: &[Arc<Column>], rows: usize, hash: impl Fn(&Column) -> Vec<u32>) -> Vec<i32> {
    let mut parts = key.iter().map(|column| with_nulls_as(0, column.by_word(&hash), column));
    let mut hashes = parts.next().unwrap_or_else(|| vec![0; rows]);
    for part in parts {
        for (hash, part) in hashes.iter_mut().zip(part) {
            *hash ^= part.wrapping_add(GOLDEN_RATIO).wrapping_add(*hash << 6).wrapping_add(*hash >> 2);
        }
    }
    hashes.into_iter().map(u32::cast_signed).collect()
}

/// Replaces each token with its shard, of `shards` that are equal but for the last one's remainder.
pub(super) fn equal_ranges(tokens: Vec<i32>, shards: u32) -> Vec<u32> {
    let offsets = tokens.into_iter().map(|token| token.cast_unsigned() ^ 1 << 31);
    if shards == 1 {
        return offsets.map(|_| 0).collect();
    }
    if shards.is_power_of_two() {
        let shift = 32 - shards.ilog2();
        return offsets.map(|offset| offset >> shift).collect();
    }
    // Scaling stands in for a division by `step`. It falls short by at most one, which is then made up.
    let step = step(shards) as u32;
    let shard = |offset: u32| {
        let estimate = ((u64::from(offset) * u64::from(shards)) >> 32) as u32;
        (estimate + u32::from(offset - estimate * step >= step)).min(shards - 1)
    };
    offsets.map(shard).collect()
}

pub(super) fn given_ranges(tokens: Vec<i32>, starts: &[i32]) -> Vec<u32> {
    tokens.into_iter().map(|token| starts.partition_point(|&start| start <= token) as u32 - 1).collect()
}

/// The least token of `shard`, among `shards` equal ranges.
pub fn range_start(shard: usize, shards: usize) -> i32 {
    (i64::from(i32::MIN) + shard as i64 * step(shards as u32)) as i32
}

fn step(shards: u32) -> i64 {
    (1 << 32) / i64::from(shards)
}

/// Each row's hash for `PARTITION BY HASH`: the 64-bit form of the same function, with a seed of its own.
pub fn partition_hashes(key: &[Arc<Column>], rows: usize) -> Vec<u64> {
    let mut hashes = vec![0_u64; rows];
    for column in key {
        let parts = wide_hashes::<0x7a5b_2236_7996_dcfd, _>(column, |hash| hash).into_iter();
        for (_, (hash, part)) in
            hashes.iter_mut().zip(parts).enumerate().filter(|(row, _)| !column.is_null(*row))
        {
            *hash ^=
                part.wrapping_add(0x49a0_f4dd_15e5_a8e3).wrapping_add(*hash << 54).wrapping_add(*hash >> 7);
        }
    }
    hashes
}

/// With no seed, the low half of the 64-bit hash is the 32-bit one.
fn hash_column(column: &Column) -> Vec<u32> {
    wide_hashes::<0, _>(column, |hash| hash as u32)
}

fn wide_hashes<const SEED: u64, T>(column: &Column, keep: impl Fn(u64) -> T) -> Vec<T> {
    match &column.comparison_keys().data {
        Data::Bool(values) => {
            values.iter().map(|&value| hash_integer::<SEED>(value.into())).map(keep).collect()
        }
        Data::I32(values) => {
            values.iter().map(|&value| hash_integer::<SEED>(value.cast_unsigned())).map(keep).collect()
        }
        Data::I64(values) => values.iter().map(|&value| hash_bigint::<SEED>(value)).map(keep).collect(),
        Data::F64(values) => values.iter().map(|&value| hash_float::<SEED>(value)).map(keep).collect(),
        Data::Decimal(values) => {
            let mut groups = Vec::new();
            let hashes = values
                .iter()
                .map(|value| hash_small_decimal::<SEED>(value.units(), value.scale(), &mut groups));
            hashes.map(keep).collect()
        }
        Data::WideDecimal(values) => {
            values.iter().map(|value| hash_big_decimal::<SEED>(&value.to_big())).map(keep).collect()
        }
        Data::Text(strings) => {
            (0..strings.len()).map(|row| hash_bytes::<SEED>(strings.get_bytes(row))).map(keep).collect()
        }
        Data::Interval(values) => {
            values.iter().map(|value| hash_bigint::<SEED>(value.span() as i64)).map(keep).collect()
        }
        Data::Uuid(values) => {
            values.iter().map(|value| hash_bytes::<SEED>(&value.to_be_bytes())).map(keep).collect()
        }
    }
}

/// A bigint that fits an integer hashes as that integer does.
#[inline]
fn hash_bigint<const SEED: u64>(value: i64) -> u64 {
    hash_integer::<SEED>((value ^ (value >> 32) ^ (value >> 63)) as u32)
}

fn hash_float<const SEED: u64>(value: f64) -> u64 {
    if value == 0.0 {
        SEED
    } else {
        hash_bytes::<SEED>(&if value.is_nan() { f64::NAN } else { value }.to_le_bytes())
    }
}

/// `groups` is scratch space, which saves an allocation for each row.
fn hash_small_decimal<const SEED: u64>(units: i64, scale: u32, groups: &mut Vec<u16>) -> u64 {
    let fraction_groups = scale.div_ceil(4);
    let mut rest = u128::from(units.unsigned_abs()) * 10_u128.pow(fraction_groups * 4 - scale);
    groups.clear();
    while rest > 0 {
        groups.push((rest % 10_000) as u16);
        rest /= 10_000;
    }
    hash_digit_groups::<SEED>(groups, fraction_groups.into())
}

fn hash_big_decimal<const SEED: u64>(value: &BigDecimal) -> u64 {
    let fraction_groups = (value.fractional_digit_count() + 3).div_euclid(4);
    let (_, digits) = value.with_scale(fraction_groups * 4).into_bigint_and_scale().0.to_radix_le(10);
    let group = |digits: &[u8]| digits.iter().rev().fold(0, |group, &digit| group * 10 + u16::from(digit));
    hash_digit_groups::<SEED>(&digits.chunks(4).map(group).collect::<Vec<_>>(), fraction_groups)
}

/// PostgreSQL hashes a numeric's base-10000 digits, given here least first, and the power of the greatest.
fn hash_digit_groups<const SEED: u64>(groups: &[u16], fraction_groups: i64) -> u64 {
    let Some(least) = groups.iter().position(|&group| group != 0) else { return SEED.wrapping_sub(1) };
    let digits = &groups[least..];
    let byte = |at: usize| digits[digits.len() - 1 - at / 2].to_le_bytes()[at % 2];
    let length = digits.len() * 2;
    let hash = match length {
        ..=12 => {
            hash_bytes::<SEED>(&std::array::from_fn::<_, 12, _>(|at| byte(at.min(length - 1)))[..length])
        }
        _ => hash_bytes::<SEED>(&(0..length).map(byte).collect::<Vec<_>>()),
    };
    hash ^ (groups.len() as i64 - 1 - fraction_groups) as u64
}

const GOLDEN_RATIO: u32 = 0x9e37_79b9;

#[inline]
fn first_state<const SEED: u64>(length: usize) -> [u32; 3] {
    let start = GOLDEN_RATIO.wrapping_add(length as u32).wrapping_add(3_923_095);
    match SEED {
        0 => [start; 3],
        _ => mix([start.wrapping_add((SEED >> 32) as u32), start.wrapping_add(SEED as u32), start]),
    }
}

#[inline]
pub(super) fn hash_word(word: u32) -> u32 {
    hash_integer::<0>(word) as u32
}

/// All 64 bits, of which `hashtext` gives the lower half.
pub fn long_hash(text: &str) -> u64 {
    hash_bytes::<0>(text.as_bytes())
}

#[inline]
fn hash_integer<const SEED: u64>(word: u32) -> u64 {
    let [a, b, c] = first_state::<SEED>(4);
    finish(a.wrapping_add(word), b, c)
}

#[inline]
fn hash_bytes<const SEED: u64>(bytes: &[u8]) -> u64 {
    let mut state = first_state::<SEED>(bytes.len());
    let (blocks, tail) = bytes.as_chunks::<12>();
    for block in blocks {
        for (register, word) in state.iter_mut().zip(block.as_chunks::<4>().0) {
            *register = register.wrapping_add(u32::from_le_bytes(*word));
        }
        state = mix(state);
    }
    let word = |at: usize| {
        let rest = tail.get(at..).unwrap_or_default();
        match rest.first_chunk::<4>() {
            Some(word) => u32::from_le_bytes(*word),
            None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)),
        }
    };
    let [a, b, c] = state;
    finish(a.wrapping_add(word(0)), b.wrapping_add(word(4)), c.wrapping_add(word(8) << 8))
}

#[inline]
fn mix([mut a, mut b, mut c]: [u32; 3]) -> [u32; 3] {
    let round = |x: u32, y: u32, z: u32, bits| (x.wrapping_sub(y) ^ y.rotate_left(bits), y.wrapping_add(z));
    (a, c) = round(a, c, b, 4);
    (b, a) = round(b, a, c, 6);
    (c, b) = round(c, b, a, 8);
    (a, c) = round(a, c, b, 16);
    (b, a) = round(b, a, c, 19);
    (c, b) = round(c, b, a, 4);
    [a, b, c]
}

#[inline]
fn finish(mut a: u32, mut b: u32, mut c: u32) -> u64 {
    let round = |x: u32, y: u32, bits| (x ^ y).wrapping_sub(y.rotate_left(bits));
    c = round(c, b, 14);
    a = round(a, c, 11);
    b = round(b, a, 25);
    c = round(c, b, 16);
    a = round(a, c, 4);
    b = round(b, a, 14);
    (u64::from(b) << 32) | u64::from(round(c, b, 24))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scaling_agrees_with_division_at_every_edge_of_a_range() {
        for shards in [1, 2, 3, 7, 32, 1000, 4093, 4095, 4096] {
            let starts: Vec<_> = (0..shards).map(|shard| range_start(shard, shards)).collect();
            let edges: Vec<_> = starts.iter().flat_map(|&start| [start, start.wrapping_sub(1)]).collect();
            assert_eq!(
                equal_ranges(edges.clone(), shards as u32),
                given_ranges(edges, &starts),
                "{shards} shards"
            );
        }
    }

    #[test]
    fn both_forms_of_a_decimal_hash_alike() {
        for (units, scale) in
            [(0, 3), (1, 0), (10_000, 0), (-123_456_789, 4), (5, 18), (1 << 57, 1), (1990, 2)]
        {
            let big = BigDecimal::new(units.into(), scale.into());
            let small = hash_small_decimal::<0>(units, scale, &mut Vec::new());
            assert_eq!(
                [hash_big_decimal::<0>(&big), hash_big_decimal::<0>(&big.normalized())],
                [small; 2],
                "{big}"
            );
        }
    }
}
