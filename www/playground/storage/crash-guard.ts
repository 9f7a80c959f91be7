/** Notices a replay that killed the tab: it leaves a mark that only an orderly end removes. */

import { browserMemory } from "./memory.ts";

export function diedWhileOpening(key: string): boolean {
  const died = browserMemory.get(`opening.${key}`) !== undefined;
  // The visitor is told once. Whatever they run next is their own choice.
  browserMemory.set(`opening.${key}`, undefined);
  return died;
}

export async function guarded(key: string, replay: () => Promise<void>): Promise<void> {
  const unmark = () => browserMemory.set(`opening.${key}`, undefined);
  browserMemory.set(`opening.${key}`, "1");
  addEventListener("pagehide", unmark);
  try {
    await replay();
  } finally {
    removeEventListener("pagehide", unmark);
    unmark();
  }
}
