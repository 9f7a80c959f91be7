// What the tests on real servers share.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";

const SHARDLAB = resolve(process.env.SHARDLAB_BIN ?? "target/debug/shardlab");

/** Runs the command line, and returns what it printed. `call` has spaces between its arguments. */
export function shardlab(cwd, call, input) {
  return execFileSync(SHARDLAB, call.split(" "), { cwd, input, encoding: "utf8", maxBuffer: Infinity });
}

export function fixture(name) {
  return readFileSync(new URL(`../fixtures/schemas/${name}`, import.meta.url), "utf8");
}

/** The options of a test that reads others' files. */
export const needsCorpus = { skip: !process.env.SHARDLAB_CORPUS && "SHARDLAB_CORPUS is not set" };

export function corpus(name) {
  return readFileSync(join(process.env.SHARDLAB_CORPUS, name), "utf8");
}

/** Takes out of an export or a migration the clauses and calls that place rows, so that one server can run it. */
export function withoutPlacement(sql) {
  return sql
    .replace(/^SELECT (create_\w+_table|truncate_local_data|isolate_tenant|citus_add_local).*;$/gm, "")
    .replace(/^CREATE EXTENSION IF NOT EXISTS citus;$/gm, "")
    .replace(/ DISTRIBUTED (BY \(.*\)|REPLICATED|RANDOMLY);$/gm, ";")
    .replace(/ (SINGLE|BROADCAST|PARTITION BY (KEY|HASH)\(.*\) PARTITIONS \d+);$/gm, ";");
}

/** The lines that only one of two lists has, each after its sign. */
export function differences(before, after) {
  const [old, present] = [new Set(before), new Set(after)];
  const only = (lines, others, sign) =>
    lines.filter((line) => !others.has(line)).map((line) => `${sign} ${line}`);
  return [...only(before, present, "-"), ...only(after, old, "+")];
}
