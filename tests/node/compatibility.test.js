// Workspaces that an earlier release saved open with the same rows, in the same shards, on the same nodes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { rowTexts } from "../fixtures/rows.js";
import { finish, rows, session } from "./session.js";

const fixture = (name) => readFileSync(new URL(`../fixtures/format-1/${name}`, import.meta.url), "utf8");

for (const profile of ["native", "citus", "citus6", "teradata", "polardbx"]) {
  test(`a ${profile} workspace of format 1 opens with its rows in their places`, () => {
    const lab = session();
    finish(lab.restore(fixture(`${profile}.json`), [], true));
    for (const [query, expected] of Object.entries(JSON.parse(fixture(`${profile}.rows.json`)))) {
      assert.deepEqual(rowTexts(rows(lab, query)), expected, query);
    }
  });
}

// Each write and definition there that failed or was skipped in the first release would run today.
test("what the first release did not carry out changes no row, however often it is saved and opened", () => {
  let saved = fixture("failures.json");
  for (const round of ["as it was saved", "saved again"]) {
    const lab = session();
    finish(lab.restore(saved, [], true));
    saved = lab.save({});
    for (const [query, expected] of Object.entries(JSON.parse(fixture("failures.rows.json"))))
      assert.deepEqual(rowTexts(rows(lab, query)), expected, `${round}: ${query}`);
    const anew = "WITH gone AS (DELETE FROM stock RETURNING id) SELECT count(*) > 0 FROM gone";
    assert.deepEqual(rows(lab, anew), [[true]]);
  }
});
