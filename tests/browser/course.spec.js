import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "@playwright/test";

const button = (within, name) => within.getByRole("button", { name, exact: true });

async function openWith(page, stored) {
  await page.addInitScript((text) => localStorage.setItem("shardlab.course", text), stored);
  await page.goto("course.html");
}

test("a lesson opens from the playground, runs, is solved and stays solved", async ({ page }) => {
  await page.goto("./");
  await button(page, "Lessons").click();
  await page.getByRole("link", { name: "Co-located joins" }).click();
  const example = page.locator("shard-lab").last();
  await example.scrollIntoViewIfNeeded();
  await button(example, "Run").click();
  await expect(example).toContainText("2,997");

  const challenge = page.locator("shardlab-challenge");
  await button(challenge, "Check").click();
  // The task's 400 customers of one city are broadcast to the three other nodes.
  await expect(challenge.getByRole("row", { name: "Rows moved" })).toContainText(/Missed.*1,200/s);
  await challenge.getByRole("textbox").fill("ALTER TABLE orders SET DISTRIBUTED BY (nothing)");
  await button(challenge, "Check").click();
  await expect(challenge.getByRole("alert")).toContainText("nothing");
  await challenge.getByRole("textbox").fill("ALTER TABLE orders SET DISTRIBUTED BY (customer_id)");
  await button(challenge, "Check").click();
  await expect(challenge).toContainText("Solved.");
  await expect(page.locator("nav")).toContainText("1 of 13 solved");
  expect((await new AxeBuilder({ page }).exclude("shard-lab").analyze()).violations).toEqual([]);

  await page.reload();
  await expect(page.locator("nav .solved")).toHaveText("Co-located joins");
  await page.goto(await challenge.getByRole("link", { name: "Open in playground" }).getAttribute("href"));
  await expect(page.locator("shardlab-script")).toContainText("SET DISTRIBUTED BY (customer_id)");
});

test("progress of version 1 resumes at the first unsolved lesson, on a phone too", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await openWith(page, readFileSync(new URL("fixtures/course-v1.json", import.meta.url), "utf8"));
  await expect(page.locator("h1")).toHaveText("One shard or all");
  await expect(page.locator("shardlab-challenge").getByRole("textbox")).toHaveText("-- half done");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("progress from a newer version is not overwritten", async ({ page }) => {
  await openWith(page, '{"version":2}');
  await page.locator("shardlab-challenge").getByRole("textbox").fill("-- a note");
  expect(await page.evaluate(() => localStorage.getItem("shardlab.course"))).toBe('{"version":2}');
});
