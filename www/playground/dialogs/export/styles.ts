import { css } from "lit";

export const exportStyles = css`
  :host {
    --width: 860px;
  }
  [role="tablist"] {
    border-bottom: 1px solid var(--sl-line);
  }
  .folds > details {
    border-top: 1px solid var(--sl-line);
  }
  .folds > details[open] {
    padding-bottom: 8px;
  }
  summary {
    padding-block: 9px;
    color: var(--sl-ink);
    cursor: pointer;
    overflow-wrap: anywhere;
  }
  summary .muted {
    margin-inline-start: 4px;
    white-space: nowrap;
  }
  details > p {
    margin-bottom: 8px;
  }
  .cut input[type="number"] {
    width: 80px;
    margin-inline: 4px;
  }
  .first-change {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
  }
  .notes,
  .steps {
    margin: 0;
    overflow-wrap: anywhere;
  }
  .notes {
    padding-inline-start: 20px;
  }
  .notes li {
    margin-block: 4px;
  }
  .steps {
    padding-inline-start: 44px;
  }
  .steps li {
    padding-block: 4px 10px;
    border-top: 1px solid var(--sl-line);
  }
  .steps strong::first-letter {
    text-transform: uppercase;
  }
  pre {
    margin: 0;
    font: var(--sl-text-xs) / 1.5 var(--sl-mono);
  }
  .steps pre {
    margin-top: 6px;
  }
  .blocks {
    flex: none;
    padding: 1px 8px;
    border: 1px solid var(--sl-line);
    border-radius: var(--sl-radius-lg);
    font-size: var(--sl-text-xs);
  }
  .outage {
    float: inline-end;
    margin-inline-start: 8px;
    border-color: transparent;
    background: var(--sl-warn-soft);
    color: var(--sl-warn);
  }
`;
