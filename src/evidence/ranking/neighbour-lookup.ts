import type { Passage } from "../../types.ts";

/** Returns an in-memory lookup of the passages before and after a passage, among `preloadedPassages`. */
export function createNeighbourLookup(preloadedPassages: Passage[]): (passage: Passage) => Passage[] {
  const passageByKey = new Map(
    preloadedPassages.map((passage) => [`${passage.source.id} ${passage.position}`, passage]),
  );
  return ({ source, position }) =>
    [position - 1, position + 1].flatMap(
      (adjacentPosition) => passageByKey.get(`${source.id} ${adjacentPosition}`) ?? [],
    );
}
