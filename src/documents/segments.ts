import { splitSentences } from "../text/sentences.ts";

export const MAX_SEGMENT_CHARS = 32_768;
const BOUNDARY_SEARCH_CHARS = 2000;

/** Returns the index of the last sentence boundary in `text`, else word boundary, else code point boundary. */
function findLastBoundary(text: string): number {
  const sentences = splitSentences(text);
  if (sentences.length > 1) return text.lastIndexOf(sentences.at(-1) ?? "");
  const wordIndex = text.lastIndexOf(" ") + 1;
  return wordIndex || text.length - (/[\ud800-\udbff]$/.test(text) ? 1 : 0);
}

/**
 * Splits `text` into segments of at most MAX_SEGMENT_CHARS, whose concatenation is `text`.
 * A global regular expression replacement allocates tens of bytes per match, so its input must be bounded.
 */
export function* splitAtBoundaries(text: string): Generator<string, void> {
  let start = 0;
  while (text.length - start > MAX_SEGMENT_CHARS) {
    const searchStart = start + MAX_SEGMENT_CHARS - BOUNDARY_SEARCH_CHARS;
    const end = searchStart + findLastBoundary(text.slice(searchStart, start + MAX_SEGMENT_CHARS));
    yield text.slice(start, end);
    start = end;
  }
  yield text.slice(start);
}
