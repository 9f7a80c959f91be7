import { existsSync, readFileSync } from "node:fs";
import { expect, SHOP, test } from "./playground.js";

test("a CSV file is previewed with inferred types, which can be changed, as can the key", async ({
  lab,
  page,
}) => {
  await lab.start();
  await lab.drop({ "sales.csv": 'id;shop;day;total\r\n1;"a;b";2025-03-01;1.50\r\n2;c;2025-03-02;\r\n' });
  await expect(page.getByLabel("Delimiter")).toHaveValue(";");
  await expect(page.getByLabel("Type of column 3")).toHaveValue("date");
  await expect(lab.dialog.getByRole("cell", { name: "a;b" })).toBeVisible();
  await page.getByLabel("Type of column 1").selectOption("text");
  await lab.dialog.getByLabel("id", { exact: true }).uncheck();
  await lab.dialog.getByLabel("shop", { exact: true }).check();
  await lab.finish("Load table");

  await expect(lab.tables).toContainText("distributed on (shop)");
  await lab.runMore("SELECT id || '!', total FROM sales ORDER BY day");
  await expect(lab.cells).toHaveText(["1!", "1.50", "2!", "NULL"]);
});

test("the encoding and the header row can be chosen", async ({ lab, page }) => {
  await lab.start();
  const tokyo = [0x93, 0x8c, 0x8b, 0x9e];
  await lab.drop({
    "cities.csv": Buffer.from([...Buffer.from("name,n\n"), ...tokyo, ...Buffer.from(",1\n")]),
  });
  await expect(lab.dialog.getByRole("alert")).toContainText(/utf-8/i);
  await page.getByLabel("Encoding").selectOption("shift_jis");
  await expect(lab.dialog.getByRole("cell")).toHaveText(["東京", "1"]);
  await page.getByLabel("The first row has the column names").uncheck();
  await expect(lab.dialog.getByRole("cell")).toHaveText(["name", "n", "東京", "1"]);
});

test("a CSV file that fails names the line and the cause, and leaves nothing behind", async ({
  lab,
  page,
}) => {
  await lab.start();
  await lab.drop({ "bad.csv": "id,n\n1,5\n2,five\n" });
  await page.getByLabel("Type of column 2").selectOption("integer");
  await lab.button("Load table").click();
  await expect(lab.dialog.getByRole("alert")).toContainText(/five.*line 3|line 3.*five/i);
  await lab.finish("Cancel");
  await expect(lab.tables).not.toContainText("bad");
  expect(await lab.script()).toBe(SHOP);
});

test("a script that is dropped with its data runs in a workspace of its own", async ({ lab }) => {
  await lab.start();
  await lab.drop({
    "ads.sql":
      "\ufeffCREATE TABLE ads (id int) DISTRIBUTED BY (id);\r\n\\copy ads from 'ads.csv' with csv\r\nSELECT sum(id) FROM ads;\r\n",
    "ads.csv": "1\n2\n4\n",
  });
  await expect(lab.cells).toHaveText(["7"]);
  await expect(lab.name).toHaveValue("ads");
  await lab.choose("Workspace", "Your workspaces");
  await lab.finish("Open Untitled");
  await expect(lab.cells).toHaveText(["100"]);
});

test("a result downloads whole, and its text never becomes a formula", async ({ lab }) => {
  await lab.start("SELECT '=1+1' AS text, -n AS number FROM generate_series(1, 12000) AS n ORDER BY n;");
  const lines = (await lab.download(() => lab.button("Download CSV").click())).trim().split(/\r?\n/);
  expect(lines).toHaveLength(12_001);
  expect(lines[1]).toBe("'=1+1,-1");
});

test("names and values that look like markup stay text", async ({ lab, page }) => {
  const markup = "<img src=x>";
  await lab.start(`CREATE TABLE "${markup}" (a int);\n-- Look: ${markup}\nSELECT 1;`);
  await expect(lab.guide).toContainText(markup);
  await lab.drop({ "<b>.csv": `${markup}\n${markup}\n` });
  await expect(lab.dialog.getByRole("cell").first()).toHaveText(markup);
  await expect(page.locator("img[src=x], b")).toHaveCount(0);
});

const RAILS = `${process.env.SHARDLAB_CORPUS}/dumps/ad-analytics-structure.sql`;
const QUERY_LOG = `-- weight: 100
SELECT "campaigns".* FROM "campaigns" WHERE "campaigns"."company_id" = $1 ORDER BY id LIMIT 20;
-- weight: 10
SELECT c.name, count(*) FROM ads a JOIN campaigns c ON c.id = a.campaign_id GROUP BY c.name;
SELECT no_such_column FROM ads;`;

test("a Rails schema and a query log lead to a filled cluster and a report", async ({ lab, page }) => {
  test.skip(!existsSync(RAILS), "SHARDLAB_CORPUS is not set");
  await lab.open("#new");
  await lab.choose("Import", "Your own database");
  await page.getByLabel("Schema dump").fill(readFileSync(RAILS, "utf8"));
  await lab.button("Import the schema").click();
  await expect(lab.dialog).toContainText("CREATE TABLE × 10");
  await expect(lab.dialog.getByRole("heading", { name: "Failed" })).toBeHidden();
  await lab.button("Continue").click();

  await page.getByLabel("Query log").fill(QUERY_LOG);
  await lab.button("Continue").click();

  await page.getByLabel("Rows to add to ads", { exact: true }).fill("1234");
  await expect(page.getByRole("group", { name: "Relationships" })).toContainText("the queries join them");
  await page.getByLabel("Skew of relationship 1", { exact: true }).fill("1");
  await lab.button("Generate the rows").click();

  await page.getByLabel("Use one key for every table that has it").selectOption("company_id");
  await page.getByLabel("Placement of companies").selectOption("Hash on id");
  await lab.button("Apply the keys").click();

  const statement = (text) => lab.dialog.getByRole("row", { name: text }).getByRole("cell");
  await expect(statement("no_such_column").first()).toContainText("does not exist");
  await expect(statement("LIMIT 20").nth(2)).toHaveText("1");
  await expect(statement("LIMIT 20").nth(3)).toHaveText("0");
  await expect(statement("GROUP BY").nth(3)).toHaveText(/^[1-9]/);

  await statement("GROUP BY").getByRole("button", { name: "Watch" }).click();
  await expect(lab.cluster).toContainText("Why not co-located?");
  await expect(lab.tables.getByRole("button", { name: /^ads/ })).toContainText(
    /1,234 rows\s*distributed on \(company_id\)/,
  );
});
