/** An exchange as a sender × receiver heat map. */

import { nothing, svg, type SVGTemplateResult } from "lit";
import { formatCompact, formatCount } from "../format.ts";
import {
  boxPath,
  clamp,
  labelStride,
  largest,
  range,
  rectangle,
  sum,
  textWidth,
  type Box,
  type Point,
} from "../parts/drawing.ts";

export interface MatrixCell {
  from: number;
  to: number;
}

const LEFT = 62;
const TOP = 40;
const TOTALS = 58;
const SHADES = 12;
/** With more nodes than this on a side, one patch of colour stands for a block of cells. */
const MAX_PATCHES = 64;

export class Matrix {
  /** The nodes that have a row or a column: the workers, the coordinator, or both. */
  private readonly senders: number[];
  private readonly receivers: number[];
  private readonly sent: number[];
  private readonly received: number[];
  readonly width: number;
  readonly height: number;
  private readonly workers: number;
  private readonly mostReceived: number;
  private readonly cellWidth: number;
  private readonly cellHeight: number;

  constructor(
    private readonly counts: number[][],
    room: number,
  ) {
    this.workers = counts.length - 1;
    this.sent = counts.map(sum);
    this.received = counts.map((_, to) => sum(counts.map((row) => row[to] ?? 0)));
    this.mostReceived = largest(this.received) || 1;
    this.senders = participants(this.sent);
    this.receivers = participants(this.received);
    this.cellWidth = Math.min(96, (room - LEFT - TOTALS) / this.receivers.length);
    this.cellHeight = Math.min(
      40,
      Math.max(this.cellWidth / 2, Math.min(this.cellWidth, 22)),
      380 / this.senders.length,
    );
    this.width = Math.max(LEFT + this.cellWidth * this.receivers.length + TOTALS, 220);
    this.height = TOP + this.cellHeight * this.senders.length + 40;
  }

  rows({ from, to }: MatrixCell): number {
    return this.counts[from]?.[to] ?? 0;
  }

  /** The cell with the most rows, of those that cross the network if any do. */
  busiest(): MatrixCell {
    let best = { from: this.senders[0] ?? 0, to: this.receivers[0] ?? 0 };
    const weight = (cell: MatrixCell) =>
      cell.from === cell.to ? Math.sign(this.rows(cell)) / 2 : this.rows(cell);
    for (const from of this.senders) {
      for (const to of this.receivers) if (weight({ from, to }) > weight(best)) best = { from, to };
    }
    return best;
  }

  cellAt({ x, y }: Point): MatrixCell {
    return this.cell(Math.floor((y - TOP) / this.cellHeight), Math.floor((x - LEFT) / this.cellWidth));
  }

  beside({ from, to }: MatrixCell, down: number, right: number): MatrixCell {
    return this.cell(this.senders.indexOf(from) + down, this.receivers.indexOf(to) + right);
  }

  draw(color: string, selected: MatrixCell): SVGTemplateResult {
    const chosen = this.box(this.senders.indexOf(selected.from), this.receivers.indexOf(selected.to));
    const frame = { x: chosen.x - 1, y: chosen.y - 1, width: chosen.width + 2, height: chosen.height + 2 };
    return svg`
      ${rectangle(this.box(0, 0, Infinity), "hairline")}
      ${this.patches(color)} ${this.axes(color)} ${this.roomy ? this.cellCounts() : nothing}
      ${rectangle(frame, "chosen", 2)}`;
  }

  private get roomy(): boolean {
    return this.cellWidth >= 40 && this.cellHeight >= 18;
  }

  private cell(row: number, column: number): MatrixCell {
    const pick = (nodes: number[], index: number) => nodes[clamp(index, 0, nodes.length - 1)] ?? 0;
    return { from: pick(this.senders, row), to: pick(this.receivers, column) };
  }

  private box(row: number, column: number, span = 1): Box {
    const gap = Math.min(this.cellWidth, this.cellHeight) >= 12 ? 2 : 0;
    return {
      x: LEFT + column * this.cellWidth,
      y: TOP + row * this.cellHeight,
      width: Math.min(span, this.receivers.length - column) * this.cellWidth - gap,
      height: Math.min(span, this.senders.length - row) * this.cellHeight - gap,
    };
  }

  /** One path for each shade. A block takes its fullest cell's shade, so that no hot cell is lost. */
  private patches(color: string): SVGTemplateResult[] {
    const span = Math.ceil(this.workers / MAX_PATCHES);
    const most = largest(this.counts.map(largest));
    const moving = range(SHADES + 1).map(() => "");
    const staying = [...moving];
    for (let row = 0; row < this.senders.length; row += span) {
      for (let column = 0; column < this.receivers.length; column += span) {
        const { from, to } = this.cell(row, column);
        const rows = largest(
          this.counts.slice(from, from + span).map((cells) => largest(cells.slice(to, to + span))),
        );
        if (rows === 0) continue;
        const shades = from === to && span === 1 ? staying : moving;
        const shade = Math.ceil((SHADES * rows) / most);
        shades[shade] = (shades[shade] ?? "") + boxPath(this.box(row, column, span));
      }
    }
    // Counts are printed in ink on top, so they set how dark a patch may be.
    const darkest = this.roomy ? 0.5 : 1;
    const paint = (shades: string[], fill: string, strength: number) =>
      shades.map(
        (d, shade) =>
          svg`<path d=${d} fill=${fill} fill-opacity=${strength * (0.1 + (0.9 * shade) / SHADES)} />`,
      );
    return [...paint(moving, color, darkest), ...paint(staying, "var(--sl-line-strong)", darkest / 2)];
  }

  private count(rows: number): string {
    return textWidth(formatCount(this.mostReceived), 13) + 6 <= this.cellWidth
      ? formatCount(rows)
      : formatCompact(rows);
  }

  private cellCounts(): SVGTemplateResult[] {
    return this.senders.flatMap((from, row) =>
      this.receivers.map((to, column) => {
        const { x, y, width, height } = this.box(row, column);
        const rows = this.rows({ from, to });
        return svg`<text class="middle ${rows === 0 ? "quiet" : ""}" x=${x + width / 2} y=${y + height / 2 + 4}>${this.count(rows)}</text>`;
      }),
    );
  }

  private name(node: number, room: number): string {
    if (node === this.workers) return room >= 70 ? "coordinator" : room >= 40 ? "coord." : "C";
    return room >= 52 ? `node ${node}` : String(node);
  }

  /** Nodes' names, and their totals: as numbers where they fit, and otherwise as bars. */
  private axes(color: string): SVGTemplateResult {
    const all = this.box(0, 0, Infinity);
    const [right, bottom] = [all.x + all.width + 8, all.y + all.height + 6];
    const mostSent = largest(this.sent) || 1;
    const rows = this.senders.map((node, row) => {
      const { y, height } = this.box(row, 0);
      const total = this.sent[node] ?? 0;
      const named = row % labelStride(this.cellHeight, 15) === 0;
      return svg`
        ${named ? svg`<text class="quiet end" x=${LEFT - 8} y=${y + height / 2 + 4}>${this.name(node, 60)}</text>` : nothing}
        ${
          this.roomy
            ? svg`<text class="quiet" x=${right} y=${y + height / 2 + 4}>${formatCompact(total)}</text>`
            : svg`<path fill=${color} d=${boxPath({ x: right, y, width: (30 * total) / mostSent, height })} />`
        }`;
    });
    const columns = this.receivers.map((node, column) => {
      const { x, width } = this.box(0, column);
      const total = this.received[node] ?? 0;
      const named = column % labelStride(this.cellWidth, 22) === 0;
      return svg`
        ${named ? svg`<text class="quiet middle" x=${x + width / 2} y=${TOP - 8}>${this.name(node, width)}</text>` : nothing}
        ${
          this.roomy
            ? svg`<text class="strong middle" x=${x + width / 2} y=${bottom + 14}>${this.count(total)}</text>`
            : svg`<path fill=${color} d=${boxPath({ x, y: bottom, width, height: (30 * total) / this.mostReceived })} />`
        }`;
    });
    return svg`
      <text class="strong end" x=${LEFT - 8} y=${TOP - 8}>From</text>
      <text class="strong middle" x=${all.x + all.width / 2} y="12">To</text>
      <text class="quiet" x=${right} y=${TOP - 8}>sent</text>
      <text class="quiet end" x=${LEFT - 8} y=${bottom + 14}>received</text>
      ${rows} ${columns}`;
  }
}

function participants(totals: number[]): number[] {
  const coordinator = totals.length - 1;
  if (!totals[coordinator]) return range(coordinator);
  return sum(totals) === totals[coordinator] ? [coordinator] : range(coordinator + 1);
}
