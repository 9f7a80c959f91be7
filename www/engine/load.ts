/** Loads the engine in the worker: its first part at once, and the rest when a statement or a job first needs it. */

import init, { linkRestWith } from "../generated/engine.js";
import { importsFrom } from "./link.ts";

/** The engine stopped in the middle of a call for want of its second part, so it cannot be used again. */
export class MissingPart extends Error {}

export async function loadEngine(): Promise<void> {
  const first = await init({ module_or_path: new URL("../generated/engine_first.wasm", import.meta.url) });
  linkRestWith(() => linkRest(importsFrom(first)));
}

/** The engine cannot wait in the middle of a call, so this blocks, which a worker may. */
function linkRest(imports: WebAssembly.Imports): void {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", new URL("../generated/engine_rest.wasm", import.meta.url), false);
    request.responseType = "arraybuffer";
    request.send();
    new WebAssembly.Instance(new WebAssembly.Module(request.response as ArrayBuffer), imports);
  } catch (error) {
    throw new MissingPart(String(error));
  }
}
