/** Opens each dialog. Its code loads on first use. */

import { downloaded } from "../../engine/download.ts";
import type { Question } from "./compare/dialog.ts";

export const dialogs = {
  actions: async (table: string) =>
    new (await downloaded(import("./actions.ts"))).ActionsDialog(table).open(),
  csv: async (file: File | string) => new (await downloaded(import("./csv.ts"))).CsvDialog(file).open(),
  data: async (table: string) => new (await downloaded(import("./data.ts"))).DataDialog(table).open(),
  database: async () => new (await downloaded(import("./database/dialog.ts"))).DatabaseDialog().open(),
  designs: async (question: Question) =>
    new (await downloaded(import("./compare/dialog.ts"))).DesignsDialog(question).open(),
  export: async () => new (await downloaded(import("./export/dialog.ts"))).ExportDialog().open(),
  grow: async () => new (await downloaded(import("./grow.ts"))).GrowDialog().open(),
  /** `changes` complete the design, and have not run. */
  migrate: async (changes = "") =>
    new (await downloaded(import("./export/dialog.ts"))).ExportDialog("migration", changes).open(),
  pgbench: async () => new (await downloaded(import("./export/dialog.ts"))).ExportDialog("pgbench").open(),
  share: async () => new (await downloaded(import("./share.ts"))).ShareDialog().open(),
  table: async () => new (await downloaded(import("./table.ts"))).TableDialog().open(),
  traffic: async () => new (await downloaded(import("./traffic.ts"))).TrafficDialog().open(),
  workspaces: async () => new (await downloaded(import("./workspaces.ts"))).WorkspacesDialog().open(),
};
