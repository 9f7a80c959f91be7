//! Moves the tables, by the system's own functions or clauses.

use super::DesignWriter;
use crate::lab::advisor::advise::blueprint::Site;
use crate::lab::advisor::change::DesignChange;
use crate::lab::generate::PlacementForm;
use crate::sql::{quote_identifier, quote_literal, quote_table};
use crate::store::catalog::{Placement, Table, TableColumn};
use crate::store::database::Database;
use crate::store::router::Scheme;
use crate::systems::WantedPlacement;

/// The ALTER TABLE that takes `table` to `site`, in so many `shards` if not the usual number.
pub fn clause_ddl(table: &Table, site: &Site, shards: Option<usize>, database: &Database) -> Vec<String> {
    let form = match site {
        Site::Kept | Site::OneNode => return Vec::new(),
        Site::Key(key) if shards.is_none() => {
            let positions = key.iter().filter_map(|name| table.find_column(name));
            return DesignChange::Key(positions.collect()).ddl(table, database);
        }
        Site::Ranges(column, bounds) if database.settings.profile.placement.partition_by_places_rows => {
            let bounds = bounds.iter().map(|bound| quote_literal(bound)).chain(["MAXVALUE".into()]);
            let parts: Vec<_> = (1..)
                .zip(bounds)
                .map(|(n, bound)| format!("PARTITION p{n} VALUES LESS THAN ({bound})"))
                .collect();
            let (name, column) = (quote_table(&table.name), quote_identifier(column));
            return vec![format!(
                "ALTER TABLE {name} PARTITION BY RANGE COLUMNS({column}) ({})",
                parts.join(", ")
            )];
        }
        Site::Key(key) => PlacementForm::Hash { key: key.to_vec(), shards },
        Site::Ranges(column, bounds) => {
            PlacementForm::Range { key: column.clone(), split_at: bounds.to_vec() }
        }
        Site::Replicated => PlacementForm::Replicated,
        Site::Spread => PlacementForm::Random,
        Site::Local => PlacementForm::Local,
    };
    form.alter_statement(table, database).into_iter().collect()
}

impl DesignWriter<'_> {
    fn comes_home(&self, at: usize) -> bool {
        let case = self.case;
        case.rules().local_foreign_keys && !case.is_local(at) && case.is_worked_on(self.design, at)
    }

    /// A system that cannot join across shards backfills on the coordinator.
    pub(super) fn bring_home(&mut self) {
        for at in self.tables() {
            if self.comes_home(at) {
                self.place(at, self.case.schema.table(at), &Site::Local, None);
            }
        }
    }

    /// The table as it is by the time that it is placed.
    fn prepared(&self, at: usize) -> Table {
        let (case, mut table) = (self.case, Table::clone(self.case.schema.table(at)));
        if let Some((member, tenancy)) = case.tenant_key(self.design, at).zip(case.tenancy(self.design)) {
            match member.position {
                None => table.columns.push(TableColumn::new(&member.name, tenancy.ty)),
                Some(own) if case.needs_retyping(self.design, at) => table.columns[own].ty = tenancy.ty,
                Some(_) => {}
            }
        }
        if self.comes_home(at) {
            table.placement = Placement::Local;
        }
        table
    }

    pub(super) fn place_tables(&mut self) {
        let (case, design) = (self.case, self.design);
        let is_hashed = |&at: &usize| {
            let map = case.schema.table(at).placement.map();
            !design.moves(at)
                && case.present[at].1
                && map.is_some_and(|map| matches!(map.scheme, Scheme::Hash | Scheme::HashRanges(_)))
        };
        let mut placed: Vec<_> = self.tables().filter(is_hashed).map(|at| (at, self.prepared(at))).collect();
        for at in self.tables() {
            let choice = &design.choices[at];
            if !design.moves(at) && choice.indexes == 0 {
                continue;
            }
            let table = self.prepared(at);
            let (drops, adds): (Vec<_>, Vec<_>) = case
                .index_changes(design, at)
                .into_iter()
                .partition(|change| matches!(change, DesignChange::DropIndex(_)));
            drops
                .iter()
                .flat_map(|change| change.ddl(&table, case.database()))
                .for_each(|sql| self.add(at, sql));
            if design.moves(at) {
                let leader = self.leader(at, &table, &placed);
                self.place(at, &table, &choice.site, leader);
            }
            adds.iter()
                .flat_map(|change| change.ddl(&table, case.database()))
                .for_each(|sql| self.add(at, sql));
            placed.extend(design.moves(at).then_some((at, table)));
        }
    }

    /// The table to be co-located with. None needs naming where both get the usual shards and share no tenant.
    fn leader(&self, at: usize, table: &Table, placed: &[(usize, Table)]) -> Option<usize> {
        let (case, design) = (self.case, self.design);
        let key_type = |at: usize, table: &Table| {
            Some(table.columns[table.find_column(case.site(design, at).key().first()?)?].ty.unconstrained())
        };
        let (own, is_tenants) = (key_type(at, table)?, case.tenant_key(design, at).is_some());
        let alike = || placed.iter().filter(|(other, table)| key_type(*other, table) == Some(own));
        let (first, as_it_was) = alike().next()?;
        let is_usual = design.shards.is_none()
            && [table, as_it_was].iter().all(|table| table.placement == Placement::Local);
        let of_tenant = alike()
            .map(|(other, _)| *other)
            .find(|&other| is_tenants && case.tenant_key(design, other).is_some());
        of_tenant.or((!is_usual).then_some(*first))
    }

    fn place(&mut self, at: usize, table: &Table, site: &Site, leader: Option<usize>) {
        let (case, shards) = (self.case, self.design.shards);
        let leader = leader.map(|leader| case.schema.tables[leader].name());
        let wanted = match (site, site.key()) {
            (Site::Local, _) => Some(WantedPlacement::Local),
            (Site::Replicated, _) => Some(WantedPlacement::Replicated),
            (Site::Key(_), [column]) => Some(WantedPlacement::Hashed { column, leader, shards }),
            _ => None,
        };
        let statements = match case.calls().zip(wanted) {
            Some((calls, wanted)) => (calls.place)(table, &wanted),
            None => clause_ddl(table, site, shards, case.database()),
        };
        statements.into_iter().for_each(|sql| self.add(at, sql));
    }

    pub(super) fn balance(&mut self) {
        let (case, design) = (self.case, self.design);
        let Some(tenancy) = case.tenancy(design) else { return };
        let (at, tenants) = (tenancy.measured, tenancy.huge.iter().map(|(tenant, _)| tenant.clone()));
        let Some(member) = case.tenant_key(design, at) else { return };
        let mut table = self.prepared(at);
        let key = Vec::from_iter(table.find_column(&member.name));
        let is_number = table.column_types(&key).iter().all(|ty| ty.is_integer());
        table.placement = case.database().sharded(&table, Scheme::Hash, key, 1);
        let statements = match case.calls() {
            Some(calls) => (calls.isolate)(&table, &tenants.collect::<Vec<_>>()),
            None => {
                let values = tenants.map(|tenant| if is_number { tenant } else { quote_literal(&tenant) });
                let isolations =
                    values.map(|value| format!("ALTER TABLE {} ISOLATE ({value})", self.table_name(at)));
                isolations.chain(["ALTER CLUSTER REBALANCE BY SIZE".into()]).collect()
            }
        };
        statements.into_iter().for_each(|sql| self.add(at, sql));
    }
}
