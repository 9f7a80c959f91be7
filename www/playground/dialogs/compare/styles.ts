import { css } from "lit";

export const designsDialogStyles = css`
  dialog {
    --width: 1560px;
    --top: 8px;
  }
  form {
    height: calc(100dvh - 2 * var(--top) - 2px);
  }
  .head {
    padding-bottom: 0;
  }
  .body {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 0;
    min-height: 0;
    padding: 0;
  }
  [role="tablist"] {
    flex: none;
    padding-inline: 11px;
    border-bottom: 1px solid var(--sl-line);
  }
  #panel {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
  }
  .inputs,
  .report {
    position: relative;
    padding: 16px 20px 24px;
  }
  .report {
    outline-offset: -2px;
  }
  .report > .callout {
    margin-bottom: 16px;
  }
  .foot .check {
    font-size: var(--sl-text-sm);
  }
  shardlab-editor {
    height: clamp(130px, 24dvh, 320px);
    overflow: hidden;
    border: 1px solid var(--sl-line-strong);
    border-radius: var(--sl-radius);
  }
  .aims {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 12px;
    align-items: end;
  }
  .aims :is(select, input) {
    width: 100%;
  }
  .pin {
    display: grid;
    grid-template-columns: minmax(0, 2fr) minmax(0, 3fr) auto;
    gap: 6px;
    align-items: center;
    overflow-wrap: anywhere;
  }
  .moves {
    padding-top: 8px;
  }
  .invitation {
    max-width: 52ch;
    margin: auto;
    padding-block: min(16dvh, 10vw);
    color: var(--sl-muted);
    font-size: var(--sl-text-md);
    text-align: center;
  }
  .foot [role="status"] {
    flex: 1;
  }
  @media (width < 640px) {
    .foot {
      gap: 6px;
      padding-block: 8px;
    }
    .foot button {
      flex: auto;
    }
    .foot [role="status"]:empty {
      position: absolute;
    }
  }
  .inputs th.name {
    white-space: normal;
    overflow-wrap: anywhere;
  }
  @media (width >= 900px) {
    #panel {
      grid-template: minmax(0, 1fr) / clamp(320px, 28%, 420px) minmax(0, 1fr);
      min-height: 0;
    }
    .inputs,
    .report {
      overflow-y: auto;
      scrollbar-width: thin;
    }
    .inputs {
      border-inline-end: 1px solid var(--sl-line);
    }
    .report {
      padding: 24px 32px 32px;
    }
  }

  :host([presenting]) dialog {
    width: 100vw;
    border-radius: 0;
    --top: 0px;
  }
  :host([presenting]) :is(.head, .inputs, [role="tablist"]) {
    display: none;
  }
  :host([presenting]) #panel {
    grid-template-columns: minmax(0, 1fr);
  }
  :host([presenting]) .report {
    padding: 3.5vh 5vw;
  }
  @media (width >= 640px) {
    :host([presenting]) .report {
      --sl-text-xs: max(13px, 1.1vw);
      --sl-text-sm: max(15px, 1.35vw);
      --sl-text-md: max(17px, 1.55vw);
      --sl-text-lg: max(21px, 2vw);
    }
  }
`;
