/** The header's profile and node count. Changing either replays the workspace. */

import type { ProfileName } from "../../engine/client.ts";
import { say } from "./messages.ts";
import { change, edit, runAll } from "./running.ts";
import { state, update, workspace } from "./store.ts";

export const PROFILES: Record<ProfileName, string> = {
  native: "Native",
  citus: "Citus 13",
  citus6: "Citus 6.1",
  teradata: "Teradata",
  polardbx: "PolarDB-X",
};

export const MAX_NODES = 256;

export async function setProfile(profile: ProfileName): Promise<void> {
  await setOption("profile", profile, `'${profile}'`);
  if (state.cluster?.profile !== profile) say("info", "A statement that ran sets the profile itself.");
}

export async function setNodes(nodes: number): Promise<void> {
  await setOption("nodes", nodes, String(nodes));
  if (state.cluster?.workers.length !== nodes) {
    say("info", `The cluster starts with ${nodes}, but a statement that ran changes its nodes.`);
  }
}

async function setOption(name: "profile" | "nodes", value: string | number, literal: string): Promise<void> {
  const { selected } = state;
  const sameStatement = () => selected;

  // The script's own SET would win over an option, so that is what has to change.
  const setting = new RegExp(String.raw`^(\s*SET\s+shardlab\.${name}\s*(?:=|TO)\s*)'?\w+'?`, "im");
  if (setting.test(state.script)) {
    edit(state.script.replace(setting, (_, start: string) => start + literal));
    await runAll(sameStatement);
    return;
  }
  await change(
    "Replaying",
    async (job) => {
      const options = { ...state.options, [name]: value };
      const report = await workspace().configure(options, job);
      update({ options, problems: [] });
      return report;
    },
    sameStatement,
  );
}
