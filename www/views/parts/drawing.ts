/** Small helpers for drawing in SVG. */

import { svg, type SVGTemplateResult } from "lit";
import { FONT } from "../theme.ts";

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** The largest of some values that are not negative; 0 if there are none. */
export function largest(values: readonly number[]): number {
  return values.reduce((most, value) => Math.max(most, value), 0);
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

/** Path data, as a template tag that keeps numbers short. */
export function path(commands: TemplateStringsArray, ...numbers: number[]): string {
  return String.raw(commands, ...numbers.map((value) => Math.round(value * 10) / 10));
}

/** A box as path data. Thousands of bars draw much faster as one path than as an element each. */
export function boxPath({ x, y, width, height }: Box): string {
  return path`M${x} ${y}h${width}v${height}h${-width}z`;
}

/** A bar that stands on `floor`. Any value above zero stays visible. */
export function standingBar(x: number, width: number, floor: number, height: number): Box {
  const visible = height > 0 ? Math.max(height, 1.5) : 0;
  return { x, y: floor - visible, width, height: visible };
}

export function rectangle(box: Box, className: string, radius = 0): SVGTemplateResult {
  return svg`<rect class=${className} x=${box.x} y=${box.y} width=${box.width} height=${box.height} rx=${radius} />`;
}

const ruler = document.createElement("canvas").getContext("2d");

/** In the system's font, whose width differs by a fifth from one system to another. */
export function textWidth(text: string, fontSize: number, strong = false): number {
  if (!ruler) return text.length * fontSize;
  ruler.font = `${strong ? "bold " : ""}${fontSize}px ${FONT}`;
  return ruler.measureText(text).width;
}

/** `text`, cut short with an ellipsis if it is wider than `width`. */
export function fit(text: string, width: number, fontSize: number, strong = false): string {
  const measure = (part: string) => textWidth(part, fontSize, strong);
  const start = text.slice(0, 400);
  if (measure(start) <= width) return text;
  let [kept, used] = ["", measure("…")];
  for (const character of start) {
    if ((used += measure(character)) > width) break;
    kept += character;
  }
  return `${kept}…`;
}

/** Labels that need `room` pixels each go on every nth of some items that are `pitch` apart. */
export function labelStride(pitch: number, room: number): number {
  return 2 ** Math.max(0, Math.ceil(Math.log2(room / pitch)));
}

/** Where a pointer is, in the coordinates of the picture that it is over. */
export function pointerIn(event: MouseEvent): Point {
  const picture = (event.currentTarget as Element).closest("svg");
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(picture?.getScreenCTM()?.inverse());
}
