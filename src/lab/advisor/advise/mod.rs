//! Finds a better design, in three stages that each cost more and look at fewer designs.
//!
//! 1. Reasoning. The [`schema`] and the workload's [`usage`] give the [`tenant_signs`], a [`tenancy`] and a
//!    [`space`] of placements.
//! 2. Planning. The [`search`] walks from a few drafts by the estimates of the [`model`], which moves no row.
//! 3. Running. The [`contest`] builds each [`finalist`] by its [`script`], with a [`rewrite`] where one is needed.

mod blueprint;
mod casework;
mod charge;
mod completion;
mod compromise;
mod contest;
mod estimate;
mod families;
mod finalist;
mod findings;
mod foreign_keys;
mod goal;
mod groups;
mod journeys;
mod keys;
mod local_indexes;
mod model;
mod nodes;
mod obstacles;
mod rank;
mod reasons;
mod request;
mod rewrite;
mod schema;
mod script;
mod search;
mod side_effects;
mod space;
mod summary;
mod tenancy;
mod tenant_signs;
mod uniqueness;
mod usage;
mod why_not;
pub mod wire;

use super::compare::{all_equal, cross_check};
use super::trial::FixedWorkload;
use super::words::listed;
use super::{Design, verdict};
use crate::base::error::{Error, Result};
use crate::cluster::Cluster;
use crate::lab::load::{LoadModel, checked_rate};
use crate::lab::monitor::Monitor;
use casework::{Casework, present_sites};
use contest::DesignContest;
use finalist::{Examiner, Finalist, failing_shares};
use keys::SiteJudge;
use model::CostModel;
use request::AdviceRequest;
use schema::SchemaMap;
use search::DesignSearch;
use space::Survey;
use tenancy::TenantFinder;
use usage::Usage;
use wire::{Advice, AdviceOptions, AdvisedDesign, DesignGoal, KeyAnswer};

/// Besides the current design.
const DESIGNS_SHOWN: usize = 3;
/// A design that does this many times worse than the best is no alternative.
const FAR_BEHIND: f64 = 4.0;

pub async fn advise(
    cluster: &Cluster,
    workload: &str,
    options: &AdviceOptions,
    monitor: &Monitor,
) -> Result<Advice> {
    let database = cluster.database();
    let hardware = LoadModel::new(&database.settings.profile.load, &options.model)?;
    options.rate.map(checked_rate).transpose()?;
    let mut bench = FixedWorkload::new(workload, cluster, &options.model, monitor).await?;
    bench.fix_generated_values();
    bench.workload.thin_out();
    let mut schema = SchemaMap::new(database, &bench.workload);
    let request = AdviceRequest::read(options, &schema, database)?;
    let current = bench.run("Current design", cluster, (0, 5)).await?;
    let goal = match options.goal {
        Some(goal) => goal,
        None => goal::goal_of(&current, &bench, cluster, &schema).await?,
    };

    let usage = Usage::study(&bench, cluster, &mut schema).await?;
    monitor.set_label("Looking for the tenant");
    let families = families::key_families(&schema, &bench.workload);
    let finder = TenantFinder { schema: &schema, database, options, goal, monitor };
    let signs = tenant_signs::tenant_signs(&schema, &families, &bench.workload);
    let (tenancies, unfit_tenants) = finder.find(&signs, &request).await?;
    request.check_carried_keys(&schema, &tenancies)?;
    if let Some(tenancy) = tenancies.iter().find(|tenancy| tenancy.is_evident) {
        for table in 0..schema.tables.len() {
            schema.tables[table].belonging = tenancy.belonging(&schema, table);
        }
    }
    let judge = SiteJudge { schema: &schema, database, monitor };
    let space =
        Survey { judge, usage: &usage, tenancies: &tenancies, options }.space(&request.sites()).await?;
    let case = Casework {
        invocation: bench.invocation(),
        present: present_sites(&schema, database),
        barred_sites: Default::default(),
        barred_links: Default::default(),
        cluster,
        monitor,
        options,
        goal,
        schema,
        usage,
        families,
        tenancies,
        space,
    };

    let examiner =
        Examiner { case: &case, bench: &mut bench, failing_today: failing_shares(&current), runs: 0 };
    let (losses, mut models) = (examiner.losses(), Vec::new());
    for tenancy in std::iter::once(None).chain((0..case.tenancies.len()).map(Some)) {
        models.push(CostModel::new(&case, tenancy, &mut examiner.bench.workload, &losses).await?);
    }
    let mut contest = DesignContest::new(DesignSearch::new(&case, models, &request.pins), examiner);
    contest.notes = unfit_tenants;
    contest.hold(current).await?;
    refuse_breaches(&contest)?;
    let mut answers = Vec::new();
    for question in &request.questions {
        answers.push(contest.why_not(question).await?);
    }
    conclude(contest, answers, &hardware).await
}

/// Advice that broke a pin in silence would be worse than none.
fn refuse_breaches(contest: &DesignContest) -> Result<()> {
    if contest.finalists.first().is_none_or(|best| best.score.breaches == 0) {
        return Ok(());
    }
    let case = contest.examiner.case;
    let mut pins = contest.search.pins.iter().enumerate();
    let obstacle = pins.find_map(|(at, pin)| {
        Some(format!("{}: {}", case.schema.tables[at].name(), case.obstacle(at, pin.as_ref()?)?))
    });
    let detail = obstacle
        .or(contest.refusal.clone())
        .unwrap_or_else(|| "A foreign key would have to be dropped.".into());
    Err(Error::invalid_parameter_value("no design keeps to these pins")
        .with_detail(detail)
        .with_hint("Pin fewer tables, or forbid fewer moves."))
}

async fn conclude(
    contest: DesignContest<'_, '_>,
    why_not: Vec<KeyAnswer>,
    hardware: &LoadModel,
) -> Result<Advice> {
    let DesignContest { search, mut examiner, finalists, notes, set_aside, .. } = contest;
    let case = examiner.case;
    let method = case.method(search.estimated.len(), finalists.len() + set_aside);
    let mut finalists = worth_showing(case, finalists);
    let mut needs: Vec<_> =
        finalists.iter().map(|finalist| nodes::estimate_need(case, finalist, hardware)).collect();
    if let Some((best, need)) = finalists.first_mut().zip(needs.first_mut()) {
        examiner.confirm_need(best, need).await?;
    }
    let indexed_tps = examiner.capacity_with_indexes().await?;
    let (bench, workload) = (&*examiner.bench, &examiner.bench.workload);
    let current =
        finalists.iter().find(|finalist| finalist.ddl.is_empty()).map(|finalist| finalist.as_written.clone());
    let current = current.ok_or_else(|| Error::internal("the current design has not run"))?;
    finalists.iter_mut().for_each(|finalist| {
        forget_incomparable(&mut finalist.as_written, &current, workload.workload.is_log)
    });
    let statements =
        cross_check(bench, &mut finalists.iter_mut().map(|it| &mut it.as_written).collect::<Vec<_>>());

    let mut designs = Vec::new();
    for (finalist, nodes_needed) in finalists.iter().zip(needs) {
        let (blueprint, is_best) = (&finalist.blueprint, designs.is_empty());
        let gain = reasons::largest_gain(finalist.judged(), &current, &statements)
            .filter(|_| case.goal == DesignGoal::Latency);
        let shortfall = || {
            rank::shortfall(finalist, &finalists[0], case.goal)
                .unwrap_or_else(|| "It is nearly as good".into())
        };
        let (coordinator, workers) = finalist.node_bytes.split_last().unwrap_or((&0.0, &[]));
        designs.push(AdvisedDesign {
            design: finalist.as_written.clone(),
            current: finalist.ddl.is_empty(),
            title: case.title_beside(finalist, &finalists[0]),
            standing: if is_best { "Advised".into() } else { shortfall() },
            tenant: case.tenancy(blueprint).map(|tenancy| tenancy.column.clone()),
            ddl: finalist.ddl.clone(),
            ddl_note: case.ddl_note(blueprint),
            charged_ms: finalist.score.charged_ms,
            reasons: case.reasons(finalist).into_iter().chain(gain).collect(),
            faults: case.faults(blueprint),
            warnings: case
                .premature(finalist, &current, indexed_tps)
                .filter(|_| is_best)
                .into_iter()
                .chain(case.warnings(finalist))
                .chain(case.side_effects(finalist, workload))
                .collect(),
            rewritten: finalist.with_rewrites.as_ref().map(findings::figures_of),
            queries: case.query_findings(finalist, &current, workload),
            changes: finalist.changes.clone(),
            local_indexes: case.local_indexes(blueprint).into_iter().map(|it| case.index_name(it)).collect(),
            left_behind: case.left_behind(blueprint, &search.pins),
            groups: finalist.groups.clone(),
            node_bytes: workers.to_vec(),
            coordinator_bytes: *coordinator,
            with_rewrites: finalist.with_rewrites.clone(),
            nodes_needed,
        });
    }
    let (best, is_empty) =
        (&designs[0], |at: &usize| case.schema.tables[*at].is_used && !case.schema.is_subject(*at));
    let empty_tables = super::ordering::distinct(
        (0..case.schema.tables.len()).filter(is_empty).map(|at| case.schema.tables[at].name().to_owned()),
    );
    let recommendation = match designs.iter().find(|design| design.current) {
        Some(current) if case.schema.subjects().next().is_some() => {
            case.recommendation(&finalists[0].blueprint, best, (current, indexed_tps), designs.get(1))
        }
        _ if empty_tables.is_empty() => {
            let mut errors = current.statements.iter().zip(1..).filter_map(|(trial, number)| {
                Some(format!(" Statement {number} fails: {}.", trial.error.as_ref()?.message))
            });
            let cause = errors.next().unwrap_or_default();
            vec![format!("There is nothing to advise on, since no statement that runs uses a table.{cause}")]
        }
        _ => vec!["There is no advice without rows.".into()],
    };
    let offer = match &empty_tables[..] {
        [] => String::new(),
        [only] => format!(" Generate data for {only}, which is empty, to have it judged."),
        several => format!(" Generate data for {}, which are empty, to have them judged.", listed(several)),
    };
    // A small sample says little of the rows that move, which a look-up does not depend on.
    let doubted = (case.goal == DesignGoal::Latency).then(|| best.judged());
    Ok(Advice {
        summary: recommendation.join(" ")
            + &offer
            + &verdict::caveats(&workload.workload, doubted.into_iter()),
        assumptions: case.assumptions(workload, hardware, best),
        system: case.database().settings.profile.name.title().into(),
        results_equal: all_equal(&statements),
        ruled_out: [&case.space.ruled_out[..], &notes].concat(),
        goal: case.goal,
        recommendation,
        method,
        designs,
        statements,
        empty_tables,
        why_not,
    })
}

/// Results cannot be held against today's where `*` has gained a column, or after a write of a script has failed.
fn forget_incomparable(run: &mut Design, current: &Design, is_log: bool) {
    let mut is_out_of_step = false;
    for (trial, todays) in run.statements.iter_mut().zip(&current.statements) {
        is_out_of_step |= !is_log && trial.error.is_some() && todays.figures.write_amplification.is_some();
        for (digest, other) in trial.digests.iter_mut().zip(&todays.digests) {
            digest.take_if(|own| is_out_of_step || other.is_some_and(|other| other.columns != own.columns));
        }
    }
}

/// The current design and the best others, still in order, each with its final name. The best design by the
/// application's tenant is shown whatever its rank.
fn worth_showing(case: &Casework, finalists: Vec<Finalist>) -> Vec<Finalist> {
    let is_by_tenant = |it: &Finalist| case.tenancy(&it.blueprint).is_some_and(|tenancy| tenancy.is_evident);
    let expected = finalists
        .iter()
        .position(is_by_tenant)
        .filter(|&at| !finalists[at].ddl.is_empty() && finalists[at].score.breaches == 0);
    let (mut shown, mut options) = (Vec::<Finalist>::new(), 0);
    for (rank, mut finalist) in finalists.into_iter().enumerate() {
        let room = DESIGNS_SHOWN - usize::from(expected.is_some_and(|at| at > rank));
        let name = if finalist.ddl.is_empty() {
            "Current".into()
        } else if expected == Some(rank) || options < room && is_alternative(case, &finalist, &shown) {
            options += 1;
            format!("Option {options}")
        } else {
            continue;
        };
        finalist.with_rewrites.iter_mut().for_each(|run| run.name.clone_from(&name));
        finalist.as_written.name = name;
        shown.push(finalist);
    }
    shown
}

/// Whether someone might choose it over those that are `better`: it is as sound as the best and not far behind, and
/// does not just add changes to one of them.
fn is_alternative(case: &Casework, finalist: &Finalist, better: &[Finalist]) -> bool {
    let (Some(best), goal) = (better.first(), case.goal) else { return true };
    // Whoever is told to keep a faulty design wants to see what stands in the way of a sound one.
    if better.len() == 1
        && best.ddl.is_empty()
        && finalist.score.breaches == 0
        && finalist.score.faults < best.score.faults
    {
        return true;
    }
    let time = |it: &Finalist| it.judged().modelled_ms();
    let behind = match goal {
        DesignGoal::Latency => time(finalist) / time(best),
        DesignGoal::Throughput => best.judged().throughput.max_tps / finalist.judged().throughput.max_tps,
    };
    let adds_nothing_to = |other: &Finalist| {
        let [own, others] =
            [&finalist.blueprint, &other.blueprint].map(|it| (&it.choices, it.shards, it.repartitions));
        let only_adds = other.ddl.iter().all(|statement| finalist.ddl.contains(statement));
        own == others
            || !other.ddl.is_empty() && case.title_beside(finalist, best) == case.title_beside(other, best)
            || only_adds
                && match goal {
                    DesignGoal::Latency => time(finalist) >= (1.0 - verdict::SAME_TIME) * time(other),
                    DesignGoal::Throughput => !other.ddl.is_empty(),
                }
    };
    finalist.score.soundness() == best.score.soundness()
        && behind <= FAR_BEHIND
        && !better.iter().any(adds_nothing_to)
}
