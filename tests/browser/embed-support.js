import { createServer } from "node:http";
import { test as base, expect } from "@playwright/test";
import { preview } from "vite";

export { expect };

/** Serves a folder on a loopback port of its own, with CORS and no other special header. */
export async function serveFolder(folder, path = "/") {
  const server = await preview({
    configFile: false,
    appType: "mpa",
    base: path,
    build: { outDir: folder },
    preview: { host: "127.0.0.1", port: 0, cors: true },
    logLevel: "silent",
  });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}

export const test = base.extend({
  /** The address of dist/, on another origin than the pages that use it and under a sub-path. */
  dist: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const server = await serveFolder("dist", "/lib/shardlab/");
      await use(server.url);
      await server.close();
    },
    { scope: "worker" },
  ],

  /** Opens someone's docs page with `body` on it, and fails the test if that page throws. */
  async visit({ page, dist }, use) {
    let answer;
    const server = createServer((_, response) => response.writeHead(200, answer.headers).end(answer.html));
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await page.addInitScript(() => {
      window.events = [];
      addEventListener("shardlab-result", ({ target, detail }) =>
        window.events.push({ id: target.id, results: detail }),
      );
    });

    await use(async (body, { headers = {}, script = true, loader = `${dist}embed.js` } = {}) => {
      const tag = script ? `<script type="module" src="${loader}"></script>` : "";
      const html = `<!doctype html><html lang="en"><title>Docs</title>${tag}<main>${body}</main></html>`;
      answer = { html, headers: { "content-type": "text/html; charset=utf-8", ...headers } };
      await page.goto(`http://127.0.0.1:${server.address().port}/`);
    });
    server.closeAllConnections();
    server.close();
    expect(errors).toEqual([]);
  },
});

export function lab(attributes, sql, setup = "") {
  const escape = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<shard-lab ${attributes}><pre hidden>${escape(setup)}</pre><pre>${escape(sql)}</pre></shard-lab>`;
}

/** The cells of an example's result. */
export function resultCells(scope) {
  return scope.getByRole("table", { name: "Result" }).getByRole("cell");
}

/** The last statement's result, from the latest `shardlab-result` event. */
export async function lastResult(page) {
  await page.waitForFunction(() => window.events.length > 0);
  return page.evaluate(() => window.events.at(-1).results.at(-1));
}

/** Two tables whose join is not co-located. */
export function shop(rows) {
  return `
    CREATE TABLE customers (id int, region int) DISTRIBUTED BY (id);
    CREATE TABLE orders (id int, customer_id int, status text) DISTRIBUTED BY (id);
    INSERT INTO customers SELECT i, i % 5 FROM generate_series(1, ${rows}) AS i;
    INSERT INTO orders
    SELECT i, 1 + (i * 7) % ${rows}, CASE WHEN i % 10 = 0 THEN 'open' ELSE 'paid' END
    FROM generate_series(1, ${rows}) AS i;
    SET shardlab.join_strategy = 'repartition';`;
}

export const JOIN = "SELECT count(*) FROM orders JOIN customers ON orders.customer_id = customers.id";
