// Runs exported workloads under the real pgbench.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { loadPostgres } from "./catalogs.js";
import { PostgresServer } from "./postgres.js";
import { fixture, shardlab, withoutPlacement } from "./support.js";

const WORKLOAD = String.raw`
-- name: Look up
-- weight: 6
BEGIN;
SELECT token FROM orders WHERE id = $1 AND shop_id = $2 \gset
SELECT number FROM orders WHERE token = :token \gset
SELECT l.price FROM lines l WHERE l.id = $1 AND l.order_id = $2 \gset
SELECT count(*) FROM orders WHERE number BETWEEN $1 AND $2 AND id = ANY($3) AND shop_id IN ($4, $5);
COMMIT;

-- name: Buy
-- weight: 3
BEGIN;
INSERT INTO orders (id, shop_id, number, token) VALUES ($1, $2, $3, md5(random()::text));
INSERT INTO lines (id, order_id, price) VALUES ($1, $2, $3);
COMMIT;

-- name: Rename
-- weight: 1
\set shop random_zipfian(1, 5, 1.5)
\set change -(:shop % 2)
\set word CASE WHEN :change = 0 THEN 'even' ELSE 'odd' END
BEGIN;
\if :shop = 1
UPDATE shops SET name = 'first-:shop-:word' WHERE id = 0-:change;
\elif NOT (:shop > 3)
UPDATE shops SET name = :word WHERE id = :shop;
\sleep 10 us
\else
SELECT 1;
\endif
COMMIT;
`;

let server;
before(() => (server = new PostgresServer()));
after(() => server.stop());

/** Returns what pgbench printed. */
function bench(database, setup, workload, ...options) {
  writeFileSync(join(server.folder, "workload.sql"), workload);
  server.shell(shardlab(server.folder, "export --to pgbench --workload workload.sql -", setup));
  const report = server.shell(
    `PGDATABASE=${database} sh pgbench/run.sh --random-seed=1 ${options.join(" ")}`,
  );
  assert.match(report, /number of failed transactions: 0 /);
  return report;
}

const query = (database, sql) =>
  server.psql(sql, `--dbname=${database}`, "--no-align", "--tuples-only").trim();

test("scripts run by their weights, on the server's own keys", () => {
  // No key of the server's is among those that the design was tried with, and \gset fails unless it finds its row.
  const elsewhere = `TRUNCATE refunds, lines, orders;
    INSERT INTO orders (id, shop_id, number, token) SELECT n, n % 5 + 1, -n, 'it''s ' || n FROM generate_series(901, 950) n;
    INSERT INTO lines SELECT -n, n % 50 + 901, 5 FROM generate_series(1, 200) n;`;
  const database = loadPostgres(server, fixture("shop.sql") + elsewhere);
  const report = bench(database, fixture("shop.sql"), WORKLOAD, "--client=3", "--transactions=200");
  assert.match(report, /actually processed: 600\/600/);
  assert.deepEqual(
    Array.from(report.matchAll(/- weight: (\d+)/g), ([, weight]) => weight),
    ["6", "3", "1"],
  );
  const bought = report.match(/02-buy.sql\n.*\n - (\d+) transactions/)[1];
  const added = "SELECT count(*) FROM orders o JOIN lines l ON l.order_id = o.id WHERE o.id > 950";
  assert.equal(query(database, added), bought);
  assert.equal(
    query(database, "SELECT string_agg(name, ' ' ORDER BY id) FROM shops WHERE id < 4"),
    "first-1-odd even odd",
  );
  // A second run counts its new keys on from the first's.
  bench(database, fixture("shop.sql"), WORKLOAD, "--client=3", "--transactions=20");
});

test("a result that may be NULL leaves no hole in the next statement", () => {
  const workload = String.raw`BEGIN;
SELECT max(id) AS newest, max(placed) AS day FROM orders WHERE number <= 40 \gset
SELECT reason FROM refunds WHERE id = 1 \gset
UPDATE refunds SET reason = :reason WHERE id IN (2, :newest) OR id IN (SELECT id FROM orders WHERE placed > :day);
COMMIT;`;
  const emptied = "UPDATE orders SET number = number + 100; UPDATE refunds SET reason = NULL WHERE id = 1;";
  const database = loadPostgres(server, fixture("shop.sql") + emptied);
  bench(database, fixture("shop.sql"), workload, "--transactions=2");
  assert.equal(query(database, "SELECT count(*) FROM refunds WHERE reason IS NULL"), "2");
});

test("writes that a foreign key refuses change nothing, and the run goes on", () => {
  // Ten orders have a line with a refund, which the cascade cannot delete. A new line may draw an order that is gone.
  const workload = `-- weight: 5\nDELETE FROM orders WHERE id = $1 RETURNING number;
    -- weight: 1\nINSERT INTO lines (id, order_id, price) VALUES ($1, $2, 7);`;
  const database = loadPostgres(server, fixture("shop.sql"));
  const report = bench(database, fixture("shop.sql"), workload, "--transactions=900");
  assert.match(report, /actually processed: 900\/900/);
  assert.equal(query(database, "SELECT count(*) FROM orders"), "10");
});

test("a refusal that cannot be caught has a note", () => {
  const deferred = `${fixture("shop.sql")} ALTER TABLE refunds ALTER CONSTRAINT refunds_line_id_fkey INITIALLY DEFERRED;`;
  writeFileSync(join(server.folder, "workload.sql"), "DELETE FROM lines WHERE id = $1");
  const bundle = shardlab(server.folder, "export --to pgbench --workload workload.sql -", deferred);
  assert.match(bundle, /deletes rows of lines, to which refunds may still refer .* pgbench then aborts/);
});

test("a log with more statements than pgbench takes scripts runs whole", () => {
  const statements = Array.from(
    { length: 140 },
    (_, at) => `"SELECT id AS c${at} FROM orders WHERE id = ${at % 20 ? 1 : "$1"}",${1000 - at}`,
  );
  const database = loadPostgres(server, fixture("shop.sql"));
  const report = bench(
    database,
    fixture("shop.sql"),
    `query,calls\n${statements.join("\n")}\n`,
    "--transactions=300",
  );
  const weights = Array.from(report.matchAll(/- weight: (\d+)/g), ([, weight]) => Number(weight));
  assert.equal(weights.length, 128);
  assert.equal(
    weights.reduce((sum, weight) => sum + weight),
    140 * 1000 - (139 * 140) / 2,
  );
});

test("the built-in TPC-C runs", () => {
  const setup = "CALL tpcc(1);";
  const tables = [
    "warehouse",
    "district",
    "customer",
    "history",
    "orders",
    "new_order",
    "item",
    "stock",
    "order_line",
  ];
  const rows = (table) => shardlab(".", "run --format csv -", `${setup} SELECT * FROM ${table}`).trim();
  const copies = tables.map(
    (table) => `COPY ${table} FROM stdin (FORMAT csv, HEADER);\n${rows(table)}\n\\.\n`,
  );
  const schema = withoutPlacement(shardlab(".", "export --to citus -", setup));
  const database = loadPostgres(
    server,
    `${schema} SET session_replication_role = replica;\n${copies.join("")}`,
  );
  const orders = Number(query(database, "SELECT count(*) FROM orders"));
  assert.match(bench(database, setup, "tpcc", "--transactions=100"), /actually processed: 100\/100/);
  assert.ok(Number(query(database, "SELECT count(*) FROM orders")) > orders + 30);
});
