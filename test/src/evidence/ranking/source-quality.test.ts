import { expect, test } from "vitest";
import { rateSource } from "../../../../src/evidence/ranking/source-quality.ts";

test.each([
  ["https://www.coast.gov/lights", 1],
  ["https://marine.coast.ac.uk/lights", 1],
  ["https://lights.europa.eu/", 1],
  ["https://journal.example/doi/10.1234/lights", 1],
  ["https://coast.example/lights", 0],
  ["https://coast.gov.example/lights", 0],
  ["https://noteuropa.eu/lights", 0],
  ["https://coast.example/essay-on-lights", 0],
  ["file:///notes/lights.md", 0],
  ["https://free-essays.example/lights", -1],
  ["https://coast.example/shop/lamps", -1],
  ["https://coast.edu/store/lamps", -1],
])("%s is rated %i", (url, expected) => expect(rateSource({ url })).toBe(expected));
