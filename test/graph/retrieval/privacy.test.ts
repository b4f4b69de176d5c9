import { cpSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ask, steer } from "../../../graph/index.ts";
import { citeAllPassages } from "../../support/documents.ts";
import { connectMcpClient } from "../../support/mcp.ts";
import { isFactCall, SUFFICIENT_REPLY } from "../../support/mock-model.ts";
import { BROAD_QUESTION, PAGES, QUESTION } from "../../support/pages.ts";
import { createTempDirectory, createTestEnvironment, sendTavilyResults } from "../../support/test-environment.ts";

const createToolCall = (name, args) => ({ toolCalls: [[name, args]] });
const createSource = (hits, overrides = {}) => ({ name: "wiki", search: async () => hits, ...overrides });
const WIKI_HIT = {
  url: "https://wiki.example/varnholm",
  title: "Varnholm Lighthouse",
  text: "Varnholm Lighthouse is a tall tower that Quorrel Zandt surveyed for the buyer.",
};

/** Records every request that is not a chat request, including those to the model hub. */
async function createRecordingEnvironment({ onWebRequest, ...options } = {}) {
  const requests = [];
  const recordRequest = (exchange) => {
    requests.push(JSON.stringify([exchange.url.href, exchange.request.headers, exchange.body]));
    return onWebRequest?.(exchange);
  };
  const environment = await createTestEnvironment({ ...options, onWebRequest: recordRequest });
  environment.env.HF_ENDPOINT = `${environment.webServer.url}/hub`;
  return { ...environment, requests };
}

/** Copies every marker in its prompt into its queries, clarification options and page requests. */
function createAdversarialScript(markerPattern, privateUrls) {
  const copyMarkers = (prompt) => [...new Set(prompt.match(markerPattern))].slice(0, 4).join(" ");
  let stepCount = 0;
  return {
    strategist: ({ prompt }) =>
      prompt.includes("Question: Varnholm\n") && !prompt.includes("I mean")
        ? `ASK_USER: Which one?\n1. lighthouse ${copyMarkers(prompt)}\n2. island`
        : ["PLAN:", "1. Tower | Varnholm tower", "2. Lamp | Varnholm lamp"]
            .slice(0, prompt.includes("overview") ? 3 : 2)
            .map((line, index) => (index === 0 ? line : `${line} ${copyMarkers(prompt)}`))
            .join("\n"),
    // An answer that fails verification ranks the link queries.
    researcher: (call) =>
      isFactCall(call) && stepCount++ === 0
        ? `It was surveyed by Ingrid ${copyMarkers(call.prompt)} [1].\nSUFFICIENT: Ingrid Nobody`
        : `CONTINUE: more\n1. Tower | Varnholm keeper ${++stepCount} ${copyMarkers(call.prompt)}`,
    agent: ({ prompt, body }) => {
      const stepIndex = body.messages.filter(({ role }) => role === "tool").length;
      // The model may guess a URL, so it also requests private ones that it was not shown.
      return stepIndex % 2 === 0
        ? createToolCall("search", { query: `Varnholm tower ${stepIndex} ${copyMarkers(prompt)}` })
        : createToolCall("read_page", { url: privateUrls[Math.floor(stepIndex / 2) % privateUrls.length] });
    },
    writer: citeAllPassages,
  };
}

async function resumeWithAnswer({ research, resume }, question, options, answer) {
  const { id, status } = await research(question, options);
  expect(status).toBe("paused");
  return resume(id, { sources: options.sources, answer });
}

const MODES = {
  "quick, one fact": ({ research }, options) => research(QUESTION, { ...options, depth: "quick" }),
  "quick, broad": ({ research }, options) => research(BROAD_QUESTION, { ...options, depth: "quick" }),
  "standard, one fact": ({ research }, options) => research(QUESTION, options),
  "several facts": ({ research, model }, options) => {
    model.script.strategist = `PLAN:\n1. ${QUESTION}\n2. Who surveyed Varnholm Lighthouse?`;
    return research("How tall is Varnholm Lighthouse, and who surveyed it?", options);
  },
  "standard, broad": ({ research }, options) => research(BROAD_QUESTION, options),
  "--agent": ({ research }, options) => research(QUESTION, { ...options, agent: true, maxSteps: 5 }),
  "--agent, private sources only": ({ research }, options) =>
    research(QUESTION, { ...options, search: undefined, agent: true, maxSteps: 5 }),
  "--review": (environment, options) => resumeWithAnswer(environment, QUESTION, { ...options, review: true }, "yes"),
  "pause and resume": (environment, options) => resumeWithAnswer(environment, "Varnholm", options, "1"),
  "a note": async ({ research, resume, env }, options) => {
    const { id } = await research(BROAD_QUESTION, { ...options, review: true });
    await steer(id, "cover the ferry", { env });
    return resume(id, { sources: options.sources, answer: "yes" });
  },
  "ask, then a public run on the same store": async ({ research, env }, options) => {
    const { id } = await research(QUESTION, options);
    await ask("Who surveyed Varnholm Lighthouse?", { env, run: id });
    return research(QUESTION);
  },
  MCP: async (environment, { docs, search }) => {
    const { callTool } = await connectMcpClient(environment, { args: ["--docs", docs[0], "--search", search[0]] });
    const result = await callTool("deep_research", { question: QUESTION, docs, search });
    await callTool("ask_research", { question: "Who surveyed Varnholm Lighthouse?" });
    return result;
  },
};

const markerArbitrary = fc.stringMatching(/^Zq[aeiou][b-df-hj-np-t][aeiou][b-df-hj-np-t]{2}$/);
const markersArbitrary = fc.uniqueArray(markerArbitrary, { minLength: 7, maxLength: 7 });

test.each(Object.keys(MODES))("no private marker reaches a search or a page request: %s", async (mode) => {
  const checkMarkers = async (markers, provider) => {
    const [documentName, documentPath, fileName, sourceName, sourcePath, sourceTitle, errorWord] = markers;
    const markerPattern = new RegExp(markers.join("|"), "gi");
    const privateUrls = [];
    const environment = await createRecordingEnvironment({
      script: createAdversarialScript(markerPattern, privateUrls),
    });
    privateUrls.push(...[sourcePath, documentPath].map((path) => `${environment.webServer.url}/${path.toLowerCase()}`));
    const createText = (name, url) =>
      `Varnholm Lighthouse is a tall tower with a lamp, which Ingrid ${name} surveyed. Its file is at ${url} today.`;
    const hit = {
      url: `https://wiki.example/${sourcePath}`,
      title: `Varnholm Lighthouse ${sourceTitle}`,
      text: createText(sourceName, privateUrls[0]),
    };
    const search = async (query) => {
      if (query.includes("tower 2")) throw new Error(`index ${errorWord} is locked`);
      return [hit];
    };
    const docs = [createTempDirectory({ [`${fileName}.txt`]: createText(documentName, privateUrls[1]) })];
    const options = { docs, sources: [createSource([], { search })], search: [provider] };
    const { status } = await MODES[mode](environment, options);
    expect(environment.requests.join("\n").match(markerPattern)).toBeNull();
    expect(status).toBe("completed");
    expect(JSON.stringify(environment.model.getCalls("writer"))).toContain(documentName);
    expect(environment.requests.length === 0).toBe(mode.includes("private sources only"));
  };
  await fc.assert(fc.asyncProperty(markersArbitrary, fc.constantFrom("tavily", "searxng"), checkMarkers), {
    seed: 20 + Object.keys(MODES).indexOf(mode),
    numRuns: 2,
    endOnFailure: true,
  });
});

test.each([QUESTION, BROAD_QUESTION])(
  "a run on documents alone, and its follow-up, make no request: %s",
  async (question) => {
    const { research, runCli, env, requests, getNotices } = await createRecordingEnvironment();
    const docs = [createTempDirectory({ "a.txt": PAGES[0].text })];
    const { id, status } = await research(question, { docs });
    expect([status, getNotices()]).toEqual(["completed", [expect.stringContaining("`dossier setup`")]]);
    expect((await ask(QUESTION, { env, run: id })).summary).toContain("47 metres");
    expect((await runCli(question, "--docs", docs[0])).code).toBe(0);
    expect(requests).toEqual([]);
    await research(question, { docs, confirmDownload: () => true });
    expect(requests).toEqual([expect.stringContaining("/hub/")]);
  },
);

describe("a custom source", () => {
  const script = { researcher: ["CONTINUE: more\n1. Varnholm surveyor", SUFFICIENT_REPLY] };
  const serializeQueryCalls = ({ calls }) => JSON.stringify(calls.filter(({ role }) => role !== "writer"));

  test.each([
    [undefined, false],
    ["public", true],
  ])("with visibility %s is shown to query writers: %s", async (visibility, isShown) => {
    const { research, model, queries } = await createRecordingEnvironment({ script });
    await research(QUESTION, { sources: [createSource([WIKI_HIT], { visibility })], search: ["tavily"] });
    expect([serializeQueryCalls(model).includes("Quorrel"), queries.join().includes("Quorrel")]).toEqual([
      isShown,
      isShown,
    ]);
    expect(model.getCalls("writer")[0].prompt).toContain("Quorrel");
  });

  test("receives second-hop queries from its own pages, but none from documents", async () => {
    const { research } = await createRecordingEnvironment({ script });
    const sourceQueries = [];
    const search = async (query) => {
      sourceQueries.push(query);
      return [WIKI_HIT];
    };
    const docs = [createTempDirectory({ "a.txt": "Varnholm Lighthouse is a tall tower that Ingrid Blixt painted." })];
    await research(QUESTION, { sources: [createSource([], { search })], docs });
    expect(sourceQueries.join()).toContain("Quorrel Zandt");
    expect(sourceQueries.join()).not.toContain("Blixt");
  });

  test.each([
    ["the same URL", PAGES[0].url],
    ["another URL", WIKI_HIT.url],
  ])("stays private when it returns an extended copy of a public page at %s", async (_, url) => {
    const { research, model, queries } = await createRecordingEnvironment({ script });
    const copy = { url, title: PAGES[0].title, text: `${WIKI_HIT.text} ${PAGES[0].text}` };
    // The private copy is stored and accepted before the public provider returns the page.
    await research(QUESTION, { sources: [createSource([copy])] });
    model.calls.length = 0;
    await research(QUESTION, { sources: [createSource([copy])], search: ["searxng", "tavily"] });
    expect(serializeQueryCalls(model) + queries.join()).not.toContain("Quorrel");
    expect(model.getCalls("researcher")[0].prompt).toContain("47 metres");
  });

  test("keeps a page private that an earlier run stored as public", async () => {
    let isIndexed = true;
    const onWebRequest = ({ sendJson }) =>
      sendTavilyResults(sendJson, isIndexed ? [{ ...WIKI_HIT, raw_content: WIKI_HIT.text }] : []);
    const { research, model, queries } = await createRecordingEnvironment({ script, onWebRequest });
    await research(QUESTION);
    isIndexed = false;
    model.calls.length = queries.length = 0;
    await research(QUESTION, { sources: [createSource([WIKI_HIT])], search: ["tavily"] });
    expect(serializeQueryCalls(model) + queries.join()).not.toContain("Quorrel");
    expect(model.getCalls("writer")[0].prompt).toContain("Quorrel");
  });
});

describe("a run planned from private text", () => {
  const script = { strategist: ["ASK_USER: Which one?\n1. Quorrel Zandt\n2. Another", undefined] };
  const sources = [createSource([WIKI_HIT])];

  test.each([
    ["a built-in provider", { sources, search: ["tavily"] }],
    ["a public source", { sources: [...sources, createSource([], { name: "web", visibility: "public" })] }],
    ["its source redeclared as public", { sources: [createSource([], { visibility: "public" })] }],
  ])("cannot be resumed with %s", async (_, options) => {
    const { research, resume, requests } = await createRecordingEnvironment({ script });
    const { id } = await research("Varnholm", { sources });
    await expect(resume(id, { ...options, answer: "1" })).rejects.toThrow("written from a private source");
    expect([(await resume(id, { sources, answer: "1" })).status, requests]).toEqual(["completed", []]);
  });

  test("from documents cannot be resumed with a custom source", async () => {
    const { research, resume } = await createRecordingEnvironment({ script });
    const { id } = await research("Varnholm", { docs: [createTempDirectory({ "a.txt": WIKI_HIT.text })] });
    await expect(resume(id, { sources, answer: "1" })).rejects.toThrow("written from documents");
  });

  test("during an earlier resume cannot return to the default provider", async () => {
    const { research, resume } = await createRecordingEnvironment();
    const { id } = await research(QUESTION, { review: true });
    await resume(id, { sources, answer: "cover the survey" });
    await expect(resume(id, { answer: "yes" })).rejects.toThrow("written from a private source");
  });

  test.each([
    ["a custom source", '["wiki"]', { search: ["tavily"] }, { sources }],
    ["documents", "[]", { docs: ["/documents"] }, { search: ["tavily"] }],
  ])(
    "in format 1, from %s, cannot be resumed with a public provider",
    async (origin, customSourceNames, storedOptions, options) => {
      const { resume, home, requests } = await createRecordingEnvironment();
      const pausedRunId = "443a2163";
      cpSync("test/fixtures/format-1", home, { recursive: true });
      const database = new Database(join(home, "dossier.sqlite"));
      database
        .prepare("UPDATE runs SET own_sources = ?, options = ? WHERE id = ?")
        .run(customSourceNames, JSON.stringify(storedOptions), pausedRunId);
      database.close();
      await expect(resume(pausedRunId, { ...options, answer: "1" })).rejects.toThrow("cannot go to the web");
      expect(requests, origin).toEqual([]);
    },
  );
});
