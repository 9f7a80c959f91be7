//! Builds a design by the very DDL that would be advised, and runs the workload on it.

use super::blueprint::Blueprint;
use super::casework::Casework;
use super::charge::{Score, statement_ms};
use super::completion::Pins;
use super::groups::placement_groups;
use super::rewrite::{Rewrite, check, exchange, rewrites};
use super::script::DesignScript;
use super::wire::{DesignMove, PlacementGroup, SchemaChange};
use crate::base::error::Result;
use crate::cluster::Cluster;
use crate::lab::advisor::change::apply;
use crate::lab::advisor::footprint::{Footprint, node_bytes, stored_bytes};
use crate::lab::advisor::trial::FixedWorkload;
use crate::lab::advisor::{Design, StatementTrial};
use crate::lab::load::BottleneckKind;
use crate::store::catalog::{Placement, Table};

/// Each refusal takes a table out of the design, which is then built again.
const MAX_ATTEMPTS: usize = 8;
/// Nodes are uneven if one stores this many times its share.
const UNEVEN: f64 = 1.1;
/// A statement has failed if this much more of its draws fail than today.
const FAILED_DRAWS: f64 = 0.25;

const DUPLICATE_KEY: &str = "23505";

pub struct BuiltDesign {
    pub blueprint: Blueprint,
    pub cluster: Cluster,
    pub ddl: Vec<String>,
    pub changes: Vec<SchemaChange>,
}

pub struct Finalist {
    pub blueprint: Blueprint,
    pub ddl: Vec<String>,
    pub changes: Vec<SchemaChange>,
    pub as_written: Design,
    pub rewrites: Vec<Rewrite>,
    pub with_rewrites: Option<Design>,
    pub score: Score,
    /// The statements that run today, and fail on it for all or many of their values.
    pub broken: Vec<usize>,
    /// The share of the rows in use that an average statement moves.
    pub moved_share: f64,
    pub groups: Vec<PlacementGroup>,
    /// For each worker, and then the coordinator.
    pub node_bytes: Vec<f64>,
    /// Of the workload's tables with their global indexes: the sharded ones, and one copy of the replicated ones.
    pub bytes_in_use: [f64; 2],
    /// Rows take memory, so only the best so far keeps them.
    pub cluster: Option<Cluster>,
}

impl Finalist {
    /// The figures that it is ranked by.
    pub fn judged(&self) -> &Design {
        self.with_rewrites.as_ref().unwrap_or(&self.as_written)
    }

    pub fn fullest_node(&self) -> f64 {
        self.node_bytes.iter().copied().fold(0.0, f64::max)
    }

    /// The rewrites that it is judged with.
    pub fn sound_rewrites(&self) -> impl Iterator<Item = &Rewrite> {
        self.rewrites.iter().filter(|rewrite| rewrite.is_edited && rewrite.is_sound())
    }
}

impl BuiltDesign {
    /// The inner error says why a pinned table cannot be placed.
    pub async fn new(
        case: &Casework<'_>,
        mut blueprint: Blueprint,
        pins: &Pins,
    ) -> Result<Result<Self, String>> {
        let mut refusal = String::new();
        for _ in 0..MAX_ATTEMPTS {
            let (mut cluster, mut refused) = (case.cluster.clone(), None);
            for step in DesignScript::new(case, &blueprint).steps {
                let Err(error) = apply(&mut cluster, &step.sql, case.monitor).await? else { continue };
                refusal = format!("{} fails: {}.", step.sql, error.message);
                match step.link.filter(|_| case.rules().local_foreign_keys) {
                    Some(link) => {
                        case.barred_links
                            .borrow_mut()
                            .insert(link, format!("It cannot be added again: {}.", error.message));
                        // The design is the same without that statement.
                        if case.may(DesignMove::DropForeignKeys) {
                            continue;
                        }
                    }
                    None => case.bar(step.table, &blueprint.choices[step.table].site, &error),
                }
                refused = Some(step.table);
                break;
            }
            let Some(table) = refused else {
                let script = DesignScript::new(case, &blueprint);
                return Ok(Ok(Self { ddl: script.ddl(), changes: script.changes, blueprint, cluster }));
            };
            let mended = case.complete(&blueprint, pins);
            if pins[table].is_some() || mended == blueprint {
                break;
            }
            blueprint = mended;
        }
        Ok(Err(refusal))
    }

    /// The same design with leave to repartition, if that is all that a statement across tenants lacks.
    pub async fn repartitioning(case: &Casework<'_>, finalist: &Finalist) -> Result<Option<Self>> {
        let asks_for_it = |&at: &usize| {
            let mut errors = finalist.judged().statements[at].failures.iter();
            errors.any(|(_, error)| error.message.contains("requires repartitioning"))
        };
        let is_wanted = !finalist.blueprint.repartitions
            && case.tenancy(&finalist.blueprint).is_some_and(|tenancy| tenancy.is_evident)
            && case.may(DesignMove::RepartitionJoins)
            && finalist.broken.iter().any(asks_for_it);
        let Some((setting, built)) =
            case.repartition_setting().zip(finalist.cluster.as_ref().filter(|_| is_wanted))
        else {
            return Ok(None);
        };
        let mut cluster = built.clone();
        apply(&mut cluster, setting, case.monitor).await??;
        Ok(Some(Self {
            blueprint: Blueprint { repartitions: true, ..finalist.blueprint.clone() },
            cluster,
            ddl: [&finalist.ddl[..], &[setting.into()]].concat(),
            changes: finalist.changes.clone(),
        }))
    }

    /// The same design with its shards dealt out by size, if tenants are so few or so unequal that this may pay.
    pub async fn balanced(case: &Casework<'_>, finalist: &Finalist) -> Result<Option<Self>> {
        let (Some(tenancy), Some(built)) = (case.tenancy(&finalist.blueprint), &finalist.cluster) else {
            return Ok(None);
        };
        let (workers, limit) =
            (&finalist.node_bytes[..finalist.node_bytes.len() - 1], &finalist.judged().throughput.bottleneck);
        let is_uneven =
            workers.iter().any(|bytes| bytes * workers.len() as f64 > UNEVEN * workers.iter().sum::<f64>());
        // A sample of the tenants is uneven by chance, where all of them would not be.
        let is_sample =
            tenancy.root.is_some_and(|root| case.database().growth_of(case.schema.table(root)) > 1.0);
        let is_wanted = match tenancy.huge[..] {
            [] => {
                is_uneven
                    && !is_sample
                    && limit.as_ref().is_some_and(|limit| limit.kind == BottleneckKind::Node)
            }
            _ => is_uneven,
        };
        if !(is_wanted && case.may(DesignMove::IsolateTenants) && case.rules().isolates_keys) {
            return Ok(None);
        }
        let (ddl, mut cluster) = (DesignScript::of_balancing(case, &finalist.blueprint).ddl(), built.clone());
        if ddl.is_empty() || apply(&mut cluster, &ddl.join(";"), case.monitor).await?.is_err() {
            return Ok(None);
        }
        let blueprint = Blueprint { is_balanced: true, ..finalist.blueprint.clone() };
        Ok(Some(Self {
            blueprint,
            cluster,
            ddl: [&finalist.ddl[..], &ddl].concat(),
            changes: finalist.changes.clone(),
        }))
    }
}

/// Runs designs, and holds their failures against those of the current one.
pub struct Examiner<'a, 'b> {
    pub case: &'a Casework<'a>,
    pub bench: &'a mut FixedWorkload<'b>,
    /// For each statement, the share of its draws that fail today.
    pub failing_today: Vec<f64>,
    pub runs: usize,
}

/// A duplicate key does not count. No design makes a key stricter, so it comes from drawing among a tenant's few rows.
pub fn failing_shares(run: &Design) -> Vec<f64> {
    let share = |trial: &StatementTrial| {
        let failures = trial.failures.iter().filter(|(_, error)| error.code() != DUPLICATE_KEY);
        failures.count() as f64 / trial.digests.len().max(1) as f64
    };
    run.statements.iter().map(share).collect()
}

impl Examiner<'_, '_> {
    /// What each statement weighs if it fails. Breaking what runs today is worse than leaving something broken.
    pub fn losses(&self) -> Vec<f64> {
        let queries = self.bench.workload.queries.iter().zip(&self.failing_today);
        queries.map(|(query, failing)| query.weight * if *failing < 1.0 { 2.0 } else { 1.0 }).collect()
    }

    /// How many runs there will be is not known, so each takes a share of what is left of the bar.
    async fn run(&mut self, name: &str, cluster: &Cluster) -> Result<Design> {
        self.runs += 1;
        self.bench.run(name, cluster, (self.runs, self.runs + 4)).await
    }

    /// What the current design would carry with the indexes that the others add, so that their gain is not taken for
    /// that of sharding.
    pub async fn capacity_with_indexes(&mut self) -> Result<Option<f64>> {
        let (ddl, mut cluster) =
            (DesignScript::of_lacking_indexes(self.case).ddl(), self.case.cluster.clone());
        if ddl.is_empty() || apply(&mut cluster, &ddl.join(";"), self.case.monitor).await?.is_err() {
            return Ok(None);
        }
        Ok(Some(self.run("Current design with indexes", &cluster).await?.throughput.max_tps))
    }

    pub async fn run_rewritten(
        &mut self,
        name: &str,
        cluster: &Cluster,
        rewrites: &mut [Rewrite],
    ) -> Result<Design> {
        exchange(&mut self.bench.workload, rewrites.iter_mut().filter(|rewrite| rewrite.is_sound()));
        let run = self.run(name, cluster).await;
        exchange(&mut self.bench.workload, rewrites.iter_mut().filter(|rewrite| rewrite.is_sound()));
        run
    }

    /// `as_written` is its run, if it has had one.
    pub async fn examine(
        &mut self,
        name: &str,
        built: BuiltDesign,
        as_written: Option<Design>,
        pins: &Pins,
    ) -> Result<Finalist> {
        let (case, BuiltDesign { blueprint, cluster, ddl, changes }) = (self.case, built);
        let as_written = match as_written {
            Some(run) => run,
            None => self.run(name, &cluster).await?,
        };
        let database = cluster.database();
        let (mut rewrites, mut with_rewrites) =
            (rewrites(case, &blueprint, &self.bench.workload, database)?, None);
        if !rewrites.is_empty() {
            case.monitor.set_label(&format!("{name}: checking rewritten statements"));
            check(case, &mut self.bench.workload, &mut rewrites, &cluster).await?;
        }
        if rewrites.iter().any(|rewrite| rewrite.is_edited && rewrite.is_sound()) {
            with_rewrites = Some(self.run_rewritten(name, &cluster, &mut rewrites).await?);
        }
        let judged = with_rewrites.as_ref().unwrap_or(&as_written);
        let (mut ms, mut failed_weight, mut broken, losses) = (0.0, 0.0, Vec::new(), self.losses());
        for (at, (trial, failing)) in judged.statements.iter().zip(failing_shares(judged)).enumerate() {
            let (own, copies) =
                (trial.figures.effort().modelled_ms, trial.figures.write_amplification.unwrap_or(1.0));
            ms += self.bench.workload.queries[at].weight * statement_ms(own, copies);
            let is_broken = failing > self.failing_today[at] + FAILED_DRAWS;
            broken.extend(is_broken.then_some(at));
            let has_failed = is_broken || trial.error.is_some() && failing > 0.0;
            failed_weight += if has_failed { losses[at] } else { 0.0 };
        }
        let subjects = case
            .schema
            .subjects()
            .filter_map(|at| database.catalog.table(case.schema.tables[at].name()).ok());
        let mut bytes_in_use = [0.0; 2];
        for part in subjects.clone().flat_map(Table::with_indexes) {
            bytes_in_use[usize::from(part.placement == Placement::Replicated)] +=
                stored_bytes(database, part) * database.growth_of(part);
        }
        let rows: f64 = case.schema.subjects().map(|at| case.schema.tables[at].rows).sum();
        Ok(Finalist {
            moved_share: judged.total.effort().rows_moved
                / (rows * case.schema.weight).max(f64::MIN_POSITIVE),
            bytes_in_use,
            broken,
            score: case.score(&blueprint, pins, failed_weight, (ms, Footprint::declared(database, subjects))),
            groups: placement_groups(case, &blueprint, database),
            node_bytes: node_bytes(database),
            cluster: Some(cluster),
            blueprint,
            ddl,
            changes,
            as_written,
            rewrites,
            with_rewrites,
        })
    }
}
