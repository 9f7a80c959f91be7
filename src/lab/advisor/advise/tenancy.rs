//! Which tables belong to a tenant: those that have its column, and those that can get it from their parents.

use super::blueprint::Site;
use super::families::SchemaColumn;
use super::keys::least_values;
use super::obstacles::has_inheritance;
use super::request::AdviceRequest;
use super::schema::{Belonging, SchemaMap, TableSearch};
use super::tenant_signs::{KeyNoun, TenantSigns};
use super::uniqueness::uniquenesses;
use super::wire::{AdviceOptions, DesignGoal, DesignMove};
use crate::base::column::hash_rows;
use crate::base::error::Result;
use crate::base::types::DataType;
use crate::base::words::{counted, percent};
use crate::lab::advisor::footprint::is_unique_in;
use crate::lab::advisor::ordering::sorted_by;
use crate::lab::generate::polymorphic_owner;
use crate::lab::inspect::{read_shard, skew_report};
use crate::lab::monitor::Monitor;
use crate::lab::spreadsheet::cell_text;
use crate::sql::constraint::ReferentialAction;
use crate::store::database::Database;
use hashbrown::HashMap;

/// So many keys get a design.
const MAX_TENANCIES: usize = 2;
/// A tenant is huge with half of a node's share of the rows, if that is this many times an average tenant's.
const HUGE_RATIO: f64 = 3.0;

pub struct TenantScope {
    /// What most tables call the column.
    pub column: String,
    /// The table of tenants, if there is one.
    pub root: Option<usize>,
    /// The widest among its columns.
    pub ty: DataType,
    /// For each table.
    pub members: Vec<Option<TenantColumn>>,
    /// For each table that has such a column or such a parent and is no member, why not.
    pub exclusions: Vec<Option<String>>,
    /// For each link between members, how many stored rows refer to a row of another tenant.
    pub crossing_rows: Vec<usize>,
    /// For each table, whether it names its rows' owners by a type and an id, and no id has rows of two tenants.
    pub owners_have_one_tenant: Vec<bool>,
    /// Whether it is the application's tenant, and not just a key that a design could be built round.
    pub is_evident: bool,
    /// Whether it has a name such as `org_id`.
    pub is_called_tenant: bool,
    /// Whether only a "why not?" has brought it up, so that it has no part in the advice.
    pub is_only_asked: bool,
    /// At the declared sizes.
    pub tenants: f64,
    /// Each with its share of the rows of the table `measured`.
    pub huge: Vec<(String, f64)>,
    pub measured: usize,
}

#[derive(Clone)]
pub struct TenantColumn {
    pub name: String,
    /// `None` if it has to be added.
    pub position: Option<usize>,
    /// The link to the parent that has the values which it lacks.
    pub source: Option<usize>,
}

pub struct TenantFinder<'a> {
    pub schema: &'a SchemaMap,
    pub database: &'a Database,
    pub options: &'a AdviceOptions,
    pub goal: DesignGoal,
    pub monitor: &'a Monitor,
}

/// For each stored row, a hash of some of its columns, or `None` if one is NULL.
type RowHashes = Vec<Option<u64>>;

impl TenantScope {
    /// Whether `site` shards the table by this tenant.
    pub fn is_key_of(&self, table: usize, site: &Site) -> bool {
        self.members[table].as_ref().is_some_and(|member| *site == Site::by(&member.name))
    }

    pub fn belonging(&self, schema: &SchemaMap, table: usize) -> Belonging {
        let is_referred_to =
            || schema.links.iter().any(|link| link.parent == table && self.members[link.child].is_some());
        match &self.members[table] {
            Some(_) if self.is_directory(schema, table) => Belonging::Directory,
            _ if self.root == Some(table) => Belonging::Unknown,
            Some(_) => Belonging::Owned,
            None if is_referred_to() => Belonging::Shared,
            None if schema.tables[table].polymorphic_owner().is_some() => Belonging::Owned,
            None => Belonging::Unknown,
        }
    }

    /// The look-ups in one of its tables that have nothing which tells the tenant, and so ask every shard.
    pub fn searches_across<'a>(&self, schema: &'a SchemaMap, table: usize) -> Vec<&'a TableSearch> {
        let (mapped, own) =
            (&schema.tables[table], self.members[table].as_ref().and_then(|member| member.position));
        let tells_tenant = |&column: &usize| {
            own == Some(column)
                || mapped.is_identifier(column, own)
                || schema
                    .links_from(table)
                    .any(|link| link.from == [column] && self.members[link.parent].is_some())
        };
        mapped.searches.iter().filter(|search| !search.pinned.iter().any(tells_tenant)).collect()
    }

    /// Whether one of those finds a row by a natural key.
    fn is_directory(&self, schema: &SchemaMap, table: usize) -> bool {
        let keys = uniquenesses(schema.table(table));
        self.searches_across(schema, table).iter().any(|search| {
            keys.iter()
                .any(|key| !key.columns.is_empty() && key.columns.iter().all(|it| search.pinned.contains(it)))
        })
    }
}

impl TenantFinder<'_> {
    /// The likeliest first, and why any that a reviewer would expect is not among them. A key that the `request`
    /// names counts as a tenant whatever its signs.
    pub async fn find(
        &self,
        keys: &[TenantSigns<'_>],
        request: &AdviceRequest,
    ) -> Result<(Vec<TenantScope>, Vec<String>)> {
        let schema = self.schema;
        let (pinned, asked) = (request.pinned_columns(schema), request.asked_columns(schema));
        let (mut found, mut of_request, mut ruled_out) = (Vec::new(), Vec::new(), Vec::new());
        for signs in keys {
            let is_in = |columns: &[SchemaColumn]| signs.family.iter().any(|column| columns.contains(column));
            let is_likely = signs.is_likely(schema);
            if signs.is_conspicuous() && !is_likely {
                ruled_out.push(format!(
                    "{} looks like a tenant, but only {} of the workload stays within one.",
                    signs.column,
                    percent(signs.within)
                ));
            }
            let takes_part = found.first().map_or(is_likely, |first| {
                found.len() < MAX_TENANCIES
                    && (is_likely && signs.is_rival() || self.lies_above(signs, first))
            });
            if !(takes_part || is_in(&pinned) || is_in(&asked)) {
                continue;
            }
            let Some(tenancy) = self.examine(signs).await? else { continue };
            match (self.has_enough_values(signs, &tenancy), takes_part) {
                (true, true) => found.push(TenantScope { is_evident: found.is_empty(), ..tenancy }),
                (true, false) => of_request.push(TenantScope { is_only_asked: !is_in(&pinned), ..tenancy }),
                (false, true) if found.is_empty() => ruled_out.push(format!(
                    "{} looks like a tenant, but has only {}, too few to spread evenly.",
                    tenancy.column,
                    counted(tenancy.tenants as u64, "value")
                )),
                (false, _) => {}
            }
        }
        found.append(&mut of_request);
        Ok((found, ruled_out))
    }

    /// Whether the key owns the tenants and further tables of the workload, as a customer has meters and bills.
    fn lies_above(&self, signs: &TenantSigns, tenancy: &TenantScope) -> bool {
        let has_key = |table: usize| {
            signs.own_columns[table].is_some() && signs.root.is_some_and(|(root, _)| root != table)
        };
        signs.noun != KeyNoun::List
            && signs.is_named()
            && tenancy.root.is_some_and(has_key)
            && self.schema.subjects().any(|table| has_key(table) && tenancy.members[table].is_none())
    }

    /// Tenants come as the business grows. So a count of them is believed only if it is declared, or if the key may
    /// as well be that of a list.
    fn has_enough_values(&self, signs: &TenantSigns, tenancy: &TenantScope) -> bool {
        let is_undeclared = tenancy.root.is_some_and(|root| self.schema.table(root).sample_of.is_none());
        // A tenant's tables refer to each other. The facts of a star do not, and their few stores are a dimension.
        let is_owned = |table: usize| tenancy.members[table].is_some() && tenancy.root != Some(table);
        let is_star = self.goal == DesignGoal::Latency
            && !self.schema.links.iter().any(|link| is_owned(link.child) && is_owned(link.parent));
        tenancy.tenants >= least_values(self.database)
            || match signs.noun {
                KeyNoun::Tenant => !is_star || signs.leads_keys || is_undeclared,
                KeyNoun::Person | KeyNoun::List => signs.leads_keys && is_undeclared,
                KeyNoun::Other => signs.leads_keys || is_undeclared,
            }
    }

    /// `None` unless it holds two tables together besides that of the tenants.
    async fn examine(&self, signs: &TenantSigns<'_>) -> Result<Option<TenantScope>> {
        let (schema, count) = (self.schema, self.schema.tables.len());
        let mut tenancy = TenantScope {
            column: signs.column.clone(),
            root: signs.root.map(|(table, _)| table),
            ty: DataType::Unknown,
            members: vec![None; count],
            exclusions: vec![None; count],
            crossing_rows: vec![0; schema.links.len()],
            owners_have_one_tenant: vec![false; count],
            is_evident: false,
            is_called_tenant: signs.noun == KeyNoun::Tenant,
            is_only_asked: false,
            tenants: 0.0,
            huge: Vec::new(),
            measured: 0,
        };
        let mut tenants_of_rows = vec![RowHashes::new(); count];
        let own_columns = &signs.own_columns;
        for (table, column) in own_columns.iter().enumerate().filter_map(|(table, at)| Some((table, (*at)?)))
        {
            tenants_of_rows[table] = self.hashes(table, &[column]).await?;
            let nulls = tenants_of_rows[table].iter().filter(|tenant| tenant.is_none()).count();
            let own = &schema.table(table).columns[column];
            if nulls > 0 {
                let rows = counted(nulls as u64, "row");
                tenancy.exclusions[table] =
                    Some(format!("Its {} is NULL in {rows}, which belong to no tenant.", own.name));
            } else {
                if tenancy.ty == DataType::Unknown || tenancy.ty.widens_to(own.ty) {
                    tenancy.ty = own.ty;
                }
                let name = own.name.clone();
                tenancy.members[table] = Some(TenantColumn { name, position: Some(column), source: None });
            }
        }
        let natives = (0..count).filter(|&table| tenancy.members[table].is_some());
        let weight = |&table: &usize| {
            (Some(table) == tenancy.root, !schema.is_subject(table), -schema.tables[table].bytes)
        };
        let Some(&measured) = sorted_by(natives, weight).first() else { return Ok(None) };
        self.carry_down(&mut tenancy, own_columns, &mut tenants_of_rows).await?;
        for table in (0..count).filter(|&table| tenancy.members[table].is_none()) {
            if let Some([kind, id]) = schema.tables[table].polymorphic_owner() {
                let column = &tenancy.column;
                tenancy.exclusions[table].get_or_insert(format!(
                    "Its rows name their owner by {kind} and {id}, so no one parent can give it {column}. \
                     Add that column and fill it in for each {kind}, and it can follow the tenant."
                ));
            }
        }
        let members = || (0..count).filter(|&table| tenancy.members[table].is_some());
        let is_owned = |&table: &usize| {
            Some(table) != tenancy.root
                && tenancy.members[table].as_ref().is_some_and(|member| member.name != "id")
        };
        if members().filter(is_owned).count() < 2 || !members().any(|table| schema.is_subject(table)) {
            return Ok(None);
        }
        for (at, link) in schema.links.iter().enumerate() {
            if tenancy.members[link.child].is_some() && tenancy.members[link.parent].is_some() {
                let inherited = self.inherited(at, &tenants_of_rows[link.parent]).await?;
                let pairs = inherited.iter().zip(&tenants_of_rows[link.child]);
                tenancy.crossing_rows[at] =
                    pairs.filter(|(parents, own)| parents.is_some() && parents != own).count();
            }
        }
        for table in (0..count).filter(|&table| schema.is_subject(table) && tenancy.members[table].is_some())
        {
            if let Some([_, id]) = polymorphic_owner(schema.table(table)) {
                let mut known = HashMap::new();
                let mut rows = self.hashes(table, &[id]).await?.into_iter().zip(&tenants_of_rows[table]);
                tenancy.owners_have_one_tenant[table] =
                    rows.all(|(id, tenant)| id.is_none() || *known.entry(id).or_insert(tenant) == tenant);
            }
        }
        self.count_tenants(&mut tenancy, measured).await?;
        Ok(Some(tenancy))
    }

    /// Makes members of the tables in which every row has a parent that is one.
    async fn carry_down(
        &self,
        tenancy: &mut TenantScope,
        own_columns: &[Option<usize>],
        tenants_of_rows: &mut [RowHashes],
    ) -> Result<()> {
        let is_forbidden = [DesignMove::AddColumns, DesignMove::RewriteQueries]
            .iter()
            .any(|it| self.options.forbid.contains(it));
        let mut tried = vec![false; self.schema.links.len()];
        while let Some(at) = self.next_source(tenancy, &tried) {
            tried[at] = true;
            let link = &self.schema.links[at];
            let (child, parent) = (self.schema.table(link.child), self.schema.tables[link.parent].name());
            // A column of another name stays what it is, and the tenant is added beside it.
            let position = own_columns[link.child].filter(|&own| child.columns[own].name == tenancy.column);
            let mut inherited = self.inherited(at, &tenants_of_rows[link.parent]).await?;
            if position.is_some() {
                inherited
                    .iter_mut()
                    .zip(&tenants_of_rows[link.child])
                    .for_each(|(new, own)| *new = own.or(*new));
            }
            let is_optional = link.from.iter().any(|&column| !child.columns[column].not_null);
            let column = &tenancy.column;
            let exclusion = if inherited.contains(&None) || (inherited.is_empty() && is_optional) {
                format!(
                    "It lacks {column}, and not all of its rows have a parent in {parent} to take it from."
                )
            } else if is_forbidden {
                format!("It lacks {column}, and may not be given it.")
            } else if has_inheritance(child, self.database) {
                format!(
                    "It lacks {column}, and is not given it, since it inherits from another table, or another from it."
                )
            } else if position.is_none() && child.find_column(column).is_some() {
                format!("Its {column} is something else than the tenant.")
            } else {
                tenancy.members[link.child] =
                    Some(TenantColumn { name: column.clone(), position, source: Some(at) });
                (tenancy.exclusions[link.child], tenants_of_rows[link.child]) = (None, inherited);
                continue;
            };
            tenancy.exclusions[link.child].get_or_insert(exclusion);
        }
        Ok(())
    }

    /// The likeliest owner among the links from outsiders to members.
    fn next_source(&self, tenancy: &TenantScope, tried: &[bool]) -> Option<usize> {
        let open = self.schema.links.iter().enumerate().filter(|(at, link)| {
            !tried[*at]
                && tenancy.members[link.child].is_none()
                && tenancy.members[link.parent].is_some()
                && Some(link.parent) != tenancy.root
                && self.schema.may_own(link)
                && is_unique_in(self.schema.table(link.parent), &link.to)
        });
        let doubts = |&(at, _): &(usize, _)| {
            let link = &self.schema.links[at];
            let child = &self.schema.tables[link.child];
            let is_optional = link.from.iter().any(|&column| !child.table.columns[column].not_null);
            let searched: f64 = link.from.iter().map(|&column| child.searched_by(column)).sum();
            let pins = child.searches.iter().filter(|it| link.from.iter().any(|own| it.pinned.contains(own)));
            let pinned: f64 = pins.map(|search| search.weight).sum();
            let cascades =
                link.key.as_ref().is_some_and(|key| key.on_delete == Some(ReferentialAction::Cascade));
            // A child's parents come before it, so all of them have been judged by its turn.
            (link.child, is_optional, -pinned, -searched, !cascades, link.key.is_none())
        };
        sorted_by(open, doubts).first().map(|(at, _)| *at)
    }

    /// For each row of a link's child, the tenant of the row that it refers to.
    async fn inherited(&self, link: usize, of_parents: &RowHashes) -> Result<RowHashes> {
        let link = &self.schema.links[link];
        let keys = self.hashes(link.parent, &link.to).await?.into_iter().zip(of_parents);
        let owners: HashMap<u64, u64> = keys.filter_map(|(key, tenant)| key.zip(*tenant)).collect();
        let references = self.hashes(link.child, &link.from).await?;
        Ok(references.into_iter().map(|key| owners.get(&key?).copied()).collect())
    }

    async fn hashes(&self, table: usize, columns: &[usize]) -> Result<RowHashes> {
        let (table, mut hashes) = (self.schema.table(table), RowHashes::new());
        for shard in 0..table.placement.shard_count() {
            for batch in read_shard(self.database, table, shard, columns)? {
                self.monitor.runtime.checkpoint(batch.rows).await?;
                let is_whole = |row: usize| batch.columns.iter().all(|column| !column.is_null(row));
                let own = hash_rows(&batch.columns, batch.rows).into_iter().enumerate();
                hashes.extend(own.map(|(row, hash)| is_whole(row).then_some(hash)));
            }
        }
        Ok(hashes)
    }

    async fn count_tenants(&self, tenancy: &mut TenantScope, measured: usize) -> Result<()> {
        let column = Vec::from_iter(tenancy.members[measured].as_ref().map(|member| member.name.clone()));
        let name = self.schema.tables[measured].name();
        // Some types cannot be hashed, which building the design will say.
        let Ok(report) = skew_report(self.database, name, &column, &self.monitor.runtime).await else {
            return Ok(());
        };
        let (seen, nodes) = (report.distinct_keys as f64, self.database.catalog.node_count() as f64);
        let shares = report.heaviest.iter().map(|heavy| (heavy, heavy.rows as f64 / report.rows as f64));
        let huge =
            shares.filter(|(_, share)| nodes > 1.0 && *share >= 0.5 / nodes && share * seen >= HUGE_RATIO);
        tenancy.huge =
            huge.filter_map(|(heavy, share)| Some((cell_text(heavy.key.first()?)?, share))).collect();
        tenancy.tenants = tenancy.root.map_or(seen, |root| self.schema.tables[root].rows.max(seen));
        tenancy.measured = measured;
        Ok(())
    }
}
