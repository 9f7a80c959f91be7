/** Fills every table, from row counts and the relationships between the tables. */

import { html, nothing, type TemplateResult } from "lit";
import type { Evidence, FillPlan, Relationship, TableFill } from "../../../engine/client.ts";
import { formatCount } from "../../../views/format.ts";
import { icon } from "../../../views/parts/icons.ts";
import { append } from "../../state/running.ts";
import { state, workspace } from "../../state/store.ts";
import { columnsOf, tableNames } from "../catalog.ts";
import { choiceField, grid, numberField } from "../fields.ts";
import { tableName, type Host, type Step } from "./step.ts";

const EVIDENCE: Record<Evidence, string> = {
  declared: "declared",
  join: "the queries join them",
  name: "guessed from names",
};

export class RowsStep implements Step {
  readonly action = "Generate the rows";
  readonly #host: Host;
  #plan: FillPlan = { tables: [], relationships: [] };

  constructor(host: Host) {
    this.#host = host;
  }

  async enter(): Promise<void> {
    this.#plan = await workspace().suggestFill(state.workload);
  }

  async submit(): Promise<boolean> {
    if (this.#plan.tables.some(({ rows }) => rows > 0)) await append(await workspace().fillSql(this.#plan));
    return true;
  }

  render(): TemplateResult {
    const { tables, relationships } = this.#plan;
    const rows = relationships.map((relationship, index) => this.#relationship(relationship, index + 1));
    const add = () => this.#host.run(() => relationships.push(blankRelationship()));
    return html`
      <p class="muted">Rough counts will do. The INSERTs go into your script, where you can edit them.</p>
      <section class="stack close">
        <h3>Rows to add</h3>
        <div class="counts">${tables.map(count)}</div>
      </section>
      <section class="stack close">
        <h3>Relationships</h3>
        <p class="muted">
          With skew 0 every parent has about as many children. With skew 1 a few parents have most of them.
        </p>
        ${rows.length > 0 ? grid("Relationships", ["Child", "Refers to", "Because", "Skew", ""], rows) : nothing}
        <div>
          <button type="button" class="quiet" @click=${add}>${icon("plus")} Add a relationship</button>
        </div>
      </section>
    `;
  }

  #relationship(relationship: Relationship, position: number): TemplateResult {
    const remove = () => this.#host.run(() => this.#plan.relationships.splice(position - 1, 1));
    const label = { hidden: `Skew of relationship ${position}` };
    return html`<tr>
      <td>${end(relationship, "child", position)}</td>
      <td>${end(relationship, "parent", position)}</td>
      <td class="muted">${EVIDENCE[relationship.evidence]}</td>
      <td>${numberField(label, relationship, "skew", { min: 0, step: "any" })}</td>
      <td>
        <button type="button" class="quiet" aria-label="Remove relationship ${position}" @click=${remove}>
          ${icon("close")}
        </button>
      </td>
    </tr>`;
  }
}

function count(fill: TableFill): TemplateResult {
  const present = state.cluster?.tables.find(({ name }) => name === fill.name)?.rows ?? 0;
  return html`<div class="count">
    <span
      >${tableName(fill.name)}
      <span class="muted">${present > 0 ? `has ${formatCount(present)}` : ""}</span></span
    >
    ${numberField({ hidden: `Rows to add to ${fill.name}` }, fill, "rows", { min: 0 })}
  </div>`;
}

function blankRelationship(): Relationship {
  const names = tableNames();
  const [parent = "", child = ""] = [names[0], names.at(-1)];
  const [child_columns, parent_columns] = [columnsOf(child).slice(0, 1), columnsOf(parent).slice(0, 1)];
  return { child, child_columns, parent, parent_columns, evidence: "declared", skew: 0 };
}

/** The table and the columns at one end of a relationship. */
function end(relationship: Relationship, side: "child" | "parent", position: number): TemplateResult {
  const columns = relationship[`${side}_columns`];
  const label = (part: string) => ({ hidden: `${part} of the ${side} in relationship ${position}` });
  const chooseTable = (table: string) => {
    relationship[side] = table;
    relationship.evidence = "declared";
    columns.fill(columnsOf(table)[0] ?? "");
  };
  const chooseColumn = (index: number) => (column: string) => {
    columns[index] = column;
    relationship.evidence = "declared";
  };
  const tables = tableNames();
  return html`<div class="end">
    ${choiceField(label("Table"), tables, relationship[side], chooseTable)}
    ${columns.map((column, index) => {
      return choiceField(
        label(`Column ${index + 1}`),
        columnsOf(relationship[side]),
        column,
        chooseColumn(index),
      );
    })}
  </div>`;
}
