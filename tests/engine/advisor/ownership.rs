//! Who the tenant is and which tables are its own, whatever the sizes of a sample suggest.

use super::textbook::filled;
use super::{advice_with, placement, weighted};
use crate::faces::assert_says;
use serde_json::Value;

/// A list above the tenant, people beside it, and a key below it that also holds tables together.
const ACADEMIES: &str = "
    CREATE TABLE tiers (id int PRIMARY KEY);
    CREATE TABLE academies (id int PRIMARY KEY, tier_id int NOT NULL REFERENCES tiers);
    CREATE TABLE users (id int PRIMARY KEY, last_academy_id int REFERENCES academies);
    CREATE TABLE seats (academy_id int REFERENCES academies, user_id int REFERENCES users, PRIMARY KEY (user_id, academy_id));
    CREATE TABLE courses (id int PRIMARY KEY, academy_id int NOT NULL REFERENCES academies);
    CREATE TABLE lessons (id int PRIMARY KEY, course_id int NOT NULL REFERENCES courses);
    CREATE TABLE answers (id serial PRIMARY KEY, academy_id int REFERENCES academies,
        lesson_id int NOT NULL REFERENCES lessons, user_id int NOT NULL REFERENCES users);
    CREATE TABLE files (id int PRIMARY KEY, owner_type text NOT NULL, owner_id int NOT NULL);
    CREATE INDEX ON courses (academy_id); CREATE INDEX ON lessons (course_id); CREATE INDEX ON answers (lesson_id);
    CREATE INDEX ON files (owner_type, owner_id);";

const TEACHING: [(u32, &str); 8] = [
    (2, "SELECT * FROM academies WHERE tier_id = $1"),
    (40, "SELECT * FROM seats WHERE academy_id = $1 AND user_id = $2"),
    (2, "SELECT * FROM seats WHERE user_id = $1"),
    (30, "SELECT * FROM courses WHERE academy_id = $1"),
    (80, "SELECT * FROM lessons WHERE id = $1"),
    (60, "SELECT * FROM answers a JOIN users u ON u.id = a.user_id WHERE a.lesson_id = $1"),
    (40, "INSERT INTO answers (lesson_id, user_id) VALUES ($1, $2)"),
    (30, "SELECT * FROM files WHERE owner_type = $1 AND owner_id = $2"),
];

fn advice_for_academies(profile: &str, sizes: &str) -> Value {
    let setup =
        filled(ACADEMIES, "--rows tiers=40 --rows academies=48 --rows courses=96 --rows lessons=96") + sizes;
    advice_with(
        &format!("--profile {profile} --shards 8 --forbid global-indexes"),
        &setup,
        &weighted(&TEACHING),
    )
}

#[test]
fn a_tenants_tables_go_with_it_however_small_and_only_shared_ones_are_replicated() {
    let sizes = "ALTER TABLE academies SET SAMPLE OF 3000; ALTER TABLE courses SET SAMPLE OF 9000;
        ALTER TABLE lessons SET SAMPLE OF 90000; ALTER TABLE answers SET SAMPLE OF 200000000;";
    for (profile, sizes) in [("citus", ""), ("native", sizes)] {
        let advice = advice_for_academies(profile, sizes);
        let best = &advice["designs"][0];
        let owned = ["seats", "courses", "lessons", "answers"];
        assert_eq!(owned.map(|table| placement(best, table)), ["by academy_id"; 4], "{profile} {sizes}");
        assert_eq!(["users", "tiers"].map(|table| placement(best, table)), ["replicated"; 2]);
        assert_eq!(best["rewritten"]["failed_statements"], 0);
        for design in advice["designs"].as_array().unwrap() {
            assert!(owned.iter().chain(&["files"]).all(|table| placement(design, table) != "replicated"));
        }
    }
}

#[test]
fn what_cannot_follow_the_tenant_and_what_a_widened_key_loses_is_said() {
    let best = &advice_for_academies("native", "")["designs"][0];
    assert_says(placement(best, "files"), "owner_id");
    assert_says(&best["left_behind"].to_string(), "Its rows name their owner by owner_type and owner_id");
    assert_says(
        &best["queries"].to_string(),
        "INSERT INTO answers (lesson_id, user_id, academy_id) VALUES ($1, $2, $3)",
    );

    let schema = ACADEMIES.replace("answers (id serial PRIMARY KEY,", "answers (");
    let setup = filled(&schema, "--rows academies=48 --rows courses=96 --rows lessons=96");
    let advice = advice_with("--shards 8", &setup, &weighted(&TEACHING));
    assert_says(
        &advice["designs"][0]["changes"].to_string(),
        "A row whose academy_id is NULL is no longer checked",
    );
}

#[test]
fn a_shared_catalogue_is_replicated_though_the_sample_makes_it_the_largest_table() {
    let schema = "CREATE TABLE parts (part int PRIMARY KEY); CREATE TABLE yards (yard int PRIMARY KEY);
        CREATE TABLE racks (yard int REFERENCES yards, part int REFERENCES parts, PRIMARY KEY (yard, part));
        CREATE TABLE picks (yard int REFERENCES yards, n int, part int NOT NULL REFERENCES parts, PRIMARY KEY (yard, n));";
    let workload = "SELECT * FROM racks JOIN parts USING (part) WHERE yard = $1 AND part = $2;
        SELECT * FROM picks JOIN parts USING (part) WHERE yard = $1 AND n = $2;";
    let advice = advice_with("--shards 8", &filled(schema, "--rows parts=3000 --rows yards=40"), workload);
    let placements = ["parts", "racks", "picks"].map(|table| placement(&advice["designs"][0], table));
    assert_eq!(placements, ["replicated", "by yard", "by yard"]);
}

#[test]
fn an_author_is_no_tenant_of_what_everyone_reads() {
    let schema = "CREATE TABLE users (id int PRIMARY KEY);
        CREATE TABLE pages (id int PRIMARY KEY, user_id int NOT NULL REFERENCES users);
        CREATE TABLE words (page_id int REFERENCES pages, n int, PRIMARY KEY (page_id, n)); CREATE INDEX ON pages (user_id);";
    let workload = weighted(&[
        (50, "SELECT * FROM pages WHERE id = $1"),
        (50, "SELECT * FROM words WHERE page_id = $1"),
        (1, "SELECT * FROM pages WHERE user_id = $1"),
    ]);
    let advice = advice_with("--shards 8", &filled(schema, "--rows users=80"), &workload);
    assert!(advice["designs"].as_array().unwrap().iter().all(|design| design["tenant"].is_null()));
    assert_says(placement(&advice["designs"][0], "words"), "by page_id");
}

#[test]
fn a_table_stays_with_its_tenant_when_a_shared_one_that_it_joins_is_written() {
    let schema = ACADEMIES.replace("academy_id int REFERENCES academies,\n        lesson_id", "lesson_id");
    let workload = weighted(&TEACHING) + "UPDATE users SET last_academy_id = NULL WHERE id = $1;";
    let setup = filled(&schema, "--rows academies=48 --rows courses=96 --rows lessons=96 --rows answers=600");
    let best = &advice_with("--profile citus --shards 8", &setup, &workload)["designs"][0];
    assert_says(&best["ddl"].to_string(), "ALTER TABLE answers ADD COLUMN academy_id");
    assert_eq!(["answers", "users"].map(|table| placement(best, table)), ["by academy_id", "replicated"]);
}

#[test]
fn a_column_that_most_tables_have_is_the_tenant_though_no_statement_names_it() {
    let schema = "CREATE TABLE parishes (id int PRIMARY KEY);
        CREATE TABLE choirs (id int PRIMARY KEY, parish_id int NOT NULL REFERENCES parishes);
        CREATE TABLE singers (id int PRIMARY KEY, parish_id int NOT NULL REFERENCES parishes, choir_id int NOT NULL REFERENCES choirs);";
    let workload = "SELECT * FROM singers s JOIN choirs c ON c.id = s.choir_id WHERE s.id = $1";
    let advice = advice_with("--profile citus --shards 8", &filled(schema, "--rows parishes=40"), workload);
    assert_eq!(advice["designs"][0]["tenant"], "parish_id");
}

const VOTING: &str = "
    CREATE TABLE estates (id int PRIMARY KEY);
    CREATE TABLE lots (id int PRIMARY KEY, estate_id int NOT NULL REFERENCES estates);
    CREATE TABLE motions (id int PRIMARY KEY, estate_id int NOT NULL REFERENCES estates);
    CREATE TABLE levies (id int PRIMARY KEY, lot_id int NOT NULL REFERENCES lots);
    CREATE TABLE ballots (motion_id int REFERENCES motions, lot_id int REFERENCES lots, PRIMARY KEY (motion_id, lot_id));
    CREATE INDEX ON lots (estate_id); CREATE INDEX ON levies (lot_id);
    INSERT INTO estates SELECT generate_series(1, 60);
    INSERT INTO lots SELECT n, 1 + n % 60 FROM generate_series(1, 120) n;
    INSERT INTO motions SELECT * FROM lots; INSERT INTO levies SELECT id, id FROM lots;
    INSERT INTO ballots SELECT id, id FROM lots;";

const VOTES: [(u32, &str); 4] = [
    (
        50,
        "SELECT id, (SELECT count(*) FROM levies v WHERE v.lot_id = l.id) FROM lots l WHERE l.estate_id = $1",
    ),
    (50, "SELECT * FROM levies WHERE lot_id = $1"),
    (10, "SELECT count(*) FROM ballots WHERE motion_id = $1"),
    (10, "INSERT INTO ballots (motion_id, lot_id) VALUES ($1, $2)"),
];

#[test]
fn a_tenant_wins_though_its_few_rows_make_drawn_keys_clash() {
    let best =
        &advice_with("--profile citus --shards 8 --goal throughput", VOTING, &weighted(&VOTES))["designs"][0];
    assert_eq!(placement(best, "ballots"), "by estate_id");
    assert_says(&best["queries"].to_string(), "AND v.estate_id = l.estate_id AND v.estate_id = $1)");
    assert_eq!(best["rewritten"]["single_node_share"], 1.0);
}

#[test]
fn a_reference_beside_the_tenant_in_a_key_does_not_tell_the_tenant() {
    let options = "--shards 8 --goal throughput --pin ballots=lot_id --pin levies=lot_id --pin lots=id";
    let best = &advice_with(options, VOTING, &weighted(&VOTES))["designs"][0];
    let tally = best["queries"].as_array().unwrap().iter().find(|query| query["statement"] == 2).unwrap();
    assert_eq!((&tally["trouble"], &tally["rewrite"]), (&"scatters".into(), &Value::Null));
}

#[test]
fn a_look_up_across_tenants_gets_an_index_and_a_second_reference_to_them_stays() {
    let schema = "CREATE TABLE parts (part int PRIMARY KEY); CREATE TABLE yards (yard int PRIMARY KEY);
        CREATE TABLE racks (yard int REFERENCES yards, part int REFERENCES parts, PRIMARY KEY (yard, part));
        CREATE TABLE moves (yard int REFERENCES yards, n int, to_yard int NOT NULL REFERENCES yards, PRIMARY KEY (yard, n));";
    let workload = weighted(&[
        (100, "SELECT * FROM racks JOIN moves USING (yard) WHERE yard = $1 AND part = $2 AND n = $3"),
        (1, "SELECT yard FROM racks WHERE part = $1"),
    ]);
    let setup = filled(schema, "--rows yards=40") + "ALTER TABLE racks SET SAMPLE OF 12000000;";
    let best = &advice_with("--profile citus --shards 8 --goal throughput", &setup, &workload)["designs"][0];
    assert_eq!(["racks", "yards"].map(|table| placement(best, table)), ["by yard", "replicated"]);
    assert_says(&best["ddl"].to_string(), "CREATE INDEX ON racks (part)");
    assert!(!best["changes"].to_string().contains("dropped_foreign_key"));
}

#[test]
fn a_few_declared_stores_are_no_key_for_a_star() {
    let setup = "SET shardlab.profile = teradata;
        CREATE TABLE stores (store_id int NOT NULL) UNIQUE PRIMARY INDEX (store_id);
        CREATE TABLE sales (ticket int, store_id int) PRIMARY INDEX (ticket);
        CREATE TABLE counts (item int, store_id int) PRIMARY INDEX (item);
        INSERT INTO stores SELECT generate_series(1, 12); ALTER TABLE stores SET SAMPLE OF 12;
        INSERT INTO sales SELECT n, 1 + n % 12 FROM generate_series(1, 1200) n; INSERT INTO counts SELECT * FROM sales;";
    let workload =
        "SELECT count(*) FROM sales WHERE store_id = $1; SELECT count(*) FROM counts WHERE store_id = $1;";
    let advice = advice_with("--goal latency", setup, workload);
    assert_eq!(placement(&advice["designs"][0], "sales"), "by ticket");
    assert_says(&advice["ruled_out"].to_string(), "store_id looks like a tenant, but has only 12 values");
}
