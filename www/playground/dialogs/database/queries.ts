/** Takes the query log, whose joins also tell how the tables are related. */

import { html, type TemplateResult } from "lit";
import { setWorkload } from "../../state/running.ts";
import { state } from "../../state/store.ts";
import { sourceField, type Host, type Step } from "./step.ts";

const PLACEHOLDER = `-- weight: 100
SELECT * FROM orders WHERE customer_id = $1;`;

export function queriesStep(host: Host): Step {
  const render = (): TemplateResult => html`
    <p class="muted">
      Paste SQL, or a CSV export of <code>pg_stat_statements</code>, whose calls become weights. Placeholders
      such as <code>$1</code> and <code>?</code> get their values from the generated rows.
    </p>
    ${sourceField(host, { label: "Query log", placeholder: PLACEHOLDER, text: state.workload, set: setWorkload })}
  `;
  return { action: "Continue", render, submit: () => Promise.resolve(true) };
}
