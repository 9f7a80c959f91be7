// Each file that a page asks for fails in turn. The page has to say so, and to work once the file is back.

import { expect, lab, resultCells, test } from "./embed-support.js";

const ESSENTIAL = /\.(js|css|wasm|json)$/;

/** `open` loads the page and does what needs its files. `works` is there only if all went well. */
async function failEachFile(page, { open, works, except }) {
  const files = new Set();
  const note = (request) => files.add(request.url());
  page.context().on("request", note);
  await open();
  await expect(works.first()).toBeVisible();
  page.context().off("request", note);

  const essential = [...files].filter((file) => ESSENTIAL.test(file) && file !== except);
  expect(essential.length).toBeGreaterThan(5);
  for (const file of essential) {
    await test.step(file.split("/").at(-1), async () => {
      await page.context().route(file, (route) => route.abort());
      await page.goto("about:blank");
      await open();
      await expect(page.getByText("could not be downloaded").first()).toBeVisible();
      await page.context().unroute(file);
    });
  }
  await page.goto("about:blank");
  await open();
  await expect(works.first()).toBeVisible();
}

test("the playground says that a download failed", ({ page }) =>
  failEachFile(page, { open: () => page.goto("./"), works: page.locator("shardlab-result td") }));

test("the course says that a download failed", ({ page }) => {
  const check = page.getByRole("button", { name: "Check", exact: true });
  const open = async () => {
    await page.goto("course.html");
    if (await check.isVisible()) await check.click();
  };
  return failEachFile(page, { open, works: page.locator("shardlab-challenge").getByRole("row") });
});

test("the page for iframes says that a download failed", ({ page }) =>
  failEachFile(page, { open: () => page.goto("embed.html#sql=SELECT+1&autorun"), works: resultCells(page) }));

test("an embed says that a download failed, whatever its loader needs", ({ page, visit, dist }) =>
  failEachFile(page, {
    open: () => visit(lab("autorun", "SELECT 1"), { loader: `${dist}site/embed.js` }),
    works: resultCells(page),
    except: `${dist}site/embed.js`,
  }));

test("the manual says that a download failed", ({ page }) => {
  const search = page.getByRole("searchbox");
  const open = async () => {
    await page.goto("manual/limits.html");
    if (await search.isVisible()) await search.fill("skew");
  };
  return failEachFile(page, { open, works: page.getByRole("search").getByRole("link") });
});

test("Try again loads a page whose script was missing", async ({ page, context }) => {
  await context.route(/assets\/index.*\.js$/, (route) => route.abort(), { times: 1 });
  await page.goto("./");
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.locator("shardlab-result td").first()).toBeVisible();
  await expect(page.getByText("could not be downloaded")).toBeHidden();
});

test("a dialog that cannot be downloaded offers to reload", async ({ page, context }) => {
  await context.route(/assets\/share-.*\.js$/, (route) => route.abort(), { times: 1 });
  await page.goto("./#new");
  const share = page.getByRole("button", { name: "Share" });
  await share.click();
  await expect(page.getByText("could not be downloaded")).toBeVisible();
  await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Reload" }).click()]);
  await share.click();
  await expect(page.getByRole("dialog")).toBeVisible();
});
