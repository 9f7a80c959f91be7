//! Citus's join order: by a ranking of rules, with no regard to sizes.
//!
//! Each table is tried as the start, and the table that the best rule reaches is appended until none is
//! left. The order that uses the worst rules least wins.

use super::inference::plain_column;
use super::joins::is_small;
use super::keys::EqualKeys;
use super::refusal::{Refusal, Verdict};
use super::tables::{self, are_colocated};
use super::{Reviewer, shape};
use crate::base::expr::{Expr, Field};
use crate::planner::logical::{JoinKind, Plan, Role, Scan, ScanUse, equated, inlined};
use crate::systems::citus::settings::{CitusSettings, TaskExecutor};
use std::cmp::Reverse;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Legacy,
    Current,
}

/// Best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum JoinRule {
    Broadcast,
    Reference,
    Local,
    SingleHash,
    Dual,
    CartesianReference,
    Cartesian,
}

impl JoinRule {
    fn name(self) -> &'static str {
        match self {
            Self::Broadcast => "broadcast join",
            Self::Reference => "reference join",
            Self::Local => "local partition join",
            Self::SingleHash => "single hash partition join",
            Self::Dual => "dual partition join",
            Self::CartesianReference => "cartesian product reference join",
            Self::Cartesian => "cartesian product",
        }
    }

    fn repartitions(self) -> bool {
        matches!(self, Self::SingleHash | Self::Dual)
    }
}

/// Tables in the order in which they are joined.
#[derive(Clone)]
pub struct Order<'p> {
    pub tables: Vec<&'p Scan>,
    /// How each table after the first is joined.
    pub rules: Vec<JoinRule>,
    /// The table whose shards the rows are in, if any, and the columns that say which shard.
    anchor: Option<(&'p Scan, Vec<&'p Field>)>,
}

pub struct Joiner<'a> {
    pub conditions: &'a [Expr],
    pub version: Version,
    pub settings: &'a CitusSettings,
}

fn has(table: &Scan, column: &Field) -> bool {
    table.columns.iter().any(|(field, _)| field == column)
}

impl<'p> Order<'p> {
    pub fn starting(table: &'p Scan) -> Self {
        Self {
            tables: vec![table],
            rules: Vec::new(),
            anchor: tables::key(table).map(|key| (table, vec![key])),
        }
    }

    pub fn repartitions(&self) -> bool {
        self.rules.iter().any(|rule| rule.repartitions())
    }

    fn has(&self, column: &Field) -> bool {
        self.tables.iter().any(|table| has(table, column))
    }

    /// Less is better: the uses of each rule from the worst down, then how early rows first move.
    fn rank(&self) -> (Vec<JoinRule>, Reverse<usize>) {
        let mut rules = self.rules.clone();
        rules.sort_by_key(|rule| Reverse(*rule));
        (
            rules,
            Reverse(
                self.rules
                    .iter()
                    .take_while(|rule| !rule.repartitions() && **rule != JoinRule::Cartesian)
                    .count(),
            ),
        )
    }

    /// As `citus.log_multi_join_order` prints it.
    fn describe(&self) -> String {
        let rules =
            std::iter::once(String::new()).chain(self.rules.iter().map(|rule| format!("{} ", rule.name())));
        let steps = rules
            .zip(&self.tables)
            .map(|(rule, table)| format!("[ {rule}\"{}\" ]", table.table.short_name()));
        format!("join order: {}", steps.collect::<String>())
    }
}

impl<'a> Joiner<'a> {
    /// The equalities between `order` and `table`, each with the column of `order` first.
    fn equalities(&self, order: &Order, table: &Scan) -> Vec<(&'a Field, &'a Field)> {
        let columns = self.conditions.iter().filter_map(|term| match term.as_equality()? {
            _ if self.settings.joins_through_casts => equated(term),
            (left, right) => plain_column(left).zip(plain_column(right)),
        });
        let both_ways = columns.flat_map(|(a, b)| [(a, b), (b, a)]);
        both_ways.filter(|(own, other)| has(table, other) && order.has(own)).collect()
    }

    fn is_connected(&self, order: &Order, table: &Scan) -> bool {
        self.conditions.iter().any(|term| {
            let (new, old): (Vec<_>, Vec<_>) =
                term.columns().into_iter().partition(|column| has(table, column));
            !new.is_empty() && !old.is_empty() && old.into_iter().all(|column| order.has(column))
        })
    }

    /// `order` with `table` after it, by the best rule that applies.
    pub fn extended<'p>(&self, order: &Order<'p>, table: &'p Scan) -> Option<Order<'p>> {
        let (mut next, key) = (order.clone(), tables::key(table));
        let rule = self.rule(order, table)?;
        match (rule, &mut next.anchor) {
            (JoinRule::Local, Some((_, keys))) if self.version == Version::Current => keys.extend(key),
            (JoinRule::SingleHash, Some((_, keys)))
                if self.equalities(order, table).iter().any(|(own, _)| keys.contains(own)) => {}
            (JoinRule::SingleHash, anchor) => *anchor = key.map(|key| (table, vec![key])),
            (JoinRule::Dual | JoinRule::Cartesian, anchor) => *anchor = None,
            _ => {}
        }
        next.tables.push(table);
        next.rules.push(rule);
        Some(next)
    }

    fn rule(&self, order: &Order, table: &Scan) -> Option<JoinRule> {
        let (mut equalities, key) = (self.equalities(order, table), tables::key(table));
        let is_legacy = self.version == Version::Legacy;
        let is_connected = if is_legacy { !equalities.is_empty() } else { self.is_connected(order, table) };
        match (is_legacy, is_connected, tables::is_distributed(table)) {
            (false, true, false) => return Some(JoinRule::Reference),
            (false, false, false) => return Some(JoinRule::CartesianReference),
            (_, false, _) => return Some(JoinRule::Cartesian),
            (true, ..) if is_small(&table.table, self.settings) => return Some(JoinRule::Broadcast),
            _ => {}
        }
        let is_anchored = |column| order.anchor.as_ref().is_some_and(|(_, keys)| keys.contains(column));
        let lines_up =
            is_legacy || order.anchor.as_ref().is_some_and(|(anchor, _)| are_colocated(anchor, table));
        if lines_up && equalities.iter().any(|(own, other)| is_anchored(own) && key == Some(other)) {
            return Some(JoinRule::Local);
        }
        equalities.retain(|(own, other)| own.ty.unconstrained() == other.ty.unconstrained());
        let may_stay = !is_legacy && self.settings.single_hash_repartition_joins && order.anchor.is_some();
        let is_on_one_key = order
            .anchor
            .iter()
            .flat_map(|(_, keys)| keys)
            .copied()
            .chain(key)
            .any(|key| equalities.iter().any(|(own, other)| key == *own || key == *other));
        match (equalities.is_empty(), may_stay && is_on_one_key) {
            (false, true) => Some(JoinRule::SingleHash),
            (false, false) => Some(JoinRule::Dual),
            (true, _) => is_legacy.then_some(JoinRule::Cartesian),
        }
    }

    fn best_order<'p>(&self, tables: &[&'p Scan]) -> Option<Order<'p>> {
        let from = |first: &&'p Scan| {
            (1..tables.len()).try_fold(Order::starting(first), |order, _| {
                let waiting =
                    tables.iter().filter(|table| !order.tables.iter().any(|own| std::ptr::eq(*own, **table)));
                waiting
                    .filter_map(|table| self.extended(&order, table))
                    .min_by_key(|next| next.rules.last().copied())
            })
        };
        tables.iter().filter_map(from).min_by_key(Order::rank)
    }

    /// The best order, unless Citus would refuse to run it.
    pub fn accepted_order<'p>(&self, tables: &[&'p Scan]) -> Verdict<Order<'p>> {
        let mut tables = tables.to_vec();
        tables.sort_by_key(|table| shape::written_order(table));
        let order = self.best_order(&tables).ok_or(Refusal::NoEquality)?;
        if order.rules.contains(&JoinRule::Cartesian) {
            return Err(Refusal::CartesianProduct.into());
        }
        let Some(first_move) = order.rules.iter().position(|rule| rule.repartitions()) else {
            return Ok(order);
        };
        let (joined, table) = (order.tables[0], order.tables[first_move + 1]);
        match self.version {
            Version::Current if !self.settings.repartition_joins => {
                Err(Refusal::Repartition(joined, table).into())
            }
            Version::Legacy if self.settings.task_executor == TaskExecutor::RealTime => {
                Err(Refusal::RealTimeRepartition(Some((joined, table))).into())
            }
            _ => Ok(order),
        }
    }
}

/// Inner joins, filters and projections, taken apart.
#[derive(Default)]
struct Flat {
    inputs: Vec<Plan>,
    conditions: Vec<Expr>,
    definitions: Vec<(Field, Expr)>,
}

impl Flat {
    /// `None` if an expression would grow too large.
    fn add(&mut self, plan: &Plan) -> Option<()> {
        if !matches!(plan, Plan::Join { .. } | Plan::Filter { .. } | Plan::Project { .. }) {
            self.inputs.push(plan.clone());
            return Some(());
        }
        plan.inputs().into_iter().try_for_each(|input| self.add(input))?;
        let exprs = plan
            .exprs()
            .into_iter()
            .map(|expr| inlined(expr, &self.definitions))
            .collect::<Option<Vec<_>>>()?;
        match plan {
            Plan::Project { .. } => self.definitions.extend(plan.fields().into_iter().zip(exprs)),
            _ => self.conditions.extend(exprs),
        }
        Some(())
    }
}

/// The topmost join of a level, with the filters just above it.
pub fn joins_of(plan: &mut Plan) -> &mut Plan {
    fn leads_to_join(plan: &Plan) -> bool {
        match plan {
            Plan::Filter { input, .. } | Plan::Project { input, .. } => leads_to_join(input),
            _ => plan.inputs().len() != 1,
        }
    }
    if leads_to_join(plan) { plan } else { joins_of(plan.inputs_mut().swap_remove(0)) }
}

impl Reviewer<'_> {
    pub(super) fn log(&self, order: &Order) {
        if CitusSettings::of(&self.request.database.settings).log_join_order && !order.rules.is_empty() {
            self.notices.borrow_mut().push(order.describe());
        }
    }

    /// Orders the inner joins of a level. If they repartition, it rebuilds them as jobs and returns true.
    pub(super) fn order_joins(&self, level: &mut Plan, version: Version) -> Verdict<bool> {
        let (joins, mut flat) = (joins_of(level), Flat::default());
        let settings = &CitusSettings::of(&self.request.database.settings);
        if flat.add(joins).is_none() {
            return Ok(false);
        }
        let tables: Vec<_> = flat.inputs.iter().flat_map(shape::scans).collect();
        let order = Joiner { conditions: &flat.conditions, version, settings }.accepted_order(&tables)?;
        self.log(&order);
        if !order.repartitions() || tables.len() < flat.inputs.len() {
            return Ok(false);
        }
        let jobs = self.jobs(&order, &flat, &EqualKeys::of(joins)).filter(flat.conditions.clone());
        let output = |field: Field| (inlined(&(&field).into(), &flat.definitions), field);
        let outputs = joins.fields().into_iter().map(output).map(|(expr, field)| Some((field, expr?)));
        Ok(outputs.collect::<Option<_>>().map(|outputs| *joins = jobs.project(outputs)).is_some())
    }

    /// Joins the tables in `order`, with both sides of each repartition set apart so that they stay so.
    fn jobs(&self, order: &Order, flat: &Flat, keys: &EqualKeys) -> Plan {
        let input = |table: &Scan| {
            let holds = |input: &&Plan| shape::scans(input).iter().any(|own| std::ptr::eq(*own, table));
            flat.inputs.iter().find(holds).cloned().unwrap_or_else(Plan::one_row)
        };
        let mut plan = input(order.tables[0]);
        for (joined, (rule, table)) in (1..).zip(order.rules.iter().zip(&order.tables[1..])) {
            let mut next = input(table);
            if rule.repartitions() {
                let is_missed = |own: &&Scan| keys.are_joined(own, table) && are_colocated(own, table);
                let keyed = *rule == JoinRule::SingleHash || !order.tables[..joined].iter().any(is_missed);
                if !order.rules[..joined - 1].iter().any(|earlier| earlier.repartitions()) {
                    plan.rewrite(&mut |plan| {
                        if let Plan::Scan(scan) = plan {
                            scan.used_for = ScanUse::Repartitioning;
                        }
                    });
                }
                plan = self.marked(plan, Role::Job { keyed });
                next = self.marked(next, Role::Job { keyed: true });
            }
            plan = plan.join(JoinKind::Inner, next, Vec::new());
        }
        plan
    }
}
