/** Rows on their way across the cluster picture. */

import { nothing, svg, type SVGTemplateResult } from "lit";
import type { Exchange } from "../../engine/client.ts";
import { formatCount } from "../format.ts";
import { ANIMATION_SECONDS } from "../parts/animated.ts";
import { clamp, fit, largest, path, range, sum, textWidth, type Point } from "../parts/drawing.ts";
import type { Bar, Geometry } from "./geometry.ts";

const MAX_DOTS = 240;
/** Beyond this, arcs are drawn only where a dot travels. */
const MAX_ARCS = 140;
const MAX_ARROWHEADS = 32;
/** Stepping by this never repeats, so it spreads things evenly without lining them up. */
const GOLDEN = 0.618;

/** A cubic Bézier curve. */
type Curve = [Point, Point, Point, Point];

interface Flow {
  from: number;
  to: number;
  rows: number;
  dots: number;
  /** Where it leaves its sender, and where it meets its receiver. */
  start: Point;
  end: Point;
}

/** An exchange as arcs between nodes. Their widths and their dots are in proportion to the rows. */
export class Traffic {
  private readonly rowsPerDot: number;
  private readonly widthPerRow: number;
  private readonly arcs: (Flow & { curve: Curve })[];

  constructor(
    readonly exchange: Exchange,
    private readonly geometry: Geometry,
  ) {
    this.rowsPerDot = roundUp(exchange.rows_moved / Math.min(MAX_DOTS, geometry.width / 4));
    const flows = this.flows();
    const heaviest = largest(flows.map(({ rows }) => rows));
    const widest = Math.min(
      2 * Math.log10(heaviest + 1) + 1,
      MAX_DOTS / flows.length,
      geometry.pitch / Math.min(2 * geometry.workers, 12),
    );
    this.widthPerRow = widest / heaviest;
    for (const node of range(geometry.workers + 1)) this.dock(node, flows);
    this.arcs = flows.map((flow) => ({ ...flow, curve: this.curve(flow) }));
  }

  get legend(): string {
    if (this.arcs.length === 0) return "no row changes node";
    return this.rowsPerDot === 1 ? "1 dot = 1 row" : `1 dot ≈ ${formatCount(this.rowsPerDot)} rows`;
  }

  drawArcs(color: string): SVGTemplateResult {
    const arrowheads = this.arcs.length > MAX_ARROWHEADS ? [] : this.arcs.map((arc) => this.arrowhead(arc));
    return svg`
      <g fill="none" stroke=${color} stroke-opacity="0.24">
        ${this.arcs.map((arc) => svg`<path d=${curvePath(arc.curve)} stroke-width=${this.width(arc)} />`)}
      </g>
      <path d=${arrowheads.join("")} fill=${color} />`;
  }

  drawDots(color: string, seconds: number): SVGTemplateResult {
    // The dots keep their speed, then glide to a halt.
    const travelled = 1.7 * (1 - (1 - seconds / ANIMATION_SECONDS) ** 1.6);
    const dots = this.arcs.flatMap(({ curve, dots }, arc) =>
      range(dots).map((dot) => {
        const { x, y } = along(curve, 0.03 + 0.9 * ((travelled + (dot + arc * GOLDEN) / dots) % 1));
        return path`M${x} ${y}h0.1`;
      }),
    );
    const size = dots.length > 40 ? 3.6 : 5.5;
    return svg`<path class="dots" d=${dots.join("")} stroke=${color} stroke-width=${size} stroke-linecap="round" />`;
  }

  private width({ rows }: Flow): number {
    return Math.max(1, rows * this.widthPerRow);
  }

  private flows(): Flow[] {
    const { matrix } = this.exchange;
    const place = (node: number) => (node === matrix.length - 1 ? this.geometry.workers : node);
    const everyArc = sum(matrix.map((row) => row.filter(Boolean).length)) <= MAX_ARCS;
    const flows: Flow[] = [];
    // Carrying the remainder from cell to cell gives light cells their share of dots between them.
    let owed = 0.5;
    matrix.forEach((row, from) => {
      row.forEach((rows, to) => {
        if (from === to || rows === 0) return;
        owed += rows / this.rowsPerDot;
        const dots = Math.floor(owed);
        owed -= dots;
        if (dots === 0 && !everyArc) return;
        flows.push({
          from: place(from),
          to: place(to),
          rows,
          dots,
          start: { x: 0, y: 0 },
          end: { x: 0, y: 0 },
        });
      });
    });
    return flows;
  }

  /** Sets a node's arcs side by side along its edge, nearer partners further out, so that they nest. */
  private dock(node: number, flows: Flow[]): void {
    const { workers, coordinator } = this.geometry;
    const order = ({ from, to }: Flow) => {
      const partner = from === node ? to : from;
      if (node === workers) return partner;
      return partner === workers
        ? 0
        : 1 / (partner - node + (from < to ? 0.1 : -0.1) * Math.sign(partner - node));
    };
    const own = flows
      .filter(({ from, to }) => from === node || to === node)
      .sort((a, b) => order(a) - order(b));
    const box = node === workers ? coordinator : this.geometry.card(node);
    const y = node === workers ? box.y + box.height : box.y;
    const room = (flow: Flow) => this.width(flow) + 7;
    const needed = sum(own.map(room));
    const squeeze = Math.min(1, (0.82 * box.width) / needed);
    let x = box.x + (box.width - needed * squeeze) / 2;
    for (const flow of own) {
      flow[flow.from === node ? "start" : "end"] = { x: x + (room(flow) * squeeze) / 2, y };
      x += room(flow) * squeeze;
    }
  }

  private curve({ start, end }: Flow): Curve {
    if (start.y !== end.y) return descent(start, end);
    const { width, gutter, cardTop, coordinator } = this.geometry;
    const reach = Math.abs(end.x - start.x) / (width - gutter);
    // A curve rises three quarters of the way to its control points.
    const y = cardTop - ((cardTop - coordinator.height - 4) * reach ** 0.62) / 0.72;
    return [start, { x: start.x, y }, { x: end.x, y }, end];
  }

  private arrowhead(flow: Flow & { curve: Curve }): string {
    const { x, y } = flow.end;
    const half = this.width(flow) / 2 + 2.5;
    const back = 6 * Math.sign(flow.curve[2].y - y);
    return path`M${x} ${y}l${-half} ${back}h${2 * half}z`;
  }
}

/** One row or key, bound for the bar of its shard. */
export interface Parcel {
  label: string;
  bar: Bar;
  color: string;
}

/** Parcels leave the coordinator one after another, and come to rest on their shards. */
export function drawParcels(
  parcels: Parcel[],
  { coordinator }: Geometry,
  seconds: number,
): SVGTemplateResult {
  const origin = { x: coordinator.x + coordinator.width / 2, y: coordinator.y + coordinator.height };
  const interval = Math.min(0.45, (ANIMATION_SECONDS - 1.2) / parcels.length);
  const resting: (Point & { width: number })[] = [];
  const drawn = parcels.map(({ label, bar: { slot }, color }, index) => {
    const text = fit(label, 84, 11);
    const width = textWidth(text, 11) + 12;
    const centre = { x: slot.x + slot.width / 2, y: slot.y + slot.height / 2 };
    const spots = (slot.height >= 36 ? [0, -19, 19] : [0]).map((down) => ({ ...centre, y: centre.y + down }));
    const free = spots.find(({ x, y }) =>
      resting.every(
        (other) => Math.abs(other.y - y) >= 18 || Math.abs(other.x - x) >= (other.width + width) / 2,
      ),
    );
    // A label that would hide another shrinks to a dot as it lands.
    const hides = !free;
    const goal = free ?? centre;
    if (free) resting.push({ ...free, width });
    const curve: Curve = [origin, { x: origin.x, y: origin.y + 60 }, { x: goal.x, y: origin.y }, goal];
    const progress = clamp((seconds - index * interval) / 1.1, 0, 1);
    if (progress === 0) return {};
    const { x, y } = along(curve, 1 - (1 - progress) ** 2);
    return {
      trail: svg`<path d=${curvePath(curve)} fill="none" stroke=${color} stroke-opacity=${0.5 * progress} />`,
      dot:
        hides &&
        progress === 1 &&
        svg`<circle cx=${x} cy=${y} r="3" fill="var(--sl-surface)" stroke=${color} />`,
      tag:
        (!hides || progress < 1) &&
        svg`
        <rect x=${x - width / 2} y=${y - 9} width=${width} height="18" rx="9" fill="var(--sl-surface)" stroke=${color} stroke-width="1.5" />
        <text class="middle strong" font-size="11" x=${x} y=${y + 4}>${text}</text>`,
    };
  });
  const layers = (["trail", "dot", "tag"] as const).map((layer) =>
    drawn.map((parts) => parts[layer] || nothing),
  );
  return svg`<g class="parcels" pointer-events="none">${layers}</g>`;
}

function descent(start: Point, end: Point): Curve {
  const y = (start.y + end.y) / 2;
  return [start, { x: start.x, y }, { x: end.x, y }, end];
}

function curvePath([a, b, c, d]: Curve): string {
  return path`M${a.x} ${a.y}C${b.x} ${b.y} ${c.x} ${c.y} ${d.x} ${d.y}`;
}

function along([a, b, c, d]: Curve, t: number): Point {
  const s = 1 - t;
  const mix = (axis: keyof Point) =>
    s ** 3 * a[axis] + 3 * s * t * (s * b[axis] + t * c[axis]) + t ** 3 * d[axis];
  return { x: mix("x"), y: mix("y") };
}

/** The next of 1, 2, 5, 10, 20, 50… */
function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return power * ([1, 2, 5].find((factor) => factor * power >= value) ?? 10);
}
