// Tables that fill several batches, which generated queries would take too long on.

const columns = Object.entries({ a: "int", b: "bigint", c: "text", d: "numeric" }).map(([name, type]) => ({
  name,
  type,
}));

/** In `facts`, a third of `b` is one value, and a few decimals outgrow a word. */
export const LARGE_TABLES = [
  {
    name: "facts",
    columns,
    rows: `SELECT i, CASE WHEN i % 3 = 0 THEN 7 WHEN i % 11 > 0 THEN i * 7919 % 6007 END, nullif('key-' || i * 31 % 4999, 'key-1'),
      CASE WHEN i % 4500 = 0 THEN 1e20 WHEN i % 13 > 0 THEN (i * 17 % 1000 - 300) * 0.01 END FROM generate_series(1, 10000) i`,
  },
  { name: "keys", columns, rows: "SELECT i, i % 50, 'key-' || i, i * 0.25 FROM generate_series(3, 5000) i" },
];

const digest = (query) => `SELECT count(*), md5(string_agg(x, ',' ORDER BY x)) FROM (${query}) q (x)`;

export const LARGE_QUERIES = [
  ...["JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"].map(
    (join) =>
      `SELECT count(*), count(f.a), count(k.a), sum(f.d * k.b), min(k.c) FROM facts f ${join} keys k ON f.b = k.a`,
  ),
  "SELECT k.b, count(*), sum(f.d), avg(f.a), max(f.c), count(DISTINCT f.b) FROM facts f JOIN keys k USING (c) GROUP BY ROLLUP (k.b)",
  "SELECT count(*), sum(f.a) FROM facts f JOIN keys k ON f.b = k.a AND f.d < k.d JOIN keys m ON m.a = k.b",
  "SELECT count(*) FILTER (WHERE b IN (SELECT a FROM keys)), count(*) FILTER (WHERE b NOT IN (SELECT a FROM keys)) FROM facts",
  "SELECT count(*) FROM keys k WHERE NOT EXISTS (SELECT FROM facts f WHERE f.b = k.a AND f.a > k.a)",
  "SELECT count(*), sum(a) FROM facts f WHERE d > (SELECT avg(d) FROM keys k WHERE k.b = f.b AND k.a < 20)",
  "SELECT a, c, d FROM facts ORDER BY d DESC NULLS LAST, c, a LIMIT 5 OFFSET 4200",
  "SELECT stddev(a), var_pop(d), percentile_disc(0.9) WITHIN GROUP (ORDER BY d) FROM facts",
  digest(
    "SELECT concat_ws('|', b, count(*), min(a), max(c), min(d), sum(d), array_agg(a % 5 ORDER BY a)) FROM facts GROUP BY b",
  ),
  digest("SELECT c FROM facts EXCEPT ALL SELECT c FROM keys"),
  digest("SELECT DISTINCT CASE WHEN d > 3 OR c LIKE '%99%' THEN c ELSE coalesce(b, -a)::text END FROM facts"),
  digest(
    "SELECT concat_ws('|', a, rank() OVER (PARTITION BY b ORDER BY d), sum(d) OVER (PARTITION BY b ORDER BY a)) FROM facts",
  ),
  digest(
    "SELECT concat_ws('|', a, max(c) OVER w, sum(d) OVER w, lag(b, 5000) OVER w) FROM facts WINDOW w AS (ORDER BY a RANGE BETWEEN 20 PRECEDING AND 5 FOLLOWING)",
  ),
];
