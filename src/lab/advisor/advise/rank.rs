//! Puts the designs that really ran in order, and says what decided.

use super::finalist::Finalist;
use super::wire::{DesignGoal, SchemaChangeKind};
use crate::lab::advisor::words::{percent, statements};

/// Something by which one design is better than another.
struct Criterion {
    /// Less is better.
    measure: fn(&Finalist) -> f64,
    /// Measures tie if the larger is at most this share above the smaller.
    tolerance: f64,
    /// For the worse design, given the two measures.
    verdict: fn(f64, f64) -> String,
}

const RUNS_LESS: &str = "It runs less of the workload";

const SOUNDNESS: [Criterion; 4] = [
    Criterion {
        measure: |it| it.score.breaches as f64,
        tolerance: 0.0,
        verdict: |_, _| "It is not what was asked for".into(),
    },
    Criterion { measure: |it| it.score.failed_weight, tolerance: 0.0, verdict: |_, _| RUNS_LESS.into() },
    Criterion {
        measure: |it| it.score.faults as f64,
        tolerance: 0.0,
        verdict: |own, _| if own > 1.0 { "It has faults" } else { "It has a fault" }.into(),
    },
    Criterion {
        measure: |it| it.score.rarely_failed_weight,
        tolerance: 0.0,
        verdict: |_, _| RUNS_LESS.into(),
    },
];

/// Times this close tie, and then a design wins that moves this much less.
pub const TIME_TIE: f64 = 0.01;
const FEWER_ROWS: f64 = 0.25;

const BY_LATENCY: [Criterion; 3] = [
    Criterion {
        measure: |it| it.score.charged_ms,
        tolerance: TIME_TIE,
        verdict: |own, best| format!("It takes {} longer, with the charges", percent(own / best - 1.0)),
    },
    // The time model gives each statement the network to itself, and a real one is shared.
    Criterion {
        measure: |it| TRIVIAL_MOVE + it.moved_share,
        tolerance: FEWER_ROWS,
        verdict: |_, _| "It takes about as long, and moves more rows".into(),
    },
    Criterion {
        measure: |it| it.score.charged_ms,
        tolerance: 0.0,
        verdict: |_, _| "It takes about as long, with the charges".into(),
    },
];

/// Moving up to this share of the rows is not worth a word.
pub const TRIVIAL_MOVE: f64 = 0.001;

/// The load model is no more exact than this.
pub const NEAR_TIE: f64 = 0.05;

const BY_THROUGHPUT: [Criterion; 5] = [
    Criterion {
        measure: |it| 1.0 / it.judged().throughput.max_tps.max(f64::MIN_POSITIVE),
        tolerance: NEAR_TIE,
        verdict: |own, best| format!("It carries {} less", percent(1.0 - best / own)),
    },
    Criterion {
        measure: |it| it.judged().throughput.worker_tps.iter().map(|tps| 1.0 / tps).sum(),
        tolerance: NEAR_TIE,
        verdict: |own, best| {
            format!("It carries as much, with {} more work for the workers", percent(own / best - 1.0))
        },
    },
    // Every further node in a transaction is load as well, of connections and waits, which the model hardly sees.
    Criterion {
        measure: |it| 2.0 - it.judged().throughput.single_node_share,
        tolerance: 2.0 * NEAR_TIE,
        verdict: |_, _| "It carries as much, with fewer transactions on one node".into(),
    },
    Criterion {
        measure: Finalist::fullest_node,
        tolerance: 2.0 * NEAR_TIE,
        verdict: |own, best| {
            format!("It carries as much, with {} more stored on its fullest node", percent(own / best - 1.0))
        },
    },
    Criterion {
        measure: upheaval,
        tolerance: 0.0,
        verdict: |_, _| "It carries as much, but takes more changes to the schema and the queries".into(),
    },
];

/// What a design asks of a team. A lost guarantee or a rewritten query counts for more than a statement of DDL.
fn upheaval(finalist: &Finalist) -> f64 {
    const LOSS: usize = 4;
    let losses = finalist
        .changes
        .iter()
        .filter(|it| it.loss.is_some() && it.kind != SchemaChangeKind::WidenedIdentifier);
    (finalist.ddl.len() + LOSS * (losses.count() + finalist.sound_rewrites().count())) as f64
}

fn criteria(goal: DesignGoal) -> impl Iterator<Item = &'static Criterion> {
    SOUNDNESS.iter().chain(if goal == DesignGoal::Throughput { &BY_THROUGHPUT[..] } else { &BY_LATENCY[..] })
}

/// Best first. Near ties are not transitive, so each place goes to what is left when every criterion has had its turn.
pub fn ranked(mut rest: Vec<Finalist>, goal: DesignGoal) -> Vec<Finalist> {
    let mut order = Vec::new();
    while !rest.is_empty() {
        let mut tied: Vec<_> = (0..rest.len()).collect();
        for Criterion { measure, tolerance, .. } in criteria(goal) {
            let least = tied.iter().map(|&at| measure(&rest[at])).fold(f64::INFINITY, f64::min);
            tied.retain(|&at| measure(&rest[at]) <= least * (1.0 + tolerance));
        }
        order.push(rest.remove(tied.first().copied().unwrap_or(0)));
    }
    order
}

/// Why `design` comes after `best`, without a full stop. `None` if it does not.
pub fn shortfall(design: &Finalist, best: &Finalist, goal: DesignGoal) -> Option<String> {
    for Criterion { measure, tolerance, verdict } in criteria(goal) {
        let (own, others) = (measure(design), measure(best));
        if own > others * (1.0 + tolerance) {
            let broken: Vec<_> =
                design.broken.iter().copied().filter(|at| !best.broken.contains(at)).collect();
            let verdict = verdict(own, others);
            return Some(match verdict == RUNS_LESS && !broken.is_empty() {
                true => format!("{verdict}: it fails on {}, for some values or for all", statements(&broken)),
                false => verdict,
            });
        } else if others > own * (1.0 + tolerance) {
            return None;
        }
    }
    Some("It does no better".into())
}
