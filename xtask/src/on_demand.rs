//! Which functions can wait for the engine's second part, by their names. `npm run size` fails if a first visit needs one.

/// How their paths start.
const ON_DEMAND: &[&str] = &[
    // Studies of a design, and what leads up to them.
    "shardlab::lab::advisor::",
    "shardlab::lab::fill::",
    "shardlab::lab::generate::",
    "shardlab::lab::grader::",
    "shardlab::lab::import::",
    "shardlab::lab::load::",
    "shardlab::lab::logs::",
    "shardlab::lab::migrate::",
    "shardlab::lab::pgbench::",
    "shardlab::lab::workload::",
    "shardlab::lab::workspace::Workspace>::failures_among",
    "shardlab::store::catalog::naming::",
    "shardlab::store::export::",
    "shardlab::wasm::session::Session>::data_sql",
    // The imitated systems.
    "shardlab::base::expr::dialect::mysql::",
    "shardlab::base::expr::dialect::teradata::",
    "shardlab::base::expr::functions::mysql::",
    "shardlab::base::expr::functions::teradata::",
    "shardlab::run::ddl::auto::",
    "shardlab::sql::mysql::",
    "shardlab::sql::teradata::",
    "shardlab::store::catalog::auto::",
    "shardlab::store::router::drds::",
    "shardlab::store::router::murmur::",
    "shardlab::store::router::teradata::",
    "shardlab::systems::citus::accesses::",
    "shardlab::systems::citus::advice::",
    "shardlab::systems::citus::commands::",
    "shardlab::systems::citus::definitions::",
    "shardlab::systems::citus::explain::",
    "shardlab::systems::citus::export::",
    "shardlab::systems::citus::functions::",
    "shardlab::systems::citus::migration::",
    "shardlab::systems::citus::planning::",
    "shardlab::systems::citus::rewrites::",
    "shardlab::systems::citus::running::",
    "shardlab::systems::citus::time_partitions::",
    "shardlab::systems::citus::views::",
    "shardlab::systems::citus::writes::",
    "shardlab::systems::export::",
    "shardlab::systems::greenplum::export::",
    "shardlab::systems::greenplum::views::",
    "shardlab::systems::polardbx::explain::query::Tree>",
    "shardlab::systems::polardbx::explain::tables::",
    "shardlab::systems::polardbx::export::",
    "shardlab::systems::polardbx::views::",
    "shardlab::systems::teradata::explain::",
    "shardlab::systems::teradata::export::",
    "shardlab::systems::teradata::show::",
    "shardlab::systems::teradata::views::",
    // Rarer SQL.
    "regex_lite::",
    "shardlab::base::expr::functions::arrays::",
    "shardlab::base::expr::functions::formatting::",
    "shardlab::base::expr::functions::json::",
    "shardlab::base::expr::functions::patterns::",
    "shardlab::base::expr::functions::powers::",
    "shardlab::base::expr::typing::elements::ElementLimit>::apply",
    "shardlab::base::expr::typing::elements::FittedElements",
    "shardlab::cluster::first_release::",
    "shardlab::planner::bind::Binder>::sample",
    "shardlab::planner::rewrite::decorrelate::caution::",
    "shardlab::planner::rewrite::decorrelate::lift::",
    "shardlab::run::ddl::balance::",
    "shardlab::run::ddl::character_sets::",
    "shardlab::run::ddl::computed_keys::",
    "shardlab::run::ddl::domains::",
    "shardlab::run::ddl::draft::PendingTable>::partition",
    "shardlab::run::ddl::partitions::",
    "shardlab::run::ddl::scale_out::",
    "shardlab::run::ddl::shards::",
    "shardlab::run::ddl::show::",
    "shardlab::run::ddl::tpcc::",
    "shardlab::run::ddl::tpch::",
    "shardlab::run::executor::shared_values::hashes",
    "shardlab::run::executor::shared_values::SharedValues>::advance",
    "shardlab::run::executor::shared_values::SharedValues>::search",
    "shardlab::run::executor::sort::WindowRows",
    "shardlab::run::executor::window::",
    "shardlab::run::record::extrapolation::",
    "shardlab::run::write::bind::WritePlanner>::merge",
    "shardlab::run::write::bind::arbiters::",
    "shardlab::run::write::bind::implication::",
    "shardlab::run::write::conflict::",
    "shardlab::run::write::deferrable::refuse_duplicates",
    "shardlab::run::write::merge::",
    "shardlab::run::write::references::actions::",
    "shardlab::run::write::references::search::",
    "shardlab::store::partitions::PartitionLevel>",
    "shardlab::store::partitions::prune::",
    "shardlab::run::ddl::enum_labels::",
    "shardlab::run::ddl::draft::PendingTable>::drop_",
    "shardlab::store::router::subpartitions::",
    "chrono::format::",
    "tpchgen::",
    // A stable sort of more than twenty items.
    "core::slice::sort::stable::quicksort::",
    // What sqlparser and GlueSQL can do, and our own grammar and executor do instead.
    "gluesql_core::ast::expr::",
    "gluesql_core::data::interval::",
    "gluesql_core::data::value::Value>::add",
    "gluesql_core::data::value::Value>::divide",
    "gluesql_core::data::value::Value>::modulo",
    "gluesql_core::data::value::Value>::multiply",
    "gluesql_core::data::value::Value>::subtract",
    "gluesql_core::data::value::binary_op::",
    "gluesql_core::executor::context::",
    "gluesql_core::executor::evaluate::evaluate_function",
    "gluesql_core::executor::evaluate::expr::",
    "gluesql_core::executor::evaluate::function::",
    "gluesql_core::executor::query::",
    "gluesql_core::plan::statement::",
    "gluesql_core::translate::",
    "rust_decimal::",
    "sqlparser::ast::Statement as ",
    "sqlparser::ast::dcl::",
    "sqlparser::ast::ddl::",
    "sqlparser::keywords::Keyword as core::fmt::Debug",
    "sqlparser::keywords::Keyword as core::fmt::Display",
    "sqlparser::parser::Parser>::parse_alter",
    "sqlparser::parser::Parser>::parse_create",
    "sqlparser::parser::Parser>::parse_drop",
    "sqlparser::parser::Parser>::parse_merge",
    "sqlparser::parser::Parser>::parse_optional_column_option",
    "sqlparser::parser::Parser>::parse_pivot",
    "sqlparser::parser::Parser>::parse_repetition_pattern",
    "sqlparser::parser::Parser>::parse_show",
];

/// Functions on those paths that every statement of some common kind asks, if only to hear that it is not theirs.
const ALWAYS_ASKED: &[&str] = &[
    "shardlab::run::record::extrapolation::growth::Growth>::of",
    "shardlab::sql::teradata::phrases::binds_tightly",
    "shardlab::store::partitions::prune::SliceRuns>::new",
    "shardlab::systems::citus::functions::computed_function",
    "shardlab::systems::citus::functions::function",
    "shardlab::systems::citus::functions::table_function",
    "shardlab::systems::polardbx::views::function",
];

/// Traits that the libraries' types need only in order to word an error.
const FOR_ERRORS: &[&str] = &[" as core::fmt::Debug>", " as sqlparser::ast::spans::Spanned>"];

/// A function of fewer instructions is no larger than its stub.
const LEAST_MOVED: u64 = 40;
/// The compiler merges identical functions under one of their names, which befalls small generic ones most.
const LEAST_UNMERGED: u64 = 700;

pub fn can_wait(name: &str, instructions: u64) -> bool {
    let name = without_hashes(name);
    let name = name.trim_start_matches(['<', '&']);
    if instructions < LEAST_MOVED || ALWAYS_ASKED.contains(&name) {
        return false;
    }
    let is_of_library = name.contains("sqlparser::") || name.contains("gluesql_core::");
    // A generic function, such as a sort or a job, has the types that it was made for in its name.
    let is_made_for =
        |path: &str| instructions >= LEAST_UNMERGED && path.starts_with("shardlab::") && name.contains(path);
    ON_DEMAND.iter().any(|path| name.starts_with(path) || is_made_for(path))
        || is_of_library && FOR_ERRORS.iter().any(|ending| name.contains(ending))
}

/// A crate is named as `sqlparser[43e162373f2fb1af]`.
fn without_hashes(name: &str) -> String {
    let is_hash = |text: &str| text.len() > 8 && text.chars().all(|c| c.is_ascii_hexdigit());
    name.split(['[', ']']).filter(|part| !is_hash(part)).collect()
}
