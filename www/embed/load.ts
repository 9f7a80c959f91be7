import { Task } from "@lit/task";
import { html, LitElement } from "lit";
import { customElement, property } from "lit/decorators.js";
import { downloaded } from "../engine/download.ts";
import { designsIn, sideBySide, workloadIn } from "../views/load/scenario.ts";
import { emptyState, failure } from "../views/parts/widgets.ts";
import { View } from "../views/view.ts";
import { statements, type Outcome } from "./engine.ts";

/** A line that only a workload has: a weight, a name, a variable, or a statement with a placeholder. */
const WORKLOAD_LINE =
  /^[ \t]*(?:--[ \t]*(?:weight\b|name:)|\\set\s+\w+\s+.*random|(?:SELECT|UPDATE|INSERT|DELETE)\b[^;']*\$1)/im;

/** Where the workload starts, if it is written as statements and not in a comment. Those cannot run as they are. */
export function workloadStart(sql: string): number | undefined {
  const line = workloadIn(sql) === undefined ? sql.search(WORKLOAD_LINE) : -1;
  if (line < 0) return undefined;
  const begin = sql.slice(0, line).search(/^[ \t]*BEGIN\b(?![^]*\b(?:COMMIT|END|ROLLBACK)\b)/im);
  return begin < 0 ? line : begin;
}

/** Without a workload of its own, an example offers TPC-C's if it has those tables, or else its last transaction. */
function workloadOf(outcome: Outcome): string {
  const { sql } = outcome.script;
  const start = workloadStart(sql);
  const own = start === undefined ? workloadIn(sql) : sql.slice(start);
  const entries = statements(outcome);
  const last = entries.at(-1);
  if (own !== undefined) return own;
  if (/^CALL\s+tpcc\b/i.test(last?.sql ?? "")) return "tpcc";
  const first = last?.command === "COMMIT" ? entries.findLast(({ command }) => command === "BEGIN") : last;
  return sql.slice(first?.range?.from ?? 0);
}

/** An example's workload as live traffic, on the designs that it names. */
@customElement("shardlab-example-traffic")
export class ExampleTraffic extends LitElement {
  static override styles = View.styles;

  @property({ attribute: false }) outcome?: Outcome;

  private readonly view = new Task(this, {
    args: () => [],
    task: () => downloaded(import("../views/load/traffic.ts")),
  });

  override render() {
    const { outcome } = this;
    if (!outcome) return undefined;
    const designs = designsIn(outcome.script.sql);
    return this.view.render({
      pending: () => emptyState("Running the workload…"),
      error: failure,
      complete: () =>
        html`<shardlab-traffic
          .workspace=${outcome.workspace}
          .workload=${workloadOf(outcome)}
          .designs=${sideBySide(designs)}
        ></shardlab-traffic>`,
    });
  }
}
