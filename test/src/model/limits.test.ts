import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { SERVERS } from "../../support/mock-model.ts";
import { QUESTION } from "../../support/pages.ts";
import { createTestEnvironment } from "../../support/test-environment.ts";

const ANSWER = "The tower is 47 metres tall.";
const buildVariedText = (count) => Array.from({ length: count }, (_, index) => `word${index * 7919} `);
const researchWithTimeout = (research, options) =>
  research(QUESTION, { signal: AbortSignal.timeout(30_000), ...options });

describe("max_tokens", () => {
  test("a reply that streams past max_tokens is stopped", async () => {
    const writer = { chunks: [`${ANSWER} [1] `, ...buildVariedText(3000)], finish: "stall" };
    const { research, model } = await createTestEnvironment({ script: { writer } });
    expect((await researchWithTimeout(research)).summary).toContain(ANSWER);
    const researcher = { chunks: buildVariedText(3000), finish: "stall" };
    model.script.researcher = researcher;
    expect((await researchWithTimeout(research)).status).toBe("completed");
  });

  test.each([
    ["reasoning", (text) => ({ reasoning: text })],
    ["a tool call", (text) => ({ tool_calls: [{ index: 0, id: "t", function: { name: "search", arguments: text } }] })],
  ])("%s that streams past max_tokens is stopped", async (_, buildDelta) => {
    const streamWithoutEnd = (_call, response) => {
      response.writeHead(200, { "content-type": "text/event-stream" });
      for (const text of buildVariedText(1000))
        response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta: buildDelta(text) }] })}\n\n`);
    };
    const { research } = await createTestEnvironment({
      script: { researcher: [streamWithoutEnd, "SUFFICIENT: it is covered"] },
    });
    expect((await researchWithTimeout(research)).status).toBe("completed");
  });

  test("a reply within max_tokens is complete although its token estimate is above the limit", async () => {
    const strategist = ({ body }) => ({
      chunks: [
        ...Array.from({ length: body.max_tokens - 20 }, (_, index) => `${100 + index}`),
        "\nPLAN:\n1. Tower | tower height",
      ],
    });
    const { research, queries } = await createTestEnvironment({ script: { strategist } });
    await research();
    expect(queries).toContain("tower height");
  });
});

describe("rate limits", () => {
  const buildRateLimit = (retryAfter, status = 429) => ({
    status,
    headers: { "retry-after": retryAfter },
    body: { error: { message: "Too many requests" } },
  });

  test.each([429, 503])("status %i is retried after the Retry-After delay", async (status) => {
    let isLimited = true;
    const writer = () => {
      sleep(1800).then(() => {
        isLimited = false;
      });
      return isLimited ? buildRateLimit("2", status) : ANSWER;
    };
    const { research, model, events } = await createTestEnvironment({ script: { writer } });
    expect((await research()).summary).toBe(`${ANSWER} [1]`);
    expect(model.getCalls("writer")).toHaveLength(2);
    expect(events).toContainEqual(expect.objectContaining({ message: expect.stringContaining("retrying in 2 s") }));
  });

  test.each([
    ["a delay in seconds above the maximum", "86400", 1],
    ["a date above the maximum", new Date(Date.now() + 86_400_000).toUTCString(), 1],
    ["a limit that never ends", "0", 6],
  ])("%s fails with the cause", async (_, retryAfter, expectedCallCount) => {
    const { research, model } = await createTestEnvironment({ script: { strategist: buildRateLimit(retryAfter) } });
    expect((await research()).error.message).toMatch(
      /rate-limited \(HTTP 429: Too many requests\).*Try again in \d+ s/,
    );
    expect(model.calls).toHaveLength(expectedCallCount);
  });

  test("a rate-limited model list is requested again", async () => {
    let requestCount = 0;
    const listModels = (_calls, { sendJson, response }) => {
      if (requestCount++ > 0) return SERVERS.generic()["/v1/models"];
      response.setHeader("retry-after", "1");
      sendJson({ error: { message: "Too many requests" } }, 429);
    };
    const { research } = await createTestEnvironment({ routes: { "/v1/models": listModels } });
    expect((await research()).status).toBe("completed");
  });
});

describe("timeouts", () => {
  test("a model list that takes 2.5 s is waited for", async () => {
    const { research } = await createTestEnvironment({
      routes: { "/v1/models": () => sleep(2500, SERVERS.generic()["/v1/models"]) },
    });
    expect((await research()).status).toBe("completed");
  });

  test("an error body that never ends is reported with the text received", async () => {
    const strategist = (_call, response) => void response.writeHead(402).write("The account has no credit");
    const { research } = await createTestEnvironment({ script: { strategist } });
    expect((await researchWithTimeout(research)).error?.message).toContain("The account has no credit");
  });
});
