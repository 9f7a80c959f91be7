use super::Strings;
use crate::base::types::{DataType, Interval, SmallDecimal, Value, WideDecimal};
use std::borrow::Cow;

/// In a list of rows to take, stands for a NULL: the missing side of an outer join.
pub const NO_ROW: u32 = u32::MAX;

/// More than any memory limit allows for a second copy, and little enough for sums not to overflow.
pub(super) const MOST_BYTES: usize = usize::MAX / 4;

/// The memory of a longer column of wide decimals is estimated from this many of them.
const MEASURED_DECIMALS: usize = 256;

fn wide_decimal_size(value: &WideDecimal) -> u64 {
    48 + value.digits() / 2
}

/// The values of a column. The slot of a NULL holds an arbitrary value.
#[derive(Clone, Debug)]
pub enum Data {
    Bool(Vec<bool>),
    /// smallint, integer, date and enums.
    I32(Vec<i32>),
    /// bigint, timestamps and time.
    I64(Vec<i64>),
    /// real and double precision.
    F64(Vec<f64>),
    Decimal(Vec<SmallDecimal>),
    /// A decimal column turns into this once a value outgrows [`SmallDecimal`].
    WideDecimal(Vec<WideDecimal>),
    Text(Strings),
    Interval(Vec<Interval>),
    Uuid(Vec<u128>),
}

#[derive(Clone, Debug)]
pub struct Column {
    pub ty: DataType,
    pub data: Data,
    /// True where the value is NULL. It may be absent if none is.
    pub nulls: Option<Vec<bool>>,
}

/// Expands `$vectors` once for each kind of vector, so that each gets its own typed loop.
macro_rules! for_each_kind {
    ($data:expr, $values:ident => $vectors:expr, $strings:ident => $text:expr) => {
        match $data {
            Data::Bool($values) => $vectors,
            Data::I32($values) => $vectors,
            Data::I64($values) => $vectors,
            Data::F64($values) => $vectors,
            Data::Decimal($values) => $vectors,
            Data::WideDecimal($values) => $vectors,
            Data::Interval($values) => $vectors,
            Data::Uuid($values) => $vectors,
            Data::Text($strings) => $text,
        }
    };
}

/// The same for two vectors of one kind. The binder's casts see to it that they are.
macro_rules! for_each_pair {
    ($pair:expr, ($to:ident, $from:ident) => $vectors:expr, $text:expr) => {
        match $pair {
            (Data::Bool($to), Data::Bool($from)) => $vectors,
            (Data::I32($to), Data::I32($from)) => $vectors,
            (Data::I64($to), Data::I64($from)) => $vectors,
            (Data::F64($to), Data::F64($from)) => $vectors,
            (Data::Decimal($to), Data::Decimal($from)) => $vectors,
            (Data::WideDecimal($to), Data::WideDecimal($from)) => $vectors,
            (Data::Interval($to), Data::Interval($from)) => $vectors,
            (Data::Uuid($to), Data::Uuid($from)) => $vectors,
            (Data::Text($to), Data::Text($from)) => $text,
            (to, from) => debug_assert!(false, "cannot append {from:?} to {to:?}"),
        }
    };
}

impl Column {
    pub fn new(ty: DataType, data: Data) -> Self {
        Self { ty, data, nulls: None }
    }

    pub fn empty(ty: DataType) -> Self {
        let data = match ty.base() {
            DataType::Boolean => Data::Bool(Vec::new()),
            DataType::SmallInt | DataType::Int | DataType::Date | DataType::Enum(_) => Data::I32(Vec::new()),
            DataType::BigInt | DataType::Timestamp | DataType::TimestampTz | DataType::Time => {
                Data::I64(Vec::new())
            }
            DataType::Real | DataType::Double => Data::F64(Vec::new()),
            DataType::Decimal(_) => Data::Decimal(Vec::new()),
            DataType::Interval => Data::Interval(Vec::new()),
            DataType::Uuid => Data::Uuid(Vec::new()),
            _ => Data::Text(Strings::default()),
        };
        Self::new(ty, data)
    }

    /// The values must already be of type `ty`.
    pub fn from_values<'a>(ty: DataType, values: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut column = Self::empty(ty);
        values.into_iter().for_each(|value| column.push(value));
        column
    }

    pub fn repeat(ty: DataType, value: &Value, rows: usize) -> Self {
        Self::from_values(ty, [value]).repeat_first(rows)
    }

    /// The first value, `rows` times over.
    pub fn repeat_first(&self, rows: usize) -> Self {
        self.take(&vec![0; rows])
    }

    pub fn len(&self) -> usize {
        for_each_kind!(&self.data, values => values.len(), strings => strings.len())
    }

    #[inline]
    pub fn is_null(&self, row: usize) -> bool {
        self.nulls.as_ref().is_some_and(|nulls| nulls[row])
    }

    pub fn value(&self, row: usize) -> Value {
        if self.is_null(row) {
            return Value::Null;
        }
        match &self.data {
            Data::Bool(values) => Value::Bool(values[row]),
            Data::I32(values) => match self.ty {
                DataType::Date => Value::Date(values[row]),
                DataType::Enum(definition) => Value::Text(definition.label(values[row]).to_owned()),
                _ => Value::Int(values[row].into()),
            },
            Data::I64(values) if self.ty.is_integer() => Value::Int(values[row]),
            Data::I64(values) => Value::Timestamp(values[row]),
            Data::F64(values) => Value::Float(values[row]),
            Data::Decimal(values) => Value::Decimal(values[row].to_big()),
            Data::WideDecimal(values) => Value::Decimal(values[row].to_big()),
            Data::Text(strings) => Value::Text(strings.get(row).to_owned()),
            Data::Interval(values) => Value::Interval(values[row]),
            Data::Uuid(values) => Value::Uuid(values[row]),
        }
    }

    /// `value` must be NULL or of the column's type.
    pub fn push(&mut self, value: &Value) {
        let rows = self.len();
        match (&mut self.data, value) {
            (Data::Bool(values), Value::Bool(value)) => values.push(*value),
            (Data::I32(values), Value::Int(value)) => values.push(*value as i32),
            (Data::I32(values), Value::Date(value)) => values.push(*value),
            (Data::I32(values), Value::Text(label)) if let DataType::Enum(definition) = self.ty => {
                values.push(definition.position(label).unwrap_or_default());
            }
            (Data::Decimal(values), Value::Int(value)) if let Some(small) = SmallDecimal::new(*value, 0) => {
                values.push(small);
            }
            (Data::Decimal(_) | Data::WideDecimal(_), Value::Int(value)) => {
                return self.push(&Value::Decimal((*value).into()));
            }
            (Data::I64(values), Value::Int(value) | Value::Timestamp(value)) => values.push(*value),
            (Data::F64(values), Value::Float(value)) => values.push(*value),
            (Data::Decimal(values), Value::Decimal(big)) => match SmallDecimal::from_big(big) {
                Some(small) => values.push(small),
                None => {
                    self.widen_decimals();
                    return self.push(value);
                }
            },
            (Data::WideDecimal(values), Value::Decimal(value)) => values.push(value.into()),
            (Data::Text(strings), Value::Text(value)) => strings.push(value),
            (Data::Interval(values), Value::Interval(value)) => values.push(*value),
            (Data::Uuid(values), Value::Uuid(value)) => values.push(*value),
            (data, _) => {
                debug_assert!(value.is_null(), "{value:?} is no {}", self.ty);
                for_each_kind!(data, values => values.push(Default::default()), strings => strings.push(""));
                self.nulls.get_or_insert_with(|| vec![false; rows]).push(true);
                return;
            }
        }
        if let Some(nulls) = &mut self.nulls {
            nulls.push(false);
        }
    }

    /// The given rows, in the given order.
    pub fn take(&self, rows: &[u32]) -> Self {
        let mut taken = Self::empty(self.ty);
        taken.append_rows(self, rows);
        taken
    }

    /// Like [`take`](Self::take), with a NULL for each [`NO_ROW`].
    pub fn take_or_null(&self, rows: &[u32]) -> Self {
        if self.len() == 0 {
            return Self::repeat(self.ty, &Value::Null, rows.len());
        }
        let present: Vec<u32> = rows.iter().map(|&row| if row == NO_ROW { 0 } else { row }).collect();
        let mut taken = self.take(&present);
        if rows.contains(&NO_ROW) {
            let nulls = taken.nulls.get_or_insert_with(|| vec![false; rows.len()]);
            nulls.iter_mut().zip(rows).for_each(|(null, &row)| *null |= row == NO_ROW);
        }
        taken
    }

    pub fn append(&mut self, other: &Self) {
        let (other, before) = (self.align(other), self.len());
        for_each_pair!((&mut self.data, &other.data), (to, from) => to.extend_from_slice(from), to.append(from));
        self.append_nulls(before, other.nulls.as_ref().map(|nulls| nulls.iter().copied()));
    }

    pub fn append_rows(&mut self, other: &Self, rows: &[u32]) {
        fn gather<T: Clone>(to: &mut Vec<T>, from: &[T], rows: &[u32]) {
            to.extend(rows.iter().map(|&row| from[row as usize].clone()));
        }
        let (other, before) = (self.align(other), self.len());
        for_each_pair!((&mut self.data, &other.data), (to, from) => gather(to, from, rows), to.append_rows(from, rows));
        let nulls = other.nulls.as_ref().map(|nulls| rows.iter().map(|&row| nulls[row as usize]));
        self.append_nulls(before, nulls);
    }

    pub fn truncate(&mut self, rows: usize) {
        for_each_kind!(&mut self.data, values => values.truncate(rows), strings => strings.truncate(rows));
        if let Some(nulls) = &mut self.nulls {
            nulls.truncate(rows);
        }
    }

    pub fn shrink_to_fit(&mut self) {
        for_each_kind!(&mut self.data, values => values.shrink_to_fit(), strings => strings.shrink_to_fit());
        if let Some(nulls) = &mut self.nulls {
            nulls.shrink_to_fit();
        }
    }

    /// The size of the values, the same in a native build as in wasm. Repeats of a long string all count, as
    /// they would on a disk or a network, and so this can be more than memory could hold.
    pub fn size(&self) -> u64 {
        let values = match &self.data {
            Data::WideDecimal(values) => values.iter().map(wide_decimal_size).sum(),
            data => for_each_kind!(
                data,
                values => size_of_val(values.as_slice()) as u64,
                strings => strings.text_bytes() + 4 * strings.len() as u64
            ),
        };
        values + self.nulls.as_ref().map_or(0, Vec::len) as u64
    }

    /// The memory that the values take.
    pub fn bytes(&self) -> usize {
        let bytes = match &self.data {
            Data::Text(strings) => self.size() - strings.repeated_bytes(),
            // Operators ask after every batch, so measuring all that they hold would take quadratic time.
            Data::WideDecimal(values) if values.len() > MEASURED_DECIMALS => {
                let stride = values.len().div_ceil(MEASURED_DECIMALS);
                values.iter().step_by(stride).map(wide_decimal_size).sum::<u64>() * stride as u64
            }
            _ => self.size(),
        };
        usize::try_from(bytes).unwrap_or(usize::MAX).min(MOST_BYTES)
    }

    /// Switches a decimal column to its unbounded form.
    pub fn widen_decimals(&mut self) {
        if let Data::Decimal(values) = &self.data {
            self.data = Data::WideDecimal(values.iter().map(|&value| value.into()).collect());
        }
    }

    /// Brings two decimal columns to the same form.
    fn align<'a>(&mut self, other: &'a Self) -> Cow<'a, Self> {
        let mut other = Cow::Borrowed(other);
        match (&self.data, &other.data) {
            (Data::Decimal(_), Data::WideDecimal(_)) => self.widen_decimals(),
            (Data::WideDecimal(_), Data::Decimal(_)) => other.to_mut().widen_decimals(),
            _ => {}
        }
        other
    }

    fn append_nulls(&mut self, rows_before: usize, added: Option<impl Iterator<Item = bool>>) {
        let rows = self.len();
        match (added, &mut self.nulls) {
            (Some(added), nulls) => nulls.get_or_insert_with(|| vec![false; rows_before]).extend(added),
            (None, Some(nulls)) => nulls.resize(rows, false),
            (None, None) => {}
        }
    }
}
