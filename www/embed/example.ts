import { Task } from "@lit/task";
import { html, LitElement, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import type { Fix, TableOverview } from "../engine/client.ts";
import "../playground/editor/sql-editor.ts";
import { formatList, plural } from "../views/format.ts";
import { workloadIn } from "../views/load/scenario.ts";
import { icon } from "../views/parts/icons.ts";
import { failure } from "../views/parts/widgets.ts";
import { controls, tokens } from "../views/theme.ts";
import { namesDesigns } from "./comparison.ts";
import { phoneAdvice, problems, statements, type Outcome } from "./engine.ts";
import { playgroundLink, terminated } from "./link.ts";
import type { ShardLab } from "./loader.ts";
import { pageTheme } from "./page-theme.ts";
import { PICTURES } from "./pictures.ts";
import { Runner } from "./runner.ts";
import { clusterOptions, playgroundUrl } from "./source.ts";
import { exampleStyles } from "./styles.ts";

const NO_TABLES: TableOverview[] = [];

/** What `<shard-lab>` shows once it is in view: an editor, a result and a picture. */
@customElement("shardlab-example")
export class Example extends LitElement {
  static override styles = [tokens, controls, exampleStyles];

  readonly runner: Runner;
  @state() private view: string;
  @state() private theme: string;
  /** The statement and step that the visitor chose, which a new outcome forgets. */
  @state() private choice?: { outcome?: Outcome; statement: number; step?: number };

  private readonly link = new Task(this, {
    // A link that failed with the engine's download is made again once a run has succeeded.
    args: () => [JSON.stringify(this.runner.linked), this.runner.outcome !== undefined],
    task: () =>
      playgroundLink(playgroundUrl(this.lab), { ...this.runner.linked, options: clusterOptions(this.lab) }),
  });

  /** The cluster as the chosen statement left it, unless that is the last. */
  private readonly earlier = new Task(this, {
    args: () => [this.runner.outcome, this.choice?.outcome, this.choice?.statement] as const,
    task: async ([outcome, chosenIn, statement = 0]) => {
      if (!outcome || outcome !== chosenIn || statement === outcome.results.length - 1) return undefined;
      const inspector = outcome.workspace.inspector(outcome.report.first + statement + 1);
      return { outcome, inspector, overview: await inspector.overview() };
    },
  });

  constructor(private readonly lab: ShardLab) {
    super();
    this.runner = new Runner(this, lab);
    this.view = lab.getAttribute("view") ?? "result";
    this.theme = pageTheme(lab);
    // Docs tools have shortcuts of their own, such as arrow keys that turn the page.
    for (const type of ["keydown", "keypress"])
      this.addEventListener(type, (event) => event.stopPropagation());
  }

  override firstUpdated(): void {
    if (this.lab.hasAttribute("autorun")) void this.runner.run({ again: false });
  }

  override render() {
    const { sql, outcome, failure: reason } = this.runner;
    const theme = { light: "light", dark: "dark" }[this.lab.getAttribute("theme") ?? ""] ?? this.theme;
    const current = outcome?.script.sql === sql ? outcome : undefined;
    return html`
      <span class="sensor" @transitionend=${() => (this.theme = pageTheme(this.lab))}></span>
      <div
        class="frame"
        role="group"
        aria-label="Runnable SQL example"
        .style=${`color-scheme: ${theme}`}
        @shardlab-step=${this.followStep}
        @shardlab-fix=${this.applyFix}
      >
        <shardlab-editor
          placeholder="Type SQL here."
          .value=${live(sql)}
          .tables=${outcome?.overview.tables ?? NO_TABLES}
          .problems=${guard([current], () => problems(current))}
          @editor-change=${this.edit}
          @editor-run=${() => this.runner.run()}
        ></shardlab-editor>
        ${this.actions()}
        ${reason ? html`<section>${failure(reason)}</section>` : outcome ? this.output(outcome) : nothing}
      </div>
    `;
  }

  private actions() {
    const { runner } = this;
    const rows = runner.progress?.rows;
    return html`<div class="bar">
      <button
        class="primary"
        title="Ctrl+Enter"
        @click=${() => (runner.busy ? undefined : runner.run())}
        aria-disabled=${runner.busy}
      >
        ${icon("play")} Run
      </button>
      ${
        runner.busy
          ? html`<button class="quiet" @click=${() => runner.cancel()}>Cancel</button>`
          : html`<button class="quiet" @click=${() => runner.reset()}>Reset</button>`
      }
      <span class="muted small" role="status">${runner.busy ? "Running…" : ""}</span>
      <span class="muted small">${rows ? plural(rows, "row") : ""}</span>
      ${this.link.value ? html`<a href=${this.link.value} target="_blank" rel="noopener">Open in playground</a>` : nothing}
    </div>`;
  }

  private output(outcome: Outcome) {
    const { statement, step } = this.chosen(outcome);
    const result = outcome.results[statement];
    // An example may be all workload, on the tables of those before it.
    if (!result && this.view === "load")
      return html`<section>
        <shardlab-example-traffic .outcome=${outcome}></shardlab-example-traffic>
      </section>`;
    if (!result) return nothing;
    const { overview, inspector } = this.earlier.value?.outcome === outcome ? this.earlier.value : outcome;
    const picture = PICTURES[this.view]?.render({ outcome, cluster: overview, inspector, result, step });
    const edited = outcome.script.sql !== this.runner.sql && !this.runner.busy;
    const advice = result.error && phoneAdvice(result.error);
    const views = formatList(["result", ...Object.keys(PICTURES)]);
    return html`
      <section>
        ${edited ? html`<p class="callout warn">This result is from before your edit. Press Run to renew it.</p>` : nothing}
        ${outcome.results.length > 1 ? this.statementChooser(outcome, statement) : nothing}
        <shardlab-result class=${picture ? "brief" : ""} .result=${result}></shardlab-result>
        ${advice ? html`<p class="callout warn">${advice}</p>` : nothing}
        ${picture || this.view === "result" ? nothing : failure(`There is no view called "${this.view}". The views are ${views}.`)}
      </section>
      ${result.error ? nothing : html`${this.viewChooser(outcome)} ${picture ? html`<section>${picture}</section>` : nothing}`}
    `;
  }

  private statementChooser(outcome: Outcome, chosen: number) {
    const choose = (event: Event) =>
      (this.choice = { outcome, statement: (event.target as HTMLSelectElement).selectedIndex });
    return html`<select aria-label="Statement" @change=${choose}>
      ${statements(outcome).map(({ sql }, index) => html`<option .selected=${live(index === chosen)}>${index + 1}. ${sql.slice(0, 90)}</option>`)}
    </select>`;
  }

  private viewChooser({ script }: Outcome) {
    // These two need a workload, so only an example that is written for them has them.
    const suits: Record<string, boolean | undefined> = {
      compare: namesDesigns(script.sql) && this.lab.getAttribute("view") !== "load",
      load: workloadIn(script.sql) !== undefined,
    };
    const offered = Object.entries(PICTURES).filter(
      ([name]) => (suits[name] ?? true) || name === this.lab.getAttribute("view"),
    );
    return html`<div class="bar views" role="group" aria-label="Views">
      ${offered.map(
        ([name, picture]) =>
          html`<button
            class="quiet"
            aria-pressed=${name === this.view}
            @click=${() => (this.view = name === this.view ? "result" : name)}
          >
            ${picture.label}
          </button>`,
      )}
    </div>`;
  }

  private chosen(outcome: Outcome): { statement: number; step?: number } {
    return this.choice?.outcome === outcome ? this.choice : { statement: outcome.results.length - 1 };
  }

  private edit({ detail }: CustomEvent<string>): void {
    this.runner.sql = detail;
    this.requestUpdate();
  }

  private followStep({ detail }: CustomEvent<number>): void {
    const { outcome } = this.runner;
    if (outcome) this.choice = { outcome, statement: this.chosen(outcome).statement, step: detail };
  }

  /** Writes the fix into the editor, before the statement that it is for. */
  private applyFix({ detail }: CustomEvent<Fix>): void {
    const { runner } = this;
    const { outcome, sql } = runner;
    // While the fix runs its button is still on show, and the second half of a double click lands on it.
    if (!outcome || runner.busy) return;
    const entry = statements(outcome)[this.chosen(outcome).statement];
    const ddl = detail.statements.map((statement) => `${statement};\n`).join("");
    const query = entry?.range && outcome.script.sql.slice(entry.range.from, entry.range.to);
    const at = query && entry.command !== "CREATE TABLE" ? sql.lastIndexOf(query) : -1;
    runner.sql = at < 0 ? `${terminated(sql)}\n${ddl}` : sql.slice(0, at) + ddl + sql.slice(at);
    void runner.run();
  }
}
