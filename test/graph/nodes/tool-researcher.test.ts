import { expect, test } from "vitest";
import { repeatReply, SERVERS } from "../../support/mock-model.ts";
import { QUESTION } from "../../support/pages.ts";
import { createTestEnvironment } from "../../support/test-environment.ts";

const createToolCall = (name, args) => ({ toolCalls: [[name, args]] });
const SEARCH_CALL = createToolCall("search", { query: "Varnholm tower height" });
const NOTE_CALL = createToolCall("note_finding", { heading: "Answer", passages: [1] });
const getToolResults = (model) =>
  model
    .getCalls("agent")
    .slice(1)
    .map(({ body }) => body.messages.at(-1).content);

test("the researcher searches, reads and notes, and the same writer reports", async () => {
  const { research, model } = await createTestEnvironment({
    script: {
      agent: [
        SEARCH_CALL,
        createToolCall("read_page", { url: "https://coast.example/lighthouse" }),
        NOTE_CALL,
        "SUFFICIENT: done",
      ],
    },
  });
  expect((await research(QUESTION, { agent: true })).summary).toContain("47 metres tall");
  expect(getToolResults(model)).toEqual([
    expect.stringMatching(/\[1\] Varnholm.*Addresses: https/s),
    expect.stringContaining("[1] Varnholm"),
    "Noted.",
  ]);
});

test("each invalid tool call counts as one step and returns its error as the tool result", async () => {
  const { research, model, fetchedPaths, webServer } = await createTestEnvironment();
  const parallelCalls = { toolCalls: [...SEARCH_CALL.toolCalls, ...NOTE_CALL.toolCalls] };
  model.script.agent = [
    createToolCall("search", "{broken"),
    createToolCall("browse", {}),
    createToolCall("read_page", { url: `${webServer.url}/page/4` }),
    parallelCalls,
    repeatReply("SUFFICIENT: giving up"),
  ];
  expect((await research(QUESTION, { agent: true, maxSteps: 6 })).status).toBe("completed");
  const expectedResults = [
    "needs JSON arguments",
    'no tool "browse"',
    "only an address from",
    "Only the first call was run",
    "The research is not done",
  ];
  expect(getToolResults(model)).toEqual(expectedResults.map((text) => expect.stringContaining(text)));
  expect(fetchedPaths).toEqual([]);
});

test.each([
  ["reports no tool support", SERVERS.llama({ tools: false })],
  ["rejects a request with tools", SERVERS.generic()],
])("a server that %s is rejected before any search", async (_, routes) => {
  const { research, queries } = await createTestEnvironment({
    routes,
    script: { agent: { status: 400, body: { error: '"auto" tool choice requires --enable-auto-tool-choice' } } },
  });
  await expect(research(QUESTION, { agent: true })).rejects.toThrow("Give --agent-model a model that can");
  expect(queries).toEqual([]);
});

test("--agent-model applies only to the researcher", async () => {
  const routes = { "/v1/models": { data: [{ id: "qwen3" }, { id: "tool-model" }] } };
  const { research, model } = await createTestEnvironment({
    routes,
    script: { agent: ["hi", SEARCH_CALL, NOTE_CALL, "SUFFICIENT: done"] },
  });
  await research(QUESTION, { agent: true, agentModel: "tool-model" });
  expect(new Set(model.calls.map(({ role, body }) => `${role} ${body.model}`))).toEqual(
    new Set(["strategist qwen3", "agent tool-model", "writer qwen3"]),
  );
});
