/** What a learner has done, kept in the browser. */

import { browserMemory } from "../playground/storage/memory.ts";

const KEY = "course";
const VERSION = 1;

interface LessonProgress {
  solved?: boolean;
  attempt?: string;
}

interface Stored {
  version?: number;
  lessons?: Record<string, LessonProgress | undefined>;
}

function read(): Stored {
  try {
    return { ...(JSON.parse(browserMemory.get(KEY) ?? "{}") as Stored) };
  } catch {
    return {};
  }
}

export function progressOf(lesson: string): LessonProgress {
  const { version, lessons } = read();
  return (version === VERSION ? lessons?.[lesson] : undefined) ?? {};
}

/** What a newer version of the site has stored is left as it is. */
export function remember(lesson: string, change: LessonProgress): void {
  const { version = VERSION, lessons } = read();
  if (version > VERSION) return;
  const changed = { ...lessons, [lesson]: { ...lessons?.[lesson], ...change } };
  browserMemory.set(KEY, JSON.stringify({ version: VERSION, lessons: changed }));
}
