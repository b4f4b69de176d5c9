import { expect, onTestFinished, test, vi } from "vitest";
import { PageLoader } from "../../../graph/retrieval/page-loader.ts";
import { SearchService } from "../../../graph/retrieval/search-service.ts";
import { Store } from "../../../src/store/store.ts";
import { getPageKey } from "../../../src/text/url.ts";
import { createTempDirectory } from "../../support/test-environment.ts";

const HIT = { url: "https://coast.example/tower", title: "Tower", text: "The tower of Varnholm is 47 metres tall." };

/** The provider and the extractor are in-memory fakes, and the hit has its text, so no request is sent. */
function createServices() {
  const store = new Store(createTempDirectory());
  onTestFinished(() => store.close());
  const provider = { name: "fake", visibility: "public", search: vi.fn(async () => [HIT]) };
  const extractor = {
    warmUp: () => {},
    extract: async ({ url, title, content }) => ({ url, title, blocks: [{ text: content, heading: "" }] }),
  };
  const createRun = (runId, overrides) => {
    store.runs.create(runId, "question", {}, []);
    const options = { store, runId, env: {}, filters: { site: [], block: [] }, signal: new AbortController().signal };
    const pageLoader = new PageLoader({ ...options, extractor, allowPrivate: false });
    const searchOptions = { ...options, pageLoader, providers: [provider], hasCustomSources: false, emit: () => {} };
    return { pageLoader, searchService: new SearchService({ ...searchOptions, ...overrides }) };
  };
  return { store, provider, createRun };
}

test.each([
  [false, 1],
  [true, 2],
])("with bypassCache %s, two runs of one query call the provider %i times", async (bypassCache, expectedCallCount) => {
  const { provider, createRun } = createServices();
  await createRun("first").searchService.runSearch("tower");
  const { searchService } = createRun("second", { bypassCache });
  await searchService.runSearch("tower");
  expect((await searchService.runSearch("tower")).hits).toMatchObject([{ url: HIT.url }]);
  expect(provider.search).toHaveBeenCalledTimes(expectedCallCount);
});

test("a page from a cached search has the original search's time as fetchedAt", async () => {
  const { store, createRun } = createServices();
  const clock = vi.spyOn(Date, "now");
  onTestFinished(() => clock.mockRestore());
  const loadFetchTime = async (runId, now, overrides) => {
    clock.mockReturnValue(now);
    const { searchService, pageLoader } = createRun(runId, overrides);
    await pageLoader.loadHit((await searchService.runSearch("tower")).hits[0]);
    return store.getSearches(runId).getPageRecord(getPageKey(HIT.url)).fetchedAt;
  };
  expect(await loadFetchTime("first", 1000)).toBe(1000);
  expect(await loadFetchTime("cached", 2000)).toBe(1000);
  expect(await loadFetchTime("bypassed", 3000, { bypassCache: true })).toBe(3000);
});
