//! Rewrites the statements that lack the tenant, and checks that they return the same rows.

mod edits;
mod inserts;
mod parts;
mod scopes;
mod terms;
mod views;

pub use parts::alternating_parts;

use super::blueprint::Blueprint;
use super::casework::Casework;
use super::families::SchemaColumn;
use super::tenancy::TenantScope;
use super::wire::DesignMove;
use crate::base::error::Result;
use crate::cluster::{Cluster, Invocation};
use crate::lab::advisor::Agreement;
use crate::lab::advisor::digest::Digest;
use crate::lab::generate::PERSON_NOUNS;
use crate::lab::workload::{
    BoundWorkload, GivenKey, GivenValue, KeyOwners, ScriptStatement, ScriptValue, TenantSource,
};
use crate::store::catalog::is_plural_of;
use crate::store::database::Database;
use crate::store::export::schema::with_wider_groups;
use crate::trace::result::StatementResult;
use edits::{KeyMention, StatementEditor};
use hashbrown::HashMap;
use std::rc::Rc;

/// The most draws of a transaction on which its rewrites are checked.
pub const CHECKED_DRAWS: usize = 8;

pub struct Rewrite {
    /// Its place among the workload's statements.
    pub position: usize,
    pub statement: ScriptStatement,
    /// Otherwise it is as it was, and only tells the statements after it their tenant.
    pub is_edited: bool,
    /// How its results compared with those of the statement as it was written.
    pub agreement: Agreement,
    /// Why it did not run, if it did not.
    pub failure: Option<String>,
}

impl Rewrite {
    pub fn is_sound(&self) -> bool {
        self.agreement != Agreement::Different && self.failure.is_none()
    }
}

/// Puts the rewrites in place of the workload's statements, or back again.
pub fn exchange<'a>(workload: &mut BoundWorkload, rewrites: impl IntoIterator<Item = &'a mut Rewrite>) {
    for rewrite in rewrites {
        std::mem::swap(&mut workload.workload.statements[rewrite.position], &mut rewrite.statement);
    }
}

struct TenantRewriter<'a> {
    case: &'a Casework<'a>,
    design: &'a Blueprint,
    tenancy: &'a TenantScope,
    backfilled: Vec<bool>,
}

/// `database` has the design's columns, with their values.
pub fn rewrites(
    case: &Casework,
    design: &Blueprint,
    workload: &BoundWorkload,
    database: &Database,
) -> Result<Vec<Rewrite>> {
    let Some(tenancy) = case.tenancy(design).filter(|_| case.may(DesignMove::RewriteQueries)) else {
        return Ok(Vec::new());
    };
    let rewriter = TenantRewriter { case, design, tenancy, backfilled: case.backfilled(design) };
    let widenings = case.key_widenings(design);
    let (mut rewrites, mut owners) = (Vec::new(), HashMap::new());
    for (position, original) in workload.workload.statements.iter().enumerate() {
        let sql = original.numbered();
        let editor = StatementEditor::new(&rewriter, &sql).filter(|_| !original.analysis.uses.is_empty());
        let Some(editor) = editor else { continue };
        let edited = editor.text();
        let edited = with_wider_groups(edited.as_ref().unwrap_or(&sql), &widenings).or(edited);
        let mut given = Vec::new();
        if let Some((link, tokens)) = &editor.parent_row {
            let link = &case.schema.links[*link];
            let value = GivenValue::Parts(tokens.iter().map(|token| given_value(token, original)).collect());
            given.push(GivenKey { value, owners: Some(rewriter.owners(link.parent, &link.to, database)?) });
        }
        for key in &editor.keys {
            given.push(rewriter.given(key, original, database, &mut owners)?);
        }
        let source = (!given.is_empty()).then_some(TenantSource(given));
        if edited.is_some() || source.is_some() {
            let statement = workload.reworded(position, edited.as_ref().unwrap_or(&sql), source, database);
            let (is_edited, agreement) = (edited.is_some(), Agreement::Unchecked);
            rewrites.push(Rewrite { position, statement, is_edited, agreement, failure: None });
        }
    }
    Ok(if rewrites.iter().any(|rewrite| rewrite.is_edited) { rewrites } else { Vec::new() })
}

/// A view's query with the tenant in its joins. `None` if it needs none, or names a row, whose tenant no request gives.
pub fn with_tenant_in_joins(case: &Casework, design: &Blueprint, sql: &str) -> Option<String> {
    let tenancy = case.tenancy(design).filter(|_| case.may(DesignMove::RewriteQueries))?;
    let rewriter = TenantRewriter { case, design, tenancy, backfilled: case.backfilled(design) };
    StatementEditor::new(&rewriter, sql).filter(|editor| editor.keys.is_empty())?.text()
}

impl TenantRewriter<'_> {
    /// The name of the tenant's column, if the table has one in this design.
    fn column(&self, table: usize) -> Option<&str> {
        let member = self.tenancy.members[table].as_ref()?;
        (member.source.is_none() || self.backfilled[table]).then_some(&member.name)
    }

    fn gains_column(&self, table: usize) -> bool {
        self.backfilled[table]
            && self.tenancy.members[table].as_ref().is_some_and(|member| member.position.is_none())
    }

    /// The columns that refer to the parent which a table gets its tenant from.
    fn source_columns(&self, table: usize) -> &[usize] {
        self.source_link(table).map_or(&[], |link| &self.case.schema.links[link].from)
    }

    fn source_link(&self, table: usize) -> Option<usize> {
        self.tenancy.members[table].as_ref()?.source
    }

    /// Whether an owner of the `kind` that a statement gives has all its rows of `table` in one tenant. A person who
    /// belongs to no tenant may have them in several, so where there are such people the kind has to be spelled out.
    fn is_tenants_owner(&self, table: usize, kind: &str) -> bool {
        let (tables, members) = (&self.case.schema.tables, &self.tenancy.members);
        let has_rows_called = |at: usize, noun: &str| {
            let name = tables[at].table.short_name().to_lowercase();
            let mut endings = name.match_indices('_').map(|(start, _)| &name[start + 1..]).chain([&name[..]]);
            endings.any(|ending| is_plural_of(&ending.replace('_', ""), noun))
        };
        let outsiders = || (0..tables.len()).filter(|&at| members[at].is_none());
        let is_sure = match kind.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
            Some(class) => {
                let noun = class.rsplit([':', '\\']).next().unwrap_or(class).replace('_', "").to_lowercase();
                (0..tables.len()).any(|at| has_rows_called(at, &noun))
                    && !outsiders().any(|at| has_rows_called(at, &noun))
            }
            None => {
                !outsiders().any(|at| PERSON_NOUNS.split_whitespace().any(|noun| has_rows_called(at, noun)))
            }
        };
        is_sure && self.tenancy.owners_have_one_tenant[table]
    }

    fn is_sharded(&self, table: usize) -> bool {
        self.case.tenant_key(self.design, table).is_some()
    }

    fn is_tenant_column(&self, (table, column): SchemaColumn) -> bool {
        self.tenancy.members[table].as_ref().is_some_and(|member| member.position == Some(column))
    }

    /// The column that identifies the row which a value of `column` stands for, if that row has a tenant. A natural
    /// key, such as an address or a token, is none: it is what an application finds the tenant by.
    fn origin(&self, (table, column): SchemaColumn) -> Option<SchemaColumn> {
        let schema = &self.case.schema;
        self.column(table).filter(|_| !self.is_tenant_column((table, column)))?;
        let mut upward = schema.tables[table].parents.iter().filter_map(|&at| {
            let link = &schema.links[at];
            let (_, to) = link.pairs().find(|(from, _)| *from == column)?;
            // Parents come first, so this ends even where references form a cycle.
            let is_earlier = (link.parent, to) < (table, column)
                || self.is_identifier((link.parent, to)) && !self.is_identifier((table, column));
            (self.tenancy.crossing_rows[at] == 0 && is_earlier).then_some((link.parent, to))
        });
        let own = self.is_identifier((table, column)).then_some((table, column));
        let of_parent = |parent: SchemaColumn| match parent < (table, column) {
            true => self.origin(parent),
            false => self.column(parent.0).filter(|_| !self.is_tenant_column(parent)).map(|_| parent),
        };
        upward.find_map(of_parent).or(own)
    }

    fn is_identifier(&self, (table, column): SchemaColumn) -> bool {
        let own = self.tenancy.members[table].as_ref().and_then(|member| member.position);
        self.case.schema.tables[table].is_identifier(column, own)
    }

    fn given(
        &self,
        key: &KeyMention,
        statement: &ScriptStatement,
        database: &Database,
        known: &mut HashMap<SchemaColumn, Rc<KeyOwners>>,
    ) -> Result<GivenKey> {
        let value = match given_value(&key.token, statement) {
            GivenValue::Filling(filling) if key.is_array => GivenValue::Array(filling),
            value => value,
        };
        if let Some((at, column)) = key.origin.filter(|origin| !known.contains_key(origin)) {
            known.insert((at, column), self.owners(at, &[column], database)?);
        }
        Ok(GivenKey { value, owners: key.origin.and_then(|origin| known.get(&origin).cloned()) })
    }

    fn owners(&self, at: usize, key: &[usize], database: &Database) -> Result<Rc<KeyOwners>> {
        let table = database.catalog.table(self.case.schema.tables[at].name())?;
        let tenant = table.column(self.column(at).unwrap_or_default())?;
        Ok(Rc::new(KeyOwners::read(database, table, key, tenant)?))
    }
}

/// `token` is a placeholder or a literal.
fn given_value(token: &str, statement: &ScriptStatement) -> GivenValue {
    match statement.names.iter().position(|name| name == token) {
        Some(filling) => GivenValue::Filling(filling),
        None => GivenValue::Literal(ScriptValue::Text(token.trim_matches('\'').replace("''", "'").into())),
    }
}

/// Runs some draws both ways with the same values: as written on the set-up, and rewritten on the design as `built`.
pub async fn check(
    case: &Casework<'_>,
    workload: &mut BoundWorkload,
    rewrites: &mut [Rewrite],
    built: &Cluster,
) -> Result<()> {
    exchange(workload, rewrites.iter_mut());
    let checked = compare_runs(case, workload, rewrites, built).await;
    exchange(workload, rewrites.iter_mut());
    checked
}

/// The workload has the rewritten statements here, and `originals` those that they replace.
async fn compare_runs(
    case: &Casework<'_>,
    workload: &BoundWorkload,
    originals: &mut [Rewrite],
    built: &Cluster,
) -> Result<()> {
    let mut starts = [case.lenient_cluster(), built.clone()];
    for (transaction, script) in workload.workload.transactions.iter().enumerate() {
        let is_edited = |position| originals.iter().any(|it| it.position == position && it.is_edited);
        let count = if script.statements().any(is_edited) {
            CHECKED_DRAWS
        } else {
            usize::from(!workload.workload.is_log)
        };
        let mut ends = starts.clone();
        for start in &starts {
            workload.take_samples(transaction, start.database())?;
        }
        for &draw in workload.transactions[transaction].draws.iter().take(count) {
            let (mut playing, [mut before, mut after]) = (workload.draw(transaction, draw), starts.clone());
            let mut is_in_step = true;
            while is_in_step && let Ok(Some(cue)) = playing.next_cue() {
                let rewrite = originals.iter_mut().find(|it| it.position == cue.position);
                let written = rewrite.as_ref().map_or(cue.statement, |it| &it.statement).filled(&cue.values);
                let invocation =
                    Invocation { number: Some(1 << 41 | cue.position as u64), ..case.invocation.clone() };
                let expected = written.run(&mut before, invocation.clone()).await;
                let found = cue.statement.filled(&cue.values).run(&mut after, invocation).await;
                case.monitor.runtime.checkpoint(1).await?;
                is_in_step = expected.error.is_none() && found.error.is_none();
                if let Some(rewrite) = rewrite.filter(|it| it.is_edited && expected.error.is_none()) {
                    rewrite.add_run(&expected, found);
                }
            }
            if is_in_step && !workload.workload.is_log {
                ends = [before, after];
            }
        }
        starts = ends;
    }
    Ok(())
}

impl Rewrite {
    fn add_run(&mut self, expected: &StatementResult, mut found: StatementResult) {
        if let Some(error) = found.error {
            self.failure.get_or_insert(error.message);
            return;
        }
        // `*` now has the new column too.
        let mut wanted = expected.columns.iter().peekable();
        let is_kept: Vec<_> =
            found.columns.iter().map(|own| wanted.next_if(|it| it.name == own.name).is_some()).collect();
        for row in &mut found.rows {
            let mut is_kept = is_kept.iter();
            row.retain(|_| is_kept.next() == Some(&true));
        }
        let agreement = Digest::of(expected).against(&Digest::of(&found));
        self.agreement =
            if self.agreement == Agreement::Unchecked { agreement } else { self.agreement.max(agreement) };
    }
}
