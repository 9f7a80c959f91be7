use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DataType {
    /// A NULL or a quoted literal that its context has not typed yet. It is held as text.
    Unknown,
    Boolean,
    SmallInt,
    Int,
    BigInt,
    /// With its declared precision and scale, if any. Each value carries its own scale.
    Decimal(Option<(u16, u16)>),
    Real,
    Double,
    /// Held without its trailing spaces, which only output restores.
    Char(u32),
    Varchar(Option<u32>),
    Text,
    Date,
    Timestamp,
    Interval,
    Uuid,
}

impl DataType {
    pub fn is_integer(self) -> bool {
        matches!(self, Self::SmallInt | Self::Int | Self::BigInt)
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Char(_) | Self::Varchar(_) | Self::Text)
    }
}

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unknown => "unknown",
            Self::Boolean => "boolean",
            Self::SmallInt => "smallint",
            Self::Int => "integer",
            Self::BigInt => "bigint",
            Self::Decimal(None) => "numeric",
            Self::Decimal(Some((precision, scale))) => return write!(f, "numeric({precision},{scale})"),
            Self::Real => "real",
            Self::Double => "double precision",
            Self::Char(length) => return write!(f, "character({length})"),
            Self::Varchar(None) => "character varying",
            Self::Varchar(Some(length)) => return write!(f, "character varying({length})"),
            Self::Text => "text",
            Self::Date => "date",
            Self::Timestamp => "timestamp",
            Self::Interval => "interval",
            Self::Uuid => "uuid",
        })
    }
}
