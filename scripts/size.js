// Fails if the site is too large. It counts every file, those that load lazily too, so no first load can be larger.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";

const SITE = "dist/site";
const BUDGET = 1_800_000;

const files = readdirSync(SITE, { recursive: true })
  .filter((name) => statSync(join(SITE, name)).isFile())
  .map((name) => ({ name, bytes: brotliCompressSync(readFileSync(join(SITE, name))).length }))
  .sort((a, b) => b.bytes - a.bytes);
const total = files.reduce((sum, file) => sum + file.bytes, 0);

const print = (bytes, label) => console.log(`${bytes.toLocaleString("en").padStart(10)}  ${label}`);
for (const file of files) print(file.bytes, file.name);
print(total, `bytes with brotli, of ${BUDGET.toLocaleString("en")} allowed`);
if (total > BUDGET) process.exitCode = 1;
