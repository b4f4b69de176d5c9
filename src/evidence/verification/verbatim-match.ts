import { toSingleLine, truncateText } from "../../text/sanitize.ts";
import { findVerbatim, isMath, type Segment } from "../../text/verbatim.ts";
import type { Passage } from "../../types.ts";

export interface Range {
  start: number;
  end: number;
}

/** Whether `index` is inside an identifier or a number of `text`. */
const splitsToken = (text: string, index: number): boolean =>
  /\w\0\w|\d\0\.\d|\d\.\0\d/.test(`${text.slice(Math.max(0, index - 2), index)}\0${text.slice(index, index + 2)}`);

/** The first range of `text` that equals `content`, ignoring whitespace. `rows` does not match inside `arrows`. */
export function locateContent(content: string, text: string): Range | undefined {
  // A long code block is stored as several passages, so the fences between two of them are skipped.
  const characters = [...text.matchAll(/^`{3,}\n`{3,}[\w+#-]*$|(\S)/gm)].filter(([, character]) => character);
  const compactText = characters.map(([character]) => character).join("");
  const compactContent = content.normalize("NFC").replace(/\s/g, "");
  if (!compactContent) return undefined;
  for (
    let offset = compactText.indexOf(compactContent);
    offset >= 0;
    offset = compactText.indexOf(compactContent, offset + 1)
  ) {
    const start = characters[offset]?.index ?? 0;
    const end = (characters[offset + compactContent.length - 1]?.index ?? 0) + 1;
    if (!splitsToken(text, start) && !splitsToken(text, end)) return { start, end };
  }
  return undefined;
}

export const describeMismatch = (segment: Segment): string =>
  `the ${isMath(segment) ? "formula" : "code"} ${truncateText(toSingleLine(segment.content), 80)} is not in the source`;

/** The code and formulas of `claim` that `text` does not hold. */
export const findUnsupportedVerbatim = (claim: string, text: string): Segment[] =>
  [...findVerbatim(claim)].filter(({ content }) => !locateContent(content, text));

export const sortByPosition = (passages: Passage[]): Passage[] =>
  passages.toSorted((a, b) => a.source.id - b.source.id || a.position - b.position);

/** The ranges of `passages`, all of one source, that together equal `content`. Empty if there is no match. */
export function quoteContent(content: string, passages: Passage[]): { passage: Passage; text: string }[] {
  const ordered = sortByPosition([...new Map(passages.map((passage) => [passage.id, passage])).values()]);
  const range = locateContent(content, ordered.map(({ text }) => text).join("\n"));
  if (!range) return [];
  let offset = 0;
  return ordered.flatMap((passage) => {
    const text = passage.text.slice(Math.max(0, range.start - offset), Math.max(0, range.end - offset));
    offset += passage.text.length + 1;
    return text ? { passage, text } : [];
  });
}
