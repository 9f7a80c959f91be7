//! MERGE. It becomes one join of source and target, which picks a WHEN clause for each row and computes its values.

use super::assignments::{Assigned, Assignments, keeps_value};
use super::insert::{check_writable, named_columns};
use super::modify::{TargetName, clause};
use super::syntax::{exact, query_of, select_of};
use super::{WritePlanner, WrittenTable, destination, is_default, refuse_clauses};
use crate::base::error::{Error, Result};
use crate::base::expr::{Expr, Field, Function, typing};
use crate::planner::bind::{MergeMatch, MergeRows, WriteTarget, by_clause};
use crate::planner::distribution::Destination;
use crate::planner::logical::{is_null, null};
use crate::planner::written::WrittenWrite;
use crate::run::write::plan::{Merge, MergeClause, MergeVerb, WriteAction, WritePlan};
use crate::sql::{span_of, split_name};
use crate::store::catalog::Table;
use sqlparser::ast::{self, MergeAction, MergeClauseKind};
use std::sync::Arc;

/// A clause that acts, with the value that it computes for each of its columns.
struct Acting {
    clause: MergeClause,
    values: Vec<Expr>,
}

impl Acting {
    fn value_for(&self, column: usize) -> Option<&Expr> {
        self.values.get(self.clause.computed.iter().position(|&computed| computed == column)?)
    }
}

fn rows_of(clause: &ast::MergeClause) -> MergeMatch {
    match clause.clause_kind {
        MergeClauseKind::Matched => MergeMatch::Both,
        MergeClauseKind::NotMatched | MergeClauseKind::NotMatchedByTarget => MergeMatch::SourceOnly,
        MergeClauseKind::NotMatchedBySource => MergeMatch::TargetOnly,
    }
}

fn check_clauses(merge: &ast::Merge) -> Result<()> {
    if merge.clauses.is_empty() {
        return Err(Error::syntax_error("MERGE needs at least one WHEN clause"));
    }
    for (at, clause) in merge.clauses.iter().enumerate() {
        let takes_all =
            |earlier: &ast::MergeClause| earlier.predicate.is_none() && rows_of(earlier) == rows_of(clause);
        if merge.clauses[..at].iter().any(takes_all) {
            let message = "unreachable WHEN clause specified after unconditional WHEN clause";
            return Err(Error::syntax_error(message).at(clause.when_token.0.span));
        }
    }
    Ok(())
}

/// `NOT EXISTS (SELECT FROM target WHERE …)` with the condition of ON. The target reads as it does in any query,
/// with its heirs.
fn matches_no_row(merge: &ast::Merge, table: &Table, named: &TargetName) -> ast::Expr {
    let mut relation = merge.table.clone();
    if let ast::TableFactor::Table { name, alias, .. } = &mut relation {
        // With its schema, it cannot mean a common table expression.
        let (schema, short) = split_name(&table.name);
        *name = vec![exact(schema), exact(short)].into();
        let name = exact(&WrittenTable::alias_for(table, named.alias));
        *alias = Some(ast::TableAlias { explicit: true, name, columns: Vec::new(), at: None });
    }
    let from = vec![ast::TableWithJoins { relation, joins: Vec::new() }];
    let one = ast::Expr::value(ast::Value::Boolean(true));
    ast::Expr::Exists {
        subquery: Box::new(query_of(None, select_of(vec![one], from, Some(&merge.on)))),
        negated: true,
    }
}

fn both(left: ast::Expr, right: ast::Expr) -> ast::Expr {
    let right = Box::new(ast::Expr::Nested(Box::new(right)));
    ast::Expr::BinaryOp { left: Box::new(left), op: ast::BinaryOperator::And, right }
}

impl WritePlanner<'_> {
    pub fn merge(&mut self, merge: &ast::Merge, with: Option<&ast::With>) -> Result<WritePlan> {
        let named = TargetName::of(&merge.table)?;
        self.merge_into(merge, &named, with).map_err(|error| error.at(span_of(named.name)))
    }

    fn merge_into(
        &mut self,
        merge: &ast::Merge,
        named: &TargetName,
        with: Option<&ast::With>,
    ) -> Result<WritePlan> {
        check_clauses(merge)?;
        let database = &self.execution.database;
        let table = database.table(named.name)?;
        let heirs = if named.only { Vec::new() } else { database.catalog.heirs_of(&table.name) };
        if heirs.is_empty() {
            return self.merge_table(merge, (&table, &table), named, with);
        }
        // Each table of the family changes its own rows. New rows go to the parent, if no table has their match.
        let (mut own, mut of_heirs) = (merge.clone(), merge.clone());
        for clause in own.clauses.iter_mut().filter(|clause| rows_of(clause) == MergeMatch::SourceOnly) {
            let unmatched = matches_no_row(merge, &table, named);
            clause.predicate = Some(match clause.predicate.take() {
                Some(written) => both(unmatched, written),
                None => unmatched,
            });
        }
        of_heirs.clauses.retain(|clause| rows_of(clause) != MergeMatch::SourceOnly);
        let mut plan = self.merge_table(&own, (&table, &table), named, with)?;
        for heir in heirs.iter().filter(|_| !of_heirs.clauses.is_empty()) {
            plan.further.push(self.merge_table(&of_heirs, (heir, &table), named, with)?);
        }
        Ok(plan)
    }

    /// The statement's part for `table`, which is the `parent` that it names or inherits from that.
    fn merge_table(
        &mut self,
        merge: &ast::Merge,
        (table, parent): (&Arc<Table>, &Table),
        named: &TargetName,
        with: Option<&ast::With>,
    ) -> Result<WritePlan> {
        let items = match &merge.output {
            Some(ast::OutputClause::Returning { select_items, .. }) => Some(select_items.as_slice()),
            Some(_) => return Err(Error::unsupported("OUTPUT")),
            None => None,
        };
        let target =
            WrittenTable { alias: WrittenTable::alias_for(parent, named.alias), ..self.target(table, None)? };
        let written = WriteTarget { table, alias: &target.alias, named: parent };
        let matches: Vec<_> = merge.clauses.iter().map(rows_of).collect();
        let mut joined = self.binder.enter_merge(with, &written, merge, &matches)?;
        let (number, acting) = self.when_clauses(merge, &target, &mut joined)?;

        let mut computed: Vec<_> = acting.iter().flat_map(|acting| acting.clause.computed.clone()).collect();
        computed.sort_unstable();
        computed.dedup();
        let mut outputs = vec![Expr::from(&joined.rows.locator), Expr::from(&number)];
        for &column in &computed {
            let values = acting.iter().map(|acting| acting.value_for(column).cloned());
            outputs.push(by_clause(&number, values, table.columns[column].ty));
        }
        let verbs: Vec<_> = acting.iter().map(|acting| acting.clause.verb.keyword()).collect();
        self.binder.see_merged(&mut joined, &number, &verbs);
        let returning = self.returning(items, &joined.rows.columns)?;
        outputs.extend(returning.iter().flat_map(|returning| returning.carried(table)).map(Expr::from));

        let key = shard_key(&target, &joined, &acting, |column| {
            let place = computed.iter().position(|&computed| computed == column)?;
            outputs.get(2 + place).cloned()
        })?;
        let to = match &key {
            Some(key) => destination(table, (outputs.len()..outputs.len() + key.len()).collect()),
            None => Destination::Coordinator,
        };
        let placed = key.is_some();
        outputs.extend(key.into_iter().flatten());
        let query = self.binder.leave_write(joined.rows, outputs)?;
        self.show(&query, table, (2, &computed));
        let text = format!(
            "{} USING {} ON {}{}",
            clause("AS ", named.alias, ""),
            merge.source,
            merge.on,
            clause("", &merge.clauses, " ")
        );
        let inserts = acting.iter().filter(|acting| acting.clause.verb == MergeVerb::Insert);
        let inserted_keys: Vec<_> =
            inserts.map(|insert| insert.value_for(*table.placement.key().first()?).cloned()).collect();
        let action = WriteAction::Merge(Merge {
            query: self.plan(
                query,
                &to,
                Some(WrittenWrite::Merge { on: &joined.terms, inserted_keys: &inserted_keys }),
            )?,
            computed,
            clauses: acting.into_iter().map(|acting| acting.clause).collect(),
            placed,
            text: text.into(),
        });
        Ok(self.finish(target, action, returning))
    }

    /// The clauses that act, and a column with the number of the one that takes each row. Other rows are dropped.
    fn when_clauses(
        &mut self,
        merge: &ast::Merge,
        target: &WrittenTable,
        joined: &mut MergeRows,
    ) -> Result<(Field, Vec<Acting>)> {
        let (mut tests, mut acting) = (Vec::new(), Vec::new());
        for clause in &merge.clauses {
            let test = self.binder.when(joined, rows_of(clause), clause.predicate.as_ref())?;
            let bound =
                self.action(merge, clause, target).map_err(|error| error.at(clause.when_token.0.span))?;
            tests.push((test, bound.as_ref().map(|_| acting.len())));
            acting.extend(bound);
        }
        Ok((self.binder.pick_clause(joined, tests)?, acting))
    }

    /// `None` for DO NOTHING.
    fn action(
        &mut self,
        merge: &ast::Merge,
        clause: &ast::MergeClause,
        target: &WrittenTable,
    ) -> Result<Option<Acting>> {
        let (verb, set) = match &clause.action {
            MergeAction::DoNothing { .. } => return Ok(None),
            MergeAction::Delete { .. } => (MergeVerb::Delete, Assignments::default()),
            MergeAction::Update(update) => {
                let has_where = update.update_predicate.is_some() || update.delete_predicate.is_some();
                refuse_clauses(&[(has_where, "WHERE after the action of a WHEN clause")])?;
                let ast::MergeUpdateKind::Set(assignments) = &update.kind else {
                    return Err(Error::unsupported("UPDATE SET *"));
                };
                (MergeVerb::Update, self.bind_assignments(target, assignments)?)
            }
            MergeAction::Insert(insert) => (MergeVerb::Insert, self.inserted_values(insert, target)?),
        };
        let (table, on) = (target.table(), Some(&*merge.on).filter(|_| rows_of(clause) == MergeMatch::Both));
        let is_kept = |column, value: &_| keeps_value(target, column, value, on, false);
        let relocates = verb == MergeVerb::Update && set.may_change(table, table.placement.key(), &is_kept);
        let (computed, values) = set.computed.into_iter().unzip();
        Ok(Some(Acting { clause: MergeClause { verb, computed, drawn: set.drawn, relocates }, values }))
    }

    fn inserted_values<'e>(
        &mut self,
        insert: &'e ast::MergeInsertExpr,
        target: &WrittenTable,
    ) -> Result<Assignments<'e>> {
        refuse_clauses(&[(insert.insert_predicate.is_some(), "WHERE after the action of a WHEN clause")])?;
        let ast::MergeInsertKind::Values(ast::Values { rows, .. }) = &insert.kind else {
            return Err(Error::unsupported(format!("INSERT {}", insert.kind)));
        };
        let [row] = rows.as_slice() else {
            return Err(Error::syntax_error("the INSERT of a MERGE takes one row of VALUES"));
        };
        let columns = named_columns(target, &insert.columns, row.len())?;
        // A column that is left out gets its default anyway.
        let given: Vec<_> =
            columns.into_iter().zip(row.iter()).filter(|(_, value)| !is_default(value)).collect();
        given.iter().try_for_each(|&(column, _)| check_writable(target, column, false))?;
        self.bind_values(
            target,
            given.into_iter().map(|(column, value)| (column, Assigned::Value(value))).collect(),
        )
    }
}

/// The shard key that takes each row to its shard: the stored row's, or the one that it is inserted with.
/// `None` if new rows need the coordinator, to number them or to supply their key.
fn shard_key(
    target: &WrittenTable,
    joined: &MergeRows,
    acting: &[Acting],
    computed: impl Fn(usize) -> Option<Expr>,
) -> Result<Option<Vec<Expr>>> {
    let table = target.table();
    let inserts: Vec<_> = acting.iter().filter(|acting| acting.clause.verb == MergeVerb::Insert).collect();
    let needs_coordinator = |insert: &&Acting| {
        let is_needed = |column| target.rules.is_drawn(column) || table.placement.key().contains(&column);
        !insert.clause.drawn.is_empty()
            || (0..table.columns.len()).any(|column| is_needed(column) && insert.value_for(column).is_none())
    };
    if inserts.iter().any(needs_coordinator) {
        return Ok(None);
    }
    let part = |&column: &usize| {
        let stored = Expr::from(&joined.rows.columns[column]);
        let Some(first) = inserts.first().and_then(|insert| insert.value_for(column)) else {
            return Ok(stored);
        };
        // Where ON equates the key with what is inserted, the planner can tell that the rows are in place.
        let is_joined_on = inserts.iter().all(|insert| insert.value_for(column) == Some(first))
            && joined.equates(&joined.rows.columns[column], first);
        match is_joined_on {
            true if !joined.keeps_unmatched_targets => Ok(first.clone()),
            true => Ok(Expr::call(Function::Coalesce, vec![stored.clone(), first.clone()], stored.ty)),
            false => {
                let inserted = computed(column).unwrap_or_else(|| null(stored.ty));
                typing::case(vec![(is_null(Expr::from(&joined.rows.locator)), inserted)], Some(stored))
            }
        }
    };
    table.placement.key().iter().map(part).collect::<Result<_>>().map(Some)
}
