/** The advised designs with their reasons and DDL, above their figures beside the current design's. */

import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Advice, AdviceSheets, AdvisedDesign } from "../../../engine/client.ts";
import { asScript } from "../../state/running.ts";
import { download } from "../../../views/download.ts";
import { viewStyles } from "../../../views/parts/styles.ts";
import { codeBlock } from "../../../views/parts/widgets.ts";
import { controls } from "../../../views/theme.ts";
import "../../../views/designs/sheets.ts";
import { reportStyles } from "../../../views/designs/styles.ts";
import { findings, findingStyles, list } from "./findings.ts";

/**
 * @fires advice-apply - The visitor wants the design in `detail`.
 * @fires advice-migrate - The visitor wants the steps that take a real database to the design in `detail`.
 * @fires advice-why-not - The visitor asks about the key in `detail`.
 * @fires advice-generate - The visitor wants rows for the table in `detail`.
 */
@customElement("shardlab-advice")
export class AdviceView extends LitElement {
  static override styles = [
    controls,
    viewStyles,
    reportStyles,
    findingStyles,
    css`
      details.design {
        padding: 0.7em 1em;
        border: 1px solid var(--sl-line);
        border-radius: var(--sl-radius-lg);
      }
      .design > summary {
        width: auto;
      }
      .design > summary b {
        margin-inline: 0.2em 0.6em;
        color: var(--sl-ink);
        font-size: var(--sl-text-md);
        font-weight: 620;
      }
      .case {
        display: grid;
        grid-template-columns: repeat(auto-fit, minmax(min(100%, 22em), 1fr));
        gap: 0.8em 1.6em;
        align-items: start;
        margin-block: 0.7em;
      }
      .warnings {
        margin-bottom: 0.8em;
      }
      pre {
        white-space: pre-wrap;
        overflow-wrap: anywhere;
      }
      .case pre {
        max-height: 17em;
      }
      .designs {
        gap: 0.5em;
      }
      .sequel {
        max-width: 88ch;
        font-size: var(--sl-text-md);
      }
      label {
        flex-wrap: wrap;
      }
      input {
        width: 22em;
        max-width: 100%;
      }
      iframe {
        width: 100%;
        height: calc(100dvh - 270px);
        min-height: 24em;
        border: 1px solid var(--sl-line);
        border-radius: var(--sl-radius-lg);
      }
    `,
  ];

  @property({ attribute: false }) report?: AdviceSheets;
  /** Whether the profile's system is one that a migration can be written for. */
  @property({ type: Boolean }) migrates = false;
  @state() private showsDocument = false;

  protected override render(): TemplateResult | typeof nothing {
    if (!this.report) return nothing;
    const { advice, sheets, report } = this.report;
    const offers = advice.empty_tables.map(
      (table) =>
        html`<button @click=${() => this.#emit("advice-generate", table)}>
          Generate rows for ${table}…
        </button>`,
    );
    const offer = offers.length > 0 ? html`<div class="row">${offers}</div>` : nothing;
    const [instruction = "", gain] = advice.recommendation;
    if (!gain)
      return html`<p class="verdict">${advice.summary}</p>
        ${offer}`;
    if (this.showsDocument)
      return html`${this.#documents()}<iframe title="The report" sandbox="" .srcdoc=${report.html}></iframe>`;
    return html`
      <shardlab-sheets .sheets=${{ ...sheets, summary: instruction }}>
        <div class="stack">
          <p class="sequel">${advice.summary.slice(instruction.length)}</p>
          ${this.#documents()} ${offer}
        </div>
        <div class="stack designs">
          ${advice.designs.map((design, rank) => (design.current && rank > 0 ? nothing : this.#design(design, rank === 0)))}
        </div>
        ${this.#whyNot(advice)}
      </shardlab-sheets>
      <section class="stack">
        <h3>How the designs were chosen</h3>
        <p class="small muted prose">${advice.method}</p>
        ${list([...advice.designs.flatMap(({ faults }) => faults), ...advice.ruled_out])}
      </section>
    `;
  }

  #documents(): TemplateResult {
    const save = (ending: string, type: string, text = "") =>
      download(`sharding-advice.${ending}`, new Blob([text], { type }));
    const { html: page, markdown } = this.report?.report ?? {};
    return html`<div class="row">
      <button @click=${() => (this.showsDocument = !this.showsDocument)}>
        ${this.showsDocument ? "Back to the designs" : "Read the report"}
      </button>
      <button @click=${() => save("html", "text/html", page)}>Download as HTML</button>
      <button @click=${() => save("md", "text/markdown", markdown)}>Download as Markdown</button>
    </div>`;
  }

  #design(design: AdvisedDesign, isBest: boolean): TemplateResult {
    const { name, title, standing, reasons, warnings, nodes_needed: need } = design;
    return html`<details class="design" ?open=${isBest}>
      <summary>
        <b>${name}</b> ${title}${isBest ? html` <span class="badge">${standing}</span>` : `. ${standing}.`}
      </summary>
      <div class="case">
        ${list([...reasons, need.summary])} ${design.current ? nothing : this.#changes(design, isBest)}
      </div>
      ${warnings.length > 0 ? html`<div class="callout warn warnings">${list(warnings)}</div>` : nothing}
      ${findings(design)}
    </details>`;
  }

  #changes(design: AdvisedDesign, isBest: boolean): TemplateResult {
    const migrate = html`<button @click=${() => this.#emit("advice-migrate", design)}>
      Migration steps…
    </button>`;
    return html`<div class="stack">
      ${codeBlock(`DDL of ${design.name}`, asScript(design.ddl).trim())}
      <div class="row">
        <button class=${isBest ? "primary" : ""} @click=${() => this.#emit("advice-apply", design)}>
          Apply ${design.name}
        </button>
        ${this.migrates ? migrate : nothing}
      </div>
    </div>`;
  }

  #whyNot({ why_not: answers }: Advice): TemplateResult {
    const ask = (event: SubmitEvent) => {
      event.preventDefault();
      const input = (event.target as HTMLFormElement).querySelector("input");
      if (input?.value.trim()) this.#emit("advice-why-not", input.value.trim());
    };
    return html`<section class="stack">
      <form class="row" @submit=${ask}>
        <label>
          Why not this key?
          <input type="text" required spellcheck="false" placeholder="column, or table.column" />
        </label>
        <button>Ask</button>
      </form>
      <div class="stack" aria-live="polite">
        ${answers.map(({ key, answer }) => html`<p class="callout"><b>${key}.</b> ${answer}</p>`)}
      </div>
    </section>`;
  }

  #emit(type: string, detail: unknown): void {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
