import { css } from "lit";

export const exampleStyles = css`
  :host {
    display: block;
  }
  /* Its transition ends whenever the page's text changes colour, which is how a new theme is noticed. */
  .sensor {
    position: absolute;
    transition: color 1ms !important;
  }
  .frame {
    position: relative;
    border: 1px solid var(--sl-line);
    border-radius: var(--sl-radius-lg);
    background: var(--sl-surface);
    color: var(--sl-ink);
    font: var(--sl-text-md) / 1.5 var(--sl-font);
    letter-spacing: normal;
    text-align: start;
    white-space: normal;
    container-type: inline-size;
  }
  shardlab-editor {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    max-height: 420px;
    overflow: hidden;
    border-radius: var(--sl-radius-lg) var(--sl-radius-lg) 0 0;
  }
  .bar,
  section {
    padding: 8px clamp(10px, 2.4cqi, 18px);
    border-top: 1px solid var(--sl-line);
  }
  .bar {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px;
  }
  .bar a {
    margin-inline-start: auto;
    font-size: var(--sl-text-sm);
  }
  .bar [role="status"] {
    margin-inline: 6px;
  }
  .views {
    gap: 0;
    padding-block: 4px;
  }
  .views button {
    padding-inline: clamp(5px, 1.6cqi, 12px);
    font-size: clamp(12px, 3.4cqi, 13px);
  }
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
    padding-block: 12px 14px;
  }
  details[open] > summary {
    margin-bottom: 12px;
  }
  select {
    width: 100%;
  }
  .brief {
    --sl-grid-height: 184px;
  }
`;
