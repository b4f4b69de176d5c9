import { splitIntoPassages } from "../../src/documents/chunking.ts";
import { parsePlainText } from "../../src/documents/parsers/markdown.ts";
import type { Passage } from "../../src/types.ts";

const MAX_PASSAGES = 100_000;

export function buildPassages(id: number, title: string, text: string): Passage[] {
  const source = { visibility: "public" as const, id, title, url: `https://page.example/${id}` };
  return splitIntoPassages(parsePlainText(text).blocks).map((block, position) => ({
    ...block,
    id: id * MAX_PASSAGES + position,
    position,
    source,
  }));
}

export const createNeighbourLookup =
  (passages: Passage[]) =>
  ({ id }: Passage): Passage[] =>
    passages.filter((other) => Math.abs(other.id - id) === 1);
