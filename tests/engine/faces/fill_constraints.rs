//! `fill` on schemas whose constraints a plain draw would break.

use super::fill::filled;
use super::{Folder, assert_says, shardlab};
use crate::support::{cluster, corpus_file, rows};

fn counts(schema: &str, arguments: &str, queries: &[&str]) -> Vec<String> {
    let mut cluster = filled(schema, arguments);
    queries.iter().flat_map(|query| rows(&mut cluster, &format!("SELECT count(*) FROM {query}"))).collect()
}

#[test]
fn the_last_part_of_a_composite_key_repeats() {
    let schema = "CREATE TABLE depots (depot int PRIMARY KEY);
        CREATE TABLE bays (depot int REFERENCES depots, bay int, PRIMARY KEY (depot, bay))";
    assert_eq!(counts(schema, "--rows depots=5,bays=200", &["bays", "bays WHERE bay = 1"]), ["200", "5"]);
}

#[test]
fn rows_take_turns_at_the_ways_to_satisfy_a_check() {
    let schema = "CREATE TABLE cats (id int PRIMARY KEY); CREATE TABLE dogs (id int PRIMARY KEY);
        CREATE TABLE visits (cat_id int, dog_id int, note text, CHECK (num_nonnulls(cat_id, dog_id, note) = 1))";
    let kinds =
        ["visits JOIN cats ON id = cat_id", "visits JOIN dogs ON id = dog_id", "visits WHERE note > ''"];
    assert_eq!(counts(schema, "--rows 90", &kinds), ["30", "30", "30"]);
}

#[test]
fn checks_of_many_kinds_are_satisfied_with_values() {
    let schema = "CREATE TYPE stage AS ENUM ('draft', 'sent'); CREATE DOMAIN year AS int CHECK (VALUE BETWEEN 1901 AND 2155);
        CREATE TABLE t (
            total numeric(12, 2), price numeric(6, 2) NOT NULL CHECK (price > 0), quantity int NOT NULL,
            starts date NOT NULL, ends date, share numeric(3, 2) CHECK (share > 0 AND share < 1), made year,
            code text UNIQUE CHECK (code ~ '^[A-Z]{6}$'), mail text CHECK (mail LIKE '%@%'), debt int CHECK (debt < -5),
            stage stage NOT NULL, sent_at timestamp, double_price numeric GENERATED ALWAYS AS (2 * price) STORED,
            CHECK (total = price * quantity), CHECK (ends > starts), CHECK ((stage = 'sent') = (sent_at IS NOT NULL)))";
    let whole = "t WHERE num_nulls(total, ends, share, made, code, mail, debt) = 0";
    assert_eq!(counts(schema, "--rows 300", &[whole]), ["300"]);
}

#[test]
fn a_tenant_without_an_optional_parent_keeps_its_rows_and_one_without_a_required_parent_gets_none() {
    let schema = |coupon: &str| {
        format!(
            "CREATE TABLE firms (id int PRIMARY KEY);
             CREATE TABLE clients (id int PRIMARY KEY, firm_id int NOT NULL);
             CREATE TABLE coupons (id int PRIMARY KEY, firm_id int NOT NULL);
             CREATE TABLE sales (firm_id int NOT NULL, client_id int NOT NULL, coupon_id int {coupon})"
        )
    };
    let sizes = "--rows firms=20,clients=100,coupons=5,sales=500";
    let agreeing = "sales s JOIN coupons c ON (c.id, c.firm_id) = (s.coupon_id, s.firm_id)";
    let firms = "(SELECT DISTINCT firm_id FROM sales) f";
    assert_eq!(counts(&schema(""), sizes, &["sales", firms]), ["500", "20"]);
    assert_eq!(counts(&schema("NOT NULL"), sizes, &[agreeing]), ["500"]);
}

#[test]
fn a_key_of_a_reference_and_an_enum_is_filled_to_the_brim_and_more_is_reported() {
    let schema = "CREATE TYPE channel AS ENUM ('mail', 'phone'); CREATE TABLE people (id int PRIMARY KEY);
        CREATE TABLE contacts (person_id int NOT NULL REFERENCES people, kind channel NOT NULL, UNIQUE (person_id, kind))";
    assert_eq!(counts(schema, "", &["contacts"]), ["200"]);
    let output = shardlab("fill --rows contacts=250 -", schema).succeeded();
    assert_says(&output.stderr, "contacts got 200 of 250 rows");
}

#[test]
fn a_check_that_nothing_satisfies_fails_no_statement_and_is_named() {
    let output =
        shardlab("fill -", "CREATE TABLE t (a int NOT NULL CONSTRAINT never CHECK (a <> a))").succeeded();
    assert_says(&output.stdout, "-- No values were found that always satisfy never.");
    assert_says(&output.stderr, "t got 0 of 100 rows");
}

#[test]
fn tables_that_require_each_other_are_filled_while_foreign_keys_are_enforced() {
    let schema = "SET shardlab.foreign_keys = on;
        CREATE TABLE stores (id serial PRIMARY KEY, manager int NOT NULL UNIQUE);
        CREATE TABLE staff (id serial PRIMARY KEY, store int NOT NULL REFERENCES stores, boss int REFERENCES staff);
        ALTER TABLE stores ADD FOREIGN KEY (manager) REFERENCES staff";
    let joins = [
        "stores JOIN staff ON staff.id = manager",
        "staff a JOIN staff b ON a.boss = b.id AND b.id < a.id AND b.store = a.store",
    ];
    assert_eq!(counts(schema, "--rows 30,stores=10", &joins), ["10", "20"]);
}

#[test]
fn a_table_that_waits_for_a_cycle_is_filled_after_it() {
    let schema = "CREATE TABLE stores (id int PRIMARY KEY, manager_id int NOT NULL);
        CREATE TABLE managers (id int PRIMARY KEY, store_id int NOT NULL);
        CREATE TABLE ads (store_id int)";
    assert_eq!(counts(schema, "--rows 30", &["ads JOIN stores ON id = store_id"]), ["30"]);
}

#[test]
fn a_row_does_not_share_its_version_with_a_guessed_parent() {
    let schema = "CREATE TABLE nodes (node_id int, version int, PRIMARY KEY (node_id, version));
        CREATE TABLE ways (way_id int, version int, PRIMARY KEY (way_id, version));
        CREATE TABLE steps (way_id int, version int, node_id int, FOREIGN KEY (way_id, version) REFERENCES ways)";
    let sql = shardlab("fill --rows 1 -", schema).succeeded().stdout;
    assert_says(&sql, "steps (node_id) refers to nodes (node_id)");
    assert_eq!(sql.matches("refers to").count(), 2);
}

#[test]
fn a_long_cycle_within_a_tenant_is_filled() {
    let schema = "CREATE TABLE tenants (id uuid PRIMARY KEY);
        CREATE TABLE runs (id int PRIMARY KEY, tenant_id uuid NOT NULL, parent_step_id int);
        CREATE TABLE jobs (id int PRIMARY KEY, tenant_id uuid NOT NULL, run_id int NOT NULL);
        CREATE TABLE steps (id int PRIMARY KEY, tenant_id uuid NOT NULL, job_id int NOT NULL)";
    assert_eq!(counts(schema, "--rows 50", &["steps JOIN tenants t ON t.id = tenant_id"]), ["50"]);
}

#[test]
fn a_ticket_has_a_few_items_and_a_return_finds_its_sale() {
    let lines = |name: &str| {
        format!("CREATE TABLE {name} (item_id int, ticket_number int, PRIMARY KEY (item_id, ticket_number));")
    };
    let schema = format!("CREATE TABLE items (id int PRIMARY KEY); {} {}", lines("sales"), lines("refunds"));
    let queries = [
        "sales",
        "(SELECT 1 FROM sales GROUP BY ticket_number HAVING count(*) > 10) a",
        "refunds JOIN sales USING (item_id, ticket_number)",
    ];
    assert_eq!(counts(&schema, "--rows items=100,sales=2000,refunds=50", &queries), ["2000", "0", "50"]);
}

#[test]
fn rows_fit_the_bounds_of_partitions() {
    let schema = "CREATE TABLE t (id int, day date NOT NULL, region text NOT NULL) PARTITION BY RANGE (day);
        CREATE TABLE t_old PARTITION OF t FOR VALUES FROM ('2019-01-01') TO ('2020-01-01');
        CREATE TABLE t_new PARTITION OF t FOR VALUES FROM ('2020-01-01') TO ('2021-01-01');
        CREATE TABLE u (region text NOT NULL) DISTRIBUTED BY LIST (region) (('north'), ('south', 'east'))";
    let filled = ["t", "(SELECT 1 FROM t_old LIMIT 1) a", "(SELECT 1 FROM t_new LIMIT 1) a", "u"];
    assert_eq!(counts(schema, "--rows 50", &filled), ["50", "1", "1", "50"]);
}

#[test]
fn a_name_that_only_ends_alike_is_no_relationship() {
    let parents = |schema: &str| {
        let plan = shardlab("fill --format json -", schema).succeeded().json().remove(0);
        let links = plan["relationships"].as_array().unwrap();
        links.iter().map(|link| link["parent"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(
        parents("CREATE TABLE printer_toner_states (id int); CREATE TABLE tickets (state_id int)"),
        [""; 0]
    );
    assert_eq!(
        parents("CREATE TABLE shop_states (id int); CREATE TABLE shop_tickets (state_id int)"),
        ["shop_states"]
    );
    assert_eq!(
        parents("CREATE TABLE item (i_item_sk int PRIMARY KEY); CREATE TABLE sales (ss_item_sk int)"),
        ["item"]
    );
}

#[test]
fn a_key_is_referred_to_by_its_name_only_if_it_is_named_after_its_table() {
    let links = |schema: &str| {
        let sql = shardlab("fill --rows 1 -", schema).succeeded().stdout;
        sql.lines()
            .filter_map(|line| Some(line.strip_prefix("-- ")?.split_once(':')?.0.to_owned()))
            .collect::<Vec<_>>()
    };
    let unrelated =
        "CREATE TABLE system (name text PRIMARY KEY); CREATE TABLE area_redirects (gid uuid PRIMARY KEY);
        CREATE TABLE tasks (queue int, task_id int, PRIMARY KEY (queue, task_id));
        CREATE TABLE things (name text, gid uuid, task_id int)";
    assert_eq!(links(unrelated), [""; 0]);
    let related =
        "CREATE TABLE departments (dept_no int PRIMARY KEY); CREATE TABLE people (id int PRIMARY KEY);
        CREATE TABLE part (p_partkey int PRIMARY KEY); CREATE TABLE places (ca_address_sk int PRIMARY KEY);
        CREATE TABLE t (dept_no int, person_id int, t_partkey int, t_ship_addr_sk int)";
    assert_eq!(
        links(related),
        [
            "t (dept_no) refers to departments (dept_no)",
            "t (person_id) refers to people (id)",
            "t (t_partkey) refers to part (p_partkey)",
            "t (t_ship_addr_sk) refers to places (ca_address_sk)"
        ]
    );
}

#[test]
fn a_key_whose_values_are_stated_gets_as_many_rows_as_it_has_room_for() {
    let schema = "CREATE TABLE settings (one boolean PRIMARY KEY CHECK (one));
        CREATE TABLE roles (name text PRIMARY KEY CHECK (name = ANY (ARRAY['admin'::text, 'guest'::text])));
        CREATE TABLE hours (role text REFERENCES roles, weekday int CHECK (weekday >= 0 AND 7 > weekday),
            PRIMARY KEY (role, weekday))";
    assert_eq!(shardlab("fill -", schema).succeeded().stderr.matches("warning").count(), 0);
    assert_eq!(
        counts(schema, "", &["settings", "roles", "hours", "hours WHERE weekday = 0"]),
        ["1", "2", "14", "2"]
    );
}

#[test]
fn patterns_lengths_documents_and_sums_are_satisfied() {
    let schema = r"CREATE DOMAIN digest AS bytea CHECK (octet_length(VALUE) = 20);
        CREATE TABLE t (
            id digest PRIMARY KEY, sku text NOT NULL UNIQUE CHECK (sku ~ '^[A-Z]{3}-[0-9]{4}$'),
            phone text NOT NULL CHECK (phone ~ '^(\+|00)[1-9]\d{7,14}$'), meta jsonb NOT NULL CHECK (meta ? 'kind'),
            tags text[] NOT NULL CHECK (cardinality(tags) BETWEEN 2 AND 5),
            month date NOT NULL CHECK (month = date_trunc('month', month)),
            gross int NOT NULL, net int NOT NULL, tax int NOT NULL, CHECK (net + tax = gross));
        CREATE TABLE u (a digest REFERENCES t, b digest REFERENCES t, CHECK ((a IS NULL) <> (b IS NULL)))";
    assert_eq!(
        counts(schema, "--rows 300", &["t", "u WHERE a IS NULL", "u WHERE b IS NULL"]),
        ["300", "150", "150"]
    );
}

#[test]
fn checks_between_two_references_cost_no_rows() {
    let schema = "CREATE TABLE users (id uuid PRIMARY KEY);
        CREATE TABLE friends (a uuid REFERENCES users, b uuid REFERENCES users, PRIMARY KEY (a, b), CHECK (a > b));
        CREATE TABLE gifts (a uuid NOT NULL REFERENCES users, b uuid NOT NULL REFERENCES users, CHECK (a <> b))";
    assert_eq!(counts(schema, "--rows 150,users=30", &["friends", "gifts"]), ["150", "150"]);
}

#[test]
fn rows_obey_the_unique_indexes_that_the_engine_does_not_enforce() {
    let schema = "CREATE TABLE users (id int PRIMARY KEY, name text NOT NULL);
        CREATE UNIQUE INDEX ON users (lower(name));
        CREATE TABLE cards (user_id int NOT NULL, is_default boolean NOT NULL, code text, deleted_at timestamp);
        CREATE UNIQUE INDEX ON cards (user_id) WHERE is_default AND deleted_at IS NULL;
        CREATE UNIQUE INDEX ON cards (code) WHERE deleted_at IS NULL";
    let clashes = [
        "(SELECT 1 FROM users GROUP BY lower(name) HAVING count(*) > 1) a",
        "(SELECT 1 FROM cards WHERE is_default AND deleted_at IS NULL GROUP BY user_id HAVING count(*) > 1) a",
        "(SELECT 1 FROM cards GROUP BY code HAVING count(*) > 1) a",
        "(SELECT 1 FROM cards WHERE is_default LIMIT 1) a",
        "cards",
    ];
    assert_eq!(counts(schema, "--rows 1000", &clashes), ["0", "0", "0", "1", "1000"]);
}

#[test]
fn parents_share_a_tenant_that_the_row_does_not_name_but_no_other_ancestor() {
    let agreeing = |top: &str| {
        let schema = format!(
            "CREATE TABLE {top} (id int PRIMARY KEY);
             CREATE TABLE users (id int PRIMARY KEY, top int NOT NULL REFERENCES {top});
             CREATE TABLE projects (id int PRIMARY KEY, top int NOT NULL REFERENCES {top});
             CREATE TABLE tasks (id int PRIMARY KEY, project_id int NOT NULL);
             CREATE TABLE comments (task_id int NOT NULL, author int NOT NULL REFERENCES users)"
        );
        let same = "comments JOIN tasks t ON t.id = task_id JOIN projects p ON p.id = project_id
            JOIN users u ON u.id = author AND u.top = p.top";
        counts(&schema, &format!("--rows 200,{top}=20,users=12"), &[same]).remove(0).parse::<u32>().unwrap()
    };
    assert_eq!(agreeing("accounts"), 200);
    assert!(agreeing("countries") < 50);
}

#[test]
fn mysqls_narrow_types_and_a_late_sequence_get_values_that_fit_and_those_that_are_looked_for() {
    let schema = "CREATE TABLE users (id bigint unsigned AUTO_INCREMENT PRIMARY KEY, born year NOT NULL UNIQUE,
            flags set('a', 'b') NOT NULL, token binary(3) UNIQUE, long_nickname varchar(99), UNIQUE (long_nickname(5))
        ) AUTO_INCREMENT = 9000;
        CREATE TABLE logs (at datetime NOT NULL)
        PARTITION BY RANGE (TO_DAYS(at)) (PARTITION old VALUES LESS THAN (TO_DAYS('2020-01-01')));";
    let folder = Folder::new().with("w.sql", "SELECT * FROM users WHERE id = 3");
    let sql = folder.shardlab("fill --profile polardbx --workload w.sql -", schema).succeeded().stdout;
    let mut cluster = cluster(&format!("SET shardlab.profile = polardbx; {schema}\n{sql}"));
    let made = "SELECT count(*), min(born), sum(id = 3), (SELECT count(*) FROM logs) FROM users";
    assert_eq!(rows(&mut cluster, made), ["100, 1901, 1, 100"]);
}

#[test]
fn dates_lead_up_to_now_and_few_rows_are_deleted() {
    let mut cluster =
        filled("CREATE TABLE t (at timestamptz, day date, deleted_at timestamp)", "--rows 1000");
    let recent = "SELECT max(at) BETWEEN now() - interval '7 days' AND now(), max(day) > current_date - 7,
        count(deleted_at) BETWEEN 1 AND 100 FROM t";
    assert_eq!(rows(&mut cluster, recent), ["true, true, true"]);
}

#[test]
#[ignore = "needs SHARDLAB_CORPUS"]
fn real_schemas_get_all_their_rows() {
    let dumps = [
        "lago-structure",
        "gisia-structure",
        "osm-structure",
        "sakila-postgres",
        "tpcc-ddl-postgres",
        "tpcds-redshift-ddl",
    ];
    let of_postgres = dumps.map(|name| (format!("dumps/{name}.sql"), "native"));
    let of_mysql =
        ["dumps/sakila-mysql.sql", "logs/wordpress-schema.sql"].map(|name| (name.to_owned(), "polardbx"));
    for (name, profile) in of_postgres.into_iter().chain(of_mysql) {
        let schema = std::fs::read_to_string(corpus_file(&name)).unwrap();
        let report =
            shardlab(&format!("fill --rows 40 --report --format json --profile {profile} -"), &schema);
        let report = report.succeeded().json().remove(0);
        assert_eq!(report["shortfalls"], serde_json::json!([]), "{name}");
    }
}

#[test]
fn the_ranges_of_an_exclusion_constraint_do_not_overlap() {
    let overlaps = "stays a JOIN stays b ON a.room = b.room AND a.id < b.id AND a.starts <= b.ends AND b.starts <= a.ends";
    for (ty, range) in [("timestamptz", "tstzrange"), ("date", "daterange"), ("int", "int4range")] {
        let schema = format!(
            "CREATE TABLE rooms (id int PRIMARY KEY);
             CREATE TABLE stays (id int PRIMARY KEY, room int REFERENCES rooms, starts {ty}, ends {ty}, CHECK (ends > starts),
                EXCLUDE USING gist (room WITH =, {range}(starts, ends, '[]') WITH &&))"
        );
        assert_eq!(counts(&schema, "--rows rooms=3,stays=60", &["stays", overlaps]), ["60", "0"], "{ty}");
    }
}

#[test]
fn an_exclusion_constraint_that_the_rows_may_break_is_reported() {
    let warning = |rest: &str| {
        let schema = format!("CREATE TABLE t (a int NOT NULL, b int NOT NULL, {rest})");
        shardlab("fill --rows 20 -", &schema).succeeded().stderr
    };
    assert_says(&warning("EXCLUDE USING gist (int4range(a, a + b) WITH &&)"), "t may break its exclusion");
    let forced = "CHECK (a < 0), CHECK (b > 0), EXCLUDE USING gist (int4range(a, b) WITH &&)";
    assert_says(&warning(forced), "t has 19 rows overlapping others");
}

#[test]
fn a_row_refers_to_another_of_its_table_only_within_its_tenant() {
    let schema = "CREATE TABLE accounts (id int PRIMARY KEY);
        CREATE TABLE posts (id int PRIMARY KEY, account_id int NOT NULL REFERENCES accounts);
        CREATE TABLE comments (id int PRIMARY KEY, post_id int NOT NULL REFERENCES posts, parent_id int REFERENCES comments)";
    let replies = "comments c JOIN comments p ON p.id = c.parent_id";
    let found =
        counts(schema, "--rows 200,posts=10", &[replies, &format!("{replies} AND p.post_id = c.post_id")]);
    assert_eq!(found, ["190", "190"]);
}

#[test]
fn keys_on_expressions_and_the_precision_of_elements_hold() {
    let schema = "CREATE TABLE visits (id int PRIMARY KEY, at timestamp NOT NULL, shares numeric(3,1)[], odds numeric(2,2)[]);
        CREATE UNIQUE INDEX ON visits ((at::date));
        CREATE TABLE config (id int PRIMARY KEY); CREATE UNIQUE INDEX ON config ((true))";
    assert_eq!(counts(schema, "--rows 60", &["visits", "config"]), ["60", "1"]);
}

#[test]
fn an_optional_owner_passes_its_tenant_on() {
    let schema = "CREATE TABLE accounts (id int PRIMARY KEY);
        CREATE TABLE fields (id int PRIMARY KEY, account_id int REFERENCES accounts);
        CREATE TABLE trees (id int PRIMARY KEY, field_id int REFERENCES fields);
        CREATE TABLE wallets (id int PRIMARY KEY, account_id int REFERENCES accounts, tree_id int NOT NULL REFERENCES trees)";
    let within = "wallets w, trees t, fields f WHERE t.id = tree_id AND f.id = field_id AND f.account_id = w.account_id";
    assert_eq!(counts(schema, "--rows 300 --rows accounts=20", &["wallets", within]), ["300", "300"]);
}

#[test]
fn a_tenant_that_requires_an_owner_gets_one_of_its_own_users() {
    let tables = [
        "CREATE TABLE users (id serial PRIMARY KEY, account_id int NOT NULL);",
        "CREATE TABLE accounts (id serial PRIMARY KEY, owner_id int NOT NULL);",
    ];
    let keys = "ALTER TABLE users ADD FOREIGN KEY (account_id) REFERENCES accounts;
        ALTER TABLE accounts ADD FOREIGN KEY (owner_id) REFERENCES users";
    for [first, second] in [tables, [tables[1], tables[0]]] {
        let own = "accounts a JOIN users u ON u.id = owner_id AND account_id = a.id";
        assert_eq!(counts(&format!("{first}{second}{keys}"), "--rows accounts=20,users=200", &[own]), ["20"]);
    }
}

#[test]
fn a_number_that_is_a_month_or_a_kind_has_few_values() {
    let schema = "CREATE TABLE t (cal_month int, cal_year smallint, status int, price_per_month int)";
    let queries = [
        "(SELECT DISTINCT cal_month FROM t) months",
        "t WHERE cal_year BETWEEN 2000 AND 2030 AND status <= 5",
        "(SELECT 1 FROM t HAVING max(price_per_month) > 12) prices",
    ];
    assert_eq!(counts(schema, "--rows 400", &queries), ["12", "400", "1"]);
}

#[test]
fn users_who_are_referred_to_in_many_roles_do_not_displace_the_tenant() {
    let schema = "CREATE TABLE families (id int PRIMARY KEY); CREATE TABLE users (id int PRIMARY KEY);
        CREATE TABLE places (id int PRIMARY KEY, family_id int NOT NULL, added_by int REFERENCES users);
        CREATE TABLE people (id int PRIMARY KEY, family_id int NOT NULL, user_id int REFERENCES users);
        CREATE TABLE scans (id int PRIMARY KEY, family_id int NOT NULL, user_id int NOT NULL REFERENCES users,
            checked_by int REFERENCES users, person_id int REFERENCES people)";
    let within = "scans s JOIN people p ON p.id = person_id AND p.family_id = s.family_id";
    assert_eq!(counts(schema, "--rows 300 --rows families=20", &[within]), ["300"]);
}

#[test]
fn two_keys_to_one_row_both_hold_though_the_tenant_comes_last() {
    let schema = "SET shardlab.foreign_keys = on; CREATE TABLE shops (id int PRIMARY KEY);
        CREATE TABLE holders (id int PRIMARY KEY, shop_id int NOT NULL REFERENCES shops, UNIQUE (id, shop_id));
        CREATE TABLE cards (id int PRIMARY KEY, shop_id int NOT NULL REFERENCES shops, holder_id int NOT NULL,
            UNIQUE (id, shop_id), UNIQUE (id, holder_id), FOREIGN KEY (holder_id, shop_id) REFERENCES holders (id, shop_id));
        CREATE TABLE visits (shop_id int NOT NULL REFERENCES shops, holder_id int, card_id int,
            FOREIGN KEY (holder_id, shop_id) REFERENCES holders (id, shop_id),
            FOREIGN KEY (card_id, holder_id) REFERENCES cards (id, holder_id),
            FOREIGN KEY (card_id, shop_id) REFERENCES cards (id, shop_id))";
    assert_eq!(counts(schema, "--rows 200 --rows shops=10", &["visits WHERE card_id IS NOT NULL"]), ["200"]);
}
