/** What the export dialog draws of a migration and of pgbench's scripts. */

import { html, nothing, type TemplateResult } from "lit";
import type { Migration, MigrationStep, PgbenchExport, TableLock } from "../../../engine/client.ts";
import { plural } from "../../../views/format.ts";
import "../copyable.ts";

/** A migration with more steps opens with its phases folded. */
const MOST_UNFOLDED = 30;

const BLOCKED: Partial<Record<TableLock["mode"], string>> = {
  "ACCESS EXCLUSIVE": "blocks reads and writes",
  EXCLUSIVE: "blocks writes",
  "SHARE ROW EXCLUSIVE": "blocks writes",
  SHARE: "blocks writes",
};

export function notesList(notes: string[]): TemplateResult | typeof nothing {
  if (notes.length === 0) return nothing;
  return html`<ul class="notes" aria-label="Notes">
    ${notes.map((note) => html`<li>${note}</li>`)}
  </ul>`;
}

function step({ title, locks, locking, work, statements }: MigrationStep, number: number): TemplateResult {
  const blocked = Object.entries(BLOCKED).find(([mode]) => locks.some((lock) => lock.mode === mode))?.[1];
  return html`<li value=${number}>
    <div class="between">
      <strong>${title}</strong>
      ${blocked ? html`<span class="blocks">${blocked}</span>` : nothing}
    </div>
    <p class="muted">${locking} ${work}</p>
    <pre>${statements.map((sql) => `${sql};`).join("\n")}</pre>
  </li>`;
}

export function migrationSteps({ summary, notes, phases, steps }: Migration): TemplateResult {
  const phase = ({ title, advice, outage }: Migration["phases"][number], at: number) => {
    const first = steps.findIndex((own) => own.phase === at);
    const own = steps.filter((each) => each.phase === at);
    return html`<details ?open=${steps.length <= MOST_UNFOLDED}>
      <summary>
        ${outage ? html`<span class="blocks outage">${outage}</span>` : nothing}
        <strong>${title}</strong> <span class="muted">${plural(own.length, "step")}</span>
      </summary>
      <p>${advice}</p>
      <ol class="steps">
        ${own.map((each, index) => step(each, first + index + 1))}
      </ol>
    </details>`;
  };
  return html`
    <p class="callout">${summary}</p>
    <div class="folds">
      ${
        notes.length > 0
          ? html`<details ?open=${notes.length <= 5}>
              <summary>
                <strong>Read first</strong> <span class="muted">${plural(notes.length, "note")}</span>
              </summary>
              ${notesList(notes)}
            </details>`
          : nothing
      }
      ${phases.map(phase)}
    </div>
  `;
}

export function pgbenchFiles({ prediction, notes, files, run }: PgbenchExport): TemplateResult {
  const file = ({ name, text, weight }: PgbenchExport["files"][number]) =>
    html`<details>
      <summary>
        <strong>${name}</strong> ${weight > 0 ? html`<span class="muted">weight ${weight}</span>` : nothing}
      </summary>
      <shardlab-copyable label=${name} rows="8" .text=${text}></shardlab-copyable>
    </details>`;
  return html`
    <p class="callout">${prediction}</p>
    <div class="stack close">
      <p><strong>Download</strong> saves one shell script. Run it to get the files below, and then run:</p>
      <pre>sh pgbench/run.sh --client 64 --jobs 8 --time 60</pre>
    </div>
    ${notesList(notes)}
    <div class="folds">${[{ name: "run.sh", text: run, weight: 0 }, ...files].map(file)}</div>
  `;
}
