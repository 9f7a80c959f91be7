//! The columns that refer to other tables. Each row joins a row of each parent, and copies its key.
//!
//! Two references may share a column, such as the tenant in `(shop_id, customer_id)` and `(shop_id, coupon_id)`.
//! The first one then picks among all rows of its parent, and the later ones among the rows that agree with it.

use super::TableInsert;
use super::keys::TurnKey;
use super::tenancy::TENANT_KEY;
use super::wanted::key_value;
use crate::base::error::{Error, Result};
use crate::lab::fill::values::{rounded, sometimes_null};
use crate::lab::generate::checks::ValueRole;
use crate::lab::generate::{JoinType, Relationship, column_list, text_array, zipf};
use crate::sql::{quote_identifier, quote_table};
use crate::store::catalog::Table;
use std::cmp::Reverse;

/// In a table that refers to itself, so many rows have no parent.
const ROOTS: u64 = 10;
/// No real chain of references is as long, so one that is has gone round in a circle.
const LONGEST_CHAIN: usize = 32;

/// A column of the table, with the parent's column that it copies.
type Pair<'l> = (usize, &'l str);

impl TableInsert<'_> {
    pub(super) fn refer_to_parents(&mut self) -> Result<()> {
        let turn_key = TurnKey::of(self.table, self.progression.plan);
        let links = self.ordered_links(turn_key.as_ref())?;
        let is_own_tenant = self.settle_own_tenant(&links)?;
        for (at, link) in links.iter().enumerate() {
            let (decided, open) = self.pairs(link)?;
            if !self.progression.is_filled(&link.parent) || link.parent == link.child {
                open.into_iter().try_for_each(|pair| self.refer_ahead(link, pair))?;
            } else if !open.is_empty() {
                let agreed: Vec<_> =
                    decided.iter().map(|&(column, key)| (key, self.sql_of(column).to_owned())).collect();
                let is_bound = self.can_trace(link)
                    && (is_own_tenant && self.progression.tenancy.is_indirect(link)
                        || links[..at].iter().any(|other| self.progression.tenancy.binds(link, other)));
                let alias = match self.tenant.clone().filter(|_| is_bound) {
                    _ if !agreed.is_empty() => self.join_agreeing(link, &agreed, &open, turn_key.as_ref())?,
                    Some(tenant) => {
                        self.join_agreeing(link, &[(TENANT_KEY, tenant)], &open, turn_key.as_ref())?
                    }
                    None => self.join_any(link, &links[at + 1..], turn_key.as_ref())?,
                };
                for (column, key) in open {
                    self.set(column, format!("{alias}.{}", quote_identifier(key)), ValueRole::Reference);
                }
            }
        }
        for link in links.iter().filter(|link| link.is_optional(self.table)) {
            let column = self.table.column(link.own_column())?;
            let share = self.fill.null_share(link.own_column());
            if let Some(value) =
                self.values[column].as_mut().filter(|value| value.sql != "NULL" && share > 0.0)
            {
                // A check or a key may read the value again, so this is drawn once.
                let is_set = self.source.pick(&format!("random() >= {}", rounded(share)));
                value.sql = format!("CASE WHEN {is_set} THEN {} END", value.sql);
            }
        }
        if let Some(key) = turn_key {
            self.take_turns(&key);
        }
        Ok(())
    }

    /// In a cycle the tenants can come after the rows that they own. An account's owner is then one of its own users.
    fn settle_own_tenant(&mut self, links: &[Relationship]) -> Result<bool> {
        let (progression, name) = (self.progression, &self.table.name);
        let is_to_own_row =
            |link: &Relationship| progression.tenancy.is_indirect(link) && self.can_trace(link);
        let key = progression.tenancy.key_of_root(name).filter(|_| !progression.is_filled(name));
        let Some(key) = key.filter(|_| links.iter().any(is_to_own_row)) else { return Ok(false) };
        let value = key_value(progression, name, key, "i")?;
        self.set(self.table.column(key)?, value.clone(), ValueRole::Key);
        self.tenant = Some(value);
        Ok(true)
    }

    /// The first decides the columns that it shares with others, so required and wide references come first.
    fn ordered_links(&mut self, turn_key: Option<&TurnKey>) -> Result<Vec<Relationship>> {
        let mut links = Vec::new();
        for link in self.progression.plan.links_from(&self.table.name) {
            if link.is_optional(self.table) && self.fill.null_share(link.own_column()) == 1.0 {
                self.set(self.table.column(link.own_column())?, "NULL".into(), ValueRole::Reference);
            } else {
                links.push(link.clone());
            }
        }
        let leads = |link: &Relationship| turn_key.is_some_and(|key| key.links.first() == Some(&link));
        links.sort_by_key(|link| {
            let has_rows = self.progression.is_filled(&link.parent) && link.parent != link.child;
            let is_indirect = self.progression.tenancy.is_indirect(link);
            (
                !has_rows,
                !leads(link),
                link.is_optional(self.table),
                is_indirect,
                Reverse(link.child_columns.len()),
            )
        });
        let shares_tenant = |link: &&Relationship| link.child_columns.len() > 1;
        let mut all = self.progression.plan.links_from(&self.table.name);
        let widest = links.iter().find(shares_tenant).or_else(|| all.find(shares_tenant)).cloned();
        if let Some(widest) = widest
            && let Some(tenant) = self.tenant_link(&widest)
        {
            let has_own_shape = self.fill.statistics_of(tenant.own_column()).is_some()
                || widest.is_optional(self.table)
                || (widest.skew == 0.0 && self.fill.rows < self.progression.rows_after(&widest.parent));
            let is_led = links.first().is_some_and(leads);
            let place = if has_own_shape && !is_led { 0 } else { links.len() };
            links.retain(|link| link.child_columns != tenant.child_columns);
            links.insert(place.min(links.len()), tenant);
        }
        Ok(links)
    }

    /// Follows the first column of `link` up to the table whose key it is, and refers to that directly.
    fn tenant_link(&self, link: &Relationship) -> Option<Relationship> {
        let plan = self.progression.plan;
        let child_columns = vec![link.child_columns.first()?.clone()];
        if let Some(own) = plan.links_from(&link.child).find(|own| own.child_columns == child_columns) {
            return Some(own.clone());
        }
        let mut top = (link.parent.as_str(), link.parent_columns.first()?.as_str());
        for _ in 0..LONGEST_CHAIN {
            let mut upward =
                plan.links_from(top.0).filter(|up| up.parent != up.child && up.child_columns[0] == top.1);
            let Some(up) = upward.next() else { break };
            top = (&up.parent, &up.parent_columns[0]);
            if up.child_columns.len() == 1 {
                let (parent, parent_columns) = (up.parent.clone(), up.parent_columns.clone());
                let tenant =
                    Relationship { child_columns, parent, parent_columns, skew: up.skew, ..link.clone() };
                return Some(tenant).filter(|tenant| self.progression.is_filled(&tenant.parent));
            }
        }
        None
    }

    /// The reference's columns that have a value by now, and those that have none.
    fn pairs<'l>(&self, link: &'l Relationship) -> Result<(Vec<Pair<'l>>, Vec<Pair<'l>>)> {
        let columns =
            link.child_columns.iter().map(|name| self.table.column(name)).collect::<Result<Vec<_>>>()?;
        let pairs = columns.into_iter().zip(link.parent_columns.iter().map(String::as_str));
        Ok(pairs.partition(|(column, _)| self.values[*column].is_some()))
    }

    /// Joins any row of the parent for which the `later` references will find a row too. Returns its alias.
    fn join_any(
        &mut self,
        link: &Relationship,
        later: &[Relationship],
        turn_key: Option<&TurnKey>,
    ) -> Result<String> {
        let tenancy = &self.progression.tenancy;
        let bound: Vec<&Relationship> =
            later.iter().filter(|other| tenancy.binds(link, other) && self.can_trace(other)).collect();
        let settles_tenant = self.tenant.is_none() && !bound.is_empty() && self.can_trace(link);
        let mut demands: Vec<String> = later.iter().filter_map(|other| self.demand_of(other, link)).collect();
        for other in bound.into_iter().filter(|other| settles_tenant && self.lacks_tenants(other)) {
            demands.push(format!(
                "{TENANT_KEY} IN (SELECT {TENANT_KEY} FROM {})",
                tenancy.rows_with_tenant(other)
            ));
        }
        let parents = self.usable_parents(link, &demands, settles_tenant)?;
        let count = format!("(SELECT greatest(count(*), 1) FROM {parents})");
        let pick = self.pick_any(link, &count, turn_key)?;
        self.has_every_tenant &= demands.is_empty()
            && pick.reaches_every_parent
            && self.progression.with_every_tenant.contains(link.parent.as_str());

        let columns = column_list(&link.parent_columns);
        // The values that the pick favours come first.
        let order = match (self.favoured_values(link).as_slice(), link.parent_columns.last()) {
            (favoured @ [_, ..], Some(key)) => {
                let place =
                    format!("array_position({}, {}::text)", text_array(favoured), quote_identifier(key));
                format!("coalesce({place}, {}), {columns}", favoured.len() + 1)
            }
            _ => columns.clone(),
        };
        let tenant = if settles_tenant { format!(", {TENANT_KEY}") } else { String::new() };
        let numbered = format!(
            "SELECT {columns}{tenant}, row_number() OVER (ORDER BY {order}) AS row_no FROM {parents}"
        );
        let pick = self.source.pick(&pick.sql);
        let alias = self.source.join(JoinType::Inner, &numbered, |alias| format!("{alias}.row_no = {pick}"));
        if settles_tenant {
            self.tenant = Some(format!("{alias}.{TENANT_KEY}"));
        }
        Ok(alias)
    }

    /// Whether the tables that lead from the reference's parent to the tenant all have their rows by now.
    fn can_trace(&self, link: &Relationship) -> bool {
        self.progression.tenancy.chain(&link.parent).all(|table| self.progression.is_filled(table))
    }

    /// Whether each row needs a parent by this reference, and some tenants may have none.
    fn lacks_tenants(&self, link: &Relationship) -> bool {
        let is_always_set =
            self.fill.statistics_of(link.own_column()).is_some_and(|known| known.null_share == 0.0);
        link.parent != link.child
            && self.progression.is_filled(&link.parent)
            && !self.progression.with_every_tenant.contains(link.parent.as_str())
            && (is_always_set || !link.is_optional(self.table))
    }

    /// What a row of `link`'s parent must meet, so that the required reference `other` has a row to agree with it.
    fn demand_of(&self, other: &Relationship, link: &Relationship) -> Option<String> {
        let shared = link.child_columns.iter().position(|column| *column == other.child_columns[0])?;
        (other.child_columns.len() > 1 && self.lacks_tenants(other)).then(|| {
            let (own, theirs) = (&link.parent_columns[shared], &other.parent_columns[0]);
            let (own, theirs) = (quote_identifier(own), quote_identifier(theirs));
            format!("{own} IN (SELECT {theirs} FROM {})", quote_table(&other.parent))
        })
    }

    /// The parent's table, without the rows that have no key, have one too large for the child, or fail a demand.
    fn usable_parents(&self, link: &Relationship, demands: &[String], with_tenant: bool) -> Result<String> {
        let parent = self.progression.database.catalog.table(&link.parent)?;
        let nullable = parent
            .columns
            .iter()
            .filter(|column| !column.not_null && link.parent_columns.contains(&column.name));
        let present = nullable.map(|column| format!("{} IS NOT NULL", quote_identifier(&column.name)));
        let fitting = link.child_columns.iter().zip(&link.parent_columns).filter_map(|(own, key)| {
            let greatest = |table: &Table, name: &str| {
                Some(table.columns[table.find_column(name)?].ty.integer_range()?.1)
            };
            let most = greatest(self.table, own)
                .filter(|&most| most < i128::from(i32::MAX) && Some(most) < greatest(parent, key))?;
            Some(format!("{} <= {most}", quote_identifier(key)))
        });
        let conditions: Vec<String> = present.chain(fitting).chain(demands.iter().cloned()).collect();
        let filter = if conditions.is_empty() {
            String::new()
        } else {
            format!(" WHERE {}", conditions.join(" AND "))
        };
        let rows = if with_tenant {
            self.progression.tenancy.rows_with_tenant(link)
        } else {
            quote_table(&link.parent)
        };
        Ok(rows + &filter)
    }

    /// Joins one of the parent's rows that have the `agreed` values in those columns, and returns its alias.
    fn join_agreeing(
        &mut self,
        link: &Relationship,
        agreed: &[(&str, String)],
        open: &[Pair],
        turn_key: Option<&TurnKey>,
    ) -> Result<String> {
        let by_tenant = agreed.iter().any(|(key, _)| !link.parent_columns.iter().any(|column| column == key));
        let parents = self.usable_parents(link, &[], by_tenant)?;
        let shared = column_list(agreed.iter().map(|(key, _)| key));
        let all = column_list(
            link.parent_columns.iter().map(String::as_str).chain(by_tenant.then_some(TENANT_KEY)),
        );
        let agree = |alias: &str| {
            let equalities =
                agreed.iter().map(|(key, value)| format!("{alias}.{} = {value}", quote_identifier(key)));
            equalities.collect::<Vec<_>>().join(" AND ")
        };
        // Where the tenant has no such parent, an optional reference stays NULL and the row is kept.
        let is_optional = open.iter().all(|&(column, _)| !self.table.columns[column].not_null);
        let kind = if is_optional { JoinType::Left } else { JoinType::Inner };

        let (pick, count) = self.pick_agreeing(link, turn_key)?;
        let counted = format!("SELECT {shared}, {count} AS row_count FROM {parents} GROUP BY {shared}");
        let sizes = self.source.join(kind, &counted, agree);
        let numbered = format!(
            "SELECT {all}, row_number() OVER (PARTITION BY {shared} ORDER BY {all}) AS row_no FROM {parents}"
        );
        Ok(self.source.join(kind, &numbered, |alias| {
            format!("{} AND {alias}.row_no = 1 + ({pick} - 1) % {sizes}.row_count", agree(alias))
        }))
    }

    /// A reference to the table itself, or to one that is filled later. The keys that it will have are known.
    fn refer_ahead(&mut self, link: &Relationship, (column, key): Pair) -> Result<()> {
        let parent_rows = self.progression.plan.rows_for(&link.parent);
        let row = match parent_rows {
            _ if !self.table.columns[column].not_null => {
                // The tenant of such a reference is left to another one.
                if link.own_column() == self.table.columns[column].name {
                    self.set(column, "NULL".into(), ValueRole::Reference);
                }
                return Ok(());
            }
            _ if link.own_column() != self.table.columns[column].name && link.is_optional(self.table) => {
                return Ok(());
            }
            0 => {
                let (child, parent) = (&link.child, &link.parent);
                let message = format!("{child} refers to {parent}, which has no rows");
                return Err(Error::object_not_in_prerequisite_state(message)
                    .with_hint(format!("Give {parent} some rows, or remove the relationship.")));
            }
            _ if link.parent == link.child => "i".into(),
            _ if link.skew > 0.0 => zipf(&parent_rows.to_string(), link.skew)?,
            _ => format!("(1 + (i - 1) % {parent_rows})"),
        };
        if link.parent != link.child {
            self.refers_ahead = true;
            self.has_every_tenant &= self.fill.rows >= parent_rows && link.skew == 0.0;
        }
        let value = key_value(self.progression, &link.parent, key, &row)?;
        self.set(column, value, ValueRole::Reference);
        Ok(())
    }

    /// Makes a tree of a table with an optional reference to itself. No row may be lost, or a child could be orphaned.
    pub(super) fn refer_to_earlier_rows(&mut self) -> Result<()> {
        for link in self.progression.plan.links_from(&self.table.name) {
            let ([own], [key]) = (&link.child_columns[..], &link.parent_columns[..]) else { continue };
            let (column, null_share) = (self.table.column(own)?, self.fill.null_share(own));
            let is_in_key = self.table.unique_keys.iter().any(|key| key.columns.contains(&column));
            let is_new = !self.progression.is_filled(&link.parent);
            if link.parent == link.child
                && link.is_optional(self.table)
                && is_new
                && !is_in_key
                && null_share < 1.0
            {
                let (earlier, has_parent) = self.earlier_row(link)?;
                let parent =
                    sometimes_null(null_share, key_value(self.progression, &link.parent, key, &earlier)?);
                self.set(column, format!("CASE WHEN {has_parent} THEN {parent} END"), ValueRole::Reference);
            }
        }
        Ok(())
    }

    /// The number of a row that this one can refer to, and whether it should. Within a tenant, that is the first row
    /// with the same owner.
    fn earlier_row(&mut self, link: &Relationship) -> Result<(String, String)> {
        let owner = self.progression.tenancy.owner_columns(self.progression.plan, &self.table.name);
        if owner.is_empty() {
            return Ok((self.source.pick(&zipf("greatest(i - 1, 1)", link.skew)?), format!("i > {ROOTS}")));
        }
        // A sequence would number the rows in the order that the window leaves them in.
        let key = self.table.column(&link.parent_columns[0])?;
        if self.values[key].is_none() {
            let value = key_value(self.progression, &link.parent, &link.parent_columns[0], "i")?;
            self.set(key, value, ValueRole::Key);
        }
        let values = owner.iter().map(|name| Ok(self.sql_of(self.table.column(name)?)));
        let first = format!("min(i) OVER (PARTITION BY {})", values.collect::<Result<Vec<_>>>()?.join(", "));
        Ok((first.clone(), format!("i > {first}")))
    }
}
