import { describe, expect, test, vi } from "vitest";
import { createProviderLoader } from "../../../src/search/registry.ts";
import { Searcher } from "../../../src/search/searcher.ts";
import { sendTavilyResults, startServer } from "../../support/test-environment.ts";

// Retry delays are asserted through "waiting" events and do not elapse.
vi.mock("node:timers/promises", async (importOriginal) => ({
  ...(await importOriginal()),
  setTimeout: async (_, value) => value,
}));

const PAGE_URL = "https://coast.example/tower";
const EMPTY_DUCKDUCKGO_PAGE = '<html><body><div id="links"></div></body></html>';

async function runSearch(providers, { query = "tower height", ...filters } = {}) {
  const messages = [];
  const services = { emit: ({ message }) => messages.push(message), signal: new AbortController().signal };
  const searcher = new Searcher(providers, { site: [], block: [], ...filters }, services);
  return { ...(await searcher.search(query)), messages };
}

async function searchMockServer(name, handleRequest, options) {
  const requests = [];
  const { url } = await startServer((exchange) => handleRequest(exchange, requests.push(exchange)));
  const env = { [`${name.toUpperCase()}_BASE_URL`]: url, SEARXNG_URL: url, PERPLEXITY_API_KEY: "key" };
  const provider = { ...(await createProviderLoader(name, env)()), intervalMs: undefined };
  return { ...(await runSearch([provider], options)), requests };
}

test("Tavily is asked for publication dates", async () => {
  const { hits } = await searchMockServer("tavily", ({ body, sendJson }) => {
    const published_date = JSON.parse(body).include_published_date ? "Tue, 03 Mar 2026 10:00:00 GMT" : undefined;
    sendTavilyResults(sendJson, [{ url: PAGE_URL, published_date }]);
  });
  expect(hits).toMatchObject([{ date: "2026-03-03", visibility: "public" }]);
});

describe("an empty SearXNG result", () => {
  const searchWithEngines = (suspendedEngines, responsiveEngines) =>
    searchMockServer("searxng", ({ response, sendJson }) => {
      const timings = responsiveEngines?.map(
        (name, index) => `total_${index}_${name};dur=9, load_${index}_${name};dur=8`,
      );
      if (timings) response.setHeader("server-timing", ["total;dur=10", "render;dur=0", ...timings].join(", "));
      sendJson({ results: [], unresponsive_engines: suspendedEngines.map((name) => [name, "Suspended: CAPTCHA"]) });
    });

  test.each([
    [["brave"], undefined],
    [
      ["brave", "google"],
      ["duckduckgo", "startpage", "wikipedia"],
    ],
  ])("is no failure with %j suspended and %j responsive", async (suspendedEngines, responsiveEngines) =>
    expect(await searchWithEngines(suspendedEngines, responsiveEngines)).toMatchObject({ hits: [], error: undefined }),
  );

  test.each([
    [["brave"], []],
    [
      ["brave", "duckduckgo", "google"],
      ["wikidata", "wikipedia"],
    ],
    [["brave", "duckduckgo", "google"], undefined],
  ])("is a failure with %j suspended and %j responsive", async (suspendedEngines, responsiveEngines) =>
    expect((await searchWithEngines(suspendedEngines, responsiveEngines)).error).toContain("brave: Suspended: CAPTCHA"),
  );
});

test("PubMed returns book chapters and whole books", async () => {
  const createBookRecord = (id, fields) => `<PubmedBookArticle><BookDocument><PMID>${id}</PMID>
    <Book><BookTitle>Handbook</BookTitle><PubDate><Year>2019</Year></PubDate></Book>${fields}
    <Abstract><AbstractText>Summary.</AbstractText></Abstract></BookDocument></PubmedBookArticle>`;
  const chapterFields =
    "<ArticleTitle>Towers</ArticleTitle><ContributionDate><Year>2024</Year><Month>5</Month></ContributionDate>";
  const xml = `<?xml version="1.0"?><PubmedArticleSet>${createBookRecord(2, "")}${createBookRecord(1, chapterFields)}</PubmedArticleSet>`;
  const { hits } = await searchMockServer("pubmed", ({ url, sendJson, response }) =>
    url.pathname === "/esearch.fcgi" ? sendJson({ esearchresult: { idlist: ["1", "2"] } }) : response.end(xml),
  );
  expect(hits).toMatchObject([
    { url: "https://pubmed.ncbi.nlm.nih.gov/1/", title: "Towers", text: "Summary.", date: "2024-05" },
    { url: "https://pubmed.ncbi.nlm.nih.gov/2/", title: "Handbook", text: "Summary.", date: "2019" },
  ]);
});

test("Perplexity receives --since as search_after_date_filter", async () => {
  const { requests } = await searchMockServer("perplexity", ({ sendJson }) => sendJson({ results: [] }), {
    since: "2021-03-09",
  });
  expect(JSON.parse(requests[0].body)).toEqual({
    query: "tower height",
    max_results: 8,
    search_after_date_filter: "03/09/2021",
  });
});

test.each([
  [4, undefined],
  [5, "arxiv: it is rate-limited (HTTP 429)"],
])("arXiv is retried with backoff after %i HTTP 429 responses", async (failureCount, expectedError) => {
  const { error, messages } = await searchMockServer("arxiv", ({ response }, requestCount) =>
    requestCount <= failureCount ? response.writeHead(429).end("Rate exceeded.") : response.end("<feed></feed>"),
  );
  expect(error).toBe(expectedError);
  expect(messages).toEqual([5, 15, 30, 60].map((seconds) => `arxiv asks for a pause of ${seconds} s`));
});

test("DuckDuckGo receives the headers of a form submission", async () => {
  const { requests } = await searchMockServer("duckduckgo", ({ response }) => response.end(EMPTY_DUCKDUCKGO_PAGE));
  expect(requests[0].request.headers).toMatchObject({
    "sec-fetch-mode": "navigate",
    "content-type": expect.stringContaining("application/x-www-form-urlencoded"),
    "user-agent": expect.stringContaining("Dossier/"),
  });
});

test("DuckDuckGo receives every --site domain in queries of at most 499 characters", async () => {
  const site = Array.from({ length: 30 }, (_, index) => `domain-${index}.example`);
  const { requests } = await searchMockServer("duckduckgo", ({ response }) => response.end(EMPTY_DUCKDUCKGO_PAGE), {
    site,
  });
  const queries = requests.map(({ body }) => new URLSearchParams(body).get("q"));
  expect(queries.join(" ").match(/(?<=site:)\S+/g)).toEqual(site);
  expect(queries.filter(({ length }) => length > 499)).toEqual([]);
});

test.each(["tavily", "searxng"])("a response from %s larger than 50 MB is rejected without a retry", async (name) => {
  const { error, requests } = await searchMockServer(name, ({ response }) => {
    response.write(Buffer.alloc(51 * 2 ** 20, " "));
    response.end('{"results":[],"images":[]}');
  });
  expect([error, requests.length]).toEqual([`${name}: the response exceeds the limit of 50 MB`, 1]);
});

test("truncation of a query produces a notice", async () => {
  const search = vi.fn(async () => []);
  const { messages } = await runSearch([{ name: "wiki", search }], { query: "tower ".repeat(100) });
  expect(search.mock.calls[0][0]).toBe("tower ".repeat(63).trim());
  expect(messages).toEqual([expect.stringContaining("truncated from 600 to at most 380 characters")]);
});

test("a source that returns no array fails by name", async () => {
  const { error } = await runSearch([{ name: "wiki", search: async () => undefined }]);
  expect(error).toBe("wiki: search() must return an array of hits, but returned undefined");
});

test.each([false, true])("a merged hit is private if either source is (reversed: %s)", async (isReversed) => {
  const providers = [
    { name: "web", visibility: "public", search: async () => [{ url: PAGE_URL, title: "" }] },
    { name: "wiki", search: async () => [{ url: PAGE_URL, title: "", text: "# Tower", format: "markdown" }] },
  ];
  const { hits } = await runSearch(isReversed ? providers.toReversed() : providers);
  expect(hits).toMatchObject([{ visibility: "private", text: "# Tower", format: "markdown" }]);
});
