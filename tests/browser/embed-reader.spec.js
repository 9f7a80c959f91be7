/** What a reader of an embed meets off the straight path: edits, slips, small screens and bad connections. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { iframeSnippet } from "../../www/embed/snippets.ts";
import { expect, JOIN, lab, lastResult, resultCells, shop, test } from "./embed-support.js";

const COUNTER = "CREATE TABLE t (n int) DISTRIBUTED BY (n); INSERT INTO t VALUES (1), (2)";

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const playgroundLink = (scope) => scope.getByRole("link", { name: "Open in playground" });

test("the playground gets past an earlier example's error, and skips what the error skipped", async ({
  page,
  visit,
}) => {
  await visit(
    lab('cluster="c"', "SELECT 1 / 0; INSERT INTO t VALUES (3); -- never;", COUNTER) +
      lab('cluster="c"', "SELECT count(*) FROM t"),
  );
  const second = page.locator("shard-lab").last();
  const before = await playgroundLink(second).getAttribute("href");
  await button(second, "Run").click();
  await expect(resultCells(second)).toHaveText(["2"]);
  await expect(playgroundLink(second)).not.toHaveAttribute("href", before);
  await page.goto(await playgroundLink(second).getAttribute("href"));
  await expect(resultCells(page)).toHaveText(["2"]);
});

test("a result says when the SQL has changed since, and an empty editor asks only for typing", async ({
  page,
  visit,
}) => {
  await visit(lab("autorun", "SELECT 1"));
  await expect(resultCells(page)).toHaveText(["1"]);
  await page.getByRole("textbox").fill("");
  await expect(page.locator(".cm-placeholder")).toHaveText("Type SQL here.");
  await page.getByRole("textbox").fill("SELECT 2");
  await expect(page.getByText("from before your edit")).toBeVisible();
  await button(page, "Run").click();
  await expect(resultCells(page)).toHaveText(["2"]);
  await expect(page.getByText("from before your edit")).toBeHidden();
});

test("a double click on Fix writes it once", async ({ page, visit }) => {
  await visit(lab('view="movement" autorun', JOIN, shop(2000)));
  await page.getByRole("button", { name: /^Fix/ }).evaluate((fix) => {
    fix.click();
    fix.click();
  });
  await expect(page.getByRole("button", { name: /^Fix/ })).toBeHidden();
  expect((await page.getByRole("textbox").textContent()).match(/ALTER/g)).toHaveLength(1);
});

test("a profile's name may have capitals", async ({ page, visit }) => {
  await visit(lab('profile="Citus" autorun', "SHOW shardlab.profile"));
  expect((await lastResult(page)).rows).toEqual([["citus"]]);
});

test("compatibility reaches the engine, and goes along to the playground", async ({ page, visit }) => {
  await visit(lab('compatibility="1" autorun', "SHOW shardlab.compatibility"));
  await expect(resultCells(page)).toHaveText(["1"]);
  await page.goto(await playgroundLink(page).getAttribute("href"));
  await expect(resultCells(page)).toHaveText(["1"]);
});

for (const [what, file] of Object.entries({
  "the engine": /\.wasm$/,
  "the worker's script": /worker.*\.js$/,
})) {
  test(`a failed download of ${what} says so, and Run tries again`, async ({ page, context, visit }) => {
    await context.route(file, (route) => route.fulfill({ status: 503 }));
    await visit(lab("autorun", "SELECT 6 * 7"));
    await expect(page.getByRole("alert")).toContainText("could not be downloaded");
    await context.unroute(file);
    await button(page, "Run").click();
    await expect(resultCells(page)).toHaveText(["42"]);
    await expect(playgroundLink(page)).toBeVisible();
  });
}

test("Cancel gives up a download that hangs", async ({ page, context, visit }) => {
  const asked = new Promise((resolve) => context.route(/\.wasm$/, resolve, { times: 1 }));
  await visit(lab("autorun", "SELECT 6 * 7"));
  await asked;
  await button(page, "Cancel").click();
  await expect(page.getByRole("alert")).toHaveText("Cancelled.");
  await button(page, "Run").click();
  await expect(resultCells(page)).toHaveText(["42"]);
});

test.describe("on a phone", () => {
  const size = { width: 320, height: 640 };
  test.use({ viewport: size, screen: size, hasTouch: true, isMobile: true });

  test("the memory limit is the phone's, and no view scrolls sideways", async ({ page, dist }) => {
    const fragment = new URLSearchParams({ setup: shop(2000), sql: `SHOW shardlab.memory_limit; ${JOIN}` });
    await page.goto(`${dist}site/embed.html#${fragment}&autorun`);
    for (const view of ["Placement", "Movement", "Skew", "Plan", "Pipeline"]) {
      await button(page.getByRole("group", { name: "Views" }), view).click();
      await expect(page.locator(".views + section")).toBeVisible();
      await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth), view).toBe(320);
    }
    await page.getByRole("combobox", { name: "Statement" }).selectOption({ index: 0 });
    await expect(resultCells(page)).toHaveText(["256MB"]);
  });

  const LARGE = "CREATE TABLE t AS SELECT repeat('x', 100000) || i AS s FROM generate_series(1, 4000) AS i";

  test("an example that outgrows the memory limit says that it is the phone's", async ({ page, visit }) => {
    await visit(lab("id=own autorun", LARGE) + lab("id=setup autorun", "SELECT 1", LARGE));
    for (const id of ["#own", "#setup"])
      await expect(page.locator(id)).toContainText(/limit of 256 MB exceeded[^]*limit on a phone/);
  });

  test("a limit that the example sets is not blamed on the phone", async ({ page, visit }) => {
    await visit(lab("autorun", `SET shardlab.memory_limit = '16MB'; ${LARGE}`));
    await expect(page.getByRole("alert")).toContainText("limit of 16 MB exceeded");
    await expect(page.locator("shard-lab")).not.toContainText("phone");
  });
});

for (const view of ["movement", "skew", "plan", "pipeline"]) {
  test(`a shared iframe is high enough for a join's ${view}`, async ({ page, visit, dist }) => {
    const sql = `SELECT region, count(*)\nFROM orders\nJOIN customers ON orders.customer_id = customers.id\nGROUP BY 1`;
    await visit(iframeSnippet(new URL("site/", dist), { setup: shop(2000), sql, view }), { script: false });
    const frame = page.frameLocator("iframe");
    await expect(
      frame.locator(".views + section shardlab-figure").nth(view === "skew" ? 1 : 0),
    ).toBeVisible();
    expect(await frame.locator("html").evaluate((root) => root.scrollHeight - root.clientHeight)).toBe(0);
  });
}

test("the packaged server can host embeds for a page on another port", async ({ page, visit }) => {
  const server = spawn(process.execPath, ["dist/playground.js", "0"]);
  try {
    const [address] = String(await once(server.stdout, "data")).match(/http:\S+/);
    await visit(`<script type="module" src="${address}embed.js"></script>${lab("autorun", "SELECT 6 * 7")}`, {
      script: false,
    });
    await expect(resultCells(page)).toHaveText(["42"]);

    const { version } = JSON.parse(readFileSync("package.json", "utf8"));
    for (const folder of ["manual", `v/${version}`, `v/${version}/manual`]) {
      const response = await fetch(address + folder);
      expect([response.status, response.url]).toEqual([200, `${address}${folder}/`]);
    }
    expect((await fetch(`${address}v/${version}/embed.js`)).status).toBe(200);
    expect((await fetch(`${address}v/${version}1/embed.js`)).status).toBe(404);
  } finally {
    server.kill();
  }
});
