//! A design's demands on given hardware, as a network of queues.
//!
//! Each draw becomes an [`itinerary`] of hops through the [`machines`]. From those, [`capacity`] finds the busiest
//! resource in closed form, and [`simulation`] sends them through the queues one event at a time.

mod capacity;
mod itinerary;
mod machines;
mod playback;
mod simulation;

pub use machines::Conditions;
pub use simulation::quantile;

use super::demand::Demands;
use super::model::LoadModel;
use super::{Bottleneck, LoadPoint, Throughput, TransactionReport};
use crate::base::error::Result;
use itinerary::{Itinerary, ItineraryWriter};
use machines::Machines;
use std::rc::Rc;

/// A simulation has kept up if it gets this share of the offered work done.
const KEEPS_UP: f64 = 0.9;

pub struct QueueNetwork {
    pub demands: Rc<Demands>,
    pub model: LoadModel,
    machines: Machines,
    /// Of the draws that succeed. Their shares add up to 1.
    itineraries: Vec<Itinerary>,
    /// For each machine, the milliseconds of each resource that the average transaction takes.
    busy_ms: Vec<[f64; 3]>,
    /// The tightest of each kind, the bottleneck first.
    pub limits: Vec<Bottleneck>,
    connections: usize,
    pub throughput: Throughput,
    /// The share of transactions that need the node that is down.
    pub failed_share: f64,
    pub transactions: Vec<TransactionReport>,
}

impl QueueNetwork {
    pub fn new(demands: Rc<Demands>, model: LoadModel, conditions: &Conditions) -> Result<Self> {
        let machines = Machines::new(&demands, &model, conditions)?;
        let writer = ItineraryWriter { demands: &demands, model: &model, machines: &machines };
        let ran = || demands.transactions.iter().filter(|transaction| !transaction.draws.is_empty());
        let total = ran().map(|transaction| transaction.weight).sum::<f64>().max(f64::MIN_POSITIVE);
        let (mut itineraries, mut transactions) = (Vec::new(), Vec::new());
        let (mut throughput, mut failed_share, mut analytic_share) = (Throughput::default(), 0.0, 0.0);
        for (at, transaction) in demands.transactions.iter().enumerate() {
            let share = if transaction.draws.is_empty() { 0.0 } else { transaction.weight / total };
            let own: Vec<_> = transaction.draws.iter().map(|draw| writer.write(at, draw)).collect();
            let share_of = |test: fn(&Itinerary) -> bool| {
                let passed = own.iter().filter(|itinerary| test(itinerary));
                tidy(passed.fold(0.0, |sum, itinerary| sum + itinerary.share))
            };
            let mut crossings = vec![0; demands.templates.len()];
            own.iter()
                .filter_map(|itinerary| itinerary.crossing)
                .for_each(|template| crossings[template] += 1);
            let crossing =
                (0..crossings.len()).rev().max_by_key(|&at| crossings[at]).filter(|&at| crossings[at] > 0);
            let report = TransactionReport {
                name: transaction.name.clone(),
                weight: transaction.weight,
                single_node_share: share_of(|itinerary| itinerary.crossing.is_none()),
                two_phase_share: share_of(|itinerary| itinerary.two_phase),
                crossing_statement: crossing.map(|template| demands.templates[template].clone()),
                failed_share: share_of(|itinerary| itinerary.fails),
                error: transaction.error.clone(),
                draws: own.len(),
                routed: transaction.routed,
                ..TransactionReport::default()
            };
            throughput.single_node_share =
                tidy(throughput.single_node_share + share * report.single_node_share);
            throughput.two_phase_share = tidy(throughput.two_phase_share + share * report.two_phase_share);
            failed_share = tidy(failed_share + share * report.failed_share);
            analytic_share += if transaction.is_analytic { share } else { 0.0 };
            transactions.push(report);
            let succeeding = own.into_iter().filter(|itinerary| !itinerary.fails);
            itineraries.extend(
                succeeding.map(|itinerary| Itinerary { share: share * itinerary.share, ..itinerary }),
            );
        }
        let succeeding: f64 = itineraries.iter().map(|itinerary| itinerary.share).sum();
        if succeeding > 0.0 {
            itineraries.iter_mut().for_each(|itinerary| itinerary.share /= succeeding);
        } else {
            itineraries.clear();
        }
        throughput.is_transactional = analytic_share < 0.5 && !itineraries.is_empty();
        throughput.template_cpu_ms = cpu_by_template(&itineraries, demands.templates.len());
        let (busy_ms, limits, connections) = (Vec::new(), Vec::new(), 0);
        let mut network = Self {
            demands,
            model,
            machines,
            itineraries,
            busy_ms,
            limits,
            connections,
            throughput,
            failed_share,
            transactions,
        };
        network.find_limits();
        Ok(network)
    }

    /// Whether more is offered than gets done.
    pub fn is_saturated(&self, point: &LoadPoint) -> bool {
        let wanted = point.offered_tps * (1.0 - self.failed_share);
        wanted > self.throughput.max_tps || point.tps < KEEPS_UP * wanted
    }

    /// The transactions that succeed each second, without the simulation's noise where it has kept up.
    pub fn carried_tps(&self, point: &LoadPoint) -> f64 {
        let wanted = (point.offered_tps * (1.0 - self.failed_share)).min(self.throughput.max_tps);
        if point.tps < KEEPS_UP * wanted { point.tps } else { wanted }
    }
}

fn cpu_by_template(itineraries: &[Itinerary], templates: usize) -> Vec<f64> {
    let mut cpu_ms = vec![0.0; templates];
    for Itinerary { share, hops, legs, .. } in itineraries {
        for hop in hops {
            if let Some(sum) = cpu_ms.get_mut(hop.template) {
                *sum += share * legs[hop.legs.clone()].iter().map(|leg| leg.busy_ms[0]).sum::<f64>();
            }
        }
    }
    cpu_ms
}

/// Thousands of shares that add up to the whole should give exactly 1.
fn tidy(share: f64) -> f64 {
    if share > 1.0 - 1e-9 { 1.0 } else { share }
}
