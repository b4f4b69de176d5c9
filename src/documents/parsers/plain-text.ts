import { decodeChunks } from "../../text/decode.ts";
import type { Block } from "../../types.ts";
import { splitAtBoundaries } from "../segments.ts";
import type { ParsedDocument } from "./parser.ts";

const PARAGRAPH_BREAK = /(?:\r?\n|\r(?!\n))[ \t]*[\r\n]/;

/** Yields the paragraphs of the concatenated `chunks`. A long paragraph is yielded in segments. */
export function* readParagraphs(chunks: Iterable<string>): Generator<Block, void> {
  let pendingText = "";
  for (const chunk of chunks) {
    const segments = (pendingText + chunk)
      .split(PARAGRAPH_BREAK)
      .flatMap((paragraph) => [...splitAtBoundaries(paragraph)]);
    pendingText = segments.pop() ?? "";
    for (const text of segments) yield { text, heading: "" };
  }
  yield { text: pendingText, heading: "" };
}

export const parsePlainTextFile = (bytes: Uint8Array): ParsedDocument => ({
  blocks: readParagraphs(decodeChunks(bytes)),
});
