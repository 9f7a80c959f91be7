import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./playground.js";

test("the manual opens from the playground, and its first example runs", async ({ lab, page }) => {
  await lab.open("#new");
  await lab.choose("Learn", "Manual");
  const example = page.locator("shard-lab").first();
  await example.scrollIntoViewIfNeeded();
  await example.getByRole("button", { name: "Run", exact: true }).click();
  await expect(example).toContainText("Gather");
  expect((await new AxeBuilder({ page }).exclude("shard-lab").analyze()).violations).toEqual([]);
});

test("the search leads to a section, and says when nothing matches", async ({ page }) => {
  await page.goto("manual/sql.html");
  const search = page.getByRole("searchbox", { name: "Search the manual" });
  await search.fill("<b>zzyzx");
  await expect(page.getByRole("search")).toContainText("Nothing matches.");
  await search.fill("how do I pin a version");
  await expect(page.getByRole("search")).toContainText("Pinning a version");
  await expect(page.getByRole("search").locator("mark", { hasText: /^pin$/i }).first()).toBeVisible();
  await search.fill("memory count");
  await page.getByRole("link", { name: "Limits: How memory is counted" }).click();
  await expect(page).toHaveURL(/manual\/limits\.html#how-memory-is-counted$/);
  await expect(page.getByRole("heading", { name: "How memory is counted" })).toBeInViewport();
});

const pages = readdirSync("dist/site/manual").filter((name) => name.endsWith(".html"));

test("every link in the manual leads to a page and a heading that exist", () => {
  const read = (path) => readFileSync(posix.join("dist/site/manual", path), "utf8");
  const broken = pages.flatMap((name) =>
    [...read(name).matchAll(/<a href="(?!\w+:)([^"#]*)#([^"]+)"/g)]
      .filter(([, file, anchor]) => !new RegExp(`(id|data-name)="${anchor}"`).test(read(file || name)))
      .map(([link]) => `${name}: ${link}`),
  );
  expect(pages.length).toBeGreaterThan(10);
  expect(broken).toEqual([]);
});

test("no page of the manual scrolls sideways on a phone", async ({ page }) => {
  await page.setViewportSize({ width: 320, height: 640 });
  for (const name of pages) {
    await page.goto(`manual/${name}`);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(320);
  }
});
