import { spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { connectMcpClient } from "../../support/mcp.ts";
import { repeatReply } from "../../support/mock-model.ts";
import { ASK_USER_REPLY, QUESTION } from "../../support/pages.ts";
import { CLI_PATH, createTempDirectory, createTestEnvironment } from "../../support/test-environment.ts";
import { LANGFUSE_KEYS, startTraceServer } from "../../support/trace-server.ts";

const DOCUMENTS = { "a.txt": "Varnholm Lighthouse is 47 metres tall." };
const AMBIGUOUS_QUESTION = "Tell me about Tern";
const STALLED_WRITER = { writer: [{ text: "The", finish: "stall" }, undefined] };

const waitForWriter = ({ model }) => vi.waitUntil(() => model.getCalls("writer")[0], { timeout: 60_000 });

/** A JSON-RPC client without the SDK, for assertions on the wire format and the process. */
async function connectRawClient({ env, directory }, revision, clientName = "test") {
  const child = spawn(process.execPath, [CLI_PATH, "mcp"], { env, cwd: directory, stdio: ["pipe", "pipe", "ignore"] });
  onTestFinished(() => child.kill("SIGKILL"));
  const resolvers = [];
  createInterface(child.stdout).on("line", (line) => {
    const { id, result, error } = JSON.parse(line);
    resolvers[id]?.(result ?? error);
  });
  const clientInfo = { name: clientName, version: "1" };
  const isLegacy = revision.startsWith("2025");
  const _meta = isLegacy
    ? undefined
    : {
        "io.modelcontextprotocol/protocolVersion": revision,
        "io.modelcontextprotocol/clientInfo": clientInfo,
        "io.modelcontextprotocol/clientCapabilities": { elicitation: { form: {} } },
      };
  const sendRequest = (method, params) =>
    new Promise((resolve) => {
      const id = resolvers.push(resolve) - 1;
      child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params: { ...params, _meta } })}\n`);
    });
  if (isLegacy) await sendRequest("initialize", { protocolVersion: revision, capabilities: {}, clientInfo });
  const callTool = (name, args, retry) => sendRequest("tools/call", { name, arguments: args, ...retry });
  return { child, callTool };
}

describe.each(["2025-06-18", "2026-07-28"])("revision %s", (revision) => {
  test("researches with progress, asks, lists and serves reports, with Langfuse on", async () => {
    const { url, spans } = await startTraceServer();
    const fixture = await createTestEnvironment({
      env: { ...LANGFUSE_KEYS, LANGFUSE_BASE_URL: url, LANGFUSE_LOG_LEVEL: "DEBUG" },
    });
    const { client, callTool } = await connectMcpClient(fixture, { revision });
    const progress = [];
    const { text, isError, ...result } = await callTool(
      "deep_research",
      { question: QUESTION, depth: "quick" },
      { onprogress: (step) => progress.push(step.progress) },
    );
    expect(result).toMatchObject({
      status: "completed",
      markdown: text,
      summary: expect.stringContaining("47 metres"),
    });
    expect(result).toEqual(JSON.parse((await fixture.runCli("show", result.id, "--json")).stdout));
    expect([progress.slice(0, 3), spans.length > 0, isError]).toEqual([[1, 2, 3], true, false]);
    expect((await callTool("ask_research", { question: "What did the lamp burn?" })).summary).toContain("paraffin");
    expect((await callTool("list_research", {})).runs).toMatchObject([{ id: result.id }]);
    const [{ uri }] = (await client.listResources()).resources;
    expect((await client.readResource({ uri })).contents[0].text).toBe(result.markdown);
  });

  test("elicits an answer: accept uses it, decline skips the question, cancel pauses the run", async () => {
    const fixture = await createTestEnvironment({
      script: { strategist: [ASK_USER_REPLY, undefined, ASK_USER_REPLY, undefined, ASK_USER_REPLY] },
    });
    const onElicit = vi
      .fn(() => ({ action: "cancel" }))
      .mockReturnValueOnce({ action: "accept", content: { answer: "2" } })
      .mockReturnValueOnce({ action: "decline" });
    const { callTool } = await connectMcpClient(fixture, { revision, onElicit });
    const args = { question: AMBIGUOUS_QUESTION };
    expect((await callTool("deep_research", args)).markdown).toContain("(the seabird)");
    expect(onElicit.mock.calls[0][0].message).toContain("Which tern do you mean?");
    expect((await callTool("deep_research", args)).status).toBe("completed");
    expect((await callTool("deep_research", args)).status).toBe("paused");
    expect(onElicit).toHaveBeenCalledTimes(3);
    expect((await callTool("list_research", {})).runs).toHaveLength(3);
  });

  test("returns the question and the ID to a client without elicitation", async () => {
    const { callTool } = await connectMcpClient(
      await createTestEnvironment({ script: { strategist: [ASK_USER_REPLY, undefined] } }),
      {
        revision,
      },
    );
    const { id, clarification } = await callTool("deep_research", { question: AMBIGUOUS_QUESTION });
    expect(clarification.options).toEqual(["the ship", "the seabird"]);
    expect((await callTool("resume_research", { id, wait_seconds: 0 })).status).toBe("paused");
    expect((await callTool("resume_research", { id, answer: "1", wait_seconds: 0 })).status).not.toBe("paused");
    expect((await callTool("resume_research", { id })).markdown).toContain("(the ship)");
  });

  test("a long run is collected by ID, a cancel stops the model, and nothing is lost", async () => {
    const fixture = await createTestEnvironment({ script: STALLED_WRITER });
    const { callTool } = await connectMcpClient(fixture, { revision });
    const { id, status } = await callTool("deep_research", { question: QUESTION, wait_seconds: 0 });
    expect(status).toBe("running");
    const writerCall = await waitForWriter(fixture);
    await expect(callTool("resume_research", { id }, { timeout: 1500 })).rejects.toThrow("timed out");
    await vi.waitUntil(() => writerCall.closed, { timeout: 30_000 });
    expect((await callTool("resume_research", { id })).status).toBe("completed");
    expect(fixture.model.getCalls("strategist")).toHaveLength(1);
  });

  test("interrupts its runs and exits when stdin closes", async () => {
    const fixture = await createTestEnvironment({ script: STALLED_WRITER });
    const { child, callTool } = await connectRawClient(fixture, revision);
    await callTool("deep_research", { question: QUESTION, wait_seconds: 0 });
    await waitForWriter(fixture);
    child.stdin.end();
    expect(await once(child, "exit")).toEqual([0, null]);
    expect(JSON.parse((await fixture.runCli("list", "--json")).stdout)).toMatchObject([{ status: "interrupted" }]);
  });

  test("Claude Code gets text with the run ID, and structuredContent only on request", async () => {
    const { callTool } = await connectRawClient(await createTestEnvironment(), revision, "claude-code");
    const reply = await callTool("deep_research", { question: QUESTION });
    expect(reply).not.toHaveProperty("structuredContent");
    const [, id] = /^Run (\w+): completed\n.*47 metres/s.exec(reply.content[0].text);
    expect(await callTool("ask_research", { question: QUESTION })).not.toHaveProperty("structuredContent");
    const { structuredContent } = await callTool("resume_research", { id, structured: true });
    expect(structuredContent.claims[0].citations[0].quote).toContain("47 metres");
  });
});

test("returns input_required, and continues the same run when the call repeats", async () => {
  const fixture = await createTestEnvironment({ script: { strategist: [ASK_USER_REPLY, undefined] } });
  const { callTool } = await connectRawClient(fixture, "2026-07-28");
  const args = { question: AMBIGUOUS_QUESTION };
  const { resultType, requestState, inputRequests } = await callTool("deep_research", args);
  expect(resultType).toBe("input_required");
  expect((await callTool("deep_research", args, { requestState })).resultType).toBe("input_required");
  const inputResponses = { [Object.keys(inputRequests)[0]]: { action: "accept", content: { answer: "1" } } };
  expect((await callTool("deep_research", args, { requestState, inputResponses })).structuredContent).toMatchObject({
    id: requestState,
    markdown: expect.stringContaining("(the ship)"),
  });
});

test("a failed elicitation returns the paused run, with the next step in both representations", async () => {
  const onElicit = () => Promise.reject(new Error("The form cannot be displayed."));
  const { callTool } = await connectMcpClient(await createTestEnvironment({ script: { strategist: ASK_USER_REPLY } }), {
    onElicit,
  });
  const { id, status, text, nextStep } = await callTool("deep_research", { question: AMBIGUOUS_QUESTION });
  expect([status, nextStep]).toEqual(["paused", `Call resume_research with id "${id}" and the user's answer.`]);
  expect(text).toContain(nextStep);
});

describe("access", () => {
  test("with --docs alone, reads those directories by default and never uses the web", async () => {
    const fixture = await createTestEnvironment({
      script: { strategist: [ASK_USER_REPLY, repeatReply()] },
      env: { DOSSIER_SEARCH: "searxng" },
    });
    // Tavily returns the page text, so no page request of this run can arrive after it pauses.
    const pausedWebRun = await fixture.research(AMBIGUOUS_QUESTION, { search: ["tavily"] });
    const countWebRequests = () => fixture.queries.length + fixture.fetchedPaths.length;
    const initialRequestCount = countWebRequests();
    const { callTool } = await connectMcpClient(fixture, { args: ["--docs", createTempDirectory(DOCUMENTS)] });
    for (const args of [{}, { docs: [] }, { search: [] }])
      expect((await callTool("deep_research", { question: QUESTION, ...args })).sources).toMatchObject([
        { title: "a.txt" },
      ]);
    const expectedError = { isError: true, text: expect.stringContaining("without --search") };
    expect(await callTool("deep_research", { question: QUESTION, search: ["searxng"] })).toMatchObject(expectedError);
    expect(await callTool("resume_research", { id: pausedWebRun.id, answer: "1" })).toMatchObject(expectedError);
    expect(countWebRequests()).toBe(initialRequestCount);
  });

  test("with --docs and --search, a call can narrow the sources but not add a provider", async () => {
    const { callTool } = await connectMcpClient(await createTestEnvironment(), {
      args: ["--docs", createTempDirectory(DOCUMENTS), "--search", "searxng"],
    });
    for (const [args, expectedSources] of [
      [{}, "searxng, documents"],
      [{ docs: ["a.txt"] }, "documents"],
      [{ docs: ["a.txt"], search: ["SearXNG"] }, "searxng, documents"],
      [{ search: [] }, "documents"],
      [{ docs: [] }, "searxng"],
    ]) {
      const messages = [];
      await callTool(
        "deep_research",
        { question: QUESTION, ...args },
        { onprogress: ({ message }) => messages.push(message) },
      );
      expect(/Search: (.*)/.exec(messages.join("\n"))[1]).toBe(expectedSources);
    }
    expect((await callTool("deep_research", { question: QUESTION, search: ["searxng,duckduckgo"] })).text).toContain(
      "names duckduckgo, but this server was started with --search searxng",
    );
  });

  test("rejects docs outside its directories, hidden or missing", async () => {
    const allowed = createTempDirectory({ ...DOCUMENTS, ".private/b.txt": "Private." });
    const other = createTempDirectory({ "b.txt": "Private." });
    symlinkSync(other, join(allowed, "link"), "junction");
    const { callTool } = await connectMcpClient(await createTestEnvironment(), { args: ["--docs", allowed] });
    for (const path of [other, "link", "..", ".private", "missing.txt"])
      expect((await callTool("deep_research", { question: QUESTION, docs: [path] })).text).toContain(
        "is not in a folder",
      );
    expect((await callTool("deep_research", { question: QUESTION, docs: ["."] })).sources[0].title).toBe("a.txt");
  });

  test("no tool or resource exposes a run over hidden or other directories, or a custom source", async () => {
    const fixture = await createTestEnvironment();
    const allowed = createTempDirectory({
      "jam.txt": "Plum jam keeps for a year.",
      ".private/a.txt": DOCUMENTS["a.txt"],
    });
    const hit = { url: "https://wiki.example/a", title: "Varnholm Lighthouse", snippet: "", text: DOCUMENTS["a.txt"] };
    const visibleRun = await fixture.research("How long does plum jam keep?", { docs: [allowed] });
    const hiddenRuns = [
      await fixture.research(QUESTION, { sources: [{ name: "wiki", search: async () => [hit] }] }),
      await fixture.research(QUESTION, { docs: [createTempDirectory(DOCUMENTS)] }),
      await fixture.research(QUESTION, { docs: [join(allowed, ".private")] }),
    ];
    const { callTool, client } = await connectMcpClient(fixture, { args: ["--docs", allowed] });
    expect((await callTool("ask_research", { question: QUESTION })).status).toBe("no_evidence");
    expect((await callTool("list_research", {})).runs).toMatchObject([{ id: visibleRun.id }]);
    expect((await client.listResources()).resources).toMatchObject([{ uri: `dossier://reports/${visibleRun.id}` }]);
    const expectedError = { isError: true, text: expect.stringContaining("No run") };
    for (const { id, status } of hiddenRuns) {
      expect(status).toBe("completed");
      expect(await callTool("resume_research", { id })).toMatchObject(expectedError);
      expect(await callTool("ask_research", { question: QUESTION, run: id })).toMatchObject(expectedError);
      await expect(client.readResource({ uri: `dossier://reports/${id}` })).rejects.toThrow("No run");
    }
  });
});
