import { chmodSync, existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { loadEnvironment } from "../../src/config/env-files.ts";
import { getLangfuseSettings } from "../../src/tracing/settings.ts";
import { ASK_USER_REPLY, BROAD_PLAN, BROAD_QUESTION, QUESTION } from "../support/pages.ts";
import { createTempDirectory, createTestEnvironment, getClosedUrl, startServer } from "../support/test-environment.ts";
import { LANGFUSE_KEYS, startTraceServer } from "../support/trace-server.ts";

test("a run is one session across processes, with all spans and token counts and no API key", async () => {
  const { url, spans, bodies, authorizations } = await startTraceServer();
  const env = { ...LANGFUSE_KEYS, LANGFUSE_HOST: url, DOSSIER_API_KEY: "model-hidden", TAVILY_API_KEY: "tvly-hidden" };
  const { runCli } = await createTestEnvironment({ env, script: { strategist: [ASK_USER_REPLY, BROAD_PLAN] } });
  const { stdout, stderr } = await runCli(BROAD_QUESTION, "--search", "searxng", "--json");
  const { id } = JSON.parse(stdout);
  expect(stderr).toContain(`Trace: ${url}/project/p1/sessions/${id}`);
  const { usage } = JSON.parse((await runCli("resume", id, "--answer", "1", "--json")).stdout);
  const getSpanPath = (span) =>
    (span.parentSpanId ? `${getSpanPath(spans.find(({ spanId }) => spanId === span.parentSpanId))} > ` : "") +
    span.name;
  const paths = [
    "strategist > search",
    "strategist > read page",
    "strategist > strategist",
    "human",
    "researcher > search",
    "researcher > researcher",
    "writer > writer: Lamp",
  ];
  expect(spans.map(getSpanPath)).toEqual(expect.arrayContaining(paths.map((path) => `dossier > ${path}`)));
  expect([new Set(spans.map((span) => span["session.id"])), new Set(spans.map(({ traceId }) => traceId)).size]).toEqual(
    [new Set([id]), 2],
  );
  const generations = spans.filter((span) => span["langfuse.observation.type"] === "generation");
  const sumUsage = (field) =>
    generations.reduce((sum, span) => sum + JSON.parse(span["langfuse.observation.usage_details"])[field], 0);
  expect([generations.length, sumUsage("input"), sumUsage("output")]).toEqual([
    usage.modelCalls,
    usage.promptTokens,
    usage.outputTokens,
  ]);
  expect(generations[0]).toMatchObject({
    "langfuse.observation.input": expect.stringContaining(BROAD_QUESTION),
    "langfuse.observation.output": expect.stringContaining("ASK_USER"),
  });
  expect(bodies.join()).not.toContain("-hidden");
  expect(new Set(authorizations)).toEqual(new Set([`Basic ${btoa("pk-hidden:sk-hidden")}`]));
});

test("two runs in one process trace to their own servers", async () => {
  const traceServers = [await startTraceServer(), await startTraceServer()];
  const environments = await Promise.all(
    traceServers.map(({ url }) => createTestEnvironment({ env: { ...LANGFUSE_KEYS, LANGFUSE_BASE_URL: url } })),
  );
  const results = await Promise.all(environments.map(({ research }) => research()));
  expect(traceServers.map(({ spans }) => [...new Set(spans.map((span) => span["session.id"]))])).toEqual(
    results.map(({ id }) => [id]),
  );
});

test("an unreachable or unresponsive Langfuse server causes one warning", async () => {
  for (const url of [await getClosedUrl(), (await startServer(() => {})).url]) {
    const { runCli } = await createTestEnvironment({ env: { ...LANGFUSE_KEYS, LANGFUSE_BASE_URL: url } });
    const { code, stderr } = await runCli(QUESTION, "-q");
    expect([code, stderr]).toEqual([0, expect.stringMatching(/^Note: .*`dossier setup`.*\nNote: Langfuse at .*\n$/)]);
  }
});

test("tracing is off by default, local by default, and remote only with DOSSIER_TRACE_REMOTE", () => {
  const remoteEnv = { ...LANGFUSE_KEYS, LANGFUSE_BASE_URL: "https://traces.example" };
  expect(getLangfuseSettings({})).toEqual({});
  expect(getLangfuseSettings(LANGFUSE_KEYS).settings.baseUrl).toBe("http://localhost:3000");
  expect(getLangfuseSettings(remoteEnv)).toEqual({ disabledReason: expect.stringContaining("DOSSIER_TRACE_REMOTE=1") });
  expect(getLangfuseSettings({ ...remoteEnv, DOSSIER_TRACE_REMOTE: "1" }).settings.baseUrl).toBe(
    "https://traces.example",
  );
});

test("LangSmith traces with DOSSIER_LANGSMITH, and fails immediately without a key", async () => {
  const requestBodies = [];
  const { url } = await startServer(({ body, sendJson }) => sendJson({}, requestBodies.push(body) && 200));
  const { runCli, env, queries } = await createTestEnvironment({
    env: { DOSSIER_LANGSMITH: "1", LANGSMITH_ENDPOINT: url },
  });
  expect([await runCli(QUESTION), queries]).toMatchObject([
    { code: 2, stderr: expect.stringContaining("LANGSMITH_API_KEY") },
    [],
  ]);
  env.LANGSMITH_API_KEY = "key";
  expect((await runCli(QUESTION)).code).toBe(0);
  expect(requestBodies.join()).toContain("47 metres");
});

test("a LangSmith server that never responds causes one warning", async () => {
  const { url } = await startServer(() => {});
  const { runCli } = await createTestEnvironment({
    env: { DOSSIER_LANGSMITH: "1", LANGSMITH_ENDPOINT: url, LANGSMITH_API_KEY: "key" },
  });
  const { code, stderr } = await runCli(QUESTION, "-q");
  expect([code, stderr]).toEqual([0, expect.stringMatching(/^Note: .*`dossier setup`.*\nNote: LangSmith at .*\n$/)]);
});

test.skipIf(process.platform === "win32")(
  "`langfuse up` passes all secrets to compose and configures the same API keys",
  async () => {
    const binDirectory = createTempDirectory({ docker: '#!/bin/sh\nenv > "$DOSSIER_HOME/docker.env"\n' });
    chmodSync(join(binDirectory, "docker"), 0o755);
    const { runCli, home, directory } = await createTestEnvironment({
      env: { PATH: binDirectory + delimiter + process.env.PATH },
    });
    const readSettings = () => getLangfuseSettings(loadEnvironment({ DOSSIER_HOME: home }, directory).env).settings;
    expect((await runCli("langfuse", "up")).code).toBe(0);
    const [composeText, dockerEnv, initialSettings] = [
      readFileSync("docker-compose.langfuse.yml", "utf8"),
      readFileSync(join(home, "docker.env"), "utf8"),
      readSettings(),
    ];
    for (const [, name] of composeText.matchAll(/\$\{(\w+)/g))
      expect(dockerEnv).toMatch(new RegExp(`^${name}=.{32}`, "m"));
    expect(dockerEnv).toContain(`LANGFUSE_SECRET_KEY=${initialSettings.secretKey}`);
    const services = Object.values(parse(composeText, { merge: true }).services);
    expect([
      services.flatMap(({ ports = [] }) => ports),
      services.every(({ healthcheck }) => healthcheck.test),
    ]).toEqual([["127.0.0.1:3000:3000"], true]);
    await runCli("langfuse", "down");
    expect([readSettings(), existsSync(join(home, "langfuse.env"))]).toEqual([undefined, false]);
    await runCli("langfuse", "up");
    expect(readSettings()).toEqual(initialSettings);
  },
);
