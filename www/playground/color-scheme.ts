/** Light or dark. The page follows the system unless the visitor has chosen the other. */

import { browserMemory } from "./storage/memory.ts";

const { style } = document.documentElement;

export function restoreColorScheme(): void {
  style.colorScheme = browserMemory.get("color-scheme") ?? "";
}

export function toggleColorScheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (style.colorScheme || system) === "dark" ? "light" : "dark";
  const choice = next === system ? undefined : next;
  browserMemory.set("color-scheme", choice);
  style.colorScheme = choice ?? "";
}
