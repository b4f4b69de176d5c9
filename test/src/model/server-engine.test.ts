import { describe, expect, test } from "vitest";
import { SERVERS } from "../../support/mock-model.ts";
import { PAGES } from "../../support/pages.ts";
import { createTestEnvironment } from "../../support/test-environment.ts";
import { buildLmStudioRoutes, buildModel, buildOllamaRoutes } from "./server-routes.ts";

test.each([
  ["Ollama", buildOllamaRoutes(["qwen3:8b"]), { reasoning_effort: "none" }],
  ["LM Studio", buildLmStudioRoutes([buildModel("qwen3-8b", 4096)]), { reasoning_effort: "none" }],
  ["llama-server", SERVERS.llama({}), { chat_template_kwargs: { enable_thinking: false } }],
])("%s receives its thinking field, Qwen's sampling values and max_tokens", async (_, routes, thinkingFields) => {
  const { research, model } = await createTestEnvironment({ routes });
  expect((await research()).status).toBe("completed");
  for (const { role, body } of model.calls)
    expect(body).toMatchObject({
      ...thinkingFields,
      temperature: role === "researcher" ? 0 : 0.7,
      top_p: 0.8,
      top_k: 20,
      max_tokens: expect.any(Number),
    });
});

describe("LM Studio", () => {
  test("the context of a model that is not loaded is read after the first call", async () => {
    const longPages = [
      {
        ...PAGES[0],
        text: Array.from(
          { length: 400 },
          (_, index) => `Varnholm Lighthouse was tall in the survey numbered ${index}, as its clerk wrote down.`,
        ).join(" "),
      },
    ];
    const measurePromptLength = async (context) => {
      const { research, model } = await createTestEnvironment({
        pages: longPages,
        routes: buildLmStudioRoutes((calls) => ({ models: [buildModel("qwen3", calls.length > 0 && context)] })),
      });
      await research();
      return model.getCalls("researcher")[0].prompt.length;
    };
    expect(await measurePromptLength(32768)).toBeGreaterThan((await measurePromptLength(undefined)) * 1.3);
  });

  test("an error with status 200 is a failure with its text", async () => {
    const { research } = await createTestEnvironment({
      routes: buildLmStudioRoutes([buildModel("qwen3")]),
      script: { strategist: { status: 200, body: { error: "Failed to load model" } } },
    });
    expect(await research()).toMatchObject({
      status: "failed",
      error: { code: "model_failed", message: expect.stringContaining("Failed to load model") },
    });
  });

  test("a response from another model is rejected", async () => {
    const { research } = await createTestEnvironment({
      routes: buildLmStudioRoutes([buildModel("qwen3")]),
      script: { strategist: { text: "PLAN:\n1. a | b", model: "gemma" } },
    });
    expect((await research()).error.message).toContain("answered with gemma, not qwen3. Run `lms load qwen3`");
  });
});
