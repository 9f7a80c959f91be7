/** The actions that change the script or the cluster. */

import {
  EngineError,
  type Fix,
  type JobOptions,
  type RunReport,
  type TextRange,
} from "../../engine/client.ts";
import { save } from "./autosave.ts";
import { perform } from "./jobs.ts";
import { dismiss, say } from "./messages.ts";
import { showRun } from "./selection.ts";
import { state, update, workspace } from "./store.ts";
import { commentStart } from "./tour.ts";

export function edit(script: string): void {
  update({ script, problems: [], range: undefined });
  save("notes");
}

export function setKeepGoing(keepGoing: boolean): void {
  update({ keepGoing });
  save("notes");
}

export function setWorkload(workload: string): void {
  update({ workload });
  save("notes");
}

export function setDesigns(designs: string): void {
  update({ designs });
  save("notes");
}

/** Runs a job that changes the cluster, then shows and saves what it left. */
export function change(
  label: string,
  work: (job: JobOptions) => Promise<RunReport>,
  choose?: () => number | undefined,
): Promise<RunReport> {
  dismiss((message) => message.tone === "info");
  return perform(label, async (job) => {
    const report = await work(job);
    save("cluster");
    await showRun(report, choose);
    return report;
  });
}

/** Runs `script`, or a part of it, and underlines what failed. */
export async function execute(script: string, job: JobOptions, selection?: TextRange): Promise<RunReport> {
  const options = { ...job, keep_going: state.keepGoing };
  const report = await (selection
    ? workspace().run(script, { ...options, selection })
    : workspace().runAll(script, options));
  const problems = report.history.slice(report.first).flatMap(({ error, error_range }) => {
    return error && error_range ? { ...error_range, message: error.message, hint: error.hint } : [];
  });
  if (script === state.script) update({ problems });
  return report;
}

/** Rebuilds the cluster from the whole script. */
export function runAll(choose?: () => number | undefined): Promise<RunReport> {
  const { script } = state;
  return change("Running", (job) => execute(script, job), choose);
}

/** An empty selection stands for the statement at that place. */
export function runSelection(selection: TextRange): Promise<RunReport> {
  const { script } = state;
  return change("Running", (job) => execute(script, job, selection));
}

/** Runs the SQL that a form wrote and adds it to the script. If any of it fails, all of it is taken back. */
export async function append(sql: string): Promise<void> {
  await change("Running", async (job) => {
    const report = await workspace().run(sql, job);
    const error = report.history.at(-1)?.error;
    if (error) {
      for (let index = report.first; index < report.history.length; index++) await workspace().undo();
      throw new EngineError(error);
    }
    edit(`${(await terminated(state.script)) + sql.trim()}\n`);
    return report;
  });
}

/** The script, ready for another statement to follow it. */
async function terminated(script: string): Promise<string> {
  const last = (await workspace().statementRanges(script)).at(-1);
  // psql's commands end with their line, and the rows of a COPY with "\.".
  const ended = ({ from, to }: TextRange) =>
    /^;|^.\s*;/s.test(script.slice(to - 1)) || /^\\|\\\.\s*$/.test(script.slice(from, to));
  const open = last && !ended(last);
  const closed = open ? `${script.slice(0, last.to)};${script.slice(last.to)}` : script;
  return closed.trim() ? `${closed.trimEnd()}\n\n` : "";
}

export function asScript(statements: string[]): string {
  return statements.map((statement) => `${statement};\n`).join("");
}

/** Puts a step's fix before the statement on show and runs again. Any other fix goes at the end. */
export async function applyFix(fix: Fix): Promise<void> {
  const { script, selected, result, progress } = state;
  // The fix was worked out for a cluster that is being changed, perhaps by the same fix.
  if (progress) return;
  const sql = asScript(fix.statements);
  const ofStep = result?.trace.steps.some((step) => step.fix?.label === fix.label);
  if (selected === undefined || !result || !ofStep) return append(sql);

  let index: number | undefined;
  const insertAndRun = async (job: JobOptions) => {
    const range = (await workspace().historyRanges(script))[selected];
    if (!range)
      throw new Error("that statement is no longer in the script; run it again, then apply the fix");
    const at = commentStart(script, range.from);
    const fixed = `${script.slice(0, at)}${sql}\n${script.slice(at)}`;
    index = await positionAt(fixed, range.from + sql.length + 1);
    edit(fixed);
    return execute(fixed, job);
  };
  await change("Running", insertAndRun, () => index);
  if (state.selected === index) update({ beforeFix: { script, selected, trace: result.trace } });
}

/** The position in the history that Run all gives the statement at `offset`. */
async function positionAt(script: string, offset: number): Promise<number> {
  return (await workspace().statementRanges(script)).findIndex((range) => range.to > offset);
}

export async function undo(): Promise<void> {
  const last = state.history.at(-1);
  await change("Undoing", (job) => workspace().undo(job));
  if (last)
    say("info", `Took back the last ${last.command || "statement"}. Its text is still in the editor.`);
}

export async function reset(): Promise<void> {
  await change("Emptying the cluster", () => workspace().reset());
  update({ problems: [] });
  say("info", "The cluster is empty. Run all builds it again from the script.");
}
