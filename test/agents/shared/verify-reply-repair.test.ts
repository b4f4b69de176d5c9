import { expect, test } from "vitest";
import { verifyReply } from "../../../agents/shared/verify-reply.ts";
import { listShortenedTexts } from "../../../src/evidence/verification/verify-claim.ts";
import { listClaims } from "../../../src/report/render/layout.ts";
import { ACCEPT_ALL, createPassage, createScope } from "../../src/evidence/fixtures.ts";

const LAMP = "The lamp burned paraffin until 1923.";
const PRONOUN_SENTENCE = "It was replaced in 1924.";
const DANGLING_REASON = "it does not say what it refers to";

async function verifyText(text, evidence, { overrides, ...options } = {}) {
  const pool = [createPassage(evidence)];
  const { parts, removed } = await verifyReply({ text }, [pool], createScope(pool, overrides), options);
  return { texts: listClaims(parts).map((claim) => claim.text), removed };
}

test.each([
  ", which pleased the sailors",
  ", making the coast safer",
  " because oil was cheap",
  "; the sailors liked it",
  ", which pleased the sailors, but angered the keeper",
])("the unsupported ending %j is cut, and the whole sentence is listed as removed", async (clause) => {
  const sentence = LAMP.replace(/\.$/, `${clause}.`);
  expect(await verifyText(`${sentence} [1]`, LAMP)).toEqual({
    texts: [LAMP],
    removed: [{ text: sentence, reason: "no passage was found to support its last clause" }],
  });
});

test("a supported sentence keeps its last clause", async () => {
  const sentence = "The lamp burned paraffin until 1923, which pleased the sailors.";
  expect(await verifyText(`${sentence} [1]`, sentence)).toEqual({ texts: [sentence], removed: [] });
});

test("a main clause that is unsupported is not printed", async () => {
  const { texts } = await verifyText("The lamp burned paraffin until 1932, which pleased the sailors [1].", LAMP);
  expect(texts).toEqual([`“${LAMP}”`]);
});

test.each([
  ["a fragment", "The lamp failed, which angered the harbour board."],
  ["a subordinate clause", "Although the lamp burned paraffin until 1923, with little smoke, it failed."],
  ["an open quotation", 'The keeper called the tower "a tall candle, which guides us home".'],
  ["an open parenthesis", "The lamp burned paraffin (a cheap fuel, which smoked) until 1923."],
  ["a sentence with code", "The lamp controller runs `blink` every night, which saves power."],
])("a cut never leaves %s", (_, sentence) => expect(listShortenedTexts(sentence)).toEqual([]));

test.each([
  ["starts the text", PRONOUN_SENTENCE, []],
  ["follows a removed sentence", `Bananas ripen quickly [1]. ${PRONOUN_SENTENCE}`, []],
  ["follows a sentence of an earlier section", `${LAMP} [1] ${PRONOUN_SENTENCE}`, [LAMP]],
])("a pronoun that %s is dropped", async (_, reply, previousClaims) => {
  const { texts, removed } = await verifyText(`${reply} [1]`, `${LAMP} ${PRONOUN_SENTENCE}`, { previousClaims });
  expect(texts).toEqual([]);
  expect(removed).toContainEqual({ text: PRONOUN_SENTENCE, reason: DANGLING_REASON });
});

test.each([
  ["after its antecedent", [LAMP, PRONOUN_SENTENCE], {}],
  ["that has no referent", ["It is dangerous to sail past the reef."], {}],
  ["in the answer to a question for one fact", [PRONOUN_SENTENCE], { mayQuote: false, followsQuestion: true }],
])("a pronoun %s is kept", async (_, sentences, options) => {
  const reply = sentences.map((sentence) => `${sentence} [1]`).join(" ");
  expect((await verifyText(reply, sentences.join(" "), options)).texts).toEqual(sentences);
});

test.each(["Our survey found cracks in the tower.", "In this study the tower showed cracks."])(
  "the self-reference %j is dropped",
  async (sentence) => {
    expect(await verifyText(`${LAMP} [1] ${sentence} [1]`, `${LAMP} ${sentence}`)).toEqual({
      texts: [LAMP],
      removed: [{ text: sentence, reason: DANGLING_REASON }],
    });
  },
);

test("a table row that starts like a pronoun is kept", async () => {
  const reply = "| Fuel | Year |\n|---|---|\n| Other oils | 1923 [1] |";
  const { texts } = await verifyText(reply, "The lamp burned other oils until 1923.", { overrides: ACCEPT_ALL });
  expect(texts).toEqual([expect.stringContaining("Other oils")]);
});

test.each(["It burned paraffin until 1923.", "Our lamp burned paraffin until 1923."])(
  "the source's sentence %j is not quoted as a replacement",
  async (evidence) => {
    expect((await verifyText("The lamp burned paraffin until 1932 [1].", evidence)).texts).toEqual([]);
  },
);
