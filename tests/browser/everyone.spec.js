import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./playground.js";

const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

async function expectAccessible(page, where) {
  const { violations } = await new AxeBuilder({ page }).withTags(["wcag2a", "wcag2aa", "wcag21aa"]).analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${where}: ${id}: ${html}`))).toEqual(
    [],
  );
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - visualViewport.width);
  expect(overflow, where).toBeLessThanOrEqual(0);
}

for (const [screen, options] of Object.entries({
  "a light desktop": { colorScheme: "light" },
  "a dark phone": { colorScheme: "dark", ...PHONE },
})) {
  test.describe(() => {
    test.use(options);

    test(`the page and its dialogs fit ${screen} and pass the accessibility rules`, async ({ lab, page }) => {
      await lab.open("#example=placement");
      await expectAccessible(page, "the first screen");
      await lab.runMore("SELECT nothing FROM users");
      await lab.showTab("History");
      await lab.button("Examples").click();
      await expectAccessible(page, "an error, the history and a menu");
      await page.keyboard.press("Escape");
      await lab.showTab("Tables");

      for (const [dialog, open] of Object.entries({
        table: () => lab.button("New table").click(),
        data: () => lab.button("Add rows to users").click(),
        csv: () => lab.drop({ "a.csv": "id,word\n1,a\n" }),
        database: () => lab.choose("Import", "Your own database"),
        share: () => lab.button("Share").click(),
        workspaces: () => lab.choose("Workspace", "Your workspaces"),
      })) {
        await open();
        await expect(lab.dialog).toHaveAttribute("aria-busy", "false");
        await expectAccessible(page, dialog);
        await lab.finish("Close this dialog");
      }
    });
  });
}

test("the choice of light or dark is remembered", async ({ lab, page }) => {
  await lab.open("#example=placement");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(247, 246, 242)");
  await lab.press("Switch between light and dark");
  await lab.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(19, 20, 23)");
});

test("the keyboard alone works the menus, the editor, the tabs and a dialog", async ({ lab, page }) => {
  const keys = async (...presses) => {
    for (const key of presses) await page.keyboard.press(key);
  };
  const tabTo = async (control) => {
    for (let presses = 0; presses < 60; presses++) {
      await keys("Tab");
      if (await control.evaluate((element) => element.matches(":focus"))) return;
    }
    throw new Error(`Tab never reached ${control}`);
  };

  await lab.open("#example=skew");
  await keys("Tab", "Enter", "ArrowDown", "Enter");
  await expect(lab.name).toHaveValue("Where a row goes");
  await lab.idle();
  await tabTo(lab.editor);
  await keys("ControlOrMeta+End", "ControlOrMeta+Enter");
  await expect(lab.cells.nth(1)).toHaveText("Ada");

  await tabTo(page.getByRole("separator"));
  await keys("ArrowRight");
  await expect(page.getByRole("separator")).toHaveAttribute("aria-valuenow", "37");
  await tabTo(page.getByRole("tab", { name: "Result" }));
  await keys("ArrowRight");
  await expect(page.locator("shardlab-plan")).toBeVisible();

  await tabTo(lab.button("New table"));
  await keys("Enter");
  await expect(lab.dialog).toContainText("CREATE TABLE");
  await tabTo(page.getByLabel("Table name"));
  await keys("Enter");
  await expect(lab.tables).toContainText("events");
  await expect(lab.button("New table")).toBeFocused();
});

test.describe(() => {
  test.use(PHONE);

  test("a phone gets a lower memory limit", async ({ lab }) => {
    await lab.start("SHOW shardlab.memory_limit;");
    await expect(lab.cells).toHaveText(["256MB"]);
  });
});
