//! A column for PostgreSQL: as it was written, or rebuilt from another family's.

use crate::base::types::{DataType, RangedInt};
use crate::sql::definition::SequenceUse;
use crate::sql::{quote_identifier, quote_literal, quote_table, split_name};
use crate::store::catalog::{ColumnDefault, Sequence, Table, TableColumn};
use crate::store::export::Export;
use crate::store::export::family::SqlFamily;
use crate::store::export::portable::Crossing;
use crate::store::export::schema::WrittenSchema;
use crate::store::export::words::{LONGEST_NAME, first_word, spaced};

#[derive(Clone, Debug)]
pub struct PostgresColumn {
    pub name: String,
    pub ty: String,
    /// Such as `COLLATE "C"`.
    pub options: String,
    /// `DEFAULT …` or `GENERATED …`, or nothing.
    pub value: String,
    /// `NOT NULL`, perhaps with a name, or nothing.
    pub nullability: String,
    /// What gives a serial column's sequence the name that it has kept through a renaming of the table or column.
    pub renaming: Option<String>,
}

impl PostgresColumn {
    /// `keeps` picks the clauses that the system reads.
    pub(super) fn new(
        script: &mut Export,
        schema: &WrittenSchema,
        crossing: &Crossing,
        at: usize,
        keeps: &dyn Fn(&str) -> bool,
    ) -> Self {
        let (table, column) = (crossing.table, &crossing.table.columns[at]);
        let is_at_home = crossing.from == SqlFamily::Postgres;
        let written = column
            .attributes
            .written_type
            .as_ref()
            .filter(|_| is_at_home && SqlFamily::Postgres.has_type_of(column));
        let has_domain = written.is_some() && column.domain.is_some();
        let domain = column.domain.as_ref().filter(|_| has_domain);
        let ty = written.filter(|_| !is_serial(column)).map(|own| own.text.clone()).unwrap_or_else(|| {
            let (ty, is_exact) = rebuilt_type(table, column, crossing.from);
            if !is_exact {
                crossing.note_type(script, column, &ty);
            }
            ty
        });
        let is_kept = |clause: &str| is_at_home && keeps(clause);
        crossing.note_clauses(script, column, is_kept);
        let mut options: Vec<_> =
            column.attributes.options.iter().map(String::as_str).filter(|clause| is_kept(clause)).collect();
        options.sort_by_key(|clause| {
            ["storage", "compression", "collate"]
                .iter()
                .position(|word| first_word(clause) == *word)
                .unwrap_or(3)
        });
        let nullability = match &column.not_null_name {
            _ if !column.not_null || domain.is_some_and(|domain| domain.lends_not_null) => String::new(),
            Some(name) => format!("CONSTRAINT {} NOT NULL", quote_identifier(name)),
            None => "NOT NULL".into(),
        };
        let mut built = Self {
            name: column.name.clone(),
            ty,
            options: spaced(options),
            value: String::new(),
            nullability,
            renaming: None,
        };
        if let Some(ColumnDefault::Sequence { name, kind }) = &column.default {
            built.count_with(schema, (table, column), name, *kind);
        } else if !is_at_home {
            let generated =
                crossing.generated(script, column).map(|expr| format!("GENERATED ALWAYS AS ({expr}) STORED"));
            let default =
                crossing.default(script, column, "CURRENT_TIMESTAMP").map(|value| format!("DEFAULT {value}"));
            built.value = generated.or(default).unwrap_or_default();
        } else if column.attributes.written_value.is_some()
            || !domain.is_some_and(|domain| domain.lends_default)
        {
            built.value = value_as_written(column);
        }
        built
    }

    fn count_with(
        &mut self,
        schema: &WrittenSchema,
        (table, column): (&Table, &TableColumn),
        name: &str,
        kind: SequenceUse,
    ) {
        let sequence = schema.database.catalog.sequence(name);
        let rebuilt = || format!("DEFAULT nextval({}::regclass)", quote_literal(&quote_table(name)));
        if let Some(sequence) = sequence.filter(|_| column.is_identity && column.ty.is_integer()) {
            let when = if kind == SequenceUse::Always { "ALWAYS" } else { "BY DEFAULT" };
            let named = (*name != format!("{}_{}_seq", table.name, column.name))
                .then(|| format!("SEQUENCE NAME {}", quote_table(name)));
            let options: Vec<_> = named.into_iter().chain(unusual_options(sequence, column.ty)).collect();
            let options =
                if options.is_empty() { String::new() } else { format!(" ({})", options.join(" ")) };
            self.value = format!("GENERATED {when} AS IDENTITY{options}");
        } else if schema.creates_sequence(name, SqlFamily::Postgres) {
            // The text would be out of date if the sequence had been renamed.
            self.value = column
                .written_value()
                .filter(|text| text.contains(split_name(name).1))
                .cloned()
                .unwrap_or_else(rebuilt);
        } else if sequence.is_some_and(|sequence| sequence.owner.is_some_and(|owner| owner != table.id)) {
            self.value = rebuilt();
        } else {
            self.ty = match column.ty.base() {
                DataType::SmallInt => "smallserial",
                DataType::Int if self.ty != "bigint" => "serial",
                _ => "bigserial",
            }
            .into();
            let usual = format!("{}_{}_seq", table.name, column.name);
            // PostgreSQL shortens a longer name in its own way.
            let is_renamed = *name != usual
                && schema.family_of(table) == SqlFamily::Postgres
                && split_name(&usual).0 == split_name(name).0
                && split_name(&usual).1.len().max(split_name(name).1.len()) <= LONGEST_NAME;
            self.renaming = is_renamed.then(|| {
                format!(
                    "ALTER SEQUENCE {} RENAME TO {}",
                    quote_table(&usual),
                    quote_identifier(split_name(name).1)
                )
            });
        }
    }

    pub fn sql(&self) -> String {
        spaced(
            [&quote_identifier(&self.name), &self.ty, &self.options, &self.value, &self.nullability]
                .map(String::as_str),
        )
    }
}

fn is_serial(column: &TableColumn) -> bool {
    const NAMES: [&str; 6] = ["bigserial", "serial", "serial2", "serial4", "serial8", "smallserial"];
    column.domain.is_none() && NAMES.contains(&column.attributes.type_as_written().first_word())
}

fn value_as_written(column: &TableColumn) -> String {
    match (column.written_value(), &column.default, &column.skipped_default) {
        (Some(written), ..) if first_word(written) == "default" || column.is_generated() => written.clone(),
        (_, Some(ColumnDefault::Expression(value)), _) => format!("DEFAULT {value}"),
        (_, Some(ColumnDefault::Generated(value)), _) => format!("GENERATED ALWAYS AS ({value}) STORED"),
        (_, _, Some(value)) => format!("DEFAULT {value}"),
        _ => String::new(),
    }
}

fn unusual_options(sequence: &Sequence, ty: DataType) -> Vec<String> {
    let (least, greatest) = ty.integer_range().unwrap_or_default();
    let is_rising = sequence.increment > 0;
    let usual_min = if is_rising { sequence.min == 1 } else { i128::from(sequence.min) <= least };
    let usual_max = if is_rising { i128::from(sequence.max) >= greatest } else { sequence.max == -1 };
    let options = [
        ("START WITH", sequence.start, sequence.start == if is_rising { sequence.min } else { sequence.max }),
        ("INCREMENT BY", sequence.increment, sequence.increment == 1),
        ("MINVALUE", sequence.min, usual_min),
        ("MAXVALUE", sequence.max, usual_max),
        ("CACHE", sequence.cache, sequence.cache == 1),
    ];
    let unusual = options
        .into_iter()
        .filter(|(.., is_usual)| !is_usual)
        .map(|(words, value, _)| format!("{words} {value}"));
    unusual.chain(sequence.cycles.then(|| "CYCLE".to_owned())).collect()
}

/// MySQL's enums have no name, so one is made from the column's.
pub(super) fn enum_name(table: &Table, column: &TableColumn, name: &str) -> String {
    if name.starts_with("enum(") { format!("{}_{}", table.name, column.name) } else { name.into() }
}

/// The type that holds the column's values, and whether it takes just those.
fn rebuilt_type(table: &Table, column: &TableColumn, from: SqlFamily) -> (String, bool) {
    let written = column.attributes.type_as_written();
    let (word, size) = (written.first_word(), written.length.unwrap_or(0));
    match column.ty {
        _ if column.domain.is_some() => (column.ty.to_string(), false),
        _ if from == SqlFamily::MySql && word == "serial" => ("bigint".into(), false),
        // Its keys have to go on matching those that count.
        DataType::Ranged(RangedInt { bytes: 8, .. }) => ("bigint".into(), false),
        ty @ DataType::Ranged(_) => (ty.base().to_string(), false),
        DataType::Enum(definition) => (quote_table(&enum_name(table, column, &definition.name)), true),
        DataType::Array(DataType::Enum(definition)) => (quote_table(&definition.name) + "[]", true),
        DataType::Opaque(_) if from != SqlFamily::Postgres => ("text".into(), false),
        ty if ty.set_labels().is_some() => ("text".into(), false),
        // MySQL's TIMESTAMP is a moment, which each session sees in its own time zone.
        DataType::Timestamp | DataType::Datetime(_) if from == SqlFamily::MySql && word == "timestamp" => {
            (format!("timestamp({size}) with time zone"), true)
        }
        DataType::Timestamp | DataType::Datetime(_) if from == SqlFamily::MySql => {
            (format!("timestamp({size})"), true)
        }
        ty if ty.is_moment() && written.length.is_some() => (written.text.to_lowercase(), true),
        ty => {
            let loses_limit =
                ["binary", "byte", "tinyblob", "tinytext", "varbinary", "varbyte", "year"].contains(&word);
            (ty.to_string(), !loses_limit && !written.says("unsigned"))
        }
    }
}
