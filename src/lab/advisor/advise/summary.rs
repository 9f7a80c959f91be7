//! The advice in a few sentences, how it came about, and what it rests on.

use super::blueprint::{Blueprint, Site};
use super::casework::Casework;
use super::charge;
use super::rank::NEAR_TIE;
use super::reasons::named_or_counted;
use super::rewrite::CHECKED_DRAWS;
use super::wire::{AdvisedDesign, DesignGoal, SchemaChange, SchemaChangeKind};
use crate::base::words::{brief, counted, grouped, listed, percent};
use crate::lab::advisor::words::{self, duration};
use crate::lab::load::{LoadModel, rate};
use crate::lab::workload::BoundWorkload;

impl Casework<'_> {
    /// What to do, what that gains, and what it takes. `current` comes with what it carries once it has the indexes that
    /// it lacks.
    pub fn recommendation(
        &self,
        blueprint: &Blueprint,
        best: &AdvisedDesign,
        current: (&AdvisedDesign, Option<f64>),
        runner_up: Option<&AdvisedDesign>,
    ) -> Vec<String> {
        let instruction = if best.current { keeping(best, runner_up) } else { self.instruction(blueprint) };
        vec![instruction, self.gain(best, current), price(best)]
    }

    fn instruction(&self, design: &Blueprint) -> String {
        let parts = self.placements(design, &|at| design.moves(at));
        let (keyed, others): (Vec<_>, Vec<_>) = parts.iter().partition(|(_, site)| !site.key().is_empty());
        let shown = if keyed.len() > 3 { 2 } else { 3 };
        let mut keys: Vec<_> = keyed
            .iter()
            .take(shown)
            .map(|(names, site)| format!("{} {}", named_or_counted(names), site.describe()))
            .collect();
        let rest: usize = keyed.iter().skip(shown).map(|(names, _)| names.len()).sum();
        keys.extend((rest > 0).then(|| format!("{rest} by other keys")));
        let mut steps = Vec::from_iter((!keys.is_empty()).then(|| format!("shard {}", listed(&keys))));
        steps.extend(others.iter().map(|(names, site)| match site {
            Site::Replicated => format!("replicate {}", named_or_counted(names)),
            _ => format!("have {} {}", named_or_counted(names), site.describe()),
        }));
        let extras = self.extras(design);
        let mut text = if steps.is_empty() { "keep the keys".into() } else { steps.join(", and ") };
        text.replace_range(..1, &text[..1].to_uppercase());
        if extras.is_empty() { text + "." } else { format!("{text}, with {}.", listed(&extras)) }
    }

    fn gain(&self, best: &AdvisedDesign, (current, indexed_tps): (&AdvisedDesign, Option<f64>)) -> String {
        let (after, before) = (best.judged(), &current.design);
        let nodes = counted(after.nodes as u64, "node");
        let (own, todays, is_worse) = match self.goal {
            DesignGoal::Throughput => {
                let (most, share) = (after.throughput.max_tps, percent(after.throughput.single_node_share));
                let own = format!(
                    "carries about {} transactions a second in the load model, {share} of them on one node",
                    rate(most)
                );
                let todays = before.throughput.max_tps;
                match indexed_tps.filter(|&tps| !best.current && tps > (1.0 + NEAR_TIE) * todays) {
                    Some(tps) => {
                        let both = format!(
                            "carries {}, or {} with the indexes that it lacks",
                            rate(todays),
                            rate(tps)
                        );
                        (own, both, most < tps)
                    }
                    None => (own, format!("carries {}", rate(todays)), most < todays),
                }
            }
            DesignGoal::Latency => {
                let time = if after.total.extrapolated.is_some() { "extrapolated" } else { "modelled" };
                let own = format!("runs the workload in {} of {time} time", duration(after.modelled_ms()));
                (
                    own,
                    format!("takes {}", duration(before.modelled_ms())),
                    after.modelled_ms() > before.modelled_ms(),
                )
            }
        };
        let refused: Vec<_> =
            before.failures().into_iter().filter(|at| !after.failures().contains(at)).collect();
        let contrast = match current.faults.first() {
            _ if best.current && best.rewritten.is_none() => String::new(),
            _ if !refused.is_empty() => {
                format!(", and runs {}, which the current design cannot", words::statements(&refused))
            }
            Some(_) if is_worse && self.is_on_one_machine() => {
                let lifted =
                    after.throughput.beyond_the_coordinator().filter(|_| self.goal == DesignGoal::Throughput);
                let lifted = lifted.map(|tps| {
                    format!(", and its workers could carry {} with further coordinators", rate(tps))
                });
                format!(
                    "{}; the current design {todays}, but only while one machine holds it all",
                    lifted.unwrap_or_default()
                )
            }
            Some(fault) if is_worse => {
                format!("; the current design {todays}, but {}", fault.trim_end_matches('.'))
            }
            _ if best.current => format!(", where without its rewrites it {todays}"),
            _ => format!(", where the current design {todays}"),
        };
        format!("On {nodes} it {own}{contrast}.")
    }

    pub fn method(&self, estimated: usize, ran: usize) -> String {
        let why = match (self.options.goal, self.goal) {
            (Some(_), _) => "as was asked",
            (None, DesignGoal::Throughput) => "since most of the workload looks rows up",
            (None, DesignGoal::Latency) => "since most of the workload scans",
        };
        let (goal, order) = match self.goal {
            DesignGoal::Latency => ("latency", charge::statement()),
            DesignGoal::Throughput => (
                "throughput",
                format!(
                    "by the transactions a second that they carry in the load model. Those within {} are ranked by the workers' load \
                     and the share of transactions on one node, then by the storage of the fullest node, and then by how much they change",
                    percent(NEAR_TIE)
                ),
            ),
        };
        format!(
            "The goal is {goal}, {why}. Of {} that had an estimate, {ran} really ran, all on {}. They are ranked {order}. \
             A design that cannot run a statement, or that has a fault, comes after the rest.",
            counted(estimated.max(ran) as u64, "design"),
            counted(self.database().catalog.node_count() as u64, "node"),
        )
    }

    pub fn assumptions(
        &self,
        workload: &BoundWorkload,
        model: &LoadModel,
        best: &AdvisedDesign,
    ) -> Vec<String> {
        let (database, tables) = (self.database(), &self.schema.tables);
        let stored: usize = tables.iter().map(|mapped| database.storage.table_rows(&mapped.table)).sum();
        let (declared, samples) = (
            tables.iter().map(|it| it.rows).sum::<f64>(),
            tables.iter().filter(|it| database.growth_of(&it.table) > 1.0).count(),
        );
        let (rows, count) = (counted(stored as u64, "row"), counted(tables.len() as u64, "table"));
        let unused = tables.iter().filter(|mapped| !mapped.is_used).count();
        let guessed =
            self.schema.links.iter().filter(|link| {
                link.key.is_none() && tables[link.child].is_used && tables[link.parent].is_used
            });
        let guessed: Vec<_> = guessed
            .map(|link| {
                format!(
                    "{}.{} → {}",
                    tables[link.child].name(),
                    words::key(&tables[link.child].table.column_names(&link.from)),
                    tables[link.parent].name()
                )
            })
            .collect();
        let trials = &best.judged().statements;
        let doubtful = Vec::from_iter((0..trials.len()).filter(|&at| trials[at].figures.sample_too_small));
        let mut found = vec![
            Some(format!(
                "Rates and times come from a model, not from a clock. It assumes machines with {} cores, {} GB of memory and {} disk reads a second, {} ms apart.",
                brief(model.cores), brief(model.memory_gb), brief(model.disk_iops), brief(model.network_ms)
            )),
            Some(match samples {
                0 => format!("The set-up has {rows} in {count}. No table is declared a sample, so these are taken for the real sizes."),
                _ => format!("The set-up has {rows} in {count}. With {} declared, they stand for {}, and figures are extrapolated to that.", counted(samples as u64, "sample"), grouped(declared.round() as u64)),
            }),
            (!doubtful.is_empty()).then(|| format!("The sample is too small to extrapolate the time of {}.", words::statements(&doubtful))),
            Some("Rows that were generated have invented values. Only where statistics shaped them do they have production's skew.".into()),
            workload.transactions.iter().any(|it| it.varies).then(|| "The values of placeholders and variables were drawn from the stored rows, or as the workload says.".into()),
            workload.workload.is_log.then(|| "The workload is a query log, and is taken to show the usual mix of statements.".into()),
            (unused > 0).then(|| format!("The workload does not use {unused} of the {count}, so nothing shows how queries there would fare.")),
            (!guessed.is_empty()).then(|| format!("These references have no foreign key, and were guessed from joins and names: {}.", guessed.join(", "))),
            best.rewritten.as_ref().map(|_| format!(
                "The application is taken to know the tenant whenever it names a row by its key, and the keys of one transaction to be one tenant's. \
                 Each rewrite was run beside its original with up to {CHECKED_DRAWS} draws of values. Equal results on generated rows are no proof \
                 that they are equal on real ones."
            )),
        ];
        found.extend(workload.workload.notes.iter().cloned().map(Some));
        found.into_iter().flatten().collect()
    }
}

/// A design with a fault stays only because the others break something, which is then the thing to work on.
fn keeping(current: &AdvisedDesign, runner_up: Option<&AdvisedDesign>) -> String {
    let obstacle = runner_up.filter(|_| !current.faults.is_empty()).and_then(|other| {
        let (mut broken, failing) = (other.judged().failures(), current.judged().failures());
        broken.retain(|at| !failing.contains(at));
        (!broken.is_empty()).then(|| (other, words::statements(&broken)))
    });
    match obstacle {
        Some((other, statements)) => format!(
            "Keep the current design until you have changed {statements}, which the best other one cannot run: {}.",
            other.title
        ),
        None => format!(
            "Keep the current design, {}: no other that was found is better for this workload.",
            current.title
        ),
    }
}

fn price(best: &AdvisedDesign) -> String {
    use SchemaChangeKind::{
        AddedColumn, ChangedColumn, ChangedForeignKey, DroppedForeignKey, DroppedTrigger, WidenedIdentifier,
        WidenedKey,
    };
    let count = |kinds: &[SchemaChangeKind]| {
        best.changes.iter().filter(|change| kinds.contains(&change.kind)).count()
    };
    let is_widened = |change: &&SchemaChange| {
        [WidenedKey, WidenedIdentifier, ChangedForeignKey].contains(&change.kind)
            && change.before != change.after
    };
    let items = [
        (best.queries.iter().filter(|query| query.rewrite.is_some()).count(), "rewritten statement"),
        (count(&[AddedColumn]), "added column"),
        (count(&[ChangedColumn]), "changed column"),
        (best.changes.iter().filter(is_widened).count(), "widened key"),
        (count(&[DroppedForeignKey]), "dropped foreign key"),
        (count(&[DroppedTrigger]), "dropped trigger"),
    ];
    let mut items: Vec<_> = items
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, noun)| counted(count as u64, noun))
        .collect();
    match best.local_indexes.len() {
        0 => {}
        1 => items.push("1 added index".into()),
        count => items.push(format!("{count} added indexes")),
    }
    let takes = if items.is_empty() { "no change to keys or queries".into() } else { listed(&items) };
    let weakened = best.changes.iter().filter(|change| change.weakens_uniqueness()).count() as u64;
    let lessened =
        best.changes.iter().filter(|it| it.kind == ChangedForeignKey && it.loss.is_some()).count() as u64;
    let failures = best.judged().failures();
    let effects = [
        best.ddl_note.as_ref().map(|_| "means copying each table that gets a new primary index".into()),
        (weakened > 0).then(|| format!("weakens the uniqueness of {}", counted(weakened, "key"))),
        (lessened > 0).then(|| format!("loses an action or a check in {}", counted(lessened, "foreign key"))),
        (!failures.is_empty()).then(|| format!("leaves {} failing", words::statements(&failures))),
    ];
    let effects: Vec<_> = effects.into_iter().flatten().collect();
    match effects.is_empty() {
        true => format!("It takes {takes}."),
        false => format!("It takes {takes}, and it {}.", listed(&effects)),
    }
}
