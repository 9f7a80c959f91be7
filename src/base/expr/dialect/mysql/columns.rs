//! What MySQL's names of types and collations mean.

use crate::base::types::{Collation, DataType, Folding, RangedInt, TextType, WrittenType};

/// `utf8mb4_0900_ai_ci`. It yields to every other collation, as that of a literal does.
pub const DEFAULT_COLLATION: Collation = Collation { folding: Folding::Unicode, pads: false };

/// `utf8mb4_bin`, which text from a JSON document has.
pub const JSON_COLLATION: Collation = Collation { folding: Folding::Exact, pads: true };

/// A collation's name is its character set's, then its language or version, then what it ignores.
pub fn collation(name: &str) -> Option<Collation> {
    let folding = match name {
        "utf8mb4" => return Some(DEFAULT_COLLATION),
        "binary" => return Some(Collation::BINARY),
        "ascii" | "big5" | "gb2312" | "gb18030" | "gbk" | "latin1" | "utf8" | "utf8mb3" => Folding::Accents,
        _ if name.ends_with("_as_cs") => Folding::Graded,
        _ if name.ends_with("_bin") || name.ends_with("_cs") => Folding::Exact,
        _ if name.ends_with("_as_ci") => Folding::Case,
        _ if name.ends_with("_ai_ci") || name.contains("_unicode_") => Folding::Unicode,
        _ if name.ends_with("_ci") => Folding::Accents,
        _ => return None,
    };
    Some(Collation { folding, pads: !name.contains("_0900_") && !name.contains("_nopad_") })
}

pub fn departure_in_order(name: &str) -> Option<&'static str> {
    const CHINESE: [&str; 5] = ["big5", "gb18030", "gb2312", "gbk", "zh"];
    const NO_LANGUAGE: [&str; 8] = ["0900", "520", "ai", "as", "ci", "cs", "general", "unicode"];
    if name.split('_').any(|part| CHINESE.contains(&part)) {
        return Some("Chinese characters sort by their code points here, not by pinyin or by strokes");
    }
    let is_of_language = name.split('_').skip(1).any(|part| !NO_LANGUAGE.contains(&part));
    (is_of_language && !name.ends_with("_bin"))
        .then_some("a letter with an accent counts as the plain one here, whatever the language says")
}

/// `ty` is what PostgreSQL would take the name for.
pub fn column_type(written: &WrittenType, ty: DataType) -> DataType {
    let digits =
        written.digits.filter(|(precision, scale)| (1..=255).contains(precision) && scale <= precision);
    let modifier = written.length.and_then(|length| u8::try_from(length).ok());
    match (written.first_word(), ty) {
        (_, DataType::Char(length)) => DataType::Collated(TextType::UnpaddedChar(length), DEFAULT_COLLATION),
        (_, DataType::Timestamp) => DataType::Datetime(modifier.unwrap_or(0).min(6)),
        // MySQL normalizes a document as `jsonb` does.
        (_, DataType::Json) => DataType::Jsonb,
        ("decimal" | "dec" | "fixed", DataType::Decimal(None)) => DataType::Decimal(Some((10, 0))),
        // With a number of decimals, a float is rounded, shown and compared as a decimal is.
        ("float" | "double" | "real", _) if let Some(digits) = digits => DataType::Decimal(Some(digits)),
        ("float", DataType::Double) if !written.has_parentheses => DataType::Real,
        ("real", DataType::Real) => DataType::Double,
        ("bit", DataType::Opaque("bit")) => {
            let bytes = modifier.unwrap_or(1).clamp(1, 64).div_ceil(8).next_power_of_two();
            DataType::Ranged(RangedInt { bytes, unsigned: true })
        }
        _ => ty,
    }
}
