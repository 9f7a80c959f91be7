//! A column's type and options.

use crate::base::error::Result;
use crate::base::types::WrittenType;
use crate::sql::attributes::ColumnAttributes;
use crate::sql::definition::{
    ColumnDefinition, Constraint, ConstraintKind, DefaultDefinition, PlacementClause, PlacementRule,
    SequenceKind, SequenceOptions, SequenceUse, TableElements, TextOptions,
};
use crate::sql::reader::Reader;
use crate::sql::{name_of, parse_expression, quote_identifier, quote_literal};
use sqlparser::ast::{self, Ident};
use sqlparser::tokenizer::Token;

/// Options that concern storage or display alone. `_` stands for a value.
const STORAGE_OPTIONS: &[&str] = &[
    "column_format _",
    "comment _",
    "compression _",
    "encode _",
    "invisible",
    "sortkey",
    "srid _",
    "storage _",
    "visible",
    "zerofill",
];

impl Reader {
    /// Reads what follows a column's name. Its constraints join those of the table.
    pub(super) fn column_named(&mut self, name: Ident, elements: &mut TableElements) -> Result<()> {
        let start = self.position();
        let ty = self.data_type()?;
        let mut column = ColumnDefinition {
            attributes: ColumnAttributes {
                spelling: name.value.clone(),
                written_type: Some(WrittenType::new(self.text_since(start))),
                ..ColumnAttributes::default()
            },
            name,
            ty,
            not_null: false,
            default: None,
            on_update: None,
            text_options: TextOptions::default(),
        };
        while !self.at_item_end() && !self.sees_any(&["first", "after"]) {
            let name = self.after("constraint", Self::word)?;
            let (span, start) = (self.span(), self.position());
            if self.sees("not null no inherit") || name.is_some() && self.sees("not null") {
                self.takes("not null");
                let mut constraint =
                    Constraint::new(name, vec![column.name.clone()], ConstraintKind::NotNull, span);
                self.constraint_options(&mut constraint.options);
                column.not_null |= !constraint.options.no_inherit;
                elements.constraints.push(constraint);
                continue;
            }
            match self.column_constraint()? {
                Some(kind) => {
                    let is_check = matches!(kind, ConstraintKind::Check(_));
                    // A check is named after its column, though it may read others.
                    let columns =
                        if is_check && name.is_some() { Vec::new() } else { vec![column.name.clone()] };
                    let mut sql = self.source_since(start);
                    if !is_check {
                        sql = format!("{sql} ({})", quote_identifier(&name_of(&column.name)));
                    }
                    let (mut constraint, options) =
                        (Constraint::new(name, columns, kind, span), self.position());
                    self.constraint_options(&mut constraint.options);
                    constraint.sql =
                        Some(format!("{sql} {}", self.source_since(options)).trim_end().to_owned());
                    elements.constraints.push(constraint);
                }
                None => self.column_option(&mut column, elements)?,
            }
        }
        elements.columns.push(column);
        Ok(())
    }

    /// A type that sqlparser cannot read, such as Teradata's `CLOB(2M)`, is known by its first word.
    pub(super) fn data_type(&mut self) -> Result<ast::DataType> {
        if !matches!(self.peek(0), Token::Word(_))
            || self.sees_any(&["not", "primary", "default", "references"])
        {
            return Err(self.expected("a type, such as int or text"));
        }
        if self.sees_any(&["long varchar", "long varbinary", "national _"]) {
            self.next();
        }
        let ty = match self.attempt(|parser| parser.parse_data_type())? {
            Some(ty) => ty,
            None => {
                let name = self.object_name()?;
                self.skip_parentheses();
                ast::DataType::Custom(name, Vec::new())
            }
        };
        self.skip_parentheses();
        if matches!(ty, ast::DataType::Interval { .. }) && self.takes("to _") {
            self.skip_parentheses();
        }
        self.takes("unsigned");
        Ok(ty)
    }

    fn column_constraint(&mut self) -> Result<Option<ConstraintKind>> {
        let kind = if self.takes_any(&["primary key", "key"]) {
            ConstraintKind::PrimaryKey
        } else if self.takes_any(&["unique key", "unique"]) {
            ConstraintKind::Unique
        } else if self.takes("check") {
            self.check()?
        } else if self.takes("references") {
            self.references(true)?
        } else {
            return Ok(None);
        };
        Ok(Some(kind))
    }

    fn column_option(&mut self, column: &mut ColumnDefinition, elements: &mut TableElements) -> Result<()> {
        if self.column_attribute(column, elements)? {
            return Ok(());
        }
        let (span, start, skipped) = (self.span(), self.position(), elements.skipped.len());
        let is_collation = self.sees_any(&["binary", "collate"]);
        if let Some(nullability) = self.takes_which(&["not null", "null"]) {
            column.not_null = nullability == "not null";
        } else if self.takes("default") {
            column.default = Some(self.default_value()?);
            column.attributes.written_value = Some(self.source_since(start));
        } else if let Some(default) = self.generated()? {
            column.default = Some(default);
            column.attributes.written_value = Some(self.source_since(start));
        } else if self.takes("collate") {
            column.text_options.collation = Some(self.collation_name()?);
        } else if let Some(option) = self.takes_which(&["character set", "charset"]) {
            column.text_options.character_set = Some(self.collation_name()?);
            column.attributes.character_set.clone_from(&column.text_options.character_set);
            elements.skipped.push(option.to_uppercase());
        } else if self.takes("ascii") {
            // MySQL's short form of CHARACTER SET latin1.
            column.text_options.character_set = Some("latin1".into());
            column.attributes.options.push("CHARACTER SET latin1".into());
        } else if self.takes("binary") {
            column.text_options.collation = Some("utf8mb4_bin".into());
        } else if self.takes("distkey") {
            elements.placement =
                Some(PlacementClause::new(PlacementRule::Hash, vec![column.name.clone()], span));
        } else if self.takes("on update") {
            column.on_update = Some(self.expr()?);
        } else if self.takes("encoding") {
            self.skip_parentheses();
            elements.skipped.push("ENCODING".into());
        } else if let Some(option) = self.takes_which(STORAGE_OPTIONS) {
            elements.skipped.push(option.trim_end_matches(" _").to_uppercase());
        } else {
            return Err(self.expected("a column option such as NOT NULL, a comma, or )"));
        }
        if is_collation || elements.skipped.len() > skipped {
            column.attributes.options.push(self.source_since(start));
        }
        Ok(())
    }

    /// What follows DEFAULT.
    pub(super) fn default_value(&mut self) -> Result<DefaultDefinition> {
        // How Redshift prints an identity column.
        if matches!(self.peek(0), Token::Word(word) if word.value == "identity") && self.takes("_") {
            self.skip_parentheses();
            return Ok(DefaultDefinition::Identity(SequenceUse::Default, SequenceOptions::default()));
        }
        let is_literal = matches!(self.peek(1), Token::SingleQuotedString(_) | Token::LParen);
        if !is_literal && let Some(clock) = self.takes_which(&["date", "time"]) {
            return parse_expression(&format!("current_{clock}")).map(DefaultDefinition::Expression);
        }
        let mut value = self.expr()?;
        // A COLLATE after the default is the column's.
        if let ast::Expr::Collate { expr, .. } = value {
            self.back_to("collate");
            value = *expr;
        }
        Ok(DefaultDefinition::Expression(match value {
            // A default reads no column, so this is MySQL's string in double quotes.
            ast::Expr::Identifier(text) if text.quote_style == Some('"') => {
                parse_expression(&quote_literal(&text.value))?
            }
            expr => expr,
        }))
    }

    /// An identity, an auto-increment, or a value that is computed from other columns.
    pub(super) fn generated(&mut self) -> Result<Option<DefaultDefinition>> {
        let identities = [
            ("generated always as identity", SequenceUse::Always),
            ("generated by default as identity", SequenceUse::Default),
        ];
        Ok(Some(if let Some(kind) = self.choose(&identities) {
            DefaultDefinition::Identity(kind, self.identity_options()?)
        } else if self.takes("identity") {
            DefaultDefinition::Identity(SequenceUse::Default, self.identity_options()?)
        } else if self.takes_any(&["auto_increment", "autoincrement"]) {
            // PolarDB-X's NEW sequences count from 1, where its default kind starts at 100001.
            let kind = self.takes("by").then(|| self.sequence_kind()).flatten();
            let start = matches!(kind, Some(SequenceKind::New | SequenceKind::Simple)).then_some(1);
            DefaultDefinition::Identity(
                SequenceUse::AutoIncrement,
                SequenceOptions { kind, start, ..SequenceOptions::default() },
            )
        } else if self.takes("generated always as") || (self.sees("as (") && self.takes("as")) {
            let expr = self.parenthesized(Self::expr)?;
            self.takes_any(&["stored", "virtual", "logical"]);
            DefaultDefinition::Generated(expr)
        } else {
            return Ok(None);
        }))
    }

    /// Those of a sequence, or Redshift's `(seed, step)`.
    fn identity_options(&mut self) -> Result<SequenceOptions> {
        if !self.sees("(") {
            return Ok(SequenceOptions::default());
        }
        self.parenthesized(|reader| match reader.integer() {
            Ok(start) => {
                let increment = reader.after(",", Self::integer)?;
                Ok(SequenceOptions { start: Some(start), increment, ..SequenceOptions::default() })
            }
            Err(_) => reader.sequence_options(),
        })
    }

    /// The name of a collation or of a character set, which may be in quotes.
    pub(super) fn collation_name(&mut self) -> Result<String> {
        self.string().or_else(|_| self.name().map(|name| name.name))
    }
}
