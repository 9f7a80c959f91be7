//! COPY, with its options in parentheses or in the older form without.

use crate::error::{Error, Result};
use crate::sql::reader::Reader;
use crate::sql::{CopyFrom, quote_identifier};
use sqlparser::tokenizer::Token;

impl Reader {
    pub(super) fn copy(&mut self) -> Result<CopyFrom> {
        let refuse_export = |span| {
            Error::unsupported("COPY TO").with_hint("SELECT the rows, and save the result as CSV.").at(span)
        };
        if self.sees("(") {
            return Err(refuse_export(self.span()));
        }
        let (table, columns) = (self.object_name()?, self.optional_tuple(Self::ident)?);
        if self.sees("to") {
            return Err(refuse_export(self.span()));
        }
        self.expect("from")?;
        let span = self.span();
        if self.takes("program") {
            return Err(refuse_program(&table.to_string(), &self.string()?).at(span));
        }
        let file = if self.takes_any(&["stdin", "pstdin"]) { None } else { Some(self.file_name()?) };
        let mut copy = CopyFrom {
            table,
            columns,
            file,
            csv: false,
            header: false,
            delimiter: None,
            quote: None,
            escape: None,
            null: None,
            encoding: None,
        };
        self.takes("with");
        if self.sees("(") {
            self.tuple(|reader| reader.copy_option(&mut copy, true))?;
        }
        while !self.at_end() {
            self.copy_option(&mut copy, false)?;
        }
        Ok(copy)
    }

    /// psql takes `ads.csv` without quotes.
    fn file_name(&mut self) -> Result<String> {
        if !matches!(self.peek(0), Token::Word(_) | Token::Period | Token::Div) {
            return self.string();
        }
        let mut name = String::new();
        let mut end = self.span().start;
        while !self.at_end() && self.span().start == end {
            let token = self.next();
            (name, end) = (name + &token.token.to_string(), token.span.end);
        }
        Ok(name.trim_matches('"').to_owned())
    }

    fn copy_option(&mut self, copy: &mut CopyFrom, in_parentheses: bool) -> Result<()> {
        let (span, option) = (self.span(), self.word()?);
        self.takes("as");
        match option.as_str() {
            "csv" => copy.csv = true,
            "format" => match self.string().or_else(|_| self.word())?.to_lowercase().as_str() {
                format @ ("csv" | "text") => copy.csv = format == "csv",
                other => return Err(Error::unsupported(format!("COPY format \"{other}\"")).at(span)),
            },
            "header" => copy.header = !in_parentheses || self.switch()?,
            "delimiter" => copy.delimiter = Some(self.character("delimiter")?),
            "quote" => copy.quote = Some(self.character("quote")?),
            "escape" => copy.escape = Some(self.character("escape")?),
            "null" => copy.null = Some(self.string()?),
            "encoding" => copy.encoding = Some(self.string()?),
            "freeze" => _ = self.switch()?,
            other => {
                return Err(Error::unsupported(format!("COPY option \"{other}\""))
                    .with_hint("The options are FORMAT, HEADER, DELIMITER, QUOTE, ESCAPE, NULL and ENCODING.")
                    .at(span));
            }
        }
        Ok(())
    }

    fn character(&mut self, option: &str) -> Result<char> {
        let span = self.span();
        self.string()?.parse().ok().filter(char::is_ascii).ok_or_else(|| {
            Error::new(format!("COPY {option} must be a single one-byte character"))
                .with_hint("A tab is written E'\\t'.")
                .at(span)
        })
    }
}

/// A command such as `psql -c "copy tbx to STDOUT"` names the table that the rows were to come from.
fn refuse_program(table: &str, command: &str) -> Error {
    let command = command.to_lowercase();
    let words: Vec<_> = command.split([' ', '"', '\'', '\\']).filter(|word| !word.is_empty()).collect();
    let source = words.windows(3).find(|words| (words[0], words[2]) == ("copy", "to"));
    let hint = match source {
        Some(words) => format!("Use INSERT INTO {table} SELECT * FROM {} instead.", quote_identifier(words[1])),
        None => format!("Use INSERT INTO {table} SELECT … instead, or COPY {table} FROM a file."),
    };
    Error::unsupported("COPY FROM PROGRAM").with_detail("Shardlab never starts a program.").with_hint(hint)
}
