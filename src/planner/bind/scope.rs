//! Which columns a name can mean at each place in a query.

use super::Binder;
use super::partitions::PartitionColumn;
use super::whole_row::NullableSide;
use crate::base::error::{Error, Result};
use crate::base::expr::{AggregateCall, Expr, Field};
use crate::planner::logical::Window;
use crate::sql::{Name, name_of};
use sqlparser::ast;
use sqlparser::tokenizer::Span;
use std::rc::Rc;

#[derive(Clone)]
pub struct ScopeColumn {
    /// The schema of a table that has no alias.
    pub schema: Option<Rc<str>>,
    pub table: Option<String>,
    pub name: String,
    /// A plain column, or the two that USING merged.
    pub expr: Expr,
    /// USING has put a merged column in its place.
    pub needs_qualifier: bool,
}

/// The columns of a FROM clause, or of a part of one.
#[derive(Clone, Default)]
pub struct Scope {
    pub columns: Vec<ScopeColumn>,
}

impl Scope {
    pub fn of(table: Option<&str>, columns: &[(Field, String)]) -> Self {
        let column = |(field, name): &(Field, String)| ScopeColumn {
            schema: None,
            table: table.map(str::to_owned),
            name: name.clone(),
            expr: field.into(),
            needs_qualifier: false,
        };
        Self { columns: columns.iter().map(column).collect() }
    }

    /// The columns that `*` stands for.
    pub fn unqualified(&self) -> impl Iterator<Item = &ScopeColumn> {
        self.columns.iter().filter(|column| !column.needs_qualifier)
    }

    pub fn tables(&self) -> Vec<&str> {
        let mut tables: Vec<_> = self.columns.iter().filter_map(|column| column.table.as_deref()).collect();
        tables.dedup();
        tables
    }

    /// The name of a table that both scopes have. Tables of different schemas may share one.
    pub fn table_shared_with(&self, other: &Self) -> Option<&str> {
        let others = other.schemas_and_tables();
        let clashes = |&(schema, table): &(Option<&str>, &str)| {
            let are_apart =
                |other_schema: Option<&str>| schema.zip(other_schema).is_some_and(|(a, b)| a != b);
            others.iter().any(|&(other_schema, other_table)| other_table == table && !are_apart(other_schema))
        };
        self.schemas_and_tables().into_iter().find(clashes).map(|(_, table)| table)
    }

    fn schemas_and_tables(&self) -> Vec<(Option<&str>, &str)> {
        let named = self
            .columns
            .iter()
            .filter_map(|column| Some((column.schema.as_deref(), column.table.as_deref()?)));
        let mut tables: Vec<_> = named.collect();
        tables.dedup();
        tables
    }
}

/// The part of a statement that an expression stands in.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Clause {
    #[default]
    Standalone,
    SelectList,
    From,
    JoinCondition,
    Where,
    GroupBy,
    Having,
    Qualify,
    OrderBy,
    Limit,
    Values,
    Set,
    MergeWhen,
    Returning,
}

impl Clause {
    pub fn name(self) -> &'static str {
        match self {
            Self::Standalone => "this expression",
            Self::SelectList => "the select list",
            Self::From => "functions in FROM",
            Self::JoinCondition => "JOIN conditions",
            Self::Where => "WHERE",
            Self::GroupBy => "GROUP BY",
            Self::Having => "HAVING",
            Self::Qualify => "QUALIFY",
            Self::OrderBy => "ORDER BY",
            Self::Limit => "LIMIT",
            Self::Values => "VALUES",
            Self::Set => "the values of a write",
            Self::MergeWhen => "MERGE WHEN conditions",
            Self::Returning => "RETURNING",
        }
    }

    pub fn allows_windows(self) -> bool {
        matches!(self, Self::SelectList | Self::Qualify | Self::OrderBy)
    }

    pub fn allows_aggregates(self) -> bool {
        self == Self::Having || self.allows_windows()
    }

    pub fn forbids_aggregates(self) -> Error {
        Error::grouping_error(format!("aggregate functions are not allowed in {}", self.name()))
    }

    pub fn forbids_grouping(self) -> Error {
        Error::grouping_error(format!("grouping operations are not allowed in {}", self.name()))
    }

    pub fn forbids_windows(self) -> Error {
        Error::windowing_error(format!("window functions are not allowed in {}", self.name()))
    }

    pub fn forbids_series(self) -> Error {
        Error::feature_not_supported(format!("set-returning functions are not allowed in {}", self.name()))
    }
}

/// One SELECT, while it is being bound.
#[derive(Default)]
pub struct Block {
    pub scope: Scope,
    pub clause: Clause,
    /// What a LATERAL item may read at this point of FROM.
    pub lateral: Scope,
    /// The tables that an alias hides, each with its alias.
    pub aliased_tables: Vec<(String, String)>,
    /// Each table's primary key, with all its columns.
    pub primary_keys: Vec<(Vec<Field>, Vec<Field>)>,
    /// The columns of tables that are read with their heirs, whose rows may repeat a primary key.
    pub columns_with_heirs: Vec<Field>,
    pub nullable_sides: Vec<NullableSide>,
    /// Columns known to hold no NULL, while WHERE is bound.
    pub not_null: Vec<Field>,
    pub partition_columns: Vec<PartitionColumn>,
    /// The select list's aliases so far.
    pub aliases: Vec<(String, Expr)>,
    pub aggregates: Vec<(Field, AggregateCall)>,
    /// Whether an aggregate's arguments are being bound.
    pub in_aggregate: bool,
    pub group_keys: Vec<Expr>,
    /// The calls of `grouping()`, with their arguments.
    pub groupings: Vec<(Field, Vec<Expr>)>,
    /// Each table's hidden `gp_segment_id`, by the table's alias.
    pub segment_ids: Vec<(String, Field)>,
    /// The select list's items that have an alias, where an earlier item may use it.
    pub later_items: Vec<(String, ast::Expr)>,
    pub named_windows: Vec<ast::NamedWindowDefinition>,
    pub windows: Vec<Window>,
    /// Where its part of the binder's references begins.
    pub first_reference: usize,
}

impl Block {
    pub fn has_aggregate(&self, expr: &Expr) -> bool {
        let is_result = |column: &Field| {
            self.aggregates.iter().any(|(field, _)| field == column)
                || self.groupings.iter().any(|(field, _)| field == column)
        };
        expr.columns().into_iter().any(is_result)
    }

    pub fn has_window(&self, expr: &Expr) -> bool {
        let columns = expr.columns();
        self.windows.iter().flat_map(|window| &window.calls).any(|(field, _)| columns.contains(&field))
    }

    /// Checks an expression of the select list that the current clause names by alias or position.
    pub fn admit(&self, expr: &Expr) -> Result<()> {
        if !self.clause.allows_aggregates() && self.has_aggregate(expr) {
            return Err(self.clause.forbids_aggregates());
        }
        if !self.clause.allows_windows() && self.has_window(expr) {
            return Err(self.clause.forbids_windows());
        }
        Ok(())
    }
}

/// A use of a column.
pub struct ColumnUse {
    pub field: Field,
    /// The depth of the block whose FROM has the column.
    pub level: usize,
    pub span: Span,
    /// Whether it is read after that block has grouped its rows, if it does.
    pub after_grouping: bool,
}

impl Binder<'_> {
    pub(super) fn in_block<T>(
        &mut self,
        scope: Scope,
        clause: Clause,
        bind: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let block = Block { scope, clause, first_reference: self.references.len(), ..Block::default() };
        self.outer.push(std::mem::replace(&mut self.block, block));
        let result = bind(self);
        self.block = self.outer.pop().unwrap_or_default();
        result
    }

    /// The current block and those around it, innermost first, each with its depth.
    pub(super) fn blocks(&self) -> impl Iterator<Item = (usize, &Block)> {
        std::iter::once((self.outer.len(), &self.block)).chain(self.outer.iter().enumerate().rev())
    }

    pub(super) fn same_name(&self, left: &str, right: &str) -> bool {
        left == right
            || self.database.settings.profile.naming.ignores_case && left.eq_ignore_ascii_case(right)
    }

    /// The columns of `table` in `scope`; with no table, those that need none.
    pub(super) fn columns_of<'s>(&self, scope: &'s Scope, table: Option<&str>) -> Vec<&'s ScopeColumn> {
        let belongs = |column: &&ScopeColumn| match table {
            Some(table) => column.table.as_ref().is_some_and(|own| self.same_name(own, table)),
            None => !column.needs_qualifier,
        };
        scope.columns.iter().filter(belongs).collect()
    }

    /// The columns in `scope` of the table that `qualifier` names; with no qualifier, those that need none.
    fn qualified_columns<'s>(&self, scope: &'s Scope, qualifier: Option<&Name>) -> Vec<&'s ScopeColumn> {
        let mut columns = self.columns_of(scope, qualifier.map(|table| table.name.as_str()));
        let Some(Name { schema: Some(schema), name, .. }) = qualifier else { return columns };
        // A schema only picks among tables of one name. Otherwise it may as well be MySQL's database.
        let is_in_schema = |column: &ScopeColumn| column.schema.as_deref() == Some(schema);
        let mut namesakes = self.blocks().flat_map(|(_, block)| self.columns_of(&block.scope, Some(name)));
        if namesakes.any(is_in_schema) {
            columns.retain(|column| is_in_schema(column));
        }
        columns
    }

    /// What `table.*` stands for, or `*`.
    pub(super) fn wildcard(&mut self, qualifier: Option<&Name>, span: Span) -> Result<Vec<(Expr, String)>> {
        let table = qualifier.map(|table| table.name.as_str());
        let found = self.blocks().find_map(|(level, block)| {
            let columns = self.qualified_columns(&block.scope, qualifier);
            let named = columns.iter().map(|column| (column.expr.clone(), column.name.clone()));
            (table.is_none() || !columns.is_empty()).then(|| (level, named.collect::<Vec<_>>()))
        });
        let (level, columns) = found.ok_or_else(|| self.missing_table(table.unwrap_or_default()).at(span))?;
        columns.iter().for_each(|(expr, _)| self.record(expr, level, span));
        Ok(columns)
    }

    /// A column by its name, which may have a table, a schema and a database before it.
    pub(super) fn column(&mut self, parts: &[ast::Ident]) -> Result<Expr> {
        let [qualifiers @ .., last] = parts else { return Err(Error::internal("a name with no parts")) };
        let name = name_of(last);
        let span = parts[0].span;
        let qualifier =
            (!qualifiers.is_empty()).then(|| Name::from(&ast::ObjectName::from(qualifiers.to_vec())));
        let table = qualifier.as_ref().map(|table| table.name.as_str());
        for (level, block) in self.blocks().collect::<Vec<_>>() {
            let mut columns = self.qualified_columns(&block.scope, qualifier.as_ref());
            let has_table = table.is_some() && !columns.is_empty();
            columns.retain(|column| self.same_name(&column.name, &name));
            if columns.is_empty() && table.is_none() {
                columns.extend(self.function_value(&block.scope, &name));
            }
            match columns.as_slice() {
                [] if level == self.outer.len() && self.has_partition_column(table, &name) => {
                    return self.partition_column(table, &name, span);
                }
                [] if has_table => {
                    return self
                        .segment_id(table, &name, span)
                        .ok_or_else(|| self.missing_column(table, &name).at(span));
                }
                [] if table.is_none() && level == self.outer.len() => {
                    if let Some(expr) = self.alias(&name).cloned() {
                        self.block.admit(&expr)?;
                        // Its subqueries now serve two clauses, so neither may narrow the rows that they run for.
                        self.guarded.extend(expr.columns().into_iter().map(|column| column.id));
                        return self.repeat(&expr);
                    }
                }
                [] if table.is_none()
                    && let Some(expr) = self.outer_alias(block, &name) =>
                {
                    self.record(&expr, level, span);
                    return Ok(expr);
                }
                [] => {}
                [column, ..]
                    if table.is_none()
                        && level == self.outer.len()
                        && self.alias_hides(&column.expr)
                        && let Some(expr) = self.alias(&name).cloned() =>
                {
                    return self.repeat(&expr);
                }
                [column] => {
                    let expr = column.expr.clone();
                    self.record(&expr, level, span);
                    return Ok(expr);
                }
                several => return Err(ambiguous(&name, several).at(span)),
            }
        }
        if let Some(hidden) = self.segment_id(table, &name, span) {
            return Ok(hidden);
        }
        Err(table
            .map_or_else(|| self.missing_column(None, &name), |table| self.missing_table(table))
            .at(span))
    }

    /// What `item` means in `FROM jsonb_array_elements(list) item`, whose column is called `value`.
    pub(super) fn function_value<'s>(&self, scope: &'s Scope, alias: &str) -> Option<&'s ScopeColumn> {
        let is_value = |field: &Field| self.function_values.contains(&field.id);
        self.columns_of(scope, Some(alias))
            .into_iter()
            .find(|column| column.expr.as_column().is_some_and(is_value))
    }

    /// An alias from the select list, where the profile lets the current clause use one.
    fn alias(&self, name: &str) -> Option<&Expr> {
        let allowed = match self.block.clause {
            Clause::Qualify => true,
            Clause::Having | Clause::OrderBy | Clause::GroupBy => {
                self.database.settings.profile.naming.aliases_in_having
            }
            _ => self.database.settings.profile.naming.aliases_everywhere,
        };
        let found = self.block.aliases.iter().find(|(alias, _)| allowed && self.same_name(alias, name));
        found.map(|(_, expr)| expr)
    }

    pub(super) fn record(&mut self, expr: &Expr, level: usize, span: Span) {
        let after_grouping = self.outer.get(level).unwrap_or(&self.block).clause.allows_aggregates();
        let reference = |field: &Field| ColumnUse { field: field.clone(), level, span, after_grouping };
        self.references.extend(expr.columns().into_iter().map(reference));
    }

    fn missing_column(&self, table: Option<&str>, name: &str) -> Error {
        let error = Error::undefined_column(match table {
            Some(table) => format!("column {table}.{name} does not exist"),
            None => format!("column \"{name}\" does not exist"),
        });
        if table.is_none() && self.block.aliases.iter().any(|(alias, _)| alias == name) {
            let clause = self.block.clause.name();
            return error.with_hint(format!(
                "\"{name}\" is an alias from the select list, which an expression in {clause} cannot use. \
                 Repeat its definition, or wrap the query in a subquery."
            ));
        }
        let visible = self.blocks().flat_map(|(_, block)| self.columns_of(&block.scope, table));
        error.suggesting(name, visible.map(|column| &column.name))
    }

    fn missing_table(&self, table: &str) -> Error {
        let invalid =
            Error::undefined_table(format!("invalid reference to FROM-clause entry for table \"{table}\""));
        for (_, block) in self.blocks() {
            if let Some((_, alias)) = block.aliased_tables.iter().find(|(name, _)| name == table) {
                return invalid
                    .with_hint(format!("Perhaps you meant to reference the table alias \"{alias}\"."));
            }
            if block.lateral.tables().contains(&table) {
                return invalid.with_hint(match block.clause {
                    Clause::JoinCondition => "JOIN binds more tightly than a comma: use CROSS JOIN instead.",
                    _ => "To reference that table, you must mark this subquery with LATERAL.",
                });
            }
        }
        Error::undefined_table(format!("missing FROM-clause entry for table \"{table}\""))
            .suggesting(table, self.blocks().flat_map(|(_, block)| block.scope.tables()))
    }
}

fn ambiguous(name: &str, candidates: &[&ScopeColumn]) -> Error {
    let error = Error::ambiguous_column(format!("column reference \"{name}\" is ambiguous"));
    match (&candidates[0].table, &candidates[1].table) {
        (Some(first), Some(second)) if first != second => {
            error.with_hint(format!("Write {first}.{name} or {second}.{name}."))
        }
        _ => error,
    }
}
