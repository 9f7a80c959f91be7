import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./playground.js";

const SHOP = `CREATE TABLE customers (id int, city int) DISTRIBUTED BY (id);
CREATE TABLE orders (id int, customer_id int, total int) DISTRIBUTED BY (id);
INSERT INTO customers SELECT n, n % 20 FROM generate_series(1, 20000) AS n;
INSERT INTO orders SELECT n, random(1, 20000), n % 90 FROM generate_series(1, 30000) AS n;
SELECT city, sum(total) FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY city;`;

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const report = (lab) => lab.dialog.getByRole("region", { name: "Report" });
const cells = (lab, label) => report(lab).getByRole("row", { name: label }).first().getByRole("cell");

async function copied(lab, button, what) {
  await lab.button(button).click();
  await expect(lab.dialog.getByText(`${what} copied.`)).toBeVisible();
  return lab.page.evaluate(() => navigator.clipboard.readText());
}

async function expectAccessible(lab) {
  const audit = await new AxeBuilder({ page: lab.page }).include("shardlab-designs-dialog").analyze();
  expect(audit.violations).toEqual([]);
}

test("Compare opens on the script's query and its fix, with the plans' differences marked", async ({
  lab,
}) => {
  await lab.start(SHOP);
  await lab.button("Compare").click();
  await expect(report(lab)).toContainText(/Alternative takes \d+% less modelled time than Current/);
  await expect(cells(lab, /^orders/)).toHaveText(["by id", "by customer_id"]);
  await expect(cells(lab, /^Rows moved/)).toHaveText([/\d\d,\d{3}/, /^\s*\d{1,3} \(best\)/]);
  await expect(report(lab).getByRole("listitem").filter({ hasText: "Differs" })).toContainText([
    "Repartition",
  ]);
  await expect(report(lab)).toContainText("Every statement returned the same result");
  await expectAccessible(lab);
});

test("a design made with the form travels in a link and in Markdown, and is presented large", async ({
  lab,
}) => {
  await lab.start(SHOP);
  await lab.button("Compare").click();
  await lab.button("Add a design").click();
  const third = lab.page.locator("shardlab-draft").last();
  await third.getByLabel("Name of the design").fill("<b>Copies</b>");
  await third.getByLabel("Change", { exact: true }).selectOption("Replicate to every node");
  await third.getByRole("button", { name: /^Add/ }).click();
  await lab.press("Run the comparison");
  await expect(cells(lab, /^customers/)).toHaveText(["by id", "by id", "replicated"]);
  expect(await copied(lab, "Copy as Markdown", "Markdown")).toContain(
    "| Current | Alternative | \\<b>Copies\\</b> |",
  );

  const link = await copied(lab, "Copy link", "Link");
  await lab.page.goto("about:blank");
  await lab.page.goto(link);
  const name = report(lab).getByRole("columnheader", { name: "<b>Copies</b>" }).first();
  const size = () => name.evaluate((element) => parseFloat(getComputedStyle(element).fontSize));
  const usual = await size();
  await lab.button("Present").click();
  await expect.poll(size).toBeGreaterThan(1.3 * usual);
  await lab.page.keyboard.press("Escape");
  await expect(lab.button("Present")).toBeVisible();
});

test("a mistake in a design is reported with the design's name", async ({ lab }) => {
  await lab.start(SHOP);
  await lab.button("Compare").click();
  await expect(report(lab)).toContainText("Whole workload");
  await lab.dialog
    .getByLabel("Changes of Alternative")
    .fill("ALTER TABLE orders SET DISTRIBUTED BY (custmer_id)");
  await expect(report(lab)).not.toContainText("Whole workload");
  await lab.press("Run the comparison");
  await expect(lab.dialog.getByRole("alert")).toContainText(/Alternative, line 1: .*custmer_id/);
});

test("one click applies the advice, after which there is none", async ({ lab }) => {
  await lab.start(SHOP);
  await lab.button("Advise").click();
  await expect(report(lab)).toContainText("co-located with customers");
  await expectAccessible(lab);
  await lab.finish("Apply Option 1");
  expect(await lab.script()).toContain("ALTER TABLE orders SET DISTRIBUTED BY (customer_id);");
  await lab.button("Advise").click();
  await expect(report(lab)).toContainText("Keep the current design");
});

const FIRMS = `SET shardlab.profile = citus; SET shardlab.shards = 8;
  CREATE TABLE firms (id int PRIMARY KEY);
  CREATE TABLE clients (id int PRIMARY KEY, firm_id int NOT NULL REFERENCES firms);
  CREATE TABLE bills (id int PRIMARY KEY, client_id int NOT NULL REFERENCES clients);
  INSERT INTO firms SELECT generate_series(1, 100);
  INSERT INTO clients SELECT n, 1 + n % 100 FROM generate_series(1, 3000) AS n;
  INSERT INTO bills SELECT n, 1 + n % 3000 FROM generate_series(1, 4000) AS n;
  SELECT * FROM clients WHERE firm_id = 7;
  SELECT * FROM bills WHERE client_id = 9;`;

test("advice by tenant shows its rewrites, answers why not, and has a report", async ({ lab, page }) => {
  await lab.start(FIRMS);
  await lab.button("Advise").click();
  await expect(report(lab)).toContainText("Shard firms, clients and bills by firm_id.");
  await report(lab).getByText("Queries that need attention").first().click();
  await expect(report(lab).locator("ins").first()).toHaveText("AND firm_id = $1");
  await lab.dialog.getByLabel("Why not this key?").fill("bills.id");
  await lab.press("Ask");
  await expect(report(lab)).toContainText("bills.id. The best design with it differs");
  await expectAccessible(lab);

  await lab.button("Migration steps…").first().click();
  const migration = page.getByRole("dialog", { name: "Take it to a real system" });
  await expect(migration).toContainText("Backfill");
  await migration.getByRole("button", { name: "Close", exact: true }).click();

  await lab.button("Read the report").click();
  await expect(page.frameLocator("iframe").getByText("Why not bills.id?")).toBeVisible();
  for (const [form, file, start] of [
    ["HTML", "sharding-advice.html", "<!doctype html>"],
    ["Markdown", "sharding-advice.md", "# Sharding advice"],
  ]) {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      lab.button(`Download as ${form}`).click(),
    ]);
    expect(download.suggestedFilename()).toBe(file);
    expect(readFileSync(await download.path(), "utf8")).toMatch(
      new RegExp(`^${start}.*Why not bills.id`, "s"),
    );
  }
});

test("the advice keeps to a pin and to a forbidden move", async ({ lab }) => {
  await lab.start(FIRMS);
  await lab.button("Advise").click();
  await expect(report(lab)).toContainText("Add firm_id to bills");
  await lab.idle();
  await lab.dialog.getByLabel("Pin a table").selectOption("firms");
  await lab.dialog.getByLabel("Placement of firms").selectOption("Replicated");
  await lab.dialog.getByText("Moves that it may make").click();
  await lab.dialog.getByLabel("Add the tenant's column").uncheck();
  await lab.press("Find a design");
  await expect(report(lab)).toContainText("create_reference_table('firms')");
  await expect(report(lab)).not.toContainText("Add firm_id to bills");
});

test("an empty table gets an offer to generate rows", async ({ lab }) => {
  await lab.start("CREATE TABLE t (id int) DISTRIBUTED BY (id); SELECT count(*) FROM t;");
  await lab.button("Advise").click();
  await lab.button("Generate rows for t…").click();
  await expect(lab.dialog).toContainText("INSERT INTO t");
});

test("advice on TPC-H shows progress, can be cancelled, and then runs to its end", async ({ lab }) => {
  await lab.open("#example=tpch");
  await lab.button("Advise").click();
  await expect(lab.dialog.getByRole("progressbar")).toBeVisible();
  await lab.dialog.getByRole("button", { name: "Cancel" }).click();
  await lab.idle();
  await expect(report(lab)).not.toContainText("Current");
  await lab.press("Find a design");
  await expect(report(lab)).toContainText("lineitem is too large to replicate");
});

test("at its real size, a table with a hot key stops scaling, and the chart names the key", async ({
  lab,
}) => {
  await lab.start(`CREATE TABLE events (tenant int) DISTRIBUTED BY (tenant);
    INSERT INTO events SELECT CASE WHEN n % 5 = 0 THEN 0 ELSE n END FROM generate_series(1, 20000) AS n;
    SELECT count(*) FROM events;`);
  await lab.button("Compare").click();
  await lab.showTab("Scale");
  await lab.dialog.getByLabel("Real rows of events").fill("300000000");
  await lab.page.keyboard.press("Tab");
  await expect(lab.tables).toContainText("extrapolated");
  await lab.press("Draw the curve");
  await expect(report(lab).getByRole("img")).toHaveAccessibleName(/because of skew.*tenant = 0 has 20%/);
  await expect(report(lab)).toContainText("Extrapolated time");
  await expectAccessible(lab);
});

const SMALL_SHOP = SHOP.replaceAll("0000", "000");

test("the first click after typing a real size draws the curve", async ({ lab }) => {
  await lab.start("CREATE TABLE t (id int) DISTRIBUTED BY (id); INSERT INTO t VALUES (1); SELECT * FROM t;");
  await lab.button("Compare").click();
  await lab.showTab("Scale");
  await lab.dialog.getByLabel("Real rows of t").fill("1000");
  await lab.button("Draw the curve").click();
  await expect(report(lab)).toContainText("Extrapolated time");
});

test("a double click applies the advice once", async ({ lab }) => {
  await lab.start(SMALL_SHOP);
  await lab.button("Advise").click();
  await expect(lab.button("Apply Option 1")).toBeVisible();
  await lab.idle();
  await lab.button("Apply Option 1").evaluate((button) => [button.click(), button.click()]);
  await expect(lab.dialog).toBeHidden();
  await lab.idle();
  const changes = (await lab.script()).match(/^ALTER .*/gm);
  expect(changes).toEqual([...new Set(changes)]);
});

test("a link brings imported data if asked to, and otherwise says that it is missing", async ({
  lab,
  page,
}) => {
  await lab.start("SELECT 1;");
  await lab.loadCsv("sales.csv", "id,n\n1,5\n2,6\n");
  await lab.runMore("SELECT sum(n) FROM sales");
  await lab.button("Compare").click();
  await lab.dialog.getByLabel("Changes of Alternative").fill("SET shardlab.nodes = 2");
  await lab.press("Run the comparison");
  const without = await copied(lab, "Copy link", "Link");
  await lab.dialog.getByLabel("with the imported data").check();
  await lab.button("Copy link").click();
  await expect(lab.dialog.getByText("Link copied.", { exact: true })).toBeVisible();
  const whole = await page.evaluate(() => navigator.clipboard.readText());

  for (const [link, text] of [
    [without, /data did not load.*sales\.csv/s],
    [whole, /^\s*(Current|Alternative) takes/],
  ]) {
    await page.goto("about:blank");
    await page.goto(link);
    await expect(report(lab).locator("p").first()).toContainText(text);
  }
});

test("three designs fit a phone, also when presented", async ({ lab, page }) => {
  await lab.start(SMALL_SHOP);
  await lab.button("Compare").click();
  await lab.button("Add a design").click();
  await lab.press("Run the comparison");
  const picker = await lab.dialog.getByLabel("Change", { exact: true }).first().boundingBox();
  expect(picker.width).toBeGreaterThan(220);
  await page.setViewportSize({ width: 360, height: 740 });
  await lab.button("Present").click();
  const heading = (name) => report(lab).getByRole("columnheader", { name }).first();
  const third = await heading("Design 3").boundingBox();
  expect(third.x + third.width).toBeLessThanOrEqual(360);
  const lines = await heading("Alternative").evaluate((cell) => {
    const range = document.createRange();
    range.selectNodeContents(cell);
    return range.getClientRects().length;
  });
  expect(lines).toBe(1);
});
