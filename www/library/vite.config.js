import { readFileSync, statSync } from "node:fs";
import { defineConfig } from "vite";

const LIBRARIES = '/// <reference lib="dom" />\n/// <reference lib="esnext.disposable" />\n';

/** The package's files that are not bundled. A library build would inline the engine as base64. */
const companions = {
  name: "shardlab-companions",
  generateBundle() {
    const files = {
      "shardlab.wasm": readFileSync("www/generated/engine_packed.wasm"),
      "playground.js": readFileSync("www/library/playground.js"),
      "types/generated/engine.d.ts": LIBRARIES + readFileSync("www/generated/engine.d.ts", "utf8"),
    };
    for (const [fileName, source] of Object.entries(files))
      this.emitFile({ type: "asset", fileName, source });
  },
  // The mark hides the engine's address from this build, and must not hide it from a user's.
  renderChunk: (code) => code.replace(/(new URL\(\s*)\/\* @vite-ignore \*\/\s*/, "$1"),
};

const sizeOf = (part) => statSync(`www/generated/engine_${part}.wasm`).size;

export default defineConfig({
  define: { ENGINE_BYTES: { first: sizeOf("first"), rest: sizeOf("rest") } },
  plugins: [companions],
  build: {
    lib: { entry: "www/library/shardlab.ts", formats: ["es"], fileName: "shardlab" },
    emptyOutDir: false,
    minify: false,
    target: "es2022",
    reportCompressedSize: false,
  },
});
