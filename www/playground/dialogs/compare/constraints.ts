/** What the advisor is to aim for, and what it may not do. */

import { html, type TemplateResult } from "lit";
import type { AdviceOptions, DesignGoal, DesignMove } from "../../../engine/client.ts";
import { checkField, choiceField } from "../fields.ts";
import { state } from "../../state/store.ts";
import { icon } from "../../../views/parts/icons.ts";

const GOALS: Record<DesignGoal | "", string> = {
  "": "Whichever suits",
  throughput: "Throughput",
  latency: "Latency",
};

const MOVES: Record<DesignMove, string> = {
  "widen-keys": "Widen keys",
  "add-columns": "Add the tenant's column",
  "drop-foreign-keys": "Drop foreign keys",
  "drop-triggers": "Drop triggers",
  "rewrite-queries": "Rewrite queries",
  "repartition-joins": "Allow repartition joins",
  replicate: "Replicate tables",
  "local-indexes": "Add missing indexes",
  "global-indexes": "Change global indexes",
  "isolate-tenants": "Isolate a huge tenant",
  ranges: "Shard by ranges",
  "shard-count": "Change the number of shards",
};

const PLACES = { current: "Where it is", replicated: "Replicated", local: "On the coordinator" };

type Change = (change: AdviceOptions) => void;

export function constraints(options: AdviceOptions, change: Change): TemplateResult {
  const setRate = (event: Event) => {
    const input = event.target as HTMLInputElement;
    if (input.validity.valid) change({ rate: input.value ? input.valueAsNumber : undefined });
  };
  return html`<section class="stack close" aria-label="Constraints">
    <h3>Constraints</h3>
    <div class="aims">
      ${choiceField("Rank by", GOALS, options.goal ?? "", (goal) => change({ goal: goal || undefined }))}
      <label class="field">
        <span>Transactions a second</span>
        <input
          type="number"
          min="1"
          step="any"
          placeholder="any"
          value=${options.rate ?? ""}
          @input=${setRate}
        />
      </label>
    </div>
    ${pins(options.pin ?? {}, change)} ${moves(options.forbid ?? [], change)}
  </section>`;
}

function pins(pin: Record<string, string>, change: Change): TemplateResult {
  const tables = state.cluster?.tables ?? [];
  const row = ([table, place]: [string, string]) => {
    const columns = tables.find(({ name }) => name === table)?.columns ?? [];
    const keys = Object.fromEntries(columns.map(({ name }) => [`(${name})`, `By ${name}`]));
    const set = (place: string) => change({ pin: { ...pin, [table]: place } });
    const remove = () =>
      change({ pin: Object.fromEntries(Object.entries(pin).filter(([name]) => name !== table)) });
    return html`<div class="pin">
      <span>${table}</span>
      ${choiceField<string>({ hidden: `Placement of ${table}` }, { ...PLACES, ...keys }, place, set)}
      <button type="button" class="quiet" aria-label="Unpin ${table}" @click=${remove}>
        ${icon("close")}
      </button>
    </div>`;
  };
  const unpinned = tables
    .filter(({ name }) => !Object.hasOwn(pin, name))
    .map(({ name }): [string, string] => [name, name]);
  const choices = new Map([["", "Pin a table…"], ...unpinned]);
  const add = (table: string) => table && change({ pin: { ...pin, [table]: "current" } });
  return html`${Object.entries(pin).map(row)}
  ${choiceField<string>({ hidden: "Pin a table" }, Object.fromEntries(choices), "", add)}`;
}

function moves(forbid: DesignMove[], change: Change): TemplateResult {
  const box = (move: DesignMove) =>
    checkField(MOVES[move], !forbid.includes(move), (isAllowed) =>
      change({ forbid: isAllowed ? forbid.filter((other) => other !== move) : [...forbid, move] }),
    );
  return html`<details>
    <summary>Moves that it may make${forbid.length > 0 ? ` (${forbid.length} forbidden)` : ""}</summary>
    <div class="stack close moves">${(Object.keys(MOVES) as DesignMove[]).map(box)}</div>
  </details>`;
}
