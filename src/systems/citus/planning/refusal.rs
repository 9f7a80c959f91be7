//! Citus's errors. Its messages, details and hints are kept word for word. Where it gives no detail or no
//! hint, ours say why the query is refused and what would make it run.

use super::pushdown::MergeStep;
use super::tables;
use crate::base::error::Error;
use crate::base::expr::Expr;
use crate::planner::logical::Scan;
use crate::planner::written::{ComputedSource, FromItem};
use crate::run::record::story::cause_of;

pub type Verdict<T> = Result<T, Error>;

/// Rows that every task has whole.
#[derive(Clone, Copy)]
pub enum Recurring {
    ReferenceTable,
    Function,
    Result,
    NoFrom,
    Values,
}

impl Recurring {
    /// The first source of rows in `item`.
    pub fn of(item: &FromItem) -> Self {
        match item.leaves().first() {
            Some(FromItem::Table(_)) => Self::ReferenceTable,
            Some(FromItem::Subquery { query, .. }) => Self::of(&query.from),
            Some(FromItem::Computed { source: ComputedSource::Function(_), .. }) => Self::Function,
            Some(FromItem::Computed { .. }) => Self::Values,
            Some(FromItem::Nothing) => Self::NoFrom,
            _ => Self::Result,
        }
    }

    fn in_from(self) -> &'static str {
        match self {
            Self::ReferenceTable => "a reference table",
            Self::Function => "a set returning function",
            Self::Result => "a CTE or subquery",
            Self::NoFrom => "a subquery without FROM",
            Self::Values => "VALUES",
        }
    }

    fn in_join(self) -> &'static str {
        match self {
            Self::ReferenceTable => "a reference table",
            Self::Function => "a table function",
            Self::Result => "complex subqueries, CTEs or local tables",
            Self::NoFrom => "a subquery without FROM",
            Self::Values => "a VALUES clause",
        }
    }
}

pub enum Refusal<'a> {
    Repartition(&'a Scan, &'a Scan),
    NotJoinedOnKeys(&'a Scan, &'a Scan),
    NotColocated(&'a Scan, &'a Scan),
    NoEquality,
    CartesianProduct,
    RecursiveCte,
    LocalJoin,
    LateralOuterJoin(Recurring),
    /// A correlated subquery reads a distributed table, and FROM has none.
    CorrelatedWithRecurring(Recurring),
    CorrelatedCte,
    CorrelatedHaving,
    SubplansOfSubplans,
    GatedOuterJoin,
    GroupingSets,
    SubqueryInLimit,
    SubqueryBesideAggregate,
    LockOnGroups(&'static str),
    /// A subquery has a step that needs the rows of all shards, and cannot run first.
    NeedsMerging {
        step: MergeStep,
        lateral_to: Option<Recurring>,
    },
    MutableWithoutTable,
    LockInSubquery,
    IntersectOrExcept,
    RecurringOperand(Recurring),
    UnionOffKey,
    // The router's reasons are given only for a write. A query goes on to the other planners.
    RoutedAcrossGroups(&'a Scan, &'a Scan),
    TwoShardsOfOneTable(&'a Scan),
    NoCommonWorker,
    /// Citus leaves its hint out where the tables are in several co-location groups.
    Feature {
        name: &'static str,
        hinted: bool,
    },
    // The rest are version 6.1's.
    RealTimeRepartition(Option<(&'a Scan, &'a Scan)>),
    OuterJoinOffKey,
    RegularAndPartitioned,
    Unplannable(&'static str),
    ClauseType(&'a Expr),
    Aggregate(&'static str),
    DistinctAggregate {
        repartitions: bool,
        counts: bool,
    },
}

const UNPLANNABLE: &str = "cannot perform distributed planning on this query";
const NO_PUSHDOWN: &str = "cannot push down this subquery";
const UNCORRELATE: &str =
    "Write the subquery so that it does not refer to the query around it. It then runs first.";
const JOIN_ON_KEYS: &str =
    "Join the tables on their distribution columns, or make one of them a reference table.";
const ONE_SHARD: &str = "Consider using an equality filter on the distributed table's partition column.";

/// Why two tables' matching rows are not in the same shard.
fn apart(left: &Scan, right: &Scan) -> String {
    let key = |scan: &Scan| tables::key(scan).map_or_else(|| scan.alias.clone(), |key| key.label.to_string());
    let maps = left.table.placement.map().zip(right.table.placement.map());
    match maps.and_then(|(left, right)| left.mismatch(right)) {
        Some(mismatch) => {
            format!("{} and {} are not co-located: {}.", left.alias, right.alias, cause_of(&mismatch))
        }
        None => format!(
            "The query does not join the distribution columns, {} and {}, so matching rows can be on different workers.",
            key(left),
            key(right)
        ),
    }
}

fn error(message: impl Into<String>, detail: impl Into<String>, hint: impl Into<String>) -> Error {
    Error::feature_not_supported(message).with_detail(detail).with_hint(hint)
}

fn needs_merging(step: MergeStep, lateral_to: Option<Recurring>) -> Error {
    let when = match lateral_to {
        Some(rows) => format!("when a lateral subquery references a column from {}", rows.in_join()),
        None => "when a subquery references a column from another query".into(),
    };
    let detail = match step {
        MergeStep::Offset => format!("Offset clause is currently unsupported {when}"),
        MergeStep::Limit => format!("Limit clause is currently unsupported {when}"),
        MergeStep::GroupBy => format!("Group by list without partition column is currently unsupported {when}"),
        MergeStep::Aggregate => format!("Aggregates without group by are currently unsupported {when}"),
        MergeStep::Window => "Window functions without a PARTITION BY clause containing distribution column is currently unsupported".into(),
        MergeStep::Distinct => "Distinct on columns without partition column is currently unsupported".into(),
    };
    error(
        NO_PUSHDOWN,
        detail,
        "Compute it for all keys in a subquery that does not refer to the other, with GROUP BY or row_number(), and join that.",
    )
}

impl From<Refusal<'_>> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Repartition(left, right) => error(
                "the query contains a join that requires repartitioning",
                apart(left, right),
                "Set citus.enable_repartition_joins to on to enable repartitioning",
            ),
            Refusal::NotJoinedOnKeys(left, right) => error(
                "complex joins are only supported when all distributed tables are co-located and joined on their distribution columns",
                apart(left, right) + " Only plain inner joins can be repartitioned.",
                "Join the tables on their distribution columns, make one a reference table, or read it in a subquery that does not refer to the other.",
            ),
            Refusal::NotColocated(left, right) => error(
                NO_PUSHDOWN,
                format!("{} and {} are not colocated", left.table.short_name(), right.table.short_name()),
                format!(
                    "Distribute {} with colocate_with := '{}', by a column of the same type.",
                    right.table.name, left.table.name
                ),
            ),
            Refusal::NoEquality => error(
                "complex joins are only supported when all distributed tables are joined on their distribution columns with equal operator",
                "Rows can be repartitioned only by an equality between two columns of the same type.",
                JOIN_ON_KEYS,
            ),
            Refusal::CartesianProduct => {
                error(UNPLANNABLE, "Cartesian products are currently unsupported", JOIN_ON_KEYS)
            }
            Refusal::RecursiveCte => error(
                "recursive CTEs are only supported when they contain a filter on the distribution column",
                "A recursion runs on one worker, and this query reads shards on several.",
                "Filter every distributed table on one value of its distribution column.",
            ),
            Refusal::LocalJoin => error(
                "direct joins between distributed and local tables are not supported",
                "A correlated subquery runs on the workers, which do not have the local table.",
                "Use CTE's or subqueries to select from local tables and use them in joins",
            ),
            Refusal::LateralOuterJoin(rows) => error(
                format!(
                    "cannot perform a lateral outer join when a distributed subquery references {}",
                    rows.in_join()
                ),
                "Each shard would report the rows that have no match in it.",
                "Use an inner join, or a subquery that does not refer to the other side.",
            ),
            Refusal::CorrelatedWithRecurring(rows) => error(
                format!(
                    "correlated subqueries are not supported when the FROM clause contains {}",
                    rows.in_from()
                ),
                "Each shard would answer the subquery for every row, from its own rows alone.",
                "Write it as a join, or with IN and a subquery that does not refer to the outer query.",
            ),
            Refusal::CorrelatedCte => error(
                "CTEs that refer to other subqueries are not supported in multi-shard queries",
                "A common table expression runs first, before the rows that it refers to are known.",
                "Write it as a subquery in FROM.",
            ),
            Refusal::CorrelatedHaving => error(
                "Subqueries in HAVING cannot refer to outer query",
                "A subquery in HAVING runs first, before there are any groups.",
                "Group in a subquery in FROM, and join that.",
            ),
            Refusal::SubplansOfSubplans => error(
                "recursive complex joins are only supported when all distributed tables are co-located and joined on their distribution columns",
                "After some parts were set aside to run first, what is left needs the same again.",
                "Put the parts that are not joined on distribution columns into WITH … AS MATERIALIZED.",
            ),
            Refusal::GatedOuterJoin => error(
                "Distributed queries with outer joins and pseudoconstant quals are not supported in PG15 and PG16.",
                "PG15 and PG16 disallow replacing joins with scans when the query has pseudoconstant quals",
                "Test the condition that reads no table in the application, or write an inner join if WHERE makes one of it.",
            ),
            Refusal::GroupingSets => {
                Refusal::Feature { name: "GROUPING SETS, CUBE, or ROLLUP", hinted: true }.into()
            }
            Refusal::SubqueryInLimit => error(
                "subquery in LIMIT is not supported in multi-shard queries",
                "The coordinator applies LIMIT and OFFSET, and runs no subquery for that.",
                "Work the number out in an earlier statement, and pass it as a parameter.",
            ),
            Refusal::SubqueryBesideAggregate => error(
                "cannot push down subquery on the target list",
                "Subqueries in the SELECT part of the query can only be pushed down if they happen before aggregates and window functions",
                "Compute the aggregates or windows in a subquery in FROM, and use the other subquery in the query around that.",
            ),
            Refusal::LockOnGroups(clause) => error(
                format!("FOR UPDATE is not allowed with {clause}"),
                "A row of this result is no row of a table.",
                "Lock the rows in a subquery in FROM.",
            ),
            Refusal::NeedsMerging { step, lateral_to } => needs_merging(step, lateral_to),
            Refusal::MutableWithoutTable => error(
                NO_PUSHDOWN,
                "Subqueries without a FROM clause can only contain immutable functions",
                "Move the expression into the query around it.",
            ),
            Refusal::LockInSubquery => {
                error(NO_PUSHDOWN, "For Update/Share commands are currently unsupported", ONE_SHARD)
            }
            Refusal::IntersectOrExcept => {
                error(NO_PUSHDOWN, "Intersect and Except are currently unsupported", UNCORRELATE)
            }
            Refusal::RecurringOperand(rows) => error(
                NO_PUSHDOWN,
                format!("Each shard would add the rows of {} to the union again.", rows.in_join()),
                UNCORRELATE,
            ),
            Refusal::UnionOffKey => error(
                "cannot pushdown the subquery since not all subqueries in the UNION have the partition column in the same position",
                "Each leaf query of the UNION should return the partition column in the same position and all joins must be on the partition column",
                UNCORRELATE,
            ),
            Refusal::RoutedAcrossGroups(left, right) => error(
                "router planner does not support queries that reference non-colocated distributed tables",
                apart(left, right),
                format!(
                    "Co-locate the tables, or read {} in a subquery with OFFSET 0, so that it runs first.",
                    right.alias
                ),
            ),
            Refusal::TwoShardsOfOneTable(table) => error(
                "cannot run command which targets multiple shards",
                format!("The statement reads {} in two different shards.", table.table.name),
                "Read one of them in a subquery with OFFSET 0, so that it runs first.",
            ),
            Refusal::NoCommonWorker => error(
                "found no worker with all shard placements",
                "The statement runs on one node, and no node has all that it reads.",
                "Read the other table in a subquery with OFFSET 0, so that it runs first.",
            ),
            Refusal::Feature { name, hinted } => error(
                format!("could not run distributed query with {name}"),
                "This runs only in a query that goes to one worker whole.",
                match (hinted, name.contains("join")) {
                    (true, true) => {
                        "Consider joining tables on partition column and have equal filter on joining columns."
                    }
                    (true, false) => ONE_SHARD,
                    (false, _) => {
                        "Co-locate the tables, and filter each on one value of its partition column."
                    }
                },
            ),
            Refusal::RealTimeRepartition(tables) => error(
                "cannot use real time executor with repartition jobs",
                tables.map_or_else(
                    || "The subquery's groups are repartitioned.".into(),
                    |(left, right)| apart(left, right),
                ),
                "Set citus.task_executor_type to \"task-tracker\".",
            ),
            Refusal::OuterJoinOffKey => error(
                "cannot run outer join query if join is not on the partition column",
                "Outer joins requiring repartitioning are not supported.",
                "Join each table to the first one's partition column. A reference table may only be on the side that is filled with NULLs.",
            ),
            Refusal::RegularAndPartitioned => error(
                "cannot plan queries that include both regular and partitioned relations",
                "The workers do not have the coordinator's tables.",
                "Make the local table a reference table.",
            ),
            Refusal::Unplannable(detail) => error(UNPLANNABLE, detail, ONE_SHARD),
            Refusal::ClauseType(term) => error(
                "unsupported clause type",
                format!("The condition {term} reads several tables, and is no equality of two columns."),
                ONE_SHARD,
            ),
            Refusal::Aggregate(name) => error(
                format!("unsupported aggregate function {name}"),
                "The coordinator cannot combine the shards' results for it.",
                ONE_SHARD,
            ),
            Refusal::DistinctAggregate { repartitions, counts } => error(
                "cannot compute aggregate (distinct)",
                match repartitions {
                    true => "aggregate (distinct) with table repartitioning is unsupported",
                    false => "table partitioning is unsuitable for aggregate (distinct)",
                },
                match counts {
                    true => {
                        "You can load the hll extension from contrib packages and enable distinct approximations."
                    }
                    false => "Group by the partition column, or filter on one value of it.",
                },
            ),
        }
    }
}
