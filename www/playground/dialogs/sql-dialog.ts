/** A form that shows the SQL it writes, and adds it to the script. */

import { html, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";
import { describe } from "../state/messages.ts";
import { append } from "../state/running.ts";
import { Dialog } from "./dialog.ts";

export abstract class SqlDialog extends Dialog {
  @state() private written: { sql: string } | { problem: string } | undefined;
  #latest = 0;

  /** The label of the button that runs the SQL. */
  protected abstract readonly action: string;
  protected abstract writeSql(): string | Promise<string>;

  protected override edited(): void {
    const request = ++this.#latest;
    void Promise.resolve()
      .then(() => this.writeSql())
      .then(
        (sql) => ({ sql }),
        (error: unknown) => ({ problem: describe(error) }),
      )
      .then((written) => {
        if (request === this.#latest) this.written = written;
      });
  }

  protected sqlPreview(): TemplateResult {
    const { written = { sql: "" } } = this;
    return html`<section class="stack close">
      <h3>The SQL that this adds to your script</h3>
      ${"sql" in written ? html`<pre>${written.sql.trim()}</pre>` : html`<p class="callout">${written.problem}</p>`}
    </section>`;
  }

  protected override buttons(): unknown {
    return html`<button type="button" @click=${this.close}>Cancel</button>
      <button class="primary" aria-disabled=${this.working}>${this.action}</button>`;
  }

  protected override async submit(): Promise<void> {
    await append(await this.writeSql());
    this.close();
  }
}
