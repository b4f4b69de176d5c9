import { getTagName } from "./dom-inline.ts";
import type { GridCell } from "./table-grid.ts";

const MAX_DATA_CELL_CHARS = 2000;

/** Returns the outermost descendants of `parent` that match `names`, since a form may wrap rows or cells. */
const listOutermost = (parent: Element, names: RegExp): Element[] =>
  [...parent.children].flatMap((child) => (names.test(getTagName(child)) ? child : listOutermost(child, names)));

/** Returns the table's own rows by row group, with the footer last. */
function listRowGroups(table: Element): Element[][] {
  const groups: Element[][] = [[]];
  const footers: Element[][] = [];
  for (const child of table.children) {
    const name = getTagName(child);
    if (name === "tr") groups.at(-1)?.push(child);
    else if (name === "tfoot") footers.push(listOutermost(child, /^tr$/));
    else if (name !== "caption") groups.push(listOutermost(child, /^tr$/), []);
  }
  return [...groups, ...footers];
}

const listCells = (row: Element): Element[] => listOutermost(row, /^t[dh]$/);

/** Returns false if `table` only lays out a page or a code listing. */
export function isDataTable(table: Element): boolean {
  if (/^(presentation|none)$/.test(table.getAttribute("role") ?? "")) return false;
  const rows = listRowGroups(table).flat().map(listCells);
  const cells = rows.flat();
  if (cells.some((cell) => getTagName(cell) === "th")) return !table.querySelector("h1, h2");
  return (
    rows.some((row) => row.length > 1) &&
    !table.querySelector("table, h1, h2, h3, pre") &&
    cells.every((cell) => (cell.textContent?.length ?? 0) <= MAX_DATA_CELL_CHARS)
  );
}

function isBold(cell: Element): boolean {
  const boldText = [...cell.querySelectorAll("b, strong")].map((element) => element.textContent).join("");
  return boldText.replace(/\s/g, "") === cell.textContent?.replace(/\s/g, "");
}

const parseSpan = (cell: Element, attribute: string): number =>
  Math.max(0, Number.parseInt(cell.getAttribute(attribute) ?? "1", 10));

export function readTableGrid(table: Element, readCellText: (cell: Element) => string): GridCell[][] {
  const groups = listRowGroups(table);
  const firstRow = groups.flat()[0];
  const hasBoldHeader = firstRow !== undefined && listCells(firstRow).every(isBold);
  return groups.flatMap((rows) =>
    rows.map((row, rowIndex) => {
      const isHeaderRow = getTagName(row.parentNode as Node) === "thead" || (row === firstRow && hasBoldHeader);
      const remainingRows = rows.length - rowIndex;
      return listCells(row).map((cell) => {
        const rowSpan = parseSpan(cell, "rowspan");
        return {
          text: readCellText(cell),
          // A span of 0 extends to the end of the row group.
          rowSpan: rowSpan === 0 ? remainingRows : rowSpan || 1,
          columnSpan: parseSpan(cell, "colspan") || 1,
          isHeader: isHeaderRow || getTagName(cell) === "th",
        };
      });
    }),
  );
}
