// The written scripts of `scripts/`, a statement to a line, on PostgreSQL and under several layouts.
// A comment at the end of CREATE TABLE, as in `/* by id, index org */`, names a shard key and a global index.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { after, test } from "node:test";
import { difference } from "./compare.js";
import { ENGINES, runShardlab } from "./engines.js";
import { Postgres } from "./postgres.js";

const FOLDER = new URL("scripts/", import.meta.url);
const SETTINGS = ["SET shardlab.nodes = 3", "SET shardlab.shards = 5", "SET shardlab.foreign_keys = on"];
const LAYOUTS = {
  local: () => "",
  hashed: (key) => `DISTRIBUTED BY (${key})`,
  random: () => "DISTRIBUTED RANDOMLY",
};

/** What Shardlab runs for one statement. The first result is that statement's. */
function placed(statement, layout) {
  const [, definition, key, index] = statement.match(/^(.*)\/\* by (\w+)(?:, index (\w+))? \*\/$/) ?? [];
  if (!definition) return [statement];
  const table = definition.split(" ")[2];
  const indexes = index && layout !== "local" ? [`CREATE GLOBAL INDEX ON ${table} (${index})`] : [];
  return [definition + LAYOUTS[layout](key), ...indexes];
}

const postgres = await Postgres.start();
after(() => postgres.close());

for (const file of readdirSync(FOLDER)) {
  test(`${file} gives PostgreSQL's answers`, async () => {
    const lines = readFileSync(new URL(file, FOLDER), "utf8").split("\n");
    const statements = lines.filter((line) => line.endsWith(";")).map((line) => line.slice(0, -1));
    await postgres.reset();
    const expected = [];
    for (const statement of statements) expected.push(await postgres.run(statement));

    for (const engine of ENGINES) {
      for (const layout of Object.keys(LAYOUTS)) {
        const groups = statements.map((statement) => placed(statement, layout));
        const results = runShardlab([...SETTINGS, ...groups.flat()], engine).slice(SETTINGS.length);
        statements.forEach((statement, at) => {
          const [actual] = results.splice(0, groups[at].length);
          const options = { exact: true, writes: /^(INSERT|UPDATE|DELETE|MERGE)/.test(statement) };
          assert.equal(
            difference(actual, expected[at], options),
            undefined,
            `${engine}, ${layout}: ${statement}`,
          );
        });
      }
    }
  });
}
