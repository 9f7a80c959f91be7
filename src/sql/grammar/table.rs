//! CREATE TABLE, as PostgreSQL, MySQL, PolarDB-X, Teradata, Greenplum and Redshift write it.

use crate::base::error::{Error, Result};
use crate::base::limits::MAX_COLUMNS;
use crate::sql::attributes::{TableAttributes, TableLifetime};
use crate::sql::definition::{CreateTable, Ddl, IfExists, Like, TableElements, TextOptions};
use crate::sql::reader::Reader;
use crate::sql::unplaced_tokens;
use sqlparser::keywords::Keyword;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

/// Options that take a value, perhaps after `=`, and that only concern storage.
const VALUED_OPTIONS: &[&str] = &[
    "avg_row_length",
    "backup",
    "checksum",
    "comment",
    "compound sortkey",
    "compression",
    "delay_key_write",
    "encode",
    "encryption",
    "engine",
    "interleaved sortkey",
    "key_block_size",
    "locality",
    "max_rows",
    "min_rows",
    "pack_keys",
    "row_format",
    "sortkey",
    "stats_auto_recalc",
    "stats_persistent",
    "stats_sample_pages",
    "tablegroup",
    "tablespace",
    "using",
    "with tablegroup",
];

const CHARACTER_SET: &[&str] = &["character set", "charset", "default character set", "default charset"];

impl Reader {
    pub(super) fn create_table(&mut self, replace: bool) -> Result<Ddl> {
        let (mut distinct_rows, mut attributes) = (false, TableAttributes::default());
        let mut is_automatic = false;
        let kinds =
            ["set", "multiset", "volatile", "global", "local", "temporary", "temp", "unlogged", "partition"];
        while let Some(kind) = self.takes_which(&kinds) {
            distinct_rows |= kind == "set";
            attributes.is_temporary |= matches!(kind, "temporary" | "temp" | "volatile");
            attributes.is_unlogged |= kind == "unlogged";
            attributes.names_its_kind |= matches!(kind, "set" | "multiset");
            match kind {
                "volatile" => attributes.lifetime = TableLifetime::Volatile,
                "global" => attributes.lifetime = TableLifetime::GlobalTemporary,
                _ => {}
            }
            is_automatic |= kind == "partition";
        }
        if !self.takes("table") {
            return Err(self.expected("TABLE, VIEW, INDEX, SEQUENCE, TYPE or DOMAIN"));
        }
        let existing = if replace { IfExists::Replace } else { self.if_not_exists() };
        let name = self.object_name()?;
        attributes.spelling = name.0.iter().filter_map(|part| Some(part.as_ident()?.value.clone())).collect();
        let mut table = CreateTable {
            name: (&name).into(),
            attributes,
            spreads_unasked: false,
            existing,
            elements: TableElements::default(),
            inherits: Vec::new(),
            query: None,
            column_names: Vec::new(),
            with_data: true,
            distinct_rows,
            partitioning: None,
            is_automatic,
            table_group: None,
            auto_increment: None,
            text_options: TextOptions::default(),
            sample_of: None,
        };
        if self.takes("partition of") {
            return self.partition_of(table);
        }
        while self.takes(",") {
            let option = self.teradata_option();
            table.attributes.options.push(option.clone());
            table.elements.skipped.push(option);
        }
        if self.sees("of _") {
            return Err(Error::unsupported("a table OF a composite type").at(self.span()));
        }
        let has_empty_list = self.sees("( )");
        self.table_body(&mut table)?;
        while !self.at_end() {
            let (start, skipped) = (self.position(), table.elements.skipped.len());
            let has_effect = self.sees_any(&["auto_increment", "collate", "default collate"]);
            self.table_option(&mut table)?;
            if has_effect || table.elements.skipped.len() > skipped {
                table.attributes.storage.push(self.source_since(start));
            }
            self.takes(",");
        }
        let copies_columns =
            table.query.is_some() || table.elements.like.is_some() || !table.inherits.is_empty();
        if !copies_columns && table.elements.columns.is_empty() {
            return Err(match has_empty_list {
                true => Error::unsupported("a table with no columns").at(table.name.span),
                false => self.expected("a list of columns, or AS and a query"),
            });
        }
        Ok(Ddl::CreateTable(Box::new(table)))
    }

    fn partition_of(&mut self, partition: CreateTable) -> Result<Ddl> {
        let (parent, has_elements) = (self.name()?, self.sees("("));
        self.skip_parentheses();
        let bound = self.partition_bound()?;
        let by = self.sees("partition by").then(|| self.partitioning()).transpose()?;
        // Greenplum repeats the parent's placement, which a partition cannot depart from.
        while self.storage_option().is_some() || self.placement()?.is_some() {}
        Ok(Ddl::CreatePartition {
            name: partition.name,
            existing: partition.existing,
            parent,
            bound,
            by,
            has_elements,
        })
    }

    /// Such as `NO BEFORE JOURNAL` or `MAP = TD_MAP1`, between the name and the columns.
    fn teradata_option(&mut self) -> String {
        let mut words = Vec::new();
        while !self.at_item_end() && !self.sees_any(&["(", "as"]) {
            words.push(self.next().token.to_string());
            self.takes("= autotemp ( _ )");
        }
        words.join(" ")
    }

    fn table_body(&mut self, table: &mut CreateTable) -> Result<()> {
        if self.takes("like") {
            table.elements.like = Some(Like::in_everything(self.name()?));
        } else if self.sees_any(&["( _ ,", "( _ )"]) && self.sees_names_then_query() {
            table.column_names = self.tuple(Self::word)?;
        } else if self.sees("(") {
            self.optional_tuple(|reader| reader.table_element(&mut table.elements))?;
        }
        Ok(())
    }

    /// Tells `t (a, b) AS SELECT …` from columns whose types were forgotten.
    fn sees_names_then_query(&self) -> bool {
        let mut ahead =
            (0..MAX_COLUMNS * 2).map(|at| self.peek(at)).take_while(|token| **token != Token::EOF);
        ahead.any(|token| matches!(token, Token::Word(word) if word.keyword == Keyword::AS))
    }

    pub(super) fn table_element(&mut self, elements: &mut TableElements) -> Result<()> {
        if self.takes("like") {
            let like = Like { columns_before: elements.columns.len(), ..self.like()? };
            if let Some(earlier) = elements.like.replace(like) {
                elements
                    .skipped
                    .push(format!("the columns of LIKE {}, since only the last LIKE counts", earlier.table));
            }
        } else if self.takes_any(&["column _ encoding", "default column encoding"]) {
            self.skip_parentheses();
            elements.skipped.push("ENCODING".into());
        } else if !self.table_constraint(elements)? {
            let name = self.ident()?;
            self.column_named(name, elements)?;
        }
        Ok(())
    }

    fn like(&mut self) -> Result<Like> {
        let (table, mut included) = (self.name()?, Vec::new());
        while let Some(includes) = self.choose(&[("including", true), ("excluding", false)]) {
            let named = self.takes_which(Like::OPTIONS);
            if named.is_none() {
                self.skip_one();
            }
            let is_meant = |option: &&str| named.is_none_or(|named| named == *option);
            included.retain(|option| !is_meant(option));
            included.extend(Like::OPTIONS.iter().copied().filter(|option| includes && is_meant(option)));
        }
        self.skip_item();
        Ok(Like { table, included, placement: false, columns_before: 0 })
    }

    fn table_option(&mut self, table: &mut CreateTable) -> Result<()> {
        let index_name = [(2, "primary index _ ("), (3, "unique primary index _ (")]
            .into_iter()
            .find(|(_, phrase)| self.sees(phrase));
        if let Some(Token::Word(name)) = index_name.map(|(ahead, _)| self.peek(ahead)) {
            table.attributes.primary_index_name = Some(name.value.clone());
        }
        if self.placement_into(&mut table.elements)? || self.teradata_index(&mut table.elements)? {
            return Ok(());
        }
        if self.sees("partition by") {
            table.partitioning = Some(self.partitioning()?);
        } else if table.query.is_none() && (self.takes("as") || self.sees("select")) {
            self.table_source(table)?;
        } else if let Some(data) = self.takes_which(&["with data", "with no data"]) {
            table.with_data = data == "with data";
            self.takes_any(&["and statistics", "and stats", "and no statistics", "and no stats"]);
        } else if self.takes_any(&["auto_increment =", "auto_increment"]) {
            table.auto_increment = Some(self.integer()?);
        } else if let Some(option) = self.text_option(&mut table.text_options)? {
            table.elements.skipped.extend((option != "collate").then(|| option.to_uppercase()));
        } else if self.takes_any(&["tablegroup", "with tablegroup"]) {
            self.takes("=");
            table.table_group = Some(self.group_name()?);
            self.takes("implicit");
        } else if let Some(option) = self.expiry_option() {
            table.elements.skipped.push(option);
        } else if self.takes("sample of") {
            table.sample_of = Some(self.sample_size()?);
        } else if let Some(empties) =
            self.choose(&[("on commit delete rows", true), ("on commit preserve rows", false)])
        {
            table.attributes.empties_on_commit = Some(empties);
        } else if self.takes("diststyle auto") {
            table.spreads_unasked = true;
        } else if let Some(option) = self.storage_option() {
            table.elements.skipped.push(option);
        } else if self.takes("inherits") {
            table.inherits = self.tuple(Self::name)?;
        } else if self.takes("on commit drop") {
            return Err(Error::unsupported("ON COMMIT DROP").at(table.name.span));
        } else {
            return Err(
                self.expected("a placement, such as DISTRIBUTED BY (column), or the end of the statement")
            );
        }
        Ok(())
    }

    /// Reads a table's character set or collation, and tells which words were next.
    pub(super) fn text_option(&mut self, options: &mut TextOptions) -> Result<Option<&'static str>> {
        let Some(words) =
            self.takes_which(CHARACTER_SET).or_else(|| self.takes_which(&["default collate", "collate"]))
        else {
            return Ok(None);
        };
        self.takes("=");
        let option =
            if words.ends_with("collate") { &mut options.collation } else { &mut options.character_set };
        *option = Some(self.collation_name()?);
        Ok(Some(words.trim_start_matches("default ")))
    }

    fn table_source(&mut self, table: &mut CreateTable) -> Result<()> {
        // Teradata copies a table with `AS other WITH [NO] DATA`.
        if self.sees_any(&["_ with", "_ . _ with"]) && !self.sees("(") {
            let source = self.object_name()?;
            let query = unplaced_tokens(&format!("SELECT * FROM {source}"))?;
            table.query = Some(Self::read_all(query, |reader| reader.with(Parser::parse_query))?);
            table.elements.like = Some(Like::in_everything((&source).into()));
            return Ok(());
        }
        table.query = Some(self.defining_query()?);
        Ok(())
    }

    /// The query of a table or view. Read to the statement's end, it would take DISTRIBUTED for an alias.
    pub(super) fn defining_query(&mut self) -> Result<Box<sqlparser::ast::Query>> {
        let (mut tokens, mut depth) = (Vec::new(), 0_usize);
        while !(self.at_end() || depth == 0 && self.sees_end_of_query()) {
            depth = (depth + usize::from(self.sees("("))).saturating_sub(self.sees(")").into());
            tokens.push(self.next());
        }
        if tokens.is_empty() {
            return Err(self.expected("a query"));
        }
        Self::read_all(tokens, |reader| reader.with(Parser::parse_query))
    }

    fn sees_end_of_query(&self) -> bool {
        self.sees_any(&[
            "distributed by",
            "distributed replicated",
            "distributed randomly",
            "distributed locally",
            "dbpartition by",
            "primary index",
            "unique primary index",
            "no primary index",
            "primary amp",
            "on commit",
            "with data",
            "with no",
            "with check option",
            "with _ check option",
            "sample of",
        ])
    }

    /// The name of the storage option that was next, if one was.
    pub(super) fn storage_option(&mut self) -> Option<String> {
        if let Some(option) = self.takes_which(&["without oids", "on commit preserve rows", "diststyle auto"])
        {
            return Some(option.to_uppercase());
        }
        let option = self
            .takes_which(VALUED_OPTIONS)
            .or_else(|| self.takes_which(CHARACTER_SET))
            .or_else(|| (self.sees("with (") && self.takes("with")).then_some("with (…)"))?;
        self.takes("=");
        self.skip_one();
        self.takes("implicit");
        Some(option.trim_start_matches("default ").to_uppercase())
    }

    pub(super) fn sample_size(&mut self) -> Result<u64> {
        let error = self.expected("a number of rows above 0");
        let rows = u64::try_from(self.integer()?).ok().filter(|&rows| rows > 0).ok_or(error)?;
        self.takes("rows");
        Ok(rows)
    }
}
