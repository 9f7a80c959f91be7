/** Long work runs one job at a time, shows its progress and can be cancelled. */

import type { JobOptions } from "../../engine/client.ts";
import { update } from "./store.ts";

let queue: Promise<unknown> = Promise.resolve();
let unfinished = 0;
let controller = new AbortController();

/** Starts `work` after the jobs before it. It must not wait for another job. */
export function perform<T>(label: string, work: (job: JobOptions) => Promise<T>): Promise<T> {
  const { signal } = controller;
  const starting = { label, fraction: 0, rows: 0 };
  if (unfinished++ === 0) update({ progress: starting });

  let over = false;
  const onProgress: JobOptions["onProgress"] = (progress) => {
    // A report can arrive after the job's reply, since it travels on another channel.
    if (!over) update({ progress: { ...progress, label: progress.label || label } });
  };
  const outcome = queue
    .then(() => {
      signal.throwIfAborted();
      update({ progress: starting });
      return work({ signal, onProgress });
    })
    .finally(() => {
      over = true;
      if (--unfinished === 0) update({ progress: undefined });
    });
  queue = outcome.catch(() => undefined);
  return outcome;
}

/** Stops the running job, and drops those that wait. */
export function cancelJobs(): void {
  controller.abort();
  controller = new AbortController();
}
