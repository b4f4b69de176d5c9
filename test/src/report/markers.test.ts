import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseDraft } from "../../../src/report/draft.ts";
import { normalizeMarkers, readMarkers } from "../../../src/report/markers.ts";

const STYLES =
  String.raw`[N] [[N]] [^N] [^N^] ^[N] [#N] [docN] [doc_N] [SN] 【N】 【N†L1-L3】 【N†source】 【N:0†source】 ［N］ \[N\]
  <sup>N</sup> <sup>[N]</sup> <cite>N</cite> [[N]](https://made.example) [citation:N]`
    .split(/\s+/)
    .concat("[Source N]", "(Source N)", "[cite: N]", "[N, p. 2]", "[N, pp. 2-3]", "[Document N, section 4.1]", "[ N ]");

test("every citation style yields its passage number and leaves only the sentence", async () => {
  const citation = fc.record({
    sentence: fc.constantFrom("The lamp was lit in 1871", "The tower is tall", "It covers 90 m² of rock"),
    style: fc.constantFrom(...STYLES),
    number: fc.integer({ min: 1, max: 40 }),
    layout: fc.constantFrom("%.", " %.", ".%", ". %"),
  });
  await fc.assert(
    fc.property(fc.array(citation, { minLength: 1, maxLength: 4 }), (citations) => {
      const reply = citations
        .map(({ sentence, style, number, layout }) => sentence + layout.replace("%", style.replace("N", number)))
        .join(" ");
      expect(parseDraft(reply, false).flatMap(({ lines }) => lines.flat())).toEqual(
        citations.map(({ sentence, number }) => ({ text: `${sentence}.`, markers: [number] })),
      );
    }),
    { seed: 7, numRuns: 500 },
  );
});

test.each([
  ["[1, p. 2; 3, pp. 4-5]", [1, 3]],
  ["[1, p. 2, 3, p. 4]", [1, 3]],
  ["[Source 1, Source 4]", [1, 4]],
  ["[[1], [2]]", [1, 2]],
  ["[1 and 3]", [1, 3]],
  ["tall.¹²", [12]],
  ["tall,¹˒³", [1, 3]],
  ["tall<sup>1-3</sup>", [1, 2, 3]],
  ["90 m<sup>2</sup><sup>[3]</sup>", [3]],
])("%s cites %j", (text, expected) => expect(readMarkers(normalizeMarkers(text))).toEqual(expected));

test.each(["10<sup>6</sup>", "10⁻¹²", "5 km²", "E = mc²", "(a + b)²", "of ¹⁴C", "Ca²⁺", "[sic]", "(1871)", "[p. 2]"])(
  "%s is no marker",
  (text) => expect(normalizeMarkers(text)).toBe(text),
);
