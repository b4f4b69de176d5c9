import { truncateText } from "../../text/sanitize.ts";
import { createTableRow } from "../../text/table-row.ts";
import type { Block, HeadingPath, Locator } from "../../types.ts";
import {
  buildColumnLabels,
  countColumns,
  countHeaderRows,
  type ExpandedRow,
  expandMergedCells,
  type GridRow,
  HEADER_SAMPLE_ROWS,
  isDeclaredHeader,
  isTitleRow,
  listFilledCells,
} from "./table-headers.ts";

export type { GridCell, GridRow } from "./table-headers.ts";

export interface TableOptions {
  /** The number of rows before the first data row, title rows included. Defaults to `inferHeaderRowCount(rows)`. */
  headerRowCount?: number;
  /** Infers a header for three or more columns of text, as a table in a document has but a data file may not. */
  prefersHeader?: boolean;
  headingPath?: HeadingPath;
  /** `rowIndex` starts at 0 and counts all of `rows`. It is called up to 40 rows behind the iteration. */
  getLocator?(rowIndex: number): Locator;
}

const MAX_GROUP_LABEL_CHARS = 80;
/** Labels and merged cells are repeated in each row, so their length is limited. */
const MAX_COLUMN_LABEL_CHARS = 200;
const MAX_REPEATED_CHARS = 600;

/** Returns the number of rows before the first data row, or 0 if nothing distinguishes a header from the data. */
export const inferHeaderRowCount = (rows: readonly GridRow[]): number =>
  countHeaderRows([...expandMergedCells(rows.slice(0, HEADER_SAMPLE_ROWS))]);

/** Returns one value and label per cell. A cell that is merged across columns has the labels of them all. */
function labelCells(
  row: ExpandedRow,
  columnLabels: string[],
  previousRow: ExpandedRow = [],
): [values: string[], labels: string[]] {
  const values: string[] = [];
  const labels: string[] = [];
  let repeatedChars = 0;
  for (let column = 0; column < row.length; column++) {
    const cell = row[column];
    const start = column;
    while (row[column + 1] === cell) column++;
    const nextCell = row[column + 1];
    // In a table without column headers, a header cell labels the single data cell beside it.
    const isKey = columnLabels.length === 0 && cell?.isHeader && nextCell?.text && !nextCell.isHeader;
    const followingCell = isKey ? row[row.lastIndexOf(nextCell) + 1] : undefined;
    if (isKey && (!followingCell || followingCell.isHeader)) {
      values.push(nextCell.text);
      labels.push(cell.text.replace(/\s*:$/, ""));
      column = row.lastIndexOf(nextCell);
      continue;
    }
    let value = cell?.text ?? "";
    if (cell === previousRow[start]) {
      value = repeatedChars < MAX_REPEATED_CHARS ? truncateText(value, MAX_REPEATED_CHARS / 2) : "";
      repeatedChars += value.length;
    }
    values.push(value);
    labels.push(
      start === column
        ? (columnLabels[column] ?? "")
        : [...new Set(columnLabels.slice(start, column + 1).filter(Boolean))].join(", "),
    );
  }
  return [values, labels];
}

/** Yields one self-contained block per data row, with its column headers and the merged cells that cover it. */
export function* createTableBlocks(rows: Iterable<GridRow>, options: TableOptions = {}): Generator<Block, void> {
  const { headingPath = { heading: "" }, getLocator } = options;
  const expandedRows = expandMergedCells(rows);
  const sample: ExpandedRow[] = [];
  for (let next = expandedRows.next(); !next.done; next = expandedRows.next())
    if (sample.push(next.value) === HEADER_SAMPLE_ROWS) break;
  const headerRowCount = options.headerRowCount ?? countHeaderRows(sample, options.prefersHeader);
  const columnCount = countColumns(sample);
  const createBlock = (rowIndex: number, values: string[], labels?: string[]): Block =>
    Object.assign(createTableRow(values, labels), headingPath, getLocator?.(rowIndex));

  let columnLabels: string[] = [];
  /** Header rows that label no data row yet. They are yielded as rows if none follows. */
  const headerRows: { row: ExpandedRow; rowIndex: number }[] = [];
  let groupLabel = "";
  let previousRow: ExpandedRow = [];
  let rowIndex = -1;
  for (const part of [sample, expandedRows])
    for (const row of part) {
      rowIndex++;
      if (!row.some(({ text }) => text)) continue;
      const isLeading = rowIndex < headerRowCount;
      const isFullWidth = columnCount > 1 && row[0] === row[columnCount - 1] && isTitleRow(row, columnCount);
      if (isFullWidth || (rowIndex < headerRowCount - 1 && headerRows.length === 0 && isTitleRow(row, columnCount))) {
        const { text = "", isHeader } = row[0] ?? {};
        const isLabel = text.length <= MAX_GROUP_LABEL_CHARS && (isHeader || !/[.!?。]$|^[*†]|: /.test(text));
        if (isLabel && !isLeading) groupLabel = text;
        yield { text, ...headingPath, ...getLocator?.(rowIndex) };
      } else if (isLeading || (row.at(-1)?.isHeader && isDeclaredHeader(row) && listFilledCells(row).length > 1)) {
        headerRows.push({ row, rowIndex });
      } else {
        if (headerRows.length > 0)
          columnLabels = buildColumnLabels(headerRows.splice(0).map((header) => header.row)).map((label) =>
            truncateText(label, MAX_COLUMN_LABEL_CHARS),
          );
        const [values, labels] = labelCells(row, columnLabels, previousRow);
        previousRow = row;
        yield groupLabel
          ? createBlock(rowIndex, [groupLabel, ...values], ["", ...labels])
          : createBlock(rowIndex, values, labels);
      }
    }
  for (const header of headerRows) yield createBlock(header.rowIndex, ...labelCells(header.row, columnLabels));
}
