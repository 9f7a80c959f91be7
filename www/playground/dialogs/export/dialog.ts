/** Taking a design to a real system: its DDL, the migration to it, and its workload for pgbench. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, state as local } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import type { Export, PgbenchExport, Target, WorkspaceMigration } from "../../../engine/client.ts";
import { download } from "../../../views/download.ts";
import { plural } from "../../../views/format.ts";
import { perform } from "../../state/jobs.ts";
import { setWorkload } from "../../state/running.ts";
import { state, workspace } from "../../state/store.ts";
import { tabs, tabStyles } from "../../widgets/tabs.ts";
import { ownWorkload, scriptQueries } from "../compare/drafts.ts";
import "../copyable.ts";
import { Dialog } from "../dialog.ts";
import { choiceField } from "../fields.ts";
import { migrationSteps, notesList, pgbenchFiles } from "./parts.ts";
import { exportStyles } from "./styles.ts";

const TABS = { schema: "Schema", migration: "Migration", pgbench: "pgbench" };
export type ExportTab = keyof typeof TABS;

const TARGETS: Record<Target, string> = {
  citus: "Citus",
  teradata: "Teradata",
  polardbx: "PolarDB-X",
  greenplum: "Greenplum",
};

@customElement("shardlab-export-dialog")
export class ExportDialog extends Dialog {
  static override styles = [Dialog.styles, tabStyles, exportStyles];

  protected readonly heading = "Take it to a real system";

  @local() private tab: ExportTab;
  @local() private exported: Export | undefined;
  @local() private planned: WorkspaceMigration | undefined;
  @local() private scripts: PgbenchExport | undefined;
  #target = (Object.keys(TARGETS) as Target[]).find((name) => name === state.cluster?.profile) ?? "citus";
  /** How many statements of the history make the existing database, once that is known. */
  #existing: number | undefined;
  #workload = ownWorkload();
  readonly #changes: string;

  /** `changes` are statements that complete the design, and have not run. */
  constructor(tab: ExportTab = "schema", changes = "") {
    super();
    this.tab = tab;
    this.#changes = changes;
  }

  protected override async start(): Promise<void> {
    if (this.tab === "pgbench") this.#workload ||= await scriptQueries();
    this.requestUpdate();
    await this.submit();
  }

  protected override async submit(): Promise<void> {
    if (this.tab === "schema") {
      this.exported = await workspace().exportDdl(this.#target);
    } else if (this.tab === "migration") {
      this.planned = undefined;
      const question = { existing: this.#existing, changes: this.#changes };
      this.planned = await this.untilClosed(() =>
        perform("Planning the migration", (job) => workspace().migration(question, job)),
      );
      this.#existing = this.planned.existing;
    } else if (this.#workload.trim()) {
      this.scripts = undefined;
      this.scripts = await this.untilClosed(() =>
        perform("Running the workload", (job) => workspace().pgbenchScripts(this.#workload, job)),
      );
    }
  }

  protected body(): TemplateResult {
    const choose = (tab: ExportTab) => {
      this.tab = tab;
      this.failure = undefined;
      if (!this.#download) this.act(this.start);
    };
    const panel = { schema: this.#schema, migration: this.#migration, pgbench: this.#pgbench }[this.tab];
    return html`
      ${this.#changes ? nothing : tabs("What to take along", TABS, this.tab, choose)}
      <div
        id="panel"
        class="stack"
        role=${this.#changes ? nothing : "tabpanel"}
        aria-labelledby=${this.#changes ? nothing : `tab-${this.tab}`}
      >
        ${panel.call(this)}
      </div>
    `;
  }

  #schema(): TemplateResult {
    const { sql = "", notes = [] } = this.exported ?? {};
    const choose = (target: Target) => {
      this.#target = target;
      this.act(this.submit);
    };
    return html`
      <div class="fields">${choiceField("System", TARGETS, this.#target, choose)}</div>
      ${notes.length > 0 ? html`<p class="callout warn">Before you run it, read the ${notes.length === 1 ? "note" : plural(notes.length, "note")} below.</p>` : nothing}
      <shardlab-copyable label="DDL" rows="12" .text=${sql}></shardlab-copyable>
      ${notesList(notes)}
    `;
  }

  #migration(): TemplateResult {
    const cut = (event: Event) => {
      const input = event.target as HTMLInputElement;
      if (!input.validity.valid) return;
      this.#existing = input.valueAsNumber;
      this.act(this.submit);
    };
    const next = state.history[this.#existing ?? Infinity];
    return html`
      <p class="muted">
        The steps that turn a PostgreSQL database with this schema into the design, on Citus.
      </p>
      <div class="stack close" ?hidden=${state.history.length === 0}>
        <label class="cut">
          The existing database ends at statement
          <input
            type="number"
            required
            min="1"
            max=${state.history.length}
            .value=${String(this.#existing ?? "")}
            @change=${cut}
          />
          of ${state.history.length}.
        </label>
        ${next ? html`<p class="muted first-change">The design's changes start with <code>${next.sql}</code></p>` : nothing}
      </div>
      ${this.planned ? migrationSteps(this.planned.migration) : nothing}
    `;
  }

  #pgbench(): TemplateResult {
    const edit = (event: Event) => {
      this.#workload = (event.target as HTMLTextAreaElement).value;
      this.scripts = undefined;
    };
    const keep = () => setWorkload(this.#workload);
    return html`
      <p class="muted">Run the workload on your own cluster, and set pgbench's rate beside the prediction.</p>
      <label class="field">
        <span>Workload</span>
        <textarea
          rows="5"
          spellcheck="false"
          placeholder="-- weight: 9&#10;SELECT * FROM orders WHERE id = $1;"
          .value=${live(this.#workload)}
          @input=${edit}
          @change=${keep}
        ></textarea>
      </label>
      ${this.scripts ? pgbenchFiles(this.scripts) : html`<div><button class="primary" ?disabled=${this.working || !this.#workload.trim()}>Write the scripts</button></div>`}
    `;
  }

  /** The end of the file's name, and its text. */
  get #download(): [string, string] | undefined {
    if (this.tab === "schema") return this.exported && [`${this.#target}.sql`, this.exported.sql];
    if (this.tab === "migration") return this.planned && ["migration.sql", this.planned.migration.sql];
    return this.scripts && ["pgbench.sh", this.scripts.bundle];
  }

  protected override buttons(): unknown {
    const file = this.#download;
    const save = () => file && download(`${state.name}.${file[0]}`, new Blob([file[1]]));
    return [html`<button type="button" ?disabled=${!file} @click=${save}>Download</button>`, super.buttons()];
  }
}
