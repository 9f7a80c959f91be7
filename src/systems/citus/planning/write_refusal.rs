//! Citus's errors for writes, word for word, each with what to write instead.

use super::tables;
use super::write_functions::Misuse;
use crate::base::error::Error;
use crate::planner::logical::Scan;

pub enum WriteRefusal<'a> {
    Function(Misuse),
    VolatileAcrossShards,
    SubqueryInValues,
    LocalTable(&'a Scan),
    /// A write to a reference table reads one shard of a distributed table.
    ReferenceFromShard,
    ReferenceFromShards,
    MergeIntoReference,
    MergeIntoLocal,
    MergeFromLocal,
    MergeFromNoTable,
    MergeWithMutable,
    MergeAcrossTypes,
    MergeOffKey(&'a Scan),
    MergeWithoutKey,
    MergeComputesKey,
    MergeInsertsOtherKey,
    MergeWithSubquery,
}

const PASS_THE_VALUE: &str =
    "Work the value out in the application or in an earlier statement, and pass it as a parameter.";
const READ_FIRST: &str =
    "Read the other table in a WITH … AS MATERIALIZED or a subquery with OFFSET 0, so that it runs first.";
const EVERY_COPY: &str =
    "Every worker changes its own copy of a reference table, and none has all the rows to go by.";
const INSERT_THE_JOINED_KEY: &str = "Insert the source column that ON compares with the distribution column. Compute it in the source query if need be.";

impl From<WriteRefusal<'_>> for Error {
    fn from(refusal: WriteRefusal) -> Self {
        let (message, detail, hint): (String, &str, String) = match refusal {
            WriteRefusal::Function(misuse) => return function_error(misuse),
            WriteRefusal::VolatileAcrossShards => (
                "functions used in multi-shard UPDATE queries on distributed tables must not be VOLATILE".into(),
                "Each shard would call the function by itself.",
                PASS_THE_VALUE.into(),
            ),
            WriteRefusal::SubqueryInValues => (
                "subqueries are not supported within INSERT queries".into(),
                "The coordinator routes VALUES without running anything.",
                "Try rewriting your queries with 'INSERT INTO ... SELECT' syntax.".into(),
            ),
            WriteRefusal::LocalTable(scan) => (
                format!("relation {} is not distributed", scan.table.short_name()),
                "No node has both this table and the others that the statement reads.",
                format!("Call create_reference_table('{}'). Or read one side in a WITH … AS MATERIALIZED, so that it runs first.", scan.table.name),
            ),
            WriteRefusal::ReferenceFromShard => {
                ("cannot perform select on a distributed table and modify a reference table".into(), EVERY_COPY, "Read the distributed table in an earlier statement, and pass on its values.".into())
            }
            WriteRefusal::ReferenceFromShards => (
                "only reference tables may be queried when targeting a reference table with multi shard UPDATE/DELETE queries with multiple tables ".into(),
                EVERY_COPY,
                READ_FIRST.into(),
            ),
            WriteRefusal::MergeIntoReference => (
                "Reference table as target is not allowed in MERGE command".into(),
                "MERGE writes to distributed and to local tables.",
                "Use INSERT … ON CONFLICT, or an UPDATE and an INSERT in one transaction.".into(),
            ),
            WriteRefusal::MergeIntoLocal => (
                "MERGE involving repartition of rows is supported only if the target is distributed".into(),
                "The target is only on the coordinator, and the source is on the workers.",
                "Copy the source into a local table first, or use INSERT … SELECT … ON CONFLICT.".into(),
            ),
            WriteRefusal::MergeFromLocal => (
                "MERGE INTO an distributed table from Postgres table is not yet supported".into(),
                "The source reads a table that only the coordinator has.",
                "Use INSERT … SELECT … ON CONFLICT, or distribute the source.".into(),
            ),
            WriteRefusal::MergeWithMutable => return mutable_in_merge(),
            WriteRefusal::MergeAcrossTypes => (
                "In the MERGE ON clause, there is a datatype mismatch between target's distribution column and the expression originating from the source.".into(),
                "The source's rows are sent to their shards by the hash of that column.",
                "Cast the column in the source query.".into(),
            ),
            WriteRefusal::MergeFromNoTable => (
                "To MERGE into a distributed table, source must be Citus table(s)".into(),
                "The source reads no distributed table and no reference table.",
                "Use INSERT … ON CONFLICT, or load the source into a distributed table first.".into(),
            ),
            WriteRefusal::MergeOffKey(target) => (
                "The required join operation is missing between the target's distribution column and any expression originating from the source. The issue may arise from a non-equi-join.".into(),
                "Without a equi-join condition on the target's distribution column, the source rows cannot be efficiently redistributed, and the NOT-MATCHED condition cannot be evaluated unambiguously. This can result in incorrect or unexpected results when attempting to merge tables in a distributed setting",
                format!("Add {} = a column of the source to ON.", tables::key(target).map_or("the distribution column", |key| &key.label)),
            ),
            WriteRefusal::MergeWithoutKey => (
                "MERGE INSERT must have distribution column as value".into(),
                "A new row is inserted in the shard that its source row was sent to.",
                INSERT_THE_JOINED_KEY.into(),
            ),
            WriteRefusal::MergeComputesKey => (
                "MERGE INSERT is using unsupported expression type for distribution column".into(),
                "Inserting arbitrary values that don't correspond to the joined column values can lead to unpredictable outcomes where rows are incorrectly distributed among different shards",
                INSERT_THE_JOINED_KEY.into(),
            ),
            WriteRefusal::MergeInsertsOtherKey => (
                "MERGE INSERT must use the source's joining column for target's distribution column".into(),
                "A new row is inserted in the shard that its source row was sent to.",
                INSERT_THE_JOINED_KEY.into(),
            ),
            WriteRefusal::MergeWithSubquery => (
                "Sub-queries and CTEs are not allowed in actions for MERGE with repartitioning".into(),
                "The source is not co-located with the target, so its rows are sent there first.",
                "Consider making the source and target colocated and joined on the distribution column to make it a routable query".into(),
            ),
        };
        Self::feature_not_supported(message).with_detail(detail).with_hint(hint)
    }
}

pub fn mutable_in_merge() -> Error {
    Error::feature_not_supported(
        "non-IMMUTABLE functions are not yet supported in MERGE sql with distributed tables",
    )
    .with_detail("That holds for a column's default too, such as now() or a sequence.")
    .with_hint(PASS_THE_VALUE)
}

fn function_error(misuse: Misuse) -> Error {
    let (message, detail, hint) = match misuse {
        Misuse::VolatileValue => (
            "functions used in UPDATE queries on distributed tables must not be VOLATILE",
            "A function such as random() or gen_random_uuid() would have to be called on the workers, row by row.",
            PASS_THE_VALUE,
        ),
        Misuse::VolatileCondition => (
            "functions used in the WHERE/ON/WHEN clause of modification queries on distributed tables must not be VOLATILE",
            "A function such as random() would have to be called on the workers, row by row.",
            "Select the keys of the rows in a WITH … AS MATERIALIZED, and write the rows that have those keys.",
        ),
        Misuse::StableOfColumn => (
            "STABLE functions used in UPDATE queries cannot be called with column references",
            "The result depends on a setting such as the time zone, so the coordinator would have to work it out, and it has no rows.",
            "Use an IMMUTABLE form: || on ::text values for concat(), and AT TIME ZONE 'UTC' before computing with a timestamptz. In a comparison, convert the constant and not the column.",
        ),
        Misuse::MutableInBranch => (
            "non-IMMUTABLE functions are not allowed in CASE or COALESCE statements",
            "The coordinator works such functions out beforehand, and cannot know which branch a row takes.",
            "Pass the value as a parameter, or move the test into WHERE, as in SET at = now() WHERE at IS NULL. For a subquery, move COALESCE inside it.",
        ),
        Misuse::OfBareSubquery => (
            "unrecognized node type: 124",
            "The coordinator tries to work out an operator or a conversion on a subquery without FROM, and fails.",
            "Move the whole expression into the subquery, or leave the subquery out.",
        ),
    };
    Error::feature_not_supported(message).with_detail(detail).with_hint(hint)
}
