import { buildColumnLabels, countHeaderRows, type ExpandedRow } from "./table-headers.ts";

/** A non-empty row of a worksheet or CSV file. */
export interface SheetRow {
  /** Starts at 1 and counts empty rows. */
  rowNumber: number;
  /** Trimmed. A cell that is merged across columns has its value in the first only. */
  values: string[];
  /** Maps the first column of each merged cell to its last. */
  mergedColumns?: Map<number, number>;
  isBold?: boolean;
}

export type ValueType = "empty" | "date" | "number" | "text";

export interface SheetHeader {
  rowCount: number;
  labels: string[];
  /** The type of nearly all values of each column, or undefined for a mixed or empty column. */
  columnTypes: (ValueType | undefined)[];
  /** The header is bold or uses common column names. */
  isExplicit: boolean;
}

const DATE =
  /^(\d{4}[-/]\d\d?([-/]\d\d?)?|\d\d?([-/.])\d\d?\3\d{2,4}|(\d\d?[- ])?\p{L}{3}[- ](\d\d?, )?\d{2,4})([ T]\d\d?:.*)?$/u;
const NUMBER = /^\P{L}*\p{Nd}\P{L}*([eE][-+]?\d+|\p{L}{1,3})?$|^[A-Z]{3} ?\P{L}*\d$/u;
/** The common case, tested first because every row of a large file is classified. */
const PLAIN_NUMBER = /^\d+(\.\d+)?$/;
const MISSING_VALUE = /^([-–—?.]*|n\/?a|null|nan|none|-?inf(inity)?|#[A-Z/0]+[!?]?)$/i;
const MAX_UNIT_CHARS = 8;
const YEAR = /^(19|20)\d\d$/;
const COLUMN_WORDS =
  "amount|balance|total|price|costs?|qty|quantity|count|units?|rate|value|pay|salary|revenue|sales|budget|score|weight|hours|stock|debit|credit|fee|age|year|date|name|description|status|type|category|e-?mail|phone|notes?|betrag|preis|menge|anzahl|datum|montant|prix|quantité|importe|precio|cantidad|fecha|importo|prezzo|bedrag|金額|金额|数量|日付|日期";
const COLUMN_NAME = new RegExp(String.raw`(^|[\s_(])(${COLUMN_WORDS})($|[\s_)])`, "i");
const EXACT_COLUMN_NAME = new RegExp(String.raw`^(${COLUMN_WORDS})( ?\(.*\))?$`, "i");
const MIN_TYPE_SHARE = 0.75;

export function classifyValue(value = ""): ValueType {
  if (PLAIN_NUMBER.test(value)) return "number";
  if (MISSING_VALUE.test(value)) return "empty";
  if (!/\p{Nd}/u.test(value)) return "text";
  return DATE.test(value) ? "date" : NUMBER.test(value) ? "number" : "text";
}

export const isQuantity = (type: ValueType | undefined): boolean => type === "number" || type === "date";
export function countValues({ values }: SheetRow): number {
  let valueCount = 0;
  for (const value of values) if (value) valueCount++;
  return valueCount;
}
export const getRowWidth = ({ values }: SheetRow): number => values.findLastIndex(Boolean) + 1;
export const followsEmptyRow = (row: SheetRow, previousRow: SheetRow): boolean =>
  row.rowNumber > previousRow.rowNumber + 1;

const hasQuantity = ({ values }: SheetRow): boolean =>
  values.some((value) => isQuantity(classifyValue(value)) && !YEAR.test(value));

export const hasNumber = ({ values }: SheetRow): boolean =>
  values.some((value) => classifyValue(value) === "number" && !YEAR.test(value));

/** Returns true for a row that is a header even without an empty row above it. */
export const isLabelRow = (row: SheetRow): boolean =>
  (row.isBold || row.values.some((value, column) => column > 0 && EXACT_COLUMN_NAME.test(value))) && !hasQuantity(row);

/** Ignores the first value, because the key of a row such as `Name,Alder` is a column name too. */
const countColumnNames = ({ values }: SheetRow): number =>
  values.filter(Boolean).filter((value, index) => index > 0 && value.length < 30 && COLUMN_NAME.test(value)).length;

function inferColumnTypes(rows: SheetRow[], columnCount: number): SheetHeader["columnTypes"] {
  return Array.from({ length: columnCount }, (_, column) => {
    const types = rows.map(({ values }) => classifyValue(values[column])).filter((type) => type !== "empty");
    return [...new Set(types)].find(
      (type) => types.filter((other) => other === type).length >= types.length * MIN_TYPE_SHARE,
    );
  });
}

function expandRow({ values, mergedColumns }: SheetRow, firstColumn: number, isHeader: boolean): ExpandedRow {
  const cells = values.map((text) => ({ text, isHeader }));
  for (const [first, last] of mergedColumns ?? [])
    for (let column = first + 1; column <= last; column++) cells[column] = cells[first] ?? { text: "", isHeader };
  return cells.slice(firstColumn);
}

/** Returns `rows` up to the next title or header that follows an empty row. */
function takeTableRows(rows: SheetRow[]): SheetRow[] {
  const end = rows.findIndex(
    (row, index) =>
      index > 1 &&
      followsEmptyRow(row, rows[index - 1] as SheetRow) &&
      !hasQuantity(row) &&
      rows.slice(0, index).some(hasQuantity),
  );
  return end < 0 ? rows : rows.slice(0, end);
}

/** Returns true for a title, or for a key and its value above a wider table or among other keys. */
function isPreamble(row: SheetRow, upcomingRows: SheetRow[], firstColumn: number): boolean {
  const [, nextRow = row] = upcomingRows;
  const values = row.values.slice(firstColumn, getRowWidth(row));
  const [key = ""] = values;
  const widerRows = upcomingRows.filter((other) => getRowWidth(other) > getRowWidth(row));
  if (key && values.length === 1) return widerRows.length > 0;
  // The first row of a header of several has empty, merged or repeated cells, or is above an empty cell.
  if (values.includes("") || new Set(values).size < values.length || row.mergedColumns || !nextRow.values[firstColumn])
    return false;
  if (widerRows.includes(nextRow) && !hasQuantity(nextRow)) return true;
  if (values.length > 2) return false;
  if (key.endsWith(":")) return true;
  if (row.isBold || countColumnNames(row) > 0) return false;
  return (
    widerRows.length >= upcomingRows.length / 3 ||
    widerRows.some((other) => !hasQuantity(other)) ||
    (COLUMN_NAME.test(key) && COLUMN_NAME.test(nextRow.values[firstColumn] ?? ""))
  );
}

/** Returns true if `rows[0]` names its columns with common words, or with dates above numbers. */
function hasColumnNames([firstRow, ...body]: [SheetRow, ...SheetRow[]]): boolean {
  if (!hasQuantity(firstRow)) {
    const nameCount = countColumnNames(firstRow);
    return nameCount > 0 && body.filter((row) => countColumnNames(row) >= nameCount).length <= body.length / 2;
  }
  const bodyTypes = inferColumnTypes(body, firstRow.values.length);
  const periods = firstRow.values.filter(
    (value, column) => classifyValue(value) === "date" && bodyTypes[column] === "number",
  );
  return periods.length > 1 && !hasNumber(firstRow);
}

/** Returns true if a row of text above the first quantity of `body` may be the real header, and `header` a preamble. */
function hasRivalHeader(header: SheetRow, body: SheetRow[]): boolean {
  const dataIndex = body.findIndex((row) => row.values.some((value) => isQuantity(classifyValue(value))));
  const dataValues = body.slice(dataIndex).map(({ values }) => values);
  const labelsQuantity = (value: string, column: number): boolean =>
    classifyValue(value) === "text" &&
    !/\d$/.test(value) &&
    dataValues.every((values) => classifyValue(values[column]) !== "text");
  return body
    .slice(0, Math.max(0, dataIndex))
    .some(
      (row) =>
        !(header.isBold && !row.isBold) &&
        countValues(row) >= countValues(header) &&
        (getRowWidth(row) > getRowWidth(header) || countColumnNames(row) >= countColumnNames(header)) &&
        row.values.some(labelsQuantity),
    );
}

/** Returns the values of the first row of `body` if they are units: short, without digits, and above quantities only. */
function findUnits([row, ...laterRows]: SheetRow[]): string[] | undefined {
  const types = inferColumnTypes(laterRows, row?.values.length ?? 0);
  const isUnit = (value: string, column: number): boolean =>
    !value || (value.length <= MAX_UNIT_CHARS && !/\d/.test(value) && isQuantity(types[column]));
  return row && !row.values[0] && row.values.every(isUnit) ? row.values : undefined;
}

/** Returns the header that starts at the first of `upcomingRows`, or undefined if its labels are in doubt. */
export function detectHeader(upcomingRows: SheetRow[]): SheetHeader | undefined {
  const rows = takeTableRows(upcomingRows);
  const [firstRow, ...laterRows] = rows;
  if (!firstRow || laterRows.length === 0) return undefined;
  const firstColumn = Math.min(...rows.map(({ values }) => values.findIndex(Boolean)));
  if (isPreamble(firstRow, upcomingRows, firstColumn)) return undefined;
  const isBold = Boolean(firstRow.isBold) && laterRows.some((row) => !row.isBold);
  if (!isBold && hasNumber(firstRow)) return undefined;
  const isExplicit = isBold || hasColumnNames([firstRow, ...laterRows]);
  const bodyTypes = inferColumnTypes(laterRows, firstRow.values.length);
  const labelsQuantities =
    bodyTypes.some(isQuantity) &&
    firstRow.values.every((value, column) => !isQuantity(bodyTypes[column]) || classifyValue(value) === "text");
  const grid = rows.map((row) =>
    expandRow(row, firstColumn, row === firstRow ? isExplicit || labelsQuantities : isBold && Boolean(row.isBold)),
  );
  const labelRowCount = countHeaderRows(grid);
  const units = findUnits(rows.slice(labelRowCount));
  const rowCount = labelRowCount + (units ? 1 : 0);
  const lastHeaderRow = rows[labelRowCount - 1];
  const body = rows.slice(rowCount);
  if (!lastHeaderRow || hasRivalHeader(lastHeaderRow, body)) return undefined;
  // Several keys in one row are the fields of a form.
  if (rows.slice(0, rowCount).some(({ values }) => values.filter((value) => value.endsWith(":")).length > 1))
    return undefined;
  const labels = [...Array<string>(firstColumn).fill(""), ...buildColumnLabels(grid.slice(0, labelRowCount))].map(
    (label, column) => (classifyValue(units?.[column]) === "text" ? `${label} (${units?.[column]})`.trim() : label),
  );
  // A header labels most of the values below it.
  const isLabelled = body.flatMap(({ values }) =>
    values.flatMap((value, column) => (value && column > firstColumn ? Boolean(labels[column]) : [])),
  );
  if (isLabelled.filter(Boolean).length < isLabelled.length / 2) return undefined;
  // Remarks and ragged rows are compared with the types, so they must not determine them.
  const completeRows = body.filter((row) => getRowWidth(row) === labels.findLastIndex(Boolean) + 1);
  const columnTypes = inferColumnTypes(completeRows.length > 0 ? completeRows : body, labels.length);
  return { rowCount, labels, columnTypes, isExplicit };
}
