/** The handle between the script and the pictures. It sets `--side` on its parent, in percent of the width. */

import { css, LitElement } from "lit";
import { customElement } from "lit/decorators.js";
import { browserMemory } from "../storage/memory.ts";

const [MIN, USUAL, MAX] = [20, 35, 65];
const KEY_STEPS: Record<string, number> = { ArrowLeft: -2, ArrowRight: 2 };

@customElement("shardlab-splitter")
export class Splitter extends LitElement {
  static override styles = css`
    :host {
      cursor: col-resize;
      touch-action: none;
    }
    :host(:hover),
    :host(:focus-visible) {
      outline: none;
      background: linear-gradient(var(--sl-accent) 0 0) center / 2px 100% no-repeat;
    }
  `;

  #percent = USUAL;

  constructor() {
    super();
    this.addEventListener("pointerdown", (event) => {
      event.preventDefault();
      this.setPointerCapture(event.pointerId);
    });
    this.addEventListener("pointermove", (event) => {
      if (this.hasPointerCapture(event.pointerId)) this.#move((100 * event.clientX) / innerWidth);
    });
    this.addEventListener("keydown", (event) => this.#move(this.#percent + (KEY_STEPS[event.key] ?? 0)));
  }

  override connectedCallback(): void {
    super.connectedCallback();
    const range = {
      role: "separator",
      "aria-orientation": "vertical",
      "aria-valuemin": MIN,
      "aria-valuemax": MAX,
    };
    for (const [name, value] of Object.entries(range)) this.setAttribute(name, String(value));
    this.tabIndex = 0;
    this.#move(Number(browserMemory.get("side")) || USUAL);
  }

  #move(percent: number): void {
    this.#percent = Math.round(Math.min(Math.max(percent, MIN), MAX));
    this.setAttribute("aria-valuenow", String(this.#percent));
    this.parentElement?.style.setProperty("--side", `${this.#percent}%`);
    browserMemory.set("side", this.#percent === USUAL ? undefined : String(this.#percent));
  }
}
