import { type Fragment, getExtent, getOverlap, getShare, type Interval, type Line } from "./geometry.ts";

/** The indexes of the first and the last column of a cell. */
export type ColumnRange = [first: number, last: number];

/** Returns the columns that `interval` overlaps. Between two columns, `first` is greater than `last`. */
export function findColumnRange(columns: Interval[], interval: Interval): ColumnRange {
  const first = columns.findIndex(({ right }) => right > interval.left + 0.5);
  return [first < 0 ? columns.length : first, columns.findLastIndex(({ left }) => left < interval.right - 0.5)];
}

const areDisjoint = (columns: Interval[]): boolean =>
  columns.every((column, index) => index === 0 || getOverlap(columns[index - 1] as Interval, column) < 0);

/** Joins adjacent columns that no line uses together, as for a left-aligned header over right-aligned numbers. */
function mergeComplementaryColumns(columns: Interval[], lines: Line[]): Interval[] {
  const listLineIndexes = (column: Interval): number[] =>
    lines.flatMap(({ fragments }, index) => (fragments.some((other) => getOverlap(other, column) > 0) ? index : []));
  const result: Interval[] = [];
  for (const column of columns) {
    const previous = result.at(-1);
    const [a, b] = [previous ? listLineIndexes(previous) : [], listLineIndexes(column)];
    const isAbove = (upper: number[], lower: number[]): boolean =>
      (upper.at(-1) ?? Infinity) < Math.min(3, lower[0] ?? 0);
    if (previous && (isAbove(a, b) || isAbove(b, a))) previous.right = column.right;
    else result.push({ ...column });
  }
  return result;
}

/** Returns the horizontal extent of each column. The lines with the most cells define them, and the rest widen them. */
export function findColumns(lines: Line[]): Interval[] {
  const sortedLines = lines.toReversed().sort((a, b) => b.fragments.length - a.fragments.length);
  let columns: Interval[] = sortedLines[0]?.fragments.map(({ left, right }) => ({ left, right })) ?? [];
  const fullCount = columns.length;
  const partialLines: Line[] = [];
  for (const line of sortedLines.slice(1)) {
    const widened = line.fragments.map((fragment, index) => getExtent([fragment, columns[index] ?? fragment]));
    if (widened.length === fullCount && areDisjoint(widened)) columns = widened;
    else partialLines.push(line);
  }
  // A group header may be centered in the gap between two columns, and then defines none.
  const firstFullIndex = lines.findIndex(({ fragments }) => fragments.length === fullCount);
  for (const line of partialLines)
    for (const { left, right } of line.fragments) {
      const [first, last] = findColumnRange(columns, { left, right });
      const isLeading = lines.indexOf(line) < Math.min(firstFullIndex, 2);
      if (isLeading && first > 0 && first < columns.length) continue;
      if (first > last) columns.splice(first, 0, { left, right });
      else if (first === last) columns[first] = getExtent([columns[first] as Interval, { left, right }]);
    }
  return mergeComplementaryColumns(columns, lines);
}

const isLongLine = ({ text }: Fragment): boolean => text.split(" ").length >= 4 || /[\u3040-\u9fff]{8}/.test(text);

/** Returns true if `fragments` are the lines of running text: long, and wrapped in the middle of sentences. */
export const isProse = (fragments: Fragment[]): boolean =>
  getShare(fragments, isLongLine) >= 0.6 &&
  (getShare(fragments, ({ text }) => /^[\p{Ll}\p{Lo}]/u.test(text)) >= 0.25 ||
    getShare(fragments, ({ text }) => text.length >= 35) >= 0.6);
