/** Declares a table's rows to be a sample of a larger one. */

import { html, nothing, type TemplateResult } from "lit";
import { grid } from "../fields.ts";
import { state } from "../../state/store.ts";
import { formatCount } from "../../../views/format.ts";

/** `declare` gets the statement for each size that the visitor changes. */
export function realSizes(declare: (sql: string) => void): TemplateResult | typeof nothing {
  const tables = state.cluster?.tables.filter(({ rows }) => rows > 0) ?? [];
  if (tables.length === 0) return nothing;
  const rows = tables.map(({ name, sql_name: sqlName, rows, extrapolated }) => {
    const change = (event: Event) => {
      const input = event.target as HTMLInputElement;
      if (!input.reportValidity()) return;
      declare(
        `ALTER TABLE ${sqlName} ${input.value ? `SET SAMPLE OF ${input.valueAsNumber}` : "RESET SAMPLE"};`,
      );
    };
    return html`<tr>
      <th scope="row" class="name">${name}</th>
      <td>${formatCount(rows)}</td>
      <td>
        <input
          type="number"
          aria-label="Real rows of ${name}"
          min=${rows}
          placeholder="the same"
          .value=${String(extrapolated?.rows ?? "")}
          @change=${change}
        />
      </td>
    </tr>`;
  });
  return html`<section class="stack close">
    <h3>Real sizes</h3>
    <p class="muted">
      If the rows here are a sample, plans, sizes and times are extrapolated to the real count.
    </p>
    ${grid("Real sizes", ["Table", "Rows here", "Real rows"], rows)}
  </section>`;
}
