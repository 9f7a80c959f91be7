// Taking a design to a real system: the migration and pgbench's scripts.

import { readFileSync } from "node:fs";
import { expect, test } from "./playground.js";

const fixture = (name) => readFileSync(`tests/fixtures/schemas/${name}`, "utf8");

test("the migration leads from the schema that the history starts with to its design", async ({ lab }) => {
  await lab.start(fixture("shop.sql") + fixture("shop-changes.sql"));
  await lab.choose("Workspace", "Migrate to Citus");
  await expect(lab.dialog).toContainText(
    "The design's changes start with ALTER TABLE refunds DROP CONSTRAINT",
  );
  await expect(lab.dialog).toContainText("rewrites 130 rows and moves 183 rows");
  await expect(lab.dialog.locator("summary", { hasText: "Swap the keys" })).toContainText(
    "reads and writes stop",
  );
  await lab.dialog.getByText("Backfill", { exact: true }).click();
  const step = lab.dialog.getByRole("listitem").filter({ hasText: "fill lines.shop_id" });
  await expect(step).toContainText("Locks lines in ROW EXCLUSIVE mode");
  await expect(step).toContainText("Rewrites 120 rows");
  expect(await lab.download(() => lab.button("Download").click())).toContain("USING INDEX new_orders_pkey");

  // With the new columns counted as there already, nothing is left to fill.
  const end = lab.dialog.getByLabel("The existing database ends at statement");
  await end.fill("19");
  await end.blur();
  await expect(lab.dialog).toContainText("rewrites 0 rows");
});

test("a workload is written as scripts for pgbench", async ({ lab }) => {
  await lab.start(fixture("shop.sql") + fixture("shop-changes.sql"));
  await lab.choose("Workspace", "Write pgbench scripts");
  await lab.dialog
    .getByLabel("Workload")
    .fill("-- name: Look up\n-- weight: 9\nSELECT * FROM orders WHERE shop_id = $1");
  await lab.button("Write the scripts").click();
  await expect(lab.dialog).toContainText(/predicts at most [\d,]+ transactions a second on 4 workers/);
  expect(await lab.download(() => lab.button("Download").click())).toContain("--file 01-look-up.sql@9");
});
