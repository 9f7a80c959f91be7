/** Moves the focus among the buttons of the element that handles `event`, and returns the one that got it. */
export function moveFocus(event: KeyboardEvent, back: string, forward: string): HTMLElement | undefined {
  const buttons = [...(event.currentTarget as HTMLElement).querySelectorAll("button")];
  const at = buttons.findIndex((button) => button === event.target);
  const to = { [back]: at - 1, [forward]: at + 1, Home: 0, End: -1 }[event.key];
  if (to === undefined) return undefined;
  event.preventDefault();
  const button = buttons.at(to % buttons.length);
  button?.focus();
  return button;
}
