import { inferHeaderRowCount } from "../table-grid.ts";
import {
  getCenter,
  getExtent,
  getOverlap,
  getShare,
  getWidth,
  hasHorizontalRule,
  type Interval,
  type Rules,
} from "./geometry.ts";
import { findCell, isNumeric, isQuantity, type TableCell, type TableRow, toGridRows } from "./table-rows.ts";

const MAX_HEADER_ROWS = 4;

const isBoldRow = ({ cells }: TableRow): boolean => cells.every(({ isBold }) => isBold);

/** Widens each cell of `row` over the columns that it groups: those above its rule, or those it is centered on. */
export function widenGroupHeaders(row: TableRow, nextRow: TableRow, columns: Interval[], rules: Rules): void {
  const isFree = (cell: TableCell, column: number): boolean =>
    (findCell(row, column) ?? cell) === cell && findCell(nextRow, column) !== undefined;
  const labels = nextRow.cells.map(({ text }) => text);
  const hasRepeatedLabels = new Set(labels).size < labels.length;
  const tableWidth = getWidth(getExtent(columns));
  for (const cell of row.cells) {
    if (cell.rowSpan > 1 || !findCell(nextRow, cell.firstColumn)) continue;
    const ranges: { first: number; last: number; extent: Interval }[] = [];
    for (let first = cell.firstColumn; isFree(cell, first) && (first > 0 || cell.firstColumn === 0); first--)
      for (let last = cell.lastColumn; isFree(cell, last); last++)
        ranges.push({ first, last, extent: getExtent(columns.slice(first, last + 1)) });
    const rule = rules.horizontal.find(
      (other) =>
        other.top > row.bottom &&
        other.top < nextRow.top &&
        getOverlap(other, cell) > 0 &&
        getWidth(other) < tableWidth,
    );
    const hasOwnRule = rule && row.cells.every((other) => other === cell || getOverlap(rule, other) <= 0);
    const getOffset = ({ extent }: (typeof ranges)[number]): number =>
      hasOwnRule
        ? Math.abs(extent.left - rule.left) + Math.abs(extent.right - rule.right)
        : Math.abs(getCenter(extent) - getCenter(cell));
    const isGroup = ({ first, last }: (typeof ranges)[number]): boolean => {
      const groupLabels = nextRow.cells.filter(({ firstColumn }) => firstColumn >= first && firstColumn <= last);
      return groupLabels.length === new Set(labels.filter((text, index) => labels.indexOf(text) !== index)).size;
    };
    const groups = hasRepeatedLabels && !hasOwnRule ? ranges.filter(isGroup) : [];
    // Repeated labels, as in "Q1 Q2 Q1 Q2", give the width of a group and the label that starts it.
    const firstRepeatedLabel = labels.find((text, index) => labels.lastIndexOf(text) !== index);
    const group = groups.find(({ first }) => findCell(nextRow, first)?.text === firstRepeatedLabel);
    const best = group ?? ranges.sort((a, b) => getOffset(a) - getOffset(b))[0];
    if (best) [cell.firstColumn, cell.lastColumn] = [best.first, best.last];
  }
}

/** Returns the number of header rows, and whether font or content distinguishes them from the data. */
export function detectHeader(rows: TableRow[], columnCount: number): { rowCount: number; isDistinct: boolean } {
  const boldCount = rows.findIndex((row) => !isBoldRow(row));
  const inferredCount = inferHeaderRowCount(toGridRows(rows, columnCount));
  // A bold label of a group of rows, or a bold total, may follow the header.
  const headerCount = rows
    .slice(0, Math.min(Math.max(boldCount, 0), MAX_HEADER_ROWS))
    .findLastIndex((row, index) => row.cells.length > 1 && (index === 0 || !row.cells.some(isQuantity)));
  // Two columns of unlike values are a list of keys and values, whose first row is data too.
  const valueFormats = new Set(
    rows.slice(1).map((row) =>
      findCell(row, 1)
        ?.text.replace(/^(19|20)\d\d$/, "year")
        .replace(/[-−(]?\d[\d.,]*\)?/g, "0"),
    ),
  );
  const isKeyValueList =
    columnCount === 2 &&
    rows.some((row) => row.cells.some(({ text }) => isNumeric(text))) &&
    valueFormats.size > Math.max(1, rows.length / 4);
  let rowCount = Math.max(headerCount + 1, isKeyValueList ? 0 : inferredCount);
  // A header that spans columns of numbers has their labels below it.
  const [lastHeaderRow, nextRow, dataRow] = rowCount > 0 ? rows.slice(rowCount - 1) : [];
  const hasGroups = lastHeaderRow?.cells.some(({ firstColumn, lastColumn }) => lastColumn > firstColumn);
  if (
    hasGroups &&
    nextRow &&
    nextRow.cells.length > 1 &&
    !nextRow.cells.some(isQuantity) &&
    dataRow?.cells.some(isQuantity)
  )
    rowCount++;
  if (rowCount > 0) return { rowCount, isDistinct: headerCount >= 0 || rows.some((row) => row.cells.some(isQuantity)) };
  const { cells = [] } = rows[0] ?? {};
  const isPlausible = columnCount > 2 && rows.length > 2 && getShare(cells, ({ text }) => /\d/.test(text)) === 0;
  return { rowCount: isPlausible && cells.length === columnCount ? 1 : 0, isDistinct: false };
}

/** Extends each label in the first column of `rows` over the rows that it is centered on, or that follow it. */
function extendLabelsInGroup(rows: TableRow[]): void {
  const labels = rows.map((row) => findCell(row, 0));
  if (labels.some((label) => label && (label.rowSpan > 1 || label.lastColumn > 0))) return;
  const isOffset = (row: TableRow): boolean =>
    row.cells.length > 1 && row.cells.slice(1).every(({ midline }) => midline < (row.cells[0]?.midline ?? 0) - 2);
  const isCentered = !labels[0] || rows.some((row, index) => labels[index] && isOffset(row));
  let start = 0;
  for (const [index, label] of labels.entries()) {
    const [firstRow, row] = [rows[start], rows[index]];
    if (!label || !firstRow || !row) continue;
    const bottom = isCentered ? 2 * label.midline - firstRow.top + 3 : Infinity;
    let end = index + 1;
    while (end < rows.length && !labels[end] && (rows[end] as TableRow).top <= bottom) end++;
    row.cells.shift();
    firstRow.cells.unshift({ ...label, rowSpan: end - start });
    start = end;
  }
}

/** Widens each label that stands alone in the first column and introduces a group of rows, so that it labels them. */
export function widenGroupLabels(bodyRows: TableRow[], columnCount: number): void {
  for (const [index, { cells }] of bodyRows.entries()) {
    const [[label], nextCells = []] = [cells, bodyRows[index + 1]?.cells];
    if (label?.firstColumn !== 0 || label.rowSpan > 1 || cells.length > 1 || nextCells.length < 2) continue;
    const isOutdented = nextCells[0]?.firstColumn === 0 && nextCells[0].left > label.left + 3;
    if (isOutdented || label.text.endsWith(":") || (label.isBold && !nextCells[0]?.isBold))
      label.lastColumn = columnCount - 1;
  }
}

/** Merges the first column across rows that have a text label in the second column, up to a rule. */
export function extendRowLabels(bodyRows: TableRow[], columns: Interval[], rules: Rules): void {
  let group: TableRow[] = [];
  for (const row of bodyRows) {
    const sublabel = findCell(row, 1)?.text;
    const hasSublabel = sublabel && !isNumeric(sublabel) && !/total/i.test(sublabel) && row.cells.length > 1;
    if (!hasSublabel || hasHorizontalRule(rules, group.at(-1)?.bottom ?? Infinity, row.top, columns[0] as Interval)) {
      extendLabelsInGroup(group);
      group = [];
    }
    if (hasSublabel) group.push(row);
  }
  extendLabelsInGroup(group);
}
