import { useWindowSize } from "ink";
import type { ReactNode } from "react";
import { theme } from "../theme.ts";
import { wrapText } from "../wrap-text.ts";
import { TextRows } from "./text-rows.tsx";

const NO_BREAK_SPACE = "\u00a0";

/** Wraps between `hints`, never inside one. */
export function KeyHints({ hints }: { hints: string[] }): ReactNode {
  const { columns } = useWindowSize();
  const lines = wrapText(hints.map((hint) => hint.replaceAll(" ", NO_BREAK_SPACE)).join("  "), columns - 1)
    .map((line) => line.replaceAll(NO_BREAK_SPACE, " ").replaceAll("  ", " · "))
    .map((line) => theme.dim(line.slice(0, columns + 20)));
  return <TextRows lines={lines} />;
}
