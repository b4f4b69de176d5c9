import * as fc from "fast-check";
import { expect, test } from "vitest";
import { verifyReply } from "../../../agents/shared/verify-reply.ts";
import { listClaims } from "../../../src/report/render/layout.ts";
import { ACCEPT_ALL, createPassage, createScope, PROPERTY_OPTIONS, TOWER } from "../../src/evidence/fixtures.ts";

const pool = [createPassage(TOWER), createPassage("The lamp burned paraffin until 1923. The ferry began in 1955.", 2)];
const verifyText = (text, cutShort = false, overrides = {}) =>
  verifyReply(
    { text, cutShort },
    pool.map((passage) => [passage]),
    createScope(pool, overrides),
  );
const getCitations = async (text, cutShort) =>
  listClaims((await verifyText(text, cutShort)).parts).map((claim) => [
    claim.text,
    ...claim.citations.map(({ passageId }) => passageId),
  ]);

test.each(["[1]", "[9]", "", "(Source 2)", "[^2]", "【2】", "[2](https://made.example)"])(
  "the marker %j resolves to the supporting passage",
  async (marker) => {
    expect(
      (await getCitations(`The lamp burned paraffin until 1923 ${marker}.`)).map(([text, id]) => [
        text.replace(" .", "."),
        id,
      ]),
    ).toEqual([["The lamp burned paraffin until 1923.", 2]]);
  },
);

test("a marker can precede its sentence, and meta-commentary is dropped", async () => {
  const reply =
    "Passage 2: The ferry began in 1955. Passage 1: The tower is 47 metres tall. This part of the report is about the tower.";
  expect(await getCitations(reply)).toEqual([
    ["The ferry began in 1955.", 2],
    ["The tower is 47 metres tall.", 1],
  ]);
});

test.each([
  "Ferry service\n\n[2] The ferry began in 1955.",
  "Ferry service\nThe ferry began in 1955 [2].",
  "Ferry service: [2] The ferry began in 1955.",
  "The facts are:\n[2] The ferry began in 1955.",
  "Passage [2] also mentions that the ferry began in 1955.",
  "Passages 1 and 2 state that the ferry began in 1955.",
  "From the passages, we know that the ferry began in 1955 [2].",
  "According to passage 2, the ferry began in 1955.",
  "From the ferry passage: The ferry began in 1955 [2]. Its route is not detailed in the passages. No passage states its fare.",
  "Both passages suggest that the ferry began in 1955.",
  "The ferry began in 1955, as seen in [2] and [1] passages.",
  "The ferry began in 1955([2]).",
  "Based on the available information, the ferry began in 1955 [2]. The other passages do not discuss the ferry.",
  "The ferry began in 1955 (see passages 1 and 2).",
  "The passages state the answer: the ferry began in 1955 [2].",
  "Source: the harbour office\n\nThe ferry began in 1955 [2].",
  "The ferry began in 1955, which is found in passage 2.",
  "The ferry began in 1955, as stated in passage [2].",
  "The ferry began in 1955 [2]. Passage [1] does not mention the ferry. Passages 1, 2 and 3 discuss the lamp.",
  "The ferry began in 1955 [2]. This information comes from the passage about the ferry. 1, 2, 3",
])("only the fact remains of %j", async (reply) => {
  expect(await getCitations(reply)).toEqual([["The ferry began in 1955.", 2]]);
  expect((await verifyText(reply)).removed).toEqual([]);
});

test("sentences on lines of their own become a paragraph, and fragments a list", async () => {
  const getKinds = async (reply) =>
    (await verifyText(reply, false, ACCEPT_ALL)).parts.map(({ kind, lines }) => [kind, lines.flat().length]);
  expect(await getKinds("[2] The ferry began in 1955.\n\n[1] The tower is 47 metres tall.")).toEqual([
    ["paragraph", 2],
  ]);
  expect(await getKinds("The lighthouse has:\n[2] a lamp that burned paraffin\n[1] a tower 47 metres tall")).toEqual([
    ["paragraph", 1],
    ["bullets", 2],
  ]);
});

test("a passage that only contains the same year is not cited", async () => {
  expect(await verifyText("The tower was painted red in 1955 [1].")).toMatchObject({
    parts: [],
    removed: [{ reason: "no passage was found to support it" }],
  });
});

test("removal leaves no dangling word, lead-in or table", async () => {
  const reply =
    "The tower is 90 metres tall [1]. However, the lamp burned paraffin until 1923 [2].\n\nIts sizes are:\n\n| Part | Height |\n|---|---|\n| Tower | 91 metres [1] |";
  const scope = createScope(pool, ACCEPT_ALL);
  const { parts } = await verifyReply({ text: reply }, [[pool[0]], [pool[1]]], scope, { mayQuote: false });
  expect(listClaims(parts).map(({ text }) => text)).toEqual(["The lamp burned paraffin until 1923."]);
});

test("a rejected sentence is replaced by the source's sentence, and is listed as removed", async () => {
  const reply = "The lamp burned paraffin until 1932 [2].";
  expect(await getCitations(reply)).toEqual([["“The lamp burned paraffin until 1923.”", 2]]);
  expect((await verifyText(reply)).removed).toMatchObject([{ reason: "the figure 1932 is not in the source" }]);
});

test("a table keeps its supported rows", async () => {
  const [table] = (
    await verifyText("| Part | Year | Source |\n|---|---|---|\n| Ferry | 1955 | [2] |\n| Lamp | 1999 | [2] |")
  ).parts;
  expect([table.header, table.lines.flat().map(({ cells }) => cells)]).toEqual([["Part", "Year"], [["Ferry", "1955"]]]);
});

test("the model's own headings, links, source list and truncated sentence are dropped", async () => {
  const reply =
    "## Lamp of 1999\nThe [lamp](https://made.example) burned paraffin until 1923 [2] (https://made.example/a).\n\n**Sources:**\n[2] https://made.example";
  expect(await getCitations(reply)).toEqual([["The lamp burned paraffin until 1923.", 2]]);
  expect(await getCitations("The ferry began in 1955 [2]. The tower is 47 metres", true)).toEqual([
    ["The ferry began in 1955.", 2],
  ]);
});

test("for any reply, each quote is a substring of its passage and no invented value is printed", async () => {
  const fragment = fc.constantFrom(
    "The tower is 47 metres tall",
    "The lamp burned paraffin",
    " until 1923",
    " in 8841",
    " https://made.example/x",
    ". ",
    " [1]",
    " [7]",
    "\n\n",
    "\n- ",
    " | ",
    "\n|---|---|\n",
    "**",
    "`",
    "<b>",
    "# ",
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(fragment, { maxLength: 16 }),
      fc.boolean(),
      fc.constantFrom({}, ACCEPT_ALL),
      async (fragments, cutShort, overrides) => {
        const { parts } = await verifyText(fragments.join(""), cutShort, overrides);
        expect(JSON.stringify(parts)).not.toMatch(/8841|made\.example/);
        for (const { passageId, quote } of listClaims(parts).flatMap(({ citations }) => citations))
          expect(pool[passageId - 1].text).toContain(quote);
      },
    ),
    { ...PROPERTY_OPTIONS, numRuns: 600 },
  );
});

test("without a model, loose paraphrases of one passage are not printed", async () => {
  const predicates = ["changed trade for good", "brought wealth to fishing families", "shaped local art and music"];
  const { parts, removed } = await verifyText(predicates.map((predicate) => `The ferry ${predicate} [2].`).join(" "));
  expect([parts, removed.length]).toEqual([[], 3]);
});

test("without a model, any reply prints only the wording of its sources", async () => {
  const sentence = fc
    .tuple(
      fc.constantFrom("The tower", "The lamp", "The ferry", "The keeper Anna Holm"),
      fc.constantFrom("is 47 metres tall", "is not 47 metres tall", "burned paraffin", "began", "never began"),
      fc.constantFrom("", " until 1923", " in 1955", " in 1871"),
      fc.constantFrom(".", " [1].", " [2]."),
    )
    .map(([subject, ...rest]) => `${subject} ${rest.join("")}`);
  await fc.assert(
    fc.asyncProperty(fc.array(sentence, { minLength: 1, maxLength: 4 }), async (sentences) => {
      for (const { text, verdict, citations } of listClaims((await verifyText(sentences.join(" "))).parts)) {
        expect(verdict).toBe("supported");
        expect(pool[citations.at(-1).passageId - 1].text).toContain(text.replace(/^“|\.”?$/g, ""));
      }
    }),
    PROPERTY_OPTIONS,
  );
});
