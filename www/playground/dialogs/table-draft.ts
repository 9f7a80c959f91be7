/** A table in the making, and the fields that the table form and the CSV import share. */

import { html, nothing, type TemplateResult } from "lit";
import type { ColumnForm, PlacementForm, TableForm } from "../../engine/client.ts";
import { state } from "../state/store.ts";
import { checkField, choiceField, numberField, textField } from "./fields.ts";

const TYPES = [
  ...["integer", "bigint", "smallint", "numeric", "numeric(12,2)", "real", "double precision"],
  ...["text", "varchar(40)", "boolean", "date", "timestamp", "uuid"],
];

const PLACEMENTS: Record<PlacementForm["kind"], string> = {
  hash: "Hash of a key",
  modulo: "Key modulo shards",
  ring: "Consistent hash ring",
  range: "Ranges of a key",
  replicated: "A copy on every node",
  random: "Spread with no key",
  local: "On the coordinator",
};

export interface TableDraft {
  name: string;
  columns: ColumnForm[];
  kind: PlacementForm["kind"];
  /** The columns themselves, so that renaming one does not lose it. */
  key: ColumnForm[];
  shards: number;
  splitAt: string;
}

export function newDraft(name: string, columns: ColumnForm[], key: string | null): TableDraft {
  const taken = new Set(state.cluster?.tables.map((table) => table.name));
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name}_${number}`;
  return {
    name: free,
    columns,
    kind: "hash",
    key: columns.filter((column) => column.name === key),
    shards: state.cluster?.default_shards ?? 1,
    splitAt: "1000, 2000, 3000",
  };
}

export function toForm(draft: TableDraft): TableForm {
  return { name: draft.name, columns: draft.columns, placement: toPlacement(draft) };
}

function toPlacement({ kind, key: keyColumns, columns, shards, splitAt }: TableDraft): PlacementForm {
  if (!hasKey(kind)) return { kind };
  const key = keyColumns.filter((column) => columns.includes(column)).map((column) => column.name);
  if (key[0] === undefined) throw new Error("choose a column for the key");
  if (kind === "range")
    return { kind, key: key[0], split_at: splitAt.split(",").map((value) => value.trim()) };
  return { kind, key, shards: shards === state.cluster?.default_shards ? null : shards };
}

function hasKey(kind: PlacementForm["kind"]): kind is "hash" | "modulo" | "ring" | "range" {
  return ["hash", "modulo", "ring", "range"].includes(kind);
}

export function typeField(column: ColumnForm, position: number): TemplateResult {
  const types = [...new Set([...TYPES, column.type])];
  return choiceField(
    { hidden: `Type of column ${position}` },
    types,
    column.type,
    (type) => (column.type = type),
  );
}

export function placementFields(draft: TableDraft): TemplateResult {
  const { kind } = draft;
  const place = (chosen: PlacementForm["kind"]) => {
    draft.kind = chosen;
    if (chosen === "range") draft.key = draft.key.slice(0, 1);
  };
  return html`<div class="fields">
      ${choiceField("Placement", PLACEMENTS, kind, place)}
      ${kind === "range" ? textField("Split at", draft, "splitAt") : nothing}
      ${hasKey(kind) && kind !== "range" ? numberField("Shards", draft, "shards", { min: 1 }) : nothing}
    </div>
    ${hasKey(kind) ? keyField(draft) : nothing}`;
}

function keyField(draft: TableDraft): TemplateResult {
  const toggle = (column: ColumnForm) => (checked: boolean) => {
    const others = draft.kind === "range" ? [] : draft.key.filter((part) => part !== column);
    draft.key = checked ? [...others, column] : others;
  };
  return html`<fieldset>
    <legend>Key: rows with equal values here go to the same shard</legend>
    ${draft.columns.map((column) => checkField(column.name, draft.key.includes(column), toggle(column)))}
  </fieldset>`;
}
