/** Numbers and values as people read them. The engine's sentences are English, so these are too. */

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const brief = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const percent = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 });
const list = new Intl.ListFormat("en-GB");

/** 1,500,211 */
export function formatCount(count: number | bigint): string {
  return whole.format(count);
}

/** 1.5M, for labels with little room. */
export function formatCompact(count: number): string {
  return count < 10_000 ? whole.format(count) : compact.format(count);
}

/** "1 row", "2,048 rows" */
export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** 0.031 is "3.1%". Only the whole is "100%". */
export function formatShare(share: number): string {
  return share > 0.99 && share < 1 ? ">99%" : percent.format(share);
}

/** "0.42 ms", "812 ms", "1.25 s" */
export function formatMs(ms: number): string {
  if (ms >= 999.5) return `${brief.format(ms / 1000)} s`;
  return `${brief.format(Math.round(ms * 100) / 100)} ms`;
}

/** "512 B", "7.63 MiB" */
export function formatBytes(bytes: number): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${(power === 0 ? whole : brief).format(bytes / 1024 ** power)} ${units[power] ?? ""}`;
}

/** "a, b and c" */
export function formatList(items: readonly string[]): string {
  return list.format(items);
}

type Cell = string | number | bigint | boolean | null | undefined;

/** A value from a result, in full and without grouping. */
export function formatCell(cell: Cell): string {
  return String(cell ?? "NULL");
}

/** A row or a key on one line, where a blank text would leave no trace. */
export function formatCells(cells: readonly Cell[]): string {
  return cells.map((cell) => formatCell(cell).trimEnd() || "''").join(", ");
}

/** In traces the number after the last worker's is the coordinator's. */
export function nodeName(node: number, workers: number): string {
  return node >= workers ? "coordinator" : `node ${node}`;
}

export function stageName(stage: number): string {
  return `Stage ${stage + 1}`;
}
