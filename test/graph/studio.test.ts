import { readFileSync } from "node:fs";
import { Command, MemorySaver } from "@langchain/langgraph";
import { expect, onTestFinished, test, vi } from "vitest";
import { list } from "../../graph/index.ts";
import { ASK_USER_REPLY } from "../support/pages.ts";
import { createTempDirectory, createTestEnvironment } from "../support/test-environment.ts";

test("the graph that langgraph.json exports starts from a question, pauses and resumes, with an external checkpointer", async () => {
  const { env, home, directory } = await createTestEnvironment({ script: { strategist: [ASK_USER_REPLY, undefined] } });
  const [modulePath, exportName] = JSON.parse(readFileSync("langgraph.json", "utf8")).graphs.dossier.split(":");
  for (const [key, value] of Object.entries({ ...env, LANGCHAIN_TRACING_V2: "true" })) vi.stubEnv(key, value);
  const cwdSpy = vi.spyOn(process, "cwd").mockReturnValue(directory);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    cwdSpy.mockRestore();
  });
  const graph = Object.assign((await import(/* @vite-ignore */ `../../${modulePath}`))[exportName](), {
    checkpointer: new MemorySaver(),
  });
  expect(process.env.LANGCHAIN_TRACING_V2).toBeUndefined();
  const config = { configurable: { thread_id: crypto.randomUUID() } };
  await graph.invoke({ question: "Tell me about Tern" }, config);
  await graph.invoke(null, config);
  expect((await graph.getState(config)).next).toEqual(["human"]);
  expect((await graph.invoke(new Command({ resume: "1" }), config)).summary).toContain("[1]");
  expect(await list({ home })).toMatchObject([{ status: "completed" }]);
});

test("the graph rejects an unapproved .env", async () => {
  const { graph } = await import("../../graph/studio.ts");
  vi.stubEnv("DOSSIER_HOME", createTempDirectory());
  const cwdSpy = vi
    .spyOn(process, "cwd")
    .mockReturnValue(createTempDirectory({ ".env": "DOSSIER_MODEL=glm-4.6:cloud" }));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    cwdSpy.mockRestore();
  });
  expect(graph).toThrow("is not approved, and sets DOSSIER_MODEL");
});
