import { Task } from "@lit/task";
import { css, html, LitElement } from "lit";
import { customElement, state } from "lit/decorators.js";
import MiniSearch, { type SearchResult } from "minisearch";
import { controls } from "../views/theme.ts";

/** The text under one heading, as the build writes it to `sections.json`. */
interface Section {
  /** Its address. */
  id: string;
  page: string;
  heading: string;
  text: string;
}

const MOST_RESULTS = 8;
const EXCERPT_LENGTH = 90;
const EXCERPT_LEAD = 30;

async function loadIndex(): Promise<MiniSearch<Section>> {
  const response = await fetch("sections.json");
  const index = new MiniSearch<Section>({
    fields: ["page", "heading", "text"],
    storeFields: ["page", "heading", "text"],
    searchOptions: { boost: { heading: 4, page: 2 }, combineWith: "AND", prefix: true, fuzzy: 0.15 },
  });
  index.addAll((await response.json()) as Section[]);
  return index;
}

/** The whole words around the first that matched, with each match marked. */
function excerpt(text: string, terms: string[]) {
  const match = text.toLowerCase().indexOf(terms[0] ?? "");
  const start = match > EXCERPT_LEAD ? text.lastIndexOf(" ", match - EXCERPT_LEAD) + 1 : 0;
  const blank = text.indexOf(" ", start + EXCERPT_LENGTH);
  const shown = `${start > 0 ? "…" : ""}${blank < 0 ? text.slice(start) : `${text.slice(start, blank)}…`}`;
  // The index cuts words at the same signs.
  const parts = shown.split(/([\p{Z}\p{P}]+)/u);
  return parts.map((part) => (terms.includes(part.toLowerCase()) ? html`<mark>${part}</mark>` : part));
}

/** Searches the manual as the reader types. The index is fetched at the first key. */
@customElement("shardlab-search")
export class Search extends LitElement {
  static override styles = [
    controls,
    css`
      :host {
        display: block;
        margin: 10px 4px;
      }
      input {
        box-sizing: border-box;
        width: 100%;
      }
      a {
        display: block;
        padding: 8px;
        border-bottom: 1px solid var(--sl-line);
        color: inherit;
        text-decoration: none;
        overflow-wrap: anywhere;
      }
      a:hover,
      a:focus-visible {
        background: var(--sl-accent-soft);
      }
      mark {
        background: none;
        color: var(--sl-accent);
        font-weight: 600;
      }
      a > * {
        display: block;
      }
    `,
  ];

  @state() private query = "";
  private index?: MiniSearch<Section>;

  private readonly results = new Task(this, {
    args: () => [this.query.trim()] as const,
    task: async ([query]) => {
      if (!query) return undefined;
      this.index ??= await loadIndex();
      const withEveryWord = this.index.search(query);
      // A question has words that its answer lacks.
      const found =
        withEveryWord.length > 0
          ? withEveryWord
          : this.index.search(query, { combineWith: "OR", prefix: false });
      return found.slice(0, MOST_RESULTS) as (SearchResult & Section)[];
    },
  });

  override render() {
    return html`<form role="search" @submit=${this.openFirst}>
      <input
        type="search"
        aria-label="Search the manual"
        placeholder="Search the manual"
        @input=${(event: Event) => (this.query = (event.target as HTMLInputElement).value)}
      />
      <div aria-live="polite">
        ${this.results.render({
          complete: (found) =>
            found?.length === 0 ? html`<p class="muted">Nothing matches.</p>` : found?.map(result),
          error: () => html`<p>The search could not be downloaded. Type to try again.</p>`,
        })}
      </div>
    </form>`;
  }

  private openFirst(event: Event): void {
    event.preventDefault();
    this.renderRoot.querySelector("a")?.click();
  }
}

function result({ id, page, heading, text, terms }: SearchResult & Section) {
  return html`<a href=${id}>
    <strong>${heading === page ? page : `${page}: ${heading}`}</strong>
    <span class="muted small">${excerpt(text, terms)}</span>
  </a>`;
}
