/** The page's layout. The script is on the left and what it did is on the right, or below on a narrow screen. */

import { css, html, type TemplateResult } from "lit";
import { customElement, query } from "lit/decorators.js";
import type { Fix } from "../engine/client.ts";
import "../views/index.ts";
import "./panels/contents.ts";
import "./panels/details.ts";
import type { Details } from "./panels/details.ts";
import "./panels/drop-zone.ts";
import "./panels/guide.ts";
import "./panels/header.ts";
import "./panels/messages.ts";
import "./panels/script.ts";
import { attempt } from "./state/messages.ts";
import { applyFix } from "./state/running.ts";
import { state, StateElement, update } from "./state/store.ts";
import "./widgets/splitter.ts";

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
    .picture {
      margin-bottom: 10px;
      border: 1px solid var(--sl-line);
      border-top: none;
      border-radius: 0 0 var(--sl-radius-lg) var(--sl-radius-lg);
      background: var(--sl-surface);
    }
    shardlab-cluster {
      margin: 14px 16px;
    }
    shardlab-script {
      height: max(280px, 38svh);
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
      shardlab-guide {
        position: sticky;
        z-index: 2;
        top: 0;
        box-shadow: 0 -12px var(--sl-page);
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
        scrollbar-width: thin;
      }
      shardlab-details {
        flex: 1 0 auto;
      }
    }
  `;

  @query("shardlab-details") private details?: Details;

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
          <shardlab-guide @reveal-details=${() => this.details?.reveal()}></shardlab-guide>
          <section class="picture" aria-label="Cluster">
            <shardlab-cluster
              .cluster=${state.cluster}
              .result=${state.result}
              .inspector=${state.workspace}
              .step=${state.step}
              .table=${state.table}
            ></shardlab-cluster>
          </section>
          <shardlab-details role="region" aria-label="Details"></shardlab-details>
        </div>
        <shardlab-contents role="region" aria-label="Tables and history"></shardlab-contents>
      </main>
      <shardlab-messages role="region" aria-label="Messages"></shardlab-messages>
      <shardlab-drop-zone></shardlab-drop-zone>
    `;
  }
}
