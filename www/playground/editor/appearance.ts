/** How the editor looks, in the page's tokens. */

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.null, tags.bool], color: "var(--sl-accent)" },
  { tag: [tags.string, tags.number], color: "var(--sl-good)" },
  { tag: tags.typeName, color: "var(--sl-warn)" },
  { tag: tags.comment, color: "var(--sl-muted)" },
]);

const theme = EditorView.theme({
  "&": { height: "100%", maxHeight: "inherit", color: "var(--sl-ink)", fontSize: "var(--sl-text-sm)" },
  "&.cm-focused": { outline: "none" },
  "&.cm-focused .cm-gutters": { boxShadow: "inset 2px 0 var(--sl-accent)" },
  ".cm-scroller": { fontFamily: "var(--sl-mono)", lineHeight: "1.6" },
  ".cm-content": { padding: "10px 0", caretColor: "var(--sl-ink)" },
  ".cm-line": { padding: "0 12px 0 8px" },
  ".cm-gutters": { border: "none", background: "none", color: "var(--sl-muted)", fontSize: "11px" },
  ".cm-lineNumbers .cm-gutterElement": {
    minWidth: "32px",
    paddingRight: "6px",
    lineHeight: "calc(1.6 * var(--sl-text-sm))",
  },
  ".cm-placeholder": { color: "var(--sl-muted)" },
  ".cm-shown": { background: "var(--sl-accent-soft)" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--sl-line)" },
  ".cm-lintRange-error": {
    backgroundImage: "none",
    backgroundColor: "var(--sl-bad-soft)",
    textDecoration: "underline wavy var(--sl-bad)",
    textDecorationSkipInk: "none",
    textUnderlineOffset: "3px",
  },
  ".cm-diagnostic": { maxWidth: "420px", padding: "8px 10px", border: "none", fontFamily: "var(--sl-font)" },
  ".cm-tooltip": {
    overflow: "hidden",
    border: "1px solid var(--sl-line)",
    borderRadius: "var(--sl-radius)",
    background: "var(--sl-surface)",
    boxShadow: "var(--sl-shadow)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--sl-mono)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "3px 10px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": {
    background: "var(--sl-accent-soft)",
    color: "var(--sl-ink)",
  },
  ".cm-completionDetail": { marginLeft: "14px", color: "var(--sl-muted)", fontStyle: "normal" },
});

export const appearance = [theme, syntaxHighlighting(colours)];
