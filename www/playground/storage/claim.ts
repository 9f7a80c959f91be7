/** A saved workspace belongs to one tab at a time, so that no tab overwrites another's work. */

import { tabMemory } from "./memory.ts";

/** Long enough for a page that is being reloaded to let go. */
const PATIENCE_MS = 700;

let held: { id: string; release: () => void } | undefined;

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/** Takes the workspace for this tab in place of the one that it had, unless another tab has it. */
export async function claim(id: string): Promise<boolean> {
  if (held?.id === id) return true;
  const release = await lock(id);
  if (!release) return false;
  held?.release();
  held = { id, release };
  return true;
}

export async function isOpenElsewhere(id: string): Promise<boolean> {
  if (held?.id === id || !isSecureContext) return false;
  const release = await lock(id);
  release?.();
  return !release;
}

async function lock(id: string): Promise<(() => void) | undefined> {
  // Plain HTTP has no locks, so there a tab keeps only the workspace that it had before a reload.
  if (!isSecureContext) return tabMemory.get("workspace") === id ? () => undefined : undefined;
  return new Promise((resolve) => {
    const hold = () => new Promise<void>((release) => resolve(release));
    navigator.locks
      .request(`shardlab.${id}`, { signal: AbortSignal.timeout(PATIENCE_MS) }, hold)
      .catch(() => resolve(undefined));
  });
}
