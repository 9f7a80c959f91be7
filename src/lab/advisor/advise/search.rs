//! Finds the designs that are worth running.
//!
//! Each tenant gives a first draft, and a few more come without one. From each draft the search descends by
//! estimates. A step changes one table, or puts all the tables of a join on its key, since neither gains from moving
//! alone. Only where the descents end is a design built.

use super::blueprint::{Blueprint, Site};
use super::casework::Casework;
use super::charge::Score;
use super::completion::Pins;
use super::model::CostModel;
use super::usage::Columns;
use crate::base::error::Result;
use crate::lab::advisor::ordering::sorted_by;
use hashbrown::HashSet;

/// No further draft is descended from once a model has spent this much effort, and no further step taken at twice that.
const PLANNING_BUDGET: usize = 20_000;
/// The best estimated designs that stay in the running.
const SHORTLIST: usize = 96;
/// Costs within this share of each other are alike.
const ALIKE: f64 = 0.02;

enum SearchStep {
    /// Pairs of a table and its new site.
    Place(Vec<(usize, Site)>),
    /// A table, and the bit of one of its indexes.
    Toggle(usize, usize),
}

pub struct DesignSearch<'a> {
    case: &'a Casework<'a>,
    /// The first is for the designs without a tenant, and then there is one for each tenancy.
    pub models: Vec<CostModel<'a>>,
    pub pins: Vec<Option<Site>>,
    steps: Vec<SearchStep>,
    shortlist: Vec<(Score, Blueprint)>,
    /// Every draft that has had an estimate.
    pub estimated: HashSet<Blueprint>,
}

impl<'a> DesignSearch<'a> {
    pub fn new(case: &'a Casework<'a>, models: Vec<CostModel<'a>>, pins: &Pins) -> Self {
        Self {
            case,
            models,
            pins: pins.to_vec(),
            steps: steps(case),
            shortlist: Vec::new(),
            estimated: HashSet::new(),
        }
    }

    pub fn model(&mut self, draft: &Blueprint) -> &mut CostModel<'a> {
        &mut self.models[draft.tenancy.map_or(0, |at| at + 1)]
    }

    /// Starts afresh under other pins, with the estimates that are known.
    pub fn repin(&mut self, pins: &Pins) {
        (self.pins, self.shortlist) = (pins.to_vec(), Vec::new());
        self.models.iter_mut().for_each(|model| model.effort /= 2);
    }

    /// The drafts of evident tenants and the ends of all descents, best first.
    pub async fn candidates(&mut self) -> Result<Vec<(Score, Blueprint)>> {
        let (case, mut found) = (self.case, Vec::new());
        case.monitor.set_label("Estimating designs");
        for (at, tenancy) in case.tenancies.iter().enumerate() {
            let is_pinned = |(table, pin): (usize, &Option<Site>)| {
                pin.as_ref().is_some_and(|pin| tenancy.is_key_of(table, pin))
            };
            if tenancy.is_only_asked && !self.pins.iter().enumerate().any(is_pinned) {
                continue;
            }
            let draft = case.by_tenant(at);
            if tenancy.is_evident {
                found.extend(self.score(&draft).await?.map(|score| (score, draft.clone())));
            }
            found.extend(self.descend(draft).await?);
        }
        for (done, draft) in self.plain_drafts().await?.into_iter().enumerate() {
            if done == 0 || self.models[0].effort < PLANNING_BUDGET {
                found.extend(self.descend(draft).await?);
            }
        }
        Ok(sorted_by(found, |(score, _)| *score))
    }

    /// Best first: the present design without its faults, one that replicates all it can, and that one with the
    /// tables of each join put together.
    async fn plain_drafts(&mut self) -> Result<Vec<Blueprint>> {
        let case = self.case;
        let [sound, replicated] = [false, true].map(|is_copy_welcome| {
            let mut draft = Blueprint::present(case.schema.tables.len());
            case.schema
                .subjects()
                .for_each(|table| draft.put(table, case.plain_site(table, is_copy_welcome)));
            draft
        });
        let joins =
            self.steps.iter().filter(|step| matches!(step, SearchStep::Place(sites) if sites.len() > 1));
        let joined: Vec<_> = joins.map(|step| step.applied_to(&replicated)).collect();
        let mut drafts = Vec::new();
        for (done, draft) in [replicated, sound].into_iter().chain(joined).enumerate() {
            if done < 2 || self.models[0].effort < PLANNING_BUDGET {
                drafts.extend(self.score(&draft).await?.map(|score| (score, draft)));
            }
        }
        Ok(sorted_by(drafts, |(score, _)| *score).into_iter().map(|(_, draft)| draft).collect())
    }

    /// Takes every step that helps, until none does.
    pub async fn descend(&mut self, mut draft: Blueprint) -> Result<Option<(Score, Blueprint)>> {
        let Some(mut best) = self.score(&draft).await? else { return Ok(None) };
        let (mut at, mut untried) = (0, self.steps.len());
        while untried > 0 && self.model(&draft).effort < 2 * PLANNING_BUDGET {
            let next = self.steps[at].applied_to(&draft);
            (at, untried) = ((at + 1) % self.steps.len(), untried - 1);
            if next != draft
                && let Some(score) = self.score(&next).await?.filter(|score| *score < best)
            {
                (draft, best, untried) = (next, score, self.steps.len());
            }
        }
        Ok(Some((best, draft)))
    }

    async fn costs(&mut self, draft: &Blueprint) -> Result<Option<(Score, Vec<Option<f64>>)>> {
        let design = self.case.complete(draft, &self.pins);
        // Its statements would be rewritten for a tenant that it has given up.
        if design.tenancy != draft.tenancy {
            return Ok(None);
        }
        self.models[draft.tenancy.map_or(0, |at| at + 1)].score(&design, &self.pins).await
    }

    pub async fn score(&mut self, draft: &Blueprint) -> Result<Option<Score>> {
        let Some((score, _)) = self.costs(draft).await? else { return Ok(None) };
        self.estimated.insert(draft.clone());
        self.shortlist.retain(|(_, listed)| listed != draft);
        self.shortlist
            .insert(self.shortlist.partition_point(|(other, _)| *other <= score), (score, draft.clone()));
        self.shortlist.truncate(SHORTLIST);
        Ok(Some(score))
    }

    /// The best draft within `bound` that is unlike those which were `tried`, by what their runs have taught.
    pub async fn most_promising(
        &mut self,
        tried: &[Blueprint],
        best: Score,
        bound: Score,
    ) -> Result<Option<Blueprint>> {
        for (_, listed) in std::mem::take(&mut self.shortlist) {
            self.score(&listed).await?;
        }
        if let Some((_, leader)) = self.shortlist.first() {
            self.descend(leader.clone()).await?;
        }
        let mut known = Vec::new();
        for draft in tried {
            known.extend(self.costs(draft).await?.map(|(_, costs)| costs));
        }
        for (_, draft) in self
            .shortlist
            .clone()
            .into_iter()
            .filter(|(score, draft)| *score <= bound && !tried.contains(draft))
        {
            let Some((score, costs)) = self.costs(&draft).await? else { continue };
            if score < best || !known.iter().any(|known| are_alike(known, &costs)) {
                return Ok(Some(draft));
            }
        }
        Ok(None)
    }
}

/// Those of joins first, and then those of single tables, the largest first.
fn steps(case: &Casework) -> Vec<SearchStep> {
    let on_offer = |key: &Columns| {
        let table = case.schema.with_id(key.table)?;
        let known = &case.schema.table(table).columns;
        let names =
            key.positions.iter().map(|&at| Some(known.get(at)?.name.clone())).collect::<Option<Vec<_>>>()?;
        let site = Site::Key(names.into());
        case.space.offers[table].sites.contains(&site).then(|| (table, case.unless_there(table, site)))
    };
    let mut together = Vec::new();
    for class in case.usage.join_classes() {
        let pairs = (0..class.len()).flat_map(|right| (0..right).map(move |left| [left, right]));
        let pairs = pairs
            .filter(|_| (3..=6).contains(&class.len()))
            .map(|pair| pair.map(|at| class[at].clone()).to_vec());
        together.extend(std::iter::once(class.clone()).chain(pairs));
    }
    together.extend(case.usage.joins.uses().map(|pair| pair.to_vec()));
    let mut joins = Vec::<Vec<(usize, Site)>>::new();
    for sites in together.iter().map(|keys| keys.iter().filter_map(on_offer).collect::<Vec<_>>()) {
        if sites.len() > 1 && !joins.contains(&sites) {
            joins.push(sites);
        }
    }
    let rows = |table: usize| case.schema.tables[table].rows;
    let moved_rows = |sites: &Vec<(usize, Site)>| -sites.iter().map(|(table, _)| rows(*table)).sum::<f64>();
    let mut steps: Vec<_> = sorted_by(joins, moved_rows).into_iter().map(SearchStep::Place).collect();
    for table in sorted_by(case.schema.subjects(), |&table| -rows(table)) {
        let offers = &case.space.offers[table];
        // An index is tried before a copy on every node, which would leave no use for it.
        steps.extend((0..offers.indexes.len()).map(|bit| SearchStep::Toggle(table, bit)));
        // A table that has left its tenant to mend a failure can come back, though it has yet to get the column.
        let members =
            case.tenancies.iter().filter(|it| !it.is_only_asked).filter_map(|it| it.members[table].as_ref());
        let carried = members.filter(|member| member.position.is_none()).map(|member| Site::by(&member.name));
        let sites = offers.sites.iter().map(|site| case.unless_there(table, site.clone()));
        let sites = sites.chain(carried).chain([Site::Kept]);
        steps.extend(sites.map(|site| SearchStep::Place(vec![(table, site)])));
    }
    steps
}

impl SearchStep {
    fn applied_to(&self, draft: &Blueprint) -> Blueprint {
        let mut draft = draft.clone();
        match self {
            Self::Place(sites) => sites.iter().for_each(|(table, site)| draft.put(*table, site.clone())),
            Self::Toggle(table, bit) => draft.choices[*table].indexes ^= 1 << bit,
        }
        draft
    }
}

fn are_alike(costs: &[Option<f64>], others: &[Option<f64>]) -> bool {
    costs.iter().zip(others).all(|pair| match pair {
        (Some(cost), Some(other)) => (cost - other).abs() <= ALIKE * cost,
        (cost, other) => cost == other,
    })
}
