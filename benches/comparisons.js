/** Shardlab beside its peers. A suite reports each figure by name, with the answer that it got. */

import { COLOCATED, events, MILLION, pair, REPARTITIONED } from "./tables.js";
import { peakMemory, repeated, timed } from "./timing.js";
import { runStandard } from "./standards.js";

const FILTERS = {
  LIKE: "path LIKE '%/item/12%'",
  IN: "kind IN ('basket', 'purchase', 'refund') AND account % 10 IN (1, 3, 7)",
  OR: "amount > 900 OR account < 5000 OR city = 'city 7'",
  extract: "extract(year FROM day) = 2023 AND extract(month FROM day) <= 6",
};

const SHAPES = {
  ...Object.fromEntries(
    Object.entries(FILTERS).map(([name, filter]) => [
      `A filter with ${name}`,
      `SELECT count(*), sum(amount) FROM events WHERE ${filter}`,
    ]),
  ),
  "A filter with all four": `SELECT count(*) FROM events
    WHERE (${FILTERS.LIKE} OR kind IN ('purchase', 'refund')) AND extract(year FROM day) = 2023`,
  "`count(DISTINCT …)` by group":
    "SELECT kind, count(DISTINCT account) FROM events GROUP BY kind ORDER BY kind",
  "GROUP BY text": "SELECT city, count(*), avg(amount), max(day) FROM events GROUP BY city ORDER BY city",
  "GROUP BY month, with CASE": `SELECT extract(year FROM day), extract(month FROM day),
    sum(CASE WHEN kind = 'refund' THEN -amount ELSE amount END) FROM events GROUP BY 1, 2 ORDER BY 1, 2`,
  "Text functions": `SELECT upper(substring(path, 7, 2)), max(length(city)), count(*)
    FROM events GROUP BY 1 ORDER BY 1`,
  "A sum of decimal quotients": "SELECT sum(amount / (account + 1)) FROM events",
  "A standard deviation of floats": "SELECT stddev(CAST(amount AS double precision)) FROM events",
  "A filter with a regular expression": "SELECT count(*) FROM events WHERE path ~ '^/shop/[0-9]*7/item/.*1$'",
  "A window": `SELECT count(*), sum(total) FROM (SELECT row_number() OVER w AS place, sum(amount) OVER w AS total
    FROM events WINDOW w AS (PARTITION BY account ORDER BY day, id)) AS ranked WHERE place <= 3`,
  "A sort": "SELECT id FROM events ORDER BY amount, id LIMIT 5 OFFSET 999990",
  "The top ten": "SELECT id, path FROM events ORDER BY amount DESC, id LIMIT 10",
};

const STATEMENTS = 1000;

export const comparisons = {
  async start(open, report) {
    report("Cold start to first result", await timed(async () => (await open()).query("SELECT 1")));
  },

  async joins(open, report) {
    const engine = await open();
    const time = async (name, sql) => report(name, await repeated(() => engine.query(sql)));
    report("Load 2M rows", {
      ...(await timed(() => engine.query(pair(engine, MILLION)))),
      answer: undefined,
    });
    if (engine.analyze) await engine.query(engine.analyze);
    await time("1M × 1M join, co-located", COLOCATED);
    await time("The same, with a filter", `${COLOCATED} WHERE a.k % 10 < 9`);
    await time("1M × 1M join, both sides repartitioned", REPARTITIONED);
    await time("Repartitioned, with a filter", `${REPARTITIONED} WHERE a.id % 10 < 9`);
    await time(
      "GROUP BY, 1M rows in 1,000 groups",
      "SELECT k % 1000, count(*), sum(id) FROM a GROUP BY 1 ORDER BY 1",
    );
    await time(
      "GROUP BY, 1M rows in 1M groups",
      "SELECT count(*), max(c) FROM (SELECT k, count(*) AS c FROM a GROUP BY k) AS g",
    );
    report("Peak memory on the 1M × 1M work", peakMemory());
  },

  async text(open, report) {
    const { placedBy, series, analyze, query } = await open();
    await query(`
      CREATE TABLE customers (code text) ${placedBy("code")};
      CREATE TABLE shipments (id int, code text) ${placedBy("code")};
      INSERT INTO customers SELECT 'customer-' || n FROM ${series(100_000)};
      INSERT INTO shipments SELECT n, 'customer-' || (n * 31 % 100000 + 1) FROM ${series(2 * MILLION)};
      ${analyze ?? ""}`);
    const sql = "SELECT count(*) FROM customers c JOIN shipments s ON s.code = c.code";
    report("100k × 2M join on text keys", await repeated(() => query(sql)));
  },

  /** sql.js has neither dates nor decimals. */
  async shapes(open, report, { name }) {
    if (name === "sql.js") return;
    const engine = await open();
    await engine.query(events(engine) + (engine.analyze ?? ""));
    for (const [shape, sql] of Object.entries(SHAPES)) report(shape, await repeated(() => engine.query(sql)));
  },

  /** In one script, the statements share a call's cost, and for PGlite one commit. */
  async single(open, report) {
    const rows = 100_000;
    const { placedBy, series, analyze, query } = await open();
    await query(`
      CREATE TABLE t (id int PRIMARY KEY, v int, note text) ${placedBy("id")};
      INSERT INTO t SELECT n, n, 'row ' || n FROM ${series(rows)}; ${analyze ?? ""}`);
    let next = 0;
    const stored = () => ((++next * 7919) % rows) + 1;
    const ways = {
      "in one script": (statements) => query(statements.join(";")),
      "a call for each": async (statements) => {
        for (const statement of statements) await query(statement);
      },
    };
    const time = async (name, statement) => {
      for (const [way, run] of Object.entries(ways)) {
        const figure = await repeated(() => run(Array.from({ length: STATEMENTS }, statement)));
        const answer = await query("SELECT count(*), sum(v) FROM t");
        report(`1,000 one-row ${name}, ${way}`, { ...figure, answer });
      }
    };
    await time("SELECTs", () => `SELECT v, note FROM t WHERE id = ${stored()}`);
    await time("UPDATEs", () => `UPDATE t SET v = v + 1 WHERE id = ${stored()}`);
    await time("INSERTs", () => `INSERT INTO t VALUES (${rows + ++next}, 0, 'new')`);
  },

  tpch: runStandard,
  tpcds: runStandard,
};
