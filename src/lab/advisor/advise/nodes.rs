//! How many nodes a design needs.

use super::blueprint::Site;
use super::casework::Casework;
use super::finalist::{Examiner, Finalist};
use super::wire::{DesignGoal, NodeNeed};
use crate::base::error::Result;
use crate::base::limits::MAX_NODES;
use crate::base::words::{brief, counted, percent, size};
use crate::lab::advisor::scale::resized;
use crate::lab::load::{BottleneckKind, LoadModel, Throughput, rate};

/// A cluster is sized to be this busy at the rate that it has to carry.
const TARGET_USE: f64 = 0.7;
/// The tables may take this share of the memory. The rest is for sorts, connections and growth.
const MEMORY_USE: f64 = 0.7;
/// So many sizes are really tried, starting from the estimate.
const SIZES_TRIED: usize = 4;

impl Throughput {
    /// The transactions a second that the busiest worker lets through.
    fn of_workers(&self) -> f64 {
        self.worker_tps.iter().copied().fold(f64::INFINITY, f64::min)
    }

    /// The same, if the coordinator is what holds the cluster back.
    pub(super) fn beyond_the_coordinator(&self) -> Option<f64> {
        self.bottleneck.as_ref().filter(|limit| limit.kind == BottleneckKind::Coordinator)?;
        Some(self.of_workers()).filter(|tps| tps.is_finite())
    }
}

/// From the design's one run: the workers' work is taken to be shared among any number as evenly as it is now.
pub fn estimate_need(case: &Casework, finalist: &Finalist, model: &LoadModel) -> NodeNeed {
    if case.schema.subjects().any(|at| *case.site(&finalist.blueprint, at) == Site::Local) {
        let summary = "More nodes cannot help the tables on the coordinator.".into();
        return NodeNeed { summary, ..NodeNeed::default() };
    }
    let (run, [sharded, copied]) = (finalist.judged(), finalist.bytes_in_use);
    let memory = MEMORY_USE * model.memory_gb * (1_u64 << 30) as f64;
    let for_memory = ((sharded / (memory - copied)).ceil() as usize).max(1);
    let fits = copied < memory && for_memory <= MAX_NODES;
    let (used, share, each) = (size(sharded + copied), percent(MEMORY_USE), brief(model.memory_gb));
    let mut sentences = vec![match fits {
        true => format!(
            "It takes {} to hold the tables in use, {used}, in {share} of {each} GB of memory{}.",
            counted(for_memory as u64, "worker"),
            if for_memory > 1 { " each" } else { "" }
        ),
        false => format!(
            "The tables in use, {used}, do not fit in {share} of the memory of any number of workers with {each} GB."
        ),
    }];
    let mut need = NodeNeed { nodes: fits.then_some(for_memory), ..NodeNeed::default() };
    let per_worker = run.throughput.of_workers() / run.nodes as f64;
    if per_worker.is_finite() && (case.goal == DesignGoal::Throughput || case.options.rate.is_some()) {
        let ceiling = run.throughput.ceiling.as_ref();
        need.most_useful = ceiling
            .map(|limit| ((limit.max_tps / per_worker).ceil() as usize).max(need.nodes.unwrap_or(1)))
            .filter(|&most| most <= MAX_NODES);
        sentences.push(format!(
            "With {}, each can carry about {} transactions a second.",
            counted(run.nodes as u64, "worker"),
            rate(per_worker)
        ));
        sentences.extend(ceiling.zip(need.most_useful).map(|(limit, most)| {
            let remedy = if limit.kind == BottleneckKind::Coordinator {
                " Further coordinators would lift that."
            } else {
                ""
            };
            format!(
                "More than {} would carry no more, since {} holds the cluster to {}.{remedy}",
                counted(most as u64, "worker"),
                limit.phrase,
                rate(limit.max_tps)
            )
        }));
        let shards = finalist.groups.iter().map(|group| group.shards).max().unwrap_or(0);
        if need.most_useful.is_some_and(|most| most > shards) && shards > run.nodes {
            sentences.push(format!("Beyond {shards} workers, its tables need more shards."));
        }
        if let Some(wanted) = case.options.rate {
            let for_rate = ((wanted / TARGET_USE / per_worker).ceil() as usize).max(need.nodes.unwrap_or(1));
            let limit = ceiling.filter(|limit| limit.max_tps < wanted);
            need.nodes = Some(for_rate).filter(|&nodes| limit.is_none() && nodes <= MAX_NODES);
            let verdict = match (need.nodes, limit) {
                (Some(nodes), _) => {
                    let nodes = counted(nodes as u64, "worker");
                    format!(
                        "For {} transactions a second it needs about {nodes}, each {} busy at most.",
                        rate(wanted),
                        percent(TARGET_USE)
                    )
                }
                (None, Some(limit)) => format!(
                    "No number of workers carries {} transactions a second, because of {}.",
                    rate(wanted),
                    limit.phrase
                ),
                (None, None) => format!(
                    "{} transactions a second would take more than {MAX_NODES} workers.",
                    rate(wanted)
                ),
            };
            sentences.insert(0, verdict);
        }
    }
    NodeNeed { summary: sentences.join(" "), ..need }
}

impl Examiner<'_, '_> {
    /// Holds an estimate for a rate against real runs on that many nodes, since keys may spread less evenly there.
    pub async fn confirm_need(&mut self, finalist: &mut Finalist, need: &mut NodeNeed) -> Result<()> {
        let (Some(wanted), Some(mut nodes), Some(cluster)) =
            (self.case.options.rate, need.nodes, finalist.cluster.take())
        else {
            return Ok(());
        };
        let rest = need.summary.split_once(". ").map(|(_, rest)| rest.to_owned()).unwrap_or_default();
        for attempt in 1..=SIZES_TRIED {
            let (name, resized) =
                (counted(nodes as u64, "worker"), resized(&cluster, nodes, self.case.monitor).await?);
            let run = self.run_rewritten(&name, &resized, &mut finalist.rewrites).await?.throughput;
            let workers_carry = run.of_workers();
            let is_enough = run.max_tps >= wanted && TARGET_USE * workers_carry >= wanted;
            let is_last = attempt == SIZES_TRIED || nodes == MAX_NODES;
            if is_enough || is_last && run.max_tps >= wanted {
                let most = rate(run.max_tps);
                need.summary = format!(
                    "For {} transactions a second it needs {name}, on which it carries up to {most}. {rest}",
                    rate(wanted)
                );
                need.nodes = Some(nodes);
                break;
            } else if is_last {
                let limit =
                    run.bottleneck.map(|limit| format!(", because of {}", limit.phrase)).unwrap_or_default();
                need.summary = format!(
                    "Even on {name} it carries only {} of the {} transactions a second{limit}.",
                    rate(run.max_tps),
                    rate(wanted)
                );
                need.nodes = None;
                break;
            }
            let more = (nodes as f64 * wanted / (TARGET_USE * workers_carry)).ceil() as usize;
            nodes = more.clamp(nodes + 1, 2 * nodes).min(MAX_NODES);
        }
        Ok(())
    }
}
