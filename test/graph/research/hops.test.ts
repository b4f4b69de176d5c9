import { expect, test } from "vitest";
import { list, writeNow } from "../../../graph/index.ts";
import { stubEvidenceModels } from "../../support/evidence-models.ts";
import { createFinding } from "../../support/mock-model.ts";
import { createTestEnvironment, sendTavilyResults } from "../../support/test-environment.ts";

const QUESTION = "When was the town where Varnholm Lighthouse stands founded?";
const HOP_QUESTION = "When was Skarvik founded?";
const FIRST_ANSWER = "The town where Varnholm Lighthouse stands is Skarvik.";
const SECOND_ANSWER = "Skarvik was founded in 1642.";

async function runHops(secondReply, onFirstCall = () => {}) {
  stubEvidenceModels();
  const onWebRequest = ({ query, sendJson }) =>
    sendTavilyResults(sendJson, [
      query === HOP_QUESTION
        ? { url: "https://coast.example/town", title: "Skarvik", raw_content: `${SECOND_ANSWER} It has a harbour.` }
        : {
            url: "https://coast.example/lighthouse",
            title: "Varnholm Lighthouse",
            raw_content: "Varnholm Lighthouse stands in the town of Skarvik. It is painted white.",
          },
    ]);
  const answerFirstHop = async (call) => {
    await onFirstCall(environment);
    return createFinding(FIRST_ANSWER, "Skarvik")(call);
  };
  const researcher = [answerFirstHop, secondReply];
  const environment = await createTestEnvironment({ onWebRequest, script: { researcher } });
  return { ...(await environment.research(QUESTION)), queries: environment.queries };
}

test("an answer that resolves only a description is followed by a search for the rest, and both are cited", async () => {
  const { summary, gaps, queries } = await runHops(createFinding(SECOND_ANSWER, "1642"));
  expect([summary, gaps, queries.at(-1)]).toEqual([`${FIRST_ANSWER} [1] ${SECOND_ANSWER} [2]`, [], HOP_QUESTION]);
});

test("an unanswered hop is stated as a gap", async () => {
  const { summary, gaps } = await runHops("CONTINUE: the year");
  expect([summary, gaps]).toEqual([`${FIRST_ANSWER} [1]`, [`No evidence found: ${HOP_QUESTION}`]]);
});

test("writeNow skips the next hop and states it as a gap", async () => {
  const requestReport = async ({ home }) => writeNow((await list({ home }))[0].id, { home });
  const { gaps, queries } = await runHops(createFinding(SECOND_ANSWER, "1642"), requestReport);
  expect([gaps, queries.includes(HOP_QUESTION)]).toEqual([[`No evidence found: ${HOP_QUESTION}`], false]);
});
