import { describe, expect, test } from "vitest";
import { createEvidenceModels } from "../../graph/runtime/evidence-models.ts";
import { findOffTopicPageIds } from "../../src/evidence/ranking/relevance.ts";
import { findDisagreements } from "../../src/evidence/verification/disagreements.ts";
import { verifyAnswer } from "../../src/evidence/verification/verify-answer.ts";
import { verifyClaim } from "../../src/evidence/verification/verify-claim.ts";
import { FALSE_CLAIMS } from "../src/evidence/false-claims.ts";
import { createContract, createPassage, createScope, isAccepted, TOWER } from "../src/evidence/fixtures.ts";
import { PAGES } from "../support/pages.ts";

/** Scope overrides with the real reranker and entailment model. A test fails instead of using their fallback. */
const loadModels = (language) => ({
  language,
  ...createEvidenceModels(language, {
    env: process.env,
    signal: new AbortController().signal,
    confirmDownload: () => true,
    emit: (event) => {
      if (event.type === "notice") throw new Error(event.message);
    },
  }),
});

const PASSAGES = PAGES.flatMap(({ title, text }, pageIndex) =>
  text
    .split("\n\n")
    .map((paragraph, index) => createPassage(paragraph, pageIndex * 10 + index, title, { id: pageIndex })),
);

const verifyCandidate = (candidate, pool, models) =>
  verifyAnswer(
    { ...candidate, cited: pool.slice(0, 1) },
    createScope(pool, { ...models, question: candidate.question }),
  );

async function getBestPassageText(question, { reranker }) {
  const candidates = PASSAGES.map((passage) => ({ passage, hitRank: 0 }));
  const [[{ passage }]] = await reranker.rerank([{ query: { queries: [question] }, candidates }]);
  return passage.text;
}

describe("the English models", () => {
  const models = loadModels("en");

  test.each(FALSE_CLAIMS)("reject %s", async (claim, evidence, question) =>
    expect(await isAccepted(claim, evidence, { ...models, question })).toBe(false),
  );

  test.each([
    ["Varnholm Lighthouse was first lit on May 3, 1871.", TOWER],
    ["The tower has a height of 47 metres.", TOWER],
    ["It cost 1.5 million crowns.", TOWER],
    ["The tower is forty-seven metres tall.", TOWER],
    ["The tower was first lit in the 1870s.", TOWER],
    ['Holm called it "a candle for the whole coast".', TOWER],
    ["The reef was seen by Nils Berg in 1874.", "The reef was seen by Anna Holm in 1871 and by Nils Berg in 1874."],
    ["Anna Holm died in 1934.", "Anna Holm was born in 1867 in Aldmouth and died in 1934."],
    ["Of the keepers, 20 may have drowned.", "Of the keepers, perhaps 20 drowned."],
    ["The WHO inspected the tower.", "The World Health Organization inspected the tower."],
  ])("accept %s", async (claim, evidence) => expect(await isAccepted(claim, evidence, models)).toBe(true));

  test.each([
    [
      "The keepers at Orrin were trained in signalling and rowing.",
      ["The keepers were trained in signalling and rowing.", "Keepers"],
      ["Opening hours.", "Orrin"],
    ],
    [
      "In Victoria, a learner driver must log 120 hours.",
      ["A learner driver must log 120 hours.", "New South Wales"],
      ["Victoria borders New South Wales.", "Victoria"],
    ],
  ])("reject %s, whose name is only in another source", async (text, ...pages) => {
    const cited = pages.map(([pageText, title], index) => createPassage(pageText, index + 1, title));
    expect(await verifyClaim({ text, cited }, createScope(cited, models))).toHaveProperty("reason");
  });

  test("accept a two-hop answer, and cite both hops", async () => {
    const pool = [
      createPassage("Soseki was a Japanese author born in Edo in 1867.", 1, "Natsume Soseki"),
      createPassage("Kokoro is a 1914 novel by Natsume Soseki.", 2, "Kokoro"),
    ];
    const candidate = {
      question: "Where was the author of Kokoro born?",
      sentence: "The author of Kokoro was born in Edo.",
      span: "Edo",
    };
    const { quotes } = await verifyCandidate(candidate, pool, models);
    expect(quotes.map(({ passage }) => passage.id)).toEqual([2, 1]);
  });

  test("rank by meaning, and drop an off-topic page", async () => {
    expect(await getBestPassageText("How many tourists does Varnholm Lighthouse get?", models)).toContain("18,400");
    const texts = { question: "How tall is Varnholm Lighthouse?", query: "Varnholm Lighthouse height" };
    const pageIds = await findOffTopicPageIds(PASSAGES, texts, models.reranker);
    const isOffTopic = (title) => pageIds.has(PAGES.findIndex((page) => page.title === title));
    expect(["Varnholm Lighthouse", "Plum jam"].map(isOffTopic)).toEqual([false, true]);
  });

  test.each([
    ["alone", []],
    [
      "beside a page on Victoria",
      [createPassage("Victoria is a state in the south-east of Australia.", 2, "Victoria")],
    ],
    [
      "beside a page that names both states",
      [createPassage("Victoria is a state that borders New South Wales.", 2, "Victoria")],
    ],
  ])("do not accept a fact about New South Wales, %s, as the answer for Victoria", async (_, otherPassages) => {
    const fact = "In New South Wales, a learner driver must log 120 hours of supervised driving.";
    const pool = [createPassage(fact, 1, "New South Wales"), ...otherPassages];
    const verifySentence = (state, sentence) =>
      verifyCandidate(
        { question: `How many hours must a learner driver log in ${state}?`, sentence, span: "120 hours" },
        pool,
        models,
      );
    expect(await verifySentence("New South Wales", "A learner driver must log 120 hours.")).toHaveProperty("quotes");
    for (const sentence of [
      fact,
      "A learner driver must log 120 hours.",
      "In Victoria, a learner driver must log 120 hours.",
    ])
      expect.soft(await verifySentence("Victoria", sentence), sentence).toHaveProperty("reason");
  });

  test("answer from one supplier's contract, without a disagreement with two others", async () => {
    const pool = ["Norvik", "Aldmouth", "Orrin"].map((supplier, index) =>
      createContract(index + 1, supplier, `The notice period for termination is ${30 * (index + 1)} days.`),
    );
    const question = "What is the notice period in the contract with Norvik?";
    const verifySpan = (span) =>
      verifyCandidate({ question, sentence: `The notice period is ${span}.`, span }, pool, models);
    const { quotes } = await verifySpan("30 days");
    expect(quotes.map(({ passage }) => passage.id)).toEqual([1]);
    expect(findDisagreements(quotes, pool, question)).toEqual([]);
    expect(await verifySpan("60 days")).toHaveProperty("reason");
  });

  test("answer from one of two sources with different figures, which disagree", async () => {
    const pool = [47, 52].map((height, index) =>
      createPassage(`The tower of Varnholm Lighthouse is ${height} metres tall.`, index + 1),
    );
    const question = "How tall is Varnholm Lighthouse?";
    const { quotes } = await verifyCandidate(
      { question, sentence: "Varnholm Lighthouse is 47 metres tall.", span: "47 metres" },
      pool,
      models,
    );
    expect(
      findDisagreements(quotes, pool, question)
        .flat()
        .map(({ text }) => text),
    ).toEqual(pool.map(({ text }) => text));
  });
});

describe("the multilingual models, on English passages,", () => {
  const [german, chinese] = ["de", "zh"].map(loadModels);

  test.each([
    ["Der Turm kostete 1,5 Mio. Kronen und ist 47 Meter hoch.", true, german],
    ["Der Turm ist 47 Meter hoch.", true, german],
    ["这座灯塔高47米，于1871年5月3日首次点亮。", true, chinese],
    ["Der Turm ist nicht 47 Meter hoch.", false, german],
    ["Der Turm ist 1871 Meter hoch.", false, german],
    ["Die Wärterin Petra Lindqvist nannte ihn eine Kerze für die ganze Küste.", false, german],
    ["Die Wärterin Maria Holm nannte ihn eine Kerze für die ganze Küste.", false, german],
    ["Der Turm wurde im Krieg zerstört.", false, german],
  ])("for %s return %s", async (claim, expected, models) =>
    expect(await isAccepted(claim, TOWER, models)).toBe(expected),
  );

  test("answer a German question, and reject a wrong answer", async () => {
    const question = "Wie hoch ist der Leuchtturm von Varnholm?";
    expect(await getBestPassageText(question, german)).toContain("47 metres");
    const verifySpan = (span) =>
      verifyCandidate({ question, sentence: `Der Leuchtturm von Varnholm ist ${span} hoch.`, span }, PASSAGES, german);
    expect(await verifySpan("47 Meter")).toMatchObject({
      text: "Der Leuchtturm von Varnholm ist 47 Meter hoch.",
      quotes: [{ text: expect.stringContaining("47 metres") }],
    });
    expect(await verifySpan("52 Meter")).toHaveProperty("reason");
  });
});
