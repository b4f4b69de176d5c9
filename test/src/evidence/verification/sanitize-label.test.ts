import { expect, test } from "vitest";
import { sanitizeLabel } from "../../../../src/evidence/verification/sanitize-label.ts";
import { createPassage, createScope, TOWER } from "../fixtures.ts";

test.each([
  ["Design by Petra Lindqvist", "Design by …"],
  ["Letters by Anna Holm", "Letters by Anna Holm"],
  ["Rise and Eventual Downfall", "Rise and Eventual Downfall"],
  ["Lamp of 1871", "Lamp of 1871"],
  ["Lamp of 1999", "Lamp of"],
  ["Tickets at towers.example", "Tickets at"],
])("the label %j becomes %j", (label, expected) =>
  expect(sanitizeLabel(label, createScope([createPassage(TOWER)]))).toBe(expected),
);
