import { expect, test } from "vitest";
import { RELEVANCE, stubEvidenceModels } from "../../support/evidence-models.ts";
import { createFinding } from "../../support/mock-model.ts";
import { BROAD_QUESTION, QUESTION } from "../../support/pages.ts";
import { createTestEnvironment } from "../../support/test-environment.ts";

const HEIGHT_SENTENCE = "The tower is 47 metres tall.";
const PARAPHRASE = "Varnholm Lighthouse has a height of 47 metres.";
const listRoles = ({ calls }) => calls.map(({ role }) => role);

test("a verified finding is printed after one model call beyond the plan, without a writer call", async () => {
  const researcher = createFinding(HEIGHT_SENTENCE, "47 metres");
  const { research, model } = await createTestEnvironment({ script: { researcher } });
  const { summary, claims, gaps } = await research();
  expect([summary, gaps, listRoles(model)]).toEqual([`${HEIGHT_SENTENCE} [1]`, [], ["strategist", "researcher"]]);
  expect(claims).toMatchObject([
    { verdict: "supported", citations: [{ quote: "The tower is 47 metres tall and was first lit on 3 May 1871." }] },
  ]);
});

test.each([
  ["printed if it is entailed", { scoreEntailment: () => 1 }, true],
  ["replaced by a quotation if it is not entailed", { scoreEntailment: () => 0 }, false],
  ["replaced by a quotation without the local models", undefined, false],
])("a paraphrased finding is %s", async (_, scorers, isPrinted) => {
  if (scorers) stubEvidenceModels(scorers);
  const { research } = await createTestEnvironment({ script: { researcher: createFinding(PARAPHRASE, "47 metres") } });
  expect((await research()).summary).toEqual(
    isPrinted ? `${PARAPHRASE} [1]` : expect.stringMatching(/“The tower is 47 metres tall and .*” \[1\]$/),
  );
});

test("an answer that no passage contains leads to a gap, even if the entailment model accepts it", async () => {
  stubEvidenceModels();
  const sentence = "The tower is 93 metres tall.";
  const researcher = createFinding(sentence, "93 metres", "47 metres");
  const { research, model } = await createTestEnvironment({ script: { researcher } });
  const { status, markdown, gaps, removed } = await research();
  expect([status, markdown, model.getCalls("writer")]).toEqual(["no_evidence", "", []]);
  expect(gaps[0]).toBe(`No evidence found: ${QUESTION} (nothing that the model wrote passed the check)`);
  expect(removed.map(({ text }) => text)).toEqual([sentence]);
});

test("an answer from a passage that is irrelevant to the question leads to a gap", async () => {
  stubEvidenceModels({ scoreRelevance: (_, text) => (text.includes("47 metres") ? RELEVANCE.low : RELEVANCE.high) });
  const researcher = `${HEIGHT_SENTENCE} [1]\nSUFFICIENT: 47 metres`;
  const { research } = await createTestEnvironment({ script: { researcher } });
  expect((await research("How much did Varnholm Lighthouse cost?")).status).toBe("no_evidence");
});

test("each part of a question is answered or stated as a gap", async () => {
  const parts = [QUESTION, "Who painted Varnholm Lighthouse?", "When was Varnholm Lighthouse automated?"];
  const automationSentence = "The light was automated in 1978.";
  const { research, model } = await createTestEnvironment({
    script: {
      strategist: `PLAN:\n${parts.map((part, index) => `${index + 1}. ${part}`).join("\n")}`,
      researcher: [
        createFinding(HEIGHT_SENTENCE, "47 metres"),
        "CONTINUE: the painter",
        createFinding(automationSentence, "1978"),
      ],
    },
  });
  const { summary, gaps } = await research(
    "How tall is Varnholm Lighthouse, who painted it, and when was it automated?",
  );
  expect(summary).toBe(`${HEIGHT_SENTENCE} [1] ${automationSentence} [1]`);
  expect([gaps, model.getCalls("writer")]).toEqual([[`No evidence found: ${parts[1]}`], []]);
  for (const [index, part] of parts.entries()) expect(model.getCalls("researcher")[index].prompt).toContain(part);
});

test.each([QUESTION, BROAD_QUESTION])("without the local models, one notice says so: %s", async (question) => {
  const { research, getNotices } = await createTestEnvironment();
  expect((await research(question)).status).toBe("completed");
  expect(getNotices()).toEqual([expect.stringContaining("`dossier setup`")]);
});

test("the sentence that contains the answer is printed, even if it is not the first", async () => {
  const researcher = createFinding(`The light was automated in 1978 [1]. ${HEIGHT_SENTENCE}`, "47 metres");
  const { research } = await createTestEnvironment({ script: { researcher } });
  expect((await research()).summary).toBe(`${HEIGHT_SENTENCE} [1]`);
});

test("an answer that only shares a prefix with the source's word does not introduce the quotation", async () => {
  stubEvidenceModels({ scoreEntailment: () => 0 });
  const pages = [
    {
      url: "https://coast.example/lens",
      title: "Varnholm Lighthouse",
      text: "The lens of Varnholm Lighthouse was made in Australia.",
    },
  ];
  const researcher = createFinding("The lens was made in Austria.", "Austria", "Australia");
  const { research } = await createTestEnvironment({ pages, script: { researcher } });
  expect((await research("Where was the lens of Varnholm Lighthouse made?")).summary).toBe(`“${pages[0].text}” [1]`);
});

test("a yes needs only its sentence to be entailed", async () => {
  stubEvidenceModels();
  const sentence = "Yes, Varnholm Lighthouse is automated.";
  const researcher = createFinding(sentence, "Yes", "automated");
  const { research } = await createTestEnvironment({ script: { researcher } });
  expect((await research("Is Varnholm Lighthouse automated?")).summary).toBe(`${sentence} [1]`);
});

test("a missing fact that has a new name is searched", async () => {
  const { research, queries } = await createTestEnvironment({
    script: { researcher: 'CONTINUE: the owner of "Skerry Works"' },
  });
  await research("Who owned the designer of Varnholm Lighthouse?");
  expect(queries).toContain("the owner of Skerry Works");
});
