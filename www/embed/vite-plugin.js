import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const here = (name) => join(import.meta.dirname, name);

/** Builds the embed with the site, so that the two share their components and one engine. */
export default function embed() {
  return {
    name: "shardlab-embed",
    config: () => ({
      build: {
        rolldownOptions: {
          input: { index: here("../index.html"), frame: here("../embed.html"), embed: here("loader.ts") },
          // Pages name the loader, so its address never changes.
          output: {
            entryFileNames: ({ name }) => (name === "embed" ? "embed.js" : "assets/[name]-[hash].js"),
          },
        },
      },
    }),
    resolveId: {
      order: "pre",
      handler: (id, importer) =>
        id.endsWith("vite/preload-helper.js") && importer === here("loader.ts") ? here("preload.ts") : null,
    },
    writeBundle({ dir }) {
      writeFileSync(join(dir, "../embed.js"), 'import "./site/embed.js";\n');
      copyFileSync(here("remark.js"), join(dir, "../remark.js"));
    },
  };
}
