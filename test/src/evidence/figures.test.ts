import { expect, test } from "vitest";
import { extractFigures } from "../../../src/evidence/figures.ts";

test.each([
  ["1.5 million", 1.5e6],
  ["1,500,000", 1.5e6],
  ["1,5 Mio.", 1.5e6],
  ["1.500.000", 1.5e6],
  ["1 500 000", 1.5e6],
  ["150万", 1.5e6],
  ["一百五十万", 1.5e6],
  ["$1.5m", 1.5e6],
  ["1億2500万", 1.25e8],
  ["75 to 200 million", 75e6],
  ["two hundred and ten", 210],
])("%s is %d", (text, value) => expect(extractFigures(text)[0].values).toContain(value));
