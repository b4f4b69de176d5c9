import { expect, test } from "vitest";
import { verifyClaim } from "../../../../src/evidence/verification/verify-claim.ts";
import { FALSE_CLAIMS } from "../false-claims.ts";
import { createPassage, createScope, isAccepted, TOWER, verifyAgainstText } from "../fixtures.ts";

test.each(FALSE_CLAIMS)("without a model, %s is rejected", async (claim, evidence, question) =>
  expect(await isAccepted(claim, evidence, { question })).toBe(false),
);

test.each([
  ["The tower is 47 metres tall.", [1]],
  ["There is no evidence that the tower leans.", [1]],
  ["The lamp burned paraffin.", [2]],
  ["The tower is 47 metres tall and the lamp burned paraffin.", undefined],
  ["The keeper drowned the following year.", undefined],
  ["The main facts are:", []],
])("without a model or a marker, %s cites the passages %j", async (text, expected) => {
  const pool = [
    createPassage(`${TOWER} There is no evidence that the tower leans.`),
    createPassage("The lamp burned paraffin.", 2),
  ];
  const { quotes } = await verifyClaim({ text, cited: [] }, createScope(pool));
  expect(quotes?.map(({ passage }) => passage.id)).toEqual(expected);
});

test.each([
  ["The whole tower is 47 metres in height.", "The tower is 47 metres tall and was first lit on 3 May 1871."],
  ["The tower is 52 metres tall.", "The tower is 47 metres tall and was first lit on 3 May 1871."],
  ["Der Turm ist 47 Meter hoch und wurde von der Stadt bezahlt.", TOWER],
  ["Bananas ripen quickly beside apples.", undefined],
])("without a model, the replacement of %s is %j", async (claim, expected) => {
  const { reason, replacement } = await verifyAgainstText(claim, TOWER);
  expect([typeof reason, replacement?.text]).toEqual(["string", expected]);
});
