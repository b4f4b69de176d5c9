import { expect, test } from "vitest";
import { createNeighbourLookup } from "../../../../src/evidence/ranking/neighbour-lookup.ts";

test("the lookup returns the adjacent passages of the same page, once each and in page order", () => {
  const createPassage = (pageId, position) => ({ source: { id: pageId }, position });
  const getNeighbours = createNeighbourLookup(
    [
      [1, 2],
      [1, 0],
      [1, 2],
      [2, 0],
      [1, 3],
    ].map((key) => createPassage(...key)),
  );
  expect(getNeighbours(createPassage(1, 1))).toEqual([createPassage(1, 0), createPassage(1, 2)]);
  expect(getNeighbours(createPassage(2, 0))).toEqual([]);
});
