import { css } from "lit";

export const clusterStyles = css`
  .story {
    display: flex;
    flex-wrap: wrap;
    align-items: start;
    gap: 10px 32px;
  }
  .story > * {
    flex: 1 1 300px;
    min-width: 0;
  }
  .story h3 {
    font-size: var(--sl-text-lg);
    line-height: 1.35;
  }
  .remarks {
    display: grid;
    justify-items: start;
    gap: 8px;
    padding-top: 2px;
  }
  .remarks button {
    text-align: start;
    overflow-wrap: anywhere;
  }
  .panel {
    position: relative;
  }
  .panel > button {
    position: absolute;
    inset: 0 0 auto auto;
  }
  [slot="tools"] {
    font-size: var(--sl-text-xs);
  }
  shardlab-grid {
    max-height: 184px;
  }
  .more {
    justify-self: start;
  }
  .picture .highlight {
    fill: var(--sl-accent-soft);
  }
`;
