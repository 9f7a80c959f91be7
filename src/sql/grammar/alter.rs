//! ALTER TABLE, and ALTER of the other objects in a dump.

use crate::base::error::{Error, Result};
use crate::sql::definition::{Alteration, Ddl, TableElements, TextOptions};
use crate::sql::partitioning::PartitionBy;
use crate::sql::reader::Reader;
use crate::sql::{Name, name_of};
use sqlparser::ast::Ident;
use sqlparser::tokenizer::Token;

/// Alterations that concern ownership, replication or storage alone.
const SKIPPED_ALTERATIONS: &[&str] = &[
    "owner to",
    "cluster on",
    "enable trigger",
    "enable always trigger",
    "enable replica trigger",
    "disable trigger",
    "enable",
    "disable",
    "force row level security",
    "no force row level security",
    "set tablespace",
    "set logged",
    "set unlogged",
    "set without",
    "set access method",
    "algorithm",
    "lock",
    "alter sortkey",
    "alter compound sortkey",
    "alter encode",
    "revalidate",
    "set with",
];

const MYSQL_TABLE_OPTIONS: &[&str] = &[
    "auto_increment",
    "character set",
    "charset",
    "collate",
    "comment",
    "default character set",
    "default charset",
    "default collate",
    "engine",
    "row_format",
];

impl Reader {
    pub(super) fn alter(&mut self) -> Result<Ddl> {
        if self.takes("table") {
            let if_exists = self.takes("if exists");
            let (table, only) = self.table_or_family()?;
            if self.takes("attach partition") {
                return Ok(Ddl::AttachPartition {
                    parent: table,
                    table: self.name()?,
                    bound: self.partition_bound()?,
                });
            }
            if let Some(change) = self.alter_table_partitions(&table)? {
                return Ok(change);
            }
            if let Some(shard) = self.after("move shard", Self::integer)? {
                self.expect("to node")?;
                return Ok(Ddl::MoveShard { table, shard, node: self.integer()? });
            }
            if self.takes("isolate") {
                return Ok(Ddl::Isolate { table, key: self.tuple(Self::expr)? });
            }
            let alterations = match self.new_schema(&table)? {
                Some(renaming) => vec![renaming],
                None => self.list(Self::alteration)?.concat(),
            };
            return Ok(Ddl::AlterTable { command: "ALTER TABLE", table, if_exists, only, alterations });
        }
        if self.takes("tablegroup") {
            return self.alter_table_group();
        }
        if self.sees("index _ on table") && self.takes("index") {
            return self.alter_index_partitions();
        }
        let kinds = ["sequence", "view", "materialized view", "index", "type", "domain"];
        let Some(kind) = self.takes_which(&kinds) else {
            return self.skipped_object("ALTER").ok_or_else(|| self.expected("TABLE, SEQUENCE or CLUSTER"));
        };
        let if_exists = self.takes("if exists");
        let (what, name) = (format!("ALTER {}", kind.to_uppercase()), self.name()?);
        if let Some(change) = self.takes_which(&["owner to", "attach partition"]) {
            self.rest();
            Ok(Ddl::Skip(format!("{what} … {}", change.to_uppercase())))
        } else if kind == "index" && self.takes("rename to") {
            Ok(Ddl::RenameIndex { name, new_name: self.word()? })
        } else if self.sees_any(&[
            "set (",
            "reset (",
            "set tablespace",
            "alter column _ set statistics",
            "cluster on",
        ]) {
            self.rest();
            Ok(Ddl::Skip(format!("{what} {name}")))
        } else if (kind.ends_with("view") || kind == "sequence") && self.sees_any(&["rename", "set schema"]) {
            let command = if kind == "sequence" { "ALTER SEQUENCE" } else { "ALTER VIEW" };
            let alterations = vec![self.new_schema(&name)?.map_or_else(|| self.change_of_definition(), Ok)?];
            Ok(Ddl::AlterTable { command, table: name, if_exists, only: false, alterations })
        } else if kind == "type" && self.takes("add value") {
            let (existing, label) = (self.if_not_exists(), self.string()?);
            let is_after = self.choose(&[("before", false), ("after", true)]);
            let neighbour =
                is_after.map(|is_after| self.string().map(|other| (is_after, other))).transpose()?;
            Ok(Ddl::AddEnumLabel { name, label, existing, neighbour })
        } else if kind == "sequence" {
            Ok(Ddl::AlterSequence { name, options: self.sequence_options()? })
        } else if kind == "domain" {
            let alteration = if self.sees_any(&["set default", "drop default", "_ not null"]) {
                self.column_alteration(Ident::with_span(name.span, "value"))?
            } else {
                self.change_of_definition()?
            };
            Ok(Ddl::AlterDomain { name, alteration: Box::new(alteration) })
        } else {
            let what = if kind == "type" { format!("{what}, other than ADD VALUE,") } else { what };
            Err(Error::unsupported(what).with_hint("Drop it, and create it anew."))
        }
    }

    /// A schema is only a prefix of names, so SET SCHEMA renames.
    fn new_schema(&mut self, relation: &Name) -> Result<Option<Alteration>> {
        let schema = self.after("set schema", Self::word)?;
        Ok(schema.map(|schema| Alteration::Rename(Name { schema: Some(schema), ..relation.clone() })))
    }

    /// A table's name, and whether ONLY leaves out the tables that inherit from it.
    pub(super) fn table_or_family(&mut self) -> Result<(Name, bool)> {
        let only = self.takes("only");
        let name = self.name()?;
        self.takes("*");
        Ok((name, only))
    }

    pub(super) fn rename_table(&mut self) -> Result<Ddl> {
        let table = self.name()?;
        if !self.takes("as") {
            self.expect("to")?;
        }
        let alterations = vec![Alteration::Rename(self.name()?)];
        Ok(Ddl::AlterTable { command: "ALTER TABLE", table, if_exists: false, only: false, alterations })
    }

    fn alteration(&mut self) -> Result<Vec<Alteration>> {
        let mut alterations = if self.takes("change") {
            self.takes("column");
            let (name, new_name) = (self.ident()?, self.ident()?);
            vec![
                Alteration::RenameColumn { name, new_name: name_of(&new_name) },
                self.redefinition(new_name)?,
            ]
        } else if self.takes_any(&["convert to character set", "convert to charset"]) {
            let character_set = Some(self.collation_name()?);
            let collation = self.after("collate", Self::collation_name)?;
            vec![Alteration::Recollate(TextOptions { character_set, collation })]
        } else if self.sees_any(MYSQL_TABLE_OPTIONS) {
            self.table_options()?
        } else {
            match self.change_of_placement()? {
                // Teradata's MODIFY PRIMARY INDEX (…) may go on to the partitions.
                Some(alteration @ Alteration::Place(_))
                    if self.sees_any(&["partition by", "not partitioned"]) =>
                {
                    [alteration].into_iter().chain(self.change_of_placement()?).collect()
                }
                Some(alteration @ Alteration::Partition(_)) if self.takes("locality = _") => {
                    vec![alteration, Alteration::Skip("LOCALITY".into())]
                }
                Some(alteration) => vec![alteration],
                None => vec![self.change_of_definition()?],
            }
        };
        if let Some(Alteration::Add { elements, .. } | Alteration::Redefine(elements)) = alterations.last()
            && let [column] = elements.columns.as_slice()
            && let Some(place) = self.takes_which(&["first", "after"])
        {
            let (name, after) = (column.name.clone(), (place == "after").then(|| self.ident()).transpose()?);
            alterations.push(Alteration::MoveColumn { name, after });
        }
        Ok(alterations)
    }

    /// MySQL needs no commas between these.
    fn table_options(&mut self) -> Result<Vec<Alteration>> {
        let (mut alterations, mut text) = (Vec::new(), TextOptions::default());
        loop {
            if self.takes_any(&["auto_increment =", "auto_increment"]) {
                alterations.push(Alteration::SetAutoIncrement(self.integer()?));
            } else if self.text_option(&mut text)?.is_none() {
                let Some(option) = self.storage_option() else { break };
                alterations.push(Alteration::Skip(option));
            }
        }
        alterations.extend(text.name().is_some().then_some(Alteration::SetTextOptions(text)));
        Ok(alterations)
    }

    fn change_of_placement(&mut self) -> Result<Option<Alteration>> {
        // Greenplum may ask to reorganize first.
        if self.sees("set with ( reorganize = _ ) distributed") {
            self.takes("set with ( reorganize = _ )");
        }
        if self.sees_any(&["modify partition by", "modify not partitioned"]) {
            self.next();
        } else if self
            .sees_any(&["modify primary index partition by", "modify primary index not partitioned"])
        {
            self.takes("_ _ _");
        }
        let span = self.span();
        let introduced = [
            "set distributed",
            "set primary index",
            "set no primary",
            "modify primary index",
            "modify no primary",
        ];
        if self.sees_any(&introduced) || self.sees_any(&["alter distkey", "alter diststyle"]) {
            self.next();
        }
        Ok(Some(if let Some(clause) = self.placement()? {
            Alteration::Place(clause)
        } else if self.sees("partition by") {
            Alteration::Partition(self.partitioning()?)
        } else if self.takes_any(&["not partitioned", "remove partitioning"]) {
            Alteration::Partition(PartitionBy {
                levels: Vec::new(),
                by_column: false,
                reserves_numbers: false,
                span,
            })
        } else if self.takes_any(&["set shards", "partitions"]) {
            self.takes("=");
            Alteration::SetShards(self.integer()?)
        } else if self.takes("set sample of") {
            Alteration::SetSample(Some(self.sample_size()?))
        } else if self.takes("reset sample") {
            Alteration::SetSample(None)
        } else {
            return Ok(None);
        }))
    }

    fn change_of_definition(&mut self) -> Result<Alteration> {
        let span = self.span();
        if self.sees_any(&["alter index _ visible", "alter index _ invisible"]) {
            Err(Error::unsupported("changing whether an index is visible")
                .with_hint("Write IGNORE INDEX in a query, or drop the index.")
                .at(span))
        } else if self.sees("to current") {
            Err(Error::unsupported("ALTER TABLE … TO CURRENT")
                .with_hint("Repeat the partitioning with MODIFY PARTITION BY, which reads CURRENT_DATE anew.")
                .at(span))
        } else if let Some(parent) = self.after("inherit", Self::name)? {
            Ok(Alteration::Inherit(parent))
        } else if let Some(parent) = self.after("no inherit", Self::name)? {
            Ok(Alteration::NoInherit(parent))
        } else if let Some(alteration) = self.change_of_constraint()? {
            Ok(alteration)
        } else if self.takes("replica identity") {
            let is_named = !self.sees_any(&["default", "nothing"]);
            self.skip_item();
            Ok(Alteration::SetReplicaIdentity(is_named))
        } else if let Some(what) = self.takes_which(SKIPPED_ALTERATIONS) {
            Ok(self.skipped_alteration(what))
        } else if self.sees_any(&["set (", "reset ("]) {
            Ok(self.skipped_alteration("storage parameters"))
        } else if self.takes("add") {
            self.addition()
        } else if self.takes("drop") {
            self.removal()
        } else if self.takes_any(&["rename to", "rename as"])
            || self.sees_renaming_without_to() && self.takes("rename")
        {
            Ok(Alteration::Rename(self.name()?))
        } else if self.takes_any(&["rename column", "rename"]) {
            let name = self.ident()?;
            self.expect("to")?;
            Ok(Alteration::RenameColumn { name, new_name: self.word()? })
        } else if self.takes_any(&["modify column", "modify"]) {
            self.ident().and_then(|name| self.redefinition(name))
        } else if self.takes_any(&["alter column", "alter"]) {
            self.ident().and_then(|column| self.column_alteration(column))
        } else {
            let error = self.expected("ADD, DROP, RENAME, ALTER COLUMN, SET DISTRIBUTED or SET SHARDS");
            self.storage_option().map(Alteration::Skip).ok_or(error)
        }
    }

    /// MySQL's `RENAME new_name`.
    fn sees_renaming_without_to(&self) -> bool {
        self.sees("rename _") && matches!(self.peek(2), Token::EOF | Token::Comma)
    }

    /// MySQL's RENAME INDEX too, unless it renames a column that is called `index` or `key`.
    fn renamed_constraint(&mut self) -> Result<Option<String>> {
        let is_index = self.sees_any(&["rename index _ to", "rename key _ to"]) && self.takes("rename _");
        (is_index || self.takes("rename constraint")).then(|| self.word()).transpose()
    }

    fn change_of_constraint(&mut self) -> Result<Option<Alteration>> {
        Ok(Some(if let Some(name) = self.after("validate constraint", Self::word)? {
            Alteration::ValidateConstraint(name)
        } else if let Some(name) = self.renamed_constraint()? {
            self.expect("to")?;
            Alteration::RenameConstraint { name, new_name: self.word()? }
        } else if let Some(name) = self.after("alter constraint", Self::word)? {
            if let Some(what) = self.takes_which(&["inherit", "no inherit"]) {
                return Err(Error::unsupported(format!("ALTER CONSTRAINT … {}", what.to_uppercase()))
                    .with_hint("Drop the constraint, and add it anew."));
            }
            let deferral = self.deferral();
            let enforced = self.choose(&[("enforced", true), ("not enforced", false)]);
            Alteration::AlterConstraint { name, deferral: deferral.or(self.deferral()), enforced }
        } else if let Some(disabled) =
            self.choose(&[("disable trigger all", true), ("enable trigger all", false)])
        {
            Alteration::SetTriggers { disabled }
        } else {
            return Ok(None);
        }))
    }

    fn skipped_alteration(&mut self, what: &str) -> Alteration {
        self.skip_item();
        Alteration::Skip(what.to_uppercase())
    }

    fn addition(&mut self) -> Result<Alteration> {
        let mut elements = TableElements::default();
        let is_column = self.takes("column");
        let if_not_exists = self.takes("if not exists");
        if self.sees("(") {
            self.tuple(|reader| reader.table_element(&mut elements))?;
        } else if is_column || !self.table_constraint(&mut elements)? {
            let name = self.ident()?;
            self.column_named(name, &mut elements)?;
        }
        Ok(Alteration::Add { elements, if_not_exists })
    }

    fn redefinition(&mut self, name: Ident) -> Result<Alteration> {
        let mut elements = TableElements::default();
        self.column_named(name, &mut elements)?;
        Ok(Alteration::Redefine(elements))
    }

    fn removal(&mut self) -> Result<Alteration> {
        if self.takes("primary key") {
            return Ok(Alteration::DropConstraint {
                name: None,
                is_index: false,
                if_exists: false,
                cascade: false,
            });
        }
        let is_index = self.takes_any(&["index", "key"]);
        let is_constraint = is_index || self.takes_any(&["constraint", "foreign key", "check"]);
        self.takes("column");
        let (if_exists, name) = (self.takes("if exists"), self.ident()?);
        let cascade = self.cascade();
        Ok(match is_constraint {
            true => Alteration::DropConstraint { name: Some(name_of(&name)), is_index, if_exists, cascade },
            false => Alteration::DropColumn { name, if_exists, cascade },
        })
    }

    fn column_alteration(&mut self, column: Ident) -> Result<Alteration> {
        Ok(if self.takes("set default") {
            let default = self.default_value()?;
            self.takes_any(&["collate _ . _", "collate _"]);
            Alteration::SetDefault(column, Some(default))
        } else if self.takes_any(&["drop default", "drop identity if exists", "drop identity"]) {
            Alteration::SetDefault(column, None)
        } else if let Some(change) = self.takes_which(&["set not null", "drop not null"]) {
            Alteration::SetNotNull(column, change == "set not null")
        } else if self.takes("set expression as") {
            Alteration::SetExpression(column, Some(Box::new(self.parenthesized(Self::expr)?)))
        } else if self.takes("drop expression") {
            Alteration::SetExpression(column, None)
        } else if self.sees_any(&["restart", "set generated", "set increment", "set start"]) {
            let always = self.choose(&[("set generated always", true), ("set generated by default", false)]);
            self.takes("set");
            Alteration::AlterIdentity { column, always, options: Box::new(self.sequence_options()?) }
        } else if self.takes_any(&["set data type", "type"]) {
            let ty = self.data_type()?;
            self.after("collate", Self::name)?;
            Alteration::SetType(column, ty, self.after("using", Self::expr)?.map(Box::new))
        } else if let Some(what) =
            self.takes_which(&["set statistics", "set storage", "set compression", "encode"])
        {
            self.skipped_alteration(what)
        } else if self.sees("set (") {
            self.skipped_alteration("column options")
        } else if self.takes("add")
            && let Some(identity) = self.generated()?
        {
            Alteration::SetDefault(column, Some(identity))
        } else {
            return Err(self.expected("SET DEFAULT, DROP DEFAULT, SET NOT NULL, DROP NOT NULL or TYPE"));
        })
    }
}
