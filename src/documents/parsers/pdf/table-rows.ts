import type { GridCell } from "../table-grid.ts";
import {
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
import { joinLines } from "./paragraphs.ts";
import { findColumnRange } from "./table-columns.ts";

export interface TableCell extends Interval {
  text: string;
  firstColumn: number;
  lastColumn: number;
  rowSpan: number;
  isBold: boolean;
  /** The y coordinate of the middle of the text. */
  midline: number;
}

export interface TableRow {
  cells: TableCell[];
  /** The midlines of the first and the last line. */
  top: number;
  bottom: number;
}

export const isNumeric = (text: string): boolean =>
  /^[-−–+(<>~]?\s?\p{Sc}?\s?[-−]?\.?\p{Nd}[\p{Nd}\s.,:/'’–-]*(\s?[^\s\d]{1,3})?\)?( \[\w+\])?$/u.test(text);

/** A year is no quantity, since it may be a column header. */
export const isQuantity = ({ text }: { text: string }): boolean => isNumeric(text) && !/^(19|20)\d\d\b/.test(text);

export const findCell = ({ cells }: TableRow, column: number): TableCell | undefined =>
  cells.find(({ firstColumn, lastColumn }) => firstColumn <= column && column <= lastColumn);

function appendCell(row: TableRow, cell: TableCell): void {
  const target = row.cells.find(
    ({ firstColumn, lastColumn }) => firstColumn <= cell.lastColumn && cell.firstColumn <= lastColumn,
  );
  if (!target) row.cells = [...row.cells, cell].sort((a, b) => a.firstColumn - b.firstColumn);
  else
    Object.assign(target, getExtent([target, cell]), {
      text: joinLines(target.text, cell.text),
      midline: (target.midline + cell.midline) / 2,
    });
}

function createRow(line: Line, columns: Interval[], nextLine?: Line): TableRow {
  const row: TableRow = { cells: [], top: getMidline(line), bottom: getMidline(line) };
  const findRange = (fragment: Fragment): number[] => {
    const range = findColumnRange(columns, fragment).map((index) => Math.max(0, Math.min(columns.length - 1, index)));
    const [first = 0, last = 0] = range;
    if (first <= last) return range;
    // A fragment in a gap belongs to those of the adjacent columns that the line leaves empty.
    const emptyColumns = [last, first].filter((index) =>
      line.fragments.every((other) => getOverlap(other, columns[index] as Interval) <= 0),
    );
    return [emptyColumns[0] ?? last, emptyColumns.at(-1) ?? last];
  };
  for (const fragment of line.fragments) {
    const [firstColumn = 0, lastColumn = 0] = findRange(fragment);
    const { text, left, right, isBold } = fragment;
    const cell = { text, left, right, isBold, firstColumn, lastColumn, rowSpan: 1, midline: row.top };
    // Cells with gaps no wider than a space form one fragment, with one word for each column of numbers.
    const words = text.split(" ");
    const numbersBelow =
      nextLine?.fragments.filter((other) => getOverlap(other, cell) > 0 && isNumeric(other.text)) ?? [];
    const isJoined =
      words.length === lastColumn - firstColumn + 1 && (words.every(isNumeric) || numbersBelow.length === words.length);
    if (words.length === 1 || !isJoined) appendCell(row, cell);
    else
      for (const [index, word] of words.entries()) {
        const column = firstColumn + index;
        appendCell(row, { ...cell, ...columns[column], text: word, firstColumn: column, lastColumn: column });
      }
  }
  return row;
}

const countStackedNumbers = (upper: TableRow, lower: TableRow): number =>
  lower.cells.filter(({ text, firstColumn }) => isNumeric(text) && isNumeric(findCell(upper, firstColumn)?.text ?? ""))
    .length;

/** Returns the index of each line that continues a cell, if the content stream draws the table cell by cell. */
function findContinuedLines(lines: Line[], columns: Interval[]): Set<number> {
  const entries = lines
    .flatMap(({ fragments }, lineIndex) =>
      fragments.map((fragment) => ({ ...fragment, lineIndex, column: findColumnRange(columns, fragment)[0] })),
    )
    .sort((a, b) => (a.order ?? 0) - (b.order ?? 0));
  const lineIndexes = new Set<number>();
  let rowBreakCount = 0;
  for (const [index, { column, lineIndex, text }] of entries.entries()) {
    const previous = entries[index - 1];
    if (!previous) continue;
    if (column < previous.column && lineIndex > previous.lineIndex) rowBreakCount++;
    // In the first column, the previous line may be the label of a group of rows.
    if (column !== previous.column || (column === 0 && !/^\p{Ll}/u.test(text))) continue;
    for (let other = previous.lineIndex + 1; other <= lineIndex; other++) lineIndexes.add(other);
  }
  return rowBreakCount > 0 ? lineIndexes : new Set();
}

/** Returns true if the text of `lower` reads as the second line of the cells of `upper`. */
function continuesText(upper: TableRow, lower: TableRow): boolean {
  const isBelowText = ({ firstColumn, lastColumn, text }: TableCell): boolean => {
    const cell = findCell(upper, firstColumn);
    return cell !== undefined && lastColumn <= cell.lastColumn && !(isNumeric(text) && isNumeric(cell.text));
  };
  if (!lower.cells.every(isBelowText) || lower.cells.length > upper.cells.length) return false;
  const firstCell = findCell(lower, 0);
  const isFirstContinued =
    !firstCell || (/^[\p{Ll}(]/u.test(firstCell.text) && /^\p{Lu}/u.test(upper.cells[0]?.text ?? ""));
  return isFirstContinued || (lower.cells.length === 1 && !firstCell.isBold && !firstCell.text.endsWith(":"));
}

/** Returns true if `lower` repeats its labels under fewer cells of `upper`, which therefore group them. */
function isSubheader(upper: TableRow, lower: TableRow): boolean {
  const repeatedCells = lower.cells.filter((cell) =>
    lower.cells.some((other) => other !== cell && other.text === cell.text),
  );
  return repeatedCells.length >= 4 && getShare(repeatedCells, ({ firstColumn }) => findCell(upper, firstColumn)) <= 0.5;
}

/** Groups `lines` into rows. The lines of a wrapped cell have no rule between them, or are closer than the rows. */
export function buildRows(lines: Line[], columns: Interval[], rules: Rules): TableRow[] {
  const lineRows = lines.map((line, index) => createRow(line, columns, lines[index + 1]));
  const continuedLines = findContinuedLines(lines, columns);
  const isFullRow = ({ cells }: TableRow): boolean =>
    cells.length === columns.length && !cells.some(({ text }) => /^[\p{Ll}(]/u.test(text));
  const boundaries = lineRows.slice(1).map((lower, index) => {
    const upper = lineRows[index] as TableRow;
    return {
      isRuled: columns.some((column) => hasHorizontalRule(rules, upper.top, lower.top, column)),
      isRecord: countStackedNumbers(upper, lower) > 0 || isFullRow(lower),
      spacing: (lower.top - upper.top) / (lines[index] as Line).fontSize,
    };
  });
  const ruledCount = boundaries.filter(({ isRuled }) => isRuled).length;
  const unruledRecordCount = boundaries.filter(
    ({ isRuled, isRecord, spacing }) => !isRuled && isRecord && spacing > 0.95,
  ).length;
  const isFullyRuled = ruledCount >= (rules.vertical.length > 2 ? 1 : 3) && unruledRecordCount < ruledCount;
  const spacings = boundaries.filter(({ isRuled }) => !isRuled).map(({ spacing }) => spacing);
  const rows = lineRows.slice(0, 1);
  for (const [index, { isRuled, spacing }] of boundaries.entries()) {
    const [row, lineRow] = [rows.at(-1) as TableRow, lineRows[index + 1] as TableRow];
    const isTight = spacing < 1.55 && getShare(spacings, (other) => other > 1.15 * spacing) >= 0.12;
    const isWrapped =
      isFullyRuled ||
      continuedLines.has(index + 1) ||
      spacing < 0.95 ||
      isTight ||
      (spacing < 1.4 && continuesText(row, lineRow));
    const splitsCell = lineRow.cells.some((cell, cellIndex) => {
      const upperCell = findCell(row, cell.firstColumn);
      return upperCell && upperCell === findCell(row, lineRow.cells[cellIndex + 1]?.firstColumn ?? -1);
    });
    const isRecord = countStackedNumbers(row, lineRow) > (isFullyRuled && !isFullRow(lineRow) ? 1 : 0);
    if (isRuled || !isWrapped || isRecord || splitsCell || (rows.length === 1 && isSubheader(row, lineRow)))
      rows.push(lineRow);
    else {
      for (const cell of lineRow.cells) appendCell(row, cell);
      row.bottom = lineRow.bottom;
    }
  }
  return rows;
}

/** Extends each cell across the column borders that other rows have and its own row lacks. Returns true if every border is drawn. */
export function mergeAcrossMissingBorders(rows: TableRow[], columns: Interval[], rules: Rules): boolean {
  const borders = columns.slice(1).map((column, index) => {
    const [left, right] = [getCenter(columns[index] as Interval), getCenter(column)];
    const isDrawn = rows.map(({ top }) => hasVerticalRule(rules, left, right, top));
    return isDrawn.includes(true) ? isDrawn : [];
  });
  for (const [rowIndex, row] of rows.entries())
    for (const cell of row.cells) {
      while (borders[cell.firstColumn - 1]?.[rowIndex] === false && !findCell(row, cell.firstColumn - 1))
        cell.firstColumn--;
      while (borders[cell.lastColumn]?.[rowIndex] === false && !findCell(row, cell.lastColumn + 1)) cell.lastColumn++;
    }
  return borders.every((isDrawn) => isDrawn.length > 0);
}

/** Merges vertically adjacent cells where the rule between their rows is interrupted. */
export function mergeAcrossMissingRules(rows: TableRow[], columns: Interval[], rules: Rules): void {
  for (let index = rows.length - 1; index > 0; index--) {
    const [upper, lower] = [rows[index - 1] as TableRow, rows[index] as TableRow];
    const isRuled = columns.map((column) => {
      const x = getCenter(column);
      return hasHorizontalRule(rules, upper.bottom, lower.top, { left: x - 1, right: x + 1 });
    });
    if (!isRuled.includes(true)) continue;
    for (const [column, isColumnRuled] of isRuled.entries()) {
      const [upperCell, lowerCell] = [findCell(upper, column), findCell(lower, column)];
      const isAligned = [upperCell, lowerCell].every((cell) => !cell || cell.firstColumn === cell.lastColumn);
      const isSeparateText =
        upperCell?.text && lowerCell?.text && (rules.vertical.length <= 2 || isNumeric(lowerCell.text));
      if (isColumnRuled || !isAligned || isSeparateText) continue;
      // A rule under the numbers only, above a total, does not merge the labels.
      if (rules.vertical.length <= 2 && isNumeric(upperCell?.text ?? "")) continue;
      const emptyCell = { ...(columns[column] as Interval), text: "", isBold: true, rowSpan: 1, midline: lower.top };
      const source = lowerCell ?? { ...emptyCell, firstColumn: column, lastColumn: column };
      lower.cells = lower.cells.filter((cell) => cell !== lowerCell);
      if (!upperCell) appendCell(upper, source);
      else if (source.text) appendCell(upper, source);
      (findCell(upper, column) as TableCell).rowSpan = source.rowSpan + 1;
    }
  }
}

/** Converts `rows` to the input of `createTableBlocks`, with an empty cell at each position that no cell covers. */
export function toGridRows(rows: TableRow[], columnCount: number): GridCell[][] {
  const coveredUntil: number[] = [];
  return rows.map((row, rowIndex) => {
    const gridRow: GridCell[] = [];
    for (let column = 0; column < columnCount; column++) {
      const cell = findCell(row, column);
      if (!cell && (coveredUntil[column] ?? 0) <= rowIndex) gridRow.push({ text: "" });
      if (cell?.firstColumn !== column) continue;
      gridRow.push({ text: cell.text, rowSpan: cell.rowSpan, columnSpan: cell.lastColumn - column + 1 });
      for (let index = column; index <= cell.lastColumn; index++) coveredUntil[index] = rowIndex + cell.rowSpan;
    }
    return gridRow;
  });
}
