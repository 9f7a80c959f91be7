import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

/** SHARDLAB_CHROMIUM, or else a Chromium on PATH, or else the one that Playwright installed. */
function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const candidates = ["chromium", "chromium-browser"].flatMap((name) => folders.map((at) => join(at, name)));
  return process.env.SHARDLAB_CHROMIUM ?? candidates.find((path) => existsSync(path));
}

export default defineConfig({
  testDir: "tests/browser",
  globalSetup: "./tests/browser/serve.js",
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  // Only a hang should time out: speed is the benchmark's business.
  timeout: 180_000,
  expect: { timeout: 60_000 },
  use: {
    baseURL: process.env.SHARDLAB_SITE,
    viewport: { width: 1440, height: 900 },
    reducedMotion: "reduce",
    serviceWorkers: "block",
    launchOptions: { executablePath: findChromium() },
  },
});
