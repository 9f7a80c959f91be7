//! Gives every table of a tenant the tenant's column, of one type.

use super::DesignWriter;
use crate::lab::advisor::advise::schema::TableLink;
use crate::lab::advisor::advise::tenancy::{TenantColumn, TenantScope};
use crate::lab::advisor::advise::wire::SchemaChangeKind;

impl DesignWriter<'_> {
    pub(super) fn make_columns(&mut self) {
        let (case, design) = (self.case, self.design);
        let Some(tenancy) = case.tenancy(design) else { return };
        for (at, member) in
            tenancy.members.iter().enumerate().filter(|(at, _)| case.needs_retyping(design, *at))
        {
            let Some(own) =
                member.as_ref().and_then(|member| case.schema.table(at).columns.get(member.position?))
            else {
                continue;
            };
            self.alter(at, &format!("ALTER COLUMN {} TYPE {}", self.name(&own.name), tenancy.ty));
            self.note(
                SchemaChangeKind::ChangedColumn,
                at,
                &own.name,
                [own.ty, tenancy.ty].map(|ty| ty.to_string()),
                None,
            );
        }
        let mut waiting = case.backfilled(design);
        let source = |at: usize| Some(case.schema.links[tenancy.members[at].as_ref()?.source?].parent);
        while let Some(at) =
            self.tables().find(|&at| waiting[at] && source(at).is_none_or(|parent| !waiting[parent]))
        {
            waiting[at] = false;
            tenancy.members[at].iter().for_each(|member| self.backfill(at, member, tenancy, &waiting));
        }
    }

    /// The links that give a table its tenant. Where the first is optional, a row may have another parent instead, as
    /// an event is about a post or a member. `waiting` has the tables that have yet to get the column.
    fn sources(&self, at: usize, first: usize, waiting: &[bool]) -> Vec<usize> {
        let (case, mut sources) = (self.case, vec![first]);
        let is_optional = |link: usize| {
            case.schema.links[link].from.iter().any(|&it| !case.schema.table(at).columns[it].not_null)
        };
        for &other in
            case.schema.tables[at].parents.iter().filter(|&&other| other != first && is_optional(first))
        {
            let link = &case.schema.links[other];
            if case.can_widen_link(self.design, other)
                && case.schema.may_own(link)
                && !waiting[link.parent]
                && (case.is_local(link.parent) || !case.rules().local_foreign_keys)
            {
                sources.push(other);
            }
        }
        sources
    }

    fn update_from(&self, link: &TableLink, tenancy: &TenantScope, only_gaps: bool) -> String {
        let (schema, lexing) = (&self.case.schema, self.case.database().settings.profile.lexing);
        let own_name =
            |table: usize| self.name(tenancy.members[table].as_ref().map_or(&tenancy.column, |it| &it.name));
        let (child, parent, column) =
            (self.table_name(link.child), self.table_name(link.parent), own_name(link.child));
        let named = |table: usize, column: usize| self.name(&schema.table(table).columns[column].name);
        let pairs = link.pairs().map(|(from, to)| {
            format!("{parent}.{} = {child}.{}", named(link.parent, to), named(link.child, from))
        });
        let gaps = only_gaps.then(|| format!("{child}.{column} IS NULL"));
        let condition = pairs.chain(gaps).collect::<Vec<_>>().join(" AND ");
        let value = format!("{parent}.{}", own_name(link.parent));
        if lexing.mysql_meaning {
            format!("UPDATE {child} JOIN {parent} ON {condition} SET {child}.{column} = {value}")
        } else if lexing.teradata_meaning {
            format!("UPDATE {child} FROM {parent} SET {column} = {value} WHERE {condition}")
        } else {
            format!("UPDATE {child} SET {column} = {value} FROM {parent} WHERE {condition}")
        }
    }

    fn backfill(&mut self, at: usize, member: &TenantColumn, tenancy: &TenantScope, waiting: &[bool]) {
        let (schema, lexing) = (&self.case.schema, self.case.database().settings.profile.lexing);
        let Some(first) = member.source else { return };
        let (column, ty, sources) = (self.name(&member.name), tenancy.ty, self.sources(at, first, waiting));
        let (add, require) = if lexing.mysql_meaning {
            ("ADD COLUMN", Some(format!("MODIFY {column} {ty} NOT NULL")))
        } else if lexing.teradata_meaning {
            ("ADD", None)
        } else {
            ("ADD COLUMN", Some(format!("ALTER COLUMN {column} SET NOT NULL")))
        };
        if member.position.is_none() {
            self.alter(at, &format!("{add} {column} {ty}"));
        }
        for &link in &sources {
            self.add(
                at,
                self.update_from(&schema.links[link], tenancy, link != first || member.position.is_some()),
            );
        }
        require.iter().for_each(|change| self.alter(at, change));
        let parents: Vec<_> =
            sources.iter().map(|&link| schema.tables[schema.links[link].parent].name()).collect();
        let after = format!("{ty}, from {}", parents.join(" or else "));
        match member.position {
            None => self.note(
                SchemaChangeKind::AddedColumn,
                at,
                &member.name,
                [String::new(), format!("added as {after}")],
                None,
            ),
            Some(_) => self.note(
                SchemaChangeKind::ChangedColumn,
                at,
                &member.name,
                ["NULL in some rows".into(), after],
                None,
            ),
        }
    }
}
