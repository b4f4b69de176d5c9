import { describe, expect, test } from "vitest";
import { Store } from "../../../src/store/store.ts";
import { SERVERS } from "../../support/mock-model.ts";
import { BROAD_QUESTION, PAGES, QUESTION } from "../../support/pages.ts";
import { createTestEnvironment, startServer } from "../../support/test-environment.ts";

const ANSWER = "The tower is 47 metres tall.";
const OVERFLOW = { status: 400, body: { error: "the input length exceeds the context length" } };
const listPaths = (calls) => [...new Set(calls.map(({ path }) => path))];

describe("--context", () => {
  test("it is sent as num_ctx to /api/chat, with truncation off", async () => {
    const { research, model } = await createTestEnvironment({ routes: SERVERS.ollama() });
    expect((await research(QUESTION, { context: 16384 })).summary).toContain("47 metres tall");
    expect(listPaths(model.calls)).toEqual(["/api/chat"]);
    const options = { num_ctx: 16384, num_predict: expect.any(Number), top_p: 0.8, top_k: 20 };
    for (const { role, body } of model.calls) {
      expect(body).toMatchObject({ truncate: false, shift: false, think: false, options });
      expect(body.options.temperature).toBe(role === "researcher" ? 0 : 0.7);
    }
  });

  test("without it, the OpenAI endpoint is used", async () => {
    const { research, model } = await createTestEnvironment({ routes: SERVERS.ollama() });
    await research();
    expect(listPaths(model.calls)).toEqual(["/v1/chat/completions"]);
  });

  test.each([
    ["Ollama", SERVERS.ollama({ trainedContext: 8192 })],
    ["llama-server", SERVERS.llama({ context: 8192 })],
  ])("a value above the limit of %s gives a notice", async (_, routes) => {
    const { research, getNotices } = await createTestEnvironment({ routes });
    await research(QUESTION, { context: 16384 });
    expect(getNotices()).toContainEqual(expect.stringContaining("8192 tokens, not the requested 16384"));
  });

  test("a mid-stream error is reported with its text", async () => {
    const strategist = { text: "PL", error: "model runner has unexpectedly stopped", finish: "drop" };
    const { research } = await createTestEnvironment({ routes: SERVERS.ollama(), script: { strategist } });
    expect((await research(QUESTION, { context: 8192 })).error.message).toContain("runner has unexpectedly stopped");
  });

  test("a stalled stream is closed and retried", async () => {
    const writer = [{ text: "The tow", finish: "stall" }, ANSWER];
    const env = { DOSSIER_STALL_SECONDS: "1" };
    const { research, model } = await createTestEnvironment({ routes: SERVERS.ollama(), script: { writer }, env });
    expect((await research(QUESTION, { context: 8192 })).summary).toBe(`${ANSWER} [1]`);
    expect(model.getCalls("writer")[0].closed).toBe(true);
  });

  test("tool calls work on /api/chat", async () => {
    const agent = [
      { toolCalls: [["search", { query: "Varnholm tower height" }]] },
      { toolCalls: [["note_finding", { heading: "Answer", passages: [1] }]] },
      "SUFFICIENT: done",
    ];
    const { research, model } = await createTestEnvironment({ routes: SERVERS.ollama(), script: { agent } });
    expect((await research(QUESTION, { context: 8192, agent: true })).summary).toContain("47 metres tall");
    expect(model.getCalls("agent").at(-1).body.messages.at(-1)).toEqual({ role: "tool", content: "Noted." });
  });

  test("the bundle takes no host, key or tracing switch from the shell", async () => {
    const requestPaths = [];
    const { url } = await startServer(({ url: { pathname }, sendJson }) => sendJson(requestPaths.push(pathname)));
    const env = {
      ...{ OLLAMA_HOST: url, OLLAMA_BASE_URL: url, OLLAMA_API_KEY: "shell-key" },
      ...{ LANGSMITH_TRACING: "true", LANGCHAIN_TRACING_V2: "true", LANGSMITH_API_KEY: "shell-key" },
      ...{ LANGSMITH_ENDPOINT: url, LANGCHAIN_ENDPOINT: url },
    };
    const { runCli, model } = await createTestEnvironment({ routes: SERVERS.ollama(), env });
    expect((await runCli(QUESTION, "--context", "8192")).code).toBe(0);
    expect([listPaths(model.calls), requestPaths]).toEqual([["/api/chat"], []]);
    expect(JSON.stringify(model.calls)).not.toContain("shell-key");
  });
});

describe("an oversized prompt", () => {
  const MAX_PROMPT_CHARS = 7000;
  const sentences = Array.from(
    { length: 400 },
    (_, index) => `Varnholm Lighthouse was tall in survey ${index}, as its clerk wrote.`,
  );
  const pages = [{ ...PAGES[0], text: [ANSWER, ...sentences].join(" ") }];

  test.each([
    ["is rejected by /api/chat", { context: 4096 }, {}, { promptTokens: 2050 }],
    ["is truncated to half the context", {}, {}, { promptTokens: 2050 }],
    ["loses its oldest message", {}, {}, { promptTokens: 4000 }],
    ["is truncated to the context", {}, {}, { promptTokens: 4096 }],
    [
      "is truncated behind a proxy without /api/chat",
      {},
      { "/api/chat": false },
      { text: "NO_EVIDENCE", promptTokens: 2050 },
    ],
    ["is truncated and has no usage report", {}, {}, { text: "NO_EVIDENCE\nNothing is relevant.", finish: "stall" }],
  ])("that %s is refitted", async (_, options, routes, truncatedReply) => {
    const writer = ({ prompt, body }) => {
      if (prompt.length <= MAX_PROMPT_CHARS) return ANSWER;
      return body.truncate === false ? OVERFLOW : { text: "The lamp is green.", ...truncatedReply };
    };
    const { research, model } = await createTestEnvironment({
      pages,
      routes: { ...SERVERS.ollama(), ...routes },
      script: { writer },
      env: { DOSSIER_STALL_SECONDS: "2" },
    });
    await research(QUESTION, { evidenceTokens: 9000, ...options });
    const promptLengths = model.getCalls("writer").map(({ prompt }) => prompt.length);
    expect(promptLengths[0]).toBeGreaterThan(MAX_PROMPT_CHARS);
    expect(promptLengths.at(-1)).toBeLessThanOrEqual(MAX_PROMPT_CHARS);
  });

  test("is ruled out by the token count without a second request", async () => {
    const writer = { text: ANSWER, promptTokens: 2600 };
    const { research, model } = await createTestEnvironment({ pages, routes: SERVERS.ollama(), script: { writer } });
    await research(QUESTION, { evidenceTokens: 9000 });
    expect(listPaths(model.getCalls("writer"))).toEqual(["/v1/chat/completions"]);
  });

  test("is not assumed when a complete prompt has half the context's length", async () => {
    const writer = { text: ANSWER, promptTokens: 2050 };
    const { research, model } = await createTestEnvironment({ pages, routes: SERVERS.ollama(), script: { writer } });
    await research(QUESTION, { evidenceTokens: 9000 });
    expect(model.getCalls("writer").filter(({ path }) => path !== "/api/chat")).toHaveLength(1);
  });
});

test("a prefix shared with the previous prompt counts as cached", async () => {
  const { research, home } = await createTestEnvironment({ routes: SERVERS.ollama() });
  const { id } = await research(BROAD_QUESTION);
  const store = new Store(home);
  const modelSteps = store
    .getJournal(id)
    .listSteps()
    .filter(({ kind }) => kind === "model");
  store.close();
  expect(modelSteps[0].cachedTokens).toBe(0);
  expect(modelSteps.some(({ cachedTokens, promptTokens }) => cachedTokens > 50 && cachedTokens < promptTokens)).toBe(
    true,
  );
});

test("an installed qwen3:4b-instruct is chosen over a loaded qwen3:4b", async () => {
  const routes = SERVERS.ollama({ names: ["qwen3:4b", "qwen3:4b-instruct"], loadedModels: [{ name: "qwen3:4b" }] });
  const { research, model } = await createTestEnvironment({ routes });
  await research();
  expect(model.calls[0].body.model).toBe("qwen3:4b-instruct");
});

test("a shortened list of installed models gives the count of the rest", async () => {
  const names = Array.from({ length: 11 }, (_, index) => `model${index}`);
  const { research } = await createTestEnvironment({ routes: SERVERS.ollama({ names }) });
  await expect(research(QUESTION, { model: "missing" })).rejects.toThrow("model7 and 3 more");
});
