import { expect, test } from "vitest";
import { show } from "../../../graph/index.ts";
import { BROAD_QUESTION, PAGES, QUESTION } from "../../support/pages.ts";
import { createTestEnvironment, sendTavilyResults, startServer } from "../../support/test-environment.ts";

test("a search outage leaves the run resumable, and the error names the provider", async () => {
  let isDown = false;
  const strategist = () => {
    isDown = true;
  };
  const { research, resume, model, home } = await createTestEnvironment({
    script: { strategist },
    onWebRequest: ({ response }) => isDown && response.destroy(),
  });
  const { id, error } = await research(BROAD_QUESTION);
  expect(error).toMatchObject({
    code: "search_failed",
    message: expect.stringContaining("tavily: it does not answer"),
  });
  isDown = false;
  expect(await resume(id)).toMatchObject({ status: "completed", gaps: [] });
  expect([model.getCalls("strategist").length, (await show(id, { home })).error]).toEqual([1, undefined]);
});

test("a search that failed in an earlier round is retried on resume", async () => {
  let isDown = true;
  const onWebRequest = ({ query, sendJson }) => {
    if (query !== "Varnholm lamp") return sendTavilyResults(sendJson, []);
    return isDown && (sendJson({ detail: { error: "down" } }, 503) ?? true);
  };
  const strategist = "PLAN:\n1. Lamp | Varnholm lamp\n2. Ferry | Varnholm ferry";
  const { research, resume } = await createTestEnvironment({
    onWebRequest,
    script: { strategist, researcher: ["CONTINUE:\n1. Ferry | boats", undefined] },
  });
  const { id, error } = await research();
  isDown = false;
  expect([error.code, (await resume(id)).status]).toEqual(["search_failed", "completed"]);
});

test("pages that failed during an outage are fetched on resume, and no search is repeated", async () => {
  let isDown = false;
  const onWebRequest = ({ query, request }) => {
    if (query === QUESTION) isDown = true;
    else if (isDown) return request.socket.destroy();
  };
  const { research, resume, events, queries } = await createTestEnvironment({ onWebRequest });
  const { id, error } = await research(QUESTION, { search: ["searxng"] });
  const getPageNotes = (runEvents) => runEvents.filter(({ type }) => type === "page").map(({ note }) => note);
  expect([error.code, getPageNotes(events.splice(0))[0]]).toEqual([
    "search_failed",
    expect.stringMatching(/^no connection/),
  ]);
  isDown = false;
  const { status, gaps } = await resume(id);
  expect([status, gaps, new Set(getPageNotes(events))]).toEqual(["completed", [], new Set([undefined])]);
  expect(queries.filter((query) => query === QUESTION)).toHaveLength(1);
});

test("a second hop that cannot be searched leaves a single-fact question resumable", async () => {
  let isDown = true;
  const onWebRequest = ({ query, sendJson }) => isDown && query === "Skerry Works port" && (sendJson({}, 503) ?? true);
  const script = { researcher: ["CONTINUE:\n1. Skerry Works port", undefined] };
  const { research, resume } = await createTestEnvironment({ onWebRequest, script });
  const { id, error } = await research();
  isDown = false;
  expect([error.code, (await resume(id)).status]).toEqual(["search_failed", "completed"]);
});

test("a search that one of two providers failed is retried on resume", async () => {
  let isDown = true;
  const onWebRequest = ({ request, sendJson }) =>
    request.method === "POST"
      ? sendTavilyResults(sendJson, [{ url: "https://coast.example/jam", raw_content: PAGES.at(-1).text }])
      : isDown && (sendJson({}, 403) ?? true);
  const { research, resume } = await createTestEnvironment({ onWebRequest });
  const { id, error } = await research(QUESTION, { search: ["tavily", "searxng"] });
  isDown = false;
  expect([error.code, (await resume(id)).status]).toEqual(["search_failed", "completed"]);
});

test("a resume that is aborted while it refetches a failed page keeps the snippet, and the next one fetches the page", async () => {
  let phase = "down";
  const abortController = new AbortController();
  const onWebRequest = ({ query, request, sendJson }) => {
    if (phase === "up") return false;
    if (query) return query === "Skerry Works port" && (sendJson({}, 503) ?? true);
    return phase === "down" ? request.socket.destroy() : (abortController.abort() ?? true);
  };
  const script = { researcher: ["CONTINUE:\n1. Skerry Works port", undefined] };
  const { research, resume } = await createTestEnvironment({ onWebRequest, script });
  const { id, status } = await research(QUESTION, { search: ["searxng"] });
  phase = "stopping";
  expect([status, (await resume(id, { signal: abortController.signal })).status]).toEqual(["failed", "interrupted"]);
  phase = "up";
  expect(await resume(id)).toMatchObject({ status: "completed", gaps: [], summary: expect.stringContaining("47") });
});

/** Each site serves one page, and resets connections while `isDown(siteIndex)` is true. */
async function startSites(siteCount, isDown) {
  const startSite = async ({ title, text }, siteIndex) => {
    const { url } = await startServer(({ request, response }) =>
      isDown(siteIndex)
        ? request.socket.destroy()
        : response.writeHead(200, { "content-type": "text/plain" }).end(text),
    );
    return { url, title, content: `Varnholm Lighthouse is a tall tower, says site number ${siteIndex}.` };
  };
  return Promise.all(PAGES.slice(0, siteCount).map(startSite));
}

test("an outage of page loads alone stops the run until resume can fetch the pages", async () => {
  let isDown = true;
  const hits = await startSites(2, () => isDown);
  const { research, resume, queries, model } = await createTestEnvironment({
    onWebRequest: ({ sendJson }) => sendTavilyResults(sendJson, hits),
  });
  const { id, error } = await research();
  expect(error).toMatchObject({ code: "search_failed", message: expect.stringContaining("Every page request") });
  expect([(await resume(id)).status, model.getCalls("researcher")]).toEqual(["failed", []]);
  isDown = false;
  expect(await resume(id)).toMatchObject({ status: "completed", gaps: [] });
  expect(model.getCalls("researcher")[0].prompt).toContain("47 metres");
  expect(queries).toEqual([...new Set(queries)]);
});

test("an outage of page loads that begins after the first search stops the run", async () => {
  let isDown = true;
  const hits = await startSites(3, (siteIndex) => isDown && siteIndex > 0);
  const onWebRequest = ({ query, sendJson }) =>
    sendTavilyResults(sendJson, query === QUESTION ? hits.slice(0, 1) : hits);
  const { research, resume } = await createTestEnvironment({ onWebRequest });
  const { id, status } = await research();
  isDown = false;
  expect([status, await resume(id)]).toMatchObject(["failed", { status: "completed", gaps: [] }]);
});

test.each([
  ["with a reachable one", () => true],
  ["by a later search", (query) => query !== QUESTION],
])("one unreachable site, found %s, does not fail the run", async (_, includesUnreachableSite) => {
  const hits = await startSites(2, (siteIndex) => siteIndex === 1);
  const onWebRequest = ({ query, sendJson }) =>
    sendTavilyResults(sendJson, includesUnreachableSite(query) ? hits : hits.slice(0, 1));
  const { research } = await createTestEnvironment({ onWebRequest });
  expect(await research()).toMatchObject({ status: "completed", gaps: [expect.stringContaining("no connection")] });
});

test("a run whose only site stays unreachable finishes on its snippet when resumed", async () => {
  const hits = await startSites(1, () => true);
  const { research, resume } = await createTestEnvironment({
    onWebRequest: ({ sendJson }) => sendTavilyResults(sendJson, hits),
  });
  const { id, status } = await research();
  expect([status, (await resume(id)).status]).toEqual(["failed", "completed"]);
});
