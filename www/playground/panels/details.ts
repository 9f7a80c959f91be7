/** The tabs under the cluster picture: the statement's result, and four ways to look into it. */

import { css, html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { html as staticHtml, literal } from "lit/static-html.js";
import { download } from "../../views/download.ts";
import { controls } from "../../views/theme.ts";
import { perform } from "../state/jobs.ts";
import { attempt } from "../state/messages.ts";
import { reveal, showTab } from "../state/selection.ts";
import { SecondaryElement, state, workspace } from "../state/store.ts";
import { TAB_TITLES, type Tab } from "../state/tour.ts";
import { tabs, tabStyles } from "../widgets/tabs.ts";
import { panel } from "./styles.ts";

const TAGS = {
  result: literal`shardlab-result`,
  plan: literal`shardlab-plan`,
  movement: literal`shardlab-movement`,
  skew: literal`shardlab-skew`,
  pipeline: literal`shardlab-pipeline`,
};

/** With less of it in view than this, choosing a tab would seem to do nothing. */
const USEFUL_HEIGHT = 320;

@customElement("shardlab-details")
export class Details extends SecondaryElement {
  static override styles = [
    controls,
    panel,
    tabStyles,
    css`
      #panel {
        min-height: 200px;
        padding: 14px 16px;
      }
    `,
  ];

  protected override render(): TemplateResult {
    const tag = TAGS[state.tab];
    const view = staticHtml`<${tag}
      .cluster=${state.pictured?.cluster ?? state.cluster}
      .result=${state.result}
      .inspector=${state.pictured?.inspector}
      .step=${state.step}
      .table=${state.table}
    >${state.tab === "result" ? csvButton() : nothing}</${tag}>`;
    return html`
      <div class="bar">${tabs("Details", TAB_TITLES, state.tab, (tab) => this.#choose(tab))}</div>
      <div id="panel" role="tabpanel" aria-labelledby="tab-${state.tab}">${view}</div>
    `;
  }

  #choose(tab: Tab): void {
    showTab(tab);
    if (this.getBoundingClientRect().top > innerHeight - USEFUL_HEIGHT) reveal("details");
  }
}

function csvButton(): TemplateResult | typeof nothing {
  const { selected, result } = state;
  if (selected === undefined || !result?.columns.length) return nothing;
  const save = async () => {
    download("result.csv", await perform("Writing CSV", (job) => workspace().resultCsv(selected, job)));
  };
  return html`<button slot="actions" class="quiet" @click=${() => attempt(save())}>Download CSV</button>`;
}
