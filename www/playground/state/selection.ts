/** Which statement is on show. */

import type { RunReport } from "../../engine/client.ts";
import { saveIfKept } from "./autosave.ts";
import { NO_SELECTION, state, update, workspace } from "./store.ts";
import { findStops, type Stop, type Tab } from "./tour.ts";

let latestRequest = 0;

/** Reopens the result and trace at a position in the history. */
export async function select(index: number, tab?: Tab): Promise<void> {
  const request = ++latestRequest;
  const { id, script } = state;
  const inspector = workspace().inspector(index + 1);
  const latest = index === state.history.length - 1 ? state.cluster : undefined;
  const [result, ranges, cluster] = await Promise.all([
    workspace().result(index),
    workspace().historyRanges(script),
    latest ?? inspector.overview(),
  ]);
  if (request !== latestRequest || id !== state.id) return;
  update({
    selected: index,
    result,
    pictured: { cluster, inspector },
    range: script === state.script ? (ranges[index] ?? undefined) : undefined,
    step: undefined,
    beforeFix: undefined,
    table: undefined,
    tab: tab ?? (result.error ? "result" : state.tab),
  });
  saveIfKept("notes");
}

export function showTab(tab: Tab): void {
  update({ tab });
  saveIfKept("notes");
}

export function reveal(part: "picture" | "details"): void {
  update({ reveal: { part } });
}

export async function visit({ index, tab }: Stop): Promise<void> {
  await select(index, tab);
  // The picture shows movement well enough by itself.
  reveal(tab === "result" || tab === "movement" ? "picture" : "details");
}

/** Takes in the state that a run left, and shows its last statement or else the one that `choose` names. */
export async function showRun(report: RunReport, choose?: () => number | undefined): Promise<void> {
  const { id, script } = state;
  const { history } = report;
  const [cluster, ranges] = await Promise.all([
    workspace().inspector().overview(),
    workspace().historyRanges(script),
  ]);
  if (id !== state.id) return;
  const failures = history.flatMap(({ error }, index) => (error && index >= report.first ? index : []));
  update({ cluster, history, failures, stops: findStops(script, ranges) });

  const last = history.length - 1;
  if (last >= 0) return select(Math.min(choose?.() ?? last, last));
  update(NO_SELECTION);
}
