//! Expressions: literals, columns, casts and the functions that have a syntax of their own.

use super::Binder;
use super::names::{label, last_name, position, trim_function};
use crate::base::error::{Error, Result};
use crate::base::expr::typing::{self, Coercion};
use crate::base::expr::{CompareOperator, Expr};
use crate::base::types::{DataType, Value};
use crate::planner::logical::{negation, null};
use crate::sql::name_of;
use sqlparser::ast::{self, Expr as Sql};

/// A quoted literal, which takes its type from its surroundings.
pub fn quoted(text: impl Into<String>) -> Expr {
    Expr::literal(Value::Text(text.into()), DataType::Unknown)
}

pub fn negated_if(negated: bool, expr: Expr) -> Expr {
    if negated { negation(expr) } else { expr }
}

impl Binder<'_> {
    pub(super) fn expr(&mut self, expr: &Sql) -> Result<Expr> {
        self.nested(|binder| binder.common_expr(expr)).map_err(|error| error.at(position(expr)))
    }

    pub(super) fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Sql>) -> Result<Vec<Expr>> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    /// The forms that nest deeply. They are apart from the rest to keep this stack frame small.
    fn common_expr(&mut self, expr: &Sql) -> Result<Expr> {
        match expr {
            Sql::Identifier(name) => self.identifier(name),
            Sql::CompoundIdentifier(parts) => self.column(parts),
            Sql::Value(value) => self.literal(&value.value),
            Sql::Nested(inner) => self.expr(inner),
            Sql::BinaryOp { left, op, right } => self.binary(left, op, right),
            Sql::UnaryOp { op, expr } => self.unary(*op, expr),
            Sql::Function(function) => self.call(function),
            Sql::Subquery(query) => self.scalar_subquery(query),
            Sql::Exists { subquery, negated } => Ok(negated_if(*negated, self.exists(subquery)?)),
            Sql::Case { operand, conditions, else_result, .. } => {
                self.case(operand.as_deref(), conditions, else_result.as_deref())
            }
            Sql::Cast {
                kind: ast::CastKind::Cast | ast::CastKind::DoubleColon,
                expr,
                data_type,
                format: None,
            } => {
                let value = self.expr(expr).and_then(|value| self.with_declared_format(value))?;
                self.cast(value, data_type)
            }
            _ => self.predicate(expr).transpose().unwrap_or_else(|| self.special_syntax(expr)),
        }
    }

    fn special_syntax(&mut self, expr: &Sql) -> Result<Expr> {
        let (name, arguments) = match expr {
            Sql::TypedString(typed) => return self.cast(self.literal(&typed.value.value)?, &typed.data_type),
            Sql::Cast {
                kind: ast::CastKind::Cast,
                expr,
                data_type,
                format: Some(ast::CastFormat::Value(format)),
            } => {
                return self.cast_with_format(expr, data_type, &format.value);
            }
            Sql::Interval(interval) => return self.interval(interval),
            Sql::Collate { expr, collation } => return self.collate(expr, collation),
            Sql::CompoundFieldAccess { root, access_chain } => return self.subscripts(root, access_chain),
            Sql::Extract { field, expr, .. } => {
                let field = field.to_string().trim_matches('\'').to_lowercase();
                ("extract", vec![quoted(field), self.expr(expr)?])
            }
            Sql::Ceil { expr, field } if is_plain(field) => ("ceil", vec![self.expr(expr)?]),
            Sql::Floor { expr, field } if is_plain(field) => ("floor", vec![self.expr(expr)?]),
            Sql::Position { expr, r#in } => ("strpos", self.exprs([&**r#in, expr])?),
            Sql::AtTimeZone { timestamp, time_zone } => ("timezone", self.exprs([&**time_zone, timestamp])?),
            Sql::Substring { expr, substring_from, substring_for, .. } => {
                let mut arguments = self.exprs([&**expr].into_iter().chain(substring_from.as_deref()))?;
                if substring_from.is_none() {
                    arguments.push(typing::number("1")?);
                }
                arguments.extend(self.exprs(substring_for.as_deref())?);
                ("substring", arguments)
            }
            Sql::Trim { trim_where, trim_what, expr, trim_characters } => {
                let characters = trim_what.as_deref().into_iter().chain(trim_characters.iter().flatten());
                (trim_function(trim_where.as_ref()), self.exprs([&**expr].into_iter().chain(characters))?)
            }
            Sql::Overlay { expr, overlay_what, overlay_from, overlay_for } => {
                let required = [&**expr, overlay_what, overlay_from];
                ("overlay", self.exprs(required.into_iter().chain(overlay_for.as_deref()))?)
            }
            Sql::Convert { expr, data_type, charset, is_try: false, .. } => {
                let value = self.expr(expr)?;
                return match data_type {
                    Some(data_type) => self.cast(value, data_type),
                    None => self.in_character_set(value, charset.as_ref().map(last_name).as_deref()),
                };
            }
            Sql::MemberOf(member) => ("member_of", self.exprs([&*member.value, &member.array])?),
            Sql::Array(array) => ("array", self.exprs(&array.elem)?),
            Sql::Tuple(_) => {
                return Err(Error::unsupported("a row as a value").with_hint(
                    "Rows can be compared and used with IN. Elsewhere, leave out the parentheses.",
                ));
            }
            other => return Err(Error::unsupported(format!("the expression {}", label(other)))),
        };
        self.function(name, arguments)
    }

    fn identifier(&mut self, identifier: &ast::Ident) -> Result<Expr> {
        if identifier.quote_style == Some('"') && self.dialect.clauses().double_quotes_make_text {
            return self.column_or_text(identifier);
        }
        let name = name_of(identifier);
        match self.column(std::slice::from_ref(identifier)) {
            Err(_) if identifier.quote_style.is_none() && typing::is_niladic(&name) => {
                self.function(&name, Vec::new())
            }
            Err(_)
                if let (None, Some(function)) =
                    (identifier.quote_style, self.dialect.bare_word_function(&name)) =>
            {
                self.function(function, Vec::new())
            }
            Err(_) if let Some(value) = self.later_alias(&name)? => Ok(value),
            Err(error) if error.hint.is_none() && identifier.quote_style == Some('"') => {
                Err(error.with_hint(format!("Double quotes name a column. For text, write '{name}'.")))
            }
            Err(_) if self.names_a_row(&name) => {
                Err(Error::unsupported(format!("the whole row of \"{name}\" as a value"))
                    .with_hint("Name its columns, or make it JSON with to_jsonb()."))
            }
            column => column,
        }
    }

    pub(super) fn literal(&self, value: &ast::Value) -> Result<Expr> {
        match value {
            ast::Value::Number(text, _) => self.dialect.number(text),
            ast::Value::SingleQuotedString(text)
            | ast::Value::DoubleQuotedString(text)
            | ast::Value::EscapedStringLiteral(text)
            | ast::Value::UnicodeStringLiteral(text)
            | ast::Value::NationalStringLiteral(text)
            | ast::Value::SingleQuotedByteStringLiteral(text)
            | ast::Value::DollarQuotedString(ast::DollarQuotedString { value: text, .. }) => Ok(quoted(text)),
            ast::Value::HexStringLiteral(digits) => {
                typing::cast(quoted(format!("\\x{digits}")), DataType::Bytea, Coercion::Explicit)
            }
            ast::Value::Boolean(value) => Ok(Expr::boolean(*value)),
            ast::Value::Null => Ok(null(DataType::Unknown)),
            ast::Value::Placeholder(name) => self.parameter(name),
            other => Err(Error::unsupported(format!("the literal {}", label(other)))),
        }
    }

    fn parameter(&self, name: &str) -> Result<Expr> {
        let position = name.strip_prefix('$').and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
        position.and_then(|position| self.parameters.get(position)).cloned().ok_or_else(|| {
            Error::undefined_parameter(format!("there is no parameter {name}"))
                .with_hint("Pass a value for it, or use PREPARE and EXECUTE.")
        })
    }

    pub(super) fn cast(&mut self, value: Expr, data_type: &ast::DataType) -> Result<Expr> {
        let in_view = self.type_in_view(data_type);
        let data_type = in_view.as_ref().unwrap_or(data_type);
        let ty = self.database.data_type(data_type)?;
        if let DataType::Opaque(name) | DataType::Array(&DataType::Opaque(name)) = ty
            && value.ty != ty
        {
            self.notice(format!("type {name} is kept as opaque text, and compared as text"));
        }
        let beneath = self.database.type_beneath_domains(data_type);
        let value = match &*beneath {
            _ if self.context.keeps_first_release => self.dialect.cast(value, data_type, ty)?,
            // Teradata's intervals have rules of their own.
            ast::DataType::Interval { fields, precision } if !self.dialect.clauses().has_data_phrases => {
                self.cast_to_interval(value, &beneath, *fields, *precision)?
            }
            _ if let Some(limit) = typing::ElementLimit::of(&beneath) => {
                // A domain reads the elements of a quoted array itself, and cuts none short.
                let is_read =
                    value.ty == DataType::Unknown && self.database.element_domain_named(data_type).is_some();
                let coercion = if is_read { Coercion::Assignment } else { Coercion::Explicit };
                limit.apply(self.dialect.cast(value, &beneath, ty)?, coercion)?
            }
            _ => self.dialect.cast(value, &beneath, ty)?,
        };
        self.held_to_domain(value, data_type)
    }

    /// The last of the `fields` is the finest that is kept, and the unit of a bare number in quotes.
    fn cast_to_interval(
        &mut self,
        mut value: Expr,
        name: &ast::DataType,
        fields: Option<ast::IntervalFields>,
        precision: Option<u64>,
    ) -> Result<Expr> {
        let fields = fields.map(|fields| fields.to_string().to_lowercase());
        let unit =
            fields.as_deref().and_then(|fields| fields.rsplit(' ').next()).filter(|unit| *unit != "second");
        if unit.is_some() && value.ty == DataType::Unknown && value.as_literal().is_some() {
            value = self.dialect.interval(value, unit)?;
        }
        let value = self.dialect.cast(value, name, DataType::Interval)?;
        match (unit, precision) {
            (Some(unit), _) => typing::builtin("date_trunc", vec![quoted(unit), value]),
            (_, Some(decimals @ ..6)) => {
                typing::builtin("round_seconds", vec![value, Expr::integer(decimals as i64)])
            }
            _ => Ok(value),
        }
    }

    fn interval(&mut self, interval: &ast::Interval) -> Result<Expr> {
        let ast::Interval { leading_field, last_field, fractional_seconds_precision, .. } = interval;
        let starts_at_minutes = *leading_field == Some(ast::DateTimeField::Minute) && last_field.is_some();
        if starts_at_minutes || fractional_seconds_precision.is_some() {
            return Err(Error::unsupported("an interval with MINUTE TO SECOND or a precision")
                .with_hint("Name the units inside the quotes, as in INTERVAL '1 minute 2 seconds'."));
        }
        let unit = last_field.as_ref().or(leading_field.as_ref()).map(|unit| unit.to_string().to_lowercase());
        let value = self.dialect.interval(self.expr(&interval.value)?, unit.as_deref())?;
        // In Teradata's `SECOND(2)` the number counts the digits before the point.
        let rounds = !self.context.keeps_first_release && !self.dialect.clauses().has_data_phrases;
        match (leading_field, interval.leading_precision) {
            (Some(ast::DateTimeField::Second), Some(decimals @ ..6)) if rounds => {
                typing::builtin("round_seconds", vec![value, Expr::integer(decimals as i64)])
            }
            _ => Ok(value),
        }
    }

    fn collate(&mut self, expr: &Sql, collation: &ast::ObjectName) -> Result<Expr> {
        let name = last_name(collation);
        if let Some(collation) = self.dialect.collation(&name) {
            self.refuse_unknown_order(&name)?;
            let text = self.dialect.convert(self.expr(expr)?, DataType::Text)?;
            return typing::cast(text, DataType::Text.with_collation(Some(collation)), Coercion::Explicit);
        }
        match name.as_str() {
            "C" | "POSIX" | "default" | "ucs_basic" => {
                typing::collated(self.expr(expr)?, self.dialect.collation("binary"))
            }
            _ => Err(Error::unsupported(format!("COLLATE {collation}"))
                .with_hint("Text is always ordered by its bytes, as in the \"C\" collation.")),
        }
    }

    /// `t.tags[1]`: the parser leaves the dotted name in the chain, ahead of the subscripts.
    fn subscripts(&mut self, root: &Sql, mut chain: &[ast::AccessExpr]) -> Result<Expr> {
        let mut value = match root {
            Sql::Identifier(first) => {
                let mut parts = vec![first.clone()];
                while let [ast::AccessExpr::Dot(Sql::Identifier(part)), rest @ ..] = chain {
                    parts.push(part.clone());
                    chain = rest;
                }
                self.column(&parts)?
            }
            other => self.expr(other)?,
        };
        for access in chain {
            value = match access {
                ast::AccessExpr::Subscript(ast::Subscript::Index { index }) => {
                    let index = self.expr(index)?;
                    self.function("subscript", vec![value, index])?
                }
                ast::AccessExpr::Subscript(ast::Subscript::Slice {
                    lower_bound,
                    upper_bound,
                    stride: None,
                }) => {
                    let mut bound = |bound: &Option<Sql>, open: i32| {
                        bound
                            .as_ref()
                            .map_or_else(|| typing::number(&open.to_string()), |bound| self.expr(bound))
                    };
                    let arguments = vec![value, bound(lower_bound, 1)?, bound(upper_bound, i32::MAX)?];
                    self.function("slice", arguments)?
                }
                other => return Err(Error::unsupported(format!("the accessor {other}"))),
            };
        }
        Ok(value)
    }

    fn case(
        &mut self,
        operand: Option<&Sql>,
        arms: &[ast::CaseWhen],
        otherwise: Option<&Sql>,
    ) -> Result<Expr> {
        let operand = operand.map(|operand| self.expr(operand)).transpose()?;
        let mut branches = Vec::new();
        for arm in arms {
            let test = self.expr(&arm.condition)?;
            let test = match &operand {
                Some(operand) => self.dialect.compare(CompareOperator::Equal, self.repeat(operand)?, test),
                None => self.dialect.condition(test, "CASE/WHEN"),
            };
            branches
                .push((test.map_err(|error| error.at(position(&arm.condition)))?, self.expr(&arm.result)?));
        }
        let otherwise = otherwise.map(|otherwise| self.expr(otherwise)).transpose()?;
        self.dialect.case(branches, otherwise)
    }
}

fn is_plain(rounding: &ast::CeilFloorKind) -> bool {
    matches!(rounding, ast::CeilFloorKind::DateTimeField(ast::DateTimeField::NoDateTime))
}
