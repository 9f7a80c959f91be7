/** Text to take elsewhere, with a button that copies it. */

import { css, html, LitElement, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { controls } from "../../views/theme.ts";

@customElement("shardlab-copyable")
export class Copyable extends LitElement {
  static override styles = [
    controls,
    css`
      :host {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        gap: 6px;
      }
      textarea {
        font: var(--sl-text-xs) / 1.5 var(--sl-mono);
        resize: vertical;
      }
    `,
  ];

  @property() label = "";
  @property() text = "";
  @property({ type: Number }) rows = 3;
  @state() private copied: { text: string; outcome: string } | undefined;

  protected override render(): TemplateResult {
    return html`
      <textarea readonly aria-label=${this.label} rows=${this.rows} .value=${this.text}></textarea>
      <div>
        <button class="primary" @click=${this.#copy}>Copy</button>
        <span class="muted" role="status">${this.copied?.text === this.text ? this.copied.outcome : ""}</span>
      </div>
    `;
  }

  async #copy(): Promise<void> {
    const { text } = this;
    try {
      await navigator.clipboard.writeText(text);
      this.copied = { text, outcome: "Copied." };
    } catch {
      this.renderRoot.querySelector("textarea")?.select();
      this.copied = { text, outcome: "The browser refused. The text is selected, so copy it by hand." };
    }
  }
}
