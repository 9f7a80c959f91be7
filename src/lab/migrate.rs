//! Sets a design beside the database that exists, so that a migration can be planned from the two.

use crate::base::error::{Error, Result};
use crate::cluster::{Cluster, Options};
use crate::lab::fill::{StatisticsFile, suggest_fill};
use crate::lab::monitor::Monitor;
use crate::lab::workload::Workload;
use crate::lab::workspace::{STATEMENT_COST, StatementText, Workspace, sources};
use crate::sql::definition::{Alteration, Ddl, ObjectKind};
use crate::sql::{self, Statement};
use crate::store::database::Database;
use crate::store::export::schema::FailedStatement;
use crate::store::export::words::first_word;
use crate::systems::export::migration::{self, Migration, MigrationInputs};
use crate::systems::is_command;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tsify::Tsify;

/// The database that exists, and the one that it is to become.
pub struct MigrationEnds<'a> {
    pub existing: &'a Cluster,
    /// The statements of its schema that did not run here.
    pub failed: &'a [FailedStatement],
    /// Whether Citus already has the tables that its functions have placed in `existing`.
    pub is_on_citus: bool,
    pub design: &'a Cluster,
    /// The statements that made the design.
    pub statements: Vec<&'a str>,
    pub statistics: &'a [StatisticsFile],
}

/// Which part of a workspace is the database that exists, and which the design.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct MigrationQuestion {
    /// How many statements of the history make the existing database. By default, all before the design first changes.
    #[tsify(optional)]
    pub existing: Option<usize>,
    /// Statements that complete the design, and have not run.
    #[tsify(optional)]
    pub changes: Option<String>,
}

#[derive(Serialize, Tsify)]
pub struct WorkspaceMigration {
    pub migration: Migration,
    /// As in the question.
    pub existing: usize,
}

impl MigrationEnds<'_> {
    pub async fn plan(self, monitor: &Monitor) -> Result<Migration> {
        let (before, design) = (self.existing.database(), self.design.database());
        let length = before.catalog.journal().count();
        let first_change =
            before.catalog.journal().eq(design.catalog.journal().take(length)).then_some(length);
        let (mut existing, mut renames) = (self.existing.clone(), Vec::new());
        for (table, sql) in first_change.map(|first| migration::renames(design, first)).unwrap_or_default() {
            // It fails for what only the design has, which is then created under its last name.
            if StatementText::new(&sql, None).run(&mut existing, monitor.invocation()).await.error.is_none() {
                renames.push((table, sql));
            }
        }
        let updates =
            self.statements.iter().filter(|sql| first_word(sql) == "update").map(|&sql| sql.to_owned());
        migration::plan(&MigrationInputs {
            existing: existing.database(),
            failed: self.failed,
            is_on_citus: self.is_on_citus,
            design,
            first_change,
            renames,
            updates: updates.collect(),
            sizes: real_sizes(before, self.statistics)?,
        })
    }
}

fn real_sizes(database: &Database, statistics: &[StatisticsFile]) -> Result<BTreeMap<String, u64>> {
    if statistics.is_empty() {
        return Ok(BTreeMap::new());
    }
    let tables = suggest_fill(database, &Workload::default(), statistics)?.tables;
    Ok(tables.into_iter().filter_map(|table| Some((table.name, table.real_rows?))).collect())
}

/// Whether a design stands alone, or else changes the existing schema. It stands alone if it creates a table that the database has, before it has
/// done anything that needs one.
pub fn stands_alone<'s>(scripts: impl IntoIterator<Item = &'s str>, existing: &Database) -> bool {
    let statements = scripts
        .into_iter()
        .flat_map(|script| sources(script, existing.settings.lexing()).map(move |source| (script, source)));
    let exists = |name: &sql::Name| existing.resolve(name).is_some();
    for (script, source) in statements.filter(|(script, source)| {
        ["alter", "create", "drop"].contains(&first_word(&script[source.range.clone()]).as_str())
    }) {
        let Ok(Statement::Ddl(ddl)) = source.tokens(script).and_then(|tokens| sql::parse(tokens, is_command))
        else {
            continue;
        };
        match *ddl {
            Ddl::CreateTable(table) if exists(&table.name) => return true,
            Ddl::AlterTable { table, if_exists: false, .. } if exists(&table) => return false,
            Ddl::Drop { kind: ObjectKind::Table, names, if_exists: false, .. }
                if names.iter().any(exists) =>
            {
                return false;
            }
            _ => {}
        }
    }
    false
}

/// Runs a script, and returns its statements.
async fn run(cluster: &mut Cluster, script: &str, monitor: &Monitor) -> Result<Vec<String>> {
    let (mut splitter, mut statements) = (sql::Splitter::default(), Vec::new());
    while let Some(source) = splitter.next(script, cluster.database().settings.lexing()) {
        monitor.runtime.checkpoint(STATEMENT_COST).await?;
        cluster.run(script, &source, monitor.invocation()).await.error.map_or(Ok(()), Err)?;
        statements.push(script[source.range].to_owned());
    }
    Ok(statements)
}

/// From the database that `existing` is to a design, which is a script of changes or of whole tables.
pub async fn migrate(
    existing: &Cluster,
    design: &str,
    statistics: &[StatisticsFile],
    monitor: &Monitor,
) -> Result<Migration> {
    let database = existing.database();
    let mut cluster = existing.clone();
    if stands_alone([design], database) {
        let (profile, nodes, shards) = (
            Some(database.settings.profile.name),
            Some(database.catalog.node_count()),
            Some(database.settings.shards),
        );
        cluster = Cluster::new(Options { profile, nodes, shards })?;
    }
    let statements = run(&mut cluster, design, monitor).await?;
    let statements = statements.iter().map(String::as_str).collect();
    MigrationEnds { existing, failed: &[], is_on_citus: true, design: &cluster, statements, statistics }
        .plan(monitor)
        .await
}

impl Workspace {
    /// The existing database is taken for one PostgreSQL server, however its tables are placed here.
    pub async fn migration(
        &self,
        question: &MigrationQuestion,
        monitor: &Monitor,
    ) -> Result<WorkspaceMigration> {
        let length = question.existing.unwrap_or_else(|| self.length_before_changes());
        let (existing, mut design) = (self.cluster_after(length, monitor).await?, self.cluster().clone());
        if existing.database().catalog.tables().next().is_none() {
            return Err(Error::undefined_table("the existing database has no tables")
                .with_hint("Load its schema first, and then change the design."));
        }
        let changes = run(&mut design, question.changes.as_deref().unwrap_or_default(), monitor).await?;
        let later =
            self.statements().zip(self.history()).skip(length).filter(|(_, entry)| entry.error.is_none());
        let statements =
            later.map(|(statement, _)| statement.sql()).chain(changes.iter().map(String::as_str)).collect();
        let ends = MigrationEnds {
            existing: &existing,
            failed: &self.failures_among(length),
            is_on_citus: false,
            design: &design,
            statements,
            statistics: &[],
        };
        Ok(WorkspaceMigration { migration: ends.plan(monitor).await?, existing: length })
    }

    /// A dump goes on adding keys after its last CREATE TABLE, but never drops one, adds a column or places a table.
    fn length_before_changes(&self) -> usize {
        let database = self.cluster().database();
        let ddl = |statement: &StatementText| {
            let may_define = ["alter", "create", "drop"].contains(&first_word(statement.sql()).as_str())
                || statement.sql().contains("_table(");
            match may_define.then(|| {
                statement
                    .source(database)
                    .tokens(statement.sql())
                    .and_then(|tokens| sql::parse(tokens, is_command))
            })? {
                Ok(Statement::Ddl(ddl)) => Some(*ddl),
                _ => None,
            }
        };
        let is_change = |alteration: &Alteration| match alteration {
            Alteration::Add { elements, .. } => !elements.columns.is_empty(),
            other => matches!(
                other,
                Alteration::DropColumn { .. }
                    | Alteration::DropConstraint { .. }
                    | Alteration::Place(_)
                    | Alteration::Rename(_)
                    | Alteration::RenameColumn { .. }
                    | Alteration::SetType(..)
            ),
        };
        let statements: Vec<_> = self.statements().collect();
        let mut length = statements.len();
        for (at, statement) in statements.into_iter().enumerate().rev() {
            match ddl(statement) {
                Some(Ddl::CreateTable(_)) => break,
                Some(Ddl::AlterTable { alterations, .. }) if alterations.iter().any(is_change) => length = at,
                Some(Ddl::Drop { .. } | Ddl::Call { .. } | Ddl::Trigger { sql: None, .. }) => length = at,
                _ => {}
            }
        }
        length
    }
}
