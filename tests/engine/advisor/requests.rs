//! What a user can ask of the advisor: pins, forbidden moves, a rate, and "why not this key?".

use super::tenants::{DEPOTS, PICKING, SCHOOLS, SCHOOLWORK, TEAMS, TEAMWORK};
use super::{advice_with, ddl, number, placement, study};
use crate::faces::assert_says;

#[test]
fn every_option_keeps_to_a_pin() {
    let advice = advice_with("--pin members=replicated --pin cards=board_id", TEAMS, TEAMWORK);
    for design in advice["designs"].as_array().unwrap().iter().filter(|design| design["current"] == false) {
        assert_eq!(["members", "cards"].map(|table| placement(design, table)), ["replicated", "by board_id"]);
    }
    assert_eq!(advice["designs"][0]["current"], false);
}

#[test]
fn a_table_that_a_forbidden_move_leaves_behind_is_shown_with_the_cause() {
    for (forbidden, cause) in
        [("drop-foreign-keys,widen-keys", "picked_from"), ("drop-triggers", "audit may not be dropped")]
    {
        let advice = advice_with(&format!("--forbid {forbidden}"), DEPOTS, PICKING);
        let best = &advice["designs"][0];
        let left =
            best["left_behind"].as_array().unwrap().iter().find(|left| left["table"] == "picks").unwrap();
        assert_says(left["cause"].as_str().unwrap(), cause);
    }
}

#[test]
fn without_rewrites_no_column_is_added_and_the_workload_runs_as_it_is() {
    let advice = advice_with("--profile citus --forbid rewrite-queries", TEAMS, TEAMWORK);
    let best = &advice["designs"][0];
    assert!(best["rewritten"].is_null() && best["failed_statements"] == 0);
    assert!(ddl(best).iter().all(|statement| !statement.contains("ADD COLUMN")));
}

#[test]
fn a_key_that_is_asked_about_is_built_and_held_against_the_advice() {
    let advice = advice_with("--why-not cards.colour_id --why-not team_id", TEAMS, TEAMWORK);
    let [colour, team] = [0, 1].map(|at| &advice["why_not"][at]);
    assert_says(colour["answer"].as_str().unwrap(), "cards by colour_id has only 5 distinct keys");
    assert_says(
        colour["answer"].as_str().unwrap(),
        "differs from the advised one in having cards by colour_id",
    );
    assert_says(&colour["title"].to_string(), "cards by colour_id");
    assert_says(&colour["ddl"].to_string(), "cards SET DISTRIBUTED BY (colour_id)");
    assert!(number(&colour["figures"]["max_tps"]) < number(&advice["designs"][0]["rewritten"]["max_tps"]));
    assert_eq!(team["answer"], "It is in the advised design.");
}

#[test]
fn a_question_leaves_the_advice_as_it_is_and_a_tenant_is_carried_down_for_it() {
    let [plain, asked] = ["", "--why-not pupil_id"].map(|options| advice_with(options, SCHOOLS, SCHOOLWORK));
    assert_eq!(
        (&plain["summary"], &plain["designs"][0]["ddl"]),
        (&asked["summary"], &asked["designs"][0]["ddl"])
    );
    assert_says(&asked["why_not"][0]["ddl"].to_string(), "create_distributed_table('marks', 'pupil_id'");
}

#[test]
fn a_table_can_be_pinned_to_a_tenant_that_it_has_yet_to_get() {
    let advice = advice_with(
        "--pin marks=pupil_id --pin remarks=pupil_id",
        SCHOOLS,
        "SELECT * FROM marks WHERE id = $1",
    );
    assert_eq!(placement(&advice["designs"][0], "marks"), "by pupil_id");
    assert_says(&advice["designs"][0]["ddl"].to_string(), "create_distributed_table('remarks', 'pupil_id'");
    let orphan = study("advise --pin versions=school_id", SCHOOLS, SCHOOLWORK);
    assert_eq!(orphan.code, 2);
    assert_says(&orphan.stderr, "It has no parent to take school_id from.");
}

#[test]
fn the_nodes_for_a_rate_really_carry_it() {
    let setup = "CREATE TABLE t (id int PRIMARY KEY) DISTRIBUTED BY (id); INSERT INTO t SELECT generate_series(1, 3000);";
    let workload = "SELECT * FROM t WHERE id = $1";
    let nodes = advice_with("--rate 200000", setup, workload)["designs"][0]["nodes_needed"]["nodes"]
        .as_u64()
        .unwrap();
    let most = |nodes| {
        number(
            &study(&format!("workload --format json --nodes {nodes}"), setup, workload).json()[0]["max_tps"],
        )
    };
    assert!(0.7 * most(nodes) >= 200_000.0 && 0.7 * most(nodes / 2) < 200_000.0, "{nodes}");
    let beyond = advice_with("--rate 200000 --profile citus", setup, workload);
    assert_says(&beyond["designs"][0]["nodes_needed"].to_string(), "No number of workers carries 200,000");
}

#[test]
fn a_request_that_cannot_be_met_is_a_wrong_call() {
    for (options, message) in [
        ("--pin shelfs=depot", "relation \"shelfs\" does not exist"),
        ("--pin picks=depots", "column \"depots\" of relation \"picks\" does not exist"),
        ("--pin picks=depot,n", "picks cannot be sharded by (depot, n)"),
        ("--why-not colour", "no table has a column \"colour\""),
        ("--pin picks=depot --forbid drop-triggers", "no design keeps to these pins"),
    ] {
        let output = study(&format!("advise {options}"), DEPOTS, PICKING);
        assert_eq!(output.code, 2, "{options}");
        assert_says(&output.stderr, message);
    }
}
