/** The page's layout. The script is on the left and what it did is on the right, or below on a narrow screen. */

import { css, html, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { Fix } from "../engine/client.ts";
import "../views/index.ts";
import "./panels/contents.ts";
import "./panels/details.ts";
import "./panels/drop-zone.ts";
import "./panels/guide.ts";
import "./panels/header.ts";
import "./panels/messages.ts";
import "./panels/script.ts";
import { attempt } from "./state/messages.ts";
import { applyFix } from "./state/running.ts";
import { state, StateElement, update, type State } from "./state/store.ts";
import "./widgets/splitter.ts";

/** Time for a tab to draw itself, since the page cannot scroll further than it is long. */
const DRAWING_MS = 80;

@customElement("shardlab-playground")
export class Playground extends StateElement {
  static override styles = css`
    :host {
      display: flex;
      flex-direction: column;
    }
    main {
      display: grid;
      grid-template-columns: minmax(0, 1fr);
      gap: 10px;
      padding: 0 10px 10px;
    }
    shardlab-guide {
      position: sticky;
      z-index: 2;
      top: 0;
      box-shadow: 0 -8px var(--sl-page);
    }
    .picture {
      margin-bottom: 10px;
      padding: 14px 16px;
      border: 1px solid var(--sl-line);
      border-top: none;
      border-radius: 0 0 var(--sl-radius-lg) var(--sl-radius-lg);
      background: var(--sl-surface);
    }
    shardlab-script {
      height: max(250px, 32svh);
    }
    shardlab-contents {
      max-height: 60svh;
    }
    shardlab-splitter {
      display: none;
    }

    @media (width >= 900px) and (height >= 500px) {
      :host {
        height: 100dvh;
      }
      main {
        flex: 1;
        grid-template:
          "script splitter stage" minmax(0, 1fr)
          "contents splitter stage" clamp(130px, 24%, 300px)
          / max(290px, var(--side)) 10px minmax(0, 1fr);
        column-gap: 0;
        min-height: 0;
      }
      shardlab-script {
        grid-area: script;
        height: auto;
      }
      shardlab-contents {
        grid-area: contents;
      }
      shardlab-splitter {
        display: block;
        grid-area: splitter;
      }
      .stage {
        position: relative;
        display: flex;
        flex-direction: column;
        grid-area: stage;
        overflow-y: auto;
        scroll-padding-top: 112px;
        scrollbar-width: thin;
      }
      shardlab-details {
        flex: 1 0 auto;
      }
    }
  `;

  #revealed: State["reveal"];

  protected override updated(): void {
    const { reveal } = state;
    if (reveal === this.#revealed) return;
    this.#revealed = reveal;
    // Only a workspace that has just opened has no request.
    if (!reveal) this.renderRoot.querySelector(".stage")?.scrollTo(0, 0);
    else setTimeout(() => this.#scrollTo(reveal.part), DRAWING_MS);
  }

  #scrollTo(part: string): void {
    const behavior = matchMedia("(prefers-reduced-motion: reduce)").matches ? "instant" : "smooth";
    this.renderRoot.querySelector(`.${part}`)?.scrollIntoView({ block: "start", behavior });
  }

  protected override render(): TemplateResult {
    return html`
      <shardlab-header></shardlab-header>
      <main
        aria-busy=${state.progress !== undefined || !state.id}
        @shardlab-step=${(event: CustomEvent<number>) => update({ step: event.detail })}
        @shardlab-fix=${(event: CustomEvent<Fix>) => attempt(applyFix(event.detail))}
      >
        <shardlab-script role="region" aria-label="Script"></shardlab-script>
        <shardlab-splitter aria-label="Width of the script"></shardlab-splitter>
        <div class="stage">
          <shardlab-guide></shardlab-guide>
          <section class="picture" aria-label="Cluster">
            <shardlab-cluster
              .cluster=${state.pictured?.cluster ?? state.cluster}
              .result=${state.result}
              .inspector=${state.pictured?.inspector}
              .step=${state.step}
              .table=${state.table}
            ></shardlab-cluster>
          </section>
          <shardlab-details class="details" role="region" aria-label="Details"></shardlab-details>
        </div>
        <shardlab-contents role="region" aria-label="Tables and history"></shardlab-contents>
      </main>
      <shardlab-messages role="region" aria-label="Messages"></shardlab-messages>
      <shardlab-drop-zone></shardlab-drop-zone>
    `;
  }
}
