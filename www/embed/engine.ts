/** The one engine that all of a page's examples share. */

import {
  encodeLink,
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

let engine: Engine | undefined;
let users = 0;

/** Keeps the worker until the returned function is called. Only ending it gives its memory back. */
export function holdEngine(): () => void {
  users++;
  return () => {
    if (--users > 0) return;
    engine?.close();
    engine = undefined;
  };
}

async function open(options: Options): Promise<Workspace> {
  // An example draws once more after it has left the page, and nobody would end a worker started then.
  if (users === 0) throw new Error("No example is on the page.");
  return (engine ??= new Engine()).open(options);
}

/** Closing fails only if the worker has ended meanwhile, which has released the workspace too. */
export function discard(workspace?: Workspace): void {
  workspace?.close().catch(() => undefined);
}

export interface Script {
  options: Options;
  setup: string[];
  sql: string;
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

/** Runs on a copy of `base`, or on an empty cluster, so that running again starts from the same place. */
export async function runScript(
  script: Script,
  base: Workspace | undefined,
  job: JobOptions,
): Promise<Outcome> {
  const workspace = await (base?.fork() ?? open(script.options));
  try {
    for (const sql of script.setup) {
      const { history, first } = await workspace.run(sql, job);
      const error = history.slice(first).at(-1)?.error;
      if (error) throw new Error(`this example's set-up failed: ${error.message}`);
    }
    const report = await workspace.run(script.sql, job);
    const inspector = workspace.inspector();
    const [results, overview] = await Promise.all([workspace.results(report), inspector.overview()]);
    job.signal?.throwIfAborted();
    return { script, workspace, report, results, overview, inspector };
  } catch (error) {
    discard(workspace);
    throw error;
  }
}

/** An address that opens `scripts` in the playground, as one. */
export async function playgroundLink(playground: URL, options: Options, scripts: string[]): Promise<string> {
  // On a line of its own, a semicolon is safe from a comment that ends the script.
  const ended = scripts
    .filter(Boolean)
    .map((sql, index, all) => (sql.endsWith(";") || index === all.length - 1 ? sql : `${sql}\n;`));
  const workspace = await open(options);
  try {
    const saved = await workspace.save({
      name: document.title || "Example",
      script: ended.join("\n\n"),
      page: {},
    });
    return new URL(`#workspace=${await encodeLink(saved)}`, playground).href;
  } finally {
    discard(workspace);
  }
}
