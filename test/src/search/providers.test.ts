import { describe, expect, test } from "vitest";
import { createProviderLoader } from "../../../src/search/registry.ts";
import { Searcher } from "../../../src/search/searcher.ts";
import { QUESTION } from "../../support/pages.ts";
import { createTestEnvironment, startServer } from "../../support/test-environment.ts";

const HIT = { url: "https://coast.example/tower", title: "Tower & lamp", text: "The tower is tall." };
const ESCAPED_TITLE = HIT.title.replace("&", "&amp;");
const includeIf = (hasHit, item) => (hasHit ? [item] : []);
const buildDuckDuckGoPage = (rows) => `<html><body><div id="links">${rows.join("")}</div></body></html>`;
const buildDuckDuckGoRow = (url, extraClass = "") =>
  `<div class="result web-result ${extraClass}"><h2><a class="result__a" href="//duckduckgo.com/l/?uddg=${encodeURIComponent(url)}">${ESCAPED_TITLE}</a></h2><a class="result__snippet">${HIT.text}</a></div>`;

/** For each provider: its result format, its response when blocked, and a substring of the expected request. */
const PROVIDER_FIXTURES = {
  tavily: {
    buildBody: (hasHit) => ({
      images: [],
      results: includeIf(hasHit, { url: HIT.url, title: HIT.title, content: HIT.text, raw_content: null }),
    }),
    blockedResponse: [432, { detail: { error: "plan limit" } }],
    expectedRequestText: '"include_raw_content":"markdown"',
  },
  searxng: {
    buildBody: (hasHit) => ({
      results: includeIf(hasHit, { url: HIT.url, title: HIT.title, content: HIT.text }),
      unresponsive_engines: [],
    }),
    blockedResponse: [200, { results: [], unresponsive_engines: [["google", "CAPTCHA"]] }],
    expectedRequestText: "q=g tower height&format=json",
  },
  duckduckgo: {
    buildBody: (hasHit) =>
      buildDuckDuckGoPage([
        buildDuckDuckGoRow("https://ad.example/", "result--ad"),
        ...includeIf(hasHit, buildDuckDuckGoRow(HIT.url)),
      ]),
    blockedResponse: [202, '<html><body><form id="challenge-form"></form></body></html>'],
    expectedRequestText: "q=g tower height&b=",
  },
  perplexity: {
    buildBody: (hasHit) => ({
      results: includeIf(hasHit, { url: HIT.url, title: HIT.title, snippet: HIT.text, date: null }),
    }),
    blockedResponse: [401, {}],
    expectedRequestText: '"max_results":8',
  },
  wikipedia: {
    buildBody: (hasHit) =>
      hasHit
        ? { query: { pages: [{ index: 1, title: HIT.title, fullurl: HIT.url, extract: HIT.text }] } }
        : { batchcomplete: true },
    blockedResponse: [200, { error: { code: "blocked", info: "no" } }],
    expectedRequestText: "gsrsearch=g tower height",
  },
  arxiv: {
    buildBody: (hasHit) =>
      `<?xml version="1.0"?><feed>${includeIf(hasHit, `<entry><id>${HIT.url}</id><title>${ESCAPED_TITLE}</title><summary>${HIT.text}</summary><published>2026-03-01T00:00:00Z</published></entry>`)}</feed>`,
    blockedResponse: [200, "Rate exceeded."],
    expectedRequestText: "all:g AND all:tower AND all:height",
  },
  pubmed: {
    buildBody: (hasHit, { pathname }) =>
      pathname.includes("esearch")
        ? { esearchresult: { idlist: includeIf(hasHit, "42") } }
        : `<?xml version="1.0"?><PubmedArticleSet><PubmedArticle><PMID>42</PMID><PubDate><Year>2026</Year><Month>Mar</Month></PubDate><ArticleTitle>${ESCAPED_TITLE}</ArticleTitle><Abstract><AbstractText>The <i>tower</i> is tall.</AbstractText></Abstract></PubmedArticle></PubmedArticleSet>`,
    blockedResponse: [200, { error: "API rate limit exceeded" }],
    expectedRequestText: "sort=relevance",
    url: "https://pubmed.ncbi.nlm.nih.gov/42/",
  },
};

describe.each(Object.entries(PROVIDER_FIXTURES))("%s", (name, fixture) => {
  async function runSearch(buildResponse, filters = {}) {
    const [requests, events] = [[], []];
    const { url } = await startServer(({ url: requestUrl, body, response }) => {
      requests.push(decodeURIComponent(`${requestUrl.search} ${body}`.replaceAll("+", " ")));
      const [status, content, headers] = buildResponse(requestUrl, requests.length);
      const isText = typeof content === "string";
      response
        .writeHead(status, { "content-type": isText ? "text/html" : "application/json", ...headers })
        .end(isText ? content : JSON.stringify(content));
    });
    const env = { [`${name.toUpperCase()}_BASE_URL`]: url, SEARXNG_URL: url, PERPLEXITY_API_KEY: "key" };
    const provider = { ...(await createProviderLoader(name, env)()), intervalMs: undefined };
    const searcher = new Searcher(
      [provider],
      { site: [], block: [], ...filters },
      { emit: (event) => events.push(event), signal: new AbortController().signal },
    );
    return { ...(await searcher.search("!g tower height")), requests, events };
  }
  const respondWithHit = (requestUrl) => [200, fixture.buildBody(true, requestUrl)];

  test("returns hits and sends the query without search commands", async () => {
    const { hits, error, requests } = await runSearch(respondWithHit);
    expect([hits, error]).toMatchObject([
      [{ url: fixture.url ?? HIT.url, title: HIT.title, snippet: HIT.text, dropped: undefined }],
      undefined,
    ]);
    expect(requests[0]).toContain(fixture.expectedRequestText);
  });

  test("distinguishes an empty result from a blocked request", async () => {
    expect(await runSearch((requestUrl) => [200, fixture.buildBody(false, requestUrl)])).toMatchObject({
      hits: [],
      error: undefined,
    });
    expect(await runSearch(() => fixture.blockedResponse)).toMatchObject({
      hits: [],
      error: expect.stringContaining(`${name}: `),
    });
  });

  test("retries after the Retry-After delay", async () => {
    const { hits, events } = await runSearch((requestUrl, count) =>
      count === 1 ? [429, { detail: { error: "slow down" } }, { "retry-after": "1" }] : respondWithHit(requestUrl),
    );
    expect([hits.length, events]).toEqual([1, [{ type: "waiting", message: `${name} asks for a pause of 1 s` }]]);
  });

  test("applies --site and --block", async () => {
    expect((await runSearch(respondWithHit, { site: ["other.example"] })).hits[0].dropped).toEqual({
      code: "outside_site",
    });
    expect((await runSearch(respondWithHit, { block: ["example", "nih.gov"] })).hits[0].dropped).toEqual({
      code: "blocked_domain",
    });
  });
});

test("hits of two providers are interleaved, deduplicated and filtered by --since", async () => {
  const createSource = (name, hits) => ({
    name,
    search: async () => hits.map(([path, date]) => ({ url: `https://coast.example/${path}`, title: "", date })),
  });
  const providers = [
    createSource("a", [["1"], ["2", "2020-01-01"]]),
    createSource("b", [["3", "2026"], ["1?utm_source=b"]]),
  ];
  const { hits } = await new Searcher(
    providers,
    { site: [], block: [], since: "2026-02-01" },
    { signal: new AbortController().signal },
  ).search("q");
  expect(hits.map(({ url, dropped }) => [url.at(-1), dropped])).toEqual([
    ["1", undefined],
    ["3", undefined],
    ["2", { code: "too_old" }],
  ]);
});

describe("an exceeded quota on Tavily's keyless tier", () => {
  const onWebRequest = ({ url, sendJson, response }) => {
    if (url.pathname === "/html/")
      return response.end(buildDuckDuckGoPage([buildDuckDuckGoRow(`${url.origin}/page/0`)]));
    return (
      url.pathname === "/search" &&
      (sendJson({ error: { code: "daily_cap", message: "spent", retry_after_seconds: 9000 } }, 429) ?? true)
    );
  };

  test("the default provider falls back to DuckDuckGo with a notice", async () => {
    const { research, getNotices } = await createTestEnvironment({ onWebRequest });
    expect((await research(QUESTION, { depth: "quick" })).status).toBe("completed");
    expect(getNotices().filter((notice) => !notice.includes("dossier setup"))).toEqual([
      expect.stringContaining("DuckDuckGo"),
    ]);
  });

  test("an explicitly selected provider has no fallback", async () => {
    const { research, queries } = await createTestEnvironment({ onWebRequest });
    expect((await research(QUESTION, { search: ["tavily"] })).error).toMatchObject({
      code: "search_failed",
      message: expect.stringContaining("TAVILY_API_KEY"),
    });
    expect(queries).toHaveLength(1);
  });
});
