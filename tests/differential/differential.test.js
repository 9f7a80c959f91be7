// Shardlab beside PostgreSQL. ROUNDS=100 runs a hundred times as long, and SEED=n starts at that seed.
// Each failure's script is saved under target/differential/, ready for `shardlab run`.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { calls } from "./calls.js";
import { Postgres, difference, runShardlab } from "./engines.js";
import { LARGE_QUERIES, LARGE_TABLES } from "./large.js";
import { Grammar } from "./queries.js";
import { Random } from "./random.js";
import { definitions, layout, schema } from "./schemas.js";
import { tower, towerTables } from "./towers.js";
import { TPCH_LAYOUTS, TPCH_QUERIES, copyTpch } from "./tpch.js";

const ROUNDS = Number(process.env.ROUNDS ?? 1);
const FIRST_SEED = Number(process.env.SEED ?? 0);
const FAILURES = new URL("../../target/differential/", import.meta.url);
const SHOWN_FAILURES = 20;

let postgres;
before(async () => (postgres = await Postgres.start()));
after(() => postgres.database.close());

const seeds = (count) => Array.from({ length: count * ROUNDS }, (_, index) => FIRST_SEED + index);

async function withExpected(cases) {
  const answered = [];
  for (const one of cases) answered.push({ ...one, expected: await postgres.run(one.sql) });
  return answered;
}

/** Runs `cases` after `setup`, and gives each one that differs with the script that repeats it. */
function failuresOf(name, setup, cases) {
  const results = runShardlab([...setup, ...cases.map(({ sql }) => sql)]);
  setup.forEach((statement, index) => assert.equal(results[index].error, null, statement));
  const failures = [];
  const script = [...setup];
  for (const [index, actual] of results.slice(setup.length).entries()) {
    const { sql, expected, ...options } = cases[index];
    const problem = difference(actual, expected, options);
    if (problem) failures.push({ file: `${name}-${index}.sql`, sql, problem, script: [...script, sql] });
    if (options.writes) script.push(sql);
    // After a wrong write, all that follows would differ too.
    if (problem && script.length > setup.length) break;
  }
  return failures;
}

/** The shortest come first, since they are the easiest to understand. */
function assertNone(failures) {
  mkdirSync(FAILURES, { recursive: true });
  for (const { file, problem, script } of failures) {
    writeFileSync(new URL(file, FAILURES), `-- ${problem.replaceAll("\n", " ")}\n${script.join(";\n")};\n`);
  }
  const shortest = failures
    .toSorted((one, other) => one.sql.length - other.sql.length)
    .slice(0, SHOWN_FAILURES);
  const report = shortest.map(({ file, sql, problem }) => `${file}: ${problem}\n  ${sql}`);
  assert.ok(failures.length === 0, `${failures.length} statements differ:\n${report.join("\n")}`);
}

/** Tries the cases that `generate` makes for each seed's schema, under two layouts. */
async function onGeneratedSchemas(name, count, generate, makeTables = schema) {
  const failures = [];
  let [made, compared] = [0, 0];
  for (const seed of seeds(count)) {
    const random = new Random(seed);
    const tables = makeTables(random);
    await postgres.reset();
    await postgres.database.exec(definitions(tables).join(";"));
    const cases = await withExpected(generate(new Grammar(random, tables)));
    // Whether a failing row is reached at all depends on the plan.
    const valid = cases.filter(({ expected }) => !expected.error);
    [made, compared] = [made + cases.length, compared + valid.length];
    for (const variant of "ab")
      failures.push(...failuresOf(`${name}-${seed}${variant}`, layout(random, tables), valid));
  }
  assertNone(failures);
  assert.ok(compared > made * 0.9, `PostgreSQL ran only ${compared} of ${made} statements`);
}

test("operators and functions give PostgreSQL's value, or fail where it does", async () => {
  const failures = [];
  for (const seed of seeds(4))
    failures.push(...failuresOf(`call-${seed}`, [], await withExpected(calls(new Random(seed)))));
  assertNone(failures);
});

test("generated queries give PostgreSQL's rows on every layout", () =>
  onGeneratedSchemas("query", 10, (grammar) => Array.from({ length: 50 }, () => grammar.queries()).flat()));

test("joins, groups and windows stacked on one another give PostgreSQL's rows on every layout", () =>
  onGeneratedSchemas(
    "tower",
    10,
    ({ random }) => random.list(100, 100, () => ({ sql: tower(random, 3) })),
    towerTables,
  ));

test("generated writes leave PostgreSQL's rows on every layout", () =>
  onGeneratedSchemas("write", 5, (grammar) => Array.from({ length: 15 }, () => grammar.write()).flat()));

test("queries over many batches, with a hot key, give PostgreSQL's rows on every layout", async () => {
  await postgres.reset();
  await postgres.database.exec(definitions(LARGE_TABLES).join(";"));
  const cases = await withExpected(LARGE_QUERIES.map((sql) => ({ sql, exact: true })));
  cases.forEach(({ expected }) => assert.ifError(expected.error));
  assertNone(
    seeds(2).flatMap((seed) => failuresOf(`large-${seed}`, layout(new Random(seed), LARGE_TABLES), cases)),
  );
});

test("the 22 TPC-H queries give PostgreSQL's rows under three layouts", async () => {
  assert.equal(TPCH_QUERIES.length, 22);
  await postgres.reset();
  await copyTpch(postgres);
  const cases = await withExpected(TPCH_QUERIES.map((sql) => ({ sql, ordered: true, exact: true })));
  cases.forEach(({ expected }) => assert.ifError(expected.error));
  assertNone(
    Object.entries(TPCH_LAYOUTS).flatMap(([name, setup]) => failuresOf(`tpch-${name}`, setup, cases)),
  );
});
