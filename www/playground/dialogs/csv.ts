/** Previews a CSV file, and loads it into a new table. */

import { css, html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { CsvOptions, CsvPreview } from "../../engine/client.ts";
import { plural } from "../../views/format.ts";
import { addFile, removeFile } from "../state/files.ts";
import { perform } from "../state/jobs.ts";
import { attempt } from "../state/messages.ts";
import { state, workspace } from "../state/store.ts";
import { Dialog } from "./dialog.ts";
import { checkField, choiceField, grid, textField } from "./fields.ts";
import { SqlDialog } from "./sql-dialog.ts";
import { newDraft, placementFields, toForm, typeField, type TableDraft } from "./table-draft.ts";

const ENCODINGS = {
  "utf-8": "UTF-8",
  "utf-16le": "UTF-16",
  "windows-1252": "Western (Windows-1252)",
  "windows-1250": "Central European (Windows-1250)",
  "windows-1251": "Cyrillic (Windows-1251)",
  shift_jis: "Japanese (Shift JIS)",
  "euc-jp": "Japanese (EUC-JP)",
  gb18030: "Chinese (GB 18030, GBK)",
  big5: "Chinese (Big5)",
  "euc-kr": "Korean (EUC-KR)",
};
const DELIMITERS: Record<string, string> = { ",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar" };
const SHOWN_ROWS = 5;

@customElement("shardlab-csv-dialog")
export class CsvDialog extends SqlDialog {
  static override styles = [
    Dialog.styles,
    css`
      :host {
        --width: 880px;
      }
      th :is(input, select) {
        display: block;
        width: 140px;
        max-width: none;
        margin-bottom: 4px;
      }
      td {
        max-width: 160px;
        overflow: hidden;
        text-overflow: ellipsis;
        white-space: nowrap;
      }
    `,
  ];

  protected readonly heading: string;
  protected readonly action = "Load table";

  readonly #name: string;
  /** Its bytes, unless the workspace already had its text. */
  readonly #file: File | undefined;
  /** Whether the workspace should still have the file once the dialog has closed. */
  #keep: boolean;
  #encoding: keyof typeof ENCODINGS = "utf-8";
  #options: CsvOptions = {};
  #read: { preview: CsvPreview; draft: TableDraft } | undefined;

  constructor(file: File | string) {
    super();
    [this.#name, this.#file] = typeof file === "string" ? [file] : [file.name, file];
    this.#keep = this.#isInWorkspace;
    this.heading = `Import ${this.#name}`;
  }

  get #isInWorkspace(): boolean {
    return state.files.some(({ name }) => name === this.#name);
  }

  protected override async start(): Promise<void> {
    this.#read = undefined;
    if (this.#file) await addFile(this.#file, this.#encoding);
    await this.#preview();
  }

  async #preview(): Promise<void> {
    const name = this.#name;
    this.#read = undefined;
    const preview = await perform(`Reading ${name}`, (job) =>
      workspace().previewCsv(name, this.#options, job),
    );
    const columns = preview.columns.map(({ name, type }) => ({ name, type }));
    this.#read = {
      preview,
      draft: newDraft(preview.table, columns, preview.key ?? columns[0]?.name ?? null),
    };
    this.refresh();
  }

  protected async writeSql(): Promise<string> {
    if (!this.#read) throw new Error("the file could not be read with these settings");
    return workspace().csvSql(this.#name, this.#read.preview, toForm(this.#read.draft));
  }

  protected override async submit(): Promise<void> {
    await super.submit();
    this.#keep = true;
  }

  protected override closed(): void {
    if (!this.#keep && this.#isInWorkspace) attempt(removeFile(this.#name));
  }

  protected override buttons(): unknown {
    const keep = () => {
      this.#keep = true;
      this.close();
    };
    const label = "Only keep the file, for COPY";
    const offered = this.#file && this.#isInWorkspace;
    return [
      offered ? html`<button type="button" class="quiet" @click=${keep}>${label}</button>` : nothing,
      super.buttons(),
    ];
  }

  protected body(): TemplateResult {
    return html`${this.#readingFields()} ${this.#read && this.#table(this.#read.preview, this.#read.draft)}`;
  }

  #readingFields(): TemplateResult {
    const { delimiter, header, skip } = { ...this.#read?.preview, ...this.#options };
    const reread = (change: CsvOptions) => {
      this.#options = { ...this.#options, ...change };
      this.act(() => this.#preview());
    };
    const decode = (encoding: keyof typeof ENCODINGS) => {
      this.#encoding = encoding;
      this.act(this.start);
    };
    const skips = Array.from({ length: Math.max(10, skip ?? 0) + 1 }, (_, lines) => String(lines));
    return html`<div class="fields">
      ${this.#file && choiceField("Encoding", ENCODINGS, this.#encoding, decode)}
      ${choiceField("Delimiter", DELIMITERS, delimiter ?? ",", (delimiter) => reread({ delimiter }))}
      ${choiceField("Lines to skip", skips, String(skip ?? 0), (lines) => reread({ skip: Number(lines) }))}
      ${checkField("The first row has the column names", header ?? true, (header) => reread({ header }))}
    </div>`;
  }

  #table(preview: CsvPreview, draft: TableDraft): TemplateResult {
    const headings = draft.columns.map((column, index) => [
      textField({ hidden: `Name of column ${index + 1}` }, column, "name"),
      typeField(column, index + 1),
    ]);
    const cell = (value: string | null) =>
      html`<td class=${value === null ? "muted" : ""}>${value ?? "NULL"}</td>`;
    const rows = preview.rows.slice(0, SHOWN_ROWS).map(
      (row) =>
        html`<tr>
          ${row.map(cell)}
        </tr>`,
    );
    return html`
      ${preview.warnings.map((warning) => html`<p class="callout warn">${warning}</p>`)}
      <div class="stack close">
        ${grid("Preview", headings, rows)}
        <p class="muted">${plural(preview.row_count, "row")} in all</p>
      </div>
      <div class="fields">${textField("Table name", draft, "name")}</div>
      ${placementFields(draft)} ${this.sqlPreview()}
    `;
  }
}
