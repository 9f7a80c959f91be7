/** The names that forms offer. */

import { state } from "../state/store.ts";

export function tableNames(): string[] {
  return state.cluster?.tables.map(({ name }) => name) ?? [];
}

export function columnsOf(table: string): string[] {
  return state.cluster?.tables.find(({ name }) => name === table)?.columns.map(({ name }) => name) ?? [];
}
