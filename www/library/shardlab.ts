/** The JavaScript API, for browsers and Node. */

import init, { BareCluster, type Cell, type Options, type StatementResult } from "../generated/engine.js";
import { drive, isSqlError } from "../engine/drive.ts";
import { EngineError } from "../engine/protocol.ts";

export type {
  Cell,
  Exchange,
  Options,
  ProfileName,
  ResultColumn,
  SqlError,
  StatementResult,
  Trace,
} from "../generated/engine.js";
export { EngineError };

/** A date is sent as its ISO text. */
export type Parameter = Cell | Date;

export interface Cluster {
  /**
   * Runs a script, and gives a result for each statement up to the first that fails.
   * `params` are the values of `$1`, `$2`… or of each `?`. A cancelled call changes nothing.
   */
  execute(
    sql: string,
    params?: readonly Parameter[],
    options?: { signal?: AbortSignal },
  ): Promise<StatementResult[]>;
  /** Makes a text available to `COPY … FROM 'name'`. */
  addFile(name: string, text: string): Promise<void>;
  /** Releases the cluster's memory, after the calls made so far. */
  close(): Promise<void>;
}

let engine: Promise<unknown> | undefined;

export async function createCluster(options: Options = {}): Promise<Cluster> {
  await (engine ??= loadEngine().catch((error: unknown) => {
    engine = undefined;
    throw error;
  }));
  let cluster: BareCluster | undefined = await throwingErrors(() => new BareCluster(options));
  let queue: Promise<unknown> = Promise.resolve();

  function inTurn<T>(call: () => T | Promise<T>): Promise<T> {
    const done = queue.then(() => throwingErrors(call));
    queue = done.catch(() => undefined);
    return done;
  }

  function open(): BareCluster {
    if (!cluster) throw new EngineError({ message: "the cluster is closed" });
    return cluster;
  }

  return {
    execute: (sql, params = [], { signal } = {}) =>
      inTurn(async () => {
        const cells = params.map((value) => (value instanceof Date ? value.toISOString() : value));
        return (await drive(open().execute(checkText(sql), cells), signal)) as StatementResult[];
      }),
    addFile: (name, text) =>
      inTurn(() => {
        open().addFile(checkText(name), checkText(text));
      }),
    close: () =>
      inTurn(() => {
        cluster?.free();
        cluster = undefined;
      }),
  };
}

/** Bundlers look for exactly this way of naming an asset. Node cannot fetch a file, so it reads it. */
async function loadEngine(): Promise<unknown> {
  const url = new URL(/* @vite-ignore */ "./shardlab.wasm", import.meta.url);
  if (url.protocol !== "file:") return init({ module_or_path: url });
  const files = "node:fs/promises";
  const { readFile } = (await import(/* @vite-ignore */ /* webpackIgnore: true */ files)) as {
    readFile: (url: URL) => Promise<BufferSource>;
  };
  return init({ module_or_path: await readFile(url) });
}

/** The binding would read anything else as if it were a string, and corrupt the engine's memory. */
function checkText(value: unknown): string {
  if (typeof value !== "string") throw new TypeError(`expected a string, not ${typeof value}`);
  return value;
}

async function throwingErrors<T>(call: () => T | Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (error) {
    throw isSqlError(error) ? new EngineError(error) : error;
  }
}
