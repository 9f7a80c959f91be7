//! The settings of a MySQL session that a view, routine, trigger or event keeps from its creation on.

use crate::sql::{self, Reader};
use sqlparser::tokenizer::{Token, TokenWithSpan};
use std::collections::HashMap;

/// A value that a script builds from itself over and over is given up at this length.
const LONGEST_VALUE: usize = 2000;
const SCOPES: &[&str] = &["local", "session"];

/// Values are kept as SQL, since they may build on those of the session that loads the export.
#[derive(Clone, Debug, Default)]
pub(super) struct MysqlSession {
    /// By `@@setting` or `@variable`.
    values: HashMap<String, String>,
}

impl MysqlSession {
    /// What makes a setting as it is now; `None` if the script has left it alone, or restored it.
    pub fn value(&self, setting: &str) -> Option<&String> {
        let name = format!("@@{setting}");
        self.values.get(&name).filter(|value| **value != name)
    }

    /// The settings that an object of this kind keeps, each with its value.
    pub fn kept_by(&self, kind: &str) -> Vec<(&'static str, String)> {
        let settings: &[_] = match kind {
            "view" => &["collation_connection"],
            "function" | "procedure" | "trigger" => &["collation_connection", "sql_mode"],
            "event" => &["collation_connection", "sql_mode", "time_zone"],
            _ => &[],
        };
        settings.iter().filter_map(|&setting| Some((setting, self.value(setting)?.clone()))).collect()
    }

    /// `tokens` are those of any statement, with nothing respelt.
    pub fn follow(&mut self, tokens: Vec<TokenWithSpan>) {
        // Whatever else a SET says leaves these as they are.
        _ = Reader::read_all(tokens, |reader| {
            reader.expect("set")?;
            reader.list(|reader| {
                self.assign(reader);
                reader.skip_item();
                Ok(())
            })
        });
    }

    fn assign(&mut self, reader: &mut Reader) -> Option<()> {
        let (name, value) = if reader.takes("names") {
            let character_set = self.expression(reader, true);
            match reader.takes("collate") {
                true => ("@@collation_connection".into(), self.expression(reader, true)),
                false => ("@@character_set_connection".into(), character_set),
            }
        } else {
            reader.takes_any(SCOPES);
            let name =
                variable(reader).or_else(|| Some(format!("@@{}", reader.word().ok()?.to_lowercase())))?;
            reader.takes_any(&["=", ":="]).then_some(())?;
            let value = self.expression(reader, name.starts_with("@@"));
            (name, value)
        };
        let (name, value) = match name.as_str() {
            "@@character_set_connection" => ("@@collation_connection".into(), usual_collation(&value)),
            _ => (name, value),
        };
        match value == "DEFAULT" || value.len() > LONGEST_VALUE {
            true => self.values.remove(&name),
            false => self.values.insert(name, value),
        }
        .map(drop)
    }

    /// With each variable's value in its place. A setting takes a bare word for text.
    fn expression(&self, reader: &mut Reader, is_for_setting: bool) -> String {
        let (mut pieces, mut depth) = (Vec::new(), 0_usize);
        while !(reader.at_end() || depth == 0 && (reader.at_item_end() || reader.sees("collate"))) {
            if let Some(name) = variable(reader) {
                pieces.push(self.values.get(&name).cloned().unwrap_or(name));
                continue;
            }
            depth = (depth + usize::from(reader.sees("("))).saturating_sub(reader.sees(")").into());
            let is_alone = is_for_setting && pieces.is_empty() && *reader.peek(1) != Token::LParen;
            pieces.push(match reader.next().token {
                Token::Word(word) if is_alone && word.value.eq_ignore_ascii_case("default") => {
                    "DEFAULT".into()
                }
                Token::Word(word) if is_alone || word.quote_style == Some('"') => {
                    sql::quote_literal(&word.value)
                }
                Token::SingleQuotedString(text) => sql::quote_literal(&text),
                other => other.to_string(),
            });
        }
        pieces.join(" ").replace(" (", "(")
    }
}

/// Takes the variable that is next, if one is.
fn variable(reader: &mut Reader) -> Option<String> {
    let sign = reader.takes_which(&["@@", "@"])?;
    reader.takes_any(&["local .", "session ."]);
    Some(format!("{sign}{}", reader.name().ok()?.to_string().to_lowercase()))
}

/// That of the character set which `name` gives as SQL.
fn usual_collation(name: &str) -> String {
    match name.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(name) if name.chars().all(|c| c.is_ascii_alphanumeric()) => format!("COLLATION(_{name}'')"),
        _ => "DEFAULT".into(),
    }
}
