//! A view that groups by a primary key, joins without the tenant, or reads a column whose type changes, has to make
//! way and come back.

use super::DesignWriter;
use crate::lab::advisor::advise::rewrite::with_tenant_in_joins;
use crate::lab::advisor::advise::wire::{SchemaChange, SchemaChangeKind};
use crate::sql::quote_table;
use crate::store::catalog::View;
use crate::store::export::schema::with_wider_groups;

pub struct DisplacedView<'a> {
    view: &'a View,
    /// A table that it makes way for.
    table: usize,
    /// Its new query, if that differs.
    query: Option<String>,
    /// What has changed in it.
    change: &'static str,
}

impl<'a> DesignWriter<'a> {
    /// Each after those that it reads.
    pub(super) fn displaced_views(&self) -> Vec<DisplacedView<'a>> {
        let (case, design) = (self.case, self.design);
        let widenings = case.key_widenings(design);
        let (mut waiting, mut displaced) =
            (Vec::from_iter(case.database().catalog.views()), Vec::<DisplacedView>::new());
        let reads =
            |view: &View, other: &View| view.sources.iter().any(|source| source.relation == other.name);
        while let Some(next) = waiting.iter().position(|view| !waiting.iter().any(|other| reads(view, other)))
        {
            let view = waiting.remove(next);
            let (sql, tables) = (view.query.to_string(), || {
                view.sources.iter().filter_map(|source| case.schema.find(&source.relation))
            });
            // Only where the workload can show what that does.
            let joined = with_tenant_in_joins(case, design, &sql)
                .filter(|_| tables().all(|at| case.schema.is_subject(at)));
            let regrouped = with_wider_groups(joined.as_ref().unwrap_or(&sql), &widenings);
            let change = match (&joined, &regrouped) {
                (Some(_), Some(_)) => {
                    "made anew, with the tenant in its joins and the whole key in its GROUP BY"
                }
                (Some(_), None) => "made anew, with the tenant in its joins",
                (None, Some(_)) => "made anew, with the whole key in its GROUP BY",
                (None, None) => "made anew, as it was",
            };
            let query = regrouped.or(joined);
            let is_retyped = |&at: &usize| {
                case.needs_retyping(design, at)
                    && case
                        .site(design, at)
                        .key()
                        .iter()
                        .any(|column| sql.contains(column) || sql.contains('*'))
            };
            let widened = tables().find(|&at| query.is_some() && design.moves(at));
            let beneath = displaced.iter().find(|other| reads(view, other.view)).map(|other| other.table);
            if let Some(table) = widened.or_else(|| tables().find(is_retyped)).or(beneath) {
                displaced.push(DisplacedView { view, table, query, change });
            }
        }
        displaced
    }

    pub(super) fn drop_views(&mut self, views: &[DisplacedView]) {
        for DisplacedView { view, table, .. } in views.iter().rev() {
            self.add(*table, format!("DROP {} {}", kind_of(view), quote_table(&view.name)));
        }
    }

    pub(super) fn restore_views(&mut self, views: Vec<DisplacedView>) {
        for DisplacedView { view, table, query, change } in views {
            let (columns, query) =
                (self.names(&view.column_names), query.unwrap_or_else(|| view.query.to_string()));
            self.add(
                table,
                format!("CREATE {} {} ({columns}) AS {query}", kind_of(view), quote_table(&view.name)),
            );
            self.script.changes.push(SchemaChange {
                kind: SchemaChangeKind::RemadeView,
                table: self.case.schema.tables[table].name().into(),
                name: view.name.clone(),
                before: String::new(),
                after: if view.is_materialized {
                    format!("{change}; create its indexes again")
                } else {
                    change.into()
                },
                loss: None,
            });
        }
    }
}

fn kind_of(view: &View) -> &'static str {
    if view.is_materialized { "MATERIALIZED VIEW" } else { "VIEW" }
}
