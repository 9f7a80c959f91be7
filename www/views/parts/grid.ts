import { css, html, LitElement, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Cell } from "../../engine/client.ts";
import { formatCell } from "../format.ts";
import { controls } from "../theme.ts";
import { clamp, largest, textWidth } from "./drawing.ts";

export interface Sheet {
  columns: readonly { name: string; type?: string }[];
  rows: readonly (readonly Cell[])[];
}

export function sheet(names: readonly string[], rows: Sheet["rows"]): Sheet {
  return { columns: names.map((name) => ({ name })), rows };
}

const ROW_HEIGHT = 28;
/** Columns are measured at this size, and grow with the text if a page enlarges it. */
const FONT_SIZE = 13;
/** Tabular digits are wider than those that are measured. */
const TABULAR_SLACK = 1.08;
/** Enough rows to fill any screen. */
const WINDOW = 80;
const OVERSCAN = 10;
/** Browsers cap an element's height, so beyond this a pixel of scrolling passes more than a pixel of rows. */
const MAX_HEIGHT = 8_000_000;
const NUMERIC_TYPE = /^(smallint|int|bigint|decimal|numeric|real|double)(?!erval)/;

/** A table that holds elements only for the rows in view. */
@customElement("shardlab-grid")
export class Grid extends LitElement {
  static override styles = [
    controls,
    css`
      :host {
        display: flex;
        min-height: 0;
        max-height: 281px;
      }
      .viewport {
        flex: 1;
        overflow: auto;
        overflow-anchor: none;
        outline-offset: -2px;
      }
      .extent {
        overflow-y: clip;
      }
      table {
        table-layout: fixed;
        width: 0;
        border-collapse: separate;
        border-spacing: 0;
      }
      th,
      td {
        height: ${ROW_HEIGHT}px;
        padding-block: 0;
        overflow: hidden;
        line-height: 1.4;
        text-overflow: ellipsis;
        white-space: pre;
      }
      th {
        white-space: nowrap;
        position: sticky;
        top: 0;
        z-index: 1;
        border-color: var(--sl-line-strong);
        background: var(--sl-surface);
        color: var(--sl-ink);
        font-weight: 620;
      }
      th small {
        margin-inline-start: 3px;
        color: var(--sl-muted);
        font-size: 11px;
        font-weight: 400;
      }
      .null {
        color: var(--sl-muted);
        font-style: italic;
      }
    `,
  ];

  @property({ attribute: false }) sheet?: Sheet;
  @property() label = "";
  /** The first row that has an element, and how far down it is drawn. */
  @state() private window = { first: 0, top: 0 };
  private layout: { width: number; numeric: boolean }[] = [];

  override willUpdate(changed: PropertyValues<this>): void {
    if (!changed.has("sheet") || !this.sheet) return;
    if (changed.get("sheet")?.rows.length !== this.sheet.rows.length) {
      this.window = { first: 0, top: 0 };
      this.renderRoot.querySelector(".viewport")?.scrollTo(0, 0);
    }
    const sample = [...this.sheet.rows.slice(0, 50), ...this.sheet.rows.slice(-20)];
    this.layout = this.sheet.columns.map(({ name, type }, index) => {
      const cells = sample.map((row) => row[index]);
      const widest = largest(cells.map((cell) => textWidth(formatCell(cell).slice(0, 80), FONT_SIZE)));
      const heading = textWidth(name, FONT_SIZE, true) + textWidth(type ? ` ${type}` : "", 11);
      const numeric = type ? NUMERIC_TYPE.test(type) : cells.some((cell) => typeof cell === "number");
      return { width: clamp(Math.max(widest, heading) * TABULAR_SLACK + 28, 56, 480), numeric };
    });
  }

  override render() {
    if (!this.sheet) return nothing;
    const { columns, rows } = this.sheet;
    const { first, top } = this.window;
    const height = Math.min((rows.length + 1) * ROW_HEIGHT, MAX_HEIGHT);
    return html`<div
      class="viewport"
      tabindex="0"
      role="group"
      aria-label=${this.label}
      @scroll=${(event: Event) => {
        this.follow(event.target as HTMLElement);
      }}
    >
      <div class="extent" .style=${`height: ${height}px`}>
        <table aria-label=${this.label} aria-rowcount=${rows.length + 1}>
          <thead>
            <tr aria-rowindex="1">
              ${columns.map((column, index) => this.heading(column, index))}
            </tr>
          </thead>
          <tbody .style=${`transform: translateY(${top}px)`}>
            ${rows.slice(first, first + WINDOW).map(
              (row, offset) =>
                html`<tr aria-rowindex=${first + offset + 2}>
                  ${row.map((cell, index) => this.cell(cell, index))}
                </tr>`,
            )}
          </tbody>
        </table>
      </div>
    </div>`;
  }

  private heading({ name, type }: Sheet["columns"][number], index: number) {
    const { width = 0, numeric = false } = this.layout[index] ?? {};
    const note = type ? html` <small>${type}</small>` : nothing;
    return html`<th
      scope="col"
      class=${numeric ? "number" : ""}
      .style=${`width: ${width / FONT_SIZE}em`}
      title=${name}
    >
      ${name}${note}
    </th>`;
  }

  private cell(cell: Cell, index: number) {
    const text = formatCell(cell);
    const classes = `${this.layout[index]?.numeric ? "number" : ""} ${cell === null ? "null" : ""}`;
    // Every row is one line high, so the tooltip has the value as it is.
    const line = text.slice(0, 200).replace(/\r?\n/g, "↵");
    return html`<td class=${classes} title=${text.slice(0, 2000)} .textContent=${line}></td>`;
  }

  private follow({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void {
    const fullHeight = ((this.sheet?.rows.length ?? 0) + 1) * ROW_HEIGHT;
    const passed = (scrollTop * (fullHeight - clientHeight)) / Math.max(1, scrollHeight - clientHeight);
    const first = Math.max(0, Math.floor(passed / ROW_HEIGHT) - OVERSCAN);
    this.window = { first, top: scrollTop - passed + first * ROW_HEIGHT };
  }
}
