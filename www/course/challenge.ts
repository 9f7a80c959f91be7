import { Task, TaskStatus } from "@lit/task";
import { css, html, LitElement, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { discard, holdEngine, playgroundLink, runScript } from "../embed/engine.ts";
import { exampleStyles } from "../embed/styles.ts";
import type { Goal } from "../engine/client.ts";
import "../playground/editor/sql-editor.ts";
import { failure } from "../views/parts/widgets.ts";
import { controls } from "../views/theme.ts";
import { progressOf, remember } from "./progress.ts";

/** An editor whose SQL the engine judges. It fires `shardlab-solved` when every goal is met. */
@customElement("shardlab-challenge")
export class Challenge extends LitElement {
  static override styles = [
    controls,
    exampleStyles,
    css`
      :host {
        margin-block: 1em;
      }
      .met {
        color: var(--sl-good);
      }
      .missed {
        color: var(--sl-bad);
      }
      th,
      td {
        padding-inline: 6px;
      }
    `,
  ];

  @property() lesson = "";
  @property({ type: Object }) challenge = { setup: "", task: "", start: "", rewrite: false };
  @state() private sql = "";
  private release?: () => void;

  private readonly verdict = new Task(this, {
    autoRun: false,
    task: ([sql]: [string], { signal }) => this.judge(sql, signal),
  });

  private readonly link = new Task(this, {
    args: () => [this.sql],
    task: ([sql]) => {
      const { setup, task, rewrite } = this.challenge;
      return playgroundLink(new URL("index.html", location.href), {}, [setup, sql, rewrite ? "" : task]);
    },
  });

  override connectedCallback(): void {
    super.connectedCallback();
    this.release = holdEngine();
    this.sql = progressOf(this.lesson).attempt ?? this.challenge.start;
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.verdict.abort();
    this.release?.();
  }

  override render() {
    return html`<div class="frame" role="group" aria-label="Challenge">
      <shardlab-editor
        .value=${live(this.sql)}
        @editor-change=${({ detail }: CustomEvent<string>) => this.edit(detail)}
        @editor-run=${this.check}
      ></shardlab-editor>
      <div class="bar">
        <button class="primary" title="Ctrl+Enter" @click=${this.check}>Check</button>
        ${
          this.verdict.status === TaskStatus.PENDING
            ? html`<button class="quiet" @click=${() => this.verdict.abort(new Error("Cancelled."))}>
                Cancel
              </button>`
            : html`<button class="quiet" @click=${() => this.edit(this.challenge.start)}>Reset</button>`
        }
        ${this.link.value ? html`<a href=${this.link.value} target="_blank" rel="noopener">Open in playground</a>` : nothing}
      </div>
      <div aria-live="polite">
        ${this.verdict.render({
          pending: () => html`<section class="muted small">Checking…</section>`,
          complete: ({ sql, goals }) =>
            sql === this.sql ? html`<section>${report(goals)}</section>` : nothing,
          error: (error) => html`<section>${failure(error)}</section>`,
        })}
      </div>
    </div>`;
  }

  private edit(sql: string): void {
    this.sql = sql;
    remember(this.lesson, { attempt: sql });
  }

  private check(): void {
    void this.verdict.run([this.sql]);
  }

  private async judge(sql: string, signal: AbortSignal): Promise<{ sql: string; goals: Goal[] }> {
    const { setup, task, rewrite } = this.challenge;
    const { workspace } = await runScript({ options: {}, setup: [setup], sql: "" }, undefined, { signal });
    const goals = await workspace.judge(task, sql, rewrite, { signal }).finally(() => discard(workspace));
    if (goals.every(({ met }) => met)) {
      remember(this.lesson, { solved: true });
      this.dispatchEvent(new Event("shardlab-solved", { bubbles: true }));
    }
    return { sql, goals };
  }
}

function report(goals: Goal[]) {
  const met = goals.filter((goal) => goal.met).length;
  const several = goals.some(({ statement }) => statement);
  const row = ({ statement, wanted, found, met }: Goal) =>
    html`<tr>
      <td class=${met ? "met" : "missed"}>${met ? "✓ Met" : "✗ Missed"}</td>
      <td>${wanted}${several && typeof statement === "number" ? `, in statement ${statement + 1}` : ""}</td>
      <td class="number">${found}</td>
    </tr>`;
  return html`
    ${
      met === goals.length
        ? html`<p class="callout good">Solved. Every goal is met.</p>`
        : html`<p class="callout warn">Not yet: ${met} of ${goals.length} goals are met.</p>`
    }
    <table>
      <tr>
        <th>Result</th>
        <th>Goal</th>
        <th class="number">Yours</th>
      </tr>
      ${goals.map(row)}
    </table>
  `;
}
