#!/usr/bin/env node
/** `npx shardlab-playground [PORT]`: serves the built playground on loopback. */

import { readFile, stat } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import process from "node:process";

const SITE = new URL("./site/", import.meta.url);
const { version } = JSON.parse(await readFile(new URL("../package.json", import.meta.url), "utf8"));
/** Where a published site keeps this release, so that pinned embeds work here too. */
const PINNED = `/v/${version}`;
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".woff2": "font/woff2",
};

const [port = "4173", ...others] = process.argv.slice(2);
if (!/^\d+$/.test(port) || Number(port) > 65535 || others.length > 0) {
  console.error("usage: shardlab-playground [PORT]");
  process.exit(2);
}

const server = createServer(async (request, response) => {
  try {
    // Parsing the path on its own resolves every `..`, so what is left cannot leave the site.
    const { pathname, search } = new URL(request.url, "http://localhost");
    const path = `${pathname}/`.startsWith(`${PINNED}/`) ? pathname.slice(PINNED.length) : pathname;
    const file = new URL(`.${path.replace(/\/$/, "/index.html")}`, SITE);
    // A page's addresses are relative to its folder, so that needs its slash.
    if ((await stat(file)).isDirectory())
      return response.writeHead(302, { location: `./${pathname.split("/").at(-1)}/${search}` }).end();
    const body = await readFile(file);
    response.writeHead(200, {
      "content-type": TYPES[extname(file.pathname)] ?? "application/octet-stream",
      // A page on another port can then embed examples. All that is served is the published site.
      "access-control-allow-origin": "*",
    });
    response.end(body);
  } catch {
    response.writeHead(404).end("Not found");
  }
});

server.on("error", (error) => {
  console.error(`${error.message}\nChoose another port: shardlab-playground PORT`);
  process.exit(1);
});
server.listen(Number(port), "127.0.0.1", () => {
  console.log(`Shardlab is at http://127.0.0.1:${server.address().port}/`);
});
