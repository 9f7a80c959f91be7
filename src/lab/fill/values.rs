//! Expressions for the values of a column that is neither a key nor a reference. They may read `i`, the row's number.

use super::{ColumnStatistics, FillPlan, TableFill};
use crate::base::types::DataType;
use crate::lab::generate::{
    capacity, cast, fits, is_category, max_length, nth, plausible, polymorphic_owner, position, text_array,
    typed, value_count,
};
use crate::store::catalog::{Table, TableColumn};

/// A histogram is thinned to this many groups, which keeps the SQL readable.
const HISTOGRAM_GROUPS: usize = 10;
/// Texts are padded to production's mean width if that is in this range. Longer ones would fill the memory.
const PADDED_WIDTHS: std::ops::RangeInclusive<usize> = 24..=200;
/// Without statistics, the workload's values of a column such as `status` make up this share of the rows.
const CATEGORY_SHARE: f64 = 0.7;
/// Those of any other column come once in so many rows.
const LITERAL_PERIOD: usize = 100;
/// Without statistics, this share of the rows is not marked as removed.
const LIVE_SHARE: f64 = 0.95;

pub fn usual_value(plan: &FillPlan, fill: &TableFill, table: &Table, column: &TableColumn) -> String {
    let mut literals = fill.literals_of(&column.name);
    literals.retain(|literal| fits(literal, column.ty));
    let Some(statistics) = fill.statistics_of(&column.name) else {
        // An owner has one tenant, and a drawn id would give it several.
        let names_owner = polymorphic_owner(table)
            .is_some_and(|[_, id]| table.columns[id].name == column.name)
            && value_count(table, column) >= fill.rows;
        let usual = if names_owner { nth(table, column, "i") } else { plausible(table, column) };
        let value = with_literals(usual, &literals, column);
        return if marks_removal(column) { sometimes_null(LIVE_SHARE, value) } else { value };
    };
    let null_share = if column.not_null { 0.0 } else { fill.null_share(&column.name) };
    if null_share == 1.0 {
        return "NULL".into();
    }
    let shaped = match plan.distinct_values(fill, statistics) {
        Some(distinct) => shaped(table, column, statistics, distinct, fill.rows),
        None => plausible(table, column),
    };
    let value = sometimes_null(null_share, shaped);
    literals.retain(|literal| !statistics.common_values.iter().any(|common| common == literal));
    if literals.is_empty() { value } else { listed_or(&literals, "i", column.ty, &value) }
}

/// Applications read only the rows in which a column such as `deleted_at` is NULL.
fn marks_removal(column: &TableColumn) -> bool {
    let words =
        ["deleted", "discarded", "archived", "removed", "cancelled", "canceled", "terminated", "revoked"];
    !column.not_null && column.ty.is_moment() && words.iter().any(|word| column.name.contains(word))
}

fn with_literals(value: String, literals: &[&str], column: &TableColumn) -> String {
    if literals.is_empty() || capacity(column.ty) <= LITERAL_PERIOD as u64 {
        value
    } else if is_category(column) {
        let shares = vec![CATEGORY_SHARE / literals.len() as f64; literals.len()];
        listed_or(literals, &weighted_place("random()", &shares), column.ty, &value)
    } else {
        listed_or(literals, &format!("1 + (i - 1) % {LITERAL_PERIOD}"), column.ty, &value)
    }
}

/// A value that is never NULL: one of the common values as often as in production, or else one of the others.
fn shaped(
    table: &Table,
    column: &TableColumn,
    statistics: &ColumnStatistics,
    distinct: u64,
    rows: u64,
) -> String {
    // Numbering gives only whole numbers, but a histogram also has the fractions between them.
    let has_fractions =
        matches!(column.ty, DataType::Decimal(Some((_, 1..)))) && !statistics.bounds.is_empty();
    let known = statistics.common_values.len().max(1) as u64;
    let room = if has_fractions { u64::MAX } else { value_count(table, column).max(known) };
    let distinct = distinct.min(room);
    let mut shares = shares_of_present(statistics);
    shares.truncate(distinct as usize);
    let common_count = shares.len() as u64;
    let other_share = 1.0 - shares.iter().sum::<f64>();
    let other_count = distinct - common_count;
    if other_count == 0 {
        shares.iter_mut().for_each(|share| *share /= 1.0 - other_share);
    }
    let commons: Vec<&str> = statistics.common_values.iter().take(shares.len()).map(String::as_str).collect();
    let is_masked = commons.len() < shares.len() || !commons.iter().all(|value| fits(value, column.ty));
    let first =
        if is_masked { nth(table, column, "1") } else { typed(commons.first().unwrap_or(&""), column.ty) };
    if distinct == 1 && common_count == 1 {
        return first;
    }

    let other_rows = rows as f64 * (1.0 - statistics.null_share) * other_share;
    let other = match other_count {
        0 => first,
        // Draws would miss many values that have few rows each, so those take turns.
        _ if other_count as f64 * 5.0 > other_rows => {
            let turns = (other_count as f64 * rows as f64 / other_rows.max(1.0)).round() as u64;
            let turns = turns.min(room - common_count).clamp(1, rows.max(1));
            let place = if turns == rows { "i".into() } else { format!("(1 + (i - 1) % {turns})") };
            other_value(table, column, statistics, &place, turns)
        }
        _ => other_value(table, column, statistics, &format!("random(1, {other_count})"), other_count),
    };
    if shares.is_empty() {
        other
    } else if is_masked {
        let share = shares.iter().sum::<f64>().min(1.0);
        let among_common: Vec<f64> = shares.iter().map(|each| each / share).collect();
        let common =
            nth(table, column, &format!("coalesce({}, 1)", weighted_place("random()", &among_common)));
        format!("random_hot({}, {}, {})", rounded(share), cast(&common, column.ty), cast(&other, column.ty))
    } else {
        listed_or(&commons, &weighted_place("random()", &shares), column.ty, &other)
    }
}

/// The common values' shares of the rows that are not NULL.
pub fn shares_of_present(statistics: &ColumnStatistics) -> Vec<f64> {
    let present = (1.0 - statistics.null_share).max(statistics.common_shares.iter().sum());
    statistics.common_shares.iter().filter(|share| **share > 0.0).map(|share| share / present).collect()
}

/// Number `place` of the `count` values that are not common.
fn other_value(
    table: &Table,
    column: &TableColumn,
    statistics: &ColumnStatistics,
    place: &str,
    count: u64,
) -> String {
    // Where there is no histogram, the common values are all that is known of the range.
    let mut bounds =
        if statistics.bounds.is_empty() { &statistics.common_values } else { &statistics.bounds }.clone();
    bounds.sort_by_cached_key(|bound| position(bound, column.ty).map(|position| (position * 1e6) as i128));
    if let Some(value) = within_bounds(column.ty, &bounds, place, count) {
        return value;
    }
    let value = match statistics.common_shares.len() {
        0 => nth(table, column, place),
        common => nth(table, column, &format!("({common} + {place})")),
    };
    let width = (statistics.width as usize).min(max_length(column.ty)).min(*PADDED_WIDTHS.end());
    // An address or a long name is about as wide already, and padding would cut its number off.
    if column.ty.is_text() && PADDED_WIDTHS.contains(&width) && width > column.name.len() + 24 {
        return format!("rpad({value}, {width}, '.')");
    }
    value
}

/// Spreads the values as the histogram does, for the types that have something between two values.
fn within_bounds(ty: DataType, bounds: &[String], place: &str, count: u64) -> Option<String> {
    let last = bounds.len().checked_sub(1)?;
    let groups = last.clamp(1, HISTOGRAM_GROUPS);
    let points = (0..=groups).map(|group| position(&bounds[group * last / groups], ty));
    let points: Vec<f64> = points.collect::<Option<_>>()?;
    let origin = if ty.is_number() { 0.0 } else { points[0] };
    let points: Vec<String> = points.iter().map(|point| rounded(point - origin)).collect();
    let spread = format!("quantile({place}, {count}, {})", points.join(", "));
    Some(match ty {
        _ if ty.is_number() => cast(&spread, ty),
        DataType::Date => format!("{} + {spread}::int", typed(&bounds[0], ty)),
        _ => format!("{} + {spread} * INTERVAL '1 second'", typed(&bounds[0], ty)),
    })
}

/// Number `place` of `values`, counted from 1, or `otherwise` if they have no such place.
pub fn listed_or(values: &[&str], place: &str, ty: DataType, otherwise: &str) -> String {
    let listed = format!("({})[{place}]", text_array(values));
    format!("coalesce({}, {})", cast(&listed, ty), cast(otherwise, ty))
}

/// The place from 1 of the share in which `fraction` lies, or NULL if it lies in what they leave of the whole.
pub fn weighted_place(fraction: &str, shares: &[f64]) -> String {
    let shares: Vec<String> = shares.iter().map(|share| rounded(*share)).collect();
    format!("weighted_place({fraction}, {})", shares.join(", "))
}

pub fn sometimes_null(share: f64, value: String) -> String {
    if share > 0.0 { format!("random_null({}, {value})", rounded(share)) } else { value }
}

pub fn rounded(number: f64) -> String {
    if number.abs() < 1e9 { ((number * 1e5).round() / 1e5).to_string() } else { number.to_string() }
}
