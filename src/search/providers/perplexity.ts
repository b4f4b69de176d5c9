import { requestJson } from "../http.ts";
import type { ProviderFactory } from "../provider-factory.ts";

interface SearchResponse {
  results: { url: string; title: string; snippet: string; date?: string | null }[];
}

export const createProvider: ProviderFactory<"apiKey"> = ({
  dispatcher,
  apiKey,
  baseUrl = "https://api.perplexity.ai",
}) => ({
  intervalMs: 350,
  async search(query, { limit, signal, site, since }) {
    const { results } = await requestJson<SearchResponse>(`${baseUrl}/search`, {
      dispatcher,
      signal,
      headers: { authorization: `Bearer ${apiKey}`, "content-type": "application/json" },
      body: JSON.stringify({
        query,
        max_results: limit,
        search_domain_filter: site.length > 0 ? site : undefined,
        // The API expects MM/DD/YYYY.
        search_after_date_filter: since?.replace(/^(\d+)-(\d+)-(\d+)$/, "$2/$3/$1"),
      }),
      hintsByStatus: { 401: "Check PERPLEXITY_API_KEY", 402: "Add credit to the account" },
    });
    return results.map(({ url, title, snippet, date }) => ({ url, title, snippet, date: date ?? undefined }));
  },
});
