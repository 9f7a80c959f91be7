//! GROUP BY, with ROLLUP, CUBE and GROUPING SETS as a union of plain groupings.
//!
//! `GROUP BY ROLLUP (a, b)` has the *keys* `a` and `b`, and the *grouping sets* `(a, b)`, `(a)` and `()`. Each set is
//! an aggregate over its own copy of the input, with NULL for the keys that it leaves out.

use super::Binder;
use super::names::{position, without_parentheses};
use super::scope::Clause;
use super::select::SelectOutput;
use crate::base::error::{Error, Result};
use crate::base::expr::{AggregateCall, Expr, ExprKind, Field};
use crate::base::limits::MAX_GROUPING_SETS;
use crate::base::types::{DataType, Value};
use crate::planner::logical::{Plan, Role, fields_of, null};
use crate::sql::name_of;
use sqlparser::ast::{self, Expr as Sql};
use sqlparser::tokenizer::Span;

/// Each set lists positions among a grouping's keys.
type Sets = Vec<Vec<usize>>;

pub struct Grouping {
    /// The columns before grouping, which later clauses may read only as keys.
    input: Vec<Field>,
    /// Each key, with the column that holds it after grouping.
    keys: Vec<(Field, Expr)>,
    sets: Sets,
}

fn within_limit(sets: usize) -> Result<()> {
    if sets > MAX_GROUPING_SETS {
        return Err(Error::statement_too_complex(format!(
            "too many grouping sets present (maximum {MAX_GROUPING_SETS})"
        )));
    }
    Ok(())
}

/// Every union of a set from `left` with one from `right`. The items of a GROUP BY combine in this way.
fn product(left: &Sets, right: &Sets) -> Result<Sets> {
    within_limit(left.len().saturating_mul(right.len()))?;
    Ok(left.iter().flat_map(|first| right.iter().map(move |second| [&first[..], second].concat())).collect())
}

/// Every prefix of `units`, the longest first. A unit is a key, or several in parentheses.
fn rollup(units: &Sets) -> Sets {
    (0..=units.len()).rev().map(|length| units[..length].concat()).collect()
}

/// Every subset of `units`.
fn cube(units: Sets) -> Result<Sets> {
    units.into_iter().try_fold(vec![Vec::new()], |sets, unit| product(&sets, &vec![unit, Vec::new()]))
}

/// The single keys within an item of GROUP BY.
fn written_keys(item: &Sql) -> Vec<&Sql> {
    match without_parentheses(item) {
        Sql::Rollup(lists) | Sql::Cube(lists) | Sql::GroupingSets(lists) => {
            lists.iter().flatten().flat_map(written_keys).collect()
        }
        Sql::Tuple(items) => items.iter().flat_map(written_keys).collect(),
        key => vec![key],
    }
}

/// PostgreSQL takes two outputs with one expression for two keys, if grouping sets name both. Here they would be one.
fn refuse_twin_keys(items: &[Sql], outputs: &[SelectOutput]) -> Result<()> {
    let output_named = |key: &Sql| match key {
        Sql::Identifier(name) => outputs.iter().position(|(_, own)| *own == name_of(name)),
        Sql::Value(number) => number.to_string().parse::<usize>().ok()?.checked_sub(1),
        _ => None,
    };
    let mut named: Vec<_> = items.iter().flat_map(written_keys).filter_map(output_named).collect();
    named.sort_unstable();
    named.dedup();
    let named: Vec<_> = named.into_iter().filter_map(|at| outputs.get(at)).collect();
    for (at, (expr, name)) in named.iter().enumerate() {
        if let Some((_, twin)) = named[..at].iter().find(|(other, _)| other == expr) {
            return Err(Error::unsupported(format!(
                "one expression as both {twin} and {name} in grouping sets"
            ))
            .with_hint("Give it its two names in a subquery, and group by that subquery's columns."));
        }
    }
    Ok(())
}

impl Binder<'_> {
    /// `None` if there is no GROUP BY.
    pub(super) fn group_by(
        &mut self,
        clause: &ast::GroupByExpr,
        outputs: &[SelectOutput],
    ) -> Result<Option<(Vec<Expr>, Sets)>> {
        let (items, modifiers) = match clause {
            ast::GroupByExpr::Expressions(items, _) if items.is_empty() => return Ok(None),
            ast::GroupByExpr::Expressions(items, modifiers) => (items, modifiers),
            ast::GroupByExpr::All(_) => return Err(Error::unsupported("GROUP BY ALL")),
        };
        self.block.clause = Clause::GroupBy;
        let mut keys = Vec::new();
        let mut sets = vec![Vec::new()];
        for item in items {
            sets = product(&sets, &self.grouping_item(item, outputs, &mut keys)?)?;
        }
        let units = |set: &[usize]| set.iter().map(|key| vec![*key]).collect();
        match (modifiers.as_slice(), sets.as_slice()) {
            ([], _) => {}
            ([ast::GroupByWithModifier::Rollup], [set]) => sets = rollup(&units(set)),
            ([ast::GroupByWithModifier::Cube], [set]) => sets = cube(units(set))?,
            ([.., other], _) => return Err(Error::unsupported(format!("{other} after this GROUP BY"))),
        }
        if sets.len() > 1 && !self.context.keeps_first_release && !self.dialect.clauses().loose_grouping {
            refuse_twin_keys(items, outputs)?;
        }
        Ok(Some((keys, sets)))
    }

    /// The grouping sets of each of `lists`, one list after another.
    fn grouping_lists(
        &mut self,
        lists: &[Vec<Sql>],
        outputs: &[SelectOutput],
        keys: &mut Vec<Expr>,
    ) -> Result<Sets> {
        let mut all = Vec::new();
        for list in lists {
            let mut sets = vec![Vec::new()];
            for item in list {
                sets = product(&sets, &self.grouping_item(item, outputs, keys)?)?;
            }
            all.extend(sets);
            within_limit(all.len())?;
        }
        Ok(all)
    }

    /// The grouping sets that one item of GROUP BY stands for. It adds its keys to `keys`.
    fn grouping_item(&mut self, item: &Sql, outputs: &[SelectOutput], keys: &mut Vec<Expr>) -> Result<Sets> {
        match without_parentheses(item) {
            Sql::Rollup(units) => Ok(rollup(&self.grouping_lists(units, outputs, keys)?)),
            Sql::Cube(units) => cube(self.grouping_lists(units, outputs, keys)?),
            Sql::GroupingSets(sets) => self.grouping_lists(sets, outputs, keys),
            Sql::Tuple(items) => self.grouping_lists(std::slice::from_ref(items), outputs, keys),
            _ => {
                let key = self.grouping_key(item, outputs).map_err(|error| error.at(position(item)))?;
                if !keys.contains(&key) {
                    keys.push(key.clone());
                }
                Ok(vec![keys.iter().position(|known| *known == key).into_iter().collect()])
            }
        }
    }

    /// Unlike in ORDER BY, a column of FROM goes before an alias of the same name.
    fn grouping_key(&mut self, item: &Sql, outputs: &[SelectOutput]) -> Result<Expr> {
        if let Sql::Identifier(name) = without_parentheses(item) {
            let name = name_of(name);
            if self.block.scope.unqualified().any(|column| self.same_name(&column.name, &name)) {
                return self.expr(item);
            }
        }
        let key = self.output_or_expr(item, outputs, "GROUP BY")?;
        self.block.admit(&key).map(|()| key)
    }

    pub(super) fn grouping(&self, input: &Plan, keys: Vec<Expr>, sets: Sets) -> Grouping {
        let mut grouping = Grouping { input: input.fields(), keys: Vec::new(), sets };
        keys.into_iter().for_each(|key| self.add_key(&mut grouping, key));
        grouping
    }

    fn add_key(&self, grouping: &mut Grouping, key: Expr) {
        let field = match key.as_column() {
            Some(column) if grouping.sets.len() == 1 && grouping.input.contains(column) => column.clone(),
            _ => self.field_for(&key),
        };
        grouping.keys.push((field, key));
    }

    /// Makes `expr` read the grouping's keys in place of the columns that it no longer has.
    pub(super) fn over_groups(&mut self, expr: &mut Expr, grouping: &mut Grouping) -> Result<()> {
        match grouping.keys.iter().find(|(_, key)| key == expr) {
            Some((field, _)) => *expr = field.into(),
            None => self.replace_keys(expr, grouping, false)?,
        }
        Ok(())
    }

    fn replace_keys(&mut self, expr: &mut Expr, grouping: &mut Grouping, in_subquery: bool) -> Result<()> {
        // A constant inside a larger expression is not the key that happens to equal it.
        if let Some((field, _)) =
            grouping.keys.iter().find(|(_, key)| key == expr && !key.columns().is_empty())
        {
            *expr = field.into();
            return Ok(());
        }
        match &mut expr.kind {
            ExprKind::Call(_, arguments) => arguments
                .iter_mut()
                .try_for_each(|argument| self.replace_keys(argument, grouping, in_subquery)),
            ExprKind::Column(column) if grouping.input.contains(column) => {
                let is_determined = self.is_determined(column, grouping);
                if !is_determined && !self.dialect.clauses().loose_grouping {
                    return Err(self.ungrouped(column, in_subquery));
                }
                if !is_determined || self.block.columns_with_heirs.contains(column) {
                    *expr = self.any_value_of(column);
                    return Ok(());
                }
                // It has one value in each group, so grouping by it too changes nothing.
                let position = grouping.keys.len();
                grouping.sets.iter_mut().for_each(|set| set.push(position));
                self.add_key(grouping, expr.clone());
                self.replace_keys(expr, grouping, in_subquery)
            }
            ExprKind::Column(column) => {
                let Some(mut pending) = self.pending.remove(&column.id) else { return Ok(()) };
                pending.edit(&mut |expr, inside| self.replace_keys(expr, grouping, inside))?;
                self.pending.insert(column.id, pending);
                Ok(())
            }
            ExprKind::Literal(_) | ExprKind::Parameter(_) => Ok(()),
        }
    }

    /// Whether every set groups by the primary key of the table that `column` belongs to.
    fn is_determined(&self, column: &Field, grouping: &Grouping) -> bool {
        let is_grouped = |part: &Field| {
            grouping
                .sets
                .iter()
                .all(|set| set.iter().any(|key| grouping.keys[*key].1.as_column() == Some(part)))
        };
        self.block
            .primary_keys
            .iter()
            .any(|(key, columns)| columns.contains(column) && key.iter().all(is_grouped))
    }

    fn ungrouped(&self, column: &Field, in_subquery: bool) -> Error {
        let named = self.block.scope.columns.iter().rfind(|named| named.expr.as_column() == Some(column));
        let name = named.map_or(column.label.to_string(), |named| match &named.table {
            Some(table) => format!("{table}.{}", named.name),
            None => named.name.clone(),
        });
        let mut uses = self.references[self.block.first_reference..].iter();
        let span = uses
            .find(|used| used.after_grouping && used.field == *column)
            .map_or(Span::empty(), |used| used.span);
        Error::grouping_error(match in_subquery {
            true => format!("subquery uses ungrouped column \"{name}\" from outer query"),
            false => format!(
                "column \"{name}\" must appear in the GROUP BY clause or be used in an aggregate function"
            ),
        })
        .at(span)
    }

    pub(super) fn aggregate(&mut self, plan: Plan, grouping: Grouping) -> Result<Plan> {
        let Grouping { mut keys, sets, .. } = grouping;
        let mut aggregates = std::mem::take(&mut self.block.aggregates);
        let flags = self.grouping_flags(&keys)?;
        let filtered = aggregates
            .iter()
            .flat_map(|(_, call)| call.arguments.iter().map(|value| (value, call.filter.as_ref())));
        self.guard_subqueries(filtered)?;
        let arguments = aggregates.iter_mut().flat_map(|(_, call)| call.exprs_mut());
        let plan = self.attach(plan, keys.iter_mut().map(|(_, key)| key).chain(arguments).collect())?;
        if let [set] = sets.as_slice() {
            let values = flags.iter().map(|(field, arguments)| (field.clone(), absent_keys(arguments, set)));
            let grouped = plan.aggregate(keys, aggregates).extend(values.collect());
            return Ok(if flags.is_empty() { grouped } else { self.marked(grouped, Role::GroupingSet) });
        }
        let fields = [fields_of(&keys), fields_of(&aggregates), fields_of(&flags)].concat();
        let inputs = sets.iter().map(|set| self.grouping_set(&plan, &keys, set, &aggregates, &flags));
        Ok(Plan::UnionAll { fields, inputs: inputs.collect::<Result<_>>()? })
    }

    /// Each call of `grouping()`, with the positions of its arguments among the keys.
    fn grouping_flags(&self, keys: &[(Field, Expr)]) -> Result<Vec<(Field, Vec<usize>)>> {
        let position = |argument: &Expr| {
            keys.iter().position(|(_, key)| key == argument).ok_or_else(|| {
                Error::grouping_error(
                    "arguments to GROUPING must be grouping expressions of the associated query level",
                )
            })
        };
        let calls = self.block.groupings.iter();
        calls
            .map(|(field, arguments)| {
                Ok((field.clone(), arguments.iter().map(position).collect::<Result<_>>()?))
            })
            .collect()
    }

    /// One input of the union, with NULL for the keys outside `set`.
    fn grouping_set(
        &mut self,
        plan: &Plan,
        keys: &[(Field, Expr)],
        set: &[usize],
        aggregates: &[(Field, AggregateCall)],
        flags: &[(Field, Vec<usize>)],
    ) -> Result<(Plan, Vec<Field>)> {
        let mut groups = Vec::new();
        let mut outputs = Vec::new();
        for (position, (field, key)) in keys.iter().enumerate() {
            let field = key.as_column().filter(|column| plan.fields().contains(column)).unwrap_or(field);
            if set.contains(&position) {
                groups.push((field.clone(), key.clone()));
                outputs.push(field.into());
            } else {
                outputs.push(null(field.ty));
            }
        }
        outputs.extend(aggregates.iter().map(|(field, _)| Expr::from(field)));
        outputs.extend(flags.iter().map(|(_, arguments)| absent_keys(arguments, set)));
        let grouped = plan.clone().aggregate(groups, aggregates.to_vec());
        let (grouped, feed) =
            self.project(grouped, outputs.into_iter().map(|output| (output, None)).collect());
        let (copy, renaming) = self.copy_plan(&grouped)?;
        Ok((self.marked(copy, Role::GroupingSet), renaming.of_all(&feed)))
    }
}

/// The value of `grouping()`: a bit for each argument, set if `set` does not group by it.
fn absent_keys(arguments: &[usize], set: &[usize]) -> Expr {
    let bits = arguments.iter().fold(0, |bits, key| bits << 1 | i64::from(!set.contains(key)));
    Expr::literal(Value::Int(bits), DataType::Int)
}
