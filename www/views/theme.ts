/** Design tokens and the styles that every component shares. Colour means a table; the rest is ink. */

import { css, unsafeCSS } from "lit";

export const FONT = "system-ui, sans-serif";

/**
 * Goes once on the document or on the outermost component. Light or dark follows the inherited
 * `color-scheme`. Text colours reach 4.5:1 on every surface, and table colours and borders of controls 3:1.
 */
export const tokens = css`
  :root,
  :host {
    --sl-page: light-dark(#f7f6f2, #131417);
    --sl-surface: light-dark(#ffffff, #1b1d21);
    --sl-sunken: light-dark(#f3f2ed, #24262c);
    --sl-line: light-dark(#e2e0d8, #34373f);
    --sl-line-strong: light-dark(#8a887f, #7b808c);
    --sl-ink: light-dark(#1c1d21, #ecedf0);
    --sl-muted: light-dark(#5d5f68, #a6aab5);
    --sl-accent: light-dark(#2450b8, #93b4ff);
    --sl-accent-soft: light-dark(#e9effc, #222c45);
    --sl-good: light-dark(#136c46, #6fd3a3);
    --sl-good-soft: light-dark(#e6f4ec, #172f26);
    --sl-warn: light-dark(#8a4b00, #f2bd6b);
    --sl-warn-soft: light-dark(#fdf3df, #342a17);
    --sl-bad: light-dark(#b3261e, #ff9d94);
    --sl-bad-soft: light-dark(#fcebe9, #3a201f);

    /* After Okabe and Ito's palette for colour-blind readers. */
    --sl-table-0: light-dark(#2172c4, #5aa7f0);
    --sl-table-1: light-dark(#cf7300, #f0a640);
    --sl-table-2: light-dark(#00906b, #3cc49c);
    --sl-table-3: light-dark(#bf5c97, #e394c3);
    --sl-table-4: light-dark(#5b3fa8, #a590f0);
    --sl-table-5: light-dark(#8f8500, #dcd35a);
    --sl-table-6: light-dark(#a8380b, #f0764a);
    --sl-table-7: light-dark(#2c93ab, #9adcec);

    --sl-font: ${unsafeCSS(FONT)};
    --sl-mono: ui-monospace, "SF Mono", "Cascadia Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
    --sl-text-xs: 12px;
    --sl-text-sm: 13px;
    --sl-text-md: 15px;
    --sl-text-lg: 18px;
    --sl-text-xl: 26px;

    --sl-radius: 7px;
    --sl-radius-lg: 12px;
    --sl-shadow: 0 8px 30px light-dark(#1c1d2124, #00000080);
  }
`;

/** Type, form controls, tables and callouts, for use inside any shadow root. */
export const controls = css`
  *,
  *::before,
  *::after {
    box-sizing: border-box;
  }
  [hidden] {
    display: none !important;
  }
  :focus-visible {
    outline: 2px solid var(--sl-accent);
    outline-offset: 2px;
  }
  h2,
  h3,
  h4,
  p {
    margin: 0;
  }
  h2,
  h3,
  h4 {
    font-size: var(--sl-text-md);
    font-weight: 620;
    letter-spacing: -0.008em;
  }
  a {
    color: var(--sl-accent);
  }
  code,
  pre {
    font-family: var(--sl-mono);
    font-size: var(--sl-text-xs);
  }
  pre {
    margin: 0;
    padding: 10px 12px;
    overflow: auto;
    border-radius: var(--sl-radius);
    background: var(--sl-sunken);
    line-height: 1.6;
  }
  summary {
    width: fit-content;
    color: var(--sl-muted);
    font-size: var(--sl-text-sm);
    cursor: pointer;
  }

  button,
  select,
  textarea,
  input:not([type="checkbox"], [type="radio"], [type="range"]) {
    min-height: 32px;
    max-width: 100%;
    padding: 4px 10px;
    border: 1px solid var(--sl-line-strong);
    border-radius: var(--sl-radius);
    background: var(--sl-surface);
    color: var(--sl-ink);
    font: inherit;
    font-size: var(--sl-text-sm);
  }
  input {
    accent-color: var(--sl-ink);
  }
  ::placeholder {
    color: var(--sl-muted);
  }
  button {
    display: inline-flex;
    align-items: center;
    justify-content: center;
    gap: 6px;
    padding-inline: 12px;
    border-color: var(--sl-line);
    font-weight: 530;
    cursor: pointer;
  }
  button svg {
    flex: none;
  }
  button:hover,
  button[aria-pressed="true"] {
    background: var(--sl-sunken);
  }
  button.quiet {
    padding-inline: 8px;
    border-color: transparent;
    background: none;
    color: var(--sl-muted);
  }
  button.quiet:hover,
  button.quiet[aria-pressed="true"] {
    background: var(--sl-sunken);
    color: var(--sl-ink);
  }
  button[aria-pressed="true"] {
    border-color: var(--sl-line-strong);
  }
  button.primary {
    border-color: transparent;
    background: var(--sl-ink);
    color: var(--sl-surface);
  }
  button.primary:hover {
    background: color-mix(in srgb, var(--sl-ink) 82%, var(--sl-surface));
  }
  button:disabled,
  button[aria-disabled="true"] {
    opacity: 0.45;
    cursor: default;
  }

  table {
    border-collapse: collapse;
    font-size: var(--sl-text-sm);
    font-variant-numeric: tabular-nums;
  }
  th,
  td {
    padding: 5px 12px;
    border-bottom: 1px solid var(--sl-line);
    text-align: start;
  }
  th {
    color: var(--sl-muted);
    font-weight: 530;
  }
  .number {
    text-align: end;
    font-variant-numeric: tabular-nums;
  }

  .muted {
    color: var(--sl-muted);
  }
  .small {
    font-size: var(--sl-text-sm);
  }
  /* A table's mark. Its colour is the element's \`color\`. */
  .swatch {
    display: inline-block;
    flex: none;
    width: 10px;
    height: 10px;
    border-radius: 3px;
    background: currentColor;
    forced-color-adjust: none;
  }
  .callout {
    padding: 9px 12px;
    border-radius: var(--sl-radius);
    background: var(--sl-sunken);
    font-size: var(--sl-text-sm);
    overflow-wrap: anywhere;
  }
  .callout.good {
    background: var(--sl-good-soft);
    color: var(--sl-good);
  }
  .callout.warn {
    background: var(--sl-warn-soft);
    color: var(--sl-warn);
  }
  .callout.bad {
    background: var(--sl-bad-soft);
    color: var(--sl-bad);
  }
  .visually-hidden {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
    white-space: nowrap;
  }

  @media (prefers-reduced-motion: reduce) {
    * {
      animation: none !important;
      transition: none !important;
    }
  }
`;

const TABLE_COLORS = 8;

/** The CSS colour of the table called `name`, from its place among the cluster's `tables`. */
export function tableColor(tables: readonly { name: string }[], name: string | null | undefined): string {
  const index = tables.findIndex((table) => table.name === name);
  return index < 0 ? "var(--sl-line-strong)" : `var(--sl-table-${index % TABLE_COLORS})`;
}
