/** The one engine that all of a page's examples share. */

import {
  Engine,
  type HistoryEntry,
  type Inspector,
  type JobOptions,
  type Options,
  type Overview,
  type RunReport,
  type StatementResult,
  type Workspace,
} from "../engine/client.ts";
import { deviceOptions } from "../engine/device.ts";
import type { SqlError } from "../generated/engine.js";

const OUT_OF_MEMORY = "53200";

let engine: Engine | undefined;
/** The engines that have answered, and so are past their download. */
const started = new WeakSet<Engine>();
let users = 0;

/** Keeps the worker until the returned function is called. Only ending it gives its memory back. */
export function holdEngine(): () => void {
  users++;
  return () => {
    if (--users === 0) closeEngine();
  };
}

function closeEngine(): void {
  engine?.close();
  engine = undefined;
}

/** An empty workspace. Cancelling gives up a download that hangs, so that the next try starts a new one. */
export async function open(options: Options, signal?: AbortSignal): Promise<Workspace> {
  // An example draws once more after it has left the page, and nobody would end a worker started then.
  if (users === 0) throw new Error("No example is on the page.");
  signal?.throwIfAborted();
  const asked = (engine ??= new Engine(deviceOptions()));
  const giveUp = () => {
    if (asked === engine && !started.has(asked)) closeEngine();
  };
  signal?.addEventListener("abort", giveUp);
  try {
    const workspace = await asked.open(options);
    started.add(asked);
    return workspace;
  } catch (error) {
    signal?.throwIfAborted();
    // Another example gave up the download, but this run is still wanted.
    if (signal && asked !== engine) return await open(options, signal);
    throw error;
  } finally {
    signal?.removeEventListener("abort", giveUp);
  }
}

/** Closing fails only if the worker has ended meanwhile, which has released the workspace too. */
export function discard(workspace?: Workspace): void {
  workspace?.close().catch(() => undefined);
}

export interface Script {
  options: Options;
  setup: string[];
  sql: string;
  /** Where its statements end and a workload starts, which is not run as it is written. */
  end?: number;
}

/** A finished run. Its owner discards the workspace. */
export interface Outcome {
  script: Script;
  workspace: Workspace;
  report: RunReport;
  results: StatementResult[];
  overview: Overview;
  inspector: Inspector;
}

/** The example's own statements, one for each of its results. */
export function statements({ report }: Outcome): HistoryEntry[] {
  return report.history.slice(report.first);
}

/** What to add to an error that a larger device would not have met. An example may set a limit of its own. */
export function phoneAdvice({ code, message }: SqlError): string | undefined {
  const { memoryLimitMb } = deviceOptions();
  if (code !== OUT_OF_MEMORY || !memoryLimitMb || !message.includes(` ${memoryLimitMb} MB`)) return undefined;
  return "That is the limit on a phone. Open this page on a tablet or a computer to run the example.";
}

function setupFailure(error: SqlError): Error {
  const advice = phoneAdvice(error);
  return new Error(`This example's set-up failed: ${error.message}${advice ? `. ${advice}` : ""}`);
}

/** Runs on a copy of `base`, or on an empty cluster, so that running again starts from the same place. */
export async function runScript(
  script: Script,
  base: Workspace | undefined,
  job: JobOptions,
): Promise<Outcome> {
  const workspace = await (base?.fork() ?? open(script.options, job.signal));
  try {
    for (const sql of script.setup) {
      const { history, first } = await workspace.run(sql, job);
      const error = history.slice(first).at(-1)?.error;
      if (error) throw setupFailure(error);
    }
    const report = await workspace.run(script.sql.slice(0, script.end), job);
    const inspector = workspace.inspector();
    const [results, overview] = await Promise.all([workspace.results(report), inspector.overview()]);
    job.signal?.throwIfAborted();
    return { script, workspace, report, results, overview, inspector };
  } catch (error) {
    discard(workspace);
    throw error;
  }
}

/** What to underline in the outcome's script. */
export function problems(outcome?: Outcome) {
  return (outcome ? statements(outcome) : []).flatMap(({ error, error_range: range }) =>
    error && range ? { ...error, ...range } : [],
  );
}
