//! The settings of Citus that the engine follows. The rest are in [`unfollowed`].

pub mod unfollowed;

use crate::store::database::settings::values::bytes_of;
use crate::store::settings::SettingKind::{Choice, Count, Size, Switch};
use crate::store::settings::{Settings, SystemSetting};

const fn switch(name: &'static str, default: &'static str) -> SystemSetting {
    SystemSetting { name, kind: Switch, default }
}

const REPARTITION_JOINS: SystemSetting = switch("citus.enable_repartition_joins", "off");
const SINGLE_HASH_REPARTITION_JOINS: SystemSetting =
    switch("citus.enable_single_hash_repartition_joins", "off");
const RECURRING_OUTER_JOIN_PUSHDOWN: SystemSetting =
    switch("citus.enable_recurring_outer_join_pushdown", "on");
const ROUTES_ACROSS_GROUPS: SystemSetting = switch("citus.enable_non_colocated_router_query_pushdown", "off");
const REPARTITIONED_INSERT_SELECT: SystemSetting = switch("citus.enable_repartitioned_insert_select", "on");
const UNSAFE_TRIGGERS: SystemSetting = switch("citus.enable_unsafe_triggers", "off");
const LOG_JOIN_ORDER: SystemSetting = switch("citus.log_multi_join_order", "off");
const TASK_EXECUTOR: SystemSetting = SystemSetting {
    name: "citus.task_executor_type",
    kind: Choice(&[("real-time", "real-time"), ("task-tracker", "task-tracker"), ("adaptive", "adaptive")]),
    default: "adaptive",
};
const LARGE_TABLE_SHARD_COUNT: SystemSetting =
    SystemSetting { name: "citus.large_table_shard_count", kind: Count(10_000), default: "4" };
const LOCAL_JOIN_POLICY: SystemSetting = SystemSetting {
    name: "citus.local_table_join_policy",
    kind: Choice(&[
        ("never", "never"),
        ("prefer-local", "prefer-local"),
        ("prefer-distributed", "prefer-distributed"),
        ("auto", "auto"),
    ]),
    default: "auto",
};
const MODIFY_MODE: SystemSetting = SystemSetting {
    name: "citus.multi_shard_modify_mode",
    kind: Choice(&[("parallel", "parallel"), ("sequential", "sequential")]),
    default: "parallel",
};
const MAX_INTERMEDIATE_RESULT: SystemSetting = SystemSetting {
    name: "citus.max_intermediate_result_size",
    kind: Size { unit: 1 << 10 },
    default: "1GB",
};
/// Citus adds 100 MB, beside which the shards of a playground would all weigh the same. This is one page.
const REBALANCER_BASE_COST: SystemSetting =
    SystemSetting { name: "citus.rebalancer_by_disk_size_base_cost", kind: Size { unit: 1 }, default: "8kB" };

const PROPAGATE_SET: SystemSetting = SystemSetting {
    name: "citus.propagate_set_commands",
    kind: Choice(&[("none", "none"), ("local", "local")]),
    default: "none",
};
const MULTI_TASK_LOG_LEVEL: SystemSetting = SystemSetting {
    name: "citus.multi_task_query_log_level",
    kind: Choice(&[
        ("off", "off"),
        ("debug", "debug2"),
        ("debug5", "debug5"),
        ("debug4", "debug4"),
        ("debug3", "debug3"),
        ("debug2", "debug2"),
        ("debug1", "debug1"),
        ("log", "log"),
        ("notice", "notice"),
        ("warning", "warning"),
        ("error", "error"),
    ]),
    default: "off",
};

pub const SETTINGS: &[SystemSetting] = &[
    REPARTITION_JOINS,
    SINGLE_HASH_REPARTITION_JOINS,
    RECURRING_OUTER_JOIN_PUSHDOWN,
    ROUTES_ACROSS_GROUPS,
    REPARTITIONED_INSERT_SELECT,
    UNSAFE_TRIGGERS,
    LOG_JOIN_ORDER,
    TASK_EXECUTOR,
    LARGE_TABLE_SHARD_COUNT,
    LOCAL_JOIN_POLICY,
    MODIFY_MODE,
    MAX_INTERMEDIATE_RESULT,
    REBALANCER_BASE_COST,
    PROPAGATE_SET,
    MULTI_TASK_LOG_LEVEL,
];

/// Those that decide which queries run, and that are not at their defaults. Each comes with its value.
pub fn changed_for_queries(settings: &Settings) -> Vec<(&'static str, &str)> {
    let deciding = [
        REPARTITION_JOINS,
        SINGLE_HASH_REPARTITION_JOINS,
        RECURRING_OUTER_JOIN_PUSHDOWN,
        ROUTES_ACROSS_GROUPS,
        LOCAL_JOIN_POLICY,
        MAX_INTERMEDIATE_RESULT,
    ];
    let changed = deciding.iter().filter(|setting| settings.of_systems.get(setting) != setting.default);
    changed.map(|setting| (setting.name, settings.of_systems.get(setting))).collect()
}

/// Their present values.
#[derive(Clone, Copy)]
pub struct CitusSettings {
    pub repartition_joins: bool,
    pub single_hash_repartition_joins: bool,
    pub recurring_outer_join_pushdown: bool,
    pub routes_across_groups: bool,
    pub repartitions_insert_select: bool,
    pub allows_triggers: bool,
    pub log_join_order: bool,
    pub task_executor: TaskExecutor,
    pub large_table_shard_count: usize,
    pub local_join_policy: LocalJoinPolicy,
    /// Whether all tasks for a worker share one connection.
    pub is_sequential: bool,
    /// The first release took a key that is cast to a wider type for the key itself.
    pub joins_through_casts: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TaskExecutor {
    /// Also called `adaptive`, as its successor is.
    RealTime,
    TaskTracker,
}

/// Which side of a join between local and distributed tables is read first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LocalJoinPolicy {
    Never,
    PreferLocal,
    PreferDistributed,
    Auto,
}

impl CitusSettings {
    pub fn of(settings: &Settings) -> Self {
        let values = &settings.of_systems;
        let task_executor = match values.get(&TASK_EXECUTOR) {
            "task-tracker" => TaskExecutor::TaskTracker,
            _ => TaskExecutor::RealTime,
        };
        Self {
            joins_through_casts: settings.keeps_first_release(),
            repartition_joins: values.is_on(&REPARTITION_JOINS),
            single_hash_repartition_joins: values.is_on(&SINGLE_HASH_REPARTITION_JOINS),
            recurring_outer_join_pushdown: values.is_on(&RECURRING_OUTER_JOIN_PUSHDOWN),
            routes_across_groups: values.is_on(&ROUTES_ACROSS_GROUPS),
            repartitions_insert_select: values.is_on(&REPARTITIONED_INSERT_SELECT),
            allows_triggers: values.is_on(&UNSAFE_TRIGGERS),
            log_join_order: values.is_on(&LOG_JOIN_ORDER),
            task_executor,
            large_table_shard_count: values.get(&LARGE_TABLE_SHARD_COUNT).parse().unwrap_or_default(),
            local_join_policy: match values.get(&LOCAL_JOIN_POLICY) {
                "never" => LocalJoinPolicy::Never,
                "prefer-local" => LocalJoinPolicy::PreferLocal,
                "prefer-distributed" => LocalJoinPolicy::PreferDistributed,
                _ => LocalJoinPolicy::Auto,
            },
            is_sequential: values.get(&MODIFY_MODE) == "sequential",
        }
    }
}

/// In bytes, if there is a limit.
pub fn max_intermediate_result(settings: &Settings) -> Option<u64> {
    bytes_of(settings.of_systems.get(&MAX_INTERMEDIATE_RESULT))
}

/// What the rebalancer adds to the size of each set of co-located shards, in bytes.
pub fn rebalancer_base_cost(settings: &Settings) -> u64 {
    bytes_of(settings.of_systems.get(&REBALANCER_BASE_COST)).unwrap_or_default()
}

/// Whether SET LOCAL reaches the workers.
pub fn propagates_local_settings(settings: &Settings) -> bool {
    settings.of_systems.get(&PROPAGATE_SET) == "local"
}

/// What a client gets for a statement that takes several tasks.
#[derive(Clone, Copy)]
pub enum MultiTaskReport {
    Nothing,
    Notice,
    Error,
}

pub fn multi_task_report(settings: &Settings) -> MultiTaskReport {
    match settings.of_systems.get(&MULTI_TASK_LOG_LEVEL) {
        "error" => MultiTaskReport::Error,
        "notice" | "warning" => MultiTaskReport::Notice,
        _ => MultiTaskReport::Nothing,
    }
}
