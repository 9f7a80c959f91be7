/** One or two designs under one workload and one slider. The engine simulates each rate, and this plays it back. */

import { Task, TaskStatus } from "@lit/task";
import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import type {
  DesignDraft,
  LoadPlayback,
  LoadReport,
  TrafficQuestion,
  Workspace,
} from "../../engine/client.ts";
import { formatMs, formatShare } from "../format.ts";
import { icon } from "../parts/icons.ts";
import { emptyState, facts, failure, swatch } from "../parts/widgets.ts";
import { View } from "../view.ts";
import { latencyCurve } from "./curve.ts";
import { heatMap } from "./heat-map.ts";
import { formatRate, fullRate, rateScale, type RateScale } from "./rates.ts";
import "./stage.ts";
import { designColor, heatStyles, trafficStyles } from "./styles.ts";
import { timeline, timelineTitle } from "./timeline.ts";
import { ALL_IS_WELL, eventFields, hardwareFields, optionsFor, stageOf } from "./what-ifs.ts";

const SLIDER_STEPS = 200;
const SLICE_MS = 220;
/** The slider starts at this share of what the weaker design carries. */
const FIRST_LOAD = 0.6;
const GAP = 28;

/** A design, with what the engine has said of it. */
interface Studied {
  name: string;
  question: TrafficQuestion;
  stage: number;
  report: LoadReport;
}

interface Study {
  workspace: Workspace;
  designs: Studied[];
  rates: RateScale;
}

const prefersStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

@customElement("shardlab-traffic")
export class TrafficView extends View {
  static override styles = [View.styles, heatStyles, trafficStyles];

  @property({ attribute: false }) workspace?: Workspace;
  @property() workload = "";
  @property({ attribute: false }) designs: DesignDraft[] = [];

  @state() private whatIf = ALL_IS_WELL;
  /** Transactions offered each second. */
  @state() private rate?: number;
  @state() private showsHardware = false;
  @state() private playing = false;
  /** Counts slices of the simulation's time, from when it arrived. */
  @state() private tick = 0;
  /** The last simulation of each design. */
  @state() private shown?: { study: Study; rate: number; playbacks: LoadPlayback[] };
  @state() private problem?: unknown;
  @state() private timelineChoice?: string;
  #isSimulating = false;
  #timer = 0;

  readonly #study = new Task(this, {
    args: () => [this.workspace, this.workload, JSON.stringify(this.designs), this.whatIf] as const,
    task: async ([workspace, workload, , whatIf], { signal }): Promise<Study | undefined> => {
      if (!workspace) return undefined;
      const designs = [];
      for (const { name, changes } of this.designs) {
        const [question, stage] = [{ workload, changes, options: optionsFor(whatIf) }, stageOf(whatIf)];
        const report = await workspace.load(question, { signal });
        designs.push({ name, question, stage, report: { ...report, ...atStage(report, stage) } });
      }
      return { workspace, designs, rates: rateScale(designs.map(({ report }) => fullRate(report))) };
    },
  });

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#study.abort();
    this.playing = false;
    clearInterval(this.#timer);
  }

  override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    if (changed.has("workspace") || changed.has("workload")) {
      [this.rate, this.shown, this.timelineChoice] = [undefined, undefined, undefined];
    }
    if (changed.has("playing")) {
      clearInterval(this.#timer);
      if (this.playing)
        this.#timer = window.setInterval(() => this.tick++, prefersStill() ? 5 * SLICE_MS : SLICE_MS);
    }
  }

  protected override updated(): void {
    void this.#simulate();
  }

  /** One simulation is under way at a time. When it ends, the next is for wherever the slider is by then. */
  async #simulate(): Promise<void> {
    const study = this.#study.status === TaskStatus.COMPLETE ? this.#study.value : undefined;
    if (!study || this.#isSimulating || this.problem) return;
    const rate = this.#rateIn(study);
    if (this.shown?.study === study && this.shown.rate === rate) return;
    this.#isSimulating = true;
    try {
      const playbacks = await Promise.all(
        study.designs.map(({ question, stage }) => study.workspace.loadPlayback(question, rate, stage)),
      );
      if (study === this.#study.value && study.workspace === this.workspace) {
        [this.shown, this.rate, this.tick] = [{ study, rate, playbacks }, this.rate ?? rate, 0];
      }
    } catch (error) {
      if (study.workspace === this.workspace && this.isConnected) this.problem = error;
    }
    this.#isSimulating = false;
    this.requestUpdate();
  }

  #rateIn({ designs, rates }: Study): number {
    const limits = designs.map(({ report }) => fullRate(report)).filter((limit) => limit > 0);
    const wanted = this.rate ?? FIRST_LOAD * Math.min(...limits, rates.invert(1));
    return Number(Math.max(rates.invert(rates(wanted)), rates.invert(1 / SLIDER_STEPS)).toPrecision(3));
  }

  protected override render(): TemplateResult {
    const { shown } = this;
    const problem = this.#study.status === TaskStatus.ERROR ? this.#study.error : this.problem;
    const isBusy =
      !problem && (!shown || shown.study !== this.#study.value || this.#study.status === TaskStatus.PENDING);
    const change = (whatIf: typeof this.whatIf) => ([this.whatIf, this.problem] = [whatIf, undefined]);
    return html`<div class="stack" aria-busy=${isBusy}>
      <div class="drive" ?hidden=${!shown && this.whatIf === ALL_IS_WELL}>
        ${shown ? this.#drive(shown.study) : nothing}
        <div class="row">
          ${eventFields(this.whatIf, change)}
          <button
            type="button"
            class="quiet"
            aria-pressed=${this.showsHardware}
            @click=${() => (this.showsHardware = !this.showsHardware)}
          >
            Hardware
          </button>
        </div>
      </div>
      ${this.showsHardware ? hardwareFields(this.whatIf, shown?.study.designs[0]?.report, change) : nothing}
      ${problem ? failure(problem) : shown ? this.#board(shown.study, shown.playbacks, isBusy) : emptyState("Running the workload…")}
    </div>`;
  }

  #drive(study: Study): TemplateResult {
    const [{ designs, rates }, rate] = [study, this.#rateIn(study)];
    const drag = (event: Event) =>
      (this.rate = rates.invert((event.target as HTMLInputElement).valueAsNumber / SLIDER_STEPS));
    const limits = designs.map(({ name, report }, at) => {
      if (report.max_tps === 0) return nothing;
      const place = rates(fullRate(report));
      return html`<span
        class="limit ${place < 0.5 ? "early" : ""}"
        .style=${`--at: ${place}; --color: ${designColor(at)}`}
      >
        ${designs.length > 1 && this.width > 480 ? `Limit: ${name}` : "limit"}
      </span>`;
    });
    return html`
      <button type="button" class="primary" @click=${() => (this.playing = !this.playing)}>
        ${icon(this.playing ? "pause" : "play")} ${this.playing ? "Pause" : "Play"}
      </button>
      <p class="rate"><strong>${formatRate(rate)}</strong> a second, in a model</p>
      <div class="slider">
        <input
          type="range"
          min="1"
          max=${SLIDER_STEPS}
          aria-label="Rate"
          aria-valuetext="${formatRate(rate)} transactions a second"
          .value=${live(String(Math.round(SLIDER_STEPS * rates(this.rate ?? rate))))}
          @input=${drag}
        />
        ${limits}
      </div>
    `;
  }

  #board(study: Study, playbacks: LoadPlayback[], isStale: boolean): TemplateResult {
    const { designs, rates } = study;
    const rate = this.#rateIn(study);
    const columns = Math.max(1, Math.min(designs.length + 1, Math.floor((this.width + GAP) / (300 + GAP))));
    const column = Math.floor((this.width - GAP * (columns - 1)) / columns);
    const each = (draw: (design: Studied, playback: LoadPlayback, at: number) => unknown) =>
      designs.map((design, at) => playbacks[at] && draw(design, playbacks[at], at));
    // With a column to spare, the curve and the findings go beside the designs, and otherwise under them.
    const isBeside = columns > designs.length;
    const curves = designs.map(({ name, report }, at) => ({ name, report, now: playbacks[at] }));
    const curve = () =>
      latencyCurve(curves, rates, rate, isBeside ? column : this.width, isBeside ? 312 : 220);
    // A picture that is not under its design says which one it is of.
    const owner = (name: string, at: number) =>
      designs.length > columns
        ? html`<span class="owner">${swatch(designColor(at))} ${name}</span>`
        : nothing;
    const timelines = () =>
      each((design, playback, at) => this.#timeline(design, playback, column, owner(design.name, at)));
    return html`<div
      class="board ${isStale ? "stale" : ""}"
      .style=${`--columns: ${columns}; --gap: ${GAP}px`}
    >
      ${each((design, playback, at) => this.#design(design, playback, at, column, rates(rate)))}
      <div class=${isBeside ? "" : "wide"}>${guard([playbacks, rate, this.width], curve)}</div>
      ${each(({ name }, playback, at) => html`<div>${owner(name, at)} ${heatMap(name, playback, this.#slice(playback), column)}</div>`)}
      ${isBeside && designs.length > 1 ? this.#findings(designs, playbacks, "grid-row: span 2") : nothing}
      ${guard([playbacks, column, this.timelineChoice], timelines)}
      ${isBeside && designs.length > 1 ? nothing : this.#findings(designs, playbacks, "grid-column: 1 / -1")}
    </div>`;
  }

  /** A steady simulation goes round and round. One whose queues grow stays near its end, as it does while paused. */
  #slice({ backlog: { length }, is_saturated }: LoadPlayback): number {
    if (!this.playing && this.tick === 0) return length - 2;
    const [slice, tail] = [length / 6 + this.tick, length / 6];
    return is_saturated && slice >= length ? length - tail + (slice % tail) : slice % length;
  }

  #design(
    { name, report }: Studied,
    playback: LoadPlayback,
    at: number,
    width: number,
    intensity: number,
  ): TemplateResult {
    const latency = (ms: number) =>
      playback.is_saturated && ms > 0 ? "rising" : ms > 0 ? formatMs(ms) : "–";
    const last: [string, string] =
      playback.failed_share > 0
        ? [formatShare(playback.failed_share), "fail"]
        : [formatShare(report.two_phase_share), "two-phase"];
    return html`<section class="design ${playback.is_saturated ? "saturated" : ""}" aria-label=${name}>
      <shardlab-load-stage
        .name=${name}
        .playback=${playback}
        .width=${width}
        .slice=${this.#slice(playback)}
        .intensity=${intensity}
        .limiting=${report.bottleneck?.machine ?? undefined}
        .moving=${this.playing && !prefersStill()}
      >
        <h3 slot="heading">${swatch(designColor(at))} ${name}</h3>
        ${facts([
          [
            formatRate(
              playback.is_saturated ? playback.tps : playback.offered_tps * (1 - playback.failed_share),
            ),
            "done / s",
          ],
          [latency(playback.p50_ms), "p50"],
          [latency(playback.p99_ms), "p99"],
          last,
        ])}
      </shardlab-load-stage>
    </section>`;
  }

  #timeline({ name }: Studied, playback: LoadPlayback, width: number, owner: unknown): TemplateResult {
    const titles = playback.timelines.map(timelineTitle);
    const chosen = Math.max(0, titles.indexOf(this.timelineChoice ?? ""));
    const shown = playback.timelines[chosen];
    if (!shown) return html`<div></div>`;
    const choose = (event: Event) => (this.timelineChoice = (event.target as HTMLSelectElement).value);
    const chooser = html`<select
      aria-label="Transaction on ${name}"
      .style=${`max-width: ${Math.max(110, width - 250)}px`}
      @change=${choose}
    >
      ${titles.map((title, at) => html`<option value=${title} .selected=${live(at === chosen)}>${title}</option>`)}
    </select>`;
    return html`<div>
      ${owner} ${timeline(name, playback, shown, titles.length > 1 ? chooser : nothing, width)}
    </div>`;
  }

  #findings(designs: Studied[], playbacks: LoadPlayback[], place: string): TemplateResult {
    const notes = new Set(designs.flatMap(({ report }) => report.notes));
    const crossings = ({ transactions }: LoadReport) =>
      transactions
        .filter((transaction) => transaction.crossing_statement)
        .slice(0, 3)
        .map(
          ({ name, single_node_share, crossing_statement }) =>
            html`<p class="small muted">
              ${name === crossing_statement ? "This" : html`<em>${name}</em>`} crosses nodes
              ${formatShare(1 - single_node_share)} of the time:
              <code>${crossing_statement}</code>
            </p>`,
        );
    return html`<div class="stack findings prose" .style=${place}>
      ${designs.map(
        ({ name, report }, at) =>
          html`<h3>${swatch(designColor(at))} ${name}</h3>
            <p class="small">
              ${report.bottleneck ? html`It carries at most <strong>${formatRate(report.max_tps)}</strong> a second, limited by ${report.bottleneck.phrase}.` : nothing}
              ${report.rebalance?.summary} <span role="status">${playbacks[at]?.sentence}</span>
            </p>
            ${crossings(report)}`,
      )}
      ${[...notes].map((note) => html`<p class="callout">${note}</p>`)}
      <ul class="legend">
        <li>${swatch("var(--sl-accent)")}request</li>
        <li>${swatch("var(--two-phase)")}commits in two phases</li>
        <li>${swatch("var(--hot)")}waits for a core or the disk</li>
        <li>${swatch("var(--lock)")}waits for a lock</li>
      </ul>
      <p class="small muted">
        A queueing model over statements that really ran. No time or rate here was measured.
      </p>
    </div>`;
  }
}

/** The figures that a stage of a rebalance has of its own. */
function atStage({ rebalance }: LoadReport, stage: number): Partial<LoadReport> {
  const shown = rebalance?.stages[stage];
  return shown
    ? {
        max_tps: shown.max_tps,
        bottleneck: shown.bottleneck,
        two_phase_share: shown.two_phase_share,
        curve: shown.curve,
      }
    : {};
}
