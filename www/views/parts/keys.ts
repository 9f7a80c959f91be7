/** Keyboard behaviour for the parts of pictures that act as controls. */

import { clamp } from "./drawing.ts";

/** A listener that does what a click does on Enter and Space. */
export function onActivate(action: () => void): (event: KeyboardEvent) => void {
  return (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    action();
  };
}

/** A listener that moves from `current` among `count` items, with a slider's keys. */
export function onSlide(
  current: number,
  count: number,
  select: (index: number) => void,
): (event: KeyboardEvent) => void {
  const page = Math.ceil(count / 10);
  const targets: Partial<Record<string, number>> = {
    Enter: current,
    " ": current,
    ArrowLeft: current - 1,
    ArrowDown: current - 1,
    ArrowRight: current + 1,
    ArrowUp: current + 1,
    PageDown: current - page,
    PageUp: current + page,
    Home: 0,
    End: count - 1,
  };
  return (event) => {
    const target = targets[event.key];
    if (target === undefined) return;
    event.preventDefault();
    select(clamp(target, 0, count - 1));
  };
}
