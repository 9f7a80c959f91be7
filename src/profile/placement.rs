//! How each system places tables, and which definitions it refuses.

use super::ProfileName;
use crate::catalog::ShardNaming;
use crate::settings::DefaultPlacement;

pub struct PlacementRules {
    /// The workers of a new cluster.
    pub nodes: usize,
    /// For a table with no clause.
    pub default_placement: DefaultPlacement,
    /// Whether a key gets Teradata's hash rather than PostgreSQL's where no clause says, as in an exchange.
    pub row_hash: bool,
    /// Whether `shardlab.shards` gives way to the number of nodes.
    pub one_shard_per_node: bool,
    /// For the clauses that bring no names of their own.
    pub naming: ShardNaming,
    /// Otherwise `PARTITION BY` divides rows within a shard.
    pub partition_by_places_rows: bool,
    /// Whether tables with equal shards are still joined directly only within one co-location group.
    pub separates_groups: bool,
    /// Whether a unique key without the shard key gets a global index: Teradata's unique secondary index.
    pub unique_keys_are_global: bool,
    /// Where AUTO_INCREMENT starts in a table that has a copy or a part in every database.
    pub first_group_sequence_value: i64,
    /// Present if each shard has to be able to check every constraint by itself.
    pub refusals: Option<Refusals>,
}

pub struct Refusals {
    /// The message, before the table's name, for a key that lacks the distribution column.
    pub key_when_distributing: &'static str,
    pub foreign_key_detail: &'static str,
    pub distributes_rows: bool,
}

const NATIVE: PlacementRules = PlacementRules {
    nodes: 4,
    default_placement: DefaultPlacement::Local,
    row_hash: false,
    one_shard_per_node: false,
    naming: ShardNaming::Index,
    partition_by_places_rows: false,
    separates_groups: false,
    unique_keys_are_global: false,
    first_group_sequence_value: 1,
    refusals: None,
};

const CITUS: PlacementRules = PlacementRules {
    nodes: 2,
    naming: ShardNaming::ShardId,
    separates_groups: true,
    refusals: Some(Refusals {
        key_when_distributing: "cannot create constraint on",
        foreign_key_detail: "Foreign keys are supported in two cases, either in between two colocated tables \
            including partition column in the same ordinal in the both tables or from distributed to reference tables",
        distributes_rows: true,
    }),
    ..NATIVE
};

const CITUS6: PlacementRules = PlacementRules {
    separates_groups: false,
    refusals: Some(Refusals {
        key_when_distributing: "cannot distribute relation:",
        foreign_key_detail: "Partition column must exist both referencing and referenced side of the foreign \
            constraint statement and it must be in the same ordinal in both sides.",
        distributes_rows: false,
    }),
    ..CITUS
};

const TERADATA: PlacementRules = PlacementRules {
    default_placement: DefaultPlacement::PrimaryKey,
    row_hash: true,
    one_shard_per_node: true,
    unique_keys_are_global: true,
    ..NATIVE
};

const POLARDBX: PlacementRules = PlacementRules {
    default_placement: DefaultPlacement::Single,
    naming: ShardNaming::Auto,
    partition_by_places_rows: true,
    first_group_sequence_value: 100_001,
    ..NATIVE
};

impl ProfileName {
    pub(crate) fn placement(self) -> &'static PlacementRules {
        match self {
            Self::Native => &NATIVE,
            Self::Citus => &CITUS,
            Self::Citus6 => &CITUS6,
            Self::Teradata => &TERADATA,
            Self::Polardbx => &POLARDBX,
        }
    }
}
