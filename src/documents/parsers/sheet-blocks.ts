import { createTableRow } from "../../text/table-row.ts";
import type { Block } from "../../types.ts";
import {
  classifyValue,
  countValues,
  detectHeader,
  followsEmptyRow,
  getRowWidth,
  hasNumber,
  isLabelRow,
  isQuantity,
  type SheetHeader,
  type SheetRow,
} from "./sheet-headers.ts";

const LOOKAHEAD_ROWS = 30;
const TOTAL_CAPTION = /^((sub-?|grand )?totals?|summe|gesamt|totale|totaal|合計|合计|итого):?$/i;

/** Yields each row followed by the rows after it, in one array that is reused. */
function* addLookahead(rows: Iterable<SheetRow>): Generator<SheetRow[], void> {
  const queue: SheetRow[] = [];
  for (const row of rows) {
    if (queue.push(row) < LOOKAHEAD_ROWS) continue;
    yield queue;
    queue.shift();
  }
  for (; queue.length > 0; queue.shift()) yield queue;
}

/** Returns true if `row` has no quantity in any column where the rows of `header` have them. */
const replacesQuantities = ({ values, isBold }: SheetRow, { columnTypes }: SheetHeader): boolean =>
  (isBold || columnTypes.some(isQuantity)) &&
  columnTypes.every((type, column) => !isQuantity(type) || !isQuantity(classifyValue(values[column])));

/** Returns true if each value of `row` has its column's type. The first may be a caption such as "Total". */
function matchesColumns({ values }: SheetRow, { columnTypes }: SheetHeader): boolean {
  const firstColumn = values.findIndex(Boolean);
  return values.every((value, column) => {
    const type = classifyValue(value);
    if (type === "empty" || (type === "text" && column === firstColumn)) return true;
    return column < columnTypes.length ? type === (columnTypes[column] ?? type) : type === "text";
  });
}

/** Returns false for a remark, and for a row whose values an added or omitted delimiter may have shifted. */
function acceptsLabels(row: SheetRow, header: SheetHeader, isDelimited: boolean): boolean {
  const { labels, columnTypes } = header;
  const isRagged =
    isDelimited &&
    (getRowWidth(row) > labels.length || (row.values.length < labels.length && Boolean(labels[row.values.length])));
  const valueCount = countValues(row);
  if (valueCount > 2 && !isRagged) return true;
  const firstLabelColumn = labels.findIndex(Boolean);
  const labelCount = labels.findLastIndex(Boolean) + 1 - firstLabelColumn;
  if (valueCount === 1 && labelCount > 1 && getRowWidth(row) <= firstLabelColumn + 1) return false;
  if (!isRagged) return getRowWidth(row) > firstLabelColumn + 2 || labelCount <= 2 || matchesColumns(row, header);
  return row.values.some((value, column) => value && isQuantity(columnTypes[column])) && matchesColumns(row, header);
}

/** A cell that is merged across columns has the labels of them all. The caption of a total has none. */
function listLabels({ values, mergedColumns }: SheetRow, labels: string[]): string[] {
  const isTotal = TOTAL_CAPTION.test(values[0] ?? "");
  if (!mergedColumns && !isTotal && values.length === labels.length) return labels;
  return values.map((_, column) =>
    isTotal && column === 0
      ? ""
      : [...new Set(labels.slice(column, (mergedColumns?.get(column) ?? column) + 1).filter(Boolean))].join(", "),
  );
}

/** Tracks which header, if any, applies to each row of a sheet. */
class HeaderTracker {
  header: SheetHeader | undefined;
  private remainingHeaderRows = 0;
  private previousRow: SheetRow | undefined;
  /** The width of the last row that has more than one value. */
  private previousWidth = 0;

  /** Returns true if `row` is part of a header. `upcomingRows` starts with `row`. */
  consumeRow(row: SheetRow, upcomingRows: SheetRow[]): boolean {
    if (this.remainingHeaderRows === 0) this.updateHeader(row, upcomingRows);
    this.previousRow = row;
    if (countValues(row) > 1) this.previousWidth = getRowWidth(row);
    if (this.remainingHeaderRows === 0) return false;
    this.remainingHeaderRows--;
    return true;
  }

  private startTable(header: SheetHeader | undefined): void {
    this.header = header;
    this.remainingHeaderRows = header?.rowCount ?? 0;
  }

  private updateHeader(row: SheetRow, upcomingRows: SheetRow[]): void {
    const { header, previousRow, previousWidth } = this;
    const nextRow = upcomingRows[1] ?? row;
    const isSeparated = !previousRow || followsEmptyRow(row, previousRow) || countValues(previousRow) === 1;
    const hasNewWidth = getRowWidth(row) !== previousWidth && getRowWidth(nextRow) !== previousWidth;
    if (!isSeparated && (header || !hasNewWidth)) {
      // Among the rows of a table, text such as "pending" in place of a number is data.
      if (header && !replacesQuantities(row, header)) return;
      const candidate = isLabelRow(row) || (hasNewWidth && !hasNumber(row)) ? detectHeader(upcomingRows) : undefined;
      if (candidate && (isLabelRow(row) || candidate.isExplicit)) this.startTable(candidate);
      return;
    }
    const isDoubleSpaced = header && followsEmptyRow(nextRow, row) && !hasNewWidth && !isLabelRow(row);
    const isData = (hasNumber(row) && !hasNewWidth) || (isDoubleSpaced && !header.columnTypes.some(isQuantity));
    const candidate = isData ? undefined : detectHeader(upcomingRows);
    if (candidate) {
      const { isExplicit, columnTypes } = candidate;
      const hasNewTypes = header && columnTypes.join() !== header.columnTypes.join();
      const isNewTable = hasNewWidth || hasNewTypes || isExplicit || columnTypes.filter(isQuantity).length > 1;
      // If the row may equally be data or a header, neither its labels nor the previous ones are safe.
      this.startTable(isNewTable ? candidate : undefined);
    } else if (header && countValues(row) > 1 && !matchesColumns(row, header) && !matchesColumns(nextRow, header)) {
      this.startTable(undefined);
    }
  }
}

/**
 * Yields one block per row. A sheet may hold titles, keys with values, remarks and several tables,
 * and a row gets labels only from a header that certainly belongs to it. `sheet` is undefined for a CSV file.
 */
export function* createSheetBlocks(rows: Iterable<SheetRow>, sheet?: string): Generator<Block, void> {
  const tracker = new HeaderTracker();
  for (const upcomingRows of addLookahead(rows)) {
    const row = upcomingRows[0] as SheetRow;
    if (tracker.consumeRow(row, upcomingRows)) continue;
    const { header } = tracker;
    const labels = header && acceptsLabels(row, header, sheet === undefined) ? listLabels(row, header.labels) : [];
    const { kind, text, cells } = createTableRow(row.values, labels);
    yield sheet === undefined
      ? { kind, text, cells, heading: "" }
      : { kind, text, cells, heading: sheet, sheet, row: row.rowNumber };
  }
}
