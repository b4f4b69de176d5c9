import type { Block, Locator } from "../../../types.ts";
import { HeadingStack } from "../heading-stack.ts";
import { createTableBlocks, type GridCell } from "../table-grid.ts";
import { areAligned, findDominantValue, getCenter, getShare, type Interval } from "./geometry.ts";
import type { PageElement } from "./page-layout.ts";
import type { Paragraph } from "./paragraphs.ts";
import type { Table } from "./tables.ts";

export interface PageLayout {
  locator: Locator;
  elements: PageElement[];
}

const MAX_HEADING_CHARS = 160;
const MAX_HEADING_LINES = 3;
/** The number of lines of page footer and header that may interrupt a table. */
const MAX_INTERRUPTING_LINES = 4;
const SECTION_NUMBER = /^(\d{1,2}(?:\.\d{1,2})*)\.?\s/;

const isParagraph = (element: PageElement): element is Paragraph => element.type === "paragraph";
const roundFontSize = ({ fontSize }: Paragraph): number => Math.round(fontSize * 2) / 2;

/** Returns the texts that start or end at least three pages and half of all, as running headers and footers do. */
function findRunningTexts(pages: PageLayout[]): Set<string> {
  const texts = pages.flatMap(({ elements }) =>
    [...new Set([...elements.slice(0, 2), ...elements.slice(-2)])].filter(isParagraph).map(({ text }) => text),
  );
  const groups = Map.groupBy(texts, (text) => text);
  return new Set(groups.keys().filter((text) => (groups.get(text)?.length ?? 0) >= Math.max(3, pages.length / 2)));
}

/** Returns the level of each heading. A heading is short, and larger or bolder than the body text. */
function findHeadingLevels(pages: PageLayout[], runningTexts: Set<string>): Map<Paragraph, number> {
  const levels = new Map<Paragraph, number>();
  // OCR only estimates font sizes, so its pages have their own body size and a wider margin.
  for (const [isOcr, group] of Map.groupBy(pages, ({ locator }) => locator.isOcr)) {
    const paragraphs = group.flatMap(({ elements }) => elements.filter(isParagraph));
    const samples = group.flatMap(({ elements }) =>
      elements.map((element) =>
        isParagraph(element)
          ? element
          : {
              ...element,
              isBold: false,
              text: element.rows
                .flat()
                .map(({ text }) => text)
                .join(""),
            },
      ),
    );
    const longParagraphs = paragraphs.filter(({ lineCount }) => lineCount > MAX_HEADING_LINES);
    const bodySamples = longParagraphs.length > 0 ? longParagraphs : samples;
    const bodySize = findDominantValue(bodySamples, ({ fontSize }) => Math.round(fontSize * 2) / 2) ?? 0;
    const isBodyBold = findDominantValue(bodySamples, ({ isBold }) => isBold);
    for (const paragraph of paragraphs) {
      const { text, isBold, lineCount, isField } = paragraph;
      if (text.length > MAX_HEADING_CHARS || lineCount > MAX_HEADING_LINES || isField || runningTexts.has(text))
        continue;
      if (!/\p{L}{2}/u.test(text) || /[,;。]$|\p{L}{3}\.$|\d\.$|: \p{Sc}?\d|^(table|fig(ure|\.)) ?\d/iu.test(text))
        continue;
      const fontSize = roundFontSize(paragraph);
      const isLarger = fontSize >= bodySize * (isOcr ? 1.3 : 1.12);
      const isBolder = isBold && !isBodyBold && fontSize >= 0.95 * bodySize && lineCount < MAX_HEADING_LINES;
      if (!isLarger && !isBolder) continue;
      // Within one font size, bold precedes regular, "2" precedes "2.1", and capitals precede mixed case.
      const depth = SECTION_NUMBER.exec(text)?.[1]?.split(".").length ?? 1;
      const styleRank = (isBold ? 0 : 40) + 2 * depth + (/\p{Ll}/u.test(text) || SECTION_NUMBER.test(text) ? 1 : 0);
      levels.set(paragraph, -200 * fontSize + styleRank);
    }
  }
  // Numbered headings of one depth share a level, even if one of them has another font.
  const getDepth = ({ text }: Paragraph): number | undefined => SECTION_NUMBER.exec(text)?.[1]?.split(".").length;
  for (const [depth, headings] of Map.groupBy(levels.keys(), getDepth)) {
    const level = depth && findDominantValue(headings, (heading) => levels.get(heading));
    const isSimilar = (heading: Paragraph): boolean => Math.abs((levels.get(heading) ?? 0) - (level ?? 0)) < 100;
    if (level) for (const heading of headings.filter(isSimilar)) levels.set(heading, level);
  }
  return levels;
}

const formatRow = (row: GridCell[] = []): string => row.map(({ text }) => text).join("\t");

function hasSameColumns(a: Table, b: Table): boolean {
  const isAligned = (index: number): boolean => {
    const [previousColumn, column] = [a.columns[index] as Interval, b.columns[index] as Interval];
    // One row is weak evidence, since a page header has the same form.
    if (b.rows.length === 1) return areAligned(previousColumn, column, b.fontSize / 2);
    const center = getCenter(column);
    return center > (a.columns[index - 1]?.right ?? -Infinity) && center < (a.columns[index + 1]?.left ?? Infinity);
  };
  return a.columns.length === b.columns.length && getShare([...a.columns.keys()], isAligned) === 1;
}

/** Returns `table` with the header of `previous` if it continues that table without a header of its own. */
function inheritHeader(table: Table, previous: Table): Table {
  const headerRows = previous.rows.slice(0, previous.headerRowCount);
  if (!hasSameColumns(previous, table)) return table;
  if (formatRow(headerRows[0]) === formatRow(table.rows[0])) return { ...table, headerRowCount: headerRows.length };
  if (table.hasDistinctHeader) return table;
  return { ...table, rows: [...headerRows, ...table.rows], headerRowCount: headerRows.length };
}

/** Yields the blocks of `pages`, with heading paths and with table headers that carry over page breaks. */
export function* generateBlocks(pages: PageLayout[]): Generator<Block, void> {
  const runningTexts = findRunningTexts(pages);
  const levels = findHeadingLevels(pages, runningTexts);
  const headings = new HeadingStack();
  /** The last heading, until content follows it. A heading without content is yielded as text, so that it is indexed. */
  let emptySection: { level: number; isFirst: boolean; block: Block } | undefined;
  let openTable: { table: Table; page: PageLayout; lineCount: number } | undefined;
  for (const page of pages) {
    const { locator } = page;
    const queue = page.elements.toReversed();
    for (let element = queue.pop(); element; element = queue.pop()) {
      if (!isParagraph(element)) {
        const previous =
          openTable && openTable.page !== page && openTable.lineCount <= MAX_INTERRUPTING_LINES
            ? openTable.table
            : undefined;
        const table = previous ? inheritHeader(element, previous) : element;
        if (table.rows.length === 1) {
          queue.push(...element.fallback.toReversed());
          continue;
        }
        const { rows, headerRowCount } = table;
        yield* createTableBlocks(rows, { headerRowCount, headingPath: headings.path, getLocator: () => locator });
        [openTable, emptySection] = [{ table, page, lineCount: 0 }, undefined];
        continue;
      }
      const { text, isListItem, lineCount } = element;
      const level = levels.get(element);
      if (level === undefined) {
        yield { text, ...(isListItem && { kind: "listItem" }), ...headings.path, ...locator };
        if (openTable && !runningTexts.has(text)) openTable.lineCount += lineCount;
        emptySection = undefined;
        continue;
      }
      // A title may have the font of the first section's heading.
      if (emptySection?.isFirst && emptySection.level === level)
        headings.pushHeading(-Infinity, emptySection.block.text);
      else if (emptySection && emptySection.level >= level) yield emptySection.block;
      const isFirst = !headings.path.heading;
      headings.pushHeading(level, text);
      emptySection = { level, isFirst, block: { text, ...headings.path, ...locator } };
      if (!/\bcont(inued|'d|\.)/i.test(text)) openTable = undefined;
    }
  }
  if (emptySection) yield emptySection.block;
}
