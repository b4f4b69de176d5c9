import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { findModel } from "../../../src/model/find-model.ts";
import { SERVERS } from "../../support/mock-model.ts";
import { QUESTION } from "../../support/pages.ts";
import { createTestEnvironment, startServer } from "../../support/test-environment.ts";
import { buildLmStudioRoutes, buildModel, buildOllamaRoutes } from "./server-routes.ts";

describe("model detection at the default URLs, without connecting", () => {
  async function detectModel(servers, query = {}) {
    const requests = [];
    const fetch = async (url, { headers }) => {
      const { port, pathname, hostname } = new URL(url);
      requests.push([hostname, headers.authorization]);
      if (!servers[port]) throw new Error("refused");
      const body = servers[port][pathname] ?? servers[port]["*"];
      return Response.json(body ?? {}, { status: servers[port].status ?? (body ? 200 : 404) });
    };
    const { server, model } = await findModel(query, { fetch, apiKey: "key" }, () => {}, new AbortController().signal);
    expect(new Set(requests.map(String))).toEqual(new Set(["127.0.0.1,"]));
    return [server.kind, model.id, model.contextTokens];
  }

  test("a loaded qwen3 is preferred, and embedding and cloud models are excluded", async () => {
    const embedding = {
      key: "text-embedding-qwen3",
      type: "embedding",
      loaded_instances: [{ id: "text-embedding-qwen3" }],
    };
    const lmStudioRoutes = buildLmStudioRoutes([
      embedding,
      buildModel("qwen/qwen3-8b"),
      buildModel("gemma", 2048),
      buildModel("qwen/qwen3-4b", 8192),
    ]);
    expect(await detectModel({ 1234: lmStudioRoutes, 11434: buildOllamaRoutes(["qwen3:4b-instruct"]) })).toEqual([
      "LM Studio",
      "qwen/qwen3-4b",
      8192,
    ]);
    expect(
      await detectModel({ 11434: buildOllamaRoutes(["qwen3:480b-cloud", "qwen3-embedding", "qwen3:4b", "qwen3:8b"]) }),
    ).toEqual(["Ollama", "qwen3:8b", 4096]);
    expect(await detectModel({ 9931: SERVERS.llama({ context: 16384 }) })).toEqual([
      "llama-server",
      "qwen3-test",
      16384,
    ]);
  });

  test("Ollama's context is the Modelfile's, not another client's", async () => {
    const preloaded = { "/api/ps": { models: [{ name: "qwen3:8b", context_length: 32768 }] } };
    expect((await detectModel({ 11434: buildOllamaRoutes(["qwen3:8b"], preloaded) }))[2]).toBe(4096);
    expect(
      (
        await detectModel({
          11434: buildOllamaRoutes(["qwen3:8b"], { "/api/show": { parameters: "top_k 20\nnum_ctx   8192" } }),
        })
      )[2],
    ).toBe(8192);
  });

  test.each([SERVERS.generic(), { status: 401 }, { status: 503 }])("%j on port 8080 is no local model", (routes) =>
    expect(detectModel({ 8080: routes })).rejects.toThrow("No model server is running"),
  );

  test("a slow server is waited for, and an unresponsive port does not block it", async () => {
    const routes = buildOllamaRoutes(["qwen3:8b"]);
    const fetch = async (url, { signal }) => {
      const { port, pathname } = new URL(url);
      await sleep(port === "11434" ? 1600 : 600_000, undefined, { signal });
      return Response.json(routes[pathname] ?? {});
    };
    const { model } = await findModel({}, { fetch }, () => {}, new AbortController().signal);
    expect(model.id).toBe("qwen3:8b");
  });

  test("a named server that never answers is reported as a timeout", async () => {
    const fetch = (_address, { signal }) => sleep(600_000, undefined, { signal });
    const probe = { fetch, timeoutMs: 10 };
    await expect(
      findModel({ baseUrl: "http://127.0.0.1:1" }, probe, () => {}, new AbortController().signal),
    ).rejects.toThrow("did not answer GET /v1/models");
  });

  test("a missing server or model has a specific error message", async () => {
    await expect(detectModel({})).rejects.toThrow(/three ways.*ollama pull.*LM Studio.*--embedded/);
    await expect(detectModel({ 11434: buildOllamaRoutes(["qwen3:480b-cloud"]) })).rejects.toThrow(
      "Run `ollama pull qwen3:4b-instruct`",
    );
    await expect(detectModel({ 11434: buildOllamaRoutes(["gemma"]) }, { model: "qwen3:8b" })).rejects.toThrow(
      "Run `ollama pull qwen3:8b`, or give --model one of gemma",
    );
  });
});

test("a server that is loading its model is awaited with a waiting event", async () => {
  const routes = SERVERS.llama({});
  let isLoading = true;
  const { url } = await startServer(({ url, sendJson }) =>
    isLoading
      ? sendJson({ error: { code: 503, message: "Loading model" } }, 503)
      : sendJson(routes[url.pathname] ?? {}, routes[url.pathname] ? 200 : 404),
  );
  const waitMessages = [];
  const emit = ({ message }) => {
    waitMessages.push(message);
    isLoading = false;
  };
  const { model } = await findModel({ baseUrl: url }, { fetch }, emit, new AbortController().signal);
  expect([model.id, waitMessages]).toEqual(["qwen3-test", [expect.stringContaining("is loading its model")]]);
});

test.each(["", "/", "/v1", "/v1/"])("a URL with no scheme and the path %j works", async (path) => {
  const { research, model } = await createTestEnvironment();
  expect((await research(QUESTION, { baseUrl: new URL(model.url).host + path })).status).toBe("completed");
});
