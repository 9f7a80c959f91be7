import assert from "node:assert/strict";
import { test } from "node:test";
import { marks, readPages } from "../../www/course/lessons.js";
import { finish, rows, session } from "./session.js";

const lessons = readPages().filter((page) => page.challenge);
const SAME_ANSWERS = "The same answers, from the same rows";

/** The goals that an attempt misses, or the error that it ends in. */
function judgeOf(name) {
  const { setup, task, rewrite } = lessons.find((lesson) => lesson.name === name).challenge;
  const start = session(setup);
  const missed = (attempt) => {
    try {
      return finish(start.judge(task, attempt, rewrite)).flatMap((goal) => (goal.met ? [] : goal.wanted));
    } catch (error) {
      if (error instanceof Error) throw error;
      return [`error: ${error.message}`];
    }
  };
  return { start, missed };
}

/** Every cell and headline figure that a lesson's examples give. */
function figuresOf(tokens) {
  const shared = session();
  return tokens
    .filter((token) => marks(token).includes("shardlab"))
    .flatMap((token) => {
      const cluster = marks(token).includes("cluster=lesson") ? shared : session();
      const { history } = finish(cluster.run(token.text, {}));
      const { rows, trace, error } = finish(cluster.result(history.length - 1));
      assert.equal(Boolean(error), marks(token).includes("fails"), token.text);
      if (marks(token).includes("hidden")) return [];
      return [...rows.flat(), trace.rows_moved, trace.rows_gathered, trace.shards_touched].map(Number);
    });
}

for (const { name, challenge, solution, tokens } of lessons) {
  test(`${name}: the starting point misses a goal, and the solution meets them all`, () => {
    const { missed } = judgeOf(name);
    assert.match(missed(challenge.start)[0], name === "outer-joins" ? /^error: complex joins/ : /^(?!error)/);
    assert.deepEqual(missed(solution), []);
  });

  test(`${name}: each number in bold is one that an example gives`, () => {
    const text = tokens.map((token) => token.raw).join("");
    const claimed = [...text.matchAll(/\*\*([\d,]+)\*\*/g)].map(([, number]) => +number.replaceAll(",", ""));
    const figures = figuresOf(tokens);
    assert.ok(claimed.length > 0);
    assert.deepEqual(
      claimed.filter((number) => !figures.includes(number)),
      [],
    );
  });

  if (challenge.rewrite) continue;
  test(`${name}: replicating, gathering or deleting everything does not pass`, () => {
    const { start, missed } = judgeOf(name);
    const tables = finish(start.overview()).tables.map((table) => table.name);
    const everywhere = (change) => tables.map((table) => `ALTER TABLE ${table} SET ${change};`).join("");
    assert.match(missed(everywhere("DISTRIBUTED REPLICATED")).join(), /Storage/);
    assert.match(missed(everywhere("DISTRIBUTED LOCALLY")).join(), /Skew of the stored/);
    assert.notDeepEqual(missed(everywhere("SHARDS 1")), []);
    assert.ok(missed(`${solution} DELETE FROM ${tables[0]};`).includes(SAME_ANSWERS));
    assert.ok(missed(`${solution} SET shardlab.nodes = 1;`).includes("The same nodes and profile"));
  });
}

test("a right solution passes however it is written", () => {
  const others = {
    "where-a-row-goes": "ALTER TABLE orders SET DISTRIBUTED RANDOMLY",
    "co-located-joins": `CREATE TABLE copy AS SELECT * FROM orders; DROP TABLE orders;
      SELECT create_distributed_table('copy', 'customer_id'); ALTER TABLE copy RENAME TO orders`,
    aggregation: "select o.city, sum(o.total) as sales from orders o group by 1 order by 2",
    growing: [0, 1, 2, 3, 4, 5].map((shard) => `ALTER TABLE orders MOVE SHARD ${shard} TO NODE 4;`).join(""),
  };
  for (const [name, attempt] of Object.entries(others))
    assert.deepEqual(judgeOf(name).missed(attempt), [], name);
});

test("a rewrite has to compute its answer, in one statement", () => {
  const { start, missed } = judgeOf("aggregation");
  const answer = rows(start, "SELECT city, sum(total) FROM orders GROUP BY city");
  const typedIn = `VALUES ${answer.map(([city, total]) => `('${city}', ${total})`).join()}`;
  assert.deepEqual(missed(typedIn), [SAME_ANSWERS]);
  for (const attempt of ["", "SELECT 1; SELECT 2"]) assert.match(missed(attempt)[0], /exactly one statement/);
});

test("a goal that the judge does not know is an error", () => {
  assert.throws(() => finish(session().judge("-- goal: speed <= 1\nSELECT 1", "", false)), {
    message: '"speed <= 1" is not a goal',
  });
});
