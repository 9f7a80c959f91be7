/** How the optimizer came to the plan: what each rule changed, and which alternatives lost. */

import { html, nothing, type TemplateResult } from "lit";
import type { Decision, RuleSnapshot } from "../../engine/client.ts";
import { formatMs } from "../format.ts";
import { largest } from "../parts/drawing.ts";
import { codeBlock } from "../parts/widgets.ts";

export function decision({ question, alternatives }: Decision): TemplateResult {
  const dearest = largest(alternatives.map(({ estimated_cost: cost }) => cost)) || 1;
  const rows = alternatives.map(
    ({ description, estimated_cost: cost, chosen }) =>
      html`<tr class=${chosen ? "chosen" : "muted"}>
        <td>${description}${chosen ? html` <span class="badge">chosen</span>` : nothing}</td>
        <td class="cost"><span .style=${`width: ${(100 * cost) / dearest}%`}></span></td>
        <td class="number">${formatMs(cost)}</td>
      </tr>`,
  );
  return html`<table class="decision">
    <thead>
      <tr>
        <th scope="col">${question}</th>
        <th scope="col" colspan="2" class="number">Estimated cost</th>
      </tr>
    </thead>
    <tbody>
      ${rows}
    </tbody>
  </table>`;
}

/** The plan after the `shown` rule, with the lines that the rule wrote marked. */
export function snapshots(
  rules: RuleSnapshot[],
  shown: number,
  show: (rule: number) => void,
): TemplateResult {
  const before = rules[shown - 1]?.plan.map((line) => line.trim());
  const lines = rules[shown]?.plan.map((line) => planLine(line, before?.includes(line.trim()) === false));
  return html`<div class="stack">
    <div class="row" role="group" aria-label="Rules">
      ${rules.map(({ rule }, index) => html`<button aria-pressed=${index === shown} @click=${() => show(index)}><span class="muted">${index + 1}</span> ${rule}</button>`)}
    </div>
    ${codeBlock("The plan after this rule", lines)}
  </div>`;
}

export function planLine(line: string, marked: boolean, select?: () => void): TemplateResult {
  return marked ? html`<mark>${line}</mark>` : html`<span @click=${select}>${line || " "}</span>`;
}
