import { formatCodeBlock } from "../../text/verbatim.ts";
import type { Block } from "../../types.ts";
import { HeadingStack } from "./heading-stack.ts";
import { createListItem, createNestedPrefix } from "./list-item.ts";
import { createTableBlocks, type GridCell } from "./table-grid.ts";

export interface FlowParagraph {
  text: string;
  headingLevel?: number;
  /** Starts at 0. Undefined outside a list. */
  listLevel?: number;
  isBold?: boolean;
  isCode?: boolean;
  isNote?: boolean;
}

export interface FlowCell extends Omit<GridCell, "text"> {
  items: FlowItem[];
}

/** The content of a text document in reading order, independent of its file format. */
export type FlowItem = FlowParagraph | { rows: FlowCell[][] };

const MAX_HEADING_CHARS = 120;

const isParagraph = (item: FlowItem): item is FlowParagraph => "text" in item;

function toGridCell({ items, isHeader, ...spans }: FlowCell): GridCell {
  const paragraphs = items.filter(isParagraph).filter(({ text, isNote }) => text && !isNote);
  return {
    ...spans,
    text: paragraphs.reduce(
      (cellText, { text, listLevel }) =>
        cellText + (cellText && (listLevel === undefined || /[.:;,]$/.test(cellText) ? " " : "; ")) + text,
      "",
    ),
    isHeader:
      isHeader || (paragraphs.length > 0 && paragraphs.every(({ isBold, headingLevel }) => isBold || headingLevel)),
  };
}

/** A table that only arranges content has one column, or cells with tables or whole sections. */
const isLayoutTable = (rows: FlowCell[][]): boolean =>
  rows.every((row) => row.length <= 1) ||
  rows.flat().some(({ items }) => items.some((item) => !isParagraph(item) || (item.headingLevel && items.length > 1)));

/** Joins consecutive lines of code, which word processors store as paragraphs. */
function* joinCodeLines(items: Iterable<FlowItem>): Generator<FlowItem, void> {
  const lines: string[] = [];
  for (const item of items) {
    if (isParagraph(item) && item.isCode) {
      lines.push(item.text);
      continue;
    }
    if (lines.length > 0) yield { text: formatCodeBlock(lines.splice(0).join("\n")) };
    yield item;
  }
  if (lines.length > 0) yield { text: formatCodeBlock(lines.join("\n")) };
}

function* readTable(rows: FlowCell[][], headings: HeadingStack): Generator<Block, void> {
  const items = rows.flat().flatMap((cell) => cell.items);
  if (isLayoutTable(rows)) return yield* readItems(items, headings);
  const grid = rows.map((row) => row.map(toGridCell));
  yield* createTableBlocks(grid, { headingPath: headings.path, prefersHeader: true });
  yield* readItems(
    items.filter((item) => isParagraph(item) && item.isNote),
    headings,
  );
}

function* readItems(items: Iterable<FlowItem>, headings: HeadingStack): Generator<Block, void> {
  /** The label that each open list item passes to the items nested in it, by level. */
  let nestedPrefixes: string[] = [];
  for (const item of joinCodeLines(items)) {
    if (!isParagraph(item)) {
      yield* readTable(item.rows, headings);
      continue;
    }
    const { text, headingLevel, listLevel, isNote } = item;
    if (!text) continue;
    if (!isNote) nestedPrefixes = nestedPrefixes.slice(0, headingLevel ? 0 : (listLevel ?? 0));
    if (headingLevel && text.length <= MAX_HEADING_CHARS) {
      yield* headings.takeUnusedHeading(headingLevel);
      headings.pushHeading(headingLevel, text);
    } else if (listLevel === undefined) {
      yield { text, ...headings.path };
    } else {
      const listItem = createListItem(nestedPrefixes.at(-1) ?? "", text);
      nestedPrefixes[listLevel] = createNestedPrefix(listItem.text);
      yield { ...listItem, ...headings.path };
    }
  }
}

export function* createFlowBlocks(items: Iterable<FlowItem>, headings = new HeadingStack()): Generator<Block, void> {
  yield* readItems(items, headings);
  yield* headings.takeUnusedHeading();
}

export const joinFlowText = (items: FlowItem[]): string =>
  [...createFlowBlocks(items)].map(({ text }) => text).join(" ");
