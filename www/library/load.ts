/** Loads the library's engine. Its one file holds the first part, with the rest in a section that is not compiled. */

import init, { initSync, linkRestWith } from "../generated/engine.js";
import { importsFrom } from "../engine/link.ts";

/** The lengths of the two, which the build fills in. The first part starts the file, and the rest ends it. */
declare const ENGINE_BYTES: { first: number; rest: number };

interface NodeFiles {
  openSync(url: URL): number;
  fstatSync(file: number): { size: number };
  readSync(file: number, into: Uint8Array, options: { position: number }): number;
  closeSync(file: number): void;
}

export async function loadEngine(): Promise<void> {
  // Bundlers look for exactly this way of naming an asset.
  const url = new URL(/* @vite-ignore */ "./shardlab.wasm", import.meta.url);
  await (url.protocol === "file:" ? loadInNode(url) : loadInBrowser(url));
}

/** A page's thread may not wait for a large module to compile, so both parts are linked at once. */
async function loadInBrowser(url: URL): Promise<void> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.href} could not be loaded: status ${response.status}`);
  const engine = await WebAssembly.compile(await response.arrayBuffer());
  const first = await init({ module_or_path: engine });
  const [rest] = WebAssembly.Module.customSections(engine, "rest");
  await WebAssembly.instantiate(rest as ArrayBuffer, importsFrom(first));
}

/** Reading and checking the rest would add half to the start, so the file stays open until that is needed. */
async function loadInNode(url: URL): Promise<void> {
  const name = "node:fs";
  const files = (await import(/* @vite-ignore */ /* webpackIgnore: true */ name)) as NodeFiles;
  const file = files.openSync(url);
  function compile(position: number, length: number) {
    const bytes = new Uint8Array(length);
    files.readSync(file, bytes, { position });
    return new WebAssembly.Module(bytes);
  }
  // `init` would look at `Response`, which makes Node load its whole HTTP client.
  const first = initSync({ module: compile(0, ENGINE_BYTES.first) });
  linkRestWith(() => {
    const rest = compile(files.fstatSync(file).size - ENGINE_BYTES.rest, ENGINE_BYTES.rest);
    files.closeSync(file);
    return new WebAssembly.Instance(rest, importsFrom(first));
  });
}
