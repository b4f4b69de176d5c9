import wrapAnsi from "wrap-ansi";

/** Splits `text` into lines of at most `width` terminal cells. */
export const wrapText = (text: string, width: number): string[] =>
  wrapAnsi(text, Math.max(4, width), { hard: true }).split("\n");
