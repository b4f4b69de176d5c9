import { describe, expect, test } from "vitest";
import { computeEvidenceScale } from "../../../src/config/budgets.ts";
import { SERVERS } from "../../support/mock-model.ts";
import { BROAD_QUESTION, PAGES, QUESTION } from "../../support/pages.ts";
import { createTestEnvironment } from "../../support/test-environment.ts";

test("reasoning split across chunks reaches neither parser, events nor report", async () => {
  const writer = {
    chunks: ["<thi", "nk>secret ", "thought</th", "ink>The tower is 47 metres tall. [1]", "<think>secret"],
  };
  const { research, events } = await createTestEnvironment({
    script: { writer, researcher: "<think>\nCONTINUE: secret\n1. a | secret</think>SUFFICIENT: yes" },
  });
  expect((await research()).summary).toBe("The tower is 47 metres tall. [1]");
  expect(JSON.stringify(events)).not.toContain("secret");
});

test("a thinking-only model gets a larger max_tokens, and a notice suggests a faster model", async () => {
  const replyWithReasoning = ({ body }) =>
    body.max_tokens < 1000 ? { reasoning: "hmm", finish: "length" } : undefined;
  const { research, getNotices, model } = await createTestEnvironment({
    script: { strategist: replyWithReasoning, researcher: replyWithReasoning, writer: replyWithReasoning },
  });
  expect((await research()).status).toBe("completed");
  expect(getNotices().filter((notice) => !notice.includes("dossier setup"))).toEqual([
    expect.stringContaining("qwen3:4b-instruct"),
  ]);
  expect(model.calls).toHaveLength(4);
});

test.each([
  ["loops", { text: "The tower is 47 metres tall and very white. ".repeat(40), finish: "stall" }],
  ["disconnects", { text: "The tower is 47 metres tall. The lamp bur", finish: "drop" }],
  ["stalls", { text: "The tower is 47 metres tall. The lamp bur", finish: "stall" }],
  ["fails once", { status: 500, body: { error: { message: "busy" } } }],
])("a reply that %s is aborted and retried", async (_, brokenReply) => {
  const { research, model } = await createTestEnvironment({
    script: { writer: [brokenReply, "The tower is 47 metres tall and was first lit on 3 May 1871."] },
    env: { DOSSIER_STALL_SECONDS: "1" },
  });
  expect((await research()).summary).toBe("The tower is 47 metres tall and was first lit on 3 May 1871. [1]");
  expect(model.getCalls("writer").map(({ closed }) => closed)).toEqual([true, true]);
});

describe("fitting the context", () => {
  const text = Array.from(
    { length: 900 },
    (_, index) => `Varnholm Lighthouse 灯塔第${index}号记录 tower lamp visitors | ${index * 37},${index} | 游客很多。`,
  ).join("\n\n");
  const pages = [{ ...PAGES[0], text }];
  const countTokens = ({ prompt, body }) => prompt.replace(/ ?[a-z]{1,6}| \|/gi, "x").length + body.max_tokens;

  test("dense text and a very long question fit 4,096 tokens", async () => {
    const { research, model } = await createTestEnvironment({
      pages,
      script: { writer: "Varnholm Lighthouse tower lamp visitors. [1]" },
    });
    await research(`${BROAD_QUESTION}. ${"Cover the tower and the lamp. ".repeat(500)}`, { evidenceTokens: 50_000 });
    expect(model.getCalls("writer").length).toBeGreaterThan(0);
    expect(Math.max(...model.calls.map(countTokens))).toBeLessThanOrEqual(4096);
  });

  test("the context limit is read from an HTTP 400 response", async () => {
    const overflowResponse = {
      status: 400,
      body: { error: { type: "exceed_context_size_error", message: "too long", n_ctx: 2048 } },
    };
    const writer = (call) =>
      countTokens(call) > 2048 ? overflowResponse : "Varnholm Lighthouse tower lamp visitors. [1]";
    const { research, model } = await createTestEnvironment({
      pages,
      routes: SERVERS.llama({ context: 32768 }),
      script: { writer },
    });
    expect((await research(QUESTION, { evidenceTokens: 9000 })).status).toBe("completed");
    // The third call is the rewrite of a reply that is not the source's wording.
    expect(model.getCalls("writer").map((call) => countTokens(call) > 2048)).toEqual([true, false, false]);
  });

  test("evidence grows only with both context and speed", () => {
    expect(
      [
        [4096, 5000],
        [32768, 60],
        [32768, 800],
      ].map(([context, speed]) => computeEvidenceScale(context, speed)),
    ).toEqual([1, 1, 4]);
  });
});

test("sections are written concurrently with --parallel", async () => {
  let release = () => {};
  const allArrived = new Promise((resolve) => {
    release = resolve;
  });
  const writer = async () => void (model.getCalls("writer").length === 3 ? release() : await allArrived);
  const { research, model } = await createTestEnvironment({ script: { writer } });
  expect((await research(BROAD_QUESTION, { parallel: 3 })).markdown).toContain("## Visitors");
});
