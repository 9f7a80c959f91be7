//! The moves that a design by tenant takes.

use super::{advice, advice_with, assert_close, ddl, number, placement, study};
use crate::faces::{Folder, assert_says};
use crate::support::{cluster, corpus_file, fail, run};
use serde_json::Value;

/// Only `boards` and `members` have the tenant's column, and in two types.
pub const TEAMS: &str = "
    SET shardlab.shards = 8;
    CREATE TABLE teams (id bigint PRIMARY KEY);
    CREATE TABLE colours (id int PRIMARY KEY);
    CREATE TABLE members (id serial PRIMARY KEY, team_id int NOT NULL REFERENCES teams, email varchar(40) UNIQUE);
    CREATE TABLE boards (id serial PRIMARY KEY, team_id bigint NOT NULL REFERENCES teams);
    CREATE TABLE cards (id serial PRIMARY KEY, board_id int NOT NULL REFERENCES boards ON DELETE CASCADE,
        owner_id int REFERENCES members ON DELETE SET NULL, colour_id int REFERENCES colours, moves int);
    CREATE INDEX ON boards (team_id); CREATE INDEX ON cards (board_id);
    CREATE VIEW busy AS SELECT b.id, b.team_id, count(*) AS n FROM (boards b JOIN cards c ON c.board_id = b.id) GROUP BY b.id;
    INSERT INTO teams SELECT generate_series(1, 40);
    INSERT INTO colours SELECT generate_series(1, 5);
    INSERT INTO members (team_id, email) SELECT 1 + (n - 1) % 40, concat(n, '@example.org') FROM generate_series(1, 120) n;
    INSERT INTO boards (team_id) SELECT 1 + (n - 1) % 40 FROM generate_series(1, 80) n;
    INSERT INTO cards (board_id, owner_id, colour_id, moves)
    SELECT 1 + (n - 1) % 80, 1 + (n - 1) % 120, 1 + n % 5, 0 FROM generate_series(1, 480) n;";

pub const TEAMWORK: &str = "
    -- weight: 20
    SELECT id FROM boards WHERE team_id = $1;
    -- weight: 50
    SELECT c.*, m.email FROM cards c LEFT JOIN members m ON m.id = c.owner_id WHERE c.board_id = $1;
    -- weight: 30
    INSERT INTO cards (board_id, moves) VALUES ($1, 0);
    -- weight: 10
    UPDATE cards SET moves = moves + 1 WHERE id IN ($1, $2);";

fn under(profile: &str, setup: &str) -> String {
    format!("SET shardlab.profile = {profile}; {setup}")
}

fn change<'a>(design: &'a Value, name: &str) -> &'a Value {
    design["changes"].as_array().unwrap().iter().find(|change| change["name"] == name).unwrap()
}

#[test]
fn an_outer_join_gets_the_tenant_on_the_side_that_it_keeps() {
    let query = "SELECT c.id FROM boards b LEFT JOIN cards c ON c.board_id = b.id AND c.owner_id = $1 WHERE b.id = $2";
    let advice = advice(&under("citus", TEAMS), &format!("{TEAMWORK}\n{query};"));
    assert_says(
        &advice["designs"][0]["queries"].to_string(),
        "AND c.team_id = b.team_id AND c.owner_id = $1 WHERE b.id = $2 AND b.team_id = $3",
    );
}

#[test]
fn the_tenant_is_carried_down_and_keys_are_widened_with_it() {
    let setup = under("citus", TEAMS);
    let advice = advice(&setup, TEAMWORK);
    let best = &advice["designs"][0];
    assert_eq!((&advice["goal"], &best["tenant"]), (&"throughput".into(), &"team_id".into()));
    assert_eq!(["members", "boards", "cards"].map(|table| placement(best, table)), ["by team_id"; 3]);
    assert_eq!(placement(best, "colours"), "replicated");
    assert_eq!(change(best, "cards_board_id_fkey")["after"], "(team_id, board_id) → boards (team_id, id)");
    assert_says(&change(best, "cards_owner_id_fkey")["loss"].to_string(), "loses ON DELETE SET NULL");
    assert_says(
        &change(best, "members_email_key")["loss"].to_string(),
        "same email, if their team_id differs",
    );

    assert_says(
        &best["ddl"].to_string(),
        "ON c.board_id = b.id AND c.team_id = b.team_id) GROUP BY b.id, b.team_id",
    );

    let mut built = cluster(&format!("{setup}{}", ddl(best).join(";")));
    let other_teams_board = "INSERT INTO cards (team_id, board_id) VALUES (2, 1)";
    assert_says(&fail(&mut built, other_teams_board).message, "cards_board_id_fkey");
}

#[test]
fn queries_that_lack_the_tenant_are_rewritten_and_the_figures_are_those_of_the_rewrites() {
    let setup = under("citus", TEAMS);
    let advice = advice(&setup, TEAMWORK);
    let best = &advice["designs"][0];
    let queries = best["queries"].as_array().unwrap();
    let rewrites: Vec<_> = queries.iter().map(|query| query["rewrite"].as_str().unwrap()).collect();
    let expected = [
        "SELECT c.*, m.email FROM cards c LEFT JOIN members m ON m.id = c.owner_id AND m.team_id = c.team_id \
         WHERE c.board_id = $1 AND c.team_id = $2",
        "INSERT INTO cards (board_id, moves, team_id) VALUES ($1, 0, $2)",
        "UPDATE cards SET moves = moves + 1 WHERE id IN ($1, $2) AND team_id = $3",
    ];
    assert_eq!(rewrites, expected);
    assert!(queries.iter().all(|query| query["same_rows"] == "equal"));
    assert_says(&advice["assumptions"].to_string(), "no proof");
    assert!(number(&best["single_node_share"]) < 0.8 && best["rewritten"]["single_node_share"] == 1.0);

    let by_hand = [20, 50, 30, 10]
        .into_iter()
        .zip(["SELECT id FROM boards WHERE team_id = $1"].into_iter().chain(expected));
    let built = format!("{setup}{}", ddl(best).join(";"));
    let run = study("workload --format json", &built, &super::weighted(&by_hand.collect::<Vec<_>>()))
        .json()
        .remove(0);
    assert_close(number(&best["rewritten"]["max_tps"]), number(&run["max_tps"]), 0.1);
}

#[test]
fn a_rewrite_that_returns_other_rows_is_not_offered() {
    let workload = format!("{TEAMWORK} SELECT count(*) FROM cards a, cards b WHERE a.id = 1 AND b.id = 2;");
    let advice = advice(TEAMS, &workload);
    let across = advice["designs"][0]["queries"].as_array().unwrap().last().unwrap();
    assert_eq!((&across["rewrite"], &across["same_rows"]), (&Value::Null, &"different".into()));
}

#[test]
fn every_options_ddl_runs_and_is_in_the_profiles_own_words() {
    for (profile, words) in [
        ("native", "SET DISTRIBUTED BY (team_id)"),
        ("citus6", "SET DISTRIBUTED BY (team_id)"),
        ("teradata", "MODIFY PRIMARY INDEX (team_id)"),
        ("polardbx", "PARTITION BY KEY(team_id)"),
    ] {
        let setup = format!("{TEAMS} SET shardlab.profile = {profile};");
        let advice = advice(&setup, TEAMWORK);
        assert_says(&advice["designs"][0]["ddl"].to_string(), &format!("ALTER TABLE cards {words}"));
        for design in advice["designs"].as_array().unwrap() {
            cluster(&format!("{setup}{}", ddl(design).join(";")));
        }
    }
}

#[test]
fn tables_that_are_distributed_by_their_ids_can_be_brought_together() {
    let by_id = "ALTER TABLE cards DROP CONSTRAINT cards_board_id_fkey, DROP CONSTRAINT cards_owner_id_fkey;
        SELECT create_reference_table('teams'); SELECT create_reference_table('colours');
        SELECT create_reference_table('members'); SELECT create_distributed_table('boards', 'id');
        SELECT create_distributed_table('cards', 'id');";
    let workload = format!(
        "{TEAMWORK}\n-- weight: 50\nSELECT count(*) FROM boards b JOIN cards c ON c.board_id = b.id WHERE team_id = $1;"
    );
    let advice = advice(&under("citus", &format!("{TEAMS}{by_id}")), &workload);
    assert_eq!(["boards", "cards"].map(|table| placement(&advice["designs"][0], table)), ["by team_id"; 2]);
}

/// Nothing is called like a tenant, few tables have its column, and one school has two rows in five.
pub const SCHOOLS: &str = "
    SET shardlab.profile = citus; SET shardlab.shards = 8;
    CREATE TABLE schools (id int PRIMARY KEY);
    CREATE TABLE versions (id int PRIMARY KEY);
    CREATE TABLE families (id int PRIMARY KEY, school_id int NOT NULL REFERENCES schools);
    CREATE TABLE pupils (id int PRIMARY KEY, family_id int NOT NULL REFERENCES families, twin_id int REFERENCES pupils, visits int);
    CREATE TABLE lessons (id int PRIMARY KEY, school_id int NOT NULL REFERENCES schools, pupil_id int NOT NULL REFERENCES pupils, state int);
    CREATE TABLE marks (id int PRIMARY KEY, lesson_id int NOT NULL REFERENCES lessons);
    CREATE TABLE remarks (id int PRIMARY KEY, mark_id int NOT NULL REFERENCES marks);
    INSERT INTO schools SELECT generate_series(1, 100);
    INSERT INTO families SELECT n, CASE WHEN n % 5 < 2 THEN 1 ELSE 1 + n % 100 END FROM generate_series(1, 200) n;
    INSERT INTO pupils SELECT n, 1 + n % 200, NULL, 0 FROM generate_series(1, 200) n;
    INSERT INTO lessons SELECT 2 * p.id + n, school_id, p.id, 0
    FROM pupils p JOIN families f ON f.id = p.family_id, generate_series(0, 1) n;
    INSERT INTO marks SELECT id, id FROM lessons;";

pub const SCHOOLWORK: &str = "
    SELECT l.id, f.id FROM lessons l JOIN pupils p ON p.id = l.pupil_id JOIN families f ON f.id = p.family_id WHERE l.school_id = $1;
    SELECT m.id FROM marks m JOIN lessons l ON l.id = m.lesson_id WHERE l.pupil_id = $1;
    UPDATE pupils SET visits = visits + 1 WHERE id = $1;";

#[test]
fn a_key_that_most_tables_descend_from_is_the_tenant_whatever_it_is_called() {
    let advice = advice_with("--goal throughput --nodes 4", SCHOOLS, SCHOOLWORK);
    let designs = advice["designs"].as_array().unwrap();
    assert_eq!(
        ["families", "pupils", "lessons", "marks"].map(|it| placement(&designs[0], it)),
        ["by school_id"; 4]
    );
    assert_says(
        &advice["ruled_out"].to_string(),
        "grows with the tenants: families, pupils, lessons and marks",
    );
    let current = designs.iter().find(|design| design["current"] == true).unwrap();
    assert_eq!(current["title"], "7 tables on the coordinator");
}

#[test]
fn a_view_that_joins_without_the_tenant_gains_it() {
    let setup = format!(
        "{SCHOOLS} CREATE VIEW graded AS SELECT m.id, l.school_id FROM (marks m JOIN lessons l ON ((l.id = m.lesson_id)));"
    );
    let advice = advice(&setup, &format!("{SCHOOLWORK} SELECT count(*) FROM graded WHERE school_id = $1;"));
    let best = &advice["designs"][0];
    assert_eq!(["lessons", "marks"].map(|table| placement(best, table)), ["by school_id"; 2]);
    assert_eq!(change(best, "graded")["after"], "made anew, with the tenant in its joins");
    assert!(best["rewritten"]["failed_statements"] == 0 && best["rewritten"]["single_node_share"] == 1.0);
}

#[test]
fn a_materialized_view_comes_back_as_one() {
    let advice = advice(&under("citus", &TEAMS.replace("CREATE VIEW", "CREATE MATERIALIZED VIEW")), TEAMWORK);
    let ddl = ddl(&advice["designs"][0]).join(";");
    assert_says(&ddl, "DROP MATERIALIZED VIEW busy");
    assert_says(&ddl, "CREATE MATERIALIZED VIEW busy");
}

#[test]
fn a_count_of_tenants_is_too_few_only_if_it_is_declared() {
    let setup = SCHOOLS.replace("series(1, 100)", "series(1, 5)").replace("n % 100", "n % 5");
    let best = &advice_with("--goal throughput", &setup, SCHOOLWORK)["designs"][0];
    assert_eq!(best["tenant"], "school_id");
    assert_says(&best["warnings"].to_string(), "school_id has only 5 values");
    let declared =
        advice_with("--goal throughput", &(setup + "ALTER TABLE schools SET SAMPLE OF 5;"), SCHOOLWORK);
    assert_says(&declared["ruled_out"].to_string(), "school_id looks like a tenant, but has only 5");
}

#[test]
fn a_refused_statement_without_a_rewrite_has_a_remedy() {
    let workload = format!(
        "{SCHOOLWORK} UPDATE lessons SET state = 1 / state WHERE id = 2 AND school_id = 3 OR state = 0;"
    );
    let queries = &study("advise --format json", SCHOOLS, &workload).json()[0]["designs"][0]["queries"];
    let failing = queries.as_array().unwrap().iter().find(|query| query["statement"] == 3).unwrap();
    assert_says(&failing["after"].to_string(), "fails in the same way on the current design");
}

pub const DEPOTS: &str = "
    SET shardlab.profile = citus; SET shardlab.shards = 8;
    CREATE TABLE depots (depot int PRIMARY KEY);
    CREATE TABLE shelves (depot int REFERENCES depots, part int, PRIMARY KEY (depot, part));
    CREATE TABLE picks (depot int REFERENCES depots, n int, from_depot int, part int, PRIMARY KEY (depot, n),
        CONSTRAINT picked_from FOREIGN KEY (from_depot, part) REFERENCES shelves);
    CREATE TRIGGER audit AFTER INSERT ON picks FOR EACH ROW EXECUTE FUNCTION note_pick();
    INSERT INTO depots SELECT generate_series(1, 64);
    INSERT INTO shelves SELECT d, p FROM generate_series(1, 64) d, generate_series(1, 40) p;
    INSERT INTO picks SELECT depot, part, depot, part FROM shelves;";

pub const PICKING: &str =
    "SELECT * FROM shelves WHERE depot = $1 AND part = $2; SELECT * FROM picks WHERE depot = $1 AND n = $2;";

#[test]
fn a_foreign_key_and_a_trigger_in_the_way_are_dropped_and_named() {
    let advice = advice(DEPOTS, PICKING);
    let best = &advice["designs"][0];
    assert_eq!(["shelves", "picks"].map(|table| placement(best, table)), ["by depot"; 2]);
    assert_eq!(
        ddl(best)[..2],
        ["ALTER TABLE picks DROP CONSTRAINT picked_from", "DROP TRIGGER audit ON picks"]
    );
    assert_says(&change(best, "picked_from")["loss"].to_string(), "a row with another depot");
    assert_eq!(change(best, "audit")["kind"], "dropped_trigger");
    assert_says(&change(best, "audit")["loss"].to_string(), "citus.enable_unsafe_triggers");
}

#[test]
fn a_key_that_leads_on_to_a_replicated_table_comes_back_after_the_rows_have_moved() {
    let setup = "CREATE TABLE plans (id int PRIMARY KEY); CREATE TABLE teams (id int PRIMARY KEY, plan int REFERENCES plans);
        CREATE TABLE tasks (team_id int REFERENCES teams, id int, PRIMARY KEY (team_id, id));
        INSERT INTO plans VALUES (1); INSERT INTO teams SELECT generate_series(1, 200), 1;
        INSERT INTO tasks SELECT n % 200 + 1, n FROM generate_series(1, 2000) n;";
    let workload = "SELECT * FROM tasks k JOIN teams t ON t.id = k.team_id JOIN plans p ON p.id = t.plan WHERE t.id = $1;";
    let best = &advice(&under("citus", setup), workload)["designs"][0];
    assert_eq!(
        ["plans", "teams", "tasks"].map(|table| placement(best, table)),
        ["replicated", "by id", "by team_id"]
    );
    assert_says(&best["ddl"].to_string(), "ADD CONSTRAINT tasks_team_id_fkey");
}

#[test]
fn a_huge_tenant_is_isolated() {
    let setup = "SET shardlab.profile = citus; SET shardlab.shards = 4;
        CREATE TABLE pages (tenant_id int, id int, PRIMARY KEY (tenant_id, id));
        CREATE TABLE views (tenant_id int, id int, PRIMARY KEY (tenant_id, id));
        INSERT INTO pages SELECT CASE WHEN n % 5 < 2 THEN 7 ELSE n % 97 END, n FROM generate_series(1, 4000) n;
        INSERT INTO views SELECT * FROM pages;";
    let advice = advice(
        setup,
        "SELECT * FROM pages JOIN views USING (tenant_id, id) WHERE tenant_id = $1 AND id = $2",
    );
    let best = &advice["designs"][0];
    assert_says(&best["ddl"].to_string(), ", 7, 'CASCADE'");
    assert_says(&best["warnings"].to_string(), "tenant_id = 7 has 41% of the rows");
    assert!(
        number(&best["node_bytes"][0]).max(number(&best["node_bytes"][1]))
            < 0.6 * number(&best["storage_bytes"])
    );
}

#[test]
fn a_huge_tenant_is_isolated_with_the_tables_that_gain_its_column_unless_that_is_forbidden() {
    let setup = SCHOOLS.replace("profile = citus", "profile = native");
    let [free, forbidden] = ["", "--forbid isolate-tenants"].map(|options| {
        advice_with(&format!("--goal throughput {options}"), &setup, SCHOOLWORK)["designs"][0].clone()
    });
    let fullest =
        |design: &Value| design["node_bytes"].as_array().unwrap().iter().map(number).fold(0.0, f64::max);
    assert_says(&free["ddl"].to_string(), "ISOLATE (1)");
    assert_says(&free["warnings"].to_string(), "It has a shard of its own");
    assert_says(&forbidden["warnings"].to_string(), "It shares its shard with others");
    assert!(fullest(&free) < 0.9 * fullest(&forbidden));

    let mut built = cluster(&format!("{setup}{}", ddl(&free).join(";")));
    let join =
        "SELECT count(*) FROM marks m JOIN lessons l ON l.id = m.lesson_id AND l.school_id = m.school_id";
    assert_eq!(run(&mut built, join).trace.rows_moved, 0);
}

#[test]
fn a_table_that_is_huge_at_its_declared_size_is_not_replicated() {
    let sizes = "ALTER TABLE members SET SAMPLE OF 400000000; ALTER TABLE cards SET SAMPLE OF 1200000000;";
    let advice = advice(&under("citus", &format!("{TEAMS}{sizes}")), TEAMWORK);
    assert!(
        advice["designs"]
            .as_array()
            .unwrap()
            .iter()
            .all(|design| placement(design, "members") != "replicated")
    );
}

#[test]
fn tpcc_goes_by_warehouse_with_item_replicated() {
    let scattered = "CALL tpcc(2); ALTER TABLE item SET DISTRIBUTED BY (i_id); ALTER TABLE stock SET DISTRIBUTED BY (s_i_id);";
    for profile in ["native", "citus"] {
        let advice = advice_with("--shards 8", &under(profile, scattered), "tpcc");
        let best = &advice["designs"][0];
        let placements = ["warehouse", "stock", "order_line", "item"].map(|table| placement(best, table));
        assert_eq!(placements, ["by w_id", "by s_w_id", "by ol_w_id", "replicated"], "{profile}");
    }
}

#[test]
#[ignore = "needs SHARDLAB_CORPUS"]
fn lago_goes_by_organization() {
    let [schema, log, columns, sizes] = [
        "dumps/lago-structure.sql",
        "logs/lago-pg_stat_statements.csv",
        "logs/lago-pg_stats.csv",
        "logs/lago-reltuples.csv",
    ]
    .map(|name| corpus_file(name).display().to_string());
    let (folder, common) = (Folder::new(), format!("--profile citus --workload {log}"));
    let rows =
        folder.shardlab(&format!("fill {common} --stats {columns} --stats {sizes} {schema}"), "").stdout;
    let advice =
        folder.shardlab(&format!("advise --format json {common} {schema} -"), &rows).json().remove(0);
    let best = &advice["designs"][0];
    for table in ["events", "invoices", "fees", "taxes"] {
        assert_says(placement(best, table), "by organization_id");
    }
    assert_eq!(best["rewritten"]["failed_statements"], 0);
}
