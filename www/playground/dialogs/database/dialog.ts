/** From a schema dump and a query log to a populated cluster and a running workload. */

import { css, html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { tabs, tabStyles } from "../../widgets/tabs.ts";
import { Dialog } from "../dialog.ts";
import { CollectOffer } from "./collect.ts";
import { KeysStep } from "./keys.ts";
import { QueriesStep } from "./queries.ts";
import { ReportStep } from "./report.ts";
import { RowsStep } from "./rows.ts";
import { SchemaStep } from "./schema.ts";
import { giveFiles, type Host, type Step } from "./step.ts";

const TITLES = {
  schema: "1 Schema",
  queries: "2 Queries",
  rows: "3 Rows",
  keys: "4 Keys",
  report: "5 Report",
};
type Name = keyof typeof TITLES;
const ORDER = Object.keys(TITLES) as Name[];

@customElement("shardlab-database-dialog")
export class DatabaseDialog extends Dialog {
  static override styles = [
    Dialog.styles,
    tabStyles,
    css`
      :host {
        --width: 980px;
      }
      ul {
        margin: 0;
        padding-inline-start: 18px;
        overflow-wrap: anywhere;
      }
      .end {
        display: grid;
        grid-template-columns: 170px 130px;
        gap: 4px;
      }
      .end select + select {
        grid-column: 2;
      }
      /* A phone has no room for a relationship on one line. */
      @media (width < 700px) {
        .relationships thead {
          display: none;
        }
        .relationships tr {
          display: grid;
          grid-template-columns: 1fr auto auto;
          align-items: center;
          padding-block: 8px;
          border-top: 1px solid var(--sl-line);
        }
        .relationships td {
          border: none;
        }
        .relationships td:has(.end) {
          grid-column: 1 / -1;
        }
        .relationships td[data-heading]::before {
          content: attr(data-heading) " ";
          color: var(--sl-muted);
        }
        .end {
          grid-template-columns: repeat(2, minmax(0, 1fr));
        }
        .end select {
          width: 100%;
          max-width: none;
        }
      }
      .counts {
        display: grid;
        grid-template-columns: repeat(auto-fill, minmax(min(340px, 100%), 1fr));
        gap: 6px 28px;
      }
      .count {
        display: flex;
        gap: 8px;
        align-items: center;
        justify-content: space-between;
        overflow-wrap: anywhere;
      }
      .count input {
        flex: none;
      }
      .placement select {
        width: 220px;
        max-width: none;
      }
      .statement {
        min-width: 240px;
        overflow-wrap: anywhere;
      }
      .figure {
        white-space: nowrap;
      }
      summary {
        cursor: pointer;
      }
      details > div {
        margin-top: 8px;
      }
      .beside {
        display: flex;
        flex-wrap: wrap;
        gap: 12px;
        align-items: start;
      }
      .beside > .scroll {
        flex: 1 1 380px;
        min-width: 0;
        max-height: 260px;
        overflow: auto;
      }
      .beside > .scroll + .scroll {
        flex-grow: 5;
      }
      .beside button {
        min-height: 0;
        padding: 0;
        text-decoration: underline;
      }
      .beside [aria-pressed="true"] {
        font-weight: 600;
        text-decoration: none;
      }
      .idle {
        color: var(--sl-warn);
      }
      .failed {
        color: var(--sl-bad);
      }
    `,
  ];

  protected readonly heading = "Your own database";

  @state() private step: Name = "schema";
  @state() private warning = "";

  readonly #host: Host = {
    element: this,
    run: (work) =>
      this.act(async () => {
        await work();
        this.refresh();
      }),
    untilClosed: (work) => this.untilClosed(work),
    warn: (text) => (this.warning = text),
    close: () => this.close(),
  };
  readonly #collect = new CollectOffer(this.#host);
  readonly #queries = new QueriesStep(this.#host, this.#collect);
  readonly #rows = new RowsStep(this.#host, this.#collect);
  readonly #steps: Record<Name, Step> = {
    schema: new SchemaStep(this.#host, () => this.#queries.carryOver()),
    queries: this.#queries,
    rows: this.#rows,
    keys: new KeysStep(this.#host),
    report: new ReportStep(this.#host),
  };

  protected override start(): Promise<void> {
    return this.#turnTo("schema");
  }

  async #turnTo(name: Name): Promise<void> {
    this.step = name;
    await this.#steps[name].enter?.();
    this.refresh();
  }

  protected override edited(): void {
    this.#steps[this.step].edited?.();
  }

  protected override async takeFiles(files: File[]): Promise<void> {
    await giveFiles(this.#steps[this.step], files);
  }

  protected override async submit(): Promise<void> {
    const next = ORDER[ORDER.indexOf(this.step) + 1];
    this.warning = "";
    if (!(await this.#steps[this.step].submit())) return;
    if (next) await this.#turnTo(next);
    else this.close();
  }

  protected body(): TemplateResult {
    return html`
      ${tabs("Steps", TITLES, this.step, (name) => this.act(() => this.#turnTo(name)))}
      ${this.warning ? html`<p class="callout warn" role="status">${this.warning}</p>` : nothing}
      <div id="panel" class="stack" role="tabpanel" aria-labelledby="tab-${this.step}">
        ${this.step === "rows" || this.step === "keys" ? this.#rows.outcome() : nothing}
        ${this.#steps[this.step].render()}
      </div>
    `;
  }

  protected override buttons(): unknown {
    const previous = ORDER[ORDER.indexOf(this.step) - 1];
    const back = (name: Name) => () => this.act(() => this.#turnTo(name));
    return html`${previous && html`<button type="button" @click=${back(previous)}>Back</button>`}
      <button class="primary" aria-disabled=${this.working}>${this.#steps[this.step].action}</button>`;
  }
}
