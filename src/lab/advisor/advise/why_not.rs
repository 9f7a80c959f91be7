//! Answers "why not this key?" by building the best design that has it.

use super::blueprint::{Blueprint, Site};
use super::contest::DesignContest;
use super::finalist::Finalist;
use super::findings::figures_of;
use super::rank::shortfall;
use super::request::KeyQuestion;
use super::tenancy::TenantScope;
use super::wire::{DesignGoal, KeyAnswer};
use crate::base::error::Result;
use crate::base::words::percent;
use crate::lab::advisor::words::duration;
use crate::lab::load::rate;

impl DesignContest<'_, '_> {
    /// What it builds for the answer is then dropped, so that no question changes the advice.
    pub async fn why_not(&mut self, question: &KeyQuestion) -> Result<KeyAnswer> {
        let order: Vec<_> = self.finalists.iter().map(|finalist| finalist.blueprint.clone()).collect();
        let tried = self.try_key(question).await?;
        let place = |finalist: &Finalist| order.iter().position(|known| *known == finalist.blueprint);
        self.finalists.sort_by_key(|finalist| place(finalist).unwrap_or(usize::MAX));
        let answer = self.answer(question, tried);
        self.finalists.truncate(order.len());
        self.rebuild_best().await?;
        Ok(answer)
    }

    async fn try_key(&mut self, question: &KeyQuestion) -> Result<Result<Blueprint, String>> {
        let (case, usual) = (self.examiner.case, self.search.pins.clone());
        let mut asked: Vec<_> =
            question.sites.iter().filter(|(table, _)| case.schema.is_subject(*table)).cloned().collect();
        let is_meant = |it: &TenantScope| {
            question
                .sites
                .iter()
                .any(|(table, site)| it.is_key_of(*table, site) && site.key() == [it.column.clone()])
        };
        if let Some(at) = case.tenancies.iter().position(is_meant).filter(|_| question.is_general) {
            if let Some(best) = self.finalists.first().filter(|best| best.blueprint.tenancy == Some(at)) {
                return Ok(Ok(best.blueprint.clone()));
            }
            // A tenant is judged with the tables that it can be carried down to.
            let carried = case.schema.subjects().filter_map(|table| {
                let member = case.tenancies[at].members[table].as_ref().filter(|it| it.position.is_none())?;
                Some((table, Site::by(&member.name)))
            });
            asked
                .extend(carried.filter(|(table, site)| {
                    usual[*table].is_none() && case.obstacle(*table, site).is_none()
                }));
        }
        let mut pins = usual.clone();
        for (table, site) in &asked {
            let name = case.schema.tables[*table].name();
            if let Some(obstacle) = case.obstacle(*table, site) {
                return Ok(Err(format!("{name} cannot take it. {obstacle}")));
            } else if usual[*table].as_ref().is_some_and(|pin| pin != site) {
                return Ok(Err(format!("{name} is pinned elsewhere.")));
            }
            pins[*table] = Some(site.clone());
        }
        if asked.is_empty() {
            return Ok(Err("The workload uses no table with rows that has it.".into()));
        }
        let has_it =
            |design: &&Blueprint| asked.iter().all(|(table, site)| case.site(design, *table) == site);
        if let Some(known) = self.finalists.iter().map(|finalist| &finalist.blueprint).find(has_it) {
            return Ok(Ok(known.clone()));
        }
        self.search.repin(&pins);
        let best = self.search.candidates().await?.into_iter().next();
        // It is scored like the others, so that a fault of the key counts against it.
        let draft = best.map(|(_, draft)| case.complete(&draft, &pins));
        self.search.repin(&usual);
        self.refusal = None;
        let built = match &draft {
            Some(draft) => self.try_out(draft).await?.filter(|built| has_it(&built)),
            None => None,
        };
        let obstacle = || asked.iter().find_map(|(table, site)| case.obstacle(*table, site));
        Ok(built.ok_or_else(|| {
            obstacle().or(self.refusal.take()).unwrap_or_else(|| "No design with it can be built.".into())
        }))
    }

    fn answer(&self, question: &KeyQuestion, tried: Result<Blueprint, String>) -> KeyAnswer {
        let (case, key) = (self.examiner.case, question.text.clone());
        let found = tried
            .as_ref()
            .ok()
            .and_then(|blueprint| self.finalists.iter().find(|it| it.blueprint == *blueprint));
        let (Some(own), Some(best)) = (found, self.finalists.first()) else {
            return KeyAnswer {
                key,
                answer: tried.err().unwrap_or_default(),
                title: None,
                figures: None,
                ddl: Vec::new(),
            };
        };
        let (run, advised) = (own.judged(), best.judged());
        let mut sentences = Vec::new();
        if std::ptr::eq(own, best) {
            sentences.push("It is in the advised design.".to_owned());
        } else {
            sentences.push(format!("The best design with it {}.", case.difference(own, best)));
            sentences.push(match shortfall(own, best, case.goal) {
                Some(verdict) => format!("{verdict}, so it comes after the advised one."),
                None => {
                    "It does as well as the advised one, or better. Pin its tables to have it advised.".into()
                }
            });
            sentences.extend(
                case.faults(&own.blueprint)
                    .into_iter()
                    .filter(|fault| !case.faults(&best.blueprint).contains(fault)),
            );
            let refused: Vec<_> =
                run.failures().into_iter().filter(|at| !advised.failures().contains(at)).collect();
            if let Some(error) = refused.first().and_then(|&at| run.statements[at].error.as_ref()) {
                sentences.push(format!("The error in statement {} is: {}.", refused[0] + 1, error.message));
            }
            sentences.push(match (case.goal, [run, advised].map(|it| &it.throughput)) {
                (DesignGoal::Throughput, [own, best]) => format!(
                    "In the load model it carries {} transactions a second against {}, with {} on one node against {}.",
                    rate(own.max_tps),
                    rate(best.max_tps),
                    percent(own.single_node_share),
                    percent(best.single_node_share)
                ),
                (DesignGoal::Latency, _) => {
                    format!("The workload takes {} of modelled time against {}.", duration(run.modelled_ms()), duration(advised.modelled_ms()))
                }
            });
            let weights = self.examiner.bench.workload.queries.iter().map(|query| query.weight);
            let losses = weights.zip(run.statements.iter().zip(&advised.statements));
            let losses = losses
                .map(|(weight, (own, best))| (weight * (own.reach - best.reach), own.reach, best.reach))
                .enumerate();
            if let Some((at, (_, own, best))) =
                losses.filter(|(_, (_, own, best))| *own > best + 1.0).max_by(|a, b| a.1.0.total_cmp(&b.1.0))
            {
                sentences.push(format!(
                    "Statement {} suffers most, and goes to {own:.0} shards instead of {best:.0}.",
                    at + 1
                ));
            }
        }
        KeyAnswer {
            key,
            answer: sentences.join(" "),
            title: Some(case.title(own)),
            figures: Some(figures_of(run)),
            ddl: own.ddl.clone(),
        }
    }
}
