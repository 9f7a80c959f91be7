//! What a design costs beyond its figures: tables to copy, uniqueness to keep by other means, and writes that spread.

use super::blueprint::{Blueprint, Site};
use super::casework::Casework;
use super::finalist::Finalist;
use super::reasons::{NAMED, named_or_counted};
use super::usage::Weights;
use super::wire::DesignGoal;
use crate::lab::advisor::ordering::{distinct, sorted_by};
use crate::lab::advisor::words;
use crate::lab::workload::{BoundWorkload, Intent, ScriptStatement};

/// A statement dominates with this share of the work, if it has no more than that share of the weight.
const DOMINANT_WORK: f64 = 0.7;
const RARE_STATEMENT: f64 = 0.05;

const NEW_PRIMARY_INDEX: &str = "Teradata changes the columns of a primary index only on an empty table. \
    Copy one that has rows: CREATE TABLE copy AS original WITH DATA PRIMARY INDEX (columns). \
    Then drop the original, rename the copy, and restore its other indexes, its foreign keys and its grants. \
    That needs room for both, and a pause in writes.";

impl Casework<'_> {
    /// It has no name of the user's, so it can stand in a comment.
    pub fn ddl_note(&self, design: &Blueprint) -> Option<String> {
        let has_new_key = design.choices.iter().any(|choice| !choice.site.key().is_empty());
        (has_new_key && self.database().settings.profile.placement.row_hash).then(|| NEW_PRIMARY_INDEX.into())
    }

    pub fn side_effects(&self, finalist: &Finalist, workload: &BoundWorkload) -> Vec<String> {
        let effects = [
            self.ddl_note(&finalist.blueprint),
            self.dominant_statement(finalist, workload),
            self.rows_without_a_tenant(&finalist.blueprint),
            self.remedy_for_uniqueness(finalist),
            self.writes_to_new_copies(finalist, workload),
            self.writes_across_nodes(finalist, workload),
        ];
        effects.into_iter().flatten().collect()
    }

    /// One report over a whole table can outweigh a million look-ups, and the capacity is then only its own.
    fn dominant_statement(&self, finalist: &Finalist, workload: &BoundWorkload) -> Option<String> {
        let cpu_ms = &finalist.judged().throughput.template_cpu_ms;
        let (at, most) = cpu_ms.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1))?;
        let (work, share) =
            (most / cpu_ms.iter().sum::<f64>(), workload.queries.get(at)?.weight / self.schema.weight);
        (self.goal == DesignGoal::Throughput && work > DOMINANT_WORK && share < RARE_STATEMENT).then(|| {
            format!(
                "Statement {} is {} of the workload and takes {} of the CPU time, so the capacity is mostly its own. \
                 If it can run elsewhere, leave it out and ask again.",
                at + 1,
                words::share(share),
                words::percent(work)
            )
        })
    }

    /// The optional column that a table's tenant is in, or is taken through. Generated rows always fill it in.
    pub fn optional_tenant(&self, design: &Blueprint, at: usize) -> Option<&str> {
        let (member, table) = (self.tenant_key(design, at)?, self.schema.table(at));
        let columns = member.source.map_or(member.position.as_slice(), |link| &self.schema.links[link].from);
        let optional =
            columns.iter().map(|&column| &table.columns[column]).find(|column| !column.not_null)?;
        Some(&optional.name)
    }

    fn rows_without_a_tenant(&self, design: &Blueprint) -> Option<String> {
        const SHOWN: usize = 8;
        let tables = (0..design.choices.len()).filter(|&at| design.moves(at));
        let name = |at: usize| {
            Some(format!("{}.{}", self.schema.tables[at].name(), self.optional_tenant(design, at)?))
        };
        let mut names: Vec<_> =
            sorted_by(tables, |&at| -self.schema.tables[at].rows).into_iter().filter_map(name).collect();
        if names.len() > SHOWN {
            let rest = names.drain(SHOWN..).count();
            names.push(format!("{rest} more"));
        }
        (!names.is_empty()).then(|| {
            format!(
                "The schema allows NULL in {}. Such a row has no tenant, so it fails the DDL or is missed by a rewritten \
                 statement. No row here is one: check production, and give each a tenant first.",
                words::listed(&names)
            )
        })
    }

    fn remedy_for_uniqueness(&self, finalist: &Finalist) -> Option<String> {
        let weakened = finalist.changes.iter().filter(|change| change.weakens_uniqueness());
        let tables = distinct(weakened.map(|change| change.table.clone()));
        let remedy = match self.rules().global_indexes {
            true => "give it a unique global index",
            false => {
                "also write it, in the same transaction, to a table that has it as its primary key and shard key"
            }
        };
        (!tables.is_empty()).then(|| {
            format!(
                "Uniqueness is weakened in {}. Where a value has to stay unique among all rows, {remedy}.",
                named_or_counted(&tables)
            )
        })
    }

    fn written_tables(&self, statement: &ScriptStatement) -> Vec<usize> {
        let writes =
            statement.analysis.uses.iter().filter(|it| !matches!(it.intent, Intent::Read | Intent::Lock));
        writes.filter_map(|used| self.schema.find(&used.table)).collect()
    }

    /// Such as "a and b by statements 2 and 3", for those that write a table which `counts` picks.
    fn describe_writes<'s>(
        &self,
        statements: impl Iterator<Item = &'s ScriptStatement>,
        counts: &dyn Fn(usize) -> bool,
    ) -> Option<String> {
        let (mut templates, mut names) = (Vec::new(), Vec::new());
        for statement in statements {
            for table in self.written_tables(statement).into_iter().filter(|&table| counts(table)) {
                templates.push(statement.template);
                names.push(self.schema.tables[table].name().to_owned());
            }
        }
        let (templates, names) = (distinct(templates), distinct(names));
        (!names.is_empty())
            .then(|| format!("{} by {}", named_or_counted(&names), words::statements(&templates)))
    }

    fn writes_to_new_copies(&self, finalist: &Finalist, workload: &BoundWorkload) -> Option<String> {
        let is_new_copy = |table: usize| {
            *self.site(&finalist.blueprint, table) == Site::Replicated
                && self.present[table].0 != Site::Replicated
        };
        let writes = self.describe_writes(workload.workload.statements.iter(), &is_new_copy)?;
        (finalist.judged().nodes > 1).then(|| {
            format!("A write to a replicated table goes to every node, and waits for each. That now holds for those to {writes}.")
        })
    }

    /// Without the transactions that write only replicated tables.
    fn writes_across_nodes(&self, finalist: &Finalist, workload: &BoundWorkload) -> Option<String> {
        let (reports, workload) = (&finalist.judged().transactions, &workload.workload);
        let is_sharded = |table: usize| *self.site(&finalist.blueprint, table) != Site::Replicated;
        let mut spread = Weights::default();
        let mut scripts = workload.transactions.iter();
        for report in reports {
            // A script that only makes settings has no report.
            let script = scripts.find(|script| script.name == report.name)?;
            let statements = || script.statements().map(|at| &workload.statements[at]);
            if report.two_phase_share > 0.0
                && report.single_node_share < 1.0
                && statements().flat_map(|it| self.written_tables(it)).any(is_sharded)
            {
                let weight = report.weight * report.two_phase_share.min(1.0 - report.single_node_share);
                spread.add(self.describe_writes(statements(), &|_| true)?, weight);
            }
        }
        let total: f64 = reports.iter().map(|report| report.weight).sum();
        let share = spread.0.iter().map(|(_, weight)| weight).sum::<f64>() / total.max(f64::MIN_POSITIVE);
        let heaviest = sorted_by(spread.0, |(_, weight)| -weight).into_iter();
        let mut kinds: Vec<_> = heaviest.map(|(writes, _)| format!("to {writes}")).collect();
        if kinds.len() > NAMED {
            let rest = kinds.drain(NAMED..).count();
            kinds.push(format!("and {rest} more"));
        }
        (!kinds.is_empty()).then(|| {
            format!(
                "Writes to sharded tables span several nodes, and commit in two phases, in {} of the transactions. Heaviest first: {}.",
                words::share(share),
                kinds.join("; ")
            )
        })
    }
}
