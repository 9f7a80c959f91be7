//! Decides which designs are really built, within a budget, and refines the best.

use super::blueprint::{Blueprint, Site, is_ranged};
use super::casework::Casework;
use super::charge::Score;
use super::compromise::{CLEAR_GAIN, Compromise};
use super::finalist::{BuiltDesign, Examiner, Finalist};
use super::rank::ranked;
use super::search::DesignSearch;
use super::wire::{DesignGoal, DesignMove};
use crate::base::error::Result;
use crate::lab::advisor::Design;
use crate::lab::advisor::change::{DesignChange, apply};
use crate::store::router::Scheme;

/// Building and running stop at this many rows handled, with so many for each statement of DDL and of the workload.
const RUNNING_BUDGET: u64 = 30_000_000;
const ROWS_PER_DDL: u64 = 8_000;
const ROWS_PER_STATEMENT: u64 = 400;
/// With the current one. The budget does not hold for the first few, and alternatives are sought up to the second number.
const LEAST_RUNS: usize = 3;
const WANTED_RUNS: usize = 4;
const MAX_RUNS: usize = 24;
/// A design is worth a run if it is estimated at no more than this many times the best one's time, or its work.
const TIME_MARGIN: f64 = 1.2;
const WORK_MARGIN: f64 = 2.0;
/// So many shards for each node let a cluster grow that many times before any shard has to be split.
const SHARDS_PER_NODE: usize = 4;

pub struct DesignContest<'a, 'b> {
    pub search: DesignSearch<'a>,
    pub examiner: Examiner<'a, 'b>,
    /// Best first.
    pub finalists: Vec<Finalist>,
    /// What was considered and dropped, in sentences.
    pub notes: Vec<String>,
    /// Why the last design that could not be built could not.
    pub refusal: Option<String>,
    /// How many designs ran and were then ruled out.
    pub set_aside: usize,
    /// Those that `notes` tell of.
    compromises: Vec<Compromise>,
    /// The designs that were ruled out for a compromise. One with a worse compromise has to beat them too.
    outdone: Vec<Finalist>,
    tried: Vec<Blueprint>,
    spent: u64,
}

impl<'a, 'b> DesignContest<'a, 'b> {
    pub fn new(search: DesignSearch<'a>, examiner: Examiner<'a, 'b>) -> Self {
        Self {
            search,
            examiner,
            finalists: Vec::new(),
            notes: Vec::new(),
            refusal: None,
            set_aside: 0,
            compromises: Vec::new(),
            outdone: Vec::new(),
            tried: Vec::new(),
            spent: 0,
        }
    }

    fn case(&self) -> &'a Casework<'a> {
        self.examiner.case
    }

    fn has_budget(&self) -> bool {
        self.finalists.len() < LEAST_RUNS || self.spent < RUNNING_BUDGET && self.finalists.len() < MAX_RUNS
    }

    /// `current` is the run of the set-up as it is.
    pub async fn hold(&mut self, current: Design) -> Result<()> {
        let case = self.case();
        let present = Blueprint::present(case.schema.tables.len());
        let blueprint = Blueprint { tenancy: case.tenancy_in_effect(&present), ..present.clone() };
        self.search.score(&present).await?;
        let built =
            BuiltDesign { blueprint, cluster: case.cluster.clone(), ddl: Vec::new(), changes: Vec::new() };
        self.tried.push(present);
        self.admit(built, Some(current)).await?;
        if case.schema.subjects().next().is_none() {
            return Ok(());
        }
        let candidates = self.search.candidates().await?;
        let Some(&(best, _)) = candidates.first() else { return Ok(()) };
        // The design that a review expects is run whatever its estimate, so that the advice can speak of it.
        // It goes first, and so wins a tie.
        let expected = case.tenancies.first().filter(|tenancy| tenancy.is_evident).map(|_| case.by_tenant(0));
        if let Some(draft) = expected
            && self.try_out(&draft).await?.is_none()
        {
            let (column, cause) = (&case.tenancies[0].column, self.refusal.as_deref().unwrap_or_default());
            self.notes.push(format!("The design by the tenant {column} cannot be built. {cause}"));
        }
        self.try_out(&candidates[0].1).await?;
        let margin = if case.goal == DesignGoal::Latency { TIME_MARGIN } else { WORK_MARGIN };
        for (score, draft) in &candidates {
            let is_near = *score <= Score { charged_ms: margin * best.charged_ms, ..best };
            let is_wanted = self.finalists.len() < WANTED_RUNS && score.soundness() <= best.soundness();
            if self.has_budget() && (is_wanted || is_near && self.finalists.len() < 2 * WANTED_RUNS) {
                self.try_out(draft).await?;
            }
        }
        if case.goal == DesignGoal::Latency {
            self.follow_measurements().await?;
        } else if self.finalists.first().is_some_and(|first| first.score.soundness() > best.soundness())
            && let Some((_, draft)) = self.search.candidates().await?.first()
        {
            // The runs have shown failures that no plan did, and the search now knows of them.
            self.try_out(draft).await?;
        }
        self.rule_out_wreckage();
        self.try_without_exceptions().await?;
        self.demand_clear_gains().await?;
        self.try_primary_keys().await?;
        self.reconsider_shards().await?;
        self.demand_clear_gains().await
    }

    /// One statement that fails on the tenant's design would otherwise make way for any design that runs it.
    fn rule_out_wreckage(&mut self) {
        let (case, before) = (self.case(), self.finalists.len());
        if self.search.pins.iter().all(Option::is_none) {
            let best = self.finalists.first().and_then(|best| case.wreckage(&best.blueprint));
            self.notes.extend(best);
            self.finalists.retain(|finalist| case.wreckage(&finalist.blueprint).is_none());
            self.set_aside += before - self.finalists.len();
        }
    }

    /// Runs the best design with all of the tenant's tables on the tenant, to see what its exceptions gain.
    async fn try_without_exceptions(&mut self) -> Result<()> {
        let (case, Some(best)) = (self.case(), self.finalists.first()) else { return Ok(()) };
        let Some(tenancy) = case.tenancy(&best.blueprint).filter(|it| it.is_evident && !best.ddl.is_empty())
        else {
            return Ok(());
        };
        let mut draft = Blueprint { is_balanced: false, ..best.blueprint.clone() };
        let exceptions: Vec<_> = case.exceptions(&draft, tenancy).collect();
        for (at, member) in exceptions.iter().filter_map(|&at| Some((at, tenancy.members[at].as_ref()?))) {
            draft.put(at, case.unless_there(at, Site::by(&member.name)));
        }
        if !exceptions.is_empty() && case.goal == DesignGoal::Throughput {
            self.try_out(&draft).await?;
            // What those tables left the tenant for, a global index may do as well.
            for at in exceptions {
                let serves = |change: &DesignChange| {
                    let mut across = tenancy.searches_across(&case.schema, at).into_iter();
                    matches!(change, DesignChange::AddIndex { column, .. } if across.any(|it| it.pinned.contains(column)))
                };
                let bits =
                    case.space.offers[at].indexes.iter().enumerate().filter(|(_, change)| serves(change));
                draft.choices[at].indexes |= bits.map(|(bit, _)| 1 << bit).sum::<u8>();
            }
            self.try_out(&draft).await?;
        }
        Ok(())
    }

    /// Runs the best design with its parents on their primary keys, to see what their natural keys gain.
    async fn try_primary_keys(&mut self) -> Result<()> {
        let (case, Some(best)) = (self.case(), self.finalists.first()) else { return Ok(()) };
        let mut draft = Blueprint { is_balanced: false, ..best.blueprint.clone() };
        let mut parents = case.parents_by_natural_keys(&draft);
        parents.retain(|&at| self.search.pins[at].is_none());
        if parents.is_empty() || case.goal != DesignGoal::Throughput {
            return Ok(());
        }
        for at in parents {
            let (table, natural) = (case.schema.table(at), case.site(&best.blueprint, at).key());
            let serves_look_ups = |change: &DesignChange| matches!(change, DesignChange::AddIndex { column, .. } if table.column_names(&[*column]) == natural);
            let index = case.space.offers[at].indexes.iter().position(serves_look_ups);
            draft.put(at, case.unless_there(at, Site::Key(table.column_names(&table.primary_key).into())));
            draft.choices[at].indexes = best.blueprint.choices[at].indexes | index.map_or(0, |bit| 1 << bit);
        }
        self.try_out(&draft).await?;
        self.demand_clear_gains().await
    }

    /// Rules out the best design for as long as another carries nearly as much with more room to grow.
    async fn demand_clear_gains(&mut self) -> Result<()> {
        let case = self.case();
        while case.goal == DesignGoal::Throughput
            && let Some((best, others)) = self.finalists.split_first()
            && let Some((compromise, gain)) =
                others.iter().chain(&self.outdone).find_map(|other| case.needless_compromise(best, other))
        {
            // The best of several designs with one compromise speaks for them all.
            if !self.compromises.contains(&compromise) {
                self.notes.push(compromise.note(gain));
                self.compromises.push(compromise);
            }
            self.outdone.push(Finalist { cluster: None, ..self.finalists.remove(0) });
            self.finalists = ranked(std::mem::take(&mut self.finalists), case.goal);
            self.set_aside += 1;
        }
        self.rebuild_best().await
    }

    /// Only the best finalist keeps its rows, so one that has moved up needs them again.
    pub async fn rebuild_best(&mut self) -> Result<()> {
        let case = self.case();
        if let Some(best) = self.finalists.first_mut().filter(|best| best.cluster.is_none()) {
            let mut cluster = case.cluster.clone();
            apply(&mut cluster, &best.ddl.join(";"), case.monitor).await??;
            best.cluster = Some(cluster);
        }
        Ok(())
    }

    /// Times are estimated by the same model that measures them, so each run corrects the estimates, and the search goes on.
    async fn follow_measurements(&mut self) -> Result<()> {
        while self.has_budget() && self.tried.len() < 2 * MAX_RUNS {
            let Some(best) = self.finalists.first().map(|best| best.score) else { break };
            let bound = if self.finalists.len() < WANTED_RUNS {
                f64::INFINITY
            } else {
                TIME_MARGIN * best.charged_ms
            };
            let next =
                self.search.most_promising(&self.tried, best, Score { charged_ms: bound, ..best }).await?;
            let Some(draft) = next else { break };
            self.try_out(&draft).await?;
        }
        Ok(())
    }

    /// Returns the blueprint of the finalist that stands for `draft`, if one can be built.
    pub async fn try_out(&mut self, draft: &Blueprint) -> Result<Option<Blueprint>> {
        let case = self.case();
        let tenancy =
            draft.tenancy.filter(|_| case.keeps_its_tenant(draft)).or_else(|| case.tenancy_in_effect(draft));
        let blueprint = case.complete(&Blueprint { tenancy, ..draft.clone() }, &self.search.pins);
        self.tried.push(draft.clone());
        let is_same = |known: &&Blueprint| {
            (&known.choices, known.shards, known.is_balanced) == (&blueprint.choices, blueprint.shards, false)
                && (blueprint.tenancy.is_none()
                    || known.tenancy == blueprint.tenancy
                    || known.choices.iter().all(|it| *it == Default::default()))
        };
        if let Some(known) = self.finalists.iter().map(|finalist| &finalist.blueprint).find(is_same) {
            return Ok(Some(known.clone()));
        }
        case.monitor.set_label(&format!("Finalist {}: moving rows", self.finalists.len()));
        let rows_before = case.monitor.runtime.rows_handled();
        let built = match BuiltDesign::new(case, blueprint, &self.search.pins).await? {
            Ok(built) => built,
            Err(refusal) => {
                self.refusal = Some(refusal);
                return Ok(None);
            }
        };
        let (blueprint, steps) = (built.blueprint.clone(), built.ddl.len() as u64);
        if let Some(known) = self
            .finalists
            .iter()
            .find(|known| known.ddl == built.ddl && (blueprint.tenancy.is_none() || steps == 0))
        {
            return Ok(Some(known.blueprint.clone()));
        }
        self.admit(built, None).await?;
        self.spent += case.monitor.runtime.rows_handled() - rows_before + ROWS_PER_DDL * steps;
        Ok(Some(blueprint))
    }

    async fn admit(&mut self, built: BuiltDesign, mut run: Option<Design>) -> Result<()> {
        let case = self.case();
        // Repartitioning is only worth showing if it mends a statement.
        let (mut next, mut broken_before) = (Some(built), None);
        while let Some(built) = next.take() {
            let name = if run.is_some() {
                "Current design".into()
            } else {
                format!("Finalist {}", self.finalists.len())
            };
            let finalist = self.examiner.examine(&name, built, run.take(), &self.search.pins).await?;
            let runs = [Some(&finalist.as_written), finalist.with_rewrites.as_ref()].into_iter().flatten();
            self.spent += ROWS_PER_STATEMENT
                * runs.flat_map(|run| &run.statements).map(|it| it.digests.len() as u64).sum::<u64>();
            if case.goal == DesignGoal::Latency
                && !finalist.blueprint.is_balanced
                && finalist.blueprint.shards.is_none()
            {
                self.search.model(&finalist.blueprint).record(&finalist.blueprint, finalist.judged());
            }
            for &at in &finalist.broken {
                self.search.model(&finalist.blueprint).record_failure(&finalist.blueprint, at);
            }
            if finalist.blueprint.repartitions
                && broken_before.is_some_and(|count| finalist.broken.len() >= count)
            {
                break;
            }
            broken_before = (!finalist.blueprint.repartitions).then_some(finalist.broken.len());
            next = BuiltDesign::repartitioning(case, &finalist).await?;
            if next.is_none() && !finalist.blueprint.is_balanced {
                next = BuiltDesign::balanced(case, &finalist).await?;
            }
            self.finalists.push(finalist);
            self.finalists = ranked(std::mem::take(&mut self.finalists), case.goal);
            self.finalists.iter_mut().skip(1).for_each(|finalist| finalist.cluster = None);
        }
        Ok(())
    }

    /// Tries the best design with more shards if some nodes have too few, and with fewer if statements visit them all.
    async fn reconsider_shards(&mut self) -> Result<()> {
        let (case, Some(best)) = (self.case(), self.finalists.first()) else { return Ok(()) };
        let Some(database) = best.cluster.as_ref().map(|cluster| cluster.database()) else { return Ok(()) };
        let built = |at: usize| database.catalog.table(case.schema.tables[at].name()).ok();
        let shards_of = |at: usize| {
            let map = built(at)?.placement.map()?;
            matches!(map.scheme, Scheme::Hash | Scheme::Murmur(_)).then_some(map.nodes.len())
        };
        let Some(shards) =
            case.schema.subjects().filter_map(shards_of).max().filter(|_| case.may(DesignMove::ShardCount))
        else {
            return Ok(());
        };
        let (nodes, run) = (database.catalog.node_count(), best.judged());
        let wanted = SHARDS_PER_NODE * nodes;
        let visits = || {
            run.statements
                .iter()
                .zip(&self.examiner.bench.workload.queries)
                .map(|(trial, query)| (trial.reach, query.weight))
        };
        let scattered: f64 =
            visits().filter(|(reach, _)| *reach >= shards as f64).map(|(reach, weight)| reach * weight).sum();
        let scatters = scattered > CLEAR_GAIN * visits().map(|(reach, weight)| reach * weight).sum::<f64>();
        let is_too_few = shards < wanted && shards % nodes != 0;
        let is_too_many = shards > wanted && scatters && case.goal == DesignGoal::Throughput;
        if !(is_too_few || is_too_many && self.has_budget()) {
            return Ok(());
        }
        let mut draft = Blueprint { shards: Some(wanted), is_balanced: false, ..best.blueprint.clone() };
        let is_hashed =
            |&at: &usize| shards_of(at).is_some() && built(at).is_some_and(|table| !is_ranged(table));
        for at in (0..draft.choices.len()).filter(is_hashed).collect::<Vec<_>>() {
            draft.choices[at].site = Site::clone(case.site(&best.blueprint, at));
        }
        self.try_out(&draft).await.map(drop)
    }
}
