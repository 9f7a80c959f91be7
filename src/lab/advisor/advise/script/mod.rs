//! The statements that turn the set-up into a design, in the words of the profile's system.
//!
//! Foreign keys, triggers and views that are in the way go first. Then tables get the tenant's column, their keys are
//! widened, and they are placed, parents first. Last, the foreign keys and the views come back.

mod columns;
mod keys;
mod placing;
mod views;

pub use placing::clause_ddl;

use super::blueprint::Blueprint;
use super::casework::Casework;
use super::wire::{SchemaChange, SchemaChangeKind};
use crate::sql::{quote_identifier, quote_table};

#[derive(Default)]
pub struct DesignScript {
    pub steps: Vec<ScriptStep>,
    pub changes: Vec<SchemaChange>,
}

pub struct ScriptStep {
    pub sql: String,
    pub table: usize,
    /// The link whose foreign key it adds.
    pub link: Option<usize>,
}

struct DesignWriter<'a> {
    case: &'a Casework<'a>,
    design: &'a Blueprint,
    script: DesignScript,
}

impl DesignScript {
    pub fn new(case: &Casework, design: &Blueprint) -> Self {
        let mut writer = DesignWriter { case, design, script: Self::default() };
        writer.drop_foreign_keys();
        writer.drop_triggers();
        let views = writer.displaced_views();
        writer.drop_views(&views);
        writer.bring_home();
        writer.make_columns();
        writer.widen_keys();
        writer.add_local_indexes(case.local_indexes(design));
        writer.place_tables();
        writer.add_foreign_keys();
        writer.restore_views(views);
        if let Some(setting) = case.repartition_setting().filter(|_| design.repartitions) {
            writer.add(0, setting.into());
        }
        writer.script
    }

    /// Only the statements that give tables the tenant's column.
    pub fn of_columns(case: &Casework, design: &Blueprint) -> Self {
        let mut writer = DesignWriter { case, design, script: Self::default() };
        let views = writer.displaced_views();
        writer.drop_views(&views);
        writer.make_columns();
        writer.restore_views(views);
        writer.script
    }

    /// Only the indexes that the set-up lacks under any design.
    pub fn of_lacking_indexes(case: &Casework) -> Self {
        let design = &Blueprint::present(case.schema.tables.len());
        let mut writer = DesignWriter { case, design, script: Self::default() };
        writer.add_local_indexes(case.lacking_indexes());
        writer.script
    }

    /// Only those that even out the nodes of a design that is built, after isolating its huge tenants.
    pub fn of_balancing(case: &Casework, design: &Blueprint) -> Self {
        let mut writer = DesignWriter { case, design, script: Self::default() };
        writer.balance();
        writer.script
    }

    pub fn ddl(&self) -> Vec<String> {
        self.steps.iter().map(|step| step.sql.clone()).collect()
    }
}

impl DesignWriter<'_> {
    fn tables(&self) -> std::ops::Range<usize> {
        0..self.design.choices.len()
    }

    fn table_name(&self, table: usize) -> String {
        self.in_own_quotes(quote_table(self.case.schema.tables[table].name()))
    }

    fn name(&self, name: &str) -> String {
        self.in_own_quotes(quote_identifier(name))
    }

    /// A name in backticks is folded to lower case, so one with capitals keeps its double quotes.
    fn in_own_quotes(&self, quoted: String) -> String {
        let takes_backticks = self.case.database().settings.profile.lexing.mysql_meaning
            && !quoted.contains(|c: char| c.is_uppercase() || c == '`')
            && !quoted.contains("\"\"");
        if takes_backticks { quoted.replace('"', "`") } else { quoted }
    }

    fn add(&mut self, table: usize, sql: String) {
        self.script.steps.push(ScriptStep { sql, table, link: None });
    }

    fn alter(&mut self, table: usize, change: &str) {
        self.add(table, format!("ALTER TABLE {} {change}", self.table_name(table)));
    }

    fn note(
        &mut self,
        kind: SchemaChangeKind,
        table: usize,
        name: &str,
        forms: [String; 2],
        loss: Option<String>,
    ) {
        let ([before, after], table) = (forms, self.case.schema.tables[table].name().to_owned());
        self.script.changes.push(SchemaChange { kind, table, name: name.into(), before, after, loss });
    }

    fn add_local_indexes(&mut self, indexes: Vec<(usize, usize)>) {
        let case = self.case;
        for (at, column) in indexes {
            let column = self.name(&case.schema.table(at).columns[column].name);
            if case.database().settings.profile.lexing.mysql_meaning {
                self.alter(at, &format!("ADD INDEX ({column})"));
            } else {
                self.add(at, format!("CREATE INDEX ON {} ({column})", self.table_name(at)));
            }
        }
    }

    fn drop_triggers(&mut self) {
        let (case, design) = (self.case, self.design);
        for at in
            self.tables().filter(|&at| design.moves(at) && case.is_local(at) && case.must_lose_triggers(at))
        {
            for trigger in case.schema.table(at).triggers() {
                self.add(at, format!("DROP TRIGGER {} ON {}", self.name(&trigger.name), self.table_name(at)));
                let loss = "A distributed table can have no trigger, so the application has to do its work. \
                    With citus.enable_unsafe_triggers it can be created again, and fires on each shard. \
                    That suits one which only checks or changes its own row.";
                let forms = [trigger.sql.clone(), String::new()];
                self.note(SchemaChangeKind::DroppedTrigger, at, &trigger.name, forms, Some(loss.into()));
            }
        }
    }
}
