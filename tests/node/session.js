/** The playground's side of the engine, without the worker around it. */

import { readFileSync } from "node:fs";
import { initSync, Session } from "../../www/generated/engine.js";

initSync({ module: readFileSync(new URL("../../www/generated/engine_bg.wasm", import.meta.url)) });

export function finish(job) {
  job.turn(Infinity);
  return job.finish();
}

/** A session on which `script` has run. */
export function session(script = "", memoryLimitMb = undefined) {
  const made = new Session(memoryLimitMb);
  rows(made, script);
  return made;
}

export function runAll(session, script, options = {}) {
  return finish(session.run(script, { from_empty: true, ...options }));
}

/** The last statement's rows. The script must succeed. */
export function rows(session, script) {
  const { history } = finish(session.run(script, {}));
  const error = history.at(-1)?.error;
  if (error) throw new Error(`${error.message} in ${script}`);
  return history.length > 0 ? finish(session.result(history.length - 1)).rows : [];
}
