//! Widens unique and foreign keys with the shard key, and says what each then no longer ensures.

use super::{DesignWriter, ScriptStep};
use crate::base::types::DataType;
use crate::lab::advisor::advise::blueprint::Site;
use crate::lab::advisor::advise::foreign_keys::{Fate, changes_its_columns};
use crate::lab::advisor::advise::schema::TableLink;
use crate::lab::advisor::advise::uniqueness::{Uniqueness, uniquenesses};
use crate::lab::advisor::advise::wire::SchemaChangeKind;
use crate::lab::advisor::change::DesignChange;
use crate::lab::advisor::words;
use crate::sql::constraint::Deferral;
use crate::sql::constraint::ReferentialAction::{Cascade, SetDefault, SetNull};
use crate::sql::{EditableSql, qualified_name, quote_table, split_name};
use crate::store::catalog::{ForeignKey, PartKind};
use std::collections::BTreeSet;

impl DesignWriter<'_> {
    pub(super) fn names(&self, names: &[String]) -> String {
        names.iter().map(|name| self.name(name)).collect::<Vec<_>>().join(", ")
    }

    /// Whether a foreign key can stay while its tables move. It can if they leave the coordinator parent first.
    fn stays_in_place(&self, at: usize, link: &TableLink) -> bool {
        let (case, design) = (self.case, self.design);
        let is_plain = |table: usize| !design.moves(table) || case.is_local(table);
        let is_in_order =
            link.parent <= link.child || !design.moves(link.parent) || !design.moves(link.child);
        case.fate(design, at) == Fate::Kept
            && (!case.rules().local_foreign_keys
                || is_plain(link.child)
                    && is_plain(link.parent)
                    && is_in_order
                    && !self.leads_to_copies(link))
    }

    /// Whether it leads through a sharded table to a replicated one. Citus moves no rows under such a key.
    fn leads_to_copies(&self, link: &TableLink) -> bool {
        let (case, design) = (self.case, self.design);
        let is_replicated = |table: usize| matches!(case.site(design, table), Site::Replicated);
        let (mut seen, mut pending) = (BTreeSet::new(), vec![link.parent]);
        while let Some(table) = pending.pop() {
            let links = case.schema.links_from(table);
            let parents = links.filter(|link| link.key.is_some()).map(|link| link.parent);
            pending.extend(parents.filter(|&parent| seen.insert(parent)));
        }
        design.moves(link.child) && !is_replicated(link.parent) && seen.into_iter().any(is_replicated)
    }

    pub(super) fn drop_foreign_keys(&mut self) {
        let schema = &self.case.schema;
        for table in self.tables() {
            let going = schema.tables[table]
                .parents
                .iter()
                .filter(|&&at| !self.stays_in_place(at, &schema.links[at]));
            let keys = going.filter_map(|&at| schema.links[at].key.as_ref());
            let drops: Vec<_> = keys.map(|key| format!("DROP CONSTRAINT {}", self.name(&key.name))).collect();
            if !drops.is_empty() {
                self.alter(table, &drops.join(", "));
            }
        }
    }

    pub(super) fn add_foreign_keys(&mut self) {
        let (case, design) = (self.case, self.design);
        for (at, link, key) in case.schema.foreign_keys() {
            if self.stays_in_place(at, link) {
                continue;
            }
            let (child, parent) = (case.schema.table(link.child), case.schema.table(link.parent));
            let (mut from, mut to) = (child.column_names(&link.from), parent.column_names(&link.to));
            let form = |from: &[String], to: &[String]| {
                format!("({}) → {} ({})", from.join(", "), parent.name, to.join(", "))
            };
            let (before, fate) = (form(&from, &to), case.fate(design, at));
            if fate == Fate::Dropped {
                let action = key.on_delete.filter(|action| matches!(action, Cascade | SetNull | SetDefault));
                let action =
                    action.map(|action| format!(", and to do its ON DELETE {action}")).unwrap_or_default();
                let loss =
                    format!("{} The application has to check it{action}.", case.why_dropped(design, at));
                self.note(
                    SchemaChangeKind::DroppedForeignKey,
                    link.child,
                    &key.name,
                    [before, String::new()],
                    Some(loss),
                );
                continue;
            }
            if fate == Fate::Widened {
                from.splice(0..0, case.site(design, link.child).key().iter().cloned());
                to.splice(0..0, case.site(design, link.parent).key().iter().cloned());
            }
            let (rules, loss) =
                if fate == Fate::Kept { (key.clone(), None) } else { self.with_shard_key(key) };
            let gaps = (fate == Fate::Widened).then(|| self.unchecked_rows(link, key)).into_iter().flatten();
            let loss = loss.into_iter().chain(gaps).reduce(|first, second| format!("{first} {second}"));
            let sql = format!(
                "ALTER TABLE {} ADD CONSTRAINT {} FOREIGN KEY ({}) REFERENCES {} ({}){}",
                self.table_name(link.child),
                self.name(&key.name),
                self.names(&from),
                self.table_name(link.parent),
                self.names(&to),
                rules.rules_sql(child)
            );
            self.script.steps.push(ScriptStep { sql, table: link.child, link: Some(at) });
            if fate != Fate::Kept {
                self.note(
                    SchemaChangeKind::ChangedForeignKey,
                    link.child,
                    &key.name,
                    [before, form(&from, &to)],
                    loss,
                );
            }
        }
    }

    /// What a foreign key no longer checks once it has the tenant, since a NULL in any of its columns exempts a row.
    fn unchecked_rows(&self, link: &TableLink, key: &ForeignKey) -> Vec<String> {
        let (case, table) = (self.case, self.case.schema.table(link.child));
        let own = case.tenant_key(self.design, link.child).filter(|member| member.source.is_none());
        let is_made_required = case.database().settings.profile.writes.null_key.is_some()
            || uniquenesses(table).iter().any(|it| it.is_primary && case.widens(self.design, link.child, it));
        let optional =
            own.filter(|own| !is_made_required && own.position.is_some_and(|at| !table.columns[at].not_null));
        let of_tenant = optional.map(|own| {
            format!("A row whose {} is NULL is no longer checked, so make that NOT NULL.", own.name)
        });
        let of_match = (key.match_full && key.columns.len() > 1)
            .then(|| "It loses MATCH FULL, so a row may have NULL in only some of its columns.".to_owned());
        of_tenant.into_iter().chain(of_match).collect()
    }

    /// The rules of a foreign key that includes the shard key, which no action may change, and what that loses.
    fn with_shard_key(&self, key: &ForeignKey) -> (ForeignKey, Option<String>) {
        // The tenant is never NULL, so MATCH FULL would forbid a NULL in the other columns.
        let mut rules = ForeignKey { match_full: false, ..key.clone() };
        let sets_on_delete = matches!(key.on_delete, Some(SetNull | SetDefault));
        if !self.case.rules().local_foreign_keys || !changes_its_columns(key) {
            if sets_on_delete && key.set_on_delete.is_empty() {
                rules.set_on_delete = (0..key.columns.len()).collect();
            }
            return (rules, None);
        }
        let on_delete =
            rules.on_delete.take_if(|_| sets_on_delete).map(|action| format!("ON DELETE {action}"));
        let on_update = rules.on_update.take_if(|action| matches!(action, Cascade | SetNull | SetDefault));
        let lost: Vec<_> =
            on_delete.into_iter().chain(on_update.map(|action| format!("ON UPDATE {action}"))).collect();
        rules.set_on_delete.clear();
        let loss = format!(
            "It loses {}, so the application has to change the referring rows first.",
            words::listed(&lost)
        );
        (rules, Some(loss))
    }

    pub(super) fn widen_keys(&mut self) {
        let (case, design) = (self.case, self.design);
        for at in self.tables().filter(|&at| design.moves(at)) {
            let (table, key) = (case.schema.table(at), case.site(design, at).key());
            for unique in uniquenesses(table).iter().filter(|unique| !unique.includes(table, key)) {
                if case.widens(design, at, unique) {
                    self.widen(at, unique, &key.concat());
                } else if !case.database().settings.profile.writes.cluster_wide_keys
                    && !self.is_indexed(at, unique)
                    && case.parents_within(design, at, unique).next().is_none()
                {
                    let (form, key) = (self.form_of(at, unique), words::key(key));
                    let (kind, loss) = match self.is_generated(at, unique) {
                        true => (SchemaChangeKind::WidenedIdentifier, generated_values("shard")),
                        false => (
                            SchemaChangeKind::WeakenedKey,
                            format!("It lacks {key}, and so holds only within each shard."),
                        ),
                    };
                    self.note(kind, at, unique.name, [form.clone(), form], Some(loss));
                }
            }
        }
    }

    /// Whether a unique global index keeps the key unique among all shards.
    fn is_indexed(&self, at: usize, unique: &Uniqueness) -> bool {
        let mut present = self.case.schema.table(at).global_indexes.iter();
        let is_for_it = |change: &DesignChange| matches!(change, DesignChange::AddIndex { column, is_unique: true, .. } if unique.columns == [*column]);
        present.any(|index| index.unique && index.columns[..index.key_length] == unique.columns)
            || self.case.index_changes(self.design, at).into_iter().any(is_for_it)
    }

    /// Such as "PRIMARY KEY (id)".
    fn form_of(&self, at: usize, unique: &Uniqueness) -> String {
        let table = self.case.schema.table(at);
        let columns = self.names(&table.column_names(&unique.columns));
        let key = table.unique_keys.iter().find(|key| key.name == unique.name);
        let deferral = match key.map(|key| key.deferral) {
            Some(Deferral::InitiallyDeferred) => " DEFERRABLE INITIALLY DEFERRED",
            Some(Deferral::InitiallyImmediate) => " DEFERRABLE",
            _ => "",
        };
        match table.written_constraint(unique.name).map(|part| (part.kind, &part.sql)) {
            Some((PartKind::Index { .. }, sql)) => {
                format!("UNIQUE INDEX {}", sql.trim_start_matches("USING btree "))
            }
            Some((PartKind::Exclusion, sql)) => sql.clone(),
            Some((_, sql)) if sql.to_uppercase().contains(") INCLUDE") => sql.clone(),
            _ if unique.is_primary => format!("PRIMARY KEY ({columns}){deferral}"),
            _ if key.is_some_and(|key| key.nulls_not_distinct) => {
                format!("UNIQUE NULLS NOT DISTINCT ({columns}){deferral}")
            }
            _ => format!("UNIQUE ({columns}){deferral}"),
        }
    }

    fn widen(&mut self, at: usize, unique: &Uniqueness, column: &str) {
        let (case, mapped) = (self.case, &self.case.schema.tables[at]);
        let (before, name) = (self.form_of(at, unique), self.name(unique.name));
        let kind = mapped.table.written_constraint(unique.name).map(|part| part.kind);
        let item = self.name(column) + if kind == Some(PartKind::Exclusion) { " WITH =" } else { "" };
        let after = with_item(&before, &item, !case.tenant_leads(self.design, at, unique));
        if let Some(rest) = after.strip_prefix("UNIQUE INDEX ") {
            let index = qualified_name(split_name(mapped.name()).0, unique.name);
            self.add(at, format!("DROP INDEX {}", quote_table(&index)));
            self.add(at, format!("CREATE UNIQUE INDEX {name} ON {} {rest}", self.table_name(at)));
        } else if case.is_local(at) {
            self.alter(at, &format!("DROP CONSTRAINT {name}, ADD CONSTRAINT {name} {after}"));
        } else {
            self.alter(at, &format!("DROP CONSTRAINT {name}"));
            self.alter(at, &format!("ADD CONSTRAINT {name} {after}"));
        }
        let (kind, loss) = self.weakening(at, unique, column);
        self.note(kind, at, unique.name, [before, after], loss);
    }

    /// Whether its values are made new by a default, or by an application that hands out UUIDs and their like.
    fn is_generated(&self, at: usize, unique: &Uniqueness) -> bool {
        let (mapped, &[only]) = (&self.case.schema.tables[at], &unique.columns[..]) else { return false };
        let column = &mapped.table.columns[only];
        let is_random =
            column.ty == DataType::Uuid || column.ty.is_text() && column.name.eq_ignore_ascii_case("id");
        match mapped.table.primary_key == [only] {
            true => column.default.is_some() || is_random && !mapped.is_reference(only),
            false => column.has_sequence() || column.default.is_some() && column.ty == DataType::Uuid,
        }
    }

    fn weakening(&self, at: usize, unique: &Uniqueness, column: &str) -> (SchemaChangeKind, Option<String>) {
        let (case, table) = (self.case, self.case.schema.table(at));
        let names_a_parent = case
            .parents_within(self.design, at, unique)
            .any(|link| case.fate(self.design, link) == Fate::Widened);
        let what = match &unique.columns[..] {
            [] => "indexed values".into(),
            columns => words::key(&table.column_names(columns)),
        };
        if names_a_parent {
            (SchemaChangeKind::WidenedKey, None)
        } else if table.find_column(column).is_some_and(|own| table.primary_key == [own]) {
            let loss = format!(
                "With the primary key in it, it checks nothing: any two rows may have the same {what}."
            );
            (SchemaChangeKind::WidenedKey, Some(loss))
        } else if self.is_generated(at, unique) {
            (SchemaChangeKind::WidenedIdentifier, Some(generated_values(column)))
        } else {
            (
                SchemaChangeKind::WidenedKey,
                Some(format!("Two rows may now have the same {what}, if their {column} differs.")),
            )
        }
    }
}

fn generated_values(scope: &str) -> String {
    format!("The values are generated, and so still differ, but only within one {scope} is that checked.")
}

/// `form` with `item` at the start or the end of its first list.
fn with_item(form: &str, item: &str, at_end: bool) -> String {
    let sql = EditableSql::new(form);
    let edited = sql.and_then(|sql| {
        let list = sql.inside(sql.find(sql.all(), "(")?)?;
        let own = sql.text(list.clone());
        sql.edited([(list, if at_end { format!("{own}, {item}") } else { format!("{item}, {own}") })])
    });
    edited.unwrap_or_else(|| form.into())
}
