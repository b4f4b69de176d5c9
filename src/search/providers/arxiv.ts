import { DOMParser } from "linkedom";
import { extractKeywords } from "../../text/terms.ts";
import { SearchError } from "../errors.ts";
import { requestText } from "../http.ts";
import type { ProviderFactory } from "../provider-factory.ts";

const MAX_TERMS = 5;
/** arXiv also sends HTTP 429, without Retry-After, to clients that comply with its rate limit. */
const RATE_LIMIT_BACKOFF_MS = [5000, 15_000, 30_000, 60_000];

export const createProvider: ProviderFactory = ({ dispatcher, baseUrl = "https://export.arxiv.org" }) => ({
  intervalMs: 3000,
  async search(query, { limit, signal, since }) {
    // The API joins terms with OR unless the query uses AND.
    const terms = extractKeywords(query)
      .slice(0, MAX_TERMS)
      .map((word) => `all:${word.toLowerCase()}`);
    if (terms.length === 0) return [];
    if (since) terms.push(`submittedDate:[${since.replaceAll("-", "")}0000 TO 299912312359]`);
    const xml = await requestText(`${baseUrl}/api/query`, {
      dispatcher,
      signal,
      query: { search_query: terms.join(" AND "), max_results: String(limit), sortBy: "relevance" },
      rateLimitBackoffMs: RATE_LIMIT_BACKOFF_MS,
    });
    if (!xml.includes("<feed")) throw new SearchError("transient", "it answered with something other than a feed");
    return [...new DOMParser().parseFromString(xml, "text/xml").querySelectorAll("entry")].map((entry) => {
      const readField = (name: string): string =>
        entry.querySelector(name)?.textContent?.replace(/\s+/g, " ").trim() ?? "";
      if (readField("id").includes("/api/errors")) throw new SearchError("invalid", readField("summary"));
      return {
        url: readField("id").replace(/^http:/, "https:"),
        title: readField("title"),
        text: readField("summary"),
        date: readField("published"),
      };
    });
  },
});
