/** A row of tabs. The element that it switches has the id "panel". */

import { css, html, type TemplateResult } from "lit";
import { moveFocus } from "./keyboard.ts";

export const tabStyles = css`
  [role="tablist"] {
    display: flex;
    gap: 2px;
    min-width: 0;
    overflow-x: auto;
    scrollbar-width: none;
  }
  button[role="tab"] {
    flex: none;
    min-height: 40px;
    padding-inline: 9px;
    border: none;
    border-radius: 0;
    background: none;
    color: var(--sl-muted);
    outline-offset: -4px;
  }
  button[role="tab"]:hover {
    color: var(--sl-ink);
  }
  button[role="tab"][aria-selected="true"] {
    color: var(--sl-ink);
    box-shadow: inset 0 -2px var(--sl-ink);
  }
  @media (width < 420px) {
    [role="tablist"] {
      gap: 0;
    }
    button[role="tab"] {
      padding-inline: 5px;
      font-size: var(--sl-text-xs);
    }
  }
`;

export function tabs<Name extends string>(
  label: string,
  titles: Record<Name, string>,
  chosen: Name,
  choose: (name: Name) => void,
): TemplateResult {
  const onKey = (event: KeyboardEvent) => moveFocus(event, "ArrowLeft", "ArrowRight")?.click();
  return html`<div role="tablist" aria-label=${label} @keydown=${onKey}>
    ${(Object.keys(titles) as Name[]).map(
      (name) =>
        html`<button
          type="button"
          role="tab"
          id="tab-${name}"
          aria-controls="panel"
          aria-selected=${name === chosen}
          tabindex=${name === chosen ? 0 : -1}
          @click=${() => choose(name)}
        >
          ${titles[name]}
        </button>`,
    )}
  </div>`;
}
