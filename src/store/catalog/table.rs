//! A table's definition.

use super::auto::AutoNames;
use super::{ForeignKey, KeyFormula, MysqlNames, WrittenPart};
use crate::base::error::{Error, Result};
use crate::base::types::{DataType, Folding};
use crate::sql::attributes::{ColumnAttributes, JoinIndexKind, TableAttributes};
use crate::sql::constraint::{ConstraintOptions, Deferral};
use crate::sql::definition::{SequenceUse, TextOptions};
use crate::sql::{name_of, split_name};
use crate::store::partitions::{LocalPartitions, PartitionChoice};
use crate::store::profile::placement::ShardNaming;
use crate::store::router::{NodeId, ShardMap};
use sqlparser::ast;
use std::borrow::Cow;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableId(pub u32);

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub id: TableId,
    /// With its schema, unless that is `public`.
    pub name: String,
    pub columns: Vec<TableColumn>,
    pub placement: Placement,
    /// The primary key's columns; empty if there is none.
    pub primary_key: Vec<usize>,
    /// The keys on plain columns, the primary one first. A unique global index holds its key itself.
    pub unique_keys: Vec<UniqueKey>,
    /// Those with a formula, on which no plan may rely. Each is also among `indexes`, under the same name.
    pub computed_keys: Vec<UniqueKey>,
    pub checks: Vec<Check>,
    /// They are enforced under `shardlab.foreign_keys`.
    pub foreign_keys: Vec<ForeignKey>,
    /// Set by `DISABLE TRIGGER ALL`: changes to this table are not held to foreign keys.
    pub triggers_disabled: bool,
    /// The tables that its rows also count as rows of.
    pub inherits: Vec<String>,
    /// Indexes that each shard has for its own rows, and that enforce nothing.
    pub indexes: Vec<Index>,
    pub global_indexes: Vec<GlobalIndex>,
    /// Its indexes, keys, checks and triggers as they were written, whether or not the engine acts on them.
    pub written: Vec<WrittenPart>,
    pub mysql_names: Arc<MysqlNames>,
    /// Whether `REPLICA IDENTITY` has named a way to tell its rows apart without a primary key.
    pub has_replica_identity: bool,
    /// Teradata's SET table, in which no two rows are the same.
    pub distinct_rows: bool,
    pub attributes: Arc<TableAttributes>,
    /// Whether a name also finds a column that differs from it only in case.
    pub names_ignore_case: bool,
    /// Tables of one group are moved together. It is 0 for a local table.
    pub colocation_group: u32,
    /// Set by `colocate_with => 'none'`: no new table joins its group unless it asks to.
    pub stands_apart: bool,
    /// Whether a function such as `create_distributed_table` has placed it, and not a clause or the default.
    pub is_placed_by_call: bool,
    /// For a local table, whether the cluster's metadata lists it, so that it takes part in commits as a shard does.
    pub is_listed: bool,
    /// Each shard's number in the whole cluster.
    pub shard_ids: Arc<[u64]>,
    pub shard_naming: ShardNaming,
    pub partition_names: Arc<AutoNames>,
    /// Whether PolarDB-X has partitioned it without a clause. Its indexes are then global unless they say LOCAL.
    pub is_automatic: bool,
    /// The partitions within each shard, which place no rows.
    pub local_partitions: Option<Arc<LocalPartitions>>,
    /// Only in one statement's own copy of the definition: the partitions that the statement is confined to.
    pub chosen_partitions: Option<Arc<PartitionChoice>>,
    /// The lists of columns that COLLECT STATISTICS has named.
    pub collected_statistics: Vec<Vec<usize>>,
    /// The character set and collation for the text columns that name none.
    pub text_options: TextOptions,
    /// The row count of the real table, if the stored rows are declared a sample of it.
    pub sample_of: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct TableColumn {
    pub name: String,
    pub ty: DataType,
    pub not_null: bool,
    /// The name that its NOT NULL was given, if any.
    pub not_null_name: Option<String>,
    pub default: Option<ColumnDefault>,
    /// MySQL's ON UPDATE: its value whenever another column of the row changes.
    pub on_update: Option<Arc<ast::Expr>>,
    /// A default that the engine cannot evaluate, as it was written.
    pub skipped_default: Option<String>,
    /// Whether its sequence comes from `GENERATED … AS IDENTITY`.
    pub is_identity: bool,
    /// Whether it was declared with a `_bin` collation. Even for plain text, that decides how PolarDB-X hashes it.
    pub binary_collation: bool,
    pub attributes: Arc<ColumnAttributes>,
    /// Whether the table has it only because a table that it inherits from does.
    pub is_only_inherited: bool,
    pub domain: Option<ColumnDomain>,
    /// The domain of an array's elements.
    pub element_domain: Option<String>,
}

/// A column's domain. Its checks are among the table's, and its NOT NULL and default are written into the column.
#[derive(Clone, Debug)]
pub struct ColumnDomain {
    pub name: String,
    /// Whether the column would lack NOT NULL, and a default, without the domain.
    pub lends_not_null: bool,
    pub lends_default: bool,
}

/// Where a column's value comes from when a write gives none.
#[derive(Clone, Debug)]
pub enum ColumnDefault {
    Expression(Arc<ast::Expr>),
    Sequence {
        name: String,
        kind: SequenceUse,
    },
    /// `GENERATED ALWAYS AS (…)`, computed from the row's other columns at every write.
    Generated(Arc<ast::Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct UniqueKey {
    pub name: String,
    pub columns: Vec<usize>,
    /// Whether two NULLs count as the same value.
    pub nulls_not_distinct: bool,
    pub deferral: Deferral,
    /// For each column, how many of its first characters have to be unique, if not all. Empty if all of each do.
    pub prefixes: Vec<Option<usize>>,
    /// What makes the key of `columns`, if it is not just their values in every row.
    pub formula: Option<Arc<KeyFormula>>,
}

impl UniqueKey {
    pub fn new(name: String, columns: Vec<usize>, nulls_not_distinct: bool) -> Self {
        let deferral = Deferral::NotDeferrable;
        Self { name, columns, nulls_not_distinct, deferral, prefixes: Vec::new(), formula: None }
    }

    /// The columns that its values are made of, without those that only its WHERE reads.
    pub fn indexed_columns(&self) -> Vec<usize> {
        let Some(formula) = &self.formula else { return self.columns.clone() };
        let read: Vec<_> = formula.parts.iter().flat_map(|part| part.columns()).collect();
        let columns = self.columns.iter().zip(&formula.fields);
        columns.filter(|(_, field)| read.contains(field)).map(|(&column, _)| column).collect()
    }

    /// The columns in which two rows with the same key are sure to agree.
    pub fn equal_columns(&self) -> Cow<'_, [usize]> {
        match &self.formula {
            Some(formula) => formula.plain_parts().map(|at| self.columns[at]).collect(),
            None => Cow::Borrowed(&self.columns),
        }
    }

    /// Whether two rows may share it until their transaction ends.
    pub fn is_deferrable(&self) -> bool {
        self.deferral != Deferral::NotDeferrable
    }
}

#[derive(Clone, Debug)]
pub struct Check {
    pub name: String,
    /// It reads the columns by name.
    pub expr: Arc<ast::Expr>,
    pub options: ConstraintOptions,
    /// The domain that it comes from, with its name there.
    pub domain: Option<(String, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Index {
    pub name: String,
    /// Empty for an index on expressions.
    pub columns: Vec<usize>,
}

/// A second table, placed by its own key, that holds some columns of every row.
#[derive(Clone, Debug)]
pub struct GlobalIndex {
    /// It has the index's name, and its `unique_keys` has the key of a unique index.
    pub table: Arc<Table>,
    /// For each column of `table`, the position of that column in the indexed table.
    pub columns: Vec<usize>,
    /// How many of the first columns are indexed. The others lead back to the row, or cover reads.
    pub key_length: usize,
    /// The columns of the indexed table that COVERING named.
    pub covering: Vec<usize>,
    pub unique: bool,
    /// Whether a unique index counts two NULLs as the same value.
    pub nulls_not_distinct: bool,
    /// Whether it holds every column, those added later too.
    pub clustered: bool,
    /// Set for Teradata's join and hash indexes, which name their columns in `covering`.
    pub join_index: Option<JoinIndexKind>,
}

impl GlobalIndex {
    /// The place of the column, after all of `columns`, that holds the shard of an entry's row. An index has it
    /// where no key leads back to the row.
    pub fn shard_column(&self) -> Option<usize> {
        (self.table.columns.len() > self.columns.len()).then_some(self.columns.len())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Placement {
    /// One shard, on the coordinator.
    #[default]
    Local,
    /// One shard, with a copy on every worker.
    Replicated,
    /// `key` has the positions of the key's columns, and is empty if rows are dealt out in turn.
    Sharded { map: Arc<ShardMap>, key: Vec<usize> },
}

impl Placement {
    pub fn map(&self) -> Option<&Arc<ShardMap>> {
        if let Self::Sharded { map, .. } = self { Some(map) } else { None }
    }

    /// The positions of the columns that decide a row's shard.
    pub fn key(&self) -> &[usize] {
        if let Self::Sharded { key, .. } = self { key } else { &[] }
    }

    pub fn shard_count(&self) -> usize {
        self.map().map_or(1, |map| map.nodes.len())
    }

    /// The nodes that hold a copy of `shard`, in a cluster of `workers` workers.
    pub fn copies(&self, shard: usize, workers: usize) -> std::ops::Range<NodeId> {
        match self {
            Self::Local => workers..workers + 1,
            Self::Replicated => 0..workers,
            Self::Sharded { map, .. } => map.nodes[shard]..map.nodes[shard] + 1,
        }
    }
}

impl Check {
    /// The column, if the check stands for its NOT NULL.
    pub fn not_null_column(&self) -> Option<String> {
        let ast::Expr::IsNotNull(operand) = &*self.expr else { return None };
        let ast::Expr::Identifier(column) = &**operand else { return None };
        self.options.stands_for_not_null.then(|| name_of(column))
    }
}

impl TableColumn {
    pub fn new(name: impl Into<String>, ty: DataType) -> Self {
        Self {
            name: name.into(),
            ty,
            not_null: false,
            not_null_name: None,
            default: None,
            on_update: None,
            skipped_default: None,
            is_identity: false,
            binary_collation: false,
            attributes: Arc::default(),
            is_only_inherited: false,
            domain: None,
            element_domain: None,
        }
    }

    /// The FORMAT of a date or timestamp, if text in it would not read right as ISO 8601.
    pub fn unusual_date_format(&self) -> Option<&str> {
        let format = self.attributes.format.as_deref().filter(|_| self.ty.is_moment())?;
        let upper = format.to_uppercase().replace("Y4", "YYYY").replace('/', "-");
        (!["YYYY-MM-DD", "YYYYMMDD", "HH"].iter().any(|usual| upper.starts_with(usual))).then_some(format)
    }

    /// Whether PolarDB-X hashes it by its bytes, as under a `_bin` collation.
    pub fn has_binary_collation(&self) -> bool {
        match self.ty.collation() {
            Some(collation) => collation.folding == Folding::Exact,
            None => self.binary_collation && self.ty.is_text(),
        }
    }

    pub fn has_sequence(&self) -> bool {
        matches!(self.default, Some(ColumnDefault::Sequence { .. }))
    }

    pub fn is_generated(&self) -> bool {
        matches!(self.default, Some(ColumnDefault::Generated(_)))
    }

    /// Whether an UPDATE that does not name it can change it.
    pub fn changes_unasked(&self) -> bool {
        self.is_generated() || self.on_update.is_some()
    }
}

impl Table {
    /// The names of its constraints and indexes.
    pub fn constraint_names(&self) -> impl Iterator<Item = &String> {
        let keys =
            self.unique_keys.iter().map(|key| &key.name).chain(self.foreign_keys.iter().map(|key| &key.name));
        let indexes = self.indexes.iter().map(|index| &index.name);
        let global = self.global_indexes.iter().map(|index| &index.table.name);
        keys.chain(indexes).chain(global).chain(self.checks.iter().map(|check| &check.name))
    }

    /// The name without its schema.
    pub fn short_name(&self) -> &str {
        split_name(&self.name).1
    }

    /// The position of the column called `name`, if there is one.
    pub fn find_column(&self, name: &str) -> Option<usize> {
        let is_named = |own: &str| own == name || self.names_ignore_case && own.eq_ignore_ascii_case(name);
        self.columns.iter().position(|column| is_named(&column.name))
    }

    /// The same for a column that has to exist. Its error compares the name with every column's, which is slow.
    pub fn column(&self, name: &str) -> Result<usize> {
        self.find_column(name).ok_or_else(|| {
            Error::undefined_column(format!("column \"{name}\" of relation \"{}\" does not exist", self.name))
                .suggesting(name, self.columns.iter().map(|column| &column.name))
        })
    }

    pub fn column_names(&self, positions: &[usize]) -> Vec<String> {
        positions.iter().map(|&at| self.columns[at].name.clone()).collect()
    }

    pub fn column_types(&self, positions: &[usize]) -> Vec<DataType> {
        positions.iter().map(|&at| self.columns[at].ty).collect()
    }

    /// All the keys that its shards enforce.
    pub fn enforced_keys(&self) -> impl Iterator<Item = &UniqueKey> + Clone {
        self.unique_keys.iter().chain(&self.computed_keys)
    }

    /// The primary key with its name.
    pub fn primary_unique_key(&self) -> Option<&UniqueKey> {
        self.unique_keys.first().filter(|_| !self.primary_key.is_empty())
    }

    /// The primary key's columns if a plan may rely on them to tell rows apart, and otherwise none.
    pub fn identifying_key(&self) -> &[usize] {
        if self.primary_unique_key().is_some_and(UniqueKey::is_deferrable) { &[] } else { &self.primary_key }
    }

    /// Whether a key on just these columns holds only at a commit, so that nothing can lead to one row by it.
    pub fn is_deferrable_key(&self, columns: &[usize]) -> bool {
        let has_columns = |key: &&UniqueKey| {
            key.columns.len() == columns.len() && key.columns.iter().all(|part| columns.contains(part))
        };
        let keys: Vec<_> = self.unique_keys.iter().filter(has_columns).collect();
        !keys.is_empty() && keys.into_iter().all(UniqueKey::is_deferrable)
    }

    /// Whether a unique key or a unique global index has just these columns, in any order.
    pub fn has_unique_key(&self, columns: &[usize]) -> bool {
        let global = self
            .global_indexes
            .iter()
            .filter(|index| index.unique)
            .map(|index| &index.columns[..index.key_length]);
        let mut keys = self.unique_keys.iter().map(|key| key.columns.as_slice()).chain(global);
        keys.any(|key| key.len() == columns.len() && key.iter().all(|part| columns.contains(part)))
    }

    /// Every place where the definition names a column by its position.
    pub fn column_positions_mut(&mut self) -> impl Iterator<Item = &mut usize> {
        let mut lists = vec![&mut self.primary_key];
        if let Placement::Sharded { key, .. } = &mut self.placement {
            lists.push(key);
        }
        lists.extend(self.unique_keys.iter_mut().chain(&mut self.computed_keys).map(|key| &mut key.columns));
        lists.extend(self.foreign_keys.iter_mut().map(|key| &mut key.columns));
        lists.extend(self.indexes.iter_mut().map(|index| &mut index.columns));
        lists.extend(
            self.global_indexes.iter_mut().flat_map(|index| [&mut index.columns, &mut index.covering]),
        );
        lists.extend(&mut self.collected_statistics);
        lists.extend(self.local_partitions.as_mut().map(|tree| &mut Arc::make_mut(tree).columns));
        lists.into_iter().flatten()
    }

    /// The columns that can change when `assigned` are set.
    pub fn with_generated(&self, assigned: &[usize]) -> Vec<usize> {
        let generated = (0..self.columns.len()).filter(|&at| self.columns[at].changes_unasked());
        assigned.iter().copied().chain(generated).collect()
    }

    /// Columns among `held` in which no two rows agree, not even by being NULL.
    pub fn row_key_among(&self, held: &[usize]) -> Option<&[usize]> {
        let immediate = self.unique_keys.iter().filter(|key| !key.is_deferrable());
        let own = immediate.map(|key| (key.columns.as_slice(), key.nulls_not_distinct));
        let global = self.global_indexes.iter().filter(|index| index.unique);
        let mut keys =
            own.chain(global.map(|index| (&index.columns[..index.key_length], index.nulls_not_distinct)));
        let tells_rows_apart = |&(key, nulls_not_distinct): &(&[usize], bool)| {
            key.iter().all(|&at| held.contains(&at) && (nulls_not_distinct || self.columns[at].not_null))
        };
        keys.find(tells_rows_apart).map(|(key, _)| key)
    }

    /// Fails unless the table has a shard key, of `given` parts.
    pub fn require_key_parts(&self, given: usize) -> Result<()> {
        let problem = match self.placement.key().len() {
            0 => "has no shard key".into(),
            parts if parts != given => format!("has a key of {parts} column(s), not {given}"),
            _ => return Ok(()),
        };
        Err(Error::invalid_parameter_value(format!("table \"{}\" {problem}", self.name))
            .with_detail(format!("It is {}.", self.describe_placement())))
    }

    /// Whether rows that agree in `columns` are always in one shard.
    pub fn is_local_to(&self, columns: &[usize]) -> bool {
        let key = self.placement.key();
        self.placement.shard_count() == 1 || !key.is_empty() && key.iter().all(|part| columns.contains(part))
    }

    /// The table itself, then its global indexes: all that have shards of their own.
    pub fn with_indexes(self: &Arc<Self>) -> impl Iterator<Item = &Arc<Self>> {
        std::iter::once(self).chain(self.global_indexes.iter().map(|index| &index.table))
    }
}

/// One column of one table.
#[derive(Clone)]
pub struct ColumnRef {
    pub table: Arc<Table>,
    pub column: usize,
}

impl PartialEq for ColumnRef {
    fn eq(&self, other: &Self) -> bool {
        self.table.id == other.table.id && self.column == other.column
    }
}
