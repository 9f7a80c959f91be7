//! An INSERT gives a new column its value, and names a widened key in full.

use super::edits::{KeyMention, StatementEditor};
use super::scopes::unquoted;
use crate::lab::advisor::advise::uniqueness::uniquenesses;
use crate::lab::workload::TENANT_MARK;
use std::ops::Range;

impl StatementEditor<'_> {
    pub(super) fn edit_insert(&mut self) -> Option<()> {
        let (scopes, sql) = (&self.scopes, &self.scopes.sql);
        let start = sql.find(sql.all(), "into").filter(|_| scopes.is_any(0, &["insert", "replace"]))? + 1;
        let end = scopes.name_end(start)?;
        let table = scopes.table_named(start..end, self.rewriter.case.database())?;
        let name = self.spelled(self.rewriter.column(table)?, scopes.token(end - 1));
        let (list, values) = (sql.inside(end), sql.find(sql.all(), "values ("));
        self.edit_conflict_target(table, &name);
        let lacks_tenant = self.rewriter.gains_column(table)
            || list.clone().is_some_and(|list| self.omits_tenant(table, list));
        match values {
            Some(values) => self.edit_rows(table, list.clone(), values + 1, lacks_tenant)?,
            None if lacks_tenant => self.edit_select()?,
            None => {}
        }
        if let Some(list) = list.filter(|_| lacks_tenant) {
            self.additions[list.end - 1][1] += &format!(", {name}");
        }
        Some(())
    }

    /// Whether `list` leaves the shard key NULL, though it names a parent that has the tenant.
    fn omits_tenant(&self, at: usize, list: Range<usize>) -> bool {
        let (rewriter, listed) = (self.rewriter, self.positions(at, list).unwrap_or_default());
        let own = rewriter.case.tenant_key(rewriter.design, at).and_then(|member| member.position);
        let is_null = |own: usize| {
            !listed.contains(&own) && rewriter.case.schema.table(at).columns[own].default.is_none()
        };
        own.is_some_and(is_null)
            && listed.iter().any(|&column| rewriter.origin((at, column)).is_some_and(|it| it.0 != at))
    }

    /// The places in `table` of the columns that `list` names.
    fn positions(&self, table: usize, list: Range<usize>) -> Option<Vec<usize>> {
        let table = self.rewriter.case.schema.table(table);
        let position = |item: &Range<usize>| table.find_column(&unquoted(self.scopes.token(item.start)));
        self.scopes.sql.split(list, ",").iter().map(position).collect()
    }

    fn edit_conflict_target(&mut self, table: usize, name: &str) -> Option<()> {
        let (case, sql) = (self.rewriter.case, &self.scopes.sql);
        let target = sql.inside(sql.find(sql.all(), "on conflict (")? + 2)?;
        // A key lists only the items that are plain columns.
        let mut items = sql.split(target.clone(), ",");
        items.retain(|item| !item.clone().any(|at| sql.sees(at, "(")));
        let listed =
            items.into_iter().map(|item| self.positions(table, item)).collect::<Option<Vec<_>>>()?.concat();
        uniquenesses(case.schema.table(table)).into_iter().find(|key| {
            key.columns.len() == listed.len()
                && key.columns.iter().all(|part| listed.contains(part))
                && case.widens(self.rewriter.design, table, key)
        })?;
        self.additions[target.start][0] += &format!("{name}, ");
        Some(())
    }

    /// `open` is the parenthesis of the first row.
    fn edit_rows(
        &mut self,
        at: usize,
        list: Option<Range<usize>>,
        open: usize,
        lacks_tenant: bool,
    ) -> Option<()> {
        let (rewriter, sql) = (self.rewriter, &self.scopes.sql);
        let table = rewriter.case.schema.table(at);
        let all = || Some((0..table.columns.len()).collect());
        let listed = list.map_or_else(all, |list| self.positions(at, list))?;
        let next = |row: &Range<usize>| sql.inside(row.end + 2).filter(|_| sql.sees(row.end + 1, ","));
        let rows: Vec<_> = std::iter::successors(sql.inside(open), next).collect();
        let cells: Vec<_> = rows.iter().map(|row| sql.split(row.clone(), ",")).collect();
        let values_at =
            |place: usize| cells.iter().filter_map(|row| self.scopes.lone_value(row.get(place)?)).collect();
        let mut columns: Vec<(usize, Vec<usize>)> =
            listed.iter().enumerate().map(|(place, &column)| (column, values_at(place))).collect();

        let owner = rewriter.source_columns(at);
        if lacks_tenant {
            rows.iter().for_each(|row| self.additions[row.end - 1][1] += &format!(", {TENANT_MARK}"));
        } else {
            let (_, own) = columns.iter().find(|(column, _)| rewriter.is_tenant_column((at, *column)))?;
            self.note_keys(own.get(..1)?, false, None);
        }
        let is_identified = owner.iter().any(|&column| rewriter.origin((at, column)).is_some());
        if let Some(link) = rewriter.source_link(at).filter(|_| lacks_tenant && !is_identified) {
            let first_value = |part: &usize| {
                let (_, values) = columns.iter().find(|(column, _)| column == part)?;
                Some(self.scopes.token(*values.first()?).to_owned())
            };
            self.parent_row =
                owner.iter().map(first_value).collect::<Option<_>>().map(|values| (link, values));
        }
        columns.sort_by_key(|(column, _)| !owner.contains(column));
        for (column, values) in columns {
            let parents = rewriter.origin((at, column)).filter(|&origin| origin != (at, column));
            parents.inspect(|_| self.note_keys(&values, false, parents));
        }
        // A parent that is given as `LAST_INSERT_ID()` or by a subquery has the tenant of the transaction so far.
        if self.keys.is_empty() && self.parent_row.is_none() {
            let origin = owner.iter().find_map(|&column| rewriter.origin((at, column)));
            self.keys.push(KeyMention { token: "NULL".into(), is_array: false, origin });
        }
        Some(())
    }

    /// The new rows have the tenant of those that they are made from.
    fn edit_select(&mut self) -> Option<()> {
        let (scopes, sql) = (&self.scopes, &self.scopes.sql);
        let select = sql.find(sql.all(), "select")?;
        let block = scopes.blocks.iter().position(|block| block.start == select)?;
        let value = scopes.sources.iter().filter(|source| source.block == block).find_map(|source| {
            let column = self.spelled(self.rewriter.column(source.table?)?, &source.label);
            Some(format!(", {}.{column}", source.label))
        })?;
        let last_item = scopes.clause(block, "from")?.start - 2;
        for at in std::iter::once(last_item).chain(scopes.clause(block, "group by").map(|list| list.end - 1))
        {
            self.additions[at][1] += &value;
        }
        Some(())
    }
}
