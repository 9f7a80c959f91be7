//! A look-up through a view gains the tenant, if the view shows it.

use super::TenantRewriter;
use super::edits::StatementEditor;
use super::scopes::{ColumnMention, unquoted};
use crate::lab::advisor::advise::families::SchemaColumn;
use std::ops::Range;

/// A column of a view that names a row, with the view's column that has the tenant of that row.
struct ViewKey {
    name: String,
    origin: SchemaColumn,
    tenant: String,
}

impl TenantRewriter<'_> {
    fn keys_of_view(&self, name: &str) -> Option<Vec<ViewKey>> {
        let view = self.case.database().catalog.view(name)?;
        let text = view.query.to_string();
        let editor = StatementEditor::new(self, &text)?;
        let (scopes, sql) = (&editor.scopes, &editor.scopes.sql);
        // Each branch of a UNION may take a column from another table.
        scopes.blocks.first().filter(|block| **block == sql.all())?;
        let first = 1 + usize::from(sql.sees(1, "distinct"));
        let items = sql.split(first..scopes.clause(0, "from")?.start - 1, ",");
        let shown = |item: &Range<usize>| {
            scopes
                .column_at(item.start)
                .filter(|it| it.tokens.end == item.end || sql.sees(it.tokens.end, "as"))
        };
        // Otherwise a `*` stands among the items.
        let names = Some(&view.column_names).filter(|names| names.len() == items.len())?;
        let columns: Vec<_> =
            items.iter().zip(names).filter_map(|(item, name)| Some((shown(item)?, name))).collect();
        // An outer join may leave one table's tenant NULL beside another's key.
        let has_plain_joins = scopes.blocks.len() == 1
            && editor.keys.is_empty()
            && !sql
                .all()
                .any(|at| scopes.is_any(at, &["left", "right", "full", "rollup", "cube", "grouping"]));
        let is_tenant_of = |key: &ColumnMention, other: &ColumnMention| {
            let is_tied =
                has_plain_joins && editor.tied.leader(key.source) == editor.tied.leader(other.source);
            self.is_tenant_column((other.table, other.column)) && (key.source == other.source || is_tied)
        };
        let key = |(column, name): &(ColumnMention, &String)| {
            let (_, tenant) = columns.iter().find(|(other, _)| is_tenant_of(column, other))?;
            let origin =
                self.origin((column.table, column.column)).filter(|_| self.is_sharded(column.table))?;
            Some(ViewKey { name: String::clone(name), origin, tenant: String::clone(tenant) })
        };
        Some(columns.iter().filter_map(key).collect())
    }
}

impl StatementEditor<'_> {
    pub(super) fn edit_view_lookups(&mut self) {
        for source in 0..self.scopes.sources.len() {
            let view = self.scopes.sources[source].view.as_ref();
            let keys = view.and_then(|view| self.rewriter.keys_of_view(view)).unwrap_or_default();
            let found = keys.iter().filter(|key| self.look_up(source, &key.tenant).is_none());
            let mut found = found.filter_map(|key| Some((key, self.look_up(source, &key.name)?)));
            let Some((key, (name, value))) = found.next() else { continue };
            self.note_keys(&[value.start], false, Some(key.origin));
            let (label, like) = (&self.scopes.sources[source].label, self.scopes.token(name.end - 1));
            let qualifier = if name.len() > 1 { format!("{label}.") } else { String::new() };
            let term = format!(
                " AND {qualifier}{} = {}",
                self.spelled(&key.tenant, like),
                self.tenant_value().unwrap_or_default()
            );
            self.additions[value.end - 1][1] += &term;
        }
    }

    /// The tokens of the name and of the value in a term `column = value` on a view.
    fn look_up(&self, source: usize, column: &str) -> Option<(Range<usize>, Range<usize>)> {
        let scopes = &self.scopes;
        let own = &scopes.sources[source];
        scopes.blocks[own.block].clone().find_map(|start| {
            let end = scopes.name_end(start).filter(|&end| scopes.sql.sees(end, "="))?;
            let is_its = match end - start {
                1 => scopes.sources.len() == 1,
                _ => unquoted(scopes.token(end - 3)) == unquoted(&own.label),
            };
            let value = end + 1..scopes.value_end(end + 1)?;
            let holds = is_its
                && unquoted(scopes.token(end - 1)) == column
                && scopes.condition_of(start..value.end).is_some();
            holds.then_some((start..end, value))
        })
    }
}
