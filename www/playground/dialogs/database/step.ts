import { html, type TemplateResult } from "lit";
import { tableColor } from "../../../views/theme.ts";
import { pickFiles, readText } from "../../state/files.ts";
import { state } from "../../state/store.ts";

/** One page of the dialog. */
export interface Step {
  /** The label of its main button. */
  readonly action: string;
  /** Called each time that the visitor turns to it. */
  enter?(): Promise<void>;
  render(): TemplateResult;
  /** Does what the button says, and returns whether to go on to the next step. */
  submit(): Promise<boolean>;
}

/** What a step may ask of the dialog. */
export interface Host {
  /** Does some work, shows its failure, and draws the step again. */
  run(work: () => unknown): void;
  close(): void;
}

export function tableName(name: string): TemplateResult {
  return html`<span class="swatch" style="color: ${tableColor(state.cluster?.tables ?? [], name)}"></span>
    ${name}`;
}

/** Text that is pasted, or read from a file. */
export function sourceField(
  host: Host,
  source: { label: string; placeholder: string; text: string; set: (text: string, file?: string) => void },
): TemplateResult {
  const read = ([file]: File[]) => file && host.run(async () => source.set(await readText(file), file.name));
  return html`<div class="stack close">
    <textarea
      rows="7"
      spellcheck="false"
      aria-label=${source.label}
      placeholder=${source.placeholder}
      .value=${source.text}
      @input=${(event: Event) => source.set((event.target as HTMLTextAreaElement).value)}
    ></textarea>
    <div><button type="button" @click=${() => pickFiles("", read)}>Choose a file…</button></div>
  </div>`;
}
