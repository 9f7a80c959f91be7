/** The built playground in Chromium: what a visitor waits for, and the longest that the page stands still. */

import { chromium } from "@playwright/test";
import { preview } from "vite";
import config from "../playwright.config.js";
import { Playground } from "../tests/browser/playground.js";

const STATEMENTS = 10_000;
const RUNS = 3;

async function elapsed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Browsers report only the tasks of 50 ms or more. */
function watchTasks() {
  window.longestTask = 0;
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) window.longestTask = Math.max(window.longestTask, duration);
  }).observe({ type: "longtask" });
}

/** Each sets its scene, and gives the work to measure. */
const scenes = {
  "First visit, to the first example's picture": (lab) => () => lab.open(),

  async "The 2M-row example runs, and its redistribution plays"(lab) {
    await lab.open("#new");
    return async () => {
      await lab.open("#example=teradata");
      await lab.press("Next");
      await lab.button("Play").click();
      await lab.page.waitForTimeout(8000);
    };
  },

  async "A 1M-row join on 256 nodes and 4,096 shards"(lab) {
    await lab.start(`SET shardlab.nodes = 256; SET shardlab.shards = 4096;
      CREATE TABLE a (id int, k int) DISTRIBUTED BY (id);
      INSERT INTO a SELECT n, permute(n, 1000000) FROM generate_series(1, 1000000) n;`);
    return () => lab.runMore("SELECT count(*) FROM a JOIN a b ON a.k = b.k");
  },

  async "Advice for TPC-H at scale 0.01, 22 queries"(lab) {
    await lab.open("#example=tpch");
    return async () => {
      await lab.button("Advise").click();
      await lab.dialog.getByRole("region", { name: "Report" }).getByText("Current").first().waitFor();
    };
  },

  async "A workspace of 10,000 statements reopens"(lab) {
    const inserts = Array.from({ length: STATEMENTS - 1 }, (_, n) => `INSERT INTO t VALUES (${n});`);
    await lab.open("#new");
    await lab.drop({ "long.sql": ["CREATE TABLE t (id int) DISTRIBUTED BY (id);", ...inserts].join("\n") });
    await lab.tables.getByText("9,999 rows").waitFor();
    await lab.saved();
    return () => lab.reload();
  },
};

async function visit(baseURL, prepare) {
  const browser = await chromium.launch(config.use.launchOptions);
  const page = await browser.newPage({ baseURL, viewport: config.use.viewport });
  page.setDefaultTimeout(config.timeout);
  await page.addInitScript(watchTasks);
  const work = await prepare(new Playground(page));
  await page.evaluate(() => (window.longestTask = 0));
  const figures = { time: await elapsed(work), longestTask: await page.evaluate(() => window.longestTask) };
  await browser.close();
  return figures;
}

/** Yields each scene's name, and the medians of its time and its longest task, in milliseconds. */
export async function* measurePage() {
  const server = await preview({ preview: { port: 0 }, logLevel: "silent" });
  for (const [name, prepare] of Object.entries(scenes)) {
    const runs = [];
    for (let run = 0; run < RUNS; run++) runs.push(await visit(server.resolvedUrls.local[0], prepare));
    const median = (figure) => runs.map((run) => run[figure]).sort((left, right) => left - right)[RUNS >> 1];
    yield { name, time: median("time"), longestTask: median("longestTask") };
  }
  await server.close();
}
