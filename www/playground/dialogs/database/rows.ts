/** Fills every table, from row counts and the relationships between the tables. */

import { html, nothing, type TemplateResult } from "lit";
import type {
  Evidence,
  FillPlan,
  FillReport,
  Relationship,
  StatisticsFile,
  TableFill,
} from "../../../engine/client.ts";
import { formatCount } from "../../../views/format.ts";
import { icon } from "../../../views/parts/icons.ts";
import { pickFiles } from "../../state/files.ts";
import { wasCancelled } from "../../state/messages.ts";
import { append } from "../../state/running.ts";
import { state, workspace } from "../../state/store.ts";
import { allTables, columnsOf, tableName, tableNames } from "../catalog.ts";
import { choiceField, grid, numberField } from "../fields.ts";
import { SqlBox } from "../sql-box.ts";
import type { CollectOffer } from "./collect.ts";
import { fillReport } from "./fill-report.ts";
import { giveFiles, type Host, type Step } from "./step.ts";

const EVIDENCE: Record<Evidence, string> = {
  declared: "declared",
  join: "the queries join them",
  name: "guessed from names",
};

export class RowsStep implements Step {
  readonly action = "Generate the rows";
  readonly #host: Host;
  readonly #sql: SqlBox;
  #plan: FillPlan = { tables: [], relationships: [] };
  /** The tables as they were when the plan was suggested. */
  #basis = "";
  /** The relationships that were suggested so far, so that one that was removed does not come back. */
  readonly #suggested = new Set<string>();
  #hasFailed = false;
  readonly #collect: CollectOffer;
  /** They are kept only while the dialog is open. */
  #statistics: StatisticsFile[] = [];
  #made: { workspaceId: string; report: FillReport; shown?: string } | undefined;

  constructor(host: Host, collect: CollectOffer) {
    this.#host = host;
    this.#collect = collect;
    this.#sql = new SqlBox(host.element, () => workspace().fillSql(this.#plan));
  }

  enter(): Promise<void> {
    return this.#suggest(this.#statistics);
  }

  takeFiles(files: StatisticsFile[]): Promise<void> {
    const others = this.#statistics.filter((known) => files.every(({ name }) => name !== known.name));
    return this.#suggest([...others, ...files]);
  }

  /** Keeps what was entered while the tables and statistics stay. New queries only bring relationships and literals. */
  async #suggest(statistics: StatisticsFile[]): Promise<void> {
    const suggestion = await workspace().suggestFill(state.workload, statistics);
    const basis = JSON.stringify([state.id, ...rowCounts()]);
    const isInformedAnew = statistics !== this.#statistics;
    this.#statistics = statistics;
    if (basis !== this.#basis || isInformedAnew) {
      this.#basis = basis;
      this.#plan = { tables: suggestion.tables, relationships: [] };
      this.#suggested.clear();
      this.#hasFailed = false;
      this.#sql.discardEdits();
    }
    const entered = new Map(this.#plan.tables.map(({ name, rows }) => [name, rows]));
    const tables = suggestion.tables.map((fill) => ({ ...fill, rows: entered.get(fill.name) ?? fill.rows }));
    this.#plan = { ...suggestion, tables, relationships: this.#plan.relationships };
    const added = suggestion.relationships.filter((each) => !this.#suggested.has(childEnd(each)));
    for (const relationship of added) this.#suggested.add(childEnd(relationship));
    this.#plan.relationships.push(...added);
  }

  edited(): void {
    if (this.#hasFailed) void this.#sql.refresh();
  }

  async submit(): Promise<boolean> {
    const sql = await this.#sql.sql();
    if (!sql.trim()) return true;
    const first = state.history.length;
    try {
      await this.#host.untilClosed(() => append(sql));
    } catch (error) {
      if (!wasCancelled(error)) await this.#offerSql();
      throw error;
    }
    this.#made = undefined;
    if (this.#sql.isEdited) return true;
    const report = await workspace().fillReport(this.#plan, first);
    this.#made = { workspaceId: state.id, report };
    this.#host.warn(report.shortfalls.join(" "));
    return true;
  }

  async #offerSql(): Promise<void> {
    this.#hasFailed = true;
    this.#sql.allowEditing();
    await this.#sql.refresh();
  }

  /** What the last fill was asked for, beside what it made. */
  outcome(): TemplateResult | typeof nothing {
    const made = this.#made;
    if (made?.workspaceId !== state.id) return nothing;
    return fillReport(made.report, made.shown, (table) => this.#host.run(() => (made.shown = table)));
  }

  #statisticsField(): TemplateResult {
    const choose = () => pickFiles("", (files) => this.#host.run(() => giveFiles(this, files)));
    const forget = (file: StatisticsFile) => () =>
      this.#host.run(() => this.#suggest(this.#statistics.filter((other) => other !== file)));
    const chosen = (file: StatisticsFile) =>
      html`<button type="button" class="quiet" aria-label="Remove ${file.name}" @click=${forget(file)}>
        ${file.name} ${icon("close")}
      </button>`;
    const purpose = html`<span class="muted">
      or drop them here, for rows with production's sizes, values and skew. They stay out of links.
    </span>`;
    return html`<section class="stack close">
      <div>
        <button type="button" @click=${choose}>Choose statistics files…</button>
        ${this.#statistics.length > 0 ? this.#statistics.map(chosen) : purpose}
      </div>
      ${this.#plan.notes?.map((note) => html`<p class="callout warn">${note}</p>`)} ${this.#collect.render()}
    </section>`;
  }

  render(): TemplateResult {
    const { tables, relationships } = this.#plan;
    const rows = relationships.map((relationship, index) => this.#relationship(relationship, index + 1));
    const add = () => this.#host.run(() => relationships.push(blankRelationship()));
    return html`
      ${this.#hasFailed ? this.#sql.render() : html`<p class="muted">Rough counts will do. The INSERTs go into your script, where you can edit them.</p>`}
      <fieldset class="stack" role="none" ?disabled=${this.#sql.isEdited}>
        ${this.#statisticsField()}
        <section class="stack close">
          <h3>Rows to add</h3>
          <div class="counts">${tables.map(count)}</div>
        </section>
        <section class="stack close relationships">
          <h3>Relationships</h3>
          <p class="muted">
            With skew 0 every parent has about as many children. With skew 1 a few parents have most of them.
          </p>
          ${rows.length > 0 ? grid("Relationships", ["Child", "Refers to", "Because", "Skew", ""], rows) : nothing}
          <div>
            <button type="button" class="quiet" @click=${add}>${icon("plus")} Add a relationship</button>
          </div>
        </section>
      </fieldset>
    `;
  }

  #relationship(relationship: Relationship, position: number): TemplateResult {
    const remove = () => this.#host.run(() => this.#plan.relationships.splice(position - 1, 1));
    const label = { hidden: `Skew of relationship ${position}` };
    return html`<tr>
      <td data-heading="Child">${end(relationship, "child", position)}</td>
      <td data-heading="Refers to">${end(relationship, "parent", position)}</td>
      <td class="muted">${EVIDENCE[relationship.evidence]}</td>
      <td data-heading="Skew">${numberField(label, relationship, "skew", { min: 0, step: "any" })}</td>
      <td>
        <button type="button" class="quiet" aria-label="Remove relationship ${position}" @click=${remove}>
          ${icon("close")}
        </button>
      </td>
    </tr>`;
  }
}

function rowCounts(): Map<string, number> {
  return new Map(allTables().map(({ name, rows }) => [name, rows]));
}

/** What tells one suggested relationship from another. */
function childEnd({ child, child_columns }: Relationship): string {
  return JSON.stringify([child, child_columns.at(-1)]);
}

function count(fill: TableFill): TemplateResult {
  const present = allTables().find(({ name }) => name === fill.name)?.rows ?? 0;
  const sizes = [
    present > 0 ? `has ${formatCount(present)}` : [],
    fill.real_rows === undefined ? [] : `${formatCount(fill.real_rows ?? 0)} in production`,
  ];
  return html`<div class="count">
    <span>${tableName(fill.name)} <span class="muted">${sizes.flat().join(", ")}</span></span>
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
