//! Calls every form of every function on extreme values, since one panic would kill the engine.

use super::{ANY, ARRAY, ELEMENT, all};
use crate::base::error::Result;
use crate::base::expr::typing::{self, Coercion};
use crate::base::expr::{Arithmetic, EvalContext, Expr, evaluate_constant, random};
use crate::base::runtime::Runtime;
use crate::base::types::{DataType, Value};

const TEXTS: &[&str] = &[
    "",
    "0",
    "1",
    "-1",
    "3",
    "0.5",
    "-32768",
    "2147483647",
    "-2147483648",
    "9223372036854775807",
    "-9223372036854775808",
    "288230376151711743",
    "1e-18",
    "1e-999",
    "-9e999",
    "1.7e308",
    "NaN",
    "Infinity",
    "-infinity",
    "4714-11-24 BC",
    "261000-12-31 23:59:59.999999",
    "2024-02-29",
    "24:00",
    "178956970 years",
    "-2147483648 days",
    "-9223372036854775808 us",
    "true",
    "{}",
    "{NULL,1}",
    "{a,-1}",
    "[[],{\"a\":1}]",
    "\"é\"",
    "é日本",
    "%",
    "\\",
    "(",
    "year",
    "epoch",
    "millennium",
    "week",
    "DDth YY-Mon MS US MS",
    "FM9,0.09",
    "%1$L %é",
    "::/0",
    "10.0.0.1",
    "00000000-0000-0000-0000-000000000000",
];

const TYPES: [DataType; 21] = {
    use DataType::*;
    [
        Boolean,
        SmallInt,
        Int,
        BigInt,
        Decimal(None),
        Decimal(Some((3, 5))),
        Real,
        Double,
        Char(2),
        Text,
        Date,
        Timestamp,
        TimestampTz,
        Time,
        Interval,
        Uuid,
        Jsonb,
        Inet,
        Cidr,
        Bytea,
        Array(&Int),
    ]
};

fn samples(ty: DataType) -> Vec<Expr> {
    match ty {
        ANY => TYPES.into_iter().flat_map(samples).collect(),
        ELEMENT => samples(DataType::Int),
        ARRAY => samples(DataType::Array(&DataType::Int)),
        _ => {
            let values = TEXTS.iter().filter_map(|text| Value::parse(text, ty).ok());
            values.chain([Value::Null]).map(|value| Expr::literal(value, ty)).collect()
        }
    }
}

/// An error is fine, unless it is an internal one. A value must print, and read back.
fn check(expr: Result<Expr>) {
    let context = EvalContext {
        now: 0,
        seed: 0,
        statement: 0,
        runtime: Runtime::default(),
        statement_start: 0,
        keeps_first_release: false,
    };
    context.runtime.limit_memory(1 << 20, 0);
    let Ok(expr) = expr else { return };
    match evaluate_constant(&expr, &context) {
        Ok(Value::Null) => {}
        Ok(value) => assert_eq!(Value::parse(&value.to_text(expr.ty), expr.ty).err(), None, "{expr}"),
        Err(error) => assert!(error.kind != crate::base::error::ErrorKind::Internal, "{expr}: {error}"),
    }
}

#[test]
fn no_function_panics_on_extreme_values() {
    let calls = std::env::var("PROPTEST_CASES").map_or(40, |cases| cases.parse().unwrap());
    let mut stream = random::Stream(0);
    for form in all() {
        let choices: Vec<_> =
            (0..form.parameters.len() + 1).map(|index| samples(form.parameter(index))).collect();
        for _ in 0..calls {
            let count = form.parameters.len() + usize::from(form.variadic) - stream.index(form.optional + 1);
            let arguments =
                choices[..count].iter().map(|samples| samples[stream.index(samples.len())].clone());
            check(typing::function(form.name, arguments.collect(), &mut || Ok(Vec::new())));
        }
    }
}

#[test]
fn no_cast_or_arithmetic_panics_on_extreme_values() {
    use Arithmetic::{Add, Divide, Modulo, Multiply, Subtract};
    let values = samples(ANY);
    for value in &values {
        TYPES.into_iter().for_each(|ty| check(typing::cast(value.clone(), ty, Coercion::Explicit)));
    }
    let operands = || values.iter().filter(|value| !value.ty.is_text());
    for (left, right) in operands().flat_map(|left| operands().map(move |right| (left, right))) {
        for operator in [Add, Subtract, Multiply, Divide, Modulo] {
            check(typing::arithmetic(operator, left.clone(), right.clone()));
        }
    }
}
