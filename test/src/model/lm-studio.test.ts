import { expect, test } from "vitest";
import { QUESTION } from "../../support/pages.ts";
import { createTestEnvironment } from "../../support/test-environment.ts";

const buildModel = (key, contextLength) => ({
  key,
  type: "llm",
  max_context_length: 32768,
  capabilities: { trained_for_tool_use: false },
  loaded_instances: contextLength ? [{ id: key, config: { context_length: contextLength } }] : [],
});

async function startLmStudio(models, loadError) {
  const loadRequests = [];
  const loadModel = (_calls, { body, sendJson }) => {
    const { model: key, context_length = 4096 } = JSON.parse(body);
    loadRequests.push([key, context_length]);
    if (loadError) return sendJson({ error: { message: loadError } }, 500);
    const instances = models.find((model) => model.key === key).loaded_instances;
    const id = instances.length > 0 ? `${key}:${instances.length + 1}` : key;
    instances.push({ id, config: { context_length } });
    return { type: "llm", instance_id: id, status: "loaded", load_config: { context_length } };
  };
  const routes = { "/api/v1/models": { models }, "/api/v1/models/load": loadModel };
  return { ...(await createTestEnvironment({ routes, script: { agent: "SUFFICIENT: done" } })), loadRequests };
}

test.each([
  ["qwen/qwen3-8b", true],
  ["qwen/qwen3-4b-2507", false],
  ["qwen/qwen3-4b-thinking-2507", false],
  ["qwen/qwen3.5-9b", false],
  ["google/gemma-3-4b", false],
])("the prompts of %s end in /no_think: %s", async (key, expected) => {
  const { research, model } = await startLmStudio([buildModel(key, 4096)]);
  await research();
  expect(new Set(model.calls.map(({ prompt }) => prompt.endsWith("\n/no_think")))).toEqual(new Set([expected]));
});

test.each([
  ["not loaded", undefined, 16384, [["qwen3", 16384]], "qwen3"],
  ["loaded with a smaller context", 4096, 16384, [["qwen3", 16384]], "qwen3:2"],
  ["loaded with a larger context", 32768, 16384, [], "qwen3"],
  ["limited to a smaller context", undefined, 65536, [["qwen3", 32768]], "qwen3"],
])(
  "--context with a model that is %s loads at most one instance",
  async (_, loadedContext, context, expectedLoads, expectedId) => {
    const { research, model, loadRequests } = await startLmStudio([buildModel("qwen3", loadedContext)]);
    await research(QUESTION, { context });
    await research(QUESTION, { context });
    expect(loadRequests).toEqual(expectedLoads);
    expect(new Set(model.calls.map(({ body }) => body.model))).toEqual(new Set([expectedId]));
  },
);

test("a failed load is reported, and the run uses the loaded instance", async () => {
  const { research, getNotices } = await startLmStudio([buildModel("qwen3", 4096)], "Insufficient memory");
  expect((await research(QUESTION, { context: 16384 })).status).toBe("completed");
  expect(getNotices().join("\n")).toMatch(
    /could not load qwen3: Insufficient memory.*4096 tokens, not the requested 16384/s,
  );
});

test("--agent-model loads both models explicitly, so that neither evicts the other", async () => {
  const { research, loadRequests } = await startLmStudio([buildModel("qwen3"), buildModel("gemma")]);
  await research(QUESTION, { agent: true, agentModel: "gemma" });
  expect(loadRequests.map(([key]) => key)).toEqual(["qwen3", "gemma"]);
});

test("--agent accepts a model that was not trained for tool use", async () => {
  const { research, model, loadRequests } = await startLmStudio([buildModel("gemma")]);
  await research(QUESTION, { agent: true });
  expect(model.getCalls("agent")).not.toEqual([]);
  expect(loadRequests).toEqual([]);
});
