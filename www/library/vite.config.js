import { readFileSync } from "node:fs";
import { defineConfig } from "vite";

/** Keeps the engine a file of its own, which a library build would otherwise inline as base64. */
const engineBeside = {
  name: "engine-beside",
  generateBundle() {
    const source = readFileSync("www/generated/engine_bg.wasm");
    this.emitFile({ type: "asset", fileName: "shardlab.wasm", source });
  },
  // The mark hides the address from this build, and must not hide it from a user's.
  renderChunk: (code) => code.replace(/(new URL\(\s*)\/\* @vite-ignore \*\/\s*/, "$1"),
};

export default defineConfig({
  plugins: [engineBeside],
  build: {
    lib: { entry: "www/library/shardlab.ts", formats: ["es"], fileName: "shardlab" },
    emptyOutDir: false,
    minify: false,
    target: "es2022",
    reportCompressedSize: false,
  },
});
