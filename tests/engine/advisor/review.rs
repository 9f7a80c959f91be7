//! What a reviewer would object to in an application's design, though its figures are fine.

use super::textbook::filled;
use super::{advice_with, ddl, placement, study, weighted};
use crate::faces::assert_says;
use crate::support::cluster;
use serde_json::Value;

const HELPDESK: &str = "SET shardlab.shards = 8;
    CREATE TABLE tenants (id int PRIMARY KEY, slug text NOT NULL UNIQUE, hits int);
    CREATE TABLE queues (id uuid PRIMARY KEY, tenant_id int NOT NULL REFERENCES tenants);
    CREATE TABLE tickets (id serial PRIMARY KEY, tenant_id int NOT NULL REFERENCES tenants, queue_id uuid NOT NULL REFERENCES queues);
    CREATE TABLE replies (id serial PRIMARY KEY, ticket_id int NOT NULL REFERENCES tickets);
    CREATE TABLE sessions (id text PRIMARY KEY, payload text);
    CREATE TABLE uploads (id serial PRIMARY KEY, name text NOT NULL, record_type text NOT NULL, record_id int NOT NULL);";

const DESKWORK: [(u32, &str); 3] = [
    (30, "SELECT * FROM queues WHERE tenant_id = $1"),
    (30, "SELECT * FROM tickets WHERE queue_id = $1"),
    (30, "SELECT count(*) FROM tickets t JOIN replies r ON r.ticket_id = t.id WHERE t.id = $1"),
];

fn advice_for_helpdesk(options: &str, sizes: &str, more: &[(u32, &str)]) -> Value {
    let setup = filled(HELPDESK, "--rows tenants=40") + sizes;
    advice_with(options, &setup, &weighted(&[&DESKWORK[..], more].concat()))
}

#[test]
fn sessions_that_fill_the_log_do_not_hide_the_tenant() {
    let more = [
        (900, "SELECT * FROM sessions WHERE id = $1"),
        (5, "SELECT * FROM uploads WHERE name = $1 AND record_type = $2 AND record_id = $3"),
    ];
    let advice = advice_for_helpdesk("--profile citus --forbid replicate", "", &more);
    let places = ["tickets", "replies", "sessions"].map(|table| placement(&advice["designs"][0], table));
    assert_eq!(places, ["by tenant_id", "by tenant_id", "by id"]);
    assert_eq!(placement(&advice["designs"][0], "uploads"), "by record_id");
}

#[test]
fn the_tenants_are_copied_to_keep_their_slugs_unique_unless_they_are_written_often() {
    for more in [&[][..], &[(30, "SELECT * FROM tenants WHERE id = $1")]] {
        let advice = advice_for_helpdesk("--profile citus", "", more);
        assert_eq!(placement(&advice["designs"][0], "tenants"), "replicated");
        // Nor do the UUIDs of queues count, which have no default.
        assert!(!advice["recommendation"][2].to_string().contains("weakens"), "{}", advice["summary"]);
    }
    let written =
        advice_for_helpdesk("--profile citus", "", &[(30, "UPDATE tenants SET hits = 1 WHERE id = $1")]);
    assert_eq!(placement(&written["designs"][0], "tenants"), "by id");
    assert_says(&written["designs"][0]["changes"].to_string(), "it checks nothing");
}

#[test]
fn missing_indexes_are_added_and_their_gain_is_told_apart() {
    let sizes = "ALTER TABLE tickets SET SAMPLE OF 4000000; ALTER TABLE replies SET SAMPLE OF 9000000;";
    let advice = advice_for_helpdesk("--forbid global-indexes", sizes, &[]);
    let best = &advice["designs"][0];
    assert_eq!(best["local_indexes"], serde_json::json!(["tickets (queue_id)", "replies (ticket_id)"]));
    assert!(ddl(best).contains(&"CREATE INDEX ON replies (ticket_id)"));
    assert_says(&advice["recommendation"][1].to_string(), "with the indexes that it lacks");

    let without = advice_for_helpdesk("--forbid global-indexes,local-indexes", sizes, &[]);
    assert!(ddl(&without["designs"][0]).iter().all(|sql| !sql.starts_with("CREATE INDEX")));
    assert_says(
        &without["designs"][0]["warnings"].to_string(),
        "no index for the look-ups in tickets (queue_id)",
    );
}

#[test]
fn a_missing_index_is_no_reason_to_change_a_sound_design() {
    let setup = "CREATE TABLE t (id int PRIMARY KEY, tag int) DISTRIBUTED BY (id);
        INSERT INTO t SELECT n, n FROM generate_series(1, 3000) n;";
    let workload =
        weighted(&[(1000, "SELECT * FROM t WHERE id = $1"), (1, "SELECT * FROM t WHERE tag = $1")]);
    assert_eq!(advice_with("", setup, &workload)["designs"][0]["current"], true);
}

#[test]
fn the_memory_that_a_design_needs_has_room_to_spare() {
    let setup = "CREATE TABLE t (id int PRIMARY KEY) DISTRIBUTED BY (id); INSERT INTO t SELECT generate_series(1, 3000);
        ALTER TABLE t SET SAMPLE OF 1000000000;";
    let best =
        |options: &str| advice_with(options, setup, "SELECT * FROM t WHERE id = $1")["designs"][0].take();
    let bytes: f64 = best("")["node_bytes"].as_array().unwrap().iter().map(super::number).sum();
    let nodes = |times: f64| {
        best(&format!("--memory {:.0}MB", times * bytes / f64::from(1 << 20)))["nodes_needed"]["nodes"].take()
    };
    assert_eq!([nodes(1.1), nodes(1.5)], [2, 1]);
}

#[test]
fn at_a_near_tie_a_fact_joins_its_dimension_in_place_and_a_trivial_move_is_not_listed() {
    let setup = "SET shardlab.profile = teradata;
        CREATE TABLE plans (plan int NOT NULL, fee int) UNIQUE PRIMARY INDEX (plan);
        CREATE TABLE lines (line int NOT NULL, plan int) UNIQUE PRIMARY INDEX (line);
        CREATE TABLE calls (line int, secs int) PRIMARY INDEX (line);
        CREATE TABLE bills (bill int, line int, total int) PRIMARY INDEX (bill);
        INSERT INTO plans SELECT n, n FROM generate_series(1, 9) n;
        INSERT INTO lines SELECT n, 1 + n % 9 FROM generate_series(1, 2000) n;
        INSERT INTO calls SELECT 1 + n % 2000, n FROM generate_series(1, 4000) n;
        INSERT INTO bills SELECT n, 1 + n * 7 % 2000, n FROM generate_series(1, 4000) n;
        ALTER TABLE lines SET SAMPLE OF 10000000; ALTER TABLE calls SET SAMPLE OF 4000000000;
        ALTER TABLE bills SET SAMPLE OF 100000000;";
    let workload = weighted(&[
        (20, "SELECT SUM(secs) FROM calls c JOIN lines l ON l.line = c.line"),
        (10, "SELECT SUM(total) FROM bills b JOIN lines l ON l.line = b.line"),
        (1, "SELECT SUM(fee) FROM lines l JOIN plans p ON p.plan = l.plan"),
    ]);
    let best = &advice_with("", setup, &workload)["designs"][0];
    assert_eq!(placement(best, "bills"), "by line");
    assert_eq!(best["queries"], serde_json::json!([]));
}

#[test]
fn a_join_across_tenants_is_allowed_to_repartition() {
    let across = [(5, "SELECT count(*) FROM tickets t JOIN replies r ON r.id = t.id")];
    let options = "--profile citus --pin tickets=tenant_id --pin replies=tenant_id";
    let advice = advice_for_helpdesk(options, "", &across);
    let best = &advice["designs"][0];
    assert_eq!((&best["tenant"], &best["rewritten"]["failed_statements"]), (&"tenant_id".into(), &0.into()));
    assert_eq!(ddl(best).last(), Some(&"SET citus.enable_repartition_joins = on"));
    let command = format!("advise {options} --forbid repartition-joins");
    let without = study(
        &command,
        &filled(HELPDESK, "--rows tenants=40"),
        &weighted(&[&DESKWORK[..], &across].concat()),
    );
    assert_says(&without.stderr, "requires repartitioning");
}

#[test]
fn a_design_that_drops_most_foreign_keys_is_no_advice() {
    let table = |n: usize| {
        format!(
            "CREATE TABLE t{n} (id int PRIMARY KEY, org_id int NOT NULL REFERENCES orgs, a_id int NOT NULL REFERENCES a,
                b_id int NOT NULL REFERENCES b);"
        )
    };
    let schema = "SET shardlab.shards = 4; CREATE TABLE orgs (id int PRIMARY KEY);
        CREATE TABLE a (id int PRIMARY KEY, org_id int NOT NULL REFERENCES orgs);
        CREATE TABLE b (id int PRIMARY KEY, org_id int NOT NULL REFERENCES orgs);"
        .to_owned()
        + &(0..6).map(table).collect::<String>();
    let joins = (0..6).map(|n| {
        format!("SELECT count(*) FROM t{n} t JOIN a ON a.id = t.id; SELECT * FROM t{n} WHERE org_id = $1;")
    });
    let workload = joins.collect::<String>() + "SELECT * FROM b WHERE org_id = $1";
    let options = "--profile citus --goal throughput --forbid repartition-joins";
    let advice = advice_with(options, &filled(&schema, "--rows orgs=40"), &workload);
    assert_says(&advice["ruled_out"].to_string(), "A design that does not go by org_id drops");
}

#[test]
fn a_rare_report_that_sets_the_capacity_is_named() {
    let sizes = "ALTER TABLE tickets SET SAMPLE OF 4000000;";
    let advice = advice_for_helpdesk("", sizes, &[(1, "SELECT queue_id, count(*) FROM tickets GROUP BY 1")]);
    assert_says(&advice["designs"][0]["warnings"].to_string(), "Statement 4 is 1% of the workload and takes");
}

#[test]
fn tokens_go_by_their_own_key_and_an_index_does_not_copy_what_keeps_changing() {
    let schema = "CREATE TABLE users (id int PRIMARY KEY, email varchar(80) NOT NULL UNIQUE, points int);
        CREATE TABLE tokens (token char(32) PRIMARY KEY, user_id int NOT NULL);
        CREATE TABLE scores (id int PRIMARY KEY, user_id int NOT NULL);
        CREATE TABLE follows (followee_id int NOT NULL REFERENCES users, follower_id int NOT NULL REFERENCES users);";
    let sizes = ["users", "tokens", "scores", "follows"]
        .map(|it| format!("ALTER TABLE {it} SET SAMPLE OF 20000000;"));
    let workload = weighted(&[
        (100, "SELECT user_id FROM tokens WHERE token = $1"),
        (20, "SELECT * FROM users WHERE email = $1"),
        (200, "UPDATE users SET points = points + 1 WHERE id = $1"),
        (400, "SELECT * FROM scores WHERE user_id = $1"),
        (30, "SELECT * FROM follows WHERE follower_id = $1"),
    ]);
    let advice = advice_with("", &(filled(schema, "") + &sizes.concat()), &workload);
    let places =
        ["users", "tokens", "scores", "follows"].map(|table| placement(&advice["designs"][0], table));
    assert_eq!(places, ["by id; global index on email", "by token", "by user_id", "by follower_id"]);
}

#[test]
fn a_tenant_that_may_be_null_is_warned_of_and_so_is_each_rewrite_that_would_miss_its_rows() {
    let schema = HELPDESK
        .replace(
            "tenant_id int NOT NULL REFERENCES tenants, queue_id",
            "tenant_id int REFERENCES tenants, queue_id",
        )
        .replace("ticket_id int NOT NULL", "ticket_id int");
    let setup = filled(&schema, "--rows tenants=40");
    let best = &advice_with("--forbid global-indexes", &setup, &weighted(&DESKWORK))["designs"][0];
    assert_says(&best["warnings"].to_string(), "allows NULL in tickets.tenant_id and replies.ticket_id.");
    assert_says(&best["queries"].to_string(), "It would miss a row of tickets whose tenant_id is NULL");
}

#[test]
fn any_parent_gives_the_tenant_a_session_is_not_rewritten_and_an_unused_child_follows_its_parent() {
    let schema = format!(
        "{HELPDESK}
        CREATE TABLE events (id serial PRIMARY KEY, queue_id uuid REFERENCES queues, ticket_id int REFERENCES tickets);
        CREATE TABLE user_sessions (id serial PRIMARY KEY, tenant_id int NOT NULL, user_agent text);
        CREATE TABLE thumbnails (upload_id int NOT NULL REFERENCES uploads);"
    );
    let more = [(1, "SELECT * FROM user_sessions WHERE id = $1"), (1, "SELECT * FROM uploads WHERE id = $1")];
    let setup = filled(&schema, "--rows tenants=40");
    let options = "--profile citus --pin uploads=id --pin user_sessions=tenant_id";
    let best = &advice_with(options, &setup, &weighted(&[&DESKWORK[..], &more].concat()))["designs"][0];
    assert_eq!(placement(best, "thumbnails"), "by upload_id");
    assert_says(
        &best["queries"].to_string(),
        "It finds a row of user_sessions by id, before the application can know",
    );
    let with_one_parent = "INSERT INTO events (queue_id) SELECT id FROM queues LIMIT 1; INSERT INTO events (ticket_id) VALUES (1);";
    cluster(&format!("SET shardlab.profile = citus; {setup}{with_one_parent}{}", ddl(best).join(";")));
}
