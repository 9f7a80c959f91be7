import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import remarkShardlab from "../../www/embed/remark.js";
import { expect, resultCells, serveFolder, test } from "./embed-support.js";

const SETUP = "CREATE TABLE t (n int) DISTRIBUTED BY (n);\n\nINSERT INTO t VALUES (1), (2), (3);";
const QUERY = "-- Markup must survive: {a} *b* <c>\nSELECT sum(n) FROM t WHERE n < 3;";

const fence = (info, sql) => `\`\`\`${info}\n${sql}\n\`\`\`\n\n`;

const TOOLS = {
  mkdocs: {
    output: "site",
    files: (loader) => ({
      // The default theme would fetch its highlighter from another host.
      "mkdocs.yml": `site_name: Docs\ntheme: { name: mkdocs, highlightjs: false }\nmarkdown_extensions: [attr_list]\nextra_javascript: [{ path: "${loader}", type: module }]`,
      "docs/index.md":
        fence('{.sql .shardlab cluster="c" nodes="3" hidden}', SETUP) +
        fence('{.sql .shardlab .autorun data-cluster="c" data-view="placement"}', QUERY),
    }),
  },
  mdbook: {
    output: "book",
    files: (loader) => ({
      "book.toml": '[book]\ntitle = "Docs"',
      "theme/head.hbs": `<script type="module" src="${loader}"></script>`,
      "src/SUMMARY.md": "- [Page](page.md)",
      "src/page.md":
        fence("sql,shardlab,cluster=c,nodes=3,hidden", SETUP) +
        fence("sql,shardlab,cluster=c,view=placement,autorun", QUERY),
    }),
  },
};

for (const [tool, { files, output }] of Object.entries(TOOLS)) {
  test(`marked fences run in a site that ${tool} built`, async ({ page, dist }, info) => {
    test.skip(spawnSync(tool, ["--version"]).status !== 0, `${tool} is not on PATH`);
    const folder = info.outputPath();
    for (const [name, text] of Object.entries(files(`${dist}embed.js`))) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
    execFileSync(tool, ["build"], { cwd: folder, stdio: "pipe" });

    const site = await serveFolder(join(folder, output));
    try {
      await page.goto(site.url);
      await expect(resultCells(page)).toHaveText(["3"]);
      await expect(page.locator("shardlab-editor")).toContainText("{a} *b* <c>");
      await expect(page.getByRole("group", { name: "Cluster" })).toContainText("node 2");
      await expect(page.getByText("CREATE TABLE")).toBeHidden();
    } finally {
      await site.close();
    }
  });
}

test("the remark plugin wraps marked fences at any depth, and no others", () => {
  const marked = {
    type: "code",
    lang: "sql",
    meta: 'shardlab view=plan cluster="my shop" autorun',
    value: QUERY,
  };
  const plain = { type: "code", lang: "sql", meta: 'title="shardlab"', value: QUERY };
  const quote = { type: "blockquote", children: [marked, plain] };
  remarkShardlab()({ type: "root", children: [quote] });
  const hProperties = { view: "plan", cluster: "my shop", autorun: true, sql: QUERY };
  expect(quote.children).toEqual([
    { type: "shardLab", data: { hName: "shard-lab", hProperties }, children: [marked] },
    plain,
  ]);
});
