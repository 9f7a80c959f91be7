/** Line icons on a 16-unit grid. They decorate, so the control around one carries the name. */

import { html, type TemplateResult } from "lit";

const PATHS = {
  back: "M10 3 5 8l5 5",
  close: "M4 4l8 8M12 4l-8 8",
  down: "M4.5 6.5 8 10l3.5-3.5",
  forward: "M6 3l5 5-5 5",
  minus: "M3.5 8h9",
  next: "M2.5 8h11M9 3.5 13.5 8 9 12.5",
  play: "M4.5 2.8v10.4L13 8z",
  plus: "M3.5 8h9M8 3.5v9",
  theme: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 2v12M9.5 2.6v10.8M11 3.2v9.6M12.5 4.6v6.8",
  undo: "M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H6.5",
};

export function icon(name: keyof typeof PATHS): TemplateResult {
  return html`<svg
    aria-hidden="true"
    width="14"
    height="14"
    viewBox="0 0 16 16"
    style="flex: none"
    fill=${name === "play" ? "currentColor" : "none"}
    stroke="currentColor"
    stroke-width="1.6"
    stroke-linecap="round"
    stroke-linejoin="round"
  >
    <path d=${PATHS[name]} />
  </svg>`;
}
