import { expect, test } from "vitest";
import { verifyReply } from "../../../agents/shared/verify-reply.ts";
import { listClaims } from "../../../src/report/render/layout.ts";
import { ACCEPT_ALL, createPassage, createScope } from "../evidence/fixtures.ts";

/** Both passages contain `evidence`, so the second is cited only if its marker is parsed. */
async function verifyWithMarker(reply, evidence) {
  const pool = [1, 2].map((id) => createPassage(evidence, id));
  const { parts } = await verifyReply({ text: reply }, [[pool[0]], [pool[1]]], createScope(pool, ACCEPT_ALL));
  return listClaims(parts).map(({ text, citations }) => [text, ...citations.map(({ passageId }) => passageId)]);
}

const SENTENCE = "The tower rises 47 metres above the rocks";

test.each(["【2†L1-L3】.", " [doc2].", " [2, p. 2].", "<sup>2</sup>.", " [[2]].", " [cite: 2].", " [#2]."])(
  "the citation style %s is read as a marker",
  async (marker) =>
    expect(await verifyWithMarker(SENTENCE + marker, "The tower is 47 metres tall.")).toEqual([[`${SENTENCE}.`, 2]]),
);

test("an exponent beside a superscript citation stays an exponent", async () => {
  const reply = "The tower covers 90 m<sup>2</sup> and weighs 10<sup>6</sup> kg.<sup>2</sup>";
  expect(await verifyWithMarker(reply, "The tower is 47 metres tall, covers 90 m² and weighs 10⁶ kg.")).toEqual([
    ["The tower covers 90 m² and weighs 10^6 kg.", 2],
  ]);
});
