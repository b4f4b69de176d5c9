import { expect, test } from "vitest";
import { verifyAnswer } from "../../../../src/evidence/verification/verify-answer.ts";
import { ACCEPT_ALL, createContract, createPassage, createScope, createStubReranker } from "../fixtures.ts";

// These logits are outside the model's range, so the tests do not depend on the thresholds.
const RELEVANT = { reranker: createStubReranker(() => 100) };
const IRRELEVANT = { reranker: createStubReranker(() => -100) };
const ACCEPT_RELEVANT = { ...ACCEPT_ALL, ...RELEVANT };

const tower = createPassage("The tower is 47 metres tall. It was designed by Skerry Works.");
const HEIGHT = {
  question: "How tall is Varnholm Lighthouse?",
  sentence: "Varnholm Lighthouse rises 47 metres.",
  span: "47 metres",
};

const verifyCandidate = (candidate, pool, overrides) =>
  verifyAnswer(
    { cited: pool, ...candidate },
    createScope(pool, { question: candidate.question, language: "en", ...overrides }),
  );
const listCitedIds = ({ quotes }) => quotes?.map(({ passage }) => passage.id);

test("an entailed sentence is printed with its narrowest quote", async () => {
  expect(await verifyCandidate(HEIGHT, [tower], ACCEPT_RELEVANT)).toEqual({
    text: HEIGHT.sentence,
    value: HEIGHT.span,
    quotes: [{ passage: tower, text: "The tower is 47 metres tall." }],
  });
});

test.each([
  ["is not entailed", HEIGHT.sentence, RELEVANT],
  ["adds an unsupported figure", "Varnholm Lighthouse rises 47 metres in 212 steps.", ACCEPT_RELEVANT],
  ["is a paraphrase and no model is available", HEIGHT.sentence, {}],
])("the source is quoted if the sentence %s", async (_, sentence, overrides) => {
  const { text } = await verifyCandidate({ ...HEIGHT, sentence }, [tower], overrides);
  expect(text).toBe("47 metres: “The tower is 47 metres tall.”");
});

test.each([
  ["with", HEIGHT.span],
  ["without", undefined],
])("%s a span, an unsupported last clause is cut from the answer", async (_, span) => {
  const sentence = "Varnholm Lighthouse is 47 metres tall and has 212 steps.";
  expect(await verifyCandidate({ ...HEIGHT, sentence, span }, [tower], ACCEPT_RELEVANT)).toMatchObject({
    text: "Varnholm Lighthouse is 47 metres tall.",
    value: span,
  });
});

test("a clause that contains the span is not cut from the answer", async () => {
  const sentence = "Varnholm Lighthouse was designed by Skerry Works and is 47 metres tall in 212 steps.";
  expect((await verifyCandidate({ ...HEIGHT, sentence }, [tower], ACCEPT_RELEVANT)).text).toBe(
    "47 metres: “The tower is 47 metres tall.”",
  );
});

test("a span that no passage contains is rejected", async () => {
  const candidate = { ...HEIGHT, sentence: "The tower is 52 metres tall.", span: "52 metres" };
  expect(await verifyCandidate(candidate, [tower], ACCEPT_RELEVANT)).toHaveProperty("reason");
});

test("an answer from an irrelevant passage is rejected", async () => {
  expect(await verifyCandidate(HEIGHT, [tower], { ...ACCEPT_ALL, ...IRRELEVANT })).toHaveProperty("reason");
});

test("a fact about another entity is rejected", async () => {
  const pool = [createPassage("The minimum age for a learner permit is 16 years.", 1, "Driving in New South Wales")];
  const verifyState = (state) =>
    verifyCandidate(
      {
        question: `What is the minimum age for a learner permit in ${state}?`,
        sentence: pool[0].text,
        span: "16 years",
      },
      pool,
      ACCEPT_RELEVANT,
    );
  expect(await verifyState("Victoria")).toHaveProperty("reason");
  expect(listCitedIds(await verifyState("New South Wales"))).toEqual([1]);
});

test("only the contract of the supplier in the question supplies the answer", async () => {
  const pool = [
    createContract(1, "Norvik", "The notice period is 30 days."),
    createContract(2, "Orrin", "The notice period is 90 days."),
  ];
  const verifyClause = ({ text }, span) =>
    verifyCandidate(
      { question: "What is the notice period agreed with Norvik?", sentence: text, span },
      pool,
      ACCEPT_RELEVANT,
    );
  expect(listCitedIds(await verifyClause(pool[0], "30 days"))).toEqual([1]);
  expect(await verifyClause(pool[1], "90 days")).toHaveProperty("reason");
});

test("a two-hop answer cites its bridge, and is rejected without one", async () => {
  const company = createPassage("Skerry Works was founded in 1842.", 2, "Skerry Works");
  const candidate = {
    question: "When was the designer of Varnholm Lighthouse founded?",
    sentence: company.text,
    span: "1842",
    cited: [company],
  };
  expect(listCitedIds(await verifyCandidate(candidate, [tower, company], ACCEPT_RELEVANT))).toEqual([1, 2]);
  expect(await verifyCandidate(candidate, [company], ACCEPT_RELEVANT)).toHaveProperty("reason");
});

test("a quoted answer must cover the year in the question", async () => {
  const pool = [
    createPassage("Anna Holm was the keeper from 1880 to 1895. Nils Berg was the keeper from 1896 to 1910."),
  ];
  const verifyKeeper = (span) =>
    verifyCandidate(
      { question: "Who was the keeper of Varnholm Lighthouse in 1900?", sentence: `The keeper was ${span}.`, span },
      pool,
      RELEVANT,
    );
  expect((await verifyKeeper("Nils Berg")).text).toContain("from 1896 to 1910");
  expect(await verifyKeeper("Anna Holm")).toHaveProperty("reason");
});

test.each([
  ["with", { ...ACCEPT_ALL, reranker: createStubReranker(({ id }) => (id === 1 ? 100 : -100)) }],
  ["without", {}],
])("%s models, a passage that only names both entities is not a bridge", async (_, overrides) => {
  const pool = [
    createPassage("A learner driver must log 120 hours.", 1, "New South Wales"),
    createPassage("Victoria borders New South Wales.", 2, "Victoria"),
  ];
  const question = "How many hours must a learner driver log in Victoria?";
  for (const sentence of [pool[0].text, "In Victoria, a learner driver must log 120 hours."])
    expect(await verifyCandidate({ question, sentence, span: "120 hours" }, pool, overrides)).toHaveProperty("reason");
});

test("a company whose name differs in one word does not supply the answer", async () => {
  const pool = [createPassage("The company ceased trading in 2008.", 1, "Orrin Coastal Airways")];
  const candidate = { question: "When did Norvik Coastal Airways close?", sentence: pool[0].text, span: "2008" };
  expect(await verifyCandidate(candidate, pool, ACCEPT_RELEVANT)).toHaveProperty("reason");
});

test("distant passages of one page are not joined into an answer", async () => {
  const pool = [
    { ...createPassage("The third lens was installed in 1904."), id: 1, position: 0 },
    { ...createPassage("The first lens was called Aurora."), id: 9, position: 8 },
  ];
  const candidate = {
    question: "When was the first lens installed?",
    sentence: "The first lens, Aurora, was installed in 1904.",
    span: "1904",
  };
  const overrides = { ...ACCEPT_RELEVANT, neighbours: () => [] };
  expect((await verifyCandidate(candidate, pool, overrides)).text).not.toBe(candidate.sentence);
});

test("a choice between two dates is answered by quoting both, whatever the model concludes", async () => {
  const pool = [
    createPassage("Varnholm Lighthouse is white. It was first lit in 1871.", 1, "Varnholm Lighthouse"),
    createPassage("Orrin Beacon was first lit in 1820.", 2, "Orrin Beacon"),
  ];
  const candidate = {
    question: "Which was lit first, Varnholm Lighthouse or Orrin Beacon?",
    sentence: "Varnholm Lighthouse was lit first.",
  };
  expect((await verifyCandidate(candidate, pool, ACCEPT_RELEVANT)).text).toBe(
    "Varnholm Lighthouse: “It was first lit in 1871.” Orrin Beacon: “Orrin Beacon was first lit in 1820.”",
  );
  expect(await verifyCandidate(candidate, pool.slice(0, 1), ACCEPT_RELEVANT)).toHaveProperty("reason");
});

test("another member of a numbered series does not supply the answer", async () => {
  const pool = [createPassage("The buoy was laid in 1944.", 1, "Buoy VB-25")];
  const verifyBuoy = (name) =>
    verifyCandidate(
      { question: `When was the buoy ${name} laid?`, sentence: pool[0].text, span: "1944" },
      pool,
      ACCEPT_RELEVANT,
    );
  expect(await verifyBuoy("VB-42")).toHaveProperty("reason");
  expect(await verifyBuoy("VB-25")).toHaveProperty("quotes");
});
