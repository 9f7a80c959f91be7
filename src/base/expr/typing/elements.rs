//! The length or precision of an array's elements, as in `varchar(20)[]`, which the array's own type does not keep.

use super::coercion::{Coercion, cast};
use super::type_names::{column_type, round_seconds, second_decimals};
use crate::base::column::{Batch, Column};
use crate::base::error::Result;
use crate::base::expr::{
    EvalContext, Expr, ExternalFunction, Field, FieldFactory, Function, evaluate, evaluate_constant,
};
use crate::base::types::{DataType, Value, array};
use sqlparser::ast::{self, ArrayElemTypeDef};
use std::sync::Arc;

#[derive(Clone, Copy, Debug)]
pub struct ElementLimit {
    pub ty: DataType,
    second_decimals: Option<i64>,
}

/// Gives its argument, an array, with `fitted` in place of each `element`.
#[derive(Debug)]
struct FittedElements {
    name: String,
    element: Field,
    fitted: Expr,
}

impl ElementLimit {
    /// `None` unless `name` is an array whose elements have one.
    pub fn of(name: &ast::DataType) -> Option<Self> {
        let ast::DataType::Array(
            ArrayElemTypeDef::SquareBracket(element, _) | ArrayElemTypeDef::Qualified(element, _),
        ) = name
        else {
            return None;
        };
        let (ty, second_decimals) = (column_type(element).ok()?, second_decimals(element));
        let is_limited =
            matches!(ty, DataType::Varchar(Some(_)) | DataType::Char(1..) | DataType::Decimal(Some(_)));
        (is_limited || second_decimals.is_some()).then_some(Self { ty, second_decimals })
    }

    /// Holds the elements of `array` to it.
    pub fn apply(self, array: Expr, coercion: Coercion) -> Result<Expr> {
        let (ty, is_literal) = (array.ty, array.as_literal().is_some());
        let element = FieldFactory::default().create("element", ty.element());
        let fitted = round_seconds(cast(Expr::from(&element), self.ty, coercion)?, self.second_decimals)?;
        let decimals = self.second_decimals.map(|decimals| format!("({decimals})")).unwrap_or_default();
        let name = format!("{}{decimals}[]", self.ty);
        let call = Expr::call(
            Function::External(Arc::new(FittedElements { name, element, fitted })),
            vec![array],
            ty,
        );
        // One that fails may stand in a branch that no row takes.
        let constant = is_literal.then(|| evaluate_constant(&call, &EvalContext::apart(0)).ok()).flatten();
        Ok(constant.map_or(call, |value| Expr::literal(value, ty)))
    }
}

impl ExternalFunction for FittedElements {
    fn name(&self) -> &str {
        &self.name
    }

    fn is_known_by_name(&self) -> bool {
        true
    }

    fn evaluate(&self, arguments: &[Arc<Column>], rows: usize) -> Result<Column> {
        let (mut arrays, context, ty) =
            (Column::empty(arguments[0].ty), EvalContext::apart(0), self.element.ty);
        for row in 0..rows {
            let Value::Text(text) = arguments[0].value(row) else {
                arrays.push(&Value::Null);
                continue;
            };
            let elements = array::parse(&text, ty)?;
            let elements = Batch::new([Column::from_values(ty, &elements)], elements.len());
            let fitted = evaluate(&self.fitted, std::slice::from_ref(&self.element), &elements, &context)?;
            let fitted: Vec<_> = (0..elements.rows).map(|at| fitted.value(at)).collect();
            arrays.push(&Value::Text(array::to_text(&fitted, ty)));
        }
        Ok(arrays)
    }
}
