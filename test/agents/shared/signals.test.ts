import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseSignal } from "../../../agents/shared/signals.ts";

const PROPERTY_OPTIONS = { seed: 7, numRuns: 300 };

test("property: a signal is found after any decoration, and never inside a line", async () => {
  const decoration = fc.constantFrom("", "**", "# ", "> ", "`", "- ", '"');
  const words = fc.stringMatching(/^[a-z]{1,8}( [a-z]{1,8}){0,4}$/);
  await fc.assert(
    fc.property(decoration, words, (marker, prose) => {
      expect(parseSignal(`so ${prose}\n${marker}CONTINUE: ${prose}`, ["SUFFICIENT", "CONTINUE"])).toMatchObject({
        signal: "CONTINUE",
        detail: prose,
      });
      expect(parseSignal(`so ${prose} ${marker}SUFFICIENT: yes`, ["SUFFICIENT"])).toBeUndefined();
    }),
    PROPERTY_OPTIONS,
  );
});
