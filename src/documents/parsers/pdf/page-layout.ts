import { type Fragment, getExtent, getOverlap, getWidth, groupIntoLines, type Line, type Rules } from "./geometry.ts";
import { buildParagraphs, type Paragraph } from "./paragraphs.ts";
import { findTableCandidates } from "./table-candidates.ts";
import { isProse } from "./table-columns.ts";
import { buildTable, splitProseColumns, type Table } from "./tables.ts";

/** A table with one row is a line of text, unless it continues a table from the previous page. */
export type PageElement = Paragraph | (Table & { fallback: Paragraph[] });

/** A cell of a table rarely has more lines. */
const MAX_CELL_LINES = 14;
const MIN_COLUMN_LINES = 4;
/** The number of fragments of a page header that may precede the last row of a table from the previous page. */
const MAX_HEADER_FRAGMENTS = 3;

/** Returns true if `fragments[index]`, which is above its predecessor, starts another column of the page. */
function startsPageColumn(fragments: Fragment[], regionStart: number, index: number): boolean {
  const first = fragments[index] as Fragment;
  let [start, end] = [index, index + 1];
  while (start > regionStart && (fragments[start - 1] as Fragment).baseline > first.baseline - first.fontSize / 2)
    start--;
  const previous = fragments.slice(start, index);
  const previousExtent = getExtent(previous);
  for (; end < fragments.length; end++) {
    const fragment = fragments[end] as Fragment;
    if (fragment.baseline < first.baseline - first.fontSize || getOverlap(fragment, previousExtent) > 0) break;
  }
  const next = fragments.slice(index, end);
  const [previousLineCount, nextLineCount] = [groupIntoLines(previous).length, groupIntoLines(next).length];
  const isPreviousProse = previous.length < 1.3 * previousLineCount && isProse(previous);
  const isNextProse = next.length < 1.3 * nextLineCount && isProse(next);
  if (previousLineCount <= MAX_CELL_LINES) {
    // The columns of a page have equal widths, and the first cell of a row is rarely as wide as a cell of prose.
    const firstWidth = getWidth(getExtent(previous.filter(({ left }) => left < previousExtent.left + first.fontSize)));
    return (
      isNextProse && nextLineCount >= MIN_COLUMN_LINES && Math.abs(firstWidth / getWidth(getExtent(next)) - 1) < 0.12
    );
  }
  // The columns of a table that is drawn column by column have one short fragment per line.
  const hasSentences = (column: Fragment[]): boolean => column.filter(({ text }) => text.length > 35).length > 5;
  const isDrawnByRow = previous.every(
    ({ baseline, fontSize }, at) => baseline > (previous[at - 1]?.baseline ?? -Infinity) - 6 * fontSize,
  );
  const isPreviousTable =
    isDrawnByRow && getOverlap(first, previousExtent) <= 0 && previous.length > 2 * previousLineCount;
  return isPreviousProse || isNextProse || hasSentences(previous) || isPreviousTable;
}

/** Splits `fragments` where the content stream moves to another column, so that no table spans two of them. */
function splitIntoRegions(fragments: Fragment[]): Fragment[][] {
  const regions: Fragment[][] = [];
  let start = 0;
  for (let index = 1; index < fragments.length; index++) {
    const [previous, fragment] = [fragments[index - 1] as Fragment, fragments[index] as Fragment];
    const rise = previous.baseline - fragment.baseline;
    if (rise < (MIN_COLUMN_LINES - 1) * fragment.fontSize || !startsPageColumn(fragments, start, index)) continue;
    regions.push(fragments.slice(start, index));
    start = index;
  }
  return [...regions, fragments.slice(start)];
}

/** Consecutive fragments in reading order. Those of a table are its cells. */
interface Section {
  fragments: Fragment[];
  table?: Table;
}

/** Returns the table or the reordered columns of text that `lines` form, if any. */
function createSection(lines: Line[], rules: Rules): Section | undefined {
  const proseColumns = splitProseColumns(lines, rules);
  if (proseColumns) {
    // Columns of text need reordering only if they are drawn line by line across the page.
    const isInterleaved = lines.some(
      ({ fragments: [a, b] }) => a && b && Math.abs((a.order ?? 0) - (b.order ?? 0)) === 1,
    );
    return isInterleaved ? { fragments: proseColumns.flat() } : undefined;
  }
  const table = buildTable(lines, rules);
  const fragments = lines.flatMap((line) => line.fragments).sort((a, b) => (a.order ?? 0) - (b.order ?? 0));
  return table && { fragments, table };
}

/** Moves each table between the text above and below it, since a producer may draw its title or footer at any time. */
function sortAroundTables(sections: Section[]): Section[] {
  const getTop = ({ fragments }: Section): number => fragments[0]?.baseline ?? 0;
  const tableTops = sections.filter(({ table }) => table && table.rows.length > 1).map(getTop);
  const getRank = (section: Section): number =>
    2 * tableTops.filter((top) => top < getTop(section)).length + ((section.table?.rows.length ?? 0) > 1 ? 1 : 0);
  return tableTops.length === 0 ? sections : sections.toSorted((a, b) => getRank(a) - getRank(b));
}

function splitIntoSections(region: Fragment[], rules: Rules): Section[] {
  const lines = groupIntoLines(region).filter((line) => !line.fragments.some(({ isField }) => isField));
  const sectionsByFragment = new Map<Fragment, Section>();
  for (const candidate of findTableCandidates(lines, rules)) {
    const section = createSection(candidate, rules);
    if (!section) continue;
    for (const fragment of section.fragments) sectionsByFragment.set(fragment, section);
  }
  return sortAroundTables([
    ...new Set(region.map((fragment) => sectionsByFragment.get(fragment) ?? { fragments: [fragment] })),
  ]);
}

/** Returns the paragraphs and tables of a page. Text keeps the order of `fragments`, which is the author's. */
export function layOutPage(fragments: Fragment[], rules: Rules): PageElement[] {
  const elements: PageElement[][] = [];
  const pendingFragments: Fragment[][] = [];
  for (const section of splitIntoRegions(fragments).flatMap((region) => splitIntoSections(region, rules))) {
    const { table } = section;
    const isSingleRow = table?.rows.length === 1;
    if (!table || (isSingleRow && pendingFragments.length > MAX_HEADER_FRAGMENTS))
      pendingFragments.push(section.fragments);
    else {
      const fallback = isSingleRow ? buildParagraphs(section.fragments) : [];
      elements.push(buildParagraphs(pendingFragments.splice(0).flat()), [{ ...table, fallback }]);
    }
  }
  return [...elements.flat(), ...buildParagraphs(pendingFragments.flat())];
}
