import { css } from "lit";

/** A design keeps its colour in the slider, the curve and its heading. */
export function designColor(position: number): string {
  return position === 0 ? "var(--sl-table-0)" : "var(--sl-table-2)";
}

/** From idle at 0, through amber, to red at 1. */
export function heatColor(heat: number): string {
  const [from, to, share] =
    heat < 0.6 ? ["--cool", "--warm", heat / 0.6] : ["--warm", "--hot", Math.min(1, (heat - 0.6) / 0.4)];
  return `color-mix(in oklab, var(${from}), var(${to}) ${Math.round(100 * share)}%)`;
}

export const heatStyles = css`
  :host {
    --cool: light-dark(#e3eaf3, #27303f);
    --warm: light-dark(#f6c05c, #c98f2b);
    --hot: light-dark(#dc3a24, #ff6a4d);
    --two-phase: var(--sl-table-3);
    --lock: var(--sl-table-4);
  }
`;

export const trafficStyles = css`
  .drive {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 20px;
    align-items: center;
  }
  .drive .primary {
    min-width: 88px;
    min-height: 40px;
  }
  .rate {
    min-width: 9.5em;
    color: var(--sl-muted);
    font-size: var(--sl-text-xs);
    line-height: 1.2;
  }
  .rate strong {
    display: block;
    color: var(--sl-ink);
    font-size: var(--sl-text-xl);
    font-variant-numeric: tabular-nums;
    font-weight: 650;
    letter-spacing: -0.02em;
  }
  .slider {
    position: relative;
    flex: 1 1 240px;
    padding-block: 18px;
  }
  .slider input {
    display: block;
    width: 100%;
    height: 24px;
    margin: 0;
    cursor: grab;
  }
  /* Where a design is full. The thumb's centre stops half its width from each end. */
  .limit {
    position: absolute;
    left: calc(8px + var(--at) * (100% - 16px));
    top: 0;
    padding-inline: 5px;
    height: 24px;
    border-inline-end: 2px solid var(--color);
    color: var(--sl-muted);
    font-size: 11px;
    white-space: nowrap;
    translate: -100% 0;
    pointer-events: none;
  }
  .limit.early {
    border-inline: 2px solid var(--color);
    border-inline-end: none;
    translate: none;
  }
  .limit + .limit {
    top: auto;
    bottom: 0;
    padding-top: 8px;
  }
  .slider input:focus-visible {
    border-radius: 12px;
    outline-offset: -2px;
  }
  .hardware {
    gap: 6px 16px;
  }
  .hardware input,
  input.node {
    width: 6em;
  }
  .board {
    display: grid;
    grid-template-columns: repeat(var(--columns), minmax(0, 1fr));
    grid-template-rows: auto auto 1fr;
    gap: 12px var(--gap);
    transition: opacity 0.2s;
  }
  .board.stale {
    opacity: 0.5;
  }
  .wide {
    grid-column: 1 / -1;
  }
  .design {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 6px;
  }
  h3 {
    display: flex;
    gap: 7px;
    align-items: center;
    font-size: var(--sl-text-sm);
  }
  .design h3 {
    font-size: var(--sl-text-md);
  }
  .facts {
    flex-wrap: nowrap;
    column-gap: clamp(8px, 5%, 20px);
    white-space: nowrap;
    margin-bottom: 6px;
    font-variant-numeric: tabular-nums;
  }
  @media (width < 420px) {
    .facts {
      flex-wrap: wrap;
      column-gap: 14px;
    }
  }
  .owner {
    font-size: var(--sl-text-sm);
    color: var(--sl-muted);
  }
  .saturated .facts div:nth-child(-n + 3) dd {
    color: var(--sl-bad);
  }
  .findings {
    gap: 8px;
  }
  .legend {
    display: flex;
    flex-wrap: wrap;
    gap: 2px 12px;
    margin: 4px 0 0;
    padding: 0;
    color: var(--sl-muted);
    font-size: var(--sl-text-xs);
    list-style: none;
  }
  .legend .swatch {
    margin-inline-end: 5px;
    vertical-align: -1px;
  }
  .picture .latency {
    fill: none;
    stroke: currentColor;
    stroke-width: 2.5px;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  .picture .latency.median {
    stroke-width: 1.25px;
  }
  .picture .tinted {
    fill: currentColor;
  }
  .picture .band {
    fill: currentColor;
    fill-opacity: 0.1;
  }
  .picture .now {
    fill: currentColor;
    stroke: var(--sl-surface);
    stroke-width: 2px;
  }
`;
