/** The still parts of the cluster picture: the coordinator, the nodes, their shards and their load. */

import { nothing, svg, type SVGTemplateResult } from "lit";
import type { PartitionsRead, TableOverview } from "../../engine/client.ts";
import { formatCompact, formatCount, nodeName, plural } from "../format.ts";
import {
  boxPath,
  clamp,
  fit,
  labelStride,
  largest,
  path,
  range,
  rectangle,
  standingBar,
  textWidth,
} from "../parts/drawing.ts";
import { TWO_LINES, type Bar, type Geometry, type Lane } from "./geometry.ts";
import { bandsRead, drawRules } from "./slices.ts";

/** Lanes' names start here, to the right of the brackets that mark a shared shard map. */
const INDENT = 22;

/** A number for each worker, shown at the foot of its card. */
export interface Load {
  label: string;
  rows: number[];
  straggler?: number | null;
}

export function drawNodes(geometry: Geometry): SVGTemplateResult {
  const { coordinator, pitch, workers, roomy, cardTop } = geometry;
  const stride = labelStride(pitch, workers > 100 ? 28 : 20);
  const cards = range(workers).map((node) => rectangle(geometry.card(node), "card", Math.min(10, pitch / 7)));
  const names = range(workers).map((node) => {
    const { x, width } = geometry.card(node);
    if (roomy)
      return svg`<text class="strong middle" x=${x + width / 2} y=${cardTop + 18}>${nodeName(node, workers)}</text>`;
    return node % stride === 0
      ? svg`<text class="quiet middle" x=${x + width / 2} y=${cardTop + 17}>${node}</text>`
      : nothing;
  });
  return svg`
    ${rectangle(coordinator, "card", 14)}
    <text class="strong middle" x=${coordinator.x + coordinator.width / 2} y=${coordinator.y + 18}>coordinator</text>
    ${cards} ${names}
    ${roomy ? nothing : svg`<text class="quiet" x=${INDENT} y=${cardTop + 17}>${plural(workers, "node")}</text>`}`;
}

/** A table's name and shards. If `touched` is given, the other shards are faded, and so are unread partitions. */
export function drawLane(
  { table, box, bars }: Lane,
  color: string,
  touched?: Set<number>,
  partitions?: PartitionsRead,
): SVGTemplateResult {
  const lit = (bar: Bar) => !touched || bar.shards.some(({ index }) => touched.has(index));
  const shape = ({ filled }: Bar) => boxPath(filled);
  const litParts = (bar: Bar) =>
    partitions ? bandsRead(bar.filled, partitions).map(boxPath).join("") : shape(bar);
  // An empty shard is still a shard, so it keeps a foot.
  const feet = bars.flatMap(({ filled }) =>
    filled.height > 0 ? [] : boxPath({ ...filled, y: filled.y - 1, height: 1 }),
  );
  const copies = table.kind === "replicated";
  const middle = box.y + box.height / 2;
  const room = box.x - INDENT - 2;
  const hasSubtitle = box.height >= TWO_LINES;
  const baseline = hasSubtitle ? middle - 2 : middle + 5;
  return svg`
    <title>${table.name}: ${plural(table.rows, "row")}, ${table.placement}</title>
    <rect x=${INDENT} y=${baseline - 9} width="9" height="9" rx="2.5" fill=${color} />
    <text class="strong" font-size=${room < 90 ? 11 : 13} x=${INDENT + 13} y=${baseline}>${fit(table.name, room - 13, room < 90 ? 11 : 13, true)}</text>
    ${hasSubtitle ? svg`<text class="quiet" x=${INDENT} y=${middle + 12}>${subtitle(table, room)}</text>` : nothing}
    <path class="neutral" d=${feet.join("")} />
    <path d=${bars
      .filter((bar) => partitions !== undefined || !lit(bar))
      .map(shape)
      .join("")} fill=${color} fill-opacity=${copies ? 0.14 : 0.26} />
    <path class="read" d=${bars.filter(lit).map(litParts).join("")} fill=${color} fill-opacity=${copies ? 0.42 : 1} />
    ${
      table.partition_count
        ? drawRules(
            bars.map(({ filled }) => filled),
            table.partition_count,
          )
        : nothing
    }
    ${copies ? bars.map(({ slot }) => (slot.width < 60 ? nothing : svg`<text class="middle" font-size="11" x=${slot.x + slot.width / 2} y=${middle + 5}>full copy</text>`)) : nothing}
    ${table.kind === "local" ? svg`<text class="quiet middle halo" x=${box.x + box.width / 2} y=${middle + 5}>${localLabel(table, box.width)}</text>` : nothing}`;
}

function localLabel({ rows }: TableOverview, room: number): string {
  const full = `${plural(rows, "row")} on the coordinator only`;
  return textWidth(full, 11) <= room ? full : fit(`${formatCompact(rows)} on the coordinator`, room, 11);
}

function subtitle({ kind, key, rows }: TableOverview, room: number): string {
  const placement = kind === "keyed" ? `by ${key.join(", ")}` : kind;
  const full = `${placement} · ${formatCompact(rows)} ${rows === 1 ? "row" : "rows"}`;
  return textWidth(full, 11) <= room ? full : fit(placement, room, 11);
}

/**
 * A bracket beside each run of lanes whose tables share a shard map. That does not make them co-located, since
 * a join stays in place only if it pairs their keys.
 */
export function drawGroups({ lanes }: Geometry): SVGTemplateResult[] {
  const groups = new Set(lanes.map(({ table }) => table.colocation_group).filter((group) => group !== null));
  return [...groups].flatMap((group) => {
    const [first, ...others] = lanes.filter(({ table }) => table.colocation_group === group);
    const last = others.at(-1);
    if (!first || !last) return [];
    const [top, bottom] = [first.box.y + 6, last.box.y + last.box.height - 4];
    const label = textWidth("same shard map", 11) <= bottom - top + 14 ? "same shard map" : "same map";
    return svg`<g>
      <title>Equal keys go to the same shard, so a join of these tables stays in place if it pairs their keys.</title>
      <path class="line" d=${path`M18 ${top}h-4V${bottom}h4`} />
      <text class="quiet middle" transform="translate(9 ${(top + bottom) / 2}) rotate(-90)">${label}</text>
    </g>`;
  });
}

export function drawLoad(geometry: Geometry, { label, rows, straggler }: Load): SVGTemplateResult {
  const { meter, roomy, workers } = geometry;
  const most = largest(rows.slice(0, workers)) || 1;
  const floor = meter.y + meter.height - 8;
  const meters = range(workers).map((node) => {
    const { x, width } = geometry.inside(node);
    const count = rows[node] ?? 0;
    const slow = node === straggler;
    const paint = slow ? "alert" : "neutral";
    if (!roomy)
      return rectangle(standingBar(x, width, floor + 4, (28 * count) / most), slow ? paint : "faint");
    const text = width < 70 ? formatCompact(count) : formatCount(count);
    return svg`
      <text class=${slow ? "alert strong" : ""} x=${x} y=${floor - 10}>${text}${slow && width >= 130 ? " · straggler" : ""}</text>
      <rect x=${x} y=${floor - 4} width=${width} height="4" rx="2" fill="var(--sl-line)" />
      ${rectangle({ x, y: floor - 4, width: count > 0 ? Math.max(2, (width * count) / most) : 0, height: 4 }, paint, 2)}`;
  });
  const caption = geometry.gutter < 110 ? label.replace("rows ", "") : label;
  return svg`
    <text class="quiet" x=${INDENT} y=${floor - 10}>${caption}</text>
    ${roomy ? nothing : svg`<text class="quiet" x=${INDENT} y=${floor + 4}>max ${formatCompact(largest(rows.slice(0, workers)))}</text>`}
    ${meters}`;
}

export function drawLegend({ lanes, gutter }: Geometry, dots?: string): SVGTemplateResult[] {
  const perBar = largest(lanes.flatMap(({ bars }) => bars.map(({ shards }) => shards.length)));
  const bars = perBar > 1 ? `1 bar = fullest of ${perBar}` : "1 bar = 1 shard";
  const bands = lanes.some(({ table }) => table.partition_count)
    ? `bands = partitions${gutter < 110 ? "" : ", not to scale"}`
    : undefined;
  return [perBar > 0 ? bars : undefined, dots ?? bands]
    .filter(Boolean)
    .map((text, line) => svg`<text class="quiet" y=${19 + 15 * line}>${text}</text>`);
}

export function drawOutline({ slot }: Bar): SVGTemplateResult {
  return rectangle(
    { x: slot.x - 2, y: slot.y - 2, width: slot.width + 4, height: slot.height + 4 },
    "chosen",
    3,
  );
}

/** What a bar stands for, above it. */
export function drawTooltip(
  { slot, fullest, shards }: Bar,
  { width: room, workers }: Geometry,
): SVGTemplateResult {
  const among = shards.length > 1 ? `, fullest of ${shards.length} here` : "";
  const text = `shard ${fullest.index} on ${nodeName(fullest.node, workers)}: ${plural(fullest.rows, "row")}${among}`;
  const width = textWidth(text, 12) + 14;
  const x = clamp(slot.x + (slot.width - width) / 2, 0, room - width);
  return svg`<g pointer-events="none">
    <rect x=${x} y=${slot.y - 28} width=${width} height="23" rx="6" />
    <text class="middle" fill="var(--sl-surface)" x=${x + width / 2} y=${slot.y - 12}>${text}</text>
  </g>`;
}
