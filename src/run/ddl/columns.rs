//! Adding, changing and dropping columns.

use super::binder;
use super::draft::PendingTable;
use super::objects::{new_sequence, with_options};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::expr::typing::{self, Coercion};
use crate::base::expr::{Expr, FieldFactory};
use crate::base::limits::MAX_COLUMNS;
use crate::base::types::{DataType, Value, WrittenType};
use crate::run::execution::Definition;
use crate::run::write::ColumnOrigin;
use crate::sql::definition::{
    ColumnDefinition, DefaultDefinition, SequenceOptions, SequenceUse, TextOptions,
};
use crate::sql::{Name, name_of, parse_expression, quote_literal, sequence_call, with_column_renamed};
use crate::store::catalog::{ColumnDefault, TableColumn};
use sqlparser::ast;
use std::sync::Arc;

impl PendingTable<'_> {
    pub fn push_column(&mut self, column: TableColumn) -> Result<()> {
        if self.table.find_column(&column.name).is_some() {
            return Err(Error::duplicate_column(match self.stored {
                Some(_) => {
                    format!("column \"{}\" of relation \"{}\" already exists", column.name, self.table.name)
                }
                None => format!("column \"{}\" specified more than once", column.name),
            }));
        }
        if self.table.columns.len() == MAX_COLUMNS {
            return Err(Error::too_many_columns(format!("tables can have at most {MAX_COLUMNS} columns")));
        }
        self.table.columns.push(column);
        self.origins.push(ColumnOrigin::New);
        Ok(())
    }

    pub fn add_column(&mut self, definition: &ColumnDefinition, binary_collation: bool) -> Result<()> {
        let column =
            TableColumn { binary_collation, ..TableColumn::new(name_of(&definition.name), DataType::Text) };
        let added = self
            .push_column(column)
            .and_then(|()| self.define_column(self.table.columns.len() - 1, definition));
        added.map_err(|error| error.at(definition.name.span))
    }

    /// MySQL gives the stored rows a value for a new NOT NULL column, even if that has no default.
    pub fn fill_last_column(&mut self) -> Result<()> {
        let dialect = self.execution.database.settings.dialect();
        if let (Some(column), Some(origin)) = (self.table.columns.last(), self.origins.last_mut())
            && column.not_null
            && column.default.is_none()
            && let Some(value) = dialect.implicit_default(column.ty)
        {
            let literal = parse_expression(&quote_literal(&value.to_text(column.ty)))?;
            *origin = ColumnOrigin::Computed(Arc::new(literal));
        }
        Ok(())
    }

    /// Gives the column at `at` its type, nullability and default, and those of its domain.
    pub fn define_column(&mut self, at: usize, definition: &ColumnDefinition) -> Result<()> {
        self.leave_domain(at);
        let serial = definition.serial_type();
        let ty = serial.map_or_else(|| self.column_type(at, &definition.ty, &definition.text_options), Ok)?;
        let column = &mut self.table.columns[at];
        (column.ty, column.not_null) = (ty, definition.not_null || self.table.primary_key.contains(&at));
        column.attributes = Arc::new(definition.attributes.clone());
        column.binary_collation = definition.text_options.is_binary().unwrap_or(column.binary_collation);
        column.on_update = definition.on_update.clone().map(Arc::new);
        if self.execution.database.settings.keeps_first_release() && column.on_update.take().is_some() {
            self.note_skipped(&["ON UPDATE".into()]);
        }
        match serial {
            Some(_) => self.own_sequence(at, SequenceUse::Default, &SequenceOptions::default())?,
            None => self.set_default(at, definition.default.as_ref())?,
        }
        Arc::make_mut(&mut self.table.columns[at].attributes)
            .written_value
            .clone_from(&definition.attributes.written_value);
        self.write_later_text_options(at, &definition.text_options);
        self.take_precision_of(at, &definition.ty);
        self.take_domain_of(at, &definition.ty)
    }

    /// The first release stored every decimal of a second, and any element. The other dialects have rules of their own.
    fn take_precision_of(&mut self, at: usize, ty: &ast::DataType) {
        let rounds = self.execution.database.settings.has_later_postgres_rules();
        let ty = &*self.execution.database.type_beneath_domains(ty);
        let attributes = Arc::make_mut(&mut self.table.columns[at].attributes);
        attributes.second_decimals = typing::second_decimals(ty).filter(|_| rounds);
        attributes.element_limit = typing::ElementLimit::of(ty).filter(|_| rounds);
    }

    fn take_domain_of(&mut self, at: usize, ty: &ast::DataType) -> Result<()> {
        let database = &self.execution.database;
        // The first release did not look into arrays.
        self.table.columns[at].element_domain =
            database.element_domain_named(ty).filter(|_| !database.settings.keeps_first_release()).cloned();
        database.domain_named(ty).cloned().map_or(Ok(()), |domain| self.join_domain(at, domain))
    }

    /// ALTER COLUMN … TYPE. `using` computes the new values from the row as it is stored.
    pub fn set_type(&mut self, at: usize, name: &ast::DataType, using: Option<&ast::Expr>) -> Result<()> {
        // In the first release a column kept its old domain's constraints, and took only the new one's type.
        let changes_domain = !self.execution.database.settings.keeps_first_release();
        if changes_domain {
            self.leave_domain(at);
        }
        let (from, to) = (self.table.columns[at].ty, self.column_type(at, name, &TextOptions::default())?);
        let column = self.table.columns[at].clone();
        let converts = |value: Expr| typing::cast(value, to, Coercion::Assignment).is_ok();
        if using.is_none() && !converts(Expr::literal(Value::Null, from)) {
            let message = format!("column \"{}\" cannot be cast automatically to type {to}", column.name);
            let hint = format!("You might need to specify \"USING {}::{to}\".", column.name);
            self.refuse_since_first_release(Error::datatype_mismatch(message).with_hint(hint))?;
        }
        // A quoted default has taken the column's old type.
        let as_stored = |default: Expr| {
            if default.ty == DataType::Unknown { Expr::literal(Value::Null, from) } else { default }
        };
        if let Some(ColumnDefault::Expression(default)) = &column.default
            && self.bind(default).is_ok_and(|default| !converts(as_stored(default)))
        {
            let message =
                format!("default for column \"{}\" cannot be cast automatically to type {to}", column.name);
            self.refuse_since_first_release(
                Error::datatype_mismatch(message).with_hint("Drop the default first."),
            )?;
        }
        if let Some(using) = using {
            if self.origins[at] == ColumnOrigin::New || column.is_generated() {
                return Err(Error::unsupported("USING for a column that is generated or was just added"));
            }
            if self.table.placement.key().contains(&at) {
                self.review(&Definition::ChangeOfKeyColumn { table: &self.table })?;
            }
            self.origins[at] = ColumnOrigin::Computed(Arc::new(using.clone()));
        }
        let column = &mut self.table.columns[at];
        column.ty = to;
        Arc::make_mut(&mut column.attributes).written_type = Some(WrittenType::new(name.to_string()));
        self.take_precision_of(at, name);
        let column = &self.table.columns[at];
        let joins_domain = changes_domain && self.execution.database.domain_named(name).is_some();
        if (column.attributes.narrows_type() || joins_domain && !column.is_generated())
            && let (ColumnOrigin::Kept(was), Some(stored)) = (&self.origins[at], &self.stored)
        {
            let stored = ast::Ident::with_quote('"', &stored.columns[*was].name);
            self.origins[at] = ColumnOrigin::Computed(Arc::new(ast::Expr::Identifier(stored)));
        }
        if changes_domain { self.take_domain_of(at, name) } else { Ok(()) }
    }

    pub(super) fn refuse_since_first_release(&mut self, error: Error) -> Result<()> {
        self.execution.database.settings.refuse_since_first_release(error).map(|notice| self.notice(notice))
    }

    pub fn column_type(&mut self, at: usize, name: &ast::DataType, text: &TextOptions) -> Result<DataType> {
        let dialect = self.execution.database.settings.dialect();
        let ty = dialect.column_type(name, self.execution.database.column_type(name)?);
        let collation = text.name().or(self.table.text_options.name()).map(str::to_lowercase);
        let ty = dialect.collated(ty, collation.as_deref());
        if let Some(name) = collation.filter(|_| ty.is_text())
            && let Some(departure) = dialect.departure_in_order(&name)
        {
            let notice = format!("under {name}, {departure}");
            if !self.execution.notices.contains(&notice) {
                self.notice(notice);
            }
        }
        if let DataType::Opaque(opaque) | DataType::Array(&DataType::Opaque(opaque)) = ty {
            let column = &self.table.columns[at].name;
            self.notice(format!(
                "column \"{column}\" of \"{}\" has type {opaque}, which is kept as opaque text",
                self.table.name
            ));
        }
        Ok(ty)
    }

    pub fn set_default(&mut self, at: usize, default: Option<&DefaultDefinition>) -> Result<()> {
        self.table.columns[at].is_identity = matches!(default, Some(DefaultDefinition::Identity(kind, _)) if *kind != SequenceUse::AutoIncrement);
        self.table.columns[at].skipped_default = None;
        Arc::make_mut(&mut self.table.columns[at].attributes).written_value = None;
        self.table.columns[at].default = match default {
            None => None,
            Some(DefaultDefinition::Identity(kind, options)) => return self.own_sequence(at, *kind, options),
            Some(DefaultDefinition::Generated(expr)) => {
                Some(ColumnDefault::Generated(Arc::new(expr.clone())))
            }
            Some(DefaultDefinition::Expression(expr)) => match self.sequence_drawn_by(expr) {
                Some(sequence) => Some(ColumnDefault::Sequence {
                    name: self.execution.database.existing(&sequence)?,
                    kind: SequenceUse::Default,
                }),
                None => self.usable_default(at, expr)?,
            },
        };
        Ok(())
    }

    pub fn set_expression(&mut self, at: usize, expr: Option<&ast::Expr>) -> Result<()> {
        if !self.table.columns[at].is_generated() {
            return Err(self.is_no_such_column(at, "a generated column"));
        }
        self.set_default(at, expr.cloned().map(DefaultDefinition::Generated).as_ref())
    }

    pub fn alter_identity(
        &mut self,
        at: usize,
        always: Option<bool>,
        options: &SequenceOptions,
    ) -> Result<()> {
        let column = &mut self.table.columns[at];
        let (true, Some(ColumnDefault::Sequence { name, kind })) = (column.is_identity, &mut column.default)
        else {
            return Err(self.is_no_such_column(at, "an identity column"));
        };
        if let Some(always) = always {
            *kind = if always { SequenceUse::Always } else { SequenceUse::Default };
        }
        let catalog = &mut self.execution.database.catalog;
        let sequence = with_options(catalog.sequence_mut(name)?.clone(), options)?;
        catalog.put_sequence(name.clone(), sequence);
        // An export then writes the clause from the sequence as it now is.
        Arc::make_mut(&mut column.attributes).written_value = None;
        Ok(())
    }

    fn is_no_such_column(&self, at: usize, kind: &str) -> Error {
        let (column, table) = (&self.table.columns[at].name, self.table.short_name());
        Error::object_not_in_prerequisite_state(format!(
            "column \"{column}\" of relation \"{table}\" is not {kind}"
        ))
    }

    /// PostgreSQL looks up a sequence that is named as `text` at each call, so a dump may create that one later.
    fn sequence_drawn_by(&self, default: &ast::Expr) -> Option<Name> {
        let is_named_as_text = || default.to_string().to_lowercase().contains("::text");
        sequence_call(default)
            .filter(|name| self.execution.database.resolve(name).is_some() || !is_named_as_text())
    }

    /// A default that calls a function of the dump's own is left out, so that its table is not lost.
    fn usable_default(&mut self, at: usize, expr: &ast::Expr) -> Result<Option<ColumnDefault>> {
        let (fields, column) = (FieldFactory::default(), &self.table.columns[at]);
        let row = [(fields.create("", DataType::BigInt), String::new())];
        let bound = binder(self.execution, &fields).scalar(expr, &row);
        let text = expr.to_string();
        if column.ty == DataType::Boolean && ["0", "1"].contains(&text.as_str()) {
            // MySQL's booleans are integers.
            return self.usable_default(at, &parse_expression(&(text == "1").to_string())?);
        }
        let dialect = self.execution.database.settings.dialect();
        match bound.and_then(|bound| dialect.assign(bound, column.ty)) {
            Ok(_) if text == "NULL" => Ok(None),
            Ok(_) => Ok(Some(ColumnDefault::Expression(Arc::new(expr.clone())))),
            // MySQL's zero date is no date.
            Err(error) if is_beyond_the_engine(&error) || text.starts_with("'0000-00-00") => {
                self.notice(format!(
                    "skipped the default of \"{}\".\"{}\": {}",
                    self.table.name, column.name, error.message
                ));
                self.table.columns[at].skipped_default = Some(text);
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// Makes the column count with a sequence of its own.
    pub fn own_sequence(&mut self, at: usize, kind: SequenceUse, options: &SequenceOptions) -> Result<()> {
        let (database, column) = (&mut self.execution.database, &mut self.table.columns[at]);
        if !column.ty.is_number() {
            return Err(Error::invalid_parameter_value(format!(
                "column \"{}\" cannot count: it is of type {}",
                column.name, column.ty
            )));
        }
        let own = |name: &String| {
            database.catalog.sequence(name).is_some_and(|sequence| sequence.owner == Some(self.table.id))
        };
        if matches!(&column.default, Some(ColumnDefault::Sequence { name, kind: had }) if *had == kind && own(name))
        {
            return Ok(());
        }
        let wanted = options
            .name
            .as_ref()
            .map_or(format!("{}_{}_seq", self.table.name, column.name), |name| database.new_name(name));
        let name = vacant(&wanted, |name| database.catalog.contains(name));
        let mut sequence = new_sequence(options)?;
        sequence.owner = Some(self.table.id);
        if let Some((_, max)) = column.ty.integer_range() {
            sequence.max = max.min(sequence.max.into()) as i64;
        }
        if kind == SequenceUse::AutoIncrement && options.start.is_none() {
            sequence.min = 0;
        }
        database.catalog.put_sequence(name.clone(), sequence);
        (column.default, column.not_null) = (Some(ColumnDefault::Sequence { name, kind }), true);
        Ok(())
    }

    /// Binds an expression over the table's columns.
    pub fn bind(&self, expr: &ast::Expr) -> Result<Expr> {
        let fields = FieldFactory::default();
        let named = |column: &TableColumn| (fields.create(&*column.name, column.ty), column.name.clone());
        binder(self.execution, &fields)
            .scalar(expr, &self.table.columns.iter().map(named).collect::<Vec<_>>())
    }

    /// Generated columns may read columns that come after them, so they are checked last.
    pub fn check_expressions(&mut self) -> Result<()> {
        for at in 0..self.table.columns.len() {
            let column = &self.table.columns[at];
            let Some(ColumnDefault::Generated(expr)) = &column.default else { continue };
            let bound = self.execution.database.settings.dialect().assign(self.bind(expr)?, column.ty)?;
            // They are computed in their order, so a later one has no value yet.
            let mut read =
                bound.columns().into_iter().filter_map(|field| self.table.find_column(&field.label));
            if let Some(later) = read.find(|&other| other >= at && self.table.columns[other].is_generated()) {
                self.refuse_since_first_release(Error::invalid_object_definition(format!(
                    "cannot use generated column \"{}\" in column generation expression",
                    self.table.columns[later].name
                )))?;
            }
        }
        Ok(())
    }

    pub fn rename_column(&mut self, at: usize, new_name: &str) -> Result<()> {
        let old_name = self.table.columns[at].name.clone();
        if self.table.find_column(new_name).is_some_and(|other| other != at) {
            return Err(Error::duplicate_column(format!(
                "column \"{new_name}\" of relation \"{}\" already exists",
                self.table.name
            )));
        }
        if let Some(tree) = &mut self.table.local_partitions {
            *tree = Arc::new(tree.with_column_renamed(&old_name, new_name)?);
        }
        new_name.clone_into(&mut self.table.columns[at].name);
        let generated = self.table.columns.iter_mut().filter_map(|column| match &mut column.default {
            Some(ColumnDefault::Generated(expr)) => Some(expr),
            _ => None,
        });
        for expr in generated.chain(self.table.checks.iter_mut().map(|check| &mut check.expr)) {
            if let Some(renamed) = with_column_renamed(expr, &old_name, new_name)? {
                *expr = Arc::new(renamed);
            }
        }
        self.rename_in_computed_keys(&old_name, new_name)?;
        self.table.rename_in_written_parts(&old_name, new_name)?;
        let name = self.table.name.clone();
        self.edit_references(&name, &|key| {
            key.parent_columns
                .iter_mut()
                .filter(|column| **column == old_name)
                .for_each(|column| new_name.clone_into(column));
        });
        Ok(())
    }

    /// Puts the column at `from` right after the one at `after`, or else first.
    pub fn move_column(&mut self, from: usize, after: Option<usize>) {
        let to = after.map_or(0, |after| after + usize::from(after < from));
        let (column, origin) = (self.table.columns.remove(from), self.origins.remove(from));
        self.table.columns.insert(to, column);
        self.origins.insert(to, origin);
        for position in self.table.column_positions_mut() {
            let without_it = *position - usize::from(*position > from);
            *position = if *position == from { to } else { without_it + usize::from(without_it >= to) };
        }
    }
}

/// `wanted`, with the first number after it that makes it free.
pub(super) fn vacant(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (1_u32..).map(|number| format!("{wanted}{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// Whether an expression may well be right, and only uses something that the engine lacks.
pub(super) fn is_beyond_the_engine(error: &Error) -> bool {
    matches!(error.kind, ErrorKind::Unimplemented | ErrorKind::UndefinedFunction | ErrorKind::UndefinedObject)
}
