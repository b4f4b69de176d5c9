import type { GridCell } from "../table-grid.ts";
import { isMostlyRightToLeft } from "./bidi.ts";
import {
  areAligned,
  type Fragment,
  getCenter,
  getExtent,
  getMidline,
  getOverlap,
  getShare,
  hasHorizontalRule,
  hasVerticalRule,
  type Interval,
  type Line,
  type Rules,
} from "./geometry.ts";
import { findColumnRange, findColumns, isProse } from "./table-columns.ts";
import { detectHeader, extendRowLabels, widenGroupHeaders, widenGroupLabels } from "./table-header.ts";
import {
  buildRows,
  isNumeric,
  mergeAcrossMissingBorders,
  mergeAcrossMissingRules,
  type TableRow,
  toGridRows,
} from "./table-rows.ts";

const MAX_COLUMNS = 60;

export interface Table {
  type: "table";
  rows: GridCell[][];
  columns: Interval[];
  headerRowCount: number;
  fontSize: number;
  /** False if the first row is only presumed to be a header. */
  hasDistinctHeader: boolean;
}

const listColumnFragments = (lines: Line[], columns: Interval[]): Fragment[][] => [
  ...Map.groupBy(
    lines
      .flatMap(({ fragments }) => fragments)
      .sort((a, b) => findColumnRange(columns, a)[0] - findColumnRange(columns, b)[0]),
    (fragment) => findColumnRange(columns, fragment)[0],
  ).values(),
];

/** Returns the text of each column if `lines` are running text in several columns. */
export function splitProseColumns(lines: Line[], rules: Rules): Fragment[][] | undefined {
  const columns = findColumns(lines);
  const [top, bottom] = [lines[0], lines.at(-1)].map((line) => (line ? getMidline(line) : 0));
  if (lines.length < 2 || columns.every((column) => hasHorizontalRule(rules, top ?? 0, bottom ?? 0, column))) return;
  const columnFragments = listColumnFragments(lines, columns);
  const hasHeader =
    lines[0]?.fragments.every(({ isBold }) => isBold) && !lines[1]?.fragments.some(({ isBold }) => isBold);
  const isWrapped = (fragments: Fragment[]): boolean => fragments.some(({ text }) => /^[\p{Ll}\p{Lo}]/u.test(text));
  if (!columnFragments.every(isProse) || (hasHeader && !columnFragments.some(isWrapped))) return;
  return isMostlyRightToLeft(columnFragments[0]?.[0]?.text ?? "") ? columnFragments.reverse() : columnFragments;
}

/** Returns false for rows that only resemble a table: justified lines, formulas and the labels of a figure. */
function isTabular(rows: TableRow[], columnCount: number, fontSize: number): boolean {
  const cells = rows.flatMap((row) => row.cells);
  if (cells.some(({ text }) => /^[=∈]/.test(text))) return false;
  if (rows.length === 1)
    return (
      columnCount > 2 ||
      cells.some(({ text }) => isNumeric(text)) ||
      getOverlap(cells[0] as Interval, cells.at(-1) as Interval) < -2 * fontSize
    );
  const [fullRowCount, splitRowCount] = [columnCount, 2].map(
    (count) => rows.filter((row) => row.cells.length >= count).length,
  );
  const alignedCount = Map.groupBy(cells, ({ firstColumn }) => firstColumn)
    .values()
    .flatMap((column) => column.filter((a) => column.some((b) => a !== b && areAligned(a, b, 0.25 * fontSize))))
    .toArray().length;
  return (
    (splitRowCount ?? 0) >= Math.max(2, 0.4 * rows.length) &&
    (fullRowCount === rows.length || alignedCount >= 0.6 * cells.length) &&
    getShare(cells, ({ firstColumn, lastColumn }) => firstColumn !== lastColumn) <= 0.25 &&
    cells.length >= 0.4 * rows.length * columnCount
  );
}

const mirrorInterval = <Item extends Interval>(item: Item): Item => ({ ...item, left: -item.right, right: -item.left });

/** Returns the table that `candidateLines` form, or undefined if their cells are not aligned. */
export function buildTable(candidateLines: Line[], pageRules: Rules): Table | undefined {
  const fragments = candidateLines.flatMap((line) => line.fragments);
  const extent = getExtent(fragments);
  const [top = 0, bottom = 0] = [candidateLines[0]?.baseline, candidateLines.at(-1)?.baseline];
  // The first column of a right-to-left table is on the right.
  const isMirrored = isMostlyRightToLeft(fragments.map(({ text }) => text).join(""));
  const lines = isMirrored
    ? candidateLines.map((line) => ({ ...line, fragments: line.fragments.map(mirrorInterval).reverse() }))
    : candidateLines;
  const selectRules = (boxes: Rules["vertical"]): Rules["vertical"] =>
    boxes
      .filter((box) => box.bottom >= top - 10 && box.top <= bottom && getOverlap(box, extent) > -30)
      .map((box) => (isMirrored ? mirrorInterval(box) : box));
  // An underline is no wider than its text.
  const isBorder = (rule: Rules["horizontal"][number]): boolean =>
    !fragments.some(
      ({ left, right, baseline, fontSize }) =>
        Math.abs(rule.top - baseline) < 0.25 * fontSize && rule.left > left - 1 && rule.right < right + 1,
    );
  const rules = {
    horizontal: selectRules(pageRules.horizontal.filter(isBorder)),
    vertical: selectRules(pageRules.vertical),
  };
  if (lines.some((line) => line.fragments.length > MAX_COLUMNS)) return;
  const columns = findColumns(lines);
  if (columns.length < 2 || columns.length > MAX_COLUMNS) return;
  const rows = buildRows(lines, columns, rules);

  const hasInnerBorder = ({ cells, top: y }: TableRow): boolean =>
    hasVerticalRule(rules, getCenter(cells[0] ?? extent), getCenter(cells.at(-1) ?? extent), y) && cells.length > 1;
  const isRuled = getShare(rows, hasInnerBorder) >= 0.6;
  const hasSharedColumn = (line: Line): boolean =>
    new Set(line.fragments.map((fragment) => findColumnRange(columns, fragment).join())).size < line.fragments.length;
  if (!isRuled && getShare(lines, hasSharedColumn) > 0.3) return;
  if (!isRuled && !isTabular(rows, columns.length, lines[0]?.fontSize ?? 0)) return;
  const hasAllBorders = mergeAcrossMissingBorders(rows, columns, rules);
  mergeAcrossMissingRules(rows, columns, rules);
  const header = detectHeader(rows, columns.length);
  if (!hasAllBorders) {
    for (let index = header.rowCount - 2; index >= 0; index--) {
      const [row, nextRow] = [rows[index], rows[index + 1]];
      if (row && nextRow) widenGroupHeaders(row, nextRow, columns, rules);
    }
    if (!rows.some(({ cells }) => cells.some(({ rowSpan }) => rowSpan > 1)))
      widenGroupLabels(rows.slice(header.rowCount), columns.length);
    extendRowLabels(rows.slice(header.rowCount), columns, rules);
  }
  const gridRows = toGridRows(rows, columns.length);
  const fontSize = lines.at(-1)?.fontSize ?? 0;
  return {
    type: "table",
    rows: gridRows,
    columns,
    fontSize,
    headerRowCount: header.rowCount,
    hasDistinctHeader: header.isDistinct,
  };
}
