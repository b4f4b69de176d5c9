export interface GridCell {
  text: string;
  rowSpan?: number;
  columnSpan?: number;
  isHeader?: boolean;
}

/** As in HTML, a row omits the positions that a merged cell covers. A string is a cell with no other property. */
export type GridRow = readonly (GridCell | string)[];

/** One cell per column. A merged cell is the same object at each position that it covers. */
export type ExpandedRow = GridCell[];

/** The limit of the HTML standard. */
const MAX_COLUMN_SPAN = 1000;
export const HEADER_SAMPLE_ROWS = 40;
const MAX_HEADER_ROWS = 4;
const MAX_LABEL_CHARS = 60;

export function* expandMergedCells(rows: Iterable<GridRow>): Generator<ExpandedRow, void> {
  let openCells: { cell: GridCell; column: number; remainingRows: number }[] = [];
  for (const row of rows) {
    const expandedRow: ExpandedRow = [];
    for (const { cell, column } of openCells) expandedRow[column] = cell;
    if (openCells.length > 0) openCells = openCells.filter((openCell) => --openCell.remainingRows > 0);
    let column = 0;
    for (const source of row) {
      const cell: GridCell =
        typeof source === "string" ? { text: source.trim() } : { ...source, text: source.text.trim() };
      const remainingRows = (cell.rowSpan ?? 1) - 1;
      while (expandedRow[column]) column++;
      // Past the limit, spans are ignored, so that the width of a row stays linear in its cell count.
      const end = Math.max(column + 1, Math.min(column + (cell.columnSpan || 1), MAX_COLUMN_SPAN));
      for (; column < end; column++) {
        expandedRow[column] = cell;
        if (remainingRows > 0 && column < MAX_COLUMN_SPAN) openCells.push({ cell, column, remainingRows });
      }
    }
    for (; column < expandedRow.length; column++) expandedRow[column] ??= { text: "" };
    yield expandedRow;
  }
}

export const listFilledCells = (row: ExpandedRow): GridCell[] => [...new Set(row)].filter(({ text }) => text);

type ValueType = "missing" | "year" | "number" | "identifier" | "text";

function classifyValue(text = ""): ValueType {
  if (/^([-–—?.]*|n\/?a|null|nan|none|tb[cd]|unknown)$/i.test(text)) return "missing";
  if (/^(19|20)\d\d([-–/](\d\d|(19|20)\d\d))?$/.test(text)) return "year";
  if (/^[-−+(<>~≈]?\s?(\p{Sc}|[A-Z]{3} )?\s?[-−]?\.?\d[\d\s.,:/'’TZ+–-]*(\s?[^\s\d]{1,4})?\)?$/u.test(text))
    return "number";
  return /^(\S+@\S+|https?:\S+|true|false|yes|no|[A-Z]{1,5}[-_]?\d{3,}\w*)$/i.test(text) ? "identifier" : "text";
}

/** Returns true if the markup declares `row` a header. A bold row of totals has header cells too, but holds numbers. */
export function isDeclaredHeader(row: ExpandedRow, allowsNumbers = false): boolean {
  const cells = listFilledCells(row);
  if (cells.length === 0 || !cells.every(({ isHeader }) => isHeader)) return false;
  return allowsNumbers || cells.every(({ text }) => classifyValue(text) !== "number");
}

/** Returns true if `row` has one value, which is merged across all columns or stands alone in the first of several. */
export function isTitleRow(row: ExpandedRow, columnCount: number): boolean {
  if (columnCount < 2 || !row[0]?.text || listFilledCells(row).length !== 1) return false;
  return row[0] === row[columnCount - 1] || (row[0] !== row[1] && (columnCount > 2 || row.length === 1));
}

const COMMON_LABEL =
  /(^|[\s_])(names?|id|title|type|kind|category|description|status|notes?|comments?|date|value|key|item|product|city|country|region|address|e-?mail|phone|role|department|owner|author|question|answer|term|definition|meaning|code|label|text|option|parameter|field|feature|task|location|language|nom|nombre|nome|titel|titre|typ|beschreibung|ort|stadt|ville|ciudad|名前|氏名|名称|姓名|項目|项目)$/i;

/** Infers a header over columns that hold only text. Without evidence there is none, since a wrong label misleads. */
function isTextHeader(row: ExpandedRow, body: ExpandedRow[], prefersHeader: boolean): boolean {
  const labels = listFilledCells(row).map(({ text }) => text);
  if (labels.some((label) => label.length > MAX_LABEL_CHARS)) return false;
  if (row.some(({ text }, column) => text && body.some((bodyRow) => bodyRow[column]?.text === text))) return false;
  const hasOnlyInFirstRow = (pattern: RegExp): boolean =>
    labels.every((label) => pattern.test(label)) &&
    !body.some((bodyRow) => listFilledCells(bodyRow).every(({ text }) => pattern.test(text)));
  const countCommonLabels = (cells: ExpandedRow): number => cells.filter(({ text }) => COMMON_LABEL.test(text)).length;
  return (
    (prefersHeader && labels.length > 2) ||
    (!row[0]?.text && body.every((bodyRow) => bodyRow[0]?.text)) ||
    body.every((bodyRow) => countCommonLabels(bodyRow) < countCommonLabels(row)) ||
    hasOnlyInFirstRow(/^[\p{Ll}\d_]+$/u) ||
    hasOnlyInFirstRow(/^[\p{Lu}\d_ ]+$/u)
  );
}

/** Compares `row` with the columns of `body` that hold no text. Returns undefined if there are none. */
function contrastsWithBody(row: ExpandedRow, body: ExpandedRow[]): boolean | undefined {
  const columns = row.flatMap(({ text }, column) => {
    const types = body.map((bodyRow) => classifyValue(bodyRow[column]?.text)).filter((type) => type !== "missing");
    const type = classifyValue(text);
    const getShare = (expected: ValueType): number => types.filter((other) => other === expected).length / types.length;
    if (type === "missing" || !(getShare("text") <= 0.5)) return [];
    return [{ type, isLabel: type === "text" || (type === "year" && getShare("year") <= 0.5) }];
  });
  if (columns.length === 0) return undefined;
  // A single number between 1900 and 2099 may be a quantity.
  return columns.every(({ isLabel }) => isLabel) && (columns.length > 1 || columns[0]?.type === "text");
}

/** Returns true if `upper` groups the columns of `lower`, or `lower` holds the units of `upper`. */
function continuesHeader(upper: ExpandedRow, lower: ExpandedRow): boolean {
  // An empty corner alone is no evidence: a comparison table has one above a first row of text.
  const hasGroups = lower.some(({ text }, column) => {
    if (!text || column === 0) return false;
    const upperText = upper[column]?.text;
    return !upperText || upperText === upper[column - 1]?.text || (!upper[0]?.text && text === lower[column - 1]?.text);
  });
  return hasGroups || listFilledCells(lower).every(({ text }) => /^[([].*[)\]]$/.test(text));
}

export const countColumns = (rows: ExpandedRow[]): number =>
  Math.max(0, ...rows.map((row) => row.findLastIndex(({ text }) => text) + 1));

/** Like `inferHeaderRowCount`, for expanded rows. */
export function countHeaderRows(rows: ExpandedRow[], prefersHeader = false): number {
  const columnCount = countColumns(rows);
  const start = rows.findIndex((row) => listFilledCells(row).length > 0 && !isTitleRow(row, columnCount));
  const [firstRow, ...body] = start < 0 ? [] : rows.slice(start);
  if (!firstRow || body.length === 0) return 0;
  let end = start + 1;
  const canExtend = (): boolean => end < rows.length - 1 && end - start < MAX_HEADER_ROWS;
  if (isDeclaredHeader(firstRow, true)) {
    const continuesDeclaredHeader = (upper: ExpandedRow, lower: ExpandedRow): boolean =>
      isDeclaredHeader(lower, continuesHeader(upper, lower)) && !isTitleRow(lower, columnCount);
    while (canExtend() && continuesDeclaredHeader(rows[end - 1] ?? [], rows[end] ?? [])) end++;
  } else {
    // Header cells beside data cells are row headers.
    if (columnCount === 2 && firstRow[0]?.isHeader && firstRow[0].text) return 0;
    if (
      !(contrastsWithBody(firstRow, body) ?? isTextHeader(firstRow, body, prefersHeader)) &&
      !isGroupRow(firstRow, body)
    )
      return 0;
  }
  const isSubheader = (row: ExpandedRow): boolean =>
    continuesHeader(rows[end - 1] ?? [], row) && contrastsWithBody(row, rows.slice(end + 1)) === true;
  while (canExtend() && isSubheader(rows[end] ?? [])) end++;
  return end;
}

/** Returns true if `row` groups the columns of a header in the first row of `body`. */
const isGroupRow = (row: ExpandedRow, [nextRow = [], ...body]: ExpandedRow[]): boolean =>
  continuesHeader(row, nextRow) &&
  row.every(({ text }) => classifyValue(text) !== "number") &&
  contrastsWithBody(nextRow, body) === true;

/** Returns the label of each column: the distinct texts of `headerRows` above it, from top to bottom. */
export function buildColumnLabels(headerRows: ExpandedRow[]): string[] {
  const lastLabels = headerRows.at(-1)?.map(({ text }) => text) ?? [];
  const isRepeated = (label = ""): boolean =>
    label !== "" && lastLabels.indexOf(label) !== lastLabels.lastIndexOf(label);
  const columnCount = Math.max(0, ...headerRows.map((row) => row.length));
  const textRows = headerRows.map((row, rowIndex) => {
    let groupLabel = "";
    return Array.from({ length: columnCount }, (_, column) => {
      // An export without merged cells has a group's label in its first column only.
      const isInGroup = rowIndex < headerRows.length - 1 && isRepeated(lastLabels[column]);
      groupLabel = row[column]?.text || (isInGroup ? groupLabel : "");
      return groupLabel;
    });
  });
  return Array.from({ length: columnCount }, (_, column) =>
    [...new Set(textRows.map((row) => row[column]).filter(Boolean))].join(" "),
  );
}
