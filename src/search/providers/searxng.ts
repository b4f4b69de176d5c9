import { SearchError } from "../errors.ts";
import { addSiteOperators, getTimeRange, parseJsonBody, sendRequest, stripSearchCommands } from "../http.ts";
import type { ProviderFactory } from "../provider-factory.ts";

interface SearchResponse {
  results?: { url: string; title: string; content?: string; publishedDate?: string | null }[];
  unresponsive_engines?: [string, string][];
}

/**
 * Returns true if the unresponsive engines, not the query, explain an empty result. The Server-Timing header has a
 * `total_N_name` entry for each engine that responded. A majority is required, because engines such as Wikidata
 * respond with no results even when every web engine is blocked.
 */
function isEngineOutage(unresponsiveEngines: [string, string][], serverTiming: string | null): boolean {
  // If a reverse proxy removed the header, only a single engine that was suspended before this query is tolerated.
  if (serverTiming === null)
    return unresponsiveEngines.length > 1 || unresponsiveEngines.some(([, reason]) => !reason.startsWith("Suspended"));
  const responsiveCount = serverTiming.match(/\btotal_\d+_/g)?.length ?? 0;
  return unresponsiveEngines.length > 0 && unresponsiveEngines.length >= responsiveCount;
}

export const createProvider: ProviderFactory<"baseUrl"> = ({ dispatcher, baseUrl }) => ({
  async search(query, { signal, site, since }) {
    const { text, headers } = await sendRequest(`${baseUrl.replace(/\/search$/, "")}/search`, {
      dispatcher,
      signal,
      // `locale` selects the language of the engine error messages, not of the results.
      query: {
        q: addSiteOperators(stripSearchCommands(query), site),
        format: "json",
        time_range: getTimeRange(since),
        locale: "en",
      },
      hintsByStatus: { 403: "Add json to search.formats in its settings.yml" },
    });
    const { results, unresponsive_engines: unresponsiveEngines = [] } = parseJsonBody<SearchResponse>(text, baseUrl);
    if (!results) throw new SearchError("refused", "its answer holds no list of results. Check SEARXNG_URL");
    if (results.length === 0 && isEngineOutage(unresponsiveEngines, headers.get("server-timing"))) {
      throw new SearchError(
        "transient",
        `its engines failed (${unresponsiveEngines.map((engine) => engine.join(": ")).join(", ")})`,
      );
    }
    return results.map(({ url, title, content, publishedDate }) => ({
      url,
      title,
      snippet: content,
      date: publishedDate ?? undefined,
    }));
  },
});
