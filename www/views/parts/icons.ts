import { html, type TemplateResult } from "lit";

const OUTLINES = {
  play: "M5 3.2v9.6L13 8z",
  pause: "M4.5 3.5h1.5v9H4.5zM10 3.5h1.5v9H10z",
  previous: "M10 3.5 5.5 8l4.5 4.5",
  next: "M6 3.5 10.5 8 6 12.5",
  close: "m4 4 8 8m0-8-8 8",
  download: "M8 2.5v7.5M5 7.5l3 3 3-3M3 13.5h10",
  table: "M2.5 3.5h11v9h-11zM2.5 6.7h11M6.5 6.7v5.8",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.4 10.4l3.1 3.1",
};

/** A decoration: its button needs a name of its own. */
export function icon(name: keyof typeof OUTLINES): TemplateResult {
  const fill = name === "play" || name === "pause" ? "currentColor" : "none";
  return html`<svg width="16" height="16" viewBox="0 0 16 16" aria-hidden="true">
    <path
      d=${OUTLINES[name]}
      fill=${fill}
      stroke="currentColor"
      stroke-width="1.4"
      stroke-linecap="round"
      stroke-linejoin="round"
    />
  </svg>`;
}
