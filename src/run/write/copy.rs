//! Runs `COPY … FROM`: turns a file's records into typed batches for the write path.

use crate::base::column::{BATCH_ROWS, Batch, Column};
use crate::base::error::{Error, Result};
use crate::base::types::{Value, as_first_release_read};
use crate::base::words::{counted, excerpt};
use crate::run::execution::{Execution, ReadFile};
use crate::run::write;
use crate::sql::copy::{
    CopyOptions, CopySource, CopyStatement, FieldText, Header, Records, column_name, is_blank,
    likeliest_delimiter, looks_like_null, number_hint,
};
use crate::sql::name_of;
use crate::store::catalog::Table;

/// Loads the statement's rows, all or none, and returns their number. `inline` has those after `FROM stdin;`.
pub async fn copy(
    statement: &CopyStatement,
    inline: Option<&str>,
    execution: &mut Execution,
    read_file: ReadFile<'_>,
) -> Result<u64> {
    let table = execution.database.insert_target(&statement.table)?;
    let text = match &statement.source {
        CopySource::File(path) => read_file(path, statement.options.encoding.as_deref())?,
        CopySource::Stdin => inline.map(Into::into).ok_or_else(|| {
            Error::bad_copy_file_format("COPY FROM stdin has no rows after it")
                .with_hint("End it with a semicolon, and the rows on the lines after it with a line of \\.")
        })?,
    };
    let mut reader = CopyReader::new(statement, &table, &text)?;
    reader.keeps_first_release = execution.context.keeps_first_release;
    reader.read_header(&mut execution.notices).map_err(|error| reader.locate(error, None))?;
    let columns = reader.columns.clone();
    let mut batches = std::iter::from_fn(|| reader.read_batch().transpose());
    let rows = write::load(execution, &table, &columns, &mut batches).await?;
    if reader.empty_rows > 0 {
        execution
            .notices
            .push(format!("rows with nothing but delimiters were left out: {}", reader.empty_rows));
    }
    if let Some(first) = &reader.first_ignored {
        execution.notices.push(format!("left out {}, first {first}", counted(reader.ignored_lines, "line")));
    }
    Ok(rows)
}

struct CopyReader<'a> {
    statement: &'a CopyStatement,
    options: &'a CopyOptions,
    table: &'a Table,
    text: &'a str,
    records: Records<'a>,
    fields: Vec<FieldText<'a>>,
    /// The table's column for each field.
    columns: Vec<usize>,
    keeps_first_release: bool,

    rows_read: u64,
    empty_rows: u64,
    /// The lines that `ON_ERROR ignore` left out, and what was wrong with the first.
    ignored_lines: u64,
    first_ignored: Option<String>,
}

impl<'a> CopyReader<'a> {
    fn new(statement: &'a CopyStatement, table: &'a Table, text: &'a str) -> Result<Self> {
        let options = &statement.options;
        let mut columns = Vec::new();
        for ident in &statement.columns {
            let column = table.column(&name_of(ident)).map_err(|error| error.at(ident.span))?;
            if columns.contains(&column) {
                return Err(Error::duplicate_column(format!("column {ident} specified more than once"))
                    .at(ident.span));
            }
            columns.push(column);
        }
        if columns.is_empty() {
            columns.extend(0..table.columns.len());
        }
        for name in options.force_null.iter().chain(&options.force_not_null) {
            table.column(name)?;
        }
        let mut records = Records::new(text, options.format());
        records.skip_lines(options.skip);
        let fields = Vec::new();
        Ok(Self {
            statement,
            options,
            table,
            text,
            records,
            fields,
            columns,
            keeps_first_release: false,
            rows_read: 0,
            empty_rows: 0,
            ignored_lines: 0,
            first_ignored: None,
        })
    }

    fn name(&self, column: usize) -> &'a str {
        &self.table.columns[column].name
    }

    /// Reads the next record that is not one of the empty rows that editors and spreadsheets leave.
    fn read_record(&mut self) -> Result<bool> {
        let from_file = matches!(self.statement.source, CopySource::File(_));
        while self.records.read(&mut self.fields)? {
            let may_be_data = match self.fields.len() {
                1 => self.columns.len() == 1,
                _ => !from_file || !self.records.format.csv,
            };
            if may_be_data || !self.fields.iter().all(is_blank) {
                return Ok(true);
            }
            self.empty_rows += u64::from(self.fields.len() > 1);
        }
        Ok(false)
    }

    /// A header that names just the table's columns also settles their order and the delimiter.
    fn read_header(&mut self, notices: &mut Vec<String>) -> Result<()> {
        if self.options.header == Header::Absent {
            return Ok(());
        }
        let start = self.records.clone();
        let mut named = self.header_columns();
        if !matches!(named, Ok(Some(_)))
            && self.options.delimiter.is_none()
            && let Some(delimiter) = likeliest_delimiter(self.text)
        {
            let as_given = std::mem::replace(&mut self.records, start);
            self.records.format.delimiter = delimiter;
            if let Ok(Some(columns)) = self.header_columns() {
                notices
                    .push(format!("the header shows that the delimiter is '{}'", delimiter.escape_ascii()));
                named = Ok(Some(columns));
            } else {
                self.records = as_given;
            }
        }
        match named? {
            Some(columns) if columns == self.columns => {}
            _ if self.options.header == Header::Match => {
                let names = self.table.column_names(&self.columns).join(", ");
                return Err(Error::bad_copy_file_format(format!(
                    "the header does not name the columns {names}"
                )));
            }
            Some(columns) if self.statement.columns.is_empty() => {
                notices.push(
                    "the header lists the columns in another order, so they were matched by name".into(),
                );
                self.columns = columns;
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads the header, and returns the column for each of its fields if it names them all.
    fn header_columns(&mut self) -> Result<Option<Vec<usize>>> {
        while self.records.read(&mut self.fields)? && self.fields.iter().all(is_blank) {}
        self.records.learn_padding(&self.fields);
        let named: Vec<usize> = self.fields.iter().map_while(|field| self.column_named(field)).collect();
        let complete = named.len() == self.columns.len() && self.columns.iter().all(|at| named.contains(at));
        Ok(complete.then_some(named))
    }

    fn column_named(&self, field: &FieldText) -> Option<usize> {
        let name = column_name(field.as_deref()?);
        self.columns.iter().copied().find(|&column| column_name(self.name(column)) == name)
    }

    fn read_batch(&mut self) -> Result<Option<Batch>> {
        let mut columns: Vec<_> =
            self.columns.iter().map(|&at| Column::empty(self.table.columns[at].ty)).collect();
        let mut rows = 0;
        while rows < BATCH_ROWS && self.read_record().map_err(|error| self.locate(error, None))? {
            match self.push_record(&mut columns) {
                Ok(()) => {
                    rows += 1;
                    self.rows_read += 1;
                }
                Err(error) if self.options.ignore_errors => {
                    columns.iter_mut().for_each(|column| column.truncate(rows));
                    self.ignored_lines += 1;
                    self.first_ignored.get_or_insert(error.message);
                }
                Err(error) => return Err(error),
            }
        }
        Ok((rows > 0).then(|| Batch::new(columns, rows)))
    }

    fn push_record(&self, columns: &mut [Column]) -> Result<()> {
        self.check_shape().map_err(|error| self.locate(error, None))?;
        for ((field, &at), column) in self.fields.iter().zip(&self.columns).zip(columns) {
            self.push(field, at, column).map_err(|error| self.locate(error, Some(at)))?;
        }
        Ok(())
    }

    fn check_shape(&self) -> Result<()> {
        let message = if let Some(&missing) = self.columns.get(self.fields.len()) {
            format!("missing data for column \"{}\"", self.name(missing))
        } else if !self.fields.iter().skip(self.columns.len()).all(is_blank) {
            "extra data after last expected column".into()
        } else if self.is_header() {
            let hint = match self.options.header {
                Header::Absent if self.rows_read == 0 => "Add the option HEADER.".into(),
                _ => format!("Remove it, or pass over what is above it with SKIP {}.", self.records.line - 1),
            };
            return Err(Error::bad_copy_file_format("this line is a header, not data").with_hint(hint));
        } else {
            return Ok(());
        };
        Err(Error::bad_copy_file_format(message).with_hint(self.shape_hint()))
    }

    fn is_header(&self) -> bool {
        let names = |(field, &column): (&FieldText, &usize)| {
            field.as_deref().is_some_and(|text| text.trim().eq_ignore_ascii_case(self.name(column)))
        };
        matches!(self.statement.source, CopySource::File(_))
            && self.columns.len() > 1
            && self.fields.iter().zip(&self.columns).all(names)
    }

    fn shape_hint(&self) -> String {
        match likeliest_delimiter(self.text) {
            Some(b',') if self.records.format.delimiter != b',' => {
                "The file looks like CSV: use (FORMAT csv).".into()
            }
            Some(other) if other != self.records.format.delimiter => {
                format!("The file seems to have another delimiter: add DELIMITER '{}'.", other.escape_ascii())
            }
            _ => format!(
                "The line has {} for {}. {}",
                counted(self.fields.len() as u64, "field"),
                counted(self.columns.len() as u64, "column"),
                if self.rows_read == 0 {
                    "Every field needs a column, listed after the table's name. SKIP n passes over n title lines."
                } else {
                    "A value that contains the delimiter needs quotes."
                }
            ),
        }
    }

    fn push(&self, field: &FieldText, at: usize, values: &mut Column) -> Result<()> {
        let column = &self.table.columns[at];
        let text = match field.as_deref() {
            None if self.options.force_not_null.contains(&column.name) => {
                Some(self.records.format.null.as_str())
            }
            Some(text)
                if text == self.records.format.null
                    && (self.options.force_all_null || self.options.force_null.contains(&column.name)) =>
            {
                None
            }
            // Spreadsheets that quote every field write an empty number as "".
            Some(text) if text.trim().is_empty() && Value::parse(text, column.ty).is_err() => None,
            other => other,
        };
        let Some(text) = text else {
            if column.not_null {
                let (column, table) = (&column.name, &self.table.name);
                return Err(Error::not_null_violation(format!(
                    "null value in column \"{column}\" of relation \"{table}\" violates not-null constraint"
                )));
            }
            values.push(&Value::Null);
            return Ok(());
        };
        if column.attributes.uppercase && column.ty.collation().is_some() {
            return values.push_text(&text.to_uppercase());
        }
        let respelt = self.keeps_first_release.then(|| as_first_release_read(text, column.ty)).flatten();
        let text = respelt.as_deref().unwrap_or(text);
        values.push_text(&self.options.locale.standardize(text, column.ty)?).map_err(|error| {
            if let Some(hint) = number_hint(text, column.ty) {
                error.with_hint(hint)
            } else if looks_like_null(text) {
                error.with_hint(format!("If this stands for a missing value, add the option NULL '{text}'."))
            } else if self.rows_read == 0 && self.options.header == Header::Absent {
                error.with_hint("If this line is a header, add the option HEADER.")
            } else {
                error
            }
        })
    }

    /// Says where in the file the error is. Its own position stays that of the statement.
    fn locate(&self, mut error: Error, column: Option<usize>) -> Error {
        let source = match &self.statement.source {
            CopySource::File(path) => format!("\"{}\"", excerpt(path)),
            CopySource::Stdin => "the data".into(),
        };
        let column = column.map(|at| format!(", column {}", self.name(at))).unwrap_or_default();
        error.message = format!("line {} of {source}{column}: {}", self.records.line, error.message);
        error
    }
}
