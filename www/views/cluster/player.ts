import { css, html, LitElement, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Step } from "../../engine/client.ts";
import { ANIMATION_SECONDS } from "../parts/animated.ts";
import { icon } from "../parts/icons.ts";
import { controls } from "../theme.ts";

/** A slow reader's pace. A step stays for as long as it takes to watch or to read. */
const CHARACTERS_PER_SECOND = 30;

/** Plays, pauses, steps and scrubs. It emits `seek` with a step's position, and `pause`. */
@customElement("shardlab-player")
export class Player extends LitElement {
  static override styles = [
    controls,
    css`
      :host {
        display: flex;
        align-items: center;
        gap: 4px;
      }
      button {
        flex: none;
        width: 32px;
        padding: 0;
      }
      .play {
        width: auto;
        min-width: 78px;
        padding-inline: 8px 12px;
      }
      .scrubber {
        position: relative;
        display: flex;
        flex: 1;
        align-items: center;
        gap: 3px;
        min-width: 0;
        height: 32px;
        margin-inline: 8px;
        border-radius: var(--sl-radius);
      }
      .scrubber:has(:focus-visible) {
        outline: 2px solid var(--sl-accent);
        outline-offset: 2px;
      }
      .scrubber span {
        flex: 1;
        height: 4px;
        border-radius: 5px;
        background: currentColor;
        opacity: 0.4;
        transition: height 0.15s;
        forced-color-adjust: none;
      }
      .scrubber .current {
        height: 10px;
        opacity: 1;
      }
      /* The slider takes the pointer and the keys. Its thumb is as wide as one step. */
      input {
        position: absolute;
        width: 100%;
        height: 100%;
        margin: 0;
        appearance: none;
        opacity: 0;
        cursor: pointer;
      }
      input::-webkit-slider-thumb {
        width: var(--thumb);
        height: 32px;
        appearance: none;
      }
      input::-moz-range-thumb {
        width: var(--thumb);
      }
      .position {
        font-variant-numeric: tabular-nums;
        white-space: nowrap;
      }
    `,
  ];

  @property({ attribute: false }) steps: Step[] = [];
  /** One for each step. */
  @property({ attribute: false }) colors: string[] = [];
  @property({ attribute: false }) step = 0;
  @state() private playing = false;
  private pausedAt?: number;
  private timer = 0;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.stop();
  }

  override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has("steps")) this.stop();
  }

  override render() {
    const { step, steps, playing } = this;
    const scrub = (event: Event) => this.jump((event.target as HTMLInputElement).valueAsNumber);
    return html`
      <button class="play" @click=${playing ? this.pause : this.play}>
        ${icon(playing ? "pause" : "play")} ${playing ? "Pause" : "Play"}
      </button>
      <button aria-label="Previous step" aria-disabled=${step === 0} @click=${() => this.jump(step - 1)}>
        ${icon("previous")}
      </button>
      <button
        aria-label="Next step"
        aria-disabled=${step === steps.length - 1}
        @click=${() => this.jump(step + 1)}
      >
        ${icon("next")}
      </button>
      <div class="scrubber">
        ${this.colors.map((color, index) => html`<span class=${index === step ? "current" : ""} .style=${`color: ${color}`}></span>`)}
        <input
          type="range"
          aria-label="Step"
          aria-valuetext="${step + 1} of ${steps.length}: ${steps[step]?.title}"
          min="0"
          max=${steps.length - 1}
          .value=${step}
          .style=${`--thumb: ${100 / steps.length}%`}
          @input=${scrub}
        />
      </div>
      <span class="position muted small">${step + 1} of ${steps.length}</span>
    `;
  }

  /** Starts from the first step, unless it was paused on the way. */
  private play(): void {
    this.playing = true;
    this.advance(this.step === this.pausedAt ? this.step : 0);
  }

  private pause(): void {
    this.stop();
    this.pausedAt = this.step;
    this.dispatchEvent(new Event("pause"));
  }

  private stop(): void {
    this.playing = false;
    this.pausedAt = undefined;
    clearTimeout(this.timer);
  }

  private jump(step: number): void {
    this.stop();
    if (this.steps[step]) this.seek(step);
  }

  private advance(step: number): void {
    const sentence = this.steps[step]?.sentence;
    if (sentence === undefined) {
      this.stop();
      return;
    }
    this.seek(step);
    const seconds = Math.max(ANIMATION_SECONDS, sentence.length / CHARACTERS_PER_SECOND);
    this.timer = window.setTimeout(() => this.advance(this.step + 1), seconds * 1000);
  }

  private seek(step: number): void {
    this.dispatchEvent(new CustomEvent("seek", { detail: step }));
  }
}
