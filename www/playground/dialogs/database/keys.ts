/** Chooses where each table's rows live. */

import { html, type TemplateResult } from "lit";
import type { TableOverview } from "../../../engine/client.ts";
import { formatCount } from "../../../views/format.ts";
import { append, asScript } from "../../state/running.ts";
import { state } from "../../state/store.ts";
import { choiceField, grid } from "../fields.ts";
import { tableName, type Step } from "./step.ts";

const AS_IT_IS = "";
const REPLICATED = "REPLICATED";

export class KeysStep implements Step {
  readonly action = "Apply the keys";
  /** What follows DISTRIBUTED, by table. */
  #clauses = new Map<string, string>();
  #shared = "";

  enter(): Promise<void> {
    this.#clauses.clear();
    this.#shared = "";
    return Promise.resolve();
  }

  async submit(): Promise<boolean> {
    const statements = tables().flatMap(({ name, sql_name }) => {
      const clause = this.#clauses.get(name);
      return clause ? `ALTER TABLE ${sql_name} SET DISTRIBUTED ${clause}` : [];
    });
    if (statements.length > 0) await append(asScript(statements));
    return true;
  }

  render(): TemplateResult {
    const rows = tables().map((table) => this.#row(table));
    const choices: Record<string, string> = { "": "Choose a column", ...sharedColumns() };
    return html`
      <p class="muted">
        Tables that are hashed on the column that joins them keep matching rows together. Small tables that
        everything joins can be copied to every node.
      </p>
      <div class="fields">
        ${choiceField("Use one key for every table that has it", choices, this.#shared, (key) => this.#share(key))}
      </div>
      ${grid("Keys", ["Table", "Rows", "Now", "Change to"], rows)}
    `;
  }

  #share(key: string): void {
    this.#shared = key;
    for (const { name, columns } of tables()) {
      const column = columns.find((column) => column.name === key);
      if (column) this.#clauses.set(name, `BY (${column.sql_name})`);
    }
  }

  #row({ name, rows, placement, columns }: TableOverview): TemplateResult {
    const choices: Record<string, string> = {
      [AS_IT_IS]: "Leave it as it is",
      ...Object.fromEntries(columns.map((column) => [`BY (${column.sql_name})`, `Hash on ${column.name}`])),
      [REPLICATED]: "A copy on every node",
    };
    const chosen = this.#clauses.get(name) ?? AS_IT_IS;
    return html`<tr>
      <th scope="row">${tableName(name)}</th>
      <td>${formatCount(rows)}</td>
      <td class="muted">${placement}</td>
      <td class="placement">
        ${choiceField({ hidden: `Placement of ${name}` }, choices, chosen, (to) => this.#clauses.set(name, to))}
      </td>
    </tr>`;
  }
}

function tables(): TableOverview[] {
  return state.cluster?.tables ?? [];
}

/** The titles of the columns that several tables have, the most widespread first. */
function sharedColumns(): Record<string, string> {
  const counts = new Map<string, number>();
  for (const { name } of tables().flatMap((table) => table.columns))
    counts.set(name, (counts.get(name) ?? 0) + 1);
  const shared = [...counts].filter(([, count]) => count > 1).sort(([, a], [, b]) => b - a);
  return Object.fromEntries(shared.map(([name, count]) => [name, `${name} (${count} tables)`]));
}
