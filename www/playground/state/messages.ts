/** What the page has to tell the visitor, apart from results. */

import { EngineError } from "../../engine/client.ts";
import { MissingModule } from "../../engine/download.ts";
import { state, update, type Message } from "./store.ts";

/** Shows a message. One that only informs gives way to the next. */
export function say(tone: Message["tone"], text: string, action?: Message["action"]): void {
  const others = state.messages.filter((message) => message.tone !== "info" && message.text !== text);
  update({ messages: [...others, { tone, text, ...(action && { action }) }] });
}

/** Shows a warning about the history as it is now, which the next change removes. */
export function sayUntilChange(text: string, action: NonNullable<Message["action"]>): void {
  const others = state.messages.filter((message) => message.tone !== "info" && !message.untilChange);
  update({ messages: [...others, { tone: "warn", text, action, untilChange: true }] });
}

export function dismiss(unwanted: (message: Message) => boolean): void {
  update({ messages: state.messages.filter((message) => !unwanted(message)) });
}

export function wasCancelled(error: unknown): boolean {
  return error instanceof DOMException && error.name === "AbortError";
}

/** An error's message, detail and hint as sentences. */
export function describe(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  const parts = error instanceof EngineError ? [message, error.detail, error.hint] : [message];
  return parts.flatMap((part) => (part ? sentence(part) : [])).join(" ");
}

function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

function reload(): Promise<void> {
  location.reload();
  return Promise.resolve();
}

/** Lets an action run unattended, and tells the visitor if it fails. */
export function attempt(action: Promise<unknown>): void {
  action.catch((error: unknown) => {
    if (wasCancelled(error)) return;
    say(
      "bad",
      describe(error),
      error instanceof MissingModule ? { label: "Reload", run: reload } : undefined,
    );
  });
}
