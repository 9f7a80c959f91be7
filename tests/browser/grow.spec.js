import { expect, test } from "./playground.js";

async function grow(lab, change) {
  await lab.button("Grow").click();
  await lab.dialog.getByLabel("Change").selectOption(change);
  await lab.finish("Run it");
}

test("each way to grow moves rows and loses none", async ({ lab }) => {
  await lab.start();
  for (const change of ["add", "drain", "shards"]) {
    await grow(lab, change);
    await expect(lab.result).toContainText("change node");
  }
  await grow(lab, "isolate");
  await grow(lab, "rebalance");
  await lab.runMore(
    "SELECT count(*), count(*) FILTER (WHERE shard_of('customers', id) = shard_of('customers', 1)) FROM customers",
  );
  await expect(lab.cells).toHaveText(["100", "1"]);
});

test("an online scale-out is stepped through, with a write between its steps", async ({ lab }) => {
  await lab.start();
  await grow(lab, "online");
  await expect(lab.guide).toContainText("delete-only");
  await lab.press("Take the next step");
  await expect(lab.guide).toContainText("write-only");
  await lab.runMore("INSERT INTO customers SELECT n, 'new' FROM generate_series(101, 150) AS n");
  await lab.press("Take the next step");
  await lab.press("Take the next step");
  await expect(lab.guide).not.toContainText("scale-out");
  await lab.runMore("SELECT count(DISTINCT node), sum(row_count) FROM shardlab_shards");
  await expect(lab.cells).toHaveText(["5", "150"]);
});

test("the design is exported as DDL for the system that is chosen", async ({ lab }) => {
  await lab.start();
  await lab.choose("Workspace", "Export the design as DDL");
  const ddl = lab.dialog.getByRole("textbox", { name: "DDL" });
  await expect(ddl).toHaveValue(/create_distributed_table\('customers', 'id'/);
  await lab.dialog.getByLabel("System").selectOption("Teradata");
  await expect(ddl).toHaveValue(/PRIMARY INDEX \("id"\)/);
  expect(await lab.download(() => lab.button("Download").click())).toBe(await ddl.inputValue());
});

test("a key of two columns can be isolated", async ({ lab }) => {
  await lab.start("CREATE TABLE t (region text, id int) DISTRIBUTED BY (region, id);");
  await lab.button("Grow").click();
  await lab.dialog.getByLabel("Change").selectOption("isolate");
  await lab.dialog.getByLabel("Key: region").fill("north");
  await lab.finish("Run it");
  expect(await lab.script()).toContain("ISOLATE ('north', '1')");
});

test("an export's notes leave its DDL and Copy in sight", async ({ lab }) => {
  const columns = Array.from(
    { length: 12 },
    (_, at) => `CREATE TABLE t${at} (a uuid, b jsonb) DISTRIBUTED REPLICATED;`,
  );
  await lab.start(columns.join("\n"));
  await lab.choose("Workspace", "Export the design as DDL");
  await lab.dialog.getByLabel("System").selectOption("Teradata");
  await expect(lab.dialog).toContainText(/Before you run it, read the \d\d notes below/);
  await expect(lab.button("Copy")).toBeInViewport();
});
