//! What a reviewer has to know of a design: its faults, what it does to each statement, and what it leaves behind.

use super::blueprint::{Blueprint, Site};
use super::casework::Casework;
use super::completion::Pins;
use super::finalist::Finalist;
use super::foreign_keys::Fate;
use super::rank::TRIVIAL_MOVE;
use super::rewrite::{Rewrite, alternating_parts};
use super::schema::{Belonging, TableLink};
use super::tenancy::TenantScope;
use super::wire::{
    DesignGoal, DesignMove, LeftTable, QueryFinding, QueryTrouble, RewrittenFigures, SchemaChangeKind,
};
use crate::base::words::{brief, counted, listed, percent};
use crate::lab::advisor::footprint::is_unique_in;
use crate::lab::advisor::ordering::sorted_by;
use crate::lab::advisor::{Agreement, Design, StatementTrial, words};
use crate::lab::load::BottleneckKind;
use crate::lab::workload::{BoundWorkload, Intent, ScriptStatement};

/// A statement scatters if it goes to more shards of one table than this, on average.
const SCATTERED: f64 = 1.5;
/// With fewer tenants than this for each node, chance leaves the nodes uneven.
const FEW_TENANTS_PER_NODE: f64 = 8.0;
/// A worker is hot with this many times the average one's work.
const HOT_WORKER: f64 = 1.5;

pub fn figures_of(run: &Design) -> RewrittenFigures {
    RewrittenFigures {
        throughput: run.throughput.clone(),
        modelled_ms: run.modelled_ms(),
        rows_moved: run.total.effort().rows_moved,
        failed_statements: run.failed_statements,
    }
}

impl Casework<'_> {
    pub fn faults(&self, design: &Blueprint) -> Vec<String> {
        let tables = sorted_by(self.schema.subjects(), |&at| -self.schema.tables[at].rows).into_iter();
        let of_site = |at: usize| self.space.verdict(at, &design.choices[at].site).fault.clone();
        tables.flat_map(|at| [of_site(at), self.defeated_exclusion(design, at)]).flatten().collect()
    }

    pub fn warnings(&self, finalist: &Finalist) -> Vec<String> {
        let (design, run) = (&finalist.blueprint, finalist.judged());
        let of_sites = self
            .schema
            .subjects()
            .filter_map(|at| self.space.verdict(at, &design.choices[at].site).warning.clone());
        let mut warnings: Vec<_> = of_sites.collect();
        if let Some(tenancy) = self.tenancy(design) {
            let (column, measured) = (&tenancy.column, self.schema.tables[tenancy.measured].name());
            if run.nodes > 1 && tenancy.tenants < FEW_TENANTS_PER_NODE * run.nodes as f64 {
                let values = counted(tenancy.tenants as u64, "value");
                warnings.push(format!("{column} has only {values}, so the nodes are uneven by chance, and no more nodes than that can be used."));
            }
            let copied =
                self.strays(design, tenancy).filter(|&at| *self.site(design, at) == Site::Replicated);
            let copied: Vec<_> = copied.map(|at| self.schema.tables[at].name().to_owned()).collect();
            if !copied.is_empty() {
                warnings.push(format!(
                    "Replicating {} pays only while there are few rows and few writes, and both grow with the tenants.",
                    listed(&copied)
                ));
            }
            warnings.extend(self.crossings(design, tenancy));
            warnings.extend(tenancy.huge.iter().map(|(tenant, share)| {
                let remedy = if design.is_balanced { "It has a shard of its own, but" } else { "It shares its shard with others, and" };
                format!("{column} = {tenant} has {} of the rows of {measured}. {remedy} it cannot outgrow one node.", percent(*share))
            }));
        }
        let work: Vec<_> = run.throughput.worker_tps.iter().map(|tps| 1.0 / tps).collect();
        let heat = work.iter().copied().fold(0.0, f64::max) * work.len() as f64 / work.iter().sum::<f64>();
        match run.throughput.bottleneck.as_ref().filter(|_| self.goal == DesignGoal::Throughput) {
            Some(limit) if limit.kind == BottleneckKind::Row => {
                warnings.push(format!("Traffic makes {} hot. Its lock is the limit, which no placement and no added node lifts.", limit.name));
            }
            Some(limit) if limit.kind == BottleneckKind::Node && heat > HOT_WORKER => {
                warnings.push(format!(
                    "Traffic makes {} hot: it has {} times the average worker's work.",
                    limit.name,
                    brief(heat)
                ));
            }
            _ => {}
        }
        warnings.extend(self.missing_indexes(design));
        let added = finalist.changes.iter().filter(|change| change.kind == SchemaChangeKind::AddedColumn);
        if let Some(column) = added.map(|change| &change.name).next() {
            warnings.push(format!("Every INSERT into a table that gains {column} has to give it a value, and SELECT * returns it."));
        }
        warnings
    }

    /// Tables on one machine count as a fault, so the advice may shard what is better left alone for now.
    pub fn premature(&self, best: &Finalist, current: &Design, indexed_tps: Option<f64>) -> Option<String> {
        let is_worse = match self.goal {
            DesignGoal::Throughput => {
                best.judged().throughput.max_tps < indexed_tps.unwrap_or(current.throughput.max_tps)
            }
            DesignGoal::Latency => best.judged().modelled_ms() > current.modelled_ms(),
        };
        let is_routing = self.goal == DesignGoal::Throughput
            && best.judged().throughput.beyond_the_coordinator().is_some();
        let cause = if is_routing {
            ", since routing a statement costs the coordinator more than running it did"
        } else {
            ""
        };
        (is_worse && current.failed_statements == 0 && self.is_on_one_machine()).then(|| {
            format!("At these sizes one machine does better{cause}. Shard when the tables or the traffic outgrow it.")
        })
    }

    /// References between the workload's tables that lead from one tenant to another.
    fn crossings(&self, design: &Blueprint, tenancy: &TenantScope) -> Vec<String> {
        let is_owned =
            |table: usize| self.schema.is_subject(table) && self.tenant_key(design, table).is_some();
        let links = self.schema.links.iter().zip(&tenancy.crossing_rows);
        let crossing =
            links.filter(|(link, rows)| **rows > 0 && is_owned(link.child) && is_owned(link.parent));
        let warning = |(link, rows): (&TableLink, &usize)| {
            let [child, parent] = [link.child, link.parent].map(|table| self.schema.table(table));
            format!(
                "In {}, {}.{} leads to a row of {} with another {}, so no query that follows it is held to one \
                 tenant. If production has no such rows, generate none.",
                counted(*rows as u64, "stored row"),
                child.name,
                words::key(&child.column_names(&link.from)),
                parent.name,
                tenancy.column
            )
        };
        crossing.map(warning).collect()
    }

    pub fn left_behind(&self, design: &Blueprint, pins: &Pins) -> Vec<LeftTable> {
        let left = |at: usize| {
            let (mapped, site) = (&self.schema.tables[at], self.site(design, at));
            let tenancy = self.tenancy(design).filter(|_| self.tenant_key(design, at).is_none());
            let own =
                tenancy.and_then(|tenancy| tenancy.members[at].as_ref()).map(|member| Site::by(&member.name));
            let hindrance = own
                .as_ref()
                .and_then(|own| self.obstacle(at, own))
                .or_else(|| tenancy?.exclusions[at].clone());
            let is_stray =
                tenancy.is_some_and(|tenancy| self.strays(design, tenancy).any(|stray| stray == at));
            if *site != Site::Local && hindrance.is_none() && !is_stray {
                return None;
            }
            let of_offers = || self.space.offers[at].sites.iter().find_map(|site| self.obstacle(at, site));
            let cause = match (&pins[at], hindrance) {
                (Some(_), _) => "It is pinned there.".into(),
                (None, Some(hindrance)) => hindrance,
                _ if let Some(cause) = self.spared_key(design, at).or_else(of_offers) => cause,
                _ if *site != Site::Local && mapped.belonging == Belonging::Directory => {
                    "Requests look a row up here before they know their tenant, which would ask every shard."
                        .into()
                }
                _ if *site != Site::Local => {
                    "With the tenant's key the design has a fault, fails or does worse.".into()
                }
                _ if self.schema.is_subject(at) => {
                    "Every other placement of it has a fault, or makes a statement fail.".into()
                }
                _ if mapped.is_used => "It has no rows to judge by.".into(),
                _ if tenancy.is_some() => "It belongs to no tenant, and the workload does not use it.".into(),
                _ => "The workload does not use it.".into(),
            };
            Some(LeftTable { table: mapped.name().into(), placement: site.describe_as_done(), cause })
        };
        sorted_by(0..pins.len(), |&at| -self.schema.tables[at].rows).into_iter().filter_map(left).collect()
    }

    /// The foreign key that would go if the table moved, where none may.
    fn spared_key(&self, design: &Blueprint, at: usize) -> Option<String> {
        let moved = (!self.may(DesignMove::DropForeignKeys))
            .then(|| self.unhindered(design, at))
            .filter(|it| it.moves(at))?;
        let dropped =
            self.schema.foreign_keys().filter(|(link, ..)| self.fate(&moved, *link) == Fate::Dropped);
        let (_, link, key) = dropped.min_by_key(|(_, link, _)| link.child != at && link.parent != at)?;
        let [child, parent] = [link.child, link.parent].map(|table| self.schema.tables[table].name());
        Some(format!(
            "The foreign key {} from {child} to {parent} would lead to another node, and may not be dropped.",
            key.name
        ))
    }

    pub fn query_findings(
        &self,
        finalist: &Finalist,
        current: &Design,
        workload: &BoundWorkload,
    ) -> Vec<QueryFinding> {
        let statements = &workload.workload.statements;
        let is_traffic = |at: &usize| self.usage.tables[*at].is_some();
        let total: f64 =
            (0..workload.queries.len()).filter(is_traffic).map(|at| workload.queries[at].weight).sum();
        let finding = |at: usize| {
            let (query, written, judged) = (
                &workload.queries[at],
                &finalist.as_written.statements[at],
                &finalist.judged().statements[at],
            );
            let own =
                finalist.rewrites.iter().filter(|it| it.is_edited && statements[it.position].template == at);
            let rewrite = sorted_by(own, |rewrite| !rewrite.is_sound()).first().copied();
            let sound = rewrite.filter(|rewrite| rewrite.is_sound());
            let tables = self.usage.tables[at].iter().flatten();
            let most_rows = tables.map(|&table| self.schema.tables[table].rows).fold(0.0, f64::max);
            let moves_many = written.figures.effort().rows_moved >= (TRIVIAL_MOVE * most_rows).max(1.0);
            let trouble = match self.goal {
                _ if written.error.is_some() => QueryTrouble::Refused,
                DesignGoal::Throughput if written.reach > SCATTERED => QueryTrouble::Scatters,
                _ if written.reach > SCATTERED && moves_many => QueryTrouble::MovesRows,
                _ => sound.map(|_| QueryTrouble::LacksTenant)?,
            };
            let first = statements.iter().find(|statement| statement.template == at)?;
            let sql = sound.map_or(first, |rewrite| &statements[rewrite.position]).written.sql();
            let new_sql = sound.map(|rewrite| rewrite.statement.written.sql());
            Some(QueryFinding {
                statement: at,
                sql: sql.into(),
                weight: query.weight,
                share: query.weight / total.max(f64::MIN_POSITIVE),
                trouble,
                before: outcome(written),
                after: if let Some(sound) = sound.filter(|_| judged.error.is_none()) {
                    let still_scatters = self.goal == DesignGoal::Throughput && judged.reach > SCATTERED;
                    let cause = still_scatters.then(|| {
                        self.why_unchanged(
                            &finalist.blueprint,
                            &sound.statement,
                            None,
                            QueryTrouble::Scatters,
                        )
                    });
                    let caveat = self.missed_rows(&finalist.blueprint, first);
                    [Some(outcome(judged)), cause, caveat]
                        .into_iter()
                        .flatten()
                        .collect::<Vec<_>>()
                        .join(" ")
                        .trim_end()
                        .into()
                } else if trouble == QueryTrouble::Refused {
                    let cause = self.why_unchanged(&finalist.blueprint, first, rewrite, trouble);
                    remedy(judged, &current.statements[at], &cause)
                } else {
                    self.why_unchanged(&finalist.blueprint, first, rewrite, trouble)
                },
                rewrite: new_sql.map(String::from),
                rewrite_parts: new_sql.map(|new| alternating_parts(sql, new)).unwrap_or_default(),
                same_rows: rewrite.map(|rewrite| rewrite.agreement),
            })
        };
        sorted_by((0..workload.queries.len()).filter_map(finding), |finding| -finding.weight)
    }

    /// Where nothing in the design keeps NULL out of a tenant's column that a rewrite may test.
    fn missed_rows(&self, design: &Blueprint, statement: &ScriptStatement) -> Option<String> {
        let is_refused = self.database().settings.profile.writes.null_key.is_some();
        let searches =
            statement.analysis.uses.iter().filter(|used| used.intent != Intent::Insert && !is_refused);
        searches.filter_map(|used| Some((self.schema.find(&used.table)?, used))).find_map(|(at, used)| {
            let member = self
                .tenant_key(design, at)
                .filter(|it| it.source.is_none() && used.pin(&it.name).is_none())?;
            self.optional_tenant(design, at)?;
            Some(format!(
                "It would miss a row of {} whose {} is NULL, so make that NOT NULL.",
                used.table, member.name
            ))
        })
    }

    fn why_unchanged(
        &self,
        design: &Blueprint,
        statement: &ScriptStatement,
        rewrite: Option<&Rewrite>,
        trouble: QueryTrouble,
    ) -> String {
        let uses =
            || statement.analysis.uses.iter().filter_map(|used| Some((self.schema.find(&used.table)?, used)));
        let unpinned = uses()
            .filter(|(at, used)| self.site(design, *at).key().iter().any(|name| used.pin(name).is_none()));
        // The table at which the statement starts is the one that a condition narrows.
        let unpinned = unpinned.min_by_key(|(_, used)| used.pins.is_empty());
        match (rewrite, unpinned) {
            (Some(Rewrite { failure: Some(failure), .. }), _) => {
                format!("With the tenant added it fails too: {failure}.")
            }
            (Some(Rewrite { agreement: Agreement::Different, .. }), _) => {
                "With the tenant added it returned other rows, so it seems to reach across tenants.".into()
            }
            (_, Some((at, used))) if trouble != QueryTrouble::MovesRows => {
                let (table, key) = (self.schema.table(at), words::key(self.site(design, at).key()));
                let pinned: Vec<_> =
                    used.pins.iter().filter_map(|(name, _)| table.find_column(name)).collect();
                let is_by_tenant = self.tenant_key(design, at).is_some();
                if !is_by_tenant
                    || !self.may(DesignMove::RewriteQueries)
                    || matches!(used.intent, Intent::Insert | Intent::Upsert)
                {
                    format!("It does not give {key}, the key of {}.", table.name)
                } else if pinned.iter().any(|&column| self.schema.tables[at].is_identifier(column, None)) {
                    format!(
                        "It names a row of {}, but in a way that is not rewritten, such as through a view that does not show {key}. Add it by hand.",
                        table.name
                    )
                } else if is_unique_in(table, &pinned) {
                    let (by, name) = (listed(&table.column_names(&pinned)), &table.name);
                    format!(
                        "It finds a row of {name} by {by}, before the application can know the tenant. A cache would spare the shards."
                    )
                } else if let Some([kind, id]) = self.schema.tables[at].polymorphic_owner()
                    && used.pin(id).is_some()
                {
                    format!(
                        "It names an owner by {kind} and {id}, who may have rows in several tenants. If that cannot be, add {key} by hand."
                    )
                } else {
                    format!(
                        "It does not give {key}, the key of {}, and nothing shows that it stays within one tenant.",
                        table.name
                    )
                }
            }
            _ if trouble == QueryTrouble::Scatters && uses().any(|(_, used)| used.intent != Intent::Read) => {
                "It has to check a unique or foreign key that lacks the shard key.".into()
            }
            _ => String::new(),
        }
    }
}

/// For a statement that is refused as it is written and has no rewrite. `judged` is its run among the others' rewrites.
fn remedy(judged: &StatementTrial, today: &StatementTrial, cause: &str) -> String {
    let Some(error) = &judged.error else {
        return format!(
            "It needs no change, and runs once the other statements are rewritten. {}",
            outcome(judged)
        );
    };
    if today.error.as_ref().is_some_and(|todays| todays.code() == error.code()) {
        return "It fails in the same way on the current design, so check the statement and the values that it is given.".into();
    }
    let hint = error
        .hint
        .as_deref()
        .unwrap_or("No rewrite was found: change it by hand, or pin its tables elsewhere.");
    format!("{cause} {hint}").trim_start().into()
}

/// Such as "Goes to 32 shards."
fn outcome(trial: &StatementTrial) -> String {
    let moved = trial.figures.effort().rows_moved.round() as u64;
    match &trial.error {
        Some(error) => format!("Fails: {}.", error.message.trim_end_matches('.')),
        None if moved > 1 && trial.reach > SCATTERED => {
            format!(
                "Goes to {}, and moves {}.",
                counted(trial.reach.round() as u64, "shard"),
                counted(moved, "row")
            )
        }
        None => format!("Goes to {}.", counted(trial.reach.round() as u64, "shard")),
    }
}
