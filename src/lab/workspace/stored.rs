//! The stored form of a workspace, which autosave, exported files and links share.
//!
//! Version 2 adds `options.compatibility`, a mark on statements that came from version 1, and for the browser's own copy, outcomes and the steps of Undo.

use super::entry::Recording;
use super::outcome::RecordedOutcome;
use super::undo::{UndoStep, UndoSteps};
use super::{Action, File, FileInfo, Notes, Restored, ScriptEdit, StatementText, Workspace};
use crate::base::error::{Error, Result};
use crate::store::settings::StartOptions;
use serde::{Deserialize, Serialize};
use sqlparser::tokenizer::Location;
use std::collections::BTreeMap;
use std::rc::Rc;

const FORMAT: &str = "shardlab-workspace";
const VERSION: u32 = 2;

/// What every version starts with, so that a newer one is told from a damaged one.
#[derive(Deserialize)]
struct DocumentHeader {
    #[serde(default)]
    format: String,
    #[serde(default)]
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Document {
    format: String,
    version: u32,
    options: StartOptions,
    notes: Notes,
    files: Vec<FileInfo>,
    statements: Vec<StoredStatement>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    undo: Vec<StoredStep>,
    /// Files' text by hash. An export has it, and the browser's storage keeps it apart.
    #[serde(default, skip_serializing)]
    contents: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct StoredStatement {
    sql: String,
    unix_ms: i64,
    /// The rows of a `COPY … FROM stdin`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    data: Option<String>,
    /// The hash of the file that it read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    /// The line and column at which it stood in the script.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    start: Option<(u32, u32)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    outcome: Option<RecordedOutcome>,
    /// Whether it was first saved in version 1.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    first_release: bool,
}

/// A [`UndoStep`], which describes the fields.
#[derive(Serialize, Deserialize)]
struct StoredStep {
    action: Action,
    options: StartOptions,
    at: usize,
    removed: Vec<StoredStatement>,
    added: usize,
    length: usize,
    edit: Option<ScriptEdit>,
    shown: Option<usize>,
}

impl Workspace {
    /// JSON that refers to [`Self::stored_files`] by their hashes.
    ///
    /// Only a `private` copy has what was undone or replaced, which its owner would not expect to share. It also
    /// has the outcomes of queries, which anyone else should get from the engine rather than take on trust.
    pub fn save(&self, notes: Notes, private: bool) -> Result<String> {
        let store = |recording| StoredStatement::new(recording, private);
        let undo = self.stored_steps(private).iter().map(|step| StoredStep {
            action: step.action,
            options: step.options.clone(),
            at: step.at,
            removed: step.removed.iter().map(store).collect(),
            added: step.added,
            length: step.length,
            edit: step.edit.clone(),
            shown: step.shown,
        });
        let document = Document {
            format: FORMAT.into(),
            version: VERSION,
            options: self.options.clone(),
            notes,
            files: self.files.list(),
            statements: self.recordings().map(store).collect(),
            undo: undo.collect(),
            contents: BTreeMap::new(),
        };
        serde_json::to_string(&document).map_err(Error::internal)
    }

    /// The present files, and replaced ones that a statement read. One may come twice.
    pub fn stored_files(&self, private: bool) -> impl Iterator<Item = &File> {
        let removed = self.stored_steps(private).iter().flat_map(|step| &step.removed);
        let read = self.recordings().chain(removed).filter_map(|recording| recording.file.as_ref());
        self.files.iter().chain(read)
    }

    fn stored_steps(&self, private: bool) -> &[Rc<UndoStep>] {
        if private { &self.steps.0 } else { &[] }
    }

    /// Becomes what was saved, and runs nothing: the history waits for [`Self::resume`], and is saved again as it
    /// is until then. A statement whose file was left out will fail, and name that file.
    pub fn restore(&mut self, json: &str, texts: Vec<String>) -> Result<Restored> {
        let Document { options, notes, files, statements, undo, contents, .. } = read(json)?;
        let given: Vec<File> =
            texts.into_iter().chain(contents.into_values()).map(|text| File::new(&text)).collect();
        let recordings = |statements: Vec<StoredStatement>| -> Vec<Recording> {
            statements.into_iter().map(|stored| stored.into_recording(&given)).collect()
        };
        let step = |StoredStep { action, options, at, removed, added, length, edit, shown }| {
            Rc::new(UndoStep {
                action,
                options,
                at,
                removed: recordings(removed),
                added,
                length,
                edit,
                shown,
            })
        };
        *self = Self::new(options.clone(), self.memory_limit_mb)?;
        self.waiting = recordings(statements);
        self.steps = UndoSteps(undo.into_iter().map(step).collect());
        for FileInfo { name, hash, .. } in files {
            if let Some(file) = by_hash(&given, &hash) {
                self.files.insert(&name, file);
            }
        }
        Ok(Restored { notes, options })
    }
}

/// A saved workspace with only the statements whose SQL it `keeps`. `edit` gets its notes, and whether each stayed.
pub fn abridged(
    json: &str,
    keeps: fn(&str) -> bool,
    edit: impl FnOnce(&mut Notes, &[bool]),
) -> Result<String> {
    let mut document = read(json)?;
    let kept: Vec<bool> = document.statements.iter().map(|statement| keeps(&statement.sql)).collect();
    document.statements.retain(|statement| keeps(&statement.sql));
    document.undo.clear();
    edit(&mut document.notes, &kept);
    serde_json::to_string(&document).map_err(Error::internal)
}

impl StoredStatement {
    fn new(recording: &Recording, private: bool) -> Self {
        let Recording { statement, unix_ms, file, outcome, is_of_first_release } = recording;
        Self {
            sql: statement.sql().to_owned(),
            unix_ms: *unix_ms,
            data: statement.data().map(str::to_owned),
            file: file.as_ref().map(|file| file.hash.clone()),
            start: private.then_some((statement.start.line as u32, statement.start.column as u32)),
            outcome: outcome.clone().filter(|_| private),
            first_release: *is_of_first_release,
        }
    }

    fn into_recording(self, files: &[File]) -> Recording {
        let mut statement = StatementText::new(&self.sql, self.data.as_deref());
        if let Some((line, column)) = self.start {
            statement.start = Location::new(line.max(1).into(), column.max(1).into());
        }
        let file = self.file.and_then(|hash| by_hash(files, &hash));
        Recording {
            statement,
            unix_ms: self.unix_ms,
            file,
            outcome: self.outcome,
            is_of_first_release: self.first_release,
        }
    }
}

fn by_hash(files: &[File], hash: &str) -> Option<File> {
    files.iter().find(|file| file.hash == hash).cloned()
}

fn read(json: &str) -> Result<Document> {
    let foreign = || Error::invalid_parameter_value("this is not a Shardlab workspace");
    let damaged = |error: serde_json::Error| {
        let state = if error.is_eof() { "cut short" } else { "damaged" };
        Error::data_corrupted(format!("this workspace is {state}")).with_detail(error.to_string())
    };
    if !json.trim_start().starts_with('{') {
        return Err(foreign());
    }
    let header: DocumentHeader = serde_json::from_str(json).map_err(damaged)?;
    if header.format != FORMAT {
        return Err(foreign());
    }
    if header.version > VERSION {
        return Err(Error::feature_not_supported("this workspace was saved by a newer version of Shardlab")
            .with_detail(format!(
                "Its format is version {}, and this Shardlab reads up to {VERSION}.",
                header.version
            ))
            .with_hint("Reload the page to get the newest version."));
    }
    let mut document: Document = serde_json::from_str(json).map_err(damaged)?;
    if header.version < 2 {
        // Its statements have to mean what they meant to the release that ran them.
        document.options.compatibility = Some(1);
        document.statements.iter_mut().for_each(|statement| statement.first_release = true);
    }
    Ok(document)
}
