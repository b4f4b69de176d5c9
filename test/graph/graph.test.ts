import { expect, test } from "vitest";
import { STATE_FORMAT } from "../../graph/state-upgrade.ts";
import { Store } from "../../src/store/store.ts";
import { formatLocalDate } from "../../src/text/dates.ts";
import { SUFFICIENT_REPLY } from "../support/mock-model.ts";
import { BROAD_PLAN, BROAD_QUESTION, QUESTION } from "../support/pages.ts";
import { createTestEnvironment } from "../support/test-environment.ts";

async function readCheckpoints(home, id) {
  const store = new Store(home);
  const checkpoints = [];
  const checkpointer = await store.openCheckpointer(STATE_FORMAT);
  for await (const { checkpoint } of checkpointer.list({ configurable: { thread_id: id } }))
    checkpoints.push(checkpoint.channel_values);
  store.close();
  return checkpoints;
}

const createBackground = (sentenceCount) =>
  Array.from(
    { length: sentenceCount },
    (_, index) => `Our walking club discussed its budget at meeting ${index}.`,
  ).join(" ");
const getTitle = ({ markdown }) => markdown.split("\n")[0];

test("each agent has a separate channel and signals and receives the date, and no page text is checkpointed", async () => {
  const script = { strategist: `my-preamble\n${BROAD_PLAN}`, researcher: "SUFFICIENT: my-verdict" };
  const { research, model, home } = await createTestEnvironment({ script });
  const { id } = await research(BROAD_QUESTION);
  const foreignSignalPatterns = {
    strategist: /SUFFICIENT|CONTINUE|NO_EVIDENCE/,
    researcher: /ASK_USER|PLAN|NO_EVIDENCE|my-preamble/,
    writer: /ASK_USER|PLAN|SUFFICIENT|CONTINUE|my-/,
  };
  for (const { role, prompt } of model.calls) {
    expect(prompt).not.toMatch(foreignSignalPatterns[role]);
    expect(prompt).toContain(`Today is ${formatLocalDate(new Date())}.`);
  }
  const checkpoints = await readCheckpoints(home, id);
  expect([
    checkpoints[0].strategistMessages.length,
    checkpoints[0].researcherMessages.length,
    checkpoints[0].writerMessages.length,
  ]).toEqual([1, 1, 3]);
  expect(JSON.stringify(checkpoints.slice(1))).not.toContain("boathouse");
});

test("at 4,096 tokens a broad run stays within its prompt budget", async () => {
  const topics = ["tower", "lamp", "keepers", "storms", "visitors", "wrecks"];
  const buildSentences = (topic, sequenceNumber) =>
    Array.from(
      { length: 200 },
      (_, index) =>
        `The ${topic} of Varnholm Lighthouse appeared in the harbour register during the long winter of ${1000 + sequenceNumber * 200 + index}.`,
    );
  const pages = topics.map((topic, index) => ({
    url: `https://coast.example/${topic}`,
    title: `Varnholm ${topic}`,
    text: buildSentences(topic, index).join(" "),
  }));
  const strategist = `PLAN:\n${topics.map((topic) => `1. ${topic} | Varnholm ${topic}`).join("\n")}`;
  for (const [depth, maxPromptTokens] of [
    ["standard", 9000],
    ["quick", 3000],
  ]) {
    const { research, model } = await createTestEnvironment({ pages, script: { strategist } });
    const { usage } = await research(BROAD_QUESTION, { depth });
    // The details call repeats the prompt of the opening answer, so the server's cache serves their common prefix.
    const [answerPrompt, detailsPrompt] = model.getCalls("writer").map(({ body }) => JSON.stringify(body.messages));
    const cachedLength = answerPrompt.split("").findIndex((character, index) => character !== detailsPrompt[index]);
    expect(usage.promptTokens - cachedLength / 4).toBeLessThanOrEqual(maxPromptTokens);
  }
});

test.each([
  ["last", `${createBackground(70)} ${QUESTION}`, 1],
  ["in the middle", `${createBackground(70)} ${QUESTION} ${createBackground(70)}`, 1],
  ["after a short background", `${createBackground(10)} ${QUESTION}`, 0],
])("a question positioned %s reaches every agent, the title and the searches", async (_, input, noticeCount) => {
  const { research, model, queries, getNotices } = await createTestEnvironment({
    script: { strategist: "PLAN:\n1. Varnholm tower metres", researcher: SUFFICIENT_REPLY },
  });
  const result = await research(input);
  expect(getTitle(result)).toBe(`# ${QUESTION}`);
  expect(queries[0]).toBe(QUESTION);
  expect(queries.join()).not.toMatch(/club|budget/);
  for (const role of ["strategist", "researcher", "writer"]) {
    expect(model.getCalls(role)[0].prompt).toContain(QUESTION);
    expect(model.getCalls(role)[0].prompt).toMatch(/meeting 0\..*meeting 6?9\./s);
  }
  expect(getNotices().filter((message) => message.includes("middle"))).toHaveLength(noticeCount);
});
