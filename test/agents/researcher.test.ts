import { expect, test } from "vitest";
import { parseAssessment } from "../../agents/researcher.ts";

const createReply = (text) => ({ text, cutShort: false });

test.each([
  ["SUFFICIENT: fine", "SUFFICIENT"],
  ["Let me see.\n> **Sufficient.**", "SUFFICIENT"],
  ["INSUFFICIENT: more", undefined],
  ["The results are not SUFFICIENT: more is needed", undefined],
  ["Sufficient detail is still lacking.\nCONTINUE: dates\n1. Lamp | lamp dates", "CONTINUE"],
  ["PLAN: go", undefined],
])("parses %j as %s", (text, signal) => expect(parseAssessment(createReply(text))?.signal).toBe(signal));
