//! A statement in other words, which still gets the values that it was bound with, and its tenant besides.

use super::analysis::Surroundings;
use super::bind::BoundWorkload;
use super::script::{Filling, ScriptStatement};
use super::value::ScriptValue;
use crate::base::error::Result;
use crate::lab::inspect::read_shard;
use crate::store::catalog::Table;
use crate::store::database::Database;
use hashbrown::{HashMap, HashSet};
use std::rc::Rc;

/// The placeholder for the tenant in a rewritten statement. No statement has it of its own.
pub const TENANT_MARK: &str = "$8999999";

/// A drawn array of keys has this many.
const KEYS_IN_ARRAY: usize = 3;

/// A value as a statement gives it.
#[derive(Clone)]
pub enum GivenValue {
    Filling(usize),
    /// A filling that is an array of keys.
    Array(usize),
    Literal(ScriptValue),
    /// A key with a value for each of its columns.
    Parts(Vec<GivenValue>),
}

#[derive(Clone)]
pub struct GivenKey {
    pub value: GivenValue,
    /// `None` if the key is the tenant itself.
    pub owners: Option<Rc<KeyOwners>>,
}

/// An application knows whose request it serves. A draw does not, and works that out from the first of these keys.
#[derive(Clone)]
pub struct TenantSource(pub Vec<GivenKey>);

/// Which tenant has which values of a key. All go by their fingerprints.
#[derive(Default)]
pub struct KeyOwners {
    tenant_of: HashMap<u64, ScriptValue>,
    keys_of: HashMap<u64, Vec<ScriptValue>>,
    /// A key with its tenant. Several tenants may have one key.
    pairs: HashSet<u64>,
    /// For a key that no row has.
    any_tenant: Option<ScriptValue>,
}

impl KeyOwners {
    pub fn read(database: &Database, table: &Table, key: &[usize], tenant: usize) -> Result<Self> {
        let (mut owners, columns) = (Self::default(), [key, &[tenant]].concat());
        for shard in 0..table.placement.shard_count() {
            for batch in read_shard(database, table, shard, &columns)? {
                for row in 0..batch.rows {
                    let value = |at: usize| {
                        ScriptValue::of_stored(&batch.columns[at].value(row), table.columns[columns[at]].ty)
                    };
                    let (key, tenant) = (as_one((0..key.len()).map(value).collect()), value(key.len()));
                    owners.any_tenant.get_or_insert_with(|| tenant.clone());
                    owners.keys_of.entry(tenant.fingerprint(0)).or_default().push(key.clone());
                    owners.pairs.insert(key.fingerprint(tenant.fingerprint(0)));
                    owners.tenant_of.insert(key.fingerprint(0), tenant);
                }
            }
        }
        Ok(owners)
    }

    /// Whether the key is stored, but only for other tenants.
    fn is_foreign(&self, key: &ScriptValue, tenant: &ScriptValue) -> bool {
        self.tenant_of.contains_key(&key.fingerprint(0))
            && !self.pairs.contains(&key.fingerprint(tenant.fingerprint(0)))
    }

    /// All of the tenant's keys. They start at one that `key` picks, so that it always gets the same stand-in.
    fn stand_ins(&self, key: &ScriptValue, tenant: &ScriptValue) -> impl Iterator<Item = &ScriptValue> {
        let own = self.keys_of.get(&tenant.fingerprint(0)).map_or(&[][..], Vec::as_slice);
        let (before, after) = own.split_at((key.fingerprint(0) % own.len().max(1) as u64) as usize);
        after.iter().chain(before)
    }
}

/// The values of a key's columns.
fn as_one(parts: Vec<ScriptValue>) -> ScriptValue {
    match <[_; 1]>::try_from(parts) {
        Ok([only]) => only,
        Err(parts) => {
            ScriptValue::Text(parts.iter().map(ScriptValue::text).collect::<Vec<_>>().join("\0").into())
        }
    }
}

impl GivenValue {
    /// Of an array, its first element.
    fn read(&self, values: &[ScriptValue]) -> Option<ScriptValue> {
        match self {
            Self::Filling(at) => values.get(*at).cloned(),
            Self::Array(at) => {
                let array = values.get(*at)?.text();
                let first = array.split(['[', '{', ',', '}', ']']).nth(1)?;
                Some(ScriptValue::Text(first.trim_matches(['\'', '"']).into()))
            }
            Self::Literal(value) => Some(value.clone()),
            Self::Parts(parts) => {
                parts.iter().map(|part| part.read(values)).collect::<Option<_>>().map(as_one)
            }
        }
    }
}

impl TenantSource {
    /// Adds the tenant to `values`. `latest` is that of the transaction so far, which owns what it has inserted.
    pub(super) fn complete(
        &self,
        statement: &ScriptStatement,
        values: &mut Vec<ScriptValue>,
        latest: &mut Option<ScriptValue>,
    ) {
        let tenant = self.tenant(statement, values, latest.as_ref()).unwrap_or(ScriptValue::Null);
        // The keys were drawn from all tenants, where one request would have those of one.
        for GivenKey { value, owners } in &self.0 {
            let Some((key, owners)) = value.read(values).zip(owners.as_ref()) else { continue };
            let mut stand_ins = owners.stand_ins(&key, &tenant);
            match *value {
                GivenValue::Filling(at) if owners.is_foreign(&key, &tenant) => {
                    let unused = stand_ins.find(|own| !self.names(own, owners, values));
                    let own = unused.or_else(|| owners.stand_ins(&key, &tenant).next());
                    values[at] = own.cloned().unwrap_or(key.clone());
                }
                GivenValue::Array(at) => {
                    let quoted = |own: &ScriptValue| format!("{:?}", own.text());
                    let elements: Vec<_> = stand_ins.take(KEYS_IN_ARRAY).map(quoted).collect();
                    values[at] = ScriptValue::Text(format!("{{{}}}", elements.join(",")).into());
                }
                _ => {}
            }
        }
        *latest = Some(tenant.clone());
        values.push(tenant);
    }

    /// Whether the statement already has this value of that column.
    fn names(&self, key: &ScriptValue, column: &Rc<KeyOwners>, values: &[ScriptValue]) -> bool {
        let alike = self.0.iter().filter(|own| own.owners.as_ref().is_some_and(|it| Rc::ptr_eq(it, column)));
        alike.filter_map(|own| own.value.read(values)).any(|own| own == *key)
    }

    fn tenant(
        &self,
        statement: &ScriptStatement,
        values: &[ScriptValue],
        latest: Option<&ScriptValue>,
    ) -> Option<ScriptValue> {
        let first = self.0.first()?;
        let key = first.value.read(values)?;
        let Some(owners) = &first.owners else { return Some(key) };
        // A transaction's placeholders belong together, so one stays with the tenant so far. A variable need not.
        let is_placeholder = matches!(first.value, GivenValue::Filling(at) | GivenValue::Array(at)
            if matches!(statement.fillings[at].0, Filling::Placeholder));
        let kept = latest.filter(|it| is_placeholder && owners.keys_of.contains_key(&it.fingerprint(0)));
        kept.or(owners.tenant_of.get(&key.fingerprint(0))).or(latest).or(owners.any_tenant.as_ref()).cloned()
    }
}

impl BoundWorkload {
    /// The statement at `position` as `sql`, which is its numbered text with some changes, for the tables of `database`.
    pub fn reworded(
        &self,
        position: usize,
        sql: &str,
        tenant: Option<TenantSource>,
        database: &Database,
    ) -> ScriptStatement {
        let (statement, variables) = (&self.workload.statements[position], &self.workload.variables);
        statement.reworded(sql, tenant, variables, &mut Surroundings::new(database))
    }
}
