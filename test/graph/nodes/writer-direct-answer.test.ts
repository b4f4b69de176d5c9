import { expect, test } from "vitest";
import { ask } from "../../../graph/index.ts";
import { MIN_RELEVANCE } from "../../../src/evidence/verification/answer-sources.ts";
import { RELEVANCE, stubEvidenceModels } from "../../support/evidence-models.ts";
import { findMarker } from "../../support/mock-model.ts";
import { createTestEnvironment } from "../../support/test-environment.ts";

const UNANSWERABLE_QUESTION = "Which painter decorated the chapel ceiling inside the Varnholm Lighthouse boathouse?";
const OFF_TOPIC_SENTENCE = "The light was automated in 1978.";
const createCitedReply =
  (sentence, passageText = sentence) =>
  ({ prompt }) =>
    `${sentence} ${findMarker(prompt, passageText)}`;
const citeHeight = createCitedReply("The tower is 47 metres tall.", "47 metres");

test("an answer from a passage about the question takes one writer call", async () => {
  const { research, model } = await createTestEnvironment({ script: { writer: [citeHeight, "NO_EVIDENCE"] } });
  expect([(await research()).summary, model.getCalls("writer").length]).toEqual([
    "The tower is 47 metres tall. [1]",
    1,
  ]);
});

test("a supported but off-topic sentence becomes a gap", async () => {
  const { research } = await createTestEnvironment({
    script: { writer: [createCitedReply(OFF_TOPIC_SENTENCE, "automated")] },
  });
  expect(await research(UNANSWERABLE_QUESTION)).toMatchObject({
    status: "no_evidence",
    removed: [{ text: OFF_TOPIC_SENTENCE, reason: expect.stringContaining("no passage on the question") }],
  });
});

test("an answer that paraphrases the question is kept", async () => {
  stubEvidenceModels();
  const { research, model } = await createTestEnvironment({
    script: { writer: createCitedReply(OFF_TOPIC_SENTENCE, "automated") },
  });
  const { summary } = await research("When did machines take over running Varnholm Lighthouse?");
  expect([summary, model.getCalls("writer").length]).toEqual([`${OFF_TOPIC_SENTENCE} [1]`, 1]);
});

test("an answer is replaced by a quotation only if the source contains it and is relevant to the question", async () => {
  const citeParaphrase = createCitedReply("The lighthouse is 47 metres tall.", "47 metres");
  const writer = [citeParaphrase, citeParaphrase, createCitedReply("The tower is 93 metres tall.", "47 metres")];
  const { research } = await createTestEnvironment({ script: { writer } });
  expect((await research()).summary).toBe("“The tower is 47 metres tall and was first lit on 3 May 1871.” [1]");
  expect((await research(UNANSWERABLE_QUESTION)).status).toBe("no_evidence");
  expect(await research()).toMatchObject({
    status: "no_evidence",
    removed: [{ text: "The tower is 93 metres tall." }],
  });
});

test("a follow-up answer must be relevant and in the question's language", async () => {
  // The passages are relevant enough to be read, but not to supply an answer.
  stubEvidenceModels({
    scoreRelevance: (query) => (query.includes("painter") ? MIN_RELEVANCE.entailed - 1 : RELEVANCE.high),
  });
  const analyst = [
    createCitedReply(OFF_TOPIC_SENTENCE, "automated"),
    createCitedReply("Der Turm ist mit der Spitze 47 m hoch.", "47 metres"),
    citeHeight,
  ];
  const { research, env } = await createTestEnvironment({ script: { analyst } });
  await research();
  expect(await ask(UNANSWERABLE_QUESTION, { env })).toMatchObject({
    status: "no_evidence",
    removed: [{ text: OFF_TOPIC_SENTENCE }],
  });
  expect((await ask("How tall is the tower?", { env })).summary).toBe("The tower is 47 metres tall. [1]");
});

test("an answer is kept despite fabricated claims beside it", async () => {
  stubEvidenceModels();
  const citeOffTopicSentence = createCitedReply(OFF_TOPIC_SENTENCE, "automated");
  const addFabricatedClaims = (call) => `${citeOffTopicSentence(call)} It cost 9,000 crowns. It took 55 weeks.`;
  const { research } = await createTestEnvironment({ script: { writer: [addFabricatedClaims] } });
  expect((await research("When did machines take over running Varnholm Lighthouse?")).summary).toBe(
    `${OFF_TOPIC_SENTENCE} [1]`,
  );
});

test("a follow-up that refers to earlier turns skips the relevance check", async () => {
  const { research, env } = await createTestEnvironment({
    script: { analyst: [createCitedReply(OFF_TOPIC_SENTENCE, "automated"), "NO_EVIDENCE"] },
  });
  const { id } = await research();
  expect((await ask("Tell me more", { env, run: id })).summary).toBe(`${OFF_TOPIC_SENTENCE} [1]`);
});

test("the remainder of a fabricated answer is removed when its passage is irrelevant", async () => {
  // The page is on the subject, but the passage that the writer cites is not.
  stubEvidenceModels({
    scoreRelevance: (_, passage) => (passage.includes("47 metres") ? RELEVANCE.low : RELEVANCE.high),
  });
  const addFabricatedClaims = (call) => `${citeHeight(call)} It cost 9,000 crowns. It took 55 weeks.`;
  const { research, model } = await createTestEnvironment({ script: { writer: [addFabricatedClaims] } });
  expect((await research("How much did Varnholm Lighthouse cost?")).status).toBe("no_evidence");
  expect(model.getCalls("writer")).toHaveLength(1);
});
