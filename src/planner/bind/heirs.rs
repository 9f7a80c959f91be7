//! A table that others inherit from reads as the union of its own rows and theirs.

use super::partitions::TABLEOID;
use super::{Binder, BoundQuery};
use crate::base::error::Result;
use crate::base::expr::Expr;
use crate::base::types::DataType;
use crate::planner::logical::{Plan, Role, Scan};
use crate::sql::quote_table;
use std::sync::Arc;

/// What a table's scan counts for among copied terms, with all its shards and tasks. A write copies its subqueries
/// for each heir, so one that reads the parent has a scan for every pair of them.
const TERMS_PER_HEIR: usize = 20;

impl Binder<'_> {
    /// `rows` with those of the heirs, if they are the rows of a table that has any and is not read with ONLY.
    pub(super) fn with_heirs(&mut self, rows: BoundQuery, only: bool) -> Result<BoundQuery> {
        let Plan::Scan(parent) = &rows.plan else { return Ok(rows) };
        let catalog = &self.database.catalog;
        let heirs = catalog.heirs_of(&parent.table.name);
        // A write's target is a copy of the catalog's table, and each heir gets a write of its own.
        let stands_alone = heirs.is_empty() && parent.table.inherits.is_empty();
        if stands_alone || !Arc::ptr_eq(catalog.table(&parent.table.name)?, &parent.table) {
            return Ok(rows);
        }
        if only || heirs.is_empty() {
            self.offer_tableoid(&parent.alias, Expr::text(quote_table(&parent.table.name)));
            return Ok(rows);
        }
        self.expand(heirs.len() * TERMS_PER_HEIR)?;
        self.block.columns_with_heirs.extend(rows.plan.fields());
        let mut inputs = Vec::new();
        for table in std::iter::once(parent.table.clone()).chain(heirs) {
            let mut columns = Vec::new();
            for (field, position) in &parent.columns {
                let name = &parent.table.columns[*position].name;
                let label = format!("{}.{name}", table.short_name());
                columns.push((self.fields.create(label, field.ty), table.column(name)?));
            }
            let own_name =
                (self.fields.create(TABLEOID, DataType::Text), Expr::text(quote_table(&table.name)));
            let feed = columns.iter().map(|(field, _)| field).chain([&own_name.0]).cloned().collect();
            let scan = Scan { alias: table.short_name().to_owned(), table, columns, ..parent.clone() };
            inputs.push((self.marked(Plan::Scan(scan).extend(vec![own_name]), Role::UnionOperand), feed));
        }
        let tableoid = self.fields.create(format!("{}.{TABLEOID}", parent.alias), DataType::Text);
        self.offer_tableoid(&parent.alias, Expr::from(&tableoid));
        let union = Plan::UnionAll { fields: [rows.plan.fields(), vec![tableoid]].concat(), inputs };
        Ok(BoundQuery { plan: self.marked(union, Role::Derived), columns: rows.columns })
    }
}
