//! Every hard limit in one place. Past one, a statement fails with an error that names it.

pub const MAX_NODES: usize = 256;
pub const MAX_SHARDS: usize = 4096;
/// The partitions within a shard that one statement can define.
pub const MAX_PARTITIONS: usize = 65_535;
/// Of all tables and global indexes together.
pub const MAX_CLUSTER_SHARDS: usize = 500_000;
/// Rows from one call of `generate_series`.
pub const MAX_SERIES_ROWS: u64 = 1_000_000_000;
/// Rounds of a recursive common table expression.
pub const MAX_RECURSION_ROUNDS: usize = 100_000;
/// The text of one statement, without the data of a COPY.
pub const MAX_STATEMENT_BYTES: usize = 16 << 20;
/// What the elements of one array or `jsonb` value take while it is read, beyond its text.
pub const MAX_PARSED_BYTES: usize = 512 << 20;
/// Parentheses, brackets and CASE expressions within one another.
pub const MAX_NESTING: usize = 64;
/// Operators, or arms of a UNION, that lie on one path through a statement's syntax tree.
pub const MAX_CHAIN: usize = 1000;
/// Of a prepared statement.
pub const MAX_PARAMETERS: usize = 65_535;
pub const MAX_COLUMNS: usize = 1600;
pub const MAX_GLOBAL_INDEXES: usize = 32;
/// Operators and terms that are copied for views, common table expressions and grouping sets.
pub const MAX_EXPANSION: usize = 200_000;
/// Joins and other steps of a plan, one on top of another.
pub const MAX_PLAN_DEPTH: usize = 200;
/// Expressions, queries and views within one another, once views are expanded.
pub const MAX_QUERY_NESTING: usize = 200;
pub const MAX_GROUPING_SETS: usize = 4096;
/// Rows for which one SELECT calls a function such as `nextval` or `create_distributed_table`.
pub const MAX_CALLS: usize = 100_000;

/// The rows of one result that the page gets. It is told the true count.
pub const MAX_PAGE_ROWS: usize = 10_000;
/// How often, on average, one foreign key's ON UPDATE may change a row in one statement.
pub const MAX_CASCADES_PER_ROW: usize = 32;
