//! CREATE and DROP of all but tables, and the statements of a dump that are skipped.

use crate::base::error::{Error, Result};
use crate::sql::Name;
use crate::sql::definition::{Alteration, Ddl, IfExists, ObjectKind, SequenceOptions, TableElements};
use crate::sql::reader::Reader;
use sqlparser::ast::Ident;

/// Statements that say nothing about rows or where they live.
const SKIPPED_STATEMENTS: &[&str] = &[
    "grant",
    "revoke",
    "comment on",
    "comment",
    "security label",
    "diagnostic",
    "give",
    "modify database",
    "modify user",
    "lock tables",
    "lock table",
    "lock",
    "unlock tables",
    "flush",
    "checkpoint",
    "discard",
    "listen",
    "unlisten",
    "notify",
    "reindex",
    "cluster",
    "refresh materialized view",
    "alter default privileges",
];

/// Kinds of object that are skipped wherever a statement creates, alters or drops one.
const SKIPPED_OBJECTS: &[&str] = &[
    "access method",
    "aggregate",
    "cast",
    "collation",
    "conversion",
    "database",
    "event trigger",
    "event",
    "extension",
    "external",
    "foreign data wrapper",
    "foreign table",
    "function",
    "group",
    "joingroup",
    "language",
    "large object",
    "macro",
    "operator",
    "policy",
    "procedural language",
    "procedure",
    "publication",
    "readable external",
    "role",
    "routine",
    "rule",
    "schema",
    "server",
    "statistics",
    "stats",
    "subscription",
    "system",
    "tablespace",
    "text search",
    "trigger",
    "user",
    "writable external",
];

impl Reader {
    pub(super) fn skipped_statement(&mut self) -> Option<Ddl> {
        let what = if self.at_end() {
            "an empty statement".into()
        } else if self.takes("\\") {
            format!("psql's \\{}", self.next().token)
        } else if self.sees_any(&[
            "select * from pg_catalog . pg_restore_relation_stats",
            "select * from pg_catalog . pg_restore_attribute_stats",
        ]) {
            "the statistics of pg_dump".into()
        } else if self.sees(". _") {
            "a BTEQ command".into()
        } else if !self.sees("vacuum analyze") && self.takes("vacuum") {
            "VACUUM".into()
        } else {
            self.takes_which(SKIPPED_STATEMENTS)?.to_uppercase()
        };
        self.rest();
        Some(Ddl::Skip(what))
    }

    /// The rest of a statement that starts with `verb`, if it is about a kind of object that is skipped.
    pub(super) fn skipped_object(&mut self, verb: &str) -> Option<Ddl> {
        let kind = self.takes_which(SKIPPED_OBJECTS)?;
        self.takes_any(&["if not exists", "if exists"]);
        Some(self.skip_named(&format!("{verb} {}", kind.to_uppercase())))
    }

    /// Skips the rest of a statement, whose object's name is next.
    pub(super) fn skip_named(&mut self, what: &str) -> Ddl {
        let skipped = self.name().map_or_else(|_| what.to_owned(), |name| format!("{what} {name}"));
        self.rest();
        Ddl::Skip(skipped)
    }

    /// Teradata writes REPLACE for CREATE OR REPLACE.
    pub(super) fn sees_replace_object(&self) -> bool {
        self.sees_any(&[
            "replace view",
            "replace macro",
            "replace procedure",
            "replace function",
            "replace trigger",
        ])
    }

    pub(super) fn create(&mut self) -> Result<Ddl> {
        let start = self.position();
        let replace = self.takes_which(&["create or replace", "create", "replace"]) != Some("create");
        self.skip_mysql_definer();
        if let Some(kind) = self.takes_which(&["function", "procedure", "macro"]) {
            self.routine(kind)
        } else if self.takes("join index") {
            self.create_join_index()
        } else if self.takes("hash index") {
            self.create_hash_index()
        } else if self.takes("schema") {
            self.takes("if not exists");
            self.takes_any(&["authorization _", "_ authorization _", "_"]);
            Ok(Ddl::CreateSchema)
        } else if self.takes("tablegroup") {
            self.create_table_group()
        } else if self.sees("database") {
            self.create_database()
        } else if self.sees("sequence")
            || self.sees("_ sequence")
                && self.sees_any(&["new", "group", "simple", "time", "unlogged", "temp", "temporary"])
        {
            let kind = self.sequence_kind();
            self.takes_any(&["sequence", "_ sequence"]);
            let (existing, name) = (self.if_not_exists(), self.name()?);
            Ok(Ddl::CreateSequence {
                name,
                existing,
                options: SequenceOptions { kind, ..self.sequence_options()? },
            })
        } else if let Some(trigger) = self.create_trigger(start)? {
            Ok(trigger)
        } else if let Some(skipped) = self.skipped_object("CREATE") {
            Ok(skipped)
        } else if let Some(kind) =
            self.takes_which(&["view", "temp view", "temporary view", "materialized view"])
        {
            self.create_view(replace, kind == "materialized view")
        } else if self.takes("type") {
            self.create_type()
        } else if self.takes("domain") {
            let (name, mut definition) = (self.name()?, TableElements::default());
            self.takes("as");
            self.column_named(Ident::with_span(name.span, "value"), &mut definition)?;
            Ok(Ddl::CreateDomain { name, definition })
        } else if let Some(index) = self.create_index()? {
            Ok(index)
        } else {
            self.create_table(replace)
        }
    }

    pub(super) fn if_not_exists(&mut self) -> IfExists {
        if self.takes("if not exists") { IfExists::Keep } else { IfExists::Fail }
    }

    fn skip_mysql_definer(&mut self) {
        self.takes("algorithm = _");
        self.takes_any(&["definer = _ @ _", "definer = _ ( )", "definer = _"]);
        self.takes("sql security _");
    }

    fn create_view(&mut self, replace: bool, materialized: bool) -> Result<Ddl> {
        let existing = if replace { IfExists::Replace } else { self.if_not_exists() };
        let (name, columns) = (self.name()?, self.optional_tuple(Self::word)?);
        if self.takes("with") {
            self.skip_parentheses();
        }
        self.expect("as")?;
        self.takes("locking row for access");
        let query = self.defining_query()?;
        self.takes_any(&[
            "with check option",
            "with _ check option",
            "with no schema binding",
            "with no data",
            "with data",
        ]);
        // Greenplum places a materialized view, which stores no rows here.
        if materialized {
            self.placement()?;
        }
        Ok(Ddl::CreateView { name, columns, query, existing, materialized })
    }

    fn create_type(&mut self) -> Result<Ddl> {
        if !self.sees_any(&["_ as enum", "_ . _ as enum"]) {
            return Ok(self.skip_named("CREATE TYPE"));
        }
        let name = self.name()?;
        self.expect("as enum")?;
        Ok(Ddl::CreateEnum { name, labels: self.optional_tuple(Self::string)? })
    }

    pub(super) fn sequence_options(&mut self) -> Result<SequenceOptions> {
        let mut options = SequenceOptions::default();
        loop {
            if self.takes_any(&["start with", "start"]) {
                options.start = Some(self.integer()?);
            } else if self.takes_any(&["increment by", "increment"]) {
                options.increment = Some(self.integer()?);
            } else if self.takes("minvalue") {
                options.min = Some(self.integer()?);
            } else if self.takes("maxvalue") {
                // Teradata's limit for a DECIMAL(38) is beyond any value that is ever drawn.
                options.max = self.integer().inspect_err(|_| self.skip_one()).ok();
            } else if self.takes_any(&["restart with", "restart"]) {
                options.restart = Some(self.integer().ok());
            } else if self.takes("sequence name") {
                options.name = Some(self.name()?);
            } else if self.takes("change to") {
                options.kind =
                    Some(self.sequence_kind().ok_or_else(|| self.expected("NEW, GROUP, SIMPLE or TIME"))?);
            } else if self.sees("unit count") {
                return Err(Error::unsupported("a sequence that is shared among units").at(self.span()));
            } else if self.takes("as") {
                self.data_type()?;
            } else if self.takes("owned by") {
                let mut column = self.object_name()?;
                column.0.pop();
                options.owner = (!column.0.is_empty()).then(|| Name::from(&column));
            } else if let Some(choice) = self.takes_which(&["cycle", "no cycle", "nocycle"]) {
                options.cycles = Some(choice == "cycle");
            } else if self.takes("cache") {
                options.cache = Some(self.integer()?);
            } else if !self.takes_any(&["no minvalue", "no maxvalue"]) {
                return Ok(options);
            }
        }
    }

    pub(super) fn drop(&mut self) -> Result<Ddl> {
        if let Some(command) =
            self.choose(&[("join index", "DROP JOIN INDEX"), ("hash index", "DROP HASH INDEX")])
        {
            return Ok(Ddl::DropJoinIndex { command, name: self.name()? });
        }
        if self.takes("trigger") {
            return self.drop_trigger();
        }
        if self.sees("index (") && self.takes("index") {
            let alterations = vec![Alteration::DropIndexOn(self.tuple(Self::ident)?)];
            self.expect("on")?;
            let table = self.name()?;
            return Ok(Ddl::AlterTable {
                command: "DROP INDEX",
                table,
                if_exists: false,
                only: false,
                alterations,
            });
        }

        if self.takes("tablegroup") {
            return self.drop_table_group();
        }
        let kinds = [
            ("table", ObjectKind::Table),
            ("temporary table", ObjectKind::Table),
            ("view", ObjectKind::View),
            ("materialized view", ObjectKind::View),
            ("index concurrently", ObjectKind::Index),
            ("index", ObjectKind::Index),
            ("sequence", ObjectKind::Sequence),
            ("type", ObjectKind::Type),
            ("domain", ObjectKind::Type),
            ("schema", ObjectKind::Schema),
        ];
        let Some(kind) = self.choose(&kinds) else {
            return self
                .skipped_object("DROP")
                .ok_or_else(|| self.expected("TABLE, VIEW, INDEX, SEQUENCE or TYPE"));
        };
        let (if_exists, mut names) = (self.takes("if exists"), self.list(Self::name)?);
        if kind == ObjectKind::Index && self.takes("on") {
            let alterations = vec![Alteration::DropConstraint {
                name: Some(names.remove(0).name),
                is_index: true,
                if_exists,
                cascade: false,
            }];
            let table = self.name()?;
            self.skip_online_options();
            return Ok(Ddl::AlterTable {
                command: "DROP INDEX",
                table,
                if_exists: false,
                only: false,
                alterations,
            });
        }
        Ok(Ddl::Drop { kind, names, if_exists, cascade: self.cascade() })
    }

    pub(super) fn cascade(&mut self) -> bool {
        self.takes_which(&["cascade", "restrict"]) == Some("cascade")
    }

    pub(super) fn truncate(&mut self) -> Result<Ddl> {
        self.takes("table");
        let tables = self.list(Self::table_or_family)?;
        let restart_identity =
            self.takes_which(&["restart identity", "continue identity"]) == Some("restart identity");
        Ok(Ddl::Truncate { tables, restart_identity, cascade: self.cascade() })
    }

    pub(super) fn analyze(&mut self) -> Result<Ddl> {
        self.takes_any(&["verbose", "table"]);
        // Greenplum's and Redshift's kinds of ANALYZE.
        if self.sees_any(&["rootpartition _", "compression _"]) && !self.sees_any(&["_ ,", "_ (", "_ ."]) {
            self.next();
        }
        let table = |reader: &mut Self| reader.name().inspect(|_| reader.skip_parentheses());
        Ok(Ddl::Analyze(if self.at_end() { Vec::new() } else { self.list(table)? }))
    }

    /// The columns may come before `ON table` or after it.
    pub(super) fn collect_statistics(&mut self) -> Result<Ddl> {
        self.takes("summary");
        if !self.takes_any(&["statistics", "stats", "stat"]) {
            return Err(self.expected("STATISTICS"));
        }
        if self.takes("using") {
            while !self.at_end() && !self.sees_any(&["column", "index", "unique", "on"]) {
                self.skip_one();
            }
        }
        let mut lists = self.statistics_columns()?;
        self.takes_any(&["on temporary", "on"]);
        let table = self.name()?;
        lists.extend(self.statistics_columns()?);
        // Statistics are never copied, since they come from the table's own rows.
        if self.takes("from") {
            self.rest();
        }
        let alterations = vec![Alteration::CollectStatistics(lists)];
        Ok(Ddl::AlterTable {
            command: "COLLECT STATISTICS",
            table,
            if_exists: false,
            only: false,
            alterations,
        })
    }

    fn statistics_columns(&mut self) -> Result<Vec<Vec<Ident>>> {
        let mut lists = Vec::new();
        while self.takes_any(&["column", "index", "unique index"]) {
            if !self.takes_any(&["partition", "( partition )"]) {
                self.sees_any(&["_ (", "_ all ("]).then(|| self.next());
                self.takes("all");
                let mut columns = if self.sees("(") { self.tuple(Self::ident)? } else { vec![self.ident()?] };
                columns.retain(|column| !column.value.eq_ignore_ascii_case("partition"));
                lists.push(columns);
            }
            if self.takes_any(&["order by values", "order by hash"]) {
                self.skip_parentheses();
            }
            self.takes("as _");
            self.takes(",");
        }
        Ok(lists)
    }
}
