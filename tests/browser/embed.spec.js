import { readFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";
import { expect, JOIN, lab, lastResult, resultCells, shop, test } from "./embed-support.js";

const COUNTER = "CREATE TABLE t (n int) DISTRIBUTED BY (n); INSERT INTO t VALUES (1), (2)";
const ADD_AND_COUNT = "INSERT INTO t VALUES (3); SELECT count(*) FROM t";
const ENDLESS =
  "SELECT count(*) FROM generate_series(1, 1000000) AS a, generate_series(1, 1000000) AS b WHERE a + b = 7";
const SPACER = "<br>".repeat(200);

const button = (scope, name) => scope.getByRole("button", { name, exact: true });

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("an example reads as a code block, and its set-up stays hidden", async ({ page, visit }) => {
    await visit(lab("", "SELECT 1", COUNTER));
    await expect(page.getByText("SELECT 1")).toBeVisible();
    await expect(page.getByText("CREATE TABLE")).toBeHidden();
  });
});

test("under 15 KB loads until an example comes into view", async ({ page, visit, dist }) => {
  const responses = [];
  page.on("response", (response) => response.url().startsWith(dist) && responses.push(response));
  await visit(SPACER + lab("autorun", "SELECT 6 * 7"));
  await page.waitForLoadState("networkidle");
  const bodies = await Promise.all(responses.map((response) => response.body()));
  expect(bodies.reduce((sum, body) => sum + brotliCompressSync(body).length, 0)).toBeLessThan(15_000);
  expect(page.workers()).toHaveLength(0);

  await page.locator("shard-lab").scrollIntoViewIfNeeded();
  await expect(resultCells(page)).toHaveText(["42"]);
});

test("twenty isolated examples share one worker and one download", async ({ page, visit }) => {
  const engines = [];
  page.on("request", (request) => request.url().endsWith(".wasm") && engines.push(request));
  await visit(lab("autorun", ADD_AND_COUNT, COUNTER).repeat(20));
  for (const example of await page.locator("shard-lab").all()) {
    await example.scrollIntoViewIfNeeded();
    await expect(resultCells(example)).toHaveText(["3"]);
  }
  expect(page.workers()).toHaveLength(1);
  expect(engines).toHaveLength(1);
});

test("attributes choose the cluster, and the event has every statement's result", async ({ page, visit }) => {
  await visit(lab('profile="citus" nodes="3" shards="6" autorun', `${COUNTER}; SELECT sum(n) FROM t`));
  const { rows, trace } = await lastResult(page);
  expect([rows, trace.nodes, trace.shards_touched]).toEqual([[[3]], 3, 6]);
  expect(await page.evaluate(() => window.events.map(({ results }) => results.length))).toEqual([3]);
});

test("a wrong attribute or a failing set-up is named", async ({ page, visit }) => {
  await visit(
    lab('nodes="many" autorun', "SELECT 1") +
      lab('profile="oracle" autorun', "SELECT 1") +
      lab('view="chart" autorun', "SELECT 1") +
      lab("autorun", "SELECT 1", "SELECT * FROM absent"),
  );
  await expect(page.getByRole("alert")).toHaveText([
    /nodes="many"/,
    /oracle/,
    /no view called "chart"/,
    /set-up failed.*absent/,
  ]);
});

test("running again starts from the set-up, and Reset brings back the author's SQL", async ({
  page,
  visit,
}) => {
  await visit(lab("", ADD_AND_COUNT, COUNTER));
  await button(page, "Run").click();
  await expect(resultCells(page)).toHaveText(["3"]);
  await page.getByRole("textbox").fill("INSERT INTO t VALUES (7), (8); SELECT count(*) FROM t");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(resultCells(page)).toHaveText(["4"]);
  await button(page, "Reset").click();
  await expect(page.getByRole("textbox")).toHaveText(ADD_AND_COUNT);
  await expect(resultCells(page)).toHaveCount(0);
});

test("a named cluster runs in page order, even when the reader starts at its end", async ({
  page,
  visit,
}) => {
  await visit(
    lab('cluster="c" hidden', COUNTER) +
      lab('cluster="c" id="first"', ADD_AND_COUNT) +
      SPACER +
      lab('cluster="c" id="second"', ADD_AND_COUNT),
  );
  const [first, second] = [page.locator("#first"), page.locator("#second")];
  await second.scrollIntoViewIfNeeded();
  await button(second, "Run").click();
  await expect(resultCells(second)).toHaveText(["4"]);
  expect(await page.evaluate(() => window.events.map(({ id }) => id))).toEqual(["first", "second"]);

  await first.getByRole("textbox").fill("TRUNCATE t");
  await button(first, "Run").click();
  await expect(resultCells(second)).toHaveText(["1"]);
});

test("one example's failure or cancel spares the others", async ({ page, visit }) => {
  await visit(
    lab('id="slow" autorun', ENDLESS) +
      lab('id="bad" autorun', "SELECT 1 / 0") +
      lab('id="good" autorun', "SELECT 5"),
  );
  await expect(page.locator("#bad").getByRole("alert")).toContainText("division by zero");
  await expect(resultCells(page.locator("#good"))).toHaveText(["5"]);
  await button(page.locator("#slow"), "Cancel").click();
  await expect(page.locator("#slow")).toContainText("Cancelled");
  await page.locator("#good").getByRole("textbox").fill("SELECT 6");
  await button(page.locator("#good"), "Run").click();
  await expect(resultCells(page.locator("#good"))).toHaveText(["6"]);
});

test("client-side navigation releases the cluster, and the next page starts afresh", async ({
  page,
  visit,
}) => {
  const example = lab('cluster="c" hidden', COUNTER) + lab('cluster="c" autorun', ADD_AND_COUNT);
  await visit(example);
  await expect(resultCells(page)).toHaveText(["3"]);
  const closed = page.workers()[0].waitForEvent("close");
  await page.evaluate(() => document.querySelector("main").replaceChildren());
  await closed;
  expect(page.workers()).toEqual([]);
  await page.evaluate(
    (html) => document.querySelector("main").insertAdjacentHTML("beforeend", html),
    example,
  );
  await expect(resultCells(page)).toHaveText(["3"]);
});

test("an earlier statement is drawn over the tables of that time", async ({ page, visit }) => {
  await visit(lab('view="placement" autorun', `${shop(200)}\nTRUNCATE orders`));
  const cluster = page.locator("shardlab-cluster");
  await expect(cluster).toContainText("by id · 0 rows");
  await page.getByRole("combobox", { name: "Statement" }).selectOption({ index: 3 });
  await expect(cluster).not.toContainText("by id · 0 rows");
});

test("the compare view weighs the named designs, or else the offered fix", async ({ page, visit }) => {
  const design = "-- design Copies: ALTER TABLE customers SET DISTRIBUTED REPLICATED";
  await visit(lab('view="compare" autorun', `${shop(200)}\n${design}\n${JOIN}`));
  const names = page.getByRole("group", { name: "Whole workload" }).getByRole("columnheader");
  await expect(names).toContainText(["Current", "Copies"]);
  const { trace } = await lastResult(page);
  await expect(page.getByRole("row", { name: "Rows moved" }).first().getByRole("cell")).toHaveText([
    String(trace.rows_moved),
    /^\s*0/,
  ]);

  await page.getByRole("textbox").fill(shop(200) + JOIN);
  await button(page, "Run").click();
  await expect(names).toContainText(["Current", trace.steps.find(({ fix }) => fix).fix.label]);
});

test("the theme follows the page's, also when it changes", async ({ page, visit }) => {
  await visit(lab("", "SELECT 1"));
  const frame = page.getByRole("group", { name: "Runnable SQL example" });
  await expect(frame).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await page.addStyleTag({ content: "body { color: oklch(0.9 0 0); background: #111 }" });
  await expect(frame).toHaveCSS("background-color", "rgb(27, 29, 33)");
});

test("every view works under the Content-Security-Policy that the docs give", async ({
  page,
  visit,
  dist,
}) => {
  const [, policy] = /^Content-Security-Policy: (.*)$/m.exec(readFileSync("docs/embedding.md", "utf8"));
  const allowed = policy.replaceAll("https://example.com", new URL(dist).origin);
  await page.addInitScript(() => {
    window.violations = [];
    addEventListener("securitypolicyviolation", (event) => window.violations.push(event.violatedDirective));
  });
  await visit(lab("autorun", JOIN, shop(100)), {
    headers: { "content-security-policy": `default-src 'self'; ${allowed}` },
  });
  for (const view of ["Placement", "Movement", "Skew", "Plan", "Pipeline"]) {
    await button(page, view).click();
    await expect(page.locator("svg.picture").first()).toBeVisible();
  }
  expect(await page.evaluate(() => window.violations)).toEqual([]);
});

test("the playground opens with the set-up and the edited SQL", async ({ page, visit }) => {
  await visit(lab('nodes="3"', "SELECT 1", COUNTER));
  const link = page.getByRole("link", { name: "Open in playground" });
  const before = await link.getAttribute("href");
  await page.getByRole("textbox").fill("SELECT 40 + count(*) FROM t");
  await expect(link).not.toHaveAttribute("href", before);
  await page.goto(await link.getAttribute("href"));
  await expect(resultCells(page)).toHaveText(["42"]);
});

test("an iframe shows an example on a page without scripts", async ({ page, visit, dist }) => {
  const fragment = new URLSearchParams({
    setup: COUNTER,
    sql: ADD_AND_COUNT,
    view: "placement",
    autorun: "",
  });
  await visit(
    `<iframe title="Example" width="700" height="800" src="${dist}site/embed.html#${fragment}"></iframe>`,
    { script: false },
  );
  const frame = page.frameLocator("iframe");
  await expect(resultCells(frame)).toHaveText(["3"]);
  await expect(frame.getByRole("slider", { name: "Shards of t" })).toBeVisible();
});
