import { html, type TemplateResult } from "lit";

const OUTLINES = {
  play: "M5 3.2v9.6L13 8z",
  pause: "M4.5 3.5h1.5v9H4.5zM10 3.5h1.5v9H10z",
  previous: "M10 3.5 5.5 8l4.5 4.5",
  next: "M6 3.5 10.5 8 6 12.5",
  down: "M4.5 6.5 8 10l3.5-3.5",
  arrow: "M2.5 8h11M9 3.5 13.5 8 9 12.5",
  minus: "M3.5 8h9",
  plus: "M3.5 8h9M8 3.5v9",
  undo: "M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H6.5",
  theme: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 2v12M9.5 2.6v10.8M11 3.2v9.6M12.5 4.6v6.8",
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
