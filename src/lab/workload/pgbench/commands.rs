//! One transaction as a pgbench script.
//!
//! pgbench pastes a variable into a statement as it is, where a workload here quotes it by its type. So this adds
//! the quotes that pgbench leaves out.

use super::clashes::DrawnColumns;
use super::draws::SampledDraws;
use super::formulas::FormulaWriter;
use super::nulls::{nullable_results, or_null, type_of};
use super::references;
use crate::base::types::DataType;
use crate::lab::workload::analysis::{Meaning, PlaceholderUse};
use crate::lab::workload::bind::BoundWorkload;
use crate::lab::workload::sampler::Recipe;
use crate::lab::workload::script::{Capture, Filling, Formula, Instruction, Operation, ScriptStatement};
use crate::lab::workload::value::ScriptValue;
use sqlparser::tokenizer::Location;

/// pgbench sets these itself.
const BUILT_IN: [&str; 3] = ["client_id", "default_seed", "random_seed"];
/// Stands before a variable until its statement is whole.
const SIGIL: &str = "\u{1}";

pub struct ScriptWriter<'a> {
    bound: &'a BoundWorkload,
    transaction: usize,
    formulas: FormulaWriter<'a>,
    draws: SampledDraws<'a>,
    /// For each variable, what the last `\set` gave it; `None` if a result did, or nothing has.
    is_text: Vec<Option<bool>>,
    /// The variables that a result may have set to NULL.
    nullable: Vec<String>,
    lines: String,
    notes: Vec<String>,
}

impl<'a> ScriptWriter<'a> {
    /// The script, the statements that prepare its draws, and notes that follow the transaction's name.
    pub fn write(bound: &'a BoundWorkload, transaction: usize) -> (String, Option<String>, Vec<String>) {
        let names = &bound.workload.variables;
        let mut writer = Self {
            bound,
            transaction,
            formulas: FormulaWriter { names, texts: Vec::new() },
            draws: SampledDraws::new(&bound.sampler, transaction + 1),
            is_text: vec![None; names.count()],
            nullable: Vec::new(),
            lines: String::new(),
            notes: Vec::new(),
        };
        writer.block(&bound.workload.transactions[transaction].instructions);
        (writer.draws.opening() + &writer.lines, writer.draws.preparation(), writer.notes)
    }

    fn line(&mut self, text: &str) {
        self.lines.extend([text, "\n"]);
    }

    /// Turns jumps back into `\if`. A branch that is followed by others ends with a jump past them.
    fn block(&mut self, mut rest: &[(Instruction, Location)]) {
        while let Some((instruction, _)) = rest.split_off_first() {
            let Instruction::Unless(condition, length) = instruction else {
                self.plain(instruction);
                continue;
            };
            let branch = rest.split_off(..*length.min(&rest.len())).unwrap_or_default();
            let condition = self.formulas.write(condition);
            self.line(&format!("\\if {condition}"));
            self.block(branch);
            if let Some((Instruction::Skip(others @ 1..), _)) = branch.last() {
                self.line("\\else");
                self.block(rest.split_off(..*others.min(&rest.len())).unwrap_or_default());
            }
            self.line("\\endif");
        }
    }

    fn plain(&mut self, instruction: &Instruction) {
        let names = self.formulas.names;
        match instruction {
            Instruction::Set(variable, _) if BUILT_IN.contains(&names.name(*variable)) => {
                self.is_text[*variable] = Some(false)
            }
            Instruction::Set(variable, formula) => {
                self.is_text[*variable] = Some(self.yields_text(formula));
                let value = self.formulas.write(formula);
                self.line(&format!("\\set {} {value}", names.name(*variable)));
            }
            Instruction::Sleep(time, unit) => {
                let time = self.formulas.write(time);
                self.line(&format!(
                    "\\set shardlab_pause int(({time}) * {})\n\\sleep :shardlab_pause us",
                    (unit * 1000.0).round()
                ));
            }
            Instruction::Run(position, capture) => self.statement(*position, capture.as_ref()),
            Instruction::Unless(..) | Instruction::Skip(_) => {}
        }
    }

    fn yields_text(&self, formula: &Formula) -> bool {
        match formula {
            Formula::Constant(value) => matches!(value, ScriptValue::Text(_)),
            Formula::Variable(variable) => self.is_text[*variable] == Some(true),
            // Only CASE passes a text on, and its results are every second argument and the last.
            Formula::Call(operation, arguments) => {
                *operation == Operation::Case
                    && arguments
                        .iter()
                        .skip(1)
                        .step_by(2)
                        .chain(arguments.last())
                        .any(|result| self.yields_text(result))
            }
        }
    }

    fn statement(&mut self, position: usize, capture: Option<&Capture>) {
        let statement = &self.bound.workload.statements[position];
        if statement.written.sql().starts_with('\\') {
            return;
        }
        self.draws.start_statement();
        let values: Vec<_> = (0..statement.fillings.len())
            .map(|at| ScriptValue::Sql(self.value(statement, position, at).into()))
            .collect();
        // A minus sign before a negative value would start a comment.
        let mut sql = statement.filled(&values).sql().replace(&format!("-{SIGIL}"), "- ").replace(SIGIL, "");
        self.notes.extend(self.drawn_columns(position, &values).guard(
            statement,
            &mut sql,
            capture.is_some(),
        ));
        let (workload, catalog) = (&self.bound.workload.statements, &self.bound.sampler.database.catalog);
        self.notes.extend(references::guard(statement, workload, catalog, &mut sql, capture.is_some()));
        let ending = match capture {
            Some(Capture { prefix, needs_one_row }) => {
                self.nullable
                    .extend(nullable_results(statement).iter().map(|name| format!("{prefix}{name}")));
                format!(" \\{} {prefix}", if *needs_one_row { "gset" } else { "aset" })
            }
            None => ";".into(),
        };
        let counters = std::mem::take(&mut self.draws.counters);
        self.line(&format!("{counters}{sql}{}", ending.trim_end()));
    }

    fn drawn_columns(&self, position: usize, values: &[ScriptValue]) -> DrawnColumns {
        let mut drawn = DrawnColumns::default();
        let fillings = self.bound.workload.statements[position].fillings.iter().zip(values);
        for (((_, meaning), value), recipe) in fillings.zip(&self.bound.recipes[position]) {
            let Some((recipe, _)) = recipe else { continue };
            drawn.is_any = true;
            if let Some(Meaning::Column(target, PlaceholderUse::Inserted(_))) = meaning {
                let is_new = matches!(recipe, Recipe::New(_)) || self.draws.is_new(&value.sql());
                if is_new { &mut drawn.new } else { &mut drawn.repeating }.push(target.clone());
            }
        }
        drawn
    }

    fn value(&mut self, statement: &'a ScriptStatement, position: usize, at: usize) -> String {
        let (filling, meaning) = &statement.fillings[at];
        let column = if let Some(Meaning::Column(target, _)) = meaning { Some(target) } else { None };
        match (filling, &self.bound.recipes[position][at]) {
            (Filling::Variable(variable), _) => {
                let value =
                    self.variable(*variable, column.map(|target| target.table.columns[target.column].ty));
                column.into_iter().for_each(|target| self.draws.agree_on(target, &value));
                value
            }
            (Filling::Interpolated(parts, end), _) => {
                let names = self.formulas.names;
                let piece = |(before, variable): &(String, usize)| match self.is_text[*variable] {
                    Some(true) => format!("{before}$text$ || {} || $text$", self.variable(*variable, None)),
                    _ => format!("{before}:{}", names.name(*variable)),
                };
                format!("($text${}{end}$text$)", parts.iter().map(piece).collect::<String>())
            }
            (_, Some((recipe, _)))
                if !matches!(filling, Filling::Logged(_))
                    || column.is_some_and(|target| self.draws.is_key(target)) =>
            {
                self.draws.value(recipe)
            }
            (Filling::Logged(_), _) => self.logged(position, at),
            _ => "NULL".into(),
        }
    }

    /// `ty` is that of the column which it meets.
    fn variable(&self, variable: usize, ty: Option<DataType>) -> String {
        let name = self.formulas.names.name(variable);
        let bound = &self.bound.transactions[self.transaction];
        let results = || bound.rehearsed.iter().filter_map(|values| values[variable].as_ref());
        let example = results().find(|value| **value != ScriptValue::Null);
        let is_quoted = match example {
            Some(ScriptValue::Bool(_)) => self.is_text[variable].is_none(),
            Some(value) => matches!(value, ScriptValue::Text(_)),
            None => self.is_text[variable].is_none() && ty.is_some_and(|ty| !ty.is_number()),
        };
        let result_type = ty.map(DataType::unconstrained).or_else(|| example.and_then(type_of));
        let may_be_null = results().any(|value| *value == ScriptValue::Null)
            || result_type.is_some() && self.nullable.iter().any(|own| own == name);
        match self.is_text[variable] {
            Some(true) => {
                let cast = ty.filter(|ty| !ty.is_text()).map(|ty| format!("::{ty}")).unwrap_or_default();
                format!("(ARRAY[{}])[:{name}]{cast}", self.formulas.texts.join(", "))
            }
            None if may_be_null => or_null(name, result_type),
            _ if is_quoted => format!("$text$:{name}$text$"),
            _ => format!("{SIGIL}:{name}"),
        }
    }

    /// A literal of the log that is no key. One that varies takes in turn the values of the draws that ran here.
    fn logged(&mut self, position: usize, at: usize) -> String {
        let in_draw = |&draw: &usize| {
            let mut playing = self.bound.draw(self.transaction, draw);
            let cue = std::iter::from_fn(|| playing.next_cue().ok().flatten())
                .find(|cue| cue.position == position)?;
            cue.values.get(at).map(ScriptValue::sql)
        };
        let values: Vec<_> =
            self.bound.transactions[self.transaction].draws.iter().filter_map(in_draw).collect();
        match values.first() {
            Some(first) if values.iter().all(|value| value == first) => first.clone(),
            Some(_) => self.draws.one_of(&values),
            None => "NULL".into(),
        }
    }
}
