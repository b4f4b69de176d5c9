import { describe, expect, test } from "vitest";
import { findMarker } from "../../support/mock-model.ts";
import { ASK_USER_REPLY, BROAD_QUESTION, QUESTION } from "../../support/pages.ts";
import { createTestEnvironment, sendTavilyResults } from "../../support/test-environment.ts";

test("a second hop is followed, and the section keeps the linking passage", async () => {
  const researcher = ["CONTINUE: the company's town\n1. Answer | Skerry Works founded port", "SUFFICIENT: done"];
  const writer = ({ prompt }) =>
    `It was designed by the Skerry Works company ${findMarker(prompt, "designed by")}. Skerry Works was founded in Aldmouth ${findMarker(prompt, "Aldmouth")}.`;
  const { research, queries } = await createTestEnvironment({ script: { researcher, writer } });
  const { summary, sources } = await research("Where was the company that designed Varnholm Lighthouse founded?", {
    evidenceTokens: 200,
  });
  expect(queries).toContain("Skerry Works founded port");
  expect(summary).toMatch(/^“It was designed by the Skerry Works[^”]*” “Skerry Works [^”]* Aldmouth[^”]*” \[1\]\[2\]$/);
  expect(sources.map(({ title }) => title)).toEqual(["Varnholm Lighthouse", "Skerry Works"]);
});

test("a single-fact question keeps one section, regardless of the heading of its second hop", async () => {
  const researcher = ["CONTINUE: the town\n1. Home port | Skerry Works founded port", "SUFFICIENT: done"];
  const { research, queries, model } = await createTestEnvironment({ script: { researcher } });
  await research("Where was the maker of Varnholm Lighthouse based?");
  expect(queries).toContain("Skerry Works founded port");
  expect(model.getCalls("writer").map(({ prompt }) => prompt.includes("Aldmouth"))).toEqual([true]);
});

describe("budgets", () => {
  let sequenceNumber = 0;
  const sendUniqueResult = ({ query, sendJson }) =>
    query &&
    sendTavilyResults(sendJson, [
      {
        url: `https://coast.example/${++sequenceNumber}`,
        raw_content: `Varnholm Lighthouse is tall, says survey ${sequenceNumber} of the coast.`,
      },
    ]);
  const createContinueReply = (count) => () =>
    `CONTINUE: more\n${Array.from({ length: count }, () => `1. Part ${++sequenceNumber} | Varnholm survey ${sequenceNumber}`).join("\n")}`;

  test.each([
    ["quick", 1, 3],
    ["standard", 3, 12],
    ["deep", 6, 30],
  ])("%s makes %d to %d searches", async (depth, minSearchCount, maxSearchCount) => {
    const sufficientEnvironment = await createTestEnvironment({
      script: { strategist: ({ prompt }) => `PLAN:\n1. ${prompt.includes("overview") ? BROAD_QUESTION : QUESTION}` },
    });
    expect((await sufficientEnvironment.research(BROAD_QUESTION, { depth })).usage.searches).toBe(minSearchCount);
    // A verified fact ends the research, whatever the minimum.
    expect((await sufficientEnvironment.research(QUESTION, { depth })).usage.searches).toBe(1);
    const { research, queries } = await createTestEnvironment({
      onWebRequest: sendUniqueResult,
      script: { researcher: createContinueReply(5) },
    });
    expect([(await research(QUESTION, { depth })).usage.searches, queries.length]).toEqual([
      maxSearchCount,
      maxSearchCount,
    ]);
  });

  test("rounds are counted across a failure and a resume", async () => {
    // A 400 is retried once in the plain OpenAI request format.
    const badRequest = { status: 400, body: {} };
    const { research, resume, events } = await createTestEnvironment({
      onWebRequest: sendUniqueResult,
      script: {
        researcher: [createContinueReply(1), badRequest, badRequest, createContinueReply(1), createContinueReply(1)],
      },
    });
    const { id, status } = await research();
    expect([status, (await resume(id)).status]).toEqual(["failed", "completed"]);
    expect(Math.max(...events.map(({ round = 0 }) => round))).toBe(3);
  });

  test("a reworded query is dropped", async () => {
    const { research, model, queries } = await createTestEnvironment({
      script: { researcher: "CONTINUE: height\n1. Answer | varnholm lighthouse, how tall" },
    });
    await research();
    expect([model.getCalls("researcher").length, queries.join()]).toEqual([
      1,
      expect.not.stringContaining(", how tall"),
    ]);
  });

  test("a query copied from the prompt's example is dropped", async () => {
    const researcher = ({ body }) => body.messages.find(({ role }) => role === "assistant").content;
    const { research, model, queries } = await createTestEnvironment({ script: { researcher } });
    await research(BROAD_QUESTION);
    expect(researcher(model.getCalls("researcher")[0])).toMatch(/^CONTINUE.*Soseki/s);
    expect([model.getCalls("researcher").length, queries.join()]).toEqual([1, expect.not.stringContaining("Soseki")]);
  });

  test("an empty round is retried with its failed queries in the prompt, up to twice maxRounds", async () => {
    const { research, model } = await createTestEnvironment({
      pages: [],
      script: { researcher: () => `CONTINUE: x\n1. Answer | zzz${++sequenceNumber}` },
    });
    await research(BROAD_QUESTION, { maxRounds: 2 });
    expect(model.getCalls("researcher")).toHaveLength(3);
    expect(model.getCalls("researcher")[1].prompt).toMatch(/found nothing.*zzz/);
  });

  test("a round that adds no page to those already read ends the research", async () => {
    const { research, model, queries } = await createTestEnvironment({
      script: { researcher: () => `CONTINUE: x\n1. Answer | zzz${++sequenceNumber}` },
    });
    expect((await research(BROAD_QUESTION)).status).toBe("completed");
    expect(model.getCalls("researcher")).toHaveLength(1);
    expect(queries.filter((query) => query.includes("zzz"))).toHaveLength(1);
  });

  test("the strategist asks at most twice, and never with clarify: false", async () => {
    const { research } = await createTestEnvironment({ script: { strategist: ASK_USER_REPLY } });
    const askedQuestions = [];
    expect(
      (await research("Tell me about Tern", { onQuestion: ({ question }) => String(askedQuestions.push(question)) }))
        .status,
    ).toBe("completed");
    expect(askedQuestions).toHaveLength(2);
    expect((await research("Tell me about Tern", { clarify: false })).status).toBe("completed");
  });
});
