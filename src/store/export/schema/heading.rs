//! What a definition is about, read from its first words. This works for statements that the grammar only skips.

use crate::base::error::Result;
use crate::sql::{Name, Reader};
use sqlparser::ast::ObjectName;
use sqlparser::tokenizer::TokenWithSpan;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefinitionVerb {
    Create,
    Alter,
    Drop,
    /// COMMENT ON and SECURITY LABEL.
    Comment,
    /// GRANT and REVOKE.
    Grant,
}

const VERBS: &[(&str, DefinitionVerb)] = &[
    ("create", DefinitionVerb::Create),
    ("replace", DefinitionVerb::Create),
    ("alter", DefinitionVerb::Alter),
    ("rename", DefinitionVerb::Alter),
    ("drop", DefinitionVerb::Drop),
    ("comment", DefinitionVerb::Comment),
    ("security label", DefinitionVerb::Comment),
    ("grant", DefinitionVerb::Grant),
    ("revoke", DefinitionVerb::Grant),
];

/// The longer of two that start alike comes first.
const KINDS: &str = "access method,aggregate,cast,collation,column,constraint trigger,constraint,conversion,database,\
    default privileges,domain,event trigger,event,extension,external table,foreign data wrapper,foreign table,function,\
    group sequence,group,hash index,index,join index,language,large object,macro,materialized view,operator class,\
    operator family,operator,policy,procedure,publication,role,routine,rule,schema,sequence,server,statistics,stats,\
    subscription,system,table,tablegroup,tablespace,text search _,trigger,type,user mapping,user,view";

pub struct Heading {
    pub verb: DefinitionVerb,
    /// Such as `function`. It is empty where a GRANT has no object.
    pub kind: &'static str,
    /// Only DROP has several. For a column, this is its own name.
    pub names: Vec<Name>,
    /// The table of a column, an index, a trigger or the like.
    pub table: Option<Name>,
    /// The types of a routine's arguments, which tell it from its namesakes.
    pub arguments: Option<Vec<String>>,
}

impl Heading {
    /// `None` for a statement that defines nothing.
    pub fn read(tokens: Vec<TokenWithSpan>) -> Option<Self> {
        let read = Reader::read_all(tokens, |reader| {
            let heading = reader.choose(VERBS).map(|verb| Self::after(verb, reader));
            reader.rest();
            Ok(heading)
        });
        read.ok().flatten()
    }

    pub fn unnamed(verb: DefinitionVerb, kind: &'static str) -> Self {
        Self { verb, kind, names: Vec::new(), table: None, arguments: None }
    }

    fn after(verb: DefinitionVerb, reader: &mut Reader) -> Self {
        let kind = if matches!(verb, DefinitionVerb::Grant | DefinitionVerb::Comment) {
            // Teradata's COMMENT has no ON, and a GRANT of a table need not say TABLE.
            let has_object = takes_kind_without_on(reader) || skip_past(reader, "on") && !reader.sees("all");
            if has_object { takes_kind(reader).unwrap_or("table") } else { "" }
        } else {
            kind_after_modifiers(reader)
        };
        reader.takes("concurrently");
        reader.takes_any(&["if not exists", "if exists"]);
        reader.takes_any(&["only", "authorization"]);
        let mut heading = Self::unnamed(verb, kind);
        if kind == "column" {
            let mut parts = reader.object_name().map(|name| name.0).unwrap_or_default();
            heading.names.extend(parts.pop().map(|column| Name::from(&ObjectName(vec![column]))));
            heading.table = Some(Name::from(&ObjectName(parts)));
            return heading;
        }
        while let Some(name) = (!reader.sees("on")).then(|| reader.name().ok()).flatten() {
            heading.names.push(name);
            if ["function", "procedure", "routine", "aggregate"].contains(&kind) && reader.sees("(") {
                heading.arguments = reader
                    .optional_tuple(argument_type)
                    .ok()
                    .map(|types| types.into_iter().flatten().collect());
            }
            if verb != DefinitionVerb::Drop || !reader.takes(",") {
                break;
            }
        }
        let before_table = match (kind, verb) {
            ("rule", DefinitionVerb::Create) => "to",
            ("statistics", DefinitionVerb::Create) => "from",
            ("constraint" | "index" | "policy" | "rule" | "trigger", _) => "on",
            _ => return heading,
        };
        if skip_past(reader, before_table) && !reader.sees("domain _") {
            reader.takes("only");
            heading.table = reader.name().ok();
        }
        heading
    }
}

fn takes_kind_without_on(reader: &Reader) -> bool {
    reader.sees_any(&["table", "column", "view"])
}

fn takes_kind(reader: &mut Reader) -> Option<&'static str> {
    KINDS.split(',').find(|kind| reader.takes(kind)).map(|kind| match kind {
        "constraint trigger" => "trigger",
        "group sequence" => "sequence",
        "text search _" => "text search",
        other => other,
    })
}

/// Passes over words such as OR REPLACE, UNIQUE and DEFINER = ….
fn kind_after_modifiers(reader: &mut Reader) -> &'static str {
    while !reader.at_end() {
        if let Some(kind) = takes_kind(reader) {
            return kind;
        }
        if !reader.takes("= _") {
            reader.skip_one();
        }
    }
    ""
}

fn skip_past(reader: &mut Reader, word: &str) -> bool {
    while !reader.at_end() && !reader.sees(word) {
        reader.skip_one();
    }
    reader.takes(word)
}

/// One word for the type, whichever of its names it has. An OUT argument does not count.
fn argument_type(reader: &mut Reader) -> Result<Option<String>> {
    const SYNONYMS: &[&[&str]] = &[
        &["int", "int4", "integer"],
        &["bigint", "int8"],
        &["smallint", "int2"],
        &["bool", "boolean"],
        &["varchar", "varying"],
        &["char", "character", "bpchar"],
        &["numeric", "decimal"],
        &["real", "float4"],
        &["float", "float8", "precision"],
    ];
    let (mut is_output, mut word, mut brackets) = (false, String::new(), "");
    while !reader.at_item_end() && !reader.sees_any(&["default", "="]) {
        is_output |= reader.takes("out");
        if reader.takes("with time zone") {
            word += "tz";
        } else if reader.takes_any(&["[", "array"]) {
            brackets = "[]";
        } else if !reader.takes("without time zone") {
            word = reader.word().inspect_err(|_| reader.skip_one()).unwrap_or(word);
        }
    }
    reader.skip_item();
    let name =
        SYNONYMS.iter().find(|names| names.contains(&word.as_str())).map_or(word.as_str(), |names| names[0]);
    Ok((!is_output).then(|| format!("{name}{brackets}")))
}
