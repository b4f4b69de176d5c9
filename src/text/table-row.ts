import type { Block, Cell } from "../types.ts";

export const CELL_SEPARATOR = " | ";
export const HEADER_SEPARATOR = ": ";

export const formatCell = ({ header, value }: Cell): string => (header ? header + HEADER_SEPARATOR + value : value);

/** Omits empty cells. If `headers` has one entry per value, each cell includes its header, so the row is self-contained. */
export function createTableRow(values: string[], headers: string[] = []): Pick<Block, "kind" | "text" | "cells"> {
  const hasHeaders = headers.length === values.length;
  const cells: Cell[] = [];
  let text = "";
  for (let index = 0; index < values.length; index++) {
    const cell = { header: (hasHeaders && headers[index]?.trim()) || undefined, value: values[index]?.trim() ?? "" };
    if (!cell.value) continue;
    cells.push(cell);
    text += (text && CELL_SEPARATOR) + formatCell(cell);
  }
  return { kind: "tableRow", text, cells };
}
