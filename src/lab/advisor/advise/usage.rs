//! What a workload does with each table, read from its plans.

use super::casework::lenient;
use super::schema::SchemaMap;
use crate::base::error::Result;
use crate::base::expr::{ColumnId, Expr};
use crate::cluster::Cluster;
use crate::lab::advisor::ordering::{distinct, sorted_by};
use crate::lab::advisor::trial::FixedWorkload;
use crate::lab::workload::boundary;
use crate::lab::workspace::STATEMENT_COST;
use crate::planner::physical::{Operator, PhysicalNode};
use crate::run::statement::StatementPlan;
use crate::store::catalog::{Table, TableId};
use hashbrown::HashMap;
use std::sync::Arc;

/// Some columns of one table.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub struct Columns {
    pub table: TableId,
    pub positions: Vec<usize>,
}

/// Some uses, each with the total weight of its statements.
pub struct Weights<T>(pub Vec<(T, f64)>);

impl<T> Default for Weights<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: PartialEq> Weights<T> {
    pub fn add(&mut self, used: T, weight: f64) {
        match self.0.iter_mut().find(|(known, _)| *known == used) {
            Some((_, total)) => *total += weight,
            None => self.0.push((used, weight)),
        }
    }

    pub fn uses(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|(used, _)| used)
    }
}

#[derive(Default)]
pub struct Usage {
    /// The columns pair up in order.
    pub joins: Weights<[Columns; 2]>,
    /// Columns that are compared with values.
    pub filters: Weights<Columns>,
    pub groups: Weights<Columns>,
    /// Each single column that a query filters on, with the columns that the query reads.
    pub lookups: Vec<(Columns, Vec<usize>)>,
    /// For each template, the places of its tables in the schema. `None` if it is neither a query nor a write.
    pub tables: Vec<Option<Vec<usize>>>,
}

/// The scan that a field comes from, by its operator's id, with the table and the position there.
type Origins = HashMap<ColumnId, (usize, TableId, usize)>;

/// Each table that a plan reads or writes, once.
fn tables_of(plan: &StatementPlan) -> Vec<TableId> {
    let read = plan.query().into_iter().flat_map(|query| query.tables());
    let written = if let StatementPlan::Write(write) = plan { Some(write.table()) } else { None };
    distinct(read.chain(written).map(|table| table.id))
}

impl Usage {
    /// Plans each statement once, on tables without their global indexes, and marks the tables that it uses.
    pub async fn study(bench: &FixedWorkload<'_>, cluster: &Cluster, schema: &mut SchemaMap) -> Result<Self> {
        let (mut context, mut usage) = (lenient(cluster), Self::default());
        for table in cluster.database().catalog.tables().filter(|table| !table.global_indexes.is_empty()) {
            let plain = Table { global_indexes: Vec::new(), ..Table::clone(table) };
            context.database_mut().catalog.put_table(Arc::new(plain));
        }
        for transaction in 0..bench.workload.transactions.len() {
            bench.workload.take_samples(transaction, context.database())?;
        }
        for query in &bench.workload.queries {
            bench.monitor.runtime.checkpoint(STATEMENT_COST).await?;
            let Some(statement) = &query.example else {
                usage.tables.push(Some(Vec::new()));
                continue;
            };
            let plan =
                context.plan(statement.sql(), &statement.source(context.database()), bench.invocation());
            if matches!(plan, Ok(None)) && boundary(statement.sql()).is_none() {
                statement.run(&mut context, bench.invocation()).await;
            }
            let tables = plan.map_or(Some(Vec::new()), |plan| {
                let plan = plan.inspect(|plan| usage.add(plan, query.weight))?;
                Some(tables_of(&plan).into_iter().filter_map(|id| schema.with_id(id)).collect())
            });
            tables.iter().flatten().for_each(|&table| schema.tables[table].is_used = true);
            usage.tables.push(tables);
        }
        usage.add_foreign_keys(schema, cluster);
        Ok(usage)
    }

    /// Where a foreign key has to stay within a node, each of its pairs of columns is a key that two tables may share.
    fn add_foreign_keys(&mut self, schema: &SchemaMap, cluster: &Cluster) {
        let keys =
            schema.foreign_keys().filter(|_| cluster.database().settings.profile.designs.local_foreign_keys);
        for (_, link, _) in
            keys.filter(|(_, link, _)| schema.is_subject(link.child) && schema.is_subject(link.parent))
        {
            let side = |table: usize, at| Columns { table: schema.table(table).id, positions: vec![at] };
            link.pairs()
                .for_each(|(from, to)| self.joins.add([side(link.parent, to), side(link.child, from)], 0.0));
        }
    }

    fn add(&mut self, plan: &StatementPlan, weight: f64) {
        let Some(query) = plan.query() else { return };
        let mut origins = Origins::new();
        for node in query.root.descendants().into_iter().rev() {
            match &node.operator {
                Operator::Scan { scan, predicates } => {
                    origins.extend(
                        scan.columns.iter().map(|(field, at)| (field.id, (node.id, scan.table.id, *at))),
                    );
                    let pinned = predicates.iter().filter_map(Expr::pinned_column);
                    let pinned = distinct(pinned.filter_map(|field| Some(origins.get(&field.id)?.2)));
                    let read: Vec<_> = scan.columns.iter().map(|(_, at)| *at).collect();
                    let is_query = matches!(plan, StatementPlan::Query(_));
                    self.add_filter(scan.table.id, pinned, is_query.then_some(&read), weight);
                }
                Operator::Project(exprs) => pass_on(&mut origins, node, exprs),
                Operator::Aggregate(aggregate) => {
                    self.add_groups(&origins, &aggregate.groups, weight);
                    pass_on(&mut origins, node, &aggregate.groups);
                }
                Operator::Window(window) => self.add_groups(&origins, &window.partition_by, weight),
                Operator::Join(join) => {
                    let sides = join
                        .keys
                        .iter()
                        .map(|key| [&key.left, &key.right].map(|side| origin(&origins, side)));
                    self.add_join(sides.filter_map(|[left, right]| Some([left?, right?])).collect(), weight);
                }
                _ => {}
            }
        }
    }

    fn add_filter(&mut self, table: TableId, pinned: Vec<usize>, read: Option<&[usize]>, weight: f64) {
        for &position in &pinned {
            let column = Columns { table, positions: vec![position] };
            self.lookups.extend(read.map(|read| (column.clone(), read.to_vec())));
            self.filters.add(column, weight);
        }
        if pinned.len() > 1 {
            self.filters.add(Columns { table, positions: pinned }, weight);
        }
    }

    /// Any one column of a grouping keeps its groups together, and all of them spread them best.
    fn add_groups(&mut self, origins: &Origins, keys: &[Expr], weight: f64) {
        let found: Vec<_> = keys.iter().filter_map(|key| origin(origins, key)).collect();
        for &(_, table, position) in &found {
            self.groups.add(Columns { table, positions: vec![position] }, weight);
        }
        if let [(scan, table, _), _, ..] = found[..]
            && found.iter().all(|other| other.0 == scan)
        {
            let positions = found.iter().map(|column| column.2).collect();
            self.groups.add(Columns { table, positions }, weight);
        }
    }

    fn add_join(&mut self, pairs: Vec<[(usize, TableId, usize); 2]>, weight: f64) {
        // However a join is written, it has one form here.
        let pairs = pairs.into_iter().map(|[a, b]| if (a.1, a.0) <= (b.1, b.0) { [a, b] } else { [b, a] });
        let pairs = sorted_by(pairs, |[left, right]| (left.0, right.0, left.2));
        let between_two_scans = pairs.chunk_by(|a, b| (a[0].0, a[1].0) == (b[0].0, b[1].0));
        for key in pairs.chunks(1).chain(between_two_scans.filter(|key| key.len() > 1)) {
            let side = |side: usize| Columns {
                table: key[0][side].1,
                positions: key.iter().map(|pair| pair[side].2).collect(),
            };
            self.joins.add([side(0), side(1)], weight);
        }
    }

    /// The keys on which statements join. A foreign key alone has no weight.
    pub fn joined_keys(&self) -> impl Iterator<Item = &Columns> {
        self.joins.0.iter().filter(|(_, weight)| *weight > 0.0).flat_map(|(pair, _)| pair)
    }

    /// The sets of keys that joins make equal, directly or through others.
    pub fn join_classes(&self) -> Vec<Vec<Columns>> {
        let mut classes: Vec<Vec<Columns>> = Vec::new();
        for pair in self.joins.uses() {
            let touched = classes.extract_if(.., |class| pair.iter().any(|key| class.contains(key)));
            let class = distinct(touched.flatten().chain(pair.clone()));
            classes.push(class);
        }
        classes
    }
}

fn origin(origins: &Origins, expr: &Expr) -> Option<(usize, TableId, usize)> {
    origins.get(&expr.without_widening().as_column()?.id).copied()
}

/// Follows the columns that `node` yields as they are, under whatever name.
fn pass_on(origins: &mut Origins, node: &PhysicalNode, exprs: &[Expr]) {
    for (field, expr) in node.fields.iter().zip(exprs) {
        let known = origin(origins, expr);
        origins.extend(known.map(|known| (field.id, known)));
    }
}
