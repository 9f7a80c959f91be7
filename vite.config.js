import { defineConfig } from "vite";

export default defineConfig({
  root: "www",
  // Relative addresses let the site work under any sub-path.
  base: "./",
  build: { outDir: "../dist/site", emptyOutDir: true, target: "es2023", reportCompressedSize: false },
  worker: { format: "es" },
  server: { host: "127.0.0.1" },
  preview: { host: "127.0.0.1" },
});
