//! Which keys are worth a thought, and what choosing one may not break.

use super::textbook::filled;
use super::{advice_with, ddl, placement, weighted};
use crate::faces::assert_says;
use crate::support::{cluster, run};

const SHIPPING: &str = "
    CREATE TABLE sites (site int PRIMARY KEY);
    CREATE TABLE orders (site int REFERENCES sites, order_no int, PRIMARY KEY (site, order_no));
    CREATE TABLE parcels (tracking_no text PRIMARY KEY, site int NOT NULL, order_no int NOT NULL,
        FOREIGN KEY (site, order_no) REFERENCES orders);
    CREATE INDEX ON parcels (site, order_no);";

const SHIPMENTS: [(u32, &str); 4] = [
    (50, "SELECT * FROM orders WHERE site = $1 AND order_no = $2"),
    (50, "SELECT * FROM orders JOIN parcels USING (site, order_no) WHERE site = $1 AND order_no = $2"),
    (2, "INSERT INTO parcels VALUES ($1, $2, $3)"),
    (2, "SELECT * FROM parcels WHERE tracking_no = $1"),
];

fn shipping() -> String {
    filled(SHIPPING, "--rows sites=40")
        + "ALTER TABLE sites SET SAMPLE OF 120; ALTER TABLE orders SET SAMPLE OF 80000000;
           ALTER TABLE parcels SET SAMPLE OF 100000000;"
}

#[test]
fn a_natural_primary_key_is_neither_rewritten_nor_widened_without_need() {
    let advice = advice_with("--shards 8 --forbid global-indexes", &shipping(), &weighted(&SHIPMENTS));
    let best = &advice["designs"][0];
    assert_eq!(placement(best, "parcels"), "by site");
    assert!(
        best["rewritten"].is_null() && ddl(best).iter().all(|statement| !statement.contains("PRIMARY KEY"))
    );
    assert_says(&best["queries"].to_string(), "by tracking_no, before the application can know the tenant");
}

#[test]
fn a_later_part_of_a_key_has_the_values_that_the_declared_sizes_imply() {
    let options = "--shards 8 --why-not orders.order_no";
    let advice = advice_with(options, &shipping(), &weighted(&SHIPMENTS));
    assert!(!format!("{} {}", advice["ruled_out"], advice["why_not"]).contains("distinct key"));

    let lookup = run(&mut cluster(&shipping()), "SELECT * FROM parcels WHERE site = 1 AND order_no = 1");
    assert!(lookup.trace.extrapolated.unwrap().rows_gathered < 100.0);
}

#[test]
fn no_design_shards_by_an_amount_and_a_calendar_has_no_days_load() {
    let setup = "SET shardlab.profile = teradata;
        CREATE TABLE calendar (day_id int NOT NULL, week int) UNIQUE PRIMARY INDEX (day_id);
        CREATE TABLE sales (amount decimal(9, 2), receipt int, day_id int) PRIMARY INDEX (day_id);
        INSERT INTO calendar SELECT n, n / 7 FROM generate_series(1, 365) n;
        INSERT INTO sales SELECT n, n / 3, 1 + n % 365 FROM generate_series(1, 3000) n;";
    let workload =
        "SELECT week, sum(amount) FROM sales s JOIN calendar c ON c.day_id = s.day_id GROUP BY week;
        INSERT INTO sales VALUES (1, 2, 3);";
    let advice = advice_with("--goal latency", setup, workload);
    assert_eq!(placement(&advice["designs"][0], "sales"), "by receipt");
    assert!(
        !advice.to_string().contains("by amount") && !advice.to_string().contains("calendar by day_id sends")
    );
}

#[test]
fn a_key_that_defeats_an_exclusion_constraint_is_a_fault() {
    let setup = "SET shardlab.profile = citus;
        CREATE TABLE stays (guest int, room int, nights int4range, CONSTRAINT one_at_a_time EXCLUDE USING gist (room WITH =, nights WITH &&));
        CREATE INDEX ON stays (guest); CREATE INDEX ON stays (room);
        INSERT INTO stays SELECT n % 300, n, '[1,2)' FROM generate_series(1, 3000) n;";
    let workload =
        weighted(&[(9, "SELECT * FROM stays WHERE guest = $1"), (1, "SELECT * FROM stays WHERE room = $1")]);
    let advice = advice_with("--shards 8 --why-not guest", setup, &workload);
    assert_eq!(placement(&advice["designs"][0], "stays"), "by room");
    assert_says(
        &advice["why_not"].to_string(),
        "stays by guest defeats the exclusion constraint one_at_a_time",
    );
}

#[test]
fn a_natural_key_stays_unique_by_a_global_index() {
    let mut workload = SHIPMENTS;
    workload[2].0 = 30;
    let best = &advice_with("--shards 8", &shipping(), &weighted(&workload))["designs"][0];
    assert_says(placement(best, "parcels"), "by site");
    assert_says(&ddl(best).join(";"), "CREATE UNIQUE GLOBAL INDEX parcels_by_tracking_no");
}

#[test]
fn rows_are_generated_for_a_reference_that_names_another_tenant() {
    let schema = format!(
        "{SHIPPING} CREATE TABLE transfers (site int REFERENCES sites, n int, from_site int NOT NULL, order_no int NOT NULL,
            PRIMARY KEY (site, n), FOREIGN KEY (from_site, order_no) REFERENCES orders);"
    );
    assert_eq!(
        run(&mut cluster(&filled(&schema, "--rows sites=40")), "SELECT * FROM transfers").row_count,
        400
    );
}
