//! Scores a design without building it.
//!
//! A table's new definition comes from running DDL on a cluster without rows, so the profile refuses what it would
//! refuse. Statements are then planned against those definitions and the real rows' statistics. A statement's cost
//! depends only on its own tables, so it is kept for every design that agrees on them. A design that is built round
//! a tenant has a model of its own, with the tenant's columns in place and the statements rewritten.

use super::blueprint::{Blueprint, Site, TableChoice};
use super::casework::Casework;
use super::charge::{DROPPED_KEY, RARE, Score, charged_ms, statement_ms};
use super::completion::Pins;
use super::estimate::{estimate_time, estimate_work};
use super::journeys::{TransactionJourney, journeys};
use super::rewrite::{exchange, rewrites};
use super::schema::Belonging;
use super::script::{DesignScript, clause_ddl};
use super::uniqueness::uniquenesses;
use super::wire::DesignGoal;
use crate::base::error::Result;
use crate::cluster::Cluster;
use crate::lab::advisor::change::{DesignChange, apply};
use crate::lab::advisor::footprint::Footprint;
use crate::lab::advisor::{Design, Ratio};
use crate::lab::workload::{BoundWorkload, boundary};
use crate::lab::workspace::{STATEMENT_COST, StatementText};
use crate::run::statement::StatementPlan;
use crate::store::catalog::{Placement, Table, TableId, UniqueKey};
use crate::store::database::statistics::sample_of;
use hashbrown::HashMap;
use std::sync::Arc;

/// Scoring a design takes one unit of effort for so many tables and links.
const PARTS_PER_EFFORT: usize = 128;

/// By the choices for some tables.
type Known<T> = HashMap<Vec<TableChoice>, T>;

/// A statement of the workload, ready to be planned under any design.
struct Modelled {
    statement: Option<StatementText>,
    weight: f64,
    /// With the settings and prepared statements that the workload has made by then.
    context: Cluster,
    tables: Vec<usize>,
    /// `None` is a refusal.
    estimated: Known<Option<f64>>,
    measured: Known<Option<f64>>,
    /// Measured over estimated cost, where both are known.
    calibration: Ratio,
}

/// One table under one choice.
struct Variant {
    table: Arc<Table>,
    footprint: Footprint,
}

pub struct CostModel<'a> {
    case: &'a Casework<'a>,
    /// The set-up, with the tenant's columns and the indexes that it lacks.
    ground: Cluster,
    statements: Vec<Modelled>,
    journeys: Vec<(TransactionJourney, Known<f64>)>,
    /// `None` is a refusal.
    variants: HashMap<(usize, TableChoice), Option<Variant>>,
    /// For each statement, what it weighs if it fails.
    losses: Vec<f64>,
    /// Grows with the time that estimates have taken.
    pub effort: usize,
}

impl<'a> CostModel<'a> {
    pub async fn new(
        case: &'a Casework<'a>,
        tenancy: Option<usize>,
        workload: &mut BoundWorkload,
        losses: &[f64],
    ) -> Result<Self> {
        let mut draft =
            tenancy.map_or_else(|| Blueprint::present(case.schema.tables.len()), |at| case.by_tenant(at));
        let mut ground = case.lenient_cluster();
        for step in DesignScript::of_columns(case, &draft).steps {
            if let Err(error) = apply(&mut ground, &step.sql, case.monitor).await? {
                case.bar(step.table, &draft.choices[step.table].site, &error);
                (ground, draft.tenancy) = (case.cluster.clone(), None);
                break;
            }
        }
        for step in DesignScript::of_lacking_indexes(case).steps {
            // Building a design tells of one that is refused.
            _ = apply(&mut ground, &step.sql, case.monitor).await?;
        }
        ground.database_mut().settings.clone_from(&case.database().settings);
        for table in case.schema.tables.iter().filter(|mapped| mapped.is_used) {
            case.monitor.runtime.checkpoint(STATEMENT_COST).await?;
            sample_of(ground.database(), ground.database().catalog.table(table.name())?)?;
        }
        let mut rewritten = rewrites(case, &draft, workload, ground.database())?;
        exchange(workload, &mut rewritten);
        let examples = examples(workload);
        let journeys =
            if case.goal == DesignGoal::Throughput { journeys(case, workload) } else { Vec::new() };
        exchange(workload, &mut rewritten);

        let (mut context, mut statements) = (ground.clone(), Vec::new());
        context.database_mut().statistics.freeze();
        for ((query, example), tables) in workload.queries.iter().zip(examples).zip(&case.usage.tables) {
            if let Some(setting) =
                example.as_ref().filter(|it| tables.is_none() && boundary(it.sql()).is_none())
            {
                setting.run(&mut context, case.invocation.clone()).await;
            }
            statements.push(Modelled {
                statement: example.filter(|_| tables.is_some()),
                weight: query.weight,
                context: context.clone(),
                tables: tables.clone().unwrap_or_default(),
                estimated: Known::new(),
                measured: Known::new(),
                calibration: Ratio::default(),
            });
        }
        let journeys = journeys.into_iter().map(|journey| (journey, Known::new())).collect();
        Ok(Self {
            case,
            ground,
            statements,
            journeys,
            variants: HashMap::new(),
            losses: losses.to_vec(),
            effort: 0,
        })
    }

    /// Whether the profile takes this choice.
    async fn allows(&mut self, design: &Blueprint, table: usize) -> Result<bool> {
        let key = (table, design.choices[table].clone());
        if !self.variants.contains_key(&key) {
            let keys = uniquenesses(self.case.schema.table(table)).into_iter();
            let widened =
                keys.filter(|unique| self.case.widens(design, table, unique)).map(|it| it.name.to_owned());
            let variant = self.variant(table, &key.1, &widened.collect::<Vec<_>>()).await?;
            self.variants.insert(key.clone(), variant);
        }
        Ok(self.variants[&key].is_some())
    }

    async fn variant(&self, at: usize, choice: &TableChoice, widened: &[String]) -> Result<Option<Variant>> {
        let (case, database) = (self.case, self.ground.database());
        let stored = database.catalog.table(case.schema.tables[at].name())?;
        let mut table = stored.clone();
        if *choice != TableChoice::default() {
            // What is in the way of a new key is judged with the whole design, not one table at a time.
            let (foreign_keys, computed_keys, written) = Default::default();
            let mut bare = Table { foreign_keys, computed_keys, written, ..Table::clone(stored) };
            let key = choice.site.key().iter().map(|name| bare.find_column(name)).collect::<Option<Vec<_>>>();
            let Some(key) = key else { return Ok(None) };
            let is_widened =
                |key: &&mut UniqueKey| case.rules().local_foreign_keys || widened.contains(&key.name);
            for UniqueKey { columns, prefixes, .. } in bare.unique_keys.iter_mut().filter(is_widened) {
                prefixes.clear();
                columns.extend(key.iter().filter(|part| !columns.contains(part)).collect::<Vec<_>>());
            }
            bare.primary_key =
                bare.primary_unique_key().map(|unique| unique.columns.clone()).unwrap_or_default();
            let indexes = case.space.offers[at].chosen_indexes(choice);
            let mut ddl = clause_ddl(&bare, &choice.site, None, database);
            ddl.extend(indexes.iter().flat_map(|change| change.ddl(&bare, database)));
            let mut empty = self.ground.clone();
            empty.database_mut().storage.create(&bare)?;
            empty.database_mut().catalog.put_table(Arc::new(bare));
            if let Err(error) = apply(&mut empty, &ddl.join(";"), case.monitor).await? {
                if indexes.is_empty() {
                    case.bar(at, &choice.site, &error);
                }
                return Ok(None);
            }
            table = empty.database().catalog.table(&stored.name)?.clone();
            let is_useless = |change: &&DesignChange| matches!(change, DesignChange::AddIndex { column, .. } if [&[][..], &[*column]].contains(&table.placement.key()));
            if indexes.iter().any(is_useless) {
                return Ok(None);
            }
        }
        let (mapped, copies) =
            (&case.schema.tables[at], table.placement.copies(0, database.catalog.node_count()).len());
        let indexed: usize = table.global_indexes.iter().map(|index| index.columns.len()).sum();
        let even = if table.placement == Placement::Replicated { 0.0 } else { mapped.rows };
        let footprint = Footprint {
            bytes: Ratio {
                above: mapped.bytes * (copies as f64 + indexed as f64 / table.columns.len() as f64),
                below: mapped.bytes,
            },
            skew: Ratio { above: even * case.space.verdict(at, &choice.site).imbalance, below: even },
        };
        Ok(Some(Variant { table, footprint }))
    }

    /// The score of a completed design, and each statement's part in it. `None` if it cannot be built.
    pub async fn score(
        &mut self,
        design: &Blueprint,
        pins: &Pins,
    ) -> Result<Option<(Score, Vec<Option<f64>>)>> {
        let (case, mut footprint) = (self.case, Footprint::default());
        for table in (0..pins.len()).filter(|&table| case.schema.tables[table].is_used) {
            if !self.allows(design, table).await? {
                return Ok(None);
            }
            let variant = &self.variants[&(table, design.choices[table].clone())];
            variant.iter().for_each(|variant| footprint.add(variant.footprint, 1.0));
        }
        let parts = self.statements.len() + case.schema.tables.len() + case.schema.links.len();
        case.monitor.runtime.checkpoint(parts).await?;
        self.effort += parts / PARTS_PER_EFFORT;
        let mut costs = Vec::new();
        for at in 0..self.statements.len() {
            let choices = choices(&self.statements[at].tables, design);
            let estimated = self.estimated(at, &choices).await?;
            let statement = &self.statements[at];
            let calibrated = estimated.map(|ms| ms * statement.calibration.value().unwrap_or(1.0));
            costs.push(
                statement
                    .measured
                    .get(&choices)
                    .copied()
                    .unwrap_or(calibrated)
                    .map(|ms| ms * statement.weight),
            );
        }
        let mut travel_ms = 0.0;
        for (journey, known) in &mut self.journeys {
            travel_ms +=
                *known.entry(choices(&journey.tables, design)).or_insert_with(|| journey.cost(case, design));
        }
        let failed =
            self.losses.iter().zip(&costs).filter(|(_, cost)| cost.is_none()).map(|(loss, _)| loss).sum();
        let ms = costs.iter().flatten().sum::<f64>() + travel_ms;
        Ok(Some((case.score(design, pins, failed, (ms, footprint)), costs)))
    }

    /// Learns from the times of a design that was really run.
    pub fn record(&mut self, design: &Blueprint, run: &Design) {
        for (at, trial) in run.statements.iter().enumerate() {
            let choices = choices(&self.statements[at].tables, design);
            let estimated = self.statements[at].estimated.get(&choices).copied().flatten();
            let (ms, amplification) = (trial.figures.effort().modelled_ms, trial.figures.write_amplification);
            let cost = trial.error.is_none().then(|| statement_ms(ms, amplification.unwrap_or(1.0)));
            let statement = &mut self.statements[at];
            if let (None, Some((above, below))) =
                (statement.measured.insert(choices, cost), cost.zip(estimated))
            {
                statement.calibration.add(Ratio { above, below }, 1.0 / below.max(f64::MIN_POSITIVE));
            }
        }
    }

    /// Learns that a statement fails, which planning does not always show.
    pub fn record_failure(&mut self, design: &Blueprint, statement: usize) {
        let statement = &mut self.statements[statement];
        statement.measured.insert(choices(&statement.tables, design), None);
    }

    async fn estimated(&mut self, at: usize, choices: &[TableChoice]) -> Result<Option<f64>> {
        let (case, Modelled { statement, tables, context, estimated, .. }) =
            (self.case, &mut self.statements[at]);
        let Some(statement) = statement else { return Ok(Some(0.0)) };
        if let Some(known) = estimated.get(choices) {
            return Ok(*known);
        }
        // Ordering joins takes twice as long for each further table.
        let effort = 1 << tables.len().min(8);
        case.monitor.runtime.checkpoint(effort * STATEMENT_COST / 4).await?;
        let (mut cluster, chosen) = (context.clone(), || tables.iter().copied().zip(choices));
        for (table, choice) in chosen() {
            let variant = self.variants.get(&(table, choice.clone())).and_then(Option::as_ref);
            variant.inspect(|variant| cluster.database_mut().catalog.put_table(variant.table.clone()));
        }
        let imbalance = |id: TableId| {
            let found = chosen().find(|(table, _)| case.schema.table(*table).id == id);
            found.map_or(1.0, |(table, choice)| case.space.verdict(table, &choice.site).imbalance)
        };
        let plan =
            cluster.plan(statement.sql(), &statement.source(cluster.database()), case.invocation.clone());
        let estimate = if case.goal == DesignGoal::Throughput { estimate_work } else { estimate_time };
        let cost_of = |plan: StatementPlan| estimate(&plan, cluster.database(), &imbalance);
        let cost = plan.ok().map(|plan| plan.map_or(0.0, cost_of));
        self.effort += effort;
        estimated.insert(choices.to_vec(), cost);
        Ok(cost)
    }
}

impl Casework<'_> {
    /// From the weight of the statements that fail, the cost of the others, and what the workload's tables take at rest.
    pub fn score(
        &self,
        design: &Blueprint,
        pins: &Pins,
        failed_weight: f64,
        (ms, footprint): (f64, Footprint),
    ) -> Score {
        let lost_keys = self.dropped_foreign_keys(design) + usize::from(self.voided_key(design).is_some());
        let (mut faults, mut changes) = (0, DROPPED_KEY * lost_keys);
        for table in self.schema.subjects() {
            let TableChoice { site, indexes } = &design.choices[table];
            faults += usize::from(pins[table].is_none() && self.space.verdict(table, site).fault.is_some());
            // Each further column of a new key counts as a change, since it is one more that a join has to name.
            changes +=
                indexes.count_ones() as usize + if *site == Site::Kept { 0 } else { site.key().len().max(1) };
        }
        let is_free = |&table: &usize| pins[table].is_none();
        faults += self
            .schema
            .subjects()
            .filter(is_free)
            .filter_map(|at| self.defeated_exclusion(design, at))
            .count();
        let may_not_stray = |&table: &usize| self.schema.tables[table].belonging != Belonging::Directory;
        let strays = self.tenancy(design).into_iter().flat_map(|tenancy| self.strays(design, tenancy));
        let (failed_weight, rarely_failed_weight) = if failed_weight <= RARE * self.schema.weight {
            (0.0, failed_weight)
        } else {
            (failed_weight, 0.0)
        };
        Score {
            breaches: self.breaches(design, pins),
            failed_weight,
            faults,
            rarely_failed_weight,
            strays: strays.filter(is_free).filter(may_not_stray).count(),
            charged_ms: charged_ms(ms, footprint, changes),
        }
    }
}

/// One draw of each template. There is none for one that no draw reaches.
fn examples(workload: &BoundWorkload) -> Vec<Option<StatementText>> {
    let mut examples = vec![None; workload.queries.len()];
    for (transaction, bound) in workload.transactions.iter().enumerate() {
        let has_branches = workload.workload.transactions[transaction].conditions().next().is_some();
        for &draw in bound.draws.iter().take(if has_branches { usize::MAX } else { 1 }) {
            let mut playing = workload.draw(transaction, draw);
            while let Ok(Some(cue)) = playing.next_cue() {
                examples[cue.statement.template].get_or_insert_with(|| cue.statement.filled(&cue.values));
            }
        }
    }
    examples
}

fn choices(tables: &[usize], design: &Blueprint) -> Vec<TableChoice> {
    tables.iter().map(|&table| design.choices[table].clone()).collect()
}
