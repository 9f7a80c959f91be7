/** The workspaces that this browser has saved. */

import { html, type TemplateResult } from "lit";
import { customElement, state as local } from "lit/decorators.js";
import { saved } from "../state/autosave.ts";
import { attempt } from "../state/messages.ts";
import { openSaved } from "../state/opening.ts";
import { state } from "../state/store.ts";
import { isOpenElsewhere } from "../storage/claim.ts";
import * as shelf from "../storage/shelf.ts";
import { Dialog } from "./dialog.ts";
import { grid } from "./fields.ts";

const when = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

@customElement("shardlab-workspaces-dialog")
export class WorkspacesDialog extends Dialog {
  protected readonly heading = "Your workspaces";

  @local() private entries: shelf.Entry[] | undefined;
  /** The workspace whose deletion waits for a second press. */
  @local() private doomed: string | undefined;

  protected override async start(): Promise<void> {
    await saved();
    this.entries = await shelf.list();
  }

  protected body(): TemplateResult {
    const rows = this.entries?.map((entry) => this.#row(entry)) ?? [];
    return html`
      <p class="muted">
        A workspace is saved in this browser from its first change. Export one to keep it anywhere else.
      </p>
      ${this.entries?.length === 0 ? html`<p>You have none yet.</p>` : grid("Workspaces", ["Name", "Last used", ""], rows)}
    `;
  }

  #row({ id, name, updated }: shelf.Entry): TemplateResult {
    const open = () => {
      this.close();
      attempt(openSaved(id));
    };
    const remove = () => (this.doomed === id ? this.act(() => this.#remove(id)) : (this.doomed = id));
    const label = this.doomed === id ? "Really delete" : "Delete";
    const actions = html`
      <button type="button" class="quiet" aria-label="${label} ${name}" @click=${remove}>${label}</button>
      <button type="button" aria-label="Open ${name}" @click=${open}>Open</button>
    `;
    return html`<tr>
      <th scope="row">${name}</th>
      <td class="muted">${when.format(updated)}</td>
      <td class="number">${id === state.id ? html`<span class="check muted">Open now</span>` : actions}</td>
    </tr>`;
  }

  async #remove(id: string): Promise<void> {
    if (await isOpenElsewhere(id))
      throw new Error("that workspace is open in another tab; close it there first");
    await shelf.remove(id);
    await this.start();
  }
}
