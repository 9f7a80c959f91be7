import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";

const WORKER = "service-worker.js";

/** Builds the service worker, and gives it the list of the site's files. Each page gets a way to say that one is missing. */
export default function offline() {
  return {
    name: "shardlab-offline",
    apply: "build",
    buildStart() {
      this.emitFile({ type: "chunk", id: join(import.meta.dirname, "service-worker.ts"), fileName: WORKER });
    },
    transformIndexHtml(page) {
      const watcher = readFileSync(join(import.meta.dirname, "failed-download.html"), "utf8");
      return page.replace("</title>", () => `</title>\n${watcher}`);
    },
    generateBundle: {
      order: "post",
      handler(_, bundle) {
        const files = Object.keys(bundle)
          .filter((name) => name !== WORKER)
          .sort();
        const hash = createHash("sha256");
        for (const name of files) hash.update(bundle[name].code ?? bundle[name].source);
        const site = { version: hash.digest("hex").slice(0, 16), files };
        bundle[WORKER].code = `const SITE = ${JSON.stringify(site)};\n${bundle[WORKER].code}`;
      },
    },
  };
}
