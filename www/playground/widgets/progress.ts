/** The running job, with a way to stop it. */

import { css, html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { plural } from "../../views/format.ts";
import { controls } from "../../views/theme.ts";
import { cancelJobs } from "../state/jobs.ts";
import { say } from "../state/messages.ts";
import { state, StateElement } from "../state/store.ts";

@customElement("shardlab-progress")
export class JobProgress extends StateElement {
  static override styles = [
    controls,
    css`
      :host {
        display: contents;
      }
      div {
        display: grid;
        grid-template-columns: minmax(0, 1fr) auto auto;
        gap: 4px 12px;
        align-items: center;
        padding: 10px 14px;
        border: 1px solid var(--sl-line);
        border-radius: var(--sl-radius-lg);
        background: var(--sl-surface);
        box-shadow: var(--progress-shadow, none);
        font-size: var(--sl-text-sm);
        /* Quick work is over before this shows, so nothing flickers. */
        animation: appear 0s 250ms backwards !important;
      }
      @keyframes appear {
        from {
          visibility: hidden;
          position: absolute;
        }
      }
      .label {
        overflow: hidden;
        text-overflow: ellipsis;
        white-space: nowrap;
      }
      progress {
        grid-column: 1 / 3;
        width: 100%;
        height: 8px;
        accent-color: var(--sl-ink);
      }
      button {
        grid-area: 1 / 3 / 3;
      }
    `,
  ];

  protected override render(): TemplateResult | typeof nothing {
    if (!state.progress) return nothing;
    const { label, fraction, rows } = state.progress;
    return html`<div>
      <span class="label">${label}</span>
      <span class="muted number">${rows > 0 ? `${plural(rows, "row")} handled` : ""}</span>
      <progress aria-label="Progress" value=${fraction > 0 ? fraction : nothing}></progress>
      <button @click=${this.#cancel}>Cancel</button>
    </div>`;
  }

  #cancel(): void {
    cancelJobs();
    say("info", "Cancelled. The tables are as they were.");
  }
}
