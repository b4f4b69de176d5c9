import { expect, test } from "vitest";
import { stubEvidenceModels } from "../../support/evidence-models.ts";
import { repeatReply } from "../../support/mock-model.ts";
import { BROAD_QUESTION } from "../../support/pages.ts";
import { getLastPrompt, listSentences } from "../../support/report-helpers.ts";
import { createTestEnvironment } from "../../support/test-environment.ts";

const TOPICS = ["tower", "lamp"];
const UNSUPPORTED = "Bananas ripen quickly. Plums keep for months. Terns dive for fish. Goats climb rocks.";
const PREDICATES = {
  tower: "appeared in the harbour register during the long winter of",
  lamp: "was polished by its keepers for the summer regatta held in",
};
const pages = TOPICS.map((topic, topicIndex) => ({
  url: `https://coast.example/${topic}`,
  title: `Varnholm ${topic}`,
  text: Array.from(
    { length: 60 },
    (_, index) => `The ${topic} of Varnholm Lighthouse ${PREDICATES[topic]} ${1700 + topicIndex * 100 + index}.`,
  ).join(" "),
}));

const citeSentence = (call) => listSentences(call)[0];
const NO_DETAILS = "NO_EVIDENCE";
const citeWithTitle = (title) => (call) => `Title: ${title}\n${citeSentence(call)}`;
const listHeadings = ({ markdown }) => markdown.match(/(?<=^## ).*/gm).slice(0, -1);

/** The evidence suffices for a lead and both sections, and only the source's wording passes. */
function createReportEnvironment(writer) {
  stubEvidenceModels({
    scoreRelevance: (query, text) => (TOPICS.some((topic) => query.includes(topic) && !text.includes(topic)) ? -9 : 5),
    scoreEntailment: () => 0,
  });
  const strategist = "PLAN:\n1. Tower | Varnholm tower\n2. Lamp | Varnholm lamp";
  return createTestEnvironment({ pages, script: { strategist, writer } });
}

test.each([1, 3])(
  "the opening answer has its own two calls, and none follows the sections, with parallel %i",
  async (parallel) => {
    const { research, model, events } = await createReportEnvironment((call) =>
      getLastPrompt(call).includes("Do not answer") ? NO_DETAILS : citeSentence(call),
    );
    const result = await research(BROAD_QUESTION, { parallel });
    const leadCall = model
      .getCalls("writer")
      .find((call) => getLastPrompt(call).includes("Start with the direct answer"));
    expect(model.getCalls("writer")).toHaveLength(4);
    expect(result.summary).toBe(citeSentence(leadCall).replace(/\[\d+\]$/, "[1]"));
    expect([listHeadings(result), result.claims.length, result.gaps]).toEqual([["Tower", "Lamp"], 3, []]);
    const tasks = events.filter(({ type, agent }) => type === "step" && agent === "writer").map(({ task }) => task);
    expect(tasks).toEqual(["the opening answer", "Tower", "Lamp"]);
  },
);

test("a lead without a verified sentence is followed by its details, and a section is not rewritten", async () => {
  const writer = [UNSUPPORTED, citeSentence, UNSUPPORTED, citeSentence];
  const { research, model } = await createReportEnvironment(writer);
  const result = await research(BROAD_QUESTION);
  const isDetailsCall = model.getCalls("writer").map((call) => getLastPrompt(call).includes("Do not answer"));
  expect([isDetailsCall, listHeadings(result), result.gaps]).toEqual([[false, true, false, false], ["Lamp"], []]);
  expect(result.summary).toContain("of Varnholm Lighthouse");
});

test("without a lead, the first sentence of the first section is the answer and is not repeated", async () => {
  const citeTwoSentences = (call) => listSentences(call).slice(0, 2).join(" ");
  const { research } = await createReportEnvironment(["NO_EVIDENCE", citeTwoSentences, citeSentence]);
  const result = await research(BROAD_QUESTION);
  expect(result.summary).toMatch(/^The tower [^.]*\. \[1\]$/);
  expect([listHeadings(result), result.markdown.split(result.summary).length - 1]).toEqual([["Tower", "Lamp"], 1]);
});

test("a stream is stopped after consecutive failures, and draft events contain only verified text", async () => {
  // Generation stops at the first chunk after the verification, so the reply continues until it is closed.
  const streamUntilClosed = (call, response) => {
    const writeText = (content) =>
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta: { content } }] })}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    writeText(`${citeSentence(call)} Bananas`);
    const words = `${UNSUPPORTED.replace("Bananas ", "")} ${listSentences(call).slice(1).join(" ")}`
      .split(" ")
      .values();
    const timer = setInterval(() => writeText(` ${words.next().value}`), 20);
    response.on("close", () => clearInterval(timer));
  };
  const { research, events } = await createReportEnvironment([
    citeSentence,
    NO_DETAILS,
    streamUntilClosed,
    citeSentence,
  ]);
  const { claims } = await research(BROAD_QUESTION);
  expect(claims).toHaveLength(3);
  const drafts = events.filter(({ type }) => type === "draft");
  expect(drafts).toMatchObject([{ heading: "Tower", text: claims[1].text }]);
});

test.each([
  ["replaces the planned heading", "**Winters in the register** [1]", "Winters in the register"],
  ["loses an unsupported figure and URL", "Winters until 2999 https://made.example/x", "Winters until"],
  ["is ignored if nothing remains of it", "2999", "Tower"],
  ["is ignored if it is too long", "A very long account of each of the many winters in the register", "Tower"],
  ["is ignored if it is in another language", "灯塔的冬天", "Tower"],
])("the writer's title %s", async (_, title, expectedHeading) => {
  const { research } = await createReportEnvironment([
    citeWithTitle("Lead"),
    NO_DETAILS,
    citeWithTitle(title),
    citeSentence,
  ]);
  const result = await research(BROAD_QUESTION);
  expect(listHeadings(result)).toEqual([expectedHeading, "Lamp"]);
  expect([result.removed, result.markdown]).toEqual([[], expect.not.stringMatching(/Title|Lead/)]);
});

test("the writer's title does not replace the heading of an approved plan", async () => {
  const { research } = await createReportEnvironment([repeatReply(citeWithTitle("Winters in the register"))]);
  const result = await research(BROAD_QUESTION, { review: true, onQuestion: () => "1" });
  expect(listHeadings(result)).toEqual(["Tower", "Lamp"]);
});

test.each([
  ["How do I climb Varnholm Lighthouse?", "Give numbered steps."],
  ["How do I know why Varnholm Lighthouse is famous?", "Start with the direct answer."],
])("the lead for %j is told: %s", async (question, instruction) => {
  const { research, model } = await createReportEnvironment(citeSentence);
  await research(question);
  expect(getLastPrompt(model.getCalls("writer")[0])).toContain(instruction);
});

test("sections that get the same title are merged", async () => {
  const { research } = await createReportEnvironment([citeSentence, NO_DETAILS, repeatReply(citeWithTitle("Winters"))]);
  const result = await research(BROAD_QUESTION);
  expect([listHeadings(result), result.claims.length]).toEqual([["Winters"], 3]);
});
