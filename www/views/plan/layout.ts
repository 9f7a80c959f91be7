/** Cuts a plan into one card for each stage, and places the cards. */

import { graphlib, layout } from "@dagrejs/dagre";
import type { PlanNode } from "../../engine/client.ts";
import type { Box, Point } from "../parts/drawing.ts";

export const HEADER_HEIGHT = 34;
export const OPERATOR_HEIGHT = 38;
const MARGIN = 2;

/** A line of a card. Inputs come before the operator that reads them, so a card reads in running order. */
export interface OperatorRow {
  /** Its position in the trace's plan. */
  id: number;
  node: PlanNode;
  /** Whether this stands for the rows that another stage's exchange delivers. */
  received: boolean;
  /** An operator's first input is in its own lane, and the others are one further in. */
  lane: number;
  inputs: number[];
}

export interface StageCard extends Box {
  /** The position in the plan of its last operator. */
  id: number;
  stage: number;
  rows: OperatorRow[];
}

export interface PlanLayout {
  cards: StageCard[];
  links: { exchange: PlanNode; points: Point[] }[];
  width: number;
  height: number;
}

/** Left to right if that fits in `room`, and otherwise downwards; in one column if need be. */
export function layOutPlan(plan: PlanNode[], room: number): PlanLayout {
  const stages = cutIntoStages(plan);
  const fits = ({ width }: PlanLayout) => width <= room;
  for (const [direction, cardWidth] of [
    ["LR", 380],
    ["LR", 300],
    ["LR", 256],
    ["TB", 380],
    ["TB", 270],
  ] as const) {
    const placed = place(stages, cardWidth, direction);
    if (fits(placed)) return placed;
  }
  const column = place(stages, Math.min(room - 2 * MARGIN, 520), "column");
  return fits(column) ? column : place(stages, Math.max(260, 2 * room - column.width - 4 * MARGIN), "column");
}

/** Senders come before their receivers. */
function cutIntoStages(plan: PlanNode[]): OperatorRow[][] {
  const stages: OperatorRow[][] = [];
  const visit = (id: number, lane: number, rows: OperatorRow[], root: number): number[] => {
    const node = plan[id];
    if (!node) return [];
    const received = node.exchange !== null && id !== root;
    if (received) cut(id);
    const children = received ? [] : node.children;
    const inputs = children.flatMap((child, index) => visit(child, lane + Math.min(index, 1), rows, root));
    return [rows.push({ id, node, received, lane, inputs }) - 1];
  };
  const cut = (root: number) => {
    const rows: OperatorRow[] = [];
    visit(root, 0, rows, root);
    stages.push(rows);
  };
  cut(0);
  return stages;
}

function place(stages: OperatorRow[][], width: number, direction: "LR" | "TB" | "column"): PlanLayout {
  const graph = new graphlib.Graph();
  const rankdir = direction === "LR" ? "LR" : "TB";
  graph.setGraph({
    rankdir,
    ranksep: direction === "LR" ? 40 : 36,
    nodesep: 16,
    edgesep: 8,
    marginx: MARGIN,
    marginy: MARGIN,
  });

  // Dagre writes each card's centre and each link's points into the objects that it is given.
  const cards = stages.map((rows): StageCard => {
    const { id = 0, node } = rows.at(-1) ?? {};
    const height = HEADER_HEIGHT + rows.length * OPERATOR_HEIGHT + 6;
    return { id, stage: node?.stage ?? 0, rows, x: 0, y: 0, width, height };
  });
  const links: PlanLayout["links"] = [];
  cards.forEach((card, index) => {
    graph.setNode(String(card.id), card);
    const previous = cards[index - 1];
    if (direction === "column" && previous)
      graph.setEdge(String(previous.id), String(card.id), { weight: 100 });
    for (const { id, node } of card.rows.filter((row) => row.received)) {
      const link = {
        exchange: node,
        points: [],
        weight: id === previous?.id && direction === "column" ? 100 : 1,
      };
      graph.setEdge(String(id), String(card.id), link);
      links.push(link);
    }
  });
  layout(graph);

  const size = graph.graph() as { width: number; height: number };
  const cornered = cards.map((card) => ({
    ...card,
    x: card.x - card.width / 2,
    y: card.y - card.height / 2,
  }));
  return { cards: cornered, links, width: size.width, height: size.height };
}
