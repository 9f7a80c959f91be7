/** Runs a job in short turns, between which messages, other jobs and the page get theirs. */

import type { Job, Progress, SqlError } from "../generated/engine.js";

const TURN_MS = 25;

/** The engine throws plain objects of this shape. Anything else that it throws is a crash. */
export function isSqlError(error: unknown): error is SqlError {
  return typeof error === "object" && error !== null && "hint" in error && !(error instanceof Error);
}

/** A message gives way like a timer does, but is neither delayed nor throttled in a hidden tab. */
function giveWay(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** The job's value. A job that is given up changes nothing. */
export async function drive(
  job: Job,
  signal?: AbortSignal,
  report?: (progress: Progress) => unknown,
): Promise<unknown> {
  while (!signal?.aborted) {
    if (job.turn(TURN_MS)) return job.finish();
    report?.(job.progress());
    await giveWay();
  }
  job.free();
  throw signal.reason;
}
