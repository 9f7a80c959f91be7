/** Each table with its placement, rows and skew, and the imported files. */

import { css, html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { Extrapolation, FileInfo, TableOverview } from "../../engine/client.ts";
import { formatBytes, formatCompact, plural } from "../../views/format.ts";
import { icon } from "../../views/parts/icons.ts";
import { controls, tableColor } from "../../views/theme.ts";
import { dialogs } from "../dialogs/index.ts";
import { removeFile } from "../state/files.ts";
import { attempt } from "../state/messages.ts";
import { reveal, showTab } from "../state/selection.ts";
import { SecondaryElement, state, update } from "../state/store.ts";
import { rows } from "./styles.ts";

/** From here on the fullest node has at least a third more rows than the average. */
const NOTABLE_SKEW = 25;
/** Fewer rows than this fall unevenly by chance. */
const NOTABLE_ROWS = 1000;

@customElement("shardlab-tables")
export class Tables extends SecondaryElement {
  static override styles = [
    controls,
    rows,
    css`
      li > .row {
        display: grid;
        grid-template-columns: auto minmax(0, 1fr) auto auto;
        gap: 0 8px;
      }
      strong {
        font-weight: 600;
      }
      .under {
        color: var(--sl-muted);
        font-size: var(--sl-text-xs);
      }
      .under.clip {
        grid-column: 2 / -1;
      }
      .skewed {
        color: var(--sl-warn);
        font-weight: 600;
      }
      .file {
        gap: 8px;
        padding-inline-start: 28px;
        font-size: var(--sl-text-sm);
        white-space: nowrap;
      }
    `,
  ];

  protected override render(): TemplateResult | typeof nothing {
    if (!state.cluster) return nothing;
    const { tables } = state.cluster;
    if (tables.length + state.files.length === 0) {
      return html`<p class="empty">
        No tables yet. Make one with New table, write SQL, or drop a CSV file.
      </p>`;
    }
    return html`<ul>
      ${tables.map((table) => tableRow(table, tableColor(tables, table.name)))} ${state.files.map(fileRow)}
    </ul>`;
  }
}

function tableRow(table: TableOverview, color: string): TemplateResult {
  const spread = table.rows > 0 && (table.kind === "keyed" || table.kind === "random");
  const showSkew = () => {
    update({ table: table.name });
    showTab("skew");
    reveal("details");
  };
  return html`<li>
    <button
      class="row"
      title=${table.columns.map((column) => `${column.name} ${column.type}`).join("\n")}
      aria-current=${table.name === state.table}
      @click=${showSkew}
    >
      <span class="swatch" style="color: ${color}"></span>
      <strong class="clip">${table.name}</strong>
      <span
        class="under number ${table.skew_factor >= NOTABLE_SKEW && table.rows >= NOTABLE_ROWS ? "skewed" : ""}"
      >
        ${spread ? `skew ${table.skew_factor.toFixed(0)}` : ""}
      </span>
      <span class="number">${plural(table.rows, "row")}</span>
      <span class="under clip" title=${table.placement}>${table.placement}</span>
      ${table.extrapolated && sampleNote(table.extrapolated)}
    </button>
    <button
      class="quiet"
      aria-label="Add rows to ${table.name}"
      @click=${() => attempt(dialogs.data(table.name))}
    >
      Add rows
    </button>
  </li>`;
}

function sampleNote({ rows, bytes }: Extrapolation): TemplateResult {
  return html`<span class="under clip">
    a sample of ${formatCompact(rows)} rows: about ${formatBytes(bytes)}, extrapolated
  </span>`;
}

function fileRow({ name, bytes }: FileInfo): TemplateResult {
  return html`<li class="file">
    <span class="clip">${name} <span class="muted">${formatBytes(bytes)}</span></span>
    <button class="quiet" aria-label="Preview ${name}" @click=${() => attempt(dialogs.csv(name))}>
      Preview
    </button>
    <button class="quiet" aria-label="Remove ${name}" @click=${() => attempt(removeFile(name))}>
      ${icon("close")}
    </button>
  </li>`;
}
