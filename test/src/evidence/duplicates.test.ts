import { expect, test } from "vitest";
import { isSameStatement } from "../../../src/evidence/duplicates.ts";

const STATEMENT = "The old stone tower on Varnholm island is 47 metres tall from base to lantern.";

test.each([
  ["The old", "This old", true],
  ["47", "52", false],
  ["Varnholm", "Aldmouth", false],
  ["is 47", "is not 47", false],
])("with %j replaced by %j, isSameStatement is %s", (original, replacement, expected) =>
  expect(isSameStatement(STATEMENT, STATEMENT.replace(original, replacement))).toBe(expected),
);
