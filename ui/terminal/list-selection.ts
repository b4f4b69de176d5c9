import { frontEnd } from "../../graph/index.ts";
import type { KeyPress } from "./key-bindings.ts";
import { theme } from "./theme.ts";

export const numberItems = (items: string[]): string[] =>
  items.map((item, index) => `${index + 1}. ${frontEnd.toSingleLine(item)}`);

/** Returns at most `maxRowCount` rows around `selectedIndex`, with a marker on the selected row. */
export function formatSelectionRows(items: string[], selectedIndex: number, maxRowCount: number): string[] {
  const startIndex = Math.max(0, Math.min(selectedIndex - (maxRowCount >> 1), items.length - maxRowCount));
  return items
    .slice(startIndex, startIndex + maxRowCount)
    .map((item, offset) =>
      startIndex + offset === selectedIndex ? `${theme.accent("❯")} ${theme.bold(item)}` : `  ${item}`,
    );
}

/** Returns the new index after Up or Down, wrapping at both ends, or undefined for any other key. */
export function moveSelection(selectedIndex: number, itemCount: number, { action }: KeyPress): number | undefined {
  const delta = action === "down" ? 1 : action === "up" ? -1 : 0;
  return delta && itemCount > 0 ? (selectedIndex + delta + itemCount) % itemCount : undefined;
}
